//! Indexes an array of resources that was flattened into separate globals, by repeating each use
//! for every element that it may be.
//!
//! Invariant: a convergent instruction is repeated in place and its result selected; any other is
//! repeated under a condition, so that only the chosen resource is touched.

use super::rebuild::rebuild_where;
use crate::ir::{Builder, Module, Op, Type, TypeId, Value};
use crate::ops::Effect;
use std::cell::Cell;

/// The most copies of one instruction. What needs more is left to be reported as ambiguous.
const COPIES: u32 = 512;

pub(super) fn run(module: &mut Module) {
    rebuild_where(
        module,
        &|module, body, inst| {
            inst.op == Op::Select && module.types.is_opaque(body.result_type(inst))
        },
        &mut |b, visit| {
            let op = visit.inst.op;
            let is_use = !op.is_terminator() && op.label().is_none() && !is_reference(b, visit.ty);
            if !is_use || matches!(op, Op::Note(_)) {
                return None;
            }
            repeat(b, op, visit.ty, visit.arguments, &Cell::new(COPIES))
        },
    );
}

fn is_reference(b: &Builder, ty: TypeId) -> bool {
    b.module.types.is_opaque(ty) || matches!(b.module.types.get(ty), Type::Pointer(_))
}

/// The condition of the selection that a handle is, or that a pointer comes from.
fn choice(b: &Builder, value: Value) -> Option<Value> {
    match b.definition(value).filter(|_| is_reference(b, b.ty(value)))? {
        (Op::Select, arguments) => Some(arguments[0]),
        (Op::Resource(_), _) => None,
        (_, arguments) => choice(b, *arguments.first()?),
    }
}

/// What `value` is when its [`choice`] falls one way.
fn chosen(b: &mut Builder, value: Value, holds: bool) -> Value {
    let Some((op, arguments)) = b.definition(value) else { return value };
    if op == Op::Select {
        return arguments[if holds { 1 } else { 2 }];
    }
    let mut arguments = arguments.to_vec();
    arguments[0] = chosen(b, arguments[0], holds);
    b.op(op, b.ty(value), &arguments)
}

/// `None` if no argument is a choice.
fn repeat(
    b: &mut Builder,
    op: Op,
    ty: TypeId,
    arguments: &[Value],
    allowance: &Cell<u32>,
) -> Option<Value> {
    let (at, condition) =
        (0..arguments.len()).find_map(|at| Some((at, choice(b, arguments[at])?)))?;
    allowance.set(allowance.get().checked_sub(1)?);
    let arm = |b: &mut Builder, holds| {
        let mut arguments = arguments.to_vec();
        arguments[at] = chosen(b, arguments[at], holds);
        repeat(b, op, ty, &arguments, allowance).unwrap_or_else(|| b.op(op, ty, &arguments))
    };
    if op.effect(b.module) == Effect::Convergent {
        let (then, otherwise) = (arm(b, true), arm(b, false));
        return Some(b.select(condition, then, otherwise));
    }
    let count = (ty != TypeId::VOID) as usize;
    let given = |value| vec![value; count];
    let results = b.if_else(condition, &[ty][..count], &mut |b| given(arm(b, true)), &mut |b| {
        given(arm(b, false))
    });
    Some(results.first().copied().unwrap_or(condition))
}
