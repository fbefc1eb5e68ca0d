//! A bindless renderer: it culls on the device, draws shadows, traces ambient occlusion, and writes
//! `renderer.png`. With `--watch`, a debug build draws again whenever a shader is saved.

mod check;
mod passes;
mod scene;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use ash::vk;
use glam::{Mat4, Vec3, camera::rh, vec3};
use passes::{Passes, Watchers};
use scene::Scene;
use shaders::scene::{FrameInit, set0};
use shaders::{cull, lit, occlusion, shadow};
use support::{Gpu, Picture, Result};

const SIZE: [u32; 2] = [480, 270];
const TO_SUN: Vec3 = vec3(-0.48, 0.8, -0.36);

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let watches = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--watch") => true,
        Some(_) => return Err("the only option is `--watch`".into()),
    };
    let gpu = Gpu::new(&[
        cull::REQUIREMENTS,
        shadow::REQUIREMENTS,
        occlusion::REQUIREMENTS,
        lit::REQUIREMENTS,
    ])?;
    let blank = Picture::from_fn(SIZE[0], SIZE[1], |_, _| [0; 3]);
    let (target, open, shadow_map) =
        (gpu.image(&blank)?, gpu.image(&blank)?, gpu.depths([1024; 2])?);

    let mut heap = set0::DescriptorHeap::new();
    let scene = Scene::new(&gpu, &mut heap)?;
    let (world_to_view, world_to_sun) = cameras();
    let frame = FrameInit {
        world_to_view,
        view_to_world: world_to_view.inverse(),
        world_to_sun,
        sun: lighting::Sun::afternoon(TO_SUN.into()),
        shadow_map: heap.add(shadow_map.sampled())?,
        nearer: heap.add(gpu.comparison_sampler()?)?,
        open_target: heap.add(open.view)?,
        open: heap.add(open.sampled())?,
    };
    let meshes: Vec<_> = scene.triangles.iter().map(Vec::as_slice).collect();
    let resources = set0::Resources {
        frame: gpu.uniform(frame.into())?,
        world: gpu.scene(&meshes)?,
        heap: &heap,
    };
    let (layout, set) = unsafe { layout_and_set(&gpu, &resources) }?;

    let targets = [gpu.pass(&[], &shadow_map)?, gpu.pass(&[&target], &gpu.depths(SIZE)?)?];
    let mut passes = Passes::new(&gpu, &scene, layout, targets)?;
    let draw = |passes: &Passes| -> Result<Picture> {
        gpu.run(|commands| unsafe { passes.record(commands, set) })?;
        let picture = gpu.picture(&target)?;
        picture.save("renderer.png").map(|()| picture)
    };
    let picture = draw(&passes)?;
    if !watches {
        return check::check(&gpu, &scene, &picture, world_to_view);
    }
    let mut watchers = Watchers::new();
    loop {
        std::thread::sleep(std::time::Duration::from_millis(100));
        if passes.reload(&mut watchers)? {
            draw(&passes)?;
        }
    }
}

/// The transforms of the viewer and of the sun.
fn cameras() -> (Mat4, Mat4) {
    let look_from = |eye| rh::view::look_at_mat4(eye, Vec3::ZERO, Vec3::Y);
    let perspective =
        rh::proj::directx::perspective(0.62, SIZE[0] as f32 / SIZE[1] as f32, 1.0, 50.0);
    let parallel = rh::proj::directx::orthographic(-9.0, 9.0, -9.0, 9.0, 1.0, 30.0);
    (perspective * look_from(vec3(2.5, 7.0, 10.0)), parallel * look_from(TO_SUN * 15.0))
}

/// Both last as long as the device.
unsafe fn layout_and_set(
    gpu: &Gpu,
    resources: &set0::Resources,
) -> Result<(vk::PipelineLayout, vk::DescriptorSet)> {
    unsafe {
        let layout = lit::PipelineLayout::new(&gpu.device)?;
        let pool = lit::PipelineLayout::create_pool(&gpu.device, 1)?;
        let made = (layout.handle, resources.create_set(&gpu.device, pool, layout.set0)?);
        gpu.defer(move |device| {
            device.destroy_descriptor_pool(pool, None);
            layout.destroy(device);
        });
        Ok(made)
    }
}
