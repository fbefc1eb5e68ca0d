//! The structs in which a test lends resources.
//!
//! Invariant: each field is added to the run `__run` under its name in HLSL.

use crate::error::Result;
use crate::model::{Form, Lent, Pipeline, RESOURCES, SAMPLERS};
use crate::names::snake_name;
use crate::tokens::{doc_comment, ident};
use crate::tree::{Owner, Scope};
use crate::types::Speller;
use compiler_core::interface::Reach;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn ty(lent: &Lent, lifetime: &TokenStream, speller: Speller) -> TokenStream {
    let borrowed = if lent.is_writable { quote!(&#lifetime mut) } else { quote!(&#lifetime) };
    let texture = |number: TokenStream| quote!(::include_hlsl::cpu::Texture<#borrowed [#number]>);
    let sampler = quote!(::include_hlsl::cpu::Sampler);
    let one = match &lent.form {
        Form::Value(ty) | Form::Slice(ty) => match (speller.stored(ty), &lent.form) {
            (ty, Form::Value(_)) => quote!(#borrowed #ty),
            (ty, _) => quote!(#borrowed [#ty]),
        },
        Form::Bytes => quote!(#borrowed [u8]),
        Form::Texture(number) => texture(number.plain()),
        Form::Combined(number) => {
            let texture = texture(number.plain());
            quote!((#texture, #sampler))
        }
        Form::Sampler => sampler,
    };
    if lent.is_array { quote!(__cpu::Vec<#one>) } else { one }
}

/// The statement that adds `value`, which has that type.
pub(super) fn lending(lent: &Lent, value: TokenStream) -> TokenStream {
    let (buffer, texture, as_slice) = match lent.is_writable {
        true => (quote!(buffer_mut), quote!(texture_mut), quote!(from_mut)),
        false => (quote!(buffer), quote!(texture), quote!(from_ref)),
    };
    let resource = |made| quote!(__run.lend(name, ::include_hlsl::cpu::Resource::#made););
    let add = match lent.form {
        Form::Value(_) => resource(quote!(#buffer(::core::slice::#as_slice(one)))),
        Form::Slice(_) | Form::Bytes => resource(quote!(#buffer(one))),
        Form::Texture(_) => resource(quote!(#texture(one))),
        Form::Combined(_) => {
            [quote!(__run.add_sampler(name, one.1);), resource(quote!(#texture(one.0)))]
                .into_iter()
                .collect()
        }
        Form::Sampler => quote!(__run.add_sampler(name, one);),
    };
    for_each(&lent.name, lent.is_array, value, add)
}

fn for_each(name: &str, is_array: bool, value: TokenStream, add: TokenStream) -> TokenStream {
    match is_array {
        true => quote! {
            for (index, one) in #value.into_iter().enumerate() {
                let name = &__cpu::element(#name, index);
                #add
            }
        },
        false => quote!({ let (name, one) = (#name, #value); #add }),
    }
}

/// A struct of resources.
#[derive(Default)]
pub(super) struct Resources {
    names: Scope,
    fields: TokenStream,
    /// What adds them all, from `resources`.
    pub statements: TokenStream,
    borrows: bool,
}

impl Resources {
    /// `lent`, and what else `reach` needs.
    pub(super) fn new(
        pipeline: &Pipeline,
        lent: &[&Lent],
        reach: &Reach,
        speller: Speller,
    ) -> Result<Self> {
        let mut all = Self::default();
        let list = quote!(__cpu::Vec<::include_hlsl::cpu::Resource<'a>>);
        if reach.has_addresses {
            let doc =
                "The buffers behind addresses. `include_hlsl::cpu::address` gives that of each.";
            all.add("addressed", doc, &list, |it| quote!(__run.lend_addressed(#it);))?;
        }
        for lent in lent {
            all.add(
                &lent.field,
                &format!("The shader's `{}`.", lent.name),
                &ty(lent, &quote!('a), speller),
                |it| lending(lent, it),
            )?;
        }
        let heaps = [
            (reach.has_resource_heap, RESOURCES, list, quote!(__run.lend(name, one);)),
            (
                reach.has_sampler_heap,
                SAMPLERS,
                quote!(__cpu::Vec<::include_hlsl::cpu::Sampler>),
                quote!(__run.add_sampler(name, one);),
            ),
        ];
        for (_, heap, ty, add) in heaps.into_iter().filter(|it| it.0) {
            all.add(&snake_name(heap), &format!("The shader's `{heap}`."), &ty, |it| {
                for_each(heap, true, it, add)
            })?;
        }
        if reach.has_spec_constants && !pipeline.spec_constants.is_empty() {
            let names = pipeline.spec_constants.iter().map(|it| &it.1.name);
            let add = |it| quote!(__run.specialize(&[#(#names),*], super::Spec::ENTRIES, &#it.to_bytes()););
            all.add("spec", "The specialization constants.", &quote!(super::Spec), add)?;
        }
        all.borrows = reach.has_addresses
            || reach.has_resource_heap
            || lent.iter().any(|it| !matches!(it.form, Form::Sampler));
        Ok(all)
    }

    fn add(
        &mut self,
        name: &str,
        doc: &str,
        ty: &TokenStream,
        statement: impl FnOnce(TokenStream) -> TokenStream,
    ) -> Result<()> {
        self.names
            .claim(name, Owner::generated(&doc.trim_end_matches('.').replacen("The", "the", 1)))?;
        let (name, doc) = (ident(name), doc_comment(doc));
        self.fields.extend(quote!(#doc pub #name: #ty,));
        self.statements.extend(statement(quote!(resources.#name)));
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Its definition, and its type as a parameter's.
    pub(super) fn define(&self, name: &str, doc: &str) -> [TokenStream; 2] {
        let (name, doc, fields) = (ident(name), doc_comment(doc), &self.fields);
        let (declared, elided) =
            if self.borrows { (quote!(<'a>), quote!(<'_>)) } else { Default::default() };
        [
            quote!(#doc #[allow(non_camel_case_types)] pub struct #name #declared { #fields }),
            quote!(#name #elided),
        ]
    }
}
