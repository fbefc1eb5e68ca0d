//! An allocator for a process that lives for milliseconds. With the system's, a large shader spends
//! a third of its time in `malloc` and in page faults; the faster ones on offer need a C compiler.
//!
//! Invariant: a block is aligned to [`GRAIN`], has the size of its class, and is in use or on one
//! free list. Blocks never go back to the system, so any thread may keep one that it frees.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const GRAIN: usize = 16;
/// Up to this size there is a class for each multiple of the grain, and then one for each doubling.
const SMALL: usize = 512;
/// Larger blocks are the system's.
const LARGEST: usize = 32 << 20;
const CLASSES: usize = class(LARGEST) + 1;
/// Small blocks are cut from one at least this large.
const SLAB: usize = 4096;
/// A small shader fits in the first chunk, and is spared the clearing of a huge page.
const FIRST_CHUNK: usize = 1 << 20;
const HUGE_PAGE: usize = 2 << 20;

const fn class(size: usize) -> usize {
    if size <= SMALL {
        size.div_ceil(GRAIN)
    } else {
        SMALL / GRAIN + ((size - 1) / SMALL).ilog2() as usize + 1
    }
}

const fn size_of_class(class: usize) -> usize {
    if class <= SMALL / GRAIN { class * GRAIN } else { SMALL << (class - SMALL / GRAIN) }
}

/// Memory that no block has been cut from yet.
#[derive(Clone, Copy)]
struct Region {
    start: *mut u8,
    size: usize,
}

const EMPTY: Region = Region { start: null_mut(), size: 0 };

fn cut(region: &Cell<Region>, size: usize) -> Option<*mut u8> {
    let Region { start, size: left } = region.get();
    region.set(Region { start: start.wrapping_add(size), size: left.checked_sub(size)? });
    Some(start)
}

struct Heap {
    /// By class. A free block starts with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    slab: Cell<Region>,
    chunk: Cell<Region>,
}

thread_local! {
    // It has no destructor, so it can be reached for as long as its thread runs.
    static HEAP: Heap = const {
        Heap { free: [const { Cell::new(null_mut()) }; CLASSES], slab: Cell::new(EMPTY), chunk: Cell::new(EMPTY) }
    };
}

impl Heap {
    #[inline]
    fn take(&self, class: usize) -> Option<*mut u8> {
        let size = size_of_class(class);
        self.reuse(class).or_else(|| cut(&self.slab, size)).or_else(|| self.grow(size))
    }

    #[inline]
    fn reuse(&self, class: usize) -> Option<*mut u8> {
        let block = self.free[class].get();
        if block.is_null() {
            return None;
        }
        // SAFETY: `dealloc` wrote an address to this block, which nobody has used since.
        self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        Some(block)
    }

    /// Small blocks are cut from large free ones first, whose pages are already paid for.
    #[cold]
    fn grow(&self, size: usize) -> Option<*mut u8> {
        if size >= SLAB {
            return self.fresh(size);
        }
        let recycled = (class(SLAB)..CLASSES).find_map(|class| {
            Some(Region { start: self.reuse(class)?, size: size_of_class(class) })
        });
        self.slab.set(
            recycled.or_else(|| Some(Region { start: self.fresh(4 * SLAB)?, size: 4 * SLAB }))?,
        );
        cut(&self.slab, size)
    }

    /// Lets the last block that was cut from the chunk grow where it is, which spares a copy.
    fn extend(&self, block: *mut u8, from: usize, to: usize) -> bool {
        let (from, to) = (size_of_class(class(from)), size_of_class(class(to)));
        to > from
            && block.wrapping_add(from) == self.chunk.get().start
            && cut(&self.chunk, to - from).is_some()
    }

    fn fresh(&self, size: usize) -> Option<*mut u8> {
        cut(&self.chunk, size).or_else(|| {
            let is_first = self.chunk.get().start.is_null() && size <= FIRST_CHUNK;
            let (bytes, alignment) =
                if is_first { (FIRST_CHUNK, GRAIN) } else { (16 * HUGE_PAGE, HUGE_PAGE) };
            // SAFETY: the size is not zero.
            let start = unsafe { System.alloc(Layout::from_size_align(bytes, alignment).ok()?) };
            if start.is_null() {
                return None;
            }
            #[cfg(target_os = "linux")]
            if !is_first {
                // SAFETY: the range is ours, and the advice does not change what it holds.
                unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
            }
            self.chunk.set(Region { start, size: bytes });
            cut(&self.chunk, size)
        })
    }
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn is_ours(size: usize, alignment: usize) -> bool {
    size <= LARGEST && alignment <= GRAIN
}

// SAFETY: a layout alone decides whether a block is ours and of which class, and callers give the
// layout that a block was last allocated or reallocated with.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !is_ours(layout.size(), layout.align()) {
            // SAFETY: as the caller promises.
            return unsafe { System.alloc(layout) };
        }
        HEAP.with(|heap| heap.take(class(layout.size()))).unwrap_or(null_mut())
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !is_ours(layout.size(), layout.align()) {
            // SAFETY: the system made every block of this layout.
            return unsafe { System.dealloc(block, layout) };
        }
        let next = HEAP.with(|heap| heap.free[class(layout.size())].replace(block));
        // SAFETY: the block is ours again, and has the size and alignment for an address.
        unsafe { block.cast::<*mut u8>().write(next) };
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (is_ours(layout.size(), layout.align()), is_ours(size, layout.align())) {
            (true, true) if class(size) == class(layout.size()) => block,
            (true, true) if HEAP.with(|heap| heap.extend(block, layout.size(), size)) => block,
            // SAFETY: the system made the block, and owns those of the new size too.
            (false, false) => unsafe { System.realloc(block, layout, size) },
            // SAFETY: the caller promises that the new layout is valid; the blocks are distinct.
            _ => unsafe {
                let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !new.is_null() {
                    new.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                new
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_is_the_smallest_that_holds_its_sizes() {
        for size in (1..5000).chain([LARGEST / 2 + 1, LARGEST]) {
            assert!(size_of_class(class(size) - 1) < size && size <= size_of_class(class(size)));
        }
    }

    /// The tests run on this allocator, as the program does.
    #[test]
    fn blocks_keep_their_contents_through_growth_reuse_and_threads() {
        let fill = |seed: usize| -> Vec<usize> {
            let mut list = Vec::new();
            (0..seed.pow(3) % 300_000).for_each(|index| list.push(seed ^ index));
            list
        };
        let mut lists =
            std::thread::spawn(move || (0..80).map(fill).collect::<Vec<_>>()).join().unwrap();
        for seed in (0..80).step_by(3) {
            lists[seed] = fill(seed);
            lists[seed].shrink_to_fit();
        }
        for (seed, list) in lists.iter().enumerate() {
            assert!(list.iter().enumerate().all(|(index, &value)| value == seed ^ index));
        }
    }
}
