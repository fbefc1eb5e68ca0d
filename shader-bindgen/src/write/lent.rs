//! The fields of `cpu::Resources`.
//!
//! Invariant: each resource is lent under its name in HLSL, once.

use crate::model::{Descriptor, Pipeline, RESOURCES};
use crate::names::snake_name;
use crate::tokens::{doc_comment, ident};
use crate::types::{Speller, texel_number};
use compiler_core::interface::{BindingKind, Count, Sites};
use proc_macro2::TokenStream;
use quote::quote;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Value,
    Slice,
    Texture,
    /// A texture and its sampler.
    Combined,
    Sampler,
}

/// A field of `Resources` that lends one resource, or an array of them.
pub(super) struct Field {
    pub name: String,
    /// In HLSL.
    pub buffer: String,
    element: TokenStream,
    pub form: Form,
    is_writable: bool,
    is_array: bool,
}

impl Field {
    fn of(descriptor: &Descriptor, speller: Speller) -> Option<Self> {
        let (binding, is_heap) = (&descriptor.binding, descriptor.binding.name == RESOURCES);
        let content = descriptor.content.as_ref().filter(|it| !it.has_tail);
        let (element, form) = match (&binding.kind, descriptor.image()) {
            _ if [Sites::TABLE, Sites::REPORTS].contains(&binding.name.as_str()) => return None,
            (BindingKind::Counter, _) => (quote!(u32), Form::Value),
            _ if is_heap => (quote!(u8), Form::Slice),
            (BindingKind::StorageBuffer(_) | BindingKind::UniformBuffer(_), _) => content
                .map_or((quote!(u8), Form::Slice), |it| {
                    (speller.stored(&it.ty), if it.is_array { Form::Slice } else { Form::Value })
                }),
            (BindingKind::Sampler | BindingKind::ComparisonSampler, _) => (quote!(), Form::Sampler),
            (BindingKind::CombinedImageSampler(image), _) => {
                (texel_number(image.scalar).plain(), Form::Combined)
            }
            (_, image) => (texel_number(image?.scalar).plain(), Form::Texture),
        };
        Some(Self {
            name: if is_heap { snake_name(&binding.name) } else { descriptor.field.clone() },
            buffer: binding.name.clone(),
            element,
            form,
            is_writable: is_heap || descriptor.is_writable(),
            is_array: binding.count != Count::One,
        })
    }

    pub(super) fn declaration(&self) -> TokenStream {
        let (name, element) = (ident(&self.name), &self.element);
        let doc = doc_comment(&format!("The shader's `{}`.", self.buffer));
        let lent = if self.is_writable { quote!(&'a mut) } else { quote!(&'a) };
        let (texture, sampler) = (
            quote!(::include_hlsl::cpu::Texture<#lent [#element]>),
            quote!(::include_hlsl::cpu::Sampler),
        );
        let one = match self.form {
            Form::Value => quote!(#lent #element),
            Form::Slice => quote!(#lent [#element]),
            Form::Texture => texture,
            Form::Combined => quote!((#texture, #sampler)),
            Form::Sampler => sampler,
        };
        let ty = if self.is_array { quote!(__cpu::Vec<#one>) } else { one };
        quote!(#doc pub #name: #ty,)
    }

    /// The statements that add it to `buffers` or to `dispatch`.
    pub(super) fn lending(&self) -> TokenStream {
        let (field, buffer) = (ident(&self.name), &self.buffer);
        let (method, as_slice) = if self.is_writable {
            (quote!(write), quote!(from_mut))
        } else {
            (quote!(read), quote!(from_ref))
        };
        let (none, some) =
            (quote!(::core::option::Option::None), quote!(::core::option::Option::Some));
        let texture = |it| quote!(buffers.#method(name, #it.numbers, #some(#it.shape)););
        let sampler = |it| quote!(__cpu::add_sampler(&mut dispatch, name, #it););
        let add = match self.form {
            Form::Value => quote!(buffers.#method(name, ::core::slice::#as_slice(one), #none);),
            Form::Slice => quote!(buffers.#method(name, one, #none);),
            Form::Texture => texture(quote!(one)),
            Form::Combined => {
                [texture(quote!(one.0)), sampler(quote!(one.1))].into_iter().collect()
            }
            Form::Sampler => sampler(quote!(one)),
        };
        match self.is_array {
            true => quote! {
                for (index, one) in resources.#field.into_iter().enumerate() {
                    let name = &__cpu::element(#buffer, index);
                    #add
                }
            },
            false => quote!(let (name, one) = (#buffer, resources.#field); #add),
        }
    }
}

pub(super) fn fields(pipeline: &Pipeline, speller: Speller) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for field in pipeline
        .sets
        .iter()
        .flat_map(|set| &set.descriptors)
        .filter_map(|it| Field::of(it, speller))
    {
        if fields.iter().all(|known| known.buffer != field.buffer) {
            fields.push(field);
        }
    }
    let blocks = pipeline.push_constants.iter().flat_map(|range| &range.blocks);
    fields.extend(blocks.map(|block| {
        let ty = speller.path(block.ty);
        Field {
            name: block.function.clone(),
            buffer: block.name.clone(),
            element: quote!(#ty),
            form: Form::Value,
            is_writable: false,
            is_array: false,
        }
    }));
    fields
}
