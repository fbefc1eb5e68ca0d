//! What a checked shader's reports mean.
//!
//! Invariant: a record names its module by [`Sites::id`] and its site by position, so the report
//! buffer holds only numbers.

use crate::ops::ScalarType;
use crate::{Location, Slot, Stage};

/// The places in one module that can write a record to the report buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sites {
    /// What tells this module's records from those of others in the same buffer.
    pub id: u32,
    /// The sites, in the order of their numbers.
    pub sites: Vec<Site>,
}

impl Sites {
    /// The name of the report buffer's binding.
    pub const REPORTS: &str = "$Reports";
    /// The name of the binding of a set's descriptor table.
    pub const TABLE: &str = "$DescriptorTable";
}

/// One place that can write a record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The name of the entry point.
    pub entry_point: String,
    /// Its stage.
    pub stage: Stage,
    /// The place in the source, and then each call that leads there, innermost first. A file
    /// is named from the main file's folder, or else without its own.
    pub locations: Vec<Location>,
    /// What a record from here means.
    pub event: Event,
}

/// What a record means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// An access was out of range.
    Fault(Fault),
    /// This `assert` failed.
    Assertion(String),
    /// A `printf` ran, with this format and with arguments of these scalars and sizes.
    Print(String, Vec<(ScalarType, u8)>),
}

/// An access that is out of range. Its record holds the descriptor's index if `in_array`, `axes`
/// words of index, as many of limit, and the offset in bytes if `has_offset`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What the shader tried.
    pub verb: Verb,
    /// What the index counts.
    pub bound: Bound,
    /// What is indexed, as the source spells it.
    pub name: String,
    /// The descriptor that it is reached through.
    pub slot: Option<Slot>,
    /// Whether that is an element of an array.
    pub in_array: bool,
    /// The components of the index.
    pub axes: u8,
    /// Whether the access is to a buffer.
    pub has_offset: bool,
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
