//! Repeats each use of a split array of resources for every element that it may be.
//!
//! Invariant: afterwards such an array has only constant indices. A use that needs its neighbours, at an
//! index that may differ between them, is repeated in place and its result selected.

use crate::Traits;
use crate::ir::{Builder, Case, Hint, Module, Op, Type, TypeId, Value};
use crate::ops::{Effect, ScalarType};
use crate::passes::rebuild::rebuild_where;

/// An index that is not constant, into a split array.
#[derive(Clone, Copy)]
struct Choice {
    index: Value,
    /// Which of the array's dimensions it is for.
    dimension: usize,
    length: u32,
}

pub(in crate::passes) fn run(module: &mut Module) {
    let is_split = |module: &Module, op| matches!(op, Op::Resource(id) if module.globals[id.index()].traits.has(Traits::SPLIT));
    rebuild_where(module, &|module, _, inst| is_split(module, inst.op), &mut |b, visit| {
        let op = visit.inst.op;
        if is_reference(b, visit.ty) || op.label().is_some() || matches!(op, Op::Note(_)) {
            return None;
        }
        repeat(b, op, visit.ty, visit.arguments)
    });
}

fn is_reference(b: &Builder, ty: TypeId) -> bool {
    matches!(b.module.types.get(ty), Type::Pointer(_) | Type::Handle(_))
}

/// The first choice in a handle, or in the handle that a pointer comes from.
fn choice(b: &Builder, value: Value) -> Option<Choice> {
    let (op, arguments) = b.definition(value).filter(|_| is_reference(b, b.ty(value)))?;
    let Op::Resource(id) = op else { return choice(b, *arguments.first()?) };
    let global = Some(&b.module.globals[id.index()]).filter(|it| it.traits.has(Traits::SPLIT))?;
    let dimension = arguments.iter().position(|&index| b.as_scalar(index).is_none())?;
    let array = (0..dimension).fold(global.ty, |ty, _| b.module.types.part(ty, 0));
    let length = b.module.types.part_count(array)?.max(1);
    Some(Choice { index: arguments[dimension], dimension, length })
}

/// What `value` is when its choice falls on `element`.
fn chosen(b: &mut Builder, value: Value, choice: Choice, element: u32) -> Value {
    let Some((op, arguments)) = b.definition(value) else { return value };
    let mut arguments = arguments.to_vec();
    match op {
        Op::Resource(_) => arguments[choice.dimension] = b.u32(element),
        _ => arguments[0] = chosen(b, arguments[0], choice, element),
    }
    b.op(op, b.ty(value), &arguments)
}

/// `None` if no argument has a choice.
fn repeat(b: &mut Builder, op: Op, ty: TypeId, arguments: &[Value]) -> Option<Value> {
    let (at, choice) = (0..arguments.len()).find_map(|at| Some((at, choice(b, arguments[at])?)))?;
    let use_element = |b: &mut Builder, element| {
        let mut arguments = arguments.to_vec();
        arguments[at] = chosen(b, arguments[at], choice, element);
        repeat(b, op, ty, &arguments).unwrap_or_else(|| b.op(op, ty, &arguments))
    };
    let may_differ = matches!(b.definition(choice.index), Some((Op::NonUniform, _)));
    let index = b.convert(choice.index, ScalarType::U32);
    if may_differ && op.effect(b.module) == Effect::Convergent {
        let first = use_element(b, 0);
        return Some((1..choice.length).fold(first, |so_far, element| {
            let (is_this, result) = (b.index_is(index, element), use_element(b, element));
            b.select(is_this, result, so_far)
        }));
    }
    let (label, count) = (b.label(), usize::from(ty != TypeId::VOID));
    let case = |element| {
        b.open(&[]);
        let result = use_element(b, element);
        b.terminate(Op::Exit(label), &[result][..count]);
        let is_default = element == choice.length - 1;
        Case { values: vec![element.into()], is_default, block: b.close() }
    };
    let cases = (0..choice.length).map(case).collect();
    Some(b.switch(label, Hint::None, cases, &[index], &[ty][..count]).pop().unwrap_or(index))
}
