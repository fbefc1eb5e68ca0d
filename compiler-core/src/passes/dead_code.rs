//! Removes what no effect depends on, including cycles through loop parameters and stores to
//! variables that are never read.
//!
//! ```text
//! loop |%i = 0, %sum = 0| {                loop |%i = 0| {
//!   if %i >= 4 { exit }                      if %i >= 4 { exit }
//!   store @out, %i                   =>      store @out, %i
//!   repeat %i + 1, %sum + %i                 repeat %i + 1
//! }                                        }
//!
//! It marks from the store to its operands, to the constructs around it and to their exits, and sweeps
//! the rest. `%sum` has a use, but only by itself.
//! ```
//!
//! Invariant: afterwards every instruction of the arena that the entry block does not reach is an
//! `Unreachable` without arguments, so a plain scan of the arena sees only live code.

use super::flow::{Flow, Way};
use crate::ir::Decoration;
use crate::ir::{
    BlockId, Body, Constant, Global, ImageOp, InstId, Module, Op, Root, Run, TypeId, Value,
};
use crate::ops::Effect;

pub(super) fn run(module: &mut Module) {
    let has_shared_memory = module.globals.iter().any(|it| it.ordered || is_shared(it));
    super::change_bodies(module, &mut |module, body| {
        if std::mem::replace(&mut body.is_swept, true) {
            return;
        }
        let flow = Flow::new(module, body);
        let mut live = Liveness {
            body,
            flow: &flow,
            insts: &mut vec![false; body.insts.len()],
            values: &mut vec![false; body.values.len()],
            wanted: Vec::new(),
            has_notes: false,
            has_shared_memory,
            awaits_qualifiers: false,
        };
        live.mark_all(module);
        let (insts, values) = (live.insts, live.values);
        let count = if live.has_notes { body.values.len() as u32 } else { 0 };
        let types = body.types(Run { start: 0, count });
        let mut sweep =
            Sweep { module, types, body, flow: &flow, insts, values, renamed: Vec::new() };
        sweep.block(BlockId::ENTRY);
        sweep.finish();
    });
}

struct Liveness<'a, 'l> {
    body: &'a Body,
    flow: &'a Flow,
    insts: &'l mut [bool],
    values: &'l mut [bool],
    /// Values that are live, and may not be marked yet.
    wanted: Vec<Value>,
    has_notes: bool,
    /// Whether any global is ordered, coherent or volatile.
    has_shared_memory: bool,
    /// Whether one has yet to become so, when it is known which.
    awaits_qualifiers: bool,
}

fn is_shared(global: &Global) -> bool {
    global.has(Decoration::Coherent) || global.has(Decoration::Volatile)
}

impl Liveness<'_, '_> {
    fn mark_all(&mut self, module: &Module) {
        let order = self.flow.order.as_slice();
        let mut at = 0;
        while at < order.len() {
            if self.is_root(module, order[at]) {
                self.mark(order[at]);
            }
            at += 1;
        }
        while let Some(value) = self.wanted.pop() {
            if !value.is_constant() && !self.values[value.index()] {
                self.mark_value(value);
            }
        }
    }

    #[inline(always)]
    fn is_root(&mut self, module: &Module, id: InstId) -> bool {
        let inst = self.body.inst(id);
        match inst.op {
            Op::Store => {
                !matches!(self.body.root(module, self.body.arguments(inst)[0]), Root::Variable(_))
            }
            Op::Load | Op::Image(ImageOp::Load, _)
                if self.has_shared_memory || self.awaits_qualifiers =>
            {
                self.awaits_qualifiers || self.is_synchronizing(module, id)
            }
            Op::Qualify(_) => {
                self.awaits_qualifiers = true;
                true
            }
            // What follows a loop without an exit must not be reached.
            Op::Loop(label, ..) => self.flow.terminators(label, Way::Exit).next().is_none(),
            Op::Return | Op::Terminate(_) => true,
            Op::If(..) | Op::Switch(..) | Op::Scope(..) => false,
            Op::Note(_) => {
                self.has_notes = true;
                false
            }
            op => !op.is_terminator() && matches!(op.effect(module), Effect::Write),
        }
    }

    /// Whether a read matters whatever becomes of its value: it orders this pixel among the others,
    /// or its loop may be waiting for another thread.
    fn is_synchronizing(&self, module: &Module, read: InstId) -> bool {
        let source = self.body.arguments(self.body.inst(read))[0];
        let Root::Global(global) = self.body.root(module, source) else { return false };
        let global = &module.globals[global.index()];
        let mut around = std::iter::successors(Some(read), |&inner| self.flow.parent(inner));
        global.ordered
            || is_shared(global) && around.any(|id| matches!(self.body.inst(id).op, Op::Loop(..)))
    }

    fn mark_value(&mut self, value: Value) {
        self.values[value.index()] = true;
        let body = self.body;
        if let Some(id) = body.values.as_slice()[value.index()].definition {
            self.mark(id);
            match body.inst(id).op {
                Op::Variable => return self.flow.stores(value).for_each(|store| self.mark(store)),
                Op::If(..) | Op::Loop(..) | Op::Switch(..) | Op::Scope(..) => {}
                _ => return,
            }
        }
        let Some(join) = self.flow.join(body, value) else { return };
        self.flow.inputs(body, join, &mut self.wanted);
        if let (Way::Pass, op @ Op::Switch(..)) = (join.way, body.inst(join.construct).op) {
            // All cases have the same parameters.
            for case in body.blocks_of(op) {
                self.values[body.block(case).parameters.start as usize + join.index] = true;
            }
        }
    }

    /// Keeps an instruction, and the constructs that decide whether it runs.
    fn mark(&mut self, id: InstId) {
        if self.insts[id.index()] {
            return;
        }
        self.insts[id.index()] = true;
        let inst = self.body.inst(id);
        let arguments = self.body.arguments(inst);
        let needed = match inst.op {
            Op::If(..) | Op::Switch(..) => 1,
            Op::Loop(..) | Op::Exit(_) | Op::Continue(_) | Op::Repeat | Op::FallThrough => 0,
            _ => arguments.len(),
        };
        let mut at = 0;
        while at < needed {
            if !arguments[at].is_constant() && !self.values[arguments[at].index()] {
                self.wanted.push(arguments[at]);
            }
            at += 1;
        }
        if let Some(label) = inst.op.label() {
            for way in [Way::Exit, Way::Continue, Way::Pass] {
                self.flow.terminators(label, way).for_each(|terminator| self.mark(terminator));
            }
        }
        if let Some(parent) = self.flow.parent(id) {
            self.mark(parent);
        }
    }
}

struct Sweep<'a> {
    module: &'a mut Module,
    /// The type of each value before any moved, if there are notes.
    types: Vec<TypeId>,
    body: &'a mut Body,
    flow: &'a Flow,
    insts: &'a mut [bool],
    values: &'a [bool],
    /// Where each value has moved to, as results and parameters closed up. Empty until one has.
    renamed: Vec<Value>,
}

impl Sweep<'_> {
    fn block(&mut self, block: BlockId) {
        let mut list = std::mem::take(&mut self.body.blocks[block.index()].insts);
        let insts = list.as_mut_slice();
        let (mut kept, mut at) = (0, 0);
        while at < insts.len() {
            let id = insts[at];
            at += 1;
            if let Op::Note(_) = self.body.inst(id).op {
                self.note(id);
            }
            let inst = self.body.inst(id);
            if self.insts[id.index()] || at == insts.len() {
                insts[kept] = id;
                kept += 1;
                if inst.op.label().is_some() {
                    self.construct(id);
                }
            }
        }
        list.truncate(kept);
        self.body.blocks[block.index()].insts = list;
    }

    /// Keeps a note that can still say something, if only that a value is no longer known.
    fn note(&mut self, id: InstId) {
        let is_live = |value: &Value| value.is_constant() || self.values[value.index()];
        let arguments = self.body.inst(id).arguments.range();
        self.insts[id.index()] = self.body.operands[arguments.clone()].iter().skip(1).all(is_live);
        if !arguments.is_empty() && !is_live(&self.body.operands[arguments.start]) {
            let ty = self.types[self.body.operands[arguments.start].index()];
            self.body.operands[arguments.start] = self.module.constant(ty, Constant::Undefined);
        }
    }

    fn construct(&mut self, id: InstId) {
        let inst = *self.body.inst(id);
        self.body.insts[id.index()].results = self.close_up(inst.results, id, Some(Way::Exit));
        for (at, block) in self.body.blocks_of(inst.op).into_iter().enumerate() {
            let way = match (at, inst.op) {
                (0, _) => Some(Way::Pass),
                (_, Op::Loop(..)) => Some(Way::Continue),
                _ => None,
            };
            let parameters = self.body.block(block).parameters;
            self.body.blocks[block.index()].parameters = self.close_up(parameters, id, way);
            self.block(block);
        }
    }

    /// Drops the dead among `values`, and their arguments on the given way to the construct.
    fn close_up(&mut self, values: Run, construct: InstId, way: Option<Way>) -> Run {
        let live = &self.values[values.range()];
        if !live.contains(&false) {
            return values;
        }
        if let (Some(way), Some(label)) = (way, self.body.inst(construct).op.label()) {
            let entrance = (way == Way::Pass).then_some(construct);
            for id in self.flow.terminators(label, way).chain(entrance) {
                let arguments = &mut self.body.insts[id.index()].arguments;
                let mut end = (arguments.start + arguments.count) as usize - live.len();
                let first = end;
                for at in (0..live.len()).filter(|&at| live[at]) {
                    self.body.operands[end] = self.body.operands[first + at];
                    end += 1;
                }
                arguments.count = end as u32 - arguments.start;
            }
        }
        let mut end = values.start as usize;
        for old in values.range().filter(|&old| self.values[old]) {
            if old != end {
                self.renamed.extend((self.renamed.len()..self.values.len()).map(Value::new));
                self.renamed[old] = Value::new(end);
                self.body.values[end] = self.body.values[old];
            }
            end += 1;
        }
        Run { start: values.start, count: end as u32 - values.start }
    }

    fn finish(self) {
        if !self.renamed.is_empty() {
            self.body.rename(&self.renamed);
        }
        let insts = self.body.insts.as_mut_slice();
        let mut at = 0;
        while at < insts.len() {
            if !self.insts[at] {
                insts[at].erase();
            }
            at += 1;
        }
    }
}
