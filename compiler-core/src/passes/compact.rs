//! Replaces runs of extractions and insertions by single operations that do the same.
//!
//! Requires: dead code removed. The other passes do not look into what this one makes.
//! Invariant: it never adds an instruction.

use crate::ir::{BlockId, Body, Constant, InstId, Module, Op, Type, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};

pub(super) fn run(module: &mut Module) {
    super::change_bodies(module, &mut |module, body| {
        let mut uses = vec![0; body.values.len()];
        for inst in &body.insts {
            count(&mut uses, body.arguments(inst), 1);
        }
        Compact { module, body, uses }.block(BlockId::ENTRY);
    });
}

fn count(uses: &mut [i32], values: &[Value], change: i32) {
    let mut at = 0;
    while at < values.len() {
        if !values[at].is_constant() {
            uses[values[at].index()] += change;
        }
        at += 1;
    }
}

/// Where a component of a vector comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Lane(Value, u32),
    Scalar(Value),
}

struct Compact<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    /// By value.
    uses: Vec<i32>,
}

impl Compact<'_> {
    /// Goes backwards, so that an instruction that has lost its uses is dropped when it is reached.
    fn block(&mut self, block: BlockId) {
        let mut insts = std::mem::take(&mut self.body.blocks[block.index()].insts);
        let (mut at, mut kept) = (insts.len(), insts.len());
        while at > 0 {
            at -= 1;
            let id = insts.as_slice()[at];
            if self.visit(id) {
                kept -= 1;
                insts.as_mut_slice()[kept] = id;
            }
        }
        insts.drain(..kept);
        self.body.blocks[block.index()].insts = insts;
    }

    /// Gives whether the instruction stays.
    fn visit(&mut self, id: InstId) -> bool {
        let inst = *self.body.inst(id);
        let ty = self.body.result_type(&inst);
        match inst.op {
            Op::Extract(_) | Op::Insert(_) | Op::Construct | Op::Bitcast | Op::Access
                if self.uses[inst.results.start as usize] == 0 =>
            {
                count(&mut self.uses, self.body.arguments(&inst), -1);
                self.body.insts[id.index()].erase();
                return false;
            }
            Op::Extract(index) if self.select_after_extracting(id, index).is_some() => {}
            Op::Extract(index) => self.extract(id, index),
            Op::Access | Op::ExtractDynamic => self.index(id),
            Op::Binary(Binary::Lt) => self.comparison(id),
            Op::Construct | Op::Insert(_) if ty.is_scalar_or_vector() => self.vector(id, ty),
            Op::Binary(Binary::Mul) if matches!(ty.lanes(), Some((scalar, 2..)) if scalar.is_float()) => {
                self.product(id)
            }
            op if op.label().is_some() => {
                self.body.blocks_of(op).into_iter().rev().for_each(|block| self.block(block))
            }
            _ => {}
        }
        true
    }

    fn replace(&mut self, id: InstId, op: Op, arguments: &[Value]) {
        count(&mut self.uses, self.body.arguments(self.body.inst(id)), -1);
        count(&mut self.uses, arguments, 1);
        let arguments = self.body.add_operands(arguments);
        let inst = &mut self.body.insts[id.index()];
        (inst.op, inst.arguments) = (op, arguments);
    }

    fn extract(&mut self, id: InstId, index: u32) {
        let part = self.body.arguments(self.body.inst(id))[0];
        if let Some((Op::Extract(outer), &[whole])) = self.body.definition(part)
            && let Type::Matrix(..) = self.module.types.get(self.body.ty(self.module, whole))
        {
            self.replace(id, Op::Element(outer as u8, index as u8), &[whole]);
        }
    }

    /// A guard chooses between a whole texel and zero, though only one component may be used.
    fn select_after_extracting(&mut self, id: InstId, lane: u32) -> Option<()> {
        let chosen = self.body.arguments(self.body.inst(id))[0];
        let (Op::Select, &[condition, vector, other]) = self.body.definition(chosen)? else {
            return None;
        };
        let Constant::Composite(parts) = self.module.as_constant(other)? else { return None };
        let (other, ty) = (parts[lane as usize], self.body.result_type(self.body.inst(id)));
        let is_whole = self.body.ty(self.module, condition) == TypeId::BOOL;
        (is_whole && self.uses[chosen.index()] == 1).then_some(())?;
        self.replace(self.body.values[chosen.index()].definition?, Op::Extract(lane), &[vector]);
        self.body.values[chosen.index()].ty = ty;
        self.replace(id, Op::Select, &[condition, chosen, other]);
        Some(())
    }

    /// An index may be signed or not, so it needs no cast between the two.
    fn index(&mut self, id: InstId) {
        let inst = self.body.inst(id);
        if let &[whole, index] = self.body.arguments(inst)
            && let Some((Op::Bitcast, &[source])) = self.body.definition(index)
            && matches!(self.body.ty(self.module, source), TypeId::I32 | TypeId::U32)
        {
            self.replace(id, inst.op, &[whole, source]);
        }
    }

    /// Likewise for the index that a guard compares as unsigned.
    fn comparison(&mut self, id: InstId) {
        if let &[index, limit] = self.body.arguments(self.body.inst(id))
            && let Some((Op::Bitcast, &[source])) = self.body.definition(index)
            && let Some((ScalarType::U32, count)) = self.body.ty(self.module, index).lanes()
            && self.body.ty(self.module, source) == TypeId::vector(ScalarType::I32, count)
        {
            self.replace(id, Op::Primop(Primop::Below), &[source, limit]);
        }
    }

    fn product(&mut self, id: InstId) {
        let &[a, b] = self.body.arguments(self.body.inst(id)) else { return };
        for (vector, splat) in [(a, b), (b, a)] {
            if let Some((Op::Construct, parts)) = self.body.definition(splat)
                && parts.iter().all(|&part| part == parts[0])
            {
                return self.replace(id, Op::Primop(Primop::Scale), &[vector, parts[0]]);
            }
        }
    }

    fn source(&self, scalar: Value) -> Source {
        match self.body.definition(scalar) {
            Some((Op::Extract(lane), &[vector]))
                if self.body.ty(self.module, vector).is_scalar_or_vector() =>
            {
                Source::Lane(vector, lane)
            }
            _ => Source::Scalar(scalar),
        }
    }

    /// The sources of a construction, or of a chain of insertions as far as nothing else uses it.
    fn sources(&self, id: InstId, size: u8) -> Vec<Source> {
        let inst = self.body.inst(id);
        let (mut op, mut arguments) = (inst.op, self.body.arguments(inst));
        if op == Op::Construct {
            return arguments.iter().map(|&part| self.source(part)).collect();
        }
        let mut sources = vec![None; size as usize];
        while let Op::Insert(lane) = op {
            sources[lane as usize].get_or_insert(self.source(arguments[1]));
            match self.body.definition(arguments[0]) {
                Some(before @ (Op::Insert(_), _)) if self.uses[arguments[0].index()] == 1 => {
                    (op, arguments) = before
                }
                _ => break,
            }
        }
        (0..)
            .zip(sources)
            .map(|(lane, source)| source.unwrap_or(Source::Lane(arguments[0], lane)))
            .collect()
    }

    fn vector(&mut self, id: InstId, ty: TypeId) {
        let Some((_, size)) = ty.lanes() else { return };
        let sources = self.sources(id, size);
        if sources.iter().all(|source| matches!(source, Source::Scalar(_))) {
            return;
        }
        if let Some((lanes, vectors)) = self.as_blend(ty, &sources) {
            self.replace(id, Op::Blend(lanes), &vectors);
        } else if let Some((lane, arguments)) = self.as_insertion(ty, &sources) {
            self.replace(id, Op::Insert(lane), &arguments);
        } else if self.body.inst(id).op == Op::Construct {
            self.gather_vectors(id, &sources);
        }
    }

    fn size(&self, vector: Value) -> u32 {
        self.body.ty(self.module, vector).lanes().map_or(0, |(_, size)| size as u32)
    }

    /// The components and operands of a blend of two vectors, of which one may be made of constants.
    fn as_blend(&mut self, ty: TypeId, sources: &[Source]) -> Option<([u8; 4], [Value; 2])> {
        let zero = self.module.constant(self.module.types.part(ty, 0), Constant::Scalar(0));
        let (mut vectors, mut numbers, mut has_numbers) =
            (Vec::new(), vec![zero; sources.len()], false);
        for (number, &source) in numbers.iter_mut().zip(sources) {
            match source {
                Source::Lane(vector, _) if vectors.contains(&vector) => {}
                Source::Lane(vector, _) => vectors.push(vector),
                Source::Scalar(scalar) => match self.module.as_constant(scalar)? {
                    Constant::Scalar(_) => (*number, has_numbers) = (scalar, true),
                    Constant::Undefined => {}
                    _ => return None,
                },
            }
        }
        let (first, second) = match (&vectors[..], has_numbers) {
            (&[only], false) => (only, only),
            (&[only], true) => (only, self.module.constant(ty, Constant::Composite(numbers))),
            (&[first, second], false) => (first, second),
            _ => return None,
        };
        let mut lanes = [0; 4];
        for (at, &source) in (0..).zip(sources) {
            let lane = match source {
                Source::Lane(vector, lane) if vector == first => lane,
                Source::Lane(_, lane) => self.size(first) + lane,
                Source::Scalar(_) if has_numbers => self.size(first) + at,
                Source::Scalar(_) => 0,
            };
            lanes[at as usize] = lane as u8;
        }
        Some((lanes, [first, second]))
    }

    /// The lane and operands of an insertion into a vector that has all other components in place.
    fn as_insertion(&self, ty: TypeId, sources: &[Source]) -> Option<(u32, [Value; 2])> {
        let (mut whole, mut inserted) = (None, None);
        for (at, &source) in (0..).zip(sources) {
            match source {
                Source::Lane(vector, lane)
                    if lane == at && *whole.get_or_insert(vector) == vector => {}
                Source::Scalar(part) if inserted.is_none() => inserted = Some((at, part)),
                _ => return None,
            }
        }
        let (whole, (lane, part)) = whole.zip(inserted)?;
        (self.body.ty(self.module, whole) == ty).then_some((lane, [whole, part]))
    }

    /// Gives a construction whole vectors where it has all their components in order.
    fn gather_vectors(&mut self, id: InstId, sources: &[Source]) {
        let parts = self.body.arguments(self.body.inst(id));
        let (mut gathered, mut at) = (Vec::new(), 0);
        while at < parts.len() {
            let is_whole = |vector| {
                (0..self.size(vector)).all(|lane| {
                    sources.get(at + lane as usize) == Some(&Source::Lane(vector, lane))
                })
            };
            let (part, size) = match sources[at] {
                Source::Lane(vector, 0) if is_whole(vector) => (vector, self.size(vector)),
                _ => (parts[at], 1),
            };
            gathered.push(part);
            at += size as usize;
        }
        if gathered.len() < parts.len() {
            self.replace(id, Op::Primop(Primop::Concatenate), &gathered);
        }
    }
}
