//! The tables that give records their meaning. Generated code holds them as `CHECKS`.
//!
//! Invariant: a site's place in its [`Sites`] is the number that its records carry.

use crate::Stage;

/// The places in one SPIR-V module that can report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sites {
    pub(super) id: u32,
    pub(super) sites: &'static [Site],
}

impl Sites {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(id: u32, sites: &'static [Site]) -> Self {
        Self { id, sites }
    }
}

/// One place that can report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The name of the entry point.
    pub entry_point: &'static str,
    /// Its stage.
    pub stage: Stage,
    /// The place in the source, and then each call that leads there, innermost first.
    pub locations: &'static [Location],
    /// What a report from here means.
    pub event: Event,
}

impl Site {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        entry_point: &'static str,
        stage: Stage,
        locations: &'static [Location],
        event: Event,
    ) -> Self {
        Self { entry_point, stage, locations, event }
    }
}

/// A place in an HLSL file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's name.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

/// What happens at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// An access is out of range.
    Fault(Fault),
    /// This `assert` fails.
    Assertion(&'static str),
    /// A `printf` runs, with this format and these kinds and numbers of components.
    Print(&'static str, &'static [(Argument, u8)]),
}

/// How a component of an argument of `printf` is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A signed integer of up to 32 bits.
    I32,
    /// An unsigned integer of up to 32 bits, or a `bool`.
    U32,
    /// A float of up to 32 bits.
    F32,
    /// An `int64_t`.
    I64,
    /// A `uint64_t`.
    U64,
    /// A `double`.
    F64,
}

/// An access that can be out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What the shader tries.
    pub verb: Verb,
    /// What the index counts.
    pub bound: Bound,
    /// What is indexed, as the source spells it.
    pub name: &'static str,
    /// The set and binding that it is reached through.
    pub slot: Option<(u32, u32)>,
    /// The components of the index.
    pub axes: u8,
    pub(super) in_array: bool,
    pub(super) has_offset: bool,
}

impl Fault {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        (verb, bound): (Verb, Bound),
        name: &'static str,
        slot: Option<(u32, u32)>,
        axes: u8,
        (in_array, has_offset): (bool, bool),
    ) -> Self {
        Self { verb, bound, name, slot, axes, in_array, has_offset }
    }
}

/// What an access does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verb {
    /// It loads, samples or queries.
    Read,
    /// It stores.
    Write,
    /// It is an atomic operation.
    Atomic,
    /// It passes the place to a function, or calls its method.
    Use,
}

/// What an index counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// The elements of an array.
    Array,
    /// The components of a vector.
    Vector,
    /// The rows of a matrix.
    Matrix,
    /// The elements of a structured or texel buffer.
    Buffer,
    /// The words of a byte-address buffer.
    Words,
    /// The bytes of a uniform buffer; the index is that of the last one touched.
    Bytes,
    /// The texels of an image.
    Texels,
    /// The levels of an image.
    Levels,
    /// The samples of an image.
    Samples,
    /// The descriptors of an array.
    Descriptors,
    /// The descriptors that the host has written.
    Written,
    /// The lanes of a wave.
    Lanes,
}
