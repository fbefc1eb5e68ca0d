//! A knotted tube, and its texture.

use crate::shaders::lit::Vertex;
use glam::{Vec3, vec2, vec3};
use std::f32::consts::TAU;
use support::Picture;

const RINGS: u32 = 192;
const SIDES: u32 = 24;

/// The triangles of a trefoil knot.
pub fn knot() -> Vec<Vertex> {
    let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
    let quad = |at: u32| corners.map(|(ring, side)| vertex(at / SIDES + ring, at % SIDES + side));
    (0..RINGS * SIDES).flat_map(quad).collect()
}

fn vertex(ring: u32, side: u32) -> Vertex {
    let (along, around) = (ring as f32 / RINGS as f32, side as f32 / SIDES as f32);
    let curve = |t: f32| {
        vec3(t.sin() + 2.0 * (2.0 * t).sin(), t.cos() - 2.0 * (2.0 * t).cos(), -(3.0 * t).sin())
    };
    let centre = curve(along * TAU);
    let tangent = (curve(along * TAU + 0.01) - centre).normalize();
    let across = tangent.cross(Vec3::Z).normalize();
    let normal = across.rotate_axis(tangent, around * TAU);
    Vertex::new(centre + 0.55 * normal, normal, vec2(along * 24.0, around * 3.0))
}

/// One tile of a green chequerboard.
pub fn texture() -> Picture {
    Picture::from_fn(
        32,
        32,
        |x, y| if (x < 16) == (y < 16) { [30, 150, 110] } else { [190, 250, 200] },
    )
}
