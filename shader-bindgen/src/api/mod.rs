//! Helpers for graphics crates.
//!
//! Invariant: the functions themselves are macros in `include-hlsl`; what is written here is the
//! data that differs between shaders, and the calls.

mod ash;
mod vulkano;
mod wgpu;

use crate::error::{Error, Result};
use crate::model::{Descriptor, Entry, Pipeline, Set};
use crate::names::bare;
use crate::options::Api;
use crate::text::emit;
use crate::types::{Speller, Ty};
use compiler_core::Stage;
use compiler_core::interface::Count;

/// What one graphics crate adds to each kind of module.
pub(crate) trait Helpers {
    fn set(&self, set: &Set, speller: Speller) -> Result<String>;
    fn entry(&self, site: &EntrySite) -> Result<String>;
    fn program(&self, pipeline: &Pipeline, speller: Speller) -> Result<String>;
}

pub(crate) fn helpers(api: Api) -> &'static dyn Helpers {
    match api {
        Api::Ash => &ash::Ash,
        Api::Wgpu => &wgpu::Wgpu,
        Api::Vulkano => &vulkano::Vulkano,
    }
}

/// No device binds more sets than this, and a layout has an entry for each number below its last.
const MAX_SETS: u32 = 32;

pub(crate) fn program(api: Api, pipeline: &Pipeline, speller: Speller) -> Result<String> {
    if let Some(set) = pipeline.sets.iter().find(|set| set.number >= MAX_SETS) {
        let name = &set.descriptors[0].binding.name;
        let text = format!("`{name}` is in set {}, and no device has that many", set.number);
        let help = "a register's space is its set: number them from 0";
        return Err(Error::new(text).about(name).help(help));
    }
    helpers(api).program(pipeline, speller)
}

/// An entry point whose helpers are being written.
pub(crate) struct EntrySite<'a> {
    pub entry: &'a Entry<'a>,
    pub pipeline: &'a Pipeline<'a>,
    /// The path of the permutation key's type.
    pub key: Option<&'a str>,
}

impl EntrySite<'_> {
    fn stage(&self) -> Stage {
        self.entry.first().stage
    }

    /// Calls `__{api}_entry!` for the helpers of every stage, and for those of a compute shader.
    /// `extra` and `compute_extra` are their last arguments.
    fn common_calls(&self, api: &str, extra: &str, compute_extra: &str) -> String {
        let (key, words) = match self.key {
            Some(key) => (format!("key: {key}"), "spirv(key)"),
            None => (String::new(), "SPIRV"),
        };
        let spec = if self.pipeline.spec_constants.is_empty() { "" } else { "spec: super::Spec" };
        let mut code =
            format!("::include_hlsl::__{api}_entry!(module({key}), ({spec}), {words}, {extra});\n");
        if self.stage() == Stage::Compute {
            emit!(code, "::include_hlsl::__{api}_entry!(compute({key}), ({spec}){compute_extra});");
        }
        code
    }

    /// The parameter that a stage needs to know its `[WaveSize]`, and `[the optional size]` if it has any.
    fn wave_size(&self) -> (String, &'static str) {
        match (self.key, self.entry.first().wave_size) {
            (Some(key), _) if self.entry.has_several_wave_sizes() => {
                (format!("key: {key}"), "[wave_size(key)]")
            }
            (_, Some(_)) => (String::new(), "[::core::option::Option::Some(WAVE_SIZE)]"),
            _ => (String::new(), "[]"),
        }
    }

    /// Calls `__{api}_entry!` for a vertex shader, with Vulkan's names for the formats.
    fn vulkan_vertex_call(&self, api: &str) -> String {
        if self.stage() != Stage::Vertex {
            return String::new();
        }
        let mut code = format!("::include_hlsl::__{api}_entry!(vertex(\n");
        for (slot, buffer) in self.entry.vertex_buffers.iter().enumerate() {
            emit!(code, "{slot}: {}, {} => [", buffer.stride, buffer.per_instance);
            for attribute in &buffer.attributes {
                emit!(
                    code,
                    "({}, {}, {})",
                    attribute.location,
                    attribute.offset,
                    attribute.format.vulkan
                );
            }
            emit!(code, "]");
        }
        code + "));\n"
    }
}

pub(crate) const RESOURCES_DOC: &str =
    "/// A resource for every binding, so that none can be forgotten.\n";

/// Writes `Resources`, whose arrays are slices, and gives its type for an `impl`.
fn resources(code: &mut String, set: &Set, elements: &[String]) -> &'static str {
    let mut fields = String::new();
    let mut borrows = false;
    for (descriptor, element) in set.descriptors.iter().zip(elements) {
        let ty = match descriptor.binding.count {
            Count::One => element.clone(),
            Count::Array(length) => format!("&'a [{element}; {length}]"),
            Count::Unbounded => format!("&'a [{element}]"),
        };
        borrows |= ty.contains("'a");
        emit!(fields, "{}pub {}: {ty},", descriptor.doc(), descriptor.field);
    }
    let (declared, elided) = if borrows { ("<'a>", "Resources<'_>") } else { ("", "Resources") };
    emit!(
        code,
        "{RESOURCES_DOC}#[derive(Clone, Debug)]\npub struct Resources{declared} {{\n{fields}}}\n"
    );
    elided
}

/// `one`, or `many` for an array: how the macros get at the field's elements.
fn shape(descriptor: &Descriptor) -> &'static str {
    if descriptor.binding.count == Count::One { "one" } else { "many" }
}

/// The name of the function that writes a range of an array.
fn range_writer(descriptor: &Descriptor) -> Option<String> {
    (descriptor.binding.count != Count::One).then(|| format!("write_{}", bare(&descriptor.field)))
}

/// The set modules, and the length of the layout's list of sets.
fn set_list(pipeline: &Pipeline) -> String {
    let modules: Vec<_> = pipeline.sets.iter().map(Set::module).collect();
    format!("[{}; {}]", modules.join(" "), pipeline.sets.last().map_or(0, |set| set.number + 1))
}

/// `name(Type, start)` for each block of push constants.
fn push_blocks(pipeline: &Pipeline, speller: Speller) -> Vec<String> {
    let blocks = pipeline.push_constants.iter().flat_map(|range| &range.blocks);
    blocks
        .map(|block| {
            format!(
                "{}({}, {})",
                block.function,
                speller.stored(&Ty::Defined(block.ty)),
                block.start
            )
        })
        .collect()
}
