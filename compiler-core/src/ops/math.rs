//! Transcendental functions, by series in `f64`.
//!
//! Invariant: they use only operations that IEEE 754 defines to the bit, so every host agrees.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI, SQRT_2};

/// Terms of each series, enough for a `double` on the reduced range.
const TERMS: i32 = 16;

/// For an exponent from -1022 to 1023.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The exponent field of `x`, without its bias.
pub(super) fn exponent(x: f64) -> i32 {
    (x.to_bits() >> 52 & 0x7FF) as i32 - 1023
}

pub(super) fn exp2(x: f64) -> f64 {
    let x = x.clamp(-2000.0, 2000.0);
    let whole = x.round_ties_even();
    let rest = (x - whole) * LN_2;
    let sum = (1..=TERMS).rev().fold(1.0, |sum, n| 1.0 + sum * rest / n as f64);
    let half = whole as i32 / 2;
    sum * power_of_two(half) * power_of_two(whole as i32 - half)
}

/// For a finite, positive `x`.
pub(super) fn log2(x: f64) -> f64 {
    if x < f64::MIN_POSITIVE {
        return log2(x * power_of_two(64)) - 64.0;
    }
    let (mut whole, mut rest) = (exponent(x), x / power_of_two(exponent(x)));
    if rest > SQRT_2 {
        (whole, rest) = (whole + 1, rest / 2.0);
    }
    let z = (rest - 1.0) / (rest + 1.0);
    whole as f64 + 2.0 * LOG2_E * odd_series(z, z * z)
}

/// `z + z * step / 3 + z * step^2 / 5 + ...`
fn odd_series(z: f64, step: f64) -> f64 {
    z * (0..TERMS).rev().fold(0.0, |sum, n| 1.0 / (2 * n + 1) as f64 + sum * step)
}

/// `None` if `x` is too large to reduce exactly.
pub(super) fn sin_cos(x: f64) -> Option<(f64, f64)> {
    if x.abs() > 1e6 {
        return None;
    }
    // The first part of a quarter turn has few digits, so that its multiples are exact.
    let high = FRAC_PI_2 as f32 as f64;
    let low = (FRAC_PI_2 - high) + 6.123_233_995_736_766e-17;
    let quarters = (x / FRAC_PI_2).round_ties_even();
    let rest = if quarters == 0.0 { x } else { x - quarters * high - quarters * low };
    let series = |offset: i32| {
        let term = |n: i32| rest * rest / ((2 * n + offset - 1) * (2 * n + offset)) as f64;
        (1..=TERMS).rev().fold(1.0, |sum, n| 1.0 - sum * term(n))
    };
    let (sin, cos) = (rest * series(1), series(0));
    Some([(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][(quarters as i64 & 3) as usize])
}

/// NaN at the origin.
pub(super) fn atan2(y: f64, x: f64) -> f64 {
    let is_steep = y.abs() > x.abs();
    let slope = if is_steep { x / y } else { y / x }.abs();
    let halve = |z: f64| z / (1.0 + (1.0 + z * z).sqrt());
    let z = halve(halve(slope));
    let angle = 4.0 * odd_series(z, -z * z);
    let angle = if is_steep { FRAC_PI_2 - angle } else { angle };
    if x < 0.0 { PI - angle } else { angle }.copysign(y)
}
