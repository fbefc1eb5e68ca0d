//! Bit scans, counts and reversals of 16-bit and 64-bit integers, which Vulkan has only for 32 bits.
//!
//! Invariant: a scan that finds nothing gives all bits set, at every width.

use crate::ir::{Builder, TypeId, Value};
use crate::ops::ScalarType::{I16, I32, U16, U32, U64};
use crate::ops::{Binary, Primop, Unary};

pub(super) fn expand(b: &mut Builder, op: Primop, operand: Value, result: TypeId) -> Value {
    let scalar_of = |ty: TypeId| ty.lanes().map_or(U32, |lanes| lanes.0);
    let from = scalar_of(b.ty(operand));
    let heeds_sign = op == Primop::FirstBitHigh && from.is_signed();
    let value = match from.size() {
        8 => of_64_bits(b, op, heeds_sign, operand),
        _ => of_16_bits(b, op, heeds_sign, operand),
    };
    let is_scan = matches!(op, Primop::FirstBitLow | Primop::FirstBitHigh);
    // Sign extension keeps "not found" when the result is wider.
    let value = if is_scan { b.convert(value, I32) } else { value };
    b.convert(value, scalar_of(result))
}

fn of_16_bits(b: &mut Builder, op: Primop, heeds_sign: bool, operand: Value) -> Value {
    let (narrow, wide) = if heeds_sign { (I16, I32) } else { (U16, U32) };
    let word = b.convert(operand, narrow);
    let word = b.convert(word, wide);
    let result = b.primop(op, b.ty(word), &[word]);
    if op == Primop::ReverseBits { b.with_number(Binary::Shr, result, 16) } else { result }
}

fn of_64_bits(b: &mut Builder, op: Primop, heeds_sign: bool, mut operand: Value) -> Value {
    if heeds_sign {
        let is_negative = b.with_number(Binary::Lt, operand, 0);
        let flipped = b.unary(Unary::Not, operand);
        operand = b.select(is_negative, flipped, operand);
    }
    let whole = b.convert(operand, U64);
    let [low, high] = [whole, b.with_number(Binary::Shr, whole, 32)].map(|half| {
        let word = b.convert(half, U32);
        b.primop(op, b.ty(word), &[word])
    });
    match op {
        Primop::CountBits => b.binary(Binary::Add, low, high),
        Primop::ReverseBits => {
            let (upper, lower) = (b.convert(low, U64), b.convert(high, U64));
            let upper = b.with_number(Binary::Shl, upper, 32);
            b.binary(Binary::Or, upper, lower)
        }
        // Setting bit 5 adds 32 to a position and leaves "not found" as it is.
        Primop::FirstBitLow => {
            let high = b.with_number(Binary::Or, high, 32);
            b.primop(Primop::Min, b.ty(low), &[low, high])
        }
        _ => {
            let high = b.with_number(Binary::Or, high, 32);
            let (low, high) = (b.convert(low, I32), b.convert(high, I32));
            b.primop(Primop::Max, b.ty(low), &[low, high])
        }
    }
}
