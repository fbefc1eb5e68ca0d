//! Checks the indices of arrays, vectors and matrices, whose sizes are known.
//!
//! Invariant: indices compare as unsigned, so a negative one is out of range.

use super::{Check, Pending};
use crate::ir::{Builder, Op, Type, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};
use crate::sites::{Bound, Verb};
use crate::source::Span;

/// One subscript on the way from a variable or buffer to a pointer.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// What is indexed.
    pub ty: TypeId,
    pub index: Value,
    pub span: Span,
}

/// The pointer that `pointer` is a part of, and the way from there.
pub(super) fn path(b: &Builder, mut pointer: Value) -> (Value, Vec<Step>) {
    let mut steps = Vec::new();
    while let Some((Op::Access, &[whole, index])) = b.definition(pointer) {
        let inst = b.body().values[pointer.index()].definition;
        let span = inst.map_or(b.span, |inst| b.body().inst(inst).span);
        steps.push(Step { ty: b.pointee(whole), index, span });
        pointer = whole;
    }
    steps.reverse();
    (pointer, steps)
}

/// What an instruction does with the pointer that is its first argument.
pub(super) fn verb_of(op: Op) -> Option<Verb> {
    match op {
        Op::Load => Some(Verb::Read),
        Op::Store => Some(Verb::Write),
        Op::Atomic(_) => Some(Verb::Atomic),
        _ => None,
    }
}

impl Pending {
    pub(super) const fn new(verb: Verb, bound: Bound) -> Self {
        Self {
            verb,
            bound,
            subscript: Span::NONE,
            resource: None,
            in_array: false,
            has_offset: false,
        }
    }
}

impl Check {
    /// That each component of `index` is less than that of `limit`, which is unsigned.
    pub(super) fn below(b: &mut Builder, site: Pending, index: Value, limit: Value) -> Self {
        let index = b.convert(index, ScalarType::U32);
        let each = b.binary(Binary::Lt, index, limit);
        Self { holds: all(b, each), site, numbers: vec![index, limit] }
    }
}

/// Whether every component is true.
pub(super) fn all(b: &mut Builder, each: Value) -> Value {
    if b.ty(each) == TypeId::BOOL { each } else { b.primop(Primop::All, TypeId::BOOL, &[each]) }
}

/// The check of a step, unless it needs none or its limit is not a constant.
pub(super) fn fixed_check(b: &mut Builder, verb: Verb, step: Step) -> Option<Check> {
    let (bound, count) = match b.module.types.get(step.ty) {
        Type::Array(_, length) => (Bound::Array, length?),
        Type::Vector(_, count) => (Bound::Vector, count.into()),
        Type::Matrix(_, rows, _) => (Bound::Matrix, rows.into()),
        _ => return None,
    };
    if b.as_scalar(step.index).is_some_and(|index| index < count.into()) {
        return None;
    }
    let (site, limit) =
        (Pending { subscript: step.span, ..Pending::new(verb, bound) }, b.u32(count));
    let mut check = Check::below(b, site, step.index, limit);
    if b.ty(step.index).lanes().is_some_and(|(scalar, _)| scalar.size() == 8) {
        let wide = b.convert(step.index, ScalarType::U64);
        check.holds = b.with_number(Binary::Lt, wide, count.into());
    }
    Some(check)
}

pub(super) fn zero_unless(b: &mut Builder, is_valid: Value, value: Value) -> Value {
    let zero = b.zero(b.ty(value));
    b.select(is_valid, value, zero)
}

/// `index`, or zero where its check fails, which then makes `is_valid` false.
pub(super) fn redirect(
    b: &mut Builder,
    index: Value,
    check: Option<Check>,
    is_valid: &mut Value,
) -> Value {
    let Some(check) = check else { return index };
    *is_valid = b.binary(Binary::And, *is_valid, check.holds);
    zero_unless(b, check.holds, index)
}
