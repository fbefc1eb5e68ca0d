//! Whole pipelines for vulkano.
//!
//! Invariant: a state that the caller gives is kept.

/// The methods of `ShaderCode`, or with `shared` the functions that those of all programs call.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_pipelines {
    (shared: $shared:tt, spec: $spec:tt, formats: (), pipelines: [$($pipeline:tt),*]) => {
        $($crate::__vulkano_pipelines!(@pipeline $shared $spec $pipeline);)*
    };

    (@stage $this:ident $device:ident ($($shared:tt)*) ($($argument:ident)*) ($entry:ident)) => {
        // SAFETY: only the compiler's output gets into the private fields.
        self::$entry::stage_info(&unsafe { $($shared)*::module($device, $this.$entry) }?, $($argument),*)?
    };
    (@stages $this:ident $device:ident $shared:tt $arguments:tt [$($entry:tt)*]) => {
        [$($crate::__vulkano_pipelines!(@stage $this $device $shared $arguments $entry)),*].into_iter().collect()
    };
    (@input Vertex ($entry:ident)) => { ::core::option::Option::Some(self::$entry::vertex_input_state()) };
    (@input Mesh $entry:tt) => { ::core::option::Option::None };

    (@pipeline $shared:tt ($($spec:ident: $spec_type:ty)?) (Compute $name:ident $entry:tt [($($key:ident: $key_type:ty)?), $($rest:tt)*])) => {
        impl ShaderCode<'_> {
            /// Makes the compute pipeline.
            ///
            /// # Errors
            ///
            /// Those of `ShaderModule::new` and `ComputePipeline::new`.
            #[inline]
            pub fn $name(
                &self,
                device: &::std::sync::Arc<::vulkano::device::Device>,
                layout: &::std::sync::Arc<::vulkano::pipeline::PipelineLayout>,
                $($spec: $spec_type)?
            ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::pipeline::ComputePipeline>) {
                $(let $key = self.__key;)?
                let stage = $crate::__vulkano_pipelines!(@stage self device $shared ($($key)? $($spec)?) $entry);
                let info = ::vulkano::pipeline::compute::ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
                ::vulkano::pipeline::ComputePipeline::new(device.clone(), ::core::option::Option::None, info)
            }
        }
    };

    (@pipeline ($($shared:tt)*) ($($spec:ident: $spec_type:ty)?) (Rays $name:ident $stages:tt [$($group:expr),*])) => {
        impl ShaderCode<'_> {
            /// Makes the ray-tracing pipeline. `info` gets the stages and groups.
            ///
            /// # Errors
            ///
            /// Those of `ShaderModule::new` and `RayTracingPipeline::new`.
            #[inline]
            pub fn $name(
                &self,
                device: &::std::sync::Arc<::vulkano::device::Device>,
                $($spec: $spec_type,)?
                mut info: ::vulkano::pipeline::ray_tracing::RayTracingPipelineCreateInfo,
            ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::pipeline::ray_tracing::RayTracingPipeline>) {
                info.stages = $crate::__vulkano_pipelines!(@stages self device ($($shared)*) ($($spec)?) $stages);
                info.groups = [$($group),*].into_iter().map($($shared)*::group).collect();
                ::vulkano::pipeline::ray_tracing::RayTracingPipeline::new(device.clone(), ::core::option::Option::None, info)
            }
        }
        $crate::__with_alloc! { $crate::__vulkano_pipelines!(@table); }
    };

    (@pipeline ($($shared:tt)*) ($($spec:ident: $spec_type:ty)?)
        ($kind:ident $name:ident [$source:tt] [$($other:tt)*] [$($pixel:tt)?] $targets:literal $patch:literal)
    ) => {
        impl ShaderCode<'_> {
            /// Makes the pipeline. `info` needs only a layout and a subpass.
            ///
            /// A state that it leaves out is: lists of triangles or patches, a dynamic viewport, no
            /// culling, the subpass's samples, depths that are written if they are less, and no blending.
            ///
            /// # Errors
            ///
            /// Those of `ShaderModule::new` and `GraphicsPipeline::new`.
            #[inline]
            pub fn $name(
                &self,
                device: &::std::sync::Arc<::vulkano::device::Device>,
                $($spec: $spec_type,)?
                mut info: ::vulkano::pipeline::graphics::GraphicsPipelineCreateInfo,
            ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::pipeline::GraphicsPipeline>) {
                info.stages = $crate::__vulkano_pipelines!(@stages self device ($($shared)*) ($($spec)?) [$source $($other)* $($pixel)?]);
                $($shared)*::complete(&mut info, $crate::__vulkano_pipelines!(@input $kind $source), $patch);
                ::vulkano::pipeline::GraphicsPipeline::new(device.clone(), ::core::option::Option::None, info)
            }
        }
    };

    (@table) => {
        impl ShaderRecords<'_> {
            /// The table of these records for `pipeline`, which is this module's.
            ///
            /// # Errors
            ///
            /// Those of `group_handles`, and `FeatureNotPresent` for a record that is too large for the device.
            #[inline]
            pub fn create_table(
                &self,
                pipeline: &::vulkano::pipeline::ray_tracing::RayTracingPipeline,
            ) -> $crate::__vulkano_result!($crate::BindingTable) {
                let (handles, own) = (pipeline.group_handles(0, Self::GROUPS)?, pipeline.device().physical_device().properties());
                let sizes = $crate::GroupSizes {
                    handle: handles.handle_size(),
                    handle_alignment: own.shader_group_handle_alignment.unwrap_or(1),
                    base_alignment: own.shader_group_base_alignment.unwrap_or(1),
                    max_stride: own.max_shader_group_stride.unwrap_or(0),
                };
                self.table(handles.data(), sizes).ok_or(::vulkano::Validated::Error(::vulkano::VulkanError::FeatureNotPresent))
            }
        }

        /// What `trace_rays` takes for the copy of `table` that is at `address`.
        ///
        /// # Panics
        ///
        /// If `address` lacks the table's alignment.
        #[must_use]
        #[inline]
        pub fn table_addresses(table: &$crate::BindingTable, address: u64) -> ::vulkano::pipeline::ray_tracing::ShaderBindingTableAddresses {
            let [raygen, miss, hit, callable] = table.regions(address).map(|it| {
                ::vulkano::StridedDeviceAddressRegion { device_address: it.address, stride: it.stride, size: it.size }
            });
            ::vulkano::pipeline::ray_tracing::ShaderBindingTableAddresses { raygen, miss, hit, callable }
        }
    };

    (shared) => {
        use ::core::default::Default;
        use ::core::option::Option::{self, None, Some};
        use ::std::sync::Arc;
        use ::vulkano::pipeline::graphics::{self, GraphicsPipelineCreateInfo, subpass::PipelineSubpassType};
        use ::vulkano::pipeline::ray_tracing::RayTracingShaderGroupCreateInfo as Group;
        use ::vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};

        pub(crate) unsafe fn module(device: &Arc<::vulkano::device::Device>, words: &[u32]) -> $crate::__vulkano_result!(Arc<ShaderModule>) {
            unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(words)) }
        }

        pub(crate) fn group([general, closest_hit_shader, any_hit_shader, intersection]: [Option<u32>; 4]) -> Group {
            match (general, intersection) {
                (Some(general_shader), _) => Group::General { general_shader },
                (_, Some(intersection_shader)) => Group::ProceduralHit { closest_hit_shader, any_hit_shader, intersection_shader },
                _ => Group::TrianglesHit { closest_hit_shader, any_hit_shader },
            }
        }

        /// `patch` is 0 without tessellation, and a mesh shader has no `input`.
        pub(crate) fn complete(info: &mut GraphicsPipelineCreateInfo, input: Option<graphics::vertex_input::VertexInputState>, patch: u32) {
            use graphics::input_assembly::{InputAssemblyState, PrimitiveTopology};
            if let Some(input) = input {
                let topology = if patch == 0 { PrimitiveTopology::TriangleList } else { PrimitiveTopology::PatchList };
                info.vertex_input_state.get_or_insert(input);
                info.input_assembly_state.get_or_insert(InputAssemblyState { topology, ..Default::default() });
            }
            if patch != 0 {
                let state = graphics::tessellation::TessellationState { patch_control_points: patch, ..Default::default() };
                info.tessellation_state.get_or_insert(state);
            }
            if !info.rasterization_state.get_or_insert_default().rasterizer_discard_enable {
                complete_pixels(info);
            }
        }

        fn complete_pixels(info: &mut GraphicsPipelineCreateInfo) {
            use graphics::depth_stencil::{DepthState, DepthStencilState};
            let (colors, has_depth, samples) = match &info.subpass {
                Some(PipelineSubpassType::BeginRenderPass(it)) => {
                    (it.num_color_attachments(), it.subpass_desc().depth_stencil_attachment.is_some(), it.num_samples())
                }
                Some(PipelineSubpassType::BeginRendering(it)) => {
                    (it.color_attachment_formats.len() as u32, it.depth_attachment_format.is_some(), None)
                }
                None => return,
            };
            if info.viewport_state.is_none() {
                info.viewport_state = Some(Default::default());
                info.dynamic_state.insert(::vulkano::pipeline::DynamicState::Viewport);
            }
            let rasterization_samples = samples.unwrap_or(::vulkano::image::SampleCount::Sample1);
            info.multisample_state.get_or_insert(graphics::multisample::MultisampleState { rasterization_samples, ..Default::default() });
            if has_depth {
                info.depth_stencil_state.get_or_insert(DepthStencilState { depth: Some(DepthState::simple()), ..Default::default() });
            }
            if colors > 0 {
                info.color_blend_state.get_or_insert(graphics::color_blend::ColorBlendState::with_attachment_states(colors, Default::default()));
            }
        }
    };
}
