//! The bodies of functions, and when each is checked.
//!
//! Invariant: a body is checked where it stands, after the struct around it, or for a template after
//! the first call. One that is not wanted is checked only if a call needs its `auto` result.

use super::Checker;
use super::checker::{BodyContext, Position};
use super::scope::{Entity, ScopeId};
use super::tree::{FunctionId, Ident, LocalId, Stmt, Variable};
use super::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, FunctionDecl};

impl<'a> Checker<'_, 'a> {
    /// Gives a function the body in `syntax`, if that has one.
    pub(super) fn define_function(
        &mut self,
        id: FunctionId,
        syntax: &'a FunctionDecl,
        scope: ScopeId,
    ) {
        let Some(body) = &syntax.body else { return };
        let signature = &mut self.signatures[id.index()];
        (signature.is_defined, signature.unchecked) = (true, Some((body, scope)));
        if self.scopes.get(scope).is_lazy {
            self.work.called_templates.extend(signature.first_call.map(|_| id));
        } else if self.work.wants_body.is_some_and(|wants| !wants(body.span)) {
            // A call finds it as it is.
        } else if self.at.open_structs > 0 {
            self.work.waiting_methods.push(id);
        } else {
            self.check_body(id);
        }
    }

    /// Notes a call, and sees to it that the body of what is called gets checked.
    pub(super) fn record_call(&mut self, callee: FunctionId, span: Span) -> Result<()> {
        let (caller, is_evaluated) = (self.body.function, self.body.unevaluated == 0);
        let is_deduced = self.program.functions[callee.index()].result.ty.0 == TypeId::ERROR.0;
        if self.signatures[callee.index()].first_call.is_none() && (is_evaluated || is_deduced) {
            let is_instance = self.signatures[callee.index()]
                .unchecked
                .is_some_and(|(_, scope)| self.scopes.get(scope).is_lazy);
            let outer = caller
                .and_then(|caller| self.signatures[caller.index()].first_call)
                .filter(|_| is_instance);
            let depth = outer.map_or(0, |(.., depth)| depth + 1);
            if depth >= limits::template_depth() {
                return Err(self.too_deep(span));
            }
            self.signatures[callee.index()].first_call = Some((span, caller, depth));
            self.work.called_templates.extend(is_instance.then_some(callee));
        }
        if is_evaluated {
            self.body.calls.push((callee, span));
        }
        if is_deduced {
            self.check_body(callee);
        }
        match self.program.functions[callee.index()].result.ty {
            TypeId::ERROR => {
                Err(self.error(span, "the `auto` result of this function is not known here"))
            }
            ty => self.instantiate_type(ty, span),
        }
    }

    /// Checks the bodies of the template instances that are called, and of those that they call.
    pub(super) fn check_called_templates(&mut self) {
        let mut next = 0;
        while let Some(&id) = self.work.called_templates.get(next) {
            let mark = self.diagnostics.mark();
            self.check_body(id);
            let mut inner = Some(id).filter(|_| self.diagnostics.mark() > mark);
            while let Some(function) =
                inner.filter(|function| self.program.functions[function.index()].is_nested)
                && let Some((call, caller, depth)) = self.signatures[function.index()].first_call
            {
                let text =
                    format!("in `{}`, which is called here", self.describe_function(function));
                self.diagnostics.label_since(mark, call, &|| text.clone());
                inner = caller.filter(|_| depth > 0);
            }
            next += 1;
        }
    }

    fn describe_function(&self, id: FunctionId) -> String {
        let function = &self.program.functions[id.index()];
        let types: Vec<_> =
            function.parameters().iter().map(|local| self.type_name(local.variable.ty)).collect();
        format!(
            "{}{}({})",
            function.prefix,
            self.symbols.text(function.result.name),
            types.join(", ")
        )
    }

    pub(super) fn check_body(&mut self, id: FunctionId) {
        if let Some((syntax, scope)) = self.signatures[id.index()].unchecked.take() {
            self.check_as_body(id, syntax, scope);
        }
    }

    /// Makes `syntax` the function's body, in place of any that it has.
    pub(super) fn check_as_body(&mut self, id: FunctionId, syntax: &'a ast::Stmt, scope: ScopeId) {
        let function = &self.program.functions[id.index()];
        let body = BodyContext {
            function: Some(id),
            owner: function.owner,
            this_is_const: self.signatures[id.index()].is_const,
            locals: function.parameters().to_vec(),
            constants: vec![None; function.parameter_count],
            ..BodyContext::default()
        };
        let mut inner = self.apart(Position::top_of(scope), body);
        let statements = inner.in_block(|c| c.function_body(id, syntax));
        let body = inner.body;
        self.signatures[id.index()].may_write_object = body.writes_this;
        let function = &mut self.program.functions[id.index()];
        (function.locals, function.calls, function.body) =
            (body.locals, body.calls, statements.ok());
    }

    fn function_body(&mut self, id: FunctionId, syntax: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let mut outcome = Ok(());
        for position in 0..self.body.locals.len() {
            let Variable { name, ty, span, .. } = self.body.locals[position].variable;
            if matches!(self.program.types.get(ty), Type::Struct(_)) {
                outcome = outcome.and(self.require_storable(ty, "a parameter", span));
            }
            outcome = outcome
                .and(self.declare(Ident { name, span }, Entity::Local(id, LocalId::new(position))));
        }
        let Variable { ty, span, .. } = self.program.functions[id.index()].result;
        if ty.0 != TypeId::VOID.0 {
            self.require_storable(ty, "a function's result", span)?;
        }
        let mut statements = Vec::new();
        outcome.and(self.block_contents(syntax, &mut statements))?;
        let result = &mut self.program.functions[id.index()].result.ty;
        if result.0 == TypeId::ERROR.0 {
            *result = TypeId::VOID;
        } else if result.0 != TypeId::VOID.0 {
            self.require_return(&statements, syntax.span)?;
        }
        self.check_unset(id, &statements, syntax.span);
        if !self.body.temporaries.is_empty() {
            statements.splice(..0, self.body.temporaries.drain(..));
        }
        Ok(statements)
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Analysis;
    use crate::sema::tree::FunctionId;
    use crate::sema::{Dialect, Tables, is_builtin_type};
    use crate::{Files, Options, syntax};
    use std::path::Path;

    struct Text(&'static str);

    impl Files for Text {
        fn read(&self, _: &Path) -> std::io::Result<Vec<u8>> {
            Ok(self.0.into())
        }
    }

    #[test]
    fn a_body_can_be_checked_later_and_again() {
        let text = Text("float f(float x) { float y = x; return y + later; } static float later;");
        let options = Options::default();
        let Analysis { mut symbols, mut diagnostics, tokens, .. } =
            Analysis::preprocessed(Path::new("a.hlsl"), &options, &text, Default::default(), None);
        let (options, whole) = (Dialect::of(&options), (&mut Default::default(), usize::MAX));
        let decls = syntax::parse(
            &tokens,
            whole,
            options.language,
            is_builtin_type,
            &mut symbols,
            &mut diagnostics,
        );
        let mut tables = Tables::default();
        tables.make_room(&symbols);
        tables.skip_bodies_unless(&|_| false);
        tables.checker(&options, &mut symbols, &mut diagnostics).file(&decls);
        assert_eq!(diagnostics.error_count(), 0);

        let (id, (body, scope)) = (FunctionId::new(0), tables.signatures[0].unchecked.unwrap());
        for _ in 0..2 {
            tables.checker(&options, &mut symbols, &mut diagnostics).check_as_body(id, body, scope);
            let said: Vec<_> = diagnostics.take_since(0).into_iter().map(|it| it.text).collect();
            assert_eq!(said, ["cannot find `later` in this scope"]);
            assert_eq!(tables.program.functions[0].locals.len(), 2);
        }
    }
}
