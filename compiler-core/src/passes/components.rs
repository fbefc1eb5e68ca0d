//! Lets go of the components of vectors that nothing reads, so that what computes them dies.
//!
//! ```text
//! %v = construct %x, (sin %x)             %v = construct %x, undefined
//! %w = add %v, %u                   =>    %w = add %v, %u
//! store @out, (extract %w, 0)             store @out, (extract %w, 0)
//! ```
//!
//! Invariant: only components that reach no use change; they become undefined or keep an old value.

use crate::ir::{BlockId, Body, Constant, Inst, InstId, Module, Op, TypeId, Value};
use crate::ops::{Binary, Effect};

/// Every component, as a set.
const ALL: u8 = 0b1111;

pub(super) fn run(module: &mut Module) {
    super::change_bodies(module, &mut |module, body| {
        let read = vec![0; body.values.len()];
        let mut components =
            Components { module, body, read, renamed: Vec::new(), has_dropped: false };
        components.block(BlockId::ENTRY);
        let Components { renamed, has_dropped, .. } = components;
        body.is_swept &= renamed.is_empty() && !has_dropped;
        body.replace(&renamed);
    });
}

/// Whether each component of the result depends only on that component of each vector operand.
fn is_componentwise(op: Op, ty: TypeId) -> bool {
    match op {
        // An integer divisor must stay what it is, even where the quotient is not read.
        Op::Binary(Binary::Div | Binary::Rem) => {
            ty.lanes().is_some_and(|(scalar, _)| scalar.is_float())
        }
        Op::Unary(_) | Op::Binary(_) | Op::Select | Op::Convert => true,
        Op::Primop(op) => op.is_componentwise(),
        _ => false,
    }
}

struct Components<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    /// By value, the set of components that later instructions read. A scalar is read if any is.
    read: Vec<u8>,
    renamed: Vec<(Value, Value)>,
    /// Whether an operand has become undefined.
    has_dropped: bool,
}

impl Components<'_> {
    /// Goes backwards, so that every use of a result is seen before its instruction.
    fn block(&mut self, block: BlockId) {
        let mut at = self.body.block(block).insts.len();
        while at > 0 {
            at -= 1;
            self.visit(self.body.block(block).insts.as_slice()[at]);
        }
    }

    #[inline(always)]
    fn note(&mut self, value: Value, components: u8) {
        if !value.is_constant() {
            self.read.as_mut_slice()[value.index()] |= components;
        }
    }

    fn note_arguments(&mut self, inst: &Inst, components: u8) {
        let mut at = inst.arguments.start as usize;
        while at < (inst.arguments.start + inst.arguments.count) as usize {
            self.note(self.body.operands.as_slice()[at], components);
            at += 1;
        }
    }

    fn visit(&mut self, id: InstId) {
        let inst = *self.body.inst(id);
        if inst.op.label().is_some() {
            self.body.blocks_of(inst.op).into_iter().rev().for_each(|block| self.block(block));
        }
        let ty = self.body.result_type(&inst);
        if !ty.is_scalar_or_vector() {
            return self.note_arguments(&inst, ALL);
        }
        let read = self.read.as_slice()[inst.results.start as usize];
        match inst.op {
            Op::Extract(index) if read != 0 => self.note_arguments(&inst, 1 << (index & 3)),
            Op::Shuffle(lanes) => {
                let sources =
                    (0..4).filter(|at| read & 1 << at != 0).fold(0, |set, at| set | 1 << lanes[at]);
                self.note_arguments(&inst, sources);
            }
            Op::Insert(index) => self.insert(&inst, 1 << index, read),
            Op::Construct => self.construct(&inst, read),
            op if read == 0 && matches!(op.effect(self.module), Effect::Pure) => {}
            op => self.note_arguments(&inst, if is_componentwise(op, ty) { read } else { ALL }),
        }
    }

    fn insert(&mut self, inst: &Inst, inserted: u8, read: u8) {
        let first = inst.arguments.start as usize;
        let (vector, part) = (self.body.operands[first], self.body.operands[first + 1]);
        self.note(vector, read & !inserted);
        if read & inserted == 0 {
            return self.renamed.push((Value(inst.results.start), vector));
        }
        self.note(part, ALL);
        // What gives a vector of which nothing is read must die, as its own operands may.
        if read == inserted {
            self.drop_operand(first);
        }
    }

    fn drop_operand(&mut self, at: usize) {
        let operand = self.body.operands[at];
        if !operand.is_constant() {
            let ty = self.body.ty(self.module, operand);
            self.body.operands[at] = self.module.constant(ty, Constant::Undefined);
            self.has_dropped = true;
        }
    }

    fn construct(&mut self, inst: &Inst, read: u8) {
        let parts = inst.arguments.range();
        let is_splat =
            parts.clone().all(|at| self.body.operands[at] == self.body.operands[parts.start]);
        for (lane, at) in parts.enumerate() {
            let part = self.body.operands[at];
            if read & 1 << lane != 0 {
                self.note(part, ALL);
            } else if !is_splat {
                self.drop_operand(at);
            }
        }
    }
}
