//! The types of the options' fields.
//!
//! Invariant: they hold data only; what a value means is decided where it is used.

#[cfg(doc)]
use super::Options;

/// Whose rules hold where Direct3D and DXC's SPIR-V differ. A single option, such as
/// [`Options::layout`], overrides its own part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conventions {
    /// A shader does what it does on Direct3D: buffers have its layouts, images take any format,
    /// accesses out of range and the corners of arithmetic are defined, system values have its
    /// meanings, and stages meet by semantic.
    Direct3d,
    /// A shader has the interface that `dxc -spirv` gives it, and what Vulkan leaves undefined stays so.
    Dxc,
}

/// Which functions become entry points.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryPoints {
    /// Every function that looks like an entry point, each in a module of its own.
    Discover,
    /// These functions, each in a module of its own. A missing stage is inferred.
    Named(Vec<(String, Option<Stage>)>),
    /// Every function with a `[shader("...")]` attribute, together in one module.
    Library,
}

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
    /// An amplification, or task, shader.
    Amplification,
    /// A mesh shader.
    Mesh,
    /// A pixel, or fragment, shader.
    Pixel,
    /// A compute shader.
    Compute,
    /// A ray-generation shader.
    RayGeneration,
    /// An intersection shader.
    Intersection,
    /// An any-hit shader.
    AnyHit,
    /// A closest-hit shader.
    ClosestHit,
    /// A miss shader.
    Miss,
    /// A callable shader.
    Callable,
}

const STAGE_NAMES: [(Stage, &str); 14] = [
    (Stage::Vertex, "vertex"),
    (Stage::Hull, "hull"),
    (Stage::Domain, "domain"),
    (Stage::Geometry, "geometry"),
    (Stage::Amplification, "amplification"),
    (Stage::Mesh, "mesh"),
    (Stage::Pixel, "pixel"),
    (Stage::Compute, "compute"),
    (Stage::RayGeneration, "raygeneration"),
    (Stage::Intersection, "intersection"),
    (Stage::AnyHit, "anyhit"),
    (Stage::ClosestHit, "closesthit"),
    (Stage::Miss, "miss"),
    (Stage::Callable, "callable"),
];

impl Stage {
    /// The stage's name in `[shader("...")]`.
    pub fn name(self) -> &'static str {
        STAGE_NAMES[self as usize].1
    }

    /// The stage that `[shader("name")]` means.
    pub fn from_name(name: &str) -> Option<Self> {
        STAGE_NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }
}

/// A shader model: 6.6 is `ShaderModel(6, 6)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShaderModel(pub u8, pub u8);

impl ShaderModel {
    /// The newest model whose features are supported.
    pub const NEWEST: Self = Self(6, 8);
}

/// A version of HLSL, as in `-HV`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Language {
    /// HLSL 2016.
    Hlsl2016,
    /// HLSL 2017, which adds enums.
    Hlsl2017,
    /// HLSL 2018.
    Hlsl2018,
    /// HLSL 2021: templates, operator overloading, bit-fields and short-circuit evaluation.
    Hlsl2021,
    /// HLSL 202x: literals have C's types.
    Hlsl202x,
}

/// The environment that the module is for, ordered by SPIR-V version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Target {
    /// Vulkan 1.0, SPIR-V 1.0.
    Vulkan1_0,
    /// Vulkan 1.1, SPIR-V 1.3.
    Vulkan1_1,
    /// WGSL with the extensions that wgpu has outside a browser.
    Wgpu,
    /// Standard WGSL, as a browser takes it.
    WebGpu,
    /// Vulkan 1.1, SPIR-V 1.4.
    Vulkan1_1Spirv1_4,
    /// Vulkan 1.2, SPIR-V 1.5.
    Vulkan1_2,
    /// SPIR-V 1.5, by the name that DXC has for it outside Vulkan. The module is as for Vulkan 1.2.
    Universal1_5,
    /// Vulkan 1.3, SPIR-V 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, SPIR-V 1.6.
    Vulkan1_4,
}

/// What becomes of denormal floats, as in `-denorm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denormals {
    /// The device decides.
    #[default]
    Any,
    /// They are kept.
    Preserve,
    /// They become zero.
    FlushToZero,
}

/// Which elements of a matrix are neighbours in memory, in HLSL's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    /// Those of a column.
    ColumnMajor,
    /// Those of a row.
    RowMajor,
}

/// The rules for offsets and strides in buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayoutRules {
    /// Those of the [`Conventions`]: Direct3D's packing, or DXC's relaxed rules.
    Conventional,
    /// std140 and std430 with relaxed vector alignment, as DXC does by default.
    Relaxed,
    /// Strict std140 and std430.
    Gl,
    /// Direct3D's packing.
    DirectX,
    /// Everything is aligned to its scalars.
    Scalar,
}

/// Where each class of register starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterNumbering {
    /// `b`, `t`, `s` and `u` registers start at 0, 100, 200 and 300.
    #[default]
    Apart,
    /// All start at 0, as in DXC.
    Plain,
}

/// The letter of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    /// Constant buffers.
    B,
    /// Read-only resources.
    T,
    /// Samplers.
    S,
    /// Writable resources.
    U,
}

/// A Direct3D register, such as `t3, space1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    /// The letter.
    pub class: RegisterClass,
    /// The number after the letter.
    pub number: u32,
    /// The space.
    pub space: u32,
}

/// An amount added to the numbers of one class of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterShift {
    /// The class that is shifted.
    pub class: RegisterClass,
    /// The space in which it applies, or `None` for all.
    pub space: Option<u32>,
    /// What is added.
    pub amount: u32,
}

/// A descriptor set and a binding in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
}

/// Whether a shader reports its faults to the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checks {
    /// It does not.
    #[default]
    Off,
    /// It does not, but it has the bindings for it, so that host code need not change.
    Idle,
    /// It is safe, and writes its faults, `printf`s and failed `assert`s to a report buffer.
    On,
}

/// The debug information to write.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugInfo {
    /// The name of the source file.
    pub file: bool,
    /// The text of the source files.
    pub source: bool,
    /// The line of each instruction.
    pub lines: bool,
    /// The compiler's name and version.
    pub tool: bool,
    /// Types, scopes and variables, as `NonSemantic.Shader.DebugInfo.100`.
    pub rich: bool,
}

/// Which warnings are shown, and which are errors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarningOptions {
    /// Whether no warning is shown.
    pub silence_all: bool,
    /// Whether every warning that is shown is an error, unless it is [`WarningLevel::OnlyWarn`].
    pub as_errors: bool,
    /// Levels for warnings by DXC's names, such as `conversion`. The last one that applies wins.
    pub levels: Vec<(String, WarningLevel)>,
}

/// What becomes of one kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningLevel {
    /// It is not shown.
    Allow,
    /// It is shown.
    Warn,
    /// It is an error.
    Deny,
    /// It is shown, and stays a warning even where all are errors.
    OnlyWarn,
}

/// Where the descriptors of `ResourceDescriptorHeap` are bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeapLayout {
    /// All on one binding, which needs `VK_EXT_mutable_descriptor_type`.
    Mutable,
    /// Each kind on a binding of its own.
    ByKind,
    /// On no binding: in the heaps of `VK_EXT_descriptor_heap`.
    Native,
}
