//! Structured control flow: merge instructions, branches and phis.
//!
//! Invariant: merge and continue blocks exist even when no thread reaches them, and no block is a
//! parent of one phi twice.

use super::constants::literal_words;
use super::function::Slot;
use super::{Id, Writer};
use crate::ir::{self, BlockId, Case, Ending, Hint, Inst, Label, Run, Value};
use crate::ops::ScalarType;
use spirv::Op;

const MAX_DEPTH: usize = 1023;
const MAX_CASES: usize = 16383;

/// A block that is not written yet, and the ways into it.
#[derive(Default)]
pub(super) struct Join {
    pub block: Id,
    /// For each way, the block that it comes from and then the values that it brings.
    pub edges: Vec<Id>,
}

/// Where the exits of a construct lead.
#[derive(Default)]
pub(super) struct Target {
    merge: Join,
    /// For a loop.
    pub continuing: Join,
}

/// The mask of a selection or loop. Their bits agree.
pub(super) fn control_mask(hint: Hint) -> u32 {
    match hint {
        Hint::None => 0,
        Hint::Flatten => spirv::SelectionControl::FLATTEN.bits(),
        Hint::Keep => spirv::SelectionControl::DONT_FLATTEN.bits(),
    }
}

impl<'a> Writer<'a> {
    pub(super) fn control(&mut self, inst: &Inst, arguments: &[Value]) {
        if self.conditional_break(inst, arguments) {
            return;
        }
        self.close_header();
        match inst.op {
            ir::Op::Exit(label) => self.exit(label, arguments),
            ir::Op::Continue(label) => {
                let edge = self.edge(arguments);
                let join = &mut self.function.targets[label.index()].continuing;
                join.edges.extend_from_slice(&edge);
                let block = join.block;
                self.terminate(Op::Branch, &[block]);
            }
            // The loop or switch that owns the block writes these two.
            ir::Op::Repeat | ir::Op::FallThrough => self.function.onward = self.edge(arguments),
            ir::Op::Return => {
                self.leave_interlock();
                let result = self.ids(arguments);
                self.terminate(
                    if result.is_empty() { Op::Return } else { Op::ReturnValue },
                    &result,
                );
            }
            ir::Op::Terminate(ending) if self.nvidia_ending(ending) => {}
            ir::Op::Terminate(ending) => {
                let op = match ending {
                    Ending::Discard => Op::Kill,
                    Ending::IgnoreHit => Op::IgnoreIntersectionKHR,
                    Ending::AcceptHit => Op::TerminateRayKHR,
                    Ending::DispatchMesh => Op::EmitMeshTasksEXT,
                    Ending::Inline(opcode) => Op::from_u32(opcode).unwrap_or(Op::Unreachable),
                };
                let operands = self.ids(arguments);
                self.require_for_instruction(op, &operands);
                self.terminate(op, &operands);
            }
            ir::Op::Unreachable => self.terminate(Op::Unreachable, &[]),
            _ => self.construct_of_blocks(inst, arguments),
        }
    }

    fn construct_of_blocks(&mut self, inst: &Inst, arguments: &[Value]) {
        self.function.depth += 1;
        self.within_limit(self.function.depth, MAX_DEPTH, "nested branches and loops");
        match inst.op {
            ir::Op::If(label, then, otherwise, hint) => {
                let condition = self.id(arguments[0]);
                self.selection(label, condition, [then, otherwise], hint);
                self.merge(label, inst.results);
            }
            ir::Op::Loop(label, body, continuing, hint) => {
                self.repetition(label, body, continuing, hint, arguments);
                self.merge(label, inst.results);
            }
            ir::Op::Switch(label, cases, hint) => {
                self.switch(label, &self.body.switches[cases.index()], hint, arguments);
                self.merge(label, inst.results);
            }
            ir::Op::Scope(label, block) => {
                let (merge, first, zero) = (self.open(label), self.fresh(), self.u32(0));
                self.code.add(Op::SelectionMerge, &[merge, 0]);
                self.terminate(Op::Switch, &[zero, first]);
                self.start_block(first);
                self.block(block);
                self.merge(label, inst.results);
            }
            _ => _ = self.fail("this operation cannot be used here"),
        }
        self.function.depth -= 1;
    }

    pub(super) fn start_block(&mut self, label: Id) {
        self.code.add(Op::Label, &[label]);
        self.function.label = label;
    }

    pub(super) fn terminate(&mut self, op: Op, operands: &[u32]) {
        self.code.add(op, operands);
        self.function.label = 0;
    }

    /// Opens a construct, and gives its merge block.
    pub(super) fn open(&mut self, label: Label) -> Id {
        let block = self.fresh();
        let merge = Join { block, edges: Vec::new() };
        self.function.targets[label.index()] = Target { merge, continuing: Join::default() };
        block
    }

    /// The current block and the ids of `values`, as `Join::edges` has them.
    pub(super) fn edge(&mut self, values: &[Value]) -> Vec<Id> {
        let mut edge = self.ids(values);
        edge.insert(0, self.function.label);
        edge
    }

    /// Notes a way from the current block out of a construct, and gives its merge block.
    pub(super) fn add_exit(&mut self, label: Label, values: &[Id]) -> Id {
        let merge = &mut self.function.targets[label.index()].merge;
        merge.edges.push(self.function.label);
        merge.edges.extend_from_slice(values);
        merge.block
    }

    fn exit(&mut self, label: Label, values: &[Value]) {
        let values = self.ids(values);
        let block = self.add_exit(label, &values);
        self.terminate(Op::Branch, &[block]);
    }

    fn merge(&mut self, label: Label, results: Run) {
        let join = std::mem::take(&mut self.function.targets[label.index()].merge);
        self.join(&join, results);
        if join.edges.is_empty() {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    /// Starts the block of `join`, with a phi for each of `values` that differs between its edges.
    pub(super) fn join(&mut self, join: &Join, values: Run) {
        self.start_block(join.block);
        let (edges, width) = (&join.edges[..], values.count as usize + 1);
        let mut operands = Vec::new();
        for index in 1..if edges.is_empty() { 0 } else { width } {
            let (mut at, mut differs) = (0, false);
            operands.clear();
            while at + width <= edges.len() {
                operands.extend_from_slice(&[edges[at + index], edges[at]]);
                differs |= edges[at + index] != edges[index];
                at += width;
            }
            let value = Value(values.start + index as u32 - 1);
            let id = if differs { self.phi(value, &operands) } else { edges[index] };
            self.function.set(value.0, Slot::Plain(id));
        }
    }

    pub(super) fn phi(&mut self, value: Value, operands: &[Id]) -> Id {
        let ty = self.value_type(self.type_of(value));
        self.compute(Op::Phi, ty, operands)
    }

    /// The label and values of the exit that is all of `block`.
    pub(super) fn bare_exit(&self, block: BlockId) -> Option<(Label, &'a [Value])> {
        let inst = &self.body.insts[self.body.blocks[block.index()].insts.first()?.index()];
        match inst.op {
            ir::Op::Exit(label) => Some((label, self.body.arguments(inst))),
            _ => None,
        }
    }

    fn selection(&mut self, label: Label, condition: Id, arms: [BlockId; 2], hint: Hint) {
        let merge = self.open(label);
        let mut targets = [0; 2];
        // One arm that only exits can be the branch to the merge block itself.
        for arm in [1, 0] {
            targets[arm] = match self.bare_exit(arms[arm]) {
                Some((exit, values)) if exit == label && targets[1] != merge => {
                    let values = self.ids(values);
                    self.add_exit(label, &values)
                }
                _ => self.fresh(),
            };
        }
        self.code.add(Op::SelectionMerge, &[merge, control_mask(hint)]);
        self.terminate(Op::BranchConditional, &[condition, targets[0], targets[1]]);
        for arm in [0, 1] {
            if targets[arm] != merge {
                self.start_block(targets[arm]);
                self.block(arms[arm]);
            }
        }
    }

    fn switch(&mut self, label: Label, cases: &[Case], hint: Hint, arguments: &[Value]) {
        let scalar = self.type_of(arguments[0]).lanes().map_or(ScalarType::U32, |lanes| lanes.0);
        let selector = self.id(arguments[0]);
        let direct = self.edge(&arguments[1..]);
        let merge = self.open(label);
        let blocks: Vec<Id> = cases.iter().map(|_| self.fresh()).collect();
        let mut operands = vec![selector, merge];
        for (case, &block) in cases.iter().zip(&blocks) {
            if case.is_default {
                operands[1] = block;
            }
            for &value in &case.values {
                let (words, count) = literal_words(scalar, value);
                operands.extend_from_slice(&words[..count]);
                operands.push(block);
            }
        }
        self.within_limit(cases.iter().map(|case| case.values.len()).sum(), MAX_CASES, "cases");
        self.code.add(Op::SelectionMerge, &[merge, control_mask(hint)]);
        self.terminate(Op::Switch, &operands);
        for (index, case) in cases.iter().enumerate() {
            let mut edges = std::mem::take(&mut self.function.onward);
            if !edges.is_empty() {
                self.terminate(Op::Branch, &[blocks[index]]);
            }
            let parameters = self.body.blocks[case.block.index()].parameters;
            edges.extend_from_slice(&direct[..=parameters.count as usize]);
            self.join(&Join { block: blocks[index], edges }, parameters);
            self.block(case.block);
        }
    }
}
