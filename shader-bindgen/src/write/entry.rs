//! The module of an entry point.
//!
//! Invariant: what depends on a permutation's key is a function of it; the rest is a constant.

use super::{PRIVATE, Writer, ready_made, wave_size};
use crate::api::{self, EntrySite};
use crate::error::Result;
use crate::model::{Entry, Pipeline, VertexBuffer};
use crate::number::hlsl_name;
use crate::text::{doc_or, emit};
use crate::tree::child_path;
use crate::types::{Speller, Ty};
use compiler_core::Stage;
use compiler_core::interface::{EntryPoint, Interface, StageVariable};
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
    "WORKGROUP_SIZE",
];

impl Writer<'_> {
    /// `modules` has the static that holds each of the program's shaders.
    pub(super) fn entry(
        &mut self,
        entry: &Entry,
        pipeline: &Pipeline,
        modules: &[String],
    ) -> Result<()> {
        let program = pipeline.program;
        let EntryPoint { name, stage, doc, .. } = entry.first();
        let path = child_path(&program.path, &entry.module);
        let key = program.key.as_ref().map(|key| format!("super::{key}"));

        let mut code = String::new();
        emit!(
            code,
            "/// The entry point's name in the module.\npub const NAME: &str = {name:?};\n"
        );
        emit!(
            code,
            "/// The stage.\npub const STAGE: ::include_hlsl::Stage = ::include_hlsl::Stage::{stage:?};"
        );
        let statics: Vec<_> = entry
            .variants
            .iter()
            .map(|variant| format!("super::{}", modules[variant.shader]))
            .collect();
        spirv(&mut code, &statics, key.as_deref());
        workgroups(&mut code, entry, key.as_deref());
        waves(&mut code, entry, key.as_deref());
        variables(&mut code, "INPUTS", "inputs", &entry.inputs);
        variables(&mut code, "OUTPUTS", "outputs", &entry.outputs);
        names(&mut code, "CAPABILITIES", "capabilities", entry, |interface| {
            &interface.capabilities
        });
        names(&mut code, "EXTENSIONS", "extensions", entry, |interface| &interface.extensions);
        if *stage == Stage::Vertex {
            vertex_buffers(&mut code, &entry.vertex_buffers, self.speller(&program.path, &path));
        }
        if let Some(api) = program.options.api {
            let site = EntrySite { entry, pipeline, key: key.as_deref() };
            emit!(code, "\n{}", api::helpers(api).entry(&site)?);
        }

        let module =
            self.root.claim_module(&path, format!("the {} shader `{name}`", stage.name()))?;
        module.values.check_free(CONSTANTS)?;
        module.doc = doc_or(doc, &format!("The {} shader `{name}`.", stage.name()));
        module.code += &code;
        Ok(())
    }
}

fn spirv(code: &mut String, statics: &[String], key: Option<&str>) {
    for (name, unit, element) in [("spirv", "words", "u32"), ("spirv_bytes", "bytes", "u8")] {
        emit!(code, "\n/// The SPIR-V module as {unit}.");
        let Some(key) = key else {
            let (name, module) = (name.to_ascii_uppercase(), &statics[0]);
            emit!(code, "pub const {name}: &[{element}] = {PRIVATE}::{unit}({module});");
            continue;
        };
        emit!(code, "#[inline]\n#[must_use]\npub fn {name}(key: {key}) -> &'static [{element}] {{");
        emit!(code, "{PRIVATE}::{unit}(MODULES[key.index()])\n}}");
    }
    if key.is_some() {
        emit!(
            code,
            "\nstatic MODULES: &[&{PRIVATE}::Spirv<[u8]>] = &[\n{},\n];",
            statics.join(",\n")
        );
    }
}

fn workgroups(code: &mut String, entry: &Entry, key: Option<&str>) {
    let sizes = entry.variants.iter().map(|variant| variant.entry_point.workgroup_size);
    let Some(sizes) = sizes.collect::<Option<Vec<_>>>() else { return };
    emit!(code, "\n/// The threads in a group.");
    let (qualifier, parameter, size) = match key {
        Some(key) if sizes.iter().any(|size| *size != sizes[0]) => {
            emit!(
                code,
                "#[inline]\n#[must_use]\npub fn workgroup_size(key: {key}) -> [u32; 3] {{\n{sizes:?}[key.index()]\n}}"
            );
            ("", format!("key: {key}, "), "workgroup_size(key)")
        }
        _ => {
            emit!(code, "pub const WORKGROUP_SIZE: [u32; 3] = {:?};", sizes[0]);
            ("const ", String::new(), "WORKGROUP_SIZE")
        }
    };
    emit!(
        code,
        "\n/// The groups to dispatch for at least so many threads.\n#[inline]\n#[must_use]"
    );
    emit!(code, "pub {qualifier}fn workgroups_for({parameter}threads: [u32; 3]) -> [u32; 3] {{");
    emit!(code, "{PRIVATE}::workgroups(threads, {size})\n}}");
}

fn waves(code: &mut String, entry: &Entry, key: Option<&str>) {
    let (option, ty) = ("::core::option::Option", "::include_hlsl::WaveSize");
    match (key, entry.first().wave_size) {
        (Some(key), _) if entry.has_several_wave_sizes() => {
            let spell = |size: Option<_>| match size {
                Some(size) => format!("{option}::Some({})", wave_size(size)),
                None => format!("{option}::None"),
            };
            let sizes: Vec<_> = entry.wave_sizes().map(spell).collect();
            emit!(code, "\n/// The lanes in a wave, if the permutation has a `[WaveSize]`.");
            emit!(
                code,
                "#[inline]\n#[must_use]\npub fn wave_size(key: {key}) -> {option}<{ty}> {{"
            );
            emit!(code, "[{}][key.index()]\n}}", sizes.join(", "));
        }
        (_, Some(size)) => {
            emit!(
                code,
                "\n/// The lanes in a wave.\npub const WAVE_SIZE: {ty} = {};",
                wave_size(size)
            );
        }
        _ => {}
    }
}

fn variables(code: &mut String, constant: &str, what: &str, variables: &[&StageVariable]) {
    emit!(code, "\n/// The {what} that have a location.");
    if variables.is_empty() {
        return ready_made(code, constant, "NO_VARIABLES");
    }
    emit!(code, "pub const {constant}: &[::include_hlsl::StageVariable] = &[");
    for StageVariable { name, semantic, location, ty, .. } in variables {
        emit!(
            code,
            "::include_hlsl::StageVariable::new({name:?}, {semantic:?}, {location}, {:?}),",
            hlsl_name(ty)
        );
    }
    emit!(code, "];");
}

fn names(
    code: &mut String,
    constant: &str,
    what: &str,
    entry: &Entry,
    of: fn(&Interface) -> &[String],
) {
    let names: BTreeSet<_> =
        entry.variants.iter().flat_map(|variant| of(variant.interface)).collect();
    emit!(code, "\n/// The SPIR-V {what} that the module declares.");
    if names.is_empty() {
        return ready_made(code, constant, "NO_NAMES");
    }
    emit!(code, "pub const {constant}: &[&str] = &{:?};", Vec::from_iter(names));
}

fn vertex_buffers(code: &mut String, buffers: &[VertexBuffer], speller: Speller) {
    let types: Vec<_> = buffers
        .iter()
        .map(|buffer| format!("[`{}`]", speller.stored(&Ty::Defined(buffer.ty))))
        .collect();
    let types = if types.is_empty() { "none".into() } else { types.join(", ").replace("r#", "") };
    emit!(code, "\n/// The vertex buffers in the order of their slots: {types}.");
    emit!(code, "pub const VERTEX_BUFFERS: &[::include_hlsl::VertexBuffer] = &[");
    for VertexBuffer { stride, per_instance, attributes, .. } in buffers {
        emit!(code, "::include_hlsl::VertexBuffer::new({stride}, {per_instance}, &[");
        for attribute in attributes {
            let (location, offset, format) =
                (attribute.location, attribute.offset, &attribute.format.name);
            emit!(code, "::include_hlsl::VertexAttribute::new({location}, {offset}, {format:?}),");
        }
        emit!(code, "]),");
    }
    emit!(code, "];");
}
