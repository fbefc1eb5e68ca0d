//! The capabilities and extensions that a module's contents need.
//!
//! Invariant: each is declared once, and what the target or `Options::extensions` rules out is an
//! error at the code that needs it.

use super::Writer;
use super::words::{Section, built_in};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Operands};
use crate::{Interface, Stage};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op};

/// A SPIR-V version that no target has, for extensions that never became part of the core.
const NEVER: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Required {
    capabilities: Vec<u32>,
    extensions: Vec<String>,
}

impl Required {
    pub(super) fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&(capability as u32))
    }

    fn add_extension(&mut self, name: &str) {
        if !self.extensions.iter().any(|known| known == name) {
            self.extensions.push(name.to_owned());
        }
    }

    pub(super) fn write(&self, out: &mut Section) {
        self.capabilities.iter().for_each(|&capability| out.add(Op::Capability, &[capability]));
        self.extensions.iter().for_each(|name| out.add_text(Op::Extension, &[], name));
    }

    pub(super) fn describe(self, interface: &mut Interface) {
        let name = |&number: &u32| match Capability::from_u32(number) {
            Some(capability) => format!("{capability:?}"),
            None => number.to_string(),
        };
        interface.capabilities = self.capabilities.iter().map(name).collect();
        interface.extensions = self.extensions;
    }
}

/// The extension that brings a capability, and the minor SPIR-V version that no longer needs it.
fn extension_of(capability: Capability) -> Option<(&'static str, u8)> {
    use Capability::*;
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", 5)
        }
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        SignedZeroInfNanPreserve | DenormPreserve | DenormFlushToZero => {
            ("SPV_KHR_float_controls", 4)
        }
        // The validation layer's copy of `spirv-val` does not know that this became core too.
        InputAttachmentArrayDynamicIndexing => ("SPV_EXT_descriptor_indexing", NEVER),
        ShaderNonUniform
        | RuntimeDescriptorArray
        | StorageTexelBufferArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing => ("SPV_EXT_descriptor_indexing", 5),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", 5),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        DotProduct => ("SPV_KHR_integer_dot_product", 6),
        AtomicFloat16AddEXT => ("SPV_EXT_shader_atomic_float16_add", NEVER),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", NEVER),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            ("SPV_EXT_shader_atomic_float_min_max", NEVER)
        }
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentDensityEXT => ("SPV_EXT_fragment_invocation_density", NEVER),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", NEVER),
        FragmentShaderPixelInterlockEXT
        | FragmentShaderSampleInterlockEXT
        | FragmentShaderShadingRateInterlockEXT => ("SPV_EXT_fragment_shader_interlock", NEVER),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", NEVER),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        QuadControlKHR => ("SPV_KHR_quad_control", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", NEVER),
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        ShaderViewportMaskNV => ("SPV_NV_viewport_array2", NEVER),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER),
        _ => return None,
    })
}

/// The oldest minor SPIR-V version that can have a capability, what it is for, and the target to ask for.
fn minimum_version(capability: Capability) -> Option<(u8, &'static str, &'static str)> {
    match capability {
        Capability::GroupNonUniform => Some((3, "wave operations", "vulkan1.1")),
        Capability::VulkanMemoryModel => Some((3, "the Vulkan memory model", "vulkan1.1")),
        Capability::RayTracingKHR => Some((4, "ray tracing", "vulkan1.2")),
        Capability::MeshShadingEXT => Some((4, "mesh and amplification shaders", "vulkan1.2")),
        _ => None,
    }
}

/// What an instruction needs, beyond `GroupNonUniform` for the wave operations.
fn capability_of(op: Op) -> Option<Capability> {
    use Capability::*;
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    Some(match op {
        _ if within(Op::DPdxFine, Op::FwidthCoarse) => DerivativeControl,
        _ if within(Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual) => GroupNonUniformVote,
        _ if within(Op::GroupNonUniformBroadcast, Op::GroupNonUniformBallotFindMSB) => {
            GroupNonUniformBallot
        }
        _ if within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => {
            GroupNonUniformArithmetic
        }
        Op::GroupNonUniformElect => GroupNonUniform,
        Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor => GroupNonUniformShuffle,
        Op::GroupNonUniformShuffleUp | Op::GroupNonUniformShuffleDown => {
            GroupNonUniformShuffleRelative
        }
        Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => GroupNonUniformQuad,
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => QuadControlKHR,
        Op::GroupNonUniformPartitionEXT => GroupNonUniformPartitionedEXT,
        Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT => DemoteToHelperInvocation,
        Op::ImageSparseTexelsResident => SparseResidency,
        Op::ReadClockKHR => ShaderClockKHR,
        Op::SDot | Op::UDot => DotProduct,
        _ => return None,
    })
}

impl Writer<'_> {
    /// Declares what every module has, and what the source asks for by attribute.
    pub(super) fn declare_requested(&mut self) {
        self.require(Capability::Shader);
        self.module.extensions.iter().for_each(|name| self.required.add_extension(name));
        for &number in &self.module.capabilities {
            match Capability::from_u32(number) {
                // These follow from the types in use.
                Some(
                    Capability::Int16
                    | Capability::Int64
                    | Capability::Float16
                    | Capability::Float64,
                ) => {}
                Some(capability) => self.require(capability),
                None => self.required.capabilities.push(number),
            }
        }
    }

    pub(super) fn require(&mut self, capability: Capability) {
        if !self.required.has(capability) {
            self.required.capabilities.push(capability as u32);
        }
        self.refuse_forerunner(capability);
        if let Some((minor, feature, target)) = minimum_version(capability)
            && self.version < (1, minor)
        {
            let text = format!("the target's SPIR-V 1.{} is too old for {feature}", self.version.1);
            let help = format!("target `{target}` or later: `-fspv-target-env={target}`");
            self.report(Diagnostic::error(self.span, text).help(help));
        }
        if let Some((extension, core_since)) = extension_of(capability) {
            self.require_extension_before(core_since, extension);
        }
    }

    /// A list of extensions that has only a vendor's forerunner of a feature asks for that one.
    fn refuse_forerunner(&mut self, capability: Capability) {
        let (old, new) = match capability {
            Capability::RayTracingKHR => ("SPV_NV_ray_tracing", "SPV_KHR_ray_tracing"),
            Capability::MeshShadingEXT => ("SPV_NV_mesh_shader", "SPV_EXT_mesh_shader"),
            _ => return,
        };
        if self.options.allows_extension(old) && !self.options.allows_extension(new) {
            let error = Diagnostic::error(self.span, format!("`{old}` is not supported"));
            self.report(
                error.help(format!("use `-fspv-extension={new}` and the target `vulkan1.2`")),
            );
        }
    }

    /// Requires an extension that became part of SPIR-V 1.`minor`.
    pub(super) fn require_extension_before(&mut self, minor: u8, name: &str) {
        if self.version < (1, minor) {
            self.require_extension(name);
        }
    }

    pub(super) fn require_extension(&mut self, name: &str) {
        if self.required.extensions.iter().any(|known| known == name) {
            return;
        }
        if !self.options.allows_extension(name) {
            let text = format!("this needs the extension `{name}`, which is not allowed");
            let help = format!("allow it with `-fspv-extension={name}`");
            self.report(Diagnostic::error(self.span, text).help(help));
        }
        self.required.add_extension(name);
    }

    pub(super) fn require_for_type(&mut self, opcode: u32, operands: &[u32]) {
        self.require(match (Op::from_u32(opcode), operands) {
            (Some(Op::TypeInt), [8, _]) => Capability::Int8,
            (Some(Op::TypeInt), [16, _]) => Capability::Int16,
            (Some(Op::TypeInt), [64, _]) => Capability::Int64,
            (Some(Op::TypeFloat), [16]) => Capability::Float16,
            (Some(Op::TypeFloat), [64]) => Capability::Float64,
            _ => return,
        });
    }

    /// `operands` are the instruction's words after its result.
    pub(super) fn require_for_instruction(&mut self, op: Op, operands: &[u32]) {
        if op == Op::TerminateInvocation {
            self.require_extension_before(6, "SPV_KHR_terminate_invocation");
        }
        let Some(mut capability) = capability_of(op) else { return };
        if capability == Capability::GroupNonUniformArithmetic {
            capability = match operands.get(1).copied().unwrap_or(0) {
                0..=2 => capability,
                3 => Capability::GroupNonUniformClustered,
                _ => Capability::GroupNonUniformPartitionedEXT,
            };
        }
        let waves = Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;
        match capability {
            Capability::DotProduct => self.require(Capability::DotProductInput4x8BitPacked),
            Capability::GroupNonUniformPartitionedEXT | Capability::QuadControlKHR => {
                self.require(Capability::GroupNonUniform);
            }
            _ if waves.contains(&(capability as u32)) => self.require(Capability::GroupNonUniform),
            _ => {}
        }
        self.require(capability);
    }

    pub(super) fn require_for_decoration(&mut self, decoration: &ir::Decoration) {
        const HLSL: &str = "SPV_GOOGLE_hlsl_functionality1";
        match decoration.operands {
            Operands::Literals(_) => {}
            Operands::Ids(_) => self.require_extension_before(2, HLSL),
            Operands::Strings(_) => self.require_extension_before(4, HLSL),
        }
        match Decoration::from_u32(decoration.kind) {
            Some(Decoration::BuiltIn) => {
                if let Some(built_in) = built_in(std::slice::from_ref(decoration)) {
                    self.require_for_built_in(built_in);
                }
            }
            Some(Decoration::Sample) => self.require(Capability::SampleRateShading),
            Some(Decoration::PerVertexKHR) => self.require(Capability::FragmentBarycentricKHR),
            Some(Decoration::PerPrimitiveEXT) => self.require(Capability::MeshShadingEXT),
            Some(Decoration::CounterBuffer) => self.require_extension_before(4, HLSL),
            Some(Decoration::UserTypeGOOGLE) => self.require_extension("SPV_GOOGLE_user_type"),
            _ => {}
        }
    }

    fn require_for_built_in(&mut self, built_in: BuiltIn) {
        use BuiltIn::*;
        let before_geometry = matches!(self.stage, Stage::Vertex | Stage::Hull | Stage::Domain);
        let capability = match built_in {
            ClipDistance => Capability::ClipDistance,
            CullDistance => Capability::CullDistance,
            PointSize if self.stage == Stage::Geometry => Capability::GeometryPointSize,
            PointSize if matches!(self.stage, Stage::Hull | Stage::Domain) => {
                Capability::TessellationPointSize
            }
            Layer | ViewportIndex if self.stage == Stage::Mesh => return,
            Layer if before_geometry && self.version >= (1, 5) => Capability::ShaderLayer,
            ViewportIndex if before_geometry && self.version >= (1, 5) => {
                Capability::ShaderViewportIndex
            }
            Layer | ViewportIndex if before_geometry => Capability::ShaderViewportIndexLayerEXT,
            Layer => Capability::Geometry,
            ViewportIndex => Capability::MultiViewport,
            PrimitiveId if self.stage == Stage::Pixel => Capability::Geometry,
            SampleId | SamplePosition => Capability::SampleRateShading,
            BaseVertex | BaseInstance | DrawIndex => Capability::DrawParameters,
            ViewIndex => Capability::MultiView,
            DeviceIndex => Capability::DeviceGroup,
            SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId => {
                Capability::GroupNonUniform
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                self.require(Capability::GroupNonUniform);
                Capability::GroupNonUniformBallot
            }
            BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
            FragStencilRefEXT => Capability::StencilExportEXT,
            FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
            FragSizeEXT | FragInvocationCountEXT => Capability::FragmentDensityEXT,
            ShadingRateKHR | PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
            ViewportMaskNV => Capability::ShaderViewportMaskNV,
            _ => return,
        };
        self.require(capability);
    }

    pub(super) fn require_for_mode(&mut self, mode: u32) {
        use ExecutionMode::*;
        const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";
        let Some(mode) = ExecutionMode::from_u32(mode) else { return };
        let capability = match mode {
            PostDepthCoverage => Capability::SampleMaskPostDepthCoverage,
            SignedZeroInfNanPreserve => Capability::SignedZeroInfNanPreserve,
            DenormPreserve => Capability::DenormPreserve,
            DenormFlushToZero => Capability::DenormFlushToZero,
            StencilRefReplacingEXT => Capability::StencilExportEXT,
            RequireFullQuadsKHR | QuadDerivativesKHR => Capability::QuadControlKHR,
            PixelInterlockOrderedEXT => Capability::FragmentShaderPixelInterlockEXT,
            SampleInterlockOrderedEXT => Capability::FragmentShaderSampleInterlockEXT,
            ShadingRateInterlockOrderedEXT => Capability::FragmentShaderShadingRateInterlockEXT,
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => {
                self.require_compute_derivatives();
                if mode == DerivativeGroupQuadsKHR {
                    Capability::ComputeDerivativeGroupQuadsKHR
                } else {
                    Capability::ComputeDerivativeGroupLinearKHR
                }
            }
            StencilRefUnchangedFrontAMD
            | StencilRefGreaterFrontAMD
            | StencilRefLessFrontAMD
            | StencilRefUnchangedBackAMD
            | StencilRefGreaterBackAMD
            | StencilRefLessBackAMD => {
                self.require_extension(EARLY_AND_LATE);
                Capability::StencilExportEXT
            }
            EarlyAndLateFragmentTestsAMD => return self.require_extension(EARLY_AND_LATE),
            MaximallyReconvergesKHR => {
                return self.require_extension("SPV_KHR_maximal_reconvergence");
            }
            _ => return,
        };
        self.require(capability);
    }

    fn require_compute_derivatives(&mut self) {
        const KHR: &str = "SPV_KHR_compute_shader_derivatives";
        const NV: &str = "SPV_NV_compute_shader_derivatives";
        let only_nv = !self.options.allows_extension(KHR) && self.options.allows_extension(NV);
        let is_nv = only_nv || self.options.nvidia_derivatives && self.stage == Stage::Compute;
        self.require_extension(if is_nv { NV } else { KHR });
    }
}

impl crate::Options {
    /// Whether [`Self::extensions`] lets a module use the SPIR-V extension `name`.
    pub(crate) fn allows_extension(&self, name: &str) -> bool {
        let allows = |allowed: &String| {
            allowed.eq_ignore_ascii_case(name) || allowed == "KHR" && name.starts_with("SPV_KHR_")
        };
        self.extensions.is_empty() || self.extensions.iter().any(allows)
    }
}
