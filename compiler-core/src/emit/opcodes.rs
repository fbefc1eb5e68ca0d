//! The SPIR-V instruction for each primitive operation.
//!
//! Invariant: the match is exhaustive, so a new row of the IR's table does not build without one.

use crate::ops::{Primop, ScalarType};
use spirv::GroupOperation::{self, ExclusiveScan, PartitionedExclusiveScanEXT, Reduce};
use spirv::{GlslStd450Op as Glsl, Op, Scope};

/// An instruction, and how its operands differ from the IR's.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Plain(Op),
    Swapped(Op),
    /// Of `GLSL.std.450`.
    Extended(Glsl),
    /// The scope comes first, and then the group operation if there is one.
    Wave(Op, Option<GroupOperation>),
    /// For the first stream, which is not named, and for any other.
    Stream(Op, Op),
    /// The format of the bytes comes last.
    PackedDot,
    Clock(Scope),
    Printf,
}

/// The choice for floats, signed or unsigned integers.
fn pick<T>(scalar: ScalarType, [float, signed, unsigned]: [T; 3]) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// `scalar` is that of the first operand.
pub(super) fn instruction(op: Primop, scalar: ScalarType) -> Instruction {
    use {Instruction::*, Primop::*};
    let either = |float, integer| if scalar.is_float() { float } else { integer };
    let sum = || either(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd);
    let product = || either(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul);
    let partitioned = |op| Wave(op, Some(PartitionedExclusiveScanEXT));
    match op {
        Trunc => Extended(Glsl::Trunc),
        Floor => Extended(Glsl::Floor),
        Ceil => Extended(Glsl::Ceil),
        Fract => Extended(Glsl::Fract),
        Sqrt => Extended(Glsl::Sqrt),
        InverseSqrt => Extended(Glsl::InverseSqrt),
        Radians => Extended(Glsl::Radians),
        Degrees => Extended(Glsl::Degrees),
        Exp => Extended(Glsl::Exp),
        Exp2 => Extended(Glsl::Exp2),
        Log => Extended(Glsl::Log),
        Log2 => Extended(Glsl::Log2),
        Sin => Extended(Glsl::Sin),
        Cos => Extended(Glsl::Cos),
        Tan => Extended(Glsl::Tan),
        Asin => Extended(Glsl::Asin),
        Acos => Extended(Glsl::Acos),
        Atan => Extended(Glsl::Atan),
        Sinh => Extended(Glsl::Sinh),
        Cosh => Extended(Glsl::Cosh),
        Tanh => Extended(Glsl::Tanh),
        Atan2 => Extended(Glsl::Atan2),
        Pow => Extended(Glsl::Pow),
        Step => Extended(Glsl::Step),
        SmoothStep => Extended(Glsl::SmoothStep),
        Fma => Extended(Glsl::Fma),
        Length => Extended(Glsl::Length),
        Distance => Extended(Glsl::Distance),
        Normalize => Extended(Glsl::Normalize),
        Cross => Extended(Glsl::Cross),
        Reflect => Extended(Glsl::Reflect),
        FaceForward => Extended(Glsl::FaceForward),
        Refract => Extended(Glsl::Refract),
        Determinant => Extended(Glsl::Determinant),
        Round => Extended(Glsl::RoundEven),
        Mix => Extended(Glsl::FMix),
        FiniteMin => Extended(Glsl::FMin),
        FiniteMax => Extended(Glsl::FMax),
        FiniteClamp => Extended(Glsl::FClamp),
        FirstBitLow => Extended(Glsl::FindILsb),
        PackHalves => Extended(Glsl::PackHalf2x16),
        UnpackHalves => Extended(Glsl::UnpackHalf2x16),
        AtCentroid => Extended(Glsl::InterpolateAtCentroid),
        AtSample => Extended(Glsl::InterpolateAtSample),
        AtOffset => Extended(Glsl::InterpolateAtOffset),
        Abs => Extended(pick(scalar, [Glsl::FAbs, Glsl::SAbs, Glsl::SAbs])),
        Sign => Extended(pick(scalar, [Glsl::FSign, Glsl::SSign, Glsl::SSign])),
        Min => Extended(pick(scalar, [Glsl::NMin, Glsl::SMin, Glsl::UMin])),
        Max => Extended(pick(scalar, [Glsl::NMax, Glsl::SMax, Glsl::UMax])),
        Clamp => Extended(pick(scalar, [Glsl::NClamp, Glsl::SClamp, Glsl::UClamp])),
        FirstBitHigh if scalar.is_signed() => Extended(Glsl::FindSMsb),
        FirstBitHigh => Extended(Glsl::FindUMsb),

        Below => Plain(Op::ULessThan),
        Concatenate => Plain(Op::CompositeConstruct),
        // An HLSL row is a SPIR-V column, so the factors of every product swap places.
        CombineRows => Plain(Op::MatrixTimesVector),
        DotRows => Swapped(Op::VectorTimesMatrix),
        MatrixProduct => Swapped(Op::MatrixTimesMatrix),
        IsNan => Plain(Op::IsNan),
        IsInf => Plain(Op::IsInf),
        CountBits => Plain(Op::BitCount),
        ReverseBits => Plain(Op::BitReverse),
        Any => Plain(Op::Any),
        All => Plain(Op::All),
        Dot => Plain(Op::Dot),
        Transpose => Plain(Op::Transpose),
        Scale => Plain(Op::VectorTimesScalar),
        InsertDynamic => Plain(Op::VectorInsertDynamic),
        IsResident => Plain(Op::ImageSparseTexelsResident),
        Demote => Plain(Op::DemoteToHelperInvocation),
        IsHelper => Plain(Op::IsHelperInvocationEXT),
        Ddx => Plain(Op::DPdx),
        Ddy => Plain(Op::DPdy),
        DdxCoarse => Plain(Op::DPdxCoarse),
        DdyCoarse => Plain(Op::DPdyCoarse),
        DdxFine => Plain(Op::DPdxFine),
        DdyFine => Plain(Op::DPdyFine),
        Fwidth => Plain(Op::Fwidth),
        MatchLanes => Plain(Op::GroupNonUniformPartitionEXT),
        LoadForGroup => Plain(Op::Load),
        SetMeshCounts => Plain(Op::SetMeshOutputsEXT),
        TraceRay => Plain(Op::TraceRayKHR),
        RunCallable => Plain(Op::ExecuteCallableKHR),
        ReportHit => Plain(Op::ReportIntersectionKHR),
        StartQuery => Plain(Op::RayQueryInitializeKHR),
        Proceed => Plain(Op::RayQueryProceedKHR),
        AbortQuery => Plain(Op::RayQueryTerminateKHR),
        CommitTriangle => Plain(Op::RayQueryConfirmIntersectionKHR),
        CommitBox => Plain(Op::RayQueryGenerateIntersectionKHR),
        QueryFlags => Plain(Op::RayQueryGetRayFlagsKHR),
        QueryStart => Plain(Op::RayQueryGetRayTMinKHR),
        QueryOrigin => Plain(Op::RayQueryGetWorldRayOriginKHR),
        QueryDirection => Plain(Op::RayQueryGetWorldRayDirectionKHR),
        IsBoxOpaque => Plain(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR),
        HitType => Plain(Op::RayQueryGetIntersectionTypeKHR),
        HitDistance => Plain(Op::RayQueryGetIntersectionTKHR),
        HitObjectToWorld => Plain(Op::RayQueryGetIntersectionObjectToWorldKHR),
        HitWorldToObject => Plain(Op::RayQueryGetIntersectionWorldToObjectKHR),
        HitFrontFace => Plain(Op::RayQueryGetIntersectionFrontFaceKHR),
        HitBarycentrics => Plain(Op::RayQueryGetIntersectionBarycentricsKHR),
        HitInstanceIndex => Plain(Op::RayQueryGetIntersectionInstanceIdKHR),
        HitInstanceId => Plain(Op::RayQueryGetIntersectionInstanceCustomIndexKHR),
        HitGeometry => Plain(Op::RayQueryGetIntersectionGeometryIndexKHR),
        HitPrimitive => Plain(Op::RayQueryGetIntersectionPrimitiveIndexKHR),
        HitObjectOrigin => Plain(Op::RayQueryGetIntersectionObjectRayOriginKHR),
        HitObjectDirection => Plain(Op::RayQueryGetIntersectionObjectRayDirectionKHR),
        HitGroupOffset => {
            Plain(Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)
        }

        IsFirstLane => Wave(Op::GroupNonUniformElect, None),
        WaveAny => Wave(Op::GroupNonUniformAny, None),
        WaveAll => Wave(Op::GroupNonUniformAll, None),
        WaveAllEqual => Wave(Op::GroupNonUniformAllEqual, None),
        Ballot => Wave(Op::GroupNonUniformBallot, None),
        ReadFirstLane => Wave(Op::GroupNonUniformBroadcastFirst, None),
        ReadLane => Wave(Op::GroupNonUniformShuffle, None),
        QuadSwap => Wave(Op::GroupNonUniformQuadSwap, None),
        QuadRead => Wave(Op::GroupNonUniformQuadBroadcast, None),
        FirstLane => Wave(Op::GroupNonUniformBallotFindLSB, None),
        CountLanes => Wave(Op::GroupNonUniformBallotBitCount, Some(Reduce)),
        CountLanesBefore => Wave(Op::GroupNonUniformBallotBitCount, Some(ExclusiveScan)),
        WaveSum => Wave(sum(), Some(Reduce)),
        WaveProduct => Wave(product(), Some(Reduce)),
        WaveMin => Wave(pick(scalar, WAVE_MINIMA), Some(Reduce)),
        WaveMax => Wave(pick(scalar, WAVE_MAXIMA), Some(Reduce)),
        WaveAnd => Wave(Op::GroupNonUniformBitwiseAnd, Some(Reduce)),
        WaveOr => Wave(Op::GroupNonUniformBitwiseOr, Some(Reduce)),
        WaveXor => Wave(Op::GroupNonUniformBitwiseXor, Some(Reduce)),
        PrefixSum => Wave(sum(), Some(ExclusiveScan)),
        PrefixProduct => Wave(product(), Some(ExclusiveScan)),
        PartitionSum => partitioned(sum()),
        PartitionProduct => partitioned(product()),
        PartitionAnd => partitioned(Op::GroupNonUniformBitwiseAnd),
        PartitionOr => partitioned(Op::GroupNonUniformBitwiseOr),
        PartitionXor => partitioned(Op::GroupNonUniformBitwiseXor),

        EmitVertex => Stream(Op::EmitVertex, Op::EmitStreamVertex),
        EndPrimitive => Stream(Op::EndPrimitive, Op::EndStreamPrimitive),
        DotBytes => PackedDot,
        WaveClock => Clock(Scope::Subgroup),
        DeviceClock => Clock(Scope::Device),
        Print => Printf,
    }
}

const WAVE_MINIMA: [Op; 3] =
    [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin];
const WAVE_MAXIMA: [Op; 3] =
    [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax];
