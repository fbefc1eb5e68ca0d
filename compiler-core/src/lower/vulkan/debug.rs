//! Tells the IR which function and variable of the source each part stands for.
//!
//! Invariant: nothing is added unless the output names its locals.

use crate::ir::{self, Op, Value};
use crate::lower::Lowerer;
use crate::sema::tree::{FunctionId, LocalId};

impl Lowerer<'_> {
    pub(in crate::lower) fn note_function(&mut self, id: FunctionId, lowered: ir::FunctionId) {
        if self.cx.options.notes_locals() {
            self.externals.sources.push((lowered, id));
        }
    }

    /// `binding` is the value of a parameter or local, or the pointer to it.
    pub(in crate::lower) fn note_local(&mut self, id: LocalId, binding: Value) {
        if self.cx.options.notes_locals() {
            let outer = self.b.span;
            self.b.span = self.frame.declaration(id).variable.span;
            self.b.op(Op::Note(id.0), ir::TypeId::VOID, &[binding]);
            self.b.span = outer;
        }
    }
}
