//! Checks the parts of a template that do not depend on its arguments, as C++ does where it stands.
//!
//! Invariant: it reports only what would be wrong in every instance. Whatever mentions a name that
//! the template declares is left to the instances.

use super::Generic;
use super::mentions::{Mention, Mentions};
use crate::diagnostic::{Diagnostic, Result};
use crate::hash::HashSet;
use crate::sema::Checker;
use crate::sema::scope::Wanted;
use crate::symbol::{Symbol, kw};
use crate::syntax::ast::{Expr, Ident, Path};

fn mentions_any(exprs: &[Expr], names: &HashSet<Symbol>) -> bool {
    let mut mentions = Mentions::default();
    mentions.exprs(exprs);
    mentions.any_of(names)
}

impl<'a> Checker<'_, 'a> {
    /// After an error its instances would only have told the same already.
    pub(in crate::sema) fn check_templates_alone(&mut self) {
        if self.diagnostics.check().is_ok() && !self.work.has_gap {
            for generic in std::mem::take(&mut self.templates.outermost) {
                self.within(generic.scope, |c| c.check_alone(generic)).ok();
            }
        }
    }

    fn check_alone(&mut self, generic: Generic<'a>) -> Result<()> {
        let mut text = Mentions::default();
        text.parameters(generic.parameters);
        let parameters = text.declared.clone();
        text.decl(generic.decl);
        let (own, is_closed) = (&text.declared, !text.is_open);
        text.list.iter().try_for_each(|mention| match *mention {
            Mention::Name(ident) if is_closed => self.require_known(ident, own, &[]),
            Mention::Call(ident, arguments) if is_closed => {
                self.require_known(ident, own, arguments)
            }
            Mention::Length(length)
                if is_closed && !mentions_any(std::slice::from_ref(length), own) =>
            {
                self.array_length(length).map(drop)
            }
            Mention::Path(path) => self.require_template_keyword(path, &parameters, own),
            Mention::Annotations(annotations) => self.check_payload_access(annotations),
            _ => Ok(()),
        })
    }

    fn require_known(
        &mut self,
        ident: Ident,
        own: &HashSet<Symbol>,
        arguments: &[Expr],
    ) -> Result<()> {
        self.check_error_limit(ident.span)?;
        let is_known = own.contains(&ident.name)
            || ident.name == kw::DECLTYPE
            || self.find(ident, Wanted::Any).is_some()
            // A function may be found in the namespace of an argument's type.
            || !arguments.is_empty() && !self.scopes.is_only_global(ident.name)
            || mentions_any(arguments, own);
        if is_known { Ok(()) } else { Err(self.unknown_name(None, ident, Wanted::Any)) }
    }

    /// Without the keyword, a `<` after a member of a type that is not known yet is a comparison.
    fn require_template_keyword(
        &mut self,
        path: &Path,
        parameters: &HashSet<Symbol>,
        own: &HashSet<Symbol>,
    ) -> Result<()> {
        let mut is_dependent = false;
        for segment in path.qualifiers.iter().chain([&path.last]) {
            if is_dependent && segment.arguments.is_some() && !segment.is_marked {
                let name = self.symbols.text(segment.ident.name);
                let text = format!(
                    "`{name}` is a member of a type that depends on a template's arguments"
                );
                let error = Diagnostic::error(segment.ident.span, text);
                return Err(self.report(error.fix(
                    format!("write `template {name}`"),
                    name,
                    &format!("template {name}"),
                )));
            }
            let mut arguments = Mentions::default();
            arguments.arguments(segment);
            // The members of the template itself are known.
            is_dependent |= parameters.contains(&segment.ident.name)
                || !own.contains(&segment.ident.name) && arguments.any_of(parameters);
        }
        Ok(())
    }
}
