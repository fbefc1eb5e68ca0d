//! Errors and warnings, as tokens that make rustc show them.
//!
//! Invariant: their text is only ever the value of a string literal.

use compiler_core::Message;
use include_hlsl_driver::call::text;
use proc_macro2::{Literal, Span, TokenStream};
use quote::quote_spanned;

pub(crate) fn error(error: &syn::Error) -> TokenStream {
    let mut text = Literal::string(error.to_string().trim_end());
    text.set_span(error.span());
    quote_spanned!(error.span()=> ::core::compile_error! { #text })
}

/// An item that shows a warning. On stable Rust, only the use of something deprecated can.
pub(crate) fn warning(span: Span, warning: &Message) -> TokenStream {
    let text = text(warning);
    quote_spanned!(span=> const _: () = { #[deprecated = #text] const HLSL: () = (); HLSL };)
}
