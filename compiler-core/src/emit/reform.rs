//! Turns a value from one form of its type into another, at the boundary of a buffer.
//!
//! Invariant: the value is small enough to be taken apart; `memory` copies larger ones in loops.

use super::forms::{Form, FormId, Holds, Shape};
use super::function::Slot;
use super::{Id, Writer};
use crate::ir::{Constant, Type, TypeId, Value};
use crate::ops::ScalarType;
use spirv::Op;

impl Writer<'_> {
    /// The id of `value` in the form `to`. What is not built yet is built in that form.
    pub(super) fn value_in_form(&mut self, value: Value, to: FormId) -> Id {
        let target = self.forms.get(to);
        if self.forms.is_logical(to) {
            return self.id(value);
        }
        let is_aggregate =
            matches!(self.module.types.get(target.ty), Type::Struct(_) | Type::Array(..));
        let parts = match (self.function.slot(value), self.as_constant(value)) {
            // Any word but zero reads as `true`, which is written as 1.
            (Some(Slot::Stored(id, from, _)), _) if !target.holds.has(Holds::BOOL) => {
                return self.reform(id, from, to);
            }
            (Some(Slot::Unbuilt(inst)), _) => self.body.arguments(self.body.inst(inst)),
            (_, Some(Constant::Composite(parts))) if is_aggregate => parts,
            (_, Some(Constant::Zero)) if !target.holds.has(Holds::ADDRESS) => {
                return self.declare_value(Op::ConstantNull, target.id, &[]);
            }
            _ => {
                let (id, from) = (self.id(value), self.logical(target.ty));
                return self.reform(id, from, to);
            }
        };
        let parts = (0..)
            .zip(parts)
            .map(|(index, &part)| self.value_in_form(part, self.forms.part(to, index).0));
        let parts: Vec<Id> = parts.collect();
        self.compute(Op::CompositeConstruct, target.id, &parts)
    }

    pub(super) fn reform(&mut self, id: Id, from: FormId, to: FormId) -> Id {
        let (source, target) = (self.forms.get(from), self.forms.get(to));
        if source.id == target.id || self.is_hopeless() {
            return id;
        }
        let is_reshaped = source.holds.has(Holds::RESHAPED) || target.holds.has(Holds::RESHAPED);
        if !is_reshaped && self.version >= (1, 4) {
            return self.compute(Op::CopyLogical, target.id, &[id]);
        }
        let is_columns = |form: Form| matches!(form.shape, Shape::Columns { .. });
        match self.module.types.get(source.ty) {
            Type::Matrix(..) if is_columns(source) != is_columns(target) => {
                self.transpose(id, from, to)
            }
            Type::Matrix(_, _, columns) if is_columns(source) => {
                self.reform_parts(id, from, to, columns.into())
            }
            Type::Scalar(_) | Type::Vector(..) if self.is_bool_conversion(source, target) => {
                let (_, count) = self.lanes(source.ty);
                let words = TypeId::vector(ScalarType::U32, count);
                if source.holds.has(Holds::RESHAPED) {
                    self.convert_lanes(id, words, source.ty)
                } else {
                    self.convert_lanes(id, source.ty, words)
                }
            }
            _ => match self.module.types.part_count(source.ty) {
                Some(count) => self.reform_parts(id, from, to, count),
                None => self.fail("an array without a length cannot be copied"),
            },
        }
    }

    /// Whether one form is of `bool`s and the other of as many `uint`s, neither with gaps.
    fn is_bool_conversion(&mut self, source: Form, target: Form) -> bool {
        let Some((ScalarType::Bool, count)) = source.ty.lanes() else { return false };
        let ids = [self.type_id(source.ty), self.type_id(TypeId::vector(ScalarType::U32, count))];
        ids.contains(&source.id) && ids.contains(&target.id)
    }

    fn reform_parts(&mut self, id: Id, from: FormId, to: FormId, count: u32) -> Id {
        let mut parts = Vec::with_capacity(count as usize);
        for index in 0..count {
            let (source, target) = (self.forms.part(from, index).0, self.forms.part(to, index).0);
            let part = self.compute(Op::CompositeExtract, self.forms.get(source).id, &[id, index]);
            parts.push(self.reform(part, source, target));
        }
        self.compute(Op::CompositeConstruct, self.forms.get(to).id, &parts)
    }

    /// Between a matrix held as rows and one held as columns.
    fn transpose(&mut self, id: Id, from: FormId, to: FormId) -> Id {
        let (from_run, to_run) = (self.forms.part(from, 0).0, self.forms.part(to, 0).0);
        let (from_lane, to_lane) = (self.forms.part(from_run, 0).0, self.forms.part(to_run, 0).0);
        let (_, outer) = self.lanes(self.forms.get(from_run).ty);
        let (_, inner) = self.lanes(self.forms.get(to_run).ty);
        let mut runs = Vec::new();
        for run in 0..u32::from(outer) {
            let mut lanes = Vec::new();
            for lane in 0..u32::from(inner) {
                let ty = self.forms.get(from_lane).id;
                let element = self.compute(Op::CompositeExtract, ty, &[id, lane, run]);
                lanes.push(self.reform(element, from_lane, to_lane));
            }
            runs.push(self.compute(Op::CompositeConstruct, self.forms.get(to_run).id, &lanes));
        }
        self.compute(Op::CompositeConstruct, self.forms.get(to).id, &runs)
    }
}
