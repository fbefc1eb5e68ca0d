//! Shader interfaces in, Rust source out: the one generator behind the macro, `build.rs` and the CLI.
//!
//! Invariant: the output depends only on the input, and no name or comment of a shader can become
//! code. It is indented text, ready for a file or for `str::parse::<TokenStream>`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// In dependency order: each group uses only those before it.

mod error;
mod format;
mod input;
mod named;
mod names;
mod number;
mod options;
mod text;
mod tree;

mod types;

mod model;

mod api;

mod write;

mod generate;

pub use error::Error;
pub use input::{Bindings, Program, Spirv};
pub use names::{constant_name, snake_name, type_name};
pub use options::{Api, Math, Options};
pub use text::{doc_comment, spirv_expression};

/// What the macro and `shader-build` share with the generator. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::error::without_panics;
    pub use crate::model::Requirements;
    pub use crate::number::hlsl_name;
}
