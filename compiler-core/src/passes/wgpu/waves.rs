//! Builds the wave operations that naga lacks from those that it has.
//!
//! Invariant: no control flow is added, so the same lanes take part.

use crate::ir::{Builder, Op, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};
use crate::passes::rebuild::Visit;

pub(super) fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    let Op::Primop(op) = visit.inst.op else { return None };
    Some(match (op, &*visit.arguments) {
        (Primop::IsFirstLane, _) => {
            let all = b.bool(true);
            let before = count(b, Primop::PrefixSum, all);
            b.with_number(Binary::Eq, before, 0)
        }
        (Primop::WaveAllEqual, &[value]) => {
            let value = as_number(b, value);
            let first = b.primop(Primop::ReadFirstLane, b.ty(value), &[value]);
            let is_same = b.binary(Binary::Eq, value, first);
            b.primop(Primop::WaveAll, TypeId::BOOL, &[is_same])
        }
        (Primop::CountLanes | Primop::CountLanesBefore, &[ballot]) => {
            let (Op::Primop(Primop::Ballot), &[condition]) = b.definition(ballot)? else {
                return None;
            };
            let sum = if op == Primop::CountLanes { Primop::WaveSum } else { Primop::PrefixSum };
            count(b, sum, condition)
        }
        (Primop::ReadFirstLane | Primop::ReadLane, _)
            if visit.ty.lanes()?.0 == ScalarType::Bool =>
        {
            visit.arguments[0] = as_number(b, visit.arguments[0]);
            let number = b.primop(op, b.ty(visit.arguments[0]), visit.arguments);
            b.convert(number, ScalarType::Bool)
        }
        _ => return None,
    })
}

/// WGSL cannot pass a `bool` between lanes.
fn as_number(b: &mut Builder, value: Value) -> Value {
    match b.ty(value).lanes() {
        Some((ScalarType::Bool, _)) => b.convert(value, ScalarType::U32),
        _ => value,
    }
}

fn count(b: &mut Builder, sum: Primop, condition: Value) -> Value {
    let one = b.convert(condition, ScalarType::U32);
    b.primop(sum, TypeId::U32, &[one])
}
