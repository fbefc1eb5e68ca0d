//! Draws two permutations of a lit model to `mesh.png`. With `--watch`, it draws them again
//! whenever a file in `shaders` is saved.

mod model;
mod render;
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use glam::{Mat4, Vec3, camera::rh, vec3};
use render::{Renderer, SIZE};
use shaders::{lit, scene, sky};
use support::{Picture, Result};

const EYE: Vec3 = vec3(0.0, 2.0, 14.0);

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let watches = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--watch") => true,
        Some(_) => return Err("the only option is `--watch`".into()),
    };
    let projection =
        rh::proj::directx::perspective(0.6, SIZE[0] as f32 / SIZE[1] as f32, 1.0, 50.0);
    let scene = scene::SceneInit {
        view_projection: projection * rh::view::look_at_mat4(EYE, Vec3::NEG_Y * 0.3, Vec3::Y),
        eye: EYE,
        to_sun: vec3(-0.4, 0.7, 0.6).normalize(),
        zenith: vec3(0.05, 0.15, 0.5),
        horizon: vec3(0.6, 0.7, 0.9),
    };
    let place = |x: f32| Mat4::from_translation(Vec3::X * x) * Mat4::from_rotation_y(x * 0.03);
    let objects = [
        (lit::Key { textured: false }, lit::Object::new(place(-3.8), vec3(0.9, 0.2, 0.03))),
        (lit::Key { textured: true }, lit::Object::new(place(3.8), Vec3::ONE)),
    ];

    let mut renderer = Renderer::new()?;
    let picture = renderer.draw(&scene.into(), &objects)?;
    picture.save("mesh.png")?;
    if !watches {
        return check(&picture, scene.view_projection, objects.map(|(_, object)| object));
    }

    let (mut lit_watcher, mut sky_watcher) = (lit::ShaderWatcher::new(), sky::ShaderWatcher::new());
    loop {
        std::thread::sleep(std::time::Duration::from_millis(100));
        // After an error, or a change that the Rust code does not fit, the old pipelines stay.
        let lit =
            lit::Key::ALL.map(|key| lit_watcher.poll(key).map(|code| renderer.set_lit(key, code)));
        let sky = sky_watcher.poll().map(|code| renderer.set_sky(code));
        if sky.is_some() || lit.iter().any(Option::is_some) {
            renderer.draw(&scene.into(), &objects)?.save("mesh.png")?;
        }
    }
}

/// Where the CPU puts each knot's nearest point, the tinted one must be red and the textured one
/// green. The sky must be blue.
fn check(picture: &Picture, view_projection: Mat4, objects: [lit::Object; 2]) -> Result {
    let [plain, textured] = objects.map(|object| {
        let model = Mat4::from_cols_array_2d(&object.model);
        let points =
            model::knot().into_iter().map(|vertex| model.transform_point3(vertex.position.into()));
        let nearest = points.min_by(|a, b| a.distance(EYE).total_cmp(&b.distance(EYE)));
        let unit = view_projection.project_point3(nearest.unwrap_or_default()) * 0.5 + 0.5;
        picture.at((unit.x * SIZE[0] as f32) as u32, ((1.0 - unit.y) * SIZE[1] as f32) as u32)
    });
    let strongest = |pixel: [u8; 4]| (0..3).max_by_key(|&channel| pixel[channel]);
    match [plain, textured, picture.at(0, 0)] {
        pixels if pixels.map(strongest) == [0, 1, 2].map(Some) => Ok(()),
        pixels => Err(format!("expected red, green and blue pixels, not {pixels:?}").into()),
    }
}
