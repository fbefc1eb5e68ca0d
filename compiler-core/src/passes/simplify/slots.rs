//! The current values of promoted variables, with a trail of changes that can be undone.
//!
//! Invariant: a slot that is older than the current region is on the trail once it has changed in
//! that region. Slots are freed in the reverse of the order in which they were made.

use crate::ir::{TypeId, Value};

#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// If it is in memory, the pointer.
    pub value: Value,
    /// A part that is not split has its first slot; its others are `void`.
    pub ty: TypeId,
    pub is_in_memory: bool,
    pub is_precise: bool,
    /// The region in which it was made or last changed.
    region: u32,
    /// The last search that met it.
    seen: u32,
}

#[derive(Clone, Copy)]
struct Change {
    slot: u32,
    value: Value,
    region: u32,
}

/// The start of a region.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    slots: u32,
    trail: usize,
    outer_region: u32,
}

#[derive(Default)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    trail: Vec<Change>,
    region: u32,
    regions: u32,
    searches: u32,
}

impl Slots {
    #[inline(always)]
    pub(super) fn len(&self) -> u32 {
        self.slots.len() as u32
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: u32) -> &Slot {
        &self.slots.as_slice()[slot as usize]
    }

    pub(super) fn push(&mut self, value: Value, ty: TypeId, is_in_memory: bool, is_precise: bool) {
        self.slots.push(Slot { value, ty, is_in_memory, is_precise, region: self.region, seen: 0 });
    }

    #[inline(always)]
    pub(super) fn free_from(&mut self, slot: u32) {
        self.slots.truncate(slot as usize);
    }

    pub(super) fn set(&mut self, slot: u32, value: Value) {
        let held = &mut self.slots.as_mut_slice()[slot as usize];
        if held.value.0 != value.0 {
            if held.region != self.region {
                self.trail.push(Change { slot, value: held.value, region: held.region });
            }
            (held.value, held.region) = (value, self.region);
        }
    }

    pub(super) fn begin(&mut self) -> Mark {
        let mark = Mark { slots: self.len(), trail: self.trail.len(), outer_region: self.region };
        self.regions += 1;
        self.region = self.regions;
        mark
    }

    /// Gives every slot the value that it had at `mark`, and stays in the region.
    pub(super) fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail {
            let Some(change) = self.trail.pop() else { break };
            let held = &mut self.slots.as_mut_slice()[change.slot as usize];
            (held.value, held.region) = (change.value, change.region);
        }
        self.free_from(mark.slots);
    }

    /// Ends a region; the changes that were not undone become those of the region around it.
    pub(super) fn end(&mut self, mark: Mark) {
        self.region = mark.outer_region;
        self.free_from(mark.slots);
        let (mut kept, mut at) = (mark.trail, mark.trail);
        let (trail, slots) = (self.trail.as_mut_slice(), self.slots.as_mut_slice());
        while at < trail.len() {
            slots[trail[at].slot as usize].region = self.region;
            if trail[at].region != self.region {
                trail[kept] = trail[at];
                kept += 1;
            }
            at += 1;
        }
        self.trail.truncate(kept);
    }

    /// Starts a search, in which [`Self::is_new`] holds once for each slot.
    pub(super) fn search(&mut self) {
        self.searches += 1;
    }

    #[inline(always)]
    pub(super) fn is_new(&mut self, slot: u32) -> bool {
        let held = &mut self.slots.as_mut_slice()[slot as usize];
        let is_new = held.seen != self.searches;
        held.seen = self.searches;
        is_new
    }

    /// The slots from before `mark` that have changed since, with their values.
    pub(super) fn changes(&mut self, mark: Mark) -> Vec<(u32, Value)> {
        let mut changes = Vec::with_capacity(self.trail.len() - mark.trail);
        self.search();
        let mut at = mark.trail;
        while at < self.trail.len() {
            let slot = self.trail.as_slice()[at].slot;
            if slot < mark.slots && self.is_new(slot) {
                changes.push((slot, self.get(slot).value));
            }
            at += 1;
        }
        changes
    }
}
