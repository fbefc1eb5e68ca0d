//! Whole pipelines for ash.
//!
//! Invariant: a state that the caller gives is kept, and no shader module outlives the call.

/// The methods of `ShaderCode`, or with `shared` the functions that those of all programs call.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_pipelines {
    (shared: $shared:tt, spec: $spec:tt, formats: (), pipelines: [$($pipeline:tt),*]) => {
        $($crate::__ash_pipelines!(@pipeline $shared $spec $pipeline);)*
    };

    // The words, and all else about the stages.
    (@stages $this:ident [$(($entry:ident))*]) => {
        &[$(($this.$entry, self::$entry::stage_info(::ash::vk::ShaderModule::null()))),*]
    };
    (@spec) => { ::core::option::Option::None };
    (@spec $spec:ident) => { ::core::option::Option::Some(&Spec::info(&$spec.to_bytes())) };
    (@input Vertex ($entry:ident)) => { ::core::option::Option::Some(self::$entry::vertex_input_state()) };
    (@input Mesh $entry:tt) => { ::core::option::Option::None };

    (@pipeline ($($shared:tt)*) ($($spec:ident: $spec_type:ty)?)
        (Compute $name:ident ($entry:ident) [($($key:ident: $key_type:ty)?), ($($sizes:ident)?), $size:tt])
    ) => {
        impl ShaderCode<'_> {
            /// Makes the compute pipeline.
            ///
            /// # Safety
            ///
            /// `device` has [`REQUIREMENTS`] enabled, and `layout` fits the shader.
            ///
            /// # Errors
            ///
            /// Those of `vkCreateShaderModule` and `vkCreateComputePipelines`.
            #[inline]
            pub unsafe fn $name(
                &self,
                device: &::ash::Device,
                layout: ::ash::vk::PipelineLayout,
                $($spec: $spec_type,)?
                $($sizes: ::core::ops::RangeInclusive<u32>)?
            ) -> ::ash::prelude::VkResult<::ash::vk::Pipeline> {
                $(let $key = self.__key;)?
                let stage = self::$entry::stage_info(::ash::vk::ShaderModule::null(), $($key,)? $($sizes)?);
                unsafe { $($shared)*::compute(device, (self.$entry, stage), $crate::__ash_pipelines!(@spec $($spec)?), layout) }
            }
        }
    };

    (@pipeline ($($shared:tt)*) ($($spec:ident: $spec_type:ty)?)
        (Rays $name:ident $stages:tt [$($group:expr),*])
    ) => {
        impl ShaderCode<'_> {
            /// Makes the ray-tracing pipeline. `info` gets the stages, groups and layout, and a depth of at least 1.
            ///
            /// # Safety
            ///
            /// `device` has [`REQUIREMENTS`] enabled, `api` is its own, and `layout` fits the shaders.
            ///
            /// # Errors
            ///
            /// Those of `vkCreateShaderModule` and `vkCreateRayTracingPipelinesKHR`.
            #[inline]
            pub unsafe fn $name(
                &self,
                device: &::ash::Device,
                api: &::ash::khr::ray_tracing_pipeline::Device,
                layout: ::ash::vk::PipelineLayout,
                $($spec: $spec_type,)?
                info: ::ash::vk::RayTracingPipelineCreateInfoKHR<'_>,
            ) -> ::ash::prelude::VkResult<::ash::vk::Pipeline> {
                let (stages, groups) = ($crate::__ash_pipelines!(@stages self $stages), &[$($group),*]);
                unsafe { $($shared)*::rays(device, api, stages, $crate::__ash_pipelines!(@spec $($spec)?), groups, info.layout(layout)) }
            }
        }
        $crate::__with_alloc! { $crate::__ash_pipelines!(@table); }
    };

    (@pipeline ($($shared:tt)*) ($($spec:ident: $spec_type:ty)?)
        ($kind:ident $name:ident [$source:tt] [$($other:tt)*] [$($pixel:tt)?] $targets:literal $patch:literal)
    ) => {
        impl ShaderCode<'_> {
            /// Makes the pipeline. `info` needs only a render pass or a `PipelineRenderingCreateInfo`.
            ///
            /// A state that it leaves out is: lists of triangles or patches, a dynamic viewport and scissor,
            /// no culling, one sample, depths that are written if they are less, and no blending.
            ///
            /// # Safety
            ///
            /// As for `vkCreateGraphicsPipelines`; `device` has [`REQUIREMENTS`] enabled.
            ///
            /// # Errors
            ///
            /// Those of `vkCreateShaderModule` and `vkCreateGraphicsPipelines`.
            #[inline]
            pub unsafe fn $name(
                &self,
                device: &::ash::Device,
                layout: ::ash::vk::PipelineLayout,
                $($spec: $spec_type,)?
                info: ::ash::vk::GraphicsPipelineCreateInfo<'_>,
            ) -> ::ash::prelude::VkResult<::ash::vk::Pipeline> {
                let stages = $crate::__ash_pipelines!(@stages self [$source $($other)* $($pixel)?]);
                let shape = ($crate::__ash_pipelines!(@input $kind $source), $targets, $patch);
                unsafe { $($shared)*::graphics(device, stages, $crate::__ash_pipelines!(@spec $($spec)?), shape, info.layout(layout)) }
            }
        }
    };

    (@table) => {
        impl ShaderRecords<'_> {
            /// The table of these records for `pipeline`.
            ///
            /// # Safety
            ///
            /// `pipeline` is this module's, and was made by `api` on a device of `physical`.
            ///
            /// # Errors
            ///
            /// Those of `vkGetRayTracingShaderGroupHandlesKHR`, and `ERROR_FEATURE_NOT_PRESENT` for a
            /// record that is too large for the device.
            #[inline]
            pub unsafe fn create_table(
                &self,
                instance: &::ash::Instance,
                physical: ::ash::vk::PhysicalDevice,
                api: &::ash::khr::ray_tracing_pipeline::Device,
                pipeline: ::ash::vk::Pipeline,
            ) -> ::ash::prelude::VkResult<$crate::BindingTable> {
                use ::ash::vk;
                let mut own = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
                let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut own);
                unsafe { instance.get_physical_device_properties2(physical, &mut all) };
                let sizes = $crate::GroupSizes {
                    handle: own.shader_group_handle_size,
                    handle_alignment: own.shader_group_handle_alignment,
                    base_alignment: own.shader_group_base_alignment,
                    max_stride: own.max_shader_group_stride,
                };
                let bytes = (Self::GROUPS * sizes.handle) as usize;
                let handles = unsafe { api.get_ray_tracing_shader_group_handles(pipeline, 0, Self::GROUPS, bytes) }?;
                self.table(&handles, sizes).ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)
            }
        }

        /// Records a launch of so many rays, with the copy of `table` that is at `address`.
        ///
        /// # Safety
        ///
        /// As for `vkCmdTraceRaysKHR`.
        ///
        /// # Panics
        ///
        /// If `address` lacks the table's alignment.
        #[inline]
        pub unsafe fn trace_rays(
            api: &::ash::khr::ray_tracing_pipeline::Device,
            commands: ::ash::vk::CommandBuffer,
            table: &$crate::BindingTable,
            address: ::ash::vk::DeviceAddress,
            [width, height, depth]: [u32; 3],
        ) {
            let [start, miss, hit, callable] = table.regions(address).map(|it| {
                ::ash::vk::StridedDeviceAddressRegionKHR { device_address: it.address, stride: it.stride, size: it.size }
            });
            unsafe { api.cmd_trace_rays(commands, &start, &miss, &hit, &callable, width, height, depth) };
        }
    };

    (shared) => {
        extern crate alloc;
        use ::ash::{prelude::VkResult, vk};
        use ::core::option::Option::{self, None, Some};
        use alloc::vec::Vec;

        type Stage<'a> = (&'a [u32], vk::PipelineShaderStageCreateInfo<'a>);
        type Made = ::core::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

        /// Gives each stage its module for as long as `make` runs.
        unsafe fn with_modules(
            device: &::ash::Device,
            stages: &[Stage<'_>],
            spec: Option<&vk::SpecializationInfo<'_>>,
            make: &dyn Fn(&[vk::PipelineShaderStageCreateInfo<'_>]) -> Made,
        ) -> VkResult<vk::Pipeline> {
            let mut infos = Vec::new();
            let modules: VkResult<()> = stages.iter().try_for_each(|&(words, info)| {
                let module = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) }?;
                infos.push(spec.map_or(info, |spec| info.specialization_info(spec)).module(module));
                ::core::result::Result::Ok(())
            });
            let made = modules.and_then(|()| make(&infos).map(|pipelines| pipelines[0]).map_err(|failure| failure.1));
            for info in infos {
                unsafe { device.destroy_shader_module(info.module, None) };
            }
            made
        }

        pub(crate) unsafe fn compute(
            device: &::ash::Device,
            stage: Stage<'_>,
            spec: Option<&vk::SpecializationInfo<'_>>,
            layout: vk::PipelineLayout,
        ) -> VkResult<vk::Pipeline> {
            let info = vk::ComputePipelineCreateInfo::default().layout(layout);
            unsafe {
                with_modules(device, &[stage], spec, &|stages| {
                    device.create_compute_pipelines(vk::PipelineCache::null(), &[info.stage(stages[0])], None)
                })
            }
        }

        /// A group is the places of its general, closest-hit, any-hit and intersection shader.
        pub(crate) unsafe fn rays(
            device: &::ash::Device,
            api: &::ash::khr::ray_tracing_pipeline::Device,
            stages: &[Stage<'_>],
            spec: Option<&vk::SpecializationInfo<'_>>,
            groups: &[[Option<u32>; 4]],
            info: vk::RayTracingPipelineCreateInfoKHR<'_>,
        ) -> VkResult<vk::Pipeline> {
            let describe = |group: &[Option<u32>; 4]| {
                let [general, closest, any, intersection] = group.map(|place| place.unwrap_or(vk::SHADER_UNUSED_KHR));
                let info = vk::RayTracingShaderGroupCreateInfoKHR::default().ty(match group {
                    [Some(_), ..] => vk::RayTracingShaderGroupTypeKHR::GENERAL,
                    [.., Some(_)] => vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP,
                    _ => vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP,
                });
                info.general_shader(general).closest_hit_shader(closest).any_hit_shader(any).intersection_shader(intersection)
            };
            let groups: Vec<_> = groups.iter().map(describe).collect();
            let info = info.groups(&groups).max_pipeline_ray_recursion_depth(info.max_pipeline_ray_recursion_depth.max(1));
            let (now, cache) = (vk::DeferredOperationKHR::null(), vk::PipelineCache::null());
            unsafe { with_modules(device, stages, spec, &|stages| api.create_ray_tracing_pipelines(now, cache, &[info.stages(stages)], None)) }
        }

        /// The colour attachments of a pipeline without a render pass.
        unsafe fn attachments(info: &vk::GraphicsPipelineCreateInfo<'_>) -> u32 {
            let first = Some(info.p_next.cast::<vk::BaseInStructure<'_>>()).filter(|it| !it.is_null());
            let mut chain = ::core::iter::successors(first, |&it| Some(unsafe { (*it).p_next }).filter(|it| !it.is_null()));
            let rendering = chain.find(|&it| unsafe { (*it).s_type } == vk::StructureType::PIPELINE_RENDERING_CREATE_INFO);
            rendering.map_or(0, |it| unsafe { (*it.cast::<vk::PipelineRenderingCreateInfo<'_>>()).color_attachment_count })
        }

        /// `patch` is 0 without tessellation, and a mesh shader has no `input`.
        pub(crate) unsafe fn graphics(
            device: &::ash::Device,
            stages: &[Stage<'_>],
            spec: Option<&vk::SpecializationInfo<'_>>,
            (input, targets, patch): (Option<vk::PipelineVertexInputStateCreateInfo<'_>>, u32, u32),
            info: vk::GraphicsPipelineCreateInfo<'_>,
        ) -> VkResult<vk::Pipeline> {
            fn or_default<T>(state: &mut *const T, default: &T) {
                if state.is_null() {
                    *state = default;
                }
            }
            let topology = if patch == 0 { vk::PrimitiveTopology::TRIANGLE_LIST } else { vk::PrimitiveTopology::PATCH_LIST };
            let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
            let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(patch);
            let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
            let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
            let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
            let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_compare_op(vk::CompareOp::LESS);
            let depth = depth.depth_test_enable(true).depth_write_enable(true);
            let count = if info.render_pass == vk::RenderPass::null() { unsafe { attachments(&info) } } else { targets };
            let opaque = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
            let colors = alloc::vec![opaque; count as usize];
            let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&colors);
            let states = unsafe { dynamic_states(&info) };
            let dynamic = unsafe { info.p_dynamic_state.as_ref() }.copied().unwrap_or_default().dynamic_states(&states);

            let mut info: vk::GraphicsPipelineCreateInfo<'_> = info;
            if let Some(input) = &input {
                or_default(&mut info.p_vertex_input_state, input);
                or_default(&mut info.p_input_assembly_state, &assembly);
            }
            if patch != 0 {
                or_default(&mut info.p_tessellation_state, &tessellation);
            }
            if !states.contains(&vk::DynamicState::VIEWPORT_WITH_COUNT) {
                or_default(&mut info.p_viewport_state, &viewport);
            }
            or_default(&mut info.p_rasterization_state, &raster);
            or_default(&mut info.p_multisample_state, &samples);
            or_default(&mut info.p_depth_stencil_state, &depth);
            or_default(&mut info.p_color_blend_state, &blend);
            info.p_dynamic_state = &raw const dynamic;
            unsafe {
                with_modules(device, stages, spec, &|stages| {
                    device.create_graphics_pipelines(vk::PipelineCache::null(), &[info.stages(stages)], None)
                })
            }
        }

        /// Those of `info`, and the viewport and the scissor if it says nothing about them.
        unsafe fn dynamic_states(info: &vk::GraphicsPipelineCreateInfo<'_>) -> Vec<vk::DynamicState> {
            use vk::DynamicState as State;
            let given = unsafe { info.p_dynamic_state.as_ref() }.filter(|it| it.dynamic_state_count > 0);
            let given = given.map(|it| unsafe { ::core::slice::from_raw_parts(it.p_dynamic_states, it.dynamic_state_count as usize) });
            let mut states = given.unwrap_or_default().to_vec();
            for pair in [[State::VIEWPORT, State::VIEWPORT_WITH_COUNT], [State::SCISSOR, State::SCISSOR_WITH_COUNT]] {
                if info.p_viewport_state.is_null() && !pair.iter().any(|state| states.contains(state)) {
                    states.push(pair[0]);
                }
            }
            states
        }
    };
}
