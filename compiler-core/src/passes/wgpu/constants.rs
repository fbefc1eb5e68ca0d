//! Hides the constants that WGSL refuses, by passing them through variables.
//!
//! Invariant: afterwards no constant is infinite or NaN, and WGSL evaluates nothing that can fail
//! when it compiles the module.

use crate::ir::{Builder, Constant, Module, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType, fold};
use crate::passes::rebuild::Visit;

pub(super) fn hide_refused(b: &mut Builder, visit: &mut Visit) {
    for argument in visit.arguments.iter_mut() {
        if has_scalar(b.module, *argument, &is_not_finite) {
            *argument = without_literal(b, *argument);
        }
    }
    let is_unfolded = visit.arguments.iter().all(|&it| has_scalar(b.module, it, &|_, _| true));
    let hidden = match visit.inst.op {
        Op::Binary(Binary::Div | Binary::Rem)
            if has_scalar(b.module, visit.arguments[1], &is_zero) =>
        {
            1
        }
        Op::Access if is_beyond(b, b.pointee(visit.arguments[0]), visit.arguments[1]) => 1,
        Op::ExtractDynamic if is_beyond(b, b.ty(visit.arguments[0]), visit.arguments[1]) => 1,
        Op::Binary(_) | Op::Convert if is_unfolded => 0,
        Op::Primop(op) if is_unfolded && op.row().needs == crate::ops::Needs::Nothing => 0,
        _ => return,
    };
    visit.arguments[hidden] = hide(b, visit.arguments[hidden]);
}

/// Whether `index` is a constant that no part of a `whole` has.
fn is_beyond(b: &Builder, whole: TypeId, index: Value) -> bool {
    let count = b.module.types.part_count(whole).map_or(i32::MAX as u64, u64::from);
    b.module.as_scalar(index).is_some_and(|index| index >= count)
}

fn is_not_finite(scalar: ScalarType, bits: u64) -> bool {
    scalar.is_float() && !fold::to_f64(scalar, bits).is_finite()
}

fn is_zero(scalar: ScalarType, bits: u64) -> bool {
    bits == 0 || (scalar.is_float() && fold::to_f64(scalar, bits) == 0.0)
}

/// Whether `value` is a constant with a scalar for which `test` holds.
fn has_scalar(module: &Module, value: Value, test: &dyn Fn(ScalarType, u64) -> bool) -> bool {
    match value.as_constant().map(|index| &module.constants[index]) {
        Some((ty, Constant::Scalar(bits))) => {
            ty.lanes().is_some_and(|(scalar, _)| test(scalar, *bits))
        }
        Some((_, Constant::Composite(parts))) => {
            parts.iter().any(|&part| has_scalar(module, part, test))
        }
        _ => false,
    }
}

/// The same value, as WGSL sees it only at run time.
pub(super) fn hide(b: &mut Builder, value: Value) -> Value {
    let variable = b.variable(b.ty(value));
    b.store(variable, value);
    b.load(variable)
}

/// The same value, with what is not finite made from its bits at run time.
fn without_literal(b: &mut Builder, value: Value) -> Value {
    let ty = b.ty(value);
    match (b.module.as_constant(value).cloned(), ty.lanes()) {
        (Some(Constant::Composite(parts)), _) => {
            let parts: Vec<_> = parts.into_iter().map(|part| without_literal(b, part)).collect();
            b.construct(ty, &parts)
        }
        (Some(Constant::Scalar(bits)), Some((scalar, _))) if is_not_finite(scalar, bits) => {
            let single = if scalar == ScalarType::F32 {
                bits
            } else {
                fold::from_f64(ScalarType::F32, fold::to_f64(scalar, bits))
            };
            let word = b.number(TypeId::U32, single);
            let word = hide(b, word);
            let single = b.bitcast(word, TypeId::F32);
            b.convert(single, scalar)
        }
        _ => value,
    }
}
