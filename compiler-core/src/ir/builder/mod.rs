//! Builds functions, folding constants, simplifying and merging duplicates on the way.
//!
//! Invariant: a value that it returns is visible in the open block, and values are numbered in the
//! order of their making. What is added to a terminated block is dropped and gives undefined.

mod arithmetic;
mod composite;
mod constants;
mod control;
mod known;
mod memory;
mod merge;
mod primops;
mod resources;

pub(crate) use control::Checkpoint;
pub(crate) use memory::Spaces;

use super::{
    Barrier, Block, BlockId, Body, Flags, ImageOp, Inst, InstId, Module, Op, Run, Type, TypeId,
    Value, ValueInfo,
};
use crate::ops::Primop;
use crate::source::Span;

/// The instructions that every function has room for from the start.
const SMALL_FUNCTION: usize = 16;

/// A block that is being filled.
#[derive(Clone, Copy)]
struct Frame {
    parameters: Run,
    /// Where its instructions start in `Builder::pending`.
    start: usize,
    /// The number of mergeable instructions that were known before it.
    known: usize,
    /// Whether the block around it had ended.
    is_dead: bool,
}

pub(crate) struct Builder<'m> {
    pub module: &'m mut Module,
    /// Goes on each new instruction.
    pub span: Span,
    /// Go on each new instruction.
    pub flags: Flags,
    body: Body,
    frames: Vec<Frame>,
    /// The instructions of all open blocks, outermost first.
    pending: Vec<InstId>,
    terminated: bool,
    known: known::Known,
    /// Whether a load of memory that can change takes its value from an earlier load or store.
    pub tracks_memory: bool,
    /// Whether a store past the end of a buffer is dropped, so that a load need not give its value.
    pub buffer_stores_may_drop: bool,
    /// Whether an index that may be out of range is simplified. A guard must have seen it first.
    pub folds_indices: bool,
    /// For each space, the `clock` when it may last have changed.
    epochs: [u32; memory::SPACES],
    clock: u32,
    /// For each space, the number of values that had been made when it was last written.
    unchanged_since: [usize; memory::SPACES],
    /// What an instruction without a result gives.
    nothing: Value,
}

impl<'m> Builder<'m> {
    pub(crate) fn new(module: &'m mut Module) -> Self {
        let nothing = module.constant(TypeId::VOID, super::Constant::Undefined);
        Self {
            module,
            span: Span::NONE,
            flags: Flags::default(),
            body: Body::default(),
            frames: Vec::new(),
            pending: Vec::new(),
            terminated: false,
            known: known::Known::default(),
            tracks_memory: false,
            buffer_stores_may_drop: false,
            folds_indices: false,
            epochs: [1; memory::SPACES],
            clock: 1,
            unchanged_since: [0; memory::SPACES],
            nothing,
        }
    }

    /// Begins a function, and gives its parameters.
    pub(crate) fn start(&mut self, parameters: &[TypeId]) -> Vec<Value> {
        self.body = Body::default();
        self.body.blocks.push(Block::default());
        self.reserve(SMALL_FUNCTION);
        self.frames.clear();
        self.pending.clear();
        self.known.truncate(0);
        self.terminated = false;
        self.open(parameters)
    }

    /// Makes room for about so many instructions.
    pub(crate) fn reserve(&mut self, insts: usize) {
        self.body.insts.reserve(insts);
        self.body.values.reserve(insts);
        self.body.operands.reserve(2 * insts);
    }

    pub(crate) fn finish(&mut self) -> Body {
        self.close();
        self.body.blocks.swap_remove(BlockId::ENTRY.index());
        std::mem::take(&mut self.body)
    }

    /// The function so far. Open blocks are not in it yet.
    #[inline(always)]
    pub(crate) fn body(&self) -> &Body {
        &self.body
    }

    #[inline(always)]
    pub(crate) fn ty(&self, value: Value) -> TypeId {
        self.body.ty(self.module, value)
    }

    /// The type that a pointer or an address points to.
    pub(crate) fn pointee(&self, pointer: Value) -> TypeId {
        match self.module.types.get(self.ty(pointer)) {
            Type::Pointer(pointee) | Type::Address(pointee) => pointee,
            _ => TypeId::VOID,
        }
    }

    pub(crate) fn pointer_type(&mut self, pointee: TypeId) -> TypeId {
        self.module.types.intern(Type::Pointer(pointee))
    }

    /// The operation and arguments of the instruction that gives `value`.
    #[inline(always)]
    pub(crate) fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        self.body.definition(value)
    }

    /// Any instruction without blocks. For `void` it gives a dummy.
    pub(crate) fn op(&mut self, op: Op, ty: TypeId, arguments: &[Value]) -> Value {
        if self.terminated {
            return self.undefined(ty);
        }
        let simpler = match op {
            Op::Unary(op) => self.simplify_unary(op, ty, arguments[0]),
            Op::Binary(op) => self.simplify_binary(op, ty, arguments[0], arguments[1]),
            Op::Select => self.simplify_select(ty, arguments[0], arguments[1], arguments[2]),
            Op::Convert => self.simplify_convert(ty, arguments[0]),
            Op::Bitcast => self.simplify_bitcast(ty, arguments[0]),
            Op::Primop(op) => self.simplify_primop(op, ty, arguments),
            Op::Construct => self.simplify_construct(ty, arguments),
            Op::Extract(index) => self.simplify_extract(ty, arguments[0], index),
            Op::Insert(index) => self.simplify_insert(ty, arguments[0], index, arguments[1]),
            Op::ExtractDynamic => self.simplify_index(ty, arguments[0], arguments[1]),
            Op::Shuffle(lanes) => self.simplify_shuffle(ty, arguments[0], lanes),
            Op::Note(_) | Op::Report(_) => {
                self.add(op, arguments, &[]);
                return self.nothing;
            }
            Op::NonUniform => self.simplify_non_uniform(ty, arguments[0]),
            Op::Chosen => arguments[0].is_constant().then_some(arguments[0]),
            Op::Qualify(qualifier) => self.qualify(arguments[0], qualifier),
            _ => None,
        };
        let value = match simpler {
            Some(value) => value,
            None if self.flags.relaxed && self.needs_all_bits(op, arguments) => {
                self.flags.relaxed = false;
                let value = self.merge_or_add(op, ty, arguments);
                self.flags.relaxed = true;
                value
            }
            None => self.merge_or_add(op, ty, arguments),
        };
        if self.flags.precise {
            self.mark_precise(value);
        }
        value
    }

    /// Whether an instruction keeps its precision within an expression of minimum precision. A
    /// selection there may be that of another variable, which a branch has assigned.
    fn needs_all_bits(&self, op: Op, arguments: &[Value]) -> bool {
        let is_relaxed = |&value: &Value| match self.body.values.get(value.index()) {
            Some(info) => info.definition.is_some_and(|it| self.body.inst(it).flags.relaxed),
            None => self.as_splat(value) == Some(0),
        };
        match op {
            Op::Select => !arguments[1..].iter().all(is_relaxed),
            Op::Image(op, _) => !matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Load),
            _ => matches!(op, Op::BufferLength | Op::Chosen),
        }
    }

    /// Makes the instruction that gives `value` precise, unless it is a pointer's.
    fn mark_precise(&mut self, value: Value) {
        if !value.is_constant()
            && let Some(inst) = self.body.values[value.index()].definition
            && self.pointee(value) == TypeId::VOID
        {
            self.body.insts[inst.index()].flags.precise = true;
        }
    }

    pub(crate) fn primop(&mut self, op: Primop, ty: TypeId, operands: &[Value]) -> Value {
        self.op(Op::Primop(op), ty, operands)
    }

    pub(crate) fn barrier(&mut self, barrier: Barrier) {
        self.op(Op::Barrier(barrier), TypeId::VOID, &[]);
    }

    /// Appends an instruction as it is.
    fn add(&mut self, op: Op, arguments: &[Value], results: &[TypeId]) -> Run {
        let id = InstId::new(self.body.insts.len());
        let arguments = self.body.add_operands(arguments);
        let results = self.add_values(results, Some(id));
        self.body.insts.push(Inst { op, arguments, results, span: self.span, flags: self.flags });
        self.pending.push(id);
        results
    }

    fn add_values(&mut self, types: &[TypeId], definition: Option<InstId>) -> Run {
        let run = Run { start: self.body.values.len() as u32, count: types.len() as u32 };
        let mut at = 0;
        while at < types.len() {
            self.body.values.push(ValueInfo { ty: types[at], definition });
            at += 1;
        }
        run
    }
}
