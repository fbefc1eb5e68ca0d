//! What the walk must know of a function before it gets there: which parts of which variables stay
//! in memory, and which are written inside each loop.
//!
//! Invariant: what a call does to its pointer arguments counts as done at the call. What it does to
//! private globals stays with the callee, or long chains of calls would make the lists quadratic.

use super::shapes::Shapes;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{
    BlockId, Body, Constant, FunctionId, Inst, Module, Op, Run, Spaces, Type, TypeId, Value,
};
use crate::ops::AddressSpace;

/// A part of a variable that has slots of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    /// The number of the `Value` that points to the whole: a variable, a parameter or a global.
    pub root: u32,
    pub offset: u32,
    /// The number of its `TypeId`.
    pub ty: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Action {
    Write,
    /// A write to something inside the part.
    WriteInside,
    /// An array is indexed in a way that slots cannot follow.
    Index,
    /// An instruction needs the real pointer.
    Escape,
    /// A call of the function whose number is the part's root.
    Call,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use {
    pub part: Part,
    pub action: Action,
    /// The number of constructs around the variable's declaration.
    pub depth: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Construct {
    /// What happens inside it, in `Plan::uses`.
    pub uses: Run,
    /// The number of constructs around it.
    pub depth: u32,
    /// Whether a loop is ever continued, or a case of a switch falls through.
    pub goes_on: bool,
    /// Whether a loop is continued from inside a condition.
    pub is_cut_short: bool,
    /// The memory that may be written inside it.
    pub written: Spaces,
    /// Whether a loop's continuing block may get a dead end, which SPIR-V does not allow there.
    pub continuing_is_complex: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    pub uses: Vec<Use>,
    /// By label.
    pub constructs: Vec<Construct>,
    /// Whether it returns anywhere but at its end.
    pub returns_early: bool,
    /// Whether it may get a dead end: one of the thread, or one that is never reached.
    is_complex: bool,
    pub callees: Vec<FunctionId>,
    /// The memory that it may write.
    written: Spaces,
    /// Its uses of private globals, and its calls of functions that have any.
    pub global_uses: Vec<Use>,
    /// What it does to its parameters.
    outer_uses: Vec<Use>,
    pub variables: Variables,
}

/// The sorted uses of structs and arrays, and all escapes.
#[derive(Default)]
pub(super) struct Variables(Vec<Use>);

/// How a variable is kept.
pub(super) struct Storage<'p> {
    uses: &'p [Use],
    /// It is written once, as a whole, so there is nothing to gain by splitting it.
    pub is_whole: bool,
}

impl Variables {
    pub(super) fn storage(&self, root: Value, ty: TypeId) -> Storage<'_> {
        if self.0.is_empty() {
            return Storage { uses: &[], is_whole: true };
        }
        let uses = &self.0[self.0.partition_point(|found| found.part.root < root.0)..];
        let uses = &uses[..uses.partition_point(|found| found.part.root == root.0)];
        let mut changes = uses.iter().filter(|found| found.action != Action::Index);
        let is_whole = match (changes.next(), changes.next()) {
            (Some(only), None) => only.action == Action::Write && only.part.ty == ty.0,
            (first, _) => first.is_none(),
        };
        Storage { uses, is_whole }
    }
}

impl Storage<'_> {
    /// For what is not a variable of the source, such as the results of a construct.
    pub(super) const SPLIT: Self = Self { uses: &[], is_whole: false };

    pub(super) fn is_in_memory(&self, offset: u32, ty: TypeId) -> bool {
        if self.is_whole || self.uses.is_empty() {
            return false;
        }
        let key = |found: &Use| (found.part.offset, found.part.ty);
        let end = self.uses.partition_point(|found| key(found) <= (offset, ty.0));
        self.uses[..end]
            .last()
            .is_some_and(|last| key(last) == (offset, ty.0) && last.action >= Action::Index)
    }
}

/// Whether `value` points to a global that only its own thread sees.
pub(super) fn is_private(module: &Module, value: Value) -> bool {
    let Some(Constant::Global(global)) = module.as_constant(value) else { return false };
    let global = &module.globals[global.index()];
    global.space == AddressSpace::Private && !global.keep
}

/// What is known of a pointer into a variable.
#[derive(Clone, Copy)]
struct Pointer {
    part: Part,
    depth: u32,
    /// Whether it points to something inside the part.
    is_inside: bool,
}

pub(super) struct Planner<'a> {
    module: &'a Module,
    bodies: &'a [Body],
    shapes: &'a mut Shapes,
    diagnostics: &'a mut Diagnostics,
    is_started: Vec<bool>,
    /// By function.
    plans: Vec<Option<Plan>>,
    globals: Variables,
    /// The uses that calls have been charged with.
    inherited: usize,
}

/// The state of planning one function.
struct Survey<'a> {
    body: &'a Body,
    plan: Plan,
    /// By value, the position in `pointers` of what is known of it, plus one.
    positions: Vec<u32>,
    pointers: Vec<Pointer>,
}

impl Survey<'_> {
    fn define(&mut self, value: Value, pointer: Option<Pointer>) {
        if let Some(pointer) = pointer {
            self.pointers.push(pointer);
            self.positions.as_mut_slice()[value.index()] = self.pointers.len() as u32;
        }
    }
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        module: &'a Module,
        bodies: &'a [Body],
        shapes: &'a mut Shapes,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let plans = bodies.iter().map(|_| None).collect();
        Self {
            module,
            bodies,
            shapes,
            diagnostics,
            is_started: vec![false; bodies.len()],
            plans,
            globals: Variables::default(),
            inherited: 0,
        }
    }

    /// The plans by function, and how the private globals are kept.
    pub(super) fn finish(mut self) -> (Vec<Plan>, Variables) {
        self.globals.0.sort_unstable();
        (self.plans.into_iter().map(Option::unwrap_or_default).collect(), self.globals)
    }

    /// Plans a function and all that it calls.
    pub(super) fn plan(&mut self, function: FunctionId) -> Result<()> {
        if self.plans[function.index()].is_some() {
            return Ok(());
        }
        let body = &self.bodies[function.index()];
        if std::mem::replace(&mut self.is_started[function.index()], true) || body.blocks.is_empty()
        {
            let function = &self.module.functions[function.index()];
            let fault = if body.blocks.is_empty() { "has no body" } else { "is recursive" };
            return Err(self
                .diagnostics
                .error(function.span, format!("`{}` {fault}", function.name)));
        }
        let constructs = vec![Construct::default(); body.label_count as usize];
        let plan = Plan { constructs, ..Plan::default() };
        let mut survey =
            Survey { body, plan, positions: vec![0; body.values.len()], pointers: Vec::new() };
        let parameters = body.block(BlockId::ENTRY).parameters;
        for parameter in parameters.values() {
            survey.define(parameter, self.whole(body, parameter, 0));
        }
        self.block(&mut survey, BlockId::ENTRY, 0)?;
        self.plans[function.index()] = Some(summarize(survey.plan, parameters, &mut self.globals));
        Ok(())
    }

    fn whole(&self, body: &Body, root: Value, depth: u32) -> Option<Pointer> {
        let Type::Pointer(ty) = self.module.types.get(body.ty(self.module, root)) else {
            return None;
        };
        Some(Pointer { part: Part { root: root.0, offset: 0, ty: ty.0 }, depth, is_inside: false })
    }

    #[inline(always)]
    fn pointer(&self, survey: &Survey, value: Value) -> Option<Pointer> {
        if !value.is_constant() {
            match survey.positions.as_slice()[value.index()] {
                0 => None,
                position => Some(survey.pointers.as_slice()[position as usize - 1]),
            }
        } else if is_private(self.module, value) {
            self.whole(survey.body, value, 0)
        } else {
            None
        }
    }

    fn block(&mut self, survey: &mut Survey, block: BlockId, depth: u32) -> Result<()> {
        let body = survey.body;
        let insts = body.block(block).insts.as_slice();
        let mut at = 0;
        while at < insts.len() {
            self.visit(survey, body.inst(insts[at]), depth)?;
            at += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit(&mut self, survey: &mut Survey, inst: &Inst, depth: u32) -> Result<()> {
        let body = survey.body;
        let (arguments, result) = (body.arguments(inst), Value(inst.results.start));
        match inst.op {
            Op::Variable => survey.define(result, self.whole(body, result, depth)),
            Op::Access => {
                let pointer = self.access(survey, arguments[0], arguments[1]);
                survey.define(result, pointer);
            }
            Op::Store => self.note(survey, arguments[0], Action::Write),
            Op::Call(callee) => return self.call(survey, callee, inst),
            Op::If(..) | Op::Loop(..) | Op::Switch(..) | Op::Scope(..) => {
                self.construct(survey, inst, depth)?
            }
            Op::Continue(label) => {
                let target = &mut survey.plan.constructs[label.index()];
                target.goes_on = true;
                target.is_cut_short |= depth > target.depth + 1;
            }
            Op::Return if depth != 0 => {
                (survey.plan.returns_early, survey.plan.is_complex) = (true, true)
            }
            Op::Terminate(_) | Op::Unreachable => survey.plan.is_complex = true,
            _ => {}
        }
        survey.plan.written.add(Spaces::written_by(self.module, body, inst));
        if may_take_pointers(inst.op) {
            let mut at = 0;
            while at < arguments.len() {
                self.note(survey, arguments[at], Action::Escape);
                at += 1;
            }
        }
        Ok(())
    }

    fn construct(&mut self, survey: &mut Survey, inst: &Inst, depth: u32) -> Result<()> {
        let Some(label) = inst.op.label() else { return Ok(()) };
        let start = survey.plan.uses.len() as u32;
        let written_before = std::mem::take(&mut survey.plan.written);
        survey.plan.constructs[label.index()].depth = depth;
        for block in survey.body.blocks_of(inst.op) {
            let was_complex = std::mem::take(&mut survey.plan.is_complex);
            self.block(survey, block, depth + 1)?;
            let construct = &mut survey.plan.constructs[label.index()];
            construct.goes_on |= matches!(survey.body.terminator(block).op, Op::FallThrough);
            construct.continuing_is_complex = survey.plan.is_complex;
            survey.plan.is_complex |= was_complex;
        }
        let construct = &mut survey.plan.constructs[label.index()];
        construct.uses = Run { start, count: survey.plan.uses.len() as u32 - start };
        construct.written = survey.plan.written;
        survey.plan.written.add(written_before);
        survey.plan.is_complex |= !matches!(inst.op, Op::If(..));
        Ok(())
    }

    fn access(&mut self, survey: &mut Survey, base: Value, index: Value) -> Option<Pointer> {
        let mut pointer = self.pointer(survey, base)?;
        let types = &self.module.types;
        if !pointer.is_inside
            && let Some(index) = self.module.as_scalar(index)
            && let Some((offset, ty)) = self.shapes.part(types, TypeId(pointer.part.ty), index)
        {
            pointer.part.offset += offset;
            pointer.part.ty = ty.0;
            return Some(pointer);
        }
        if matches!(types.get(TypeId(pointer.part.ty)), Type::Array(..) | Type::Struct(_)) {
            self.record(survey, pointer, Action::Index);
        }
        Some(Pointer { is_inside: true, ..pointer })
    }

    #[inline(always)]
    fn note(&self, survey: &mut Survey, value: Value, action: Action) {
        if let Some(pointer) = self.pointer(survey, value) {
            self.record(survey, pointer, action);
        }
    }

    fn record(&self, survey: &mut Survey, pointer: Pointer, action: Action) {
        let action = match action {
            // Resources cannot be in memory, so their arrays are indexed by selection.
            Action::Index if self.module.types.is_opaque(TypeId(pointer.part.ty)) => return,
            Action::Write if pointer.is_inside => Action::WriteInside,
            _ => action,
        };
        let found = Use { part: pointer.part, action, depth: pointer.depth };
        survey.plan.uses.push(found);
        let root = survey.body.ty(self.module, Value(pointer.part.root));
        let is_simple =
            matches!(self.module.types.get(root), Type::Pointer(ty) if ty.is_scalar_or_vector());
        if !is_simple || matches!(action, Action::Escape) {
            survey.plan.variables.0.push(found);
        }
    }

    fn call(&mut self, survey: &mut Survey, callee: FunctionId, inst: &Inst) -> Result<()> {
        self.plan(callee)?;
        survey.plan.callees.push(callee);
        let Some(plan) = &self.plans[callee.index()] else { return Ok(()) };
        let first_parameter = self.bodies[callee.index()].block(BlockId::ENTRY).parameters.start;
        survey.plan.is_complex |= plan.is_complex;
        survey.plan.written.add(plan.written);
        if !plan.global_uses.is_empty() {
            let part = Part { root: callee.0, offset: 0, ty: 0 };
            survey.plan.uses.push(Use { part, action: Action::Call, depth: 0 });
        }
        self.inherited += plan.outer_uses.len();
        if self.inherited > 2 * crate::limits::INSTRUCTIONS {
            return Err(self.diagnostics.report(super::too_large(inst.span)));
        }
        for found in &plan.outer_uses {
            let root = survey.body.arguments(inst)[(found.part.root - first_parameter) as usize];
            let Some(mut pointer) = self.pointer(survey, root) else { continue };
            if !pointer.is_inside {
                pointer.part.offset += found.part.offset;
                pointer.part.ty = found.part.ty;
            }
            self.record(survey, pointer, found.action);
        }
        Ok(())
    }
}

/// Whether an argument can be a pointer that the walk does not follow.
#[inline(always)]
fn may_take_pointers(op: Op) -> bool {
    matches!(
        op,
        Op::Select
            | Op::Primop(_)
            | Op::Inline(_)
            | Op::Atomic(_)
            | Op::Attribute(_)
            | Op::NonUniform
            | Op::Bitcast
            | Op::Loop(..)
            | Op::Switch(..)
            | Op::Exit(_)
            | Op::Continue(_)
            | Op::Repeat
            | Op::FallThrough
            | Op::Return
            | Op::Terminate(_)
    )
}

fn summarize(mut plan: Plan, parameters: Run, globals: &mut Variables) -> Plan {
    globals.0.extend(plan.variables.0.iter().filter(|found| Value(found.part.root).is_constant()));
    plan.variables.0.sort_unstable();
    let mut outer = Vec::new();
    for &found in &plan.uses {
        if matches!(found.action, Action::Call) || Value(found.part.root).is_constant() {
            plan.global_uses.push(found);
        } else if found.part.root.wrapping_sub(parameters.start) < parameters.count {
            outer.push(found);
        }
    }
    outer.sort_unstable();
    for (at, &found) in outer.iter().enumerate() {
        // Two of a kind tell that there is more than one.
        if at < 2 || outer[at - 2] != found {
            plan.outer_uses.push(found);
        }
    }
    plan
}
