//! `cpu`, the module with which tests run a program's code on the host.
//!
//! Invariant: all of it is inside one macro call, which gives nothing without the feature `cpu`.

use super::lent::Resources;
use super::{Writer, calls, code};
use crate::error::{Error, Result};
use crate::model::{Entry, Pipeline};
use crate::tokens::{byte_string, doc_comment, ident};
use crate::tree::{Owner, child_path};
use crate::types::Speller;
use compiler_core::Stage;
use compiler_core::interface::Reach;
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
            __dispatch(#permutation, #name, dispatch.into(), resources)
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
    let mut reach = Reach { has_spec_constants: true, ..Reach::default() };
    pipeline
        .functions
        .iter()
        .filter(|it| it.stage == Some(Stage::Compute))
        .for_each(|it| reach.add(&it.reach));
    let resources = Resources::new(pipeline, &Vec::from_iter(&pipeline.lent), &reach, speller)?;
    let [definition, ty] = resources.define("Resources", "What a kernel reads and writes.");
    let (kernels, statements) =
        (entries.iter().map(|entry| kernel(entry, key, &ty)), resources.statements);
    Ok(quote! {
        use ::include_hlsl::cpu::{Dispatch, Faults};

        #definition

        #(#kernels)*

        #[allow(unused_mut, unused_variables, clippy::needless_pass_by_value)]
        fn __dispatch(permutation: usize, entry: &str, dispatch: Dispatch, resources: #ty) -> ::core::result::Result<(), Faults> {
            let mut __run = __cpu::Run::new(dispatch);
            #statements
            __run.dispatch(&__PROGRAM, permutation, entry)
        }
    })
}

/// An error if an entry point cannot run, which like the rest counts only with the feature.
fn refusal(pipeline: &Pipeline) -> Option<TokenStream> {
    let (what, place) =
        pipeline.program.shaders.iter().find_map(|shader| shader.0.beyond_cpu.as_ref())?;
    let place =
        place.as_ref().map(|it| format!("{}:{}:{}: ", it.file.display(), it.line, it.column));
    let text = format!(
        "{}the CPU cannot run {what}\nhelp: give the option `cpu` to a header or to other entry points",
        place.unwrap_or_default()
    );
    Some(quote!(::core::compile_error!(#text);))
}

impl Writer<'_> {
    pub(super) fn cpu(&mut self, pipeline: &Pipeline) -> Result<()> {
        let program = pipeline.program;
        let entries: Vec<_> =
            pipeline.entries.iter().filter(|it| it.first().stage == Stage::Compute).collect();
        let refusal = refusal(pipeline);
        if !program.options.cpu
            || entries.is_empty() && pipeline.functions.is_empty() && refusal.is_none()
        {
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
        for function in pipeline.functions.iter().filter(|it| it.stage != Some(Stage::Compute)) {
            let name = calls::free_name(&function.callable.name, &mut taken);
            items.extend(calls::function(pipeline, function, &name, &key, speller)?);
        }
        let module = self.root.at(&program.path);
        module.types.claim("cpu", Owner::generated("the module of the option `cpu`"))?;
        module.code.extend(quote! {
            ::include_hlsl::__cpu! {
                /// Runs kernels and functions on the host, under a sanitizer.
                pub mod cpu {
                    use ::include_hlsl::cpu::__private as __cpu;
                    static __PROGRAM: __cpu::Program = __cpu::Program::new(#recipe);
                    #refusal
                    #items
                }
            }
        });
        Ok(())
    }
}
