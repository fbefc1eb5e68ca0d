//! Shader interfaces in; Rust and C structs out. It is the one generator behind the macro,
//! `build.rs` and the CLI, and is internal to them.
//!
//! Invariant: the output depends only on the input, and no name or comment of a shader can become code.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// In dependency order: each group uses only those before it.

mod error;
mod input;
mod named;
mod names;
mod number;
mod options;
mod print;
mod tokens;
mod tree;

mod form;

mod types;

mod model;

mod api;

mod c;
mod write;

mod generate;

pub use c::{c_name, c_prefix};
pub use error::without_panics;
pub use input::{Axis, Bindings, Code, Generated, Program, Source};
pub use model::{Layout, Requirements};
pub use names::{constant_name, snake_name, type_name, variant_name};
pub use number::hlsl_name;
pub use options::{Api, EntryList, Math, Options, Reload};
pub use tokens::{ident, spirv_bytes, spirv_expression};
pub use types::Export;
