//! Wave and quad operations.
//!
//! Invariant: none of them adds control flow, so the lanes that run the call run all of it.

use super::{Lowerer, by_lanes, lanes, rows, with_number};
use crate::ir::{Builder, TypeId, Value};
use crate::ops::{Binary, ScalarType};
use crate::sema::builtins::operation::{Combiner, Wave};
use spirv::{GroupOperation, Op};

const MASK: TypeId = TypeId::vector(ScalarType::U32, 4);

impl Lowerer<'_> {
    pub(super) fn wave(&mut self, op: Wave, values: &[Value], ty: TypeId) -> Value {
        match op {
            Wave::Input(input) => self.builtin_input(input, ty),
            Wave::Match => matching_lanes(&mut self.b, values[0]),
            _ => self.by_rows(ty, values, &mut |b, ty, row| on_vectors(b, op, ty, row)),
        }
    }
}

/// An instruction over the lanes of a wave.
fn across(b: &mut Builder, op: Op, ty: TypeId, how: Option<GroupOperation>, x: &[Value]) -> Value {
    let mut operands = vec![b.u32(spirv::Scope::Subgroup as u32)];
    operands.extend(how.map(|how| b.literal(how as u32)));
    operands.extend_from_slice(x);
    b.core(op, ty, &operands)
}

fn on_vectors(b: &mut Builder, op: Wave, ty: TypeId, x: &[Value]) -> Value {
    match op {
        Wave::Plain(op) => across(b, op, ty, None, x),
        Wave::AllEqual => by_lanes(b, ty, &mut |b, lane| {
            let component = b.extract(x[0], lane);
            across(b, Op::GroupNonUniformAllEqual, TypeId::BOOL, None, &[component])
        }),
        Wave::CountBits(how @ GroupOperation::PartitionedExclusiveScanEXT) => {
            let ones = b.convert(x[0], ScalarType::U32);
            across(b, Op::GroupNonUniformIAdd, ty, Some(how), &[ones, x[1]])
        }
        Wave::CountBits(how) => {
            let ballot = across(b, Op::GroupNonUniformBallot, MASK, None, x);
            across(b, Op::GroupNonUniformBallotBitCount, ty, Some(how), &[ballot])
        }
        Wave::Combine(combiner, how) => across(b, opcode(combiner, lanes(ty).0), ty, Some(how), x),
        Wave::QuadSwap(direction) => {
            in_quad(b, Op::GroupNonUniformQuadSwap, x[0], direction.into())
        }
        Wave::QuadRead => quad_read(b, x[0], x[1]),
        Wave::QuadVote(op) => (0..2).fold(x[0], |so_far, direction| {
            let other = in_quad(b, Op::GroupNonUniformQuadSwap, so_far, direction);
            b.binary(op, so_far, other)
        }),
        Wave::Input(_) | Wave::Match => b.undefined(ty),
    }
}

fn opcode(combiner: Combiner, scalar: ScalarType) -> Op {
    use Op::*;
    let [float, signed, unsigned] = match combiner {
        Combiner::Sum => [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd],
        Combiner::Product => [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul],
        Combiner::Min => [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin],
        Combiner::Max => [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax],
        Combiner::And => [GroupNonUniformBitwiseAnd; 3],
        Combiner::Or => [GroupNonUniformBitwiseOr; 3],
        Combiner::Xor => [GroupNonUniformBitwiseXor; 3],
    };
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

fn in_quad(b: &mut Builder, op: Op, value: Value, which: u32) -> Value {
    let which = b.u32(which);
    across(b, op, b.ty(value), None, &[value, which])
}

/// SPIR-V wants the same lane for the whole quad, and before 1.5 a constant. HLSL wants neither.
fn quad_read(b: &mut Builder, value: Value, lane: Value) -> Value {
    let lane = with_number(b, Binary::And, lane, 3);
    if let Some(lane) = b.as_scalar(lane) {
        return in_quad(b, Op::GroupNonUniformQuadBroadcast, value, lane as u32);
    }
    let mut result = in_quad(b, Op::GroupNonUniformQuadBroadcast, value, 0);
    for other in 1..4 {
        let theirs = in_quad(b, Op::GroupNonUniformQuadBroadcast, value, other);
        let wanted = with_number(b, Binary::Eq, lane, other.into());
        result = b.select(wanted, theirs, result);
    }
    result
}

/// The mask of the lanes that have the same value.
fn matching_lanes(b: &mut Builder, value: Value) -> Value {
    let mut mask = b.number(MASK, u32::MAX.into());
    for row in rows(b, value) {
        let same = b.core(Op::GroupNonUniformPartitionEXT, MASK, &[row]);
        mask = b.binary(Binary::And, mask, same);
    }
    mask
}
