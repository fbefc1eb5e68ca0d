//! Searches of the typed tree.
//!
//! Invariant: a search reaches every node once, outer ones first, and stops at the first that fits.

use super::tree::{Expr, ExprKind, Stmt, StmtKind};

impl Expr {
    /// Whether `test` holds for it or for any expression inside it.
    pub(crate) fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    pub(super) fn operands(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Scalar(_)
            | ExprKind::Constant(_)
            | ExprKind::String(_)
            | ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::This => &[],
            ExprKind::Field(operand, _)
            | ExprKind::BitField(operand, ..)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Contents(operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand) => std::slice::from_ref(operand),
            ExprKind::Index(operands)
            | ExprKind::Binary(_, operands)
            | ExprKind::Assign(operands)
            | ExprKind::Update(_, operands)
            | ExprKind::Comma(operands) => &**operands,
            ExprKind::Select(operands) | ExprKind::Conditional(operands) => &**operands,
            ExprKind::Build(operands)
            | ExprKind::Call(_, operands)
            | ExprKind::Builtin(_, operands) => operands,
        }
    }
}

impl Stmt {
    /// Whether `test` holds for one of `statements` or for any statement inside them.
    pub(crate) fn any(statements: &[Stmt], test: &mut dyn FnMut(&Stmt) -> bool) -> bool {
        statements.iter().any(|statement| {
            test(statement)
                || match &statement.kind {
                    StmtKind::Block(body) => Self::any(body, test),
                    StmtKind::If(branch) => {
                        Self::any(&branch.then, test) || Self::any(&branch.otherwise, test)
                    }
                    StmtKind::Loop(repeated) => Self::any(&repeated.body, test),
                    StmtKind::Switch(switch) => {
                        switch.cases.iter().any(|case| Self::any(&case.body, test))
                    }
                    _ => false,
                }
        })
    }

    /// Its own expressions, without those of the statements inside it.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let own = match &self.kind {
            StmtKind::Expr(expr) => [Some(expr), None, None],
            StmtKind::Local(_, expr) | StmtKind::Return(expr) => [expr.as_ref(), None, None],
            StmtKind::If(branch) => [Some(&branch.condition), None, None],
            StmtKind::Loop(repeated) => {
                [&repeated.condition, &repeated.step, &repeated.repeat_if].map(Option::as_ref)
            }
            StmtKind::Switch(switch) => [Some(&switch.selector), None, None],
            _ => [None; 3],
        };
        own.into_iter().flatten()
    }
}
