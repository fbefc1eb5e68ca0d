//! Rewrites switches whose cases fall through, which WGSL lacks.
//!
//! Requires: cases without parameters, as they are before variables are promoted.
//! Invariant: no code is duplicated. A switch first finds the position of its case; each case then
//! runs if it is at or after that position, and leaves the whole unless it fell through.

use crate::ir::{Block, BlockId, Body, Case, Constant, Hint, InstId, Module, Op, TypeId, Value};
use crate::ops::Binary;

pub(super) fn remove_fall_through(module: &mut Module, body: &mut Body) {
    for index in 0..body.insts.len() {
        let Op::Switch(label, switch, hint) = body.insts[index].op else { continue };
        let cases = body.switches[switch.index()].clone();
        if cases.iter().all(|case| falling_end(body, case.block).is_none()) {
            continue;
        }
        let mut editor = Editor { module, body, model: InstId::new(index) };
        let (choice, positions) = (editor.body.add_label(), 0..cases.len());
        let chosen = positions.zip(&cases).map(|(position, case)| {
            let position = editor.number(position);
            Case { block: editor.block_of(Op::Exit(choice), &[position]), ..case.clone() }
        });
        editor.body.switches[switch.index()] = chosen.collect();
        let selector = editor.body.arguments(&editor.body.insts[index])[0];
        let mut insts = Vec::new();
        let first = editor.value(&mut insts, Op::Switch(choice, switch, hint), &[selector], TypeId::U32);
        for (position, case) in cases.iter().enumerate() {
            editor.guard(&mut insts, first, position, case.block);
        }
        insts.push(editor.body.add_like(editor.model, Op::Unreachable, &[]));
        let block = editor.block(insts);
        (body.insts[index].op, body.insts[index].arguments.count) = (Op::Scope(label, block), 0);
    }
}

/// The terminator of a case, if it falls through.
fn falling_end(body: &Body, case: BlockId) -> Option<InstId> {
    body.block(case).insts.last().copied().filter(|&last| body.inst(last).op == Op::FallThrough)
}

struct Editor<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    /// The switch, whose span new instructions get.
    model: InstId,
}

impl Editor<'_> {
    fn number(&mut self, number: usize) -> Value {
        self.module.constant(TypeId::U32, Constant::Scalar(number as u64))
    }

    fn block(&mut self, insts: Vec<InstId>) -> BlockId {
        self.body.blocks.push(Block { insts, ..Block::default() });
        BlockId::new(self.body.blocks.len() - 1)
    }

    fn block_of(&mut self, terminator: Op, arguments: &[Value]) -> BlockId {
        let inst = self.body.add_like(self.model, terminator, arguments);
        self.block(vec![inst])
    }

    fn value(&mut self, insts: &mut Vec<InstId>, op: Op, arguments: &[Value], ty: TypeId) -> Value {
        let inst = self.body.add_like(self.model, op, arguments);
        insts.push(inst);
        Value(self.body.add_results(inst, &[ty]).start)
    }

    /// Runs `case`, which is at `position`, unless the switch starts after it.
    fn guard(&mut self, insts: &mut Vec<InstId>, first: Value, position: usize, case: BlockId) {
        let (position, label) = (self.number(position), self.body.add_label());
        let is_reached = self.value(insts, Op::Binary(Binary::Le), &[first, position], TypeId::BOOL);
        if let Some(end) = falling_end(self.body, case) {
            self.body.insts[end.index()].op = Op::Exit(label);
        }
        let skip = self.block_of(Op::Exit(label), &[]);
        insts.push(self.body.add_like(self.model, Op::If(label, case, skip, Hint::None), &[is_reached]));
    }
}
