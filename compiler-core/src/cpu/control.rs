//! Takes the threads of a group through structured control flow.
//!
//! Invariant: threads that part at a construct meet again at its end, and run its arms in order.

use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Column, Lanes, Threads};
use crate::ir::{
    Barrier, BlockId, Body, Case, Constant, FunctionId, Handle, Inst, Label, Op, Run, Type, TypeId,
    Value,
};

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
            let values: Vec<_> =
                body.arguments(inst).iter().map(|&it| self.value(frame, it)).collect();
            let target = match inst.op {
                Op::Exit(label) => &mut frame.exits[label.index()],
                Op::Continue(label) => &mut frame.continues[label.index()],
                Op::Return => &mut frame.returns,
                Op::Repeat | Op::FallThrough => return Arrivals { threads, values },
                Op::Unreachable => break,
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
                self.calls.push(self.site);
                let returns = self.call(callee, given.values, given.threads);
                self.calls.pop();
                return returns;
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
                    it.fault(
                        format!("{thread} is still in this loop after the limit of {limit} steps"),
                        None,
                    )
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
            Op::Note(_) | Op::Qualify(_) => Vec::new(),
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
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Bitcast => {
                super::arithmetic::compute(module, inst.op, types, &values)
            }
            Op::Primop(op) if !super::composites::is_composing(op) => {
                super::arithmetic::compute(module, inst.op, types, &values)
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
                it.fault(
                    format!("{present} waits at this barrier, and {absent} does not come"),
                    None,
                )
            });
        }
        self.clock.pass(barrier);
        Vec::new()
    }

    fn failed_check(&mut self, op: Op, values: &[Vec<Column>], threads: &[usize]) -> Vec<Column> {
        for &thread in threads {
            match values {
                [index, count] if op != Op::ASSERTION => self.report_range(
                    index[0].bits.at(thread) as i64,
                    count[0].bits.at(thread),
                    thread,
                ),
                _ => self.report(Kind::Assertion, |it| {
                    it.fault(
                        format!("the assertion fails in {}", it.thread_name(it.group, thread)),
                        None,
                    )
                }),
            }
        }
        Vec::new()
    }
}
