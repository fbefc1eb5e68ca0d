//! What a host program must know about a module.
//!
//! Invariant: numbers and offsets come from declarations; only `used`, counters, heaps and image
//! access depend on what the code does.

mod bindings;
mod checks;
mod data;
mod describe;
mod model;
mod usage;

pub use crate::ir::sites::*;
pub(crate) use describe::describe;
pub use model::*;
