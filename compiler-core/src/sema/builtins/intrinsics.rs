//! The table of intrinsic functions.
//!
//! Invariant: the rows of one name are neighbours, and differ in their number of parameters.

use super::operation::barrier::*;
use super::operation::{Atomic, Each, Operation, Split, StageCall, Wave, Whole};
use super::signature::Class::*;
use super::signature::*;
use crate::Stage;
use crate::ops::{Binary, BuiltIn, Primop};
use crate::sema::types::Scalar;

pub(crate) struct Intrinsic {
    pub name: &'static str,
    pub signature: Signature<'static>,
    pub operation: Operation,
    /// The first minor version of shader model 6 that has it.
    pub model: u8,
    /// The stages that may use it; empty for all.
    pub stages: &'static [Stage],
}

const fn row(
    name: &'static str,
    class: Class,
    parameters: &'static [Parameter],
    result: Parameter,
    operation: Operation,
) -> Intrinsic {
    let signature = Signature { class, parameters, result };
    Intrinsic { name, signature, operation, model: 0, stages: &[] }
}

impl Intrinsic {
    const fn since(self, model: u8) -> Self {
        Self { model, ..self }
    }

    const fn only(self, stages: &'static [Stage]) -> Self {
        Self { stages, ..self }
    }
}

/// The stages whose threads form 2x2 quads.
pub(crate) const QUAD_STAGES: &[Stage] =
    &[Stage::Pixel, Stage::Compute, Stage::Mesh, Stage::Amplification];
pub(crate) const GROUP_STAGES: &[Stage] = &[Stage::Compute, Stage::Mesh, Stage::Amplification];
const PIXEL: &[Stage] = &[Stage::Pixel];

/// `T` in a vector of any size.
const V: Parameter = generic(Form::SharedVector);
const T3: Parameter = generic(Form::Vector(3));
const T4: Parameter = generic(Form::Vector(4));
const BOOLS: Parameter = shaped(Scalar::Bool);
const UINTS: Parameter = shaped(Scalar::Uint);
const FLOATS: Parameter = shaped(Scalar::Float);
const DOUBLES: Parameter = shaped(Scalar::Double);
const INT4: Parameter = lanes(Scalar::Int, 4);
const UINT4: Parameter = lanes(Scalar::Uint, 4);
const HALF2: Parameter = lanes(Scalar::Float16, 2);
const BYTES_S: Parameter = lanes(Scalar::PackedInt8, 1);
const BYTES_U: Parameter = lanes(Scalar::PackedUint8, 1);
const TARGET: Parameter = T1.reference();

const fn each(name: &'static str, class: Class, count: usize, op: Each) -> Intrinsic {
    row(name, class, [T, T, T].split_at(count).0, T, Operation::Each(op))
}

const fn math(name: &'static str, count: usize, op: Primop) -> Intrinsic {
    each(name, Float, count, Each::Primop(op))
}

/// A function of one argument whose result has another scalar.
const fn map(name: &'static str, class: Class, result: Scalar, op: Each) -> Intrinsic {
    row(name, class, &[T], shaped(result), Operation::Each(op))
}

const fn geometric(name: &'static str, count: usize, result: Parameter, op: Primop) -> Intrinsic {
    row(name, Float, [V, V, V].split_at(count).0, result, whole(Whole::Primop(op)))
}

const fn whole(op: Whole) -> Operation {
    Operation::Whole(op)
}

const fn derivative(name: &'static str, op: Primop) -> Intrinsic {
    row(name, Float, &[T], T, Operation::Derivative(op)).only(QUAD_STAGES)
}

const fn fence(name: &'static str, memory: u8, semantics: u8) -> Intrinsic {
    row(name, Any, &[], VOID, Operation::FixedBarrier(memory, semantics))
}

const fn atomic(name: &'static str, op: Atomic) -> Intrinsic {
    row(name, OnlyAtomic, &[TARGET, T1], VOID, Operation::Atomic(op))
}

/// An atomic operation that also writes the value from before.
const fn fetch(name: &'static str, class: Class, op: Atomic) -> Intrinsic {
    row(name, class, const { &[TARGET, T1, T1.out()] }, VOID, Operation::Atomic(op))
}

const fn wave(op: Wave) -> Operation {
    Operation::Wave(op)
}

const fn vote(name: &'static str, result: Parameter, op: Wave) -> Intrinsic {
    row(name, Any, &[BOOL], result, wave(op))
}

const fn across(name: &'static str, class: Class, op: Primop) -> Intrinsic {
    row(name, class, &[T], T, wave(Wave::Primop(op)))
}

const fn multi_prefix(name: &'static str, class: Class, op: Primop) -> Intrinsic {
    row(name, class, &[T, UINT4], T, wave(Wave::Primop(op)))
}

const fn stage(call: StageCall) -> Operation {
    Operation::Stage(call)
}

const COMPARE: Operation = Operation::Atomic(Atomic::CompareExchange);

#[rustfmt::skip]
pub(crate) static INTRINSICS: &[Intrinsic] = &[
    // `mul`'s parameters only decide `T`; its shapes have a rule of their own.
    row("mul", Number, &[T1, T1], T, whole(Whole::Mul)),
    row("dot", Number, &[V, V], T1, whole(Whole::Dot)),
    row("cross", Float, &[T3, T3], T3, whole(Whole::Primop(Primop::Cross))),
    geometric("normalize", 1, V, Primop::Normalize),
    geometric("length", 1, T1, Primop::Length),
    geometric("distance", 2, T1, Primop::Distance),
    geometric("reflect", 2, V, Primop::Reflect),
    geometric("faceforward", 3, V, Primop::FaceForward),
    row("refract", Float, &[V, V, T1], V, whole(Whole::Primop(Primop::Refract))),
    row("transpose", Any, &[generic(Form::SharedMatrix)], generic(Form::Transposed), whole(Whole::Transpose)),
    row("determinant", Float, &[generic(Form::Square)], T1, whole(Whole::Determinant)),
    row("dst", Number, &[T4, T4], T4, whole(Whole::Dst)),
    row("lit", Float, &[T1, T1, T1], T4, whole(Whole::Lit)),
    row("all", Any, &[T], BOOL, whole(Whole::All)),
    row("any", Any, &[T], BOOL, whole(Whole::Any)),
    row("and", Any, &[BOOLS, BOOLS], BOOLS, Operation::Logical(Binary::And)),
    row("or", Any, &[BOOLS, BOOLS], BOOLS, Operation::Logical(Binary::Or)),
    row("select", Any, &[BOOLS, T, T], T, Operation::Select),

    each("abs", Number, 1, Each::Abs),
    each("min", Number, 2, Each::Min),
    each("max", Number, 2, Each::Max),
    each("clamp", Number, 3, Each::Clamp),
    each("saturate", Real, 1, Each::Saturate),
    each("mad", Number, 3, Each::Mad),
    each("fma", OnlyDouble, 3, Each::Primop(Primop::Fma)),
    each("fmod", Float, 2, Each::Fmod),
    each("ldexp", Float, 2, Each::Ldexp),
    each("log10", Float, 1, Each::Log10),
    each("rcp", Real, 1, Each::Rcp),
    map("sign", Number, Scalar::Int, Each::Sign),
    math("lerp", 3, Primop::Mix),
    math("smoothstep", 3, Primop::SmoothStep),
    math("step", 2, Primop::Step),
    math("floor", 1, Primop::Floor),
    math("ceil", 1, Primop::Ceil),
    math("round", 1, Primop::Round),
    math("trunc", 1, Primop::Trunc),
    math("frac", 1, Primop::Fract),
    math("sqrt", 1, Primop::Sqrt),
    math("rsqrt", 1, Primop::InverseSqrt),
    math("pow", 2, Primop::Pow),
    math("exp", 1, Primop::Exp),
    math("exp2", 1, Primop::Exp2),
    math("log", 1, Primop::Log),
    math("log2", 1, Primop::Log2),
    math("sin", 1, Primop::Sin),
    math("cos", 1, Primop::Cos),
    math("tan", 1, Primop::Tan),
    math("asin", 1, Primop::Asin),
    math("acos", 1, Primop::Acos),
    math("atan", 1, Primop::Atan),
    math("atan2", 2, Primop::Atan2),
    math("sinh", 1, Primop::Sinh),
    math("cosh", 1, Primop::Cosh),
    math("tanh", 1, Primop::Tanh),
    math("degrees", 1, Primop::Degrees),
    math("radians", 1, Primop::Radians),
    row("sincos", Float, &[T, T.out(), T.out()], VOID, Operation::Split(Split::SinCos)),
    row("modf", Float, &[T, T.out()], T, Operation::Split(Split::Modf)),
    row("frexp", Float32, &[T, T.out()], T, Operation::Split(Split::Frexp)),
    map("isnan", Real, Scalar::Bool, Each::Primop(Primop::IsNan)),
    map("isinf", Real, Scalar::Bool, Each::Primop(Primop::IsInf)),
    map("isfinite", Real, Scalar::Bool, Each::IsFinite),
    map("isnormal", Float, Scalar::Bool, Each::IsNormal),

    map("asfloat", Only32Bit, Scalar::Float, Each::Bitcast),
    map("asint", Only32Bit, Scalar::Int, Each::Bitcast),
    map("asuint", Only32Bit, Scalar::Uint, Each::Bitcast),
    row("asuint", Any, &[DOUBLES, UINTS.out(), UINTS.out()], VOID, Operation::Split(Split::Double)),
    map("asfloat16", Only16Bit, Scalar::Float16, Each::Bitcast),
    map("asint16", Only16Bit, Scalar::Int16, Each::Bitcast),
    map("asuint16", Only16Bit, Scalar::Uint16, Each::Bitcast),
    row("asdouble", Any, &[UINTS, UINTS], DOUBLES, Operation::Each(Each::JoinDouble)),
    row("f16tof32", Any, &[UINTS], FLOATS, Operation::Each(Each::HalfToFloat)),
    row("f32tof16", Any, &[FLOATS], UINTS, Operation::Each(Each::FloatToHalf)),
    map("countbits", Integer, Scalar::Uint, Each::Primop(Primop::CountBits)),
    map("firstbitlow", Integer, Scalar::Uint, Each::Primop(Primop::FirstBitLow)),
    map("firstbithigh", Integer, Scalar::Uint, Each::Primop(Primop::FirstBitHigh)),
    each("reversebits", Integer, 1, Each::Primop(Primop::ReverseBits)),
    row("AddUint64", Any, &[UINTS, UINTS], UINTS, whole(Whole::AddUint64)),
    row("D3DCOLORtoUBYTE4", Any, &[lanes(Scalar::Float, 4)], INT4, whole(Whole::ColorToBytes)),
    row("msad4", Any, &[UINT, lanes(Scalar::Uint, 2), UINT4], UINT4, whole(Whole::Msad4)),
    row("dot2add", Any, &[HALF2, HALF2, FLOAT], FLOAT, whole(Whole::Dot2Add)),
    row("dot4add_i8packed", Any, &[UINT, UINT, INT], INT, whole(Whole::Dot4Add)),
    row("dot4add_u8packed", Any, &[UINT, UINT, UINT], UINT, whole(Whole::Dot4Add)),
    row("pack_s8", Integer16Or32, &[T4], BYTES_S, whole(Whole::Pack(None))),
    row("pack_u8", Integer16Or32, &[T4], BYTES_U, whole(Whole::Pack(None))),
    row("pack_clamp_s8", OnlySigned16Or32, &[T4], BYTES_S, whole(Whole::Pack(Some((-128, 127))))),
    row("pack_clamp_u8", OnlySigned16Or32, &[T4], BYTES_U, whole(Whole::Pack(Some((0, 255))))),
    row("unpack_s8s16", Any, &[BYTES_S], lanes(Scalar::Int16, 4), whole(Whole::Unpack)),
    row("unpack_u8u16", Any, &[BYTES_U], lanes(Scalar::Uint16, 4), whole(Whole::Unpack)),
    row("unpack_s8s32", Any, &[BYTES_S], INT4, whole(Whole::Unpack)),
    row("unpack_u8u32", Any, &[BYTES_U], UINT4, whole(Whole::Unpack)),

    derivative("ddx", Primop::Ddx),
    derivative("ddy", Primop::Ddy),
    derivative("ddx_coarse", Primop::DdxCoarse),
    derivative("ddy_coarse", Primop::DdyCoarse),
    derivative("ddx_fine", Primop::DdxFine),
    derivative("ddy_fine", Primop::DdyFine),
    derivative("fwidth", Primop::Fwidth),
    row("clip", Float32, &[T], VOID, Operation::Clip).only(PIXEL),
    row("assert", Any, &[BOOL], VOID, Operation::Assert),
    row("DebugBreak", Any, &[], VOID, Operation::DebugBreak).since(10),
    row("IsHelperLane", Any, &[], BOOL, Operation::IsHelperLane),
    row("NonUniformResourceIndex", Any, &[T], T, Operation::NonUniform),
    // A status is 1 if all texels were resident, and else 0.
    row("CheckAccessFullyMapped", OnlyUnsigned, &[T1], BOOL, Operation::Each(Each::Convert)),

    fence("GroupMemoryBarrier", GROUP_SHARED_MEMORY, GROUP_SCOPE),
    fence("GroupMemoryBarrierWithGroupSync", GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC),
    fence("DeviceMemoryBarrier", UAV_MEMORY, DEVICE_SCOPE),
    fence("DeviceMemoryBarrierWithGroupSync", UAV_MEMORY, DEVICE_SCOPE | GROUP_SYNC),
    fence("AllMemoryBarrier", ALL_MEMORY, DEVICE_SCOPE),
    fence("AllMemoryBarrierWithGroupSync", ALL_MEMORY, DEVICE_SCOPE | GROUP_SYNC),
    row("Barrier", Any, &[ANY, UINT], VOID, Operation::Barrier).since(8),

    atomic("InterlockedAdd", Atomic::Add),
    fetch("InterlockedAdd", OnlyAtomic, Atomic::Add),
    atomic("InterlockedMin", Atomic::Min),
    fetch("InterlockedMin", OnlyAtomic, Atomic::Min),
    atomic("InterlockedMax", Atomic::Max),
    fetch("InterlockedMax", OnlyAtomic, Atomic::Max),
    atomic("InterlockedAnd", Atomic::And),
    fetch("InterlockedAnd", OnlyAtomic, Atomic::And),
    atomic("InterlockedOr", Atomic::Or),
    fetch("InterlockedOr", OnlyAtomic, Atomic::Or),
    atomic("InterlockedXor", Atomic::Xor),
    fetch("InterlockedXor", OnlyAtomic, Atomic::Xor),
    fetch("InterlockedExchange", OnlyExchangeable, Atomic::Exchange),
    row("InterlockedCompareStore", OnlyAtomic, &[TARGET, T1, T1], VOID, COMPARE),
    row("InterlockedCompareExchange", OnlyAtomic, &[TARGET, T1, T1, T1.out()], VOID, COMPARE),
    row("InterlockedCompareStoreFloatBitwise", OnlyFloat32, &[TARGET, T1, T1], VOID, COMPARE),
    row("InterlockedCompareExchangeFloatBitwise", OnlyFloat32, &[TARGET, T1, T1, T1.out()], VOID, COMPARE),

    row("WaveGetLaneIndex", Any, &[], UINT, wave(Wave::Input(BuiltIn::SubgroupLocalInvocationId))),
    row("WaveGetLaneCount", Any, &[], UINT, wave(Wave::Input(BuiltIn::SubgroupSize))),
    row("GetGroupWaveIndex", Any, &[], UINT, wave(Wave::Input(BuiltIn::SubgroupId))).since(10).only(GROUP_STAGES),
    row("GetGroupWaveCount", Any, &[], UINT, wave(Wave::Input(BuiltIn::NumSubgroups))).since(10).only(GROUP_STAGES),
    row("WaveIsFirstLane", Any, &[], BOOL, wave(Wave::Primop(Primop::IsFirstLane))),
    vote("WaveActiveAnyTrue", BOOL, Wave::Primop(Primop::WaveAny)),
    vote("WaveActiveAllTrue", BOOL, Wave::Primop(Primop::WaveAll)),
    vote("WaveActiveBallot", UINT4, Wave::Primop(Primop::Ballot)),
    vote("WaveActiveCountBits", UINT, Wave::CountBits(Primop::CountLanes)),
    vote("WavePrefixCountBits", UINT, Wave::CountBits(Primop::CountLanesBefore)),
    row("WaveMultiPrefixCountBits", Any, &[BOOL, UINT4], UINT, wave(Wave::PartitionCount)),
    row("WaveActiveAllEqual", Any, &[T], BOOLS, wave(Wave::AllEqual)),
    row("WaveReadLaneFirst", Any, &[T], T, wave(Wave::Primop(Primop::ReadFirstLane))),
    row("WaveReadLaneAt", Any, &[T, UINT], T, wave(Wave::Primop(Primop::ReadLane))),
    row("WaveMatch", Number, &[T], UINT4, wave(Wave::Match)),
    across("WaveActiveSum", Number, Primop::WaveSum),
    across("WaveActiveProduct", Number, Primop::WaveProduct),
    across("WaveActiveMin", Number, Primop::WaveMin),
    across("WaveActiveMax", Number, Primop::WaveMax),
    across("WaveActiveBitAnd", OnlyUnsigned, Primop::WaveAnd),
    across("WaveActiveBitOr", OnlyUnsigned, Primop::WaveOr),
    across("WaveActiveBitXor", OnlyUnsigned, Primop::WaveXor),
    across("WavePrefixSum", Number, Primop::PrefixSum),
    across("WavePrefixProduct", Number, Primop::PrefixProduct),
    multi_prefix("WaveMultiPrefixSum", Number, Primop::PartitionSum),
    multi_prefix("WaveMultiPrefixProduct", Number, Primop::PartitionProduct),
    multi_prefix("WaveMultiPrefixBitAnd", Integer, Primop::PartitionAnd),
    multi_prefix("WaveMultiPrefixBitOr", Integer, Primop::PartitionOr),
    multi_prefix("WaveMultiPrefixBitXor", Integer, Primop::PartitionXor),
    row("QuadReadAcrossX", Number, &[T], T, wave(Wave::QuadSwap(0))),
    row("QuadReadAcrossY", Number, &[T], T, wave(Wave::QuadSwap(1))),
    row("QuadReadAcrossDiagonal", Number, &[T], T, wave(Wave::QuadSwap(2))),
    row("QuadReadLaneAt", Number, &[T, UINT], T, wave(Wave::QuadRead)),
    vote("QuadAny", BOOL, Wave::QuadVote(Binary::Or)),
    vote("QuadAll", BOOL, Wave::QuadVote(Binary::And)),

    row("SetMeshOutputCounts", Any, &[UINT, UINT], VOID, stage(StageCall::SetMeshOutputCounts)).only(&[Stage::Mesh]),
    row("DispatchMesh", Any, &[UINT, UINT, UINT, STRUCT], VOID, stage(StageCall::DispatchMesh)).only(&[Stage::Amplification]),
    row("GetAttributeAtVertex", Any, &[T, UINT], T, stage(StageCall::GetAttributeAtVertex)).only(PIXEL),
    row("EvaluateAttributeAtSample", Any, &[T, UINT], T, stage(StageCall::EvaluateAttributeAtSample)).only(PIXEL),
    row("EvaluateAttributeCentroid", Any, &[T], T, stage(StageCall::EvaluateAttributeCentroid)).only(PIXEL),
    row("EvaluateAttributeSnapped", Any, &[T, lanes(Scalar::Int, 2)], T, stage(StageCall::EvaluateAttributeSnapped)).only(PIXEL),
];

const LEGACY_SAMPLING: &str = "declare a texture and a `SamplerState`, and call `Sample`";
const NO_EQUIVALENT: &str = "Vulkan has no equivalent";

/// Names that Direct3D has, each with a remedy or a reason. A `*` stands for any ending.
pub(super) static UNSUPPORTED: &[(&str, &str)] = &[
    ("tex1D*", LEGACY_SAMPLING),
    ("tex2D*", LEGACY_SAMPLING),
    ("tex3D*", LEGACY_SAMPLING),
    ("texCUBE*", LEGACY_SAMPLING),
    ("abort", NO_EQUIVALENT),
    ("source_mark", NO_EQUIVALENT),
    ("GetRenderTargetSampleCount", NO_EQUIVALENT),
    ("GetRenderTargetSamplePosition", NO_EQUIVALENT),
    ("Process2DQuadTessFactors*", NO_EQUIVALENT),
    ("ProcessIsolineTessFactors", NO_EQUIVALENT),
    ("ProcessQuadTessFactors*", NO_EQUIVALENT),
    ("ProcessTriTessFactors*", NO_EQUIVALENT),
    ("GetRemainingRecursionLevels", "it belongs to work graphs"),
];
