//! Makes a failing program as small as simple steps can.
//!
//! Invariant: a step is kept only if the program still fails in the same way.

use crate::program::{Expr, Kind, Program, Stmt, StmtKind};

pub fn reduce(mut program: Program, still_fails: &dyn Fn(&Program) -> bool) -> Program {
    loop {
        let (mut step, mut has_shrunk) = (0, false);
        while let Some(smaller) = shrunk(&program, step) {
            if still_fails(&smaller) {
                (program, has_shrunk) = (smaller, true);
            } else {
                step += 1;
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}

/// Counts down the possible steps, so that exactly one is taken.
struct Steps(Option<usize>);

impl Steps {
    fn is_due(&mut self) -> bool {
        let is_due = self.0 == Some(0);
        self.0 = self.0.and_then(|left| left.checked_sub(1));
        is_due
    }
}

/// The program after the step with this number. Those on statements come first.
fn shrunk(program: &Program, step: usize) -> Option<Program> {
    let (mut program, mut steps) = (program.clone(), Steps(Some(step)));
    for function in program.functions.iter_mut().rev() {
        shrink_block(&mut function.body, &mut steps);
    }
    shrink_block(&mut program.statics, &mut steps);
    for function in &mut program.functions {
        shrink_expressions(&mut function.body, &mut steps);
        function.result.iter_mut().for_each(|result| shrink(result, &mut steps));
    }
    shrink_expressions(&mut program.statics, &mut steps);
    steps.0.is_none().then_some(program)
}

fn shrink_block(block: &mut Vec<Stmt>, steps: &mut Steps) {
    for position in (0..block.len()).rev() {
        let stmt = &mut block[position];
        let mut replacements = [Vec::new()].into_iter().chain(stmt.blocks.iter().cloned());
        if let Some(replacement) = replacements.find(|_| steps.is_due()) {
            block.splice(position..=position, replacement);
            return;
        }
        stmt.blocks.iter_mut().for_each(|inner| shrink_block(inner, steps));
    }
}

fn shrink_expressions(block: &mut [Stmt], steps: &mut Steps) {
    for stmt in block {
        for expr in &mut stmt.exprs {
            match stmt.kind {
                StmtKind::Expr => shrink_operands(expr, steps),
                _ => shrink(expr, steps),
            }
        }
        stmt.blocks.iter_mut().for_each(|inner| shrink_expressions(inner, steps));
    }
}

/// Replaces an expression by zero or by an operand, or shrinks an operand.
fn shrink(expr: &mut Expr, steps: &mut Steps) {
    if matches!(expr.kind, Kind::Literal(_) | Kind::Untyped(_)) {
        return;
    }
    // An unwritten conversion means something else in another place.
    let fits = |operand: &&Expr| {
        operand.ty == expr.ty
            && !matches!(operand.kind, Kind::Implicit)
            && !matches!(expr.kind, Kind::Implicit | Kind::Cast)
    };
    let zero = Expr::filled(&expr.ty, 0);
    let replacements = [&zero].into_iter().chain(expr.operands.iter().filter(fits));
    let replacement = { replacements }.find(|_| steps.is_due()).cloned();
    match replacement {
        Some(replacement) => *expr = replacement,
        None => shrink_operands(expr, steps),
    }
}

fn shrink_operands(expr: &mut Expr, steps: &mut Steps) {
    expr.operands.iter_mut().for_each(|operand| shrink(operand, steps));
}
