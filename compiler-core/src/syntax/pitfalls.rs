//! Warns of text that parses otherwise than it reads.
//!
//! Invariant: each warning is one that DXC gives by default. None is given for what a macro writes,
//! and parentheses silence each.

use super::Parser;
use super::ast::{BinaryOp, Expr, ExprKind, Stmt, StmtKind};
use crate::diagnostic::Diagnostic;
use crate::preprocess::precedence;
use crate::source::{Span, Token};
use crate::symbol::kw;

/// That of the operator which binds most tightly, of those that have a pitfall.
pub(super) const HIGHEST_LEVEL: u8 = precedence(kw::SHL);

/// The warning for an operation that is an operand of `outer`, and its text.
fn pitfall(outer: BinaryOp, inner: BinaryOp) -> Option<(&'static str, &'static str)> {
    use BinaryOp::*;
    Some(match (outer, inner) {
        (BitAnd | BitOr | BitXor, Eq | Ne | Lt | Le | Gt | Ge) => {
            ("parentheses", "this comparison is done before the bitwise operation")
        }
        (Shl | Shr, Add | Sub) => ("shift-op-parentheses", "this is done before the shift"),
        (Or, And) => ("logical-op-parentheses", "this `&&` is done before the `||`"),
        _ => return None,
    })
}

fn operator(expr: &Expr) -> Option<BinaryOp> {
    if let ExprKind::Binary(op, _) = expr.kind { Some(op) } else { None }
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::String(_))
}

impl Parser<'_> {
    /// The operation runs from the token `start` to here.
    pub(super) fn check_precedence(&mut self, outer: BinaryOp, operands: &[Expr; 2], start: usize) {
        let whole = self.since(start);
        let [left, right] = operands;
        // `a < b & c < d` uses the bitwise operator as a logical one.
        let is_logical = |it| operator(it).is_some_and(|op| op as u8 >= BinaryOp::BitAnd as u8);
        if outer != BinaryOp::Or && is_logical(left) && is_logical(right) {
            return;
        }
        let bare = [left.span.first == whole.first, right.span.last == whole.last];
        for (operand, _) in operands.iter().zip(bare).filter(|&(_, is_bare)| is_bare) {
            if let ExprKind::Binary(inner, parts) = &operand.kind
                && let Some((name, text)) = pitfall(outer, *inner)
                && (outer != BinaryOp::Or || !parts.iter().chain(operands).any(is_literal))
                && self.is_written_out(whole)
            {
                let warning = Diagnostic::warning(name, operand.span, text);
                self.diagnostics.warn(warning.help("parentheses make the order plain"));
            }
        }
    }

    /// The condition's text starts at the token `start`.
    pub(super) fn check_condition(&mut self, condition: &Expr, start: usize) {
        if matches!(condition.kind, ExprKind::Assign(None, _))
            && condition.span.first as usize == start
            && self.is_written_out(condition.span)
        {
            let warning =
                Diagnostic::warning("parentheses", condition.span, "this condition assigns");
            self.diagnostics.warn(warning.help("compare with `==`, or put it in parentheses"));
        }
    }

    /// For the arm of an `if` without `else`.
    pub(super) fn check_lone_arm(&mut self, arm: &Stmt) {
        // A macro that is empty leaves a `;` after a space.
        let is_attached =
            |token: &Token| token.flags & (Token::STARTS_LINE | Token::AFTER_SPACE) == 0;
        let (name, text) = match arm.kind {
            StmtKind::Empty if is_attached(&self.tokens[arm.span.first as usize]) => {
                ("empty-body", "this `;` is all that the `if` runs")
            }
            StmtKind::If(_, _, Some(_)) => {
                ("dangling-else", "the `else` belongs to this inner `if`")
            }
            _ => return,
        };
        if !self.has_failed() && self.is_written_out(arm.span) {
            self.diagnostics.warn(Diagnostic::warning(name, arm.span, text).help("use braces"));
        }
    }

    fn is_written_out(&self, span: Span) -> bool {
        let tokens = self.tokens.get(span.first as usize..=span.last as usize);
        tokens.is_some_and(|tokens| tokens.iter().take(256).all(|token| token.expansion == 0))
    }
}
