//! What a host program must know about a module.
//!
//! Invariant: numbers and offsets come from declarations; only `used`, counters, heaps and image
//! access depend on what the code does.

mod model;

pub use model::*;
