//! The instructions that all their threads come out of.
//!
//! Invariant: a result takes the place of the instruction's last one, and its memory if it can.

use super::arithmetic::{Math, compute, flush_denormals};
use super::composites::is_composing;
use super::faults::Kind;
use super::group::Machine;
use super::lanes::Column;
use super::pointers::scalar_of;
use super::registers::{Frame, Operands};
use super::waves::is_across_lanes;
use crate::ir::{Barrier, Handle, Inst, Op, Type, TypeId};
use crate::ops::{Primop, ScalarType};

impl Machine<'_, '_> {
    #[inline(always)]
    pub(super) fn execute(&mut self, frame: &mut Frame, inst: &Inst, threads: &[usize]) {
        let register = Some(inst.results.start as usize).filter(|_| inst.results.count > 0);
        let mut result =
            register.map_or_else(Vec::new, |at| std::mem::take(&mut frame.registers.values[at]));
        match *frame.body.arguments(inst) {
            [a] => self.execute_on(frame, inst, &[frame.get(a)], threads, &mut result),
            [a, b] => {
                self.execute_on(frame, inst, &[frame.get(a), frame.get(b)], threads, &mut result)
            }
            ref all => self.execute_on(
                frame,
                inst,
                &Vec::from_iter(all.iter().map(|&it| frame.get(it))),
                threads,
                &mut result,
            ),
        }
        if let Some(at) = register {
            frame.registers.values[at] = result;
        }
    }

    fn execute_on(
        &mut self,
        frame: &Frame,
        inst: &Inst,
        values: &Operands,
        threads: &[usize],
        result: &mut Vec<Column>,
    ) {
        let (module, body) = (&self.kernel.module, frame.body);
        let first = body.arguments(inst).first().map_or(TypeId::VOID, |&it| body.ty(module, it));
        match inst.op {
            Op::Binary(op) => {
                Math(scalar_of(module, first)).binary_into(op, values, self.kernel.flushes, result)
            }
            Op::Load => self.load(self.pointee(first), values[0], threads, result),
            Op::Store => self.store_argument(frame, inst, values, threads),
            _ => {
                *result =
                    self.result_of(frame, inst, [first, body.result_type(inst)], values, threads)
            }
        }
        if self.dispatch.is_traced && self.outcome.first_non_finite.is_none() {
            self.watch_floats(body, inst, (values, result), threads);
        }
    }

    /// `types` are those of the first operand and of the result.
    fn result_of(
        &mut self,
        frame: &Frame,
        inst: &Inst,
        types: [TypeId; 2],
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        let (module, body, width) = (&self.kernel.module, frame.body, self.kernel.width(types[1]));
        match inst.op {
            Op::NonUniform | Op::Chosen | Op::Changed => values[0].to_vec(),
            // The only inline SPIR-V that a kernel may have is `DebugBreak`.
            Op::Note(_) | Op::Qualify(_) | Op::Inline(_) => Vec::new(),
            Op::Barrier(barrier) => self.barrier(barrier, threads),
            Op::Image(op, parts) => match module.types.get(types[0]) {
                Type::Handle(Handle::Image(image)) => {
                    self.on_image((op, parts), image, width, values, threads)
                }
                _ => Vec::new(),
            },
            Op::Report(_) => self.failed_check(inst.op, values, threads),
            Op::Variable
            | Op::Access
            | Op::Resource(_)
            | Op::Contents
            | Op::Counter
            | Op::BufferLength
            | Op::Dereference(..) => self.locate(inst.op, types, values, threads),
            Op::Atomic(op) => {
                let types = [self.pointee(types[0]), body.ty(module, body.arguments(inst)[1])];
                vec![self.atomic(op, types, values, threads)]
            }
            Op::Primop(Primop::Print) => self.print(body, inst, values, threads),
            Op::Primop(op) => self.primop(op, types, values, threads),
            Op::Unary(_) | Op::Bitcast => compute(module, inst.op, types, values),
            Op::Convert => self.flushed(inst.op, types, values),
            _ => self.compose(inst.op, types, values, threads),
        }
    }

    fn primop(
        &mut self,
        op: Primop,
        types: [TypeId; 2],
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        match op {
            Primop::Demote => {
                self.helpers =
                    threads.iter().fold(self.helpers, |all, thread| all | 1 << (thread % 4));
                Vec::new()
            }
            Primop::IsHelper => {
                vec![Column::gather(threads, self.count, |it| u64::from(self.is_helper(it)).into())]
            }
            Primop::IsResident => vec![Column::same(1)],
            Primop::WaveClock | Primop::DeviceClock => {
                self.ticks += 1;
                [self.ticks, 0].map(Column::same)[..self.kernel.width(types[1])].to_vec()
            }
            Primop::Abs => compute(&self.kernel.module, Op::Primop(op), types, values),
            _ if is_across_lanes(op) => self.across_lanes(op, types, values, threads),
            _ if is_composing(op) => self.compose(Op::Primop(op), types, values, threads),
            _ => self.flushed(Op::Primop(op), types, values),
        }
    }

    /// Computes with the kernel's treatment of denormals.
    fn flushed(&self, op: Op, types: [TypeId; 2], values: &Operands) -> Vec<Column> {
        let module = &self.kernel.module;
        let flushes =
            types.map(|ty| self.kernel.flushes && scalar_of(module, ty) == ScalarType::F32);
        let mut result = match flushes[0] {
            true => {
                let values: Vec<Vec<_>> =
                    values.iter().map(|it| it.iter().map(flush_denormals).collect()).collect();
                compute(module, op, types, &Vec::from_iter(values.iter().map(Vec::as_slice)))
            }
            false => compute(module, op, types, values),
        };
        result.iter_mut().filter(|_| flushes[1]).for_each(|it| *it = flush_denormals(it));
        result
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

    fn failed_check(&mut self, op: Op, values: &Operands, threads: &[usize]) -> Vec<Column> {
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
