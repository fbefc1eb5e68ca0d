//! `ShaderCode`, which makes whole pipelines, and `ShaderWatcher`, which gives it anew after an edit.
//!
//! Invariant: a program has them only if it draws, traces rays or reloads.

use super::{Writer, code, records};
use crate::api;
use crate::error::{Error, Result};
use crate::model::{Layout, Pipeline};
use crate::options::Reload;
use crate::tokens::{byte_string, doc_comment, ident, variant};
use crate::tree::Owner;
use compiler_core::stored::Stored;
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    pub(super) fn pipelines(&mut self, pipeline: &Pipeline) -> Result<()> {
        let (path, options) = (&pipeline.program.path, pipeline.program.options);
        let reloads = options.reload != Reload::Never;
        if !reloads && pipeline.graphics.is_empty() && pipeline.ray_groups.is_empty() {
            return Ok(());
        }
        let mut code = shader_code(pipeline);
        if let Some(api) = options.api {
            code.extend(api::pipelines(
                api,
                pipeline,
                self.shared_helpers(api, "pipelines", path, path),
            )?);
        }
        let speller = self.speller(path, path);
        let module = self.root.at(path);
        module.types.claim("ShaderCode", Owner::generated("the code of the entry points"))?;
        if reloads {
            module.types.claim("ShaderWatcher", Owner::generated("the watcher of the sources"))?;
            code.extend(watcher(pipeline)?);
        }
        module.code.extend(code);
        records::write(module, pipeline, speller)
    }
}

fn shader_code(pipeline: &Pipeline) -> TokenStream {
    let is_keyed = pipeline.program.is_keyed();
    let [mut fields, mut getters, mut values] = std::array::from_fn(|_| TokenStream::new());
    for entry in &pipeline.entries {
        let (name, first) = (ident(&entry.module), entry.first());
        let doc =
            doc_comment(&format!("That of the {} shader `{}`.", first.stage.name(), first.name));
        let (ty, value) = match (entry.is_wgsl(), is_keyed) {
            (false, false) => (quote!([u32]), quote!(SPIRV)),
            (false, true) => (quote!([u32]), quote!(spirv(key))),
            (true, false) => (quote!(str), quote!(WGSL)),
            (true, true) => (quote!(str), quote!(wgsl(key))),
        };
        fields.extend(quote!(#name: &'a #ty,));
        getters.extend(
            quote!(#doc #[inline] #[must_use] pub const fn #name(&self) -> &'a #ty { self.#name }),
        );
        values.extend(quote!(#name: self::#name::#value,));
    }
    let (key, own_key) = is_keyed.then(|| (quote!(key: Key), quote!(__key: key))).unzip();
    let key_field = is_keyed.then(|| quote!(__key: Key));
    quote! {
        /// The code of every entry point, from which pipelines are made.
        #[derive(Clone, Copy, Debug)]
        pub struct ShaderCode<'a> { #fields #key_field }
        impl<'a> ShaderCode<'a> { #getters }
        /// The code that the crate was built with.
        #[inline]
        #[must_use]
        #[allow(clippy::missing_const_for_fn)]
        pub fn code(#key) -> ShaderCode<'static> { ShaderCode { #values #own_key } }
    }
}

fn watcher(pipeline: &Pipeline) -> Result<TokenStream> {
    let program = pipeline.program;
    let Some(recipe) = &program.recipe else {
        return Err(Error::new("the option `reload` needs `include_hlsl!` or `build.rs`"));
    };
    let recipe = code::expression(recipe, "include_bytes", |bytes| byte_string(bytes));
    let layout = byte_string(&Layout::of(pipeline).to_bytes());
    let condition = if program.options.reload == Reload::Always {
        quote!(all())
    } else {
        quote!(debug_assertions)
    };
    let key = program.is_keyed().then(|| quote!(key: Key));
    let entries = pipeline.entries.iter().map(|entry| {
        let (field, name, stage) =
            (ident(&entry.module), &entry.first().name, variant(entry.first().stage));
        let language = if entry.is_wgsl() { quote!(wgsl) } else { quote!(spirv) };
        quote!((#field, #language, #name, #stage))
    });
    Ok(quote! {
        ::include_hlsl::__watcher! {
            when: (#condition), key: (#key), recipe: #recipe, layout: #layout, entries: [#(#entries),*]
        }
    })
}
