//! The 16-bit float.
//!
//! Invariant: conversion rounds to the nearest value, and to the even one at a tie.

use bytemuck::{Pod, Zeroable};
use core::fmt;

/// An IEEE 754 half-precision float, for storage. It has the bytes of the `half` crate's `f16`.
///
/// ```
/// use include_hlsl::F16;
///
/// assert_eq!(F16::new(1.5).to_bits(), 0x3e00);
/// assert_eq!(F16::from_bits(0xc000).get(), -2.0);
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct F16(u16);

// SAFETY: it is a transparent `u16`, and every value has a meaning.
unsafe impl Zeroable for F16 {}
// SAFETY: as above.
unsafe impl Pod for F16 {}

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
const QUIET_NAN: u16 = 0x7e00;
const SMALLEST_NORMAL: u16 = 0x0400;
/// How many more bits the fraction of an `f32` has.
const EXTRA_BITS: u32 = 13;
/// The difference between the two exponent biases, in the place of an `f32`'s exponent.
const BIAS: u32 = (127 - 15) << 23;
/// The distance between subnormal values, 2^-24.
const STEP: f32 = 1.0 / 16_777_216.0;

impl F16 {
    /// The value nearest to `value`.
    #[must_use]
    pub const fn new(value: f32) -> Self {
        let magnitude = value.abs();
        let bits = if value.is_nan() {
            QUIET_NAN
        } else if magnitude >= 65520.0 {
            INFINITY
        } else if magnitude < STEP * SMALLEST_NORMAL as f32 {
            // Just above 0.5, `f32`s are one step apart, so the addition does the rounding.
            ((magnitude + 0.5).to_bits() - 0.5_f32.to_bits()) as u16
        } else {
            let bits = magnitude.to_bits() - BIAS;
            let odd = (bits >> EXTRA_BITS) & 1;
            ((bits + (1 << (EXTRA_BITS - 1)) - 1 + odd) >> EXTRA_BITS) as u16
        };
        Self(if value.is_sign_negative() { bits | SIGN } else { bits })
    }

    /// The exact value.
    #[must_use]
    pub const fn get(self) -> f32 {
        let magnitude = match self.0 & !SIGN {
            bits @ ..SMALLEST_NORMAL => bits as f32 * STEP,
            bits @ SMALLEST_NORMAL..INFINITY => {
                f32::from_bits(((bits as u32) << EXTRA_BITS) + BIAS)
            }
            INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & SIGN == 0 { magnitude } else { -magnitude }
    }

    /// The value that has these bits.
    #[must_use]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bits.
    #[must_use]
    pub const fn to_bits(self) -> u16 {
        self.0
    }
}

impl From<f32> for F16 {
    fn from(value: f32) -> Self {
        Self::new(value)
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.get()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finite_value_and_every_tie_rounds_right() {
        for bits in 0..INFINITY - 1 {
            let (low, high) = (F16(bits).get(), F16(bits + 1).get());
            let tie = (low + high) / 2.0;
            assert_eq!(F16::new(low).0, bits);
            assert_eq!(F16::new(-low).0, bits | SIGN);
            assert_eq!(F16::new(tie).0, bits + bits % 2);
            assert_eq!(F16::new(tie.next_down()).0, bits);
            assert_eq!(F16::new(tie.next_up()).0, bits + 1);
        }
    }

    #[test]
    fn the_ends_of_the_range() {
        assert_eq!(F16::new(65519.9).get(), 65504.0);
        assert_eq!(F16::new(65520.0).get(), f32::INFINITY);
        assert_eq!(F16(1).get(), 5.960_464_5e-8);
        assert!(F16::new(f32::NAN).get().is_nan());
    }
}
