//! What one root reaches through its calls.
//!
//! Invariant: the work for a root grows with what it reaches, not with the module, of
//! which a library may have thousands.

use super::plan::{Plan, is_private};
use crate::ir::{Body, FunctionId, Module, Value};
use crate::ops::AddressSpace;
use crate::sort;

pub(super) struct Reach {
    /// The instructions of the functions, each counted once.
    pub insts: usize,
    /// The pointers to the private globals that they name, in order.
    pub privates: Vec<Value>,
}

pub(super) struct Reacher<'a> {
    bodies: &'a [Body],
    plans: &'a [Plan],
    /// By function, the last root that reached it.
    reached_by: Vec<Option<FunctionId>>,
    has_privates: bool,
}

impl<'a> Reacher<'a> {
    pub(super) fn new(module: &Module, bodies: &'a [Body], plans: &'a [Plan]) -> Self {
        let has_privates =
            module.globals.iter().any(|global| global.space == AddressSpace::Private);
        Self { bodies, plans, reached_by: vec![None; bodies.len()], has_privates }
    }

    pub(super) fn reach(&mut self, module: &Module, root: FunctionId) -> Reach {
        let (mut reach, mut waiting) = (Reach { insts: 0, privates: Vec::new() }, vec![root]);
        while let Some(function) = waiting.pop() {
            if self.reached_by[function.index()].replace(root) == Some(root) {
                continue;
            }
            let body = &self.bodies[function.index()];
            waiting.extend_from_slice(&self.plans[function.index()].callees);
            reach.insts += body.insts.len();
            let operands = if self.has_privates { body.operands.as_slice() } else { &[] };
            let mut at = 0;
            while at < operands.len() {
                if operands[at].is_constant() && is_private(module, operands[at]) {
                    reach.privates.push(operands[at]);
                }
                at += 1;
            }
        }
        sort::by_number(&mut reach.privates, &|pointer| pointer.0.into());
        reach.privates.dedup();
        reach
    }
}
