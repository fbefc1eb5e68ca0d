//! Checks the syntax tree and turns it into the typed tree.

mod attributes;
pub(crate) mod builtins;
pub(crate) mod tree;
pub(crate) mod types;

use crate::Options;
use crate::source::Sources;
use crate::symbol::Symbols;

/// A program without errors, and all that is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct Checked<'a> {
    pub program: &'a tree::Program,
    pub symbols: &'a Symbols,
    pub sources: &'a Sources,
    pub options: &'a Options,
}
