//! Variable templates.
//!
//! Invariant: each instance is a static global of its own.

use super::{Generic, Instance, Matching};
use crate::diagnostic::Result;
use crate::sema::scope::{Entity, TemplateId, Wanted};
use crate::sema::tree::{GlobalId, Modifiers};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;
use crate::syntax::ast::{Decl, DeclKind, Declarator};

impl<'a> Checker<'_, 'a> {
    pub(super) fn variable_template(
        &mut self,
        generic: Generic<'a>,
        declarator: &'a Declarator,
    ) -> Result<()> {
        let ident = declarator.ident;
        let Some(pattern) = &declarator.arguments else {
            let id = self.add_template(ident, generic, self.at.scope);
            return self.declare(ident, Entity::VariableTemplate(id));
        };
        let scope = self.qualifying_scope(false, &declarator.qualifiers)?;
        let Entity::VariableTemplate(id) = self.resolve(scope, ident, Wanted::Any)? else {
            return Err(self.error(ident.span, "this is not a variable template"));
        };
        self.templates.all[id.index()].specializations.push(Matching { generic, pattern });
        Ok(())
    }

    pub(in crate::sema) fn template_variable(
        &mut self,
        id: TemplateId,
        arguments: Vec<TemplateValue>,
        span: Span,
    ) -> Result<GlobalId> {
        let given: Vec<_> = arguments.into_iter().map(Some).collect();
        let make = |c: &mut Checker<'_, 'a>, values: &[TemplateValue]| {
            let (generic, arguments) = match c.choose_specialization(id, values, span)? {
                Some((chosen, scope)) => (chosen.generic, scope),
                None => (c.templates.all[id.index()].generic, c.at.scope),
            };
            c.within(arguments, |c| c.variable_instance(generic.decl)).map(Instance::Variable)
        };
        match self.instance(id, &given, span, &make)? {
            Instance::Variable(global) => Ok(global),
            _ => Err(self.depends_on_error(span)),
        }
    }

    fn variable_instance(&mut self, decl: &Decl) -> Result<GlobalId> {
        let DeclKind::Variables(specifiers, declarators) = &decl.kind else {
            return Err(self.depends_on_error(decl.span));
        };
        let mut ty = self.specified_type(specifiers)?;
        ty.modifiers = ty.modifiers.with(Modifiers::STATIC);
        let ty = self.with_dimensions(ty, &declarators[0].dimensions, decl.span)?;
        self.unnamed_global(decl, ty, &declarators[0])
            .and_then(|id| self.initialize_global(id, &declarators[0]).map(|()| id))
    }
}
