//! The values of intrinsics on constants.
//!
//! Invariant: `None` leaves the call to the IR, which folds with the same code in `ops::fold`.

use super::operation::{Each, Operation, Whole};
use crate::ops::{Binary, ScalarType, fold};
use crate::sema::tree::Expr;
use crate::sema::types::TypeId;
use spirv::GlslStd450Op as Glsl;

/// The scalars of a call whose arguments are converted, if all are constant.
pub(super) fn call(operation: Operation, arguments: &[Expr], result: TypeId) -> Option<Vec<u64>> {
    let last = arguments.last()?;
    let mut values: [&[u64]; 3] = [last.scalars()?, &[], &[]];
    for (position, argument) in arguments.iter().enumerate() {
        *values.get_mut(position)? = argument.scalars()?;
    }
    let ty = last.ty.as_numeric()?.0.stored();
    let (result, shape) = result.as_numeric()?;
    let is_true = |&value: &u64| fold::convert(ty, ScalarType::Bool, value) != 0;
    match operation {
        Operation::Whole(Whole::All) => return Some(vec![values[0].iter().all(is_true).into()]),
        Operation::Whole(Whole::Any) => return Some(vec![values[0].iter().any(is_true).into()]),
        Operation::Each(_) | Operation::Logical(_) | Operation::Select => {}
        _ => return None,
    }
    let mut scalars = Vec::with_capacity(shape.count().into());
    for lane in 0..usize::from(shape.count()) {
        let all = values.map(|scalars| scalars.get(lane).copied().unwrap_or(0));
        let operands = &all[..arguments.len()];
        scalars.push(match operation {
            Operation::Each(op) => each(op, ty, result.stored(), operands)?,
            Operation::Logical(op) => fold::binary(op, ty, all[0], all[1])?,
            _ => all[if all[0] != 0 { 1 } else { 2 }],
        });
    }
    Some(scalars)
}

fn each(op: Each, ty: ScalarType, result: ScalarType, operands: &[u64]) -> Option<u64> {
    let a = operands[0];
    let by_type = |float, signed, unsigned| match ty {
        _ if ty.is_float() => float,
        _ if ty.is_signed() => signed,
        _ => unsigned,
    };
    let min = |a, b| fold::glsl(by_type(Glsl::NMin, Glsl::SMin, Glsl::UMin), ty, &[a, b]);
    let max = |a, b| fold::glsl(by_type(Glsl::NMax, Glsl::SMax, Glsl::UMax), ty, &[a, b]);
    let one = fold::convert(ScalarType::U32, ty, 1);
    let bits = ty.size() * 8;
    let position = |found: Option<u32>| u64::from(found.unwrap_or(u32::MAX));
    Some(match op {
        Each::Glsl(op) => fold::glsl(op, ty, operands)?,
        Each::Abs if ty.is_unsigned() => a,
        Each::Abs => fold::glsl(if ty.is_float() { Glsl::FAbs } else { Glsl::SAbs }, ty, &[a])?,
        Each::Sign => {
            let above = fold::binary(Binary::Gt, ty, a, 0)?;
            fold::binary(Binary::Sub, result, above, fold::binary(Binary::Lt, ty, a, 0)?)?
        }
        Each::Min => min(a, operands[1])?,
        Each::Max => max(a, operands[1])?,
        Each::Clamp => min(max(a, operands[1])?, operands[2])?,
        Each::Saturate => min(max(a, 0)?, one)?,
        Each::Mad => {
            let product = fold::binary(Binary::Mul, ty, a, operands[1])?;
            fold::binary(Binary::Add, ty, product, operands[2])?
        }
        Each::Fmod => fold::binary(Binary::Rem, ty, a, operands[1])?,
        Each::Rcp => fold::binary(Binary::Div, ty, one, a)?,
        Each::Bitcast => a,
        Each::JoinDouble => a | operands[1] << 32,
        Each::HalfToFloat => fold::convert(ScalarType::F16, ScalarType::F32, a & 0xffff),
        Each::CountBits => a.count_ones().into(),
        Each::ReverseBits => a.reverse_bits() >> (64 - bits),
        Each::FirstBitLow => position((a != 0).then(|| a.trailing_zeros())),
        Each::FirstBitHigh if ty.is_signed() && a >> (bits - 1) != 0 => {
            position((!a << (64 - bits) >> (64 - bits)).checked_ilog2())
        }
        Each::FirstBitHigh => position(a.checked_ilog2()),
        _ => return None,
    })
}
