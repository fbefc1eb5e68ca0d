//! Functions that a library exports.
//!
//! Invariant: all that one calls is inlined into it, and it keeps nothing from one call to the next.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Op};
use crate::sema::tree::FunctionId;
use crate::{Checks, Stage};

impl Lowerer<'_> {
    pub(super) fn export(&mut self, id: FunctionId) -> Result<()> {
        let (source, name) = (&self.cx.program.functions[id.index()], self.cx.function_name(id));
        (self.stage, self.is_export, self.b.span) = (Stage::Compute, true, source.result.span);
        self.entry = Default::default();
        let (result, types) = (self.ty(source.result.ty), self.parameter_types(source));
        self.check_exportable(id, &name)?;
        let function = self.reserve_function(name, result, source.result.span);
        self.b.module.functions[function.index()].is_root = true;
        self.b.module.exports.push(function);
        self.externals.exports.push(id);

        let arguments = self.b.start(&types);
        (self.b.span, self.b.flags) = (source.result.span, ir::Flags::default());
        self.call_static_initializers();
        let callee = self.function(id);
        let value = self.b.op(Op::Call(callee), result, &arguments);
        self.b.terminate(Op::Return, (result != ir::TypeId::VOID).then_some(value).as_slice());
        self.b.module.functions[function.index()].body = self.b.finish();
        self.lower_reached();
        Ok(())
    }

    fn check_exportable(&mut self, id: FunctionId, name: &str) -> Result<()> {
        let (source, module) = (&self.cx.program.functions[id.index()], &*self.b.module);
        let mut variables =
            source.parameters().iter().map(|it| &it.variable).chain([&source.result]);
        let fault = if variables.any(|it| self.types().summary(it.ty).has_objects) {
            "can take and return only numbers"
        } else if module.exports.iter().any(|it| module.functions[it.index()].name == name) {
            "cannot be overloaded, as it is linked by its name"
        } else if self.cx.options.checks != Checks::Off {
            "cannot report faults, which takes an entry point"
        } else {
            return Ok(());
        };
        Err(self.fail(format!("an exported function {fault}")))
    }
}
