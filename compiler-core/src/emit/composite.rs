//! Building composites and taking them apart.
//!
//! Invariant: a part of a value in a buffer's form stays in that form, so only what is used is
//! converted.

use super::constants::MAX_PARTS;
use super::forms::{Holds, Shape};
use super::function::{Cached, Slot};
use super::pointers::{Pointer, PointerId};
use super::{Id, Writer};
use crate::ir::{self, Inst, Value};
use spirv::{Op, StorageClass};

impl Writer<'_> {
    pub(super) fn construct_or_defer(&mut self, inst: &Inst, parts: &[Value]) -> Slot {
        let result = self.body.values[inst.results.start as usize];
        if result.ty.lanes().is_none()
            && matches!(self.module.types.get(result.ty), ir::Type::Struct(_) | ir::Type::Array(..))
            && self.use_count(inst.results.start) == 1
            && let Some(definition) = result.definition
        {
            return Slot::Unbuilt(definition);
        }
        Slot::Plain(self.construct(inst, parts))
    }

    fn use_count(&mut self, value: u32) -> u8 {
        let (body, uses) = (self.body, &mut self.function.uses);
        if uses.is_empty() {
            uses.resize(body.values.len(), 0);
            for inst in &body.insts {
                for argument in body.arguments(inst) {
                    if argument.index() < uses.len() {
                        uses[argument.index()] = uses[argument.index()].saturating_add(1);
                    }
                }
            }
        }
        uses[value as usize]
    }

    pub(super) fn construct(&mut self, inst: &Inst, parts: &[Value]) -> Id {
        self.within_limit(parts.len(), MAX_PARTS, "elements in one value");
        let ty = self.value_type(self.result_type(inst));
        let parts = self.ids(parts);
        self.compute(Op::CompositeConstruct, ty, &parts)
    }

    pub(super) fn extract(&mut self, inst: &Inst, index: u32, whole: Value) -> Slot {
        if let Some(Slot::Stored(id, form, _)) = self.function.slot(whole)
            && !matches!(self.forms.get(form).shape, Shape::Columns { .. })
        {
            let (part, _) = self.forms.part(form, index);
            let id = self.compute(Op::CompositeExtract, self.forms.get(part).id, &[id, index]);
            return self.slot_in_form(id, part);
        }
        if let Some(Slot::Spilled(memory)) = self.function.slot(whole) {
            let part = self.member(memory, index);
            return self.spilled(inst, part);
        }
        let whole = self.id(whole);
        Slot::Plain(self.compute_for(inst, Op::CompositeExtract, &[whole, index]))
    }

    pub(super) fn slot_in_form(&mut self, id: Id, form: super::forms::FormId) -> Slot {
        let stored = self.forms.get(form);
        let is_plain = match self.module.types.get(stored.ty) {
            ir::Type::Array(..) | ir::Type::Struct(_) => self.forms.is_logical(form),
            _ => stored.id == self.type_id(stored.ty),
        };
        if is_plain { Slot::Plain(id) } else { Slot::Stored(id, form, Cached::default()) }
    }

    pub(super) fn insert(&mut self, inst: &Inst, index: u32, arguments: &[Value]) -> Id {
        let (whole, part) = (self.id(arguments[0]), self.id(arguments[1]));
        self.compute_for(inst, Op::CompositeInsert, &[part, whole, index])
    }

    pub(super) fn shuffle(&mut self, inst: &Inst, components: [u8; 4], vector: Value) -> Id {
        let (vector, (_, count)) = (self.id(vector), self.lanes(self.result_type(inst)));
        let [x, y, z, w] = components;
        if count == 1 {
            return self.compute_for(inst, Op::CompositeExtract, &[vector, x as u32]);
        }
        let operands = [vector, vector, x as u32, y as u32, z as u32, w as u32];
        self.compute_for(inst, Op::VectorShuffle, &operands[..2 + count as usize])
    }

    pub(super) fn extract_dynamic(&mut self, inst: &Inst, arguments: &[Value]) -> Slot {
        let (whole, index) = (arguments[0], self.id(arguments[1]));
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
    fn spilled(&mut self, inst: &Inst, part: PointerId) -> Slot {
        match self.result_type(inst).lanes() {
            Some(_) => Slot::Plain(self.load_spilled(part)),
            None => Slot::Spilled(part),
        }
    }

    pub(super) fn load_spilled(&mut self, part: PointerId) -> Id {
        let pointer = self.pointer_id(part);
        self.compute(Op::Load, self.forms.get(self.pointer(part).form).id, &[pointer])
    }

    /// A variable that holds `value`: only memory can be indexed at run time.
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
