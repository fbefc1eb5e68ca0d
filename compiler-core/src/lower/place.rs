//! What an expression names: memory, a texel, a plain value, or a part of one of them.
//!
//! Invariant: making a place evaluates its address, once, and touches no memory that it names.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Op, Value};
use crate::ops::{Primop, ScalarType};
use crate::sema::tree::{Expr, ExprKind, Modifiers, Swizzle, Variable};
use crate::sema::types::{Access, Bits, Object, ObjectKind, Shape, Type, TypeId};
use crate::source::Span;

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) kind: PlaceKind,
    pub(super) ty: TypeId,
    /// Whether what is written to it is `precise`.
    pub(super) precise: bool,
}

#[derive(Clone, Debug)]
pub(super) enum PlaceKind {
    Pointer(Value),
    /// It can only be read.
    Value(Value),
    Texel {
        object: Object,
        image: Value,
        coordinate: Value,
    },
    /// The part at an index, of a place that has no pointer.
    Part(Box<Place>, Value),
    /// At least two components.
    Swizzle(Box<Place>, Swizzle),
    /// In a safe shader, a place that exists only if a subscript is in range.
    Bounded(Box<Place>, Subscript),
    /// A bit-field in a word.
    Bits(Box<Place>, Bits),
    /// A place that a cast gives another type.
    Cast(Box<Place>),
}

/// A subscript of a swizzle or of a single component, which the IR has no composite for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subscript {
    pub(super) index: Value,
    pub(super) count: u8,
    pub(super) span: Span,
}

impl Place {
    #[inline(always)]
    const fn new(kind: PlaceKind, ty: TypeId) -> Self {
        Self { kind, ty, precise: false }
    }

    #[inline(always)]
    pub(super) const fn pointer(pointer: Value, ty: TypeId) -> Self {
        Self::new(PlaceKind::Pointer(pointer), ty)
    }

    #[inline(always)]
    pub(super) const fn value(value: Value, ty: TypeId) -> Self {
        Self::new(PlaceKind::Value(value), ty)
    }

    pub(super) fn is_value(&self) -> bool {
        matches!(self.kind, PlaceKind::Value(_))
    }

    /// A place of type `ty` within this one.
    fn within(self, ty: TypeId, kind: &dyn Fn(Box<Self>) -> PlaceKind) -> Self {
        Self { precise: self.precise, kind: kind(Box::new(self)), ty }
    }
}

impl Lowerer<'_> {
    pub(super) fn place(&mut self, expr: &Expr) -> Result<Place> {
        let outer = (self.b.span, self.b.flags);
        (self.b.span, self.b.flags.relaxed) = (expr.span, false);
        let place = self.place_here(expr);
        (self.b.span, self.b.flags) = outer;
        place
    }

    pub(super) fn place_here(&mut self, expr: &Expr) -> Result<Place> {
        let ty = expr.ty;
        Ok(match &expr.kind {
            ExprKind::Local(id) => {
                let place = self.local(*id);
                self.qualified(place, &self.frame.declaration(*id).variable)?
            }
            ExprKind::Global(id) => {
                let place = self.global(*id)?;
                self.qualified(place, &self.cx.program.globals[id.index()].variable)?
            }
            ExprKind::This => match self.frame.this {
                Some(pointer) => Place::pointer(pointer, ty),
                None => return Err(self.fail("there is no object here")),
            },
            ExprKind::Field(base, slot) => {
                let fields = self.types().as_struct(base.ty).map_or(&[][..], |it| &it.fields);
                let base = self.place(base)?;
                let place = self.field(base, *slot);
                let may_qualify = self.types().summary(ty).has_resources;
                match fields.iter().filter(|_| may_qualify).find(|field| field.slot == *slot) {
                    Some(field) => self.qualified(place, &field.variable)?,
                    None => place,
                }
            }
            ExprKind::BitField(base, slot, bits) => {
                let base = self.place(base)?;
                let word = self.field(base, *slot);
                word.within(ty, &|word| PlaceKind::Bits(word, *bits))
            }
            ExprKind::Swizzle(base, swizzle) => {
                let base = self.place(base)?;
                self.swizzled(base, *swizzle, ty)
            }
            ExprKind::Index(operands) => {
                let base = self.place(&operands[0])?;
                self.indexed(base, &operands[1], ty)?
            }
            ExprKind::Contents(object) => self.contents(object, ty)?,
            ExprKind::Convert(operand) => {
                let operand = self.place(operand)?;
                self.cast_place(operand, ty)?
            }
            ExprKind::Assign(operands) => self.assign(operands)?.0,
            ExprKind::Update(update, operands) if !update.yields_old => {
                self.update(*update, operands)?.0
            }
            ExprKind::Comma(operands) => {
                self.evaluate(&operands[0])?;
                self.place(&operands[1])?
            }
            _ => Place::value(self.value(expr)?, ty),
        })
    }

    /// A part of the value that an assignment has stored. Reading it back could give another thread's
    /// value, or zero outside a buffer.
    pub(super) fn part_of_value(&mut self, expr: &Expr) -> Result<Place> {
        Ok(match &expr.kind {
            ExprKind::Field(base, slot) => {
                let base = self.part_of_value(base)?;
                self.field(base, *slot)
            }
            ExprKind::BitField(base, slot, bits) => {
                let base = self.part_of_value(base)?;
                self.field(base, *slot).within(expr.ty, &|word| PlaceKind::Bits(word, *bits))
            }
            ExprKind::Swizzle(base, swizzle) => {
                let base = self.part_of_value(base)?;
                self.swizzled(base, *swizzle, expr.ty)
            }
            ExprKind::Index(operands) => {
                let base = self.part_of_value(&operands[0])?;
                self.indexed(base, &operands[1], expr.ty)?
            }
            _ => Place::value(self.value(expr)?, expr.ty),
        })
    }

    /// Passes a variable's `globallycoherent` or `volatile` on to the resource that it holds.
    #[inline]
    pub(super) fn qualified(&mut self, place: Place, variable: &Variable) -> Result<Place> {
        if !variable.modifiers.has(Modifiers::GLOBALLYCOHERENT.with(Modifiers::VOLATILE)) {
            return Ok(place);
        }
        let object = self.types().as_object(self.types().innermost(variable.ty));
        if object.is_some_and(|it| it.kind.is_resource() && it.kind.access() != Access::Read) {
            let resource = self.read(&place)?;
            self.b.op(Op::Qualify(ir::Qualifier::Coherent), ir::TypeId::VOID, &[resource]);
            if variable.modifiers.has(Modifiers::VOLATILE) {
                self.b.op(Op::Qualify(ir::Qualifier::Volatile), ir::TypeId::VOID, &[resource]);
            }
        }
        Ok(place)
    }

    /// A slot of a struct.
    pub(super) fn field(&mut self, base: Place, slot: u32) -> Place {
        let Some(definition) = self.types().as_struct(base.ty) else { return base };
        let ty = definition.slots[slot as usize];
        let mut place = match base.kind {
            PlaceKind::Value(value) => return Place::value(self.b.extract(value, slot), ty),
            PlaceKind::Pointer(pointer) => {
                Place { kind: PlaceKind::Pointer(self.b.member(pointer, slot)), ty, ..base }
            }
            _ => {
                let index = self.b.u32(slot);
                self.part(base, index, ty)
            }
        };
        // Without bit-fields a slot's field is at its own position, but for the base.
        let position = (slot as usize).wrapping_sub(definition.base.is_some().into());
        let field = match definition.fields.get(position) {
            Some(field) if field.slot == slot => Some(field),
            _ => definition.fields.iter().find(|field| field.slot == slot),
        };
        place.precise |=
            field.is_some_and(|field| field.variable.modifiers.has(Modifiers::PRECISE));
        place
    }

    /// The part of a composite, as the IR counts its parts.
    pub(super) fn part(&mut self, base: Place, index: Value, ty: TypeId) -> Place {
        let kind = match base.kind {
            PlaceKind::Pointer(pointer) => PlaceKind::Pointer(self.b.access(pointer, index)),
            PlaceKind::Value(value) => PlaceKind::Value(self.b.index(value, index)),
            _ => return base.within(ty, &|base| PlaceKind::Part(base, index)),
        };
        Place { kind, ty, precise: base.precise }
    }

    /// One component of a scalar, vector or matrix, counted row by row.
    pub(super) fn component(&mut self, base: Place, component: u8) -> Place {
        let Some((scalar, shape)) = self.types().arithmetic(base.ty) else { return base };
        let ty = TypeId::scalar(scalar);
        let (row, column) = match shape {
            _ if shape.count() == 1 => return Place { ty, ..base },
            Shape::Matrix(2.., columns @ 2..) => {
                let row = self.b.u32((component / columns).into());
                (self.part(base, row, TypeId::vector(scalar, columns)), component % columns)
            }
            _ => (base, component),
        };
        let column = self.b.u32(column.into());
        self.part(row, column, ty)
    }

    fn swizzled(&mut self, base: Place, mut swizzle: Swizzle, ty: TypeId) -> Place {
        match base.kind {
            PlaceKind::Value(value) => Place::value(self.pick(value, swizzle.as_slice()), ty),
            PlaceKind::Swizzle(whole, first) => {
                for component in &mut swizzle.components[..swizzle.count.into()] {
                    *component = first.components[usize::from(*component)];
                }
                self.swizzled(*whole, swizzle, ty)
            }
            _ if swizzle.count == 1 => Place { ty, ..self.component(base, swizzle.components[0]) },
            _ => base.within(ty, &|base| PlaceKind::Swizzle(base, swizzle)),
        }
    }

    fn indexed(&mut self, base: Place, index: &Expr, ty: TypeId) -> Result<Place> {
        let kind = self.types().get(base.ty);
        if let Type::Object(object) = kind
            && !matches!(object.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch)
        {
            let handle = self.read(&base)?;
            let index = self.value(index)?;
            if let ObjectKind::Texture(_) = object.kind {
                let texel = PlaceKind::Texel { object, image: handle, coordinate: index };
                return Ok(Place::new(texel, ty));
            }
            let elements = self.buffer_contents(handle)?;
            return Ok(Place::pointer(self.b.access(elements, index), ty));
        }
        let index = self.value(index)?;
        Ok(match (kind, base.kind) {
            (Type::Numeric(_, Shape::Scalar | Shape::Vector(1) | Shape::Matrix(1, _)), kind) => {
                self.bounded(Place { kind, ty, precise: base.precise }, index, 1)
            }
            (_, PlaceKind::Swizzle(whole, swizzle)) => {
                let inside = self.kept_in_range(index, swizzle.count);
                let place = self.indexed_swizzle(*whole, swizzle, inside, ty);
                self.bounded(place, index, swizzle.count)
            }
            (_, kind) => self.part(Place { kind, ..base }, index, ty),
        })
    }

    fn needs_bound(&self, index: Value, count: u8) -> bool {
        self.cx.options.is_safe() && self.b.as_scalar(index).is_none_or(|it| it >= count.into())
    }

    fn bounded(&mut self, place: Place, index: Value, count: u8) -> Place {
        if !self.needs_bound(index, count) {
            return place;
        }
        let (ty, subscript) = (place.ty, Subscript { index, count, span: self.b.span });
        place.within(ty, &|place| PlaceKind::Bounded(place, subscript))
    }

    /// An index that no other check reports.
    fn kept_in_range(&mut self, index: Value, count: u8) -> Value {
        if !self.needs_bound(index, count) {
            return index;
        }
        let operands = [self.b.convert(index, ScalarType::U32), self.b.u32((count - 1).into())];
        self.b.primop(Primop::Min, ir::TypeId::U32, &operands)
    }

    /// `whole.swizzle[index]` names one component of `whole`, and no other is touched.
    fn indexed_swizzle(
        &mut self,
        whole: Place,
        swizzle: Swizzle,
        index: Value,
        ty: TypeId,
    ) -> Place {
        let look_up = |this: &mut Self, entry: &dyn Fn(u8) -> u8| {
            let entries = swizzle.components.map(|component| this.b.u32(entry(component).into()));
            let table = ir::TypeId::vector(ScalarType::U32, swizzle.count);
            let table = this.b.construct(table, &entries[..swizzle.count.into()]);
            this.b.index(table, index)
        };
        match whole.ty.as_numeric() {
            Some((scalar, Shape::Matrix(2.., columns @ 2..))) => {
                let row = look_up(self, &|component| component / columns);
                let row = self.part(whole, row, TypeId::vector(scalar, columns));
                let column = look_up(self, &|component| component % columns);
                self.part(row, column, ty)
            }
            Some((_, shape)) if shape.count() > 1 => {
                let component = look_up(self, &|component| component);
                self.part(whole, component, ty)
            }
            _ => Place { ty, ..whole },
        }
    }

    fn contents(&mut self, holder: &Expr, ty: TypeId) -> Result<Place> {
        let value = self.value(holder)?;
        let pointer = match self.types().as_object(holder.ty) {
            Some(Object { kind: ObjectKind::BufferPointer, count, .. }) => {
                let natural = self.types().summary(ty).alignment.max(1);
                let alignment = if count == 0 { natural } else { count };
                let (memory, target) = (self.address_memory(ty), self.ty(ty));
                let pointer = self.b.pointer_type(target);
                self.b.op(Op::Dereference(memory, alignment), pointer, &[value])
            }
            _ => self.buffer_contents(value)?,
        };
        Ok(Place::pointer(pointer, ty))
    }

    /// The pointer to what a uniform or storage buffer holds.
    pub(super) fn buffer_contents(&mut self, handle: Value) -> Result<Value> {
        let ty = self.b.ty(handle);
        let ir::Type::Handle(ir::Handle::Buffer(held)) = self.b.module.types.get(ty) else {
            return Err(self.fail("this is not a buffer"));
        };
        let pointer = self.b.pointer_type(held);
        Ok(self.b.op(Op::Contents, pointer, &[handle]))
    }

    /// A cast names a part of its operand where it can, so that writing it touches nothing else.
    fn cast_place(&mut self, mut operand: Place, to: TypeId) -> Result<Place> {
        if let PlaceKind::Value(value) = operand.kind {
            return Ok(Place::value(self.convert(value, operand.ty, to)?, to));
        }
        for _ in 0..self.base_distance(operand.ty, to).unwrap_or(0) {
            operand = self.field(operand, 0);
        }
        if operand.ty == to {
            return Ok(operand);
        }
        if let (Some((scalar, from)), Some((_, shape))) = (operand.ty.as_numeric(), to.as_numeric())
            && shape.count() < from.count()
            && shape.count() <= 4
        {
            let mut swizzle = Swizzle { count: shape.count(), components: [0; 4] };
            for position in 0..shape.count() {
                swizzle.components[usize::from(position)] =
                    super::convert::source_component(from, shape, position);
            }
            operand = self.swizzled(operand, swizzle, TypeId::vector(scalar, shape.count()));
        }
        Ok(if operand.ty == to { operand } else { operand.within(to, &PlaceKind::Cast) })
    }
}
