//! Intrinsics and the methods of built-in types.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Value};
use crate::sema::builtins::Builtin;
use crate::sema::tree::Expr;
use crate::sema::types::Object;

#[derive(Default)]
pub(super) struct State {}

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, _: Builtin, _: &[Expr], _call: &Expr) -> Result<Value> {
        Err(self.fail("not supported"))
    }

    pub(super) fn object_type(&mut self, _: Object) -> ir::TypeId {
        ir::TypeId::U32
    }

    pub(super) fn read_texel(&mut self, _: Object, _image: Value, _at: Value) -> Result<Value> {
        Err(self.fail("not supported"))
    }

    pub(super) fn write_texel(&mut self, _: Object, _: Value, _: Value, _: Value) -> Result<()> {
        Err(self.fail("not supported"))
    }
}
