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
    let is_call = |expr: &Expr| matches!(expr.kind, ExprKind::Builtin(Builtin::Intrinsic(row), _) if INTRINSICS[usize::from(row)].name == name);
    cx.symbols.find(name).is_some()
        && reaches(cx, function, &|statement| {
            statement.expressions().any(|expr| expr.any(&mut { is_call }))
        })
}

/// Whether `function`, or one that it reaches, can discard its pixel.
pub(super) fn can_discard(cx: Checked, function: &Function) -> bool {
    reaches(cx, function, &|statement| matches!(statement.kind, StmtKind::Discard))
        || calls_intrinsic(cx, function, "clip")
}

fn reaches(cx: Checked, function: &Function, is_wanted: &dyn Fn(&Stmt) -> bool) -> bool {
    let holds = |function: &Function| {
        function.body.as_ref().is_some_and(|body| Stmt::any(body, &mut |it| is_wanted(it)))
    };
    holds(function)
        || find_call(cx, function, &|callee| holds(&cx.program.functions[callee.index()])).is_some()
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
