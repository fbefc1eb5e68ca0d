//! The types in which each graphics crate takes resources.
//!
//! Invariant: a type holds just what the API reads for that class of descriptor.

use crate::model::Descriptor;
use crate::options::Api;
use crate::types::Speller;
use compiler_core::interface::{BindingKind, Sites};
use proc_macro2::TokenStream;
use quote::quote;

/// Descriptors that are written in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Buffer,
    TexelBuffer,
    Sampler,
    Combined,
    Image,
    StorageImage,
    AccelerationStructure,
    ExternalTexture,
}

impl Class {
    pub(super) fn of(descriptor: &Descriptor) -> Self {
        if descriptor.is_external {
            Self::ExternalTexture
        } else {
            Self::of_kind(&descriptor.binding.kind)
        }
    }

    pub(super) fn of_kind(kind: &BindingKind) -> Self {
        match kind {
            BindingKind::Sampler | BindingKind::ComparisonSampler => Self::Sampler,
            BindingKind::CombinedImageSampler(_) => Self::Combined,
            BindingKind::SampledImage(_) | BindingKind::InputAttachment(..) => Self::Image,
            BindingKind::StorageImage(_) => Self::StorageImage,
            BindingKind::UniformTexelBuffer(_) | BindingKind::StorageTexelBuffer(_) => {
                Self::TexelBuffer
            }
            BindingKind::AccelerationStructure => Self::AccelerationStructure,
            _ => Self::Buffer,
        }
    }
}

/// Whether the helpers keep it up to date, to tell a checked shader about the others of its set.
pub(super) fn is_table(api: Api, descriptor: &Descriptor) -> bool {
    api == Api::Ash && descriptor.binding.name == Sites::TABLE
}

/// Whether [`resource_type`] has the lifetime `'a`.
pub(super) fn borrows(api: Api, descriptor: &Descriptor) -> bool {
    api == Api::Wgpu || is_table(api, descriptor) || descriptor.is_in_heap()
}

/// The type of one resource. `is_typed` says whether buffers have their contents in their type.
pub(super) fn resource_type(
    api: Api,
    descriptor: &Descriptor,
    speller: Speller,
    is_typed: bool,
) -> TokenStream {
    let (class, content) = (Class::of(descriptor), || content(descriptor, speller));
    let plain = match api {
        _ if is_table(api, descriptor) => return quote!(&'a DescriptorTable),
        Api::Ash => ash(class),
        Api::Wgpu if descriptor.is_external => quote!(&'a ::wgpu::ExternalTexture),
        Api::Wgpu => wgpu(class),
        Api::Vulkano if descriptor.is_dynamic => {
            quote!(::vulkano::descriptor_set::DescriptorBufferInfo)
        }
        Api::Vulkano => return vulkano(class, content()),
    };
    if is_typed && api != Api::Vulkano && has_users_content(descriptor) {
        typed(content(), plain)
    } else {
        plain
    }
}

/// The buffers of run-time checks have helpers of their own.
pub(super) fn has_users_content(descriptor: &Descriptor) -> bool {
    descriptor.content.is_some()
        && ![Sites::TABLE, Sites::REPORTS].contains(&descriptor.binding.name.as_str())
}

fn content(descriptor: &Descriptor, speller: Speller) -> TokenStream {
    let content = descriptor.content.as_ref().filter(|content| !content.has_tail);
    content.map_or(quote!([u8]), |content| match speller.stored(&content.ty) {
        element if content.is_array => quote!([#element]),
        whole => whole,
    })
}

fn typed(content: TokenStream, buffer: TokenStream) -> TokenStream {
    quote!(::include_hlsl::TypedBuffer<#content, #buffer>)
}

/// What a heap stores for a class, what it is given, and the former as an expression of `resource`.
pub(super) fn heap_resource(
    api: Api,
    class: Class,
    content: Option<TokenStream>,
) -> (TokenStream, TokenStream, TokenStream) {
    let stored = match (api, class) {
        (Api::Ash, _) => ash(class),
        (Api::Vulkano, _) => vulkano(class, quote!([u8])),
        (Api::Wgpu, Class::Buffer | Class::TexelBuffer) => quote!(::wgpu::Buffer),
        (Api::Wgpu, Class::Sampler) => quote!(::wgpu::Sampler),
        (Api::Wgpu, Class::AccelerationStructure) => quote!(::wgpu::Tlas),
        (Api::Wgpu, _) => quote!(::wgpu::TextureView),
    };
    match (api, content.filter(|_| class == Class::Buffer)) {
        (_, None) => (stored.clone(), stored, quote!(resource)),
        (Api::Vulkano, Some(content)) => {
            (stored, vulkano(class, content), quote!(resource.into_bytes()))
        }
        (_, Some(content)) => (stored.clone(), typed(content, stored), quote!(resource.buffer)),
    }
}

fn ash(class: Class) -> TokenStream {
    match class {
        Class::Buffer => quote!(::ash::vk::DescriptorBufferInfo),
        Class::TexelBuffer => quote!(::ash::vk::BufferView),
        Class::Sampler => quote!(::ash::vk::Sampler),
        Class::Combined => {
            quote!((::ash::vk::ImageView, ::ash::vk::ImageLayout, ::ash::vk::Sampler))
        }
        Class::Image | Class::ExternalTexture => {
            quote!((::ash::vk::ImageView, ::ash::vk::ImageLayout))
        }
        Class::StorageImage => quote!(::ash::vk::ImageView),
        Class::AccelerationStructure => quote!(::ash::vk::AccelerationStructureKHR),
    }
}

fn wgpu(class: Class) -> TokenStream {
    match class {
        Class::Buffer | Class::TexelBuffer => quote!(::wgpu::BufferBinding<'a>),
        Class::Sampler => quote!(&'a ::wgpu::Sampler),
        Class::AccelerationStructure => quote!(&'a ::wgpu::Tlas),
        _ => quote!(&'a ::wgpu::TextureView),
    }
}

fn vulkano(class: Class, content: TokenStream) -> TokenStream {
    let shared = |path| quote!(::std::sync::Arc<::vulkano::#path>);
    let (view, sampler) =
        (shared(quote!(image::view::ImageView)), shared(quote!(image::sampler::Sampler)));
    match class {
        Class::Buffer => quote!(::vulkano::buffer::Subbuffer<#content>),
        Class::TexelBuffer => shared(quote!(buffer::view::BufferView)),
        Class::Sampler => sampler,
        Class::Combined => quote!((#view, #sampler)),
        Class::Image | Class::StorageImage | Class::ExternalTexture => view,
        Class::AccelerationStructure => {
            shared(quote!(acceleration_structure::AccelerationStructure))
        }
    }
}
