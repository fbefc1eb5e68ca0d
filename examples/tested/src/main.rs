//! Tests shaders without a device: two properties of a BRDF, and a race that most GPUs hide.

use include_hlsl::cpu::Faults;
use include_hlsl::include_hlsl;
use std::f32::consts::{FRAC_PI_2, TAU};

include_hlsl!("../shaders/brdf.hlsli", cpu);
include_hlsl!("../shaders/scan.hlsl", cpu, flags = [HASTY]);

fn direction(polar: f32, azimuth: f32) -> [f32; 3] {
    [polar.sin() * azimuth.cos(), polar.sin() * azimuth.sin(), polar.cos()]
}

/// Seen from above, the microfacets cover the surface exactly once.
fn the_distribution_is_normalized(roughness: f32) {
    const RINGS: u16 = 500;
    let width = FRAC_PI_2 / f32::from(RINGS);
    let ring = |polar: f32| {
        brdf::cpu::ggx(roughness, direction(polar, 0.0)) * polar.cos() * polar.sin() * TAU * width
    };
    let area: f32 = (0..RINGS).map(|at| ring((f32::from(at) + 0.5) * width)).sum();
    assert!((area - 1.0).abs() < 0.01, "at the roughness {roughness} the area is {area}");
}

fn light_and_view_can_change_places(roughness: f32) {
    for step in (0..50u8).map(f32::from) {
        let (a, b) = (direction(step * 0.03, step), direction((step * 0.7) % 1.5, step * 2.3));
        let (there, back) =
            (brdf::cpu::specular(roughness, a, b), brdf::cpu::specular(roughness, b, a));
        assert!(there >= 0.0 && (there - back).abs() <= 1e-5 * there, "{there} and {back}");
    }
}

fn prefix_sums(hasty: bool) -> Result<Vec<u32>, Faults> {
    let mut data = vec![1; 64];
    scan::cpu::main(scan::Key { hasty }, [1, 1, 1], scan::cpu::Resources { data: &mut data })?;
    Ok(data)
}

fn main() -> Result<(), Faults> {
    for roughness in [0.3, 0.6, 1.0] {
        the_distribution_is_normalized(roughness);
        light_and_view_can_change_places(roughness);
    }
    println!("The BRDF is normalized and reciprocal.");

    assert!(prefix_sums(false)?.into_iter().eq(1..=64));
    let faults = prefix_sums(true).expect_err("the second barrier is needed");
    println!("The scan is right, but without its second barrier:\n{faults}");
    Ok(())
}
