//! Describes the bindings of a set to the helpers for ash.
//!
//! Invariant: nothing in it makes rustc expand a macro for each plain binding.

use super::resources::{is_table, resource_type};
use crate::model::{Descriptor, Set};
use crate::names::bare;
use crate::options::Api;
use crate::tokens::{ident, number};
use crate::types::Speller;
use compiler_core::interface::Count;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn bindings(set: &Set, speller: Speller, is_typed: bool) -> TokenStream {
    let all = || set.descriptors.iter();
    let count = number(all().count() as u32);
    let after_bind =
        all().filter(|it| set.updates_after_bind(it)).map(|it| number(it.binding.binding));
    let field = |(place, descriptor): (u32, &Descriptor)| {
        let (field, info) =
            (ident(&descriptor.field), is_table(Api::Ash, descriptor).then(|| quote!(.info)));
        (number(place), quote!(#field #info))
    };
    let (places, fields): (Vec<_>, Vec<_>) =
        (0..).zip(all()).filter(|it| !it.1.is_in_heap()).map(field).unzip();
    let heaps = all().filter(|it| it.is_in_heap()).map(|it| ident(&it.constant));
    let arrays = all().filter(|it| !it.is_in_heap() && it.binding.count != Count::One).map(|it| {
        let (writer, constant) =
            (ident(&format!("write_{}", bare(&it.field))), ident(&it.constant));
        let element = resource_type(Api::Ash, it, speller, is_typed);
        quote!((#writer, #element, #constant))
    });
    quote! {
        count: #count, after_bind: [#(#after_bind),*], places: [#(#places),*], fields: [#(#fields),*],
        heaps: [#(#heaps),*], arrays: [#(#arrays),*]
    }
}
