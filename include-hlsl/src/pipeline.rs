//! What a pipeline's layout must provide.
//!
//! Invariant: only generated code makes these values, so fields can be added.

use crate::Stages;

/// A descriptor, or an array of them.
///
/// ```
/// # use include_hlsl::{BindingKind, Count, include_hlsl};
/// include_hlsl!("tests/shaders/blur.hlsl");
///
/// let source = blur::set0::SOURCE; // Texture2D<float4> source : register(t0);
/// assert_eq!((source.binding, source.kind), (100, BindingKind::SampledImage));
/// assert_eq!(source.count, Count::One);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name in HLSL. A counter has its buffer's name and `.counter`.
    pub name: &'static str,
    /// The binding number.
    pub binding: u32,
    /// What is bound.
    pub kind: BindingKind,
    /// How many descriptors.
    pub count: Count,
    /// The stages that use it. With the option `reload`, also those that an edit may make use it.
    pub stages: Stages,
    /// The smallest buffer that may be bound, in bytes; 0 for what is not a buffer.
    pub min_size: u32,
    /// The format that a storage image or texel buffer must have, such as `rgba16f`.
    pub format: Option<&'static str>,
    /// Whether any stage uses it.
    pub used: bool,
    /// If a `DescriptorHeap` fills it, the kinds that it holds. They are several if it is mutable.
    pub heap_kinds: &'static [BindingKind],
}

impl Binding {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        name: &'static str,
        binding: u32,
        kind: BindingKind,
        count: Count,
        stages: Stages,
        min_size: u32,
        format: Option<&'static str>,
    ) -> Self {
        Self {
            name,
            binding,
            kind,
            count,
            stages,
            min_size,
            format,
            used: stages.bits() != 0,
            heap_kinds: &[],
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn unused(self) -> Self {
        Self { used: false, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn in_heap(self, heap_kinds: &'static [BindingKind]) -> Self {
        Self { heap_kinds, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn as_kind(self, kind: BindingKind) -> Self {
        Self { kind, ..self }
    }
}

/// The type of a descriptor. `kind as i32` is its `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum BindingKind {
    /// A `SamplerState` or `SamplerComparisonState`.
    Sampler = 0,
    /// A texture together with its sampler.
    CombinedImageSampler = 1,
    /// A texture that is sampled or fetched.
    SampledImage = 2,
    /// A texture that can be written.
    StorageImage = 3,
    /// A `Buffer`.
    UniformTexelBuffer = 4,
    /// An `RWBuffer`.
    StorageTexelBuffer = 5,
    /// A `cbuffer`, a `ConstantBuffer` or `$Globals`.
    UniformBuffer = 6,
    /// A structured, byte-address or texture buffer, or the counter of one.
    StorageBuffer = 7,
    /// A uniform buffer that the option `dynamic_offsets` names.
    UniformBufferDynamic = 8,
    /// A storage buffer that the option `dynamic_offsets` names.
    StorageBufferDynamic = 9,
    /// A `SubpassInput`.
    InputAttachment = 10,
    /// A `RaytracingAccelerationStructure`.
    AccelerationStructure = 1_000_150_000,
    /// `ResourceDescriptorHeap` with the option `heap = mutable`.
    Mutable = 1_000_351_000,
}

/// How many descriptors a binding has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length.
    Array(u32),
    /// An array without a length, and the most that it holds if the option `array_sizes` says.
    Unbounded(Option<u32>),
}

impl Count {
    /// The number of descriptors in a layout, unless that is left to the application.
    ///
    /// ```
    /// # use include_hlsl::Count;
    /// assert_eq!(Count::One.get(), Some(1));
    /// assert_eq!(Count::Unbounded(None).get(), None);
    /// ```
    #[must_use]
    pub const fn get(self) -> Option<u32> {
        match self {
            Self::One => Some(1),
            Self::Array(length) => Some(length),
            Self::Unbounded(most) => most,
        }
    }
}

/// The push constants of a pipeline: one range that starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PushConstants {
    /// The stages that see them.
    pub stages: Stages,
    /// Their size in bytes.
    pub size: u32,
}

impl PushConstants {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(stages: Stages, size: u32) -> Self {
        Self { stages, size }
    }
}

/// Where a specialization constant is in `Spec::to_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SpecEntry {
    /// Its `vk::constant_id`.
    pub id: u32,
    /// Its offset in bytes.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
}

impl SpecEntry {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(id: u32, offset: u32, size: u32) -> Self {
        Self { id, offset, size }
    }
}
