//! The closed table of primitive operations.
//!
//! Invariant: a row says all that a pass needs to know of an operation that it does not rewrite.
//! As with `Binary`, the operands' type picks between the float, signed and unsigned meaning.

use super::Effect;
use super::ScalarType::{self, Bool, F32, U32};

/// The scalars that the type `T` of a signature may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalars {
    Any,
    Floats,
    Integers,
    Numbers,
    Flags,
}

/// The type of an operand or a result. The first one that is or points to `T` decides `T`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    /// A scalar or vector.
    T,
    /// `T`, where each component is worked on alone.
    Each,
    /// One component of `T`.
    Component,
    /// As many `bool`s as `T` has components.
    Bools,
    /// As many integers, of any type.
    Counts,
    PointerToT,

    /// `T`, as a matrix.
    Matrix,
    Row,
    Column,
    Transposed,
    /// A matrix with as many rows as `T` has columns.
    Factor,
    /// A matrix with the rows of `T` and the columns of the last operand.
    Product,

    Is(ScalarType, u8),
    /// An integer scalar of any type.
    Index,
    /// Four rows of three floats.
    Transform,
    /// A pointer to a ray query.
    Query,
    /// An acceleration structure.
    Scene,
    /// A pointer to anything.
    Data,
    /// All further operands, of any types.
    Rest,
    Void,
}

/// What an operation asks of the target and of the threads around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    /// Four threads in a square, of which some may be helpers.
    Derivatives,
    /// The same threads, which need not form a square in every shader model.
    Quads,
    /// A pixel shader's inputs before they are interpolated.
    Interpolation,
    /// A wave, though it does not matter which of its other lanes take part.
    Waves,
    /// A wave, whose active lanes all count.
    ActiveLanes,
    /// The same, in sets that the shader chooses.
    Partitions,
    HelperLanes,
    Residency,
    PackedDots,
    Clock,
    Printing,
    /// A geometry or mesh shader's output.
    Primitives,
    RayPipeline,
    RayQueries,
}

pub(crate) struct Row {
    pub scalars: Scalars,
    pub operands: &'static [Operand],
    pub result: Operand,
    pub effect: Effect,
    pub needs: Needs,
}

const BOOL: Operand = Operand::Is(Bool, 1);
const UINT: Operand = Operand::Is(U32, 1);
const FLOAT: Operand = Operand::Is(F32, 1);
const FLOAT2: Operand = Operand::Is(F32, 2);
const FLOAT3: Operand = Operand::Is(F32, 3);
/// A bit for each lane of a wave.
const MASK: Operand = Operand::Is(U32, 4);

macro_rules! primops {
    ($(
        $effect:ident, $needs:ident {$(
            $(#[$doc:meta])*
            $($name:ident)|+ : $scalars:ident $operands:tt -> $result:expr;
        )*}
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Primop {
            $($($(#[$doc])* $($name,)+)*)*
        }

        impl Primop {
            #[cfg(test)]
            pub(crate) const ALL: &[Self] = &[$($($(Self::$name,)+)*)*];

            pub(crate) const fn row(self) -> &'static Row {
                use Operand::*;
                match self {$($(
                    $(Self::$name)|+ => &self::Row {
                        scalars: Scalars::$scalars,
                        operands: &$operands,
                        result: $result,
                        effect: Effect::$effect,
                        needs: Needs::$needs,
                    },
                )*)*}
            }
        }
    };
}

primops! {
    Pure, Nothing {
        /// `Round` takes ties to the even number.
        Round | Trunc | Floor | Ceil | Fract | Sqrt | InverseSqrt: Floats [Each] -> Each;
        Radians | Degrees | Exp | Exp2 | Log | Log2: Floats [Each] -> Each;
        Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh: Floats [Each] -> Each;
        Atan2 | Pow | Step: Floats [Each, Each] -> Each;
        Mix | SmoothStep | Fma: Floats [Each, Each, Each] -> Each;
        /// Not of unsigned integers.
        Abs | Sign: Numbers [Each] -> Each;
        /// If one operand is NaN, the other.
        Min | Max: Numbers [Each, Each] -> Each;
        /// `Min(Max(x, low), high)`, for bounds that are in order.
        Clamp: Numbers [Each, Each, Each] -> Each;
        /// As those, but undefined for NaN.
        FiniteMin | FiniteMax: Floats [Each, Each] -> Each;
        FiniteClamp: Floats [Each, Each, Each] -> Each;
        IsNan | IsInf: Floats [T] -> Bools;

        ReverseBits: Integers [T] -> T;
        /// A scan that finds nothing gives all bits set. The highest bit of a signed integer is the
        /// highest that differs from its sign.
        FirstBitHigh | FirstBitLow | CountBits: Integers [T] -> Counts;
        /// `Lt` of the bits of two integers, as if both were unsigned.
        Below: Integers [T, Counts] -> Bools;
        PackHalves: Any [FLOAT2] -> UINT;
        UnpackHalves: Any [UINT] -> FLOAT2;

        Any | All: Flags [T] -> BOOL;
        Length: Floats [T] -> Component;
        Distance | Dot: Floats [T, T] -> Component;
        Normalize: Floats [T] -> T;
        Cross | Reflect: Floats [T, T] -> T;
        FaceForward: Floats [T, T, T] -> T;
        Refract: Floats [T, T, Component] -> T;
        /// A vector times a scalar.
        Scale: Floats [T, Component] -> T;
        /// A vector with one component replaced.
        InsertDynamic: Any [T, Component, Index] -> T;
        /// A vector of the components of scalars and vectors.
        Concatenate: Any [Rest] -> T;

        Transpose: Floats [Matrix] -> Transposed;
        Determinant: Floats [Matrix] -> Component;
        /// `mul(vector, matrix)`: the sum of the rows, each times a component.
        CombineRows: Floats [Matrix, Column] -> Row;
        /// `mul(matrix, vector)`: the dot product of each row with the vector.
        DotRows: Floats [Matrix, Row] -> Column;
        MatrixProduct: Floats [Matrix, Factor] -> Product;
    }
    Pure, PackedDots {
        /// Of the bytes of two words, which have the sign of the result.
        DotBytes: Integers [UINT, UINT] -> T;
    }
    Pure, Residency {
        /// Of the code that a sparse image instruction gives.
        IsResident: Any [UINT] -> BOOL;
    }

    Convergent, Derivatives {
        Ddx | DdxCoarse | DdxFine | Ddy | DdyCoarse | DdyFine | Fwidth: Floats [T] -> T;
    }
    Convergent, Interpolation {
        AtCentroid: Floats [PointerToT] -> T;
        AtSample: Floats [PointerToT, Index] -> T;
        AtOffset: Floats [PointerToT, FLOAT2] -> T;
    }
    Convergent, Quads {
        /// The lane, and the direction, is a constant: 0 for x, 1 for y and 2 for the diagonal.
        QuadRead | QuadSwap: Any [T, UINT] -> T;
    }
    Convergent, Waves {
        ReadLane: Any [T, Index] -> T;
        /// Of the lanes in a mask: how many there are, how many before this one, and the first.
        CountLanes | CountLanesBefore | FirstLane: Any [MASK] -> UINT;
    }
    Convergent, ActiveLanes {
        IsFirstLane: Any [] -> BOOL;
        WaveAny | WaveAll: Any [BOOL] -> BOOL;
        WaveAllEqual: Any [T] -> BOOL;
        Ballot: Any [BOOL] -> MASK;
        ReadFirstLane: Any [T] -> T;
        WaveSum | WaveProduct | WaveMin | WaveMax: Numbers [T] -> T;
        WaveAnd | WaveOr | WaveXor: Integers [T] -> T;
        /// Of the lanes before this one.
        PrefixSum | PrefixProduct: Numbers [T] -> T;
    }
    Convergent, Partitions {
        /// Of the lanes before this one in the mask.
        PartitionSum | PartitionProduct: Numbers [T, MASK] -> T;
        PartitionAnd | PartitionOr | PartitionXor: Integers [T, MASK] -> T;
    }
    Write, Partitions {
        /// The lanes that have the same value.
        MatchLanes: Any [T] -> MASK;
    }

    Read, HelperLanes {
        IsHelper: Any [] -> BOOL;
    }
    Write, HelperLanes {
        /// Makes this lane a helper.
        Demote: Any [] -> Void;
    }
    Write, Nothing {
        /// Of `groupshared` memory, between two barriers, so that WGSL knows the value to be uniform.
        LoadForGroup: Any [PointerToT] -> T;
    }
    Write, Clock {
        WaveClock | DeviceClock: Integers [] -> T;
    }
    Write, Printing {
        /// The format, which is a constant, and its arguments.
        Print: Any [Rest] -> Void;
    }
    Write, Primitives {
        /// The stream is a constant.
        EmitVertex | EndPrimitive: Any [UINT] -> Void;
        /// The vertices and the primitives.
        SetMeshCounts: Any [UINT, UINT] -> Void;
    }

    Write, RayPipeline {
        /// The operands of HLSL's `TraceRay`, with the ray's fields in their order.
        TraceRay: Any [Scene, UINT, UINT, UINT, UINT, UINT, FLOAT3, FLOAT, FLOAT3, FLOAT, Data] -> Void;
        RunCallable: Any [UINT, Data] -> Void;
        /// The distance and the kind. The attributes are in their variable.
        ReportHit: Any [FLOAT, UINT] -> BOOL;
    }
    Write, RayQueries {
        /// The flags, the mask, and the ray's fields.
        StartQuery: Any [Query, Scene, UINT, UINT, FLOAT3, FLOAT, FLOAT3, FLOAT] -> Void;
        Proceed: Any [Query] -> BOOL;
        AbortQuery | CommitTriangle: Any [Query] -> Void;
        CommitBox: Any [Query, FLOAT] -> Void;
    }
    Read, RayQueries {
        QueryFlags: Any [Query] -> UINT;
        QueryStart: Any [Query] -> FLOAT;
        QueryOrigin | QueryDirection: Any [Query] -> FLOAT3;
        IsBoxOpaque: Any [Query] -> BOOL;
        /// These have a constant that is 1 for the committed hit, and 0 for the candidate.
        HitType | HitInstanceIndex | HitInstanceId | HitGroupOffset: Any [Query, UINT] -> UINT;
        HitGeometry | HitPrimitive: Any [Query, UINT] -> UINT;
        HitDistance: Any [Query, UINT] -> FLOAT;
        HitFrontFace: Any [Query, UINT] -> BOOL;
        HitBarycentrics: Any [Query, UINT] -> FLOAT2;
        HitObjectOrigin | HitObjectDirection: Any [Query, UINT] -> FLOAT3;
        HitObjectToWorld | HitWorldToObject: Any [Query, UINT] -> Transform;
    }
}

impl Primop {
    /// Whether each component of the result depends only on that component of each operand.
    pub(crate) const fn is_componentwise(self) -> bool {
        matches!(self.row().result, Operand::Each)
    }

    /// Whether a device may approximate it, and has it for no `double`.
    pub(crate) const fn is_transcendental(self) -> bool {
        use Primop::*;
        matches!(self, Radians | Degrees | Exp | Exp2 | Log | Log2 | Pow)
            || matches!(self, Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh)
    }
}
