//! Struct templates and their specializations.
//!
//! Invariant: naming an instance only declares it. Its members are checked when they or its size
//! are first needed, so a template may name an instance of itself that would never end.

use super::deduce::{Deduction, Specificity, same_value};
use super::{Generic, Matching};
use crate::diagnostic::{Diagnostic, Result};
use crate::sema::scope::{Entity, ScopeId, TemplateId, Wanted};
use crate::sema::type_names::DISTINGUISHING;
use crate::sema::types::{Scalar, StructId, Type, TypeId};
use crate::sema::{Checker, Qualified, TemplateValue};
use crate::sort;
use crate::source::Span;
use crate::syntax::ast::{
    BaseType, Decl, DeclKind, ExprKind, Segment, Specifiers, StructDecl, TemplateArgument,
};

/// What it costs to substitute into a pattern, in steps of a lookup.
const STEPS_OF_A_MATCH: usize = 8;

/// Whether the pattern is a literal that is not `value`, whichever integer type they meet in.
fn is_another_number(pattern: &TemplateArgument, value: TemplateValue) -> bool {
    let (TemplateArgument::Value(expr), TemplateValue::Value(scalar, bits)) = (pattern, value)
    else {
        return false;
    };
    let differs = |literal: u64| scalar != Scalar::Bool && literal as u16 != bits as u16;
    matches!(&expr.kind, ExprKind::Int(literal) if differs(literal.value))
}

fn struct_in(decl: &Decl) -> Option<&StructDecl> {
    match &decl.kind {
        DeclKind::Variables(Specifiers { base: BaseType::Struct(definition), .. }, _) => {
            Some(definition)
        }
        _ => None,
    }
}

/// The scope that a declaration names before its own name.
fn qualifiers_of(decl: &Decl) -> &[Segment] {
    match &decl.kind {
        DeclKind::Template(_, inner) => qualifiers_of(inner),
        DeclKind::Function(function) => &function.name.qualifiers,
        DeclKind::Variables(_, declarators) if !declarators.is_empty() => {
            &declarators[0].qualifiers
        }
        _ => struct_in(decl)
            .and_then(|inner| inner.name.as_ref())
            .map_or(&[], |path| &path.qualifiers),
    }
}

fn specificity(matching: &Matching) -> u32 {
    let mut specificity = Specificity::new(matching.generic.parameters);
    for argument in matching.pattern {
        specificity.add_argument(argument);
        let is_const = matches!(argument, TemplateArgument::Type(name) if name.specifiers.modifiers.has(DISTINGUISHING));
        specificity.total += u32::from(is_const);
    }
    if matching.generic.parameters.is_empty() { u32::MAX } else { specificity.total }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn struct_template(
        &mut self,
        generic: Generic<'a>,
        definition: &'a StructDecl,
    ) -> Result<()> {
        let Some(path) = &definition.name else {
            return Err(self.error(definition.span, "a struct template needs a name"));
        };
        let ident = path.last.ident;
        let known = match path.qualifiers.is_empty() && path.last.arguments.is_none() {
            true => self.scopes.own(self.at.scope, ident.name).and_then(|entry| entry.ty),
            false => Some(self.resolve_path(path, Wanted::Type)?),
        };
        match (known.map(|known| self.as_template(known)), &path.last.arguments) {
            (Some(Entity::TypeTemplate(_)), Some(_)) if generic.parameters.is_empty() => {
                self.struct_declaration(definition).map(drop)
            }
            (Some(Entity::TypeTemplate(id)), Some(pattern)) => {
                let defined = definition.members.as_ref().map(|_| Matching { generic, pattern });
                self.templates.all[id.index()].specializations.extend(defined);
                Ok(())
            }
            (_, Some(_)) => {
                Err(self.error(ident.span, "only a struct template can be specialized"))
            }
            (Some(Entity::TypeTemplate(id)), None) => {
                self.redeclare_struct_template(id, generic, definition)
            }
            (_, None) => {
                let id = self.add_template(ident, generic, self.at.scope);
                self.declare(ident, Entity::TypeTemplate(id))
            }
        }
    }

    fn redeclare_struct_template(
        &mut self,
        id: TemplateId,
        generic: Generic<'a>,
        definition: &StructDecl,
    ) -> Result<()> {
        let template = &mut self.templates.all[id.index()];
        let is_defined =
            struct_in(template.generic.decl).is_none_or(|earlier| earlier.members.is_some());
        if is_defined && definition.members.is_some()
            || template.generic.parameters.len() != generic.parameters.len()
        {
            let earlier = template.ident;
            return Err(self.redefinition(
                definition.name.as_ref().map_or(earlier, |path| path.last.ident),
                earlier,
            ));
        } else if definition.members.is_some() {
            template.generic = Generic { scope: template.generic.scope, ..generic };
        }
        self.add_defaults(id, generic.parameters);
        Ok(())
    }

    /// Takes a member that is defined outside its struct template, and tells whether it is one.
    pub(super) fn member_outside(&mut self, generic: Generic<'a>) -> Result<bool> {
        let qualifiers = qualifiers_of(generic.decl);
        let Some(at) = qualifiers.iter().position(|segment| segment.arguments.is_some()) else {
            return Ok(false);
        };
        if self.scopes.get(self.at.scope).is_lazy {
            return Ok(false);
        } else if generic.parameters.is_empty() {
            return self.specialize_member(generic.decl, qualifiers).map(|()| true);
        }
        let scope = self.qualifying_scope(false, &qualifiers[..at])?;
        let (Entity::TypeTemplate(id), Some(pattern)) =
            (self.resolve(scope, qualifiers[at].ident, Wanted::Type)?, &qualifiers[at].arguments)
        else {
            return Err(self.error(qualifiers[at].ident.span, "this is not a struct template"));
        };
        let member = Matching { generic, pattern };
        self.templates.all[id.index()].outside.push(member);
        for instance in self.templates.all[id.index()].structs.clone() {
            self.add_outside_member(id, instance, member);
        }
        Ok(true)
    }

    /// `template <> void Box<int>::f() {}`, which replaces what the template would give.
    fn specialize_member(&mut self, decl: &'a Decl, qualifiers: &[Segment]) -> Result<()> {
        let home = self.qualifying_scope(false, qualifiers)?.unwrap_or(self.at.scope);
        match &decl.kind {
            DeclKind::Function(function) if function.name.last.arguments.is_some() => {
                self.specialize_function(decl, function)
            }
            DeclKind::Function(function) => self.replace_method(decl, function, home),
            DeclKind::Template(parameters, inner) if parameters.is_empty() => match &inner.kind {
                DeclKind::Function(function) => self.specialize_function(inner, function),
                _ => self.declaration(inner, &mut Vec::new()),
            },
            DeclKind::Template(parameters, inner) => match &inner.kind {
                DeclKind::Function(function) => self.function_template(
                    Generic { parameters, decl: inner, scope: self.at.scope },
                    function,
                ),
                _ => Err(self.error(decl.span, "this kind of specialization is not supported")),
            },
            DeclKind::Variables(_, declarators) => {
                if let Some(Entity::Global(id)) = declarators
                    .first()
                    .and_then(|first| self.find_member(home, first.ident, Wanted::Any))
                {
                    self.program.globals[id.index()].initializer = None;
                }
                self.declaration(decl, &mut Vec::new())
            }
            _ => self.declaration(decl, &mut Vec::new()),
        }
    }

    fn add_outside_member(&mut self, id: TemplateId, instance: StructId, member: Matching<'a>) {
        let Some((_, values)) = self.records[instance.index()].instance.clone() else { return };
        let span = member.generic.decl.span;
        let chosen = self.attempt(|c| c.choose_specialization(id, &values, span)).flatten();
        let is_for_primary = specificity(&member) == 0;
        let belongs = chosen
            .map_or(is_for_primary, |(chosen, _)| specificity(&chosen) == specificity(&member));
        if belongs && let Some(scope) = self.match_pattern(id, member, &values, span) {
            self.instantiating(span, |c| {
                c.within(scope, |c| c.declaration(member.generic.decl, &mut Vec::new()))
            })
            .ok();
        }
    }

    /// An instance without its members.
    pub(super) fn struct_instance(
        &mut self,
        id: TemplateId,
        values: &[TemplateValue],
    ) -> Qualified {
        let template = &self.templates.all[id.index()];
        let arguments: Vec<_> = values.iter().map(|&value| self.argument_name(value)).collect();
        let (prefix, name) =
            (self.scopes.prefix(template.home), self.symbols.text(template.ident.name));
        let instance = self.add_struct(
            format!("{prefix}{name}<{}>", arguments.join(", ")),
            template.ident.span,
            template.home,
        );
        if let Some(TemplateValue::Type(first)) = values.first() {
            self.program.types.structs[instance.index()].argument = Some(first.ty);
        }
        let record = &mut self.records[instance.index()];
        record.instance = Some((id, values.to_vec()));
        Qualified::plain(record.ty)
    }

    /// A template is passed as an instance without arguments, which is never defined. Like any
    /// instance, it gives the template back when arguments follow it.
    pub(super) fn template_as_argument(&mut self, id: TemplateId) -> Qualified {
        let known = self.templates.all[id.index()].stand_in;
        let stand_in = known.unwrap_or_else(|| self.struct_instance(id, &[]));
        self.templates.all[id.index()].stand_in = Some(stand_in);
        stand_in
    }

    pub(in crate::sema) fn instantiate_type(&mut self, ty: TypeId, span: Span) -> Result<()> {
        match self.program.types.get(ty) {
            Type::Struct(id) => self.instantiate_members(id, span),
            _ => Ok(()),
        }
    }

    pub(in crate::sema) fn instantiate_arguments(
        &mut self,
        arguments: &[TemplateValue],
        span: Span,
    ) -> Result<()> {
        arguments.iter().try_for_each(|argument| match argument {
            TemplateValue::Type(ty) => self.instantiate_type(ty.ty, span),
            TemplateValue::Value(..) => Ok(()),
        })
    }

    /// Defines a struct if it is an instance that is not defined yet, and its template is.
    pub(in crate::sema) fn instantiate_members(
        &mut self,
        instance: StructId,
        span: Span,
    ) -> Result<()> {
        let record = &self.records[instance.index()];
        let (false, Some((id, values))) = (record.is_defined, &record.instance) else {
            return Ok(());
        };
        if values.is_empty() {
            return Ok(());
        }
        let (id, values) = (*id, values.clone());
        let (generic, scope) = match self.choose_specialization(id, &values, span)? {
            Some((chosen, scope)) => (chosen.generic, scope),
            None => {
                let generic = self.templates.all[id.index()].generic;
                (generic, self.bind_all(generic.parameters, &values, generic.scope, span)?)
            }
        };
        let Some(definition) =
            struct_in(generic.decl).filter(|definition| definition.members.is_some())
        else {
            return Ok(());
        };
        self.scopes.move_into(self.records[instance.index()].scope, scope);
        let mark = self.diagnostics.mark();
        self.instantiating(span, |c| {
            c.define_members(instance, definition)?;
            c.within(scope, |c| {
                c.bare_type_declaration(generic.decl, c.records[instance.index()].ty)
            })
        })?;
        self.templates.all[id.index()].structs.push(instance);
        for member in self.templates.all[id.index()].outside.clone() {
            self.add_outside_member(id, instance, member);
        }
        let name = &self.program.types.structs[instance.index()].name;
        self.diagnostics.label_since(mark, span, &|| format!("in `{name}`, which is needed here"));
        Ok(())
    }

    /// The partial specialization for these arguments, and the scope that holds its own.
    pub(super) fn choose_specialization(
        &mut self,
        id: TemplateId,
        values: &[TemplateValue],
        span: Span,
    ) -> Result<Option<(Matching<'a>, ScopeId)>> {
        let mut fitting = Vec::new();
        self.check_lookup_limit(span)?;
        self.scopes.count_search(self.templates.all[id.index()].specializations.len());
        for matching in self.templates.all[id.index()].specializations.clone() {
            fitting.extend(
                self.match_pattern(id, matching, values, span).map(|scope| (matching, scope)),
            );
        }
        sort::by_number(&mut fitting, &|(matching, _)| specificity(matching).into());
        if let [.., (second, _), (best, _)] = &fitting[..]
            && specificity(second) == specificity(best)
        {
            let error = Diagnostic::error(
                span,
                "two specializations fit these template arguments equally well",
            );
            let error = error
                .label(second.generic.decl.span, "this one")
                .label(best.generic.decl.span, "and this one");
            return Err(self.report(error));
        }
        Ok(fitting.pop())
    }

    /// The scope in which the pattern gives exactly `values`, if there is one.
    fn match_pattern(
        &mut self,
        id: TemplateId,
        matching: Matching<'a>,
        values: &[TemplateValue],
        span: Span,
    ) -> Option<ScopeId> {
        if matching
            .pattern
            .iter()
            .zip(values)
            .any(|(pattern, &value)| is_another_number(pattern, value))
        {
            return None;
        }
        self.scopes.count_search(STEPS_OF_A_MATCH);
        let Generic { parameters, scope: outer, .. } = matching.generic;
        let mut deduction = Deduction::new(parameters, outer, &[]);
        for (pattern, &value) in matching.pattern.iter().zip(values) {
            self.deduce_argument(&mut deduction, pattern, value);
        }
        let deduced = deduction.values.into_iter().collect::<Option<Vec<_>>>()?;
        let (scope, substituted) = self.attempt(|c| {
            let scope = c.bind_all(parameters, &deduced, outer, span)?;
            let written = c.instantiating(span, |c| {
                // A pattern that is only tried is no instance; the limit on lookups bounds these.
                c.templates.made -= 1;
                c.within(scope, |c| {
                    matching
                        .pattern
                        .iter()
                        .map(|pattern| c.template_argument(pattern).map(Some))
                        .collect::<Result<Vec<_>>>()
                })
            })?;
            Ok((scope, c.bind_arguments(id, &written, span)?.1))
        })?;
        substituted.iter().zip(values).all(|(&a, &b)| same_value(a, b)).then_some(scope)
    }
}
