//! Defines integer division, and the conversion of floats to integers, for all operands.
//!
//! Invariant: the instruction that is left never sees an operand for which it is undefined.

use crate::ir::{Builder, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType, fold};
use crate::passes::rebuild::Visit;
use spirv::GlslStd450Op as Glsl;

pub(super) fn rewrite(b: &mut Builder, visit: &Visit) -> Option<Value> {
    let (scalar, _) = visit.ty.lanes()?;
    if !scalar.is_signed() && !scalar.is_unsigned() {
        return None;
    }
    match (visit.inst.op, &*visit.arguments) {
        (Op::Binary(op @ (Binary::Div | Binary::Rem)), &[left, right]) => {
            Some(divide(b, op, scalar, left, right))
        }
        (Op::Convert, &[value]) if b.ty(value).lanes()?.0.is_float() => {
            Some(saturate(b, visit.ty, scalar, value))
        }
        _ => None,
    }
}

/// Dividing the lowest number by 1 instead of -1 gives both results that are promised.
fn divide(b: &mut Builder, op: Binary, scalar: ScalarType, left: Value, right: Value) -> Value {
    let (ty, ones) = (b.ty(left), fold::mask(scalar));
    if b.as_splat(right).is_some_and(|divisor| divisor != 0 && divisor != ones) {
        return b.binary(op, left, right);
    }
    let by_zero = b.with_number(Binary::Eq, right, 0);
    let mut undefined = by_zero;
    if scalar.is_signed() {
        let is_lowest = b.with_number(Binary::Eq, left, ones / 2 + 1);
        let negates = b.with_number(Binary::Eq, right, ones);
        let overflows = b.binary(Binary::And, is_lowest, negates);
        undefined = b.binary(Binary::Or, undefined, overflows);
    }
    let (one, ones) = (b.number(ty, 1), b.number(ty, ones));
    let divisor = b.select(undefined, one, right);
    let result = b.binary(op, left, divisor);
    b.select(by_zero, ones, result)
}

fn saturate(b: &mut Builder, ty: TypeId, to: ScalarType, mut value: Value) -> Value {
    b.flags.relaxed = false;
    // Not every limit fits in 16 bits.
    if b.ty(value) == ty.with_scalar(ScalarType::F16) {
        value = b.convert(value, ScalarType::F32);
    }
    let source = b.ty(value);
    let highest = fold::mask(to) >> u32::from(to.is_signed());
    let beyond = (highest / 2 + 1) as f64 * 2.0;
    let lowest = b.float(source, if to.is_signed() { -beyond } else { 0.0 });
    let (beyond, zero) = (b.float(source, beyond), b.zero(source));
    let (fits, too_high) =
        (b.binary(Binary::Lt, value, beyond), b.binary(Binary::Ge, value, beyond));
    let raised = b.glsl(Glsl::NMax, source, &[value, lowest]);
    // NaN neither fits nor is too high.
    let in_range = b.select(fits, raised, zero);
    let (converted, highest) = (b.convert(in_range, to), b.number(ty, highest));
    b.select(too_high, highest, converted)
}
