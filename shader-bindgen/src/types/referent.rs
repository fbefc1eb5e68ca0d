//! What addresses and handles refer to.
//!
//! Invariant: a type holds only the name of its referent, so a struct can refer to itself.

use super::{Collector, Role, Ty};
use crate::error::{Error, Result};
use crate::number::Number;
use crate::options::split_resource;
use compiler_core::interface::{BindingKind, DataType, Dimension, Image, Interface, ScalarType};

/// The type behind an address, or the resource of a handle.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Referent {
    /// The resource's type in `include_hlsl::heap`.
    pub resource: Option<String>,
    /// The pointee, or the argument of that type.
    pub argument: Option<Ty>,
}

/// The textures that the option `handles` can name, with or without `RW` before them.
const TEXTURES: &str = "Buffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS \
    Texture2DMSArray Texture3D TextureCube TextureCubeArray";
const BUFFERS: [&str; 2] = ["StructuredBuffer", "RWStructuredBuffer"];
const OTHERS: &str = "ByteAddressBuffer RWByteAddressBuffer SamplerState SamplerComparisonState \
    RaytracingAccelerationStructure";

/// The name of a kind of resource in `include_hlsl::heap`.
pub(crate) fn resource_name(kind: &BindingKind) -> String {
    let texture = |prefix: &str, image: &Image| {
        let shape = match image.dimension {
            Dimension::Buffer => return format!("{prefix}Buffer"),
            Dimension::D1 => "1D",
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            _ => "Cube",
        };
        let samples = if image.multisampled { "MS" } else { "" };
        format!("{prefix}Texture{shape}{samples}{}", if image.arrayed { "Array" } else { "" })
    };
    match kind {
        BindingKind::SampledImage(image) | BindingKind::UniformTexelBuffer(image) => {
            texture("", image)
        }
        BindingKind::StorageImage(image) | BindingKind::StorageTexelBuffer(image) => {
            texture("RW", image)
        }
        BindingKind::StorageBuffer(buffer) => {
            let prefix = if buffer.writable { "RW" } else { "" };
            match buffer.content {
                _ if buffer.raw => format!("{prefix}ByteAddressBuffer"),
                DataType::Array(_) => format!("{prefix}StructuredBuffer"),
                _ => "TextureBuffer".into(),
            }
        }
        BindingKind::CombinedImageSampler(_) => "SampledTexture".into(),
        BindingKind::InputAttachment(..) => "SubpassInput".into(),
        BindingKind::UniformBuffer(_) => "ConstantBuffer".into(),
        BindingKind::Counter => "Counter".into(),
        BindingKind::Sampler => "SamplerState".into(),
        BindingKind::ComparisonSampler => "SamplerComparisonState".into(),
        _ => "RaytracingAccelerationStructure".into(),
    }
}

/// What a texture's texels are read as. Views do not differ in less than 32 bits.
pub(crate) fn texel_number(scalar: ScalarType) -> Number {
    match Number::of(scalar) {
        Number::Float(_) => Number::Float(32),
        Number::Signed(bits) => Number::Signed(bits.max(32)),
        other => Number::Unsigned(8 * other.size().max(4)),
    }
}

/// `float3` as its scalar and its length.
fn numeric(name: &str) -> Option<(ScalarType, u8)> {
    use ScalarType::{F32, F64, I32, I64, U32, U64};
    [F32, F64, I32, I64, U32, U64].into_iter().find_map(|scalar| {
        match name.strip_prefix(scalar.hlsl_name())? {
            "" => Some((scalar, 1)),
            count @ ("2" | "3" | "4") => Some((scalar, count.parse().ok()?)),
            _ => None,
        }
    })
}

impl Collector<'_> {
    /// Adds what the addresses and handles of a shader refer to.
    pub(crate) fn add_referents(&mut self, interface: &Interface) -> Result<()> {
        for (name, pointee) in &interface.pointees {
            let argument = Some(self.ty(pointee, Role::Storage)?);
            self.refer(Ty::Address(name.clone()), Referent { resource: None, argument });
        }
        for (name, kind) in &interface.handles {
            let argument = match kind {
                BindingKind::StorageBuffer(buffer) if buffer.raw => None,
                BindingKind::StorageBuffer(_) | BindingKind::UniformBuffer(_) => {
                    self.content(kind, Role::Uniform)?.map(|(ty, _)| ty)
                }
                _ => crate::model::image(kind).map(|image| Ty::Scalar(texel_number(image.scalar))),
            };
            let resource = Some(resource_name(kind));
            self.refer(Ty::Handle(name.clone()), Referent { resource, argument });
        }
        Ok(())
    }

    /// Adds the resources of the option `handles`, of which those of structs may be unknown here.
    pub(crate) fn add_named_resources(&mut self, interfaces: &[&Interface]) -> Result<()> {
        self.is_adding_resources = true;
        for (_, name) in &self.named.options.handles {
            let (kind, element) = split_resource(name);
            let is_in = |list: &str, kind| list.split(' ').any(|it| it == kind);
            let is_texture = is_in(TEXTURES, kind.trim_start_matches("RW"))
                && !kind.starts_with("RWTextureCube");
            let argument = match (element, element.and_then(numeric)) {
                (None, _) if is_in(OTHERS, kind) => None,
                (None, _) if is_texture => Some(Ty::Scalar(Number::Float(32))),
                (_, Some((scalar, _))) if is_texture => Some(Ty::Scalar(texel_number(scalar))),
                (_, Some((scalar, count))) if BUFFERS.contains(&kind) => {
                    Some(self.numeric_element(scalar, count))
                }
                (Some(element), _) if BUFFERS.contains(&kind) => {
                    let mut structs = interfaces.iter().flat_map(|it| &it.exported_structs);
                    let Some(ty) = structs.find(|it| it.name == element) else { continue };
                    Some(Ty::Defined(self.structure(ty, ty.size, Role::Storage)?))
                }
                _ => return Err(unknown_resource(name)),
            };
            self.refer(
                Ty::Handle(name.clone()),
                Referent { resource: Some(kind.into()), argument },
            );
        }
        self.is_adding_resources = false;
        Ok(())
    }

    /// The element of a structured buffer of numbers, where only three can leave a gap.
    fn numeric_element(&self, scalar: ScalarType, count: u8) -> Ty {
        use compiler_core::LayoutRules::{Gl, Relaxed};
        let number = Number::of(scalar);
        match (count, self.named.options.compiler.layout_rules()) {
            (1, _) => Ty::Scalar(number),
            (3, Gl | Relaxed) => Ty::Padded(Box::new(Ty::Vector(number, 3)), 4 * number.size()),
            _ => Ty::Vector(number, count),
        }
    }
}

pub(super) fn unknown_resource(name: &str) -> Error {
    Error::new(format!("the option `handles` has `{name}`, which is no resource that it knows"))
        .help(
            "name a texture, a sampler, or a structured or byte-address buffer of a declared type; \
         `Handle` of <include-hlsl/heap.hlsli> takes any",
        )
}
