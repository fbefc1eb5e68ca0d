//! Finds the values that come from a `NonUniformResourceIndex`.
//!
//! Invariant: the mark follows operands, exits, loops and local variables; it may reach too far,
//! never too short.

use crate::ir::{BlockId, Body, Inst, Op, Run, Value};

/// If the marks still spread after so many walks, every value gets one.
const WALKS: u32 = 16;

/// For each value, whether it is non-uniform; empty if none is.
pub(super) fn analyze(body: &Body) -> Vec<bool> {
    if !body.insts.iter().any(|inst| matches!(inst.op, Op::NonUniform)) {
        return Vec::new();
    }
    let targets = vec![(Run::default(), Run::default()); body.label_count as usize];
    let mut walk = Walk { body, marks: vec![false; body.values.len()], targets, changed: true };
    for _ in 0..WALKS {
        if !std::mem::take(&mut walk.changed) {
            return walk.marks;
        }
        walk.block(BlockId(0), Run::default());
    }
    vec![true; body.values.len()]
}

struct Walk<'a> {
    body: &'a Body,
    marks: Vec<bool>,
    /// By label: the construct's results, and the parameters of its continuing block.
    targets: Vec<(Run, Run)>,
    changed: bool,
}

impl Walk<'_> {
    fn is_marked(&self, value: Value) -> bool {
        self.marks.get(value.index()) == Some(&true)
    }

    fn mark(&mut self, value: u32) {
        self.changed |= !std::mem::replace(&mut self.marks[value as usize], true);
    }

    fn pass(&mut self, values: &[Value], to: Run) {
        for (index, &value) in (0..to.count).zip(values) {
            if self.is_marked(value) {
                self.mark(to.start + index);
            }
        }
    }

    fn parameters(&self, block: BlockId) -> Run {
        self.body.blocks[block.index()].parameters
    }

    /// `onward` is what a `Repeat` or `FallThrough` at the block's end defines.
    fn block(&mut self, block: BlockId, onward: Run) {
        let body = self.body;
        for id in &body.blocks[block.index()].insts {
            let inst = &body.insts[id.index()];
            let arguments = body.arguments(inst);
            match inst.op {
                Op::If(..) | Op::Loop(..) | Op::Switch(..) | Op::Scope(..) => self.construct(inst),
                Op::Exit(label) => self.pass(arguments, self.targets[label.index()].0),
                Op::Continue(label) => self.pass(arguments, self.targets[label.index()].1),
                Op::Repeat | Op::FallThrough => self.pass(arguments, onward),
                Op::Store if self.is_marked(arguments[1]) => self.mark_variable(arguments[0]),
                _ if inst.results.count == 0 => {}
                Op::NonUniform => self.mark(inst.results.start),
                _ if arguments.iter().any(|&it| self.is_marked(it)) => {
                    self.mark(inst.results.start)
                }
                _ => {}
            }
        }
    }

    fn construct(&mut self, inst: &Inst) {
        let (arguments, none) = (self.body.arguments(inst), Run::default());
        match inst.op {
            Op::If(label, then, otherwise, _) => {
                self.targets[label.index()].0 = inst.results;
                self.block(then, none);
                self.block(otherwise, none);
            }
            Op::Loop(label, body, continuing, _) => {
                self.targets[label.index()] = (inst.results, self.parameters(continuing));
                self.pass(arguments, self.parameters(body));
                self.block(body, none);
                self.block(continuing, self.parameters(body));
            }
            Op::Switch(label, cases, _) => {
                self.targets[label.index()].0 = inst.results;
                let cases = &self.body.switches[cases.index()];
                for (index, case) in cases.iter().enumerate() {
                    self.pass(&arguments[1..], self.parameters(case.block));
                    let next =
                        cases.get(index + 1).map_or(none, |next| self.parameters(next.block));
                    self.block(case.block, next);
                }
            }
            Op::Scope(label, block) => {
                self.targets[label.index()].0 = inst.results;
                self.block(block, none);
            }
            _ => {}
        }
    }

    /// Marks the local variable that `pointer` points into, and so all that is loaded from it.
    fn mark_variable(&mut self, mut pointer: Value) {
        while let Some(definition) =
            self.body.values.get(pointer.index()).and_then(|it| it.definition)
        {
            let inst = &self.body.insts[definition.index()];
            match inst.op {
                Op::Access => pointer = self.body.arguments(inst)[0],
                Op::Variable => return self.mark(pointer.0),
                _ => return,
            }
        }
    }
}
