//! Blocks, constructs and terminators.
//!
//! Invariant: blocks are closed in the reverse of the order in which they were opened.

use super::{Builder, Frame, Spaces};
use crate::ir::{Block, BlockId, Case, Hint, InstId, Label, Op, SwitchId, TypeId, Value};

/// Builds one arm of a condition, and gives its results.
type Arm<'a, 'm> = &'a mut dyn FnMut(&mut Builder<'m>) -> Vec<Value>;

/// A point in the open block to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pending: usize,
    known: usize,
}

impl<'m> Builder<'m> {
    pub(crate) fn label(&mut self) -> Label {
        self.body.add_label()
    }

    /// Keeps the first `count` labels for constructs that are copied from another function.
    pub(crate) fn reserve_labels(&mut self, count: u32) {
        self.body.label_count = count;
    }

    /// Opens a block inside the open one, and gives its parameters.
    pub(crate) fn open(&mut self, parameters: &[TypeId]) -> Vec<Value> {
        self.open_after(parameters, Spaces::ALL)
    }

    /// As [`Self::open`]. A loop's body follows writes that are yet to be seen, to `written` at most.
    pub(crate) fn open_after(&mut self, parameters: &[TypeId], written: Spaces) -> Vec<Value> {
        self.open_branch();
        self.forget_memory(written);
        let parameters = self.add_values(parameters, None);
        if let Some(frame) = self.frames.last_mut() {
            frame.parameters = parameters;
        }
        parameters.values().collect()
    }

    /// Opens a block without parameters that is entered only from the end of the open one.
    pub(crate) fn open_branch(&mut self) {
        self.frames.push(Frame {
            parameters: Default::default(),
            start: self.pending.len(),
            known: self.known.len(),
            is_dead: self.terminated,
        });
    }

    /// Closes the open block, with `Unreachable` if it has no terminator.
    pub(crate) fn close(&mut self) -> BlockId {
        let frame = self.frames.pop().expect("a block is open");
        if !self.terminated || frame.is_dead {
            self.add(Op::Unreachable, &[], &[]);
        }
        self.terminated = frame.is_dead;
        self.known.truncate(frame.known);
        let insts = self.pending[frame.start..].to_vec();
        self.pending.truncate(frame.start);
        self.body.blocks.push(Block { parameters: frame.parameters, insts });
        BlockId::new(self.body.blocks.len() - 1)
    }

    /// Makes what the open block holds part of the block around it.
    pub(crate) fn dissolve(&mut self) {
        self.frames.pop();
    }

    /// Adds an `If`, `Loop` or `Scope` whose blocks are closed, and gives its results.
    pub(crate) fn control(
        &mut self,
        op: Op,
        arguments: &[Value],
        results: &[TypeId],
    ) -> Vec<Value> {
        if self.terminated {
            return results.iter().map(|&ty| self.undefined(ty)).collect();
        }
        self.add(op, arguments, results).values().collect()
    }

    pub(crate) fn switch(
        &mut self,
        label: Label,
        hint: Hint,
        cases: Vec<Case>,
        arguments: &[Value],
        results: &[TypeId],
    ) -> Vec<Value> {
        self.body.switches.push(cases);
        let cases = SwitchId::new(self.body.switches.len() - 1);
        self.control(Op::Switch(label, cases, hint), arguments, results)
    }

    pub(crate) fn terminate(&mut self, op: Op, arguments: &[Value]) {
        if !self.terminated {
            self.add(op, arguments, &[]);
            self.terminated = true;
        }
    }

    #[inline(always)]
    pub(crate) fn is_terminated(&self) -> bool {
        self.terminated
    }

    /// The last instruction of the open block.
    pub(crate) fn last(&self) -> Option<InstId> {
        let start = self.frames.last()?.start;
        self.pending[start..].last().copied()
    }

    /// Takes back the terminator of the open block.
    pub(crate) fn resume(&mut self) {
        self.pending.pop();
        self.terminated = false;
    }

    /// Gives a terminator its operation and arguments, once all the ways to its target are known.
    pub(crate) fn complete(&mut self, terminator: InstId, op: Op, arguments: &[Value]) {
        let arguments = self.body.add_operands(arguments);
        let inst = &mut self.body.insts[terminator.index()];
        (inst.op, inst.arguments) = (op, arguments);
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { pending: self.pending.len(), known: self.known.len() }
    }

    /// Drops all that was added to the open block since `checkpoint`.
    pub(crate) fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.pending.truncate(checkpoint.pending);
        self.known.truncate(checkpoint.known);
        self.terminated = false;
    }

    pub(crate) fn if_else(
        &mut self,
        condition: Value,
        results: &[TypeId],
        then: Arm<'_, 'm>,
        otherwise: Arm<'_, 'm>,
    ) -> Vec<Value> {
        if let Some(holds) = self.as_scalar(condition) {
            let values = if holds != 0 { then(self) } else { otherwise(self) };
            if self.terminated {
                return results.iter().map(|&ty| self.undefined(ty)).collect();
            }
            return values;
        }
        let label = self.label();
        let then = self.arm(label, then);
        let otherwise = self.arm(label, otherwise);
        self.control(Op::If(label, then, otherwise, Hint::None), &[condition], results)
    }

    /// Runs what `then` builds only if `condition` holds.
    pub(crate) fn when(&mut self, condition: Value, then: &mut dyn FnMut(&mut Self)) {
        let then = &mut |b: &mut Self| {
            then(b);
            Vec::new()
        };
        self.if_else(condition, &[], then, &mut |_| Vec::new());
    }

    fn arm(&mut self, label: Label, build: Arm<'_, 'm>) -> BlockId {
        self.open_branch();
        let values = build(self);
        self.terminate(Op::Exit(label), &values);
        self.close()
    }
}
