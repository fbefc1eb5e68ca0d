//! Checks the syntax tree and turns it into the typed tree.
//!
//! Invariant: the program is whole only if no error was reported. Declarations are checked in
//! order, every function that is not a template is checked, and each fault is told once.

mod access;
pub(crate) mod arithmetic;
mod attributes;
mod bodies;
pub(crate) mod builtins;
mod call;
mod call_graph;
mod checker;
mod constant;
mod convert;
mod decl;
mod dialect;
mod expr;
mod flow;
mod functions;
mod ignored;
mod initializer;
mod literal;
mod literal_range;
mod locals;
mod long_vectors;
mod lookup;
mod macros;
mod modifiers;
mod notes;
mod operators;
mod overload;
mod payloads;
mod place;
mod recorder;
mod scope;
mod stmt;
mod structs;
mod suspects;
mod switch;
mod templates;
pub(crate) mod tree;
mod type_names;
pub(crate) mod types;
mod unset;
mod variables;
mod walk;

pub(crate) use attributes::is_attribute;
pub(crate) use call_graph::forbid_recursion;
pub(crate) use checker::{Checker, Tables};
pub(crate) use dialect::Dialect;
pub(crate) use recorder::Records;
pub use recorder::Referent;
pub(crate) use type_names::is_builtin_type;
#[cfg(feature = "editor")]
pub(crate) use {
    attributes::names as attribute_names,
    recorder::{Detail, Occurrence},
};

use crate::source::Sources;
use crate::symbol::Symbols;
use crate::{MatrixOrder, Options};
use tree::{FunctionId, Modifiers, Program};
use types::{Scalar, TypeId};

/// A program without errors, and all that is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct Checked<'a> {
    pub program: &'a Program,
    pub symbols: &'a Symbols,
    pub sources: &'a Sources,
    pub options: &'a Options,
}

impl Checked<'_> {
    /// With the namespaces and structs around it.
    pub(crate) fn function_name(self, id: FunctionId) -> String {
        let function = &self.program.functions[id.index()];
        format!("{}{}", function.prefix, self.symbols.text(function.result.name))
    }
}

/// A type with what a typedef or template argument keeps of its modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Qualified {
    pub ty: TypeId,
    pub modifiers: Modifiers,
    /// Set only for matrices and arrays of them.
    pub order: Option<MatrixOrder>,
}

/// A template argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TemplateValue {
    Type(Qualified),
    Value(Scalar, u64),
}
