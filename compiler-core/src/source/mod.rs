//! Source text and places in it.
//!
//! Invariant: [`Files`] is the compiler's only I/O.

use std::path::Path;

/// Where source files come from.
pub trait Files: Sync {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>>;
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        std::fs::read(path)
    }
}

/// A run of tokens, both ends included. [`Sources`] knows each token's file, offset and macro
/// expansion. The preprocessor's output is numbered in order, so spans compare as they were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    /// For what has no place in the source.
    pub(crate) const NONE: Self = Self { first: u32::MAX, last: u32::MAX };

    #[inline(always)]
    pub(crate) fn to(self, end: Self) -> Self {
        Self { first: self.first, last: end.last }
    }
}

/// The files of one compilation, and the place of every token.
pub(crate) struct Sources {}

impl Sources {
    /// The file, line and column where the user wrote `span`, or the macro call that made it.
    pub(crate) fn locate(&self, span: Span) -> Option<(&Path, u32, u32)> {
        let _ = span;
        None
    }

    /// The comment on the lines just above the declaration at `span`, or after it on its line.
    pub(crate) fn comment(&self, span: Span) -> String {
        let _ = span;
        String::new()
    }
}
