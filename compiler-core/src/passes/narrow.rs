//! Loads only the parts of a struct or array that are used.
//!
//! Requires: dead code removed.
//! Invariant: the parts are loaded where the whole was, so they see the same memory.

use crate::ir::{Block, Body, Constant, Inst, InstId, Module, Op, Type, TypeId, Value};

/// Gives whether any load was narrowed.
pub(super) fn run(module: &mut Module) -> bool {
    let mut has_changed = false;
    super::change_bodies(module, &mut |module, body| {
        let is_wide = |inst: &Inst| {
            matches!(inst.op, Op::Load) && is_aggregate(module, body.result_type(inst))
        };
        if !body.insts.iter().any(is_wide) {
            return;
        }
        let count = body.insts.len();
        let mut narrow = Narrow::new(module, body);
        for block in 0..narrow.body.blocks.len() {
            let old = std::mem::take(&mut narrow.body.blocks[block].insts);
            old.iter().for_each(|&id| narrow.visit(id));
            narrow.body.blocks[block].insts = std::mem::replace(&mut narrow.insts, old);
            narrow.insts.clear();
        }
        has_changed |= body.insts.len() != count;
        // An extraction may be in a block that was visited before that of its load.
        for Block { insts, .. } in &mut body.blocks {
            let last = insts.last().copied();
            insts.retain(|&id| {
                !matches!(body.insts[id.index()].op, Op::Unreachable) || Some(id) == last
            });
        }
    });
    has_changed
}

fn is_aggregate(module: &Module, ty: TypeId) -> bool {
    !ty.is_scalar_or_vector() && matches!(module.types.get(ty), Type::Struct(_) | Type::Array(..))
}

struct Narrow<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    /// By value, whether anything but an `Extract` uses it.
    is_used_whole: Vec<bool>,
    /// Each `Extract` from an aggregate, sorted by that aggregate's number.
    extracts: Vec<(u32, u32)>,
    /// The block that is being rewritten.
    insts: Vec<InstId>,
}

impl<'a> Narrow<'a> {
    fn new(module: &'a mut Module, body: &'a mut Body) -> Self {
        let (mut is_used_whole, mut extracts) = (vec![false; body.values.len()], Vec::new());
        for (id, inst) in body.insts.iter().enumerate() {
            match (inst.op, body.arguments(inst)) {
                (Op::Extract(_), &[whole]) if is_aggregate(module, body.ty(module, whole)) => {
                    extracts.push((whole.0, id as u32))
                }
                (_, arguments) => {
                    for argument in arguments {
                        if !argument.is_constant() {
                            is_used_whole[argument.index()] = true;
                        }
                    }
                }
            }
        }
        extracts.sort_unstable();
        Self { module, body, is_used_whole, extracts, insts: Vec::new() }
    }

    /// Keeps an instruction, or puts narrower loads in its place.
    fn visit(&mut self, id: InstId) {
        let inst = *self.body.inst(id);
        let (value, ty) = (Value(inst.results.start), self.body.result_type(&inst));
        if !matches!(inst.op, Op::Load)
            || !is_aggregate(self.module, ty)
            || self.is_used_whole[value.index()]
            || self.is_all_used(value)
            || self.extracts_from(value).is_empty()
        {
            return self.insts.push(id);
        }
        let pointer = self.body.arguments(&inst)[0];
        for at in self.extracts_from(value) {
            let load = self.load_part(id, pointer, InstId(self.extracts[at].1));
            self.visit(load);
        }
        self.body.insts[id.index()].erase();
    }

    fn extracts_from(&self, whole: Value) -> std::ops::Range<usize> {
        let end_of = |last: u32| self.extracts.partition_point(|extract| extract.0 < last);
        end_of(whole.0)..end_of(whole.0 + 1)
    }

    /// Whether every part is extracted, so that one load is less code.
    fn is_all_used(&self, whole: Value) -> bool {
        let ty = self.body.ty(self.module, whole);
        if self.is_used_whole[whole.index()] || !is_aggregate(self.module, ty) {
            return true;
        }
        let extracts = &self.extracts[self.extracts_from(whole)];
        let count = self.module.types.part_count(ty).unwrap_or(u32::MAX) as usize;
        if extracts.len() < count.max(2) {
            return false;
        }
        let mut is_used = vec![false; count];
        for &(_, extract) in extracts {
            let inst = self.body.inst(InstId(extract));
            if let Op::Extract(index) = inst.op {
                is_used[index as usize] |= self.is_all_used(Value(inst.results.start));
            }
        }
        !is_used.contains(&false)
    }

    /// Makes a load that takes over the result of `extract`.
    fn load_part(&mut self, whole: InstId, pointer: Value, extract: InstId) -> InstId {
        let old = *self.body.inst(extract);
        let (Op::Extract(index), ty) = (old.op, self.body.result_type(&old)) else {
            return extract;
        };
        let index = self.module.constant(TypeId::U32, Constant::Scalar(index as u64));
        let access = self.body.add_like(whole, Op::Access, &[pointer, index]);
        let part = self.body.add_results(access, &[self.module.types.intern(Type::Pointer(ty))]);
        self.insts.push(access);
        let load = self.body.add_like(whole, Op::Load, &[Value(part.start)]);
        self.body.insts[load.index()].results = old.results;
        self.body.values[old.results.start as usize].definition = Some(load);
        self.body.insts[extract.index()].erase();
        load
    }
}
