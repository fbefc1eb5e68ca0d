//! Filling a type scalar by scalar: initializer lists, casts of aggregates and constants.
//!
//! Invariant: what can be taken whole is never taken apart, so the work follows the source text
//! and not the size of its arrays.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::hash::HashMap;
use crate::ir::{self, Value};
use crate::sema::tree::Modifiers;
use crate::sema::types::{ObjectKind, Shape, Struct, Type, TypeId};

/// Where the leaves of a new value come from.
enum Source<'s> {
    /// Values to take apart, the next one last.
    Pieces(Vec<Piece>),
    /// Constants that have the types of the leaves already.
    Constants(&'s [u64]),
    /// One number for every leaf, and the structs that have been filled with it.
    Repeated(Value, TypeId, HashMap<TypeId, Value>),
}

#[derive(Clone, Copy)]
struct Piece {
    value: Value,
    ty: TypeId,
    /// How many of its parts have been taken.
    taken: u32,
}

impl Lowerer<'_> {
    /// Fills `ty` with the scalars and objects of `operands`, of which some may be left over.
    pub(super) fn regroup(&mut self, operands: &[(Value, TypeId)], ty: TypeId) -> Result<Value> {
        let pieces = operands.iter().rev().map(|&(value, ty)| Piece { value, ty, taken: 0 });
        self.fill(ty, &mut Source::Pieces(pieces.collect()))
    }

    /// Fills `to` with copies of one number. Resources in it are undefined.
    pub(super) fn spread(&mut self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        self.fill(to, &mut Source::Repeated(value, from, HashMap::default()))
    }

    pub(super) fn zeroed(&mut self, ty: TypeId) -> Result<Value> {
        let zero = self.b.u32(0);
        self.spread(zero, TypeId::UINT, ty)
    }

    pub(super) fn constant(&mut self, scalars: &[u64], ty: TypeId) -> Result<Value> {
        if scalars.len() > 4 && scalars.iter().all(|&bits| bits == 0) {
            return self.zeroed(ty);
        }
        self.fill(ty, &mut Source::Constants(scalars))
    }

    fn fill(&mut self, ty: TypeId, source: &mut Source) -> Result<Value> {
        if let Some(whole) = self.take_whole(ty, source)? {
            return Ok(whole);
        }
        let (types, lowered) = (self.types(), self.ty(ty));
        let (part, count) = match types.get(ty) {
            Type::Struct(id) => {
                let value = self.fill_struct(&types.structs[id.index()], lowered, source)?;
                if let Source::Repeated(.., filled) = source {
                    filled.insert(ty, value);
                }
                return Ok(value);
            }
            Type::Array(element, length) => (element, length.unwrap_or(0)),
            Type::Numeric(scalar, Shape::Matrix(rows @ 2.., columns @ 2..)) => {
                (TypeId::vector(scalar, columns), rows.into())
            }
            Type::Numeric(scalar, shape) if shape.count() > 1 => {
                (TypeId::scalar(scalar), shape.count().into())
            }
            _ => return self.take_leaf(ty, source),
        };
        let mut parts = Vec::with_capacity(count as usize);
        if let Source::Repeated(..) = source {
            if u64::from(count) > crate::limits::FLATTENED_SCALARS {
                let limit = crate::limits::FLATTENED_SCALARS;
                return Err(self.fail(format!("this fills more than the limit of {limit} scalars")));
            }
            parts.resize(count as usize, self.fill(part, source)?);
        }
        while parts.len() < count as usize {
            parts.push(self.fill(part, source)?);
        }
        Ok(self.b.construct(lowered, &parts))
    }

    fn fill_struct(
        &mut self,
        definition: &Struct,
        ty: ir::TypeId,
        source: &mut Source,
    ) -> Result<Value> {
        let mut slots = Vec::with_capacity(definition.slots.len());
        if let Some(base) = definition.base {
            slots.push(self.fill(base, source)?);
        }
        for field in &definition.fields {
            let (slot, mut value) = (field.slot as usize, self.fill(field.variable.ty, source)?);
            if field.variable.modifiers.has(Modifiers::PRECISE) && value.as_constant().is_none() {
                value = self.precise(value);
            }
            self.pad_slots(definition, &mut slots, slot + usize::from(field.bits.is_some()));
            match field.bits {
                Some(bits) => slots[slot] = self.insert_bits(slots[slot], bits, value),
                None => slots.push(value),
            }
        }
        self.pad_slots(definition, &mut slots, definition.slots.len());
        Ok(self.b.construct(ty, &slots))
    }

    /// Adds empty words for bit-fields until there are `count` slots.
    fn pad_slots(&mut self, definition: &Struct, slots: &mut Vec<Value>, count: usize) {
        while slots.len() < count {
            let word = self.ty(definition.slots[slots.len()]);
            slots.push(self.b.zero(word));
        }
    }

    /// A whole value of type `ty`, if that is what the source has next.
    fn take_whole(&mut self, ty: TypeId, source: &mut Source) -> Result<Option<Value>> {
        let types = self.types();
        match source {
            Source::Constants(_) => Ok(None),
            &mut Source::Repeated(value, from, ref filled) => {
                let summary = types.summary(ty);
                let lowered = self.ty(ty);
                Ok(if types.arithmetic(ty).is_some() {
                    Some(self.convert(value, from, ty)?)
                } else if !summary.has_objects && self.b.as_scalar(value) == Some(0) {
                    Some(self.b.zero(lowered))
                } else if summary.has_resources && !summary.has_numbers {
                    Some(self.b.undefined(lowered))
                } else {
                    filled.get(&ty).copied()
                })
            }
            Source::Pieces(pieces) => {
                let wanted = types.summary(ty).leaves;
                while let Some(&Piece { value, ty: from, taken }) = pieces.last() {
                    if taken == 0 && (from == ty || is_same_shape(from, ty)) {
                        pieces.pop();
                        return self.convert(value, from, ty).map(Some);
                    }
                    let may_hold_it = taken > 0 || types.summary(from).leaves > wanted;
                    if wanted == 0 || !may_hold_it || !self.split(pieces) {
                        break;
                    }
                }
                Ok(None)
            }
        }
    }

    /// The next scalar, enum or object.
    fn take_leaf(&mut self, ty: TypeId, source: &mut Source) -> Result<Value> {
        let lowered = self.ty(ty);
        match source {
            Source::Constants(scalars) => {
                if let Some((&bits, rest)) = scalars.split_first() {
                    *scalars = rest;
                    return Ok(self.b.number(lowered, bits));
                }
            }
            &mut Source::Repeated(value, from, _) => {
                return match self.types().as_object(ty).map(|object| object.kind) {
                    Some(ObjectKind::BufferPointer) => self.convert(value, from, ty),
                    _ => Ok(self.b.undefined(lowered)),
                };
            }
            Source::Pieces(pieces) => {
                while self.split(pieces) {}
                if let Some(leaf) = pieces.pop() {
                    let is_number = |ty| self.types().arithmetic(ty).is_some();
                    if is_number(leaf.ty) == is_number(ty) {
                        return self.convert(leaf.value, leaf.ty, ty);
                    }
                }
            }
        }
        let name = self.types().name(ty);
        Err(self.fail(format!("there is no value for a `{name}` here")))
    }

    /// Takes the next part off the next piece and puts it first. False if that piece is a leaf.
    fn split(&mut self, pieces: &mut Vec<Piece>) -> bool {
        let Some(piece) = pieces.last_mut() else { return false };
        let (types, position) = (self.types(), piece.taken);
        let (part, count) = match types.get(piece.ty) {
            Type::Struct(id) => {
                let definition = &types.structs[id.index()];
                let count = definition.fields.len() as u32 + u32::from(definition.base.is_some());
                ((count > 0).then(|| self.struct_part(definition, piece.value, position)), count)
            }
            Type::Array(element, length) => {
                let count = length.unwrap_or(0);
                ((count > 0).then(|| (self.b.extract(piece.value, position), element)), count)
            }
            Type::Numeric(scalar, Shape::Matrix(rows @ 2.., columns @ 2..)) => {
                let row = self.b.extract(piece.value, position);
                (Some((row, TypeId::vector(scalar, columns))), rows.into())
            }
            Type::Numeric(scalar, shape) if shape.count() > 1 => {
                let component = self.b.extract(piece.value, position);
                (Some((component, TypeId::scalar(scalar))), shape.count().into())
            }
            _ => return false,
        };
        piece.taken += 1;
        if piece.taken >= count {
            pieces.pop();
        }
        if let Some((value, ty)) = part {
            pieces.push(Piece { value, ty, taken: 0 });
        }
        true
    }

    /// The base or field that comes at `position` in an initializer list.
    fn struct_part(&mut self, definition: &Struct, value: Value, position: u32) -> (Value, TypeId) {
        let field = match definition.base {
            Some(base) if position == 0 => return (self.b.extract(value, 0), base),
            Some(_) => &definition.fields[position as usize - 1],
            None => &definition.fields[position as usize],
        };
        let (slot, ty) = (self.b.extract(value, field.slot), field.variable.ty);
        (field.bits.map_or(slot, |bits| self.extract_bits(slot, bits, ty)), ty)
    }
}

fn is_same_shape(a: TypeId, b: TypeId) -> bool {
    matches!((a.as_numeric(), b.as_numeric()), (Some((_, a)), Some((_, b))) if a == b)
}
