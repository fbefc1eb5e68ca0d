//! One forward walk that inlines calls, splits aggregates, promotes variables and private globals
//! to values, folds branches and unrolls loops, because each enables the others.
//!
//! ```text
//! function @pick |%c, %p| {                entry @main |%c| {
//!   if %c { store %p, 2 }                    %x = if %c { yield 2 } else { yield 1 }
//! }                                          store @out, %x
//! entry @main |%c| {                 =>    }
//!   %v = variable {i32, i32}
//!   %x = access %v, 0                      The walk holds the value of each member of `%v` in a slot:
//!   store %x, 1                            scalar replacement. A pointer into it is a place, which
//!   call @pick %c, %x                      leaves no instruction. Slots that differ where branches
//!   store @out, load %x                    meet become results, which are this IR's phis.
//! }
//! ```
//!
//! Invariant: afterwards only roots have bodies, and they call only roots. A variable
//! remains only for an array that is indexed at run time, or where an instruction needs a pointer.
//! No instruction moves across control flow unless it is plain arithmetic.

mod branches;
mod loops;
mod places;
mod plan;
mod reach;
mod select;
mod shapes;
mod slots;
mod targets;

use crate::Options;
use crate::diagnostic::{Diagnostic, Diagnostics, Reported, Result};
use crate::hash::HashSet;
use crate::ir::{
    BlockId, Body, Builder, Call, CallId, Constant, FunctionId, Inst, Label, Module, Op, Type,
    TypeId, Value,
};
use crate::limits;
use crate::source::Span;
use loops::Loop;
use places::{Place, is_place};
use plan::{Plan, Planner, Storage, Variables};
use reach::{Reach, Reacher};
use shapes::Shapes;
use slots::Slots;
use targets::Target;

/// Which of the loops that ask for it are unrolled. The others keep their hint for the driver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unrolling {
    /// Those of [`Self::Counted`] that count with an integer and have no `continue`.
    Plain,
    /// Those that count in equal steps, hold no loop, and are cut short only by constants. The others
    /// would grow without getting simpler. It suits a target that drops the hint.
    Counted,
    /// All whose tests are constant.
    All,
}

/// Gives whether another walk may find more to do.
pub(super) fn run(
    module: &mut Module,
    options: &Options,
    unrolling: Unrolling,
    diagnostics: &mut Diagnostics,
) -> Result<bool> {
    let bodies: Vec<Body> =
        module.functions.iter_mut().map(|function| std::mem::take(&mut function.body)).collect();
    let roots = module.roots();
    let mut shapes = Shapes::default();
    let mut planner = Planner::new(module, &bodies, &mut shapes, diagnostics);
    for &root in &roots {
        planner.plan(root)?;
    }
    let (plans, globals) = planner.finish();
    let mut may_improve = false;
    let mut reacher = Reacher::new(module, &bodies, &plans);
    let mut constants: Vec<Value> = (0..module.constants.len()).map(Value::constant).collect();
    for root in roots {
        let (calls_before, reach) = (module.calls.len(), reacher.reach(module, root));
        let mut walk =
            Walk::new(module, &bodies, &plans, root, &mut constants, &mut shapes, diagnostics);
        (walk.optimizes, walk.unrolling) = (options.optimize, unrolling);
        // In a safe shader any store may be dropped, and in a checked one each load is reported.
        walk.b.folds_indices = true;
        walk.b.tracks_memory = options.optimize && !options.is_safe();
        walk.b.buffer_stores_may_drop = options.is_guarded() || options.robust_device;
        let mut body = walk.function(&reach, &globals)?;
        // The plan cannot know which indices inlining and unrolling make constant.
        let has_expanded = walk.has_unrolled || walk.b.module.calls.len() > calls_before;
        may_improve |= walk.may_improve || walk.has_memory && has_expanded;
        let precise = walk.precise;
        super::precise::spread(module, &mut body, precise);
        module.functions[root.index()].body = body;
    }
    Ok(may_improve)
}

fn too_large(span: Span) -> Diagnostic {
    let text = format!(
        "the shader is too large after inlining and unrolling: the limit is {} instructions",
        limits::INSTRUCTIONS
    );
    Diagnostic::error(span, text)
}

/// The function that is being visited.
#[derive(Clone, Copy)]
struct Frame<'a> {
    function: FunctionId,
    body: &'a Body,
    plan: &'a Plan,
    call: CallId,
    /// Where its part of `Walk::values` and of `Walk::labels` starts.
    values: usize,
    labels: usize,
    /// The target of a return, if it has more than the one at its end.
    returns: Option<usize>,
}

struct Walk<'a> {
    b: Builder<'a>,
    bodies: &'a [Body],
    plans: &'a [Plan],
    shapes: &'a mut Shapes,
    diagnostics: &'a mut Diagnostics,
    frame: Frame<'a>,
    /// The new value or place for each old value of each function that is being visited.
    values: Vec<Value>,
    /// Likewise for the old constants, of which the private globals become places.
    constants: &'a mut [Value],
    /// The target for each old label of each function that is being visited.
    labels: Vec<usize>,
    slots: Slots,
    places: Vec<Place>,
    targets: Vec<Target>,
    /// The number of run-time conditions and loops around the open block.
    depth: u32,
    /// The calls of [`Self::block`] that are on the stack, and how many it has room for.
    open_blocks: u32,
    most_open_blocks: u32,
    /// The loops that could not be unrolled.
    kept_loops: HashSet<(FunctionId, Label)>,
    /// The new values that were assigned to something precise.
    precise: Vec<Value>,
    /// The instructions and slots that have been visited.
    work: usize,
    /// The outermost target that a run-time condition has led to in the loop that is being unrolled.
    /// Zero after a loop that stays, or an end of the thread.
    outermost_exit: usize,
    unrolling: Unrolling,
    optimizes: bool,
    has_memory: bool,
    has_unrolled: bool,
    may_improve: bool,
    arguments: Vec<Value>,
    rows: Vec<usize>,
}

impl<'a> Walk<'a> {
    fn new(
        module: &'a mut Module,
        bodies: &'a [Body],
        plans: &'a [Plan],
        function: FunctionId,
        constants: &'a mut [Value],
        shapes: &'a mut Shapes,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let (body, plan) = (&bodies[function.index()], &plans[function.index()]);
        Self {
            constants,
            b: Builder::new(module),
            bodies,
            plans,
            shapes,
            diagnostics,
            frame: Frame {
                function,
                body,
                plan,
                call: CallId::NONE,
                values: 0,
                labels: 0,
                returns: None,
            },
            values: vec![Value(0); body.values.len()],
            labels: vec![0; body.label_count as usize],
            slots: Slots::default(),
            places: Vec::new(),
            targets: Vec::new(),
            depth: 0,
            open_blocks: 0,
            most_open_blocks: limits::inlined_depth(),
            kept_loops: HashSet::default(),
            precise: Vec::new(),
            work: 0,
            outermost_exit: 0,
            unrolling: Unrolling::Plain,
            optimizes: false,
            has_memory: false,
            has_unrolled: false,
            may_improve: false,
            arguments: Vec::new(),
            rows: Vec::new(),
        }
    }

    fn function(&mut self, reach: &Reach, globals: &Variables) -> Result<Body> {
        let parameters = self.frame.body.block(BlockId::ENTRY).parameters;
        let values = self.b.start(&self.frame.body.types(parameters));
        self.values[parameters.range()].copy_from_slice(&values);
        self.b.reserve(reach.insts);
        for &pointer in &reach.privates {
            if let Some(index) = pointer.as_constant()
                && let Constant::Global(global) = self.b.module.constants[index].1
            {
                let global = &self.b.module.globals[global.index()];
                (self.b.span, self.b.flags.precise) = (global.span, global.precise);
                self.constants[index] = self.variable(globals, pointer, global.ty);
            }
        }
        self.block(BlockId::ENTRY)?;
        Ok(self.b.finish())
    }

    /// The new value or place for an old value.
    #[inline(always)]
    fn value(&self, old: Value) -> Value {
        match old.as_constant() {
            Some(index) => self.constants[index],
            None => self.values.as_slice()[self.frame.values + old.index()],
        }
    }

    /// The new value for an old value, which is never a place.
    #[inline(always)]
    fn real_value(&self, old: Value) -> Value {
        let value = self.value(old);
        if is_place(value) { self.real_pointer(value) } else { value }
    }

    /// Makes what is built next come from `inst`.
    #[inline(always)]
    fn locate(&mut self, inst: &Inst) {
        (self.b.span, self.b.flags) = (inst.span, inst.flags);
        if self.frame.call.0 != CallId::NONE.0 {
            self.b.flags.call = self.frame.call;
        }
    }

    /// Stops short of a terminator that only the block's owner can handle.
    fn block(&mut self, block: BlockId) -> Result<()> {
        let (body, slots) = (self.frame.body, self.slots.len());
        let insts = body.block(block).insts.as_slice();
        let mut at = 0;
        self.open_blocks += 1;
        while at < insts.len() && !self.b.is_terminated() {
            let inst = body.inst(insts[at]);
            self.work += 1;
            if self.work > 2 * limits::INSTRUCTIONS
                || self.b.body().insts.len() > limits::INSTRUCTIONS
                || self.open_blocks > self.most_open_blocks
            {
                return Err(self.give_up(inst));
            }
            self.visit(inst)?;
            at += 1;
        }
        self.open_blocks -= 1;
        self.slots.free_from(slots);
        Ok(())
    }

    fn give_up(&mut self, inst: &Inst) -> Reported {
        let function = &self.b.module.functions[self.frame.function.index()];
        let span = if inst.span == Span::NONE { function.span } else { inst.span };
        let limit = self.most_open_blocks;
        let error = match self.open_blocks > limit {
            true => Diagnostic::error(
                span,
                format!("calls and branches nest deeper than the limit of {limit}"),
            ),
            false => too_large(span),
        };
        let error = super::with_calls(error, self.b.module, self.frame.call);
        self.diagnostics.report(error)
    }

    fn visit(&mut self, inst: &'a Inst) -> Result<()> {
        self.locate(inst);
        let body = self.frame.body;
        let arguments = body.arguments(inst);
        let value = match inst.op {
            Op::Variable => match self.b.module.types.get(body.result_type(inst)) {
                Type::Pointer(ty) => {
                    self.variable(&self.frame.plan.variables, Value(inst.results.start), ty)
                }
                _ => return Ok(()),
            },
            Op::Load if is_place(self.value(arguments[0])) => self.load(self.value(arguments[0])),
            Op::Access => match (self.value(arguments[0]), self.value(arguments[1])) {
                (base, index) if is_place(base) => self.access(base, index),
                (base, index) => self.b.op(Op::Access, body.result_type(inst), &[base, index]),
            },
            Op::Store if is_place(self.value(arguments[0])) => {
                // No other thread sees a place.
                let value = match self.b.definition(self.value(arguments[1])) {
                    Some((Op::Changed, &[new, _])) => new,
                    _ => self.value(arguments[1]),
                };
                return self.store(self.value(arguments[0]), value);
            }
            Op::Note(_) if arguments.iter().any(|&old| is_place(self.value(old))) => return Ok(()),
            Op::Call(callee) if !self.b.module.functions[callee.index()].is_root => {
                self.call(inst, callee)?
            }
            Op::If(..) | Op::Loop(..) | Op::Switch(..) | Op::Scope(..) => {
                return self.construct(inst);
            }
            op if op.is_terminator() => {
                self.terminator(op, arguments);
                return Ok(());
            }
            op => {
                self.map_arguments(arguments);
                self.b.op(op, body.result_type(inst), &self.arguments)
            }
        };
        if inst.results.count != 0 {
            self.values.as_mut_slice()[self.frame.values + inst.results.start as usize] = value;
            if inst.flags.precise && !is_place(value) {
                self.precise.push(value);
            }
        }
        Ok(())
    }

    fn map_arguments(&mut self, arguments: &[Value]) {
        self.arguments.clear();
        let mut at = 0;
        while at < arguments.len() {
            self.arguments.push(self.real_value(arguments[at]));
            at += 1;
        }
    }

    fn terminator(&mut self, op: Op, arguments: &[Value]) {
        let target = match op {
            Op::Exit(label) => self.labels[self.frame.labels + label.index()],
            Op::Continue(label) => self.labels[self.frame.labels + label.index()] + 1,
            Op::Repeat | Op::FallThrough => return,
            Op::Return if self.frame.call != CallId::NONE => match self.frame.returns {
                Some(target) => target,
                None => return,
            },
            _ => {
                self.outermost_exit = if op == Op::Unreachable { self.outermost_exit } else { 0 };
                self.map_arguments(arguments);
                return self.b.terminate(op, &self.arguments);
            }
        };
        self.leave(target, arguments);
    }

    fn construct(&mut self, inst: &'a Inst) -> Result<()> {
        self.b.flags.precise = false;
        let results = self.declare_all(inst.results);
        match inst.op {
            Op::If(label, then, otherwise, hint) => {
                self.branch(inst, label, [then, otherwise], hint, results)?
            }
            Op::Loop(label, body, continuing, hint) => {
                self.visit_loop(Loop { inst, label, body, continuing, hint, results })?;
            }
            Op::Switch(label, cases, hint) => {
                self.switch(inst, label, &self.frame.body.switches[cases.index()], hint, results)?;
            }
            Op::Scope(label, block) => self.scope(label, block, results)?,
            _ => {}
        }
        if !self.b.is_terminated() {
            self.bind_all(inst.results, results);
            if inst.flags.precise {
                self.precise
                    .extend_from_slice(&self.values[self.frame.values..][inst.results.range()]);
            }
        }
        self.slots.free_from(results);
        Ok(())
    }

    fn call(&mut self, inst: &Inst, function: FunctionId) -> Result<Value> {
        let (caller, ty) = (self.frame, self.frame.body.result_type(inst));
        let (body, plan) = (&self.bodies[function.index()], &self.plans[function.index()]);
        self.b.module.calls.push(Call { function, site: inst.span, caller: caller.call });
        let call = CallId::new(self.b.module.calls.len());
        let (values, labels) = (self.values.len(), self.labels.len());
        self.work += body.values.len() / 64;
        self.values.resize(values + body.values.len(), Value(0));
        self.labels.resize(labels + body.label_count as usize, 0);
        let first = values + body.block(BlockId::ENTRY).parameters.start as usize;
        for (at, &argument) in caller.body.arguments(inst).iter().enumerate() {
            self.values[first + at] = self.value(argument);
        }
        self.frame = Frame { function, body, plan, call, values, labels, returns: None };
        let result =
            if plan.returns_early { self.scoped_body(inst, ty) } else { self.straight_body(ty) };
        self.frame = caller;
        self.values.truncate(values);
        self.labels.truncate(labels);
        result
    }

    fn straight_body(&mut self, ty: TypeId) -> Result<Value> {
        self.block(BlockId::ENTRY)?;
        Ok(match self.frame.body.arguments(self.frame.body.terminator(BlockId::ENTRY)) {
            &[result] if !self.b.is_terminated() => self.real_value(result),
            _ => self.b.undefined(ty),
        })
    }

    fn scoped_body(&mut self, call: &Inst, ty: TypeId) -> Result<Value> {
        let (slot, flags) = (self.slots.len(), self.b.flags);
        self.declare(ty, slot, &Storage::SPLIT);
        self.frame.returns = Some(self.begin_target(slot));
        self.b.open_branch();
        self.block(BlockId::ENTRY)?;
        (self.b.span, self.b.flags) = (call.span, flags);
        self.end_scope();
        let result = self.read(slot, ty);
        self.slots.free_from(slot);
        Ok(result)
    }
}
