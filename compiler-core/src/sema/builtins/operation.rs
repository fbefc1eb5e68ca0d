//! What the built-in functions and methods do.
//!
//! Invariant: an operation says nothing about types; the arguments' types pick the instructions.

use crate::ops::{Binary, BuiltIn, Primop};

/// The meaning of an intrinsic function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Pure, and works on each component alone.
    Each(Each),
    /// Pure, and works on whole vectors or matrices.
    Whole(Whole),
    /// Writes two results, computed for each component alone.
    Split(Split),
    Derivative(Primop),
    Wave(Wave),
    Atomic(Atomic),
    /// The memory, and whether the group also waits, as the two arguments of `Barrier`.
    FixedBarrier(u8, u8),
    Barrier,
    Clip,
    Assert,
    DebugBreak,
    IsHelperLane,
    NonUniform,
    Stage(StageCall),
    /// `and` and `or`, which become operators.
    Logical(Binary),
    /// `select`, which becomes an operator.
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Each {
    Primop(Primop),
    Abs,
    Sign,
    Min,
    Max,
    Clamp,
    Saturate,
    Mad,
    Fmod,
    Ldexp,
    Log10,
    Rcp,
    IsFinite,
    IsNormal,
    Bitcast,
    JoinDouble,
    HalfToFloat,
    FloatToHalf,
    /// Converts the argument to the result's type.
    Convert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    Primop(Primop),
    All,
    Any,
    Dot,
    Mul,
    Transpose,
    Determinant,
    Dst,
    Lit,
    ColorToBytes,
    AddUint64,
    Msad4,
    Dot2Add,
    Dot4Add,
    /// The range that each number is clamped to first, if any.
    Pack(Option<(i16, i16)>),
    Unpack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Frexp,
    Modf,
    SinCos,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wave {
    Input(BuiltIn),
    Primop(Primop),
    AllEqual,
    /// What counts the lanes of a ballot.
    CountBits(Primop),
    PartitionCount,
    Match,
    QuadSwap(u8),
    QuadRead,
    QuadVote(Binary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomic {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    /// The comparand comes before the value.
    CompareExchange,
}

/// What touches a stage's inputs or outputs. Each variant's comment gives its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StageCall {
    /// Stream, vertex.
    Append,
    /// Stream.
    RestartStrip,
    /// Two `uint`s.
    SetMeshOutputCounts,
    /// Three `uint`s, and the payload as it was written.
    DispatchMesh,
    /// The input as it was written, `uint` vertex.
    GetAttributeAtVertex,
    /// The input as it was written, `uint` sample.
    EvaluateAttributeAtSample,
    /// The input as it was written.
    EvaluateAttributeCentroid,
    /// The input as it was written, `int2` offset.
    EvaluateAttributeSnapped,
}

/// A method of a structured or byte-address buffer. The buffer is the first argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferCall {
    /// Writes the size in bytes.
    ByteSize,
    /// Writes the number of elements and their stride.
    Dimensions,
    Load,
    Store,
    /// The byte offset stands where the intrinsic has its destination.
    Atomic(Atomic),
    Increment,
    Decrement,
    Append,
    Consume,
}

/// The bits of `Barrier`'s two arguments.
pub(crate) mod barrier {
    pub(crate) const UAV_MEMORY: u8 = 1;
    pub(crate) const GROUP_SHARED_MEMORY: u8 = 2;
    pub(crate) const ALL_MEMORY: u8 = 15;
    pub(crate) const GROUP_SYNC: u8 = 1;
    pub(crate) const GROUP_SCOPE: u8 = 2;
    pub(crate) const DEVICE_SCOPE: u8 = 4;
}
