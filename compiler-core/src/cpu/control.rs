//! Takes the threads of a group through structured control flow.
//!
//! Invariant: threads that part at a construct meet again at its end, and run its arms in order.

use super::arithmetic::{compute, flush_denormals};
use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Column, Lanes, Threads};
use super::pointers::scalar_of;
use crate::ir::{
    Barrier, BlockId, Body, Case, Constant, FunctionId, Handle, Inst, Label, Op, Run, Type, TypeId,
    Value,
};
use crate::ops::{Primop, ScalarType};

/// The threads that have reached one place, with the values that they bring.
#[derive(Clone, Default)]
pub(super) struct Arrivals {
    threads: Threads,
    values: Vec<Vec<Column>>,
}

impl Arrivals {
    fn add(&mut self, other: Self, count: usize) {
        if self.threads.is_empty() {
            *self = other;
        } else if !other.threads.is_empty() {
            let columns = self.values.iter_mut().flatten().zip(other.values.iter().flatten());
            columns.for_each(|(old, new)| old.merge(new, &other.threads, count));
            self.threads.extend(other.threads);
            self.threads.sort();
        }
    }
}

/// One call of a function.
pub(super) struct Frame<'a> {
    pub body: &'a Body,
    first_site: u32,
    /// By value.
    values: Vec<Vec<Column>>,
    /// By label.
    exits: Vec<Arrivals>,
    continues: Vec<Arrivals>,
    returns: Arrivals,
}

impl Frame<'_> {
    fn bind(&mut self, names: Run, arrivals: Arrivals) -> Threads {
        self.values[names.range()]
            .iter_mut()
            .zip(arrivals.values)
            .for_each(|(name, value)| *name = value);
        arrivals.threads
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn call(
        &mut self,
        function: FunctionId,
        values: Vec<Vec<Column>>,
        threads: Threads,
    ) -> Arrivals {
        let body = &self.kernel.module.functions[function.index()].body;
        let labels = vec![Arrivals::default(); body.label_count as usize];
        let mut frame = Frame {
            body,
            first_site: self.kernel.first_sites[function.index()],
            values: vec![Vec::new(); body.values.len()],
            exits: labels.clone(),
            continues: labels,
            returns: Arrivals::default(),
        };
        let depth = self.locals.len();
        self.run_block(&mut frame, BlockId::ENTRY, Arrivals { threads, values });
        self.locals.truncate(depth);
        frame.returns
    }

    pub(super) fn value(&mut self, frame: &Frame, value: Value) -> Vec<Column> {
        match value.as_constant() {
            Some(index) => self.constant(index),
            None => frame.values[value.index()].clone(),
        }
    }

    fn constant(&mut self, index: usize) -> Vec<Column> {
        if let Some(known) = &self.constants[index] {
            return known.clone();
        }
        let (ty, constant) = &self.kernel.module.constants[index];
        let columns = match constant {
            Constant::Scalar(bits) => vec![Column::same(*bits)],
            Constant::Composite(parts) => parts
                .iter()
                .filter_map(|it| it.as_constant())
                .flat_map(|it| self.constant(it))
                .collect(),
            Constant::Spec(index) => vec![Column::same(self.specialized[*index as usize])],
            Constant::Global(global) => self.global_pointer(*global),
            // It has no place of its own, so it takes that of each use.
            Constant::Undefined => return vec![self.undefined(self.site); self.kernel.width(*ty)],
            _ => vec![Column::same(0); self.kernel.width(*ty)],
        };
        self.constants[index].insert(columns).clone()
    }

    /// Gives the threads that go on to the next case, or to the loop's next round.
    fn run_block(&mut self, frame: &mut Frame<'a>, block: BlockId, arrivals: Arrivals) -> Arrivals {
        let (body, block) = (frame.body, frame.body.block(block));
        let mut threads = frame.bind(block.parameters, arrivals);
        for &id in &block.insts {
            if threads.is_empty() || self.is_stopped() {
                break;
            }
            let inst = body.inst(id);
            self.site = frame.first_site + id.0;
            if let Some(hits) = self.hits.get_mut(self.site as usize) {
                *hits += threads.len() as u64;
            }
            let values: Vec<_> =
                body.arguments(inst).iter().map(|&it| self.value(frame, it)).collect();
            let target = match inst.op {
                Op::Exit(label) => &mut frame.exits[label.index()],
                Op::Continue(label) => &mut frame.continues[label.index()],
                Op::Return => &mut frame.returns,
                Op::Repeat | Op::FallThrough => return Arrivals { threads, values },
                Op::Unreachable | Op::Terminate(_) => break,
                _ => {
                    let results = self.step(frame, inst, Arrivals { threads, values });
                    threads = frame.bind(inst.results, results);
                    continue;
                }
            };
            target.add(Arrivals { threads, values }, self.count);
            break;
        }
        Arrivals::default()
    }

    fn step(&mut self, frame: &mut Frame<'a>, inst: &Inst, given: Arrivals) -> Arrivals {
        match inst.op {
            Op::If(_, yes, no, _) => self.branch(frame, [yes, no], given),
            Op::Loop(label, body, continuing, _) => {
                self.repeat(frame, label, [body, continuing], given)
            }
            Op::Switch(_, id, _) => self.switch(frame, &frame.body.switches[id.index()], given),
            Op::Scope(_, block) => _ = self.run_block(frame, block, given),
            Op::Call(callee) => {
                let inner = self.stacks.number((self.stack, self.site));
                let outer = std::mem::replace(&mut self.stack, inner);
                let returns = self.call(callee, given.values, given.threads);
                self.stack = outer;
                return returns;
            }
            _ if self.dispatch.is_traced && self.outcome.first_non_finite.is_none() => {
                let result = self.execute(frame, inst, given.values.clone(), &given.threads);
                self.watch_floats(frame.body, inst, (&given.values, &result), &given.threads);
                return Arrivals { threads: given.threads, values: vec![result] };
            }
            _ => {
                let values = vec![self.execute(frame, inst, given.values, &given.threads)];
                return Arrivals { threads: given.threads, values };
            }
        }
        match inst.op {
            Op::If(label, ..)
            | Op::Loop(label, ..)
            | Op::Switch(label, ..)
            | Op::Scope(label, _) => std::mem::take(&mut frame.exits[label.index()]),
            _ => Arrivals::default(),
        }
    }

    fn branch(
        &mut self,
        frame: &mut Frame<'a>,
        blocks: [BlockId; 2],
        Arrivals { threads, values }: Arrivals,
    ) {
        let condition = &values[0][0];
        self.require_set(condition, &threads, "branches on");
        let (yes, no) = match condition.bits {
            Lanes::Same(0) => (Vec::new(), threads),
            Lanes::Same(_) => (threads, Vec::new()),
            Lanes::Each(ref each) => threads.iter().partition(|&&thread| each[thread] != 0),
        };
        for (block, threads) in blocks.into_iter().zip([yes, no]) {
            self.run_block(frame, block, Arrivals { threads, values: Vec::new() });
        }
    }

    fn repeat(
        &mut self,
        frame: &mut Frame<'a>,
        label: Label,
        [body, continuing]: [BlockId; 2],
        mut round: Arrivals,
    ) {
        let (site, depth) = (self.site, self.locals.len());
        while let Some(&thread) = round.threads.first() {
            self.steps += 1;
            if self.is_stopped() {
                self.site = site;
                return self.report(Kind::Steps, |it| {
                    let (thread, limit) =
                        (it.thread_name(it.group, thread), it.dispatch.step_limit);
                    it.fault(format!(
                        "{thread} is still in this loop after the limit of {limit} steps"
                    ))
                });
            }
            self.run_block(frame, body, round);
            let continues = std::mem::take(&mut frame.continues[label.index()]);
            round = self.run_block(frame, continuing, continues);
            self.locals.truncate(depth);
        }
    }

    fn switch(
        &mut self,
        frame: &mut Frame<'a>,
        cases: &[Case],
        Arrivals { threads, values }: Arrivals,
    ) {
        let selector = &values[0][0];
        self.require_set(selector, &threads, "branches on");
        let mut entering = vec![Threads::new(); cases.len()];
        for thread in threads {
            let named =
                cases.iter().position(|case| case.values.contains(&selector.bits.at(thread)));
            if let Some(case) = named.or_else(|| cases.iter().position(|case| case.is_default)) {
                entering[case].push(thread);
            }
        }
        let mut arrivals = Arrivals::default();
        for (case, threads) in cases.iter().zip(entering) {
            arrivals.add(Arrivals { threads, values: values[1..].to_vec() }, self.count);
            arrivals = self.run_block(frame, case.block, arrivals);
        }
    }

    /// An instruction that all its threads come out of.
    fn execute(
        &mut self,
        frame: &Frame,
        inst: &Inst,
        mut values: Vec<Vec<Column>>,
        threads: &[usize],
    ) -> Vec<Column> {
        let (module, body) = (&self.kernel.module, frame.body);
        let first = body.arguments(inst).first().map_or(TypeId::VOID, |&it| body.ty(module, it));
        let types = [first, body.result_type(inst)];
        match inst.op {
            Op::NonUniform | Op::Chosen | Op::Changed => values.swap_remove(0),
            // The only inline SPIR-V that a kernel may have is `DebugBreak`.
            Op::Note(_) | Op::Qualify(_) | Op::Inline(_) => Vec::new(),
            Op::Primop(Primop::Print) => self.print(body, inst, &values, threads),
            Op::Primop(Primop::Demote) => {
                self.helpers =
                    threads.iter().fold(self.helpers, |all, thread| all | 1 << (thread % 4));
                Vec::new()
            }
            Op::Primop(Primop::IsHelper) => {
                vec![Column::gather(threads, self.count, |it| u64::from(self.is_helper(it)).into())]
            }
            Op::Primop(Primop::IsResident) => vec![Column::same(1)],
            Op::Primop(Primop::WaveClock | Primop::DeviceClock) => {
                self.ticks += 1;
                [self.ticks, 0].map(Column::same)[..self.kernel.width(types[1])].to_vec()
            }
            Op::Barrier(barrier) => self.barrier(barrier, threads),
            Op::Image(op, parts) => match module.types.get(first) {
                Type::Handle(Handle::Image(image)) => {
                    self.on_image((op, parts), image, self.kernel.width(types[1]), &values, threads)
                }
                _ => Vec::new(),
            },
            Op::Report(_) => self.failed_check(inst.op, &values, threads),
            Op::Variable
            | Op::Access
            | Op::Resource(_)
            | Op::Contents
            | Op::Counter
            | Op::BufferLength
            | Op::Dereference(..) => self.locate(inst.op, types, &values, threads),
            Op::Load | Op::Store | Op::Atomic(_) => {
                self.access_memory(frame, inst, &values, threads)
            }
            Op::Primop(op) if super::waves::is_across_lanes(op) => {
                self.across_lanes(op, types, &values, threads)
            }
            Op::Primop(op) if super::composites::is_composing(op) => {
                self.compose(inst.op, types, values, threads)
            }
            Op::Unary(_) | Op::Bitcast | Op::Primop(Primop::Abs) => {
                compute(module, inst.op, types, &values)
            }
            Op::Binary(_) | Op::Convert | Op::Primop(_) => {
                let flushes =
                    types.map(|ty| self.kernel.flushes && scalar_of(module, ty) == ScalarType::F32);
                values.iter_mut().filter(|_| flushes[0]).flatten().for_each(flush_denormals);
                let mut result = compute(module, inst.op, types, &values);
                result.iter_mut().filter(|_| flushes[1]).for_each(flush_denormals);
                result
            }
            _ => self.compose(inst.op, types, values, threads),
        }
    }

    fn barrier(&mut self, barrier: Barrier, threads: &[usize]) -> Vec<Column> {
        if barrier.waits && threads.len() < self.count {
            self.report(Kind::Barrier, |it| {
                let absent = (0..it.count).find(|thread| !threads.contains(thread)).unwrap_or(0);
                let [present, absent] =
                    [threads[0], absent].map(|thread| it.thread_name(it.group, thread));
                it.fault(format!("{present} waits at this barrier, and {absent} does not come"))
            });
        }
        self.clock.pass(barrier);
        Vec::new()
    }

    fn failed_check(&mut self, op: Op, values: &[Vec<Column>], threads: &[usize]) -> Vec<Column> {
        let helpers = self.helpers;
        for &thread in threads.iter().filter(|&thread| helpers >> (thread % 4) & 1 == 0) {
            match values {
                [index, count] if op != Op::ASSERTION => self.report_range(
                    index[0].bits.at(thread) as i64,
                    count[0].bits.at(thread),
                    thread,
                ),
                _ => self.report(Kind::Assertion, |it| {
                    it.fault(format!("the assertion fails in {}", it.thread_name(it.group, thread)))
                }),
            }
        }
        Vec::new()
    }
}
