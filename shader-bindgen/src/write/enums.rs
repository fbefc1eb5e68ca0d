//! Enums, as structs with a constant for each enumerator.
//!
//! Invariant: every value is valid, because a shader can write any.

use super::attributes;
use crate::error::Result;
use crate::names::type_name;
use crate::number::Number;
use crate::options::Options;
use crate::tokens::{doc_or, ident};
use crate::tree::Scope;
use crate::types::{Definition, Variant};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn write(
    definition: &Definition,
    name: &str,
    number: Number,
    variants: &[Variant],
    options: &Options,
) -> Result<TokenStream> {
    let (mut scope, mut constants) = (Scope::default(), TokenStream::new());
    for Variant { name, bits, source } in variants {
        let constant = type_name(name);
        scope.claim(
            &constant,
            source.owner(format!("the enumerator `{}.{name}`", definition.name)),
        )?;
        let (doc, constant, value) = (source.doc(name), ident(&constant), number.literal(*bits));
        constants.extend(quote!(#doc pub const #constant: Self = Self { value: #value };));
    }
    let doc =
        doc_or(&definition.source.comment, &format!("The shader's enum `{}`.", definition.name));
    let attributes = attributes::of_type(options, &definition.attributes, attributes::OF_ENUMS)?;
    let (name, ty) = (ident(name), number.plain());
    Ok(quote! {
        #doc
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #attributes
        pub struct #name {
            /// The number, which need not be an enumerator's.
            pub value: #ty,
        }
        ::include_hlsl::__enum!(#name);
        impl #name { #constants }
    })
}
