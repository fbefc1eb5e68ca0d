//! Variables as slots, and pointers into them as places.
//!
//! Invariant: a place never reaches the new function. The plan has put into memory whatever an
//! instruction needs a real pointer to.

use super::Walk;
use super::plan::{Storage, Variables};
use crate::diagnostic::Result;
use crate::ir::{Op, Type, TypeId, Value};

/// Marks a `Value` that is an index into `Walk::places`.
const PLACE: u32 = 1 << 30;

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The first slot and the type of the part that it is, or is inside.
    pub slot: u32,
    pub ty: TypeId,
    /// If it is inside: the place that it is a part of, and its index there.
    pub inside: Option<(Value, Value)>,
}

#[inline(always)]
pub(super) fn is_place(value: Value) -> bool {
    value.0 >> 30 == 1
}

impl Walk<'_> {
    #[inline(always)]
    pub(super) fn place(&self, place: Value) -> Place {
        self.places.as_slice()[(place.0 & !PLACE) as usize]
    }

    fn add_place(&mut self, place: Place) -> Value {
        let held = self.slots.get(place.slot);
        if held.is_in_memory && held.ty.0 == place.ty.0 && !self.is_ray_query(place.ty) {
            return held.value;
        }
        self.places.push(place);
        Value((self.places.len() as u32 - 1) | PLACE)
    }

    fn is_ray_query(&self, ty: TypeId) -> bool {
        matches!(self.b.module.types.get(ty), Type::RayQuery)
    }

    /// The real pointer for a place that is a ray query's, which a copy may have changed.
    pub(super) fn real_pointer(&self, place: Value) -> Value {
        self.slots.get(self.place(place).slot).value
    }

    pub(super) fn variable(&mut self, variables: &Variables, root: Value, ty: TypeId) -> Value {
        let slot = self.slots.len();
        let mut storage = variables.storage(root, ty);
        storage.is_whole &= !self.b.module.types.is_opaque(ty);
        self.declare(ty, slot, &storage);
        self.add_place(Place { slot, ty, inside: None })
    }

    /// Adds the slots for a part of the variable that starts at `first`.
    pub(super) fn declare(&mut self, ty: TypeId, first: u32, storage: &Storage) {
        self.work += 1;
        let types = &self.b.module.types;
        let is_in_memory = storage.is_in_memory(self.slots.len() - first, ty);
        if !is_in_memory && !storage.is_whole && self.shapes.is_split(types, ty) {
            for index in 0..types.part_count(ty).unwrap_or(0) {
                self.declare(self.b.module.types.part(ty, index), first, storage);
            }
            return;
        }
        let end = self.slots.len() + self.shapes.slots(types, ty);
        let value = if is_in_memory { self.b.variable(ty) } else { self.b.undefined(ty) };
        self.has_memory |= is_in_memory;
        self.slots.push(value, ty, is_in_memory, self.b.flags.precise);
        while self.slots.len() < end {
            self.slots.push(value, TypeId::VOID, false, false);
        }
    }

    pub(super) fn access(&mut self, base: Value, index: Value) -> Value {
        let place = self.place(base);
        if place.inside.is_none()
            && self.slots.get(place.slot).ty.0 != place.ty.0
            && let Some(index) = self.b.as_scalar(index)
            && let Some((offset, ty)) = self.shapes.part(&self.b.module.types, place.ty, index)
        {
            return self.add_place(Place { slot: place.slot + offset, ty, inside: None });
        }
        self.add_place(Place { inside: Some((base, index)), ..place })
    }

    pub(super) fn load(&mut self, place: Value) -> Value {
        let place = self.place(place);
        let Some((base, index)) = place.inside else { return self.read(place.slot, place.ty) };
        let whole = self.load(base);
        match (self.b.module.types.get(self.b.ty(whole)), self.b.as_scalar(index)) {
            (Type::Struct(_), Some(member)) => self.b.extract(whole, member as u32),
            _ => self.b.index(whole, index),
        }
    }

    pub(super) fn store(&mut self, place: Value, value: Value) -> Result<()> {
        let place = self.place(place);
        let Some((base, index)) = place.inside else {
            self.write(place.slot, place.ty, value);
            return Ok(());
        };
        let whole = self.load(base);
        let (ty, types) = (self.b.ty(whole), &self.b.module.types);
        if !index.is_constant()
            && let Type::Array(..) = types.get(ty)
            && !self.shapes.is_split(types, ty)
        {
            // Every element would be selected. Only one that is beside a resource gets here.
            let error = super::too_large(self.b.span);
            let error = crate::passes::with_calls(error, self.b.module, self.frame.call);
            return Err(self.diagnostics.report(error));
        }
        let whole = self.b.insert_at(whole, index, value);
        self.store(base, whole)
    }

    pub(super) fn read(&mut self, mut slot: u32, ty: TypeId) -> Value {
        let held = *self.slots.get(slot);
        if held.ty.0 == ty.0 {
            return if held.is_in_memory { self.b.load(held.value) } else { held.value };
        }
        let count = self.b.module.types.part_count(ty).unwrap_or(0);
        self.work += count as usize;
        let mut parts = Vec::with_capacity(count as usize);
        for index in 0..count {
            let part = self.b.module.types.part(ty, index);
            parts.push(self.read(slot, part));
            slot += self.shapes.slots(&self.b.module.types, part);
        }
        self.b.construct(ty, &parts)
    }

    pub(super) fn write(&mut self, mut slot: u32, ty: TypeId, value: Value) {
        let held = *self.slots.get(slot);
        if held.ty.0 != ty.0 {
            for index in 0..self.b.module.types.part_count(ty).unwrap_or(0) {
                self.work += 1;
                let (part_type, part) =
                    (self.b.module.types.part(ty, index), self.b.extract(value, index));
                self.write(slot, part_type, part);
                slot += self.shapes.slots(&self.b.module.types, part_type);
            }
        } else if !held.is_in_memory {
            if held.is_precise || self.b.flags.precise {
                self.precise.push(value);
            }
            self.slots.set(slot, value);
        } else if !self.is_ray_query(ty) {
            self.b.store(held.value, value);
        } else if let Some((Op::Load, &[original])) = self.b.definition(value) {
            // The copy of a ray query is another name for it.
            self.slots.set(slot, original);
        }
    }

    /// Whether the slot's value can change.
    pub(super) fn is_assignable(&self, slot: u32) -> bool {
        let held = self.slots.get(slot);
        held.ty.0 != TypeId::VOID.0 && (!held.is_in_memory || self.is_ray_query(held.ty))
    }
}
