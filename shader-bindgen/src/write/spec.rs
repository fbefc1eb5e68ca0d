//! `Spec`, the specialization constants of a program.
//!
//! Invariant: its fields have plain types; `to_bytes` and `ENTRIES` give Vulkan's form.

use crate::error::Result;
use crate::number::Number;
use crate::tokens::{doc_or, ident, number};
use crate::tree::{Owner, Scope};
use compiler_core::interface::SpecConstant;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn write(constants: &[(String, &SpecConstant)]) -> Result<TokenStream> {
    let [mut fields, mut defaults, mut entries, mut copies] =
        std::array::from_fn(|_| TokenStream::new());
    let (mut scope, mut end) = (Scope::default(), 0_u32);
    for (field, SpecConstant { name, id, scalar, default, declared_at, doc, .. }) in constants {
        let title = format!("the specialization constant `{name}`");
        scope.claim(field, Owner::declared(title, declared_at))?;
        let (field, scalar) = (ident(field), Number::of(*scalar));
        let offset = end.next_multiple_of(scalar.size());
        end = offset + scalar.size();

        let (doc, ty) = (doc_or(doc, &format!("The shader's `{name}`.")), scalar.plain());
        let (default, stored) = (scalar.literal(*default), scalar.store(quote!(self.#field)));
        let [id, offset, size] = [*id, offset, scalar.size()].map(number);
        fields.extend(quote!(#doc pub #field: #ty,));
        defaults.extend(quote!(#field: #default,));
        entries.extend(quote!(::include_hlsl::SpecEntry::new(#id, #offset, #size),));
        copies.extend(quote!(::include_hlsl::__private::put(&mut bytes, #offset, #stored);));
    }
    let size = number(end);
    Ok(quote! {
        /// The specialization constants. `Default` gives the shader's values.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Spec { #fields }

        impl ::core::default::Default for Spec {
            #[inline]
            fn default() -> Self { Self { #defaults } }
        }

        impl Spec {
            /// Where each constant is in [`Self::to_bytes`].
            pub const ENTRIES: &'static [::include_hlsl::SpecEntry] = &[#entries];

            /// The values as the data of a `VkSpecializationInfo`.
            #[inline]
            #[must_use]
            pub fn to_bytes(self) -> [u8; #size] {
                let mut bytes = [0; #size];
                #copies
                bytes
            }
        }
    })
}
