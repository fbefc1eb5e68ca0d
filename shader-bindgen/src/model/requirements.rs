//! What a program needs of a device: what its modules need, and what joining them in a pipeline does.
//!
//! Invariant: the device has Vulkan 1.2 at least, so what is core there needs no extension.

use super::{Descriptor, Kind, Set, Stages};
use crate::options::Api;
use compiler_core::interface::{Binding, BindingKind, Count, Interface, WaveSize};
use compiler_core::{Capability, Stage};
use std::collections::BTreeSet;

/// The stages that need a feature of their own in a pipeline that draws several views.
const MULTIVIEW_FEATURES: &[(Stage, &str)] = &[
    (Stage::Hull, "multiview_tessellation_shader"),
    (Stage::Domain, "multiview_tessellation_shader"),
    (Stage::Geometry, "multiview_geometry_shader"),
    (Stage::Mesh, "multiview_mesh_shader"),
];

impl Kind {
    /// What lets it be written after its set is bound, if every device with descriptor indexing has that.
    pub(super) fn update_after_bind_feature(self) -> Option<&'static str> {
        Some(match self {
            Self::Sampler | Self::CombinedImageSampler | Self::SampledImage => {
                "descriptor_binding_sampled_image_update_after_bind"
            }
            Self::StorageImage => "descriptor_binding_storage_image_update_after_bind",
            Self::StorageBuffer => "descriptor_binding_storage_buffer_update_after_bind",
            Self::UniformTexelBuffer => "descriptor_binding_uniform_texel_buffer_update_after_bind",
            Self::StorageTexelBuffer => "descriptor_binding_storage_texel_buffer_update_after_bind",
            _ => return None,
        })
    }
}

/// What a program needs of a device.
#[derive(Default)]
#[allow(missing_docs, reason = "the fields are those of `include_hlsl::Requirements`")]
pub struct Requirements {
    /// The SPIR-V capabilities of all modules.
    pub capabilities: BTreeSet<Capability>,
    pub minor_version: u8,
    pub features: BTreeSet<String>,
    pub extensions: BTreeSet<String>,
    pub properties: BTreeSet<String>,
    pub subgroup_operations: BTreeSet<String>,
    pub subgroup_stages: Stages,
    pub wave_sizes: Vec<WaveSize>,
}

impl Requirements {
    /// Those of a program with these modules.
    pub fn new(interfaces: &[&Interface]) -> Self {
        let mut needs = Self { minor_version: 2, ..Self::default() };
        interfaces.iter().for_each(|interface| needs.add_module(interface));
        let stages: Stages = interfaces.iter().flat_map(|it| super::stages_of(it)).collect();
        for (stage, feature) in MULTIVIEW_FEATURES {
            if needs.features.contains("multiview") && stages.contains(stage) {
                needs.add(feature);
            }
        }
        needs
    }

    fn add(&mut self, feature: &str) {
        self.features.insert(feature.into());
    }

    fn add_module(&mut self, interface: &Interface) {
        let device = &interface.device;
        self.capabilities.extend(&interface.capabilities);
        self.minor_version = self.minor_version.max(device.minor_version);
        self.features.extend(device.features.iter().cloned());
        self.extensions.extend(device.extensions.iter().cloned());
        self.properties.extend(device.properties.iter().cloned());
        self.subgroup_operations.extend(device.subgroup_operations.iter().cloned());
        self.subgroup_stages.extend(&device.subgroup_stages);
        interface.bindings.iter().for_each(|binding| self.add_binding(binding));
        for size in interface.entry_points.iter().filter_map(|entry| entry.wave_size) {
            if !self.wave_sizes.contains(&size) {
                self.wave_sizes.push(size);
            }
        }
    }

    /// What a set's layout needs for a descriptor, whether or not a shader uses it.
    fn add_binding(&mut self, binding: &Binding) {
        if binding.kind == BindingKind::AccelerationStructure {
            self.add("acceleration_structure");
            self.add("buffer_device_address");
            let extensions = ["VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"];
            self.extensions.extend(extensions.map(String::from));
        }
        if binding.count == Count::Unbounded {
            self.add("descriptor_binding_partially_bound");
        }
    }

    /// Adds what the helpers need for the set.
    pub(crate) fn add_set(&mut self, set: &Set, api: Option<Api>) {
        for descriptor in &set.descriptors {
            self.add_binding(&descriptor.binding);
            let updates_after_bind = api == Some(Api::Ash) && set.updates_after_bind(descriptor);
            let kinds = descriptor.kinds().into_iter().filter(|_| updates_after_bind);
            kinds.filter_map(Kind::update_after_bind_feature).for_each(|feature| self.add(feature));
            if updates_after_bind || api == Some(Api::Ash) && descriptor.is_in_heap() {
                self.add("descriptor_binding_update_unused_while_pending");
            }
        }
        let is_mixed = |pair: &[Descriptor]| {
            pair.iter().all(|it| it.binding.is_in_heap())
                && pair[0].binding.binding == pair[1].binding.binding
        };
        if set.descriptors.iter().any(|it| it.kind() == Kind::Mutable)
            || set.descriptors.windows(2).any(is_mixed)
        {
            self.add("mutable_descriptor_type");
            self.extensions.insert("VK_EXT_mutable_descriptor_type".into());
        }
    }

    /// Whether any Vulkan 1.2 device will do, with nothing enabled.
    pub(crate) fn is_empty(&self) -> bool {
        let lists = [&self.features, &self.extensions, &self.properties, &self.subgroup_operations];
        self.minor_version == 2 && lists.iter().all(|list| list.is_empty())
    }
}
