//! Memory layouts, sets and bindings, and stage inputs and outputs.
//!
//! Invariant: everything here follows from declarations alone.

pub(crate) mod memory;
