//! Paints a texture in a compute pass and shows it through a material, in Bevy without a window. Then
//! checks the picture.

mod paint;

use bevy::app::ScheduleRunnerPlugin;
use bevy::asset::uuid_handle;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{AsBindGroup, TextureFormat, TextureUsages};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};
use bevy::window::ExitCondition;
use std::time::Duration;

include_hlsl::include_hlsl!("../shaders/bands.hlsl", wgsl);
include_hlsl::include_hlsl!("../shaders/tinted.hlsl", wgsl);

const SIZE: u32 = 64;
/// Bevy makes its pipelines in the background, so the first frames are blank.
const MOST_FRAMES: u32 = 1200;
const TINTED: Handle<Shader> = uuid_handle!("6f1d0c52-7a3e-4b8d-9c41-2e5a8b7f3d10");

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Tinted {
    #[uniform(0)]
    color: Vec4,
    #[texture(1)]
    #[sampler(2)]
    image: Handle<Image>,
}

impl Material2d for Tinted {
    fn fragment_shader() -> ShaderRef {
        TINTED.into()
    }
}

fn main() -> AppExit {
    let windows =
        WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(windows))
        .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16)))
        .add_plugins((Material2dPlugin::<Tinted>::default(), paint::plugin))
        .add_systems(Startup, set_up)
        .run()
}

fn set_up(
    mut commands: Commands,
    mut shaders: ResMut<Assets<Shader>>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Tinted>>,
) -> Result {
    shaders.insert(&TINTED, Shader::from_wgsl(tinted::fragment::WGSL, "tinted.hlsl"))?;
    let [image, target] = [TextureUsages::STORAGE_BINDING, TextureUsages::COPY_SRC].map(|usage| {
        let mut image = Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba8Unorm, None);
        image.texture_descriptor.usage |= usage;
        images.add(image)
    });
    let shader = shaders.add(Shader::from_wgsl(bands::paint::WGSL, "bands.hlsl"));
    commands.insert_resource(paint::Canvas { image: image.clone(), shader });

    let material = materials.add(Tinted { color: Vec4::new(1.0, 1.0, 0.0, 1.0), image });
    commands
        .spawn((Mesh2d(meshes.add(Rectangle::from_length(SIZE as f32))), MeshMaterial2d(material)));
    commands.spawn((Camera2d, RenderTarget::from(target.clone())));
    commands.spawn(Readback::texture(target)).observe(check);
    Ok(())
}

fn expected(x: u32, y: u32) -> [u8; 4] {
    let band = x / bands::BAND;
    [band & 1, band >> 1 & 1, u32::from(y < SIZE / 2), 1].map(|channel| 255 * channel as u8)
}

fn check(picture: On<ReadbackComplete>, mut frames: Local<u32>, mut exit: MessageWriter<AppExit>) {
    let is_close = |(at, pixel): (u32, &[u8])| {
        pixel
            .iter()
            .zip(expected(at % SIZE, at / SIZE))
            .all(|(found, wanted)| found.abs_diff(wanted) <= 2)
    };
    *frames += 1;
    if !picture.data.is_empty() && (0..).zip(picture.data.chunks(4)).all(is_close) {
        println!("the picture is right in frame {}", *frames);
        exit.write(AppExit::Success);
    } else if *frames == MOST_FRAMES {
        eprintln!("the picture is wrong");
        exit.write(AppExit::error());
    }
}
