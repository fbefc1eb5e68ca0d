//! Removes the checks that cannot fail.
//!
//! Invariant: the bound of a value is the largest that any of its components can be, as an unsigned
//! 32-bit number. A signed value whose bound is at most `i32::MAX` is not negative.

use crate::hash::HashSet;
use crate::ir::{
    BlockId, Body, Constant, EntryPoint, Inst, Label, Module, Op, Operands, TypeId, Value,
};
use crate::ops::{Binary, ScalarType, Unary};
use crate::passes::rebuild::rebuild;
use spirv::{BuiltIn, GlslStd450Op as Glsl};

const ANY: u32 = u32::MAX;
const NOT_NEGATIVE: u32 = i32::MAX as u32;
/// The walks that may assume that a loop's counter stays positive.
const HOPEFUL_WALKS: u32 = 2;
/// How far a condition is taken apart.
const CONDITION_DEPTH: u32 = 4;

pub(super) fn drop_proven_checks(module: &mut Module) {
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        let Proofs { comparisons, branches } = prove(module, &module.entry_points[entry]);
        rebuild(module, function, &mut |b, visit| match visit.inst.op {
            Op::If(label, ..) if branches[label.index()] => {
                visit.arguments[0] = b.bool(true);
                None
            }
            Op::Binary(Binary::Lt) if comparisons[visit.inst.results.start as usize] => {
                Some(b.number(visit.ty, 1))
            }
            _ => None,
        });
    }
}

/// What is always true: results by value, and conditions by the label of their `If`.
struct Proofs {
    comparisons: Vec<bool>,
    branches: Vec<bool>,
}

fn prove(module: &Module, entry: &EntryPoint) -> Proofs {
    let body = &module.functions[entry.function.index()].body;
    let (values, labels) = (body.values.len(), body.label_count as usize);
    let (mut may_be_negative, mut walks) = (vec![false; values], 0);
    loop {
        let mut walk = Walk {
            module,
            body,
            entry,
            bounds: vec![ANY; values],
            less: HashSet::default(),
            undo: Vec::new(),
            joins: vec![[None, None]; labels],
            repeated: Vec::new(),
            may_be_negative,
            is_sound: true,
            proofs: Proofs { comparisons: vec![false; values], branches: vec![false; labels] },
        };
        walk.block(BlockId::ENTRY, None);
        if walk.is_sound {
            return walk.proofs;
        }
        walks += 1;
        may_be_negative =
            if walks < HOPEFUL_WALKS { walk.may_be_negative } else { vec![true; values] };
    }
}

/// What a branch has taught, and how to forget it.
enum Lesson {
    Bound(Value, u32),
    Less(Value, Value),
}

struct Walk<'a> {
    module: &'a Module,
    body: &'a Body,
    entry: &'a EntryPoint,
    bounds: Vec<u32>,
    /// The pairs of which the first is less than the second, without their signs.
    less: HashSet<(Value, Value)>,
    undo: Vec<Lesson>,
    /// For each label, the bounds of what its exits and its `Continue`s have carried so far.
    joins: Vec<[Option<Vec<u32>>; 2]>,
    /// The bounds of what the last `Repeat` carried.
    repeated: Vec<u32>,
    /// The loop counters that an earlier walk took to stay positive, wrongly.
    may_be_negative: Vec<bool>,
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

    /// The value without a change of sign.
    fn plain(&self, value: Value) -> Value {
        match self.body.definition(value) {
            Some((Op::Bitcast | Op::Convert, &[source]))
                if self.is_word(source) && self.is_word(value) =>
            {
                source
            }
            _ => value,
        }
    }

    fn bound(&self, value: Value) -> u32 {
        let value = self.plain(value);
        match self.module.as_constant(value) {
            _ if !self.is_word(value) => ANY,
            Some(&Constant::Scalar(bits)) => bits as u32,
            Some(Constant::Composite(parts)) => self.largest(parts),
            Some(_) => ANY,
            None => self.bounds[value.index()],
        }
    }

    fn largest(&self, values: &[Value]) -> u32 {
        values.iter().map(|&value| self.bound(value)).max().unwrap_or(ANY)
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
                Lesson::Bound(value, old) => self.bounds[value.index()] = old,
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
            Op::Exit(label) => self.join(label, 0, arguments),
            Op::Continue(label) => self.join(label, 1, arguments),
            Op::Repeat => self.repeated = arguments.iter().map(|&it| self.bound(it)).collect(),
            Op::Scope(..) | Op::Switch(..) => {
                self.body.blocks_of(inst.op).into_iter().for_each(|block| self.block(block, None));
            }
            _ if inst.results.count == 1 => {
                let result = Value(inst.results.start);
                self.bounds[result.index()] =
                    self.compute(inst.op, arguments, result).unwrap_or(ANY);
                self.proofs.comparisons[result.index()] = self.holds(result);
            }
            _ => {}
        }
        if let Some(bounds) = inst.op.label().and_then(|label| self.joins[label.index()][0].take())
        {
            self.bounds[inst.results.range()].copy_from_slice(&bounds);
        }
    }

    fn join(&mut self, label: Label, which: usize, values: &[Value]) {
        let mut bounds: Vec<u32> = values.iter().map(|&value| self.bound(value)).collect();
        let joined = &mut self.joins[label.index()][which];
        bounds
            .iter_mut()
            .zip(joined.iter().flatten())
            .for_each(|(new, old)| *new = (*new).max(*old));
        *joined = Some(bounds);
    }

    /// If only one arm comes back, what it knew holds from here on.
    fn branch(&mut self, label: Label, condition: Value, [then, otherwise]: [BlockId; 2]) {
        self.proofs.branches[label.index()] = self.holds(condition);
        self.block(then, Some((condition, true)));
        let from_then = self.joins[label.index()][0].take();
        self.block(otherwise, Some((condition, false)));
        let Some(from_then) = from_then else {
            return self.learn(condition, false, CONDITION_DEPTH);
        };
        match &mut self.joins[label.index()][0] {
            Some(bounds) => bounds.iter_mut().zip(from_then).for_each(|(a, b)| *a = b.max(*a)),
            empty => {
                *empty = Some(from_then);
                self.learn(condition, true, CONDITION_DEPTH);
            }
        }
    }

    /// Takes a counter that starts positive to stay so, and then sees whether it does.
    fn cycle(&mut self, label: Label, body: BlockId, continuing: BlockId, first: &[Value]) {
        let counters = self.body.block(body).parameters.range();
        for (counter, &first) in counters.clone().zip(first) {
            let is_signed = self.body.values[counter].ty == TypeId::I32;
            if is_signed && !self.may_be_negative[counter] && self.bound(first) <= NOT_NEGATIVE {
                self.bounds[counter] = NOT_NEGATIVE;
            }
        }
        self.block(body, None);
        if let Some(bounds) = self.joins[label.index()][1].take() {
            self.bounds[self.body.block(continuing).parameters.range()].copy_from_slice(&bounds);
        }
        self.repeated.clear();
        self.block(continuing, None);
        for (counter, &next) in counters.zip(&self.repeated) {
            if next > self.bounds[counter] {
                (self.may_be_negative[counter], self.is_sound) = (true, false);
            }
        }
    }

    fn holds(&self, condition: Value) -> bool {
        match self.body.definition(condition) {
            Some((Op::Core(spirv::Op::All), &[each])) => self.holds(each),
            Some((Op::Binary(Binary::Lt), &[a, b])) if self.scalar(a) == Some(ScalarType::U32) => {
                self.module.as_scalar(b).is_some_and(|limit| u64::from(self.bound(a)) < limit)
                    || self.less.contains(&(self.plain(a), self.plain(b)))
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
            (Op::Binary(Binary::And) | Op::Core(spirv::Op::All), true, _)
            | (Op::Binary(Binary::Or) | Op::Core(spirv::Op::Any), false, _) => {
                arguments.iter().for_each(|&part| self.learn(part, truth, depth - 1));
            }
            (Op::Binary(op), _, &[a, b]) => match (op, truth) {
                (Binary::Lt, true) | (Binary::Ge, false) => self.learn_order(a, b, true),
                (Binary::Gt, true) | (Binary::Le, false) => self.learn_order(b, a, true),
                (Binary::Le, true) | (Binary::Gt, false) => self.learn_order(a, b, false),
                (Binary::Ge, true) | (Binary::Lt, false) => self.learn_order(b, a, false),
                _ => {}
            },
            _ => {}
        }
    }

    fn learn_order(&mut self, low: Value, high: Value, is_strict: bool) {
        let most = match self.scalar(low) {
            Some(ScalarType::U32) => self.bound(high),
            Some(ScalarType::I32) if self.bound(low) <= NOT_NEGATIVE => {
                self.bound(high).min(NOT_NEGATIVE)
            }
            _ => return,
        };
        let (low, high) = (self.plain(low), self.plain(high));
        if !low.is_constant() {
            let old = self.bounds[low.index()];
            self.bounds[low.index()] = old.min(most.saturating_sub(is_strict.into()));
            self.undo.push(Lesson::Bound(low, old));
        }
        if is_strict && self.less.insert((low, high)) {
            self.undo.push(Lesson::Less(low, high));
        }
    }

    fn compute(&self, op: Op, arguments: &[Value], result: Value) -> Option<u32> {
        let bound = |position: usize| self.bound(arguments[position]);
        let is_positive = |position| bound(position) <= NOT_NEGATIVE;
        match op {
            _ if !self.is_word(result) => None,
            Op::Binary(op) => self.arithmetic(op, arguments[0], arguments[1]),
            Op::Convert if self.scalar(arguments[0]) == Some(ScalarType::Bool) => Some(1),
            Op::Select => Some(self.largest(&arguments[1..])),
            Op::Construct | Op::Shuffle(_) | Op::NonUniform => Some(self.largest(arguments)),
            Op::Extract(lane) => match self.body.definition(arguments[0]) {
                Some((Op::Load, &[pointer]))
                    if self.is_input(pointer, BuiltIn::LocalInvocationId) =>
                {
                    self.group_size()?.get(lane as usize)?.checked_sub(1)
                }
                _ => Some(bound(0)),
            },
            Op::Load if self.is_input(arguments[0], BuiltIn::LocalInvocationIndex) => self
                .group_size()?
                .iter()
                .try_fold(1, |all: u32, &side| all.checked_mul(side))?
                .checked_sub(1),
            Op::Glsl(Glsl::UMin) => Some(bound(0).min(bound(1))),
            Op::Glsl(Glsl::SMin) if is_positive(0) && is_positive(1) => {
                Some(bound(0).min(bound(1)))
            }
            Op::Glsl(Glsl::SMax) if is_positive(0) || is_positive(1) => {
                Some(self.largest(arguments).min(NOT_NEGATIVE))
            }
            Op::Glsl(Glsl::UClamp) => Some(bound(2)),
            Op::Glsl(Glsl::SClamp) if is_positive(1) => Some(bound(2)),
            _ => None,
        }
    }

    fn arithmetic(&self, op: Binary, left: Value, right: Value) -> Option<u32> {
        let (a, b) = (self.bound(left), self.bound(right));
        let is_unsigned = self.scalar(left) == Some(ScalarType::U32);
        let constant = self.module.as_scalar(right).map(|_| b);
        match op {
            Binary::Add => a.checked_add(b),
            Binary::Mul => a.checked_mul(b),
            Binary::Shl => a.checked_mul(1u32.checked_shl(b)?),
            Binary::And => Some(a.min(b)),
            Binary::Or | Binary::Xor => ANY.checked_shr((a | b).leading_zeros()),
            _ if !is_unsigned && a.max(b) > NOT_NEGATIVE => None,
            Binary::Shr => a.checked_shr(constant.unwrap_or(0)),
            Binary::Div => a.checked_div(constant?),
            Binary::Rem => constant?.checked_sub(1),
            _ => None,
        }
    }

    fn is_input(&self, pointer: Value, builtin: BuiltIn) -> bool {
        let Some(Constant::Global(id)) = self.module.as_constant(pointer) else { return false };
        self.module.globals[id.index()].built_in() == Some(builtin as u32)
    }

    fn group_size(&self) -> Option<&[u32]> {
        match self.entry.size_mode()? {
            Operands::Literals(sides) => Some(sides),
            _ => None,
        }
    }
}
