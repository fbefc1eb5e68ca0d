//! Puts off a `discard` until the pixel's neighbours no longer need it for their derivatives.
//!
//! WGSL's `discard` should leave a helper behind, but naga ends the thread on Vulkan and GL.
//! Invariant: afterwards there is no demotion, and a discarded pixel writes no resource.

use crate::ir::{Builder, Ending, ImageOp, Module, Op, Root, TypeId, Value};
use crate::ops::{AddressSpace, Primop};
use crate::passes::helpers::needs_demotion;
use crate::passes::rebuild::{Visit, rebuild};

const DEMOTE: Op = Op::Primop(Primop::Demote);
const DISCARD: Op = Op::Terminate(Ending::Discard);

pub(in crate::passes) fn run(module: &mut Module) {
    for function in module.roots() {
        let body = &module.functions[function.index()].body;
        if needs_demotion(module, body, false) {
            let mut flag = None;
            rebuild(module, function, &mut |b, visit| {
                let flag = *flag.get_or_insert_with(|| new_flag(b));
                put_off(b, visit, flag)
            });
        } else if body.insts.iter().any(|inst| inst.op == DEMOTE) {
            rebuild(module, function, &mut |b, visit| {
                if visit.inst.op == DEMOTE {
                    b.terminate(DISCARD, &[]);
                }
                None
            });
        }
    }
}

fn new_flag(b: &mut Builder) -> Value {
    let (flag, no) = (b.variable(TypeId::BOOL), b.bool(false));
    b.store(flag, no);
    flag
}

fn put_off(b: &mut Builder, visit: &Visit, is_discarded: Value) -> Option<Value> {
    let (op, ty) = (visit.inst.op, visit.ty);
    match op {
        DEMOTE => {
            let yes = b.bool(true);
            b.store(is_discarded, yes);
            Some(yes)
        }
        Op::Return => {
            let condition = b.load(is_discarded);
            b.when(condition, &mut |b| b.terminate(DISCARD, &[]));
            None
        }
        _ if writes_resource(b, op, visit.arguments) => {
            let (condition, count) = (b.load(is_discarded), usize::from(ty != TypeId::VOID));
            let skip = &mut |b: &mut Builder| vec![b.undefined(ty); count];
            let write = &mut |b: &mut Builder| vec![b.op(op, ty, visit.arguments); count];
            Some(b.if_else(condition, &[ty][..count], skip, write).pop().unwrap_or(condition))
        }
        _ => None,
    }
}

fn writes_resource(b: &Builder, op: Op, arguments: &[Value]) -> bool {
    match op {
        Op::Store => matches!(
            b.body().root(b.module, arguments[0]),
            Root::Global(id) if b.module.globals[id.index()].space == AddressSpace::Storage
        ),
        _ => matches!(op, Op::Atomic(_) | Op::Image(ImageOp::Store, _)),
    }
}
