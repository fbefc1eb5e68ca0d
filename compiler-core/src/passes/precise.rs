//! Marks all that feeds a `precise` value, so that none of it is contracted or reassociated.
//!
//! Invariant: the mark follows values and local variables, not conditions or addresses.

use super::Context;
use super::flow::Flow;
use crate::ir::{Body, Module, Op, Root, Value};

/// Covers what is stored to precise outputs, and what later passes have built.
pub(super) fn run(module: &mut Module, Context { options, .. }: &Context) {
    let has_precise_global = module.globals.iter().any(|global| global.precise);
    super::change_bodies(module, &mut |module, body| {
        if options.ieee_strict {
            return body.insts.iter_mut().for_each(|inst| inst.flags.precise = true);
        }
        if !has_precise_global && !body.insts.iter().any(|inst| inst.flags.precise) {
            return;
        }
        let mut values = Vec::new();
        for inst in &body.insts {
            if let (Op::Store, &[pointer, value]) = (inst.op, body.arguments(inst)) {
                let is_precise =
                    |global: crate::ir::GlobalId| module.globals[global.index()].precise;
                if inst.flags.precise
                    || matches!(body.root(module, pointer), Root::Global(global) if is_precise(global))
                {
                    values.push(value);
                }
            } else if inst.flags.precise {
                values.extend(inst.results.values());
            }
        }
        spread(module, body, values);
    });
}

/// Marks `values` and all that feeds them.
pub(super) fn spread(module: &Module, body: &mut Body, mut values: Vec<Value>) {
    if values.is_empty() {
        return;
    }
    let flow = Flow::new(module, body);
    let mut is_seen = vec![false; body.values.len()];
    while let Some(value) = values.pop() {
        if value.is_constant() || std::mem::replace(&mut is_seen[value.index()], true) {
            continue;
        }
        if let Some(join) = flow.join(body, value) {
            flow.inputs(body, join, &mut values);
        } else if let Some(id) = body.values[value.index()].definition {
            body.insts[id.index()].flags.precise = true;
            let inst = body.inst(id);
            let arguments = body.arguments(inst);
            match inst.op {
                Op::Variable => values
                    .extend(flow.stores(value).map(|store| body.arguments(body.inst(store))[1])),
                Op::Access | Op::ExtractDynamic => values.push(arguments[0]),
                Op::Select => values.extend_from_slice(&arguments[1..]),
                Op::Image(..) | Op::Resource(_) | Op::Dereference(..) => {}
                _ => values.extend_from_slice(arguments),
            }
        }
    }
}
