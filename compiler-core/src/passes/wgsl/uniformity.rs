//! Tells whether the threads of a group reach each barrier together, as WGSL's own analysis does.
//!
//! ```text
//! %t = load @thread_id         varying
//! %n = load @tile_count        shared: one value for the group, though WGSL cannot tell
//! if %n == 0 { return }        so what follows is shared, for the sake of this branch
//! if %t < 4 { store .. }       all threads come out of it, so what follows is as before
//! barrier                      shared
//! ```
//!
//! Requires: long exits rewritten.
//! Invariant: what is uniform here is so for WGSL, and what is shared is so at run time if nothing races.

use crate::Traits;
use crate::ir::{
    BlockId, Body, Decoration, ImageOp, Inst, InstId, Label, Module, Op, Root, Run, Value,
};
use crate::ops::{AddressSpace, BuiltIn, Effect};

/// If more values still change after so many walks, all are taken to vary.
const WALKS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Uniform,
    Shared,
    Varying,
}

/// How far threads may have parted, and at which branch.
#[derive(Clone, Copy)]
pub(super) struct Control {
    pub level: Level,
    pub cause: InstId,
}

impl Control {
    const UNIFORM: Self = Self { level: Level::Uniform, cause: InstId(0) };

    fn join(self, other: Self) -> Self {
        if other.level > self.level { other } else { self }
    }
}

/// The control at each barrier and at each branch in `broadcast`, whose selector is uniform if it is shared.
pub(super) fn analyze(
    module: &Module,
    body: &Body,
    broadcast: &[InstId],
) -> Vec<(InstId, Control)> {
    let mut analysis = Analysis {
        module,
        body,
        broadcast,
        values: vec![Level::Uniform; body.values.len()],
        repeats: vec![Control::UNIFORM; body.label_count as usize],
        open: Vec::new(),
        outermost_left: 0,
        has_changed: true,
        found: Vec::new(),
    };
    for walk in 0.. {
        if !std::mem::take(&mut analysis.has_changed) {
            break;
        } else if walk == WALKS {
            analysis.values.fill(Level::Varying);
        }
        analysis.found.clear();
        analysis.block(BlockId::ENTRY, Control::UNIFORM);
    }
    analysis.found
}

struct Analysis<'a> {
    module: &'a Module,
    body: &'a Body,
    broadcast: &'a [InstId],
    /// By value. That of a variable covers what it holds.
    values: Vec<Level>,
    /// By label, the control in which a loop repeats.
    repeats: Vec<Control>,
    /// The constructs around the instruction.
    open: Vec<&'a Inst>,
    /// The fewest constructs that are still open after any jump in the innermost one.
    outermost_left: usize,
    has_changed: bool,
    found: Vec<(InstId, Control)>,
}

impl<'a> Analysis<'a> {
    fn level(&self, values: &[Value]) -> Level {
        let levels = values.iter().filter_map(|value| self.values.get(value.index()).copied());
        levels.max().unwrap_or(Level::Uniform)
    }

    fn raise(&mut self, value: Value, level: Level) {
        self.has_changed |= level > self.values[value.index()];
        self.values[value.index()] = level.max(self.values[value.index()]);
    }

    fn assign(&mut self, targets: Run, values: &[Value], control: Control) {
        for (target, &value) in targets.values().zip(values) {
            self.raise(target, self.level(&[value]).max(control.level));
        }
    }

    /// Gives the control at the block's end.
    fn block(&mut self, block: BlockId, mut control: Control) -> Control {
        let body = self.body;
        for &id in &body.block(block).insts {
            let (inst, arguments) = (body.inst(id), body.arguments(body.inst(id)));
            if matches!(inst.op, Op::Barrier(_)) || self.broadcast.contains(&id) {
                self.found.push((id, control));
            }
            let level = self.level(arguments).max(control.level);
            match (inst.op.label(), inst.op) {
                (Some(label), _) => control = self.construct(id, label, control),
                (_, Op::Store) => {
                    if let Root::Variable(variable) = body.root(self.module, arguments[0]) {
                        self.raise(variable, level);
                    }
                }
                (_, op) if op.is_terminator() => self.jump(op, arguments, control),
                _ => inst
                    .results
                    .values()
                    .for_each(|it| self.raise(it, level.max(self.source(inst)))),
            }
        }
        control
    }

    fn construct(&mut self, id: InstId, label: Label, before: Control) -> Control {
        let (inst, arguments) = (self.body.inst(id), self.body.arguments(self.body.inst(id)));
        let blocks = self.body.blocks_of(inst.op);
        let mut inside = match inst.op {
            Op::Loop(..) => {
                self.assign(self.body.block(blocks[0]).parameters, arguments, before);
                before.join(self.repeats[label.index()])
            }
            _ => match self.level(arguments) {
                Level::Shared if self.broadcast.contains(&id) => before,
                level => before.join(Control { level, cause: id }),
            },
        };
        self.open.push(inst);
        let outer_left = std::mem::replace(&mut self.outermost_left, usize::MAX);
        let mut end = inside;
        for block in blocks {
            end = end.join(self.block(block, inside));
            if let Op::Loop(..) = inst.op {
                self.has_changed |= end.level > self.repeats[label.index()].level;
                (self.repeats[label.index()], inside) = (end, end);
            }
        }
        self.open.pop();
        let is_escaped = self.outermost_left <= self.open.len();
        self.outermost_left = self.outermost_left.min(outer_left);
        if is_escaped { end } else { before }
    }

    fn jump(&mut self, op: Op, arguments: &[Value], control: Control) {
        let target = match op {
            Op::Exit(label) | Op::Continue(label) => {
                self.open.iter().rposition(|it| it.op.label() == Some(label))
            }
            Op::Repeat | Op::Unreachable => self.open.len().checked_sub(1),
            _ => None,
        };
        self.outermost_left = self.outermost_left.min(target.map_or(0, |at| at + 1));
        let Some(target) = target.map(|at| self.open[at]) else { return };
        let targets = match (op, target.op) {
            (Op::Continue(_), Op::Loop(_, _, block, _)) | (Op::Repeat, Op::Loop(_, block, ..)) => {
                self.body.block(block).parameters
            }
            _ => target.results,
        };
        self.assign(targets, arguments, control);
    }

    /// The level of an instruction whose operands are uniform.
    fn source(&self, inst: &Inst) -> Level {
        let global = || match self.body.root(self.module, self.body.arguments(inst)[0]) {
            Root::Global(id) => Some(&self.module.globals[id.index()]),
            _ => None,
        };
        match inst.op {
            Op::Load => global().map_or(Level::Uniform, |global| match global.space {
                AddressSpace::Uniform | AddressSpace::PushConstant => Level::Uniform,
                AddressSpace::Storage if global.has(Decoration::ReadOnly) => Level::Uniform,
                AddressSpace::Storage | AddressSpace::Workgroup | AddressSpace::TaskPayload => {
                    Level::Shared
                }
                _ => match global.built_in() {
                    Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups) => Level::Uniform,
                    Some(BuiltIn::SubgroupSize | BuiltIn::NumSubgroups) => Level::Shared,
                    _ => Level::Varying,
                },
            }),
            Op::Image(ImageOp::Load, _)
                if global().is_some_and(|it| it.traits.has(Traits::WRITE)) =>
            {
                Level::Shared
            }
            Op::Image(ImageOp::Load, _) | Op::Variable => Level::Uniform,
            op if op.effect(self.module) == Effect::Pure => Level::Uniform,
            _ => Level::Varying,
        }
    }
}
