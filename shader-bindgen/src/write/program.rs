//! The module of a program.
//!
//! Invariant: its sets and entry points are written before it, as modules of their own.

use super::{Writer, checks, code, key, ready_made, spec, stages, wave_size};
use crate::api;
use crate::error::Result;
use crate::model::{Pipeline, Requirements};
use crate::tokens::{doc_or, number};
use crate::tree::Owner;
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    pub(super) fn program(&mut self, pipeline: &Pipeline) -> Result<()> {
        let program = pipeline.program;
        let path = &program.path;
        for constant in pipeline.constants.iter().filter(|it| !it.is_macro) {
            self.constant(constant, path)?;
        }
        for set in &pipeline.sets {
            self.set(set, program)?;
        }
        let owner = Owner::generated(&format!("the shader `{}`", path.join("::")));
        let module = self.root.claim_module(path, owner)?;
        module.doc = doc_or(&program.doc, "A shader's bindings.");
        module.visibility = Some(program.visibility.clone());
        module.code.extend(program.extra.clone());
        self.cpu(pipeline)?;
        if program.is_header() {
            return Ok(());
        }
        let (statics, names) = code::items(program);
        for entry in &pipeline.entries {
            self.entry(entry, pipeline, &names)?;
        }
        self.pipelines(pipeline)?;
        self.use_shared_helpers(program.options.api, path, path);

        let speller = self.speller(path, path);
        let module = self.root.at(path);
        if !pipeline.spec_constants.is_empty() {
            module
                .types
                .claim("Spec", Owner::generated("the struct of specialization constants"))?;
            module.code.extend(spec::write(&pipeline.spec_constants)?);
        }
        let (range, needs) = (push_constants(pipeline), requirements(&pipeline.requirements));
        module.code.extend(quote! {
            /// The range of push constants, if there are any.
            #range
            /// What the device must have, and what must be enabled on it.
            #needs
        });
        checks::write(module, pipeline)?;
        if let Some(api) = program.options.api {
            module.types.claim("PipelineLayout", Owner::generated("the pipeline layout"))?;
            if api::has_formats(api, pipeline) {
                module.types.claim("Formats", Owner::generated("the struct of texture formats"))?;
            }
            module.code.extend(api::program(api, pipeline, speller)?);
        }
        if program.is_keyed() {
            key::write(module, &program.axes)?;
        }
        module.code.extend(statics);
        Ok(())
    }
}

fn push_constants(pipeline: &Pipeline) -> TokenStream {
    let Some(range) = &pipeline.push_constants else {
        return ready_made("PUSH_CONSTANTS", "NO_PUSH_CONSTANTS");
    };
    let (stages, size) = (stages(&range.stages), number(range.size));
    quote! {
        pub const PUSH_CONSTANTS: ::core::option::Option<::include_hlsl::PushConstants> =
            ::core::option::Option::Some(::include_hlsl::PushConstants::new(#stages, #size));
    }
}

fn requirements(needs: &Requirements) -> TokenStream {
    if needs.is_empty() {
        return ready_made("REQUIREMENTS", "NO_REQUIREMENTS");
    }
    let Requirements { features, properties, subgroup_operations, .. } = needs;
    let (minor, stages) = (number(needs.minor_version), stages(&needs.subgroup_stages));
    let extensions = needs.extensions.iter().map(|name| format!("{name}\0"));
    let wave_sizes = needs.wave_sizes.iter().copied().map(wave_size);
    quote! {
        pub const REQUIREMENTS: ::include_hlsl::Requirements = ::include_hlsl::Requirements::new(
            (1, #minor),
            &[#(#features),*],
            &[#(::include_hlsl::__private::c_str(#extensions)),*],
            &[#(#properties),*],
            &[#(#subgroup_operations),*],
            #stages,
            &[#(#wave_sizes),*]
        );
    }
}
