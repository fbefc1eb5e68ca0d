//! The capabilities and extensions that a module's contents need.
//!
//! Invariant: each is declared once, and what the target or `Options::extensions` rules out is an
//! error at the code that needs it.

use super::Writer;
use super::words::Section;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Operands};
use crate::{Capability, Stage};
use spirv::{BuiltIn, Decoration, ExecutionMode, Op};

#[derive(Default)]
pub(super) struct Required {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

impl Required {
    pub(super) fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    fn add_extension(&mut self, name: &str) {
        if !self.extensions.iter().any(|known| known == name) {
            self.extensions.push(name.to_owned());
        }
    }

    pub(super) fn write(&self, out: &mut Section) {
        self.capabilities.iter().for_each(|it| out.add(Op::Capability, &[it.number()]));
        self.extensions.iter().for_each(|name| out.add_text(Op::Extension, &[], name));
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
        for &capability in &self.module.capabilities {
            use Capability::{Float16, Float64, Int16, Int64};
            // These follow from the types in use.
            if !matches!(capability, Int16 | Int64 | Float16 | Float64) {
                self.require(capability);
            }
        }
    }

    pub(super) fn require(&mut self, capability: Capability) {
        let capability = self.forerunner(capability);
        if !self.required.has(capability) {
            self.required.capabilities.push(capability);
        }
        let row = capability.row();
        if let Some((minor, purpose)) = row.since.filter(|since| self.version < (1, since.0)) {
            let text = format!("the target's SPIR-V 1.{} is too old for {purpose}", self.version.1);
            let oldest = if minor <= 3 { "vulkan = 1.1" } else { "vulkan = 1.2" };
            self.report(
                Diagnostic::error(self.span, text).help_option("it takes at least", oldest),
            );
        }
        if let Some(extension) = row.extension {
            self.require_extension_before(row.core_in, extension);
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
            let option = format!("extensions = [{name}]");
            self.report(Diagnostic::error(self.span, text).help_option("allow it with", option));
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
        if capability == Capability::DotProduct {
            self.require(Capability::DotProductInput4x8BitPacked);
        } else if capability == Capability::QuadControlKHR || capability.row().waves.is_some() {
            self.require(Capability::GroupNonUniform);
        }
        self.require(capability);
    }

    pub(super) fn require_for_decoration(&mut self, decoration: &ir::Annotation) {
        const HLSL: &str = "SPV_GOOGLE_hlsl_functionality1";
        match decoration.operands {
            Operands::Literals(_) => {}
            Operands::Ids(_) => self.require_extension_before(2, HLSL),
            Operands::Strings(_) => self.require_extension_before(4, HLSL),
        }
        match Decoration::from_u32(decoration.number) {
            Some(Decoration::BuiltIn) => {
                if let Operands::Literals(words) = &decoration.operands
                    && let Some(built_in) = words.first().and_then(|&it| BuiltIn::from_u32(it))
                {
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
            RayGeometryIndexKHR if self.options.has_nvidia_rays() => {
                self.fail("`SPV_NV_ray_tracing` has no `GeometryIndex`");
                return;
            }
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
        let is_implied = self.vulkan_memory_model && name == "SPV_KHR_vulkan_memory_model";
        self.extensions.is_empty() || is_implied || self.extensions.iter().any(allows)
    }
}
