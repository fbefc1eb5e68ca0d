//! The built-in object types: their names and template arguments.
//!
//! Invariant: a texture's element is a scalar or a vector of at most 16 bytes.

use super::TypeName;
use super::names::find_row;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Dimension, ScalarType, fold};
use crate::sema::tree::Modifiers;
use crate::sema::types::{
    Access, Normalized, Object, ObjectKind, Scalar, Shape, Texture, Type, TypeId, Types,
};
use crate::sema::{Checker, Qualified, TemplateValue};
use crate::source::Span;

const ACCESS_PREFIXES: [(&str, Access); 3] = [
    ("RW", Access::ReadWrite),
    ("RasterizerOrdered", Access::RasterizerOrdered),
    ("", Access::Read),
];

const fn texture(dimension: Dimension, arrayed: bool, multisampled: bool) -> ObjectKind {
    let (combined, access) = (false, Access::Read);
    ObjectKind::Texture(Texture { dimension, arrayed, multisampled, combined, access })
}

/// The read-only form of each kind. The first name of a kind is the one that is printed.
static KINDS: &[(&str, ObjectKind)] = &[
    ("Texture2D", texture(Dimension::D2, false, false)),
    ("SamplerState", ObjectKind::Sampler),
    ("sampler", ObjectKind::Sampler),
    ("SamplerComparisonState", ObjectKind::ComparisonSampler),
    ("StructuredBuffer", ObjectKind::StructuredBuffer(Access::Read)),
    ("ByteAddressBuffer", ObjectKind::ByteAddressBuffer(Access::Read)),
    ("ConstantBuffer", ObjectKind::ConstantBuffer),
    ("TextureBuffer", ObjectKind::TextureBuffer),
    ("AppendStructuredBuffer", ObjectKind::AppendBuffer),
    ("ConsumeStructuredBuffer", ObjectKind::ConsumeBuffer),
    ("Buffer", texture(Dimension::Buffer, false, false)),
    ("Texture1D", texture(Dimension::D1, false, false)),
    ("Texture1DArray", texture(Dimension::D1, true, false)),
    ("Texture2DArray", texture(Dimension::D2, true, false)),
    ("Texture2DMS", texture(Dimension::D2, false, true)),
    ("Texture2DMSArray", texture(Dimension::D2, true, true)),
    ("Texture3D", texture(Dimension::D3, false, false)),
    ("TextureCube", texture(Dimension::Cube, false, false)),
    ("TextureCubeArray", texture(Dimension::Cube, true, false)),
    ("TextureCUBE", texture(Dimension::Cube, false, false)),
    ("TextureCUBEArray", texture(Dimension::Cube, true, false)),
    ("SubpassInput", ObjectKind::SubpassInput { multisampled: false }),
    ("SubpassInputMS", ObjectKind::SubpassInput { multisampled: true }),
    ("InputPatch", ObjectKind::InputPatch),
    ("OutputPatch", ObjectKind::OutputPatch),
    ("PointStream", ObjectKind::PointStream),
    ("LineStream", ObjectKind::LineStream),
    ("TriangleStream", ObjectKind::TriangleStream),
];

const SAMPLER_FEEDBACK: &str = "Vulkan has no sampler feedback";
const WORK_GRAPHS: &str = "it belongs to work graphs";

/// Types that Direct3D has, each with the reason why it is refused.
pub(super) static UNSUPPORTED: &[(&str, &str)] = &[
    ("FeedbackTexture2D", SAMPLER_FEEDBACK),
    ("FeedbackTexture2DArray", SAMPLER_FEEDBACK),
    ("DispatchNodeInputRecord", WORK_GRAPHS),
    ("RWDispatchNodeInputRecord", WORK_GRAPHS),
    ("GroupNodeInputRecords", WORK_GRAPHS),
    ("RWGroupNodeInputRecords", WORK_GRAPHS),
    ("ThreadNodeInputRecord", WORK_GRAPHS),
    ("RWThreadNodeInputRecord", WORK_GRAPHS),
    ("EmptyNodeInput", WORK_GRAPHS),
    ("NodeOutput", WORK_GRAPHS),
    ("NodeOutputArray", WORK_GRAPHS),
    ("EmptyNodeOutput", WORK_GRAPHS),
    ("EmptyNodeOutputArray", WORK_GRAPHS),
    ("GroupNodeOutputRecords", WORK_GRAPHS),
    ("ThreadNodeOutputRecords", WORK_GRAPHS),
];

impl ObjectKind {
    /// What is not a resource counts as read-only.
    pub(crate) fn access(self) -> Access {
        match self {
            Self::Texture(texture) => texture.access,
            Self::StructuredBuffer(access) | Self::ByteAddressBuffer(access) => access,
            Self::AppendBuffer | Self::ConsumeBuffer => Access::ReadWrite,
            _ => Access::Read,
        }
    }
}

fn read_only_kind(text: &str) -> Option<ObjectKind> {
    Some(KINDS[find_row(KINDS, text)?].1)
}

/// The kind with another access, if HLSL has it.
fn with_access(kind: ObjectKind, access: Access) -> Option<ObjectKind> {
    match kind {
        ObjectKind::Texture(texture) => {
            let ordered_samples = texture.multisampled && access == Access::RasterizerOrdered;
            let writable_cube = texture.dimension == Dimension::Cube && access != Access::Read;
            (!ordered_samples && !writable_cube)
                .then_some(ObjectKind::Texture(Texture { access, ..texture }))
        }
        ObjectKind::StructuredBuffer(_) => Some(ObjectKind::StructuredBuffer(access)),
        ObjectKind::ByteAddressBuffer(_) => Some(ObjectKind::ByteAddressBuffer(access)),
        _ => (access == Access::Read).then_some(kind),
    }
}

pub(super) fn lookup(text: &str, in_vk: bool) -> Option<ObjectKind> {
    if !in_vk {
        let (prefix, access) = ACCESS_PREFIXES.into_iter().find(|row| text.starts_with(row.0))?;
        return with_access(read_only_kind(&text[prefix.len()..])?, access);
    }
    match read_only_kind(text.strip_prefix("Sampled")?)? {
        ObjectKind::Texture(texture) if texture.dimension != Dimension::Buffer => {
            Some(ObjectKind::Texture(Texture { combined: true, ..texture }))
        }
        _ => None,
    }
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    const WRITABLE: [&str; 8] = [
        "RWBuffer",
        "RWTexture1D",
        "RWTexture1DArray",
        "RWTexture2D",
        "RWTexture2DArray",
        "RWTexture3D",
        "RWStructuredBuffer",
        "RWByteAddressBuffer",
    ];
    KINDS.iter().map(|row| row.0).chain(WRITABLE)
}

/// The name of a kind, without template arguments.
pub(super) fn kind_name(kind: ObjectKind) -> String {
    let (plain, access) = match kind {
        ObjectKind::Texture(texture) if texture.combined => {
            let separate = ObjectKind::Texture(Texture { combined: false, ..texture });
            return format!("vk::Sampled{}", kind_name(separate));
        }
        ObjectKind::Texture(Texture { access, .. })
        | ObjectKind::StructuredBuffer(access)
        | ObjectKind::ByteAddressBuffer(access) => (with_access(kind, Access::Read), access),
        _ => (Some(kind), Access::Read),
    };
    let prefix = ACCESS_PREFIXES.iter().find(|row| row.1 == access).map_or("", |row| row.0);
    let name = match kind {
        ObjectKind::AccelerationStructure => "RaytracingAccelerationStructure",
        ObjectKind::RayQuery => "RayQuery",
        ObjectKind::BufferPointer => "vk::BufferPointer",
        ObjectKind::Spirv(_) => "vk::SpirvType",
        ObjectKind::Heap { samplers: true } => "SamplerDescriptorHeap",
        ObjectKind::Heap { samplers: false } => "ResourceDescriptorHeap",
        ObjectKind::HeapElement { samplers: true } => "SamplerDescriptorHeap[]",
        ObjectKind::HeapElement { samplers: false } => "ResourceDescriptorHeap[]",
        _ => KINDS.iter().find(|row| Some(row.1) == plain).map_or("", |row| row.0),
    };
    format!("{prefix}{name}")
}

/// The type as HLSL spells it.
pub(crate) fn object_name(types: &Types, object: Object) -> String {
    let name = kind_name(object.kind);
    match (object.element, object.count) {
        (TypeId::VOID, 0) => name,
        (TypeId::VOID, count) => format!("{name}<{count}>"),
        (element, 0) => format!("{name}<{}>", types.name(element)),
        (element, count) => format!("{name}<{}, {count}>", types.name(element)),
    }
}

impl Checker<'_, '_> {
    pub(super) fn object_type(&mut self, object: Object) -> TypeId {
        self.program.types.intern(Type::Object(object))
    }

    pub(crate) fn builtin_type(
        &mut self,
        name: TypeName,
        arguments: Option<&[TemplateValue]>,
        span: Span,
    ) -> Result<TypeId> {
        let kind = match name {
            TypeName::Object(kind) => kind,
            TypeName::Flags => return Ok(TypeId::UINT),
            TypeName::Vulkan(name) => return self.vulkan_type(name, arguments, span),
            TypeName::Unsupported(position) => {
                let (name, reason) = UNSUPPORTED[usize::from(position)];
                let error = Diagnostic::error(span, format!("`{name}` is not supported"));
                return Err(self.diagnostics.report(error.help(reason)));
            }
        };
        let (element, count) = self.object_arguments(kind, arguments.unwrap_or(&[]), span)?;
        let mut object = Object { count, ..Object::new(kind, element.ty) };
        if element.ty != TypeId::VOID {
            self.check_element(object, span)?;
            let innermost = self.program.types.innermost(element.ty);
            if let Some((_, Shape::Matrix(..))) = innermost.as_numeric() {
                object.order = element.order.unwrap_or(self.options.matrix_order);
            }
        }
        if element.modifiers.has(Modifiers::SNORM) {
            object.normalized = Normalized::Signed;
        } else if element.modifiers.has(Modifiers::UNORM) {
            object.normalized = Normalized::Unsigned;
        }
        Ok(self.object_type(object))
    }

    /// The element and the count that a kind takes, with their defaults.
    fn object_arguments(
        &mut self,
        kind: ObjectKind,
        arguments: &[TemplateValue],
        span: Span,
    ) -> Result<(Qualified, u32)> {
        use ObjectKind::*;
        use TemplateValue::{Type, Value};
        let plain = |ty| Qualified { ty, modifiers: Modifiers::NONE, order: None };
        let is_image = matches!(kind, Texture(_) | SubpassInput { .. });
        let is_patch = matches!(kind, InputPatch | OutputPatch);
        let is_untyped = matches!(kind, Sampler | ComparisonSampler | ByteAddressBuffer(_));
        let has_count = is_patch || matches!(kind, Texture(texture) if texture.multisampled);
        let expected = match *arguments {
            [] if is_untyped => return Ok((plain(TypeId::VOID), 0)),
            _ if is_untyped => "no template arguments",
            [] if is_image => return Ok((plain(TypeId::vector(Scalar::Float, 4)), 0)),
            [Type(element)] if !is_patch && element.ty != TypeId::VOID => return Ok((element, 0)),
            [Type(element), Value(scalar, bits)] if has_count && element.ty != TypeId::VOID => {
                match fold::convert(scalar.stored(), ScalarType::I64, bits) {
                    count @ 0..=32 if !is_patch || count > 0 => return Ok((element, count as u32)),
                    _ if is_patch => "1 to 32 control points",
                    _ => "up to 32 samples",
                }
            }
            _ if is_patch => "a type and a number of control points as template arguments",
            _ => "the type of its elements as template argument",
        };
        Err(self.diagnostics.error(span, format!("`{}` takes {expected}", kind_name(kind))))
    }

    fn check_element(&mut self, object: Object, span: Span) -> Result<()> {
        let types = &self.program.types;
        let (element, summary) = (object.element, types.summary(object.element));
        let definition = types.as_struct(types.innermost(element));
        let demand = match object.kind {
            ObjectKind::Texture(_) | ObjectKind::SubpassInput { .. } => {
                match types.arithmetic(element) {
                    Some((_, Shape::Matrix(..))) | None => "a scalar or a vector",
                    Some((scalar, shape)) if scalar.stored().size() == 8 && shape.count() > 2 => {
                        "at most 16 bytes"
                    }
                    Some(_) => return Ok(()),
                }
            }
            ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer
                if types.as_struct(element).is_none() =>
            {
                "a struct"
            }
            _ if definition.is_some_and(|definition| !definition.complete) => "a complete type",
            _ if matches!(types.get(element), Type::String | Type::Array(_, None)) => {
                "data of a known size"
            }
            ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => return Ok(()),
            _ if summary.has_resources => "data, without resources",
            _ => return Ok(()),
        };
        let (name, found) = (kind_name(object.kind), self.type_name(element));
        let text = format!("the element of `{name}` must be {demand}, not `{found}`");
        Err(self.diagnostics.error(span, text))
    }
}
