//! What a host program must know about a module.
//!
//! Invariant: numbers and offsets come from declarations; only `used`, `coherent`, counters, heaps
//! and image access depend on what the code does.

mod bindings;
mod checks;
mod data;
mod describe;
mod model;
mod unbound;
mod usage;

pub use crate::ir::sites::*;
pub(crate) use describe::describe;
pub use model::*;

/// Whether an execution mode makes [`EntryPoint::early_depth_test`] true.
pub(crate) fn allows_early_depth_test(mode: u32) -> bool {
    use spirv::ExecutionMode::*;
    [EarlyFragmentTests, DepthGreater, DepthLess, DepthUnchanged]
        .iter()
        .any(|&it| it as u32 == mode)
}
