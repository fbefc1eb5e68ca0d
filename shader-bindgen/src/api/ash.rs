//! Helpers for ash.
//!
//! Invariant: a resource's type holds just what Vulkan reads for its kind of descriptor.

use super::{EntrySite, Helpers, push_blocks, range_writer, resources, set_list, shape};
use crate::error::Result;
use crate::model::{Descriptor, Pipeline, Set};
use crate::text::emit;
use crate::types::Speller;

pub(super) struct Ash;

/// Whether it tells a checked shader about the other descriptors of its set.
fn is_table(descriptor: &Descriptor) -> bool {
    descriptor.binding.name == compiler_core::interface::Sites::TABLE
}

/// How `__ash_write!` writes the descriptor, and the type of one resource.
fn element(descriptor: &Descriptor) -> (&'static str, &'static str) {
    match descriptor.kind() {
        "Sampler" => ("sampler", "::ash::vk::Sampler"),
        "CombinedImageSampler" => {
            ("combined", "(::ash::vk::ImageView, ::ash::vk::ImageLayout, ::ash::vk::Sampler)")
        }
        "SampledImage" | "InputAttachment" => {
            ("image", "(::ash::vk::ImageView, ::ash::vk::ImageLayout)")
        }
        "StorageImage" => ("storage_image", "::ash::vk::ImageView"),
        "UniformTexelBuffer" | "StorageTexelBuffer" => ("texel_buffer", "::ash::vk::BufferView"),
        "AccelerationStructure" => {
            ("acceleration_structure", "::ash::vk::AccelerationStructureKHR")
        }
        _ if is_table(descriptor) => ("buffer", "&'a DescriptorTable"),
        _ => ("buffer", "::ash::vk::DescriptorBufferInfo"),
    }
}

impl Helpers for Ash {
    fn set(&self, set: &Set, _: Speller) -> Result<String> {
        let mut code = String::new();
        let elements: Vec<_> =
            set.descriptors.iter().map(|descriptor| element(descriptor).1.into()).collect();
        let resources = resources(&mut code, set, &elements);
        let table = set.descriptors.iter().find(|it| is_table(it)).map_or("", |it| &it.field);
        if !table.is_empty() {
            emit!(code, "::include_hlsl::__ash_checks!(table);");
        }
        emit!(
            code,
            "::include_hlsl::__ash_set!({resources}, {}, [{table}], [",
            set.descriptors.len()
        );
        let mut writers = String::new();
        for descriptor @ Descriptor { field, constant, .. } in &set.descriptors {
            let (how, ty) = element(descriptor);
            emit!(
                code,
                "({field}, {constant}, {} {how}, {})",
                if is_table(descriptor) { "table" } else { shape(descriptor) },
                set.updates_after_bind(descriptor)
            );
            if let Some(name) = range_writer(descriptor) {
                let table = if table.is_empty() { "" } else { ", table" };
                emit!(
                    writers,
                    "::include_hlsl::__ash_set!(fn {name}({constant}, {how}, {ty}{table}));"
                );
            }
        }
        Ok(format!("{code}]);\n{writers}"))
    }

    fn entry(&self, site: &EntrySite) -> Result<String> {
        let (key, size) = site.wave_size();
        // An `ash::Device` cannot tell which sizes it has.
        let has_choice = site.entry.wave_sizes().flatten().any(|size| size.min != size.max);
        let waves = format!("({key}), ({})", if has_choice { "wave_sizes" } else { "" });
        let extra = format!("{:?}, {waves}, {size}", site.entry.first().name);
        Ok(site.common_calls("ash", &extra, &format!(", {waves}"))
            + &site.vulkan_vertex_call("ash"))
    }

    fn program(&self, pipeline: &Pipeline, speller: Speller) -> Result<String> {
        let mut code = format!("::include_hlsl::__ash_program!({});\n", set_list(pipeline));
        for block in push_blocks(pipeline, speller) {
            emit!(code, "::include_hlsl::__ash_program!(fn {block});");
        }
        if !pipeline.spec_constants.is_empty() {
            emit!(code, "::include_hlsl::__ash_program!(impl Spec);");
        }
        Ok(code)
    }
}
