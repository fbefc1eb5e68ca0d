//! Changes a function in place.
//!
//! Invariant: no two instructions share operands, so each run of them can be changed on its own.

use super::{Block, BlockId, Body, Inst, InstId, Label, Op, Run, TypeId, Value, ValueInfo};

impl Inst {
    /// Leaves nothing of a removed instruction for a scan of the arena to find.
    #[inline(always)]
    pub(crate) fn erase(&mut self) {
        (self.op, self.arguments.count, self.results.count) = (Op::Unreachable, 0, 0);
    }
}

impl Body {
    pub(crate) fn add_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub(crate) fn add_inst(&mut self, inst: Inst) -> InstId {
        self.insts.push(inst);
        InstId::new(self.insts.len() - 1)
    }

    /// Adds a block without parameters.
    pub(crate) fn add_block(&mut self, insts: Vec<InstId>) -> BlockId {
        self.blocks.push(Block { parameters: Run::default(), insts });
        BlockId::new(self.blocks.len() - 1)
    }

    /// Adds an instruction without results, with the span and flags of `model`.
    pub(crate) fn add_like(&mut self, model: InstId, op: Op, arguments: &[Value]) -> InstId {
        let arguments = self.add_operands(arguments);
        self.add_inst(Inst { op, arguments, results: Run::default(), ..*self.inst(model) })
    }

    /// Gives an instruction new results instead of those it has.
    pub(crate) fn add_results(&mut self, inst: InstId, types: &[TypeId]) -> Run {
        let results = Run { start: self.values.len() as u32, count: types.len() as u32 };
        self.values.extend(types.iter().map(|&ty| ValueInfo { ty, definition: Some(inst) }));
        self.insts[inst.index()].results = results;
        results
    }

    /// Makes every use of a value a use of its entry in `renamed`.
    pub(crate) fn rename(&mut self, renamed: &[Value]) {
        let operands = self.operands.as_mut_slice();
        let mut at = 0;
        while at < operands.len() {
            if !operands[at].is_constant() {
                operands[at] = renamed[operands[at].index()];
            }
            at += 1;
        }
    }

    /// Makes every use of the first of a pair a use of the second, or of what replaces that.
    pub(crate) fn replace(&mut self, pairs: &[(Value, Value)]) {
        if pairs.is_empty() {
            return;
        }
        let mut renamed: Vec<Value> = (0..self.values.len()).map(Value::new).collect();
        for &(old, new) in pairs {
            renamed[old.index()] = new;
        }
        for &(old, mut new) in pairs {
            while !new.is_constant() && renamed[new.index()] != new {
                new = renamed[new.index()];
            }
            renamed[old.index()] = new;
        }
        self.rename(&renamed);
    }
}
