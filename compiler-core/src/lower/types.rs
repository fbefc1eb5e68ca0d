//! The IR type of each HLSL type.
//!
//! Invariant: a vector or matrix of one element is a scalar, a matrix of one row or column is a
//! vector, and a struct's members are its slots.

use super::{Lowerer, Site};
use crate::ir::{self, Decoration, Member};
use crate::sema::tree::Modifiers;
use crate::sema::types::{Field, Object, ObjectKind, Shape, Struct, Type, TypeId};

impl Lowerer<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, ty: TypeId) -> ir::TypeId {
        match self.lowered_types[ty.index()] {
            Some(lowered) => lowered,
            None => self.lower_type(ty),
        }
    }

    fn lower_type(&mut self, ty: TypeId) -> ir::TypeId {
        let types = self.types();
        let lowered = match types.get(ty) {
            Type::Error | Type::Void | Type::String => ir::TypeId::VOID,
            Type::Numeric(scalar, Shape::Matrix(rows @ 2.., columns @ 2..)) => {
                self.b.module.types.intern(ir::Type::Matrix(scalar.stored(), rows, columns))
            }
            Type::Numeric(scalar, shape) => ir::TypeId::vector(scalar.stored(), shape.count()),
            Type::Enum(id) => ir::TypeId::scalar(types.enums[id.index()].scalar.stored()),
            Type::Array(element, length) => {
                let element = self.ty(element);
                self.b.module.types.intern(ir::Type::Array(element, length))
            }
            Type::Struct(id) => self.lower_struct(ty, &types.structs[id.index()]),
            Type::Object(object) => match object.kind {
                ObjectKind::BufferPointer => self.address_type(object),
                ObjectKind::Spirv(id) => self.spirv_type(id),
                _ => self.object_type(object),
            },
        };
        self.lowered_types[ty.index()] = Some(lowered);
        lowered
    }

    fn lower_struct(&mut self, ty: TypeId, definition: &Struct) -> ir::TypeId {
        // A member may point back to the struct, so it has its id before its members.
        let empty = ir::Struct { name: definition.name.clone(), members: Vec::new() };
        let lowered = self.b.module.types.add_struct(empty);
        self.lowered_types[ty.index()] = Some(lowered);

        let mut members = Vec::with_capacity(definition.slots.len());
        for &slot in &definition.slots {
            let ty = self.ty(slot);
            members.push(Member { name: String::new(), ty, decorations: Vec::new() });
        }
        for field in &definition.fields {
            let member = &mut members[field.slot as usize];
            if member.name.is_empty() {
                member.name = self.cx.symbols.text(field.variable.name).to_owned();
                member.decorations = self.member_decorations(field);
            }
        }
        self.b.module.types.set_members(lowered, members);
        // An error in an attribute is reported, and fails the module in the end.
        self.request_all(&definition.attributes).ok();
        lowered
    }

    fn member_decorations(&mut self, field: &Field) -> Vec<Decoration> {
        let variable = &field.variable;
        let mut decorations =
            self.field_decorations(variable.attributes(), Site::MEMBER).unwrap_or_default();
        if field.bits.is_none() && self.is_relaxed(self.types().innermost(variable.ty)) {
            decorations.push(Decoration::Relaxed);
        }
        if variable.modifiers.has(Modifiers::GLOBALLYCOHERENT) {
            decorations.push(Decoration::Coherent);
        }
        decorations
    }

    fn address_type(&mut self, pointer: Object) -> ir::TypeId {
        let target = self.ty(pointer.element);
        if self.b.module.address_layouts.iter().all(|layout| layout.0 != target) {
            let memory = self.address_memory(pointer.element);
            self.b.module.address_layouts.push((target, memory));
        }
        self.b.module.types.intern(ir::Type::Address(target))
    }

    /// Whether values of a numeric type have minimum precision.
    #[inline(always)]
    pub(super) fn is_relaxed(&self, ty: TypeId) -> bool {
        matches!(ty.as_numeric(), Some((scalar, _)) if scalar.is_minimum_precision())
    }

    /// Whether a type is or holds a `RayQuery`, which is only used through a pointer.
    pub(super) fn holds_ray_query(&self, ty: TypeId) -> bool {
        if ty.as_numeric().is_some() {
            return false;
        }
        match self.types().get(self.types().innermost(ty)) {
            Type::Object(object) => object.kind == ObjectKind::RayQuery,
            Type::Struct(id) => {
                let (definition, known) =
                    (&self.types().structs[id.index()], &self.ray_query_holders[id.index()]);
                let holds = || definition.slots.iter().any(|&slot| self.holds_ray_query(slot));
                definition.summary.has_objects && *known.get_or_init(holds)
            }
            _ => false,
        }
    }
}
