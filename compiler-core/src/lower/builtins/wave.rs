//! Wave and quad operations.
//!
//! Invariant: none of them adds control flow, so the lanes that run the call run all of it.

use super::{Lowerer, by_lanes, rows, with_number};
use crate::ir::{Builder, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};
use crate::sema::builtins::operation::Wave;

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

fn on_vectors(b: &mut Builder, op: Wave, ty: TypeId, x: &[Value]) -> Value {
    match op {
        Wave::Primop(op) => b.primop(op, ty, x),
        Wave::AllEqual => by_lanes(b, ty, &mut |b, lane| {
            let component = b.extract(x[0], lane);
            b.primop(Primop::WaveAllEqual, TypeId::BOOL, &[component])
        }),
        Wave::PartitionCount => {
            let ones = b.convert(x[0], ScalarType::U32);
            b.primop(Primop::PartitionSum, ty, &[ones, x[1]])
        }
        Wave::CountBits(count) => {
            let ballot = b.primop(Primop::Ballot, MASK, x);
            b.primop(count, ty, &[ballot])
        }
        Wave::QuadSwap(direction) => in_quad(b, Primop::QuadSwap, x[0], direction.into()),
        Wave::QuadRead => quad_read(b, x[0], x[1]),
        Wave::QuadVote(op) => (0..2).fold(x[0], |so_far, direction| {
            let other = in_quad(b, Primop::QuadSwap, so_far, direction);
            b.binary(op, so_far, other)
        }),
        Wave::Input(_) | Wave::Match => b.undefined(ty),
    }
}

fn in_quad(b: &mut Builder, op: Primop, value: Value, which: u32) -> Value {
    let which = b.u32(which);
    b.primop(op, b.ty(value), &[value, which])
}

/// The IR wants a constant lane, and HLSL does not.
fn quad_read(b: &mut Builder, value: Value, lane: Value) -> Value {
    let lane = with_number(b, Binary::And, lane, 3);
    if let Some(lane) = b.as_scalar(lane) {
        return in_quad(b, Primop::QuadRead, value, lane as u32);
    }
    let mut result = in_quad(b, Primop::QuadRead, value, 0);
    for other in 1..4 {
        let theirs = in_quad(b, Primop::QuadRead, value, other);
        let wanted = with_number(b, Binary::Eq, lane, other.into());
        result = b.select(wanted, theirs, result);
    }
    result
}

/// The mask of the lanes that have the same value.
fn matching_lanes(b: &mut Builder, value: Value) -> Value {
    let mut mask = b.number(MASK, u32::MAX.into());
    for row in rows(b, value) {
        let same = b.primop(Primop::MatchLanes, MASK, &[row]);
        mask = b.binary(Binary::And, mask, same);
    }
    mask
}
