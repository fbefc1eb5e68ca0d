//! HLSL's types.
//!
//! Invariant: types are interned, so two are the same exactly when their ids are. `const` and
//! matrix order belong to declarations, not to types.

mod numeric;
mod objects;

pub(crate) use numeric::{Scalar, Shape};
pub(crate) use objects::*;

use super::tree::Variable;
use crate::cow::Cow;
use crate::handle::handles;
use crate::hash::HashMap;
use crate::source::Span;
use crate::symbol::Symbol;

handles! {
    TypeId;
    StructId;
    EnumId;
    SpirvTypeId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// The type of what already has an error. It never leaves `sema`.
    Error,
    Void,
    String,
    Numeric(Scalar, Shape),
    /// `None` for an unbounded array.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
}

#[derive(Clone, Debug)]
pub(crate) struct Struct {
    /// With its namespaces and template arguments; empty if it has none.
    pub name: String,
    pub span: Span,
    pub attributes: Vec<super::tree::Attribute>,
    /// Its first template argument, if that is a type.
    pub argument: Option<TypeId>,
    /// The scalar and the length, if it stands for a vector of more than four components.
    pub long_vector: Option<(Scalar, u32)>,
    /// The base struct, which is slot 0.
    pub base: Option<TypeId>,
    /// What it stores, in order: the base, then each field or word of bit-fields.
    pub slots: Vec<TypeId>,
    /// Its own fields, in order.
    pub fields: Vec<Field>,
    /// False until its closing brace.
    pub complete: bool,
    pub summary: Summary,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub variable: Variable,
    pub slot: u32,
    pub bits: Option<Bits>,
}

/// Where a bit-field lies in its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    pub offset: u8,
    pub width: u8,
}

/// Facts about all that a type holds, kept so that no question needs a walk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    /// The scalars and objects that an initializer list gives it.
    pub leaves: u64,
    /// The scalars, objects and empty structs in it, which bounds any walk over it.
    pub weight: u64,
    pub depth: u32,
    /// What `sizeof` gives: every part is aligned to its scalars.
    pub size: u64,
    /// Zero if nothing in it has a size.
    pub alignment: u32,
    pub has_numbers: bool,
    pub has_objects: bool,
    pub has_resources: bool,
    pub has_arrays: bool,
    pub has_bit_fields: bool,
    pub has_volatile_fields: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    /// With its namespaces; empty if it has none.
    pub name: String,
    pub span: Span,
    pub scalar: Scalar,
    pub scoped: bool,
    pub enumerators: Vec<(Symbol, u64, Span)>,
}

#[derive(Clone, Default)]
pub(crate) struct Types {
    interned: Vec<Type>,
    ids: HashMap<Type, TypeId>,
    pub structs: Vec<Cow<Struct>>,
    pub enums: Vec<Enum>,
    pub spirv: Vec<SpirvType>,
    spirv_ids: HashMap<SpirvType, SpirvTypeId>,
}

const FIRST_INTERNED: usize = TypeId::STRING.index() + 1;

impl Types {
    #[inline(always)]
    pub(crate) fn get(&self, id: TypeId) -> Type {
        match id.as_numeric() {
            Some((scalar, shape)) => Type::Numeric(scalar, shape),
            None if id.index() >= FIRST_INTERNED => self.interned[id.index() - FIRST_INTERNED],
            None => [Type::Error, Type::Void, Type::String][id.index() - TypeId::ERROR.index()],
        }
    }

    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Error => TypeId::ERROR,
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            Type::Numeric(scalar, shape) => TypeId::numeric(scalar, shape),
            _ => *self.ids.entry(ty).or_insert_with(|| {
                self.interned.push(ty);
                TypeId::new(FIRST_INTERNED + self.interned.len() - 1)
            }),
        }
    }

    pub(crate) fn intern_spirv(&mut self, definition: SpirvType) -> SpirvTypeId {
        *self.spirv_ids.entry(definition).or_insert_with_key(|definition| {
            self.spirv.push(definition.clone());
            SpirvTypeId::new(self.spirv.len() - 1)
        })
    }

    /// One more than the largest id.
    pub(crate) fn len(&self) -> usize {
        FIRST_INTERNED + self.interned.len()
    }

    pub(crate) fn as_struct(&self, id: TypeId) -> Option<&Struct> {
        match self.get(id) {
            Type::Struct(id) => Some(&self.structs[id.index()]),
            _ => None,
        }
    }

    pub(crate) fn as_object(&self, id: TypeId) -> Option<Object> {
        match self.get(id) {
            Type::Object(object) => Some(object),
            _ => None,
        }
    }

    /// A numeric type's scalar and shape, or those of an enum's underlying type.
    #[inline(always)]
    pub(crate) fn arithmetic(&self, id: TypeId) -> Option<(Scalar, Shape)> {
        match self.get(id) {
            Type::Numeric(scalar, shape) => Some((scalar, shape)),
            Type::Enum(id) => Some((self.enums[id.index()].scalar, Shape::Scalar)),
            _ => None,
        }
    }

    /// The type without its array dimensions.
    pub(crate) fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.get(id) {
            id = element;
        }
        id
    }

    pub(crate) fn summary(&self, id: TypeId) -> Summary {
        let leaves = |count| Summary { leaves: count, weight: count, ..Summary::default() };
        match self.get(id) {
            Type::Error | Type::Void | Type::String => leaves(1),
            Type::Numeric(scalar, shape) => {
                let (count, alignment) = (u64::from(shape.count()), scalar.stored().size());
                Summary {
                    has_numbers: true,
                    size: count * u64::from(alignment),
                    alignment,
                    ..leaves(count)
                }
            }
            Type::Enum(id) => self.summary(TypeId::scalar(self.enums[id.index()].scalar)),
            Type::Struct(id) => self.structs[id.index()].summary,
            Type::Object(object) => {
                let (size, alignment) = match object.kind {
                    ObjectKind::BufferPointer => (8, 8),
                    ObjectKind::Spirv(id) => self.spirv[id.index()].extent.unwrap_or_default(),
                    _ => (0, 0),
                };
                let has_resources = object.kind.is_resource();
                Summary {
                    has_objects: true,
                    has_resources,
                    size: size.into(),
                    alignment,
                    ..leaves(1)
                }
            }
            Type::Array(element, length) => {
                let (inner, length) = (self.summary(element), u64::from(length.unwrap_or(1)));
                Summary {
                    leaves: inner.leaves.saturating_mul(length),
                    weight: inner.weight.saturating_mul(length),
                    size: inner.size.saturating_mul(length),
                    depth: inner.depth + 1,
                    has_arrays: true,
                    ..inner
                }
            }
        }
    }

    /// Appends the types of the scalars, enums and objects in `id`, as an initializer list has them.
    pub(crate) fn leaves(&self, id: TypeId, out: &mut Vec<TypeId>) {
        match self.get(id) {
            Type::Numeric(scalar, shape) => {
                out.resize(out.len() + usize::from(shape.count()), TypeId::scalar(scalar));
            }
            Type::Array(element, length) => {
                (0..length.unwrap_or(0)).for_each(|_| self.leaves(element, out));
            }
            Type::Struct(id) => {
                let definition = &self.structs[id.index()];
                definition.base.iter().for_each(|&base| self.leaves(base, out));
                definition.fields.iter().for_each(|field| self.leaves(field.variable.ty, out));
            }
            _ => out.push(id),
        }
    }

    /// The type as HLSL spells it.
    pub(crate) fn name(&self, id: TypeId) -> String {
        let or_unnamed = |name: &str| if name.is_empty() { "(unnamed)" } else { name }.to_owned();
        match self.get(id) {
            Type::Error => "{unknown}".to_owned(),
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Numeric(scalar, Shape::Scalar) => scalar.name().to_owned(),
            Type::Numeric(scalar, Shape::Vector(count)) => format!("{}{count}", scalar.name()),
            Type::Numeric(scalar, Shape::Matrix(r, c)) => format!("{}{r}x{c}", scalar.name()),
            Type::Struct(id) => or_unnamed(&self.structs[id.index()].name),
            Type::Enum(id) => or_unnamed(&self.enums[id.index()].name),
            Type::Object(object) => super::builtins::object_name(self, object),
            Type::Array(..) => {
                let (mut name, mut rest) = (self.name(self.innermost(id)), id);
                while let Type::Array(element, length) = self.get(rest) {
                    name += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                    rest = element;
                }
                name
            }
        }
    }
}
