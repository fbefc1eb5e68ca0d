//! Checks that a descriptor exists and is written.
//!
//! Invariant: nothing is asked of a descriptor, not even its size, before its own checks hold.
//!
//! A descriptor table starts with a count `n` and, for each binding below `n`, the position of its
//! entry or 0 if nothing is known. An entry holds the number of descriptors, the index of one that
//! is written, and for each its size in bytes, which is 0 if it is not written.

use super::{Check, Guard, Pending, open_words, table_slot, word_buffer};
use crate::ir::Decoration;
use crate::ir::{Builder, GlobalId, Module, Op, TypeId, Value};
use crate::ops::{AddressSpace, Binary, Primop, ScalarType};
use crate::passes::rebuild::Visit;
use crate::sites::{Bound, Verb};

/// One descriptor that an instruction uses.
pub(super) struct Descriptor {
    pub handle: Value,
    pub global: GlobalId,
    /// Its position in its array, counted through all dimensions.
    position: Option<Value>,
    /// The lengths of the array's dimensions.
    lengths: Vec<Option<u32>>,
    entry: Option<TableEntry>,
}

/// What the host says about one binding. If it says nothing, every check holds.
#[derive(Clone, Copy)]
struct TableEntry {
    count: Value,
    /// The index of a descriptor that is written, or `u32::MAX`.
    written: Value,
    /// The size of the descriptor that is used.
    size: Value,
}

impl Descriptor {
    pub(super) fn site(&self, verb: Verb, bound: Bound) -> Pending {
        Pending { resource: Some(self.global), ..Pending::new(verb, bound) }
    }

    /// Says which descriptor, and which byte, a check within it is about.
    pub(super) fn annotate(&self, mut check: Check, offset: Option<Value>) -> Check {
        check.site.resource = Some(self.global);
        (check.site.in_array, check.site.has_offset) = (self.position.is_some(), offset.is_some());
        check.numbers.splice(0..0, self.position);
        check.numbers.extend(offset);
        check
    }

    pub(super) fn below(
        &self,
        b: &mut Builder,
        kind: (Verb, Bound),
        index: Value,
        limit: Value,
    ) -> Check {
        self.annotate(Check::below(b, self.site(kind.0, kind.1), index, limit), None)
    }

    /// The size of the descriptor in bytes, if the host tells it.
    pub(super) fn size(&self) -> Option<Value> {
        Some(self.entry?.size)
    }

    /// The handle of the descriptor at `position`.
    fn handle_at(&self, b: &mut Builder, mut position: Value) -> Value {
        let mut indices = Vec::new();
        for length in self.lengths[1..].iter().rev() {
            let length = length.unwrap_or(1).into();
            indices.insert(0, b.with_number(Binary::Rem, position, length));
            position = b.with_number(Binary::Div, position, length);
        }
        indices.insert(0, position);
        b.op(Op::Resource(self.global), b.ty(self.handle), &indices)
    }
}

impl Guard<'_> {
    /// Describes a handle, and adds the checks that it is one that may be used.
    pub(super) fn descriptor(
        &mut self,
        b: &mut Builder,
        handle: Value,
        verb: Verb,
        checks: &mut Vec<Check>,
    ) -> Option<Descriptor> {
        let (Op::Resource(global), indices) = b.definition(handle)? else { return None };
        let (indices, mut ty) = (indices.to_vec(), b.module.globals[global.index()].ty);
        let mut it =
            Descriptor { handle, global, position: None, lengths: Vec::new(), entry: None };
        for index in indices {
            let (mut index, length) =
                (b.convert(index, ScalarType::U32), b.module.types.part_count(ty));
            if let Some(length) = length {
                let limit = b.u32(length);
                checks.push(Check::below(b, it.site(verb, Bound::Descriptors), index, limit));
                if let Some(outer) = it.position {
                    let before = b.binary(Binary::Mul, outer, limit);
                    index = b.binary(Binary::Add, before, index);
                }
            }
            it.lengths.push(length);
            (it.position, ty) = (Some(index), b.module.types.part(ty, 0));
        }
        it.entry = self.table_entry(b, global, it.position);
        if let (Some(entry), Some(position)) = (it.entry, it.position) {
            if it.lengths[0].is_none() {
                checks.push(Check::below(
                    b,
                    it.site(verb, Bound::Descriptors),
                    position,
                    entry.count,
                ));
            }
            let holds = b.with_number(Binary::Ne, entry.size, 0);
            let numbers = vec![position, entry.count];
            checks.push(Check { holds, site: it.site(verb, Bound::Written), numbers });
        }
        checks.retain(|check| b.as_scalar(check.holds) != Some(1));
        Some(it)
    }

    fn table_entry(
        &mut self,
        b: &mut Builder,
        global: GlobalId,
        position: Option<Value>,
    ) -> Option<TableEntry> {
        let global = &b.module.globals[global.index()];
        if !self.reports() || (position.is_none() && global.space != AddressSpace::Uniform) {
            return None;
        }
        let slot = global.slot?;
        let table = self.table(b.module, slot.set)?;
        let (words, length) = open_words(b, table);
        let last = b.with_number(Binary::Sub, length, 1);
        let word = |b: &mut Builder, at: Value, after: u64| {
            let at = b.with_number(Binary::Add, at, after);
            let at = b.primop(Primop::Min, TypeId::U32, &[at, last]);
            let pointer = b.access(words, at);
            b.load(pointer)
        };
        let (zero, binding, unlimited) = (b.u32(0), b.u32(slot.binding), b.u32(u32::MAX));
        let (bindings, entry) = (word(b, zero, 0), word(b, binding, 1));
        let is_listed = b.binary(Binary::Lt, binding, bindings);
        let has_entry = b.binary(Binary::Ne, entry, zero);
        let is_known = b.binary(Binary::And, is_listed, has_entry);
        let position = position.unwrap_or(zero);
        let (count, written) = (word(b, entry, 0), word(b, entry, 1));
        let (own, is_counted) =
            (b.binary(Binary::Add, entry, position), b.binary(Binary::Lt, position, count));
        let size = word(b, own, 2);
        let size = b.select(is_counted, size, zero);
        Some(TableEntry {
            count: b.select(is_known, count, unlimited),
            written: b.select(is_known, written, zero),
            size: b.select(is_known, size, unlimited),
        })
    }

    fn table(&mut self, module: &mut Module, set: u32) -> Option<GlobalId> {
        if let Some(known) = self.tables.iter().find(|known| known.0 == set) {
            return Some(known.1);
        }
        let table = word_buffer(module, crate::sites::Sites::TABLE, table_slot(self.options, set)?);
        let read_only = Decoration::ReadOnly;
        module.globals[table.index()].decorations.push(read_only);
        self.tables.push((set, table));
        Some(table)
    }

    /// All threads of a quad must sample, so one with a bad index samples a good descriptor and
    /// drops the result. Whether there is a good one is the same for all threads.
    pub(super) fn convergent_access(
        &mut self,
        b: &mut Builder,
        visit: &Visit,
        descriptors: &[Descriptor],
        checks: &[Check],
    ) -> Value {
        let (mut valid, mut possible) = (b.bool(true), b.bool(true));
        for check in checks {
            valid = b.binary(Binary::And, valid, check.holds);
        }
        let mut arguments = visit.arguments.to_vec();
        for descriptor in descriptors {
            let Some(position) = descriptor.position else { continue };
            let good = descriptor.entry.map_or(b.u32(0), |entry| entry.written);
            let exists = b.with_number(Binary::Ne, good, u32::MAX.into());
            possible = b.binary(Binary::And, possible, exists);
            let position = b.select(valid, position, good);
            let handle = descriptor.handle_at(b, position);
            arguments.iter_mut().filter(|it| **it == descriptor.handle).for_each(|it| *it = handle);
        }
        let (op, ty, zero) = (visit.inst.op, visit.ty, b.zero(visit.ty));
        let mut sample = |b: &mut Builder| vec![b.op(op, ty, &arguments)];
        let value = b.if_else(possible, &[ty], &mut sample, &mut |_| vec![zero])[0];
        self.report_first(b, checks);
        b.select(valid, value, zero)
    }
}
