//! How values and control flow through one function, for the passes that look backwards.
//!
//! Invariant: it covers only what the entry block reaches, and holds until the function changes.

use crate::ir::{BlockId, Body, InstId, Label, Module, Op, Root, Value};

/// Ends a list, or stands for no instruction.
const NONE: InstId = InstId(u32::MAX);

/// The kinds of terminator that lead to a construct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Exit,
    Continue,
    /// `Repeat` in a loop, `FallThrough` in a switch.
    Pass,
}

/// A result of a construct, or a parameter of one of its blocks.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub construct: InstId,
    pub label: Label,
    pub way: Way,
    /// Its position among the arguments of the terminators.
    pub index: usize,
}

pub(super) struct Flow {
    /// All instructions, each before those in its blocks.
    pub order: Vec<InstId>,
    /// By instruction, the construct around it.
    parents: Vec<InstId>,
    /// By instruction, the next in its list of terminators or stores.
    next: Vec<InstId>,
    /// By label and way, the first terminator.
    terminators: Vec<[InstId; 3]>,
    /// By value: the construct of a parameter, or the first store to a variable.
    links: Vec<InstId>,
}

impl Flow {
    pub(super) fn new(module: &Module, body: &Body) -> Self {
        let mut flow = Self {
            order: Vec::with_capacity(body.insts.len()),
            parents: vec![NONE; body.insts.len()],
            next: vec![NONE; body.insts.len()],
            terminators: vec![[NONE; 3]; body.label_count as usize],
            links: vec![NONE; body.values.len()],
        };
        flow.block(module, body, BlockId::ENTRY, NONE);
        flow
    }

    fn block(&mut self, module: &Module, body: &Body, block: BlockId, parent: InstId) {
        let block = body.block(block);
        self.links[block.parameters.range()].fill(parent);
        self.order.reserve(block.insts.len());
        let insts = block.insts.as_slice();
        let mut at = 0;
        while at < insts.len() {
            let (id, inst) = (insts[at], body.inst(insts[at]));
            at += 1;
            self.order.push(id);
            self.parents.as_mut_slice()[id.index()] = parent;
            let first = match inst.op {
                Op::Exit(label) => &mut self.terminators[label.index()][Way::Exit as usize],
                Op::Continue(label) => &mut self.terminators[label.index()][Way::Continue as usize],
                Op::Repeat | Op::FallThrough => match body.inst(parent).op.label() {
                    Some(label) => &mut self.terminators[label.index()][Way::Pass as usize],
                    None => continue,
                },
                Op::Store => match body.root(module, body.arguments(inst)[0]) {
                    Root::Variable(variable) => &mut self.links[variable.index()],
                    _ => continue,
                },
                Op::If(..) | Op::Loop(..) | Op::Switch(..) | Op::Scope(..) => {
                    for inner in body.blocks_of(inst.op) {
                        self.block(module, body, inner, id);
                    }
                    continue;
                }
                _ => continue,
            };
            self.next[id.index()] = std::mem::replace(first, id);
        }
    }

    #[inline(always)]
    pub(super) fn parent(&self, inst: InstId) -> Option<InstId> {
        let parent = self.parents.as_slice()[inst.index()];
        if parent.0 == NONE.0 { None } else { Some(parent) }
    }

    pub(super) fn terminators(&self, label: Label, way: Way) -> List<'_> {
        List { next: &self.next, at: self.terminators[label.index()][way as usize] }
    }

    /// The stores into the result of an `Op::Variable`.
    pub(super) fn stores(&self, variable: Value) -> List<'_> {
        List { next: &self.next, at: self.links[variable.index()] }
    }

    pub(super) fn join(&self, body: &Body, value: Value) -> Option<Join> {
        if value.is_constant() {
            return None;
        }
        let definition = body.values.as_slice()[value.index()].definition;
        let construct = definition.unwrap_or(self.links.as_slice()[value.index()]);
        let inst = body.insts.get(construct.index())?;
        let label = inst.op.label()?;
        let place =
            |way, start: u32| Join { construct, label, way, index: (value.0 - start) as usize };
        if definition.is_some() {
            // A result that was removed as dead still names its construct.
            let is_kept = inst.results.range().contains(&value.index());
            return is_kept.then(|| place(Way::Exit, inst.results.start));
        }
        let holds = |block: BlockId| body.block(block).parameters.range().contains(&value.index());
        let (way, block) = match inst.op {
            Op::Loop(_, _, continuing, _) if holds(continuing) => (Way::Continue, continuing),
            op => (Way::Pass, body.blocks_of(op).into_iter().find(|&block| holds(block))?),
        };
        Some(place(way, body.block(block).parameters.start))
    }

    /// Appends the values that meet at `join`.
    pub(super) fn inputs(&self, body: &Body, join: Join, inputs: &mut Vec<Value>) {
        self.input_positions(body, join, &mut |at| inputs.push(body.operands[at]));
    }

    /// Tells where in `Body::operands` each of the values is that meet at `join`.
    pub(super) fn input_positions(&self, body: &Body, join: Join, found: &mut dyn FnMut(usize)) {
        let construct = body.inst(join.construct);
        if let Way::Pass = join.way {
            let selectors = matches!(construct.op, Op::Switch(..)) as usize;
            found(construct.arguments.start as usize + selectors + join.index);
        }
        for terminator in self.terminators(join.label, join.way) {
            found(body.inst(terminator).arguments.start as usize + join.index);
        }
    }
}

pub(super) struct List<'a> {
    next: &'a [InstId],
    at: InstId,
}

impl Iterator for List<'_> {
    type Item = InstId;

    #[inline(always)]
    fn next(&mut self) -> Option<InstId> {
        if self.at.0 == NONE.0 {
            return None;
        }
        let current = self.at;
        self.at = self.next[current.index()];
        Some(current)
    }
}
