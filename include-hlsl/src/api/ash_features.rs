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
///
/// let extensions = [ash::khr::swapchain::NAME.as_ptr()];
/// let mut vulkan13 = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
/// let own = vk::DeviceCreateInfo::default().enabled_extension_names(&extensions).push_next(&mut vulkan13);
/// assert_eq!(features.add_to(own).enabled_extension_count, 1);
/// ```
#[macro_export]
macro_rules! ash_device_features {
    () => {
        $crate::__ash_device_features! {
            // Each struct, with the features of it that shaders can need.
            core [
                robust_buffer_access image_cube_array geometry_shader tessellation_shader
                sample_rate_shading dual_src_blend multi_viewport vertex_pipeline_stores_and_atomics
                fragment_stores_and_atomics shader_tessellation_and_geometry_point_size
                shader_image_gather_extended shader_storage_image_multisample
                shader_storage_image_read_without_format shader_storage_image_write_without_format
                shader_uniform_buffer_array_dynamic_indexing
                shader_sampled_image_array_dynamic_indexing
                shader_storage_buffer_array_dynamic_indexing
                shader_storage_image_array_dynamic_indexing shader_clip_distance
                shader_cull_distance shader_float64 shader_int64 shader_int16
                shader_resource_residency shader_resource_min_lod
            ]
            // After those, each struct that may not stand beside it, with its first and last feature.
            vulkan11: PhysicalDeviceVulkan11Features (storage_buffer16_bit_access shader_draw_parameters) [
                storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access
                storage_push_constant16 storage_input_output16 multiview multiview_geometry_shader
                multiview_tessellation_shader variable_pointers_storage_buffer variable_pointers
                shader_draw_parameters
            ] {
                PhysicalDevice16BitStorageFeatures [storage_buffer16_bit_access storage_input_output16]
                PhysicalDeviceMultiviewFeatures [multiview multiview_tessellation_shader]
                PhysicalDeviceVariablePointersFeatures [variable_pointers_storage_buffer variable_pointers]
                PhysicalDeviceProtectedMemoryFeatures [protected_memory protected_memory]
                PhysicalDeviceSamplerYcbcrConversionFeatures [sampler_ycbcr_conversion sampler_ycbcr_conversion]
                PhysicalDeviceShaderDrawParametersFeatures [shader_draw_parameters shader_draw_parameters]
            }
            vulkan12: PhysicalDeviceVulkan12Features (sampler_mirror_clamp_to_edge subgroup_broadcast_dynamic_id) [
                storage_buffer8_bit_access uniform_and_storage_buffer8_bit_access
                storage_push_constant8 shader_buffer_int64_atomics shader_shared_int64_atomics
                shader_float16 shader_int8 shader_input_attachment_array_dynamic_indexing
                shader_uniform_texel_buffer_array_dynamic_indexing
                shader_storage_texel_buffer_array_dynamic_indexing
                shader_uniform_buffer_array_non_uniform_indexing
                shader_sampled_image_array_non_uniform_indexing
                shader_storage_buffer_array_non_uniform_indexing
                shader_storage_image_array_non_uniform_indexing
                shader_input_attachment_array_non_uniform_indexing
                shader_uniform_texel_buffer_array_non_uniform_indexing
                shader_storage_texel_buffer_array_non_uniform_indexing
                descriptor_binding_sampled_image_update_after_bind
                descriptor_binding_storage_image_update_after_bind
                descriptor_binding_storage_buffer_update_after_bind
                descriptor_binding_uniform_texel_buffer_update_after_bind
                descriptor_binding_storage_texel_buffer_update_after_bind
                descriptor_binding_update_unused_while_pending descriptor_binding_partially_bound
                runtime_descriptor_array scalar_block_layout shader_subgroup_extended_types
                buffer_device_address vulkan_memory_model vulkan_memory_model_device_scope
                shader_output_viewport_index shader_output_layer subgroup_broadcast_dynamic_id
            ] {
                PhysicalDevice8BitStorageFeatures [storage_buffer8_bit_access storage_push_constant8]
                PhysicalDeviceShaderAtomicInt64Features [shader_buffer_int64_atomics shader_shared_int64_atomics]
                PhysicalDeviceShaderFloat16Int8Features [shader_float16 shader_int8]
                PhysicalDeviceDescriptorIndexingFeatures [shader_input_attachment_array_dynamic_indexing runtime_descriptor_array]
                PhysicalDeviceScalarBlockLayoutFeatures [scalar_block_layout scalar_block_layout]
                PhysicalDeviceImagelessFramebufferFeatures [imageless_framebuffer imageless_framebuffer]
                PhysicalDeviceUniformBufferStandardLayoutFeatures [uniform_buffer_standard_layout uniform_buffer_standard_layout]
                PhysicalDeviceShaderSubgroupExtendedTypesFeatures [shader_subgroup_extended_types shader_subgroup_extended_types]
                PhysicalDeviceSeparateDepthStencilLayoutsFeatures [separate_depth_stencil_layouts separate_depth_stencil_layouts]
                PhysicalDeviceHostQueryResetFeatures [host_query_reset host_query_reset]
                PhysicalDeviceTimelineSemaphoreFeatures [timeline_semaphore timeline_semaphore]
                PhysicalDeviceBufferDeviceAddressFeatures [buffer_device_address buffer_device_address_multi_device]
                PhysicalDeviceVulkanMemoryModelFeatures [vulkan_memory_model vulkan_memory_model_availability_visibility_chains]
            };
            // The structs that may not stand beside that of Vulkan 1.3.
            demote: PhysicalDeviceShaderDemoteToHelperInvocationFeatures [shader_demote_to_helper_invocation]
            dot_product: PhysicalDeviceShaderIntegerDotProductFeatures [shader_integer_dot_product]
            maintenance4: PhysicalDeviceMaintenance4Features [maintenance4]
            subgroup_size: PhysicalDeviceSubgroupSizeControlFeatures [
                subgroup_size_control compute_full_subgroups
            ]
            terminate: PhysicalDeviceShaderTerminateInvocationFeatures [shader_terminate_invocation]
            zeroing: PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures [
                shader_zero_initialize_workgroup_memory
            ]
            ;
            acceleration: PhysicalDeviceAccelerationStructureFeaturesKHR [acceleration_structure]
            barycentric: PhysicalDeviceFragmentShaderBarycentricFeaturesKHR [fragment_shader_barycentric]
            clock: PhysicalDeviceShaderClockFeaturesKHR [shader_subgroup_clock shader_device_clock]
            cooperative: PhysicalDeviceCooperativeMatrixFeaturesKHR [cooperative_matrix]
            density: PhysicalDeviceFragmentDensityMapFeaturesEXT [fragment_density_map]
            derivatives: PhysicalDeviceComputeShaderDerivativesFeaturesNV [
                compute_derivative_group_quads compute_derivative_group_linear
            ]
            early_and_late: PhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD [
                shader_early_and_late_fragment_tests
            ]
            expect: PhysicalDeviceShaderExpectAssumeFeaturesKHR [shader_expect_assume]
            feedback: PhysicalDeviceTransformFeedbackFeaturesEXT [transform_feedback geometry_streams]
            float_controls: PhysicalDeviceShaderFloatControls2FeaturesKHR [shader_float_controls2]
            image_atomics: PhysicalDeviceShaderImageAtomicInt64FeaturesEXT [shader_image_int64_atomics]
            interlock: PhysicalDeviceFragmentShaderInterlockFeaturesEXT [
                fragment_shader_sample_interlock fragment_shader_pixel_interlock
                fragment_shader_shading_rate_interlock
            ]
            local_read: PhysicalDeviceDynamicRenderingLocalReadFeaturesKHR [dynamic_rendering_local_read]
            mesh: PhysicalDeviceMeshShaderFeaturesEXT [
                task_shader mesh_shader multiview_mesh_shader
                primitive_fragment_shading_rate_mesh_shader
            ]
            mutable: PhysicalDeviceMutableDescriptorTypeFeaturesEXT [mutable_descriptor_type]
            position_fetch: PhysicalDeviceRayTracingPositionFetchFeaturesKHR [ray_tracing_position_fetch]
            quad_control: PhysicalDeviceShaderQuadControlFeaturesKHR [shader_quad_control]
            ray_maintenance: PhysicalDeviceRayTracingMaintenance1FeaturesKHR [ray_tracing_maintenance1]
            ray_query: PhysicalDeviceRayQueryFeaturesKHR [ray_query]
            ray_tracing: PhysicalDeviceRayTracingPipelineFeaturesKHR [
                ray_tracing_pipeline ray_traversal_primitive_culling
            ]
            reconvergence: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR [shader_maximal_reconvergence]
            robustness: PhysicalDeviceRobustness2FeaturesEXT [robust_buffer_access2 robust_image_access2]
            rotate: PhysicalDeviceShaderSubgroupRotateFeaturesKHR [shader_subgroup_rotate]
            shading_rate: PhysicalDeviceFragmentShadingRateFeaturesKHR [
                pipeline_fragment_shading_rate primitive_fragment_shading_rate
            ]
            shared_layout: PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR [
                workgroup_memory_explicit_layout workgroup_memory_explicit_layout8_bit_access
                workgroup_memory_explicit_layout16_bit_access
            ]
            sm_builtins: PhysicalDeviceShaderSMBuiltinsFeaturesNV [shader_sm_builtins]
            uniform_flow: PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR [
                shader_subgroup_uniform_control_flow
            ]
            atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT [
                shader_buffer_float32_atomics shader_buffer_float32_atomic_add
                shader_buffer_float64_atomics shader_buffer_float64_atomic_add
                shader_shared_float32_atomics shader_shared_float32_atomic_add
                shader_shared_float64_atomics shader_shared_float64_atomic_add
                shader_image_float32_atomics shader_image_float32_atomic_add
                sparse_image_float32_atomics sparse_image_float32_atomic_add
            ]
            atomic_float2: PhysicalDeviceShaderAtomicFloat2FeaturesEXT [
                shader_buffer_float16_atomics shader_buffer_float16_atomic_add
                shader_buffer_float16_atomic_min_max shader_buffer_float32_atomic_min_max
                shader_buffer_float64_atomic_min_max shader_shared_float16_atomics
                shader_shared_float16_atomic_add shader_shared_float16_atomic_min_max
                shader_shared_float32_atomic_min_max shader_shared_float64_atomic_min_max
                shader_image_float32_atomic_min_max sparse_image_float32_atomic_min_max
            ]
        }
        $crate::__ash_device_support! {
            shader_signed_zero_inf_nan_preserve_float16 shader_signed_zero_inf_nan_preserve_float32
            shader_signed_zero_inf_nan_preserve_float64 shader_denorm_preserve_float16
            shader_denorm_preserve_float32 shader_denorm_preserve_float64
            shader_denorm_flush_to_zero_float16 shader_denorm_flush_to_zero_float32
            shader_denorm_flush_to_zero_float64 shader_rounding_mode_rte_float16
            shader_rounding_mode_rte_float32 shader_rounding_mode_rte_float64
            shader_rounding_mode_rtz_float16 shader_rounding_mode_rtz_float32
            shader_rounding_mode_rtz_float64
        }
    };
}

/// `DeviceFeatures`, from the table above.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_device_features {
    (
        core [$($core:ident)*]
        $($version:ident: $version_type:ident ($first:ident $last:ident) [$($version_feature:ident)*] {
            $($part_type:ident [$part_first:ident $part_last:ident])*
        })*;
        $($promoted:ident: $promoted_type:ident [$($promoted_feature:ident)*])*;
        $($extension:ident: $extension_type:ident [$($feature:ident)*])*
    ) => {
        /// The features and extensions to enable on a device with Vulkan 1.2 or later.
        #[derive(Debug, Default)]
        pub struct DeviceFeatures {
            /// The features of Vulkan 1.0.
            pub core: ::ash::vk::PhysicalDeviceFeatures,
            $(
                /// The features that this version of Vulkan added.
                pub $version: ::ash::vk::$version_type<'static>,
            )*
            /// The names of extensions.
            pub extensions: ::std::vec::Vec<*const ::core::ffi::c_char>,
            $($promoted: ::ash::vk::$promoted_type<'static>,)*
            $($extension: ::ash::vk::$extension_type<'static>,)*
            /// What the last result of `add_to` points into.
            joined: ::core::option::Option<::std::boxed::Box<Self>>,
        }

        impl DeviceFeatures {
            /// All that these shaders need.
            #[must_use]
            pub fn new(shaders: &[$crate::Requirements]) -> Self {
                let mut all = <Self as ::core::default::Default>::default();
                for (name, feature) in all.by_name() {
                    *feature = shaders.iter().any(|shader| shader.features.contains(&name)).into();
                }
                let names = shaders.iter().flat_map(|shader| shader.extensions);
                let names: ::std::collections::BTreeSet<_> = names.collect();
                all.extensions = names.into_iter().map(|name| name.as_ptr()).collect();
                all
            }

            fn by_name(&mut self) -> ::std::vec::Vec<(&'static str, &mut ::ash::vk::Bool32)> {
                ::std::vec![
                    $((::core::stringify!($core), &mut self.core.$core),)*
                    $($((::core::stringify!($version_feature), &mut self.$version.$version_feature),)*)*
                    $($((::core::stringify!($promoted_feature), &mut self.$promoted.$promoted_feature),)*)*
                    $($((::core::stringify!($feature), &mut self.$extension.$feature),)*)*
                ]
            }

            /// `info` with these features and extensions beside its own.
            ///
            /// Where its chain has a struct for a feature, the feature is enabled there. A struct
            /// that became part of Vulkan 1.1 or 1.2 is replaced by that version's.
            #[must_use]
            pub fn add_to<'a>(&'a mut self, mut info: ::ash::vk::DeviceCreateInfo<'a>) -> ::ash::vk::DeviceCreateInfo<'a> {
                let copy = Self { extensions: self.extensions.clone(), joined: ::core::option::Option::None, ..*self };
                let all = &mut **self.joined.insert(::std::boxed::Box::new(copy));
                // SAFETY: `info` borrows its names and features, and its chain mutably, for `'a`.
                unsafe {
                    let mut chain = $crate::__private::Chain::new(info.p_next);
                    all.join_extensions(&info);
                    info.p_enabled_features = all.join_core(info.p_enabled_features, &mut chain);
                    all.join_versions(&mut chain);
                    all.join_others(&mut chain);
                    info.p_next = chain.first();
                }
                info.enabled_extension_names(&all.extensions)
            }

            unsafe fn join_extensions(&mut self, info: &::ash::vk::DeviceCreateInfo<'_>) {
                let own = 0..info.enabled_extension_count as usize;
                self.extensions.extend(own.map(|at| unsafe { *info.pp_enabled_extension_names.add(at) }));
                let mut names = ::std::collections::BTreeSet::new();
                self.extensions.retain(|&name| names.insert(unsafe { ::core::ffi::CStr::from_ptr(name) }));
                // Beside the struct of its version, an extension may be enabled only with its feature.
                use ::ash::{ext, khr};
                for (name, feature) in [
                    (khr::shader_draw_parameters::NAME, &mut self.vulkan11.shader_draw_parameters),
                    (khr::draw_indirect_count::NAME, &mut self.vulkan12.draw_indirect_count),
                    (khr::sampler_mirror_clamp_to_edge::NAME, &mut self.vulkan12.sampler_mirror_clamp_to_edge),
                    (ext::descriptor_indexing::NAME, &mut self.vulkan12.descriptor_indexing),
                    (ext::sampler_filter_minmax::NAME, &mut self.vulkan12.sampler_filter_minmax),
                    (ext::shader_viewport_index_layer::NAME, &mut self.vulkan12.shader_output_layer),
                    (ext::shader_viewport_index_layer::NAME, &mut self.vulkan12.shader_output_viewport_index),
                ] {
                    *feature |= ::ash::vk::Bool32::from(names.contains(name));
                }
            }

            /// Gives the new `pEnabledFeatures`.
            unsafe fn join_core(
                &mut self,
                own: *const ::ash::vk::PhysicalDeviceFeatures,
                chain: &mut $crate::__private::Chain,
            ) -> *const ::ash::vk::PhysicalDeviceFeatures {
                use ::ash::vk::PhysicalDeviceFeatures2 as Chained;
                let (core, all) = (&raw mut self.core, 0..::core::mem::size_of_val(&self.core));
                if !own.is_null() {
                    unsafe { $crate::__private::join_features(core.cast(), 0, own.cast(), all.clone()) };
                }
                chain.find($crate::__ash_kind!(PhysicalDeviceFeatures2)).map_or(core, |chained| {
                    let start = ::core::mem::offset_of!(Chained<'_>, features);
                    unsafe { $crate::__private::join_features(chained, start, core.cast(), all) };
                    ::core::ptr::null_mut()
                })
            }

            unsafe fn join_versions(&mut self, chain: &mut $crate::__private::Chain) {
                use $crate::__private::join_features;
                use ::ash::vk;
                use ::core::{mem::offset_of, option::Option::Some};
                $(
                    let whole = (&raw mut self.$version).cast();
                    $(if let Some(part) = chain.take($crate::__ash_kind!($part_type)) {
                        let run = offset_of!(vk::$part_type<'_>, $part_first)..offset_of!(vk::$part_type<'_>, $part_last) + 4;
                        unsafe { join_features(whole, offset_of!(vk::$version_type<'_>, $part_first), part, run) };
                    })*
                    let run = offset_of!(vk::$version_type<'_>, $first)..offset_of!(vk::$version_type<'_>, $last) + 4;
                    match chain.find($crate::__ash_kind!($version_type)) {
                        Some(own) => unsafe { join_features(own, run.start, whole, run) },
                        _ => unsafe { chain.push(whole) },
                    }
                )*
            }

            unsafe fn join_others(&mut self, chain: &mut $crate::__private::Chain) {
                use ::ash::vk;
                if let ::core::option::Option::Some(own) = chain.find($crate::__ash_kind!(PhysicalDeviceVulkan13Features)) {
                    let own = unsafe { &mut *own.cast::<vk::PhysicalDeviceVulkan13Features<'_>>() };
                    $($(own.$promoted_feature |= ::core::mem::take(&mut self.$promoted.$promoted_feature);)*)*
                }
                $($crate::__ash_device_features!(@join chain, self.$promoted, $promoted_type [$($promoted_feature)*]);)*
                $($crate::__ash_device_features!(@join chain, self.$extension, $extension_type [$($feature)*]);)*
            }

            /// All that `physical` supports.
            unsafe fn supported(instance: &::ash::Instance, physical: ::ash::vk::PhysicalDevice) -> Self {
                let mut all = <Self as ::core::default::Default>::default();
                let mut chain = ::ash::vk::PhysicalDeviceFeatures2::default()
                    $(.push_next(&mut all.$version))*
                    $(.push_next(&mut all.$promoted))*
                    $(.push_next(&mut all.$extension))*;
                unsafe { instance.get_physical_device_features2(physical, &mut chain) };
                all.core = chain.features;
                all
            }
        }
    };

    (@join $chain:ident, $ours:expr, $ty:ident [$($feature:ident)*]) => {
        match $chain.find($crate::__ash_kind!($ty)) {
            ::core::option::Option::Some(own) => {
                let own = unsafe { &mut *own.cast::<::ash::vk::$ty<'_>>() };
                $(own.$feature |= $ours.$feature;)*
            }
            _ if 0 $(| $ours.$feature)* != 0 => unsafe { $chain.push((&raw mut $ours).cast()) },
            _ => {}
        }
    };
}

/// The `sType` of one of ash's structs, as a number.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_kind {
    ($ty:ident) => {
        <::ash::vk::$ty<'_> as ::ash::vk::TaggedStructure>::STRUCTURE_TYPE.as_raw()
    };
}
