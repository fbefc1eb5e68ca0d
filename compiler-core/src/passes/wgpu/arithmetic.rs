//! Rewrites the arithmetic that naga refuses, or translates with another meaning.
//!
//! Invariant: NaN behaves as HLSL says, and an operation that depends on signedness gets operands
//! and a result of that signedness.

use crate::ir::{Builder, Op, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType, Unary, fold};
use crate::passes::rebuild::Visit;
use spirv::Op as Core;

pub(super) fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    let (x, ty) = (&*visit.arguments, visit.ty);
    let (scalar, count) = b.ty(*x.first()?).lanes()?;
    Some(match visit.inst.op {
        Op::Binary(Binary::Ne) if scalar.is_float() => differs(b, x[0], x[1]),
        Op::Convert if scalar.is_float() && ty.lanes()?.0 == ScalarType::Bool => {
            let zero = b.zero(b.ty(x[0]));
            differs(b, x[0], zero)
        }
        Op::Binary(op @ (Binary::And | Binary::Or)) if scalar == ScalarType::Bool && count > 1 => {
            let (yes, no) = if op == Binary::And { (x[1], x[0]) } else { (x[0], x[1]) };
            verbatim(b, Core::Select, ty, &[x[0], yes, no])
        }
        // naga extends by the signedness of the result.
        Op::Convert if scalar == ScalarType::I32 && ty.lanes()?.0 == ScalarType::U64 => {
            let wide = verbatim(b, Core::SConvert, ty.with_scalar(ScalarType::I64), x);
            b.bitcast(wide, ty)
        }
        Op::Unary(Unary::Negate) if scalar.is_unsigned() => {
            let zero = b.zero(ty);
            verbatim(b, Core::ISub, ty, &[zero, x[0]])
        }
        Op::Binary(op @ (Binary::Shl | Binary::Shr)) if scalar.size() == 8 => {
            wide_shift(b, op, scalar, x)
        }
        Op::Bitcast if ty.lanes()?.1 != count => regroup(b, x[0], ty)?,
        Op::Primop(Primop::IsNan) => exceeds_infinity(b, x[0], Binary::Gt),
        Op::Primop(Primop::IsInf) => exceeds_infinity(b, x[0], Binary::Eq),
        Op::Primop(Primop::Min) if scalar.is_float() => prefer(b, Binary::Lt, x[0], x[1]),
        Op::Primop(Primop::Max) if scalar.is_float() => prefer(b, Binary::Gt, x[0], x[1]),
        Op::Primop(Primop::Clamp) if scalar.is_float() => {
            let raised = prefer(b, Binary::Gt, x[0], x[1]);
            prefer(b, Binary::Lt, raised, x[2])
        }
        Op::Primop(op @ (Primop::Clamp | Primop::FiniteClamp)) => clamp(b, op, x),
        Op::Primop(Primop::SmoothStep) => smooth_step(b, x),
        Op::Primop(op) if count == 1 && scalar.is_float() => on_scalars(b, op, x)?,
        // naga takes the type of the result from the operand.
        Op::Primop(op @ (Primop::FirstBitHigh | Primop::FirstBitLow | Primop::CountBits)) => {
            let result = b.primop(op, b.ty(x[0]), x);
            b.convert(result, ty.lanes()?.0)
        }
        _ => return None,
    })
}

/// An instruction that the builder would turn back into what it replaces.
fn verbatim(b: &mut Builder, op: Core, ty: TypeId, operands: &[Value]) -> Value {
    let (opcode, effect) = (op as u32, crate::ops::Effect::Pure);
    let id = b.module.add_inline(crate::ir::Inline {
        opcode,
        set: None,
        effect,
        decorations: Vec::new(),
    });
    b.op(Op::Inline(id), ty, operands)
}

/// naga makes `!=` false for NaN.
fn differs(b: &mut Builder, left: Value, right: Value) -> Value {
    let ty = b.ty(left).with_scalar(ScalarType::Bool);
    let is_equal = verbatim(b, Core::FOrdEqual, ty, &[left, right]);
    b.unary(Unary::Not, is_equal)
}

/// WGSL counts shifts in 32 bits, whatever is shifted.
fn wide_shift(b: &mut Builder, op: Binary, scalar: ScalarType, x: &[Value]) -> Value {
    let instruction = match op {
        Binary::Shl => Core::ShiftLeftLogical,
        _ if scalar.is_signed() => Core::ShiftRightArithmetic,
        _ => Core::ShiftRightLogical,
    };
    let count = b.convert(x[1], ScalarType::U32);
    verbatim(b, instruction, b.ty(x[0]), &[x[0], count])
}

/// Compares the bits of a float's magnitude with those of infinity.
fn exceeds_infinity(b: &mut Builder, value: Value, comparison: Binary) -> Value {
    let is_double = matches!(b.ty(value).lanes(), Some((ScalarType::F64, _)));
    let (float, integer) = if is_double {
        (ScalarType::F64, ScalarType::U64)
    } else {
        (ScalarType::F32, ScalarType::U32)
    };
    let value = b.convert(value, float);
    let bits = b.bitcast(value, b.ty(value).with_scalar(integer));
    let magnitude = b.with_number(Binary::And, bits, fold::mask(integer) >> 1);
    b.with_number(comparison, magnitude, fold::from_f64(float, f64::INFINITY))
}

/// Whichever value wins the comparison; if one is NaN, the other.
fn prefer(b: &mut Builder, comparison: Binary, first: Value, second: Value) -> Value {
    let (first, second) = if first.is_constant() { (second, first) } else { (first, second) };
    let (wins, is_unopposed) =
        (b.binary(comparison, first, second), exceeds_infinity(b, second, Binary::Gt));
    let fallback = b.select(is_unopposed, first, second);
    b.select(wins, first, fallback)
}

/// WGSL refuses constant bounds that are out of order.
fn clamp(b: &mut Builder, op: Primop, x: &[Value]) -> Value {
    let (max, min) = match op {
        Primop::Clamp => (Primop::Max, Primop::Min),
        _ => (Primop::FiniteMax, Primop::FiniteMin),
    };
    let raised = b.primop(max, b.ty(x[0]), &x[..2]);
    b.primop(min, b.ty(x[0]), &[raised, x[2]])
}

/// Edges that are equal or out of order are an error or undefined on some of wgpu's platforms.
fn smooth_step(b: &mut Builder, x: &[Value]) -> Value {
    let ty = b.ty(x[2]);
    let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(|number| b.float(ty, number));
    let (along, width) = (b.binary(Binary::Sub, x[2], x[0]), b.binary(Binary::Sub, x[1], x[0]));
    let ratio = b.binary(Binary::Div, along, width);
    let raised = prefer(b, Binary::Gt, ratio, zero);
    let t = prefer(b, Binary::Lt, raised, one);
    let (square, double) = (b.binary(Binary::Mul, t, t), b.binary(Binary::Mul, two, t));
    let rest = b.binary(Binary::Sub, three, double);
    b.binary(Binary::Mul, square, rest)
}

/// The geometric functions, which WGSL has only for vectors.
fn on_scalars(b: &mut Builder, op: Primop, x: &[Value]) -> Option<Value> {
    let vectors = match op {
        Primop::Normalize | Primop::Reflect | Primop::FaceForward => x.len(),
        Primop::Refract => 2,
        _ => return None,
    };
    let (scalar, _) = b.ty(x[0]).lanes()?;
    let (ty, zero) = (TypeId::vector(scalar, 2), b.zero(b.ty(x[0])));
    let mut operands = x.to_vec();
    operands[..vectors]
        .iter_mut()
        .for_each(|operand| *operand = b.construct(ty, &[*operand, zero]));
    let result = b.primop(op, ty, &operands);
    Some(b.extract(result, 0))
}

/// A bit cast between scalars of different sizes.
fn regroup(b: &mut Builder, value: Value, ty: TypeId) -> Option<Value> {
    let ((from, count), (to, _)) = (b.ty(value).lanes()?, ty.lanes()?);
    let mut words = Vec::new();
    for lane in 0..count {
        let component = b.extract(value, lane.into());
        let more = to_words(b, component);
        match words.last_mut().filter(|_| from.size() == 2 && lane % 2 == 1) {
            Some(low) => {
                let high = b.with_number(Binary::Shl, more[0], 16);
                *low = b.binary(Binary::Or, *low, high);
            }
            None => words.extend(more),
        }
    }
    if to.size() == 2 {
        words =
            words.iter().flat_map(|&word| [word, b.with_number(Binary::Shr, word, 16)]).collect();
    }
    let lanes: Vec<_> = words
        .chunks(to.size().div_ceil(4) as usize)
        .map(|words| from_words(b, words, to))
        .collect();
    Some(b.construct(ty, &lanes))
}

/// The bits of a scalar, low word first.
pub(super) fn to_words(b: &mut Builder, value: Value) -> Vec<Value> {
    match b.ty(value).lanes().map(|(scalar, _)| scalar) {
        Some(ScalarType::Bool) => vec![b.convert(value, ScalarType::U32)],
        Some(ScalarType::F16) => {
            let halves = [b.convert(value, ScalarType::F32), b.zero(TypeId::F32)];
            let pair = b.construct(TypeId::vector(ScalarType::F32, 2), &halves);
            vec![b.primop(Primop::PackHalves, TypeId::U32, &[pair])]
        }
        Some(scalar) if scalar.size() == 8 => {
            let bits = b.bitcast(value, TypeId::scalar(ScalarType::U64));
            let count = b.u32(32);
            [bits, wide_shift(b, Binary::Shr, ScalarType::U64, &[bits, count])]
                .map(|word| b.convert(word, ScalarType::U32))
                .to_vec()
        }
        _ => vec![b.bitcast(value, TypeId::U32)],
    }
}

/// The scalar whose bits start at the bottom of `words`.
pub(super) fn from_words(b: &mut Builder, words: &[Value], scalar: ScalarType) -> Value {
    let bits = match (scalar, words) {
        (ScalarType::Bool, _) => return b.convert(words[0], scalar),
        (ScalarType::F16, _) => {
            let pair = b.primop(Primop::UnpackHalves, TypeId::vector(ScalarType::F32, 2), words);
            let low = b.extract(pair, 0);
            return b.convert(low, scalar);
        }
        (_, &[low, high]) => {
            let [low, high] = [low, high].map(|word| b.convert(word, ScalarType::U64));
            let count = b.u32(32);
            let high = wide_shift(b, Binary::Shl, ScalarType::U64, &[high, count]);
            b.binary(Binary::Or, low, high)
        }
        _ => words[0],
    };
    b.bitcast(bits, TypeId::scalar(scalar))
}
