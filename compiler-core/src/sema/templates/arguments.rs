//! Template arguments: their values, and the scopes that hold them.
//!
//! Invariant: a bound argument has the sort and the type of its parameter.

use super::Template;
use crate::diagnostic::Result;
use crate::sema::constant::integer_value;
use crate::sema::scope::{Entity, ScopeId, ScopeKind, TemplateId, Wanted};
use crate::sema::tree::{Expr, ExprKind, Ident};
use crate::sema::types::{Scalar, TypeId};
use crate::sema::{Checker, Qualified, TemplateValue};
use crate::source::Span;
use crate::syntax::ast::{self, BaseType, Segment, TemplateArgument, TemplateParameter};

/// The longest text of one argument in the name of an instance, which could double at each level.
const LONGEST_ARGUMENT_NAME: usize = 200;

impl Checker<'_, '_> {
    /// The arguments after a name; none if it has no list.
    pub(in crate::sema) fn template_arguments(
        &mut self,
        segment: &Segment,
    ) -> Result<Vec<TemplateValue>> {
        match &segment.arguments {
            None => Ok(Vec::new()),
            Some(arguments) => {
                arguments.iter().map(|argument| self.template_argument(argument)).collect()
            }
        }
    }

    pub(super) fn template_argument(
        &mut self,
        argument: &TemplateArgument,
    ) -> Result<TemplateValue> {
        let named;
        let (entity, segment) = match argument {
            TemplateArgument::Type(name) => match &name.specifiers.base {
                BaseType::Named(path)
                    if name.dimensions.is_empty() && name.specifiers.modifiers.0 == 0 =>
                {
                    let scope = self.qualifying_scope(path.global, &path.qualifiers)?;
                    let is_value =
                        scope.is_some() || self.find(path.last.ident, Wanted::Type).is_none();
                    match self.resolve(
                        scope,
                        path.last.ident,
                        if is_value { Wanted::Any } else { Wanted::Type },
                    )? {
                        entity if entity.is_type() => {
                            let ty = self.type_argument(entity, &path.last)?;
                            return self.qualify(ty, &name.specifiers).map(TemplateValue::Type);
                        }
                        entity => (entity, &path.last),
                    }
                }
                _ => return self.type_id(name).map(TemplateValue::Type),
            },
            TemplateArgument::Value(expr) => match &expr.kind {
                ast::ExprKind::Name(name) => {
                    named = Segment::plain(Ident { name: *name, span: expr.span });
                    (self.resolve(None, named.ident, Wanted::Any)?, &named)
                }
                ast::ExprKind::Path(path) => (self.resolve_path(path, Wanted::Any)?, &path.last),
                _ => return self.expr(expr).and_then(|value| self.as_template_value(value)),
            },
        };
        if entity.is_type() {
            return self.type_argument(entity, segment).map(TemplateValue::Type);
        }
        self.segment_value(entity, segment, segment.ident.span)
            .and_then(|value| self.as_template_value(value))
    }

    fn type_argument(&mut self, entity: Entity, segment: &Segment) -> Result<Qualified> {
        match (entity, &segment.arguments) {
            (Entity::TypeTemplate(id), None) => Ok(self.template_as_argument(id)),
            _ => self.apply_type(entity, segment),
        }
    }

    fn as_template_value(&mut self, value: Expr) -> Result<TemplateValue> {
        let value = self.settle(value);
        match (&value.kind, self.program.types.arithmetic(value.ty)) {
            (ExprKind::Scalar(bits), Some((scalar, _))) => Ok(TemplateValue::Value(scalar, *bits)),
            _ => self
                .require_integer(&value, "a template argument")
                .map(|number| TemplateValue::Value(Scalar::Int64, number as u64)),
        }
    }

    /// Makes the scope that holds a template's arguments. Missing ones are taken from defaults.
    pub(super) fn bind_arguments(
        &mut self,
        id: TemplateId,
        given: &[Option<TemplateValue>],
        span: Span,
    ) -> Result<(ScopeId, Vec<TemplateValue>)> {
        let Template { ident, generic, .. } = self.templates.all[id.index()];
        if given.len() > generic.parameters.len() {
            let (name, count) = (self.symbols.text(ident.name), generic.parameters.len());
            return Err(
                self.error(span, format!("too many template arguments: `{name}` has {count}"))
            );
        }
        let (scope, mut values) =
            (self.scopes.add(ScopeKind::Arguments, generic.scope), Vec::new());
        for (position, parameter) in generic.parameters.iter().enumerate() {
            let value = match (
                given.get(position).copied().flatten(),
                self.templates.all[id.index()].defaults[position],
            ) {
                (Some(value), _) => value,
                (None, Some(declared)) => {
                    self.default_template_argument(declared, &values, generic.scope, span)?
                }
                (None, None) => {
                    let (missing, name) =
                        (self.symbols.text(parameter.ident.name), self.symbols.text(ident.name));
                    let text = format!(
                        "the template argument `{missing}` of `{name}` is not given and cannot be deduced"
                    );
                    return Err(self.error(span, text));
                }
            };
            values.push(self.bind_parameter(scope, parameter, value, span)?);
        }
        Ok((scope, values))
    }

    fn default_template_argument(
        &mut self,
        parameters: &[TemplateParameter],
        earlier: &[TemplateValue],
        outer: ScopeId,
        span: Span,
    ) -> Result<TemplateValue> {
        let scope = self.bind_all(parameters, earlier, outer, span)?;
        match &parameters[earlier.len()].default {
            Some(default) => {
                self.instantiating(span, |c| c.within(scope, |c| c.template_argument(default)))
            }
            None => Err(self.depends_on_error(span)),
        }
    }

    pub(super) fn bind_all(
        &mut self,
        parameters: &[TemplateParameter],
        values: &[TemplateValue],
        outer: ScopeId,
        span: Span,
    ) -> Result<ScopeId> {
        let scope = self.scopes.add(ScopeKind::Arguments, outer);
        for (parameter, &value) in parameters.iter().zip(values) {
            self.bind_parameter(scope, parameter, value, span)?;
        }
        Ok(scope)
    }

    /// Gives the argument in the type of its parameter.
    fn bind_parameter(
        &mut self,
        scope: ScopeId,
        parameter: &TemplateParameter,
        value: TemplateValue,
        span: Span,
    ) -> Result<TemplateValue> {
        let (entity, value) = match (&parameter.value_type, value) {
            (None, TemplateValue::Type(ty)) => (Entity::Type(ty), value),
            (Some(declared), TemplateValue::Value(scalar, bits)) => {
                let ty = self.within(scope, |c| c.type_id(declared))?.ty;
                match (
                    self.program.types.arithmetic(ty),
                    self.convert_bits(TypeId::scalar(scalar), ty, bits),
                ) {
                    (Some((scalar, shape)), Some(bits)) if shape.count() == 1 => {
                        (Entity::Constant(ty, bits), TemplateValue::Value(scalar, bits))
                    }
                    _ => {
                        return Err(self.error(
                            declared.specifiers.span,
                            "a template's value must be a scalar or an enum",
                        ));
                    }
                }
            }
            (declared, _) => {
                let (name, sort) = (
                    self.symbols.text(parameter.ident.name),
                    if declared.is_some() { "value" } else { "type" },
                );
                return Err(
                    self.error(span, format!("the template argument `{name}` must be a {sort}"))
                );
            }
        };
        self.within(scope, |c| c.declare(parameter.ident, entity)).map(|()| value)
    }

    pub(super) fn argument_name(&self, value: TemplateValue) -> String {
        let name = match value {
            TemplateValue::Type(ty) => self.type_name(ty.ty),
            TemplateValue::Value(Scalar::Bool, bits) => (bits != 0).to_string(),
            TemplateValue::Value(scalar, bits) => integer_value(scalar, bits).to_string(),
        };
        if name.len() > LONGEST_ARGUMENT_NAME { "...".to_owned() } else { name }
    }
}
