//! Reading and writing places.
//!
//! Invariant: a write changes only the components that its place names. Only a texel and the word
//! of a bit-field are read to be written back.

use super::Lowerer;
use super::place::{Place, PlaceKind, Subscript};
use crate::diagnostic::Result;
use crate::ir::{self, ImageOp, ImageParts, Op, Value};
use crate::ops::{Binary, ScalarType};
use crate::sema::tree::Swizzle;
use crate::sema::types::{Bits, Shape, TypeId};

impl Lowerer<'_> {
    pub(super) fn read(&mut self, place: &Place) -> Result<Value> {
        Ok(match &place.kind {
            PlaceKind::Value(value) => *value,
            PlaceKind::Pointer(pointer) => self.b.load(*pointer),
            PlaceKind::Texel { object, image, coordinate } => {
                self.read_texel(*object, *image, *coordinate)?
            }
            PlaceKind::Part(whole, index) => {
                let whole = self.read(whole)?;
                self.b.index(whole, *index)
            }
            PlaceKind::Swizzle(whole, swizzle) => {
                let whole = self.read(whole)?;
                self.pick(whole, swizzle.as_slice())
            }
            PlaceKind::Bounded(inner, subscript) => {
                let ty = self.ty(place.ty);
                self.if_in_range(*subscript, Op::COMPONENT_READ, ty, &mut |this| this.read(inner))?
            }
            PlaceKind::Bits(word, bits) => {
                let word = self.read(word)?;
                self.extract_bits(word, *bits, place.ty)
            }
            PlaceKind::Cast(operand) => {
                let value = self.read(operand)?;
                self.convert(value, operand.ty, place.ty)?
            }
        })
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) -> Result<()> {
        match &place.kind {
            PlaceKind::Value(_) => return Err(self.fail("this cannot be written to")),
            PlaceKind::Pointer(pointer) => {
                let outer = self.b.flags.precise;
                self.b.flags.precise |= place.precise;
                self.b.store(*pointer, value);
                self.b.flags.precise = outer;
            }
            PlaceKind::Texel { object, image, coordinate } => {
                self.write_texel(*object, *image, *coordinate, value)?;
            }
            PlaceKind::Part(whole, index) => {
                self.write_through_copy(whole, &mut |this, copy| {
                    let part = this.part(copy, *index, place.ty);
                    this.write(&part, value)
                })?
            }
            PlaceKind::Swizzle(whole, swizzle) => self.write_swizzle(whole, *swizzle, value)?,
            PlaceKind::Bounded(inner, subscript) => {
                let mut write = |this: &mut Self| this.write(inner, value).map(|()| value);
                self.if_in_range(*subscript, Op::COMPONENT_WRITE, ir::TypeId::VOID, &mut write)?;
            }
            PlaceKind::Bits(word, bits) => {
                let old = self.read(word)?;
                let new = self.insert_bits(old, *bits, value);
                self.write(word, new)?;
            }
            PlaceKind::Cast(operand) => self.write_cast(operand, value, place.ty)?,
        }
        Ok(())
    }

    /// Gives what `access` gives, a `ty`, if the subscript is in range, and otherwise zero.
    pub(super) fn if_in_range(
        &mut self,
        subscript: Subscript,
        report: Op,
        ty: ir::TypeId,
        access: &mut dyn FnMut(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let outer = (self.b.span, self.b.flags);
        (self.b.span, self.b.flags.relaxed) = (subscript.span, false);
        let is_wide = scalar_of(self.b.ty(subscript.index)).size() == 8;
        let index = self
            .b
            .convert(subscript.index, if is_wide { ScalarType::U64 } else { ScalarType::U32 });
        let is_inside = self.b.with_number(Binary::Lt, index, subscript.count.into());
        let (label, count, zero) =
            (self.b.label(), usize::from(ty != ir::TypeId::VOID), self.b.zero(ty));
        let outside = self.block(&mut |this| {
            if this.cx.options.checks == crate::Checks::On {
                let numbers =
                    [this.b.convert(index, ScalarType::U32), this.b.u32(subscript.count.into())];
                this.b.op(report, ir::TypeId::VOID, &numbers);
            }
            this.b.terminate(Op::Exit(label), &[zero][..count]);
            Ok(())
        })?;
        (self.b.span, self.b.flags) = outer;
        let inside = self.block(&mut |this| {
            let value = access(this)?;
            this.b.terminate(Op::Exit(label), &[value][..count]);
            Ok(())
        })?;
        let branch = Op::If(label, inside, outside, ir::Hint::None);
        Ok(self.b.control(branch, &[is_inside], &[ty][..count]).pop().unwrap_or(zero))
    }

    pub(super) fn write_converted(
        &mut self,
        place: &Place,
        value: Value,
        from: TypeId,
    ) -> Result<()> {
        let value = self.convert(value, from, place.ty)?;
        self.write(place, value)
    }

    /// The real pointer to a place, for what cannot work on a copy.
    pub(super) fn pointer(&mut self, place: &Place) -> Result<Value> {
        match &place.kind {
            PlaceKind::Pointer(pointer) => Ok(*pointer),
            PlaceKind::Texel { image, coordinate, .. } => {
                let texel = self.ty(place.ty);
                let pointer = self.b.pointer_type(texel);
                let op = Op::Image(ImageOp::Pointer, ImageParts::COORDINATE);
                Ok(self.b.op(op, pointer, &[*image, *coordinate]))
            }
            PlaceKind::Part(..) => Err(self.fail("a part of a texel has no address of its own")),
            PlaceKind::Swizzle(..) | PlaceKind::Bounded(..) => {
                Err(self.fail("a swizzle has no address of its own"))
            }
            PlaceKind::Bits(..) => Err(self.fail("a bit-field has no address of its own")),
            PlaceKind::Value(_) | PlaceKind::Cast(_) => {
                Err(self.fail("this is a value, but a variable or a part of a buffer is needed"))
            }
        }
    }

    /// A new variable that holds `value`.
    pub(super) fn temporary(&mut self, value: Value) -> Value {
        let ty = self.b.ty(value);
        let variable = self.b.variable(ty);
        self.b.store(variable, value);
        variable
    }

    /// The same value, with all that feeds it marked as `precise`.
    pub(super) fn precise(&mut self, value: Value) -> Value {
        let outer = std::mem::replace(&mut self.b.flags.precise, true);
        let variable = self.temporary(value);
        self.b.flags.precise = outer;
        self.b.load(variable)
    }

    /// Changes a place without a pointer by letting `change` write to a copy of it.
    fn write_through_copy(
        &mut self,
        whole: &Place,
        change: &mut dyn FnMut(&mut Self, Place) -> Result<()>,
    ) -> Result<()> {
        let old = self.read(whole)?;
        let copy = self.temporary(old);
        change(self, Place::pointer(copy, whole.ty))?;
        let new = self.b.load(copy);
        self.write(whole, new)
    }

    fn write_swizzle(&mut self, whole: &Place, swizzle: Swizzle, value: Value) -> Result<()> {
        let components = swizzle.as_slice();
        if matches!(whole.ty.as_numeric(), Some((_, Shape::Vector(count))) if count == swizzle.count)
        {
            let mut inverse = [0; 4];
            for (position, &component) in components.iter().enumerate() {
                inverse[usize::from(component)] = position as u8;
            }
            let value = self.b.shuffle(value, &inverse[..components.len()]);
            return self.write(whole, value);
        }
        self.write_components(whole, components, value)
    }

    /// Writes the components of `value`, in order, to those of `whole` that are named.
    fn write_components(&mut self, whole: &Place, components: &[u8], value: Value) -> Result<()> {
        if !matches!(whole.kind, PlaceKind::Pointer(_)) {
            return self.write_through_copy(whole, &mut |this, copy| {
                this.write_components(&copy, components, value)
            });
        }
        for (position, &component) in components.iter().enumerate() {
            let target = self.component(whole.clone(), component);
            let part = self.pick(value, &[position as u8]);
            self.write(&target, part)?;
        }
        Ok(())
    }

    /// Writes `value` to what a cast to `ty` takes from `operand`.
    fn write_cast(&mut self, operand: &Place, value: Value, ty: TypeId) -> Result<()> {
        if self.types().summary(ty).leaves == self.types().summary(operand.ty).leaves {
            return self.write_converted(operand, value, ty);
        }
        match (operand.ty.as_numeric(), ty.as_numeric()) {
            (Some((scalar, from)), Some((_, to))) if to.count() < from.count() => {
                let value = self.convert(value, ty, ty.with_scalar(scalar))?;
                let source = |position| super::convert::source_component(from, to, position);
                let components: Vec<u8> = (0..to.count()).map(source).collect();
                self.write_components(operand, &components, value)
            }
            _ => Err(self.fail("a cast that changes the number of scalars cannot be written to")),
        }
    }

    /// The value of a bit-field of type `ty`.
    pub(super) fn extract_bits(&mut self, word: Value, bits: Bits, ty: TypeId) -> Value {
        let word_type = self.b.ty(word);
        let (stored, field) = (scalar_of(word_type), scalar_of(self.ty(ty)));
        let relaxed = std::mem::replace(&mut self.b.flags.relaxed, false);
        let value = if field.is_signed() {
            let word = self.b.convert(word, field);
            let spare = field.size() * 8 - u32::from(bits.width);
            let top = self.shifted(Binary::Shl, word, spare.saturating_sub(bits.offset.into()));
            self.shifted(Binary::Shr, top, spare)
        } else {
            let low = self.shifted(Binary::Shr, word, bits.offset.into());
            let mask = self.b.number(word_type, low_bits(bits.width.into(), stored));
            let value = self.b.binary(Binary::And, low, mask);
            self.b.convert(value, field)
        };
        self.b.flags.relaxed = relaxed;
        value
    }

    /// `word` with a bit-field set to the low bits of `value`.
    pub(super) fn insert_bits(&mut self, word: Value, bits: Bits, value: Value) -> Value {
        let ty = self.b.ty(word);
        let stored = scalar_of(ty);
        let relaxed = std::mem::replace(&mut self.b.flags.relaxed, false);
        let mask = low_bits(bits.width.into(), stored);
        let others = !mask.unbounded_shl(bits.offset.into()) & low_bits(64, stored);
        let (mask, others) = (self.b.number(ty, mask), self.b.number(ty, others));
        let value = self.b.convert(value, stored);
        let value = self.b.binary(Binary::And, value, mask);
        let value = self.shifted(Binary::Shl, value, bits.offset.into());
        let kept = self.b.binary(Binary::And, word, others);
        let word = self.b.binary(Binary::Or, kept, value);
        self.b.flags.relaxed = relaxed;
        word
    }

    fn shifted(&mut self, op: Binary, value: Value, count: u32) -> Value {
        let ty = self.b.ty(value);
        let count = self.b.number(ty, count.into());
        self.b.binary(op, value, count)
    }
}

fn scalar_of(ty: ir::TypeId) -> ScalarType {
    ty.lanes().map_or(ScalarType::U32, |(scalar, _)| scalar)
}

/// A mask of the lowest `count` bits that `scalar` has.
fn low_bits(count: u32, scalar: ScalarType) -> u64 {
    !u64::MAX.unbounded_shl(count.min(scalar.size() * 8))
}
