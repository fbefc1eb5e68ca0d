//! Defines integer division, and the conversion of floats to integers, for all operands.
//!
//! Invariant: the instruction that is left never sees an operand for which it is undefined, and
//! nothing is added for the operands that it cannot have.

use super::interval::Interval;
use crate::ir::{Body, Builder, Inst, Module, Op, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType, fold};
use crate::passes::rebuild::Visit;

/// Whether SPIR-V leaves an instruction undefined for some operands.
pub(super) fn is_risky(module: &Module, body: &Body, inst: &Inst) -> bool {
    let has =
        |ty: TypeId, wanted: fn(ScalarType) -> bool| ty.lanes().is_some_and(|it| wanted(it.0));
    let gives_integers = || has(body.result_type(inst), |it| it.is_signed() || it.is_unsigned());
    match inst.op {
        Op::Binary(Binary::Div | Binary::Rem) => gives_integers(),
        Op::Convert => {
            gives_integers() && has(body.ty(module, body.arguments(inst)[0]), ScalarType::is_float)
        }
        _ => false,
    }
}

/// Replaces a risky instruction, whose first and last operands are within `operands`.
pub(super) fn rewrite(b: &mut Builder, visit: &Visit, operands: [Interval; 2]) -> Option<Value> {
    let (scalar, _) = visit.ty.lanes()?;
    Some(match (visit.inst.op, &*visit.arguments) {
        (Op::Binary(op), &[left, right]) => divide(b, op, scalar, [left, right], operands),
        (_, &[value]) => saturate(b, scalar, value, operands[0]),
        _ => return None,
    })
}

/// Dividing the lowest number by 1 instead of -1 gives both results that are promised.
fn divide(
    b: &mut Builder,
    op: Binary,
    scalar: ScalarType,
    [left, right]: [Value; 2],
    [dividends, divisors]: [Interval; 2],
) -> Value {
    let (ty, ones) = (b.ty(left), fold::mask(scalar));
    let relaxed = std::mem::replace(&mut b.flags.relaxed, false);
    let never = b.zero(ty.with_scalar(ScalarType::Bool));
    let by_zero = if divisors.has(0.0) { b.with_number(Binary::Eq, right, 0) } else { never };
    let mut undefined = by_zero;
    if divisors.has(-1.0) && dividends.has(Interval::of(scalar).low) {
        let is_lowest = b.with_number(Binary::Eq, left, fold::sign_bit(scalar));
        let negates = b.with_number(Binary::Eq, right, ones);
        let overflows = b.binary(Binary::And, is_lowest, negates);
        undefined = b.binary(Binary::Or, undefined, overflows);
    }
    b.flags.relaxed = relaxed;
    let (one, ones) = (b.number(ty, 1), b.number(ty, ones));
    let divisor = b.select(undefined, one, right);
    let result = b.binary(op, left, divisor);
    b.select(by_zero, ones, result)
}

fn saturate(b: &mut Builder, to: ScalarType, mut value: Value, known: Interval) -> Value {
    let (lowest, beyond) = (Interval::of(to).low, Interval::of(to).high + 1.0);
    // What is less than 1 below the lowest integer is truncated to it.
    let (may_be_low, may_be_high) = (known.low <= lowest - 1.0, known.high >= beyond);
    if !may_be_low && !may_be_high && !known.may_be_nan {
        return b.convert(value, to);
    }
    b.flags.relaxed = false;
    // Not every limit fits in 16 bits.
    if b.ty(value) == b.ty(value).with_scalar(ScalarType::F16) {
        value = b.convert(value, ScalarType::F32);
    }
    let (source, ty) = (b.ty(value), b.ty(value).with_scalar(to));
    let is_double = source == source.with_scalar(ScalarType::F64);
    let last = if is_double { beyond.next_down() } else { (beyond as f32).next_down().into() };
    let limits = [b.float(source, lowest), b.float(source, last)];
    let in_range = b.primop(Primop::Clamp, source, &[value, limits[0], limits[1]]);
    let mut result = b.convert(in_range, to);
    // Unless the last float below the limit is truncated to the highest integer already.
    if may_be_high && beyond - last > 1.0 {
        let beyond = b.float(source, beyond);
        let too_high = b.binary(Binary::Ge, value, beyond);
        let highest = b.number(ty, fold::mask(to) >> u32::from(to.is_signed()));
        result = b.select(too_high, highest, result);
    }
    // The clamp has made NaN the lowest integer.
    if known.may_be_nan && to.is_signed() {
        let is_nan = b.primop(Primop::IsNan, ty.with_scalar(ScalarType::Bool), &[value]);
        let zero = b.zero(ty);
        result = b.select(is_nan, zero, result);
    }
    result
}
