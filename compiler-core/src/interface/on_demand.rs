//! Numbers the descriptors that exist only because code uses them.
//!
//! Invariant: afterwards, every descriptor that is emitted has a slot.

use super::Usage;
use crate::Slot;
use crate::ir::Module;
use crate::layout::{Heap, Layout};
use crate::lower::externals::Externals;

/// Gives counters and heaps the first free bindings, unless they have places.
pub(crate) fn place_on_demand(
    layout: &Layout,
    externals: &Externals,
    usage: &Usage,
    module: &mut Module,
) {
    let mut taken = layout.taken.clone();
    for &(counter, buffer) in &usage.counters {
        if let (None, Some(slot)) =
            (module.globals[counter.index()].slot, module.globals[buffer.index()].slot)
        {
            module.globals[counter.index()].slot =
                Some(taken.take_free(Slot { binding: 0, ..slot }, 1));
        }
    }
    // As in DXC, a counter that nothing uses keeps no heap from its binding.
    let is_held = |slot| {
        let mut used =
            usage.counters.iter().map(|(counter, _)| module.globals[counter.index()].slot);
        used.any(|it| it == Some(slot)) || layout.resources.iter().any(|it| it.slot == Some(slot))
    };
    let optional = layout
        .resources
        .iter()
        .filter(|it| !externals.heaps.is_empty() && !it.always_has_counter());
    optional
        .filter_map(|it| it.counter)
        .filter(|&slot| !is_held(slot))
        .for_each(|slot| taken.release(slot));
    for (heap, mut slot) in (0..).map(Heap).zip(layout.heaps.iter().copied()) {
        for &(own, _, view) in &externals.heaps {
            if module.globals[view.index()].in_native_heap {
                continue;
            }
            let global = match heap {
                Heap::COUNTERS => module.globals[view.index()].counter,
                _ => (own == heap).then_some(view),
            };
            let Some(global) = global else { continue };
            let first_free = || taken.take_free(Slot { set: 0, binding: 0 }, 1);
            module.globals[global.index()].slot = Some(*slot.get_or_insert_with(first_free));
        }
    }
}
