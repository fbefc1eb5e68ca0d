//! Looks at the picture where the CPU knows what each pass must have done.

use crate::scene::{BLUE_BOX, CANOPY, RED_BOX, Scene};
use crate::shaders::scene::Draw;
use crate::{SIZE, TO_SUN};
use glam::{Mat4, Vec3, vec3};
use support::{Gpu, Picture, Result};

pub fn check(gpu: &Gpu, scene: &Scene, picture: &Picture, world_to_view: Mat4) -> Result {
    let color = |point: Vec3| {
        let unit = world_to_view.project_point3(point) * 0.5 + 0.5;
        picture.at((unit.x * SIZE[0] as f32) as u32, ((1.0 - unit.y) * SIZE[1] as f32) as u32)
    };
    let strongest = |point| (0..3).max_by_key(|&channel| color(point)[channel]);
    let brightness = |point| color(point)[1];
    let shadow_of = |point: Vec3| point - TO_SUN * (point.y / TO_SUN.y);
    let top = |(center, extent): (Vec3, Vec3)| center + extent * Vec3::Y;
    let (hole, leaf) = (CANOPY.0, CANOPY.0 + vec3(0.5, 0.0, 0.5));
    // Both are in a shadow, but only the second sees all of the sky.
    let (foot, far) = (vec3(RED_BOX.0.x + RED_BOX.1.x + 0.06, 0.0, 0.5), shadow_of(leaf));
    let drawn =
        |at: usize| gpu.read::<Draw>(&scene.groups[at].draw).map(|draws| draws[0].instances);

    let findings = [
        ("culling leaves three boxes and the canopy", [drawn(0)?, drawn(1)?] == [3, 1]),
        (
            "each object has its material",
            [top(RED_BOX), leaf, top(BLUE_BOX)].map(strongest) == [0, 1, 2].map(Some),
        ),
        ("the canopy has holes", color(hole) != color(leaf)),
        ("the open ground is in the sun", brightness(vec3(-3.0, 0.0, 3.5)) > 200),
        ("a box and the canopy cast shadows", brightness(foot) < 150 && brightness(far) < 150),
        ("the sun shines through a hole", brightness(shadow_of(hole)) > 200),
        ("a box hides the sky from its foot", brightness(foot) + 20 < brightness(far)),
    ];
    match findings.iter().find(|(_, holds)| !holds) {
        Some((finding, _)) => Err(format!("it is not so that {finding}").into()),
        None => Ok(()),
    }
}
