//! Ray tracing, `vk::` functions and inline SPIR-V.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Value};
use crate::sema::tree::{Attribute, Expr, FunctionId};
use crate::sema::types::SpirvTypeId;

#[derive(Default)]
pub(super) struct State {}

impl Lowerer<'_> {
    pub(super) fn inline_instruction(&mut self, _: FunctionId, _: &[Expr], _: &Expr) -> Result<Value> {
        Err(self.fail("not supported"))
    }

    pub(super) fn decorations(&mut self, _: &[Attribute]) -> Result<Vec<ir::Decoration>> {
        Ok(Vec::new())
    }

    pub(super) fn spirv_type(&mut self, _: SpirvTypeId) -> ir::TypeId {
        ir::TypeId::U32
    }
}
