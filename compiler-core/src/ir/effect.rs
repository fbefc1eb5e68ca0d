//! What the optimizer may do with each instruction.
//!
//! Invariant: an instruction that is not known here stays where it is.

use super::{ImageOp, ImageParts, Module, Op};
use crate::ops::Effect;
use spirv::GlslStd450Op as Glsl;
use spirv::Op as Core;

/// Runs of opcodes, both ends included.
const CORE_EFFECTS: &[(Core, Core, Effect)] = &[
    (Core::VectorExtractDynamic, Core::Transpose, Effect::Pure),
    (Core::ConvertFToU, Core::BitCount, Effect::Pure),
    (Core::DPdx, Core::FwidthCoarse, Effect::Convergent),
    (Core::ImageSparseTexelsResident, Core::ImageSparseTexelsResident, Effect::Pure),
    (Core::GroupNonUniformElect, Core::GroupNonUniformQuadSwap, Effect::Convergent),
    (Core::GroupNonUniformQuadAllKHR, Core::GroupNonUniformQuadAnyKHR, Effect::Convergent),
    (Core::SDot, Core::SUDotAccSat, Effect::Pure),
    (Core::RayQueryGetIntersectionTypeKHR, Core::RayQueryGetIntersectionTypeKHR, Effect::Read),
    (Core::RayQueryGetRayTMinKHR, Core::RayQueryGetIntersectionWorldToObjectKHR, Effect::Read),
    (Core::IsHelperInvocationEXT, Core::IsHelperInvocationEXT, Effect::Read),
];

fn core_effect(opcode: Core) -> Effect {
    let mut row = 0;
    while row < CORE_EFFECTS.len() {
        let (first, last, effect) = CORE_EFFECTS[row];
        if first as u32 <= opcode as u32 && opcode as u32 <= last as u32 {
            return effect;
        }
        row += 1;
    }
    Effect::Write
}

fn image_effect(op: ImageOp, parts: ImageParts) -> Effect {
    match op {
        ImageOp::Sample if parts.has(ImageParts::LOD.with(ImageParts::GRAD)) => Effect::Pure,
        ImageOp::Sample | ImageOp::QueryLod => Effect::Convergent,
        ImageOp::Load => Effect::Read,
        ImageOp::Store => Effect::Write,
        _ => Effect::Pure,
    }
}

impl Op {
    /// Calls, constructs and terminators count as writes. A variable counts as a read: it may be
    /// removed, and never merged with another.
    #[inline]
    pub(crate) fn effect(self, module: &Module) -> Effect {
        match self {
            Self::Glsl(Glsl::Modf | Glsl::Frexp) => Effect::Write,
            Self::Glsl(
                Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset,
            ) => Effect::Convergent,
            Self::Unary(_)
            | Self::Binary(_)
            | Self::Select
            | Self::Convert
            | Self::Bitcast
            | Self::Glsl(_)
            | Self::Construct
            | Self::Extract(_)
            | Self::Insert(_)
            | Self::ExtractDynamic
            | Self::Shuffle(_)
            | Self::Access
            | Self::Resource(_)
            | Self::Contents
            | Self::Counter
            | Self::Length
            | Self::Dereference(..)
            | Self::NonUniform
            | Self::Chosen
            | Self::Changed => Effect::Pure,
            Self::Variable | Self::Load => Effect::Read,
            Self::Core(opcode) => core_effect(opcode),
            Self::Inline(id) => module.inline[id.index()].effect,
            Self::Image(op, parts) => image_effect(op, parts),
            _ => Effect::Write,
        }
    }

    #[inline(always)]
    pub(crate) const fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Exit(_)
                | Self::Continue(_)
                | Self::Repeat
                | Self::FallThrough
                | Self::Return
                | Self::Terminate(_)
                | Self::Unreachable
        )
    }

    /// The label of a construct, which is an instruction that owns blocks.
    #[inline(always)]
    pub(crate) const fn label(self) -> Option<super::Label> {
        match self {
            Self::If(label, ..)
            | Self::Loop(label, ..)
            | Self::Switch(label, ..)
            | Self::Scope(label, _) => Some(label),
            _ => None,
        }
    }
}
