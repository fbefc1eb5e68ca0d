//! Rewrites the arithmetic that WGSL has only for other types.
//!
//! Invariant: afterwards a bit cast keeps the number of components, and geometric functions have vectors.

use crate::ir::{Builder, Module, Op, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};
use crate::passes::rebuild::{Visit, rebuild_where};

pub(in crate::passes) fn run(module: &mut Module) {
    rebuild_where(
        module,
        &|_, _, inst| matches!(inst.op, Op::Bitcast | Op::Primop(_)),
        &mut rewrite,
    );
}

fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    let (x, ty) = (&*visit.arguments, visit.ty);
    let count = b.ty(*x.first()?).lanes().map(|(_, count)| count);
    match visit.inst.op {
        Op::Bitcast if ty.lanes()?.1 != count? => regroup(b, x[0], ty),
        Op::Primop(op @ (Primop::CombineRows | Primop::DotRows)) => {
            // A column-major matrix is loaded as its transpose.
            let (Op::Primop(Primop::Transpose), &[stored]) = b.definition(x[0])? else {
                return None;
            };
            let other = if op == Primop::DotRows { Primop::CombineRows } else { Primop::DotRows };
            Some(b.primop(other, ty, &[stored, x[1]]))
        }
        Op::Primop(Primop::Dot) if count? == 1 => Some(b.binary(Binary::Mul, x[0], x[1])),
        Op::Primop(op) if count? == 1 => on_scalars(b, op, x),
        _ => None,
    }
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
        Some(ScalarType::I16 | ScalarType::U16) => {
            let bits = b.convert(value, ScalarType::U16);
            vec![b.convert(bits, ScalarType::U32)]
        }
        Some(scalar) if scalar.size() == 8 => {
            let bits = b.bitcast(value, TypeId::scalar(ScalarType::U64));
            [bits, b.with_number(Binary::Shr, bits, 32)]
                .map(|word| b.convert(word, ScalarType::U32))
                .to_vec()
        }
        _ => vec![b.bitcast(value, TypeId::U32)],
    }
}

/// The scalar whose bits start at the bottom of `words`.
pub(super) fn from_words(b: &mut Builder, words: &[Value], scalar: ScalarType) -> Value {
    let bits = match (scalar, words) {
        (ScalarType::Bool | ScalarType::I16 | ScalarType::U16, _) => {
            return b.convert(words[0], scalar);
        }
        (ScalarType::F16, _) => {
            let pair = b.primop(Primop::UnpackHalves, TypeId::vector(ScalarType::F32, 2), words);
            let low = b.extract(pair, 0);
            return b.convert(low, scalar);
        }
        (_, &[low, high]) => {
            let [low, high] = [low, high].map(|word| b.convert(word, ScalarType::U64));
            let high = b.with_number(Binary::Shl, high, 32);
            b.binary(Binary::Or, low, high)
        }
        _ => words[0],
    };
    b.bitcast(bits, TypeId::scalar(scalar))
}
