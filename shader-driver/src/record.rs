//! What a build script leaves in its output folder for the language server.
//!
//! Invariant: a record starts with a stamp of its format, so another version refuses it and never misreads it.

use crate::plan::Variants;
use compiler_core::stored::Stored;
use std::path::PathBuf;

/// Of a record's file.
pub const EXTENSION: &str = "shaders";

pub struct Record {
    /// Where relative paths start.
    pub root: PathBuf,
    pub programs: Vec<Program>,
    /// The folders whose every shader is compiled, and the options that a new one there would get.
    pub folders: Vec<PathBuf>,
    pub options: compiler_core::Options,
}

#[derive(Clone)]
pub struct Program {
    pub variants: Variants,
    /// The option `rename`.
    pub renames: Vec<(String, String)>,
}

compiler_core::stored_structs! {
    Record { root, programs, folders, options }
    Program { variants, renames }
}

fn stamp() -> Vec<u8> {
    [env!("CARGO_PKG_VERSION").as_bytes(), b"\n", &compiler_core::Options::default().to_bytes()]
        .concat()
}

impl Record {
    pub fn stamped(&self) -> Vec<u8> {
        [stamp(), self.to_bytes()].concat()
    }

    pub fn from_stamped(bytes: &[u8]) -> Option<Self> {
        Self::from_bytes(bytes.strip_prefix(&stamp()[..])?)
    }
}
