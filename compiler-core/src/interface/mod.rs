//! What a host program must know about a module.
//!
//! Invariant: numbers and offsets come from declarations; only `used`, `coherent`, counters, heaps
//! and image access depend on what the code does.

mod bindings;
mod checks;
mod data;
mod describe;
mod functions;
mod model;
mod on_demand;
mod reach;
mod unbound;
mod usage;

pub use crate::sites::*;
pub(crate) use describe::describe;
pub use model::*;
pub(crate) use on_demand::place_on_demand;
pub(crate) use usage::Usage;
