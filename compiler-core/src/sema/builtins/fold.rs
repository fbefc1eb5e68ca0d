//! The values of intrinsics on constants.
//!
//! Invariant: `None` leaves the call to the IR, which folds with the same code in `ops::fold`.

use super::operation::{Each, Operation, Whole};
use crate::ops::{Binary, Primop, ScalarType, fold};
use crate::sema::tree::Expr;
use crate::sema::types::TypeId;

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
    let primop = |op, operands: &[u64]| fold::primop(op, ty, result, operands);
    let one = fold::convert(ScalarType::U32, ty, 1);
    Some(match op {
        Each::Primop(op) => primop(op, operands)?,
        Each::Abs => primop(Primop::Abs, operands)?,
        Each::Sign => {
            let above = fold::binary(Binary::Gt, ty, a, 0)?;
            fold::binary(Binary::Sub, result, above, fold::binary(Binary::Lt, ty, a, 0)?)?
        }
        Each::Min => primop(Primop::Min, operands)?,
        Each::Max => primop(Primop::Max, operands)?,
        Each::Clamp => primop(Primop::Clamp, operands)?,
        Each::Saturate => primop(Primop::Clamp, &[a, 0, one])?,
        Each::Mad => {
            let product = fold::binary(Binary::Mul, ty, a, operands[1])?;
            fold::binary(Binary::Add, ty, product, operands[2])?
        }
        Each::Fmod => fold::binary(Binary::Rem, ty, a, operands[1])?,
        Each::Rcp => fold::binary(Binary::Div, ty, one, a)?,
        Each::Bitcast => a,
        Each::JoinDouble => a | operands[1] << 32,
        Each::HalfToFloat => fold::convert(ScalarType::F16, ScalarType::F32, a & 0xffff),
        _ => return None,
    })
}
