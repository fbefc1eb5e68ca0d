//! A tree of structured control flow with SSA values.
//!
//! Invariant: a value is used only after its definition, in the block that defines it or in one
//! nested there. Values leave a construct only as its results.

mod body;
mod builder;
mod constants;
mod decoration;
mod edit;
mod effect;
pub(crate) mod io;
pub(crate) mod memory;
mod module;
mod op;
#[cfg(test)]
mod parse;
mod print;
mod types;
mod typing;
mod verify;

pub(crate) use body::*;
pub(crate) use builder::*;
pub(crate) use decoration::*;
pub(crate) use module::*;
pub(crate) use op::*;
#[cfg(test)]
pub(crate) use parse::parse;
pub(crate) use print::print;
pub(crate) use types::*;
pub(crate) use verify::{Form, verify};
