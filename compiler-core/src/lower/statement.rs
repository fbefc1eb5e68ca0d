//! Statements and control flow.
//!
//! Invariant: each statement is lowered at most once, and not at all if it is plainly unreachable.

use super::Lowerer;
use crate::Stage;
use crate::diagnostic::Result;
use crate::ir::{self, BlockId, Hint, Label, Op, Value};
use crate::ops::Primop;
use crate::sema::tree::{Expr, ExprKind, If, Loop, Modifiers, Stmt, StmtKind, Switch};
use crate::sema::types::TypeId;

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Result<()> {
        for statement in statements {
            if self.b.is_terminated() {
                break;
            }
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Result<()> {
        let outer = std::mem::replace(&mut self.b.span, statement.span);
        match &statement.kind {
            StmtKind::Expr(expr) => self.evaluate(expr)?,
            StmtKind::Local(id, initializer) => self.declare_local(*id, initializer.as_ref())?,
            StmtKind::InitializeOnce(id) => self.initialize_once(*id)?,
            StmtKind::Block(statements) => self.statements(statements)?,
            StmtKind::If(branch) => self.if_statement(branch)?,
            StmtKind::Loop(repeated) => self.loop_statement(repeated)?,
            StmtKind::Switch(switch) => self.switch_statement(switch)?,
            StmtKind::Break => self.jump(self.frame.on_break)?,
            StmtKind::Continue => self.jump(self.frame.on_continue)?,
            StmtKind::Discard => self.discard_statement()?,
            StmtKind::Return(value) => self.return_statement(value.as_ref())?,
        }
        self.b.span = outer;
        Ok(())
    }

    /// The block that `fill` makes, which is entered only from here.
    pub(super) fn block(
        &mut self,
        fill: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<BlockId> {
        self.b.open_branch();
        let filled = fill(self);
        let block = self.b.close();
        filled.map(|()| block)
    }

    /// The block that `fill` makes, which other blocks also lead to.
    fn joining_block(&mut self, fill: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<BlockId> {
        self.b.open(&[]);
        let filled = fill(self);
        let block = self.b.close();
        filled.map(|()| block)
    }

    fn block_of(&mut self, statements: &[Stmt], end: Op) -> Result<BlockId> {
        self.block(&mut |this| this.statements(statements).map(|()| this.b.terminate(end, &[])))
    }

    /// Runs what `then` makes only if `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: Value,
        then: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let label = self.b.label();
        let end = Op::Exit(label);
        let then = self.block(&mut |this| then(this).map(|()| this.b.terminate(end, &[])))?;
        let otherwise = self.block_of(&[], end)?;
        self.b.control(Op::If(label, then, otherwise, Hint::None), &[condition], &[]);
        Ok(())
    }

    fn if_statement(&mut self, branch: &If) -> Result<()> {
        let condition = self.value(&branch.condition)?;
        if let Some(known) = self.b.as_scalar(condition) {
            return self.statements(if known != 0 { &branch.then } else { &branch.otherwise });
        }
        let label = self.b.label();
        let then = self.block_of(&branch.then, Op::Exit(label))?;
        let otherwise = self.block_of(&branch.otherwise, Op::Exit(label))?;
        self.b.control(Op::If(label, then, otherwise, branch.hint), &[condition], &[]);
        Ok(())
    }

    fn loop_statement(&mut self, repeated: &Loop) -> Result<()> {
        let label = self.b.label();
        // Nothing may leave a continuing block, and a call may end the thread.
        let (late_step, continuing_step) = match &repeated.step {
            Some(step) if repeated.repeat_if.is_some() || step.any(&mut is_call) => {
                (Some(step), None)
            }
            step => (None, step.as_ref()),
        };
        let outer = (self.frame.on_break, self.frame.on_continue);
        self.frame.on_break = Some(Op::Exit(label));
        self.frame.on_continue = Some(Op::Continue(label));
        let body = self.joining_block(&mut |this| this.iteration(repeated, late_step, label));
        (self.frame.on_break, self.frame.on_continue) = outer;
        let continuing = self.joining_block(&mut |this| {
            continuing_step.map_or(Ok(()), |step| this.evaluate(step))?;
            this.b.terminate(Op::Repeat, &[]);
            Ok(())
        })?;
        self.b.control(Op::Loop(label, body?, continuing, repeated.hint), &[], &[]);
        Ok(())
    }

    fn iteration(&mut self, repeated: &Loop, step: Option<&Expr>, label: Label) -> Result<()> {
        if let Some(condition) = &repeated.condition {
            self.leave_unless(condition, label)?;
        }
        if repeated.has_continue && (step.is_some() || repeated.repeat_if.is_some()) {
            let scope = self.b.label();
            self.frame.on_continue = Some(Op::Exit(scope));
            let body = self.block_of(&repeated.body, Op::Exit(scope))?;
            self.b.control(Op::Scope(scope, body), &[], &[]);
        } else {
            self.statements(&repeated.body)?;
        }
        if let Some(step) = step
            && !self.b.is_terminated()
        {
            self.evaluate(step)?;
        }
        if let Some(condition) = &repeated.repeat_if {
            self.leave_unless(condition, label)?;
        }
        self.b.terminate(Op::Continue(label), &[]);
        Ok(())
    }

    fn leave_unless(&mut self, condition: &Expr, target: Label) -> Result<()> {
        if self.b.is_terminated() {
            return Ok(());
        }
        let condition = self.value(condition)?;
        match self.b.as_scalar(condition) {
            Some(0) => self.b.terminate(Op::Exit(target), &[]),
            Some(_) => {}
            None => {
                let label = self.b.label();
                let stay = self.block_of(&[], Op::Exit(label))?;
                let leave = self.block_of(&[], Op::Exit(target))?;
                self.b.control(Op::If(label, stay, leave, Hint::None), &[condition], &[]);
            }
        }
        Ok(())
    }

    fn switch_statement(&mut self, switch: &Switch) -> Result<()> {
        let selector = self.value(&switch.selector)?;
        // What one case declares is in scope in those after it.
        for case in &switch.cases[..switch.cases.len().saturating_sub(1)] {
            for statement in &case.body {
                if let StmtKind::Local(id, _) = statement.kind {
                    self.allocate_local(id)?;
                }
            }
        }
        let label = self.b.label();
        let outer = self.frame.on_break.replace(Op::Exit(label));
        let mut cases = Vec::with_capacity(switch.cases.len() + 1);
        for case in &switch.cases {
            let is_last = cases.len() + 1 == switch.cases.len();
            let end = if is_last { Op::Exit(label) } else { Op::FallThrough };
            let block = self.joining_block(&mut |this| {
                this.statements(&case.body).map(|()| this.b.terminate(end, &[]))
            })?;
            cases.push(ir::Case {
                values: case.values.clone(),
                is_default: case.is_default,
                block,
            });
        }
        self.frame.on_break = outer;
        if !cases.iter().any(|case| case.is_default) {
            let block = self.block_of(&[], Op::Exit(label))?;
            cases.push(ir::Case { values: Vec::new(), is_default: true, block });
        }
        self.b.switch(label, switch.hint, cases, &[selector], &[]);
        Ok(())
    }

    fn jump(&mut self, terminator: Option<Op>) -> Result<()> {
        let terminator = terminator.ok_or_else(|| self.fail("there is nothing to leave here"))?;
        self.b.terminate(terminator, &[]);
        Ok(())
    }

    fn discard_statement(&mut self) -> Result<()> {
        if self.stage != Stage::Pixel {
            let stage = self.stage.name();
            return Err(self.fail(format!("only a pixel shader can discard, not a {stage} shader")));
        }
        self.discard();
        Ok(())
    }

    /// Discards the pixel, for `discard` and `clip`.
    pub(super) fn discard(&mut self) {
        let options = self.cx.options;
        if options.abilities().always_demotes
            || options.conventions == crate::Conventions::Direct3d
            || options.extensions.iter().any(|name| name == "SPV_EXT_demote_to_helper_invocation")
        {
            self.b.primop(Primop::Demote, ir::TypeId::VOID, &[]);
        } else {
            self.b.terminate(Op::Terminate(ir::Ending::Discard), &[]);
        }
    }

    /// Without a value in a function that has a result, the result is undefined.
    pub(super) fn return_statement(&mut self, expr: Option<&Expr>) -> Result<()> {
        let Some(result) = self.frame.function.map(|function| &function.result) else {
            return Err(self.fail("there is no function to return from here"));
        };
        if result.ty == TypeId::VOID {
            expr.map_or(Ok(()), |expr| self.evaluate(expr))?;
            self.b.terminate(Op::Return, &[]);
            return Ok(());
        }
        let ty = self.ty(result.ty);
        let mut value = match expr {
            Some(expr) => self.value(expr)?,
            None => self.b.undefined(ty),
        };
        if result.modifiers.has(Modifiers::PRECISE) {
            value = self.precise(value);
        }
        self.b.terminate(Op::Return, &[value]);
        Ok(())
    }
}

fn is_call(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(..) | ExprKind::Builtin(..))
}
