//! Reaches the parts of a value through the form in which it is stored.
//!
//! Invariant: only memory that is never written has spread vectors.

use super::forms::{Form, Slot};
use super::place::Place;
use crate::ir::{Builder, Type, TypeId, Value};
use crate::ops::{Primop, ScalarType};

#[derive(Clone, Copy)]
pub(super) struct Field<'f> {
    ty: TypeId,
    at: At<'f>,
}

#[derive(Clone, Copy)]
enum At<'f> {
    Pointer(Value, &'f Form),
    /// The row with the last index, of a matrix whose transpose has this type, pointer and form.
    Row(TypeId, Value, &'f Form, Value),
    /// The members of a struct from this position on.
    Spread(Value, u32, &'f Form),
    Loaded(Value),
}

impl<'f> Field<'f> {
    pub(super) fn new(ty: TypeId, pointer: Value, form: &'f Form) -> Self {
        Self { ty, at: At::Pointer(pointer, form) }
    }

    /// The type of the transpose, and whether WGSL can make one of the other.
    fn transposed(&self, b: &mut Builder) -> (TypeId, bool) {
        let Type::Matrix(scalar, rows, columns) = b.module.types.get(self.ty) else {
            return (self.ty, false);
        };
        (b.module.types.intern(Type::Matrix(scalar, columns, rows)), scalar.is_float())
    }

    fn inside(
        &self,
        b: &mut Builder,
        pointer: Value,
        form: &'f Form,
        index: Value,
        ty: TypeId,
    ) -> At<'f> {
        match form {
            Form::Same | Form::Cast => At::Pointer(b.access(pointer, index), form),
            Form::Transposed(columns) => At::Row(self.transposed(b).0, pointer, columns, index),
            Form::Array { element, is_wrapped } => {
                let pointer = b.access(pointer, index);
                At::Pointer(if *is_wrapped { b.member(pointer, 0) } else { pointer }, element)
            }
            Form::Struct(slots) => match &slots[b.as_scalar(index).unwrap_or(0) as usize] {
                Slot::Absent => At::Loaded(b.undefined(ty)),
                Slot::At(position, form) => At::Pointer(b.member(pointer, *position), form),
                Slot::Spread(first, form) => At::Spread(pointer, *first, form),
            },
        }
    }
}

impl Place for Field<'_> {
    fn ty(&self) -> TypeId {
        self.ty
    }

    fn part(&self, b: &mut Builder, index: Value) -> Self {
        let constant = b.as_scalar(index).map(|index| index as u32);
        let ty = b.module.types.part(self.ty, constant.unwrap_or(0));
        let is_within = |lane: &u32| Some(*lane) < b.module.types.part_count(self.ty);
        let at = match (self.at, constant.filter(is_within)) {
            (At::Pointer(pointer, form), _) => self.inside(b, pointer, form, index, ty),
            (At::Row(transposed, pointer, form, row), _) => {
                return Self::new(transposed, pointer, form).part(b, index).part(b, row);
            }
            (At::Spread(parent, first, form), Some(lane)) => {
                At::Pointer(b.member(parent, first + lane), form)
            }
            (At::Spread(..) | At::Loaded(_), _) => {
                let whole = self.load(b);
                At::Loaded(b.index(whole, index))
            }
        };
        Self { ty, at }
    }

    fn pointer(&self, _: &mut Builder) -> Option<Value> {
        if let At::Pointer(pointer, _) = self.at { Some(pointer) } else { None }
    }

    fn load_at_once(&self, b: &mut Builder) -> Option<Value> {
        match self.at {
            At::Loaded(value) => Some(value),
            At::Pointer(pointer, Form::Same) => Some(b.load(pointer)),
            At::Pointer(pointer, Form::Cast) => {
                let bits = b.load(pointer);
                Some(cast(b, bits, self.ty))
            }
            At::Pointer(pointer, Form::Transposed(form)) => {
                let (ty, true) = self.transposed(b) else { return None };
                let columns = Self::new(ty, pointer, form).load(b);
                Some(b.primop(Primop::Transpose, self.ty, &[columns]))
            }
            _ => None,
        }
    }

    fn store_at_once(&self, b: &mut Builder, value: Value) -> Option<()> {
        match self.at {
            At::Loaded(_) => {}
            At::Pointer(pointer, Form::Same) => b.store(pointer, value),
            At::Pointer(pointer, Form::Cast) => {
                let bits = cast(b, value, b.pointee(pointer));
                b.store(pointer, bits);
            }
            At::Pointer(pointer, Form::Transposed(form)) => {
                let (ty, true) = self.transposed(b) else { return None };
                let columns = b.primop(Primop::Transpose, ty, &[value]);
                Self::new(ty, pointer, form).store(b, columns);
            }
            _ => return None,
        }
        Some(())
    }
}

fn cast(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    match (b.ty(value).lanes(), ty.lanes()) {
        (Some((ScalarType::Bool, _)), Some((to, _))) | (_, Some((to @ ScalarType::Bool, _))) => {
            b.convert(value, to)
        }
        _ => b.bitcast(value, ty),
    }
}
