//! The system values of ray-tracing stages, and the methods of `RayQuery`.
//!
//! Invariant: SPIR-V gives every transform as a `float4x3`.

use super::Call;
use crate::Stage::{self, AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
use crate::sema::types::{Scalar, Shape, TypeId};
use spirv::{BuiltIn, Op};

const UINT: TypeId = TypeId::UINT;
const FLOAT: TypeId = TypeId::FLOAT;
const UINT3: TypeId = TypeId::vector(Scalar::Uint, 3);
pub(super) const FLOAT2: TypeId = TypeId::vector(Scalar::Float, 2);
pub(super) const FLOAT3: TypeId = TypeId::vector(Scalar::Float, 3);
pub(crate) const FLOAT3X4: TypeId = TypeId::numeric(Scalar::Float, Shape::Matrix(3, 4));
pub(crate) const FLOAT4X3: TypeId = TypeId::numeric(Scalar::Float, Shape::Matrix(4, 3));

const ALL: &[Stage] = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
const WITH_RAY: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss];
const WITH_OBJECT: &[Stage] = &[Intersection, AnyHit, ClosestHit];

pub(crate) struct RayValue {
    pub name: &'static str,
    pub built_in: BuiltIn,
    pub ty: TypeId,
    pub stages: &'static [Stage],
}

const fn value(
    name: &'static str,
    built_in: BuiltIn,
    ty: TypeId,
    stages: &'static [Stage],
) -> RayValue {
    RayValue { name, built_in, ty, stages }
}

pub(crate) static RAY_VALUES: &[RayValue] = &[
    value("DispatchRaysIndex", BuiltIn::LaunchIdKHR, UINT3, ALL),
    value("DispatchRaysDimensions", BuiltIn::LaunchSizeKHR, UINT3, ALL),
    value("WorldRayOrigin", BuiltIn::WorldRayOriginKHR, FLOAT3, WITH_RAY),
    value("WorldRayDirection", BuiltIn::WorldRayDirectionKHR, FLOAT3, WITH_RAY),
    value("RayTMin", BuiltIn::RayTminKHR, FLOAT, WITH_RAY),
    value("RayTCurrent", BuiltIn::RayTmaxKHR, FLOAT, WITH_RAY),
    value("RayFlags", BuiltIn::IncomingRayFlagsKHR, UINT, WITH_RAY),
    value("ObjectRayOrigin", BuiltIn::ObjectRayOriginKHR, FLOAT3, WITH_OBJECT),
    value("ObjectRayDirection", BuiltIn::ObjectRayDirectionKHR, FLOAT3, WITH_OBJECT),
    value("PrimitiveIndex", BuiltIn::PrimitiveId, UINT, WITH_OBJECT),
    value("InstanceID", BuiltIn::InstanceCustomIndexKHR, UINT, WITH_OBJECT),
    value("InstanceIndex", BuiltIn::InstanceId, UINT, WITH_OBJECT),
    value("GeometryIndex", BuiltIn::RayGeometryIndexKHR, UINT, WITH_OBJECT),
    value("HitKind", BuiltIn::HitKindKHR, UINT, &[AnyHit, ClosestHit]),
    value("ObjectToWorld", BuiltIn::ObjectToWorldKHR, FLOAT3X4, WITH_OBJECT),
    value("ObjectToWorld3x4", BuiltIn::ObjectToWorldKHR, FLOAT3X4, WITH_OBJECT),
    value("ObjectToWorld4x3", BuiltIn::ObjectToWorldKHR, FLOAT4X3, WITH_OBJECT),
    value("WorldToObject", BuiltIn::WorldToObjectKHR, FLOAT3X4, WITH_OBJECT),
    value("WorldToObject3x4", BuiltIn::WorldToObjectKHR, FLOAT3X4, WITH_OBJECT),
    value("WorldToObject4x3", BuiltIn::WorldToObjectKHR, FLOAT4X3, WITH_OBJECT),
];

/// Which hit a method's instruction is told to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hit {
    /// It takes no such operand.
    None,
    Candidate,
    Committed,
    /// The method's name starts with `Candidate` or `Committed`, which the row leaves out.
    Either,
}

pub(crate) struct QueryMethod {
    pub name: &'static str,
    pub op: Op,
    pub ty: TypeId,
    pub hit: Hit,
}

const fn method(name: &'static str, op: Op, ty: TypeId, hit: Hit) -> QueryMethod {
    QueryMethod { name, op, ty, hit }
}

const fn of_hit(name: &'static str, op: Op, ty: TypeId) -> QueryMethod {
    method(name, op, ty, Hit::Either)
}

pub(crate) static QUERY_METHODS: &[QueryMethod] = &[
    method("Proceed", Op::RayQueryProceedKHR, TypeId::BOOL, Hit::None),
    method("Abort", Op::RayQueryTerminateKHR, TypeId::VOID, Hit::None),
    method(
        "CommitNonOpaqueTriangleHit",
        Op::RayQueryConfirmIntersectionKHR,
        TypeId::VOID,
        Hit::None,
    ),
    method(
        "CommitProceduralPrimitiveHit",
        Op::RayQueryGenerateIntersectionKHR,
        TypeId::VOID,
        Hit::None,
    ),
    method("RayFlags", Op::RayQueryGetRayFlagsKHR, UINT, Hit::None),
    method("RayTMin", Op::RayQueryGetRayTMinKHR, FLOAT, Hit::None),
    method("WorldRayOrigin", Op::RayQueryGetWorldRayOriginKHR, FLOAT3, Hit::None),
    method("WorldRayDirection", Op::RayQueryGetWorldRayDirectionKHR, FLOAT3, Hit::None),
    method(
        "CandidateProceduralPrimitiveNonOpaque",
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        TypeId::BOOL,
        Hit::None,
    ),
    method("CandidateType", Op::RayQueryGetIntersectionTypeKHR, UINT, Hit::Candidate),
    method("CommittedStatus", Op::RayQueryGetIntersectionTypeKHR, UINT, Hit::Committed),
    method("CandidateTriangleRayT", Op::RayQueryGetIntersectionTKHR, FLOAT, Hit::Candidate),
    method("CommittedRayT", Op::RayQueryGetIntersectionTKHR, FLOAT, Hit::Committed),
    of_hit("ObjectToWorld3x4", Op::RayQueryGetIntersectionObjectToWorldKHR, FLOAT3X4),
    of_hit("ObjectToWorld4x3", Op::RayQueryGetIntersectionObjectToWorldKHR, FLOAT4X3),
    of_hit("WorldToObject3x4", Op::RayQueryGetIntersectionWorldToObjectKHR, FLOAT3X4),
    of_hit("WorldToObject4x3", Op::RayQueryGetIntersectionWorldToObjectKHR, FLOAT4X3),
    of_hit("TriangleFrontFace", Op::RayQueryGetIntersectionFrontFaceKHR, TypeId::BOOL),
    of_hit("TriangleBarycentrics", Op::RayQueryGetIntersectionBarycentricsKHR, FLOAT2),
    of_hit("InstanceIndex", Op::RayQueryGetIntersectionInstanceIdKHR, UINT),
    of_hit("InstanceID", Op::RayQueryGetIntersectionInstanceCustomIndexKHR, UINT),
    of_hit("GeometryIndex", Op::RayQueryGetIntersectionGeometryIndexKHR, UINT),
    of_hit("PrimitiveIndex", Op::RayQueryGetIntersectionPrimitiveIndexKHR, UINT),
    of_hit("ObjectRayOrigin", Op::RayQueryGetIntersectionObjectRayOriginKHR, FLOAT3),
    of_hit("ObjectRayDirection", Op::RayQueryGetIntersectionObjectRayDirectionKHR, FLOAT3),
    of_hit(
        "InstanceContributionToHitGroupIndex",
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        UINT,
    ),
];

/// How the name of a method for either hit starts, and whether that means the committed one.
const HITS: [(&str, bool); 2] = [("Candidate", false), ("Committed", true)];

pub(super) fn find_query_method(name: &str) -> Option<Call> {
    if name == Call::TraceRayInline.name() {
        return Some(Call::TraceRayInline);
    }
    let of_hit =
        HITS.iter().find_map(|&(start, committed)| Some((name.strip_prefix(start)?, committed)));
    QUERY_METHODS.iter().zip(0..).find_map(|(method, row)| {
        let (wanted, committed) = match method.hit {
            Hit::Either => of_hit?,
            hit => (name, hit == Hit::Committed),
        };
        (method.name == wanted).then_some(Call::Query(row, committed))
    })
}

pub(super) fn query_method_names() -> Vec<String> {
    let mut names = vec![Call::TraceRayInline.name().to_owned()];
    for method in QUERY_METHODS {
        match method.hit {
            Hit::Either => names.extend(HITS.map(|(start, _)| format!("{start}{}", method.name))),
            _ => names.push(method.name.to_owned()),
        }
    }
    names
}
