//! What Vulkan asks for each extension and execution mode of SPIR-V.
//!
//! Invariant: a list has device features as ash and vulkano spell them, and device extensions with
//! all that they depend on, between spaces.

use crate::Capability;
use spirv::ExecutionMode as Mode;

/// By their names after `SPV_`.
#[rustfmt::skip]
pub(super) const EXTENSIONS: &[(&str, &str)] = &[
    ("AMD_gcn_shader", "VK_AMD_gcn_shader"),
    ("AMD_shader_ballot", "VK_AMD_shader_ballot"),
    ("AMD_shader_early_and_late_fragment_tests", "VK_AMD_shader_early_and_late_fragment_tests shader_early_and_late_fragment_tests"),
    ("AMD_shader_explicit_vertex_parameter", "VK_AMD_shader_explicit_vertex_parameter"),
    ("AMD_shader_fragment_mask", "VK_AMD_shader_fragment_mask"),
    ("AMD_shader_image_load_store_lod", "VK_AMD_shader_image_load_store_lod"),
    ("AMD_shader_trinary_minmax", "VK_AMD_shader_trinary_minmax"),
    ("AMD_texture_gather_bias_lod", "VK_AMD_texture_gather_bias_lod"),
    ("EXT_demote_to_helper_invocation", "VK_EXT_shader_demote_to_helper_invocation"),
    ("EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"),
    ("EXT_fragment_invocation_density", "VK_EXT_fragment_density_map"),
    ("EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock"),
    ("EXT_mesh_shader", "VK_EXT_mesh_shader"),
    ("EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float VK_EXT_shader_atomic_float2"),
    ("EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"),
    ("EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float VK_EXT_shader_atomic_float2"),
    ("EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"),
    ("EXT_shader_stencil_export", "VK_EXT_shader_stencil_export"),
    ("EXT_shader_viewport_index_layer", "VK_EXT_shader_viewport_index_layer shader_output_layer shader_output_viewport_index"),
    ("GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"),
    ("GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"),
    ("GOOGLE_user_type", "VK_GOOGLE_user_type"),
    ("KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives"),
    ("KHR_cooperative_matrix", "VK_KHR_cooperative_matrix"),
    ("KHR_expect_assume", "VK_KHR_shader_expect_assume"),
    ("KHR_float_controls2", "VK_KHR_shader_float_controls2"),
    ("KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric"),
    ("KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate"),
    ("KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product"),
    ("KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence shader_maximal_reconvergence"),
    ("KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"),
    ("KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"),
    ("KHR_quad_control", "VK_KHR_shader_quad_control VK_KHR_shader_maximal_reconvergence"),
    ("KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1 VK_KHR_acceleration_structure VK_KHR_deferred_host_operations"),
    ("KHR_ray_query", "VK_KHR_ray_query VK_KHR_acceleration_structure VK_KHR_deferred_host_operations"),
    ("KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline VK_KHR_acceleration_structure VK_KHR_deferred_host_operations"),
    ("KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch VK_KHR_acceleration_structure VK_KHR_deferred_host_operations"),
    ("KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"),
    ("KHR_shader_clock", "VK_KHR_shader_clock"),
    ("KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate"),
    ("KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow shader_subgroup_uniform_control_flow"),
    ("KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"),
    ("KHR_terminate_invocation", "VK_KHR_shader_terminate_invocation"),
    ("KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"),
    ("NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives"),
    ("NV_fragment_shader_barycentric", "VK_NV_fragment_shader_barycentric"),
    ("NV_geometry_shader_passthrough", "VK_NV_geometry_shader_passthrough"),
    ("NV_mesh_shader", "VK_NV_mesh_shader"),
    ("NV_ray_tracing", "VK_NV_ray_tracing"),
    ("NV_sample_mask_override_coverage", "VK_NV_sample_mask_override_coverage"),
    ("NV_shader_sm_builtins", "VK_NV_shader_sm_builtins"),
    ("NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned"),
    ("NV_viewport_array2", "VK_NV_viewport_array2"),
];

pub(super) const MODES: &[(Mode, &str)] =
    &[(Mode::LocalSizeId, "maintenance4 VK_KHR_maintenance4")];

/// With the middle of the name of their properties.
pub(super) const FLOAT_CONTROLS: &[(Mode, &str)] = &[
    (Mode::DenormFlushToZero, "denorm_flush_to_zero"),
    (Mode::DenormPreserve, "denorm_preserve"),
    (Mode::RoundingModeRTE, "rounding_mode_rte"),
    (Mode::RoundingModeRTZ, "rounding_mode_rtz"),
    (Mode::SignedZeroInfNanPreserve, "signed_zero_inf_nan_preserve"),
];

pub(super) const ZEROED_SHARED_MEMORY: &str =
    "shader_zero_initialize_workgroup_memory VK_KHR_zero_initialize_workgroup_memory";

pub(super) const LOCAL_READ: &str =
    "dynamic_rendering_local_read VK_KHR_dynamic_rendering_local_read VK_KHR_dynamic_rendering";

pub(super) const ROBUSTNESS: &[&str] = &[
    "robust_buffer_access",
    "robust_buffer_access2",
    "robust_image_access2",
    "VK_EXT_robustness2",
];

pub(super) const CORE_IN_1_3: &[&str] = &[
    "VK_EXT_shader_demote_to_helper_invocation",
    "VK_EXT_subgroup_size_control",
    "VK_KHR_dynamic_rendering",
    "VK_KHR_maintenance4",
    "VK_KHR_shader_integer_dot_product",
    "VK_KHR_shader_non_semantic_info",
    "VK_KHR_shader_terminate_invocation",
    "VK_KHR_zero_initialize_workgroup_memory",
];

/// The features and extensions in these tables, for the tests of what must know them all.
pub fn vulkan_names() -> Vec<&'static str> {
    let lists = (Capability::KNOWN.iter().map(|it| it.row().vulkan))
        .chain(EXTENSIONS.iter().map(|row| row.1))
        .chain(MODES.iter().map(|row| row.1))
        .chain([ZEROED_SHARED_MEMORY, LOCAL_READ]);
    lists.flat_map(str::split_whitespace).chain(ROBUSTNESS.iter().copied()).collect()
}
