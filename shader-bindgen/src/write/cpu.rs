//! `cpu`, the module with which tests run a program's code on the host.
//!
//! Invariant: all of it is inside one macro call, which gives nothing without the feature `cpu`.

use super::lent::{Form, fields};
use super::{Writer, calls, code};
use crate::error::{Error, Result};
use crate::model::{Entry, Pipeline};

use crate::tokens::{byte_string, doc_comment, ident};
use crate::tree::{Owner, Scope, child_path};
use crate::types::Speller;
use compiler_core::Stage;

use proc_macro2::TokenStream;
use quote::quote;

fn kernel(
    entry: &Entry,
    [key, permutation]: &[TokenStream; 2],
    resources: &TokenStream,
) -> TokenStream {
    let (function, name) = (ident(&entry.module), &entry.first().name);
    let doc = doc_comment(&format!("Runs `{name}` in so many groups, or as a `Dispatch` says."));
    quote! {
        #doc
        ///
        /// # Errors
        ///
        /// With all that the sanitizer has found.
        pub fn #function(#key dispatch: impl ::core::convert::Into<Dispatch>, resources: #resources) -> ::core::result::Result<(), Faults> {
            __run(#permutation, #name, dispatch.into(), resources)
        }
    }
}

/// `Resources`, and a function for each kernel.
fn kernels(
    pipeline: &Pipeline,
    entries: &[&Entry],
    key: &[TokenStream; 2],
    speller: Speller,
) -> Result<TokenStream> {
    let (fields, mut scope) = (fields(pipeline, speller), Scope::default());
    for field in &fields {
        scope.claim(&field.name, Owner::generated(&format!("the buffer `{}`", field.buffer)))?;
    }
    let (mut declarations, mut statements): (TokenStream, TokenStream) =
        fields.iter().map(|it| (it.declaration(), it.lending())).unzip();
    if !pipeline.spec_constants.is_empty() {
        scope.claim("spec", Owner::generated("the specialization constants"))?;
        let names = pipeline.spec_constants.iter().map(|it| &it.1.name);
        declarations
            .extend(quote!(#[doc = "The specialization constants."] pub spec: super::Spec,));
        statements.extend(quote! {
            __cpu::specialize(&mut dispatch, &[#(#names),*], super::Spec::ENTRIES, &resources.spec.to_bytes());
        });
    }
    let borrows = fields.iter().any(|field| field.form != Form::Sampler);
    let generics = borrows.then(|| quote!(<'a>));
    let resources = if borrows { quote!(Resources<'_>) } else { quote!(Resources) };
    let kernels = entries.iter().map(|entry| kernel(entry, key, &resources));
    Ok(quote! {
        use ::include_hlsl::cpu::{Dispatch, Faults};

        /// What a kernel reads and writes.
        pub struct Resources #generics { #declarations }

        #(#kernels)*

        #[allow(unused_mut, unused_variables, clippy::needless_pass_by_value)]
        fn __run(
            permutation: usize, entry: &str, mut dispatch: Dispatch, resources: #resources
        ) -> ::core::result::Result<(), Faults> {
            let mut buffers = <__cpu::Buffers as ::core::default::Default>::default();
            #statements
            __PROGRAM.run(permutation, entry, &dispatch, buffers.0)
        }
    })
}

impl Writer<'_> {
    pub(super) fn cpu(&mut self, pipeline: &Pipeline) -> Result<()> {
        let program = pipeline.program;
        let entries: Vec<_> =
            pipeline.entries.iter().filter(|it| it.first().stage == Stage::Compute).collect();
        if !program.options.cpu || entries.is_empty() && pipeline.functions.is_empty() {
            return Ok(());
        }
        let Some(recipe) = &program.recipe else {
            return Err(Error::new("the option `cpu` needs `include_hlsl!` or `build.rs`"));
        };
        let recipe = code::expression(recipe, "include_bytes", |bytes| byte_string(bytes));
        let path = child_path(&program.path, "cpu");
        let speller = Speller { math: program.options.math, ..self.speller(&program.path, &path) };
        let key = match program.is_keyed() {
            true => [quote!(key: super::Key,), quote!(key.index())],
            false => [quote!(), quote!(0)],
        };
        let mut items =
            if entries.is_empty() { quote!() } else { kernels(pipeline, &entries, &key, speller)? };
        let mut taken = entries.iter().map(|entry| entry.module.clone()).collect();
        for function in &pipeline.functions {
            let name = calls::free_name(&function.callable.name.replace("::", "_"), &mut taken);
            items.extend(calls::function(function, &name, &key, speller));
        }
        let module = self.root.at(&program.path);
        module.types.claim("cpu", Owner::generated("the module of the option `cpu`"))?;
        module.code.extend(quote! {
            ::include_hlsl::__cpu! {
                /// Runs kernels and functions on the host, under a sanitizer.
                pub mod cpu {
                    use ::include_hlsl::cpu::__private as __cpu;
                    static __PROGRAM: __cpu::Program = __cpu::Program::new(#recipe);
                    #items
                }
            }
        });
        Ok(())
    }
}
