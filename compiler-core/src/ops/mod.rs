//! The words that the checker and the IR share: operations with their effects and their values on
//! constants, and the parts of a stage.
//!
//! Invariant: `sema` and the IR fold with the same code, and no result depends on the host.

pub(crate) mod fold;
mod math;
mod primop;
mod stages;
mod types;

pub(crate) use primop::{Needs, Operand, Primop, Scalars};
pub(crate) use stages::{AddressSpace, BuiltIn, Mode};
pub use types::{Dimension, ScalarType};

/// An operation on one scalar or vector. The operand's type picks the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    /// Logical on `bool`, bitwise on integers.
    Not,
}

/// An operation on two scalars or vectors of one type, which picks the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// Has the sign of the dividend.
    Rem,
    /// In the IR the count is already less than the width; folding masks it.
    Shl,
    Shr,
    /// Logical on `bool`, bitwise on integers, as are `Or` and `Xor`.
    And,
    Or,
    Xor,
    Eq,
    /// The one comparison that is true for NaN.
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Binary {
    pub(crate) const fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

/// What the optimizer may do with an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    /// Depends only on its operands: it may be merged, moved and removed.
    Pure,
    /// Depends on memory: it may be removed, but not moved past a write.
    Read,
    /// Depends on which threads run it: it may be removed if unused, but never merged or moved.
    Convergent,
    /// Stays where it is. Barriers are in this class.
    Write,
}

/// What an attribute asks of a branch or loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hint {
    None,
    /// `[flatten]` or `[unroll]`.
    Flatten,
    /// `[branch]` or `[loop]`.
    Keep,
}
