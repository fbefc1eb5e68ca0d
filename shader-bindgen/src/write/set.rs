//! The module of a descriptor set.
//!
//! Invariant: `BINDINGS` and the fields of `Resources` are in the order of the binding numbers.

use super::{Writer, stages};
use crate::api;
use crate::error::Result;
use crate::input::Program;
use crate::model::{Descriptor, Set};
use crate::names::{camel_name, type_name};
use crate::tokens::{doc_comment, ident, number, option, variant};
use crate::tree::{Module, Owner, Path, child_path};
use crate::types::Speller;
use compiler_core::interface::{BindingKind, Count};
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    pub(super) fn set(&mut self, set: &Set, program: &Program) -> Result<()> {
        let name = set.module();
        let owner = Owner::generated(&format!("descriptor set {}", set.number));
        let home = set.header.as_deref().unwrap_or(&program.path);
        if home != program.path {
            let module = self.root.at(&program.path);
            module.types.claim(&name, owner.clone())?;
            module.code.extend(Path::new(&program.path, home, &name).re_export(&name));
        }
        if set.is_written {
            return Ok(());
        }
        let path = child_path(home, &name);
        self.use_shared_helpers(program.options.api, home, &path);
        let speller = self.speller(home, &path);
        let module = self.root.claim_module(&path, owner)?;
        module.types.check_free(&[
            "Resources",
            "DescriptorTable",
            "DescriptorHeap",
            "HeapLayout",
        ])?;
        module.values.check_free(Set::RESERVED)?;
        module.doc = doc_comment(&format!("Descriptor set {}.", set.number));
        let set_number = number(set.number);
        module.code.extend(quote! {
            /// The set's number.
            pub const SET: u32 = #set_number;
        });
        for descriptor in &set.descriptors {
            binding(module, descriptor, speller)?;
        }
        if set.descriptors.iter().any(Descriptor::is_in_heap) {
            module.values.claim("HEAP", Owner::generated("the descriptor heap"))?;
        }
        let all = set.descriptors.iter().map(|descriptor| ident(&descriptor.constant));
        module.code.extend(quote! {
            /// Every binding that the shader declares in this set.
            pub const BINDINGS: &[::include_hlsl::Binding] = &[#(#all),*];
        });
        module.code.extend(match program.options.api {
            Some(api) => api::set(api, set, speller, program.options)?,
            None => generic_resources(set),
        });
        Ok(())
    }
}

fn binding(module: &mut Module, descriptor: &Descriptor, speller: Speller) -> Result<()> {
    let binding = &descriptor.binding;
    let title = format!("`{}` at binding {}", binding.name, binding.binding);
    let owner = |title: String| Owner::declared(title, &binding.declared_at);
    module.values.claim(&descriptor.constant, owner(title.clone()))?;
    module.code.extend(binding_constant(descriptor));

    let is_structured = matches!(&binding.kind, BindingKind::StorageBuffer(buffer) if !buffer.raw);
    if let Some(content) = descriptor.content.as_ref().filter(|it| it.is_array && is_structured) {
        let alias = type_name(&format!("{}Element", camel_name(&descriptor.field)));
        module.types.claim(&alias, owner(format!("the element of {title}")))?;
        let doc =
            doc_comment(&format!("An element of `{}`, whose size is the stride.", binding.name));
        let (alias, ty) = (ident(&alias), speller.stored(&content.ty));
        module.code.extend(quote!(#doc pub type #alias = #ty;));
    }
    Ok(())
}

fn binding_constant(descriptor: &Descriptor) -> TokenStream {
    let binding = &descriptor.binding;
    let count = match binding.count {
        Count::One => quote!(One),
        Count::Array(length) => {
            let length = number(length);
            quote!(Array(#length))
        }
        Count::Unbounded => {
            let capacity = option(descriptor.capacity.map(number));
            quote!(Unbounded(#capacity))
        }
    };
    let image = descriptor.image().filter(|_| descriptor.views.len() <= 1);
    let format = option(image.and_then(|image| Some(image.format?.info().name)));
    let unused = (!descriptor.is_used && !descriptor.stages.is_empty()).then(|| quote!(.unused()));
    let kinds = descriptor.heap_kinds().into_iter().map(variant);
    let heap = descriptor
        .is_in_heap()
        .then(|| quote!(.in_heap(&[#(::include_hlsl::BindingKind::#kinds),*])));
    let (doc, constant, name) = (descriptor.doc(), ident(&descriptor.constant), &binding.name);
    let (slot, kind) = (number(binding.binding), variant(descriptor.kind()));
    let (stages, min_size) = (stages(&descriptor.stages), number(descriptor.min_size));
    quote! {
        #doc
        pub const #constant: ::include_hlsl::Binding = ::include_hlsl::Binding::new(
            #name, #slot, ::include_hlsl::BindingKind::#kind, ::include_hlsl::Count::#count,
            #stages, #min_size, #format
        ) #unused #heap;
    }
}

/// `Resources` for an engine with its own type of resource.
fn generic_resources(set: &Set) -> TokenStream {
    let docs = set.descriptors.iter().map(Descriptor::doc);
    let fields: Vec<_> = set.descriptors.iter().map(|it| ident(&it.field)).collect();
    let constants = set.descriptors.iter().map(|it| ident(&it.constant));
    let count = number(fields.len() as u32);
    quote! {
        /// A resource for every binding, so that none can be forgotten.
        #[derive(Clone, Copy, Debug)]
        pub struct Resources<R> { #(#docs pub #fields: R,)* }
        impl<R> Resources<R> {
            /// Each resource with its binding.
            #[inline]
            #[must_use]
            pub fn into_array(self) -> [(::include_hlsl::Binding, R); #count] {
                [#((#constants, self.#fields)),*]
            }
        }
    }
}
