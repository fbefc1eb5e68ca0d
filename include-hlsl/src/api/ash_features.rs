//! Device features for ash.
//!
//! Invariant: every feature that a [`Requirements`](crate::Requirements) can name is in the table.

/// Defines `DeviceFeatures`, which turns the `REQUIREMENTS` of shaders into ash's device settings.
///
/// It is a macro so that it names your own copy of ash. The device must have Vulkan 1.2.
///
/// ```
/// use ash::vk;
///
/// include_hlsl::include_hlsl!("tests/shaders/wide.hlsl", api = ash); // uses `uint64_t`
/// include_hlsl::ash_device_features!();
///
/// let mut features = DeviceFeatures::new(&[wide::REQUIREMENTS]);
/// assert_eq!(features.core.shader_int64, vk::TRUE);
/// features.core.sampler_anisotropy = vk::TRUE; // what the application itself needs
/// features.extensions.push(ash::khr::swapchain::NAME.as_ptr());
///
/// let info = features.add_to(vk::DeviceCreateInfo::default());
/// assert_eq!(info.enabled_extension_count, 1);
/// ```
#[macro_export]
macro_rules! ash_device_features {
    () => {
        $crate::__ash_device_features! {
            pub core: PhysicalDeviceFeatures [
                dual_src_blend fragment_stores_and_atomics geometry_shader image_cube_array
                multi_viewport sample_rate_shading shader_clip_distance shader_cull_distance
                shader_float64 shader_image_gather_extended shader_int16 shader_int64
                shader_resource_min_lod shader_resource_residency
                shader_sampled_image_array_dynamic_indexing
                shader_storage_buffer_array_dynamic_indexing
                shader_storage_image_array_dynamic_indexing shader_storage_image_multisample
                shader_storage_image_read_without_format shader_storage_image_write_without_format
                shader_uniform_buffer_array_dynamic_indexing tessellation_shader
                vertex_pipeline_stores_and_atomics
            ]
            pub vulkan11: PhysicalDeviceVulkan11Features [
                multiview shader_draw_parameters storage_buffer16_bit_access storage_input_output16
                storage_push_constant16 uniform_and_storage_buffer16_bit_access variable_pointers
                variable_pointers_storage_buffer
            ]
            pub vulkan12: PhysicalDeviceVulkan12Features [
                buffer_device_address descriptor_binding_partially_bound
                descriptor_binding_sampled_image_update_after_bind
                descriptor_binding_storage_buffer_update_after_bind
                descriptor_binding_storage_image_update_after_bind
                descriptor_binding_update_unused_while_pending runtime_descriptor_array
                scalar_block_layout shader_buffer_int64_atomics shader_float16
                shader_input_attachment_array_dynamic_indexing
                shader_input_attachment_array_non_uniform_indexing shader_int8 shader_output_layer
                shader_output_viewport_index shader_sampled_image_array_non_uniform_indexing
                shader_storage_buffer_array_non_uniform_indexing
                shader_storage_image_array_non_uniform_indexing
                shader_storage_texel_buffer_array_dynamic_indexing
                shader_storage_texel_buffer_array_non_uniform_indexing
                shader_subgroup_extended_types shader_uniform_buffer_array_non_uniform_indexing
                shader_uniform_texel_buffer_array_dynamic_indexing
                shader_uniform_texel_buffer_array_non_uniform_indexing storage_buffer8_bit_access
                vulkan_memory_model vulkan_memory_model_device_scope
            ];
            acceleration: PhysicalDeviceAccelerationStructureFeaturesKHR [acceleration_structure]
            atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT [shader_buffer_float32_atomic_add]
            barycentric: PhysicalDeviceFragmentShaderBarycentricFeaturesKHR [fragment_shader_barycentric]
            clock: PhysicalDeviceShaderClockFeaturesKHR [shader_device_clock shader_subgroup_clock]
            cooperative: PhysicalDeviceCooperativeMatrixFeaturesKHR [cooperative_matrix]
            demote: PhysicalDeviceShaderDemoteToHelperInvocationFeatures [shader_demote_to_helper_invocation]
            derivatives: PhysicalDeviceComputeShaderDerivativesFeaturesNV [
                compute_derivative_group_linear compute_derivative_group_quads
            ]
            dot_product: PhysicalDeviceShaderIntegerDotProductFeatures [shader_integer_dot_product]
            image_atomics: PhysicalDeviceShaderImageAtomicInt64FeaturesEXT [shader_image_int64_atomics]
            interlock: PhysicalDeviceFragmentShaderInterlockFeaturesEXT [
                fragment_shader_pixel_interlock fragment_shader_sample_interlock
            ]
            mesh: PhysicalDeviceMeshShaderFeaturesEXT [mesh_shader task_shader]
            position_fetch: PhysicalDeviceRayTracingPositionFetchFeaturesKHR [ray_tracing_position_fetch]
            quad_control: PhysicalDeviceShaderQuadControlFeaturesKHR [shader_quad_control]
            ray_query: PhysicalDeviceRayQueryFeaturesKHR [ray_query]
            ray_tracing: PhysicalDeviceRayTracingPipelineFeaturesKHR [
                ray_tracing_pipeline ray_traversal_primitive_culling
            ]
            reconvergence: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR [shader_maximal_reconvergence]
            shading_rate: PhysicalDeviceFragmentShadingRateFeaturesKHR [pipeline_fragment_shading_rate]
        }
    };
}

/// `DeviceFeatures`, from a table of structs that are always chained and of those of extensions.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_device_features {
    (
        pub $core:ident: $core_type:ident [$($core_feature:ident)*]
        $(pub $version:ident: $version_type:ident [$($version_feature:ident)*])*;
        $($extension:ident: $extension_type:ident [$($feature:ident)*])*
    ) => {
        /// The features and extensions to enable on a Vulkan 1.2 device.
        #[derive(Debug, Default)]
        pub struct DeviceFeatures {
            /// The features of Vulkan 1.0.
            pub $core: ::ash::vk::$core_type,
            $(
                /// The features that this version of Vulkan added.
                pub $version: ::ash::vk::$version_type<'static>,
            )*
            /// The names of extensions.
            pub extensions: ::std::vec::Vec<*const ::core::ffi::c_char>,
            $($extension: ::ash::vk::$extension_type<'static>,)*
        }

        impl DeviceFeatures {
            /// All that these shaders need.
            #[must_use]
            pub fn new(shaders: &[$crate::Requirements]) -> Self {
                let mut all = Self::default();
                let needs = |name| shaders.iter().any(|shader| shader.features.contains(&name)).into();
                $(all.$core.$core_feature = needs(::core::stringify!($core_feature));)*
                $($(all.$version.$version_feature = needs(::core::stringify!($version_feature));)*)*
                $($(all.$extension.$feature = needs(::core::stringify!($feature));)*)*
                let names = shaders.iter().flat_map(|shader| shader.extensions);
                let names: ::std::collections::BTreeSet<_> = names.collect();
                all.extensions = names.into_iter().map(|name| name.as_ptr()).collect();
                all
            }

            /// `info` with these features and extensions.
            #[must_use]
            pub fn add_to<'a>(&'a mut self, info: ::ash::vk::DeviceCreateInfo<'a>) -> ::ash::vk::DeviceCreateInfo<'a> {
                let mut info = info.enabled_features(&self.$core).enabled_extension_names(&self.extensions);
                // An earlier call has left each struct pointing at the next.
                $(
                    self.$version.p_next = ::core::ptr::null_mut();
                    info = info.push_next(&mut self.$version);
                )*
                $(if 0 $(| self.$extension.$feature)* != 0 {
                    self.$extension.p_next = ::core::ptr::null_mut();
                    info = info.push_next(&mut self.$extension);
                })*
                info
            }
        }
    };
}
