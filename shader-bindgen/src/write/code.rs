//! The SPIR-V or WGSL of a program.
//!
//! Invariant: equal code is stored once, in an item that no name of a shader can clash with.

use crate::input::{Code, Program, Source};
use crate::model::Entry;
use crate::tokens::{byte_string, ident};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeMap;

/// The items, and the name of the one that holds each shader.
pub(super) fn items(program: &Program) -> (TokenStream, Vec<Ident>) {
    let (mut items, mut names) = (TokenStream::new(), Vec::new());
    let mut known = BTreeMap::<&Code, Ident>::new();
    for (_, code) in &program.shaders {
        let number = known.len();
        let name = known.entry(code).or_insert_with(|| {
            let name = ident(&format!("__CODE_{number}"));
            items.extend(item(&name, code));
            name
        });
        names.push(name.clone());
    }
    (items, names)
}

fn item(name: &Ident, code: &Code) -> TokenStream {
    let text = |source| expression(source, "include_str", |text: &&str| quote!(#text));
    match code {
        Code::Spirv(source) => {
            let bytes = expression(source, "include_bytes", |words| byte_string(words));
            quote! {
                static #name: &::include_hlsl::__private::Spirv<[u8]> =
                    &::include_hlsl::__private::Spirv::new(*#bytes);
            }
        }
        Code::Wgsl(source, None) => {
            let text = text(source);
            quote!(const #name: &str = #text;)
        }
        Code::Wgsl(native, Some(browser)) => {
            let native = text(native);
            let browser = browser.as_ref().map_or_else(
                |error| {
                    let error = error.trim_start_matches("error: ");
                    quote!(::core::compile_error!(#error))
                },
                text,
            );
            quote! {
                #[cfg(not(target_arch = "wasm32"))]
                const #name: &str = #native;
                #[cfg(target_arch = "wasm32")]
                const #name: &str = #browser;
            }
        }
    }
}

/// `include` is the macro that reads a file.
pub(super) fn expression<T>(
    source: &Source<T>,
    include: &str,
    literal: impl Fn(&T) -> TokenStream,
) -> TokenStream {
    let include = ident(include);
    match source {
        Source::Literal(value) => literal(value),
        Source::Beside(path) => quote!(::core::#include!(#path)),
        Source::InOutDir(path) => quote!(::core::#include!(concat!(env!("OUT_DIR"), "/", #path))),
    }
}

/// What the module of an entry point calls its code, which is in the items `modules`.
pub(super) fn accessors(entry: &Entry, modules: &[&Ident], is_keyed: bool) -> TokenStream {
    let first = modules[0];
    match (entry.is_wgsl(), is_keyed) {
        (false, false) => spirv(first),
        (false, true) => keyed_spirv(modules),
        (true, false) => quote! {
            /// The module as WGSL; on wasm, as a browser takes it.
            pub const WGSL: &str = super::#first;
        },
        (true, true) => quote! {
            /// The module as WGSL; on wasm, as a browser takes it.
            #[inline]
            #[must_use]
            pub fn wgsl(key: super::Key) -> &'static str { MODULES[key.index()] }
            static MODULES: &[&str] = &[#(super::#modules),*];
        },
    }
}

fn spirv(module: &Ident) -> TokenStream {
    quote! {
        /// The SPIR-V module as words.
        pub const SPIRV: &[u32] = ::include_hlsl::__private::words(super::#module);
        /// The SPIR-V module as bytes.
        pub const SPIRV_BYTES: &[u8] = ::include_hlsl::__private::bytes(super::#module);
    }
}

fn keyed_spirv(modules: &[&Ident]) -> TokenStream {
    quote! {
        /// The SPIR-V module as words.
        #[inline]
        #[must_use]
        pub fn spirv(key: super::Key) -> &'static [u32] {
            ::include_hlsl::__private::words(MODULES[key.index()])
        }
        /// The SPIR-V module as bytes.
        #[inline]
        #[must_use]
        pub fn spirv_bytes(key: super::Key) -> &'static [u8] {
            ::include_hlsl::__private::bytes(MODULES[key.index()])
        }
        static MODULES: &[&::include_hlsl::__private::Spirv<[u8]>] = &[#(super::#modules),*];
    }
}
