//! Finds an earlier instruction that gives the same value.
//!
//! Invariant: only instructions of open blocks are known, so a match is visible. A read of memory
//! that can change matches a load or store only within one epoch of its space.

use super::Builder;
use super::memory::{SPACES, Space, Volatility};
use crate::hash::mix;
use crate::ir::{Handle, ImageClass, ImageOp, Op, Type, TypeId, Value};
use crate::ops::Effect;

/// The epoch of what does not depend on memory that changes.
const TIMELESS: u32 = 0;

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    /// The entry before it in its bucket, plus one.
    next: u32,
    inst: u32,
    epoch: u32,
}

/// A chained hash table that forgets in the reverse of the order in which it learnt.
pub(super) struct Known {
    buckets: Vec<u32>,
    entries: Vec<Entry>,
}

impl Default for Known {
    fn default() -> Self {
        Self { buckets: vec![0; 512], entries: Vec::new() }
    }
}

impl Known {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        let (buckets, entries) = (self.buckets.as_mut_slice(), self.entries.as_slice());
        let mut at = entries.len();
        while at > len {
            at -= 1;
            buckets[entries[at].hash as usize & (buckets.len() - 1)] = entries[at].next;
        }
        self.entries.truncate(len);
    }

    fn push(&mut self, mut entry: Entry) {
        if self.entries.len() >= self.buckets.len() {
            self.buckets = vec![0; self.buckets.len() * 4];
            for entry in std::mem::take(&mut self.entries) {
                self.push(entry);
            }
        }
        let buckets = self.buckets.as_mut_slice();
        let bucket = &mut buckets[entry.hash as usize & (buckets.len() - 1)];
        entry.next = *bucket;
        self.entries.push(entry);
        *bucket = self.entries.len() as u32;
    }
}

fn hash(op: Op, ty: TypeId, arguments: &[Value], epoch: u32) -> u32 {
    let detail = match op {
        Op::Extract(index) | Op::Insert(index) => index,
        Op::Binary(op) => op as u32,
        Op::Resource(global) => global.0,
        _ => epoch,
    };
    let mut hash = mix(ty.0 as u64, (detail as u64) << 16);
    let mut at = 0;
    while at < arguments.len() {
        hash = mix(hash, arguments[at].0 as u64);
        at += 1;
    }
    (hash >> 32) as u32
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
            let hash = hash(op, ty, arguments, epoch);
            if let Some(value) = self.find(hash, epoch, op, ty, arguments) {
                return value;
            }
            self.known.push(Entry { hash, next: 0, inst: self.body.insts.len() as u32, epoch });
        }
        Value(self.add(op, arguments, &[ty]).start)
    }

    /// Begins a new epoch for all memory.
    pub(super) fn forget_memory(&mut self) {
        self.clock += 1;
        self.epochs = [self.clock; SPACES];
    }

    fn note_write(&mut self, op: Op, arguments: &[Value]) {
        if self.tracks_memory
            && let Op::Store = op
            && let Volatility::Written(space) = self.volatility(arguments[0])
        {
            self.clock += 1;
            self.epochs[space as usize] = self.clock;
            let hash = hash(Op::Load, self.ty(arguments[1]), &arguments[..1], self.clock);
            self.known.push(Entry {
                hash,
                next: 0,
                inst: self.body.insts.len() as u32,
                epoch: self.clock,
            });
        } else {
            self.forget_memory();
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
            Op::Image(ImageOp::Load, _) => match self.module.types.get(self.ty(arguments[0])) {
                Type::Handle(Handle::Image(image)) => {
                    matches!(image.class, ImageClass::Sampled | ImageClass::Combined)
                        .then_some(TIMELESS)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn find(
        &self,
        hash: u32,
        epoch: u32,
        op: Op,
        ty: TypeId,
        arguments: &[Value],
    ) -> Option<Value> {
        let (buckets, entries) = (self.known.buckets.as_slice(), self.known.entries.as_slice());
        let mut next = buckets[hash as usize & (buckets.len() - 1)];
        while next != 0 {
            let entry = &entries[next as usize - 1];
            if entry.hash == hash && entry.epoch == epoch {
                let inst = &self.body.insts.as_slice()[entry.inst as usize];
                if let (Op::Load, Op::Store, &[pointer, stored]) =
                    (op, inst.op, self.body.arguments(inst))
                    && pointer.0 == arguments[0].0
                {
                    return Some(stored);
                }
                let value = Value(inst.results.start);
                if inst.op == op
                    && inst.flags.relaxed == self.flags.relaxed
                    && self.ty(value).0 == ty.0
                    && self.body.arguments(inst) == arguments
                {
                    return Some(value);
                }
            }
            next = entry.next;
        }
        None
    }
}
