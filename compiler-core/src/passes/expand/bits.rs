//! Bit scans, counts and reversals of 16-bit and 64-bit integers, which Vulkan has only for 32 bits.
//!
//! Invariant: a scan that finds nothing gives all bits set, at every width.

use crate::ir::{Builder, TypeId, Value};
use crate::ops::ScalarType::{self, I32, I64, U16, U32, U64};
use crate::ops::{Binary, Unary};
use spirv::{GlslStd450Op, Op};

#[derive(Clone, Copy)]
pub(super) enum BitOp {
    Count,
    Reverse,
    Lowest,
    Highest,
    /// The highest bit that differs from the sign.
    HighestSigned,
}

pub(super) fn expand(b: &mut Builder, op: BitOp, operand: Value, result: TypeId) -> Value {
    let scalar_of = |ty: TypeId| ty.lanes().map_or(U32, |lanes| lanes.0);
    let is_wide = scalar_of(b.ty(operand)).size() == 8;
    let value = if is_wide { of_64_bits(b, op, operand) } else { of_16_bits(b, op, operand) };
    let is_scan = !matches!(op, BitOp::Count | BitOp::Reverse);
    // Sign extension keeps "not found" when the result is wider.
    let value = if is_scan { b.convert(value, I32) } else { value };
    b.convert(value, scalar_of(result))
}

fn of_32_bits(b: &mut Builder, op: BitOp, word: Value) -> Value {
    let ty = b.ty(word);
    match op {
        BitOp::Count => b.core(Op::BitCount, ty, &[word]),
        BitOp::Reverse => b.core(Op::BitReverse, ty, &[word]),
        BitOp::Lowest => b.glsl(GlslStd450Op::FindILsb, ty, &[word]),
        BitOp::Highest => b.glsl(GlslStd450Op::FindUMsb, ty, &[word]),
        BitOp::HighestSigned => b.glsl(GlslStd450Op::FindSMsb, ty, &[word]),
    }
}

fn of_16_bits(b: &mut Builder, op: BitOp, operand: Value) -> Value {
    let (narrow, wide) = match op {
        BitOp::HighestSigned => (ScalarType::I16, I32),
        _ => (U16, U32),
    };
    let word = b.convert(operand, narrow);
    let word = b.convert(word, wide);
    let result = of_32_bits(b, op, word);
    if let BitOp::Reverse = op { b.with_number(Binary::Shr, result, 16) } else { result }
}

fn of_64_bits(b: &mut Builder, mut op: BitOp, mut operand: Value) -> Value {
    if let BitOp::HighestSigned = op {
        let signed = b.convert(operand, I64);
        let is_negative = b.with_number(Binary::Lt, signed, 0);
        let flipped = b.unary(Unary::Not, signed);
        (op, operand) = (BitOp::Highest, b.select(is_negative, flipped, signed));
    }
    let whole = b.convert(operand, U64);
    let [low, high] = [whole, b.with_number(Binary::Shr, whole, 32)].map(|half| {
        let word = b.convert(half, U32);
        of_32_bits(b, op, word)
    });
    match op {
        BitOp::Count => b.binary(Binary::Add, low, high),
        BitOp::Reverse => {
            let (upper, lower) = (b.convert(low, U64), b.convert(high, U64));
            let upper = b.with_number(Binary::Shl, upper, 32);
            b.binary(Binary::Or, upper, lower)
        }
        // Setting bit 5 adds 32 to a position and leaves "not found" as it is.
        BitOp::Lowest => {
            let high = b.with_number(Binary::Or, high, 32);
            b.glsl(GlslStd450Op::UMin, b.ty(low), &[low, high])
        }
        BitOp::Highest | BitOp::HighestSigned => {
            let high = b.with_number(Binary::Or, high, 32);
            let (low, high) = (b.convert(low, I32), b.convert(high, I32));
            b.glsl(GlslStd450Op::SMax, b.ty(low), &[low, high])
        }
    }
}
