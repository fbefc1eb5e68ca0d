//! Memory layouts, sets and bindings, and stage inputs and outputs.
//!
//! Invariant: everything here follows from declarations alone.

pub(crate) mod memory;

use crate::Stage;
use crate::diagnostic::{Diagnostics, Result};
use crate::sema::Checked;
use crate::sema::tree::FunctionId;
use crate::source::Span;

/// A function that a pipeline starts at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub function: FunctionId,
    pub stage: Stage,
}

/// What a file asks of its host.
pub(crate) struct Layout {}

pub(crate) fn entry_points(_cx: Checked, diagnostics: &mut Diagnostics) -> Result<Vec<Entry>> {
    Err(diagnostics.error(Span::NONE, "no entry point"))
}

pub(crate) fn declare(_cx: Checked, _diagnostics: &mut Diagnostics) -> Result<Layout> {
    Ok(Layout {})
}
