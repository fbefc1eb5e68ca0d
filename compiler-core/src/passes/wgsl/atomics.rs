//! Rewrites atomic operations whose type is not that of the memory, which in WGSL is an integer.
//!
//! Invariant: afterwards an atomic operation has the type that its pointer points to.

use crate::ir::{Atomic, Builder, Hint, ImageOp, Module, Op, Value};
use crate::ops::{Binary, Primop};
use crate::passes::rebuild::{Visit, rebuild_where};

pub(in crate::passes) fn run(module: &mut Module) {
    rebuild_where(module, &|_, _, inst| matches!(inst.op, Op::Atomic(_)), &mut rewrite);
}

fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    let Op::Atomic(op) = visit.inst.op else { return None };
    let (pointer, value) = (visit.arguments[0], visit.arguments[1]);
    let (stored, is_float) = (b.pointee(pointer), visit.ty.lanes()?.0.is_float());
    // The writer reports an operation that is wider than its memory.
    if stored == visit.ty || stored.lanes()?.0.size() != visit.ty.lanes()?.0.size() {
        return None;
    }
    let is_texel = matches!(b.definition(pointer), Some((Op::Image(ImageOp::Pointer, _), _)));
    let old = match op {
        Atomic::Min | Atomic::Max if is_texel => return None,
        Atomic::Min => by_exchange(b, Op::Primop(Primop::Min), pointer, value),
        Atomic::Max => by_exchange(b, Op::Primop(Primop::Max), pointer, value),
        Atomic::Add if is_float => by_exchange(b, Op::Binary(Binary::Add), pointer, value),
        Atomic::Sub if is_float => by_exchange(b, Op::Binary(Binary::Sub), pointer, value),
        _ => {
            visit.arguments[1..].iter_mut().for_each(|it| *it = b.bitcast(*it, stored));
            b.op(visit.inst.op, stored, visit.arguments)
        }
    };
    Some(b.bitcast(old, visit.ty))
}

/// Combines the memory with `value` by comparing and exchanging until no other thread has come between.
fn by_exchange(b: &mut Builder, combine: Op, pointer: Value, value: Value) -> Value {
    let (stored, ty, label) = (b.pointee(pointer), b.ty(value), b.label());
    let expected = b.open(&[stored])[0];
    let current = b.bitcast(expected, ty);
    let wanted = b.op(combine, ty, &[current, value]);
    let wanted = b.bitcast(wanted, stored);
    let found = b.op(Op::Atomic(Atomic::CompareExchange), stored, &[pointer, wanted, expected]);
    let is_done = b.binary(Binary::Eq, found, expected);
    b.when(is_done, &mut |b| b.terminate(Op::Exit(label), &[found]));
    b.terminate(Op::Continue(label), &[found]);
    let body = b.close();
    let next = b.open(&[stored]);
    b.terminate(Op::Repeat, &next);
    let (continuing, guess) = (b.close(), b.zero(stored));
    b.control(Op::Loop(label, body, continuing, Hint::None), &[guess], &[stored])[0]
}
