//! Stores only what a call has changed of an `out` or `inout` argument in shared memory.
//!
//! ```text
//! %old = load @shared                     %y = access @shared, 1
//! %new = insert %old, 1, 5.0        =>    store %y, 5.0
//! store @shared, changed %new, %old
//! ```
//!
//! Requires: calls inlined and variables promoted.
//! Invariant: afterwards there is no `Op::Changed`. A scalar that the call has left alone is not
//! written, so what another thread has put there stays.

use super::flow::Flow;
use super::rebuild::rebuild;
use crate::hash::HashSet;
use crate::ir::{Body, Builder, Module, Op, Root, Type, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};

/// The most scalars that are stored one by one.
const MOST_SCALARS: u64 = 1024;

pub(super) fn run(module: &mut Module) {
    for function in module.roots() {
        let body = &module.functions[function.index()].body;
        if !body.insts.iter().any(|inst| inst.op == Op::Changed) {
            continue;
        }
        let flow = Flow::new(module, body);
        let is_doubtful = |value| matches!(body.definition(value), Some((Op::Changed, &[new, old])) if may_keep(module, body, &flow, new, old));
        let doubtful: HashSet<Value> =
            (0..body.values.len()).map(Value::new).filter(|&value| is_doubtful(value)).collect();
        rebuild(module, function, &mut |b, visit| {
            // The markers stay until all stores have seen them.
            let (Op::Store, &[pointer, value]) = (visit.inst.op, &*visit.arguments) else {
                return None;
            };
            let (Op::Changed, &[new, old]) = b.definition(value)? else { return None };
            let is_private = matches!(b.body().root(b.module, pointer), Root::Variable(_));
            let is_partial = doubtful.contains(&visit.old.arguments(visit.inst)[1]);
            if is_private || !is_partial || scalars(b.module, b.ty(new)) > MOST_SCALARS {
                b.store(pointer, new);
            } else {
                store_changes(b, pointer, new, old);
            }
            Some(value)
        });
        rebuild(module, function, &mut |_, visit| {
            (visit.inst.op == Op::Changed).then(|| visit.arguments[0])
        });
        super::dead_code::run(module);
    }
}

/// Whether a part of `new` may be a part of `old` that was only passed along.
fn may_keep(module: &Module, body: &Body, flow: &Flow, new: Value, old: Value) -> bool {
    let (mut wanted, mut seen) = (vec![new], HashSet::default());
    while let Some(value) = wanted.pop() {
        if value == old {
            return true;
        } else if !seen.insert(value) {
            continue;
        } else if let Some(join) = flow.join(body, value) {
            flow.inputs(body, join, &mut wanted);
        }
        match body.definition(value) {
            Some((op, parts)) if passes_along(op) => wanted.extend_from_slice(parts),
            Some((Op::Call(_), arguments)) => wanted.extend_from_slice(arguments),
            Some((Op::Load, &[pointer])) => {
                if matches!(body.root(module, pointer), Root::Variable(_)) {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

fn passes_along(op: Op) -> bool {
    matches!(op, Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Select)
        || matches!(op, Op::Changed | Op::Primop(Primop::InsertDynamic))
}

fn scalars(module: &Module, ty: TypeId) -> u64 {
    let types = &module.types;
    match (types.get(ty), types.part_count(ty)) {
        (Type::Struct(_), Some(count)) => {
            (0..count).map(|at| scalars(module, types.part(ty, at))).sum()
        }
        (_, Some(count)) => scalars(module, types.part(ty, 0)).saturating_mul(count.into()),
        (_, None) => 1,
    }
}

fn store_changes(b: &mut Builder, pointer: Value, new: Value, old: Value) {
    if new == old {
        return;
    }
    let Some(count) = b.module.types.part_count(b.ty(new)) else {
        return store_scalar(b, pointer, new, old);
    };
    for at in 0..count {
        let (part, new, old) = (b.member(pointer, at), b.extract(new, at), b.extract(old, at));
        store_changes(b, part, new, old);
    }
}

/// A value that has come through a branch may still be the old one, which only its bits can tell.
fn store_scalar(b: &mut Builder, pointer: Value, new: Value, old: Value) {
    let is_known_new = match b.definition(new) {
        Some((op, _)) => {
            !passes_along(op) && !matches!(op, Op::Load | Op::Call(_)) && op.label().is_none()
        }
        None => new.is_constant(),
    };
    let differs = match b.ty(new).lanes() {
        Some((scalar, _)) if !is_known_new => bits_differ(b, scalar, new, old),
        _ => b.bool(true),
    };
    b.when(differs, &mut |b| b.store(pointer, new));
}

fn bits_differ(b: &mut Builder, scalar: ScalarType, new: Value, old: Value) -> Value {
    let [new, old] = [new, old].map(|value| match scalar {
        ScalarType::F16 | ScalarType::F32 => {
            let wide = b.convert(value, ScalarType::F32);
            b.bitcast(wide, TypeId::U32)
        }
        ScalarType::F64 => b.bitcast(value, TypeId::vector(ScalarType::U32, 2)),
        _ => value,
    });
    let each = b.binary(Binary::Ne, new, old);
    if b.ty(each) == TypeId::BOOL { each } else { b.primop(Primop::Any, TypeId::BOOL, &[each]) }
}
