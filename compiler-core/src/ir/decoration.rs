//! What is said of a variable or a member besides its type.
//!
//! Invariant: `Decoration::Inline` holds only what has no other variant.

use super::Value;
use crate::ops::BuiltIn;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Decoration {
    BuiltIn(BuiltIn),
    Location(u32),
    /// Which of the two sources of blending an output is.
    BlendIndex(u32),
    Stream(u32),
    /// The index of a subpass input.
    Attachment(u32),
    Flat,
    Centroid,
    Sample,
    NoPerspective,
    PerVertex,
    PerPrimitive,
    Patch,
    /// It has minimum precision.
    Relaxed,
    Coherent,
    Volatile,
    ReadOnly,
    WriteOnly,
    /// Another global is at its binding.
    Aliased,
    /// In WGSL the integers in it are of an atomic type.
    Atomic,
    /// For reflection: its semantic, and its type as HLSL spells it.
    Semantic(String),
    UserType(String),
    Inline(Annotation),
}

/// A decoration or an execution mode, as SPIR-V numbers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Annotation {
    pub number: u32,
    pub operands: Operands,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Operands {
    Literals(Vec<u32>),
    /// Constants, specialization constants and globals.
    Ids(Vec<Value>),
    Strings(Vec<String>),
}

/// What a declaration says of the resources that pass through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Qualifier {
    Coherent,
    Volatile,
}

impl From<Qualifier> for Decoration {
    fn from(qualifier: Qualifier) -> Self {
        match qualifier {
            Qualifier::Coherent => Self::Coherent,
            Qualifier::Volatile => Self::Volatile,
        }
    }
}
