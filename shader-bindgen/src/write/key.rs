//! `Key`, which picks one permutation of a program.
//!
//! Invariant: permutations are numbered like digits, with the first axis the least significant.

use crate::error::Result;
use crate::input::Axis;
use crate::names::{snake_name, variant_name};
use crate::tokens::{doc_comment, ident, number};
use crate::tree::{Module, Owner};
use proc_macro2::TokenStream;
use quote::quote;

fn derives() -> TokenStream {
    quote!(#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)])
}

pub(super) fn write(module: &mut Module, axes: &[Axis]) -> Result<()> {
    module.types.claim("Key", Owner::generated("the key of the permutations"))?;
    let (mut fields, mut terms, mut all) =
        (TokenStream::new(), Vec::new(), vec![TokenStream::new()]);
    for axis in axes {
        let (doc, field) =
            (doc_comment(&format!("Sets `{}`.", axis.name)), ident(&snake_name(&axis.name)));
        let (ty, values) = match &axis.values {
            Some(values) => enumeration(module, &axis.name, values)?,
            None => (quote!(bool), vec![quote!(false), quote!(true)]),
        };
        fields.extend(quote!(#doc pub #field: #ty,));
        let step = (all.len() > 1).then(|| number(all.len() as u32)).into_iter();
        terms.push(quote!(self.#field as usize #(* #step)*));
        let with = |value| Vec::from_iter(all.iter().map(|others| quote!(#others #field: #value,)));
        all = values.iter().flat_map(with).collect();
    }
    let (derives, count) = (derives(), number(all.len() as u32));
    module.code.extend(quote! {
        /// One permutation of this program.
        #derives
        pub struct Key { #fields }
        impl Key {
            /// Every permutation, in the order of `index`.
            pub const ALL: [Self; #count] = [#(Self { #all }),*];
            /// The place of this permutation in `ALL`.
            #[must_use]
            pub const fn index(self) -> usize { #(#terms)+* }
        }
    });
    Ok(())
}

/// Defines the enum of an axis, and gives its type and its values.
fn enumeration(
    module: &mut Module,
    axis: &str,
    values: &[String],
) -> Result<(TokenStream, Vec<TokenStream>)> {
    let name = variant_name(axis);
    module.types.claim(&name, Owner::generated(&format!("the values of `{axis}` in the key")))?;
    let (doc, name, derives) =
        (doc_comment(&format!("The values of `{axis}`.")), ident(&name), derives());
    let docs = values.iter().map(|value| doc_comment(&format!("{axis} is {value}.")));
    let variants: Vec<_> = values.iter().map(|value| ident(&variant_name(value))).collect();
    module.code.extend(quote! {
        #doc
        #derives
        #[allow(clippy::enum_variant_names)]
        pub enum #name { #[default] #(#docs #variants,)* }
    });
    Ok((quote!(#name), variants.iter().map(|variant| quote!(#name::#variant)).collect()))
}
