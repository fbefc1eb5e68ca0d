//! Questions about what a function calls.
//!
//! Invariant: each reachable function is looked at once.

use crate::sema::Checked;
use crate::sema::builtins::Builtin;
use crate::sema::builtins::intrinsics::INTRINSICS;
use crate::sema::tree::{Expr, ExprKind, Function, FunctionId, Stmt, StmtKind};
use crate::source::Span;

/// The call by which `from`, or a function that it reaches, calls `to`.
pub(super) fn path_to(cx: Checked, from: FunctionId, to: FunctionId) -> Option<Span> {
    find_call(cx, &cx.program.functions[from.index()], &|callee| callee == to)
}

/// Whether `function`, or one that it reaches, calls the intrinsic `name`.
pub(super) fn calls_intrinsic(cx: Checked, function: &Function, name: &str) -> bool {
    let calls = |function: &Function| {
        function.body.as_ref().is_some_and(|body| statements_call(body, name))
    };
    cx.symbols.find(name).is_some()
        && (calls(function)
            || find_call(cx, function, &|callee| calls(&cx.program.functions[callee.index()]))
                .is_some())
}

fn statements_call(statements: &[Stmt], name: &str) -> bool {
    let calls =
        |expr: &Option<Expr>| expr.as_ref().is_some_and(|expr| expression_calls(expr, name));
    statements.iter().any(|statement| match &statement.kind {
        StmtKind::Expr(expr) => expression_calls(expr, name),
        StmtKind::Local(_, expr) | StmtKind::Return(expr) => calls(expr),
        StmtKind::Block(body) => statements_call(body, name),
        StmtKind::If(it) => {
            expression_calls(&it.condition, name)
                || statements_call(&it.then, name)
                || statements_call(&it.otherwise, name)
        }
        StmtKind::Loop(it) => {
            [&it.condition, &it.step, &it.repeat_if].into_iter().any(calls)
                || statements_call(&it.body, name)
        }
        StmtKind::Switch(it) => {
            expression_calls(&it.selector, name)
                || it.cases.iter().any(|case| statements_call(&case.body, name))
        }
        _ => false,
    })
}

fn expression_calls(expr: &Expr, name: &str) -> bool {
    let operands: &[Expr] = match &expr.kind {
        ExprKind::Builtin(Builtin::Intrinsic(row), _)
            if INTRINSICS[usize::from(*row)].name == name =>
        {
            return true;
        }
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
        _ => &[],
    };
    operands.iter().any(|operand| expression_calls(operand, name))
}

fn find_call(cx: Checked, from: &Function, is_wanted: &dyn Fn(FunctionId) -> bool) -> Option<Span> {
    let (mut seen, mut waiting) = (vec![false; cx.program.functions.len()], vec![from]);
    while let Some(function) = waiting.pop() {
        for &(callee, span) in &function.calls {
            if std::mem::replace(&mut seen[callee.index()], true) {
                continue;
            } else if is_wanted(callee) {
                return Some(span);
            }
            waiting.push(&cx.program.functions[callee.index()]);
        }
    }
    None
}
