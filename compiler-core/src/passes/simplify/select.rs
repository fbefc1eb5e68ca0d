//! Turns a condition with little in its arms into selections.
//!
//! Invariant: only instructions that are harmless for any operands run unconditionally.

use super::Walk;
use crate::diagnostic::Result;
use crate::ir::{BlockId, Hint, Inst, Op, Run, Value};
use crate::ops::{Binary, Primop};

/// The most arithmetic that is done in vain to save a branch.
const SPECULATED: u32 = 8;
/// The most instructions that are looked at to decide.
const INSPECTED: u32 = 64;

/// What is left of the two limits.
struct Allowance {
    speculated: u32,
    inspected: u32,
}

/// What an instruction costs, if it may run unconditionally.
fn cost(op: Op, is_float: bool) -> Option<u32> {
    use Primop::*;
    match op {
        Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Bitcast => Some(0),
        Op::Binary(Binary::Div | Binary::Rem) => is_float.then_some(3),
        Op::Unary(_) | Op::Binary(_) | Op::Select | Op::Convert => Some(1),
        Op::Primop(Dot | Any | All | Abs | Floor | Ceil | Fract | Mix | Fma) => Some(1),
        Op::Primop(Min | Max | Clamp | FiniteMin | FiniteMax | FiniteClamp) => Some(1),
        _ => None,
    }
}

impl Walk<'_> {
    pub(super) fn is_worth_selecting(&self, inst: &Inst) -> bool {
        let mut allowance = Allowance { speculated: SPECULATED, inspected: INSPECTED };
        self.optimizes && self.spend_on_branch(inst, &mut allowance).is_some()
    }

    fn spend_on_branch(&self, inst: &Inst, allowance: &mut Allowance) -> Option<()> {
        let Op::If(label, then, otherwise, Hint::None | Hint::Flatten) = inst.op else {
            return None;
        };
        let body = self.frame.body;
        let is_simple = |value: Value| body.values[value.index()].ty.is_scalar_or_vector();
        if !inst.results.values().all(is_simple) {
            return None;
        }
        for arm in [then, otherwise] {
            for &inst in &body.block(arm).insts {
                allowance.inspected = allowance.inspected.checked_sub(1)?;
                let inst = body.inst(inst);
                match inst.op {
                    Op::Exit(target) if target == label => {}
                    Op::If(..) => self.spend_on_branch(inst, allowance)?,
                    op => {
                        let is_float = body.result_type(inst).lanes()?.0.is_float();
                        allowance.speculated =
                            allowance.speculated.checked_sub(cost(op, is_float)?)?;
                    }
                }
            }
        }
        Some(())
    }

    pub(super) fn select(
        &mut self,
        condition: Value,
        arms: [BlockId; 2],
        results: Run,
        carried: u32,
    ) -> Result<()> {
        let (body, span, flags) = (self.frame.body, self.b.span, self.b.flags);
        for arm in arms {
            let insts = &body.block(arm).insts;
            for &inst in &insts[..insts.len() - 1] {
                self.visit(body.inst(inst))?;
            }
        }
        (self.b.span, self.b.flags) = (span, flags);
        let [then, otherwise] = arms.map(|arm| body.arguments(body.terminator(arm)));
        for at in 0..results.count as usize {
            let chosen = self.b.select(condition, self.value(then[at]), self.value(otherwise[at]));
            self.slots.set(carried + at as u32, chosen);
        }
        Ok(())
    }
}
