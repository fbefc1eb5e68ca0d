//! Value numbering: finds an earlier instruction that gives the same value.
//!
//! Invariant: only instructions of open blocks are known, so a match is visible. A read of memory
//! that can change matches a load or store only within one epoch of its space.

use super::Builder;
use super::known::Key;
use super::memory::{SPACES, Space, Spaces, Volatility, is_sampled};
use crate::hash::mix;
use crate::ir::{ImageOp, InstId, Op, TypeId, Value};
use crate::ops::Effect;

/// The epoch of what does not depend on memory that changes.
const TIMELESS: u32 = 0;

#[inline(always)]
fn key(op: Op, ty: TypeId, arguments: &[Value], epoch: u32) -> Key {
    let detail = match op {
        Op::Extract(index) | Op::Insert(index) => index,
        Op::Binary(op) => op as u32,
        Op::Resource(global) => global.0,
        _ => epoch,
    };
    Key::new(mix(ty.0 as u64, (detail as u64) << 16), arguments, epoch)
}

impl Builder<'_> {
    pub(super) fn merge_or_add(&mut self, op: Op, ty: TypeId, arguments: &[Value]) -> Value {
        let epoch = match op.effect(self.module) {
            Effect::Pure => Some(TIMELESS),
            Effect::Read => self.epoch_of_read(op, arguments),
            Effect::Convergent => None,
            Effect::Write => {
                self.note_write(op, arguments);
                None
            }
        };
        if ty.0 == TypeId::VOID.0 {
            self.add(op, arguments, &[]);
            return self.nothing;
        }
        if let Some(epoch) = epoch {
            let key = key(op, ty, arguments, epoch);
            if let Some(value) = self.known.find(key, |id| self.given_by(id, op, ty, arguments)) {
                return value;
            }
            self.known.push(key, InstId::new(self.body.insts.len()));
        }
        Value(self.add(op, arguments, &[ty]).start)
    }

    /// Begins a new epoch for all memory, of which the code here may have changed only `written`.
    pub(super) fn forget_memory(&mut self, written: Spaces) {
        self.clock += 1;
        self.epochs = [self.clock; SPACES];
        let mut space = 0;
        while space < SPACES {
            if written.has(space) {
                self.unchanged_since[space] = self.body.values.len();
            }
            space += 1;
        }
    }

    fn note_write(&mut self, op: Op, arguments: &[Value]) {
        if self.tracks_memory
            && let Op::Store = op
            && let Volatility::Written(space) = self.volatility(arguments[0])
        {
            self.clock += 1;
            self.epochs[space as usize] = self.clock;
            self.unchanged_since[space as usize] = self.body.values.len();
            let may_drop = space == Space::Other && self.buffer_stores_may_drop
                || matches!(self.definition(arguments[1]), Some((Op::Changed, _)));
            if !may_drop {
                let key = key(Op::Load, self.ty(arguments[1]), &arguments[..1], self.clock);
                self.known.push(key, InstId::new(self.body.insts.len()));
            }
        } else {
            self.forget_memory(Spaces::ALL);
        }
    }

    fn epoch_of_read(&self, op: Op, arguments: &[Value]) -> Option<u32> {
        match op {
            Op::Load => match self.volatility(arguments[0]) {
                Volatility::Constant => Some(TIMELESS),
                Volatility::Written(Space::Output) => None,
                Volatility::Written(space) if self.tracks_memory => {
                    Some(self.epochs[space as usize])
                }
                _ => None,
            },
            Op::Image(ImageOp::Load, _) => {
                is_sampled(self.module, &self.body, arguments[0]).then_some(TIMELESS)
            }
            _ => None,
        }
    }

    /// The value of an instruction that is yet to be added, if an earlier one has given or stored it.
    fn given_by(&self, earlier: InstId, op: Op, ty: TypeId, arguments: &[Value]) -> Option<Value> {
        let inst = self.body.inst(earlier);
        if let (Op::Load, Op::Store, &[pointer, stored]) = (op, inst.op, self.body.arguments(inst))
        {
            return (pointer.0 == arguments[0].0).then_some(stored);
        }
        let value = Value(inst.results.start);
        let is_same = inst.op == op
            && inst.flags.relaxed == self.flags.relaxed
            && self.ty(value).0 == ty.0
            && self.body.arguments(inst) == arguments;
        if is_same { Some(value) } else { None }
    }
}
