//! Intrinsics that work on each component alone.
//!
//! Invariant: operands are scalars or vectors, and no result is undefined where Direct3D defines it.

use super::{by_lanes, lanes, with_number};
use crate::ir::{Builder, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType, Unary, fold};
use crate::sema::builtins::operation::{Each, Split};

const FLOAT2: TypeId = TypeId::vector(ScalarType::F32, 2);
const UINT2: TypeId = TypeId::vector(ScalarType::U32, 2);

/// `finite` is the promise that no float is NaN.
pub(super) fn apply(b: &mut Builder, op: Each, finite: bool, ty: TypeId, x: &[Value]) -> Value {
    let source = b.ty(x[0]);
    let (from, to) = (lanes(source).0, lanes(ty).0);
    match op {
        Each::Primop(op) => b.primop(op, ty, x),
        Each::Abs if from.is_unsigned() => x[0],
        Each::Abs => b.primop(Primop::Abs, ty, x),
        Each::Sign => {
            let sign = match from {
                _ if from.is_unsigned() => b.convert(x[0], ScalarType::Bool),
                _ => b.primop(Primop::Sign, source, x),
            };
            b.convert(sign, to)
        }
        Each::Min => b.primop(orderings(from, finite)[0], ty, x),
        Each::Max => b.primop(orderings(from, finite)[1], ty, x),
        Each::Clamp => clamp(b, finite, x[0], x[1], x[2]),
        Each::Saturate => {
            let (zero, one) = (b.zero(ty), b.float(ty, 1.0));
            clamp(b, finite, x[0], zero, one)
        }
        Each::Mad if from.is_float() => b.primop(Primop::Fma, ty, x),
        Each::Mad => {
            let product = b.binary(Binary::Mul, x[0], x[1]);
            b.binary(Binary::Add, product, x[2])
        }
        Each::Fmod => b.binary(Binary::Rem, x[0], x[1]),
        Each::Ldexp => {
            let scale = b.primop(Primop::Exp2, ty, &x[1..]);
            b.binary(Binary::Mul, x[0], scale)
        }
        Each::Log10 => {
            let (log2, scale) =
                (b.primop(Primop::Log2, ty, x), b.float(ty, std::f64::consts::LOG10_2));
            b.binary(Binary::Mul, log2, scale)
        }
        Each::Rcp => {
            let one = b.float(ty, 1.0);
            b.binary(Binary::Div, one, x[0])
        }
        Each::IsFinite => {
            let (nan, infinite) = (b.primop(Primop::IsNan, ty, x), b.primop(Primop::IsInf, ty, x));
            let either = b.binary(Binary::Or, nan, infinite);
            b.unary(Unary::Not, either)
        }
        Each::IsNormal => is_normal(b, x[0]),
        Each::Bitcast => b.bitcast(x[0], ty),
        Each::Convert => b.convert(x[0], to),
        Each::JoinDouble => by_lanes(b, ty, &mut |b, lane| join_double(b, x, lane)),
        Each::HalfToFloat => by_lanes(b, ty, &mut |b, lane| half_to_float(b, x[0], lane)),
        Each::FloatToHalf => by_lanes(b, ty, &mut |b, lane| float_to_half(b, x[0], lane)),
    }
}

/// The minimum, maximum and clamp of a scalar type.
fn orderings(scalar: ScalarType, finite: bool) -> [Primop; 3] {
    match finite && scalar.is_float() {
        true => [Primop::FiniteMin, Primop::FiniteMax, Primop::FiniteClamp],
        false => [Primop::Min, Primop::Max, Primop::Clamp],
    }
}

/// The IR's clamp is undefined for bounds in the wrong order, where Direct3D's gives `high`.
pub(super) fn clamp(b: &mut Builder, finite: bool, x: Value, low: Value, high: Value) -> Value {
    let ty = b.ty(x);
    let scalar = lanes(ty).0;
    let [min, max, clamp] = orderings(scalar, finite);
    if let (Some(from), Some(to)) = (b.as_splat(low), b.as_splat(high))
        && fold::binary(Binary::Le, scalar, from, to) == Some(1)
    {
        return b.primop(clamp, ty, &[x, low, high]);
    }
    let raised = b.primop(max, ty, &[x, low]);
    b.primop(min, ty, &[raised, high])
}

fn join_double(b: &mut Builder, halves: &[Value], lane: u32) -> Value {
    let words = [b.extract(halves[0], lane), b.extract(halves[1], lane)];
    let words = b.construct(UINT2, &words);
    b.bitcast(words, TypeId::scalar(ScalarType::F64))
}

fn half_to_float(b: &mut Builder, words: Value, lane: u32) -> Value {
    let word = b.extract(words, lane);
    let pair = b.primop(Primop::UnpackHalves, FLOAT2, &[word]);
    b.extract(pair, 0)
}

fn float_to_half(b: &mut Builder, floats: Value, lane: u32) -> Value {
    let pair = [b.extract(floats, lane), b.zero(TypeId::F32)];
    let pair = b.construct(FLOAT2, &pair);
    b.primop(Primop::PackHalves, TypeId::U32, &[pair])
}

/// Direct3D makes no finite float an infinite half. What is added to the clamped value is too
/// small to count, unless it is infinite or NaN.
pub(super) fn finite_as_half(b: &mut Builder, x: Value) -> Value {
    const LARGEST: f64 = 65504.0;
    let ty = b.ty(x);
    let [low, high, tiny] = [-LARGEST, LARGEST, f32::MIN_POSITIVE.into()].map(|it| b.float(ty, it));
    let clamped = b.primop(Primop::Clamp, ty, &[x, low, high]);
    b.primop(Primop::Fma, ty, &[x, tiny, clamped])
}

fn is_normal(b: &mut Builder, x: Value) -> Value {
    let (scalar, count) = lanes(b.ty(x));
    let (word, mask) = match scalar {
        ScalarType::F16 => (ScalarType::U16, 0x7c00),
        _ => (ScalarType::U32, 0x7f80_0000),
    };
    let bits = b.bitcast(x, TypeId::vector(word, count));
    let exponent = with_number(b, Binary::And, bits, mask);
    let not_tiny = with_number(b, Binary::Ne, exponent, 0);
    let not_huge = with_number(b, Binary::Ne, exponent, mask);
    b.binary(Binary::And, not_tiny, not_huge)
}

/// The first or the second result of `op`.
pub(super) fn split(b: &mut Builder, op: Split, second: bool, ty: TypeId, x: Value) -> Value {
    match op {
        Split::SinCos => b.primop(if second { Primop::Cos } else { Primop::Sin }, ty, &[x]),
        Split::Modf => {
            let whole = b.primop(Primop::Trunc, ty, &[x]);
            if second { whole } else { b.binary(Binary::Sub, x, whole) }
        }
        Split::Frexp => frexp(b, second, ty, x),
        Split::Double => by_lanes(b, ty, &mut |b, lane| {
            let double = b.extract(x, lane);
            let words = b.bitcast(double, UINT2);
            b.extract(words, second.into())
        }),
    }
}

/// The fraction, or the exponent, of a 32-bit float. Denormals count as zero.
fn frexp(b: &mut Builder, exponent: bool, ty: TypeId, x: Value) -> Value {
    let outer = std::mem::replace(&mut b.flags.relaxed, false);
    let bits = b.bitcast(x, ty.with_scalar(ScalarType::I32));
    let field = with_number(b, Binary::And, bits, 0x7f80_0000);
    let is_zero = with_number(b, Binary::Eq, field, 0);
    let result = if exponent {
        let biased = with_number(b, Binary::Shr, field, 23);
        let exponent = with_number(b, Binary::Sub, biased, 126);
        b.convert(exponent, ScalarType::F32)
    } else {
        let rest = with_number(b, Binary::And, bits, 0x807f_ffff);
        let fraction = with_number(b, Binary::Or, rest, 0x3f00_0000);
        b.bitcast(fraction, ty)
    };
    b.flags.relaxed = outer;
    let zero = b.zero(ty);
    b.select(is_zero, zero, result)
}
