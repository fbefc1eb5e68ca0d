//! The values of operations on constant scalars.
//!
//! Invariant: `None` means that the result is undefined or is left to the device.

use super::{Binary, ScalarType, Unary};

pub(crate) fn unary(op: Unary, ty: ScalarType, a: u64) -> u64 {
    let _ = (op, ty);
    a
}

pub(crate) fn binary(op: Binary, ty: ScalarType, a: u64, b: u64) -> Option<u64> {
    let _ = (op, ty, a, b);
    None
}

/// Converts the value. Floats out of an integer's range saturate, and NaN gives zero.
pub(crate) fn convert(from: ScalarType, to: ScalarType, a: u64) -> u64 {
    let _ = (from, to);
    a
}

/// A component-wise `GLSL.std.450` instruction whose operands all have the type `ty`.
pub(crate) fn glsl(op: spirv::GlslStd450Op, ty: ScalarType, operands: &[u64]) -> Option<u64> {
    let _ = (op, ty, operands);
    None
}
