//! Makes composites and takes them apart.
//!
//! Invariant: each scalar keeps its own mark of being unset, so a copy of a partly set value is no fault.

use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Cell, Column, Lanes};
use super::registers::Operands;
use crate::ir::{Op, Type, TypeId};
use crate::ops::Primop;

pub(super) fn is_composing(op: Primop) -> bool {
    matches!(op, Primop::InsertDynamic | Primop::Concatenate | Primop::Transpose)
}

pub(super) fn select(condition: &Column, yes: &Column, no: &Column) -> Column {
    let choose = |yes: &Lanes, no: &Lanes| match (&condition.bits, yes, no) {
        (Lanes::Same(0), ..) => no.clone(),
        (Lanes::Same(_), ..) => yes.clone(),
        (_, Lanes::Same(a), Lanes::Same(b)) if a == b => yes.clone(),
        (each, ..) => {
            Lanes::from_fn(&[each], |at| if each.at(at) == 0 { no.at(at) } else { yes.at(at) })
        }
    };
    let chosen = Column { bits: choose(&yes.bits, &no.bits), unset: choose(&yes.unset, &no.unset) };
    Column::of(chosen.bits.clone(), &[condition, &chosen])
}

impl Machine<'_, '_> {
    /// `first` is the type of the first operand, and `result` that of the result.
    pub(super) fn compose(
        &mut self,
        op: Op,
        [first, result]: [TypeId; 2],
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        let (kernel, width) = (self.kernel, self.kernel.width(result));
        match (op, kernel.module.types.get(first)) {
            (Op::Select, _) => (0..width)
                .map(|at| select(&values[0][at % values[0].len()], &values[1][at], &values[2][at]))
                .collect(),
            (Op::Extract(index), Type::Array(_, None)) => {
                self.descriptors(&values[0][0], &Column::same(index.into()), width)
            }
            (Op::ExtractDynamic, Type::Array(_, None)) => {
                self.descriptors(&values[0][0], &values[1][0], width)
            }
            (Op::Extract(index), _) => values[0][kernel.start_of(first, index)..][..width].to_vec(),
            (Op::Insert(index), _) => {
                let (mut whole, start) = (values[0].to_vec(), kernel.start_of(first, index));
                whole[start..][..values[1].len()].clone_from_slice(values[1]);
                whole
            }
            (Op::ExtractDynamic, _) => self.element(values[0], &values[1][0], width, threads),
            (Op::Primop(Primop::InsertDynamic), _) => {
                self.check_index(&values[2][0], width as u64, threads);
                let is_at = |at: usize| {
                    Column::from(values[2][0].bits.map(|index| (index == at as u64).into()))
                };
                (0..width).map(|at| select(&is_at(at), &values[1][0], &values[0][at])).collect()
            }
            (Op::Shuffle(lanes), _) => {
                lanes[..width].iter().map(|&at| values[0][usize::from(at)].clone()).collect()
            }
            (Op::Primop(Primop::Transpose), Type::Matrix(_, rows, columns)) => {
                let (rows, columns) = (usize::from(rows), usize::from(columns));
                (0..width).map(|at| values[0][at % rows * columns + at / rows].clone()).collect()
            }
            _ => values.concat(),
        }
    }

    /// The `width` handles that are an element of an array, which starts with the handle `first`.
    pub(super) fn descriptors(&self, first: &Column, index: &Column, width: usize) -> Vec<Column> {
        let handle = |at: usize| {
            first.bits.zip(&index.bits, |first, index| {
                let place = index
                    .saturating_mul(width as u64)
                    .saturating_add((first & u64::from(u32::MAX)) + at as u64);
                first >> 32 << 32 | place.min(u32::MAX.into())
            })
        };
        (0..width).map(|at| Column::of(handle(at), &[first, index])).collect()
    }

    fn element(
        &mut self,
        whole: &[Column],
        index: &Column,
        width: usize,
        threads: &[usize],
    ) -> Vec<Column> {
        let length = whole.len().checked_div(width).unwrap_or(usize::MAX) as u64;
        self.check_index(index, length, threads);
        let part = |thread: usize, at: usize| {
            Some(index.bits.at(thread))
                .filter(|&it| it < length)
                .map(|it| &whole[it as usize * width + at])
        };
        let column = |at| match index.bits {
            Lanes::Same(_) => part(0, at).cloned().unwrap_or(Column::same(0)),
            _ => Column::gather(threads, self.count, |thread| {
                part(thread, at).map_or(Cell::default(), |it| it.at(thread))
            }),
        };
        (0..width).map(column).collect()
    }

    /// Gives whether all threads are inside.
    pub(super) fn check_index(&mut self, index: &Column, length: u64, threads: &[usize]) -> bool {
        self.require_set(index, threads, "indexes with");
        let is_inside = match &index.bits {
            Lanes::Same(same) => *same < length,
            // The top bit tells, so that it compiles to vector instructions.
            Lanes::Each(each)
                if each
                    .iter()
                    .fold(0, |all, &it| all | it | length.wrapping_sub(1).wrapping_sub(it))
                    >> 63
                    == 0 =>
            {
                true
            }
            Lanes::Each(each) => threads.iter().all(|&thread| each[thread] < length),
        };
        if is_inside {
            return true;
        }
        for &thread in threads.iter().filter(|&&thread| index.bits.at(thread) >= length) {
            // A negative index is far more likely than one of billions.
            let bits = index.bits.at(thread);
            self.report_range(
                u32::try_from(bits).map_or(bits as i64, |it| (it as i32).into()),
                length,
                thread,
            );
        }
        false
    }

    pub(super) fn report_range(&mut self, index: i64, length: u64, thread: usize) {
        if !self.kernel.is_safe {
            self.report(Kind::Range, |it| {
                let thread = it.thread_name(it.group, thread);
                it.fault(format!("{thread} uses the index {index}, and the length is {length}"))
            });
        }
    }
}
