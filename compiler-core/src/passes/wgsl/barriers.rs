//! Puts each barrier in control flow that the whole group shares, or reports it.
//!
//! Every barrier of WGSL waits, and a browser wants proof that all threads get there. A condition that
//! they read from shared memory is passed through `workgroupUniformLoad`, which is that proof.
//! Invariant: only a condition that has one value for the whole group is broadcast.

use super::uniformity::{Control, Level, analyze};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Body, Builder, Global, GlobalId, InstId, Module, Op, TypeId, Value};
use crate::ops::{AddressSpace, BuiltIn, Primop, ScalarType};
use crate::passes::inputs::builtin_input;
use crate::passes::rebuild::rebuild;
use crate::passes::{Context, with_calls};
use crate::sort;
use crate::source::Span;

/// The most conditions, one behind the other, that a barrier may depend on.
const ROUNDS: u32 = 256;

pub(in crate::passes) fn run(module: &mut Module, cx: &mut Context) -> Result<()> {
    let needs_proof = cx.options.abilities().proves_uniformity;
    let matters = |op| matches!(op, Op::Barrier(barrier) if needs_proof || !barrier.waits);
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        let body = &module.functions[function.index()].body;
        if !module.entry_points[entry].stage.has_groups()
            || !body.insts.iter().any(|it| matters(it.op))
        {
            continue;
        }
        let refuses = |(id, control): &(InstId, Control)| {
            control.level == Level::Varying && matters(body.inst(*id).op)
        };
        let refused = analyze(module, body, &[]).into_iter().find(refuses);
        match refused.map_or_else(|| branches(module, body, needs_proof), Err) {
            Ok(branches) if branches.is_empty() => {}
            Ok(branches) => broadcast_all(module, entry, &branches),
            Err(found) => _ = cx.diagnostics.report(error(module, body, found, cx)),
        }
    }
    cx.diagnostics.check()
}

/// The branches whose selectors must be broadcast.
fn branches(
    module: &Module,
    body: &Body,
    needs_proof: bool,
) -> std::result::Result<Vec<InstId>, (InstId, Control)> {
    let mut branches = Vec::new();
    for round in (0..).take_while(|_| needs_proof) {
        let mut unproved = analyze(module, body, &branches);
        unproved.retain(|(_, control)| control.level != Level::Uniform);
        match unproved.first() {
            None => break,
            Some(&first) if round == ROUNDS => return Err(first),
            Some(_) => branches.extend(unproved.iter().map(|(_, control)| control.cause)),
        }
        sort::by_number(&mut branches, &|id| id.0.into());
        branches.dedup();
    }
    Ok(branches)
}

fn error(
    module: &Module,
    body: &Body,
    (barrier, control): (InstId, Control),
    cx: &Context,
) -> Diagnostic {
    let (barrier, target) = (body.inst(barrier), cx.options.abilities().name);
    let error = Diagnostic::error(
        barrier.span,
        format!("{target} does not support a barrier that only some threads may reach"),
    )
    .label(body.inst(control.cause).span, "threads may part here")
    .help("let all threads reach the barrier, and guard only their work");
    with_calls(error, module, barrier.flags.call)
}

fn broadcast_all(module: &mut Module, entry: usize, branches: &[InstId]) {
    let slot =
        Global::new("condition".to_owned(), TypeId::U32, AddressSpace::Workgroup, Span::NONE);
    let slot = module.add_global(slot);
    rebuild(module, module.entry_points[entry].function, &mut |b, visit| {
        let label = visit.inst.op.label()?;
        if branches.iter().any(|&id| visit.old.inst(id).op.label() == Some(label)) {
            visit.arguments[0] = broadcast(b, entry, slot, *visit.arguments.first()?);
        }
        None
    });
}

fn broadcast(b: &mut Builder, entry: usize, slot: GlobalId, value: Value) -> Value {
    let (slot, word) = (b.global(slot), b.convert(value, ScalarType::U32));
    let thread = builtin_input(b, entry, BuiltIn::LocalInvocationIndex, TypeId::U32);
    let is_first = b.index_is(thread, 0);
    b.when(is_first, &mut |b| b.store(slot, word));
    let word = b.primop(Primop::LoadForGroup, TypeId::U32, &[slot]);
    crate::ir::io::recast(b, word, b.ty(value))
}
