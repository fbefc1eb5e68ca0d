//! Keeps the indices that Vulkan wants uniform from varying, where HLSL asks no such thing.
//!
//! ```text
//! %t = load @thread_id                       varies, as each thread has its own
//! %i = if %t < 3 { yield 0 } else { yield 1 }    varies, as threads get here by different ways
//! %g = load @group_id                        is uniform
//! chosen %i  =>  non_uniform %i
//! chosen %g  =>  %g
//! ```
//!
//! Requires: resources resolved, and no pass after this one promotes variables.
//! Invariant: afterwards there is no `Op::Chosen`, and an array in the push constants is indexed only
//! by dynamically uniform values. The analysis may call a uniform value varying, never the reverse.

use super::flow::{Flow, Way};
use super::rebuild::rebuild;
use crate::ir::{Body, Builder, Constant, Inst, InstId, Module, Op, Root, Spaces, Type, Value};
use crate::ops::{AddressSpace, BuiltIn, Effect};

/// If more values still come to vary after so many walks, all are taken to.
const WALKS: u32 = 16;

/// The inputs that are the same for a whole draw, or for a whole group.
const UNIFORM_INPUTS: [BuiltIn; 5] = [
    BuiltIn::BaseVertex,
    BuiltIn::BaseInstance,
    BuiltIn::DrawIndex,
    BuiltIn::WorkgroupId,
    BuiltIn::NumWorkgroups,
];

pub(super) fn run(module: &mut Module) {
    let has_push_constants = module.globals.iter().any(|it| it.space == AddressSpace::PushConstant);
    for function in module.roots() {
        let body = &module.functions[function.index()].body;
        let matters = |inst: &Inst| match inst.op {
            Op::Access if has_push_constants => indexes_push_constants(module, body, inst),
            op => matches!(op, Op::Chosen),
        };
        if !body.insts.iter().any(matters) {
            continue;
        }
        let varying = analyze(module, body);
        let varies = |value: Value| varying.get(value.index()) == Some(&true);
        rebuild(module, function, &mut |b, visit| {
            let old = visit.old.arguments(visit.inst);
            match (visit.inst.op, &*visit.arguments) {
                (Op::Chosen, &[index]) if varies(old[0]) => {
                    Some(b.op(Op::NonUniform, visit.ty, &[index]))
                }
                (Op::Chosen, &[index]) => Some(index),
                (Op::Access, &[array, index]) if varies(old[1]) && is_pushed_array(b, array) => {
                    let (copy, value) = (b.variable(b.pointee(array)), b.load(array));
                    b.store(copy, value);
                    Some(b.access(copy, index))
                }
                _ => None,
            }
        });
    }
}

fn is_pushed(module: &Module, body: &Body, pointer: Value) -> bool {
    matches!(body.root(module, pointer), Root::Global(id) if module.globals[id.index()].space == AddressSpace::PushConstant)
}

fn indexes_push_constants(module: &Module, body: &Body, access: &Inst) -> bool {
    let arguments = body.arguments(access);
    !arguments[1].is_constant() && is_pushed(module, body, arguments[0])
}

fn is_pushed_array(b: &Builder, pointer: Value) -> bool {
    matches!(b.module.types.get(b.pointee(pointer)), Type::Array(..))
        && is_pushed(b.module, b.body(), pointer)
}

/// By value, whether threads that compute it together may get different results.
fn analyze(module: &Module, body: &Body) -> Vec<bool> {
    let flow = Flow::new(module, body);
    let mut analysis =
        Analysis { module, body, flow: &flow, varying: vec![false; body.values.len()] };
    for _ in 0..WALKS {
        let mut has_changed = false;
        for value in (0..body.values.len()).map(Value::new) {
            if !analysis.varying[value.index()] && analysis.comes_to_vary(value) {
                analysis.varying[value.index()] = true;
                has_changed = true;
            }
        }
        if !has_changed {
            return analysis.varying;
        }
    }
    vec![true; body.values.len()]
}

struct Analysis<'a> {
    module: &'a Module,
    body: &'a Body,
    flow: &'a Flow,
    varying: Vec<bool>,
}

impl Analysis<'_> {
    fn any_varies(&self, values: &[Value]) -> bool {
        values.iter().any(|value| self.varying.get(value.index()) == Some(&true))
    }

    fn comes_to_vary(&self, value: Value) -> bool {
        if let Some(join) = self.flow.join(self.body, value) {
            let mut inputs = Vec::new();
            self.flow.inputs(self.body, join, &mut inputs);
            // All threads that repeat a loop come from its one continuing block.
            let repeats =
                join.way == Way::Pass && matches!(self.body.inst(join.construct).op, Op::Loop(..));
            let mut ways = self.flow.terminators(join.label, join.way);
            return self.any_varies(&inputs)
                || !repeats && ways.any(|way| self.is_divergent(way, join.construct));
        }
        let Some(inst) = self.body.values[value.index()].definition else { return true };
        let inst = self.body.inst(inst);
        self.is_source(inst) || self.any_varies(self.body.arguments(inst))
    }

    /// Whether only some of the threads that enter `construct` may reach `inner` together.
    fn is_divergent(&self, mut inner: InstId, construct: InstId) -> bool {
        while let Some(outer) = self.flow.parent(inner).filter(|_| inner != construct) {
            let inst = self.body.inst(outer);
            if matches!(inst.op, Op::If(..) | Op::Switch(..))
                && self.any_varies(&self.body.arguments(inst)[..1])
            {
                return true;
            }
            inner = outer;
        }
        false
    }

    /// Whether an instruction may vary though its operands do not.
    fn is_source(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::Load => {
                let pointer = self.body.arguments(inst)[0];
                !Spaces::read_by(self.module, self.body, inst).is_empty() || self.is_own(pointer)
            }
            Op::NonUniform | Op::Inline(_) => true,
            op => op.effect(self.module) != Effect::Pure,
        }
    }

    /// Whether each thread has its own of what a pointer to constant memory points to.
    fn is_own(&self, mut pointer: Value) -> bool {
        while let Some((Op::Access, &[whole, _])) = self.body.definition(pointer) {
            pointer = whole;
        }
        let Some(Constant::Global(id)) = self.module.as_constant(pointer) else { return false };
        let global = &self.module.globals[id.index()];
        global.space != AddressSpace::PushConstant
            && !UNIFORM_INPUTS.iter().any(|&input| global.built_in() == Some(input))
    }
}
