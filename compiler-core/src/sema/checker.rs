//! The checker's lasting tables, and the context of the code that it is in.
//!
//! Invariant: a body, and an instance of a template, gets a checker of its own over the same tables.
//! So it can be checked at any time, and what was being checked before is not touched.

use super::recorder::Records;
use super::scope::{Entity, ScopeId, Scopes};
use super::tree::{self, Expr, FunctionId, GlobalId, Local, LocalId, Program, Stmt};
use super::types::{Scalar, TypeId};
use super::{Dialect, builtins, call_graph, functions, overload, stmt, structs, templates};
use crate::diagnostic::{Diagnostic, Diagnostics, Reported, Result};
use crate::hash::HashMap;
use crate::limits;
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};
use crate::syntax::ast;

/// Each table is written once here, for its owner and for the checkers that borrow it.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident: $ty:ty,)*) => {
        /// All that is known of a program so far. `'a` is the life of its syntax.
        #[derive(Clone, Default)]
        pub(crate) struct Tables<'a> {
            $($(#[$doc])* pub(super) $name: $ty,)*
        }

        pub(crate) struct Checker<'t, 'a> {
            pub(super) options: &'t Dialect,
            pub(super) symbols: &'t mut Symbols,
            pub(super) diagnostics: &'t mut Diagnostics,
            $(pub(super) $name: &'t mut $ty,)*
            pub(super) at: Position,
            pub(super) body: BodyContext,
            /// How many attempts that may fail in silence are around this code.
            pub(super) attempts: u32,
            /// How many expressions are around this one.
            pub(super) depth: u32,
        }

        impl<'a> Tables<'a> {
            /// A checker at the top of the file.
            pub(crate) fn checker<'t>(
                &'t mut self,
                options: &'t Dialect,
                symbols: &'t mut Symbols,
                diagnostics: &'t mut Diagnostics,
            ) -> Checker<'t, 'a> {
                let (at, body) = (Position::top_of(ScopeId::GLOBAL), BodyContext::default());
                Checker {
                    options, symbols, diagnostics, at, body, attempts: 0, depth: 0,
                    $($name: &mut self.$name,)*
                }
            }
        }

        impl<'a> Checker<'_, 'a> {
            /// A checker of other code, which goes on counting towards the limits on depth.
            pub(super) fn apart(&mut self, at: Position, body: BodyContext) -> Checker<'_, 'a> {
                Checker {
                    options: self.options, symbols: self.symbols, diagnostics: self.diagnostics,
                    at, body, attempts: self.attempts, depth: self.depth,
                    $($name: self.$name,)*
                }
            }
        }
    };
}

tables! {
    program: Program,
    builtin_structs: builtins::vulkan::BuiltinStructs,
    /// By scalar and length.
    long_vectors: HashMap<(Scalar, u32), TypeId>,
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
    work: Work<'a>,
    /// `None` unless names are recorded.
    names: Option<Records>,
}

/// What is asked for, what is left to do, and what has been spent.
#[derive(Clone, Default)]
pub(super) struct Work<'a> {
    /// Whether to check the body at a place where it stands. Without it, all are.
    pub wants_body: Option<&'a (dyn Fn(Span) -> bool + Sync)>,
    /// Whether text is missing, in which an unknown name may be declared.
    pub has_gap: bool,
    /// The methods whose bodies wait for the structs around them to be complete.
    pub waiting_methods: Vec<FunctionId>,
    /// The instances whose bodies are checked at the end.
    pub called_templates: Vec<FunctionId>,
    /// The parameters that get another function's parameter as an `out` argument.
    pub forwarded: Vec<[call_graph::Parameter; 2]>,
    pub default_arguments: u32,
    /// The error after which nothing more is checked.
    pub fatal: Option<Diagnostic>,
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub scope: ScopeId,
    /// The `cbuffer` around it.
    pub block: Option<GlobalId>,
    /// How many structs around it are not complete.
    pub open_structs: u32,
}

impl Position {
    pub(super) fn top_of(scope: ScopeId) -> Self {
        Self { scope, block: None, open_structs: 0 }
    }
}

/// The function that is being checked; all empty outside one.
#[derive(Default)]
pub(super) struct BodyContext {
    pub function: Option<FunctionId>,
    /// The type of `this`.
    pub owner: Option<TypeId>,
    pub this_is_const: bool,
    pub writes_this: bool,
    pub locals: Vec<Local>,
    /// For each local, its value if that is a constant that never changes.
    pub constants: Vec<Option<Expr>>,
    /// The local whose initializer this is, and whether that names it.
    pub initializing: Option<(LocalId, bool)>,
    /// The locals that `for` loops declared in the blocks around them.
    pub loop_variables: Vec<std::ops::Range<u32>>,
    pub temporaries: Vec<Stmt>,
    pub calls: Vec<(FunctionId, Span)>,
    pub breakables: Vec<stmt::Breakable>,
    /// How many constant conditions rule this code out.
    pub dead: u32,
    /// How many of `sizeof` and `decltype` are around this code.
    pub unevaluated: u32,
}

impl<'a> Tables<'a> {
    /// Before checking, and again whenever there are more tokens.
    pub(crate) fn make_room(&mut self, symbols: &Symbols) {
        self.predeclared.resize(symbols.len(), None);
        self.scopes.reserve(symbols.len());
    }

    pub(crate) fn note_gap(&mut self) {
        self.work.has_gap = true;
    }

    pub(crate) fn has_given_up(&self) -> bool {
        self.work.fatal.is_some()
    }

    pub(crate) fn record_names(&mut self, cursor: Option<Symbol>) {
        self.names = Some(Records { cursor, ..Records::default() });
    }

    pub(crate) fn skip_bodies_unless(&mut self, wanted: &'a (dyn Fn(Span) -> bool + Sync)) {
        self.work.wants_body = Some(wanted);
    }

    pub(crate) fn finish(mut self) -> (Program, Records) {
        call_graph::spread_references(&mut self.program, &self.work.forwarded);
        (self.program, self.names.unwrap_or_default())
    }
}

impl<'a> Checker<'_, 'a> {
    pub(crate) fn file(mut self, decls: &'a [ast::Decl]) {
        self.declarations(decls);
        self.check_called_templates();
        self.check_templates_alone();
    }
}

impl Checker<'_, '_> {
    #[cold]
    pub(super) fn error(&mut self, span: Span, text: impl Into<String>) -> Reported {
        self.diagnostics.error(span, text)
    }

    #[cold]
    pub(super) fn report(&mut self, error: Diagnostic) -> Reported {
        self.diagnostics.report(error)
    }

    #[cold]
    pub(super) fn warn(&mut self, name: &'static str, span: Span, text: impl Into<String>) {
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
    pub(super) fn within<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.placed(Position { scope, ..self.at }, check)
    }

    /// Runs `check` at another position in the same body.
    #[inline(always)]
    pub(super) fn placed<T>(&mut self, at: Position, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at;
        self.at = at;
        let checked = check(self);
        self.at = outer;
        checked
    }

    /// Runs `check`, and takes back all that it said if it fails.
    pub(super) fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let (mark, had_given_up) = (self.diagnostics.mark(), self.work.fatal.is_some());
        self.attempts += 1;
        let checked = check(self);
        self.attempts -= 1;
        if checked.is_err() {
            self.take_back(mark, had_given_up);
        }
        checked.ok()
    }

    pub(super) fn take_back(&mut self, mark: usize, had_given_up: bool) {
        self.diagnostics.take_since(mark);
        if let Some(fatal) = self.work.fatal.clone().filter(|_| !had_given_up) {
            self.report(fatal);
        }
    }

    /// The outcome for what cannot be checked because of an error that was already told.
    #[cold]
    pub(super) fn depends_on_error(&mut self, span: Span) -> Reported {
        match self.diagnostics.check() {
            Err(reported) => reported,
            // That error was taken back with a failed attempt.
            Ok(()) => self.error(span, "this depends on a declaration that has an error"),
        }
    }

    /// Reports an error that would otherwise be met again and again.
    pub(super) fn give_up(&mut self, error: Diagnostic) -> Reported {
        if self.work.fatal.is_some() {
            return self.depends_on_error(error.span);
        }
        self.work.fatal = Some(error.clone());
        self.report(error)
    }

    #[inline(always)]
    pub(super) fn check_lookup_limit(&mut self, span: Span) -> Result<()> {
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
    pub(super) fn check_error_limit(&mut self, span: Span) -> Result<()> {
        self.check_lookup_limit(span)?;
        let is_flooded = self.diagnostics.error_count() > 20 * limits::ERRORS;
        if self.work.fatal.is_some() || is_flooded {
            Err(self.depends_on_error(span))
        } else {
            Ok(())
        }
    }
}
