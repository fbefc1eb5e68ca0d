//! Includes that reach into the library of another crate.
//!
//! Invariant: the guard of one version of a library never hides a header of another without an error.

use super::Preprocessor;
use crate::diagnostic::Diagnostic;
use crate::source::{Token, without_dots};
use std::path::{Path, PathBuf};

impl Preprocessor<'_> {
    fn file_of(&self, token: &Token) -> &Path {
        &self.sources.place(token.offset, token.offset).file.path
    }

    /// Where `name` would be, if it starts with a library that the open file knows.
    pub(super) fn in_library(&self, name: &str) -> Option<PathBuf> {
        let (libraries, (first, rest)) = (&self.options.libraries, name.split_once('/')?);
        let includer = &self.sources.files[self.includes.innermost()?].path;
        Some(libraries.find(includer, first)?.folder.join(without_dots(Path::new(rest))))
    }

    /// Adds what to do if the missing file `name` is meant to be a library's.
    pub(super) fn advise_on_library(&self, name: &str, error: Diagnostic) -> Diagnostic {
        match (self.in_library(name), name.split_once('/'), &self.options.libraries.advice) {
            (Some(path), ..) => error.help(format!("the library has no `{}`", path.display())),
            (None, Some((first, _)), Some(advice)) => {
                error.help(format!("if `{first}` is a crate that exports a library, {advice}"))
            }
            _ => error,
        }
    }

    /// For the name in the `#ifndef` that opens a file, when that is defined.
    pub(super) fn check_guard(&mut self, guard: &Token) {
        let libraries = &self.options.libraries;
        if libraries.all.len() < 2 {
            return;
        }
        let library =
            |token| libraries.owner(self.file_of(token)).map(|(at, _)| &libraries.all[at]);
        let definition = self.macros.get(guard.symbol);
        if let (Some(own), Some(other)) = (library(guard), library(&definition.name))
            && definition.computed.is_none()
            && own.name == other.name
            && own.folder != other.folder
        {
            let text = format!(
                "this header of `{}` {} is hidden by that of {}, which has the same guard",
                own.name, own.version, other.version
            );
            let error = Diagnostic::error(self.span(guard), text)
                .label(self.span(&definition.name), "the other one")
                .help("use one version of the library in this shader");
            self.gap(error);
        }
    }
}
