//! `switch` statements.
//!
//! Invariant: a local that a later case can see is declared before the `switch`.

use super::Checker;
use super::stmt::Breakable;
use super::tree::{Case, Expr, Stmt, StmtKind, Switch};
use super::types::{Scalar, TypeId};
use crate::diagnostic::{Diagnostic, Result};
use crate::hash::HashMap;
use crate::ops::Hint;
use crate::source::Span;
use crate::syntax::ast::{self, Condition};

/// A `switch` that is being checked.
struct Cases {
    selector: TypeId,
    /// The first holds what comes before any label.
    cases: Vec<Case>,
    /// By value; `None` for `default`.
    labels: HashMap<Option<u64>, Span>,
}

fn holds_label(statement: &ast::Stmt) -> bool {
    match &statement.kind {
        ast::StmtKind::Case(_) => true,
        ast::StmtKind::Block(statements) => statements.iter().any(holds_label),
        _ => false,
    }
}

fn initialized_local(statement: &ast::Stmt) -> Option<ast::Ident> {
    let ast::StmtKind::Decl(decl) = &statement.kind else { return None };
    let ast::DeclKind::Variables(specifiers, declarators) = &decl.kind else { return None };
    let initialized = declarators.iter().find(|declarator| declarator.initializer.is_some())?;
    (!specifiers.modifiers.has(ast::Modifiers::STATIC)).then_some(initialized.ident)
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn switch_statement(
        &mut self,
        selector: &'a Condition,
        body: &'a ast::Stmt,
        hint: Hint,
        span: Span,
    ) -> Result<StmtKind> {
        let mut block = Vec::new();
        let selector =
            self.condition_value(selector, &mut block).and_then(|value| self.as_selector(value));
        let mut found = Cases {
            selector: selector
                .as_ref()
                .map_or(TypeId::scalar(Scalar::Int64), |selector| selector.ty),
            cases: vec![Case { values: Vec::new(), is_default: false, body: Vec::new() }],
            labels: HashMap::default(),
        };
        self.body.breakables.push(Breakable::Switch);
        let outcome = self.collect_cases(body, &mut found);
        self.body.breakables.pop();
        let (selector, mut cases) = (outcome.and(selector)?, found.cases);
        self.check_coverage(&selector, &cases);
        let shared = (cases.len() - 1).max(1);
        cases[..shared].iter_mut().for_each(|case| self.hoist_locals(&mut case.body, &mut block));
        cases.remove(0);
        block.push(Stmt {
            kind: StmtKind::Switch(Box::new(Switch { selector, cases, hint })),
            span,
        });
        Ok(StmtKind::Block(block))
    }

    /// An `int`, a `uint`, or one of their 64-bit or 16-bit kin.
    fn as_selector(&mut self, value: Expr) -> Result<Expr> {
        let value = self.settle(value);
        match self.program.types.arithmetic(value.ty) {
            Some((Scalar::Bool, shape)) if shape.count() == 1 => self.cast(value, TypeId::INT),
            Some((scalar, shape)) if shape.count() == 1 && scalar.is_float() => {
                self.cast(value, TypeId::INT)
            }
            Some((scalar, shape)) if shape.count() == 1 => self.cast(value, TypeId::scalar(scalar)),
            _ => {
                let text =
                    format!("a `switch` needs an integer, not a `{}`", self.type_name(value.ty));
                Err(self.error(value.span, text))
            }
        }
    }

    fn collect_cases(&mut self, statement: &'a ast::Stmt, found: &mut Cases) -> Result<()> {
        match &statement.kind {
            ast::StmtKind::Case(value) => self.case_label(value.as_ref(), statement.span, found),
            ast::StmtKind::Block(statements) if holds_label(statement) => self.in_block(|c| {
                let outcomes = statements.iter().map(|inner| c.collect_cases(inner, found));
                outcomes.fold(Ok(()), Result::and).and(c.forbid_skipped_initializer(statements))
            }),
            _ => {
                let last = found.cases.len() - 1;
                self.statement(statement, &[], &mut found.cases[last].body)
            }
        }
    }

    fn forbid_skipped_initializer(&mut self, statements: &[ast::Stmt]) -> Result<()> {
        let mut rest = statements.iter();
        let Some(variable) = rest.find_map(initialized_local) else { return Ok(()) };
        let Some(label) = rest.find(|statement| holds_label(statement)) else { return Ok(()) };
        let text =
            format!("this case skips the initializer of `{}`", self.symbols.text(variable.name));
        let error = Diagnostic::error(label.span, text).label(variable.span, "declared here");
        Err(self.report(error.help("put braces around the case that declares it")))
    }

    fn case_label(
        &mut self,
        value: Option<&ast::Expr>,
        span: Span,
        found: &mut Cases,
    ) -> Result<()> {
        let value = value.map(|value| self.constant_integer(value, "a case label")).transpose()?;
        let wide = TypeId::scalar(Scalar::Int64);
        let bits = value.and_then(|value| self.convert_bits(wide, found.selector, value as u64));
        if let Some(earlier) = found.labels.insert(bits, span) {
            let error =
                Diagnostic::error(span, "this case appears twice").label(earlier, "first here");
            return Err(self.report(error));
        }
        if found.cases.len() == 1 || found.cases.last().is_some_and(|case| !case.body.is_empty()) {
            found.cases.push(Case { values: Vec::new(), is_default: false, body: Vec::new() });
        }
        let last = found.cases.len() - 1;
        found.cases[last].values.extend(bits);
        found.cases[last].is_default |= bits.is_none();
        Ok(())
    }

    fn hoist_locals(&mut self, body: &mut Vec<Stmt>, before: &mut Vec<Stmt>) {
        for statement in std::mem::take(body) {
            if !matches!(statement.kind, StmtKind::Local(..)) {
                body.push(statement);
                continue;
            }
            let (declaration, assignment) = self.split_declaration(statement);
            body.extend(assignment.map(|assignment| Stmt {
                kind: StmtKind::Expr(assignment),
                span: declaration.span,
            }));
            before.push(declaration);
        }
    }
}
