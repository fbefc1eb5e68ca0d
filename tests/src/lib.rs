//! Compiles shaders, validates them and runs them on lavapipe. `README.md` has the directives.
//!
//! Invariant: a missing tool is an error that says how to get it, never a skipped test.
//!
//! ```no_run
//! # fn main() -> tests::Result<()> {
//! let source = "RWByteAddressBuffer b; [numthreads(1, 1, 1)] void main() { b.Store(0, 7); }";
//! let shaders = tests::compile(source, &compiler_core::Options::default())?;
//! let results = tests::Job::default().set("b", &[0; 4]).run(&shaders)?;
//! assert_eq!(results["b"], 7u32.to_le_bytes());
//! # Ok(()) }
//! ```

mod compile;
mod cpu;
mod gpu;
mod job;
pub mod naga;
pub mod offload;
mod scalar;
mod script;
mod tools;

pub use compile::{Memory, Shader, compile, options};
pub use gpu::exact::{ExactDevices, Verdict};
pub use job::{Address, Draw, Job, Results, Sampler, Scene, Texture};
use scalar::Scalar;
pub use script::{Case, cases, check, shader_files};
pub use tools::{disassemble, tool, validate};

/// Why a test failed. Its `Debug` form is its text, so that `unwrap` and `?` print it readably.
pub struct Error(pub String);

impl<T: std::fmt::Display> From<T> for Error {
    fn from(cause: T) -> Self {
        Self(cause.to_string())
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The outcome of a step of a test.
pub type Result<T> = std::result::Result<T, Error>;

macro_rules! fail {
    ($($text:tt)*) => { return Err($crate::Error(format!($($text)*))) };
}
pub(crate) use fail;
