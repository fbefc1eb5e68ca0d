//! Checks the syntax tree and turns it into the typed tree.

mod attributes;
pub(crate) mod builtins;
pub(crate) mod tree;
pub(crate) mod types;
