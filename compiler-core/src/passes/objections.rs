//! Reports what a stage does not allow, unless the optimizer has removed it.
//!
//! Invariant: a shared function may hold a derivative or a barrier that one stage never reaches.

use super::with_calls;
use crate::diagnostic::{Diagnostics, Result};
use crate::hash::HashMap;
use crate::ir::{BlockId, Module};
use crate::ops::Effect;

pub(super) fn run(module: &mut Module, diagnostics: &mut Diagnostics) -> Result<()> {
    let objections = std::mem::take(&mut module.objections).into_iter();
    let mut open: HashMap<_, _> = objections.map(|(stage, it)| ((stage, it.span), it)).collect();
    for entry in &module.entry_points {
        let (body, mut blocks) =
            (&module.functions[entry.function.index()].body, vec![BlockId::ENTRY]);
        while let Some(block) = blocks.pop().filter(|_| !open.is_empty()) {
            for inst in body.block(block).insts.iter().map(|&inst| body.inst(inst)) {
                blocks.extend(body.blocks_of(inst.op));
                if matches!(inst.op.effect(module), Effect::Convergent | Effect::Write)
                    && let Some(error) = open.remove(&(entry.stage, inst.span))
                {
                    diagnostics.report(with_calls(error, module, inst.flags.call));
                }
            }
        }
    }
    diagnostics.check()
}
