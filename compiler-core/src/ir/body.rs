//! The code of one function.
//!
//! Invariant: instructions, blocks and values live in arenas, and only what the entry block
//! reaches counts.

use super::{Op, TypeId};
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
}

impl Body {
    #[inline(always)]
    pub(crate) fn arguments(&self, inst: &Inst) -> &[Value] {
        let start = inst.arguments.start as usize;
        &self.operands[start..start + inst.arguments.count as usize]
    }
}
