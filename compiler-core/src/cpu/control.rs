//! Takes the threads of a group through structured control flow.
//!
//! Invariant: threads that part at a construct meet again at its end, and run its arms in order.

use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Column, Lanes, Threads};
use super::registers::Frame;
use crate::ir::{BlockId, Case, FunctionId, Inst, Label, Op, Run, Value};
use std::mem::take;

/// A function with more values gives their memory back when it returns.
const MOST_KEPT_VALUES: usize = 256;

/// The threads that have reached one place, with the values that they bring.
#[derive(Clone, Default)]
pub(super) struct Arrivals {
    threads: Threads,
    values: Vec<Vec<Column>>,
}

impl From<Threads> for Arrivals {
    fn from(threads: Threads) -> Self {
        Self { threads, values: Vec::new() }
    }
}

impl Arrivals {
    fn add(&mut self, other: Self, count: usize) {
        if self.threads.is_empty() {
            *self = other;
        } else if !other.threads.is_empty() {
            let columns = self.values.iter_mut().flatten().zip(other.values.iter().flatten());
            columns.for_each(|(old, new)| old.merge(new, &other.threads, count));
            if self.threads.len() + other.threads.len() == count {
                self.threads = (0..count).collect();
            } else {
                self.threads.extend(other.threads);
                self.threads.sort();
            }
        }
    }
}

impl Frame<'_, '_> {
    #[inline(always)]
    fn bind(&mut self, names: Run, arrivals: Arrivals) -> Threads {
        if names.count > 0 {
            self.registers.values[names.range()]
                .iter_mut()
                .zip(arrivals.values)
                .for_each(|(name, value)| *name = value);
        }
        arrivals.threads
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn call(
        &mut self,
        function: FunctionId,
        arrivals: Arrivals,
        constants: &mut [Vec<Column>],
    ) -> Arrivals {
        let (at, depth) = (function.index(), self.locals.len());
        let (body, first_site) =
            (&self.kernel.module.functions[at].body, self.kernel.first_sites[at]);
        let mut frame = Frame {
            body,
            first_site,
            registers: take(&mut self.registers[at]).fitted(body),
            constants,
        };
        self.run_block(&mut frame, BlockId::ENTRY, arrivals);
        self.locals.truncate(depth);
        let returns = take(&mut frame.registers.returns);
        if body.values.len() <= MOST_KEPT_VALUES {
            self.registers[at] = frame.registers;
        }
        returns
    }

    /// Gives the threads that go on to the next case, or to the loop's next round.
    fn run_block(
        &mut self,
        frame: &mut Frame<'a, '_>,
        block: BlockId,
        arrivals: Arrivals,
    ) -> Arrivals {
        let (body, block) = (frame.body, frame.body.block(block));
        let mut threads = frame.bind(block.parameters, arrivals);
        for &id in &block.insts {
            if threads.is_empty() || self.is_stopped() {
                break;
            }
            let (inst, arguments) = (body.inst(id), body.arguments(body.inst(id)));
            self.site = frame.first_site + id.0;
            if self.dispatch.is_traced {
                self.hits[self.site as usize] += threads.len() as u64;
            }
            self.prepare(frame, arguments);
            match inst.op {
                Op::Unreachable | Op::Terminate(_) => break,
                Op::Repeat | Op::FallThrough | Op::Exit(_) | Op::Continue(_) | Op::Return => {
                    return self.leave(
                        frame,
                        inst.op,
                        Arrivals { threads, values: frame.copies(arguments) },
                    );
                }
                Op::If(..) | Op::Loop(..) | Op::Switch(..) | Op::Scope(..) | Op::Call(_) => {
                    let results = self.enter(frame, inst, threads);
                    threads = frame.bind(inst.results, results);
                }
                _ => self.execute(frame, inst, &threads),
            }
        }
        Arrivals::default()
    }

    fn leave(&self, frame: &mut Frame, op: Op, arrivals: Arrivals) -> Arrivals {
        let target = match op {
            Op::Exit(label) => frame.registers.exits(label),
            Op::Continue(label) => frame.registers.continues(label),
            Op::Return => &mut frame.registers.returns,
            _ => return arrivals,
        };
        target.add(arrivals, self.count);
        Arrivals::default()
    }

    /// Runs a construct or a call, and gives those that come out.
    fn enter(&mut self, frame: &mut Frame<'a, '_>, inst: &Inst, threads: Threads) -> Arrivals {
        let arguments = frame.body.arguments(inst);
        let values =
            if matches!(inst.op, Op::If(..)) { Vec::new() } else { frame.copies(arguments) };
        let given = Arrivals { threads, values };
        let label = match inst.op {
            Op::If(label, yes, no, _) => {
                self.branch(frame, [yes, no], arguments[0], given.threads);
                label
            }
            Op::Loop(label, body, continuing, _) => {
                self.repeat(frame, label, [body, continuing], given);
                label
            }
            Op::Switch(label, id, _) => {
                self.switch(frame, &frame.body.switches[id.index()], given);
                label
            }
            Op::Scope(label, block) => {
                self.run_block(frame, block, given);
                label
            }
            Op::Call(callee) => return self.call_from_here(callee, given, frame.constants),
            _ => return given,
        };
        take(frame.registers.exits(label))
    }

    fn call_from_here(
        &mut self,
        callee: FunctionId,
        given: Arrivals,
        constants: &mut [Vec<Column>],
    ) -> Arrivals {
        let inner = self.stacks.number((self.stack, self.site));
        let outer = std::mem::replace(&mut self.stack, inner);
        let returns = self.call(callee, given, constants);
        self.stack = outer;
        returns
    }

    fn branch(
        &mut self,
        frame: &mut Frame<'a, '_>,
        [yes, no]: [BlockId; 2],
        condition: Value,
        threads: Threads,
    ) {
        let condition = &frame.get(condition)[0];
        self.require_set(condition, &threads, "branches on");
        let each = match &condition.bits {
            &Lanes::Same(bits) => {
                self.run_block(frame, if bits == 0 { no } else { yes }, threads.into());
                return;
            }
            Lanes::Each(each) => each,
        };
        let (mut taken, mut others) = (threads, Vec::with_capacity(self.count));
        taken.retain(|&thread| {
            if each[thread] == 0 {
                others.push(thread);
            }
            each[thread] != 0
        });
        self.run_block(frame, yes, taken.into());
        self.run_block(frame, no, others.into());
    }

    fn repeat(
        &mut self,
        frame: &mut Frame<'a, '_>,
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
            let continues = take(frame.registers.continues(label));
            round = self.run_block(frame, continuing, continues);
            self.locals.truncate(depth);
        }
    }

    fn switch(
        &mut self,
        frame: &mut Frame<'a, '_>,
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
}
