//! The wrapper that connects an entry point's parameters to its stage's inputs and outputs.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Value};
use crate::layout::Entry;
use crate::source::Span;

#[derive(Default)]
pub(crate) struct State {}

impl Lowerer<'_> {
    pub(super) fn entry_point(&mut self, _entry: Entry) -> Result<()> {
        Err(self.diagnostics.error(Span::NONE, "not supported"))
    }

    pub(super) fn builtin_input(&mut self, _builtin: spirv::BuiltIn, ty: ir::TypeId) -> Value {
        self.b.undefined(ty)
    }
}
