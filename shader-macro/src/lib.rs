//! The macros of the crate `include-hlsl`, which documents them. Depend on that crate, not on this.
//!
//! Invariant: a macro never panics. It expands to its result, or to errors with a stand-in for it.

#![forbid(unsafe_code)]

mod cache;
mod expand;
mod produce;
mod report;

use include_hlsl_driver::call::Form;
use proc_macro::TokenStream;

#[proc_macro]
pub fn include_hlsl(input: TokenStream) -> TokenStream {
    expand::expand(input.into(), Form::Module).into()
}

#[proc_macro]
pub fn include_hlsl_spirv(input: TokenStream) -> TokenStream {
    expand::expand(input.into(), Form::Words).into()
}

#[proc_macro]
pub fn include_spirv(input: TokenStream) -> TokenStream {
    expand::expand(input.into(), Form::Reflected).into()
}
