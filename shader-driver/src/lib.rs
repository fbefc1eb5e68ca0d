//! Whole programs: their files, permutations and libraries, compiled so that their stages meet, and
//! compiled again while they run. It is the one driver behind the macro and `build.rs`, and is internal
//! to them.
//!
//! Invariant: it writes no file, and reads them only through [`sources`].

#![forbid(unsafe_code)]

// In dependency order: each module uses only those before it.

pub mod error;
pub mod jobs;
pub mod permutation;
pub mod sources;

pub mod unit;

pub mod link;
mod peers;

pub mod plan;

pub mod libraries;
pub mod recipe;
pub mod record;

#[cfg(feature = "call")]
pub mod call;
#[cfg(feature = "cpu")]
pub mod cpu;
#[cfg(feature = "reload")]
pub mod reload;
