//! The features and limits that a program needs of a device of wgpu.
//!
//! Invariant: each name is one that both wgpu 30 and 31 have.

use super::layout::{Shape, format_on};
use super::{HOSTS, Host};
use crate::model::{Descriptor, Pipeline};
use crate::tokens::{ident, number};
use compiler_core::interface::{BindingKind, Count, Interface, WgslEntry};
use compiler_core::{Capability, Encoding, Slot, Stage, StorageSupport, Traits};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// The features that mean something in a browser.
const BROWSER_FEATURES: [&str; 4] =
    ["CLIP_DISTANCES", "DUAL_SOURCE_BLENDING", "PRIMITIVE_INDEX", "SHADER_F16"];

pub(in crate::api) fn features<'a>(pipeline: &'a Pipeline) -> BTreeSet<&'a str> {
    let mut features = BTreeSet::from_iter(pipeline.push_constants.as_ref().map(|_| "IMMEDIATES"));
    for entry in &pipeline.entries {
        let mut attributes = entry.vertex_buffers.iter().flat_map(|buffer| &buffer.attributes);
        features.extend(
            attributes.any(|it| it.format.info().bits == 64).then_some("VERTEX_ATTRIBUTE_64BIT"),
        );
        for variant in &entry.variants {
            match variant.wgsl() {
                Some(wgsl) => features.extend(wgsl.features.iter().map(String::as_str)),
                None => features.extend(spirv_features(variant.interface)),
            }
        }
    }
    for set in &pipeline.sets {
        for descriptor in &set.descriptors {
            features
                .extend(descriptor_features(descriptor, &Shape::of(descriptor, set, Host::Native)));
        }
    }
    features
}

pub(super) fn browser_features<'a>(pipeline: &'a Pipeline) -> impl Iterator<Item = &'a str> {
    features(pipeline).into_iter().filter(|feature| BROWSER_FEATURES.contains(feature))
}

fn needed<const COUNT: usize>(
    rows: [(bool, &'static str); COUNT],
) -> impl Iterator<Item = &'static str> {
    rows.into_iter().filter_map(|(is_needed, feature)| is_needed.then_some(feature))
}

/// For a module of another compiler.
fn spirv_features(interface: &Interface) -> Vec<&'static str> {
    let entries = || interface.entry_points.iter();
    let has_waves = interface.capabilities.contains(&Capability::GroupNonUniform);
    let others = needed([
        (entries().any(|entry| entry.early_depth_test), "SHADER_EARLY_DEPTH_TEST"),
        (
            entries().flat_map(|entry| &entry.outputs).any(|it| it.blend_index != 0),
            "DUAL_SOURCE_BLENDING",
        ),
        (interface.bindings.iter().any(|binding| binding.coherent), "MEMORY_DECORATION_COHERENT"),
        (has_waves && entries().any(|entry| entry.stage == Stage::Vertex), "SUBGROUP_VERTEX"),
    ]);
    interface.capabilities.iter().filter_map(|it| it.wgpu_feature()).chain(others).collect()
}

fn descriptor_features(descriptor: &Descriptor, shape: &Shape) -> Vec<&'static str> {
    let (kind, is_array) = (&descriptor.binding.kind, matches!(shape, Shape::Array(_)));
    let storage = descriptor.image().filter(|_| matches!(kind, BindingKind::StorageImage(_)));
    let format = storage.and(format_on(descriptor, Host::Native)).map(|format| format.info());
    let support = match storage {
        Some(image) if image.read => StorageSupport::ReadWrite,
        _ => StorageSupport::ReadOrWrite,
    };
    let is_normalized = |encoding| matches!(encoding, Encoding::Unorm | Encoding::Snorm);
    let is_buffer =
        matches!(Counted::of(descriptor), Counted::UniformBuffers | Counted::StorageBuffers);
    let is_scene = *kind == BindingKind::AccelerationStructure;
    let features = needed([
        (
            descriptor.is_writable() && descriptor.stages.contains(&Stage::Vertex),
            "VERTEX_WRITABLE_STORAGE",
        ),
        (format.is_some_and(|it| it.storage < support), "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES"),
        (
            format.is_some_and(|it| it.bits == 16 && is_normalized(it.encoding)),
            "TEXTURE_FORMAT_16BIT_NORM",
        ),
        (descriptor.is_external, "EXTERNAL_TEXTURE"),
        (is_scene, "EXPERIMENTAL_RAY_QUERY"),
        (is_array && !is_buffer && !is_scene, "TEXTURE_BINDING_ARRAY"),
        (
            is_array && storage.is_none(),
            "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING",
        ),
        (is_array && (storage.is_some() || is_buffer), "STORAGE_RESOURCE_BINDING_ARRAY"),
        (is_array && storage.is_some(), "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING"),
        (is_array && is_buffer, "BUFFER_BINDING_ARRAY"),
        (descriptor.binding.count == Count::Unbounded, "PARTIALLY_BOUND_BINDING_ARRAY"),
    ]);
    features.filter(|_| *shape != Shape::Unbound).collect()
}

/// The kinds of binding that have a limit for each stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Counted {
    UniformBuffers,
    StorageBuffers,
    SampledTextures,
    StorageTextures,
    Samplers,
    AccelerationStructures,
}

impl Counted {
    fn of(descriptor: &Descriptor) -> Self {
        match descriptor.binding.kind {
            BindingKind::UniformBuffer(_) if !descriptor.binding.traits.has(Traits::AS_STORAGE) => {
                Self::UniformBuffers
            }
            BindingKind::SampledImage(_) | BindingKind::InputAttachment(..) => {
                Self::SampledTextures
            }
            BindingKind::StorageImage(_) => Self::StorageTextures,
            BindingKind::Sampler | BindingKind::ComparisonSampler => Self::Samplers,
            BindingKind::AccelerationStructure => Self::AccelerationStructures,
            _ => Self::StorageBuffers,
        }
    }

    const fn limit(self) -> &'static str {
        match self {
            Self::UniformBuffers => "uniform_buffers_per_shader_stage",
            Self::StorageBuffers => "storage_buffers_per_shader_stage",
            Self::SampledTextures => "sampled_textures_per_shader_stage",
            Self::StorageTextures => "storage_textures_per_shader_stage",
            Self::Samplers => "samplers_per_shader_stage",
            Self::AccelerationStructures => "acceleration_structures_per_shader_stage",
        }
    }
}

/// The least value of each limit, by its name after `max_`.
#[derive(Default)]
struct Limits {
    least: BTreeMap<&'static str, u32>,
    /// What counts against a limit, in one stage or in all.
    sums: BTreeMap<(&'static str, Option<Stage>), u32>,
}

impl Limits {
    fn raise(&mut self, limit: &'static str, value: u32) {
        if value > self.least.get(limit).copied().unwrap_or(0) {
            self.least.insert(limit, value);
        }
    }

    fn count(&mut self, limit: &'static str, stage: Option<Stage>, more: u32) {
        let sum = self.sums.entry((limit, stage)).or_default();
        *sum = sum.saturating_add(more);
        let sum = *sum;
        self.raise(limit, sum);
    }

    fn of(pipeline: &Pipeline, host: Host) -> Self {
        let mut limits = Self::default();
        for set in &pipeline.sets {
            limits.raise("bind_groups", set.number + 1);
            set.descriptors
                .iter()
                .for_each(|it| limits.add_descriptor(it, &Shape::of(it, set, host)));
        }
        match (&pipeline.push_constants, host) {
            (Some(range), Host::Native) => limits.raise("immediate_size", range.size),
            (Some(range), Host::Browser) => {
                limits.raise("bind_groups", Slot::PUSH_CONSTANTS.set + 1);
                range.stages.iter().for_each(|&stage| {
                    limits.count(Counted::UniformBuffers.limit(), Some(stage), 1)
                });
            }
            (None, _) => {}
        }
        for entry in &pipeline.entries {
            limits.raise("vertex_buffers", entry.vertex_buffers.len() as u32);
            entry
                .vertex_buffers
                .iter()
                .for_each(|it| limits.raise("vertex_buffer_array_stride", it.stride));
            entry
                .variants
                .iter()
                .filter_map(|it| it.wgsl())
                .for_each(|it| limits.add_entry(entry.first().stage, it));
        }
        limits
    }

    fn add_descriptor(&mut self, descriptor: &Descriptor, shape: &Shape) {
        let kind = Counted::of(descriptor);
        let (last, counts) = match (shape, kind) {
            (Shape::Unbound, _) => return,
            (Shape::One, _) if descriptor.is_external => (
                None,
                [
                    (Counted::SampledTextures, 4),
                    (Counted::Samplers, 1),
                    (Counted::UniformBuffers, 1),
                ]
                .map(|it| (it.0.limit(), it.1))
                .to_vec(),
            ),
            (Shape::One, _) => (None, vec![(kind.limit(), 1)]),
            (Shape::Split(bindings), _) => {
                (bindings.last().copied(), vec![(kind.limit(), bindings.len() as u32)])
            }
            (&Shape::Array(length), _) => {
                let own = match kind {
                    Counted::Samplers => Some("binding_array_sampler_elements_per_shader_stage"),
                    Counted::AccelerationStructures => {
                        Some("binding_array_acceleration_structure_elements_per_shader_stage")
                    }
                    _ => None,
                };
                (
                    None,
                    own.into_iter()
                        .chain(["binding_array_elements_per_shader_stage"])
                        .map(|it| (it, length))
                        .collect(),
                )
            }
        };
        self.raise(
            "bindings_per_bind_group",
            last.unwrap_or(descriptor.binding.binding).saturating_add(1),
        );
        for &stage in &descriptor.stages {
            counts.iter().for_each(|&(limit, count)| self.count(limit, Some(stage), count));
        }
        match kind {
            Counted::UniformBuffers => {
                self.raise("uniform_buffer_binding_size", descriptor.min_size);
                self.count(
                    "dynamic_uniform_buffers_per_pipeline_layout",
                    None,
                    descriptor.is_dynamic.into(),
                );
            }
            _ => self.count(
                "dynamic_storage_buffers_per_pipeline_layout",
                None,
                descriptor.is_dynamic.into(),
            ),
        }
    }

    fn add_entry(&mut self, stage: Stage, entry: &WgslEntry) {
        let ((inputs, outputs), [x, y, z]) =
            (entry.locations, entry.workgroup_size.unwrap_or_default());
        let (threads, longest) = (x.saturating_mul(y).saturating_mul(z), x.max(y).max(z));
        let rows: &[_] = match stage {
            Stage::Vertex => {
                &[("vertex_attributes", inputs), ("inter_stage_shader_variables", outputs)]
            }
            Stage::Pixel => {
                &[("inter_stage_shader_variables", inputs), ("color_attachments", outputs)]
            }
            Stage::Amplification => &[
                ("task_invocations_per_workgroup", threads),
                ("task_invocations_per_dimension", longest),
            ],
            Stage::Mesh => &[
                ("mesh_invocations_per_workgroup", threads),
                ("mesh_invocations_per_dimension", longest),
            ],
            _ => &[
                ("compute_workgroup_size_x", x),
                ("compute_workgroup_size_y", y),
                ("compute_workgroup_size_z", z),
                ("compute_invocations_per_workgroup", threads),
            ],
        };
        rows.iter().for_each(|&(limit, value)| self.raise(limit, value));
        self.raise("compute_workgroup_storage_size", entry.workgroup_bytes);
    }
}

/// Each limit, with its least value natively and in a browser.
pub(super) fn limits(pipeline: &Pipeline) -> Vec<TokenStream> {
    let both = HOSTS.map(|host| Limits::of(pipeline, host).least);
    let names: BTreeSet<_> = both.iter().flat_map(BTreeMap::keys).collect();
    let row = |name: &&str| {
        let [native, browser] =
            both.each_ref().map(|limits| number(limits.get(name).copied().unwrap_or(0)));
        let name = ident(&format!("max_{name}"));
        quote!((#name, #native, #browser))
    };
    names.into_iter().map(row).collect()
}
