//! The critical section around a pixel shader's accesses to rasterizer-ordered views.
//!
//! Invariant: it begins and ends outside all control flow, so a thread passes each end once.

use super::Writer;
use crate::Stage;
use crate::ir::{self, BlockId, Body, EntryPoint, Inst, Module, Value};
use crate::ops::BuiltIn;
use spirv::{ExecutionMode, Op};

#[derive(Default)]
pub(super) struct Interlock {
    /// The first and last instructions of the entry block that hold an ordered access.
    section: Option<(usize, usize)>,
    inside: bool,
}

impl Interlock {
    pub(super) fn find(module: &Module, body: &Body) -> Self {
        if !module.globals.iter().any(|global| global.ordered) {
            return Self::default();
        }
        let accesses = |id: &ir::InstId| accesses(module, body, &body.insts[id.index()]);
        let insts = &body.blocks[0].insts;
        let section = insts.iter().position(accesses).zip(insts.iter().rposition(accesses));
        Self { section, inside: false }
    }
}

/// Whether `inst`, or one inside it, reads or writes a rasterizer-ordered view.
fn accesses(module: &Module, body: &Body, inst: &Inst) -> bool {
    use ir::ImageOp::{Load, Store};
    let within = |block: BlockId| {
        let insts = &body.blocks[block.index()].insts;
        insts.iter().any(|id| accesses(module, body, &body.insts[id.index()]))
    };
    match inst.op {
        ir::Op::If(_, first, second, _) | ir::Op::Loop(_, first, second, _) => {
            within(first) || within(second)
        }
        ir::Op::Switch(_, cases, _) => {
            body.switches[cases.index()].iter().any(|it| within(it.block))
        }
        ir::Op::Scope(_, block) => within(block),
        ir::Op::Load | ir::Op::Store | ir::Op::Atomic(_) | ir::Op::Image(Load | Store, _) => {
            is_ordered(module, body, body.arguments(inst)[0])
        }
        _ => false,
    }
}

/// Whether a pointer or handle leads into a rasterizer-ordered view.
fn is_ordered(module: &Module, body: &Body, mut value: Value) -> bool {
    while let Some(definition) = body.values.get(value.index()).and_then(|it| it.definition) {
        let inst = &body.insts[definition.index()];
        match inst.op {
            ir::Op::Resource(global) => return module.globals[global.index()].ordered,
            ir::Op::Access | ir::Op::Contents | ir::Op::Counter | ir::Op::Image(..) => {
                value = body.arguments(inst)[0];
            }
            _ => break,
        }
    }
    false
}

impl Writer<'_> {
    /// Called before the entry block's instruction at `position`.
    #[inline(always)]
    pub(super) fn pass_interlock(&mut self, position: usize) {
        let Some((first, last)) = self.function.interlock.section else { return };
        if self.stage == Stage::Pixel && position == first {
            self.code.add(Op::BeginInvocationInterlockEXT, &[]);
            self.function.interlock.inside = true;
        } else if position == last + 1 {
            self.leave_interlock();
            self.function.interlock.inside = false;
        }
    }

    pub(super) fn leave_interlock(&mut self) {
        if self.function.interlock.inside {
            self.code.add(Op::EndInvocationInterlockEXT, &[]);
        }
    }

    /// What the critical section orders: samples, coarse pixels or pixels, as the inputs suggest.
    pub(super) fn interlock_mode(&self, entry: &EntryPoint) -> Option<ExecutionMode> {
        use ExecutionMode::*;
        let all = PixelInterlockOrderedEXT as u32..=ShadingRateInterlockUnorderedEXT as u32;
        let is_chosen = entry.inline_modes.iter().any(|mode| all.contains(&mode.number));
        if self.function.interlock.section.is_none() || entry.stage != Stage::Pixel || is_chosen {
            return None;
        }
        let mut mode = PixelInterlockOrderedEXT;
        for global in &entry.interface {
            let global = &self.module.globals[global.index()];
            match global.built_in() {
                Some(BuiltIn::SampleId) => return Some(SampleInterlockOrderedEXT),
                Some(BuiltIn::ShadingRate) => mode = ShadingRateInterlockOrderedEXT,
                _ if global.has(ir::Decoration::Sample) => {
                    return Some(SampleInterlockOrderedEXT);
                }
                _ => {}
            }
        }
        Some(mode)
    }
}
