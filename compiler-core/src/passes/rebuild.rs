//! The walk that copies a function through the builder, and lets a pass change it on the way.
//!
//! Invariant: labels keep their numbers, and what a pass builds has the span and flags of the
//! instruction that it is looking at.

use crate::ir::{BlockId, Body, Builder, Case, FunctionId, Inst, Module, Op, TypeId, Value};

/// An instruction that is about to be copied.
pub(super) struct Visit<'a> {
    /// The function as it was.
    pub old: &'a Body,
    /// The instruction in `old`.
    pub inst: &'a Inst,
    /// The type of its first result, or `void`.
    pub ty: TypeId,
    /// Its arguments in the new function. If the pass changes them, the copy has the changed ones.
    pub arguments: &'a mut [Value],
}

/// Sees every instruction in order, a construct before its blocks, and may build anything before
/// it. `None` has the instruction copied; a value replaces it, and is ignored if it has no result.
/// Constructs cannot be replaced.
pub(super) type Rewrite<'a> = &'a mut dyn FnMut(&mut Builder, &mut Visit) -> Option<Value>;

/// Rebuilds each function that has an instruction for which `wanted` holds.
pub(super) fn rebuild_where(
    module: &mut Module,
    wanted: &dyn Fn(&Module, &Body, &Inst) -> bool,
    rewrite: Rewrite,
) {
    for function in 0..module.functions.len() {
        let body = &module.functions[function].body;
        if body.insts.iter().any(|inst| wanted(module, body, inst)) {
            rebuild(module, FunctionId::new(function), rewrite);
        }
    }
}

pub(super) fn rebuild(module: &mut Module, function: FunctionId, rewrite: Rewrite) {
    let old = std::mem::take(&mut module.functions[function.index()].body);
    let mut walk = Walk {
        b: Builder::new(module),
        old: &old,
        values: vec![Value(0); old.values.len()],
        arguments: Vec::new(),
        rewrite,
    };
    let parameters = walk.b.start(&old.types(old.block(BlockId::ENTRY).parameters));
    walk.b.reserve(old.insts.len());
    walk.b.reserve_labels(old.label_count);
    walk.fill(BlockId::ENTRY, &parameters);
    let body = walk.b.finish();
    module.functions[function.index()].body = body;
}

struct Walk<'a, 'r> {
    b: Builder<'a>,
    old: &'a Body,
    /// The new value for each old one.
    values: Vec<Value>,
    arguments: Vec<Value>,
    rewrite: Rewrite<'r>,
}

impl Walk<'_, '_> {
    fn fill(&mut self, block: BlockId, parameters: &[Value]) {
        let block = self.old.block(block);
        self.values[block.parameters.range()].copy_from_slice(parameters);
        for &inst in &block.insts {
            self.visit(self.old.inst(inst));
        }
    }

    fn visit(&mut self, inst: &Inst) {
        self.old.map_arguments(inst, &self.values, &mut self.arguments);
        (self.b.span, self.b.flags) = (inst.span, inst.flags);
        let ty = self.old.result_type(inst);
        let mut visit = Visit { old: self.old, inst, ty, arguments: &mut self.arguments };
        let value = match (self.rewrite)(&mut self.b, &mut visit) {
            _ if inst.op.label().is_some() => return self.construct(inst),
            Some(value) => value,
            None if inst.op.is_terminator() => return self.b.terminate(inst.op, &self.arguments),
            None => self.b.op(inst.op, ty, &self.arguments),
        };
        if inst.results.count != 0 {
            self.values[inst.results.start as usize] = value;
        }
    }

    fn block(&mut self, block: BlockId) -> BlockId {
        let parameters = self.b.open(&self.old.types(self.old.block(block).parameters));
        self.fill(block, &parameters);
        self.b.close()
    }

    fn construct(&mut self, inst: &Inst) {
        let arguments = self.arguments.clone();
        let mut cases = Vec::new();
        let op = match inst.op {
            Op::If(label, a, b, hint) => Op::If(label, self.block(a), self.block(b), hint),
            Op::Loop(label, a, b, hint) => Op::Loop(label, self.block(a), self.block(b), hint),
            Op::Scope(label, block) => Op::Scope(label, self.block(block)),
            Op::Switch(_, switch, _) => {
                for case in &self.old.switches[switch.index()] {
                    cases.push(Case { block: self.block(case.block), ..case.clone() });
                }
                inst.op
            }
            op => op,
        };
        (self.b.span, self.b.flags) = (inst.span, inst.flags);
        let types = self.old.types(inst.results);
        let results = match op {
            Op::Switch(label, _, hint) => self.b.switch(label, hint, cases, &arguments, &types),
            _ => self.b.control(op, &arguments, &types),
        };
        self.values[inst.results.range()].copy_from_slice(&results);
    }
}
