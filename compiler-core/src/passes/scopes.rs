//! Turns a scope whose exits are early returns into conditions.
//!
//! ```text
//! %r = scope 'call {                   %r = if %c {
//!   if %c { exit 'call 0 }       =>      yield 0
//!   %x = load %p                       } else {
//!   exit 'call %x                        yield load %p
//! }                                    }
//! ```
//!
//! Invariant: every instruction runs for the same threads as before, and none is duplicated.

use crate::hash::HashMap;
use crate::ir::{BlockId, Body, InstId, Label, Module, Op, Run, TypeId, Value};

/// The most conditions in one scope that are put inside one another. Drivers limit the depth.
const NESTED_CONDITIONS: usize = 16;

/// Gives whether any scope is gone.
pub(super) fn run(module: &mut Module) -> bool {
    let mut has_changed = false;
    super::change_bodies(module, &mut |_, body| {
        if !body.insts.iter().any(|inst| matches!(inst.op, Op::Scope(..))) {
            return;
        }
        let mut exits = vec![0; body.label_count as usize];
        for inst in &body.insts {
            if let Op::Exit(label) = inst.op {
                exits[label.index()] += 1;
            }
        }
        let mut scopes = Scopes { body, exits, leaving: Vec::new(), renamed: HashMap::default() };
        has_changed |= scopes.block(BlockId::ENTRY);
        let renamed: Vec<(Value, Value)> = scopes.renamed.into_iter().collect();
        body.replace(&renamed);
    });
    has_changed
}

struct Scopes<'a> {
    body: &'a mut Body,
    /// By label, the number of exits.
    exits: Vec<u32>,
    /// The conditions that have an exit from the current scope inside them.
    leaving: Vec<InstId>,
    /// Results that are gone, with what replaces them. Their uses change only at the end.
    renamed: HashMap<Value, Value>,
}

impl Scopes<'_> {
    fn block(&mut self, block: BlockId) -> bool {
        let mut insts = std::mem::take(&mut self.body.blocks[block.index()].insts);
        // The new list is begun only once a scope goes.
        let (mut changed, mut has_changed): (Option<Vec<InstId>>, bool) = (None, false);
        for (at, &id) in insts.iter().enumerate() {
            let op = self.body.inst(id).op;
            if op.label().is_some() {
                for inner in self.body.blocks_of(op) {
                    has_changed |= self.block(inner);
                }
            }
            if let Op::Scope(label, inner) = op
                && self.is_removable(label, inner)
            {
                self.remove(id, label, inner, changed.get_or_insert_with(|| insts[..at].to_vec()));
            } else if let Some(changed) = &mut changed {
                changed.push(id);
            }
        }
        if let Some(changed) = changed {
            (insts, has_changed) = (changed, true);
        }
        self.body.blocks[block.index()].insts = insts;
        has_changed
    }

    fn is_removable(&mut self, scope: Label, block: BlockId) -> bool {
        self.leaving.clear();
        let exits = self.exits[scope.index()];
        exits != 0
            && self.count_exits(scope, block) == Some(exits)
            && self.leaving.len() <= NESTED_CONDITIONS
    }

    /// The exits from `scope` that only conditions surround. `None` if such a condition has two ways
    /// to what follows it, which could then not be moved inside.
    fn count_exits(&mut self, scope: Label, block: BlockId) -> Option<u32> {
        let mut count = 0;
        for at in 0..self.body.block(block).insts.len() {
            let id = self.body.block(block).insts[at];
            match self.body.inst(id).op {
                Op::Exit(label) if label == scope => count += 1,
                Op::If(label, then, otherwise, _) => {
                    let inside =
                        self.count_exits(scope, then)? + self.count_exits(scope, otherwise)?;
                    if inside != 0 {
                        let direct = self.open_arm(id).is_some() as u32;
                        let is_last = at + 2 == self.body.block(block).insts.len();
                        let ends_scope =
                            is_last && self.body.terminator(block).op == Op::Exit(scope);
                        if self.exits[label.index()] != direct
                            && !(ends_scope
                                && self.open_arms(id).len() as u32 == self.exits[label.index()])
                        {
                            return None;
                        }
                        self.leaving.push(id);
                    }
                    count += inside;
                }
                _ => {}
            }
        }
        Some(count)
    }

    /// The arms of a condition that go on to what follows it.
    fn open_arms(&self, condition: InstId) -> Vec<BlockId> {
        let op = self.body.inst(condition).op;
        let mut arms = self.body.blocks_of(op);
        arms.retain(|&arm| op.label().map(Op::Exit) == Some(self.body.terminator(arm).op));
        arms
    }

    fn open_arm(&self, condition: InstId) -> Option<BlockId> {
        self.open_arms(condition).pop()
    }

    fn remove(&mut self, id: InstId, scope: Label, block: BlockId, insts: &mut Vec<InstId>) {
        let results = self.body.inst(id).results;
        self.nest(block, scope, scope, &self.body.types(results));
        insts.append(&mut self.body.blocks[block.index()].insts);
        if let Some(exit) = insts.pop() {
            self.rename(results, exit);
        }
        self.body.insts[id.index()].erase();
    }

    /// Removes an exit, whose arguments take the place of the results that it gave.
    fn rename(&mut self, results: Run, exit: InstId) {
        let arguments = self.body.arguments(self.body.inst(exit));
        self.renamed.extend(results.values().zip(arguments.iter().copied()));
        self.body.insts[exit.index()].erase();
    }

    fn current(&self, mut value: Value) -> Value {
        while let Some(&replacement) = self.renamed.get(&value) {
            value = replacement;
        }
        value
    }

    /// Makes `block` end with an exit to `owner` wherever it left `scope`.
    fn nest(&mut self, block: BlockId, scope: Label, owner: Label, types: &[TypeId]) {
        let insts = &self.body.block(block).insts;
        let is_leaving = |&id: &InstId| {
            matches!(self.body.inst(id).op, Op::If(..)) && self.leaving.contains(&id)
        };
        let Some(at) = insts.iter().position(is_leaving) else {
            let last = insts[insts.len() - 1];
            if self.body.inst(last).op == Op::Exit(scope) {
                self.body.insts[last.index()].op = Op::Exit(owner);
                self.exits[owner.index()] += 1;
            }
            return;
        };
        let id = insts[at];
        let rest = self.body.blocks[block.index()].insts.split_off(at + 1);
        self.move_inside(id, rest);
        let Op::If(label, then, otherwise, _) = self.body.inst(id).op else { return };
        self.exits[label.index()] = 0;
        self.nest(then, scope, label, types);
        self.nest(otherwise, scope, label, types);
        let results: Vec<Value> = self.body.add_results(id, types).values().collect();
        let exit = self.body.add_like(id, Op::Exit(owner), &results);
        self.exits[owner.index()] += 1;
        self.body.blocks[block.index()].insts.push(exit);
    }

    /// Puts what followed a condition at the end of the arms that went on to it.
    fn move_inside(&mut self, condition: InstId, mut rest: Vec<InstId>) {
        let results = self.body.inst(condition).results;
        let arms = self.open_arms(condition);
        for &arm in &arms {
            let Some(exit) = self.body.blocks[arm.index()].insts.pop() else { continue };
            if arms.len() == 1 {
                self.rename(results, exit);
                return self.body.blocks[arm.index()].insts.append(&mut rest);
            }
            // What follows is just a terminator, so each arm can have its own.
            let (last, given) =
                (self.body.inst(rest[0]), self.body.arguments(self.body.inst(exit)));
            let pick = |&value: &Value| {
                let value = self.current(value);
                *given.get(value.0.wrapping_sub(results.start) as usize).unwrap_or(&value)
            };
            let arguments: Vec<Value> = self.body.arguments(last).iter().map(pick).collect();
            let copy = self.body.add_like(exit, last.op, &arguments);
            self.body.insts[exit.index()].erase();
            self.body.blocks[arm.index()].insts.push(copy);
        }
        rest.iter().for_each(|id| self.body.insts[id.index()].erase());
    }
}
