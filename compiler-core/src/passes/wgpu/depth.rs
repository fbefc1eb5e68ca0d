//! Keeps expressions shallow. naga writes a value that is used once inside its user, and WGSL
//! compilers refuse deep nesting.
//!
//! Invariant: a long chain of operations passes through a variable at regular steps.

use super::constants::hide;
use crate::ir::{Builder, Op};
use crate::passes::rebuild::Visit;

/// Each step may take several of the levels that a parser allows.
const DEEPEST: u32 = 24;

/// By value of the old function, how deep its expression is.
#[derive(Default)]
pub(super) struct Depths(Vec<u32>);

impl Depths {
    pub(super) fn limit(&mut self, b: &mut Builder, visit: &mut Visit) {
        if visit.inst.results.count != 1
            || visit.inst.op == Op::Load
            || visit.inst.op.label().is_some()
        {
            return;
        }
        self.0.resize(visit.old.values.len(), 0);
        let mut deepest = 0;
        for (old, new) in visit.old.arguments(visit.inst).iter().zip(visit.arguments.iter_mut()) {
            let depth = if old.is_constant() { 0 } else { self.0[old.index()] };
            if depth >= DEEPEST && b.ty(*new).lanes().is_some() {
                *new = hide(b, *new);
            } else {
                deepest = deepest.max(depth);
            }
        }
        self.0[visit.inst.results.start as usize] = deepest + 1;
    }
}
