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
mod constant;
mod convert;
mod decl;
mod expr;
mod flow;
mod functions;
mod ignored;
mod initializer;
mod literal;
mod literal_range;
mod locals;
mod lookup;
mod modifiers;
mod notes;
mod operators;
mod overload;
mod payloads;
mod place;
mod scope;
mod stmt;
mod structs;
mod switch;
mod templates;
pub(crate) mod tree;
mod type_names;
pub(crate) mod types;
mod variables;
mod walk;

pub(crate) use call_graph::forbid_recursion;

use crate::diagnostic::{Diagnostic, Diagnostics, Reported, Result};
use crate::source::{Sources, Span};
use crate::symbol::Symbols;
use crate::syntax::ast;
use crate::{MatrixOrder, Options, limits};
use scope::{Entity, ScopeId, Scopes};
use tree::{Expr, FunctionId, GlobalId, Local, LocalId, Modifiers, Program, Stmt};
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

/// The function that is being checked; all empty outside one.
#[derive(Default)]
struct Body {
    function: Option<FunctionId>,
    /// The type of `this`.
    owner: Option<TypeId>,
    this_is_const: bool,
    writes_this: bool,
    locals: Vec<Local>,
    /// For each local, its value if that is a constant that never changes.
    constants: Vec<Option<Expr>>,
    /// The local whose initializer this is, and whether that names it.
    initializing: Option<(LocalId, bool)>,
    /// The locals that `for` loops declared in the blocks around them.
    loop_variables: Vec<std::ops::Range<u32>>,
    temporaries: Vec<Stmt>,
    calls: Vec<(FunctionId, Span)>,
    breakables: Vec<stmt::Breakable>,
    /// How many constant conditions rule this code out.
    dead: u32,
    /// How many of `sizeof` and `decltype` are around this code.
    unevaluated: u32,
}

pub(crate) struct Checker<'a> {
    options: &'a Options,
    symbols: &'a mut Symbols,
    diagnostics: &'a mut Diagnostics,
    program: Program,
    builtins: builtins::State,

    scopes: Scopes,
    /// By symbol, the built-in meaning of each name that has been looked for.
    predeclared: Vec<Option<Option<Entity>>>,
    overloads: Vec<overload::Overloads>,
    /// By function.
    signatures: Vec<functions::Signature<'a>>,
    /// By struct.
    records: Vec<structs::Record>,
    /// By enum.
    enum_scopes: Vec<ScopeId>,
    templates: templates::Templates<'a>,
    /// The attributes that typedefs and aliases put on their types.
    type_attributes: Vec<(TypeId, tree::Attribute)>,

    scope: ScopeId,
    body: Body,
    /// The `cbuffer` around this declaration.
    block: Option<GlobalId>,
    /// How many structs around this declaration are not complete.
    open_structs: u32,
    /// The methods whose bodies wait for that.
    waiting_methods: Vec<FunctionId>,
    /// The instances whose bodies are checked at the end.
    called_templates: Vec<FunctionId>,
    /// The parameters that get another function's parameter as an `out` argument.
    forwarded: Vec<[call_graph::Parameter; 2]>,

    /// How many attempts that may fail in silence are around this code.
    attempts: u32,
    /// How many expressions are around this one.
    depth: u32,
    default_arguments: u32,
    /// The error after which nothing more is checked.
    fatal: Option<Diagnostic>,
}

pub(crate) fn check(
    decls: &[ast::Decl],
    options: &Options,
    symbols: &mut Symbols,
    diagnostics: &mut Diagnostics,
) -> Program {
    let mut checker = Checker {
        options,
        scopes: Scopes::new(symbols.len()),
        predeclared: vec![None; symbols.len()],
        symbols,
        diagnostics,
        program: Program::default(),
        builtins: builtins::State::default(),
        overloads: Vec::new(),
        signatures: Vec::new(),
        records: Vec::new(),
        enum_scopes: Vec::new(),
        templates: templates::Templates::default(),
        type_attributes: Vec::new(),
        scope: ScopeId::GLOBAL,
        body: Body::default(),
        block: None,
        open_structs: 0,
        waiting_methods: Vec::new(),
        called_templates: Vec::new(),
        forwarded: Vec::new(),
        attempts: 0,
        depth: 0,
        default_arguments: 0,
        fatal: None,
    };
    checker.declarations(decls);
    checker.check_called_templates();
    call_graph::spread_references(&mut checker.program, &checker.forwarded);
    checker.program
}

impl Checker<'_> {
    #[cold]
    fn error(&mut self, span: Span, text: impl Into<String>) -> Reported {
        self.diagnostics.error(span, text)
    }

    #[cold]
    fn report(&mut self, error: Diagnostic) -> Reported {
        self.diagnostics.report(error)
    }

    #[cold]
    fn warn(&mut self, name: &'static str, span: Span, text: impl Into<String>) {
        self.diagnostics.warn(Diagnostic::warning(name, span, text));
    }

    #[cold]
    pub(crate) fn type_name(&self, ty: TypeId) -> String {
        self.program.types.name(ty)
    }

    /// The scalar that `half` names.
    pub(crate) fn half(&self) -> Scalar {
        if self.options.enable_16bit_types { Scalar::Float16 } else { Scalar::Half }
    }

    /// Runs `check` with `scope` as the current one.
    #[inline(always)]
    fn within<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope;
        self.scope = scope;
        let checked = check(self);
        self.scope = outer;
        checked
    }

    /// Runs `check`, and takes back all that it said if it fails.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let (mark, had_given_up) = (self.diagnostics.mark(), self.fatal.is_some());
        self.attempts += 1;
        let checked = check(self);
        self.attempts -= 1;
        if checked.is_err() {
            self.take_back(mark, had_given_up);
        }
        checked.ok()
    }

    fn take_back(&mut self, mark: usize, had_given_up: bool) {
        self.diagnostics.take_since(mark);
        if let Some(fatal) = self.fatal.clone().filter(|_| !had_given_up) {
            self.report(fatal);
        }
    }

    /// The outcome for what cannot be checked because of an error that was already told.
    #[cold]
    fn depends_on_error(&mut self, span: Span) -> Reported {
        match self.diagnostics.check() {
            Err(reported) => reported,
            // That error was taken back with a failed attempt.
            Ok(()) => self.error(span, "this depends on a declaration that has an error"),
        }
    }

    /// Reports an error that would otherwise be met again and again.
    fn give_up(&mut self, error: Diagnostic) -> Reported {
        if self.fatal.is_some() {
            return self.depends_on_error(error.span);
        }
        self.fatal = Some(error.clone());
        self.report(error)
    }

    #[inline(always)]
    fn check_lookup_limit(&mut self, span: Span) -> Result<()> {
        if !self.scopes.is_past_limit() {
            return Ok(());
        }
        let limit = limits::LOOKUP_STEPS;
        let text =
            format!("looking up names and overloads takes more than the limit of {limit} steps");
        Err(self.give_up(Diagnostic::error(span, text)))
    }

    /// Fails once there is no use in checking more.
    #[inline(always)]
    fn check_error_limit(&mut self, span: Span) -> Result<()> {
        self.check_lookup_limit(span)?;
        let is_flooded =
            self.diagnostics.mark() > 20 * limits::ERRORS && self.diagnostics.check().is_err();
        if self.fatal.is_some() || is_flooded { Err(self.depends_on_error(span)) } else { Ok(()) }
    }
}
