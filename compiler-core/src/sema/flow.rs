//! Whether the end of a function can be reached.
//!
//! Invariant: it is judged by the statements alone, as DXC does, and never finds more paths than DXC.

use super::Checker;
use super::tree::{ExprKind, Loop, Stmt, StmtKind, Switch};
use super::types::{Type, Types};
use crate::diagnostic::Result;
use crate::hash::HashSet;
use crate::source::Span;

/// The ways out of a list of statements, other than `return`.
#[derive(Clone, Copy, Default)]
struct Exits {
    at_end: bool,
    by_break: bool,
    by_continue: bool,
}

fn exits(types: &Types, statements: &[Stmt]) -> Exits {
    let mut all = Exits { at_end: true, ..Exits::default() };
    for statement in statements {
        let own = statement_exits(types, statement);
        all = Exits { at_end: own.at_end, ..either(all, own) };
        if !all.at_end {
            break;
        }
    }
    all
}

fn either(a: Exits, b: Exits) -> Exits {
    Exits {
        at_end: a.at_end || b.at_end,
        by_break: a.by_break || b.by_break,
        by_continue: a.by_continue || b.by_continue,
    }
}

fn statement_exits(types: &Types, statement: &Stmt) -> Exits {
    let none = Exits::default();
    match &statement.kind {
        StmtKind::Return(_) | StmtKind::Discard => none,
        StmtKind::Break => Exits { by_break: true, ..none },
        StmtKind::Continue => Exits { by_continue: true, ..none },
        StmtKind::Block(inner) => exits(types, inner),
        StmtKind::If(branch) => either(exits(types, &branch.then), exits(types, &branch.otherwise)),
        StmtKind::Loop(repeated) => Exits { at_end: loop_ends(types, repeated), ..none },
        StmtKind::Switch(switch) => switch_exits(types, switch),
        _ => Exits { at_end: true, ..none },
    }
}

fn loop_ends(types: &Types, repeated: &Loop) -> bool {
    let body = exits(types, &repeated.body);
    repeated.condition.is_some()
        || body.by_break
        || repeated.repeat_if.is_some() && (body.at_end || body.by_continue)
}

fn switch_exits(types: &Types, switch: &Switch) -> Exits {
    let (mut all, mut last_ends) = (Exits::default(), true);
    for case in &switch.cases {
        let own = exits(types, &case.body);
        (all, last_ends) = (either(all, own), own.at_end);
    }
    let at_end = last_ends || all.by_break || !covers_all(types, switch);
    Exits { at_end, by_break: false, ..all }
}

fn covers_all(types: &Types, switch: &Switch) -> bool {
    let values: HashSet<_> = switch.cases.iter().flat_map(|case| &case.values).collect();
    let has = |value: u64| values.contains(&value);
    switch.cases.iter().any(|case| case.is_default)
        || match &switch.selector.kind {
            ExprKind::Scalar(value) => has(*value),
            ExprKind::Convert(inner) => match types.get(inner.ty) {
                Type::Enum(id) => {
                    types.enums[id.index()].enumerators.iter().all(|variant| has(variant.1))
                }
                _ => false,
            },
            _ => false,
        }
}

impl Checker<'_, '_> {
    /// `braces` is the span of the function's body.
    pub(super) fn require_return(&mut self, statements: &[Stmt], braces: Span) -> Result<()> {
        if matches!(statements.last(), Some(Stmt { kind: StmtKind::Return(_), .. }))
            || !exits(&self.program.types, statements).at_end
        {
            return Ok(());
        }
        let (end, text) = (
            Span { first: braces.last, ..braces },
            "this function can end without returning a value",
        );
        if self.options.allows_missing_return {
            self.warn("return-type", end, text);
            return Ok(());
        }
        Err(self.error(end, text))
    }
}
