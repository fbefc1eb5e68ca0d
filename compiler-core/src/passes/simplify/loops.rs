//! Loops, kept or unrolled.
//!
//! Invariant: a loop is unrolled only if constants decide its test in every iteration; an attempt
//! that fails leaves no trace. No dead end is left in a continuing block.

use super::{Unrolling, Walk};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BlockId, CallId, Checkpoint, Hint, Inst, Label, Op, Spaces, Value};
use crate::limits;
use crate::ops::{Binary, fold};

/// A loop of the old function.
#[derive(Clone, Copy)]
pub(super) struct Loop<'a> {
    pub inst: &'a Inst,
    pub label: Label,
    pub body: BlockId,
    pub continuing: BlockId,
    pub hint: Hint,
    /// The first slot of its results.
    pub results: u32,
}

impl Walk<'_> {
    pub(super) fn visit_loop(&mut self, old: Loop) -> Result<()> {
        let parameters = self.declare_all(self.frame.body.block(old.body).parameters);
        self.write_all(self.frame.body.arguments(old.inst), parameters);
        let key = (self.frame.function, old.label);
        let construct = self.frame.plan.constructs[old.label.index()];
        let is_wanted = old.hint == Hint::Flatten
            && !(construct.is_cut_short && self.unrolling == Unrolling::Plain);
        if !construct.goes_on {
            return self.unroll(old, parameters).map(drop);
        } else if is_wanted && self.kept_loops.contains(&key) {
            // Trying again for each call or outer iteration could take exponential time.
            self.may_improve |= self.frame.call != CallId::NONE
                || self.has_unrolled && self.unrolling == Unrolling::All;
        } else if is_wanted {
            if self.unroll(old, parameters)? {
                self.has_unrolled = true;
                return Ok(());
            }
            self.kept_loops.insert(key);
        }
        self.keep(old, parameters)
    }

    /// Visits the body, and leaves its continuing target and a block for it open. Gives the first
    /// slot of the continuing block's parameters.
    fn iteration(&mut self, old: Loop, parameters: u32) -> Result<u32> {
        self.bind_all(self.frame.body.block(old.body).parameters, parameters);
        let passed = self.declare_all(self.frame.body.block(old.continuing).parameters);
        self.begin_target(passed);
        self.b.open_branch();
        self.block(old.body)?;
        self.locate(old.inst);
        Ok(passed)
    }

    /// Gives whether the loop could be unrolled.
    fn unroll(&mut self, old: Loop, parameters: u32) -> Result<bool> {
        let (checkpoint, first_inst) = (self.b.checkpoint(), self.b.body().insts.len());
        let mut counters = self.written_in(old.label);
        counters.extend(parameters..self.slots.len());
        let mut history = Vec::new();
        let target = self.begin_labelled(old.label, old.results);
        self.b.open_branch();
        let exit_before = std::mem::replace(&mut self.outermost_exit, usize::MAX);
        for count in 0..=limits::UNROLLED_ITERATIONS {
            let passed = self.iteration(old, parameters)?;
            self.end_scope();
            if self.b.is_terminated() || !self.passing_block(old.continuing, passed, parameters)? {
                self.end_scope();
                self.outermost_exit = self.outermost_exit.min(exit_before);
                return Ok(true);
            }
            self.slots.free_from(passed);
            if history.len() < 3 {
                history.push(self.get_all(&counters));
            }
            let is_regular =
                self.outermost_exit > target + 1 && (count != 2 || self.counts_evenly(&history));
            let is_decided = std::mem::take(&mut self.targets[target].is_decided);
            if !is_decided || !is_regular && self.unrolling != Unrolling::All {
                break;
            } else if count == limits::UNROLLED_ITERATIONS && self.targets[target].edges.is_empty()
            {
                let text = format!("cannot unroll this loop: the limit is {count} iterations");
                let error = Diagnostic::error(old.inst.span, text)
                    .help("remove `[unroll]`, or make the loop shorter");
                return Err(self.diagnostics.report(error));
            }
        }
        self.abandon(target, checkpoint, first_inst);
        Ok(false)
    }

    /// Whether a counter has changed by equal steps over three iterations.
    fn counts_evenly(&self, history: &[Vec<Value>]) -> bool {
        let step = |at: usize, from: usize| {
            let (scalar, _) = self.b.ty(history[from][at]).lanes()?;
            if scalar.is_float() && self.unrolling == Unrolling::Plain {
                return None;
            }
            let [before, after] =
                [from, from + 1].map(|iteration| self.b.as_scalar(history[iteration][at]));
            fold::binary(Binary::Sub, scalar, after?, before?).filter(|&step| step != 0)
        };
        (0..history[0].len()).any(|at| step(at, 0).is_some() && step(at, 0) == step(at, 1))
    }

    /// Takes back an attempt to unroll.
    fn abandon(&mut self, target: usize, checkpoint: Checkpoint, first_inst: usize) {
        let mark = self.targets[target].mark;
        self.targets.truncate(target);
        self.slots.undo(mark);
        self.slots.end(mark);
        for outer in &mut self.targets {
            while outer.edges.pop_if(|edge| edge.terminator.index() >= first_inst).is_some() {}
        }
        self.b.dissolve();
        self.b.roll_back(checkpoint);
    }

    /// The slots of the parameters that an iteration may change.
    fn changing_parameters(&mut self, old: Loop, mut slot: u32) -> Vec<u32> {
        let body = self.frame.body;
        let repeated = body.arguments(body.terminator(old.continuing));
        let mut changing = Vec::new();
        for (at, parameter) in body.block(old.body).parameters.values().enumerate() {
            let end =
                slot + self.shapes.slots(&self.b.module.types, body.values[parameter.index()].ty);
            if repeated
                .get(at)
                .is_some_and(|&next| next != parameter && next != body.arguments(old.inst)[at])
            {
                changing.extend(slot..end);
            }
            slot = end;
        }
        changing
    }

    fn keep(&mut self, old: Loop, parameters: u32) -> Result<()> {
        self.outermost_exit = 0;
        let mut carried = self.written_in(old.label);
        carried.append(&mut self.changing_parameters(old, parameters));
        let initial = self.get_all(&carried);
        let label = self.b.label();
        self.begin_labelled(old.label, old.results);
        self.depth += 1;
        let construct = self.frame.plan.constructs[old.label.index()];
        let current = self.b.open_after(&self.types_of(&initial), construct.written);
        self.set_all(&carried, &current);
        let passed = self.iteration(old, parameters)?;
        let is_inline = self.is_straight() || construct.continuing_is_complex;
        if is_inline {
            // As part of the body, the continuing code sees the body's values.
            self.end_scope();
            self.continue_inline(old, passed, parameters, &carried, &current)?;
        } else {
            self.b.dissolve();
        }
        let body = self.b.close();
        let meeting = self.meet(Op::Continue(label));
        let values = self.b.open_after(&meeting.types, Spaces::NONE);
        self.resume(&meeting, &values);
        if !is_inline {
            self.passing_block(old.continuing, passed, parameters)?;
        }
        let next = self.get_all(&carried);
        let is_idle = |at: usize| next[at] == current[at] || next[at] == initial[at];
        self.may_improve |= self.b.is_terminated() || (0..next.len()).any(is_idle);
        self.locate(old.inst);
        self.b.terminate(Op::Repeat, &next);
        let continuing = self.b.close();
        self.depth -= 1;
        let meeting = self.meet(Op::Exit(label));
        let results =
            self.b.control(Op::Loop(label, body, continuing, old.hint), &initial, &meeting.types);
        self.resume(&meeting, &results);
        Ok(())
    }

    /// Ends the body with the continuing code, and with the one edge to a new target that has seen
    /// the slots in `carried` as `current`.
    fn continue_inline(
        &mut self,
        old: Loop,
        passed: u32,
        parameters: u32,
        carried: &[u32],
        current: &[Value],
    ) -> Result<()> {
        let goes_on =
            !self.b.is_terminated() && self.passing_block(old.continuing, passed, parameters)?;
        let next = self.get_all(carried);
        self.set_all(carried, current);
        let exit = self.targets.len() - 1;
        let target = self.begin_target(passed);
        self.targets[target].visible = self.targets[exit].visible + current.len();
        if goes_on {
            self.set_all(carried, &next);
            self.leave(target, &[]);
        }
        Ok(())
    }
}
