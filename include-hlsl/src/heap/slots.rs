//! Which resource is in each slot of the heaps.
//!
//! Invariant: `add` never gives slot 0, so a handle that is left at its default stands for no resource.

use super::{Counter, RWStructuredBuffer, Resource};
use crate::{Binding, Handle};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;

/// The heaps of one descriptor set. Generated code implements it.
pub trait Layout {
    /// Any resource that they hold.
    #[doc(hidden)]
    type Descriptor;
    /// The slots for resources, and those for samplers.
    const SLOTS: [u32; 2];
}

/// Says that a heap has a binding for the resource `R`.
#[diagnostic::on_unimplemented(
    message = "no shader reads a `{R}` from this heap",
    note = "a heap holds what its shaders read from it, or declare a `Handle` of"
)]
pub trait Holds<R>: Layout {
    /// What the graphics crate has for it.
    type Resource;
    /// Where it goes.
    #[doc(hidden)]
    const BINDING: Binding;
    #[doc(hidden)]
    fn descriptor(resource: Self::Resource) -> Self::Descriptor;
}

/// Every slot of a heap is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapFull;

impl fmt::Display for HeapFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "the descriptor heap is full: raise the option `heap_size` or `sampler_heap_size`",
        )
    }
}

impl core::error::Error for HeapFull {}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Table {
    Resources,
    Samplers,
    Counters,
}

impl Table {
    const fn of<R: Resource>() -> Self {
        if R::IS_SAMPLER { Self::Samplers } else { Self::Resources }
    }
}

/// The resources and samplers that shaders reach by index, and the allocator of their slots.
///
/// It only keeps a list. A descriptor set gets that from the field `heap` of its `Resources`.
pub struct Heap<L: Layout> {
    filled: BTreeMap<(Table, u32), (Binding, L::Descriptor)>,
    /// The slots that `remove` has emptied. One may have been filled since.
    freed: [Vec<u32>; 2],
    /// The first slot that `add` has not looked at.
    next: [u32; 2],
    changed: BTreeSet<(Table, u32)>,
}

impl<L: Layout> Heap<L> {
    /// An empty heap.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            filled: BTreeMap::new(),
            freed: [Vec::new(), Vec::new()],
            next: [1; 2],
            changed: BTreeSet::new(),
        }
    }

    /// Puts a resource into a free slot. `R` follows from where the handle goes.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn add<R: Resource>(
        &mut self,
        resource: <L as Holds<R>>::Resource,
    ) -> Result<Handle<R>, HeapFull>
    where
        L: Holds<R>,
    {
        let handle = Handle::new(self.free_slot(Table::of::<R>()).ok_or(HeapFull)?);
        self.set(handle, resource);
        Ok(handle)
    }

    fn free_slot(&mut self, table: Table) -> Option<u32> {
        let (at, filled) = (table as usize, &self.filled);
        let is_free = |slot: &u32| !filled.contains_key(&(table, *slot));
        core::iter::from_fn(|| self.freed[at].pop()).find(is_free).or_else(|| {
            let slot = (self.next[at]..L::SLOTS[at]).find(is_free)?;
            self.next[at] = slot + 1;
            Some(slot)
        })
    }

    /// Puts a resource into the slot of `handle`, in place of what is there.
    ///
    /// # Panics
    ///
    /// If the heap has no such slot.
    pub fn set<R: Resource>(&mut self, handle: Handle<R>, resource: <L as Holds<R>>::Resource)
    where
        L: Holds<R>,
    {
        self.fill(
            Table::of::<R>(),
            handle.index(),
            <L as Holds<R>>::BINDING,
            L::descriptor(resource),
        );
    }

    /// Gives a buffer its counter.
    ///
    /// # Panics
    ///
    /// If the heap has no such slot.
    pub fn set_counter<T>(
        &mut self,
        buffer: Handle<RWStructuredBuffer<T>>,
        counter: <L as Holds<Counter>>::Resource,
    ) where
        L: Holds<Counter>,
    {
        self.fill(
            Table::Counters,
            buffer.index(),
            <L as Holds<Counter>>::BINDING,
            L::descriptor(counter),
        );
    }

    fn fill(&mut self, table: Table, slot: u32, binding: Binding, descriptor: L::Descriptor) {
        assert!(Some(slot) < binding.count.get(), "`{}` has no slot {slot}", binding.name);
        self.filled.insert((table, slot), (binding, descriptor));
        self.changed.insert((table, slot));
    }

    /// Frees the slot of `handle`, and tells whether it was taken. Wait until no frame in flight reads it.
    pub fn remove<R: Resource>(&mut self, handle: Handle<R>) -> bool {
        let (table, slot) = (Table::of::<R>(), handle.index());
        if table == Table::Resources {
            self.filled.remove(&(Table::Counters, slot));
        }
        let was_taken = self.filled.remove(&(table, slot)).is_some();
        self.freed[table as usize].extend(Some(slot).filter(|&slot| was_taken && slot != 0));
        was_taken
    }

    /// The slot, the binding as its resource needs it, and the descriptor of all that is at `binding`.
    #[doc(hidden)]
    pub fn at(&self, binding: Binding) -> impl Iterator<Item = (u32, Binding, &L::Descriptor)> {
        let all = self.filled.iter().map(|(key, (own, descriptor))| (key.1, *own, descriptor));
        all.filter(move |(_, own, _)| own.binding == binding.binding)
    }

    /// The same for all that has changed since the last call.
    #[doc(hidden)]
    pub fn take_changes(&mut self) -> impl Iterator<Item = (u32, Binding, &L::Descriptor)> {
        let changed = core::mem::take(&mut self.changed).into_iter();
        changed.filter_map(|key| {
            self.filled.get(&key).map(|(binding, descriptor)| (key.1, *binding, descriptor))
        })
    }

    /// The descriptors of `binding` up to the last, and at least `length`, for an API that allows no
    /// holes. The first stands in for those that are missing.
    #[doc(hidden)]
    pub fn without_holes(&self, binding: Binding, length: u32) -> Vec<&L::Descriptor> {
        let Some((_, _, first)) = self.at(binding).next() else {
            panic!(
                "the heap needs at least one resource for {:?} at binding {}",
                binding.kind, binding.binding
            )
        };
        let mut all = Vec::new();
        for (slot, _, descriptor) in self.at(binding) {
            all.resize(slot as usize, first);
            all.push(descriptor);
        }
        all.resize(all.len().max(length as usize), first);
        all
    }
}

impl<L: Layout> Default for Heap<L> {
    fn default() -> Self {
        Self::new()
    }
}

impl<L: Layout> fmt::Debug for Heap<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heap").field("filled", &self.filled.len()).finish_non_exhaustive()
    }
}

/// `DescriptorHeap` in the module of a set, given its slots and what it stores of each class.
#[doc(hidden)]
#[macro_export]
macro_rules! __heap {
    ($resources:literal, $samplers:literal, [$($class:ident: $ty:ty),*]) => {
        /// The resources that shaders reach through the descriptor heaps of this set.
        pub type DescriptorHeap = $crate::heap::Heap<HeapLayout>;

        /// What [`DescriptorHeap`] can hold.
        #[derive(Debug)]
        pub enum HeapLayout {}

        impl $crate::heap::Layout for HeapLayout {
            type Descriptor = __Descriptor;
            const SLOTS: [u32; 2] = [$resources, $samplers];
        }

        #[doc(hidden)]
        #[derive(Debug)]
        pub enum __Descriptor { $($class($ty)),* }
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heap::{SamplerState, Texture2D};
    use crate::{BindingKind, Count, Stages};

    enum Small {}

    impl Layout for Small {
        type Descriptor = char;
        const SLOTS: [u32; 2] = [4, 2];
    }

    impl<R: Resource> Holds<R> for Small {
        type Resource = char;
        const BINDING: Binding = {
            let (at, kind) = (R::IS_SAMPLER as u32, BindingKind::SampledImage);
            Binding::new(
                "heap",
                at,
                kind,
                Count::Unbounded(Some(Self::SLOTS[at as usize])),
                Stages(0),
                0,
                None,
            )
        };

        fn descriptor(resource: char) -> char {
            resource
        }
    }

    #[test]
    fn slots_are_given_once_and_again_after_their_removal() {
        let mut heap = Heap::<Small>::new();
        let add = |heap: &mut Heap<Small>, name| heap.add::<Texture2D>(name).map(Handle::index);
        heap.set(Handle::<Texture2D>::new(2), 'b');
        assert_eq!(['a', 'c', 'd'].map(|name| add(&mut heap, name)), [Ok(1), Ok(3), Err(HeapFull)]);
        assert_eq!(heap.add::<SamplerState>('s').map(Handle::index), Ok(1));
        assert_eq!([1, 1].map(|slot| heap.remove(Handle::<Texture2D>::new(slot))), [true, false]);
        assert_eq!(
            heap.without_holes(<Small as Holds<Texture2D>>::BINDING, 5),
            [&'b', &'b', &'b', &'c', &'b']
        );
        assert_eq!(heap.take_changes().count(), 3);
        assert_eq!(['e', 'f'].map(|name| add(&mut heap, name)), [Ok(1), Err(HeapFull)]);
        assert!(heap.take_changes().map(|(slot, _, name)| (slot, *name)).eq([(1, 'e')]));
    }
}
