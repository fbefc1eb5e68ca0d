//! Makes the accesses that have one check share one branch.
//!
//! ```text
//! %old = if %ok { yield load %p } else { yield 0 }        if %ok {
//! %new = mul %old, 2                                =>      store %p, mul (load %p), 2
//! if %ok { store %p, %new }                               }
//! ```
//!
//! Requires: dead code removed.
//! Invariant: instructions that may touch the same memory keep their order, and only arithmetic
//! that nothing else uses moves into a branch.

use crate::hash::{HashMap, HashSet};
use crate::ir::{BlockId, Body, Hint, InstId, Label, Module, Op, Run, Spaces, Value};
use crate::ops::Effect;

/// The most instructions that are looked at between two branches, nested ones included.
const WINDOW: usize = 200;

pub(in crate::passes) fn run(module: &mut Module) {
    crate::passes::change_bodies(module, &mut |module, body| {
        let mut uses = vec![0; body.values.len()];
        for inst in &body.insts {
            let operands = body.arguments(inst).iter().filter(|it| !it.is_constant());
            operands.for_each(|operand| uses[operand.index()] += 1);
        }
        let renamed = (0..body.values.len()).map(Value::new).collect();
        let mut fuser = Fuser { module, body, uses, renamed };
        fuser.block(BlockId::ENTRY);
        let renamed: Vec<_> = fuser.renamed.iter().map(|&value| fuser.current(value)).collect();
        body.rename(&renamed);
    });
}

/// An `If` whose second arm only yields constants.
#[derive(Clone, Copy)]
struct Branch {
    id: InstId,
    label: Label,
    condition: Value,
    arms: [BlockId; 2],
}

/// What an instruction and all in its blocks depend on and change.
#[derive(Default)]
struct Footprint {
    /// One for each use.
    operands: Vec<Value>,
    read: Spaces,
    written: Spaces,
    /// Whether it depends on which threads run it.
    is_convergent: bool,
    size: usize,
}

impl Footprint {
    fn conflicts_with(&self, read: Spaces, written: Spaces) -> bool {
        self.written.meets(read) || self.written.meets(written) || self.read.meets(written)
    }
}

/// Instructions that must keep their order with whatever depends on one of them.
#[derive(Default)]
struct Chain {
    values: HashSet<Value>,
    read: Spaces,
    written: Spaces,
}

impl Chain {
    fn add(&mut self, values: impl Iterator<Item = Value>, footprint: &Footprint) {
        self.values.extend(values);
        self.read.add(footprint.read);
        self.written.add(footprint.written);
    }
}

/// Where an instruction that is between two branches goes when they become one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Before,
    Inside,
    After,
}

struct Fuser<'a> {
    module: &'a Module,
    body: &'a mut Body,
    /// By value.
    uses: Vec<u32>,
    /// By value, itself or what has replaced it. Operands are renamed at the end.
    renamed: Vec<Value>,
}

impl Fuser<'_> {
    fn current(&self, mut value: Value) -> Value {
        while !value.is_constant() && self.renamed[value.index()] != value {
            value = self.renamed[value.index()];
        }
        value
    }

    fn block(&mut self, block: BlockId) {
        let old = std::mem::take(&mut self.body.blocks[block.index()].insts);
        let count = old.len();
        let mut insts = self.fuse_all(old);
        // A value that several branches use can move only once those are one.
        if insts.len() < count {
            insts = self.fuse_all(insts);
        }
        for &id in &insts {
            self.body.blocks_of(self.body.inst(id).op).into_iter().for_each(|it| self.block(it));
        }
        self.body.blocks[block.index()].insts = insts;
    }

    fn fuse_all(&mut self, old: Vec<InstId>) -> Vec<InstId> {
        let (mut insts, mut latest) = (Vec::with_capacity(old.len()), HashMap::default());
        for id in old {
            let Some(branch) = self.as_branch(id) else {
                insts.push(id);
                continue;
            };
            match latest.get(&branch.condition) {
                Some(&first) if self.fuse(&mut insts, first, branch).is_some() => {}
                _ => {
                    latest.insert(branch.condition, branch);
                    insts.push(id);
                }
            }
        }
        insts
    }

    fn as_branch(&self, id: InstId) -> Option<Branch> {
        let inst = self.body.inst(id);
        let Op::If(label, then, otherwise, Hint::None) = inst.op else { return None };
        let exits = [then, otherwise].map(|arm| self.body.terminator(arm));
        let is_plain = exits.iter().all(|exit| exit.op == Op::Exit(label))
            && self.body.block(otherwise).insts.len() == 1
            && self.body.arguments(exits[1]).iter().all(|it| it.is_constant());
        let condition = self.body.arguments(inst)[0];
        is_plain.then_some(Branch { id, label, condition, arms: [then, otherwise] })
    }

    /// Adds an instruction, unless it is too large or leaves for a label outside `inner`.
    fn trace(&self, id: InstId, inner: &mut Vec<Label>, footprint: &mut Footprint) -> Option<()> {
        let inst = self.body.inst(id);
        footprint.size += 1;
        let operands = self.body.arguments(inst).iter().filter(|it| !it.is_constant());
        footprint.operands.extend(operands.map(|&operand| self.current(operand)));
        footprint.read.add(Spaces::read_by(self.module, self.body, inst));
        footprint.written.add(Spaces::written_by(self.module, self.body, inst));
        footprint.is_convergent |= inst.op.effect(self.module) == Effect::Convergent;
        match inst.op {
            _ if footprint.size > WINDOW => return None,
            Op::Exit(label) | Op::Continue(label) if inner.contains(&label) => {}
            Op::Repeat | Op::FallThrough => {}
            op if op.is_terminator() => return None,
            _ => {}
        }
        inner.extend(inst.op.label());
        for block in self.body.blocks_of(inst.op) {
            let insts = &self.body.block(block).insts;
            insts.iter().try_for_each(|&id| self.trace(id, inner, footprint))?;
        }
        Some(())
    }

    fn footprint(&self, id: InstId) -> Option<Footprint> {
        let mut footprint = Footprint::default();
        self.trace(id, &mut Vec::new(), &mut footprint).map(|()| footprint)
    }

    /// That of a branch that may be fused: nothing but the end of its arm leaves it.
    fn arm_footprint(&self, branch: Branch) -> Option<Footprint> {
        let (mut footprint, insts) = (Footprint::default(), &self.body.block(branch.arms[0]).insts);
        let (&exit, insts) = insts.split_last()?;
        insts.iter().try_for_each(|&id| self.trace(id, &mut Vec::new(), &mut footprint))?;
        self.trace(exit, &mut vec![branch.label], &mut footprint)?;
        (!footprint.is_convergent).then_some(footprint)
    }

    /// Makes `second`, which would follow `insts`, a part of `first`, which is among them.
    fn fuse(&mut self, insts: &mut Vec<InstId>, first: Branch, second: Branch) -> Option<()> {
        let distance = insts.iter().rev().take(WINDOW).position(|&id| id == first.id)?;
        let at = insts.len() - 1 - distance;
        let sides = self.sides(first, &insts[at + 1..], second)?;
        let between = insts.split_off(at + 1);
        let those =
            |side| between.iter().zip(&sides).filter(move |it| *it.1 == side).map(|it| *it.0);
        insts.pop();
        insts.extend(those(Side::Before).chain([first.id]).chain(those(Side::After)));
        self.append(first, those(Side::Inside).collect(), second);
        Some(())
    }

    fn sides(&self, first: Branch, between: &[InstId], second: Branch) -> Option<Vec<Side>> {
        let (mut footprints, mut size) = (Vec::with_capacity(between.len()), 0);
        for &id in between {
            footprints.push(self.footprint(id)?);
            size += footprints.last()?.size;
            (size <= WINDOW).then_some(())?;
        }
        let results = |id: InstId| self.body.inst(id).results.values();
        let (mut followers, mut leaders) = (Chain::default(), Chain::default());
        followers.add(results(first.id), &self.arm_footprint(first)?);
        let mut follows = Vec::with_capacity(between.len());
        for (&id, footprint) in between.iter().zip(&footprints) {
            let depends = footprint.conflicts_with(followers.read, followers.written)
                || footprint.operands.iter().any(|it| followers.values.contains(it));
            if depends {
                followers.add(results(id), footprint);
            }
            follows.push(depends);
        }

        let last = self.arm_footprint(second)?;
        leaders.add(last.operands.iter().copied(), &last);
        let (mut sides, mut inner_uses) = (vec![Side::After; between.len()], last.operands);
        for (at, (&id, footprint)) in between.iter().zip(&footprints).enumerate().rev() {
            if !footprint.conflicts_with(leaders.read, leaders.written)
                && !results(id).any(|it| leaders.values.contains(&it))
            {
                continue;
            }
            leaders.add(footprint.operands.iter().copied(), footprint);
            sides[at] = if follows[at] { Side::Inside } else { Side::Before };
            if follows[at] {
                self.can_sink(id, &inner_uses).then_some(())?;
                inner_uses.extend_from_slice(&footprint.operands);
            }
        }
        Some(sides)
    }

    /// Whether an instruction is arithmetic whose uses are all among `inner_uses`.
    fn can_sink(&self, id: InstId, inner_uses: &[Value]) -> bool {
        let inst = self.body.inst(id);
        let result = Value(inst.results.start);
        let count = || inner_uses.iter().filter(|&&it| it == result).count() as u32;
        let is_constant_read =
            inst.op == Op::Load && Spaces::read_by(self.module, self.body, inst).is_empty();
        (is_constant_read || inst.op.effect(self.module) == Effect::Pure)
            && inst.results.count == 1
            && self.uses[result.index()] == count()
    }

    /// Adds `inside` and the arm of `second` to the arm of `first`, which gets the results of both.
    fn append(&mut self, first: Branch, mut inside: Vec<InstId>, second: Branch) {
        let yielded = |body: &Body, arm| body.arguments(body.terminator(arm)).to_vec();
        let results = [first, second].map(|branch| self.body.inst(branch.id).results);
        inside.extend_from_slice(&self.body.block(second.arms[0]).insts);
        let known: Vec<_> = results[0].values().zip(yielded(self.body, first.arms[0])).collect();
        inside.iter().for_each(|&id| self.substitute(id, &known));
        inside.pop();

        for (own, other) in first.arms.into_iter().zip(second.arms) {
            let all = [yielded(self.body, own), yielded(self.body, other)].concat();
            let exits = [own, other].map(|arm| self.body.block(arm).insts.last().copied());
            let [Some(exit), Some(gone)] = exits else { continue };
            self.body.insts[exit.index()].arguments = self.body.add_operands(&all);
            self.body.insts[gone.index()].erase();
        }
        let arm = &mut self.body.blocks[first.arms[0].index()].insts;
        arm.splice(arm.len() - 1..arm.len() - 1, inside);
        self.body.insts[second.id.index()].erase();
        self.take_results(first.id, results);
    }

    /// Gives a branch one new result for each old one.
    fn take_results(&mut self, branch: InstId, old: [Run; 2]) {
        let types = old.map(|run| self.body.types(run)).concat();
        let new = self.body.add_results(branch, &types);
        for (old, new) in old.into_iter().flat_map(Run::values).zip(new.values()) {
            self.renamed[old.index()] = new;
            self.renamed.push(new);
            self.uses.push(self.uses[old.index()]);
        }
        self.body.is_swept = false;
    }

    /// Makes an instruction, and all in its blocks, use the second of each pair for the first.
    fn substitute(&mut self, id: InstId, pairs: &[(Value, Value)]) {
        let inst = *self.body.inst(id);
        for at in inst.arguments.range() {
            let operand = self.current(self.body.operands[at]);
            let Some(&(_, new)) = pairs.iter().find(|pair| pair.0 == operand) else { continue };
            self.body.operands[at] = new;
            if !new.is_constant() {
                let new = self.current(new);
                self.uses[new.index()] += 1;
            }
        }
        for block in self.body.blocks_of(inst.op) {
            let insts = self.body.block(block).insts.clone();
            insts.into_iter().for_each(|id| self.substitute(id, pairs));
        }
    }
}
