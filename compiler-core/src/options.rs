//! What a compilation can be asked for. The macro, `build.rs` and the CLI all fill in [`Options`].
//!
//! Invariant: every field can change the output or the diagnostics.

use std::path::PathBuf;

/// The settings of one compilation. The default is what `include_hlsl!` uses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Which functions become entry points.
    pub entry_points: EntryPoints,
    /// The shader model, which decides the intrinsics that are allowed.
    pub shader_model: ShaderModel,
    /// The version of the language.
    pub language: Language,
    /// The Vulkan version, which decides the SPIR-V version.
    pub target: Target,
    /// Macros, as name and replacement text.
    pub defines: Vec<(String, String)>,
    /// Folders that `#include` searches.
    pub include_dirs: Vec<PathBuf>,
    /// Whether `half` and the minimum-precision types are 16 bits wide.
    pub enable_16bit_types: bool,
    /// The order of matrices that name none.
    pub matrix_order: MatrixOrder,
    /// Whose rules hold where Direct3D and DXC's SPIR-V differ.
    pub conventions: Conventions,
    /// Whether the device has `robustness2`, so that the guards which it makes needless are left out.
    pub robust_device: bool,
    /// How buffers are laid out.
    pub layout: LayoutRules,
    /// Whether matrices in byte-address buffers are stored row by row.
    pub legacy_buffer_matrix_order: bool,
    /// How resources get their sets and bindings.
    pub bindings: BindingOptions,
    /// How stage inputs and outputs are numbered and adjusted.
    pub stage_io: StageIoOptions,
    /// Whether to optimize beyond what makes the module legal.
    pub optimize: bool,
    /// Whether all float arithmetic is `precise`.
    pub ieee_strict: bool,
    /// Whether the shader promises that no float is NaN or infinite.
    pub finite_math_only: bool,
    /// What becomes of denormal 32-bit floats.
    pub denormals: Denormals,
    /// Whether a storage image without `vk::image_format` takes any view, or `None` to follow the
    /// conventions.
    pub unknown_image_format: Option<bool>,
    /// Storage images and texel buffers by name, each with a format as in `vk::image_format`,
    /// which it overrides. A name that the shader lacks is passed over.
    pub image_formats: Vec<(String, String)>,
    /// Structs, by qualified name, to put in [`Interface::exported_structs`](crate::Interface).
    /// A name that the shader lacks is passed over.
    pub exported_structs: Vec<String>,
    /// Whether to use the Vulkan memory model instead of GLSL's.
    pub vulkan_memory_model: bool,
    /// Whether entry points ask for maximal reconvergence.
    pub maximal_reconvergence: bool,
    /// Whether to record semantics and HLSL type names in the module.
    pub reflection_decorations: bool,
    /// The SPIR-V extensions that may be used; `KHR` stands for all of Khronos's. Empty allows all.
    pub extensions: Vec<String>,
    /// The name that a single entry point gets in the module, instead of its function's.
    pub entry_point_name: Option<String>,
    /// Whether accesses out of range, integer division, conversions and variables without an
    /// initializer have defined results.
    pub safe: bool,
    /// Whether the shader also reports its faults to the host.
    pub checks: Checks,
    /// The debug information to write.
    pub debug: DebugInfo,
    /// Which warnings are shown, and which are errors.
    pub warnings: WarningOptions,
    /// Whether to verify the IR between passes.
    pub verify_ir: bool,
    /// Whether [`Module::ir`](crate::Module::ir) gets the text of the final IR.
    pub keep_ir: bool,
    /// Whether derivatives outside pixel shaders use NVIDIA's extension, the only one in vulkano.
    #[doc(hidden)]
    pub nvidia_derivatives: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry_points: EntryPoints::Discover,
            shader_model: ShaderModel::NEWEST,
            language: Language::Hlsl2021,
            target: Target::Vulkan1_2,
            defines: Vec::new(),
            include_dirs: Vec::new(),
            enable_16bit_types: false,
            matrix_order: MatrixOrder::ColumnMajor,
            conventions: Conventions::Direct3d,
            robust_device: false,
            layout: LayoutRules::Conventional,
            legacy_buffer_matrix_order: false,
            bindings: BindingOptions::default(),
            stage_io: StageIoOptions::default(),
            optimize: true,
            ieee_strict: false,
            finite_math_only: false,
            denormals: Denormals::Any,
            unknown_image_format: None,
            image_formats: Vec::new(),
            exported_structs: Vec::new(),
            vulkan_memory_model: false,
            maximal_reconvergence: false,
            reflection_decorations: false,
            extensions: Vec::new(),
            entry_point_name: None,
            safe: false,
            checks: Checks::Off,
            debug: DebugInfo::default(),
            warnings: WarningOptions::default(),
            verify_ir: false,
            keep_ir: false,
            nvidia_derivatives: false,
        }
    }
}

impl Options {
    /// DXC's defaults: its conventions, Vulkan 1.0, and register numbers as binding numbers.
    pub fn dxc() -> Self {
        let mut options =
            Self { conventions: Conventions::Dxc, target: Target::Vulkan1_0, ..Self::default() };
        options.bindings.numbering = RegisterNumbering::Plain;
        options.bindings.allow_collisions = true;
        options.bindings.allow_unassigned = true;
        options
    }

    /// The rules for buffers that are in force, so never [`LayoutRules::Conventional`].
    pub fn layout_rules(&self) -> LayoutRules {
        match (self.layout, self.conventions) {
            (LayoutRules::Conventional, Conventions::Direct3d) => LayoutRules::DirectX,
            (LayoutRules::Conventional, Conventions::Dxc) => LayoutRules::Relaxed,
            (chosen, _) => chosen,
        }
    }

    /// Whether one of Direct3D's conventions holds, given the option that can override it.
    pub(crate) fn follows_direct3d(&self, option: Option<bool>) -> bool {
        option.unwrap_or(self.conventions == Conventions::Direct3d)
    }

    /// Whether the shader's behaviour is defined for every input.
    pub(crate) fn is_safe(&self) -> bool {
        self.safe || self.checks == Checks::On
    }

    /// Whether those of Direct3D's conventions hold too which wgpu cannot express.
    pub(crate) fn is_direct3d_on_vulkan(&self) -> bool {
        self.conventions == Conventions::Direct3d && self.target != Target::Wgpu
    }

    /// Whether it is defined at least where Direct3D defines it: for resources and arithmetic.
    pub(crate) fn is_guarded(&self) -> bool {
        self.is_safe() || self.conventions == Conventions::Direct3d
    }
}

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
    /// The part of SPIR-V 1.3 that wgpu translates correctly for all its platforms.
    Wgpu,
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

impl Target {
    /// The SPIR-V version, as major and minor.
    pub fn spirv_version(self) -> (u8, u8) {
        match self {
            Self::Vulkan1_0 => (1, 0),
            Self::Vulkan1_1 | Self::Wgpu => (1, 3),
            Self::Vulkan1_1Spirv1_4 => (1, 4),
            Self::Vulkan1_2 | Self::Universal1_5 => (1, 5),
            Self::Vulkan1_3 | Self::Vulkan1_4 => (1, 6),
        }
    }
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

/// How resources get their sets and bindings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindingOptions {
    /// Where each class of register starts, unless a shift says otherwise.
    pub numbering: RegisterNumbering,
    /// Amounts added to register numbers. The last one that applies wins.
    pub shifts: Vec<RegisterShift>,
    /// Whether shifts also apply to resources without a `register`.
    pub shift_implicit: bool,
    /// The place of each register. If there are any, every resource must have one.
    pub registers: Vec<(Register, Slot)>,
    /// The set of resources that name no space.
    pub default_set: u32,
    /// The place of `$Globals`.
    pub globals: Option<Slot>,
    /// The place of `ResourceDescriptorHeap`.
    pub resource_heap: Option<Slot>,
    /// The place of `SamplerDescriptorHeap`.
    pub sampler_heap: Option<Slot>,
    /// The place of the counters of buffers from `ResourceDescriptorHeap`.
    pub counter_heap: Option<Slot>,
    /// The place of the report buffer of a checked shader, instead of binding 999 of set 0. In
    /// each set, the binding before it is that of the descriptor table.
    pub reports: Option<Slot>,
    /// Whether each element of a resource array has a binding of its own.
    pub flatten_arrays: bool,
    /// Whether unused resources stay in the module.
    pub preserve_unused: bool,
    /// Whether registers of different classes may land on one binding without an error.
    pub allow_collisions: bool,
    /// Whether, under DXC's conventions, using a resource variable that nothing was assigned to is
    /// only a warning, because DXC compiles it.
    pub allow_unassigned: bool,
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

/// How stage inputs and outputs are numbered and adjusted. `None` follows the [`Conventions`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageIoOptions {
    /// Whether locations follow the semantics' alphabetical order instead of the declarations'.
    pub alphabetical: bool,
    /// Whether `SV_Position.y` is negated, by the last stage before the rasterizer.
    pub invert_y: bool,
    /// Whether a pixel shader's `SV_Position.w` is `w`, as in Direct3D, instead of `1 / w`.
    pub dx_position_w: Option<bool>,
    /// Whether `SV_VertexID` leaves out the draw's base vertex.
    pub subtract_base_vertex: Option<bool>,
    /// Whether `SV_InstanceID` leaves out the draw's first instance.
    pub subtract_base_instance: Option<bool>,
    /// Whether unused inputs and outputs stay in the module.
    pub preserve_unused: bool,
    /// The stages that the entry points must meet.
    #[doc(hidden)]
    pub linking: crate::link::Linking,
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
