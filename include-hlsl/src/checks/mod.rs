//! The reports of shaders that are compiled with `checked`.
//!
//! A checked shader appends a record to its report buffer for each access that is out of range, each
//! `assert` that fails and each `printf`. [`read`] turns the buffer's bytes into [`Report`]s:
//!
//! ```text
//! blur.hlsl:42:17: read of lights[130], but the buffer holds 128 elements (set 0, binding 101; thread 3,0,0 and 63 more)
//! ```
//!
//! With `api = ash` or `api = wgpu`, the generated `ReportBuffer` creates, reads and clears the
//! buffer. Any other host binds a storage buffer of at least [`HEADER_BYTES`] that starts as zeros,
//! and clears it by zeroing that many bytes again.

#[cfg(feature = "alloc")]
mod display;
#[cfg(feature = "alloc")]
pub(crate) mod print;
#[cfg(feature = "alloc")]
mod read;
mod site;
mod table;

#[cfg(feature = "alloc")]
pub use read::{Detail, Report, Reports, read};
pub use site::{Argument, Bound, Event, Fault, Location, Site, Sites, Verb};
pub use table::DescriptorTable;

/// The size of the counters at the start of a report buffer.
pub const HEADER_BYTES: usize = 8;

/// The size in bytes of a report buffer with room for so many records of faults. That of a `printf`
/// grows with its arguments.
#[must_use]
pub const fn buffer_size(records: u32) -> usize {
    const LONGEST_FAULT: usize = 48;
    (records as usize).saturating_mul(LONGEST_FAULT).saturating_add(HEADER_BYTES)
}
