//! What a module needs of a Vulkan device, by the SPIR-V appendix of the specification.
//!
//! Invariant: it is read from the finished words, so it holds for modules of any compiler. The device
//! has Vulkan 1.2 at least, and what is core in its version needs no extension.

mod block_layout;
mod index;
mod instructions;
mod tables;

use crate::interface::{Device, Interface};
use crate::{Capability, Stage};
use index::Index;
pub use tables::vulkan_names;

/// The needs of `words`, a well-formed module of which `interface` has all else.
pub(crate) fn needs(words: &[u32], interface: &Interface) -> Device {
    let is_spirv_1_6 = words[1] >= 0x0001_0600;
    let device = Device { minor_version: if is_spirv_1_6 { 3 } else { 2 }, ..Device::default() };
    let mut scan = Scan { device, interface, index: Index::default(), has_wave_operations: false };
    for (op, operands) in index::instructions(words) {
        scan.index.add(op, operands);
        scan.instruction(op, operands);
    }
    scan.declarations();
    scan.entry_points();
    scan.finish()
}

/// What `robust_device` leaves to the device.
pub(crate) fn add_robustness(device: &mut Device) {
    tables::ROBUSTNESS.iter().for_each(|name| device.add(name));
}

impl Device {
    /// Adds a feature, or an extension if the name starts with `VK_`.
    fn add(&mut self, name: &str) {
        let list = if name.starts_with("VK_") { &mut self.extensions } else { &mut self.features };
        if self.minor_version < 3 || !tables::CORE_IN_1_3.contains(&name) {
            insert(list, name);
        }
    }
}

fn insert(sorted: &mut Vec<String>, name: &str) {
    if let Err(at) = sorted.binary_search_by(|other| other.as_str().cmp(name)) {
        sorted.insert(at, name.to_owned());
    }
}

struct Scan<'a> {
    device: Device,
    interface: &'a Interface,
    index: Index<'a>,
    has_wave_operations: bool,
}

impl Scan<'_> {
    /// Adds the features and extensions in a list with spaces.
    fn need(&mut self, names: &str) {
        names.split_whitespace().for_each(|name| self.device.add(name));
    }

    fn need_property(&mut self, name: &str) {
        insert(&mut self.device.properties, name);
    }

    fn has(&self, capability: Capability) -> bool {
        self.interface.capabilities.contains(&capability)
    }

    fn has_stage(&self, wanted: impl Fn(Stage) -> bool) -> bool {
        self.interface.entry_points.iter().any(|entry| wanted(entry.stage))
    }

    fn declarations(&mut self) {
        for row in self.interface.capabilities.iter().map(|capability| capability.row()) {
            let has = |ending| self.device.features.iter().any(|name| name.ends_with(ending));
            if !row.or_ending.is_some_and(has) {
                self.need(row.vulkan);
            }
            row.waves
                .into_iter()
                .for_each(|kind| insert(&mut self.device.subgroup_operations, kind));
        }
        for name in self.interface.extensions.iter().filter_map(|it| it.strip_prefix("SPV_")) {
            let row = tables::EXTENSIONS.iter().find(|row| row.0 == name);
            row.into_iter().for_each(|row| self.need(row.1));
        }
        // With ray queries alone, their feature allows it.
        if self.has(Capability::RayTraversalPrimitiveCullingKHR)
            && self.has(Capability::RayTracingKHR)
        {
            self.need("ray_traversal_primitive_culling");
        }
        // The graphics crates do not know these yet, so they are in none of the tables.
        if self.has(Capability::UntypedPointersKHR) {
            self.need("shader_untyped_pointers VK_KHR_shader_untyped_pointers");
        }
        if self.has(Capability::DescriptorHeapEXT) {
            self.need(
                "descriptor_heap buffer_device_address VK_EXT_descriptor_heap VK_KHR_maintenance5",
            );
        }
        if self.index.has_buffer_blocks && self.has(Capability::StorageBuffer16BitAccess) {
            self.need("uniform_and_storage_buffer16_bit_access");
        }
        if block_layout::needs_scalar_layout(&self.index) {
            self.need("scalar_block_layout");
        }
    }

    fn entry_points(&mut self) {
        let has_derivative_groups = self.has(Capability::ComputeDerivativeGroupQuadsKHR)
            || self.has(Capability::ComputeDerivativeGroupLinearKHR);
        for entry in &self.interface.entry_points {
            let stage = entry.stage;
            if stage == Stage::Amplification {
                self.need("task_shader");
            }
            if entry.outputs.iter().any(|output| output.blend_index != 0) {
                self.need("dual_src_blend");
            }
            if entry.wave_size.is_some() {
                self.need("subgroup_size_control VK_EXT_subgroup_size_control");
            }
            if has_derivative_groups && matches!(stage, Stage::Amplification | Stage::Mesh) {
                self.need_property("mesh_and_task_shader_derivatives");
            }
            if self.has(Capability::GroupNonUniformQuad)
                && !matches!(stage, Stage::Pixel | Stage::Compute)
            {
                self.need_property("subgroup_quad_operations_in_all_stages");
            }
            if self.has_wave_operations && !self.device.subgroup_stages.contains(&stage) {
                self.device.subgroup_stages.push(stage);
            }
        }
    }

    fn finish(mut self) -> Device {
        if self.index.has_writable_descriptors() {
            self.need_stores();
        }
        self.device
    }

    fn need_stores(&mut self) {
        if self.has_stage(|stage| stage == Stage::Pixel) {
            self.need("fragment_stores_and_atomics");
        }
        if self.has_stage(|stage| stage <= Stage::Geometry) {
            self.need("vertex_pipeline_stores_and_atomics");
        }
    }
}
