//! HLSL's types, as a debugger shows them.
//!
//! Invariant: a struct has one member for each slot, so an index means the same here as in the IR.
//! Sizes and offsets are those of tight packing, in bits.

use super::{DebugOp, flags};
use crate::emit::{Id, Writer};
use crate::ops::ScalarType;
use crate::sema::types::{Enum, ObjectKind, Scalar, Shape, Struct, Type, TypeId};
use crate::source::Span;

const TAG_CLASS: u32 = 0;
const TAG_STRUCTURE: u32 = 1;

/// The `DebugBaseTypeAttributeEncoding` of a scalar.
fn encoding(scalar: ScalarType) -> u32 {
    match scalar {
        ScalarType::Bool => 2,
        _ if scalar.is_float() => 3,
        _ if scalar.is_signed() => 4,
        _ => 6,
    }
}

/// A member of a struct or `cbuffer`.
pub(super) struct Member<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub span: Span,
}

impl<'a> Writer<'a> {
    pub(super) fn debug_type(&mut self, ty: TypeId) -> Id {
        self.sized_type(ty).0
    }

    /// The description of a type, and its size.
    fn sized_type(&mut self, ty: TypeId) -> (Id, u32) {
        if let Some(&known) = self.debug.types.get(&ty) {
            return known;
        }
        let types = &self.cx.program.types;
        let described = match types.get(ty) {
            Type::Void => (self.type_id(crate::ir::TypeId::VOID), 0),
            Type::Numeric(scalar, shape) => (
                self.numeric_type(scalar, shape),
                scalar.stored().size() * 8 * u32::from(shape.count()),
            ),
            Type::Array(element, length) => {
                let ((element, size), length) = (self.sized_type(element), length.unwrap_or(0));
                let operands = [element, self.u32(length)];
                (
                    self.declare_debug(DebugOp::DebugTypeArray, &operands),
                    size.saturating_mul(length),
                )
            }
            Type::Struct(id) => {
                let definition = &types.structs[id.index()];
                self.composite_type(&types.name(ty), definition.span, &self.members(definition))
            }
            Type::Enum(id) => self.enum_type(&types.enums[id.index()]),
            Type::Object(object) => match object.kind {
                ObjectKind::BufferPointer => self.sized_type(TypeId::scalar(Scalar::Uint64)),
                ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => {
                    self.sized_type(object.element)
                }
                _ => (self.opaque_type(&types.name(ty)), 0),
            },
            Type::String | Type::Error => (self.opaque_type(&types.name(ty)), 0),
        };
        self.debug.types.insert(ty, described);
        described
    }

    /// As in the IR, what has one row or column is a vector, and what has one element a scalar.
    fn numeric_type(&mut self, scalar: Scalar, shape: Shape) -> Id {
        match (shape, shape.count()) {
            (Shape::Scalar, _) => {
                let (stored, name) = (scalar.stored(), self.string(scalar.name()));
                let [size, encoding, flags] =
                    [stored.size() * 8, encoding(stored), flags::NONE].map(|it| self.u32(it));
                self.declare_debug(DebugOp::DebugTypeBasic, &[name, size, encoding, flags])
            }
            (_, 1) => self.debug_type(TypeId::scalar(scalar)),
            (Shape::Matrix(rows @ 2.., columns @ 2..), _) => {
                let row = self.debug_type(TypeId::vector(scalar, columns));
                let operands =
                    [row, self.u32(rows.into()), self.number(crate::ir::TypeId::BOOL, 1)];
                self.declare_debug(DebugOp::DebugTypeMatrix, &operands)
            }
            (_, count) => {
                let operands = [self.debug_type(TypeId::scalar(scalar)), self.u32(count.into())];
                self.declare_debug(DebugOp::DebugTypeVector, &operands)
            }
        }
    }

    /// A word of bit-fields has the name of its first.
    fn members(&self, definition: &'a Struct) -> Vec<Member<'a>> {
        let base = |&ty| Member { name: "base", ty, span: definition.span };
        let mut members: Vec<Member> = definition.slots.iter().map(base).collect();
        for field in definition.fields.iter().rev() {
            let member = &mut members[field.slot as usize];
            (member.name, member.span) =
                (self.cx.symbols.text(field.variable.name), field.variable.span);
        }
        members
    }

    pub(super) fn composite_type(
        &mut self,
        name: &str,
        span: Span,
        members: &[Member],
    ) -> (Id, u32) {
        let (mut ids, mut offset) = (Vec::new(), 0u32);
        for member in members {
            let (name, (ty, size)) = (self.string(member.name), self.sized_type(member.ty));
            let [source, line, column] = self.place_operands(member.span);
            let [start, bits, flags] = [offset, size, flags::PUBLIC].map(|it| self.u32(it));
            ids.push(self.declare_debug(
                DebugOp::DebugTypeMember,
                &[name, ty, source, line, column, start, bits, flags],
            ));
            offset = offset.saturating_add(size);
        }
        let (name, size) = (self.string(name), self.u32(offset));
        (self.declare_composite([name, name], TAG_STRUCTURE, span, size, &ids), offset)
    }

    /// By convention its linkage name starts with `@`, and it has no size.
    fn opaque_type(&mut self, name: &str) -> Id {
        let names = [self.string(name), self.string(&format!("@{name}"))];
        let size = self.declare_once(DebugOp::DebugInfoNone, &[]);
        self.declare_composite(names, TAG_CLASS, Span::NONE, size, &[])
    }

    fn declare_composite(
        &mut self,
        [name, linkage]: [Id; 2],
        tag: u32,
        span: Span,
        size: Id,
        members: &[Id],
    ) -> Id {
        let [source, line, column] = self.place_operands(span);
        let (tag, parent, flags) =
            (self.u32(tag), self.compilation_unit(), self.u32(flags::PUBLIC));
        let head = [name, tag, source, line, column, parent, linkage, size, flags];
        self.declare_debug(DebugOp::DebugTypeComposite, &[&head, members].concat())
    }

    fn enum_type(&mut self, definition: &Enum) -> (Id, u32) {
        let (name, (underlying, bits)) =
            (self.string(&definition.name), self.sized_type(TypeId::scalar(definition.scalar)));
        let [source, line, column] = self.place_operands(definition.span);
        let (parent, size, flags) =
            (self.compilation_unit(), self.u32(bits), self.u32(flags::PUBLIC));
        let mut operands = vec![name, underlying, source, line, column, parent, size, flags];
        for &(name, value, _) in &definition.enumerators {
            operands.extend([self.u32(value as u32), self.string(self.cx.symbols.text(name))]);
        }
        (self.declare_debug(DebugOp::DebugTypeEnum, &operands), bits)
    }
}
