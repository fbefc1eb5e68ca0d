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
#[derive(Clone, Copy, Debug, PartialEq)]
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
        match descriptor.binding.kind {
            _ if descriptor.is_external => Self::ExternalTexture,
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
    api == Api::Wgpu || is_table(api, descriptor)
}

/// The type of one resource.
pub(super) fn resource_type(api: Api, descriptor: &Descriptor, speller: Speller) -> TokenStream {
    let class = Class::of(descriptor);
    match api {
        _ if is_table(api, descriptor) => quote!(&'a DescriptorTable),
        Api::Ash => ash(class),
        Api::Wgpu if descriptor.is_external => quote!(&'a ::wgpu::ExternalTexture),
        Api::Wgpu => wgpu(class),
        Api::Vulkano if descriptor.is_dynamic => {
            quote!(::vulkano::descriptor_set::DescriptorBufferInfo)
        }
        Api::Vulkano => vulkano(class, descriptor, speller),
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

fn vulkano(class: Class, descriptor: &Descriptor, speller: Speller) -> TokenStream {
    let shared = |path| quote!(::std::sync::Arc<::vulkano::#path>);
    let (view, sampler) =
        (shared(quote!(image::view::ImageView)), shared(quote!(image::sampler::Sampler)));
    match class {
        Class::Buffer => {
            let content = descriptor.content.as_ref().filter(|content| !content.has_tail);
            let ty = content.map_or(quote!([u8]), |content| match speller.stored(&content.ty) {
                element if content.is_array => quote!([#element]),
                whole => whole,
            });
            quote!(::vulkano::buffer::Subbuffer<#ty>)
        }
        Class::TexelBuffer => shared(quote!(buffer::view::BufferView)),
        Class::Sampler => sampler,
        Class::Combined => quote!((#view, #sampler)),
        Class::Image | Class::StorageImage | Class::ExternalTexture => view,
        Class::AccelerationStructure => {
            shared(quote!(acceleration_structure::AccelerationStructure))
        }
    }
}
