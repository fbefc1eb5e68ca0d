//! The parser.

pub(crate) mod ast;
