//! Checks the lane that a wave operation reads from.
//!
//! Invariant: every lane that ran the operation still runs it. One that names a lane which the wave
//! lacks, or which is not active, gets zero.

use super::{Check, Guard, Pending};
use crate::ir::{Builder, Op, TypeId, Value};
use crate::ops::{Binary, BuiltIn, Primop, ScalarType};
use crate::passes::inputs::builtin_input;
use crate::passes::rebuild::Visit;
use crate::sites::{Bound, Verb};

impl Guard<'_> {
    pub(super) fn lane_access(
        &mut self,
        b: &mut Builder,
        visit: &Visit,
        entry: usize,
    ) -> Option<Value> {
        let (Op::Primop(Primop::ReadLane), &[value, lane]) = (visit.inst.op, &*visit.arguments)
        else {
            return None;
        };
        if !self.options.is_safe() {
            return None;
        }
        b.flags.relaxed = false;
        let size = builtin_input(b, entry, BuiltIn::SubgroupSize, TypeId::U32);
        let check = Check::below(b, Pending::new(Verb::Read, Bound::Lanes), lane, size);
        let first = b.u32(0);
        let lane = b.select(check.holds, check.numbers[0], first);
        let theirs = b.primop(Primop::ReadLane, visit.ty, &[value, lane]);
        let is_active = is_active(b, lane);
        let (is_valid, zero) = (b.binary(Binary::And, check.holds, is_active), b.zero(visit.ty));
        self.report_first(b, &[check]);
        Some(b.select(is_valid, theirs, zero))
    }
}

fn is_active(b: &mut Builder, lane: Value) -> Value {
    let (all, mask) = (b.bool(true), TypeId::vector(ScalarType::U32, 4));
    let active = b.primop(Primop::Ballot, mask, &[all]);
    let (word, bit) = (b.with_number(Binary::Shr, lane, 5), b.with_number(Binary::And, lane, 31));
    let word = b.index(active, word);
    let shifted = b.binary(Binary::Shr, word, bit);
    let lowest = b.with_number(Binary::And, shifted, 1);
    b.convert(lowest, ScalarType::Bool)
}
