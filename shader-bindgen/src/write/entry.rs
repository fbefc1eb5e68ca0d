//! The module of an entry point.
//!
//! Invariant: what depends on a permutation's key is a function of it; the rest is a constant.

use super::{Writer, ready_made, wave_size};
use crate::api;
use crate::error::Result;
use crate::model::{Entry, Pipeline, VertexBuffer};
use crate::number::hlsl_name;
use crate::tokens::{doc_or, ident, number, option, variant};
use crate::tree::{Owner, child_path};
use crate::types::Speller;
use compiler_core::Stage;
use compiler_core::interface::{EntryPoint, StageVariable};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

/// The constants that the module may have.
const CONSTANTS: &[&str] = &[
    "CAPABILITIES",
    "EXTENSIONS",
    "INPUTS",
    "MODULES",
    "NAME",
    "OUTPUTS",
    "SPIRV",
    "SPIRV_BYTES",
    "STAGE",
    "VERTEX_BUFFERS",
    "WAVE_SIZE",
    "WGSL",
    "WORKGROUP_SIZE",
];

impl Writer<'_> {
    /// `statics` has the static that holds each of the program's shaders.
    pub(super) fn entry(
        &mut self,
        entry: &Entry,
        pipeline: &Pipeline,
        statics: &[Ident],
    ) -> Result<()> {
        let program = pipeline.program;
        let EntryPoint { name, stage, doc, declared_at, .. } = entry.first();
        let (path, stage_name) = (child_path(&program.path, &entry.module), variant(stage));
        let function = entry.variants[0].wgsl().map_or(name, |wgsl| &wgsl.name);
        let mut code = quote! {
            /// The entry point's name in the module.
            pub const NAME: &str = #function;
            /// The stage.
            pub const STAGE: ::include_hlsl::Stage = ::include_hlsl::Stage::#stage_name;
        };
        let own: Vec<_> = entry.variants.iter().map(|variant| &statics[variant.shader]).collect();
        code.extend(super::code::accessors(entry, &own, program.is_keyed()));
        code.extend([workgroups(entry), waves(entry), declarations(entry)]);
        if *stage == Stage::Vertex {
            code.extend(vertex_buffers(&entry.vertex_buffers, self.speller(&program.path, &path)));
        }
        if let Some(api) = program.options.api {
            code.extend(api::entry(api, entry, pipeline)?);
        }

        self.use_shared_helpers(program.options.api, &program.path, &path);
        let owner = Owner::declared(format!("the {} shader `{name}`", stage.name()), declared_at);
        let module = self.root.claim_module(&path, owner)?;
        module.values.check_free(CONSTANTS)?;
        module.doc = doc_or(doc, &format!("The {} shader `{name}`.", stage.name()));
        module.code.extend(code);
        Ok(())
    }
}

fn workgroups(entry: &Entry) -> TokenStream {
    let sizes = entry.variants.iter().map(|variant| variant.entry_point.workgroup_size);
    let Some(sizes) = sizes.collect::<Option<Vec<_>>>() else { return TokenStream::new() };
    let spell = |size: &[u32; 3]| {
        let lengths = size.map(number);
        quote!([#(#lengths),*])
    };
    let (item, head, size) = if sizes.iter().all(|size| *size == sizes[0]) {
        let size = spell(&sizes[0]);
        let head = quote!(const fn workgroups_for(threads: [u32; 3]));
        (quote!(pub const WORKGROUP_SIZE: [u32; 3] = #size;), head, quote!(WORKGROUP_SIZE))
    } else {
        let sizes = sizes.iter().map(spell);
        let function = quote! {
            #[inline]
            #[must_use]
            pub fn workgroup_size(key: super::Key) -> [u32; 3] { [#(#sizes),*][key.index()] }
        };
        (
            function,
            quote!(fn workgroups_for(key: super::Key, threads: [u32; 3])),
            quote!(workgroup_size(key)),
        )
    };
    quote! {
        /// The threads in a group.
        #item
        /// The groups to dispatch for at least so many threads.
        #[inline]
        #[must_use]
        pub #head -> [u32; 3] { ::include_hlsl::__private::workgroups(threads, #size) }
    }
}

fn waves(entry: &Entry) -> TokenStream {
    if entry.has_several_wave_sizes() {
        let sizes = entry.wave_sizes().map(|size| option(size.map(wave_size)));
        return quote! {
            /// The lanes in a wave, if the permutation has a `[WaveSize]`.
            #[inline]
            #[must_use]
            pub fn wave_size(key: super::Key) -> ::core::option::Option<::include_hlsl::WaveSize> {
                [#(#sizes),*][key.index()]
            }
        };
    }
    let Some(size) = entry.first().wave_size.map(wave_size) else { return TokenStream::new() };
    quote! {
        /// The lanes in a wave.
        pub const WAVE_SIZE: ::include_hlsl::WaveSize = #size;
    }
}

fn declarations(entry: &Entry) -> TokenStream {
    let (inputs, outputs) =
        (variables("INPUTS", &entry.inputs), variables("OUTPUTS", &entry.outputs));
    let interfaces = || entry.variants.iter().map(|variant| variant.interface);
    let capabilities = interfaces().flat_map(|it| &it.capabilities).map(ToString::to_string);
    let capabilities = names("CAPABILITIES", capabilities.collect());
    let extensions =
        names("EXTENSIONS", interfaces().flat_map(|it| it.extensions.clone()).collect());
    quote! {
        /// The inputs that have a location.
        #inputs
        /// The outputs that have a location.
        #outputs
        /// The SPIR-V capabilities that the module declares.
        #capabilities
        /// The SPIR-V extensions that the module declares.
        #extensions
    }
}

fn variables(constant: &str, variables: &[&StageVariable]) -> TokenStream {
    if variables.is_empty() {
        return ready_made(constant, "NO_VARIABLES");
    }
    let variables =
        variables.iter().map(|StageVariable { name, semantic, location, ty, .. }| {
            let (location, ty) = (number(*location), hlsl_name(ty));
            quote!(::include_hlsl::StageVariable::new(#name, #semantic, #location, #ty))
        });
    let constant = ident(constant);
    quote!(pub const #constant: &[::include_hlsl::StageVariable] = &[#(#variables),*];)
}

fn names(constant: &str, names: BTreeSet<String>) -> TokenStream {
    if names.is_empty() {
        return ready_made(constant, "NO_NAMES");
    }
    let constant = ident(constant);
    quote!(pub const #constant: &[&str] = &[#(#names),*];)
}

fn vertex_buffers(buffers: &[VertexBuffer], speller: Speller) -> TokenStream {
    let links: Vec<_> = buffers.iter().map(|buffer| speller.path(buffer.ty).doc_link()).collect();
    let links = if links.is_empty() { "none".into() } else { links.join(", ") };
    let doc = format!(" The vertex buffers in the order of their slots: {links}.");
    let buffers =
        buffers.iter().map(|VertexBuffer { stride, per_instance, attributes, .. }| {
            let attributes = attributes.iter().map(|it| {
                let (location, offset, format) =
                    (number(it.location), number(it.offset), it.format.info().name);
                quote!(::include_hlsl::VertexAttribute::new(#location, #offset, #format))
            });
            let stride = number(*stride);
            quote!(::include_hlsl::VertexBuffer::new(#stride, #per_instance, &[#(#attributes),*]))
        });
    quote! {
        #[doc = #doc]
        pub const VERTEX_BUFFERS: &[::include_hlsl::VertexBuffer] = &[#(#buffers),*];
    }
}
