//! Finds the checks that cannot fail, and what the operands of risky arithmetic can be.
//!
//! One forward walk gives each value an interval, and learns from each branch what holds in its arms:
//!
//! ```text
//! loop (%i = 0)                 %i is taken to be in 0..=MAX, which its step must confirm
//!   if %i < 4 { } else exit     %i is in 0..=3 from here on
//!   if uint(%i) < 8 { load }    this check holds
//!   repeat %i + 1               1..=4, which confirms it
//! ```
//!
//! Invariant: division and conversion count as having the results that `arithmetic` gives them.

use super::interval::{self, Interval};
use crate::hash::{HashMap, HashSet};
use crate::ir::{BlockId, Body, Constant, EntryPoint, Inst, Label, Module, Op, Value};
use crate::ops::{Binary, BuiltIn, Primop, ScalarType, Unary, fold};

/// The walks that may assume something of a loop's counters.
const HOPEFUL_WALKS: u32 = 2;
/// How far a condition is taken apart.
const CONDITION_DEPTH: u32 = 4;
/// Every minimum-precision integer holds these.
const RELAXED: Interval = Interval::new(0.0, i16::MAX as f64);

/// What is always so in one function.
pub(super) struct Proofs {
    /// By value, whether it is a comparison that holds.
    pub comparisons: Vec<bool>,
    /// By label, whether it is an `If` whose condition holds.
    pub branches: Vec<bool>,
    /// By the result of a division or a conversion of floats, its first and last operands.
    pub operands: HashMap<Value, [Interval; 2]>,
}

pub(super) fn prove(
    module: &Module,
    entry: &EntryPoint,
    function: crate::ir::FunctionId,
) -> Proofs {
    let body = &module.functions[function.index()].body;
    let (values, labels) = (body.values.len(), body.label_count as usize);
    let (mut is_erratic, mut walks) = (vec![false; values], 0);
    loop {
        let mut walk = Walk {
            module,
            body,
            entry,
            intervals: vec![Interval::ANY; values],
            less: HashSet::default(),
            undo: Vec::new(),
            joins: vec![Joins::default(); labels],
            repeated: Vec::new(),
            is_erratic,
            is_sound: true,
            proofs: Proofs {
                comparisons: vec![false; values],
                branches: vec![false; labels],
                operands: HashMap::default(),
            },
        };
        walk.block(BlockId::ENTRY, None);
        if walk.is_sound {
            return walk.proofs;
        }
        walks += 1;
        is_erratic = if walks < HOPEFUL_WALKS { walk.is_erratic } else { vec![true; values] };
    }
}

/// A component of a vector, or a scalar, whatever its sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Lane {
    value: Value,
    index: u32,
}

/// What a branch has taught, and how to forget it.
enum Lesson {
    Interval(Value, Interval),
    Less(Lane, Lane),
}

/// What the terminators that lead to one construct have carried so far.
#[derive(Clone, Default)]
struct Joins {
    exits: Option<Vec<Interval>>,
    continues: Option<Vec<Interval>>,
}

fn join(into: &mut Option<Vec<Interval>>, mut more: Vec<Interval>) {
    more.iter_mut().zip(into.iter().flatten()).for_each(|(new, old)| *new = new.join(*old));
    *into = Some(more);
}

struct Walk<'a> {
    module: &'a Module,
    body: &'a Body,
    entry: &'a EntryPoint,
    /// By value.
    intervals: Vec<Interval>,
    /// The pairs of which the first is less than the second, as unsigned numbers.
    less: HashSet<(Lane, Lane)>,
    undo: Vec<Lesson>,
    /// By label.
    joins: Vec<Joins>,
    /// What the last `Repeat` carried.
    repeated: Vec<Interval>,
    /// By value, the loop counters of which an earlier walk assumed too much.
    is_erratic: Vec<bool>,
    is_sound: bool,
    proofs: Proofs,
}

impl Walk<'_> {
    fn scalar(&self, value: Value) -> Option<ScalarType> {
        self.body.ty(self.module, value).lanes().map(|lanes| lanes.0)
    }

    fn is_word(&self, value: Value) -> bool {
        matches!(self.scalar(value), Some(ScalarType::U32 | ScalarType::I32))
    }

    /// What `value` is with the other sign, if it was cast from that.
    fn cast_from(&self, value: Value) -> Option<Value> {
        let (Op::Bitcast, &[source]) = self.body.definition(value)? else { return None };
        (self.is_word(source) && self.is_word(value)).then_some(source)
    }

    fn interval(&self, value: Value) -> Interval {
        let Some(scalar) = self.scalar(value) else { return Interval::ANY };
        match self.module.as_constant(value) {
            Some(&Constant::Scalar(bits)) => Interval::exactly(fold::to_f64(scalar, bits)),
            Some(Constant::Composite(parts)) => self.hull(parts),
            Some(_) => Interval::of(scalar),
            None => {
                let own = self.intervals[value.index()].meet(Interval::of(scalar));
                let source = self.cast_from(value).map(|source| self.interval(source));
                source.filter(|it| it.is_within(Interval::NATURAL)).map_or(own, |it| own.meet(it))
            }
        }
    }

    fn intervals(&self, values: &[Value]) -> Vec<Interval> {
        values.iter().map(|&value| self.interval(value)).collect()
    }

    fn hull(&self, values: &[Value]) -> Interval {
        let intervals = values.iter().map(|&value| self.interval(value));
        intervals.reduce(Interval::join).unwrap_or(Interval::ANY)
    }

    /// Where a component of a value comes from.
    fn lane(&self, mut value: Value, mut index: u32) -> Lane {
        loop {
            (value, index) = match self.body.definition(value) {
                Some((Op::Construct, parts)) => (parts[index as usize], 0),
                Some((Op::Shuffle(lanes), &[source])) => (source, lanes[index as usize].into()),
                Some((Op::Extract(at), &[source])) if self.scalar(source).is_some() => (source, at),
                _ => match self.cast_from(value) {
                    Some(source) => (source, index),
                    None => return Lane { value, index },
                },
            };
        }
    }

    /// The components of two values of one type, pair by pair.
    fn lane_pairs(&self, a: Value, b: Value) -> Vec<(Lane, Lane)> {
        let count = self.body.ty(self.module, a).lanes().map_or(0, |lanes| lanes.1);
        (0..count.into()).map(|index| (self.lane(a, index), self.lane(b, index))).collect()
    }

    /// Walks a block, in which a condition may be known.
    fn block(&mut self, block: BlockId, known: Option<(Value, bool)>) {
        let mark = self.undo.len();
        if let Some((condition, truth)) = known {
            self.learn(condition, truth, CONDITION_DEPTH);
        }
        for &inst in &self.body.block(block).insts {
            self.visit(self.body.inst(inst));
        }
        for lesson in self.undo.drain(mark..).rev() {
            match lesson {
                Lesson::Interval(value, old) => self.intervals[value.index()] = old,
                Lesson::Less(a, b) => _ = self.less.remove(&(a, b)),
            }
        }
    }

    fn visit(&mut self, inst: &Inst) {
        let arguments = self.body.arguments(inst);
        match inst.op {
            Op::If(label, then, otherwise, _) => {
                self.branch(label, arguments[0], [then, otherwise])
            }
            Op::Loop(label, body, continuing, _) => self.cycle(label, body, continuing, arguments),
            Op::Exit(label) => {
                let carried = self.intervals(arguments);
                join(&mut self.joins[label.index()].exits, carried);
            }
            Op::Continue(label) => {
                let carried = self.intervals(arguments);
                join(&mut self.joins[label.index()].continues, carried);
            }
            Op::Repeat => self.repeated = self.intervals(arguments),
            Op::Scope(..) | Op::Switch(..) => {
                self.body.blocks_of(inst.op).into_iter().for_each(|block| self.block(block, None));
            }
            _ if inst.results.count == 1 => self.define(inst, arguments),
            _ => {}
        }
        if let Some(carried) = inst.op.label().and_then(|it| self.joins[it.index()].exits.take()) {
            self.intervals[inst.results.range()].copy_from_slice(&carried);
        }
    }

    fn define(&mut self, inst: &Inst, arguments: &[Value]) {
        let result = Value(inst.results.start);
        let Some(scalar) = self.scalar(result) else { return };
        if super::arithmetic::is_risky(self.module, self.body, inst) {
            let operands = [arguments[0], arguments[arguments.len() - 1]];
            self.proofs.operands.insert(result, operands.map(|it| self.interval(it)));
        }
        if scalar == ScalarType::Bool {
            self.proofs.comparisons[result.index()] = self.holds(result);
        } else if scalar.size() == 4 {
            let room = if inst.flags.relaxed { RELAXED } else { Interval::of(scalar) };
            let is_rough = inst.flags.relaxed && scalar.is_float();
            let found = self.compute(inst.op, arguments, result, scalar);
            self.intervals[result.index()] =
                found.filter(|it| !is_rough && it.is_within(room)).unwrap_or(Interval::ANY);
        }
    }

    /// If only one arm comes back, what it knew holds from here on.
    fn branch(&mut self, label: Label, condition: Value, [then, otherwise]: [BlockId; 2]) {
        self.proofs.branches[label.index()] = self.holds(condition);
        self.block(then, Some((condition, true)));
        let from_then = self.joins[label.index()].exits.take();
        self.block(otherwise, Some((condition, false)));
        let Some(from_then) = from_then else {
            return self.learn(condition, false, CONDITION_DEPTH);
        };
        if self.joins[label.index()].exits.is_none() {
            self.learn(condition, true, CONDITION_DEPTH);
        }
        join(&mut self.joins[label.index()].exits, from_then);
    }

    /// Takes each counter to stay on one side of its first value, and then sees whether it does.
    fn cycle(&mut self, label: Label, body: BlockId, continuing: BlockId, first: &[Value]) {
        let counters = self.body.block(body).parameters;
        let steps = self.body.arguments(self.body.terminator(continuing));
        for ((counter, &first), &step) in counters.values().zip(first).zip(steps) {
            if self.is_word(counter) && !self.is_erratic[counter.index()] {
                let first = self.interval(first);
                self.intervals[counter.index()] = match self.descends(step) {
                    true => Interval::new(f64::NEG_INFINITY, first.high),
                    false => Interval::new(first.low.min(1.0), f64::INFINITY),
                };
            }
        }
        self.block(body, None);
        if let Some(carried) = self.joins[label.index()].continues.take() {
            let parameters = self.body.block(continuing).parameters;
            self.intervals[parameters.range()].copy_from_slice(&carried);
        }
        self.repeated.clear();
        self.block(continuing, None);
        for (counter, next) in counters.range().zip(&self.repeated) {
            if !next.is_within(self.intervals[counter]) {
                (self.is_erratic[counter], self.is_sound) = (true, false);
            }
        }
    }

    /// A guess at whether the step of a counter makes it smaller.
    fn descends(&self, step: Value) -> bool {
        match self.body.definition(step) {
            Some((Op::Binary(Binary::Add), &[_, amount])) => self.interval(amount).high < 0.0,
            other => {
                matches!(other, Some((Op::Binary(Binary::Sub | Binary::Shr | Binary::Div), _)))
            }
        }
    }

    /// Whether every component of a condition is known to be true.
    fn holds(&self, condition: Value) -> bool {
        match self.body.definition(condition) {
            Some((Op::Primop(Primop::All), &[each])) => self.holds(each),
            Some((Op::Binary(Binary::Lt), &[a, b])) if self.scalar(a) == Some(ScalarType::U32) => {
                self.interval(a).high < self.interval(b).low
                    || self.lane_pairs(a, b).iter().all(|pair| self.less.contains(pair))
            }
            _ => false,
        }
    }

    /// Takes every component of `condition` to be `truth`.
    fn learn(&mut self, condition: Value, truth: bool, depth: u32) {
        let Some((op, arguments)) = self.body.definition(condition).filter(|_| depth > 0) else {
            return;
        };
        match (op, truth, arguments) {
            (Op::Unary(Unary::Not), ..) => self.learn(arguments[0], !truth, depth - 1),
            (Op::Binary(Binary::And) | Op::Primop(Primop::All), true, _)
            | (Op::Binary(Binary::Or) | Op::Primop(Primop::Any), false, _) => {
                arguments.iter().for_each(|&part| self.learn(part, truth, depth - 1));
            }
            (Op::Binary(op), _, &[a, b]) if self.is_word(a) => match (op, truth) {
                (Binary::Lt, true) | (Binary::Ge, false) => self.learn_order(a, b, true),
                (Binary::Gt, true) | (Binary::Le, false) => self.learn_order(b, a, true),
                (Binary::Le, true) | (Binary::Gt, false) => self.learn_order(a, b, false),
                (Binary::Ge, true) | (Binary::Lt, false) => self.learn_order(b, a, false),
                (Binary::Ne, true) | (Binary::Eq, false) => self.learn_difference(a, b),
                _ => {}
            },
            _ => {}
        }
    }

    fn learn_order(&mut self, low: Value, high: Value, is_strict: bool) {
        let (below, above) = (self.interval(low), self.interval(high));
        let gap = f64::from(u8::from(is_strict));
        self.narrow(low, Interval::new(below.low, above.high - gap));
        self.narrow(high, Interval::new(below.low + gap, above.high));
        if is_strict && below.low >= 0.0 {
            for pair in self.lane_pairs(low, high) {
                if self.less.insert(pair) {
                    self.undo.push(Lesson::Less(pair.0, pair.1));
                }
            }
        }
    }

    fn learn_difference(&mut self, value: Value, other: Value) {
        let own = self.interval(value);
        if self.interval(other) == Interval::exactly(own.low) {
            self.narrow(value, Interval::new(own.low + 1.0, own.high));
        }
    }

    fn narrow(&mut self, value: Value, to: Interval) {
        let narrower = self.interval(value).meet(to);
        // An empty interval is that of code which never runs.
        if value.is_constant() || narrower.low > narrower.high {
            return;
        }
        let old = std::mem::replace(&mut self.intervals[value.index()], narrower);
        self.undo.push(Lesson::Interval(value, old));
        if let Some(source) =
            self.cast_from(value).filter(|_| narrower.is_within(Interval::NATURAL))
        {
            self.narrow(source, narrower);
        }
    }

    /// What an instruction gives, if its result were wide enough.
    fn compute(
        &self,
        op: Op,
        arguments: &[Value],
        result: Value,
        scalar: ScalarType,
    ) -> Option<Interval> {
        let x = |position: usize| self.interval(arguments[position]);
        match op {
            Op::Binary(op) if scalar.is_float() => interval::on_floats(op, x(0), x(1)),
            Op::Binary(op) => interval::on_integers(op, x(0), x(1)),
            Op::Primop(op) => interval::on_function(op, &x),
            Op::Unary(Unary::Negate) => Some(x(0).negated()),
            Op::Convert => Some(x(0).converted(self.scalar(arguments[0])?, scalar)),
            Op::Select => Some(self.hull(&arguments[1..])),
            Op::Construct | Op::Insert(_) | Op::NonUniform | Op::Chosen => {
                Some(self.hull(arguments))
            }
            Op::Extract(_) | Op::Shuffle(_) => self.of_inputs(result).or(Some(x(0))),
            Op::Load => self.of_inputs(result),
            _ => None,
        }
    }

    /// The interval of a value whose components all come from built-in inputs with known limits.
    fn of_inputs(&self, value: Value) -> Option<Interval> {
        let lanes = self.lane_pairs(value, value).into_iter().map(|pair| self.of_input(pair.0));
        lanes.collect::<Option<Vec<_>>>()?.into_iter().reduce(Interval::join)
    }

    fn of_input(&self, lane: Lane) -> Option<Interval> {
        let (Op::Load, &[pointer]) = self.body.definition(lane.value)? else { return None };
        let &Constant::Global(id) = self.module.as_constant(pointer)? else { return None };
        let below = |count: f64| Some(Interval::new(0.0, count - 1.0));
        match self.module.globals[id.index()].built_in()? {
            BuiltIn::LocalInvocationId => {
                below((*self.group_size()?.get(lane.index as usize)?).into())
            }
            BuiltIn::LocalInvocationIndex => {
                below(self.group_size()?.iter().map(|&side| f64::from(side)).product())
            }
            BuiltIn::SubgroupLocalInvocationId => below(128.0),
            BuiltIn::SubgroupSize => Some(Interval::new(1.0, 128.0)),
            // A pixel lies in its framebuffer, and none is this large.
            BuiltIn::FragCoord if lane.index < 2 => below(f64::from(1 << 30)),
            _ => None,
        }
    }

    fn group_size(&self) -> Option<[u32; 3]> {
        self.module.fixed_workgroup_size(self.entry)
    }
}
