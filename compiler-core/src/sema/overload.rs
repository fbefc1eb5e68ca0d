//! Overload resolution.
//!
//! Invariant: the candidate whose conversions cost least is chosen. A tie goes to a plain function,
//! then to the most specialized template, and is otherwise an error.

use super::arithmetic::Cost;
use super::scope::{Entity, OverloadsId, ScopeId, ScopeKind, TemplateId, Wanted};
use super::tree::{Expr, FunctionId, Ident, Modifiers};
use super::types::Type;
use super::{Checker, TemplateValue};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Overload {
    pub callee: Callee,
    /// The name in its first declaration.
    pub span: Span,
}

/// The functions of one name in one scope.
#[derive(Clone, Default)]
pub(super) struct Overloads {
    pub members: Vec<Overload>,
    /// Whether the declaration of another one had an error.
    pub has_errors: bool,
}

pub(super) struct Call<'c> {
    pub name: Ident,
    /// The template arguments that are written out.
    pub given: &'c [TemplateValue],
    pub arguments: &'c [Expr],
    pub object_is_const: bool,
}

/// Why a function cannot take a call's arguments.
enum Unfit {
    Count,
    Argument(usize),
    NotTemplate,
    Deduction,
}

/// The most candidates that an error lists.
const LISTED: usize = 6;

impl Checker<'_, '_> {
    pub(super) fn overload_list(&mut self, id: OverloadsId, span: Span) -> Result<Vec<Overload>> {
        if self.overloads[id.index()].has_errors {
            return Err(self.depends_on_error(span));
        }
        self.check_lookup_limit(span)?;
        self.scopes.count_search(self.overloads[id.index()].members.len());
        Ok(self.overloads[id.index()].members.clone())
    }

    /// The namespaces of the structs and enums among the arguments.
    fn associated_namespaces(&self, arguments: &[Expr]) -> Vec<ScopeId> {
        let mut namespaces = Vec::new();
        for argument in arguments {
            let scope = match self.program.types.get(argument.ty) {
                Type::Struct(id) => self.records[id.index()].scope,
                Type::Enum(id) => self.enum_scopes[id.index()],
                _ => continue,
            };
            let mut around = self.scopes.outwards(scope);
            namespaces
                .extend(around.find(|&outer| self.scopes.get(outer).kind == ScopeKind::Namespace));
        }
        namespaces
    }

    /// Whether argument-dependent lookup finds a function that plain lookup may not.
    pub(super) fn has_associated_overloads(&self, name: Ident, arguments: &[Expr]) -> bool {
        !self.scopes.is_only_global(name.name)
            && self.associated_namespaces(arguments).into_iter().any(|namespace| {
                matches!(
                    self.scopes.meaning(namespace, name, Wanted::Function),
                    Some(Entity::Functions(_))
                )
            })
    }

    /// The functions that a name may call, and whether they are members of a struct.
    pub(super) fn visible_overloads(
        &mut self,
        scope: Option<ScopeId>,
        name: Ident,
        arguments: &[Expr],
    ) -> Result<(Vec<Overload>, bool)> {
        let found = match scope {
            Some(scope) => {
                self.scopes.member(scope, name, Wanted::Function).map(|entity| (entity, scope))
            }
            None => self.scopes.visible(self.at.scope, name, Wanted::Function),
        };
        let mut candidates = Vec::new();
        if let Some((entity, home)) = found {
            let Entity::Functions(id) = entity else {
                return Err(self.depends_on_error(name.span));
            };
            candidates = self.overload_list(id, name.span)?;
            if matches!(self.scopes.get(home).kind, ScopeKind::Struct(_)) {
                return Ok((candidates, true));
            } else if candidates.len() == 1 && self.scopes.is_only_global(name.name) {
                return Ok((candidates, false));
            }
            self.add_overloads_beside(home, scope.is_none(), name, &mut candidates);
        }
        // A template is checked after what follows it, but sees that only through its arguments.
        let is_earlier = |candidate: &Overload| candidate.span.first <= name.span.first;
        if candidates.iter().any(is_earlier) {
            candidates.retain(is_earlier);
        }
        if scope.is_none() {
            self.add_overloads(&self.associated_namespaces(arguments), name, &mut candidates);
        }
        Ok((candidates, false))
    }

    /// Adds what `using namespace` puts beside the functions that were found in `home`.
    fn add_overloads_beside(
        &self,
        home: ScopeId,
        is_unqualified: bool,
        name: Ident,
        candidates: &mut Vec<Overload>,
    ) {
        let is_own = self.scopes.meaning(home, name, Wanted::Function).is_some();
        if is_own && (self.scopes.get(home).also.is_empty() || !is_unqualified) {
            return;
        }
        for scope in
            self.scopes.outwards(home).take(if is_own || !is_unqualified { 1 } else { usize::MAX })
        {
            if !matches!(self.scopes.get(scope).kind, ScopeKind::Struct(_)) {
                self.add_overloads(&self.scopes.with_included(scope), name, candidates);
            }
        }
    }

    fn add_overloads(&self, scopes: &[ScopeId], name: Ident, candidates: &mut Vec<Overload>) {
        for &scope in scopes {
            if let Some(Entity::Functions(id)) = self.scopes.meaning(scope, name, Wanted::Function)
            {
                let members = &self.overloads[id.index()].members;
                self.scopes.count_search(members.len() + members.len() * candidates.len() / 16);
                for member in members.iter().take_while(|_| !self.scopes.is_past_limit()) {
                    if !candidates.contains(member) {
                        candidates.push(*member);
                    }
                }
            }
        }
    }

    pub(super) fn choose_overload(
        &mut self,
        candidates: &[Overload],
        call: &Call,
    ) -> Result<FunctionId> {
        let chosen = self.best_overload(candidates, call)?;
        self.record_function(call.name.span, chosen);
        Ok(chosen)
    }

    fn best_overload(&mut self, candidates: &[Overload], call: &Call) -> Result<FunctionId> {
        self.check_lookup_limit(call.name.span)?;
        if let [Overload { callee: Callee::Function(only), .. }] = *candidates
            && call.given.is_empty()
            && self.takes_count(only, call.arguments.len())
        {
            return Ok(only);
        }
        let (mut best, mut least) = (Vec::new(), (u64::MAX, 0));
        for &candidate in candidates {
            let Ok((function, cost)) = self.try_overload(candidate, call) else { continue };
            let generality = match candidate.callee {
                Callee::Function(_) => 0,
                Callee::Template(id) => u32::MAX - self.function_specificity(id),
            };
            if (cost, generality) < least {
                least = (cost, generality);
                best.clear();
            }
            if (cost, generality) == least {
                best.push((function, candidate.span));
            }
        }
        match best[..] {
            [(function, _)] => Ok(function),
            [] => Err(self.no_overload(candidates, call)),
            _ => {
                let text = format!("the call `{}` is ambiguous", self.describe_call(call));
                let error = Diagnostic::error(call.name.span, text)
                    .help("cast the arguments to the types of one of them");
                let label = |error: Diagnostic, &(_, span): &(_, Span)| {
                    error.label(span, "it could mean this")
                };
                Err(self.report(best.iter().take(LISTED).fold(error, label)))
            }
        }
    }

    fn takes_count(&self, function: FunctionId, count: usize) -> bool {
        let parameters = self.program.functions[function.index()].parameter_count;
        let defaults = &self.signatures[function.index()].defaults;
        count == parameters
            || count < parameters
                && (count..parameters).all(|at| matches!(defaults.get(at), Some(Some(_))))
    }

    fn try_overload(
        &mut self,
        candidate: Overload,
        call: &Call,
    ) -> std::result::Result<(FunctionId, u64), Unfit> {
        let function = match candidate.callee {
            Callee::Function(_) if !call.given.is_empty() => return Err(Unfit::NotTemplate),
            Callee::Function(function) => function,
            Callee::Template(id) => {
                self.attempt(|c| c.template_function(id, call)).ok_or(Unfit::Deduction)?
            }
        };
        if !self.takes_count(function, call.arguments.len()) {
            return Err(Unfit::Count);
        }
        let declared = &self.program.functions[function.index()];
        let is_mismatched = declared.owner.is_some()
            && self.signatures[function.index()].is_const != call.object_is_const;
        let mut total = if is_mismatched { Cost::Tie.weight() } else { 0 };
        for (position, argument) in call.arguments.iter().enumerate() {
            let parameter = &declared.locals[position].variable;
            let cost = self.argument_cost(argument, parameter.ty, parameter.modifiers);
            total = total.saturating_add(cost.ok_or(Unfit::Argument(position))?);
        }
        Ok((function, total))
    }

    fn argument_cost(
        &self,
        argument: &Expr,
        ty: super::types::TypeId,
        modifiers: Modifiers,
    ) -> Option<u64> {
        let going_in =
            if modifiers.has(Modifiers::IN) { self.conversion_cost(argument.ty, ty)? } else { 0 };
        if !modifiers.has(Modifiers::OUT)
            || self.program.types.summary(ty).has_objects && argument.ty == ty
        {
            return Some(going_in);
        }
        let coming_out = match self.base_depth(argument.ty, ty) {
            Some(_) => self.conversion_cost(argument.ty, ty)?,
            None => self.conversion_cost(ty, argument.ty)?,
        };
        (self.is_writable(argument) || self.stands_for_variable(argument))
            .then_some(going_in + coming_out)
    }

    fn describe_call(&self, call: &Call) -> String {
        let types: Vec<_> =
            call.arguments.iter().map(|argument| self.type_name(argument.ty)).collect();
        format!("{}({})", self.symbols.text(call.name.name), types.join(", "))
    }

    fn no_overload(&mut self, candidates: &[Overload], call: &Call) -> Reported {
        let mut error = Diagnostic::error(
            call.name.span,
            format!("no function matches the call `{}`", self.describe_call(call)),
        );
        for &candidate in candidates.iter().take(if self.attempts == 0 { LISTED } else { 0 }) {
            let reason = match (self.try_overload(candidate, call), candidate.callee) {
                (Err(Unfit::Count), Callee::Function(function)) => {
                    let count = self.program.functions[function.index()].parameter_count;
                    format!("this takes {count} argument{}", if count == 1 { "" } else { "s" })
                }
                (Err(Unfit::Count), _) => "this takes another number of arguments".to_owned(),
                (Err(Unfit::Argument(position)), _) => {
                    format!("this cannot take argument {}", position + 1)
                }
                (Err(Unfit::NotTemplate), _) => "this is not a template".to_owned(),
                (_, Callee::Template(id)) => self.why_template_fails(id, call),
                _ => continue,
            };
            error = error.label(candidate.span, reason);
        }
        self.report(error)
    }

    fn why_template_fails(&mut self, id: TemplateId, call: &Call) -> String {
        let mark = self.diagnostics.mark();
        self.template_function(id, call).ok();
        let said =
            self.diagnostics.take_since(mark).into_iter().find(|said| said.warning.is_none());
        said.map_or("this template does not fit".to_owned(), |error| error.text)
    }
}
