//! The code that packs and unpacks bit-fields.
//!
//! Invariant: a value that is too wide loses its high bits, and touches no neighbour.

use crate::names::{bare, snake_name, unreserved};
use crate::number::Number;
use crate::tokens::{ident, literal, number};
use crate::types::{BitField, Field};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// The bitwise or of some expressions.
pub(super) fn either(terms: &[TokenStream]) -> TokenStream {
    match terms {
        [only] => only.clone(),
        _ => quote!(#((#terms))|*),
    }
}

fn mask(bits: &BitField) -> Literal {
    literal(format_args!("{:#x}", (((1_u128 << bits.width) - 1) << bits.shift) as u64))
}

/// The word that has `value` in the bit-field, and zeros elsewhere.
pub(super) fn placed(bits: &BitField, value: &Ident) -> TokenStream {
    let word = match bits.number {
        Number::Signed(_) => quote!(#value.cast_unsigned()),
        Number::Bool => quote!((#value as u32)),
        _ => quote!(#value),
    };
    let (shift, mask) = (number(bits.shift), mask(bits));
    quote!((#word << #shift) & #mask)
}

pub(super) fn accessors(word: &Field, bits: &BitField) -> TokenStream {
    let (word, name) = (ident(&snake_name(&word.name)), snake_name(&bits.name));
    let (size, width, mask) = (bits.number.size() * 8, u32::from(bits.width), mask(bits));
    let (up, down) = (number(size - width - u32::from(bits.shift)), number(size - width));
    let value = match bits.number {
        Number::Signed(_) => quote!((self.#word << #up).cast_signed() >> #down),
        Number::Bool => quote!(self.#word & #mask != 0),
        _ => quote!((self.#word << #up) >> #down),
    };
    let terms = [placed(bits, &ident("value")), quote!(self.#word & !#mask)];
    let joined = either(if width == size { &terms[..1] } else { &terms });
    let (doc, ty) = (bits.source.doc(&bits.name), bits.number.plain());
    let setter_doc = format!(" Sets `{}` to the low {width} bits of `value`.", bare(&name));
    let (setter, getter) =
        (ident(&format!("set_{}", bare(&name))), ident(&unreserved(name, &["new"])));
    quote! {
        #doc
        #[inline]
        #[must_use]
        pub const fn #getter(&self) -> #ty { #value }
        #[doc = #setter_doc]
        #[inline]
        pub const fn #setter(&mut self, value: #ty) { self.#word = #joined; }
    }
}
