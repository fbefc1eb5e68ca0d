//! The code of one function.
//!
//! Invariant: instructions, blocks and values live in arenas, and only what the entry block
//! reaches counts.

use super::{CallId, Constant, GlobalId, Module, Op, TypeId};
use crate::handle::handles;
use crate::source::Span;

handles! {
    /// A constant of the module, or a result or block parameter of one function.
    Value;
    InstId;
    BlockId;
    /// Names a construct as the target of exits.
    Label;
    SwitchId;
}

impl Value {
    const CONSTANT: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) const fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    #[inline(always)]
    pub(crate) const fn is_constant(self) -> bool {
        self.0 & Self::CONSTANT != 0
    }

    /// Its index among the module's constants, if it is one.
    #[inline(always)]
    pub(crate) const fn as_constant(self) -> Option<usize> {
        if self.0 & Self::CONSTANT == 0 { None } else { Some((self.0 & !Self::CONSTANT) as usize) }
    }
}

/// A run of neighbours in an arena.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub start: u32,
    pub count: u32,
}

impl Run {
    #[inline(always)]
    pub(crate) const fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }

    /// The members of a run of values.
    pub(crate) fn values(self) -> impl Iterator<Item = Value> {
        (self.start..self.start + self.count).map(Value)
    }
}

impl BlockId {
    pub(crate) const ENTRY: Self = Self(0);
}

/// What a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// A global variable, or the contents of a buffer.
    Global(GlobalId),
    /// The result of an `Op::Variable`.
    Variable(Value),
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    pub op: Op,
    /// In `Body::operands`.
    pub arguments: Run,
    /// Consecutive values.
    pub results: Run,
    pub span: Span,
    pub flags: Flags,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    /// On a variable or any value: what feeds it must not be contracted or reassociated.
    pub precise: bool,
    /// The result has minimum precision.
    pub relaxed: bool,
    /// The call whose inlining made it.
    pub call: CallId,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// Consecutive values. Those of the entry block are the function's parameters.
    pub parameters: Run,
    pub insts: Vec<InstId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub values: Vec<u64>,
    pub is_default: bool,
    pub block: BlockId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueInfo {
    pub ty: TypeId,
    /// `None` for a block parameter.
    pub definition: Option<InstId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub insts: Vec<Inst>,
    /// The first is the entry block.
    pub blocks: Vec<Block>,
    pub operands: Vec<Value>,
    pub values: Vec<ValueInfo>,
    pub switches: Vec<Vec<Case>>,
    pub label_count: u32,
    /// Whether it is known to have no dead code. Whoever may make some in place clears it.
    pub is_swept: bool,
}

impl Body {
    #[inline(always)]
    pub(crate) fn arguments(&self, inst: &Inst) -> &[Value] {
        let start = inst.arguments.start as usize;
        &self.operands[start..start + inst.arguments.count as usize]
    }

    #[inline(always)]
    pub(crate) fn inst(&self, id: InstId) -> &Inst {
        &self.insts.as_slice()[id.index()]
    }

    #[inline(always)]
    pub(crate) fn block(&self, id: BlockId) -> &Block {
        &self.blocks.as_slice()[id.index()]
    }

    pub(crate) fn terminator(&self, block: BlockId) -> &Inst {
        let insts = self.block(block).insts.as_slice();
        self.inst(insts[insts.len() - 1])
    }

    #[inline(always)]
    pub(crate) fn ty(&self, module: &Module, value: Value) -> TypeId {
        match value.as_constant() {
            Some(index) => module.constants.as_slice()[index].0,
            None => self.values.as_slice()[value.index()].ty,
        }
    }

    /// The type of the first result, or `void`.
    #[inline(always)]
    pub(crate) fn result_type(&self, inst: &Inst) -> TypeId {
        match inst.results.count {
            0 => TypeId::VOID,
            _ => self.values.as_slice()[inst.results.start as usize].ty,
        }
    }

    pub(crate) fn types(&self, values: Run) -> Vec<TypeId> {
        self.values[values.range()].iter().map(|value| value.ty).collect()
    }

    /// The operation and arguments of the instruction that gives `value`.
    #[inline(always)]
    pub(crate) fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        if value.is_constant() {
            return None;
        }
        let inst = self.inst(self.values.as_slice()[value.index()].definition?);
        Some((inst.op, self.arguments(inst)))
    }

    pub(crate) fn root(&self, module: &Module, mut pointer: Value) -> Root {
        loop {
            match self.definition(pointer) {
                Some((Op::Access | Op::Contents, arguments)) => pointer = arguments[0],
                Some((Op::Resource(global), _)) => return Root::Global(global),
                Some((Op::Variable, _)) => return Root::Variable(pointer),
                _ => break,
            }
        }
        match module.as_constant(pointer) {
            Some(Constant::Global(global)) => Root::Global(*global),
            _ => Root::Unknown,
        }
    }

    /// The blocks that an instruction owns, in order.
    pub(crate) fn blocks_of(&self, op: Op) -> Vec<BlockId> {
        match op {
            Op::If(_, first, second, _) | Op::Loop(_, first, second, _) => vec![first, second],
            Op::Scope(_, block) => vec![block],
            Op::Switch(_, id, _) => {
                self.switches[id.index()].iter().map(|case| case.block).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Sets `mapped` to the arguments of `inst`, with each that is not constant looked up in `values`.
    pub(crate) fn map_arguments(&self, inst: &Inst, values: &[Value], mapped: &mut Vec<Value>) {
        mapped.clear();
        let arguments = self.arguments(inst);
        let mut at = 0;
        while at < arguments.len() {
            let argument = arguments[at];
            mapped.push(if argument.is_constant() { argument } else { values[argument.index()] });
            at += 1;
        }
    }

    pub(crate) fn add_operands(&mut self, operands: &[Value]) -> Run {
        let start = self.operands.len() as u32;
        let mut at = 0;
        while at < operands.len() {
            self.operands.push(operands[at]);
            at += 1;
        }
        Run { start, count: operands.len() as u32 }
    }
}
