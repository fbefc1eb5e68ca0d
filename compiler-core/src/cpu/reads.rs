//! Finds the loads that fetch more than the source reads.
//!
//! Lowering loads a whole vector for a swizzle, and a whole argument in shared memory to see
//! afterwards what a call has changed. Neither may race with another thread's part.
//!
//! Invariant: a scalar is left out only if the load's users drop it, or it is such an argument.

use crate::ir::{Body, InstId, Op, Value};

const ALL: u8 = u8::MAX;

/// For each such load of a function, a bit for each component that counts as read.
pub(super) fn partial_loads(body: &Body) -> Vec<(InstId, u8)> {
    let mut used = vec![0; body.values.len()];
    let mut arguments = Vec::<Value>::new();
    for inst in &body.insts {
        for value in body.arguments(inst).iter().filter(|it| !it.is_constant()) {
            let is_vector = body.values[value.index()].ty.is_scalar_or_vector();
            let width = body.result_type(inst).lanes().map_or(0, |it| usize::from(it.1));
            used[value.index()] |= match inst.op {
                Op::Extract(at) if is_vector => 1 << at,
                Op::Shuffle(lanes) => lanes[..width].iter().fold(0, |bits, at| bits | 1 << at),
                _ => ALL,
            };
        }
        arguments.extend(body.arguments(inst).get(1).filter(|_| inst.op == Op::Changed));
    }
    while let Some(value) = arguments.pop() {
        match body.definition(value) {
            Some((Op::Load, _)) => used[value.index()] = 0,
            Some((Op::Extract(_) | Op::Shuffle(_) | Op::Construct, parts)) => {
                arguments.extend(parts)
            }
            _ => {}
        }
    }
    let loads = (0..).map(InstId).zip(&body.insts).filter(|it| it.1.op == Op::Load);
    loads
        .map(|(id, inst)| (id, used[inst.results.start as usize]))
        .filter(|it| it.1 != ALL)
        .collect()
}
