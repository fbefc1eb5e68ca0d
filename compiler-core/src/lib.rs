//! An HLSL to SPIR-V and WGSL compiler: source text in; code, an [`Interface`] and diagnostics out.
//!
//! Invariant: the output depends only on the [`Options`] and on the bytes that [`Files`] returns.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// In dependency order: each module uses only those before it.

mod cow;
mod handle;
mod hash;
mod limits;
mod options;
mod sort;
mod stopwatch;
mod symbol;
mod target;
mod thread;

mod source;

mod diagnostic;

mod capability;
mod format;
mod ops;
mod peers;
mod sites;

mod preprocess;

mod syntax;

mod sema;

#[doc(hidden)]
pub mod link;

mod ir;
mod spirv_numbers;

mod layout;

mod lower;

mod passes;

pub mod interface;

mod emit;
mod wgsl;

#[doc(hidden)]
pub mod device;

mod prefix;

mod analysis;
mod batch;
mod compile;
mod preprocessed;

#[doc(hidden)]
pub mod stored;

#[cfg(feature = "cpu")]
#[doc(hidden)]
pub mod cpu;

#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;

#[cfg(feature = "reflect")]
mod reflect;

pub use batch::Batch;
pub use capability::Capability;
pub use compile::{Compiled, Failure, Module, Wgsl, compile, compile_once};
pub use diagnostic::{Fix, Help, Label, Message, Reader, Severity};
pub use format::{Encoding, Format, FormatInfo, StorageSupport};
pub use interface::Interface;
pub use options::*;
pub use peers::{Peers, Traits};
pub use preprocessed::{Preprocessed, preprocess};
#[cfg(feature = "reflect")]
pub use reflect::{InvalidModule, disassemble, reflect, reflection_json, spirv_words};
pub use source::{DiskFiles, Files, Location};
pub use wgsl::OverrideKeys;
#[doc(hidden)]
pub use {
    analysis::{Analysis, CURSOR, Cursor, Request, analyze},
    sema::Referent,
    thread::with_large_stack,
};
