//! Where exits go, and how the values of variables meet there.
//!
//! Invariant: a construct's own results and parameters are kept in slots like any variable, so
//! that they are split, and dropped when they do not differ. An exit gets its arguments once all
//! the exits to its target are known.

use super::Walk;
use super::places::is_place;
use super::plan::{Action, Part, Storage};
use super::slots::Mark;
use crate::hash::HashSet;
use crate::ir::{InstId, Label, Op, Run, TypeId, Value};

pub(super) struct Edge {
    pub terminator: InstId,
    changes: Vec<(u32, Value)>,
}

pub(super) struct Target {
    /// The first slot of the values that an exit carries.
    carried: u32,
    pub mark: Mark,
    /// The number of values before it; only those are visible after it.
    pub visible: usize,
    /// The number of run-time conditions and loops around it.
    pub depth: u32,
    /// Whether a constant has decided for or against an exit to it, at its own depth.
    pub is_decided: bool,
    pub edges: Vec<Edge>,
}

/// The outcome at a target.
#[derive(Default)]
pub(super) struct Meeting {
    pub is_reached: bool,
    /// The slots that differ between the edges, and their types.
    slots: Vec<u32>,
    pub types: Vec<TypeId>,
    /// The slots that have one new value on all edges.
    agreed: Vec<(u32, Value)>,
}

impl Walk<'_> {
    /// Adds slots for old values, and gives the first.
    pub(super) fn declare_all(&mut self, values: Run) -> u32 {
        let first = self.slots.len();
        let mut at = values.start;
        while at < values.start + values.count {
            self.declare(self.frame.body.values[at as usize].ty, first, &Storage::SPLIT);
            at += 1;
        }
        first
    }

    /// Gives old values what their slots hold.
    pub(super) fn bind_all(&mut self, values: Run, mut slot: u32) {
        let mut at = values.start as usize;
        while at < (values.start + values.count) as usize {
            let ty = self.frame.body.values[at].ty;
            self.values[self.frame.values + at] = self.read(slot, ty);
            slot += self.shapes.slots(&self.b.module.types, ty);
            at += 1;
        }
    }

    /// Puts the new counterparts of old values into slots.
    pub(super) fn write_all(&mut self, values: &[Value], mut slot: u32) {
        let mut at = 0;
        while at < values.len() {
            let value = self.real_value(values[at]);
            let ty = self.b.ty(value);
            self.write(slot, ty, value);
            slot += self.shapes.slots(&self.b.module.types, ty);
            at += 1;
        }
    }

    /// Begins a target whose exits carry values for the slots from `carried` on.
    pub(super) fn begin_target(&mut self, carried: u32) -> usize {
        self.targets.push(Target {
            carried,
            mark: self.slots.begin(),
            visible: self.b.body().values.len(),
            depth: self.depth,
            is_decided: false,
            edges: Vec::new(),
        });
        self.targets.len() - 1
    }

    /// Makes `label` of the old function name a new target. A loop's continuing one is the next.
    pub(super) fn begin_labelled(&mut self, label: Label, carried: u32) -> usize {
        let target = self.begin_target(carried);
        self.labels[self.frame.labels + label.index()] = target;
        target
    }

    pub(super) fn leave(&mut self, target: usize, arguments: &[Value]) {
        self.write_all(arguments, self.targets[target].carried);
        if self.depth > self.targets[target].depth {
            self.outermost_exit = self.outermost_exit.min(target);
        }
        self.b.terminate(Op::Unreachable, &[]);
        let changes = self.slots.changes(self.targets[target].mark);
        self.work += changes.len() / 16;
        let terminator = InstId::new(self.b.body().insts.len() - 1);
        self.targets[target].edges.push(Edge { terminator, changes });
    }

    /// Ends the innermost target: its exits become `exit`, with the values that differ.
    pub(super) fn meet(&mut self, exit: Op) -> Meeting {
        let Some(target) = self.targets.pop() else { return Meeting::default() };
        self.slots.undo(target.mark);
        self.slots.end(target.mark);
        let (changed, table) = self.tabulate(&target.edges);
        let edges = target.edges.len();
        let mut meeting = Meeting { is_reached: edges != 0, ..Meeting::default() };
        let mut differing = Vec::new();
        for (row, &slot) in changed.iter().enumerate() {
            match self.agreed(&table[row * edges..(row + 1) * edges], target.visible) {
                Some(value) => meeting.agreed.push((slot, value)),
                None => {
                    differing.push(row * edges);
                    meeting.slots.push(slot);
                    meeting.types.push(self.b.ty(table[row * edges]));
                }
            }
        }
        let mut arguments = Vec::with_capacity(differing.len());
        for (column, edge) in target.edges.iter().enumerate() {
            arguments.clear();
            for row in &differing {
                arguments.push(table[row + column]);
            }
            self.b.complete(edge.terminator, exit, &arguments);
        }
        meeting
    }

    /// The slots that any edge changes, and for each a row of its values on all edges.
    fn tabulate(&mut self, edges: &[Edge]) -> (Vec<u32>, Vec<Value>) {
        let (mut changed, mut table) = (Vec::new(), Vec::new());
        self.rows.resize(self.rows.len().max(self.slots.len() as usize), 0);
        self.slots.search();
        for (column, edge) in edges.iter().enumerate() {
            for &(slot, value) in &edge.changes {
                if self.slots.is_new(slot) {
                    self.rows[slot as usize] = table.len();
                    changed.push(slot);
                    table.resize(table.len() + edges.len(), self.slots.get(slot).value);
                }
                table[self.rows[slot as usize] + column] = value;
            }
        }
        self.work += table.len() / 16;
        (changed, table)
    }

    /// The one value of a row, if it is visible. Undefined agrees with anything.
    fn agreed(&self, row: &[Value], visible: usize) -> Option<Value> {
        let mut agreed = row[0];
        let mut at = 1;
        while at < row.len() {
            if row[at].0 != agreed.0 && !self.b.is_undefined(row[at]) {
                if !self.b.is_undefined(agreed) {
                    return None;
                }
                agreed = row[at];
            }
            at += 1;
        }
        (agreed.is_constant() || agreed.index() < visible).then_some(agreed)
    }

    /// Goes on after a meeting, with the results or parameters that were made for it.
    pub(super) fn resume(&mut self, meeting: &Meeting, values: &[Value]) {
        if !meeting.is_reached {
            return self.b.terminate(Op::Unreachable, &[]);
        }
        for &(slot, value) in &meeting.agreed {
            self.slots.set(slot, value);
        }
        self.set_all(&meeting.slots, values);
    }

    pub(super) fn set_all(&mut self, slots: &[u32], values: &[Value]) {
        let mut at = 0;
        while at < slots.len() {
            self.slots.set(slots[at], values[at]);
            at += 1;
        }
    }

    pub(super) fn get_all(&self, slots: &[u32]) -> Vec<Value> {
        slots.iter().map(|&slot| self.slots.get(slot).value).collect()
    }

    pub(super) fn types_of(&self, values: &[Value]) -> Vec<TypeId> {
        values.iter().map(|&value| self.b.ty(value)).collect()
    }

    /// Whether the innermost target is reached, if at all, only from the end of the open block.
    pub(super) fn is_straight(&self) -> bool {
        match self.targets.last().map_or(&[][..], |target| &target.edges) {
            [] => true,
            [only] => self.b.last() == Some(only.terminator),
            _ => false,
        }
    }

    /// Ends the innermost target and the block that was opened for it: as a scope if it must be.
    pub(super) fn end_scope(&mut self) {
        if self.is_straight()
            && let Some(target) = self.targets.pop()
        {
            if !target.edges.is_empty() {
                self.b.resume();
            }
            self.b.dissolve();
            return self.slots.end(target.mark);
        }
        let (label, block) = (self.b.label(), self.b.close());
        let meeting = self.meet(Op::Exit(label));
        let results = self.b.control(Op::Scope(label, block), &[], &meeting.types);
        self.resume(&meeting, &results);
    }

    /// The slots of outer variables that may be written inside a construct.
    pub(super) fn written_in(&mut self, label: Label) -> Vec<u32> {
        let (plans, plan) = (self.plans, self.frame.plan);
        let construct = plan.constructs[label.index()];
        let (mut written, mut callees) = (Vec::new(), HashSet::default());
        let mut lists = vec![&plan.uses[construct.uses.range()]];
        self.slots.search();
        while let Some(uses) = lists.pop() {
            self.work += uses.len() / 8;
            for found in uses {
                match found.action {
                    Action::Call if callees.insert(found.part.root) => {
                        lists.push(&plans[found.part.root as usize].global_uses)
                    }
                    Action::Write | Action::WriteInside if found.depth <= construct.depth => {
                        self.add_written(found.part, &mut written)
                    }
                    _ => {}
                }
            }
        }
        written
    }

    fn add_written(&mut self, part: Part, written: &mut Vec<u32>) {
        let root = self.value(Value(part.root));
        if !is_place(root) {
            return;
        }
        let place = self.place(root);
        let (first, ty) = match place.inside {
            None if self.slots.get(place.slot).ty != place.ty => {
                (place.slot + part.offset, TypeId(part.ty))
            }
            _ => (place.slot, place.ty),
        };
        let count = self.shapes.slots(&self.b.module.types, ty);
        self.work += count as usize / 16;
        for slot in first..first + count {
            if self.is_assignable(slot) && self.slots.is_new(slot) {
                written.push(slot);
            }
        }
    }
}
