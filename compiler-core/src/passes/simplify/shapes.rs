//! How a variable of each type is split into slots.
//!
//! Invariant: a type has at least one slot, and the slots of its parts follow one another.

use crate::ir::{Type, TypeId, Types};

/// The most slots that an array of plain data is split into.
const ARRAY_SLOTS: u64 = 256;
/// The most slots that a struct or an array of resources is split into.
const MOST_SLOTS: u64 = 4096;

#[derive(Clone, Copy, Default)]
struct Shape {
    /// Zero until it is computed.
    slots: u32,
    is_split: bool,
    /// Where a struct's members are in `Shapes::offsets`.
    members: u32,
}

#[derive(Default)]
pub(super) struct Shapes {
    shapes: Vec<Shape>,
    offsets: Vec<u32>,
}

impl Shapes {
    #[inline(always)]
    pub(super) fn slots(&mut self, types: &Types, ty: TypeId) -> u32 {
        if ty.is_scalar_or_vector() { 1 } else { self.shape(types, ty).slots }
    }

    /// Whether its parts have slots of their own.
    #[inline(always)]
    pub(super) fn is_split(&mut self, types: &Types, ty: TypeId) -> bool {
        !ty.is_scalar_or_vector() && self.shape(types, ty).is_split
    }

    /// The first slot and the type of a part, if `ty` is split and has that part.
    pub(super) fn part(&mut self, types: &Types, ty: TypeId, index: u64) -> Option<(u32, TypeId)> {
        if !self.is_split(types, ty) || index >= types.part_count(ty)? as u64 {
            return None;
        }
        let part = types.part(ty, index as u32);
        let offset = match types.get(ty) {
            Type::Struct(_) => {
                self.offsets[self.shapes[ty.index()].members as usize + index as usize]
            }
            _ => index as u32 * self.slots(types, part),
        };
        Some((offset, part))
    }

    fn shape(&mut self, types: &Types, ty: TypeId) -> Shape {
        if ty.index() >= self.shapes.len() {
            self.shapes.resize(ty.index() + 64, Shape::default());
        }
        if self.shapes.as_slice()[ty.index()].slots == 0 {
            self.shapes[ty.index()] = self.measure(types, ty);
        }
        self.shapes.as_slice()[ty.index()]
    }

    fn measure(&mut self, types: &Types, ty: TypeId) -> Shape {
        let (mut slots, mut limit, mut offsets) = (0, MOST_SLOTS, Vec::new());
        match types.get(ty) {
            Type::Array(element, Some(length)) => {
                slots = self.slots(types, element) as u64 * length as u64;
                limit = if types.is_opaque(ty) { MOST_SLOTS } else { ARRAY_SLOTS };
            }
            Type::Struct(id) => {
                for member in &types.structs[id.index()].members {
                    offsets.push(slots as u32);
                    slots += self.slots(types, member.ty) as u64;
                }
            }
            _ => {}
        }
        let members = self.offsets.len() as u32;
        self.offsets.append(&mut offsets);
        let is_split = (1..=limit).contains(&slots);
        Shape { slots: if is_split { slots as u32 } else { 1 }, is_split, members }
    }
}
