//! Conditions, switches and scopes.
//!
//! Invariant: an arm that a constant rules out is never visited. A branch on an undefined value or
//! a specialization constant stays.

use super::Walk;
use crate::diagnostic::Result;
use crate::ir::{BlockId, Case, Hint, Inst, Label, Op, Run, Spaces};

impl Walk<'_> {
    pub(super) fn scope(&mut self, label: Label, block: BlockId, carried: u32) -> Result<()> {
        self.begin_labelled(label, carried);
        self.b.open_branch();
        self.block(block)?;
        self.end_scope();
        Ok(())
    }

    pub(super) fn branch(
        &mut self,
        inst: &Inst,
        label: Label,
        arms: [BlockId; 2],
        hint: Hint,
        carried: u32,
    ) -> Result<()> {
        let condition = self.value(self.frame.body.arguments(inst)[0]);
        if let Some(holds) = self.b.as_scalar(condition) {
            self.note_decision(label, arms);
            return self.scope(label, arms[(holds == 0) as usize], carried);
        }
        if self.is_worth_selecting(inst) {
            return self.select(condition, arms, inst.results, carried);
        }
        let target = self.begin_labelled(label, carried);
        let mut arms = arms;
        self.depth += 1;
        for arm in &mut arms {
            self.b.open_branch();
            self.block(*arm)?;
            *arm = self.b.close();
            self.slots.undo(self.targets[target].mark);
        }
        self.depth -= 1;
        let label = self.b.label();
        let meeting = self.meet(Op::Exit(label));
        self.locate(inst);
        let results =
            self.b.control(Op::If(label, arms[0], arms[1], hint), &[condition], &meeting.types);
        self.resume(&meeting, &results);
        Ok(())
    }

    /// Tells a loop that is being unrolled that its test was constant.
    fn note_decision(&mut self, own: Label, arms: [BlockId; 2]) {
        for arm in arms {
            if let Op::Exit(label) = self.frame.body.terminator(arm).op
                && label != own
            {
                let target = &mut self.targets[self.labels[self.frame.labels + label.index()]];
                target.is_decided |= target.depth == self.depth;
            }
        }
    }

    pub(super) fn switch(
        &mut self,
        inst: &Inst,
        label: Label,
        cases: &[Case],
        hint: Hint,
        carried: u32,
    ) -> Result<()> {
        let arguments = self.frame.body.arguments(inst);
        let selector = self.value(arguments[0]);
        let parameters = cases
            .first()
            .map_or(Run::default(), |case| self.frame.body.block(case.block).parameters);
        let first = self.declare_all(parameters);
        self.write_all(&arguments[1..], first);
        if let Some(chosen) = self.b.as_scalar(selector) {
            let matching = cases.iter().position(|case| case.values.contains(&chosen));
            let start = matching.or_else(|| cases.iter().position(|case| case.is_default));
            return self.chosen_cases(label, &cases[start.unwrap_or(0)..], first, carried);
        }
        let mut passed = Vec::new();
        if self.frame.plan.constructs[label.index()].goes_on {
            passed = self.written_in(label);
            passed.extend(first..self.slots.len());
        }
        let initial = self.get_all(&passed);
        let types = self.types_of(&initial);
        let target = self.begin_labelled(label, carried);
        let (mut new_cases, mut is_fallen_into) = (Vec::with_capacity(cases.len()), false);
        self.depth += 1;
        for case in cases {
            let values = self.b.open_after(&types, Spaces::NONE);
            if is_fallen_into {
                self.set_all(&passed, &values);
            }
            is_fallen_into = self.passing_block(case.block, first, first)?;
            self.b.terminate(Op::FallThrough, &self.get_all(&passed));
            new_cases.push(Case { block: self.b.close(), ..case.clone() });
            self.slots.undo(self.targets[target].mark);
        }
        self.depth -= 1;
        let label = self.b.label();
        let meeting = self.meet(Op::Exit(label));
        self.locate(inst);
        let arguments = [&[selector], &initial[..]].concat();
        let results = self.b.switch(label, hint, new_cases, &arguments, &meeting.types);
        self.resume(&meeting, &results);
        Ok(())
    }

    fn chosen_cases(
        &mut self,
        label: Label,
        cases: &[Case],
        parameters: u32,
        carried: u32,
    ) -> Result<()> {
        self.begin_labelled(label, carried);
        self.b.open_branch();
        for case in cases {
            if !self.passing_block(case.block, parameters, parameters)? {
                break;
            }
        }
        self.end_scope();
        Ok(())
    }

    /// Visits a block whose parameters are in the slots from `own` on. If it reaches its
    /// `FallThrough` or `Repeat`, puts those arguments in the slots from `next` on and gives true.
    pub(super) fn passing_block(&mut self, block: BlockId, own: u32, next: u32) -> Result<bool> {
        let body = self.frame.body;
        self.bind_all(body.block(block).parameters, own);
        self.block(block)?;
        if self.b.is_terminated() {
            return Ok(false);
        }
        self.write_all(body.arguments(body.terminator(block)), next);
        Ok(true)
    }
}
