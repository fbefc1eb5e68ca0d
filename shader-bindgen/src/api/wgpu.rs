//! Helpers for wgpu.
//!
//! Invariant: what wgpu has no binding or format for is an error here, not a panic at run time.

use super::{EntrySite, Helpers, push_blocks, resources, set_list, shape};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::model::{Descriptor, Pipeline, Set, Stages};
use crate::number::Number;
use crate::text::emit;
use crate::types::Speller;
use compiler_core::Stage;
use compiler_core::interface::{BindingKind, Count, Dimension, Image, Interface, SpecConstant};
use std::collections::BTreeSet;

pub(super) struct Wgpu;

/// SPIR-V capabilities, each with the wgpu feature that allows it.
const FEATURES: &[(&str, &str)] = &[
    ("ClipDistance", "CLIP_DISTANCES"),
    ("Float16", "SHADER_F16"),
    ("Float64", "SHADER_F64"),
    ("FragmentBarycentricKHR", "SHADER_BARYCENTRICS"),
    ("Geometry", "PRIMITIVE_INDEX"),
    ("GroupNonUniform", "SUBGROUP"),
    ("Int64", "SHADER_INT64"),
    ("Int64Atomics", "SHADER_INT64_ATOMIC_ALL_OPS"),
    ("MultiView", "MULTIVIEW"),
];

/// The formats that every adapter can use for storage textures, and those it can read and write.
const STORAGE_FORMATS: &[&str] = &[
    "rgba8",
    "rgba8snorm",
    "rgba8ui",
    "rgba8i",
    "rgba16ui",
    "rgba16i",
    "rgba16f",
    "rg32ui",
    "rg32i",
    "rg32f",
    "rgba32ui",
    "rgba32i",
    "rgba32f",
];
const READ_WRITE_FORMATS: &[&str] = &["r32ui", "r32i", "r32f"];

impl Helpers for Wgpu {
    fn set(&self, set: &Set, _: Speller) -> Result<String> {
        let mut code = String::from("/// The entries of the bind group's layout.\n");
        emit!(code, "pub const LAYOUT_ENTRIES: &[::wgpu::BindGroupLayoutEntry] = &[");
        for descriptor in &set.descriptors {
            let count = match descriptor.binding.count {
                Count::One => 0,
                Count::Array(length) => length,
                Count::Unbounded => descriptor.capacity.unwrap_or(0),
            };
            emit!(
                code,
                "::wgpu::BindGroupLayoutEntry {{\nbinding: {},",
                descriptor.binding.binding
            );
            emit!(
                code,
                "visibility: {},\nty: {},",
                visibility(&descriptor.stages),
                binding_type(descriptor)?
            );
            emit!(code, "count: ::core::num::NonZeroU32::new({count}),\n}},");
        }
        emit!(code, "];\n");
        let elements: Vec<_> =
            set.descriptors.iter().map(|descriptor| element(descriptor).1.into()).collect();
        let resources = resources(&mut code, set, &elements);
        emit!(code, "::include_hlsl::__wgpu_set!({resources}, [");
        for descriptor @ Descriptor { field, constant, .. } in &set.descriptors {
            let array = if descriptor.binding.count == Count::One { "" } else { "Array" };
            emit!(
                code,
                "({field}, {constant}, {} {}{array})",
                shape(descriptor),
                element(descriptor).0
            );
        }
        Ok(code + "]);\n")
    }

    fn entry(&self, site: &EntrySite) -> Result<String> {
        let mut code = site.common_calls("wgpu", "", "");
        if !site.pipeline.spec_constants.is_empty() {
            code += &constants_call(site);
        }
        match site.stage() {
            Stage::Vertex => code += &vertex_call(site)?,
            Stage::Pixel => emit!(code, "::include_hlsl::__wgpu_entry!(pixel());"),
            _ => {}
        }
        Ok(code)
    }

    fn program(&self, pipeline: &Pipeline, speller: Speller) -> Result<String> {
        let features = Vec::from_iter(features(pipeline)).join(" ");
        let mut code =
            format!("::include_hlsl::__wgpu_program!({}, [{features}]);\n", set_list(pipeline));
        let stages = pipeline.push_constants.iter().flat_map(|range| &range.stages);
        let passes: BTreeSet<_> = stages
            .map(|&stage| if stage == Stage::Compute { "ComputePass" } else { "RenderPass" })
            .collect();
        for block in push_blocks(pipeline, speller) {
            for &pass in &passes {
                let prefix =
                    if passes.len() > 1 && pass == "ComputePass" { "compute_" } else { "" };
                emit!(code, "::include_hlsl::__wgpu_program!(fn {prefix}{block}, {pass});");
            }
        }
        Ok(code)
    }
}

/// The variant of `BindingResource`, and the type of one resource.
fn element(descriptor: &Descriptor) -> (&'static str, &'static str) {
    match descriptor.kind() {
        "Sampler" => ("Sampler", "&'a ::wgpu::Sampler"),
        "SampledImage" | "StorageImage" => ("TextureView", "&'a ::wgpu::TextureView"),
        "AccelerationStructure" => ("AccelerationStructure", "&'a ::wgpu::Tlas"),
        _ => ("Buffer", "::wgpu::BufferBinding<'a>"),
    }
}

fn visibility(stages: &Stages) -> String {
    let names =
        [(Stage::Vertex, "VERTEX"), (Stage::Pixel, "FRAGMENT"), (Stage::Compute, "COMPUTE")];
    let mut flags = names.iter().filter(|row| stages.contains(&row.0)).map(|row| row.1);
    let first = format!("::wgpu::ShaderStages::{}", flags.next().unwrap_or("NONE"));
    flags.fold(first, |all, flag| format!("{all}.union(::wgpu::ShaderStages::{flag})"))
}

fn binding_type(descriptor: &Descriptor) -> Result<String> {
    let name = &descriptor.binding.name;
    let buffer = |ty: &str| {
        let (dynamic, size) = (descriptor.is_dynamic, descriptor.min_size);
        format!(
            "Buffer {{\nty: ::wgpu::BufferBindingType::{ty},\nhas_dynamic_offset: {dynamic},\nmin_binding_size: ::core::num::NonZeroU64::new({size}),\n}}"
        )
    };
    let sampler = |ty: &str| format!("Sampler(::wgpu::SamplerBindingType::{ty})");
    let ty = match &descriptor.binding.kind {
        BindingKind::UniformBuffer(_) => buffer("Uniform"),
        BindingKind::StorageBuffer(_) | BindingKind::Counter => {
            buffer(&format!("Storage {{ read_only: {} }}", !descriptor.is_writable()))
        }
        BindingKind::Sampler if descriptor.is_unfilterable => sampler("NonFiltering"),
        BindingKind::Sampler => sampler("Filtering"),
        BindingKind::ComparisonSampler => sampler("Comparison"),
        BindingKind::SampledImage(image) => texture(image, descriptor.is_unfilterable),
        BindingKind::StorageImage(image) => storage_texture(name, image)?,
        BindingKind::AccelerationStructure => {
            "AccelerationStructure { vertex_return: false }".into()
        }
        _ => {
            let text = format!("wgpu has no binding for `{name}` ({})", descriptor.kind());
            return Err(Error::new(text).about(name));
        }
    };
    Ok(format!("::wgpu::BindingType::{ty}"))
}

fn view_dimension(image: &Image) -> String {
    let name = match (image.dimension, image.arrayed) {
        (Dimension::D1, _) => "D1",
        (Dimension::D3, _) => "D3",
        (Dimension::Cube, false) => "Cube",
        (Dimension::Cube, true) => "CubeArray",
        (_, false) => "D2",
        (_, true) => "D2Array",
    };
    format!("view_dimension: ::wgpu::TextureViewDimension::{name}")
}

fn texture(image: &Image, is_unfilterable: bool) -> String {
    let sample_type = match Number::of(image.scalar) {
        _ if image.compared => "Depth".into(),
        Number::Float(_) => {
            format!("Float {{ filterable: {} }}", image.sampled && !is_unfilterable)
        }
        Number::Signed(_) => "Sint".into(),
        _ => "Uint".into(),
    };
    let (view, multisampled) = (view_dimension(image), image.multisampled);
    format!(
        "Texture {{\nsample_type: ::wgpu::TextureSampleType::{sample_type},\n{view},\nmultisampled: {multisampled},\n}}"
    )
}

fn storage_texture(name: &str, image: &Image) -> Result<String> {
    let format =
        image.format.as_deref().and_then(Format::parse).and_then(|format| format.wgpu_texture);
    let Some(format) = format else {
        let text = format!("the storage texture `{name}` needs a format that wgpu has");
        let help = format!("add the option `image_formats = {{ {name} = rgba8 }}`");
        return Err(Error::new(text).about(name).help(help));
    };
    let access = match (image.read, image.written) {
        (true, true) => "ReadWrite",
        (true, false) => "ReadOnly",
        (false, _) => "WriteOnly",
    };
    let view = view_dimension(image);
    Ok(format!(
        "StorageTexture {{\naccess: ::wgpu::StorageTextureAccess::{access},\nformat: ::wgpu::TextureFormat::{format},\n{view},\n}}"
    ))
}

/// Lists only the constants that the entry point's modules have, because wgpu refuses others.
fn constants_call(site: &EntrySite) -> String {
    let mut list = Vec::new();
    for (field, constant) in &site.pipeline.spec_constants {
        let has = |known: &[SpecConstant]| known.iter().any(|other| other.id == constant.id);
        if site.entry.variants.iter().all(|variant| has(&variant.interface.spec_constants)) {
            let via = if Number::of(constant.scalar) == Number::Bool { "u8" } else { "f64" };
            list.push(format!("(\"{}\", {field}, {via})", constant.id));
        }
    }
    let (count, list) = (list.len(), list.join(" "));
    format!("::include_hlsl::__wgpu_entry!(constants(super::Spec, {count}, [{list}]));\n")
}

fn vertex_call(site: &EntrySite) -> Result<String> {
    let mut code = String::from("::include_hlsl::__wgpu_entry!(vertex(\n");
    for buffer in &site.entry.vertex_buffers {
        emit!(
            code,
            "{}, {} => [",
            buffer.stride,
            if buffer.per_instance { "Instance" } else { "Vertex" }
        );
        for attribute in &buffer.attributes {
            let (location, name) = (attribute.location, &attribute.format.name);
            let missing = || {
                Error::new(format!("wgpu lacks the vertex format `{name}` of location {location}"))
                    .about(&site.entry.first().name)
            };
            let format = attribute.format.wgpu_vertex.as_ref().ok_or_else(missing)?;
            emit!(code, "({location}, {}, {format})", attribute.offset);
        }
        emit!(code, "]");
    }
    Ok(code + "));\n")
}

fn features(pipeline: &Pipeline) -> BTreeSet<&'static str> {
    let capabilities = &pipeline.requirements.capabilities;
    let declared = FEATURES.iter().filter(|row| capabilities.contains(row.0));
    let mut features: BTreeSet<_> = declared.map(|row| row.1).collect();
    features.extend(pipeline.push_constants.as_ref().map(|_| "IMMEDIATES"));
    for entry in pipeline.entries.iter().filter(|entry| entry.first().stage == Stage::Vertex) {
        let mut attributes = entry.vertex_buffers.iter().flat_map(|buffer| &buffer.attributes);
        if attributes.any(|attribute| attribute.format.number.size() == 8) {
            features.insert("VERTEX_ATTRIBUTE_64BIT");
        }
        if entry.variants.iter().any(|variant| {
            variant.interface.capabilities.iter().any(|name| name == "GroupNonUniform")
        }) {
            features.insert("SUBGROUP_VERTEX");
        }
    }
    for variant in pipeline.entries.iter().flat_map(|entry| &entry.variants) {
        features.extend(module_features(variant.interface));
    }
    for descriptor in pipeline.sets.iter().flat_map(|set| &set.descriptors) {
        features.extend(descriptor_features(descriptor));
    }
    features
}

/// The features that no SPIR-V capability stands for.
fn module_features(interface: &Interface) -> impl Iterator<Item = &'static str> {
    let entries = || interface.entry_points.iter();
    let mut outputs = entries().flat_map(|entry| &entry.outputs);
    [
        (entries().any(|entry| entry.early_depth_test), "SHADER_EARLY_DEPTH_TEST"),
        (outputs.any(|output| output.blend_index != 0), "DUAL_SOURCE_BLENDING"),
        (interface.bindings.iter().any(|binding| binding.coherent), "MEMORY_DECORATION_COHERENT"),
    ]
    .into_iter()
    .filter_map(|(is_needed, feature)| is_needed.then_some(feature))
}

fn descriptor_features(descriptor: &Descriptor) -> impl Iterator<Item = &'static str> {
    let is_array = descriptor.binding.count != Count::One;
    let storage = descriptor.image().filter(|_| descriptor.is_writable());
    let format =
        storage.and_then(|image| image.format.as_ref()).map(|format| format.to_ascii_lowercase());
    let is_among =
        |formats: &[&str]| format.as_deref().is_some_and(|format| formats.contains(&format));
    let is_portable = storage.is_none_or(|image| {
        is_among(READ_WRITE_FORMATS)
            || (is_among(STORAGE_FORMATS) && !(image.read && image.written))
    });
    let is_texture_array = is_array && descriptor.content.is_none();
    [
        (
            descriptor.is_writable() && descriptor.stages.contains(&Stage::Vertex),
            "VERTEX_WRITABLE_STORAGE",
        ),
        (!is_portable, "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES"),
        (
            is_among(&["r16", "rg16", "rgba16", "r16snorm", "rg16snorm", "rgba16snorm"]),
            "TEXTURE_FORMAT_16BIT_NORM",
        ),
        (is_texture_array, "TEXTURE_BINDING_ARRAY"),
        (
            is_texture_array && storage.is_none(),
            "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING",
        ),
        (is_array && storage.is_some(), "STORAGE_RESOURCE_BINDING_ARRAY"),
        (is_array && storage.is_some(), "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING"),
        (is_array && descriptor.content.is_some(), "BUFFER_BINDING_ARRAY"),
        (descriptor.binding.count == Count::Unbounded, "PARTIALLY_BOUND_BINDING_ARRAY"),
    ]
    .into_iter()
    .filter_map(|(is_needed, feature)| is_needed.then_some(feature))
}
