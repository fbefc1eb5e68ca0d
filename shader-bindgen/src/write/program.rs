//! The module of a program.
//!
//! Invariant: equal SPIR-V is stored once, in a static that no name of a shader can clash with.

use super::{PRIVATE, Writer, ready_made, spec, stages, wave_size};
use crate::api;
use crate::error::Result;
use crate::input::Spirv;
use crate::model::{Pipeline, Requirements};
use crate::text::{byte_string, doc_or, emit};
use std::collections::{BTreeMap, BTreeSet};

impl Writer<'_> {
    pub(super) fn program(&mut self, pipeline: &Pipeline) -> Result<()> {
        let program = pipeline.program;
        let path = &program.path;
        for constant in &pipeline.constants {
            self.constant(constant, path)?;
        }
        for set in &pipeline.sets {
            self.set(set, program)?;
        }
        let (statics, modules) = spirv_statics(pipeline);
        for entry in &pipeline.entries {
            self.entry(entry, pipeline, &modules)?;
        }

        let speller = self.speller(path, path);
        let module = self.root.claim_module(path, format!("the shader `{}`", path.join("::")))?;
        module.doc = doc_or(&program.doc, "A shader's bindings.");
        module.visibility = Some(program.visibility.clone());
        if !pipeline.spec_constants.is_empty() {
            module.types.claim("Spec", "the struct of specialization constants".into())?;
            module.code += &spec::write(&pipeline.spec_constants)?;
        }
        push_constants(&mut module.code, pipeline);
        requirements(&mut module.code, &pipeline.requirements);
        super::checks::write(module, pipeline)?;
        if let Some(api) = program.options.api {
            module.types.claim("PipelineLayout", "the pipeline layout".into())?;
            emit!(module.code, "\n{}", api::program(api, pipeline, speller)?);
        }
        if let Some(key) = &program.key {
            module.types.claim(key, "the permutation key".into())?;
        }
        emit!(module.code, "\n{}\n{statics}", program.items);
        Ok(())
    }
}

/// The statics, and the name of the one that holds each shader.
fn spirv_statics(pipeline: &Pipeline) -> (String, Vec<String>) {
    let (mut code, mut names) = (String::new(), Vec::new());
    let mut known = BTreeMap::<&Spirv, String>::new();
    for (_, spirv) in &pipeline.program.shaders {
        let number = known.len();
        let name = known.entry(spirv).or_insert_with(|| {
            let bytes = match spirv {
                Spirv::Words(words) => byte_string(words),
                Spirv::File(path) => format!("::core::include_bytes!({path})"),
            };
            let ty = format!("{PRIVATE}::Spirv");
            emit!(code, "static __SPIRV_{number}: &{ty}<[u8]> = &{ty}::new(*{bytes});");
            format!("__SPIRV_{number}")
        });
        names.push(name.clone());
    }
    (code, names)
}

fn push_constants(code: &mut String, pipeline: &Pipeline) {
    emit!(code, "\n/// The range of push constants, if there are any.");
    let Some(range) = &pipeline.push_constants else {
        return ready_made(code, "PUSH_CONSTANTS", "NO_PUSH_CONSTANTS");
    };
    let (option, ty) = ("::core::option::Option", "::include_hlsl::PushConstants");
    let value = format!("{ty}::new({}, {})", stages(&range.stages), range.size);
    emit!(code, "pub const PUSH_CONSTANTS: {option}<{ty}> = {option}::Some({value});");
}

fn requirements(code: &mut String, needs: &Requirements) {
    emit!(code, "\n/// What the device must have, and what must be enabled on it.");
    if needs.is_empty() {
        return ready_made(code, "REQUIREMENTS", "NO_REQUIREMENTS");
    }
    let names = |names: &BTreeSet<String>| format!("&{:?}", Vec::from_iter(names));
    let extension = |name| format!("{PRIVATE}::c_str(\"{name}\\0\")");
    let extensions: Vec<_> = needs.extensions.iter().map(extension).collect();
    let wave_sizes: Vec<_> = needs.wave_sizes.iter().copied().map(wave_size).collect();
    let arguments = [
        format!("(1, {})", needs.minor_version),
        names(&needs.features),
        format!("&[{}]", extensions.join(", ")),
        names(&needs.properties),
        names(&needs.subgroup_operations),
        stages(&needs.subgroup_stages),
        format!("&[{}]", wave_sizes.join(", ")),
    ];
    let ty = "::include_hlsl::Requirements";
    emit!(code, "pub const REQUIREMENTS: {ty} = {ty}::new(\n{},\n);", arguments.join(",\n"));
}
