//! Compiles a folder of HLSL shaders in `build.rs`, into SPIR-V or WGSL and typed Rust bindings.
//!
//! ```no_run
//! // In build.rs:
//! shader_build::Build::new().dir("shaders").compile();
//! ```
//!
//! The crate then gets one module for each file, nested as the folders are, with
//! `mod shaders { include!(concat!(env!("OUT_DIR"), "/shaders.rs")); }`. That code needs
//! `include-hlsl` among the dependencies.
//!
//! | Feature | Adds |
//! |---|---|
//! | `reflect` | bindings for `.spv` files from any compiler |
//! | `reload` | `watcher!`, which recompiles shaders in a running program |
//! | `cc` | `Build::c_library`, a header and a static library for C and C++ |

#![deny(unsafe_code)]
#![warn(missing_docs)]

// In dependency order: each module uses only those before it.

mod output;
mod program;

mod cache;
mod cargo;
mod jobs;
mod libraries;

mod plan;

#[cfg(feature = "cc")]
mod c;
mod rust;

mod build;
mod library;

#[cfg(feature = "reload")]
mod watcher;

pub use build::{Build, Output};
pub use compiler_core::{self as compiler, Stage};
pub use include_hlsl_bindgen::{Api, Math, Options, Reload};
pub use include_hlsl_driver::error::Error;
pub use libraries::Libraries;
pub use library::Library;
pub use program::Program;
#[cfg(feature = "reload")]
pub use {
    include_hlsl_driver::reload::ReloadError,
    watcher::{Change, Reloaded, Watcher},
};
