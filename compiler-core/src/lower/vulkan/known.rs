//! Inline instructions that the IR has too, and so can fold.
//!
//! Invariant: the operation that stands for one is written as that same instruction.

use crate::ir::{Builder, Constant, Op, TypeId, Value};
use crate::ops::{Primop, ScalarType};
use spirv::GlslStd450Op as Glsl;

/// On floats, with operands of the result's type.
const EXTENDED: &[(Glsl, Primop, usize)] = &[
    (Glsl::FAbs, Primop::Abs, 1),
    (Glsl::Floor, Primop::Floor, 1),
    (Glsl::Ceil, Primop::Ceil, 1),
    (Glsl::Trunc, Primop::Trunc, 1),
    (Glsl::Fract, Primop::Fract, 1),
    (Glsl::Sqrt, Primop::Sqrt, 1),
    (Glsl::InverseSqrt, Primop::InverseSqrt, 1),
    (Glsl::Sin, Primop::Sin, 1),
    (Glsl::Cos, Primop::Cos, 1),
    (Glsl::Tan, Primop::Tan, 1),
    (Glsl::Asin, Primop::Asin, 1),
    (Glsl::Acos, Primop::Acos, 1),
    (Glsl::Atan, Primop::Atan, 1),
    (Glsl::Exp, Primop::Exp, 1),
    (Glsl::Exp2, Primop::Exp2, 1),
    (Glsl::Log, Primop::Log, 1),
    (Glsl::Log2, Primop::Log2, 1),
    (Glsl::Normalize, Primop::Normalize, 1),
    (Glsl::Atan2, Primop::Atan2, 2),
    (Glsl::FMin, Primop::FiniteMin, 2),
    (Glsl::FMax, Primop::FiniteMax, 2),
    (Glsl::FClamp, Primop::FiniteClamp, 3),
];

/// The bytes of a number or a vector of numbers.
fn size(ty: TypeId) -> Option<u32> {
    let (scalar, count) = ty.lanes().filter(|it| it.0 != ScalarType::Bool)?;
    Some(scalar.size() * u32::from(count))
}

/// The value of the instruction, unless the IR lacks it for these types.
pub(super) fn build(
    b: &mut Builder,
    set: Option<&str>,
    opcode: u32,
    ty: TypeId,
    operands: &[Value],
) -> Option<Value> {
    let scalar = ty.lanes()?.0;
    let types: Vec<_> = operands.iter().map(|&operand| b.ty(operand)).collect();
    let is_literal = |&it: &Value| matches!(b.module.as_constant(it), Some(Constant::Literal(_)));
    if operands.iter().any(is_literal) {
        return None;
    }
    let op = match (set, spirv::Op::from_u32(opcode), &types[..]) {
        (Some("GLSL.std.450"), ..) if scalar.is_float() && scalar.size() == 4 => {
            let &(_, op, arity) = EXTENDED.iter().find(|row| row.0 as u32 == opcode)?;
            (types == vec![ty; arity]).then_some(Op::Primop(op))?
        }
        (None, Some(spirv::Op::Select), &[condition, yes, no])
            if [yes, no] == [ty; 2]
                && [TypeId::BOOL, ty.with_scalar(ScalarType::Bool)].contains(&condition) =>
        {
            Op::Select
        }
        (None, Some(spirv::Op::Bitcast), &[from]) if from != ty && size(from)? == size(ty)? => {
            Op::Bitcast
        }
        _ => return None,
    };
    Some(b.op(op, ty, operands))
}
