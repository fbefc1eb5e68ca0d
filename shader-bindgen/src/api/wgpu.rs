//! What wgpu must be told that a `Binding` and `REQUIREMENTS` do not say.
//!
//! Invariant: what wgpu has no binding or format for is an error here, not a panic at run time.

use crate::error::{Error, Result};
use crate::model::{Descriptor, Pipeline, Set, Stages};
use crate::number::Number;
use crate::tokens::{ident, number};
use compiler_core::interface::{Binding, BindingKind, Count, Dimension, Image, Interface};
use compiler_core::{Capability, Encoding, Stage, StorageSupport};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeSet;

pub(super) fn layout_entries(set: &Set) -> Result<TokenStream> {
    let entries = set.descriptors.iter().map(layout_entry).collect::<Result<Vec<_>>>()?;
    Ok(quote! {
        /// The entries of the bind group's layout.
        pub const LAYOUT_ENTRIES: &[::wgpu::BindGroupLayoutEntry] = &[#(#entries),*];
    })
}

fn layout_entry(descriptor: &Descriptor) -> Result<TokenStream> {
    let count = number(match descriptor.binding.count {
        Count::One => 0,
        Count::Array(length) => length,
        Count::Unbounded => descriptor.capacity.unwrap_or(0),
    });
    let (binding, visibility) =
        (number(descriptor.binding.binding), visibility(&descriptor.stages));
    let ty = binding_type(descriptor)?;
    Ok(quote!(::wgpu::BindGroupLayoutEntry {
        binding: #binding,
        visibility: #visibility,
        ty: ::wgpu::BindingType::#ty,
        count: ::core::num::NonZeroU32::new(#count)
    }))
}

fn visibility(stages: &Stages) -> TokenStream {
    let names =
        [(Stage::Vertex, "VERTEX"), (Stage::Pixel, "FRAGMENT"), (Stage::Compute, "COMPUTE")];
    let mut flags = names.iter().filter(|row| stages.contains(&row.0)).map(|row| ident(row.1));
    let first = flags.next().unwrap_or(ident("NONE"));
    quote!(::wgpu::ShaderStages::#first #(.union(::wgpu::ShaderStages::#flags))*)
}

fn binding_type(descriptor: &Descriptor) -> Result<TokenStream> {
    let (binding, read_only) = (&descriptor.binding, !descriptor.is_writable());
    let buffer = |ty| {
        let (dynamic, size) = (descriptor.is_dynamic, number(descriptor.min_size));
        quote!(Buffer {
            ty: ::wgpu::BufferBindingType::#ty,
            has_dynamic_offset: #dynamic,
            min_binding_size: ::core::num::NonZeroU64::new(#size)
        })
    };
    let sampler = |ty| quote!(Sampler(::wgpu::SamplerBindingType::#ty));
    Ok(match &binding.kind {
        BindingKind::UniformBuffer(_) => buffer(quote!(Uniform)),
        BindingKind::StorageBuffer(_) | BindingKind::Counter => {
            buffer(quote!(Storage { read_only: #read_only }))
        }
        BindingKind::Sampler if descriptor.is_unfilterable => sampler(quote!(NonFiltering)),
        BindingKind::Sampler => sampler(quote!(Filtering)),
        BindingKind::ComparisonSampler => sampler(quote!(Comparison)),
        BindingKind::SampledImage(image) => texture(image, descriptor.is_unfilterable),
        BindingKind::StorageImage(image) => storage_texture(binding, image)?,
        BindingKind::AccelerationStructure => {
            quote!(AccelerationStructure { vertex_return: false })
        }
        _ => {
            let text =
                format!("wgpu has no binding for `{}` ({:?})", binding.name, descriptor.kind());
            return Err(Error::new(text).at(&binding.declared_at));
        }
    })
}

fn view_dimension(image: &Image) -> TokenStream {
    let name = ident(match (image.dimension, image.arrayed) {
        (Dimension::D1, _) => "D1",
        (Dimension::D3, _) => "D3",
        (Dimension::Cube, false) => "Cube",
        (Dimension::Cube, true) => "CubeArray",
        (_, false) => "D2",
        (_, true) => "D2Array",
    });
    quote!(::wgpu::TextureViewDimension::#name)
}

fn texture(image: &Image, is_unfilterable: bool) -> TokenStream {
    let filterable = image.sampled && !is_unfilterable;
    let sample_type = match Number::of(image.scalar) {
        _ if image.compared => quote!(Depth),
        Number::Float(_) => quote!(Float { filterable: #filterable }),
        Number::Signed(_) => quote!(Sint),
        _ => quote!(Uint),
    };
    let (view, multisampled) = (view_dimension(image), image.multisampled);
    quote!(Texture {
        sample_type: ::wgpu::TextureSampleType::#sample_type,
        view_dimension: #view,
        multisampled: #multisampled
    })
}

fn storage_texture(binding: &Binding, image: &Image) -> Result<TokenStream> {
    let Some(format) = image.format.and_then(|format| format.info().wgpu_texture).map(ident) else {
        let name = &binding.name;
        let error =
            Error::new(format!("the storage texture `{name}` needs a format that wgpu has"));
        let option = format!("image_formats = {{ {name} = rgba8 }}");
        return Err(error.at(&binding.declared_at).help_option("name one, as with", option));
    };
    let access = match (image.read, image.written) {
        (true, true) => quote!(ReadWrite),
        (true, false) => quote!(ReadOnly),
        (false, _) => quote!(WriteOnly),
    };
    let view = view_dimension(image);
    Ok(quote!(StorageTexture {
        access: ::wgpu::StorageTextureAccess::#access,
        format: ::wgpu::TextureFormat::#format,
        view_dimension: #view
    }))
}

pub(super) fn features(pipeline: &Pipeline) -> BTreeSet<&'static str> {
    let capabilities = pipeline.requirements.capabilities.iter();
    let mut features: BTreeSet<_> = capabilities.filter_map(|it| it.wgpu_feature()).collect();
    features.extend(pipeline.push_constants.as_ref().map(|_| "IMMEDIATES"));
    for entry in pipeline.entries.iter().filter(|entry| entry.first().stage == Stage::Vertex) {
        let mut attributes = entry.vertex_buffers.iter().flat_map(|buffer| &buffer.attributes);
        if attributes.any(|attribute| attribute.format.info().bits == 64) {
            features.insert("VERTEX_ATTRIBUTE_64BIT");
        }
        if entry
            .variants
            .iter()
            .any(|variant| variant.interface.capabilities.contains(&Capability::GroupNonUniform))
        {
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
    let format = storage.and_then(|image| image.format).map(|format| format.info());
    let needed = match storage {
        Some(image) if image.read && image.written => StorageSupport::ReadWrite,
        _ => StorageSupport::ReadOrWrite,
    };
    let is_portable = storage.is_none() || format.is_some_and(|it| it.storage >= needed);
    let is_normalized = |encoding| matches!(encoding, Encoding::Unorm | Encoding::Snorm);
    let is_texture_array = is_array && descriptor.content.is_none();
    [
        (
            descriptor.is_writable() && descriptor.stages.contains(&Stage::Vertex),
            "VERTEX_WRITABLE_STORAGE",
        ),
        (!is_portable, "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES"),
        (
            format.is_some_and(|it| it.bits == 16 && is_normalized(it.encoding)),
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
