//! Building composites and taking them apart.
//!
//! Invariant: a part of a value in a buffer's form stays in that form, so only what is used is
//! converted.

use super::constants::MAX_PARTS;
use super::forms::Shape;
use super::function::{Cached, Slot};

use super::{Id, Writer};
use crate::ir::{self, Inst, Value};
use spirv::Op;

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

    pub(super) fn element(&mut self, inst: &Inst, [row, column]: [u8; 2], matrix: Value) -> Id {
        let matrix = self.id(matrix);
        self.compute_for(inst, Op::CompositeExtract, &[matrix, row.into(), column.into()])
    }

    /// Of one vector or of two.
    pub(super) fn shuffle(&mut self, inst: &Inst, components: [u8; 4], vectors: &[Value]) -> Id {
        let (first, second) = (self.id(vectors[0]), self.id(vectors[vectors.len() - 1]));
        let (_, count) = self.lanes(self.result_type(inst));
        let [x, y, z, w] = components;
        let operands = [first, second, x as u32, y as u32, z as u32, w as u32];
        self.compute_for(inst, Op::VectorShuffle, &operands[..2 + count as usize])
    }
}
