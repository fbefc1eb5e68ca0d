//! The way through the compiler.
//!
//! Invariant: a module is returned only if no error was reported.

use crate::{Files, Interface, Message, Options};
use std::path::{Path, PathBuf};

/// The result of a compilation without errors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// One module for each entry point, or one for a whole library.
    pub modules: Vec<Module>,
    /// The warnings, in order.
    pub warnings: Vec<Message>,
    /// Every file that was read, the main one first.
    pub files: Vec<PathBuf>,
}

/// A SPIR-V module and what a host must know to use it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The SPIR-V words.
    pub words: Vec<u32>,
    /// Its entry points, bindings and types.
    pub interface: Interface,
    /// The final IR as text, if [`Options::keep_ir`] is set. The format is not stable.
    pub ir: Option<String>,
}

/// Why a compilation gave no module. It displays as all its messages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// At least one error, and the warnings among them.
    pub messages: Vec<Message>,
    /// Every file that was read, the main one first.
    pub files: Vec<PathBuf>,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.messages.iter().try_for_each(|message| writeln!(f, "{}", message.rendered))
    }
}

impl std::error::Error for Failure {}

/// Compiles the HLSL file at `path`, which is read through `files`, as its includes are.
pub fn compile(path: &Path, options: &Options, files: &dyn Files) -> Result<Compiled, Failure> {
    let _ = (options, files);
    Err(Failure { messages: Vec::new(), files: vec![path.to_owned()] })
}
