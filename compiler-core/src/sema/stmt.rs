//! Statements.
//!
//! Invariant: all code is checked, but an arm that a constant rules out is not in the typed tree.

use super::Checker;
use super::attributes::on;
use super::scope::ScopeKind;
use super::tree::{AttributeKind, Expr, ExprKind, If, Loop, Stmt, StmtKind};
use super::types::TypeId;
use crate::Language;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::Hint;
use crate::source::Span;
use crate::syntax::ast::{self, Condition};

/// A statement that `break` can leave.
#[derive(Clone, Copy)]
pub(super) enum Breakable {
    Loop { has_continue: bool },
    Switch,
}

impl<'a> Checker<'_, 'a> {
    /// Runs `check` in a new block scope.
    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.scopes.add(ScopeKind::Block, self.at.scope);
        let checked = self.within(block, check);
        self.scopes.end_block(block);
        checked
    }

    /// Runs `check` on code that a constant condition may have ruled out.
    pub(super) fn possibly_dead<T>(
        &mut self,
        is_dead: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.body.dead += u32::from(is_dead);
        let checked = check(self);
        self.body.dead -= u32::from(is_dead);
        checked
    }

    /// Checks a statement, or those of a block, in the current scope.
    pub(super) fn block_contents(
        &mut self,
        block: &'a ast::Stmt,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let ast::StmtKind::Block(statements) = &block.kind else {
            return self.statement(block, &[], out);
        };
        out.reserve(statements.len());
        let (mut outcome, mut at) = (Ok(()), 0);
        while at < statements.len() {
            if let Err(reported) = self.statement(&statements[at], &[], out) {
                outcome = Err(reported);
            }
            at += 1;
        }
        outcome
    }

    fn nested(&mut self, block: &'a ast::Stmt) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        self.in_block(|c| c.block_contents(block, &mut statements))?;
        Ok(statements)
    }

    pub(super) fn statement(
        &mut self,
        statement: &'a ast::Stmt,
        attributes: &[ast::Attribute],
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        use ast::StmtKind as Syntax;
        let span = statement.span;
        self.check_error_limit(span)?;
        let hint = if attributes.is_empty() {
            Hint::None
        } else if let Syntax::Expr(_) = statement.kind {
            self.request_for_function(attributes).map(|()| Hint::None)?
        } else {
            self.hint(attributes, &statement.kind)?
        };
        let kind = match &statement.kind {
            Syntax::Expr(expr) => StmtKind::Expr(self.discarded(expr)?),
            Syntax::Decl(decl) => return self.declaration(decl, out),
            Syntax::Return(value) => self.return_statement(value.as_ref(), span)?,
            Syntax::If(condition, then, otherwise) => self.with_condition(
                condition,
                |c, before| c.if_statement(condition, then, otherwise.as_deref(), hint, before),
                span,
            )?,
            Syntax::Block(_) => StmtKind::Block(self.nested(statement)?),
            Syntax::For(parts) => return self.for_statement(parts, hint, span, out),
            Syntax::While(condition, body) => self.with_condition(
                condition,
                |c, before| c.loop_statement(Some(condition), None, body, hint, before),
                span,
            )?,
            Syntax::DoWhile(body, condition) => self.do_statement(body, condition, hint)?,
            Syntax::Switch(selector, body) => {
                self.in_block(|c| c.switch_statement(selector, body, hint, span))?
            }
            Syntax::Attributed(attributes, inner) => return self.statement(inner, attributes, out),
            Syntax::Break | Syntax::Continue => {
                self.jump(matches!(statement.kind, Syntax::Break), span)?
            }
            Syntax::Discard => StmtKind::Discard,
            Syntax::Empty => return Ok(()),
            Syntax::Case(_) => {
                return Err(self.error(span, "a case label must stand directly in its `switch`"));
            }
            Syntax::Error => return Err(self.depends_on_error(span)),
        };
        out.push(Stmt { kind, span });
        Ok(())
    }

    /// A capability or extension before a call is asked for by the function that has the call.
    fn request_for_function(&mut self, attributes: &[ast::Attribute]) -> Result<()> {
        let is_request = |it: &ast::Attribute| {
            matches!(self.symbols.text(it.name), "ext_capability" | "ext_extension")
        };
        let target = if attributes.iter().all(is_request) { on::FUNCTION } else { 0 };
        let requests = self.attributes(attributes, target)?;
        if let Some(function) = self.body.function {
            let notes =
                self.program.functions[function.index()].result.notes.get_or_insert_default();
            notes.attributes.extend(requests);
        }
        Ok(())
    }

    fn hint(&mut self, attributes: &[ast::Attribute], statement: &ast::StmtKind) -> Result<Hint> {
        let target = match statement {
            ast::StmtKind::For(_) | ast::StmtKind::While(..) | ast::StmtKind::DoWhile(..) => {
                on::LOOP
            }
            ast::StmtKind::If(..) | ast::StmtKind::Switch(..) => on::BRANCH,
            _ => 0,
        };
        let hints =
            self.attributes(attributes, target)?.into_iter().filter_map(
                |attribute| match attribute.kind {
                    AttributeKind::Unroll | AttributeKind::Flatten => Some(Hint::Flatten),
                    AttributeKind::Loop | AttributeKind::FastOpt | AttributeKind::Branch => {
                        Some(Hint::Keep)
                    }
                    _ => None,
                },
            );
        Ok(hints.last().unwrap_or(Hint::None))
    }

    fn discarded(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let value = self.expr(expr)?;
        self.check_discarded(expr, &value);
        Ok(self.settle(value))
    }

    /// Makes a statement whose condition may declare a variable, which `check` puts in `before`.
    fn with_condition(
        &mut self,
        condition: &Condition,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Result<StmtKind>,
        span: Span,
    ) -> Result<StmtKind> {
        let mut before = Vec::new();
        if let Condition::Expr(_) = condition {
            return check(self, &mut before);
        }
        let kind = self.in_block(|c| check(c, &mut before))?;
        before.push(Stmt { kind, span });
        Ok(StmtKind::Block(before))
    }

    /// The value of a condition. A variable that it declares is declared in `before`.
    pub(super) fn condition_value(
        &mut self,
        condition: &'a Condition,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let decl = match condition {
            Condition::Expr(expr) => return self.expr(expr),
            Condition::Decl(decl) => decl,
        };
        let mut declared = Vec::new();
        self.declaration(decl, &mut declared)?;
        if let (Some(declaration), true) = (declared.pop(), declared.is_empty())
            && let (declaration, Some(assignment)) = self.split_declaration(declaration)
        {
            before.push(declaration);
            return Ok(assignment);
        }
        Err(self.error(decl.span, "a condition can only declare one local, with a value"))
    }

    fn as_condition(&mut self, value: Expr) -> Result<Expr> {
        if matches!(value.ty.as_numeric(), Some((_, shape)) if shape.count() > 1) {
            let text =
                format!("a condition must be a scalar, not a `{}`", self.type_name(value.ty));
            let error = Diagnostic::error(value.span, text).help("use `any(...)` or `all(...)`");
            return Err(self.report(error.fix_around("any").fix_around("all")));
        }
        self.convert(value, TypeId::BOOL)
    }

    fn condition(&mut self, condition: &'a Condition, before: &mut Vec<Stmt>) -> Result<Expr> {
        let value = self.condition_value(condition, before)?;
        self.as_condition(value)
    }

    fn if_statement(
        &mut self,
        condition: &'a Condition,
        then: &'a ast::Stmt,
        otherwise: Option<&'a ast::Stmt>,
        hint: Hint,
        before: &mut Vec<Stmt>,
    ) -> Result<StmtKind> {
        let condition = self.condition(condition, before);
        let decided = match &condition {
            Ok(Expr { kind: ExprKind::Scalar(bits), .. }) => Some(*bits != 0),
            _ => None,
        };
        let then = self.possibly_dead(matches!(decided, Some(false)), |c| c.nested(then));
        let otherwise = match otherwise {
            Some(otherwise) => {
                self.possibly_dead(matches!(decided, Some(true)), |c| c.nested(otherwise))
            }
            None => Ok(Vec::new()),
        };
        let (condition, then, otherwise) = (condition?, then?, otherwise?);
        Ok(match decided {
            Some(taken) => StmtKind::Block(if taken { then } else { otherwise }),
            None => StmtKind::If(Box::new(If { condition, then, otherwise, hint })),
        })
    }

    fn for_statement(
        &mut self,
        parts: &'a ast::For,
        hint: Hint,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let check = |c: &mut Self, out: &mut Vec<Stmt>, started: Result<()>| {
            let kind = c.loop_statement(
                parts.condition.as_ref(),
                parts.step.as_ref(),
                &parts.body,
                hint,
                out,
            )?;
            out.push(Stmt { kind, span });
            started
        };
        if self.options.language >= Language::Hlsl2021 {
            let mut block = Vec::new();
            self.in_block(|c| {
                let started = c.statement(&parts.init, &[], &mut block);
                check(c, &mut block, started)
            })?;
            out.push(Stmt { kind: StmtKind::Block(block), span });
            return Ok(());
        }
        // Before HLSL 2021 the loop's variables belong to the block around it.
        let first = self.body.locals.len() as u32;
        self.body.loop_variables.push(first..u32::MAX);
        let started = self.statement(&parts.init, &[], out);
        self.body.loop_variables.pop();
        self.body.loop_variables.push(first..self.body.locals.len() as u32);
        self.in_block(|c| check(c, out, started))
    }

    fn loop_body(&mut self, body: &'a ast::Stmt) -> Result<(Vec<Stmt>, bool)> {
        self.body.breakables.push(Breakable::Loop { has_continue: false });
        let body = self.nested(body);
        let has_continue =
            matches!(self.body.breakables.pop(), Some(Breakable::Loop { has_continue: true }));
        Ok((body?, has_continue))
    }

    fn loop_statement(
        &mut self,
        condition: Option<&'a Condition>,
        step: Option<&ast::Expr>,
        body: &'a ast::Stmt,
        hint: Hint,
        before: &mut Vec<Stmt>,
    ) -> Result<StmtKind> {
        let condition = condition.map(|condition| self.condition(condition, before)).transpose();
        let step = step.map(|step| self.discarded(step)).transpose();
        let (body, has_continue) = self.loop_body(body)?;
        let condition =
            condition?.filter(|condition| !matches!(condition.kind, ExprKind::Scalar(1)));
        Ok(StmtKind::Loop(Box::new(Loop {
            condition,
            body,
            step: step?,
            repeat_if: None,
            has_continue,
            hint,
        })))
    }

    fn do_statement(
        &mut self,
        body: &'a ast::Stmt,
        condition: &ast::Expr,
        hint: Hint,
    ) -> Result<StmtKind> {
        let body = self.loop_body(body);
        let condition = self.expr(condition).and_then(|value| self.as_condition(value))?;
        let (body, has_continue) = body?;
        let repeat_if =
            Some(condition).filter(|condition| !matches!(condition.kind, ExprKind::Scalar(1)));
        Ok(StmtKind::Loop(Box::new(Loop {
            condition: None,
            body,
            step: None,
            repeat_if,
            has_continue,
            hint,
        })))
    }

    fn jump(&mut self, is_break: bool, span: Span) -> Result<StmtKind> {
        for target in self.body.breakables.iter_mut().rev() {
            match target {
                _ if is_break => return Ok(StmtKind::Break),
                Breakable::Loop { has_continue } => {
                    *has_continue = true;
                    return Ok(StmtKind::Continue);
                }
                Breakable::Switch => {}
            }
        }
        let text = if is_break {
            "`break` outside a loop or `switch`"
        } else {
            "`continue` outside a loop"
        };
        Err(self.error(span, text))
    }

    fn return_statement(&mut self, value: Option<&ast::Expr>, span: Span) -> Result<StmtKind> {
        let function = self.body.function.map_or(0, |function| function.index());
        let mut value = value.map(|value| self.expr(value)).transpose()?;
        if self.program.functions[function].result.ty.0 == TypeId::ERROR.0 {
            value = value.map(|value| self.settle(value));
            self.program.functions[function].result.ty =
                value.as_ref().map_or(TypeId::VOID, |value| value.ty);
        }
        match (self.program.functions[function].result.ty, value) {
            (TypeId::VOID, None) => Ok(StmtKind::Return(None)),
            (TypeId::VOID, Some(value)) if value.ty == TypeId::VOID => {
                let steps = [StmtKind::Expr(value), StmtKind::Return(None)];
                Ok(StmtKind::Block(steps.map(|kind| Stmt { kind, span }).into()))
            }
            (TypeId::VOID, Some(value)) => {
                Err(self.error(value.span, "a `void` function cannot return a value"))
            }
            (ty, Some(value)) => Ok(StmtKind::Return(Some(self.convert(value, ty)?))),
            (ty, None) => {
                Err(self
                    .error(span, format!("this function must return a `{}`", self.type_name(ty))))
            }
        }
    }
}
