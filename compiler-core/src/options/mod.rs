//! What a compilation can be asked for.
//!
//! Invariant: an option is one row here. The row gives its field, its default and its part of the cache
//! key; each example after those gives a name in the macro, a flag, and a row of the manual.

mod flags;
mod libraries;
#[doc(hidden)]
pub mod settings;
mod spellings;
mod values;

use crate::Peers;
use crate::link::Linking;
#[doc(hidden)]
pub use libraries::{Libraries, Library};
use std::path::PathBuf;
pub use values::*;

crate::options! {
    /// The settings of one compilation. The default is what `include_hlsl!` uses.
    pub struct Options {
        /// The entry points, each with its stage where that cannot be inferred. As a library, all
        /// `[shader("...")]` functions go into one module.
        entry_points: EntryPoints = EntryPoints::Discover, "entry = { vs = vertex, ps }", "library";
        /// Macros. One without a value is `1`.
        defines: Vec<(String, String)> = Vec::new(), "defines = { N = 4, FAST }" by spellings::defines;
        /// Folders that `#include` searches.
        include_dirs: Vec<PathBuf> = Vec::new(), r#"include = ["lib"]"#;
        /// The Vulkan version, which decides the SPIR-V version.
        target: Target = Target::Vulkan1_2, r#"vulkan = "1.3""#;
        /// The shader model, which decides the intrinsics that are allowed.
        shader_model: ShaderModel = ShaderModel::NEWEST, r#"shader_model = "6.6""#;
        /// The version of HLSL.
        language: Language = Language::Hlsl2021, r#"language = "202x""#;
        /// Whose rules hold where Direct3D and DXC's SPIR-V differ.
        conventions: Conventions = Conventions::Direct3d, "conventions = dxc";
        /// The device has `robustness2`, so the guards that it makes needless are left out.
        robust_device: bool = false, "robust_device";
        /// The rules for offsets and strides in buffers.
        layout: LayoutRules = LayoutRules::Conventional, "layout = scalar";
        /// The order of matrices that name none.
        matrix_order: MatrixOrder = MatrixOrder::ColumnMajor, "matrix_order = row_major";
        /// Matrices in byte-address buffers are stored row by row.
        legacy_buffer_matrix_order: bool = false, "legacy_buffer_matrix_order";
        /// A macro's arguments are expanded before `##` joins them, as FXC does it.
        legacy_macro_expansion: bool = false, "legacy_macro_expansion";
        /// `half` and the minimum-precision types have 16 bits.
        enable_16bit_types: bool = false, "enable_16bit_types";
        /// How resources get their sets and bindings.
        bindings: BindingOptions = BindingOptions::default() => Table;
        /// Storage images and texel buffers, each with a format as in `vk::image_format`, which it overrides.
        image_formats: Vec<(String, String)> = Vec::new(), "image_formats = { target = rgba8 }";
        /// Whether a storage image that names no format takes any view.
        unknown_image_format: Option<bool> = None, "unknown_image_format = false";
        /// Textures that hold video frames, which wgpu calls external.
        external_textures: Vec<String> = Vec::new(), "external_textures = [frame]";
        /// Structs to describe and generate though no buffer, load or address has them.
        exported_structs: Vec<String> = Vec::new(), "export = [Node]";
        /// How stage inputs and outputs are numbered and adjusted.
        stage_io: StageIoOptions = StageIoOptions::default() => Table;
        /// Whether more is done than makes the module legal.
        optimize: bool = true, "optimize = false";
        /// All float arithmetic is `precise`.
        ieee_strict: bool = false, "ieee_strict";
        /// The shader promises that no float is NaN or infinite.
        finite_math_only: bool = false, "finite_math_only";
        /// What becomes of denormal 32-bit floats.
        denormals: Denormals = Denormals::Any, "denormals = preserve";
        /// The Vulkan memory model is used instead of GLSL's.
        vulkan_memory_model: bool = false, "vulkan_memory_model";
        /// Entry points ask for maximal reconvergence.
        maximal_reconvergence: bool = false, "maximal_reconvergence";
        /// The only SPIR-V extensions that may be used; `KHR` stands for all of Khronos's.
        extensions: Vec<String> = Vec::new(), "extensions = [KHR, SPV_EXT_mesh_shader]";
        /// The name that a single entry point has in its module, instead of its function's.
        entry_point_name: Option<String> = None, "entry_point_name = main";
        /// Semantics and HLSL's names of types are recorded in the module.
        reflection_decorations: bool = false, "reflection_decorations";
        /// Debug information: `lines`; `true` adds the source; `rich` adds types and variables.
        debug: DebugInfo = DebugInfo::default(), "debug = rich";
        /// Local arrays, descriptors and unset variables have defined results too.
        safe: bool = false, "safe";
        /// The shader reports its faults to the host. If idle, it only has the bindings for that.
        checks: Checks = Checks::Off, "checked";
        /// What becomes of the shader's warnings.
        warnings: WarningOptions = WarningOptions::default(), "warnings = deny";
        /// Whether to verify the IR between passes.
        verify_ir: bool = false;
        /// Whether [`Module::ir`](crate::Module::ir) gets the text of the final IR.
        keep_ir: bool = false;
        /// Whether the interface has the macros that stand for numbers.
        @hidden describes_macros: bool = false;
        /// Whether it has the functions that a test can call.
        @hidden describes_functions: bool = false;
        /// Whether the result is one module without code, which has every struct in every layout.
        @hidden declarations_only: bool = false;
        /// The folders of other crates that `#include` reaches.
        @hidden libraries: Libraries = Libraries::default();
        /// Whether derivatives outside pixel shaders use NVIDIA's extension, the only one in vulkano.
        @hidden nvidia_derivatives: bool = false;
        /// Whether a module for wgpu also gets the text for a browser.
        @hidden both_dialects: bool = false;
        /// What other shaders of the pipeline declare, for WGSL.
        @hidden peers: Peers = Peers::default();
    }

    /// How resources get their sets and bindings.
    pub struct BindingOptions {
        /// `apart` starts `b`, `t`, `s` and `u` registers at 0, 100, 200 and 300; `plain` all at 0.
        numbering: RegisterNumbering = RegisterNumbering::Apart, "registers = plain";
        /// Other starts for classes of register. The last one that applies wins.
        shifts: Vec<RegisterShift> = Vec::new(), "shifts = { t = 16, u = 32 }";
        /// Shifts also apply to resources without a `register`.
        shift_implicit: bool = false, "shift_implicit";
        /// The set and binding of each register. If there are any, every resource must have one.
        registers: Vec<(Register, Slot)> = Vec::new(), "bind_registers = { t0 = (0, 4), t0.space1 = (1, 0) }";
        /// The set of resources that name no space.
        default_set: u32 = 0, "default_set = 1";
        /// The set and binding of `$Globals`.
        globals: Option<Slot> = None, "globals_binding = (0, 9)";
        /// Those of `ResourceDescriptorHeap`.
        resource_heap: Option<Slot> = None, "resource_heap_binding = (1, 0)";
        /// Those of `SamplerDescriptorHeap`.
        sampler_heap: Option<Slot> = None, "sampler_heap_binding = (1, 1)";
        /// Those of the counters of buffers from the heap.
        counter_heap: Option<Slot> = None, "counter_heap_binding = (1, 2)";
        /// Whether the resources of the heap share one binding of mutable descriptors, or each kind has
        /// its own, or they are in a `native` heap. `by_kind` is the default with `api`.
        heap: Option<HeapLayout> = None, "heap = mutable";
        /// Those of a checked shader's reports, instead of `(0, 999)`. In each set, the binding before
        /// is that of the descriptor table.
        reports: Option<Slot> = None, "report_binding = (0, 63)";
        /// Each element of a resource array has a binding of its own.
        flatten_arrays: bool = false, "flatten_arrays";
        /// Unused resources stay in the module.
        preserve_unused: bool = false, "preserve_bindings";
        /// Registers of different classes may land on one binding.
        allow_collisions: bool = false, "allow_collisions";
        /// Whether a heap by kind also keeps shapes of textures apart, as WGSL must and vulkano demands.
        @hidden heap_by_type: bool = false;
        /// Whether, under DXC's conventions, using a resource variable that nothing was assigned to is
        /// only a warning, because DXC compiles it.
        @hidden allow_unassigned: bool = false;
    }

    /// How stage inputs and outputs are numbered and adjusted. `None` follows the [`Conventions`].
    pub struct StageIoOptions {
        /// `SV_Position.y` is negated, by the last stage before the rasterizer.
        invert_y: bool = false, "invert_y";
        /// Whether a pixel shader's `SV_Position.w` is `w`, and not `1 / w`.
        dx_position_w: Option<bool> = None, "dx_position_w = false";
        /// Whether `SV_VertexID` leaves out the draw's base vertex.
        subtract_base_vertex: Option<bool> = None, "subtract_base_vertex = false";
        /// Whether `SV_InstanceID` leaves out the draw's first instance.
        subtract_base_instance: Option<bool> = None, "subtract_base_instance = false";
        /// Locations follow the alphabetical order of semantics, not that of declarations.
        alphabetical: bool = false, "alphabetical_locations";
        /// Unused inputs and outputs stay in the module.
        preserve_unused: bool = false, "preserve_interface";
        /// The stages that the entry points must meet.
        @hidden linking: Linking = Linking::Together;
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

    /// Whether the output says which local variable each value is.
    pub(crate) fn notes_locals(&self) -> bool {
        self.debug.rich || self.abilities().writes_wgsl
    }

    /// Whether the shader's behaviour is defined for every input.
    pub(crate) fn is_safe(&self) -> bool {
        self.safe || self.checks == Checks::On
    }

    /// Whether it is defined at least where Direct3D defines it: for resources and arithmetic.
    pub(crate) fn is_guarded(&self) -> bool {
        self.is_safe() || self.conventions == Conventions::Direct3d
    }

    /// Whether the ids of vertices and instances leave out the draw's base, unless an option says.
    pub(crate) fn counts_from_zero(&self) -> bool {
        self.conventions == Conventions::Direct3d && self.abilities().has_draw_parameters
    }

    /// Whether helper lanes and samples behave as in Direct3D.
    pub(crate) fn has_direct3d_helpers(&self) -> bool {
        self.conventions == Conventions::Direct3d && self.abilities().has_helper_lanes
    }
}
