//! The operations that look at other lanes of a wave or a quad.
//!
//! Invariant: what is read from an inactive lane is undefined, and is a fault only once it is used.

use super::arithmetic::{Math, binary, scalar_primop};
use super::group::Machine;
use super::lanes::{Cell, Column};
use super::pointers::scalar_of;
use super::registers::Operands;
use crate::ir::TypeId;
use crate::ops::{Binary, Needs, Primop, ScalarType, fold};
use Primop::*;

pub(super) fn is_across_lanes(op: Primop) -> bool {
    use Needs::*;
    matches!(op.row().needs, Derivatives | Quads | Waves | ActiveLanes | Partitions)
}

/// Joins the values of the lanes that take part.
fn reduce(op: Primop, scalar: ScalarType, cells: impl Iterator<Item = Cell>) -> Cell {
    let (operation, neutral) = match op {
        WaveSum | PrefixSum | PartitionSum => (Binary::Add, 0),
        WaveProduct | PrefixProduct | PartitionProduct => {
            (Binary::Mul, fold::from_f64(scalar, 1.0))
        }
        WaveAll | WaveAnd | PartitionAnd => (Binary::And, fold::mask(scalar)),
        WaveXor | PartitionXor => (Binary::Xor, 0),
        _ => (Binary::Or, 0),
    };
    let join = |a: u64, b: u64| match op {
        WaveMin => scalar_primop(Min, scalar, scalar, &[a, b]),
        WaveMax => scalar_primop(Max, scalar, scalar, &[a, b]),
        _ => binary(operation, scalar, a, b),
    };
    cells
        .reduce(|a, b| Cell { bits: join(a.bits, b.bits), unset: a.unset.max(b.unset) })
        .unwrap_or(neutral.into())
}

/// The bits of a `uint4`.
fn mask_of(words: &[Column], thread: usize) -> u128 {
    words.iter().rfold(0, |mask, word| mask << 32 | u128::from(word.bits.at(thread)))
}

impl Machine<'_, '_> {
    /// `first` is the type of the first operand, and `result` that of the result.
    pub(super) fn across_lanes(
        &mut self,
        op: Primop,
        [first, result]: [TypeId; 2],
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        let (scalar, size) =
            (scalar_of(&self.kernel.module, first), self.dispatch.wave_size as usize);
        if op.row().needs == Needs::Derivatives {
            return values[0]
                .iter()
                .map(|it| self.derivative(op, Math(scalar), it, threads))
                .collect();
        }
        let mut results = vec![Column::same(0); self.kernel.width(result)];
        for wave in threads.chunk_by(|a, b| a / size == b / size) {
            let counted = self.counted_lanes(op, wave);
            let is_uniform = matches!(
                op,
                WaveAny
                    | WaveAll
                    | WaveAllEqual
                    | Ballot
                    | WaveSum
                    | WaveProduct
                    | WaveMin
                    | WaveMax
                    | WaveAnd
                    | WaveOr
                    | WaveXor
            );
            for (at, column) in results.iter_mut().enumerate() {
                let of = |thread| self.in_wave(op, scalar, values, at, &counted, thread);
                let shared = is_uniform.then(|| of(wave[0]));
                wave.iter().for_each(|&thread| {
                    column.set(thread, shared.unwrap_or_else(|| of(thread)), self.count)
                });
            }
        }
        results
    }

    /// As in Direct3D, helper lanes count only in a quad, or if no others are left.
    fn counted_lanes(&self, op: Primop, wave: &[usize]) -> Vec<usize> {
        let counts_all =
            op.row().needs == Needs::Quads || wave.iter().all(|&it| self.is_helper(it));
        wave.iter().copied().filter(|&it| counts_all || !self.is_helper(it)).collect()
    }

    /// Component `at` of one thread's result. `wave` is the active threads of its wave.
    fn in_wave(
        &self,
        op: Primop,
        scalar: ScalarType,
        values: &Operands,
        at: usize,
        wave: &[usize],
        thread: usize,
    ) -> Cell {
        let (size, others) = (self.dispatch.wave_size as usize, wave.iter().copied());
        let (lane, second) = (thread % size, || values[1][0].bits.at(thread) as usize);
        let read = |other: usize| self.read_lane(&values[0][at], wave, other);
        let is_equal = |a: usize, b: usize| {
            values[0].iter().all(|it| binary(Binary::Eq, scalar, it.bits.at(a), it.bits.at(b)) == 1)
        };
        let unset = || {
            others
                .clone()
                .flat_map(|other| values[0].iter().map(move |it| it.at(other).unset))
                .max()
                .unwrap_or(0)
        };
        let word = |has: &dyn Fn(usize) -> bool| {
            let mask = others
                .clone()
                .filter(|&it| has(it))
                .fold(0u128, |mask, it| mask | 1 << (it % size));
            Cell { bits: ((mask >> (32 * at)) as u32).into(), unset: unset() }
        };
        let of_mask = |count: fn(u128) -> u32, below: usize| Cell {
            bits: count(
                mask_of(values[0], thread) & u128::MAX.checked_shr(128 - below as u32).unwrap_or(0),
            )
            .into(),
            unset: values[0][0].at(thread).unset,
        };
        let before = others.clone().take_while(|&other| other < thread);
        match op {
            IsFirstLane => u64::from(thread == wave[0]).into(),
            ReadFirstLane => read(wave[0]),
            ReadLane => read((thread - lane).saturating_add(second())),
            QuadRead => read(thread & !3 | second() & 3),
            QuadSwap => read(thread ^ (second() + 1)),
            CountLanes => of_mask(u128::count_ones, size),
            CountLanesBefore => of_mask(u128::count_ones, lane),
            FirstLane => of_mask(u128::trailing_zeros, size),
            Ballot => word(&|other| values[0][0].bits.at(other) != 0),
            MatchLanes => {
                word(&|other| values[0].iter().all(|it| it.bits.at(other) == it.bits.at(thread)))
            }
            WaveAllEqual => Cell {
                bits: others.clone().all(|other| is_equal(other, wave[0])).into(),
                unset: unset(),
            },
            PrefixSum | PrefixProduct => reduce(op, scalar, before.map(read)),
            _ if op.row().needs == Needs::Partitions => {
                let mask = mask_of(values[1], thread);
                reduce(op, scalar, before.filter(|other| mask >> (other % size) & 1 == 1).map(read))
            }
            _ => reduce(op, scalar, others.clone().map(read)),
        }
    }

    fn read_lane(&self, column: &Column, active: &[usize], thread: usize) -> Cell {
        match active.binary_search(&thread) {
            Ok(_) => column.at(thread),
            Err(_) => self.undefined(self.site).at(0),
        }
    }

    pub(super) fn derivative(
        &self,
        op: Primop,
        math: Math,
        column: &Column,
        threads: &[usize],
    ) -> Column {
        // `kept` are the bits of a thread's place in its quad that choose the row or column to look at.
        let along = |axis: usize, kept: usize| {
            let at = |step: usize| {
                Column::gather(threads, self.count, |it| {
                    self.read_lane(column, threads, it & (!3 | kept) | step)
                })
            };
            math.binary(Binary::Sub, &at(axis), &at(0))
        };
        match op {
            DdxFine => along(1, 2),
            DdyFine => along(2, 1),
            Ddx | DdxCoarse => along(1, 0),
            Ddy | DdyCoarse => along(2, 0),
            _ => math.binary(
                Binary::Add,
                &math.unary(Abs, &along(1, 0)),
                &math.unary(Abs, &along(2, 0)),
            ),
        }
    }
}
