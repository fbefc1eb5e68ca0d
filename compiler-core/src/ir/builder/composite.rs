//! Makes composites and takes them apart.
//!
//! Invariant: each rule does work that is bounded by the size of its instruction, so a long chain
//! of insertions stays linear.

use super::Builder;
use crate::ir::{Constant, Op, Type, TypeId, Value};
use crate::ops::{Binary, Primop};

/// The most parts that are copied to turn an insertion into a construction.
const REBUILT_PARTS: u32 = 16;

impl Builder<'_> {
    /// For a scalar type, gives its one part.
    pub(crate) fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        self.op(Op::Construct, ty, parts)
    }

    /// A scalar is its own first part.
    pub(crate) fn extract(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.ty(whole);
        if let Some((_, 1)) = ty.lanes() {
            return whole;
        }
        self.op(Op::Extract(index), self.module.types.part(ty, index), &[whole])
    }

    pub(crate) fn insert(&mut self, whole: Value, index: u32, part: Value) -> Value {
        let ty = self.ty(whole);
        if let Some((_, 1)) = ty.lanes() {
            return part;
        }
        self.op(Op::Insert(index), ty, &[whole, part])
    }

    pub(crate) fn index(&mut self, whole: Value, index: Value) -> Value {
        let ty = self.ty(whole);
        if let Some((_, 1)) = ty.lanes() {
            return whole;
        }
        self.op(Op::ExtractDynamic, self.module.types.part(ty, 0), &[whole, index])
    }

    /// Takes and gives scalars too.
    pub(crate) fn shuffle(&mut self, vector: Value, components: &[u8]) -> Value {
        let count = components.len() as u8;
        match self.ty(vector).lanes() {
            Some((scalar, 2..)) if count > 1 => {
                let mut lanes = [0; 4];
                lanes[..components.len()].copy_from_slice(components);
                self.op(Op::Shuffle(lanes), TypeId::vector(scalar, count), &[vector])
            }
            Some((_, 1)) => self.splat(vector, count),
            _ => self.extract(vector, components[0] as u32),
        }
    }

    pub(crate) fn splat(&mut self, scalar: Value, count: u8) -> Value {
        match self.ty(scalar).lanes() {
            Some((kind, 1)) if count > 1 => {
                self.construct(TypeId::vector(kind, count), &[scalar; 4][..count as usize])
            }
            _ => scalar,
        }
    }

    /// `whole` with `part` at an index that need not be constant, unless it is a struct.
    pub(crate) fn insert_at(&mut self, whole: Value, index: Value, part: Value) -> Value {
        let ty = self.ty(whole);
        let Some(count) = self.module.types.part_count(ty) else { return whole };
        match self.as_scalar(index) {
            Some(at) if at < count as u64 => self.insert(whole, at as u32, part),
            Some(_) => whole,
            None if ty.is_scalar_or_vector() => {
                self.primop(Primop::InsertDynamic, ty, &[whole, part, index])
            }
            None => {
                let choose = |at| {
                    let (is_chosen, old) = (self.index_is(index, at), self.extract(whole, at));
                    self.select(is_chosen, part, old)
                };
                let parts: Vec<Value> = (0..count).map(choose).collect();
                self.construct(ty, &parts)
            }
        }
    }

    /// Whether `index` is `element`.
    pub(crate) fn index_is(&mut self, index: Value, element: u32) -> Value {
        self.with_number(Binary::Eq, index, element as u64)
    }

    pub(super) fn simplify_construct(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        if let Some((_, 1)) = ty.lanes() {
            return Some(parts[0]);
        }
        let mut at = 0;
        while at < parts.len() && parts[at].is_constant() {
            at += 1;
        }
        if at == parts.len() {
            return self.constant_composite(ty, parts);
        }
        if ty.lanes().is_some() {
            return self.as_shuffle(parts);
        }
        self.reassembled(ty, parts).or_else(|| self.resource_array(ty, parts))
    }

    fn constant_composite(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        if !parts.is_empty() && parts.iter().all(|&part| self.is_undefined(part)) {
            return Some(self.undefined(ty));
        }
        let mut known = Vec::with_capacity(parts.len());
        for &part in parts {
            known.push(match self.module.as_constant(part)? {
                Constant::Scalar(_) | Constant::Composite(_) | Constant::Zero => part,
                Constant::Undefined if !self.module.types.is_opaque(self.ty(part)) => {
                    self.zero(self.ty(part))
                }
                _ => return None,
            });
        }
        Some(self.constant(ty, Constant::Composite(known)))
    }

    /// A vector whose components all come from one other vector, unless they are all the same.
    fn as_shuffle(&mut self, parts: &[Value]) -> Option<Value> {
        let (Op::Extract(_), &[source]) = self.definition(parts[0])? else { return None };
        if parts.iter().all(|part| part.0 == parts[0].0) {
            return None;
        }
        self.ty(source).lanes()?;
        let mut lanes = [0; 4];
        for (lane, &part) in lanes.iter_mut().zip(parts) {
            match self.definition(part)? {
                (Op::Extract(index), &[from]) if from == source => *lane = index as u8,
                _ => return None,
            }
        }
        Some(self.shuffle(source, &lanes[..parts.len()]))
    }

    /// The composite of which these are all the parts, in order.
    fn reassembled(&self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let (Op::Extract(0), &[whole]) = self.definition(parts[0])? else { return None };
        let is_part = |(at, &part): (usize, &Value)| {
            self.definition(part) == Some((Op::Extract(at as u32), &[whole]))
        };
        (self.ty(whole) == ty && parts.iter().enumerate().all(is_part)).then_some(whole)
    }

    pub(super) fn simplify_extract(
        &mut self,
        ty: TypeId,
        whole: Value,
        index: u32,
    ) -> Option<Value> {
        if let Some(constant) = self.module.as_constant(whole) {
            return match constant {
                Constant::Composite(parts) => parts.get(index as usize).copied(),
                Constant::Zero => Some(self.zero(ty)),
                Constant::Undefined => Some(self.undefined(ty)),
                _ => None,
            };
        }
        let mut source = whole;
        let mut steps = 0;
        while let Some((op, arguments)) = self.definition(source) {
            match op {
                Op::Construct => return arguments.get(index as usize).copied(),
                Op::Insert(at) if at == index => return Some(arguments[1]),
                Op::Insert(_) if steps < REBUILT_PARTS => source = arguments[0],
                Op::Shuffle(lanes) => {
                    return Some(self.extract(arguments[0], lanes[index as usize & 3] as u32));
                }
                Op::Resource(_) => {
                    let index = self.u32(index);
                    return self.simplify_resource_element(ty, source, index);
                }
                _ => break,
            }
            steps += 1;
        }
        if source.is_constant() {
            return self.simplify_extract(ty, source, index);
        }
        if steps == 0 { None } else { Some(self.merge_or_add(Op::Extract(index), ty, &[source])) }
    }

    pub(super) fn simplify_insert(
        &mut self,
        ty: TypeId,
        whole: Value,
        index: u32,
        part: Value,
    ) -> Option<Value> {
        if self.definition(part) == Some((Op::Extract(index), &[whole])) {
            return Some(whole);
        }
        let count = self.module.types.part_count(ty)?;
        if count > REBUILT_PARTS || index >= count {
            return None;
        }
        if let Some((Op::Insert(at), &[before, _])) = self.definition(whole)
            && at == index
        {
            return Some(self.insert(before, index, part));
        }
        if !self.has_known_parts(whole, ((1 << count) - 1) & !(1 << index)) {
            return None;
        }
        let parts: Vec<Value> =
            (0..count).map(|at| if at == index { part } else { self.extract(whole, at) }).collect();
        Some(self.construct(ty, &parts))
    }

    /// Whether the parts in the set `wanted` can be had without a new instruction.
    fn has_known_parts(&self, mut whole: Value, mut wanted: u32) -> bool {
        for _ in 0..REBUILT_PARTS {
            match self.definition(whole) {
                _ if wanted == 0 => return true,
                Some((Op::Insert(at), &[before, _])) => {
                    (whole, wanted) = (before, wanted & !(1 << at))
                }
                Some((op, _)) => return op == Op::Construct,
                None => return whole.is_constant(),
            }
        }
        false
    }

    pub(super) fn simplify_index(
        &mut self,
        ty: TypeId,
        whole: Value,
        index: Value,
    ) -> Option<Value> {
        if let Some(element) = self.simplify_resource_element(ty, whole, index) {
            return Some(element);
        }
        let count = self.module.types.part_count(self.ty(whole))?;
        match self.as_scalar(index) {
            Some(at) if at < count as u64 => return Some(self.extract(whole, at as u32)),
            _ if !self.folds_indices => return None,
            Some(_) => return Some(self.undefined(ty)),
            None => {}
        }
        if matches!(self.module.as_constant(whole), Some(Constant::Zero | Constant::Undefined)) {
            return self.simplify_extract(ty, whole, 0);
        }
        if self.module.types.is_opaque(ty) {
            return self.choose_resource(whole, index);
        }
        if let Type::Vector(..) = self.module.types.get(self.ty(whole)) {
            return None;
        }
        if let Some((Op::Construct, elements)) = self.definition(whole) {
            let elements = elements.to_vec();
            return match self.reloaded(self.ty(whole), &elements) {
                Some(array) => Some(self.index(array, index)),
                None => self.index_members(ty, &elements, index),
            };
        }
        let pointer = self.current_source(whole)?;
        let element = self.access(pointer, index);
        Some(self.load(element))
    }

    /// Indexes an array of structs that was put together from an array for each member, as the
    /// vertices of a patch are, by indexing those.
    fn index_members(&mut self, ty: TypeId, elements: &[Value], index: Value) -> Option<Value> {
        let is_built =
            |&element: &Value| matches!(self.definition(element), Some((Op::Construct, _)));
        if !matches!(self.module.types.get(ty), Type::Struct(_)) || !elements.iter().all(is_built) {
            return None;
        }
        let mut members = Vec::new();
        for member in 0..self.module.types.part_count(ty)? {
            let column: Vec<Value> =
                elements.iter().map(|&element| self.extract(element, member)).collect();
            let part = self.module.types.part(ty, member);
            let array = self.module.types.intern(Type::Array(part, Some(elements.len() as u32)));
            members.push(
                match self.reassembled(array, &column).or_else(|| self.reloaded(array, &column)) {
                    Some(array) => self.index(array, index),
                    None => self.index_members(part, &column, index)?,
                },
            );
        }
        Some(self.construct(ty, &members))
    }

    pub(super) fn simplify_shuffle(
        &mut self,
        ty: TypeId,
        vector: Value,
        lanes: [u8; 4],
    ) -> Option<Value> {
        let lanes = &lanes[..ty.lanes()?.1 as usize];
        if self.ty(vector) == ty && *lanes == [0, 1, 2, 3][..lanes.len()] {
            return Some(vector);
        }
        let wanted = lanes.iter().fold(0u32, |set, lane| set | 1 << lane);
        match self.definition(vector) {
            Some((Op::Shuffle(inner), &[source])) => {
                let lanes: Vec<u8> = lanes.iter().map(|&lane| inner[lane as usize]).collect();
                Some(self.shuffle(source, &lanes))
            }
            Some((Op::Insert(at), &[before, _])) if wanted & 1 << at == 0 => {
                Some(self.shuffle(before, lanes))
            }
            _ if wanted.is_power_of_two() || self.has_known_parts(vector, wanted) => {
                let parts: Vec<Value> =
                    lanes.iter().map(|&lane| self.extract(vector, lane as u32)).collect();
                Some(self.construct(ty, &parts))
            }
            _ => None,
        }
    }
}
