//! Arrays and matrices that are indexed at run time, which SPIR-V can do only in memory.
//!
//! Invariant: such a value is stored to its variable once, where it is defined.

use super::forms::Holds;
use super::function::Slot;
use super::pointers::{Pointer, PointerId};
use super::{Id, Writer};
use crate::ir::{self, BlockId, Body, Inst, Run, Value};
use spirv::{Op, StorageClass};

/// For each value, whether it needs a variable; empty if none does.
pub(super) fn analyze(body: &Body) -> Vec<bool> {
    let mut indexed = Vec::new();
    mark_indexed(body, BlockId::ENTRY, &mut indexed);
    indexed
}

fn mark_indexed(body: &Body, block: BlockId, indexed: &mut Vec<bool>) {
    for &inst in &body.block(block).insts {
        let inst = body.inst(inst);
        if let ir::Op::ExtractDynamic = inst.op {
            let whole = body.arguments(inst)[0];
            if body.values.get(whole.index()).is_some_and(|value| value.ty.lanes().is_none()) {
                indexed.resize(body.values.len(), false);
                indexed[whole.index()] = true;
            }
        } else if inst.op.label().is_some() {
            body.blocks_of(inst.op)
                .into_iter()
                .for_each(|inner| mark_indexed(body, inner, indexed));
        }
    }
}

impl Writer<'_> {
    /// Stores those of `values`, which have just been defined, that need a variable.
    #[inline(always)]
    pub(super) fn spill_indexed(&mut self, values: Run) {
        if self.function.indexed.is_empty() || self.function.label == 0 {
            return;
        }
        for value in values.values() {
            let is_in_memory = matches!(self.function.slot(value), Some(Slot::Spilled(_)));
            if self.function.indexed[value.index()] && !is_in_memory {
                let variable = self.spill(value);
                self.function.tables.insert(value, variable);
            }
        }
    }

    pub(super) fn extract_dynamic(&mut self, inst: &Inst, arguments: &[Value]) -> Slot {
        let (whole, index) = (arguments[0], self.index_id(arguments[1]));
        if self.type_of(whole).lanes().is_some() {
            let vector = self.id(whole);
            return Slot::Plain(self.compute_for(inst, Op::VectorExtractDynamic, &[vector, index]));
        }
        let memory = match self.function.slot(whole) {
            Some(Slot::Spilled(memory)) => memory,
            _ => {
                let (variable, form) = (self.spill(whole), self.logical(self.type_of(whole)));
                self.add_pointer(Pointer::root(variable, form, StorageClass::Function))
            }
        };
        let part = self.part(memory, index, 0);
        self.spilled(inst, part)
    }

    /// The result of `inst`, which is at `part`. What has parts of its own is not loaded yet.
    pub(super) fn spilled(&mut self, inst: &Inst, part: PointerId) -> Slot {
        match self.result_type(inst).lanes() {
            Some(_) => Slot::Plain(self.load_spilled(part)),
            None => Slot::Spilled(part),
        }
    }

    pub(super) fn load_spilled(&mut self, part: PointerId) -> Id {
        let pointer = self.pointer_id(part);
        self.compute(Op::Load, self.forms.get(self.pointer(part).form).id, &[pointer])
    }

    /// A variable that holds `value`.
    fn spill(&mut self, value: Value) -> Id {
        if let Some(&table) = self.function.tables.get(&value) {
            return table;
        }
        let (form, id) = (self.logical(self.type_of(value)), self.id(value));
        let is_table = !self.forms.get(form).holds.has(Holds::ADDRESS)
            && self.as_constant(value).is_some_and(|it| *it != ir::Constant::Undefined);
        if is_table {
            let table = self.declare_local(form, Some(id));
            self.function.tables.insert(value, table);
            return table;
        }
        let variable = self.declare_local(form, None);
        self.code.add(Op::Store, &[variable, id]);
        variable
    }
}
