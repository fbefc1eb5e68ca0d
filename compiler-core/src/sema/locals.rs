//! Local variables.
//!
//! Invariant: a local's declaration comes before every use of it in the typed tree, even one in
//! its own initializer.

use super::attributes::on;
use super::scope::Entity;
use super::tree::{Expr, ExprKind, Ident, Local, LocalId, Modifiers, Stmt, StmtKind, Variable};
use super::types::{Type, TypeId};
use super::{Checker, Qualified};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;
use crate::symbol::kw;
use crate::syntax::ast::{Decl, Declarator};

impl Checker<'_, '_> {
    pub(super) fn add_local(&mut self, variable: Variable) -> Result<LocalId> {
        if self.body.function.is_none() {
            return Err(
                self.error(variable.span, "this needs a variable, so it must be inside a function")
            );
        }
        self.body.locals.push(Local { variable, mutated: false, by_reference: false });
        self.body.constants.push(None);
        Ok(LocalId::new(self.body.locals.len() - 1))
    }

    /// A variable without a name, which is declared at the start of the function.
    pub(super) fn temporary(&mut self, ty: TypeId, span: Span) -> Result<Expr> {
        let (modifiers, order) = (Modifiers::NONE, self.options.matrix_order);
        let id =
            self.add_local(Variable { name: kw::EMPTY, ty, span, modifiers, order, notes: None })?;
        self.body.temporaries.push(Stmt { kind: StmtKind::Local(id, None), span });
        Ok(Expr::new(ExprKind::Local(id), ty, span))
    }

    pub(super) fn local_declaration(
        &mut self,
        decl: &Decl,
        ty: Qualified,
        declarator: &Declarator,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (ident, span) = (declarator.ident, decl.span);
        self.require_variable_type(ty.ty, declarator.initializer.is_some(), ident.span)?;
        let variable = self.variable(&decl.attributes, ty, declarator, on::LOCAL)?;
        let id = self.add_local(variable)?;
        self.declare_local(ident, id)?;
        let Some(initializer) = &declarator.initializer else {
            out.push(Stmt { kind: StmtKind::Local(id, None), span });
            return Ok(());
        };
        self.body.initializing = Some((id, false));
        let value = self.initializer(ty.ty, initializer);
        let reads_itself = matches!(self.body.initializing.take(), Some((_, true)));
        let value = value.inspect_err(|_| self.forget_incomplete(ident, ty.ty, ty.modifiers))?;
        self.body.locals[id.index()].variable.ty = value.ty;
        if ty.modifiers.has(Modifiers::CONST) {
            self.remember_constant(ident, id, &value);
        }
        out.push(Stmt { kind: StmtKind::Local(id, Some(value)), span });
        if reads_itself && let Some(declaration) = out.pop() {
            let (declaration, assignment) = self.split_declaration(declaration);
            out.push(declaration);
            out.extend(
                assignment.map(|assignment| Stmt { kind: StmtKind::Expr(assignment), span }),
            );
        }
        Ok(())
    }

    fn declare_local(&mut self, ident: Ident, id: LocalId) -> Result<()> {
        let entity =
            self.body.function.map_or(Entity::Error, |function| Entity::Local(function, id));
        if !self.body.loop_variables.is_empty()
            && let Some(&earlier) = self.scopes.own(self.at.scope, ident.name)
            && matches!(earlier.value, Some(Entity::Local(_, old)) if self.body.loop_variables.iter().any(|range| range.contains(&old.0) || range.contains(&id.0)))
        {
            let text = format!(
                "`{}` is declared again, and hides the first from here on",
                self.symbols.text(ident.name)
            );
            let warning = Diagnostic::warning("for-redefinition", ident.span, text);
            self.diagnostics.warn(
                warning.label(
                    earlier.ident.span,
                    "before HLSL 2021 a `for` loop's variable outlives it",
                ),
            );
            self.scopes.define(self.at.scope, ident, entity);
            return Ok(());
        }
        self.declare(ident, entity)
    }

    /// A variable whose value or length is missing would cause more errors.
    pub(super) fn forget_incomplete(&mut self, ident: Ident, ty: TypeId, modifiers: Modifiers) {
        if modifiers.has(Modifiers::CONST)
            || matches!(self.program.types.get(ty), Type::Array(_, None))
        {
            self.scopes.forget(self.at.scope, ident);
        }
    }

    fn remember_constant(&mut self, ident: Ident, id: LocalId, value: &Expr) {
        if let ExprKind::Scalar(bits) = value.kind {
            self.scopes.define(self.at.scope, ident, Entity::Constant(value.ty, bits));
        } else if self.known_scalars(value).is_some() {
            self.body.constants[id.index()] = Some(self.as_known(value.clone()));
        }
    }

    /// Turns the initializer of a local into an assignment, so that the two can stand apart.
    pub(super) fn split_declaration(&mut self, declaration: Stmt) -> (Stmt, Option<Expr>) {
        let Stmt { kind: StmtKind::Local(id, value), span } = declaration else {
            return (declaration, None);
        };
        let local = &mut self.body.locals[id.index()];
        local.mutated = true;
        let (ty, target) =
            (local.variable.ty, Expr::new(ExprKind::Local(id), local.variable.ty, span));
        let assignment =
            value.map(|value| Expr::new(ExprKind::Assign(Box::new([target, value])), ty, span));
        (Stmt { kind: StmtKind::Local(id, None), span }, assignment)
    }
}
