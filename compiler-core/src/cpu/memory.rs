//! Loads, stores and atomic operations.
//!
//! Invariant: outside its object a read gives zero and a write does nothing, as in Direct3D.

use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Cell, Column, Lanes};
use super::pointers::{Layout, Object, scalar_of};
use super::races::{History, Manner};
use super::registers::{Frame, Operands};
use super::storage::little_endian;
use crate::ir::{Atomic, Inst, Op, TypeId};
use crate::ops::{Binary, Primop, ScalarType, fold};

/// A variable of which each thread has its own.
pub(super) struct Local {
    pub columns: Vec<Column>,
    /// The threads that have reached its declaration.
    pub owners: usize,
}

/// A `groupshared` variable.
pub(super) struct Shared(pub Vec<(Cell, History)>);

impl Shared {
    fn cells_from(&mut self, start: u64) -> &mut [(Cell, History)] {
        self.0.get_mut(start as usize..).unwrap_or_default()
    }
}

#[inline(always)]
fn cell_at<T>(cells: &mut [T], offset: u64) -> Option<&mut T> {
    cells.get_mut(usize::try_from(offset).ok()?)
}

/// Out of line, so that a loop keeps its registers for the case without races.
#[cold]
#[inline(never)]
fn note<T>(races: &mut Vec<T>, race: T) {
    races.push(race);
}

/// One scalar of one thread's access.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub object: Object,
    pub offset: usize,
    pub scalar: ScalarType,
    pub thread: usize,
}

#[inline(always)]
fn offset(pointer: &[Column], start: u64, thread: usize) -> usize {
    usize::try_from(pointer[2].bits.at(thread) + start).unwrap_or(usize::MAX / 2)
}

#[inline(always)]
fn place(pointer: &[Column], (start, scalar): (u64, ScalarType), thread: usize) -> Place {
    Place {
        object: Object::from_bits(pointer[0].bits.at(thread)),
        offset: offset(pointer, start, thread),
        scalar,
        thread,
    }
}

/// What all threads point into, if that is known to be the same.
#[inline(always)]
fn only_object(pointer: &[Column]) -> Option<Object> {
    if let Lanes::Same(object) = pointer[0].bits { Some(Object::from_bits(object)) } else { None }
}

fn updated(op: Atomic, scalar: ScalarType, old: u64, operand: u64, comparand: u64) -> u64 {
    let binary = |op| fold::binary(op, scalar, old, operand);
    let new = match op {
        Atomic::Add => binary(Binary::Add),
        Atomic::Sub => binary(Binary::Sub),
        Atomic::And => binary(Binary::And),
        Atomic::Or => binary(Binary::Or),
        Atomic::Xor => binary(Binary::Xor),
        Atomic::Min => fold::primop(Primop::Min, scalar, scalar, &[old, operand]),
        Atomic::Max => fold::primop(Primop::Max, scalar, scalar, &[old, operand]),
        Atomic::Exchange => Some(operand),
        Atomic::CompareExchange => (old == comparand).then_some(operand),
    };
    new.unwrap_or(old)
}

impl Machine<'_, '_> {
    pub(super) fn store_argument(
        &mut self,
        frame: &Frame,
        inst: &Inst,
        values: &Operands,
        threads: &[usize],
    ) {
        let count = self.count;
        if let Some((columns, owners)) = self.whole_columns(values[0], values[1].len()) {
            return match threads.len() == owners {
                true => columns.clone_from_slice(values[1]),
                false => columns
                    .iter_mut()
                    .zip(values[1])
                    .for_each(|(column, new)| column.merge(new, threads, count)),
            };
        }
        let (body, arguments) = (frame.body, frame.body.arguments(inst));
        let is_private = matches!(only_object(values[0]), Some(Object::Local(_)));
        let old = match body.definition(arguments[1]) {
            Some((Op::Changed, &[_, old])) if !is_private => Some(frame.get(old)),
            _ => None,
        };
        self.store(self.pointee(body.ty(&self.kernel.module, arguments[0])), values, old, threads);
    }

    /// Adds the offset and type of each scalar of `ty`.
    fn add_scalars(
        &self,
        ty: TypeId,
        layout: Layout,
        start: u64,
        scalars: &mut Vec<(u64, ScalarType)>,
    ) {
        let module = &self.kernel.module;
        let Some(count) = module.types.part_count(ty) else {
            return scalars.push((start, scalar_of(module, ty)));
        };
        for index in 0..count {
            let (offset, layout) = self.part(ty, layout, index);
            self.add_scalars(module.types.part(ty, index), layout, start + offset, scalars);
        }
    }

    fn scalars(&self, ty: TypeId, pointer: &[Column], threads: &[usize]) -> Vec<(u64, ScalarType)> {
        let mut scalars = Vec::new();
        self.add_scalars(ty, Layout::from_bits(pointer[1].bits.at(threads[0])), 0, &mut scalars);
        scalars
    }

    /// The columns of a variable, if all threads point to the same ones, and the threads that have it.
    #[inline(always)]
    fn whole_columns(
        &mut self,
        pointer: &[Column],
        width: usize,
    ) -> Option<(&mut [Column], usize)> {
        let (&Lanes::Same(object), &Lanes::Same(offset)) = (&pointer[0].bits, &pointer[2].bits)
        else {
            return None;
        };
        let Object::Local(index) = Object::from_bits(object) else { return None };
        let local = self.locals.get_mut(index)?;
        Some((
            local.columns.get_mut(usize::try_from(offset).ok()?..)?.get_mut(..width)?,
            local.owners,
        ))
    }

    pub(super) fn load(
        &mut self,
        ty: TypeId,
        pointer: &[Column],
        threads: &[usize],
        result: &mut Vec<Column>,
    ) {
        result.clear();
        if let Some((columns, _)) = self.whole_columns(pointer, self.kernel.width(ty)) {
            return result.extend_from_slice(columns);
        }
        self.clock.start_event(self.site, self.stack);
        let counted = self.kernel.partial_loads.get(&self.site).copied();
        for (at, scalar) in self.scalars(ty, pointer, threads).into_iter().enumerate() {
            let counts = counted.is_none_or(|bits| at < 4 && bits >> at & 1 == 1);
            result.push(match (only_object(pointer), &pointer[2].bits) {
                (Some(Object::ReadOnly(_)), Lanes::Same(_)) => {
                    Column::same(self.get(place(pointer, scalar, 0), false).bits)
                }
                (Some(Object::Shared(index)), _) if counts => {
                    self.load_shared(index, pointer, scalar, threads)
                }
                _ => Column::gather(threads, self.count, |thread| {
                    self.get(place(pointer, scalar, thread), counts)
                }),
            });
        }
    }

    /// With `old`, only the scalars that differ from it are written.
    fn store(&mut self, ty: TypeId, values: &Operands, old: Option<&[Column]>, threads: &[usize]) {
        let (pointer, value) = (values[0], values[1]);
        let (scalars, threads) = (self.scalars(ty, pointer, threads), self.scheduled(threads));
        self.clock.start_event(self.site, self.stack);
        for (at, &scalar) in scalars.iter().enumerate() {
            if let (Some(Object::Shared(index)), None) = (only_object(pointer), old) {
                self.store_shared(index, pointer, (scalar, &value[at]), &threads);
                continue;
            }
            for &thread in threads
                .iter()
                .filter(|&&it| old.is_none_or(|old| old[at].at(it) != value[at].at(it)))
            {
                self.put(place(pointer, scalar, thread), value[at].at(thread));
            }
        }
    }

    /// The same as `get` for each thread, in a tight loop.
    #[inline(never)]
    fn load_shared(
        &mut self,
        index: usize,
        pointer: &[Column],
        scalar: (u64, ScalarType),
        threads: &[usize],
    ) -> Column {
        let (cells, offsets) =
            (self.shared[index].cells_from(scalar.0), &*pointer[2].bits.spread(self.count));
        let (clock, mut races) = (self.clock.in_shared_memory(), Vec::new());
        let column = Column::gather(threads, self.count, |thread| {
            let Some((cell, history)) = cell_at(cells, offsets[thread]) else {
                return Cell::default();
            };
            if let Some(rival) = clock.record(history, thread, Manner::Read) {
                note(&mut races, (thread, Manner::Read, rival));
            }
            *cell
        });
        races.into_iter().for_each(|(thread, manner, rival)| {
            self.report_race(place(pointer, scalar, thread), manner, rival)
        });
        column
    }

    /// The same as `put` for each thread, in a tight loop.
    #[inline(never)]
    fn store_shared(
        &mut self,
        index: usize,
        pointer: &[Column],
        (scalar, value): ((u64, ScalarType), &Column),
        threads: &[usize],
    ) {
        let (cells, offsets) =
            (self.shared[index].cells_from(scalar.0), &*pointer[2].bits.spread(self.count));
        let (clock, mut races) = (self.clock.in_shared_memory(), Vec::new());
        for &thread in threads {
            let Some((held, history)) = cell_at(cells, offsets[thread]) else { continue };
            let new = value.at(thread);
            let manner = Manner::Write.given(std::mem::replace(held, new) == new);
            if let Some(rival) = clock.record(history, thread, manner) {
                note(&mut races, (thread, manner, rival));
            }
        }
        races.into_iter().for_each(|(thread, manner, rival)| {
            self.report_race(place(pointer, scalar, thread), manner, rival)
        });
    }

    /// In a byte-address buffer the pointer is to a `uint`, which is the upper word of a wider operand.
    pub(super) fn atomic(
        &mut self,
        op: Atomic,
        types: [TypeId; 2],
        values: &Operands,
        threads: &[usize],
    ) -> Column {
        let [word, scalar] = types.map(|ty| scalar_of(&self.kernel.module, ty));
        self.clock.start_event(self.site, self.stack);
        Column::gather(&self.scheduled(threads), self.count, |thread| {
            let mut place = place(values[0], (0, scalar), thread);
            place.offset -= scalar.size().saturating_sub(word.size()) as usize;
            let (old, operand, comparand) = (
                self.get(place, false),
                values[1][0].at(thread),
                values[values.len() - 1][0].at(thread),
            );
            let replaces = match op {
                Atomic::And => operand.bits == 0,
                Atomic::Or => operand.bits == fold::mask(scalar),
                _ => op == Atomic::Exchange,
            };
            let unset = if replaces { operand.unset } else { old.unset.max(operand.unset) };
            let bits = updated(op, scalar, old.bits, operand.bits, comparand.bits);
            self.write(place, Cell { bits, unset }, Manner::Atomic);
            old
        })
    }

    /// Unless it `counts`, it races with nothing.
    #[inline(always)]
    pub(super) fn get(&mut self, place: Place, counts: bool) -> Cell {
        let Place { object, offset, scalar, thread } = place;
        let bits = match object {
            Object::Nothing => None,
            Object::Local(index) => {
                let column = self.locals.get(index).and_then(|it| it.columns.get(offset));
                return column.map(|it| it.at(thread)).unwrap_or_default();
            }
            Object::Shared(index) => return self.get_shared(index, place, counts),
            Object::ReadOnly(index) => self.storage[index]
                .original
                .get(offset..offset + scalar.size() as usize)
                .map(little_endian),
            Object::Buffer(index) => self.visit(index, place, counts.then_some(Manner::Read), None),
        };
        bits.map_or(0, |bits| if scalar == ScalarType::Bool { bits.min(1) } else { bits }).into()
    }

    #[inline(always)]
    fn get_shared(&mut self, index: usize, place: Place, counts: bool) -> Cell {
        let Some((cell, history)) = self.shared[index].0.get_mut(place.offset) else {
            return Cell::default();
        };
        let cell = *cell;
        if counts
            && let Some(rival) =
                self.clock.in_shared_memory().record(history, place.thread, Manner::Read)
        {
            self.report_race(place, Manner::Read, rival);
        }
        cell
    }

    #[inline(always)]
    pub(super) fn put(&mut self, place: Place, cell: Cell) {
        self.write(place, cell, Manner::Write);
    }

    #[inline(always)]
    fn write(&mut self, place: Place, cell: Cell, manner: Manner) {
        match place.object {
            Object::Local(index) => {
                let column =
                    self.locals.get_mut(index).and_then(|it| it.columns.get_mut(place.offset));
                column.into_iter().for_each(|it| it.set(place.thread, cell, self.count));
            }
            Object::Nothing => {}
            _ if self.is_helper(place.thread) => {}
            Object::ReadOnly(index) => self.report(Kind::Unbound, |it| {
                let (thread, name) =
                    (it.thread_name(it.group, place.thread), it.buffers[index].name);
                it.fault(format!("{thread} writes to `{name}`, which was given without `mut`"))
            }),
            Object::Shared(index) => self.write_shared(index, place, cell, manner),
            Object::Buffer(index) => {
                self.require_cell(cell, place.thread, "stores to a buffer");
                if manner == Manner::Atomic {
                    self.clock.synchronize();
                }
                self.visit(index, place, Some(manner), Some(cell.bits));
            }
        }
    }

    #[inline(always)]
    fn write_shared(&mut self, index: usize, place: Place, cell: Cell, manner: Manner) {
        let Some((held, history)) = self.shared[index].0.get_mut(place.offset) else { return };
        let manner = manner.given(std::mem::replace(held, cell) == cell);
        if let Some(rival) = self.clock.in_shared_memory().record(history, place.thread, manner) {
            self.report_race(place, manner, rival);
        }
    }

    /// Records an access to a writable buffer, puts any `new` bits there, and gives the old ones.
    #[inline(always)]
    fn visit(
        &mut self,
        index: usize,
        place: Place,
        manner: Option<Manner>,
        new: Option<u64>,
    ) -> Option<u64> {
        let (storage, size) = (&mut self.storage[index], place.scalar.size() as usize);
        if place.offset + size > storage.original.len() {
            return None;
        }
        let (first, width) = (place.offset >> storage.shift, 8 << storage.shift);
        let (mut old, mut race) = (0, None);
        for at in 0..size >> storage.shift {
            let slot = storage.slot(first + at);
            old |= u64::from(slot.bits) << (at * width);
            let bits = new
                .map_or(slot.bits, |new| (new >> (at * width)) as u32 & u32::MAX >> (32 - width));
            let is_same = std::mem::replace(&mut slot.bits, bits) == bits;
            // A read that does not count still ties this share of the groups to the others.
            let Some(manner) = manner.map(|it| it.given(is_same)) else {
                slot.history.glance();
                continue;
            };
            race = race.or(self
                .clock
                .in_buffers()
                .record(&mut slot.history, place.thread, manner)
                .map(|it| (manner, it)));
        }
        if let Some((manner, rival)) = race {
            self.report_race(place, manner, rival);
        }
        Some(old)
    }
}
