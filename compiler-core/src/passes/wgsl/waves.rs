//! Builds the wave operations that WGSL lacks from those that it has.
//!
//! Invariant: no control flow is added, so the same lanes take part.

use super::arithmetic::{from_words, to_words};
use super::{components, vector};
use crate::ir::{Builder, Module, Op, TypeId, Value};
use crate::ops::{Binary, Needs, Primop, ScalarType};
use crate::passes::rebuild::{Visit, rebuild_where};

pub(in crate::passes) fn run(module: &mut Module) {
    rebuild_where(module, &|_, _, inst| is_wave(inst.op), &mut rewrite);
}

fn is_wave(op: Op) -> bool {
    matches!(op.needs(), Needs::Waves | Needs::ActiveLanes | Needs::Quads)
}

fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    let (Op::Primop(op), true) = (visit.inst.op, is_wave(visit.inst.op)) else { return None };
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
        (Primop::WaveAny | Primop::WaveAll | Primop::Ballot | Primop::FirstLane, _) | (_, []) => {
            return None;
        }
        (_, &[value, ..]) => {
            let scalar = visit.ty.lanes()?.0;
            visit.arguments[0] = as_number(b, value);
            let ty = b.ty(visit.arguments[0]);
            let is_move = matches!(
                op,
                Primop::ReadFirstLane | Primop::ReadLane | Primop::QuadRead | Primop::QuadSwap
            );
            if is_move && scalar.size() == 8 {
                return Some(move_words(b, op, visit.arguments));
            }
            let number = b.primop(op, ty, visit.arguments);
            b.convert(number, scalar)
        }
    })
}

/// WGSL cannot pass a `bool` between lanes, and wgpu asks no device for other sizes than 32 bits.
fn as_number(b: &mut Builder, value: Value) -> Value {
    match b.ty(value).lanes() {
        Some((ScalarType::Bool | ScalarType::U16, _)) => b.convert(value, ScalarType::U32),
        Some((ScalarType::I16, _)) => b.convert(value, ScalarType::I32),
        Some((ScalarType::F16, _)) => b.convert(value, ScalarType::F32),
        _ => value,
    }
}

/// Takes each word of a 64-bit value from another lane.
fn move_words(b: &mut Builder, op: Primop, arguments: &[Value]) -> Value {
    let parts = components(b, arguments[0]);
    let moved = |component| {
        let scalar = b.ty(component).lanes().map_or(ScalarType::U64, |it| it.0);
        let mut words = to_words(b, component);
        words.iter_mut().for_each(|word| {
            *word = b.primop(op, TypeId::U32, &[&[*word], &arguments[1..]].concat())
        });
        from_words(b, &words, scalar)
    };
    let parts = Vec::from_iter(parts.into_iter().map(moved));
    vector(b, &parts)
}

fn count(b: &mut Builder, sum: Primop, condition: Value) -> Value {
    let one = b.convert(condition, ScalarType::U32);
    b.primop(sum, TypeId::U32, &[one])
}
