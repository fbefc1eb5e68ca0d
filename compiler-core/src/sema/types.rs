//! HLSL's types.
//!
//! Invariant: types are interned, so two are the same exactly when their ids are. `const` and
//! matrix order belong to declarations, not to types.

use super::tree::Variable;
use crate::MatrixOrder;
use crate::handle::handles;
use crate::hash::HashMap;
use crate::ops::{Dimension, ScalarType};
use crate::source::Span;
use crate::symbol::Symbol;

handles! {
    TypeId;
    StructId;
    EnumId;
    SpirvTypeId;
}

/// Ordered by rank within the integers and within the floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    Bool,
    /// An integer literal without a suffix, until its use gives it a type.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    /// `min12int` when 16-bit types are on: 16 bits wide, but a type of its own for overloading.
    NativeMin12Int,
    NativeMin16Int,
    NativeMin16Uint,
    Int16,
    Uint16,
    Int,
    PackedInt8,
    PackedUint8,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min10Float,
    Min16Float,
    NativeMin10Float,
    NativeMin16Float,
    /// `half` when 16-bit types are on.
    Float16,
    /// `half` when they are off: a type of its own, 32 bits wide.
    Half,
    Float,
    Double,
}

const SCALARS: [(Scalar, &str, ScalarType); 25] = [
    (Scalar::Bool, "bool", ScalarType::Bool),
    (Scalar::LiteralInt, "int", ScalarType::I64),
    (Scalar::Min12Int, "min12int", ScalarType::I32),
    (Scalar::Min16Int, "min16int", ScalarType::I32),
    (Scalar::Min16Uint, "min16uint", ScalarType::U32),
    (Scalar::NativeMin12Int, "min12int", ScalarType::I16),
    (Scalar::NativeMin16Int, "min16int", ScalarType::I16),
    (Scalar::NativeMin16Uint, "min16uint", ScalarType::U16),
    (Scalar::Int16, "int16_t", ScalarType::I16),
    (Scalar::Uint16, "uint16_t", ScalarType::U16),
    (Scalar::Int, "int", ScalarType::I32),
    (Scalar::PackedInt8, "int8_t4_packed", ScalarType::U32),
    (Scalar::PackedUint8, "uint8_t4_packed", ScalarType::U32),
    (Scalar::Uint, "uint", ScalarType::U32),
    (Scalar::Int64, "int64_t", ScalarType::I64),
    (Scalar::Uint64, "uint64_t", ScalarType::U64),
    (Scalar::LiteralFloat, "float", ScalarType::F64),
    (Scalar::Min10Float, "min10float", ScalarType::F32),
    (Scalar::Min16Float, "min16float", ScalarType::F32),
    (Scalar::NativeMin10Float, "min10float", ScalarType::F16),
    (Scalar::NativeMin16Float, "min16float", ScalarType::F16),
    (Scalar::Float16, "half", ScalarType::F16),
    (Scalar::Half, "half", ScalarType::F32),
    (Scalar::Float, "float", ScalarType::F32),
    (Scalar::Double, "double", ScalarType::F64),
];

impl Scalar {
    pub(crate) const fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    /// How its values are held. Literals are folded in 64 bits and never reach `lower`.
    #[inline(always)]
    pub(crate) const fn stored(self) -> ScalarType {
        SCALARS[self as usize].2
    }

    #[inline(always)]
    pub(crate) const fn is_float(self) -> bool {
        self as u8 >= Self::LiteralFloat as u8
    }

    #[inline(always)]
    pub(crate) const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    #[inline(always)]
    pub(crate) const fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub(crate) const fn is_minimum_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16Uint | Min10Float | Min16Float)
    }

    /// The 16-bit type that a minimum-precision one is when those are on; any other type itself.
    pub(crate) const fn exact(self) -> Self {
        match self {
            Self::NativeMin12Int | Self::NativeMin16Int => Self::Int16,
            Self::NativeMin16Uint => Self::Uint16,
            Self::NativeMin10Float | Self::NativeMin16Float => Self::Float16,
            other => other,
        }
    }

    /// What `unsigned` makes of it.
    pub(crate) const fn unsigned(self) -> Self {
        match self {
            Self::Min12Int | Self::Min16Int => Self::Min16Uint,
            Self::NativeMin12Int | Self::NativeMin16Int => Self::NativeMin16Uint,
            Self::Int16 => Self::Uint16,
            Self::Int => Self::Uint,
            Self::Int64 => Self::Uint64,
            other => other,
        }
    }

    /// The type that a literal takes when nothing decides; any other type itself.
    pub(crate) const fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar,
    /// One to four components.
    Vector(u8),
    /// Rows and columns, one to four of each.
    Matrix(u8, u8),
}

const SHAPES: u32 = 1 + 4 + 16;

impl Shape {
    #[inline(always)]
    pub(crate) const fn count(self) -> u8 {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }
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

impl TypeId {
    const NUMERIC_END: u32 = SCALARS.len() as u32 * SHAPES;
    pub(crate) const ERROR: Self = Self(Self::NUMERIC_END);
    pub(crate) const VOID: Self = Self(Self::NUMERIC_END + 1);
    pub(crate) const STRING: Self = Self(Self::NUMERIC_END + 2);
    pub(crate) const BOOL: Self = Self::scalar(Scalar::Bool);
    pub(crate) const INT: Self = Self::scalar(Scalar::Int);
    pub(crate) const UINT: Self = Self::scalar(Scalar::Uint);
    pub(crate) const FLOAT: Self = Self::scalar(Scalar::Float);

    /// Numeric types are numbered by arithmetic, so they need no table.
    #[inline(always)]
    pub(crate) const fn numeric(scalar: Scalar, shape: Shape) -> Self {
        let position = match shape {
            Shape::Scalar => 0,
            Shape::Vector(count) => count,
            Shape::Matrix(rows, columns) => rows * 4 + columns,
        };
        Self(scalar as u32 * SHAPES + position as u32)
    }

    #[inline(always)]
    pub(crate) const fn scalar(scalar: Scalar) -> Self {
        Self::numeric(scalar, Shape::Scalar)
    }

    #[inline(always)]
    pub(crate) const fn vector(scalar: Scalar, count: u8) -> Self {
        Self::numeric(scalar, Shape::Vector(count))
    }

    #[inline(always)]
    pub(crate) const fn as_numeric(self) -> Option<(Scalar, Shape)> {
        if self.0 >= Self::NUMERIC_END {
            return None;
        }
        let shape = match (self.0 % SHAPES) as u8 {
            0 => Shape::Scalar,
            count @ 1..=4 => Shape::Vector(count),
            position => Shape::Matrix((position - 1) / 4, (position - 1) % 4 + 1),
        };
        Some((SCALARS[(self.0 / SHAPES) as usize].0, shape))
    }

    /// Without 16-bit types, DXC has `float` in the vectors of `half` that intrinsics and `?:` give.
    pub(crate) const fn as_computed(self) -> Self {
        match self.as_numeric() {
            Some((Scalar::Half, Shape::Vector(_) | Shape::Matrix(..))) => {
                self.with_scalar(Scalar::Float)
            }
            _ => self,
        }
    }

    /// The same shape of another scalar; what is not numeric stays as it is.
    pub(crate) const fn with_scalar(self, scalar: Scalar) -> Self {
        if self.0 >= Self::NUMERIC_END {
            return self;
        }
        Self(scalar as u32 * SHAPES + self.0 % SHAPES)
    }
}

/// A built-in type that has methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Object {
    pub kind: ObjectKind,
    /// The first template argument, or `void`.
    pub element: TypeId,
    /// The order of `element`, if that is a matrix or an array of them; else column-major.
    pub order: MatrixOrder,
    /// Whether `element` is `snorm` or `unorm`.
    pub normalized: Normalized,
    /// The numeric template argument: samples, control points, alignment or ray flags.
    pub count: u32,
}

impl Object {
    pub(crate) const fn new(kind: ObjectKind, element: TypeId) -> Self {
        let (order, normalized) = (MatrixOrder::ColumnMajor, Normalized::No);
        Self { kind, element, order, normalized, count: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Normalized {
    No,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ObjectKind {
    /// Also `Buffer`, `RWBuffer` and `vk::SampledTexture*`.
    Texture(Texture),
    SubpassInput {
        multisampled: bool,
    },
    Sampler,
    ComparisonSampler,
    StructuredBuffer(Access),
    AppendBuffer,
    ConsumeBuffer,
    ByteAddressBuffer(Access),
    ConstantBuffer,
    TextureBuffer,
    AccelerationStructure,
    RayQuery,
    InputPatch,
    OutputPatch,
    PointStream,
    LineStream,
    TriangleStream,
    BufferPointer,
    /// `vk::SpirvType` and `vk::SpirvOpaqueType`.
    Spirv(SpirvTypeId),
    /// The type of `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap {
        samplers: bool,
    },
    /// An element of a heap, before a conversion says which resource it is.
    HeapElement {
        samplers: bool,
    },
}

impl ObjectKind {
    /// Whether a global of this type is a descriptor.
    pub(crate) const fn is_resource(self) -> bool {
        use ObjectKind::*;
        matches!(
            self,
            Texture(_)
                | SubpassInput { .. }
                | Sampler
                | ComparisonSampler
                | StructuredBuffer(_)
                | AppendBuffer
                | ConsumeBuffer
                | ByteAddressBuffer(_)
                | ConstantBuffer
                | TextureBuffer
                | AccelerationStructure
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Texture {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Whether it comes with its sampler.
    pub combined: bool,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

/// A type that inline SPIR-V spells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SpirvType {
    pub opcode: u32,
    /// Size and alignment, unless it is opaque.
    pub extent: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SpirvOperand {
    Type(TypeId),
    Constant(Scalar, u64),
    Literal(Scalar, u64),
}

#[derive(Debug)]
pub(crate) struct Struct {
    /// With its namespaces and template arguments; empty if it has none.
    pub name: String,
    pub span: Span,
    pub attributes: Vec<super::tree::Attribute>,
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
}

#[derive(Debug)]
pub(crate) struct Enum {
    /// With its namespaces; empty if it has none.
    pub name: String,
    pub span: Span,
    pub scalar: Scalar,
    pub scoped: bool,
    pub enumerators: Vec<(Symbol, u64, Span)>,
}

#[derive(Default)]
pub(crate) struct Types {
    interned: Vec<Type>,
    ids: HashMap<Type, TypeId>,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub spirv: Vec<SpirvType>,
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
