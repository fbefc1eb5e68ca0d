//! The parser.

pub(crate) mod ast;
pub(crate) mod type_names;
