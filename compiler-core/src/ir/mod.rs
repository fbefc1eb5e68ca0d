//! A tree of structured control flow with SSA values.
//!
//! Invariant: a value is used only after its definition, in the block that defines it or in one
//! nested there. Values leave a construct only as its results.

mod body;
mod builder;
mod constants;
mod edit;
mod effect;
mod module;
mod op;
mod print;
pub(crate) mod sites;
mod types;

pub(crate) use body::*;
pub(crate) use builder::*;
pub(crate) use module::*;
pub(crate) use op::*;
pub(crate) use print::print;
pub(crate) use types::*;
