//! Intrinsics on bytes that share a word, and on words that share a number.
//!
//! Invariant: they need no 8-bit or 64-bit types, so every device runs them.

use super::{by_lanes, each, lanes, reduce, with_number};
use crate::ir::{Builder, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};

const INT4: TypeId = TypeId::vector(ScalarType::I32, 4);
const UINT4: TypeId = TypeId::vector(ScalarType::U32, 4);

fn vector(b: &mut Builder, ty: TypeId, numbers: [u64; 4]) -> Value {
    let scalar = TypeId::scalar(lanes(ty).0);
    by_lanes(b, ty, &mut |b, lane| b.number(scalar, numbers[lane as usize]))
}

/// The low bytes of four integers in one word, after they are clamped to `range`.
pub(super) fn pack(b: &mut Builder, range: Option<(i16, i16)>, mut value: Value) -> Value {
    if let Some((low, high)) = range {
        let [low, high] = [low, high].map(|bound| b.float(INT4, bound.into()));
        let wide = b.convert(value, ScalarType::I32);
        value = each::clamp(b, true, wide, low, high);
    }
    let words = b.convert(value, ScalarType::U32);
    let bytes = with_number(b, Binary::And, words, 0xff);
    let offsets = vector(b, UINT4, [0, 8, 16, 24]);
    let placed = b.binary(Binary::Shl, bytes, offsets);
    reduce(b, Binary::Or, placed)
}

/// The four bytes of a word, extended as `ty`'s sign says.
pub(super) fn unpack(b: &mut Builder, ty: TypeId, word: Value) -> Value {
    let scalar = lanes(ty).0;
    let wide = if scalar.is_signed() { INT4 } else { UINT4 };
    let word = b.convert(word, lanes(wide).0);
    let (words, spare) = (b.splat(word, 4), vector(b, wide, [24, 16, 8, 0]));
    let at_top = b.binary(Binary::Shl, words, spare);
    let bytes = with_number(b, Binary::Shr, at_top, 24);
    b.convert(bytes, scalar)
}

/// `msad4`: compares four reference bytes with four windows of eight source bytes. A reference byte
/// of zero is left out.
pub(super) fn masked_differences(b: &mut Builder, x: &[Value]) -> Value {
    let reference = unpack(b, UINT4, x[0]);
    let masked = with_number(b, Binary::Eq, reference, 0);
    let (low, high, zero) = (b.extract(x[1], 0), b.extract(x[1], 1), b.zero(UINT4));
    let sums = by_lanes(b, UINT4, &mut |b, start| {
        let mut window = with_number(b, Binary::Shr, low, (8 * start).into());
        if start > 0 {
            let rest = with_number(b, Binary::Shl, high, (32 - 8 * start).into());
            window = b.binary(Binary::Or, window, rest);
        }
        let pair = [reference, unpack(b, UINT4, window)];
        let (larger, smaller) =
            (b.primop(Primop::Max, UINT4, &pair), b.primop(Primop::Min, UINT4, &pair));
        let differences = b.binary(Binary::Sub, larger, smaller);
        let counted = b.select(masked, zero, differences);
        reduce(b, Binary::Add, counted)
    });
    b.binary(Binary::Add, x[2], sums)
}

/// Adds 64-bit numbers that are held as their low and high words.
pub(super) fn add_pairs(b: &mut Builder, left: Value, right: Value) -> Value {
    let sums = b.binary(Binary::Add, left, right);
    let wrapped = b.binary(Binary::Lt, sums, left);
    let carries = b.convert(wrapped, ScalarType::U32);
    let carries = by_lanes(b, b.ty(left), &mut |b, lane| {
        if lane % 2 == 0 { b.u32(0) } else { b.extract(carries, lane - 1) }
    });
    b.binary(Binary::Add, sums, carries)
}
