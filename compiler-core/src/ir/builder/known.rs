//! The instructions of the open blocks that a later one may repeat.
//!
//! Invariant: it forgets in the reverse of the order in which it learnt. Most values have one use,
//! so the first entry that has a value as its newest argument is kept beside that value, and only
//! later ones go to the hash table, which would outgrow the processor's caches.

use crate::ir::{InstId, Value};

/// Marks an `Entry::link` that is the number of a value.
const BESIDE: u32 = 1 << 31;
/// The anchor of an instruction whose arguments are all constants.
const NO_ANCHOR: u32 = u32::MAX;

/// What an instruction is looked up by.
#[derive(Clone, Copy)]
pub(super) struct Key {
    hash: u32,
    /// Its newest argument.
    anchor: u32,
    /// The state of the memory that it reads.
    epoch: u32,
}

impl Key {
    /// `seed` stands for the operation and its type.
    pub(super) fn new(seed: u64, arguments: &[Value], epoch: u32) -> Self {
        let (mut hash, mut anchor, mut at) = (seed, NO_ANCHOR, 0);
        while at < arguments.len() {
            let argument = arguments[at];
            hash = crate::hash::mix(hash, argument.0 as u64);
            if !argument.is_constant() && (anchor == NO_ANCHOR || argument.0 > anchor) {
                anchor = argument.0;
            }
            at += 1;
        }
        Self { hash: (hash >> 32) as u32, anchor, epoch }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    epoch: u32,
    inst: InstId,
    /// The value that it is beside, or else the entry before it in its bucket.
    link: u32,
}

/// Entries are named by their position plus one, and zero is none.
pub(super) struct Known {
    entries: Vec<Entry>,
    /// By value.
    beside: Vec<u32>,
    buckets: Vec<u32>,
    /// The number of entries in buckets.
    chained: usize,
}

impl Default for Known {
    fn default() -> Self {
        Self { entries: Vec::new(), beside: Vec::new(), buckets: vec![0; 256], chained: 0 }
    }
}

impl Known {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        let (buckets, entries) = (self.buckets.as_mut_slice(), self.entries.as_slice());
        let beside = self.beside.as_mut_slice();
        let mut at = entries.len();
        while at > len {
            at -= 1;
            let entry = &entries[at];
            if entry.link & BESIDE != 0 {
                beside[(entry.link & !BESIDE) as usize] = 0;
            } else {
                buckets[entry.hash as usize & (buckets.len() - 1)] = entry.link;
                self.chained -= 1;
            }
        }
        self.entries.truncate(len);
    }

    pub(super) fn push(&mut self, key: Key, inst: InstId) {
        let (name, anchor) = (self.entries.len() as u32 + 1, key.anchor as usize);
        if key.anchor != NO_ANCHOR && anchor >= self.beside.len() {
            self.beside.resize(2 * anchor + 256, 0);
        }
        let beside = self.beside.as_mut_slice();
        let link = if key.anchor != NO_ANCHOR && beside[anchor] == 0 {
            beside[anchor] = name;
            key.anchor | BESIDE
        } else {
            if self.chained == self.buckets.len() {
                self.grow();
            }
            self.chained += 1;
            let buckets = self.buckets.as_mut_slice();
            let bucket = key.hash as usize & (buckets.len() - 1);
            std::mem::replace(&mut buckets[bucket], name)
        };
        self.entries.push(Entry { hash: key.hash, epoch: key.epoch, inst, link });
    }

    fn grow(&mut self) {
        let mask = self.buckets.len() * 4 - 1;
        self.buckets = vec![0; mask + 1];
        for (name, entry) in (1..).zip(&mut self.entries) {
            if entry.link & BESIDE == 0 {
                entry.link = std::mem::replace(&mut self.buckets[entry.hash as usize & mask], name);
            }
        }
    }

    /// What `gives` makes of the first instruction with this key that it takes.
    #[inline(always)]
    pub(super) fn find(&self, key: Key, gives: impl Fn(InstId) -> Option<Value>) -> Option<Value> {
        let (buckets, entries) = (self.buckets.as_slice(), self.entries.as_slice());
        let (bucket, beside) = (key.hash as usize & (buckets.len() - 1), self.beside.as_slice());
        let mut name = match key.anchor {
            NO_ANCHOR => buckets[bucket],
            anchor if (anchor as usize) < beside.len() => beside[anchor as usize],
            _ => 0,
        };
        while name != 0 {
            let entry = &entries[name as usize - 1];
            if entry.hash == key.hash
                && entry.epoch == key.epoch
                && let Some(value) = gives(entry.inst)
            {
                return Some(value);
            }
            name = if entry.link & BESIDE != 0 { buckets[bucket] } else { entry.link };
        }
        None
    }
}
