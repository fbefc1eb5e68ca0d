//! Warns of variables that are read, and `out` parameters that are left, before anything sets them.
//!
//! Invariant: it warns only where no path sets the variable, and setting a part counts as setting
//! all. So what it reports is undefined whenever it is reached.

use super::Checker;
use super::tree::{
    AttributeKind, Expr, ExprKind, FunctionId, Local, LocalId, Modifiers, Program, Stmt, StmtKind,
};
use super::types::Shape;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Goes through a body in the order in which it is written.
struct Search<'p> {
    program: &'p Program,
    /// By local, whether it is watched and nothing so far can have set it.
    unset: Vec<bool>,
    outputs: Vec<LocalId>,
    /// Each local, where it is needed, and whether that is by a return.
    found: Vec<(LocalId, Span, bool)>,
}

/// The local that a place is a part of.
fn root(place: &Expr) -> Option<LocalId> {
    match &place.kind {
        ExprKind::Local(id) => Some(*id),
        ExprKind::Field(..)
        | ExprKind::BitField(..)
        | ExprKind::Swizzle(..)
        | ExprKind::Index(_)
        | ExprKind::Convert(_) => root(&place.operands()[0]),
        _ => None,
    }
}

impl Search<'_> {
    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        if let StmtKind::Loop(repeated) = &statement.kind {
            // A later iteration sees what this one sets.
            Stmt::any(std::slice::from_ref(statement), &mut |inner| {
                inner.expressions().for_each(|expr| self.set_all(expr));
                false
            });
            return self.loop_body(&repeated.body);
        }
        statement.expressions().for_each(|expr| self.expr(expr));
        self.inner(statement);
    }

    /// All that it sets is marked already.
    fn loop_body(&mut self, body: &[Stmt]) {
        Stmt::any(body, &mut |inner| {
            inner.expressions().for_each(|expr| self.expr(expr));
            false
        });
    }

    fn inner(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Local(id, Some(_)) => self.unset[id.index()] = false,
            StmtKind::Block(body) => self.statements(body),
            StmtKind::If(branch) => {
                self.statements(&branch.then);
                self.statements(&branch.otherwise);
            }
            StmtKind::Switch(switch) => {
                switch.cases.iter().for_each(|case| self.statements(&case.body))
            }
            StmtKind::Return(_) => self.leave(statement.span),
            _ => {}
        }
    }

    fn leave(&mut self, span: Span) {
        for &id in &self.outputs {
            if std::mem::take(&mut self.unset[id.index()]) {
                self.found.push((id, span, true));
            }
        }
    }

    /// Whether an operation may set its operand at this position.
    fn sets(&self, expr: &Expr, position: usize) -> bool {
        match expr.kind {
            ExprKind::Assign(_) => position == 0,
            ExprKind::Builtin(builtin, _) => {
                builtin.writes_arguments() || expr.ty == super::types::TypeId::VOID
            }
            ExprKind::Call(id, _) => {
                let callee = &self.program.functions[id.index()];
                position.checked_sub(callee.owner.is_some().into()).is_none_or(|position| {
                    let parameter = &callee.locals[position].variable;
                    parameter.modifiers.has(Modifiers::OUT) || parameter.notes.is_some()
                })
            }
            _ => false,
        }
    }

    fn set_operands(&mut self, expr: &Expr) {
        for (position, operand) in expr.operands().iter().enumerate() {
            if let Some(id) = root(operand).filter(|_| self.sets(expr, position)) {
                self.unset[id.index()] = false;
            }
        }
    }

    fn set_all(&mut self, expr: &Expr) {
        expr.any(&mut |inner| {
            self.set_operands(inner);
            false
        });
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Local(id) = expr.kind
            && std::mem::take(&mut self.unset[id.index()])
        {
            self.found.push((id, expr.span, false));
        }
        for (position, operand) in expr.operands().iter().enumerate() {
            // A function need not read what it is given.
            let is_passed =
                matches!((&expr.kind, &operand.kind), (ExprKind::Call(..), ExprKind::Local(_)));
            if !is_passed && (!self.sets(expr, position) || root(operand).is_none()) {
                self.expr(operand);
            }
        }
        self.set_operands(expr);
    }
}

impl Checker<'_, '_> {
    /// `braces` is the span of the function's body.
    pub(super) fn check_unset(&mut self, function: FunctionId, body: &[Stmt], braces: Span) {
        let count = self.program.functions[function.index()].parameter_count;
        let mut unset = vec![false; self.body.locals.len()];
        let outputs: Vec<_> = (0..count)
            .filter(|&at| self.is_watched_output(&self.body.locals[at]))
            .map(LocalId::new)
            .collect();
        outputs.iter().for_each(|id| unset[id.index()] = true);
        Stmt::any(body, &mut |statement| {
            if let StmtKind::Local(id, None) = statement.kind {
                let variable = &self.body.locals[id.index()].variable;
                unset[id.index()] = variable.ty.as_numeric().is_some() && variable.notes.is_none();
            }
            false
        });
        if !unset.contains(&true)
            || self.scopes.outwards(self.at.scope).any(|it| self.scopes.get(it).is_lazy)
        {
            return;
        }
        let mut search = Search { program: self.program, unset, outputs, found: Vec::new() };
        search.statements(body);
        search.leave(Span { first: braces.last, ..braces });
        for (id, span, is_return) in search.found {
            let variable = &self.body.locals[id.index()].variable;
            let name = self.symbols.text(variable.name);
            let text = match is_return {
                true => {
                    format!("the function returns here before anything sets its output `{name}`")
                }
                false => format!("`{name}` is read before anything sets it"),
            };
            let kind = if id.index() < count { "parameter-usage" } else { "uninitialized" };
            self.diagnostics
                .warn(Diagnostic::warning(kind, span, text).label(variable.span, "declared here"));
        }
    }

    /// DXC watches only scalars.
    fn is_watched_output(&self, Local { variable, .. }: &Local) -> bool {
        !variable.modifiers.has(Modifiers::IN)
            && matches!(self.program.types.arithmetic(variable.ty), Some((_, Shape::Scalar)))
            && variable.attribute(AttributeKind::MaybeUnused).is_none()
    }
}
