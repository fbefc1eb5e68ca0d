//! The globals that the host supplies.

use super::{Lowerer, Place};
use crate::diagnostic::Result;
use crate::ir::Value;
use crate::layout::memory::MemoryId;
use crate::sema::tree::GlobalId;
use crate::sema::types::{Object, TypeId};
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Externals {}

impl Lowerer<'_> {
    pub(super) fn declare_externals(&mut self) -> Result<()> {
        Ok(())
    }

    pub(super) fn external(&mut self, _id: GlobalId, span: Span) -> Result<Place> {
        Err(self.diagnostics.error(span, "not supported"))
    }

    pub(super) fn address_memory(&mut self, _ty: TypeId) -> MemoryId {
        MemoryId(0)
    }

    pub(super) fn raw_memory(&mut self, _ty: TypeId) -> MemoryId {
        MemoryId(0)
    }

    pub(super) fn element_stride(&mut self, _buffer: Object) -> u32 {
        0
    }

    pub(super) fn heap_resource(
        &mut self,
        _samplers: bool,
        _ty: TypeId,
        _index: Value,
        span: Span,
    ) -> Result<Value> {
        Err(self.diagnostics.error(span, "not supported"))
    }
}
