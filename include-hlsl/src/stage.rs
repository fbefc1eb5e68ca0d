//! Pipeline stages and what passes between them.
//!
//! Invariant: a stage's bit is the one that Vulkan gives it.

use core::fmt;

/// A stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader.
    Vertex,
    /// A hull, or tessellation control, shader.
    Hull,
    /// A domain, or tessellation evaluation, shader.
    Domain,
    /// A geometry shader.
    Geometry,
    /// A pixel, or fragment, shader.
    Pixel,
    /// A compute shader.
    Compute,
    /// An amplification, or task, shader.
    Amplification,
    /// A mesh shader.
    Mesh,
    /// A ray-generation shader.
    RayGeneration,
    /// An any-hit shader.
    AnyHit,
    /// A closest-hit shader.
    ClosestHit,
    /// A miss shader.
    Miss,
    /// An intersection shader.
    Intersection,
    /// A callable shader.
    Callable,
}

impl Stage {
    const ALL: [Self; 14] = [
        Self::Vertex,
        Self::Hull,
        Self::Domain,
        Self::Geometry,
        Self::Pixel,
        Self::Compute,
        Self::Amplification,
        Self::Mesh,
        Self::RayGeneration,
        Self::AnyHit,
        Self::ClosestHit,
        Self::Miss,
        Self::Intersection,
        Self::Callable,
    ];

    /// The stage's `VkShaderStageFlagBits`.
    ///
    /// ```
    /// assert_eq!(include_hlsl::Stage::Compute.bit(), 0x20);
    /// ```
    #[must_use]
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A set of stages.
///
/// ```
/// use include_hlsl::{Stage, Stages};
///
/// let stages = Stages::of(&[Stage::Vertex, Stage::Pixel]);
/// assert!(stages.contains(Stage::Pixel));
/// assert_eq!(stages.bits(), 0x11);
/// assert_eq!(format!("{stages:?}"), "{Vertex, Pixel}");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stages(pub(crate) u32);

impl Stages {
    /// The set of these stages.
    #[must_use]
    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self(0),
            [first, rest @ ..] => Self(first.bit() | Self::of(rest).0),
        }
    }

    /// Whether `stage` is in the set.
    #[must_use]
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & stage.bit() != 0
    }

    /// The set as `VkShaderStageFlags`.
    #[must_use]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The stages in the set.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(move |&stage| self.contains(stage))
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// An input or output of an entry point that has a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StageVariable {
    /// The name of the parameter or field; empty for a return value.
    pub name: &'static str,
    /// The semantic in upper case, with its index, such as `TEXCOORD1`.
    pub semantic: &'static str,
    /// The first location.
    pub location: u32,
    /// The type as HLSL spells it, such as `float3`.
    pub ty: &'static str,
}

impl StageVariable {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        name: &'static str,
        semantic: &'static str,
        location: u32,
        ty: &'static str,
    ) -> Self {
        Self { name, semantic, location, ty }
    }
}

/// A buffer that a vertex shader's inputs come from. Its slot is its place in `VERTEX_BUFFERS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The size of one element in bytes.
    pub stride: u32,
    /// Whether it advances once for each instance, and not for each vertex.
    pub per_instance: bool,
    /// One attribute for each location.
    pub attributes: &'static [VertexAttribute],
}

impl VertexBuffer {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        stride: u32,
        per_instance: bool,
        attributes: &'static [VertexAttribute],
    ) -> Self {
        Self { stride, per_instance, attributes }
    }
}

/// Where one location of a vertex shader is in its buffer's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// The location.
    pub location: u32,
    /// The offset in bytes.
    pub offset: u32,
    /// The format, such as `rgb32f`.
    pub format: &'static str,
}

impl VertexAttribute {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(location: u32, offset: u32, format: &'static str) -> Self {
        Self { location, offset, format }
    }
}
