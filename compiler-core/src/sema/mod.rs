//! Checks the syntax tree and turns it into the typed tree.

pub(crate) mod arithmetic;
mod attributes;
pub(crate) mod builtins;
mod constant;
mod convert;
mod literal;
mod place;
pub(crate) mod tree;
pub(crate) mod types;

use crate::diagnostic::{Diagnostics, Result};
use crate::source::Sources;
use crate::symbol::Symbols;
use crate::{MatrixOrder, Options};
use tree::{Expr, Modifiers, Program};
use types::{Scalar, TypeId};

/// A program without errors, and all that is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct Checked<'a> {
    pub program: &'a tree::Program,
    pub symbols: &'a Symbols,
    pub sources: &'a Sources,
    pub options: &'a Options,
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

#[derive(Default)]
struct Body {
    locals: Vec<tree::Local>,
    constants: Vec<Option<Expr>>,
    this_is_const: bool,
    writes_this: bool,
}

pub(crate) struct Checker<'a> {
    options: &'a Options,
    symbols: &'a mut Symbols,
    diagnostics: &'a mut Diagnostics,
    program: Program,
    builtins: builtins::State,
    body: Body,
}

impl Checker<'_> {
    pub(crate) fn type_name(&self, ty: TypeId) -> String {
        self.program.types.name(ty)
    }

    /// The scalar that `half` names.
    pub(crate) fn half(&self) -> Scalar {
        if self.options.enable_16bit_types { Scalar::Float16 } else { Scalar::Half }
    }

    pub(crate) fn define_struct(&mut self, _name: &str, _fields: &[(&str, TypeId)]) -> TypeId {
        TypeId::ERROR
    }

    fn global_constant(&self, _id: tree::GlobalId) -> Option<&Expr> {
        None
    }

    fn expr(&mut self, expr: &crate::syntax::ast::Expr) -> Result<Expr> {
        Err(self.diagnostics.error(expr.span, "cannot check this expression"))
    }
}
