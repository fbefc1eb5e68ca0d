//! Rewrites the uses of images and atomics that naga translates wrongly.
//!
//! Invariant: each rewrite gives the value that the original has on Vulkan.

use crate::ir::{Atomic, Builder, Hint, ImageOp, ImageParts, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType};
use crate::passes::rebuild::Visit;

pub(super) fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    match visit.inst.op {
        // naga works out for itself which indices differ between threads.
        Op::NonUniform => Some(visit.arguments[0]),
        Op::Image(ImageOp::Load, parts) if parts.has(ImageParts::OFFSET) => {
            Some(fetch_without_offset(b, visit, parts))
        }
        Op::Atomic(op @ (Atomic::Min | Atomic::Max))
            if b.pointee(visit.arguments[0]) != visit.ty =>
        {
            Some(extreme_by_exchange(b, op, visit.arguments[0], visit.arguments[1]))
        }
        _ => None,
    }
}

fn fetch_without_offset(b: &mut Builder, visit: &Visit, parts: ImageParts) -> Value {
    let (mut arguments, at) = (visit.arguments.to_vec(), parts.position(ImageParts::COORDINATE));
    let offset = arguments.remove(parts.position(ImageParts::OFFSET));
    let (scalar, _) = b.ty(arguments[at]).lanes().unwrap_or((ScalarType::I32, 1));
    let (offset, mut moved) = (b.convert(offset, scalar), Vec::new());
    let count = |b: &Builder, value| b.ty(value).lanes().map_or(1, |(_, count)| u32::from(count));
    for lane in 0..count(b, arguments[at]) {
        let coordinate = b.extract(arguments[at], lane);
        let step = if lane < count(b, offset) {
            b.extract(offset, lane)
        } else {
            b.zero(TypeId::scalar(scalar))
        };
        moved.push(b.binary(Binary::Add, coordinate, step));
    }
    arguments[at] = b.construct(b.ty(arguments[at]), &moved);
    b.op(
        Op::Image(ImageOp::Load, ImageParts(parts.0 & !ImageParts::OFFSET.0)),
        visit.ty,
        &arguments,
    )
}

/// A minimum or maximum whose signedness differs from that of the memory.
fn extreme_by_exchange(b: &mut Builder, op: Atomic, pointer: Value, value: Value) -> Value {
    let (ty, label) = (b.ty(value), b.label());
    let expected = b.open(&[ty])[0];
    let wins = b.binary(if op == Atomic::Min { Binary::Lt } else { Binary::Gt }, value, expected);
    let wanted = b.select(wins, value, expected);
    let found = b.op(Op::Atomic(Atomic::CompareExchange), ty, &[pointer, wanted, expected]);
    let is_done = b.binary(Binary::Eq, found, expected);
    let leave = &mut |b: &mut Builder| {
        b.terminate(Op::Exit(label), &[found]);
        Vec::new()
    };
    b.if_else(is_done, &[], leave, &mut |_| Vec::new());
    b.terminate(Op::Continue(label), &[found]);
    let body = b.close();
    let next = b.open(&[ty]);
    b.terminate(Op::Repeat, &next);
    let (continuing, guess) = (b.close(), b.zero(ty));
    b.control(Op::Loop(label, body, continuing, Hint::None), &[guess], &[ty])[0]
}
