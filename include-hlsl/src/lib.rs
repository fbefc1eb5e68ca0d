//! HLSL compiled at build time, with typed Rust bindings.
//!
//! [`include_hlsl!`] compiles a shader with a compiler that is written in Rust, and defines a module
//! with its SPIR-V or WGSL, its bindings and structs that have exactly the bytes of its buffers.
//!
//! ```hlsl
#![doc = include_str!("../tests/shaders/blur.hlsl")]
//! ```
//!
//! ```
//! include_hlsl::include_hlsl!("tests/shaders/blur.hlsl"); // defines `mod blur`
//!
//! let words: &'static [u32] = blur::main::SPIRV;
//! assert_eq!(words[0], 0x0723_0203);
//! assert_eq!(blur::main::workgroups_for([100, 50, 1]), [13, 7, 1]);
//!
//! let params = blur::Params::new([1.0, 0.0], 2.0, true);
//! let upload: &[u8] = include_hlsl::bytemuck::bytes_of(&params);
//! assert_eq!(upload.len(), 16);
//!
//! let names: Vec<_> = blur::set0::BINDINGS.iter().map(|binding| binding.name).collect();
//! assert_eq!(names, ["source", "linearClamp", "target"]);
//! ```
//!
//! The types of this crate are the ones that generated code uses. For a folder of shaders, shared
//! headers and permutations, use the crate `shader-build` in `build.rs`.

#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod api;
#[cfg(feature = "alloc")]
mod binding_table;
pub mod checks;
#[cfg(feature = "cpu")]
pub mod cpu;
mod data;
mod formats;
mod half;
pub mod heap;
mod macros;
mod own_types;
mod pipeline;
mod references;
mod reload;
mod requirements;
#[cfg(feature = "serde")]
mod serde;
mod stage;
pub mod video;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[cfg(feature = "alloc")]
pub use binding_table::{BindingTable, GroupSizes, Region};
pub use bytemuck;
pub use data::{Bool32, Padded, Rows, transpose};
pub use formats::{FloatFormat, SintFormat, UintFormat};
pub use half::F16;
pub use macros::*;
pub use pipeline::{Binding, BindingKind, Count, PushConstants, SpecEntry};
pub use references::{Address, Content, Handle, TypedBuffer};
pub use reload::ReloadError;
pub use requirements::{Requirements, WaveSize};
pub use stage::{Stage, StageVariable, Stages, VertexAttribute, VertexBuffer};
