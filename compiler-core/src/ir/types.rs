//! The IR's types.
//!
//! Invariant: they are logical, with no offsets or address spaces; those belong to globals.
//! Structs are told apart by id, and all other types by structure.

use super::Value;
use crate::handle::handles;
use crate::hash::HashMap;
use crate::ops::{Dimension, ScalarType};

handles! {
    TypeId;
    StructId;
    SpirvTypeId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Scalar(ScalarType),
    /// Two to four components.
    Vector(ScalarType, u8),
    /// Two to four rows, each a vector of two to four columns.
    Matrix(ScalarType, u8, u8),
    /// `None` for an unbounded array.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    /// Its address space and layout are those of the variable or buffer that it points into.
    Pointer(TypeId),
    /// A `vk::BufferPointer`: a value that can be stored.
    Address(TypeId),
    /// A descriptor. After the passes each such value is an [`Op::Resource`](super::Op::Resource).
    Handle(Handle),
    /// It lives in a variable, is used through pointers and is never copied.
    RayQuery,
    Spirv(SpirvTypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Handle {
    Image(Image),
    Sampler,
    AccelerationStructure,
    /// A uniform or storage buffer that holds this type: a struct or an unbounded array.
    Buffer(TypeId),
}

/// An image's format is not part of this type, but of its global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    pub class: ImageClass,
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    /// 32 or 64 bits wide, and not `bool`.
    pub scalar: ScalarType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageClass {
    Sampled,
    /// `vk::SampledTexture*`.
    Combined,
    Storage,
    Subpass,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Struct {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub name: String,
    pub ty: TypeId,
    /// Such as `Relaxed` and `Coherent`; never a layout.
    pub decorations: Vec<super::Decoration>,
}

/// A type that inline SPIR-V spells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SpirvType {
    pub opcode: u32,
    pub operands: Vec<SpirvOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpirvOperand {
    Type(TypeId),
    /// A constant or a literal.
    Value(Value),
}

const SCALARS: [ScalarType; 10] = {
    use ScalarType::*;
    [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64]
};

impl TypeId {
    pub(crate) const VOID: Self = Self(0);
    pub(crate) const BOOL: Self = Self::scalar(ScalarType::Bool);
    pub(crate) const I32: Self = Self::scalar(ScalarType::I32);
    pub(crate) const U32: Self = Self::scalar(ScalarType::U32);
    pub(crate) const F32: Self = Self::scalar(ScalarType::F32);

    #[inline(always)]
    pub(crate) const fn scalar(scalar: ScalarType) -> Self {
        Self::vector(scalar, 1)
    }

    /// A vector, or a scalar if `count` is 1.
    #[inline(always)]
    pub(crate) const fn vector(scalar: ScalarType, count: u8) -> Self {
        Self(scalar as u32 * 4 + count as u32)
    }

    #[inline(always)]
    pub(crate) const fn is_scalar_or_vector(self) -> bool {
        self.0 != 0 && self.0 <= SCALARS.len() as u32 * 4
    }

    /// A scalar or vector like this one, of another scalar type.
    pub(crate) const fn with_scalar(self, scalar: ScalarType) -> Self {
        match self.lanes() {
            Some((_, count)) => Self::vector(scalar, count),
            None => self,
        }
    }

    /// The scalar and number of components of a scalar or vector.
    #[inline(always)]
    pub(crate) const fn lanes(self) -> Option<(ScalarType, u8)> {
        if self.0 == 0 || self.index() > SCALARS.len() * 4 {
            return None;
        }
        Some((SCALARS[(self.index() - 1) / 4], (self.0 - 1) as u8 % 4 + 1))
    }
}

pub(crate) struct Types {
    types: Vec<Type>,
    ids: HashMap<Type, TypeId>,
    /// For each type, whether it is or holds a handle or a ray query.
    opaque: Vec<bool>,
    /// For each type, the pointer to it, or `void` until that is interned.
    pointers: Vec<TypeId>,
    pub structs: Vec<Struct>,
    pub spirv: Vec<SpirvType>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = vec![Type::Void];
        for scalar in SCALARS {
            types.push(Type::Scalar(scalar));
            types.extend([2, 3, 4].map(|count| Type::Vector(scalar, count)));
        }
        let (opaque, pointers) = (vec![false; types.len()], vec![TypeId::VOID; types.len()]);
        Self {
            types,
            opaque,
            pointers,
            ids: HashMap::default(),
            structs: Vec::new(),
            spirv: Vec::new(),
        }
    }
}

impl Types {
    #[inline(always)]
    pub(crate) fn get(&self, id: TypeId) -> Type {
        self.types[id.index()]
    }

    #[cfg(feature = "cpu")]
    pub(crate) fn len(&self) -> usize {
        self.types.len()
    }

    pub(crate) fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, count) => TypeId::vector(scalar, count),
            Type::Pointer(pointee) => {
                if self.pointers[pointee.index()].0 == TypeId::VOID.0 {
                    self.pointers[pointee.index()] = self.add(ty);
                }
                self.pointers[pointee.index()]
            }
            _ => self.ids.get(&ty).copied().unwrap_or_else(|| {
                let id = self.add(ty);
                self.ids.insert(ty, id);
                id
            }),
        }
    }

    fn add(&mut self, ty: Type) -> TypeId {
        self.opaque.push(self.holds_resource(ty));
        self.pointers.push(TypeId::VOID);
        self.types.push(ty);
        TypeId::new(self.types.len() - 1)
    }

    fn holds_resource(&self, ty: Type) -> bool {
        match ty {
            Type::Handle(_) | Type::RayQuery => true,
            Type::Array(element, _) => self.is_opaque(element),
            Type::Struct(id) => {
                self.structs[id.index()].members.iter().any(|member| self.is_opaque(member.ty))
            }
            _ => false,
        }
    }

    /// Whether it is or holds a handle or a ray query.
    #[inline(always)]
    pub(crate) fn is_opaque(&self, id: TypeId) -> bool {
        self.opaque.as_slice()[id.index()]
    }

    /// Whether it is a handle, a ray query or an array of them, and so has no data of its own.
    pub(crate) fn is_resource(&self, id: TypeId) -> bool {
        matches!(self.get(self.without_arrays(id)), Type::Handle(_) | Type::RayQuery)
    }

    /// A struct may get its members after it is added, so that the addresses among them can name it.
    pub(crate) fn set_members(&mut self, id: TypeId, members: Vec<Member>) {
        if let ty @ Type::Struct(definition) = self.get(id) {
            self.structs[definition.index()].members = members;
            self.opaque[id.index()] = self.holds_resource(ty);
        }
    }

    pub(crate) fn add_struct(&mut self, Struct { name, members }: Struct) -> TypeId {
        self.structs.push(Struct { name, members: Vec::new() });
        let id = self.intern(Type::Struct(StructId::new(self.structs.len() - 1)));
        self.set_members(id, members);
        id
    }

    /// The type of a composite's part; `index` matters only for structs. `void` for any other type.
    pub(crate) fn part(&self, id: TypeId, index: u32) -> TypeId {
        match self.get(id) {
            Type::Vector(scalar, _) => TypeId::scalar(scalar),
            Type::Matrix(scalar, _, columns) => TypeId::vector(scalar, columns),
            Type::Array(element, _) => element,
            Type::Struct(id) => self.structs[id.index()].members[index as usize].ty,
            _ => TypeId::VOID,
        }
    }

    /// What is inside all the dimensions of an array. Any other type is itself.
    pub(crate) fn without_arrays(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.get(id) {
            id = element;
        }
        id
    }

    /// The number of parts of a composite of known size.
    pub(crate) fn part_count(&self, id: TypeId) -> Option<u32> {
        match self.get(id) {
            Type::Vector(_, count) | Type::Matrix(_, count, _) => Some(count.into()),
            Type::Array(_, length) => length,
            Type::Struct(id) => Some(self.structs[id.index()].members.len() as u32),
            _ => None,
        }
    }
}
