//! The Rust functions that call HLSL functions on the host.
//!
//! Invariant: they take and give plain types, and the buffers in between hold stored ones.

use crate::model::Function;
use crate::names::{bare, snake_name};
use crate::tokens::{doc_or, ident};
use crate::types::Speller;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::BTreeSet;

/// `name`, or if that is taken, as by an overload, `name_2` and so on.
pub(super) fn free_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let name = snake_name(if name.is_empty() { "unnamed" } else { name });
    let numbered = (2..).map(|number| format!("{}_{number}", bare(&name)));
    std::iter::once(name.clone())
        .chain(numbered)
        .find(|it| taken.insert(it.clone()))
        .unwrap_or_default()
}

/// `key` is the parameter for the permutation, if there is one, and `permutation` its number.
pub(super) fn function(
    function: &Function,
    name: &str,
    [key, permutation]: &[TokenStream; 2],
    speller: Speller,
) -> TokenStream {
    let [mut parameters, mut before, mut after] = std::array::from_fn(|_| TokenStream::new());
    let (callable, mut taken, mut buffers) =
        (function.callable, BTreeSet::from(["key".to_owned()]), Vec::new());
    for (parameter, ty) in callable.parameters.iter().zip(&function.parameters) {
        let (name, held) = (
            ident(&free_name(&parameter.name, &mut taken)),
            format_ident!("__held{}", buffers.len()),
        );
        let (plain, stored) = (speller.plain(ty), speller.stored(ty));
        let value = if parameter.is_written { quote!((*#name)) } else { quote!(#name) };
        let (given, taken) = (speller.store(ty, value), speller.load(ty, quote!(#held)));
        parameters.extend(if parameter.is_written {
            quote!(#name: &mut #plain,)
        } else {
            quote!(#name: #plain,)
        });
        before.extend(quote!(let mut #held: #stored = #given;));
        after.extend(parameter.is_written.then(|| quote!(*#name = #taken;)));
        buffers.push(held);
    }
    let result = function.result.as_ref().map(|ty| {
        let (plain, stored) = (speller.plain(ty), speller.stored(ty));
        before.extend(
            quote!(let mut __result: #stored = ::include_hlsl::bytemuck::Zeroable::zeroed();),
        );
        after.extend(speller.load(ty, quote!(__result)));
        buffers.push(format_ident!("__result"));
        quote!(-> #plain)
    });
    let must_use = result.as_ref().map(|_| quote!(#[must_use]));
    let (name, caller) = (ident(name), &callable.caller);
    let doc = doc_or(&callable.doc, &format!("Calls `{}`.", callable.name));
    let (file, line) = callable
        .declared_at
        .as_ref()
        .map_or(Default::default(), |it| (it.file.to_string_lossy(), it.line));
    quote! {
            #doc
            ///
            /// # Panics
            ///
            /// With all that the sanitizer has found.
            #must_use
    #[track_caller]
            #[allow(clippy::all, clippy::pedantic, unused_parens)]
            pub fn #name(#key #parameters) #result {
                #before
                __PROGRAM.call(#permutation, #caller, (#file, #line), &mut [#(::include_hlsl::bytemuck::bytes_of_mut(&mut #buffers)),*]);
                #after
            }
        }
}
