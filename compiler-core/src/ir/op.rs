//! The IR's instructions.
//!
//! Invariant: a block ends with exactly one terminator. Each variant's comment gives its arguments.

use super::{BlockId, FunctionId, GlobalId, InlineId, Label, SwitchId, Value};
use crate::ir::memory::MemoryId;
use crate::ops::{Binary, Needs, Primop, Unary};

pub(crate) use crate::ops::Hint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Unary(Unary),
    Binary(Binary),
    /// Condition, then two values of any one type. The condition is a scalar, or a vector like them.
    Select,
    /// The same numbers in another scalar type, `bool` included.
    Convert,
    /// The same bits in another scalar, vector or address type.
    Bitcast,
    /// The operands of its row.
    Primop(Primop),
    /// Inline SPIR-V, with its operands; literal ones are `Constant::Literal`s. Handles are loaded
    /// for it, and pointers are passed as they are.
    Inline(InlineId),

    /// One value for each part of a composite; for a vector, one scalar for each component.
    Construct,
    /// Composite.
    Extract(u32),
    /// Composite, part.
    Insert(u32),
    /// Composite that is not a struct, index.
    ExtractDynamic,
    /// Vector; the result's type says how many of the components count.
    Shuffle([u8; 4]),
    /// Two vectors, whose components are numbered through. Only `passes::compact` makes it.
    Blend([u8; 4]),
    /// Matrix. Gives the scalar at this row and column. Only `passes::compact` makes it.
    Element(u8, u8),

    /// A pointer to a local variable, whose value is undefined each time this is reached.
    Variable,
    /// Pointer, index; constant for a struct. Gives a pointer to that part.
    Access,
    /// Pointer.
    Load,
    /// Pointer, value.
    Store,
    /// Pointer, value, and for `CompareExchange` the comparand. Gives the value from before.
    Atomic(Atomic),
    Barrier(Barrier),

    /// The handle, or array of handles, that a global has at these indices.
    Resource(GlobalId),
    /// Buffer handle. Gives a pointer to what it holds.
    Contents,
    /// Buffer handle. Gives a pointer to its counter, an `i32`.
    Counter,
    /// Handle of a buffer that holds an unbounded array. Gives the length, a `u32`.
    BufferLength,
    /// Address or `u64`. Gives a pointer to memory with this layout and alignment.
    Dereference(MemoryId, u32),
    /// Gives its argument, marked as differing between threads, as is all that is computed from it.
    NonUniform,
    /// Gives its argument, an index that the compiler has made of a choice between descriptors.
    /// `passes::uniformity` makes it `NonUniform` if it may differ between threads.
    Chosen,
    /// The new and the old value of memory that threads share. Gives the new one, of which a
    /// `Store` writes only what has changed; `passes::write_back` sees to that.
    Changed,
    /// Resource. Its global gets the qualifier, as soon as it is known which that is.
    Qualify(super::Qualifier),
    /// Image handle, then the parts that are present, in the order of their constants.
    Image(ImageOp, ImageParts),
    /// Values for debug information. It keeps none alive: the first becomes undefined when it
    /// dies, and the note goes with any other.
    Note(u32),
    /// A stage input's value, then the vertex, sample or offset if any. Gives the input there.
    Attribute(Attribute),
    /// The values that a failed run-time check records. `passes::guard` replaces it.
    Report(u32),

    /// The arguments.
    Call(FunctionId),
    /// Condition. Both blocks may exit to the label with the results.
    If(Label, BlockId, BlockId, Hint),
    /// The first values of the body's parameters. The second block is the continuing one: it has
    /// parameters of its own, sees of the body only its parameters, and nothing in it leaves the loop.
    Loop(Label, BlockId, BlockId, Hint),
    /// Selector. Exactly one case is the default.
    Switch(Label, SwitchId, Hint),
    /// A block that can be left from any depth.
    Scope(Label, BlockId),

    /// Terminator: leaves the construct with that label, at any depth, with its results.
    Exit(Label),
    /// Terminator: goes to that loop's continuing block, from any depth, with its parameters.
    Continue(Label),
    /// Terminator of a continuing block: goes to the body, with its parameters.
    Repeat,
    /// Terminator of a case's own block: goes to the next case, with its parameters. The switch's
    /// arguments after the selector are every case's parameters when it is entered directly.
    FallThrough,
    /// Terminator: the result, if any.
    Return,
    /// Terminator that ends the thread.
    Terminate(Ending),
    /// Terminator that is never reached.
    Unreachable,
}

impl Op {
    /// The reports that lowering makes. A failed `assert` has no values.
    pub(crate) const ASSERTION: Self = Self::Report(0);
    /// A subscript of a swizzle, or of a single component, is out of range: the index and the count.
    pub(crate) const COMPONENT_READ: Self = Self::Report(1);
    pub(crate) const COMPONENT_WRITE: Self = Self::Report(2);
    /// The number of the first report that a guard makes.
    pub(crate) const GUARD_REPORTS: u32 = 3;

    /// What it asks of the target and of the threads around it.
    pub(crate) const fn needs(self) -> Needs {
        match self {
            Self::Primop(op) => op.row().needs,
            Self::Image(ImageOp::Sample, parts) if parts.has_level() => Needs::Nothing,
            Self::Image(ImageOp::Sample | ImageOp::QueryLod, _) => Needs::Derivatives,
            _ => Needs::Nothing,
        }
    }
}

/// How a thread ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ending {
    Discard,
    IgnoreHit,
    AcceptHit,
    /// Three counts of groups, and a pointer to the payload.
    DispatchMesh,
    /// Inline SPIR-V with this opcode.
    Inline(u32),
}

/// What threads wait for, and which of their earlier writes others then see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Barrier {
    /// Whether all threads of the group must get here first.
    pub waits: bool,
    pub resources: bool,
    pub groupshared: bool,
    /// Whether other groups see the writes too.
    pub device_wide: bool,
}

impl Barrier {
    pub(crate) const WAIT: Self =
        Self { waits: true, resources: false, groupshared: false, device_wide: false };
    pub(crate) const GROUPSHARED: Self = Self { groupshared: true, ..Self::WAIT };

    /// Whether it orders any memory.
    pub(crate) const fn is_fence(self) -> bool {
        self.resources || self.groupshared
    }
}

/// Where a pixel shader's input is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Attribute {
    AtVertex,
    Centroid,
    Sample,
    Offset,
}

/// The type of the value picks the signed, unsigned or float instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Atomic {
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
}

/// A result has four components for a texel, and is a scalar after a comparing `Sample`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageOp {
    /// The level is implicit unless `LOD` or `GRAD` is present.
    Sample,
    Gather,
    /// A fetch or a read, as the image's class demands.
    Load,
    Store,
    /// A pointer to a texel, for atomics.
    Pointer,
    QueryLod,
    QuerySize,
    QueryLevels,
    QuerySamples,
}

/// The operands that an image instruction has, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ImageParts(pub u16);

impl ImageParts {
    /// Absent for a combined image.
    pub(crate) const SAMPLER: Self = Self(1);
    pub(crate) const COORDINATE: Self = Self(1 << 1);
    pub(crate) const REFERENCE: Self = Self(1 << 2);
    pub(crate) const COMPONENT: Self = Self(1 << 3);
    pub(crate) const TEXEL: Self = Self(1 << 4);
    pub(crate) const BIAS: Self = Self(1 << 5);
    pub(crate) const LOD: Self = Self(1 << 6);
    /// Two operands.
    pub(crate) const GRAD: Self = Self(1 << 7);
    /// Whether it is constant is known only after the passes.
    pub(crate) const OFFSET: Self = Self(1 << 8);
    pub(crate) const SAMPLE: Self = Self(1 << 10);
    pub(crate) const MIN_LOD: Self = Self(1 << 11);
    /// No operand: the result is a struct of the `u32` residency code and the texel.
    pub(crate) const SPARSE: Self = Self(1 << 12);

    pub(crate) const fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    /// Whether a sample needs no derivatives.
    pub(crate) const fn has_level(self) -> bool {
        self.has(Self::LOD.with(Self::GRAD))
    }

    /// The position of `part` among the arguments of an image instruction.
    pub(crate) const fn position(self, part: Self) -> usize {
        let before = Self(self.0 & (part.0 - 1));
        1 + before.0.count_ones() as usize + before.has(Self::GRAD) as usize
    }

    /// The argument that is `part`, if it is present.
    pub(crate) fn argument(self, part: Self, arguments: &[Value]) -> Option<Value> {
        self.has(part).then(|| arguments[self.position(part)])
    }

    pub(crate) const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }
}
