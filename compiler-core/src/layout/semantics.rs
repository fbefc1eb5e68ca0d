//! What each semantic means at each place in a pipeline.
//!
//! Invariant: a semantic is allowed exactly where Direct3D allows it and Vulkan can express it.

use crate::ShaderModel;
use crate::ops::BuiltIn;
use crate::ops::ScalarType::{self, Bool, F32, I32, U32};
use crate::sema::tree::Ident;
use crate::source::Span;
use crate::symbol::Symbols;

/// A place where values enter or leave a stage, or a set of such places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point(u32);

macro_rules! points {
    ($($(#[$doc:meta])* $name:ident $bit:literal $text:literal;)*) => {
        impl Point {
            $($(#[$doc])* pub(crate) const $name: Self = Self(1 << $bit);)*
        }

        const DESCRIPTIONS: &[&str] = &[$($text),*];
    };
}

points! {
    VERTEX_IN 0 "an input of a vertex shader";
    VERTEX_OUT 1 "an output of a vertex shader";
    HULL_IN 2 "an input of a hull shader";
    HULL_POINT_IN 3 "an input control point";
    HULL_POINT_OUT 4 "an output control point";
    PATCH_IN 5 "an input of a patch-constant function";
    PATCH_OUT 6 "a patch constant";
    DOMAIN_IN 7 "an input of a domain shader";
    DOMAIN_POINT_IN 8 "a control point of a domain shader";
    DOMAIN_OUT 9 "an output of a domain shader";
    GEOMETRY_IN 10 "an input of a geometry shader outside its vertices";
    GEOMETRY_VERTEX_IN 11 "an input vertex of a geometry shader";
    GEOMETRY_OUT 12 "an output of a geometry shader";
    PIXEL_IN 13 "an input of a pixel shader";
    PIXEL_OUT 14 "an output of a pixel shader";
    COMPUTE_IN 15 "an input of a compute shader";
    AMPLIFICATION_IN 16 "an input of an amplification shader";
    MESH_IN 17 "an input of a mesh shader";
    MESH_VERTEX_OUT 18 "a vertex of a mesh shader";
    MESH_PRIMITIVE_OUT 19 "a primitive of a mesh shader";
    /// The result and plain `out` parameters of a stage that has no use for them.
    NO_OUT 20 "a plain output of this stage";
}

macro_rules! at {
    ($($point:ident)*) => { Point(0 $(| Point::$point.0)*) };
}

impl Point {
    const OUTPUTS: Self = at!(VERTEX_OUT HULL_POINT_OUT PATCH_OUT DOMAIN_OUT GEOMETRY_OUT PIXEL_OUT
        MESH_VERTEX_OUT MESH_PRIMITIVE_OUT NO_OUT);
    const INPUTS: Self = Self(!Self::OUTPUTS.0);
    /// Where a vertex is passed on, but cannot go to the rasterizer.
    const BETWEEN: Self = at!(HULL_POINT_IN HULL_POINT_OUT DOMAIN_POINT_IN GEOMETRY_VERTEX_IN);
    /// Where a vertex can go to the rasterizer.
    pub(crate) const LAST: Self = at!(VERTEX_OUT DOMAIN_OUT GEOMETRY_OUT MESH_VERTEX_OUT);
    const VERTICES: Self = at!(BETWEEN LAST);
    /// Where system values of vertices are ordinary data.
    const DATA: Self = at!(VERTEX_IN PATCH_OUT DOMAIN_IN);
    const GROUPS: Self = at!(COMPUTE_IN AMPLIFICATION_IN MESH_IN);
    const PRIMITIVES: Self = at!(VERTEX_OUT DOMAIN_OUT GEOMETRY_OUT MESH_PRIMITIVE_OUT PIXEL_IN);
    /// Where values belong to a patch or a primitive, whose semantics may repeat those of vertices.
    pub(super) const SHARED: Self = at!(PATCH_OUT DOMAIN_IN MESH_PRIMITIVE_OUT);
    /// Where a semantic of the user's own is allowed.
    pub(super) const USER: Self = at!(VERTICES DATA PIXEL_IN MESH_PRIMITIVE_OUT);

    pub(crate) fn is_in(self, set: Self) -> bool {
        self.0 & set.0 != 0
    }

    pub(crate) fn is_output(self) -> bool {
        self.is_in(Self::OUTPUTS)
    }

    pub(super) fn description(self) -> &'static str {
        DESCRIPTIONS[self.0.trailing_zeros() as usize]
    }
}

/// The type that Vulkan gives a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Vector(ScalarType, u8),
    Array(ScalarType, u8),
    /// A run in an array of clip or cull distances.
    Distances,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SystemValue {
    /// With `SV_`, or as `vk::builtin` spells it.
    pub name: &'static str,
    pub builtin: BuiltIn,
    pub form: Form,
    pub points: Point,
    /// The first shader model 6.x that has it.
    since: u8,
}

impl SystemValue {
    pub(super) fn first_model(&self) -> ShaderModel {
        ShaderModel(6, self.since)
    }

    /// The type that HLSL gives it.
    pub(super) fn type_name(&self) -> String {
        let base = |scalar| match scalar {
            F32 => "float",
            Bool if self.builtin != BuiltIn::FullyCovered => "bool",
            _ => "uint",
        };
        match self.form {
            Form::Vector(scalar, 1) | Form::Array(scalar, 1) => base(scalar).to_owned(),
            Form::Vector(scalar, count) => format!("{}{count}", base(scalar)),
            Form::Array(scalar, length) => format!("{}[{length}]", base(scalar)),
            Form::Distances => base(F32).to_owned(),
        }
    }
}

const UINT: Form = Form::Vector(U32, 1);
const UINT3: Form = Form::Vector(U32, 3);
const FLOAT: Form = Form::Vector(F32, 1);
const FLAG: Form = Form::Vector(Bool, 1);

macro_rules! system_values {
    ($($name:literal $builtin:ident $form:expr, $since:literal, $($point:ident)*;)*) => {
        &[$(SystemValue {
            name: $name,
            builtin: BuiltIn::$builtin,
            form: $form,
            points: at!($($point)*),
            since: $since,
        }),*]
    };
}

pub(crate) const SYSTEM_VALUES: &[SystemValue] = system_values! {
    "SV_Position" Position Form::Vector(F32, 4), 0, VERTICES;
    "SV_Position" FragCoord Form::Vector(F32, 4), 0, PIXEL_IN;
    "SV_ClipDistance" ClipDistance Form::Distances, 0, VERTICES PIXEL_IN;
    "SV_CullDistance" CullDistance Form::Distances, 0, VERTICES PIXEL_IN;
    "SV_VertexID" VertexIndex UINT, 0, VERTEX_IN;
    "SV_InstanceID" InstanceIndex UINT, 0, VERTEX_IN;
    "SV_StartVertexLocation" BaseVertex Form::Vector(I32, 1), 8, VERTEX_IN;
    "SV_StartInstanceLocation" BaseInstance UINT, 8, VERTEX_IN;
    "SV_RenderTargetArrayIndex" Layer UINT, 0, PRIMITIVES;
    "SV_ViewportArrayIndex" ViewportIndex UINT, 0, PRIMITIVES;
    "SV_OutputControlPointID" InvocationId UINT, 0, HULL_IN;
    "SV_DomainLocation" TessCoord Form::Vector(F32, 3), 0, DOMAIN_IN;
    "SV_TessFactor" TessLevelOuter Form::Array(F32, 4), 0, PATCH_OUT DOMAIN_IN;
    "SV_InsideTessFactor" TessLevelInner Form::Array(F32, 2), 0, PATCH_OUT DOMAIN_IN;
    "SV_PrimitiveID" PrimitiveId UINT, 0,
        HULL_IN PATCH_IN DOMAIN_IN GEOMETRY_IN GEOMETRY_OUT PIXEL_IN MESH_PRIMITIVE_OUT;
    "SV_GSInstanceID" InvocationId UINT, 0, GEOMETRY_IN;
    "SV_SampleIndex" SampleId UINT, 0, PIXEL_IN;
    "SV_IsFrontFace" FrontFacing FLAG, 0, PIXEL_IN;
    "SV_Coverage" SampleMask Form::Array(U32, 1), 0, PIXEL_IN PIXEL_OUT;
    "SV_InnerCoverage" FullyCovered FLAG, 0, PIXEL_IN;
    "SV_Barycentrics" BaryCoord Form::Vector(F32, 3), 1, PIXEL_IN;
    "SV_Depth" FragDepth FLOAT, 0, PIXEL_OUT;
    "SV_DepthLessEqual" FragDepth FLOAT, 0, PIXEL_OUT;
    "SV_DepthGreaterEqual" FragDepth FLOAT, 0, PIXEL_OUT;
    "SV_StencilRef" FragStencilRef UINT, 0, PIXEL_OUT;
    "SV_DispatchThreadID" GlobalInvocationId UINT3, 0, GROUPS;
    "SV_GroupID" WorkgroupId UINT3, 0, GROUPS;
    "SV_GroupThreadID" LocalInvocationId UINT3, 0, GROUPS;
    "SV_GroupIndex" LocalInvocationIndex UINT, 0, GROUPS;
    "SV_ViewID" ViewIndex UINT, 1,
        VERTEX_IN HULL_IN PATCH_IN DOMAIN_IN GEOMETRY_IN PIXEL_IN MESH_IN;
    "SV_ShadingRate" ShadingRate UINT, 4, PIXEL_IN;
    "SV_ShadingRate" PrimitiveShadingRate UINT, 4, VERTEX_OUT GEOMETRY_OUT MESH_PRIMITIVE_OUT;
    "SV_CullPrimitive" CullPrimitive FLAG, 0, MESH_PRIMITIVE_OUT;
};

/// The system values that are also passed like the user's own, and where.
pub(super) const LOCATED: &[(&str, Point)] = &[
    ("SV_Target", at!(PIXEL_OUT)),
    ("SV_Position", at!(DATA)),
    ("SV_ClipDistance", at!(DATA)),
    ("SV_CullDistance", at!(DATA)),
    ("SV_InstanceID", at!(BETWEEN VERTEX_OUT DOMAIN_OUT GEOMETRY_OUT PIXEL_IN)),
    ("SV_RenderTargetArrayIndex", at!(DATA BETWEEN)),
    ("SV_ViewportArrayIndex", at!(DATA BETWEEN)),
    ("SV_IsFrontFace", at!(GEOMETRY_OUT)),
];

/// What `vk::builtin` can name.
pub(super) const VULKAN_VALUES: &[SystemValue] = system_values! {
    "PointSize" PointSize FLOAT, 0, VERTICES PIXEL_IN;
    "HelperInvocation" HelperInvocation FLAG, 0, PIXEL_IN;
    "BaseVertex" BaseVertex Form::Vector(I32, 1), 0, VERTEX_IN;
    "BaseInstance" BaseInstance UINT, 0, VERTEX_IN;
    "DrawIndex" DrawIndex UINT, 0, VERTEX_IN AMPLIFICATION_IN MESH_IN;
    "DeviceIndex" DeviceIndex UINT, 0, INPUTS;
};

/// A semantic, taken apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Semantic<'a> {
    written: &'a str,
    pub name: &'a str,
    pub index: u32,
    pub span: Span,
}

impl<'a> Semantic<'a> {
    pub(super) fn new(symbols: &'a Symbols, ident: Ident) -> Self {
        let written = symbols.text(ident.name);
        let name = written.trim_end_matches(|last: char| last.is_ascii_digit());
        let digits = &written[name.len()..];
        let index = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) };
        Self { written, name, index, span: ident.span }
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(super) fn is_system_value(&self) -> bool {
        self.name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
    }

    /// Its text as DXC sorts it, which keeps an index of 0 only if that was written.
    pub(crate) fn spelling(&self) -> String {
        if self.index == 0 {
            self.written.to_owned()
        } else {
            format!("{}{}", self.name, self.index)
        }
    }
}
