//! Turns a value from one form of its type into another, at the boundary of a buffer.
//!
//! Requires: a value small enough to be taken apart; `memory` copies larger ones in loops.

use super::forms::{Form, FormId, Holds, Shape};
use super::{Id, Writer};
use crate::ir::{Type, TypeId};
use crate::ops::ScalarType;
use spirv::Op;

impl Writer<'_> {
    pub(super) fn reform(&mut self, id: Id, from: FormId, to: FormId) -> Id {
        let (source, target) = (self.forms.get(from), self.forms.get(to));
        if source.id == target.id {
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

    /// How many parts converting a value of this type takes apart.
    pub(super) fn weight(&self, ty: TypeId) -> u64 {
        let types = &self.module.types;
        match types.get(ty) {
            Type::Array(element, length) => {
                self.weight(element).saturating_mul(length.unwrap_or(1).into())
            }
            Type::Struct(id) => (types.structs[id.index()].members.iter())
                .fold(1, |sum, member| sum.saturating_add(self.weight(member.ty))),
            _ => 1,
        }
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
