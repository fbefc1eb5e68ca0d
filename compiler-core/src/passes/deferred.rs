//! Reports deferred diagnostics: what a stage does not allow, unless the optimizer has removed it.
//!
//! Invariant: a shared function may hold a derivative or a barrier that one stage never reaches.

use super::{Context, with_calls};
use crate::diagnostic::Result;
use crate::hash::HashMap;
use crate::ir::{BlockId, Module};
use crate::ops::Effect;

pub(super) fn run(module: &mut Module, cx: &mut Context) -> Result<()> {
    let deferred = std::mem::take(&mut cx.deferred).into_iter();
    let mut open: HashMap<_, _> = deferred.map(|(stage, it)| ((stage, it.span), it)).collect();
    let entries = module.entry_points.iter().enumerate();
    let roots =
        entries.flat_map(|(index, entry)| module.roots_of(index).map(move |it| (entry, it)));
    for (entry, root) in roots {
        let (body, mut blocks) = (&module.functions[root.index()].body, vec![BlockId::ENTRY]);
        while let Some(block) = blocks.pop().filter(|_| !open.is_empty()) {
            for inst in body.block(block).insts.iter().map(|&inst| body.inst(inst)) {
                blocks.extend(body.blocks_of(inst.op));
                if matches!(inst.op.effect(module), Effect::Convergent | Effect::Write)
                    && let Some(error) = open.remove(&(entry.stage, inst.span))
                {
                    cx.diagnostics.report(with_calls(error, module, inst.flags.call));
                }
            }
        }
    }
    cx.diagnostics.check()
}
