//! What a run tells besides its faults: what it prints, and where a NaN or an infinity arises.
//!
//! Invariant: watching changes no result and no fault.

use super::group::Machine;
use super::lanes::Column;
use super::pointers::{Layout, scalar_of};
use super::registers::Operands;
use crate::interface::ScalarType;
use crate::ir::{Body, Constant, Inst, Op, Type, TypeId};
use crate::ops::fold;

/// A shader can print without end, and a reader cannot read so.
const MOST_PRINTS: usize = 100_000;

/// One thread's call of `printf`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Print {
    /// Its first argument.
    pub format: String,
    /// The others, each with the bits of its components.
    pub arguments: Vec<(ScalarType, Vec<u64>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Finite,
    Infinite,
    Nan,
}

impl Machine<'_, '_> {
    pub(super) fn print(
        &mut self,
        body: &Body,
        inst: &Inst,
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        let (module, arguments) = (&self.kernel.module, body.arguments(inst));
        let Some(Constant::String(format)) = module.as_constant(arguments[0]) else {
            return Vec::new();
        };
        for &thread in &*self.scheduled(threads) {
            let argument = |(&value, columns): (_, &&[Column])| {
                (
                    scalar_of(module, body.ty(module, value)),
                    columns.iter().map(|it| it.bits.at(thread)).collect(),
                )
            };
            let print = match self.outcome.prints.len() {
                _ if self.is_helper(thread) => continue,
                ..MOST_PRINTS => Print {
                    format: format.clone(),
                    arguments: arguments.iter().zip(values).skip(1).map(argument).collect(),
                },
                MOST_PRINTS => {
                    Print { format: "(the rest is left out)".into(), arguments: Vec::new() }
                }
                _ => break,
            };
            self.outcome.prints.push(print);
        }
        Vec::new()
    }

    /// The worst of the floats in one thread's value.
    fn class(&self, ty: TypeId, value: &[Column], thread: usize) -> Class {
        let module = &self.kernel.module;
        if let (Type::Struct(_) | Type::Array(..), Some(count)) =
            (module.types.get(ty), module.types.part_count(ty))
        {
            let part = |at| {
                let part = module.types.part(ty, at);
                self.class(
                    part,
                    &value[self.kernel.start_of(ty, at)..][..self.kernel.width(part)],
                    thread,
                )
            };
            return (0..count).map(part).max().unwrap_or(Class::Finite);
        }
        let scalar = scalar_of(module, ty);
        let cells =
            value.iter().map(|it| it.at(thread)).filter(|it| scalar.is_float() && it.unset == 0);
        let classes = cells.map(|cell| match fold::to_f64(scalar, cell.bits) {
            number if number.is_nan() => Class::Nan,
            number if number.is_infinite() => Class::Infinite,
            _ => Class::Finite,
        });
        classes.max().unwrap_or(Class::Finite)
    }

    /// Notes the instruction if its result is further from finite than all its operands.
    pub(super) fn watch_floats(
        &mut self,
        body: &Body,
        inst: &Inst,
        (operands, result): (&Operands, &[Column]),
        threads: &[usize],
    ) {
        let is_load = matches!(inst.op, Op::Load | Op::Atomic(_));
        if is_load
            && matches!(Layout::from_bits(operands[0][1].bits.at(threads[0])), Layout::Logical)
        {
            return;
        }
        let types = || body.arguments(inst).iter().map(|&it| body.ty(&self.kernel.module, it));
        let origin = threads.iter().filter(|&&it| !self.is_helper(it)).find_map(|&thread| {
            let class = Some(self.class(body.result_type(inst), result, thread))
                .filter(|&it| it > Class::Finite)?;
            types()
                .zip(operands)
                .all(|(ty, it)| self.class(ty, it, thread) < class)
                .then_some((thread, class))
        });
        self.outcome.first_non_finite = origin.map(|(thread, class)| {
            let verb =
                if is_load || matches!(inst.op, Op::Image(..)) { "reads" } else { "computes" };
            let what = if class == Class::Nan { "NaN" } else { "an infinity" };
            self.fault(format!("{} {verb} {what}", self.thread_name(self.group, thread)))
        });
    }
}
