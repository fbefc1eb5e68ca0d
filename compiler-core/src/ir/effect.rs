//! What the optimizer may do with each instruction.
//!
//! Invariant: an instruction that is not known here stays where it is.

use super::{ImageOp, ImageParts, Module, Op};
use crate::ops::Effect;

fn image_effect(op: ImageOp, parts: ImageParts) -> Effect {
    match op {
        ImageOp::Sample if parts.has_level() => Effect::Pure,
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
            Self::Unary(_)
            | Self::Binary(_)
            | Self::Select
            | Self::Convert
            | Self::Bitcast
            | Self::Construct
            | Self::Extract(_)
            | Self::Insert(_)
            | Self::ExtractDynamic
            | Self::Shuffle(_)
            | Self::Blend(_)
            | Self::Element(..)
            | Self::Access
            | Self::Resource(_)
            | Self::Contents
            | Self::Counter
            | Self::BufferLength
            | Self::Dereference(..)
            | Self::NonUniform
            | Self::Chosen
            | Self::Changed => Effect::Pure,
            Self::Variable | Self::Load => Effect::Read,
            Self::Primop(op) => op.row().effect,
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
