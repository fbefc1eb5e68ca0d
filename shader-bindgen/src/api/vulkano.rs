//! Helpers for vulkano.
//!
//! Invariant: a buffer's resource is a `Subbuffer` of the type that the shader reads from it.

use super::{EntrySite, Helpers, push_blocks, range_writer, resources, set_list, shape};
use crate::error::{Error, Result};
use crate::model::{Descriptor, Pipeline, Set};
use crate::number::Number;
use crate::text::emit;
use crate::types::Speller;
use compiler_core::Stage;

pub(super) struct Vulkano;

/// The constructor of `WriteDescriptorSet` for the descriptor, and the type of one resource.
fn element(descriptor: &Descriptor, speller: Speller) -> (&'static str, String) {
    let shared = |path: &str| format!("::std::sync::Arc<::vulkano::{path}>");
    let (view, sampler) = (shared("image::view::ImageView"), shared("image::sampler::Sampler"));
    if descriptor.is_dynamic {
        return (
            "buffer_with_range_array",
            "::vulkano::descriptor_set::DescriptorBufferInfo".into(),
        );
    }
    if let Some(content) = &descriptor.content {
        let ty = speller.stored(&content.ty);
        let ty = match (content.is_array, content.has_tail) {
            (_, true) => "[u8]".into(),
            (true, _) => format!("[{ty}]"),
            _ => ty,
        };
        return ("buffer_array", format!("::vulkano::buffer::Subbuffer<{ty}>"));
    }
    match descriptor.kind() {
        "Sampler" => ("sampler_array", sampler),
        "CombinedImageSampler" => ("image_view_sampler_array", format!("({view}, {sampler})")),
        "UniformTexelBuffer" | "StorageTexelBuffer" => {
            ("buffer_view_array", shared("buffer::view::BufferView"))
        }
        "AccelerationStructure" => (
            "acceleration_structure_array",
            shared("acceleration_structure::AccelerationStructure"),
        ),
        _ => ("image_view_array", view),
    }
}

fn stage_name(stage: Stage) -> String {
    match stage {
        Stage::Hull => "TESSELLATION_CONTROL".into(),
        Stage::Domain => "TESSELLATION_EVALUATION".into(),
        Stage::Amplification => "TASK".into(),
        Stage::Pixel => "FRAGMENT".into(),
        Stage::RayGeneration => "RAYGEN".into(),
        _ => crate::constant_name(&format!("{stage:?}")),
    }
}

fn stages(stages: &crate::model::Stages) -> String {
    format!("[{}]", stages.iter().map(|&stage| stage_name(stage)).collect::<Vec<_>>().join(" "))
}

impl Helpers for Vulkano {
    fn set(&self, set: &Set, speller: Speller) -> Result<String> {
        let mut code = String::new();
        let (constructors, elements): (Vec<_>, Vec<_>) =
            set.descriptors.iter().map(|descriptor| element(descriptor, speller)).unzip();
        let resources = resources(&mut code, set, &elements);
        emit!(code, "::include_hlsl::__vulkano_set!({resources}, [");
        let mut writers = String::new();
        for (at, descriptor @ Descriptor { field, constant, .. }) in
            set.descriptors.iter().enumerate()
        {
            let (how, ty, kind) = (constructors[at], &elements[at], descriptor.kind());
            emit!(
                code,
                "({field}, {constant}, {} {how}, {kind}, {})",
                shape(descriptor),
                stages(&descriptor.stages)
            );
            if let Some(name) = range_writer(descriptor) {
                emit!(
                    writers,
                    "::include_hlsl::__vulkano_set!(fn {name}({constant}, {how}, {ty}));"
                );
            }
        }
        Ok(format!("{code}]);\n{writers}"))
    }

    fn entry(&self, site: &EntrySite) -> Result<String> {
        let model = match site.stage() {
            Stage::Hull => "TessellationControl".into(),
            Stage::Domain => "TessellationEvaluation".into(),
            Stage::Pixel => "Fragment".into(),
            Stage::Compute => "GLCompute".into(),
            Stage::Amplification => "TaskEXT".into(),
            Stage::Mesh => "MeshEXT".into(),
            stage @ (Stage::Vertex | Stage::Geometry) => format!("{stage:?}"),
            stage => format!("{stage:?}KHR"),
        };
        let (key, size) = site.wave_size();
        let extra = format!("{model}, ({key}), {size}");
        Ok(site.common_calls("vulkano", &extra, &format!(", ({key})"))
            + &site.vulkan_vertex_call("vulkano"))
    }

    fn program(&self, pipeline: &Pipeline, speller: Speller) -> Result<String> {
        let needs = &pipeline.requirements;
        let features: Vec<_> = needs.features.iter().map(String::as_str).collect();
        if needs.extensions.contains("VK_KHR_compute_shader_derivatives") {
            let text = "vulkano 0.35 cannot enable `VK_KHR_compute_shader_derivatives`";
            let help =
                "NVIDIA's extension, which it has, gives derivatives only to compute shaders";
            return Err(Error::new(text).help(help));
        }
        let extensions =
            needs.extensions.iter().map(|name| name["VK_".len()..].to_ascii_lowercase());
        let push_stages =
            pipeline.push_constants.as_ref().map_or("[]".into(), |range| stages(&range.stages));
        let mut code =
            format!("::include_hlsl::__vulkano_program!({}, {push_stages});\n", set_list(pipeline));
        let (features, extensions) = (features.join(" "), Vec::from_iter(extensions).join(" "));
        emit!(code, "::include_hlsl::__vulkano_program!(device([{features}], [{extensions}]));");
        for block in push_blocks(pipeline, speller) {
            emit!(code, "::include_hlsl::__vulkano_program!(fn {block});");
        }
        if !pipeline.spec_constants.is_empty() {
            let count = pipeline.spec_constants.len();
            emit!(code, "::include_hlsl::__vulkano_program!(impl Spec {count} [");
            for (field, constant) in &pipeline.spec_constants {
                let is_half = Number::of(constant.scalar) == Number::HALF;
                let convert = if is_half {
                    "::vulkano::half::f16::from_f32"
                } else {
                    "::core::convert::identity"
                };
                emit!(code, "({}, {field}, {convert})", constant.id);
            }
            emit!(code, "]);");
        }
        Ok(code)
    }
}
