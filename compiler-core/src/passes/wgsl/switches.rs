//! Rewrites switches that WGSL lacks: those that fall through, and those on 64-bit numbers.
//!
//! Requires: cases without parameters, as they are before variables are promoted.
//! Invariant: no code is duplicated. A switch first finds the position of its case; each case then
//! runs if it is at or after that position, and leaves the whole unless it fell through.

use crate::ir::{
    BlockId, Body, Case, Constant, FunctionId, Hint, InstId, Module, Op, SwitchId, TypeId, Value,
};
use crate::ops::Binary;
use crate::passes::rebuild::rebuild;

pub(in crate::passes) fn run(module: &mut Module) {
    for function in 0..module.functions.len() {
        let mut body = std::mem::take(&mut module.functions[function].body);
        let is_changed = simplify(module, &mut body);
        module.functions[function].body = body;
        if is_changed {
            // The other passes rely on the order in which the builder numbers things.
            rebuild(module, FunctionId::new(function), &mut |_, _| None);
        }
    }
}

/// Whether anything was changed.
fn simplify(module: &mut Module, body: &mut Body) -> bool {
    let count = body.insts.len();
    for index in 0..count {
        let Op::Switch(label, switch, _) = body.insts[index].op else { continue };
        let (cases, selector) =
            (body.switches[switch.index()].clone(), body.arguments(&body.insts[index])[0]);
        let is_word = matches!(body.ty(module, selector), TypeId::I32 | TypeId::U32);
        if is_word && cases.iter().all(|case| falling_end(body, case.block).is_none()) {
            continue;
        }
        let mut editor = Editor { module, body, model: InstId::new(index), insts: Vec::new() };
        let first = if is_word {
            editor.choose(switch, selector)
        } else {
            editor.compare(&cases, selector)
        };
        for (position, case) in cases.iter().enumerate() {
            editor.guard(first, position, case.block);
        }
        editor.add(Op::Unreachable, &[]);
        let insts = std::mem::take(&mut editor.insts);
        let block = editor.body.add_block(insts);
        (body.insts[index].op, body.insts[index].arguments.count) = (Op::Scope(label, block), 0);
    }
    body.insts.len() != count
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
    /// What takes its place.
    insts: Vec<InstId>,
}

impl Editor<'_> {
    fn number(&mut self, number: usize) -> Value {
        self.module.constant(TypeId::U32, Constant::Scalar(number as u64))
    }

    fn block_of(&mut self, terminator: Op, arguments: &[Value]) -> BlockId {
        let inst = self.body.add_like(self.model, terminator, arguments);
        self.body.add_block(vec![inst])
    }

    fn add(&mut self, op: Op, arguments: &[Value]) -> InstId {
        let inst = self.body.add_like(self.model, op, arguments);
        self.insts.push(inst);
        inst
    }

    fn value(&mut self, op: Op, arguments: &[Value], ty: TypeId) -> Value {
        let inst = self.add(op, arguments);
        Value(self.body.add_results(inst, &[ty]).start)
    }

    /// The position of the case for `selector`, by a switch that does nothing else.
    fn choose(&mut self, switch: SwitchId, selector: Value) -> Value {
        let label = self.body.add_label();
        for position in 0..self.body.switches[switch.index()].len() {
            let number = self.number(position);
            self.body.switches[switch.index()][position].block =
                self.block_of(Op::Exit(label), &[number]);
        }
        self.value(Op::Switch(label, switch, Hint::None), &[selector], TypeId::U32)
    }

    /// The position of the case for `selector`, by comparisons.
    fn compare(&mut self, cases: &[Case], selector: Value) -> Value {
        let ty = self.body.ty(self.module, selector);
        let mut chosen = self.number(cases.iter().position(|case| case.is_default).unwrap_or(0));
        for (position, case) in cases.iter().enumerate() {
            for &bits in &case.values {
                let (value, position) =
                    (self.module.constant(ty, Constant::Scalar(bits)), self.number(position));
                let is_this = self.value(Op::Binary(Binary::Eq), &[selector, value], TypeId::BOOL);
                chosen = self.value(Op::Select, &[is_this, position, chosen], TypeId::U32);
            }
        }
        chosen
    }

    /// Runs `case`, which is at `position`, unless the switch starts after it.
    fn guard(&mut self, first: Value, position: usize, case: BlockId) {
        let (position, label) = (self.number(position), self.body.add_label());
        let is_reached = self.value(Op::Binary(Binary::Le), &[first, position], TypeId::BOOL);
        if let Some(end) = falling_end(self.body, case) {
            self.body.insts[end.index()].op = Op::Exit(label);
        }
        let skip = self.block_of(Op::Exit(label), &[]);
        self.add(Op::If(label, case, skip, Hint::None), &[is_reached]);
    }
}
