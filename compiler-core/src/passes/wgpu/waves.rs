//! Builds the wave operations that naga lacks from those that it has.
//!
//! Invariant: no control flow is added, so the same lanes take part.

use crate::ir::{Builder, Constant, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType};
use crate::passes::rebuild::Visit;
use spirv::{GroupOperation, Op as Core};

pub(super) fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    let Op::Core(op) = visit.inst.op else { return None };
    Some(match (op, &*visit.arguments) {
        (Core::GroupNonUniformElect, &[scope]) => {
            let (how, all) = (b.literal(GroupOperation::ExclusiveScan as u32), b.bool(true));
            let before = count(b, scope, how, all);
            b.with_number(Binary::Eq, before, 0)
        }
        (Core::GroupNonUniformAllEqual, &[scope, value]) => {
            let value = as_number(b, value);
            let first = b.core(Core::GroupNonUniformBroadcastFirst, b.ty(value), &[scope, value]);
            let is_same = b.binary(Binary::Eq, value, first);
            b.core(Core::GroupNonUniformAll, TypeId::BOOL, &[scope, is_same])
        }
        (Core::GroupNonUniformBallotBitCount, &[scope, how, ballot]) => {
            match b.definition(ballot)? {
                (Op::Core(Core::GroupNonUniformBallot), &[_, condition]) => {
                    count(b, scope, how, condition)
                }
                _ => return None,
            }
        }
        (Core::GroupNonUniformBroadcastFirst | Core::GroupNonUniformShuffle, _)
            if visit.ty.lanes()?.0 == ScalarType::Bool =>
        {
            visit.arguments[1] = as_number(b, visit.arguments[1]);
            let number = b.core(op, b.ty(visit.arguments[1]), visit.arguments);
            b.convert(number, ScalarType::Bool)
        }
        _ => return None,
    })
}

/// Whether a wave operation works on partitions of the wave, which cannot be built.
pub(super) fn is_partitioned(constant: Option<&Constant>) -> bool {
    matches!(constant, Some(&Constant::Literal(how)) if how >= GroupOperation::ClusteredReduce as u32)
}

/// WGSL cannot pass a `bool` between lanes.
fn as_number(b: &mut Builder, value: Value) -> Value {
    match b.ty(value).lanes() {
        Some((ScalarType::Bool, _)) => b.convert(value, ScalarType::U32),
        _ => value,
    }
}

fn count(b: &mut Builder, scope: Value, how: Value, condition: Value) -> Value {
    let one = b.convert(condition, ScalarType::U32);
    b.core(Core::GroupNonUniformIAdd, TypeId::U32, &[scope, how, one])
}
