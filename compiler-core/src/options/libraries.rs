//! The libraries of HLSL that a crate's dependencies export.
//!
//! Invariant: a name means what it means to the crate whose file has the `#include`, so two versions
//! of one library can be in one build.

#![allow(missing_docs, reason = "no part of the public API")]

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Libraries {
    pub all: Vec<Library>,
    /// The names that the crate's own files can use, each with its place in `all`.
    pub names: Vec<(String, u32)>,
    /// What would make libraries known, if there may be more.
    pub advice: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Library {
    /// That of its package.
    pub name: String,
    pub version: String,
    pub folder: PathBuf,
    /// The names that its files can use.
    pub names: Vec<(String, u32)>,
}

impl Libraries {
    /// The place of the library that has `file`, and the file's path in it.
    pub fn owner<'p>(&self, file: &'p Path) -> Option<(usize, &'p Path)> {
        let inside = |(at, it): (usize, &Library)| Some((at, file.strip_prefix(&it.folder).ok()?));
        self.all.iter().enumerate().filter_map(inside).min_by_key(|it| it.1.as_os_str().len())
    }

    /// The library that `includer` knows as `name`. As in Rust, `-` is `_`.
    pub(crate) fn find(&self, includer: &Path, name: &str) -> Option<&Library> {
        let names = self.owner(includer).map_or(&self.names, |(at, _)| &self.all[at].names);
        let wanted = name.replace('-', "_");
        self.all.get(names.iter().find(|it| it.0 == wanted)?.1 as usize)
    }
}
