//! Ray tracing, ray queries, `printf` and the `vk::` namespace.
//!
//! Invariant: calls leave here with converted arguments; which stages allow them is for lowering.

mod calls;
pub(crate) mod rays;
pub(crate) mod types;

use super::Name;
use super::names::{find_row, is_named};
use crate::diagnostic::Result;
use crate::sema::Checker;
use crate::sema::tree::Expr;
use crate::sema::types::TypeId;
use crate::source::Span;
use rays::RAY_VALUES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call {
    /// A row of [`RAY_VALUES`].
    RayValue(u8),
    TraceRay,
    /// `CallShader`.
    RunCallable,
    ReportHit,
    IgnoreHit,
    AcceptHitAndEndSearch,
    /// The query comes first, as it does for `Query`.
    TraceRayInline,
    /// A row of [`rays::QUERY_METHODS`], and whether it is about the committed hit.
    Query(u8, bool),
    ReadClock,
    /// Address, and a constant alignment.
    RawBufferLoad,
    /// Address, value, and a constant alignment.
    RawBufferStore,
    /// The mode and its operands, which are ids or literals.
    ExecutionMode {
        ids: bool,
    },
    Printf,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FunctionName {
    Call(Call),
    PointerCast { is_static: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeName {
    AccelerationStructure,
    RayQuery,
    RayDesc,
    TriangleAttributes,
    /// An enum whose values are plain `uint`s.
    Flags,
    BufferPointer,
    SpirvType {
        is_opaque: bool,
    },
    IntegralConstant,
    Literal,
    Defined,
    /// Another name for its argument.
    ResultId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueName(u16);

/// The built-in structs, each defined when it is first named.
#[derive(Clone, Default)]
pub(crate) struct BuiltinStructs {
    ray_desc: Option<TypeId>,
    triangle_attributes: Option<TypeId>,
}

const fn call(call: Call) -> Name {
    Name::Function(super::FunctionName::Vulkan(FunctionName::Call(call)))
}

const fn pointer_cast(is_static: bool) -> Name {
    Name::Function(super::FunctionName::Vulkan(FunctionName::PointerCast { is_static }))
}

const fn ty(name: TypeName) -> Name {
    Name::Type(super::TypeName::Vulkan(name))
}

const fn value(number: u16) -> Name {
    Name::Value(super::ValueName::Vulkan(ValueName(number)))
}

static GLOBAL_NAMES: &[(&str, Name)] = &[
    ("printf", call(Call::Printf)),
    ("TraceRay", call(Call::TraceRay)),
    ("CallShader", call(Call::RunCallable)),
    ("ReportHit", call(Call::ReportHit)),
    ("IgnoreHit", call(Call::IgnoreHit)),
    ("AcceptHitAndEndSearch", call(Call::AcceptHitAndEndSearch)),
    ("RaytracingAccelerationStructure", ty(TypeName::AccelerationStructure)),
    ("RayQuery", ty(TypeName::RayQuery)),
    ("RayDesc", ty(TypeName::RayDesc)),
    ("BuiltInTriangleIntersectionAttributes", ty(TypeName::TriangleAttributes)),
    ("RAY_FLAG", ty(TypeName::Flags)),
    ("RAY_FLAG_NONE", value(0)),
    ("RAY_FLAG_FORCE_OPAQUE", value(1)),
    ("RAY_FLAG_FORCE_NON_OPAQUE", value(2)),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", value(4)),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", value(8)),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", value(0x10)),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", value(0x20)),
    ("RAY_FLAG_CULL_OPAQUE", value(0x40)),
    ("RAY_FLAG_CULL_NON_OPAQUE", value(0x80)),
    ("RAY_FLAG_SKIP_TRIANGLES", value(0x100)),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", value(0x200)),
    ("RAYQUERY_FLAG", ty(TypeName::Flags)),
    ("RAYQUERY_FLAG_NONE", value(0)),
    ("COMMITTED_STATUS", ty(TypeName::Flags)),
    ("COMMITTED_NOTHING", value(0)),
    ("COMMITTED_TRIANGLE_HIT", value(1)),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", value(2)),
    ("CANDIDATE_TYPE", ty(TypeName::Flags)),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", value(0)),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", value(1)),
    ("HIT_KIND_NONE", value(0)),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", value(0xFE)),
    ("HIT_KIND_TRIANGLE_BACK_FACE", value(0xFF)),
    ("RAYTRACING_PIPELINE_FLAG_NONE", value(0)),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", value(0x100)),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", value(0x200)),
];

static VK_NAMES: &[(&str, Name)] = &[
    ("ReadClock", call(Call::ReadClock)),
    ("RawBufferLoad", call(Call::RawBufferLoad)),
    ("RawBufferStore", call(Call::RawBufferStore)),
    ("ext_execution_mode", call(Call::ExecutionMode { ids: false })),
    ("ext_execution_mode_id", call(Call::ExecutionMode { ids: true })),
    ("static_pointer_cast", pointer_cast(true)),
    ("reinterpret_pointer_cast", pointer_cast(false)),
    ("BufferPointer", ty(TypeName::BufferPointer)),
    ("SpirvType", ty(TypeName::SpirvType { is_opaque: false })),
    ("SpirvOpaqueType", ty(TypeName::SpirvType { is_opaque: true })),
    ("integral_constant", ty(TypeName::IntegralConstant)),
    ("Literal", ty(TypeName::Literal)),
    ("ext_type", ty(TypeName::Defined)),
    ("ext_result_id", ty(TypeName::ResultId)),
    ("CrossDeviceScope", value(0)),
    ("DeviceScope", value(1)),
    ("WorkgroupScope", value(2)),
    ("SubgroupScope", value(3)),
    ("InvocationScope", value(4)),
    ("QueueFamilyScope", value(5)),
];

pub(super) fn lookup(text: &str, in_vk: bool) -> Option<Name> {
    if !in_vk && let Some(row) = RAY_VALUES.iter().position(|row| is_named(text, row.name)) {
        return Some(call(Call::RayValue(row as u8)));
    }
    let names = if in_vk { VK_NAMES } else { GLOBAL_NAMES };
    Some(names[find_row(names, text)?].1)
}

pub(super) fn names() -> Vec<&'static str> {
    let listed = GLOBAL_NAMES.iter().chain(VK_NAMES).map(|row| row.0);
    listed.chain(RAY_VALUES.iter().map(|row| row.name)).collect()
}

impl Call {
    pub(crate) fn name(self) -> &'static str {
        let is_this = |name: Name| match name {
            Name::Function(super::FunctionName::Vulkan(FunctionName::Call(call))) => call == self,
            _ => false,
        };
        match self {
            Self::RayValue(row) => RAY_VALUES[usize::from(row)].name,
            Self::Query(row, _) => rays::QUERY_METHODS[usize::from(row)].name,
            Self::TraceRayInline => "TraceRayInline",
            _ => GLOBAL_NAMES
                .iter()
                .chain(VK_NAMES)
                .find(|row| is_this(row.1))
                .map_or("", |row| row.0),
        }
    }
}

impl Checker<'_, '_> {
    pub(super) fn vulkan_value(&mut self, name: ValueName, span: Span) -> Result<Expr> {
        Ok(Expr::constant(TypeId::UINT, &[name.0.into()], span))
    }
}
