//! The device features and extensions that a program needs.
//!
//! Invariant: the device is taken to have Vulkan 1.2, so what is core there needs no extension.

use super::Set;
use crate::options::{Api, Options};
use compiler_core::interface::{Count, Interface};
use compiler_core::{LayoutRules, Stage};
use std::collections::BTreeSet;

/// SPIR-V capabilities, each with the Vulkan features that allow it.
const FEATURES: &[(&str, &[&str])] = &[
    ("AtomicFloat32AddEXT", &["shader_buffer_float32_atomic_add"]),
    ("ClipDistance", &["shader_clip_distance"]),
    ("ComputeDerivativeGroupLinearKHR", &["compute_derivative_group_linear"]),
    ("ComputeDerivativeGroupQuadsKHR", &["compute_derivative_group_quads"]),
    ("CooperativeMatrixKHR", &["cooperative_matrix"]),
    ("CullDistance", &["shader_cull_distance"]),
    ("DemoteToHelperInvocation", &["shader_demote_to_helper_invocation"]),
    ("DotProduct", &["shader_integer_dot_product"]),
    ("DrawParameters", &["shader_draw_parameters"]),
    ("Float16", &["shader_float16"]),
    ("Float64", &["shader_float64"]),
    ("FragmentBarycentricKHR", &["fragment_shader_barycentric"]),
    ("FragmentShaderPixelInterlockEXT", &["fragment_shader_pixel_interlock"]),
    ("FragmentShaderSampleInterlockEXT", &["fragment_shader_sample_interlock"]),
    ("FragmentShadingRateKHR", &["pipeline_fragment_shading_rate"]),
    ("Geometry", &["geometry_shader"]),
    ("ImageCubeArray", &["image_cube_array"]),
    ("ImageGatherExtended", &["shader_image_gather_extended"]),
    ("ImageMSArray", &["shader_storage_image_multisample"]),
    ("InputAttachmentArrayDynamicIndexing", &["shader_input_attachment_array_dynamic_indexing"]),
    (
        "InputAttachmentArrayNonUniformIndexing",
        &["shader_input_attachment_array_non_uniform_indexing"],
    ),
    ("Int16", &["shader_int16"]),
    ("Int64", &["shader_int64"]),
    ("Int64Atomics", &["shader_buffer_int64_atomics"]),
    ("Int64ImageEXT", &["shader_image_int64_atomics"]),
    ("Int8", &["shader_int8"]),
    ("InterpolationFunction", &["sample_rate_shading"]),
    ("MeshShadingEXT", &["mesh_shader"]),
    ("MinLod", &["shader_resource_min_lod"]),
    ("MultiView", &["multiview"]),
    ("MultiViewport", &["multi_viewport"]),
    ("PhysicalStorageBufferAddresses", &["buffer_device_address"]),
    ("QuadControlKHR", &["shader_quad_control"]),
    ("RayQueryKHR", &["ray_query", "acceleration_structure", "buffer_device_address"]),
    ("RayQueryPositionFetchKHR", &["ray_tracing_position_fetch"]),
    ("RayTracingKHR", &["ray_tracing_pipeline", "acceleration_structure", "buffer_device_address"]),
    ("RayTracingPositionFetchKHR", &["ray_tracing_position_fetch"]),
    ("RayTraversalPrimitiveCullingKHR", &["ray_traversal_primitive_culling"]),
    ("RuntimeDescriptorArray", &["runtime_descriptor_array"]),
    ("SampleRateShading", &["sample_rate_shading"]),
    ("SampledCubeArray", &["image_cube_array"]),
    ("SampledImageArrayNonUniformIndexing", &["shader_sampled_image_array_non_uniform_indexing"]),
    ("ShaderClockKHR", &["shader_subgroup_clock", "shader_device_clock"]),
    ("ShaderLayer", &["shader_output_layer"]),
    ("ShaderViewportIndex", &["shader_output_viewport_index"]),
    ("SparseResidency", &["shader_resource_residency"]),
    ("StorageBuffer16BitAccess", &["storage_buffer16_bit_access"]),
    ("StorageBuffer8BitAccess", &["storage_buffer8_bit_access"]),
    ("StorageBufferArrayNonUniformIndexing", &["shader_storage_buffer_array_non_uniform_indexing"]),
    ("StorageImageArrayNonUniformIndexing", &["shader_storage_image_array_non_uniform_indexing"]),
    ("StorageImageMultisample", &["shader_storage_image_multisample"]),
    ("StorageImageReadWithoutFormat", &["shader_storage_image_read_without_format"]),
    ("StorageImageWriteWithoutFormat", &["shader_storage_image_write_without_format"]),
    ("StorageInputOutput16", &["storage_input_output16"]),
    ("StoragePushConstant16", &["storage_push_constant16"]),
    (
        "StorageTexelBufferArrayDynamicIndexing",
        &["shader_storage_texel_buffer_array_dynamic_indexing"],
    ),
    (
        "StorageTexelBufferArrayNonUniformIndexing",
        &["shader_storage_texel_buffer_array_non_uniform_indexing"],
    ),
    ("Tessellation", &["tessellation_shader"]),
    ("UniformAndStorageBuffer16BitAccess", &["uniform_and_storage_buffer16_bit_access"]),
    ("UniformBufferArrayNonUniformIndexing", &["shader_uniform_buffer_array_non_uniform_indexing"]),
    (
        "UniformTexelBufferArrayDynamicIndexing",
        &["shader_uniform_texel_buffer_array_dynamic_indexing"],
    ),
    (
        "UniformTexelBufferArrayNonUniformIndexing",
        &["shader_uniform_texel_buffer_array_non_uniform_indexing"],
    ),
    ("VariablePointers", &["variable_pointers", "variable_pointers_storage_buffer"]),
    ("VariablePointersStorageBuffer", &["variable_pointers_storage_buffer"]),
    ("VulkanMemoryModel", &["vulkan_memory_model"]),
    ("VulkanMemoryModelDeviceScope", &["vulkan_memory_model_device_scope"]),
];

/// SPIR-V extensions after `SPV_`, each with the device extensions after `VK_` that allow it.
const EXTENSIONS: &[(&str, &[&str])] = &[
    ("EXT_demote_to_helper_invocation", &["EXT_shader_demote_to_helper_invocation"]),
    ("EXT_fragment_fully_covered", &["EXT_conservative_rasterization"]),
    ("EXT_fragment_shader_interlock", &["EXT_fragment_shader_interlock"]),
    ("EXT_mesh_shader", &["EXT_mesh_shader"]),
    ("EXT_shader_atomic_float_add", &["EXT_shader_atomic_float"]),
    ("EXT_shader_image_int64", &["EXT_shader_image_atomic_int64"]),
    ("EXT_shader_stencil_export", &["EXT_shader_stencil_export"]),
    ("EXT_shader_viewport_index_layer", &["EXT_shader_viewport_index_layer"]),
    ("KHR_compute_shader_derivatives", &["KHR_compute_shader_derivatives"]),
    ("KHR_cooperative_matrix", &["KHR_cooperative_matrix"]),
    ("KHR_fragment_shader_barycentric", &["KHR_fragment_shader_barycentric"]),
    ("KHR_fragment_shading_rate", &["KHR_fragment_shading_rate"]),
    ("KHR_integer_dot_product", &["KHR_shader_integer_dot_product"]),
    ("KHR_maximal_reconvergence", &["KHR_shader_maximal_reconvergence"]),
    ("KHR_non_semantic_info", &["KHR_shader_non_semantic_info"]),
    ("KHR_post_depth_coverage", &["EXT_post_depth_coverage"]),
    ("KHR_quad_control", &["KHR_shader_quad_control", "KHR_shader_maximal_reconvergence"]),
    (
        "KHR_ray_query",
        &["KHR_ray_query", "KHR_acceleration_structure", "KHR_deferred_host_operations"],
    ),
    (
        "KHR_ray_tracing",
        &["KHR_ray_tracing_pipeline", "KHR_acceleration_structure", "KHR_deferred_host_operations"],
    ),
    ("KHR_ray_tracing_position_fetch", &["KHR_ray_tracing_position_fetch"]),
    ("KHR_shader_clock", &["KHR_shader_clock"]),
    ("NV_compute_shader_derivatives", &["NV_compute_shader_derivatives"]),
    ("NV_shader_subgroup_partitioned", &["NV_shader_subgroup_partitioned"]),
    ("GOOGLE_hlsl_functionality1", &["GOOGLE_hlsl_functionality1"]),
    ("GOOGLE_user_type", &["GOOGLE_user_type"]),
];

/// Kinds of descriptor, each with the word that stands for it in the names of features.
const DESCRIPTOR_FEATURES: &[(&str, &str)] = &[
    ("Sampler", "sampled_image"),
    ("CombinedImageSampler", "sampled_image"),
    ("SampledImage", "sampled_image"),
    ("StorageImage", "storage_image"),
    ("StorageBuffer", "storage_buffer"),
    ("UniformBuffer", "uniform_buffer"),
];

#[derive(Default)]
pub(crate) struct Requirements {
    /// The SPIR-V capabilities of all modules.
    pub capabilities: BTreeSet<String>,
    pub features: BTreeSet<String>,
    /// Without `VK_`.
    pub extensions: BTreeSet<&'static str>,
}

impl Requirements {
    pub(super) fn new(interfaces: &[&Interface], options: &Options) -> Self {
        let mut needs = Self::default();
        for interface in interfaces {
            needs.add_module(interface);
        }
        if matches!(options.compiler.layout_rules(), LayoutRules::Scalar | LayoutRules::DirectX) {
            needs.add("scalar_block_layout");
        }
        let has = |feature: &&str| needs.features.iter().any(|other| other == feature);
        let has_narrow_or_wide = ["shader_int16", "shader_float16", "shader_int64"].iter().any(has);
        if has_narrow_or_wide && needs.capabilities.contains("GroupNonUniform") {
            needs.add("shader_subgroup_extended_types");
        }
        needs
    }

    fn add(&mut self, feature: &str) {
        self.features.insert(feature.into());
    }

    fn add_module(&mut self, interface: &Interface) {
        for capability in &interface.capabilities {
            lookup(FEATURES, capability).iter().for_each(|feature| self.add(feature));
            self.capabilities.insert(capability.clone());
        }
        for extension in interface.extensions.iter().filter_map(|name| name.strip_prefix("SPV_")) {
            self.extensions.extend(lookup(EXTENSIONS, extension));
            if extension == "KHR_maximal_reconvergence" {
                self.add("shader_maximal_reconvergence");
            }
        }
        if super::stages_of(interface).any(|stage| stage == Stage::Amplification) {
            self.add("task_shader");
        }
        let mut outputs = interface.entry_points.iter().flat_map(|entry| &entry.outputs);
        if outputs.any(|output| output.blend_index != 0) {
            self.add("dual_src_blend");
        }
    }

    /// Adds what the set's layout needs, and what its descriptors need in the stages that use them.
    pub(crate) fn add_set(&mut self, set: &Set, api: Option<Api>) {
        for descriptor in &set.descriptors {
            for stage in descriptor.stages.iter().filter(|_| descriptor.is_writable()) {
                match stage {
                    Stage::Pixel => self.add("fragment_stores_and_atomics"),
                    Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => {
                        self.add("vertex_pipeline_stores_and_atomics");
                    }
                    _ => {}
                }
            }
            if descriptor.binding.count == Count::Unbounded {
                self.add("descriptor_binding_partially_bound");
            }
            let kind = descriptor.kind().trim_end_matches("Dynamic");
            let Some((_, word)) = DESCRIPTOR_FEATURES.iter().find(|row| row.0 == kind) else {
                continue;
            };
            if descriptor.binding.count != Count::One {
                self.add(&format!("shader_{word}_array_dynamic_indexing"));
            }
            if api == Some(Api::Ash) && set.updates_after_bind(descriptor) {
                self.add(&format!("descriptor_binding_{word}_update_after_bind"));
                self.add("descriptor_binding_update_unused_while_pending");
            }
        }
    }
}

fn lookup(table: &[(&str, &'static [&'static str])], key: &str) -> &'static [&'static str] {
    table.iter().find(|row| row.0 == key).map_or(&[], |row| row.1)
}
