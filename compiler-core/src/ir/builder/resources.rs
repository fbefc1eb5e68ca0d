//! Keeps a resource a global with indices, through composites and selections.
//!
//! Invariant: a selection between resources remains only if they are different globals, or have
//! passed through control flow.

use super::Builder;
use crate::ir::{Op, Qualifier, TypeId, Value};
use crate::ops::ScalarType;

/// The most parts of a composite that are selected one by one.
pub(super) const SELECTED_PARTS: u32 = 4096;

impl Builder<'_> {
    /// The global array of which these are all the elements, in order.
    pub(super) fn resource_array(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let (op @ Op::Resource(global), [outer @ .., _]) = self.definition(parts[0])? else {
            return None;
        };
        let types = &self.module.types;
        let array =
            outer.iter().fold(self.module.globals[global.index()].ty, |ty, _| types.part(ty, 0));
        let is_element = |(at, &part): (usize, &Value)| match self.definition(part) {
            Some((other, [start @ .., last])) => {
                other == op && start == outer && self.as_scalar(*last) == Some(at as u64)
            }
            _ => false,
        };
        if array != ty || !parts.iter().enumerate().all(is_element) {
            return None;
        }
        let outer = outer.to_vec();
        Some(self.op(op, ty, &outer))
    }

    pub(super) fn simplify_resource_element(
        &mut self,
        ty: TypeId,
        array: Value,
        index: Value,
    ) -> Option<Value> {
        let (op @ Op::Resource(_), outer) = self.definition(array)? else { return None };
        let indices = [outer, &[index]].concat();
        Some(self.op(op, ty, &indices))
    }

    /// Indexes an array of resources that was put together in the shader.
    pub(super) fn choose_resource(&mut self, array: Value, index: Value) -> Option<Value> {
        let (Op::Construct, elements) = self.definition(array)? else { return None };
        let elements = elements.to_vec();
        let mut chosen = *elements.first()?;
        for (at, &element) in elements.iter().enumerate().skip(1) {
            let is_chosen = self.index_is(index, at as u32);
            chosen = self.select(is_chosen, element, chosen);
        }
        Some(chosen)
    }

    /// Selects between two values that are or hold resources.
    pub(super) fn select_resource(
        &mut self,
        ty: TypeId,
        condition: Value,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        if let (Some((op @ Op::Resource(_), first)), Some((other, second))) =
            (self.definition(a), self.definition(b))
            && op == other
        {
            let pairs: Vec<[Value; 2]> = first.iter().zip(second).map(|(&a, &b)| [a, b]).collect();
            let choose = |pair: [Value; 2]| {
                let [a, b] = pair.map(|index| self.convert(index, ScalarType::U32));
                let index = self.select(condition, a, b);
                if a == b { index } else { self.op(Op::Chosen, TypeId::U32, &[index]) }
            };
            let indices: Vec<Value> = pairs.into_iter().map(choose).collect();
            return Some(self.op(op, ty, &indices));
        }
        let count = self.module.types.part_count(ty).filter(|&count| count <= SELECTED_PARTS)?;
        let choose = |at| {
            let (a, b) = (self.extract(a, at), self.extract(b, at));
            self.select(condition, a, b)
        };
        let parts: Vec<Value> = (0..count).map(choose).collect();
        Some(self.construct(ty, &parts))
    }

    /// Decorates the global behind a resource, if that is known or there is none.
    pub(super) fn qualify(&mut self, resource: Value, qualifier: Qualifier) -> Option<Value> {
        match self.definition(resource) {
            Some((Op::Resource(global), _)) => {
                self.module.globals[global.index()].decorate(qualifier.into());
            }
            Some((Op::Construct, parts)) => {
                for part in Vec::from(parts) {
                    self.op(Op::Qualify(qualifier), TypeId::VOID, &[part]);
                }
            }
            _ if resource.is_constant() => {}
            _ => return None,
        }
        Some(self.nothing)
    }

    /// Moves the mark of non-uniformity from a resource to its indices.
    pub(super) fn simplify_non_uniform(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        match self.definition(value) {
            Some((op @ Op::Resource(_), indices)) => {
                let mut indices = indices.to_vec();
                for index in &mut indices {
                    *index = self.op(Op::NonUniform, self.ty(*index), &[*index]);
                }
                Some(self.op(op, ty, &indices))
            }
            Some((Op::NonUniform, _)) => Some(value),
            _ => value.is_constant().then_some(value),
        }
    }
}
