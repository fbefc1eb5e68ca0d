//! `DescriptorHeap`, in the module of the set that has its bindings.
//!
//! Invariant: it takes exactly the resources that some shader reads from it or has a handle of.

use super::helpers;
use super::resources::{Class, heap_resource};
use crate::model::{Descriptor, Kind, SAMPLERS, Set, image};
use crate::options::Api;
use crate::tokens::{ident, number, variant};
use crate::types::{resource_name, texel_number};
use compiler_core::interface::BindingKind;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn write(api: Api, set: &Set, table: Option<&proc_macro2::Ident>) -> TokenStream {
    let descriptors = || set.descriptors.iter().filter(|it| it.is_in_heap());
    let (mut classes, mut holds, mut known) =
        (BTreeMap::new(), TokenStream::new(), BTreeSet::new());
    for (descriptor, view) in
        descriptors().flat_map(|it| it.views.iter().map(move |view| (it, view)))
    {
        let class = Class::of_kind(view);
        classes.insert(class, heap_resource(api, class, None).0);
        // Without bindings by type, one takes all textures of a shape.
        let texel =
            image(view).filter(|_| api != Api::Ash).map(|it| texel_number(it.scalar).plain());
        if known.insert((resource_name(view), texel.as_ref().map(ToString::to_string))) {
            holds.extend(hold(api, descriptor, view, texel));
        }
    }
    if classes.is_empty() {
        return holds;
    }
    let capacity = |of_samplers: bool| {
        let mut own = descriptors().filter(|it| (it.binding.name == SAMPLERS) == of_samplers);
        number(own.find_map(|it| it.capacity).unwrap_or(0))
    };
    let (resources, samplers, helpers) = (capacity(false), capacity(true), helpers(api, "heap"));
    let (names, types): (Vec<_>, Vec<_>) =
        classes.into_iter().map(|(class, ty)| (variant(class), ty)).unzip();
    // The others make a new set from the whole heap.
    let updates = (api == Api::Ash).then(|| quote!(#helpers!([#(#names),*], [#table]);));
    quote! {
        ::include_hlsl::__heap!(#resources, #samplers, [#(#names: #types),*]);
        #updates
        #holds
    }
}

/// Lets the heap take one type of resource.
fn hold(
    api: Api,
    descriptor: &Descriptor,
    view: &BindingKind,
    texel: Option<TokenStream>,
) -> TokenStream {
    let (class, name) = (Class::of_kind(view), resource_name(view));
    let content = match name.as_str() {
        "ConstantBuffer" | "TextureBuffer" => Some(quote!(T)),
        "StructuredBuffer" | "RWStructuredBuffer" => Some(quote!([T])),
        _ => None,
    };
    let is_generic = content.is_some() || image(view).is_some() && texel.is_none();
    let parameter = is_generic.then(|| quote!(T));
    let (argument, generics) = (texel.or(parameter.clone()).into_iter(), parameter.into_iter());
    let (_, resource, stored) = heap_resource(api, class, Some(content.unwrap_or(quote!([u32]))));
    let (name, class, kind, binding) =
        (ident(&name), variant(class), variant(Kind::of(view)), ident(&descriptor.constant));
    quote! {
        impl #(<#generics>)* ::include_hlsl::heap::Holds<::include_hlsl::heap::#name #(<#argument>)*> for HeapLayout {
            type Resource = #resource;
            const BINDING: ::include_hlsl::Binding = #binding.as_kind(::include_hlsl::BindingKind::#kind);
            #[inline]
            fn descriptor(resource: Self::Resource) -> __Descriptor { __Descriptor::#class(#stored) }
        }
    }
}
