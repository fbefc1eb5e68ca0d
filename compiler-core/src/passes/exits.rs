//! Rewrites long exits into ones that SPIR-V allows.
//!
//! ```text
//! %r = scope 'outer {                  %r = scope 'outer {
//!   loop 'inner {                        %value, %left = loop 'inner {
//!     if %a { exit 'outer 1 }    =>        if %a { exit 'inner 1, true }
//!     if %b { exit 'inner }                if %b { exit 'inner undefined, false }
//!   }                                    }
//!   exit 'outer 2                        if %left { exit 'outer %value }
//! }                                      exit 'outer 2
//!                                      }
//! ```
//!
//! Requires: calls inlined, resources resolved.
//! Invariant: afterwards a condition is left only from its own blocks, any other `Exit` crosses
//! only conditions, and a `Continue` crosses no loop. No instruction is moved or duplicated.

use super::Context;
use crate::diagnostic::Result;
use crate::ir::{
    BlockId, Body, Constant, Hint, Inst, InstId, Label, Module, Op, Run, TypeId, Value,
};
use crate::source::Span;

/// SPIR-V's limit on constructs inside one another.
const NESTING: u32 = 1023;

pub(super) fn run(module: &mut Module, Context { diagnostics, .. }: &mut Context) -> Result<()> {
    let mut too_deep = None;
    super::change_bodies(module, &mut |module, body| {
        let mut exits =
            Exits { module, body, open: Vec::new(), renamed: Vec::new(), too_deep: None };
        exits.block(BlockId::ENTRY, 0);
        too_deep = too_deep.or(exits.too_deep);
        let renamed = exits.renamed;
        body.replace(&renamed);
    });
    let Some(span) = too_deep else { return Ok(()) };
    let text = format!(
        "control flow is nested too deeply after inlining: SPIR-V's limit is {NESTING} levels"
    );
    Err(diagnostics.error(span, text))
}

/// A terminator whose target is further out than what has been visited.
#[derive(Clone, Copy)]
struct Open {
    terminator: InstId,
    block: BlockId,
}

/// A target further out, that is reached by way of a construct's results.
struct Detour {
    op: Op,
    /// Where its flag, if it needs one, is among the results.
    flag: Option<usize>,
    arguments: Vec<Argument>,
}

#[derive(Clone, Copy)]
enum Argument {
    /// The same on every edge.
    Constant(Value),
    Result(usize),
}

struct Exits<'a> {
    module: &'a mut Module,
    body: &'a mut Body,
    open: Vec<Open>,
    renamed: Vec<(Value, Value)>,
    too_deep: Option<Span>,
}

impl Exits<'_> {
    fn block(&mut self, block: BlockId, depth: u32) {
        let old = std::mem::take(&mut self.body.blocks[block.index()].insts);
        let mut insts = Vec::with_capacity(old.len());
        for (at, &id) in old.iter().enumerate() {
            insts.push(id);
            let inst = self.body.inst(id);
            if let Op::Exit(_) | Op::Continue(_) = inst.op {
                self.open.push(Open { terminator: id, block });
            } else if inst.op.label().is_some() {
                if depth == NESTING - 1 {
                    self.too_deep = Some(inst.span);
                }
                if let Some(last) = self.construct(id, old[at + 1], depth, &mut insts) {
                    self.open.push(Open { terminator: last, block });
                    insts.push(last);
                    break;
                }
            }
        }
        self.body.blocks[block.index()].insts = insts;
    }

    /// Appends the tests that must follow the construct to `insts`. Gives a new terminator for its
    /// block if it is left only for targets further out.
    fn construct(
        &mut self,
        id: InstId,
        next: InstId,
        depth: u32,
        insts: &mut Vec<InstId>,
    ) -> Option<InstId> {
        let (op, first) = (self.body.inst(id).op, self.open.len());
        let (label, blocks) = (op.label()?, self.body.blocks_of(op));
        for &block in &blocks {
            self.block(block, depth + 1);
        }
        let (mut own, mut crossing, mut is_direct) = (Vec::new(), Vec::new(), true);
        for open in self.open.split_off(first) {
            match self.body.inst(open.terminator).op {
                Op::Exit(target) if target == label => {
                    own.push(open.terminator);
                    is_direct &= blocks.contains(&open.block);
                }
                Op::Continue(target) if target == label => {}
                Op::Continue(_) if !matches!(op, Op::Loop(..)) => self.open.push(open),
                _ => crossing.push(open),
            }
        }
        if let Op::If(..) = op {
            if is_direct {
                self.open.append(&mut crossing);
                return None;
            }
            self.wrap_in_scope(id);
        }
        if crossing.is_empty() {
            return None;
        }
        let crossing: Vec<InstId> = crossing.iter().map(|open| open.terminator).collect();
        let detours = self.reroute(id, label, &own, &crossing);
        let mut last = None;
        for detour in detours {
            let (flag, exit) = self.resume_detour(id, &detour);
            match flag {
                Some(flag) => insts.push(self.test(flag, exit)),
                None => last = Some(exit),
            }
        }
        last.inspect(|_| self.body.insts[next.index()].erase())
    }

    fn wrap_in_scope(&mut self, id: InstId) {
        let inst = *self.body.inst(id);
        let Op::If(label, then, otherwise, hint) = inst.op else { return };
        let op = Op::If(self.body.add_label(), then, otherwise, hint);
        let inner = self.body.add_inst(Inst { op, results: Run::default(), ..inst });
        let end = self.body.add_like(id, Op::Unreachable, &[]);
        let op = Op::Scope(label, self.body.add_block(vec![inner, end]));
        self.body.insts[id.index()] = Inst { op, arguments: Run::default(), ..inst };
    }

    /// Makes the crossing terminators leave the construct itself, with more results.
    fn reroute(
        &mut self,
        id: InstId,
        label: Label,
        own: &[InstId],
        crossing: &[InstId],
    ) -> Vec<Detour> {
        let old_results = self.body.inst(id).results;
        let mut types = self.body.types(old_results);
        let detours = self.plan_detours(crossing, !own.is_empty(), &mut types);
        let mut blank: Vec<Value> =
            types.iter().map(|&ty| self.module.constant(ty, Constant::Undefined)).collect();
        let [no, yes] =
            [0, 1].map(|bits| self.module.constant(TypeId::BOOL, Constant::Scalar(bits)));
        detours.iter().filter_map(|detour| detour.flag).for_each(|flag| blank[flag] = no);
        for &terminator in own.iter().chain(crossing) {
            let inst = self.body.inst(terminator);
            let (old, mut new) = (self.body.arguments(inst), blank.clone());
            match detours.iter().find(|detour| detour.op == inst.op) {
                None => new[..old.len()].copy_from_slice(old),
                Some(detour) => {
                    detour.flag.inspect(|&flag| new[flag] = yes);
                    for (argument, &value) in detour.arguments.iter().zip(old) {
                        if let Argument::Result(at) = *argument {
                            new[at] = value;
                        }
                    }
                }
            }
            let arguments = self.body.add_operands(&new);
            let inst = &mut self.body.insts[terminator.index()];
            (inst.op, inst.arguments) = (Op::Exit(label), arguments);
        }
        let results = self.body.add_results(id, &types);
        self.renamed.extend(old_results.values().zip(results.values()));
        detours
    }

    /// Groups terminators by target, and appends the types of the results that each group needs.
    fn plan_detours(
        &self,
        crossing: &[InstId],
        is_left: bool,
        types: &mut Vec<TypeId>,
    ) -> Vec<Detour> {
        let mut add = |ty| {
            types.push(ty);
            types.len() - 1
        };
        let mut detours: Vec<Detour> = Vec::new();
        for &terminator in crossing {
            let inst = self.body.inst(terminator);
            let values = self.body.arguments(inst);
            let at = detours.iter().position(|detour| detour.op == inst.op).unwrap_or_else(|| {
                let arguments = values.iter().map(|&value| Argument::Constant(value)).collect();
                detours.push(Detour { op: inst.op, flag: None, arguments });
                detours.len() - 1
            });
            for (argument, &value) in detours[at].arguments.iter_mut().zip(values) {
                if matches!(*argument, Argument::Constant(known) if known != value || !value.is_constant())
                {
                    *argument = Argument::Result(add(self.body.ty(self.module, value)));
                }
            }
        }
        // If nothing else leaves the construct, the last target is what remains.
        let tested = detours.len() - !is_left as usize;
        detours[..tested].iter_mut().for_each(|detour| detour.flag = Some(add(TypeId::BOOL)));
        detours
    }

    /// The flag of a detour, and the terminator that goes on with it after the construct.
    fn resume_detour(&mut self, id: InstId, detour: &Detour) -> (Option<Value>, InstId) {
        let first = self.body.inst(id).results.start as usize;
        let value = |argument: &Argument| match *argument {
            Argument::Constant(value) => value,
            Argument::Result(at) => Value::new(first + at),
        };
        let arguments: Vec<Value> = detour.arguments.iter().map(value).collect();
        (
            detour.flag.map(|at| Value::new(first + at)),
            self.body.add_like(id, detour.op, &arguments),
        )
    }

    /// `if (flag) exit;`
    fn test(&mut self, flag: Value, exit: InstId) -> InstId {
        let label = self.body.add_label();
        let go_on = self.body.add_like(exit, Op::Exit(label), &[]);
        let (then, otherwise) = (self.body.add_block(vec![exit]), self.body.add_block(vec![go_on]));
        self.open.push(Open { terminator: exit, block: then });
        self.body.add_like(exit, Op::If(label, then, otherwise, Hint::None), &[flag])
    }
}
