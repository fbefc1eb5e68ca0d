//! The system values of ray-tracing stages, and the methods of `RayQuery`.
//!
//! Invariant: the IR gives every transform as a `float4x3`.

use super::Call;
use crate::Stage::{self, AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
use crate::ops::{BuiltIn, Primop};
use crate::sema::types::{Scalar, Shape, TypeId};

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
    value("DispatchRaysIndex", BuiltIn::LaunchId, UINT3, ALL),
    value("DispatchRaysDimensions", BuiltIn::LaunchSize, UINT3, ALL),
    value("WorldRayOrigin", BuiltIn::WorldRayOrigin, FLOAT3, WITH_RAY),
    value("WorldRayDirection", BuiltIn::WorldRayDirection, FLOAT3, WITH_RAY),
    value("RayTMin", BuiltIn::RayTmin, FLOAT, WITH_RAY),
    value("RayTCurrent", BuiltIn::RayTmax, FLOAT, WITH_RAY),
    value("RayFlags", BuiltIn::IncomingRayFlags, UINT, WITH_RAY),
    value("ObjectRayOrigin", BuiltIn::ObjectRayOrigin, FLOAT3, WITH_OBJECT),
    value("ObjectRayDirection", BuiltIn::ObjectRayDirection, FLOAT3, WITH_OBJECT),
    value("PrimitiveIndex", BuiltIn::PrimitiveId, UINT, WITH_OBJECT),
    value("InstanceID", BuiltIn::InstanceCustomIndex, UINT, WITH_OBJECT),
    value("InstanceIndex", BuiltIn::InstanceId, UINT, WITH_OBJECT),
    value("GeometryIndex", BuiltIn::RayGeometryIndex, UINT, WITH_OBJECT),
    value("HitKind", BuiltIn::HitKind, UINT, &[AnyHit, ClosestHit]),
    value("ObjectToWorld", BuiltIn::ObjectToWorld, FLOAT3X4, WITH_OBJECT),
    value("ObjectToWorld3x4", BuiltIn::ObjectToWorld, FLOAT3X4, WITH_OBJECT),
    value("ObjectToWorld4x3", BuiltIn::ObjectToWorld, FLOAT4X3, WITH_OBJECT),
    value("WorldToObject", BuiltIn::WorldToObject, FLOAT3X4, WITH_OBJECT),
    value("WorldToObject3x4", BuiltIn::WorldToObject, FLOAT3X4, WITH_OBJECT),
    value("WorldToObject4x3", BuiltIn::WorldToObject, FLOAT4X3, WITH_OBJECT),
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
    pub op: Primop,
    pub ty: TypeId,
    pub hit: Hit,
}

const fn method(name: &'static str, op: Primop, ty: TypeId, hit: Hit) -> QueryMethod {
    QueryMethod { name, op, ty, hit }
}

const fn of_hit(name: &'static str, op: Primop, ty: TypeId) -> QueryMethod {
    method(name, op, ty, Hit::Either)
}

pub(crate) static QUERY_METHODS: &[QueryMethod] = &[
    method("Proceed", Primop::Proceed, TypeId::BOOL, Hit::None),
    method("Abort", Primop::AbortQuery, TypeId::VOID, Hit::None),
    method("CommitNonOpaqueTriangleHit", Primop::CommitTriangle, TypeId::VOID, Hit::None),
    method("CommitProceduralPrimitiveHit", Primop::CommitBox, TypeId::VOID, Hit::None),
    method("RayFlags", Primop::QueryFlags, UINT, Hit::None),
    method("RayTMin", Primop::QueryStart, FLOAT, Hit::None),
    method("WorldRayOrigin", Primop::QueryOrigin, FLOAT3, Hit::None),
    method("WorldRayDirection", Primop::QueryDirection, FLOAT3, Hit::None),
    method("CandidateProceduralPrimitiveNonOpaque", Primop::IsBoxOpaque, TypeId::BOOL, Hit::None),
    method("CandidateType", Primop::HitType, UINT, Hit::Candidate),
    method("CommittedStatus", Primop::HitType, UINT, Hit::Committed),
    method("CandidateTriangleRayT", Primop::HitDistance, FLOAT, Hit::Candidate),
    method("CommittedRayT", Primop::HitDistance, FLOAT, Hit::Committed),
    of_hit("ObjectToWorld3x4", Primop::HitObjectToWorld, FLOAT3X4),
    of_hit("ObjectToWorld4x3", Primop::HitObjectToWorld, FLOAT4X3),
    of_hit("WorldToObject3x4", Primop::HitWorldToObject, FLOAT3X4),
    of_hit("WorldToObject4x3", Primop::HitWorldToObject, FLOAT4X3),
    of_hit("TriangleFrontFace", Primop::HitFrontFace, TypeId::BOOL),
    of_hit("TriangleBarycentrics", Primop::HitBarycentrics, FLOAT2),
    of_hit("InstanceIndex", Primop::HitInstanceIndex, UINT),
    of_hit("InstanceID", Primop::HitInstanceId, UINT),
    of_hit("GeometryIndex", Primop::HitGeometry, UINT),
    of_hit("PrimitiveIndex", Primop::HitPrimitive, UINT),
    of_hit("ObjectRayOrigin", Primop::HitObjectOrigin, FLOAT3),
    of_hit("ObjectRayDirection", Primop::HitObjectDirection, FLOAT3),
    of_hit("InstanceContributionToHitGroupIndex", Primop::HitGroupOffset, UINT),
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

pub(crate) fn query_method_names() -> Vec<String> {
    let mut names = vec![Call::TraceRayInline.name().to_owned()];
    for method in QUERY_METHODS {
        match method.hit {
            Hit::Either => names.extend(HITS.map(|(start, _)| format!("{start}{}", method.name))),
            _ => names.push(method.name.to_owned()),
        }
    }
    names
}
