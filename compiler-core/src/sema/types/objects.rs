//! The built-in types that have methods: resources, patches, streams and the like.
//!
//! Invariant: an object holds all that tells two such types apart, so it can be interned.

use super::{Scalar, SpirvTypeId, TypeId};
use crate::MatrixOrder;
use crate::ops::Dimension;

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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpirvType {
    pub opcode: u32,
    /// Size and alignment, unless it is opaque.
    pub extent: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SpirvOperand {
    Type(TypeId),
    Constant(Scalar, u64),
    Literal(Scalar, u64),
}
