//! Helpers for vulkano.
//!
//! Invariant: all of them are safe to call: vulkano checks everything but the SPIR-V itself.

/// A `Result` with vulkano's usual error.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_result {
    ($value:ty) => {
        ::core::result::Result<$value, ::vulkano::Validated<::vulkano::VulkanError>>
    };
}

/// vulkano's names for a list of stages, and for the execution model of one.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_stages {
    ([$($stage:ident),*]) => {
        ::vulkano::shader::ShaderStages::empty() $(| $crate::__vulkano_stages!($stage).0)*
    };
    (Vertex) => { $crate::__vulkano_stages!(VERTEX, Vertex) };
    (Hull) => { $crate::__vulkano_stages!(TESSELLATION_CONTROL, TessellationControl) };
    (Domain) => { $crate::__vulkano_stages!(TESSELLATION_EVALUATION, TessellationEvaluation) };
    (Geometry) => { $crate::__vulkano_stages!(GEOMETRY, Geometry) };
    (Amplification) => { $crate::__vulkano_stages!(TASK, TaskEXT) };
    (Mesh) => { $crate::__vulkano_stages!(MESH, MeshEXT) };
    (Pixel) => { $crate::__vulkano_stages!(FRAGMENT, Fragment) };
    (Compute) => { $crate::__vulkano_stages!(COMPUTE, GLCompute) };
    (RayGeneration) => { $crate::__vulkano_stages!(RAYGEN, RayGenerationKHR) };
    (Intersection) => { $crate::__vulkano_stages!(INTERSECTION, IntersectionKHR) };
    (AnyHit) => { $crate::__vulkano_stages!(ANY_HIT, AnyHitKHR) };
    (ClosestHit) => { $crate::__vulkano_stages!(CLOSEST_HIT, ClosestHitKHR) };
    (Miss) => { $crate::__vulkano_stages!(MISS, MissKHR) };
    (Callable) => { $crate::__vulkano_stages!(CALLABLE, CallableKHR) };
    ($flag:ident, $model:ident) => {
        (::vulkano::shader::ShaderStages::$flag, ::vulkano::shader::spirv::ExecutionModel::$model)
    };
}

/// The constructor of `WriteDescriptorSet` for a kind and class of descriptor.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_write {
    (UniformBufferDynamic Buffer) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::buffer_with_range_array
    };
    (StorageBufferDynamic Buffer) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::buffer_with_range_array
    };
    ($kind:ident Buffer) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::buffer_array
    };
    ($kind:ident TexelBuffer) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::buffer_view_array
    };
    ($kind:ident Sampler) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::sampler_array
    };
    ($kind:ident Combined) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::image_view_sampler_array
    };
    ($kind:ident AccelerationStructure) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::acceleration_structure_array
    };
    ($kind:ident $image:ident) => {
        ::vulkano::descriptor_set::WriteDescriptorSet::image_view_array
    };
}

/// The helpers in the module of a descriptor set.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_set {
    (resources: $resources:ty, table: $table:tt, offsets: $offsets:tt, bindings: [$(
        ($field:ident, $binding:ident, $kind:ident, $class:ident, $shape:ident $array:tt, $after_bind:literal, $stages:tt)
    ),*]) => {
        $($crate::__vulkano_set!(@range $array $binding, $kind $class);)*

        /// The description of the set's layout.
        #[must_use]
        #[inline]
        pub fn layout_info() -> ::vulkano::descriptor_set::layout::DescriptorSetLayoutCreateInfo {
            use ::vulkano::descriptor_set::layout::*;
            let mut info = DescriptorSetLayoutCreateInfo::default();
            let kinds = [$((DescriptorType::$kind, $crate::__vulkano_stages!($stages))),*];
            for (own, (kind, stages)) in ::core::iter::zip(BINDINGS, kinds) {
                let mut binding = DescriptorSetLayoutBinding::descriptor_type(kind);
                binding.descriptor_count = own.count.get().unwrap_or(0);
                binding.stages = stages;
                if let $crate::Count::Unbounded(_) = own.count {
                    binding.binding_flags = DescriptorBindingFlags::PARTIALLY_BOUND;
                }
                info.bindings.insert(own.binding, binding);
            }
            info
        }

        impl $resources {
            /// A write for every resource.
            #[must_use]
            #[inline]
            pub fn writes(&self) -> ::std::vec::Vec<::vulkano::descriptor_set::WriteDescriptorSet> {
                let writes = [$($crate::__vulkano_set!(@write $shape self.$field, $binding, $kind $class)),*];
                ::core::iter::IntoIterator::into_iter(writes).flatten().collect()
            }

            /// Makes a set of these resources for pipelines with `layout`.
            ///
            /// # Errors
            ///
            /// Those of `DescriptorSet::new`.
            ///
            /// # Panics
            ///
            /// If `layout` has no set of this number.
            #[inline]
            pub fn create_set(
                &self,
                allocator: ::std::sync::Arc<dyn ::vulkano::descriptor_set::allocator::DescriptorSetAllocator>,
                layout: &::vulkano::pipeline::PipelineLayout,
            ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::descriptor_set::DescriptorSet>) {
                let layout = layout.set_layouts()[SET as usize].clone();
                ::vulkano::descriptor_set::DescriptorSet::new(allocator, layout, self.writes(), [])
            }
        }
    };

    // vulkano wants every element of an array that a shader uses.
    (@write heap $heap:expr, $binding:ident, $kind:ident $class:ident) => {
        ($binding.stages.bits() != 0 && $heap.at($binding).next().is_some()).then(|| {
            let all = $heap.without_holes($binding, $binding.count.get().unwrap_or(0));
            $crate::__vulkano_write!($kind $class)($binding.binding, 0, $crate::__of_class!($class all).cloned())
        })
    };
    (@write one $field:expr, $binding:ident, $kind:ident $class:ident) => {
        ::core::option::Option::Some($crate::__vulkano_write!($kind $class)($binding.binding, 0, [::core::clone::Clone::clone(&$field)]))
    };
    (@write many $field:expr, $binding:ident, $kind:ident $class:ident) => {
        (!$field.is_empty()).then(|| $crate::__vulkano_write!($kind $class)($binding.binding, 0, $field.iter().cloned()))
    };

    (@range () $($rest:tt)*) => {};
    (@range ($name:ident, $element:ty) $binding:ident, $kind:ident $class:ident) => {
        /// A write to a range of the array, starting at the element `first`.
        ///
        /// # Panics
        ///
        /// If there are no elements.
        #[must_use]
        #[inline]
        pub fn $name(first: u32, elements: &[$element]) -> ::vulkano::descriptor_set::WriteDescriptorSet {
            $crate::__vulkano_write!($kind $class)($binding.binding, first, elements.iter().cloned())
        }
    };
}

/// The helpers in the module of an entry point.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_entry {
    (stage: $stage:ident, name: $name:literal, words: $words:expr, key: $key:tt, spec: $spec:tt,
        constants: $constants:tt, waves: [$wave_key:tt, $sizes:tt, $wave_size:tt], vertex_buffers: $buffers:tt
    ) => {
        $crate::__vulkano_entry!(@module $key, $spec, $words, $stage, $wave_key, $wave_size);
        $crate::__vulkano_entry!(@$stage $buffers, $key, $spec, $wave_key);
    };

    (@module ($($key:ident: $key_type:ty)?), ($($spec:ident: $spec_type:ty)?), $words:expr, $stage:ident,
        ($($wave_key:ident: $wave_key_type:ty)?), ($($wave_size:expr)?)
    ) => {
        /// Makes the shader module.
        ///
        /// # Errors
        ///
        /// Those of `ShaderModule::new`, such as a feature that is not enabled.
        #[inline]
        pub fn create_module(
            device: &::std::sync::Arc<::vulkano::device::Device>,
            $($key: $key_type)?
        ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::shader::ShaderModule>) {
            let info = ::vulkano::shader::ShaderModuleCreateInfo::new($words);
            // SAFETY: the words are a compiler's output, and so valid SPIR-V.
            unsafe { ::vulkano::shader::ShaderModule::new(device.clone(), info) }
        }

        /// This entry point of `module`, as a stage of a pipeline.
        ///
        /// # Errors
        ///
        /// Those of `ShaderModule::specialize`.
        ///
        /// # Panics
        ///
        /// If `module` lacks this entry point.
        #[inline]
        pub fn stage_info(
            module: &::std::sync::Arc<::vulkano::shader::ShaderModule>,
            $($wave_key: $wave_key_type,)?
            $($spec: $spec_type)?
        ) -> $crate::__vulkano_result!(::vulkano::pipeline::PipelineShaderStageCreateInfo) {
            let constants = ::core::iter::empty()$(.chain($spec.constants()))?;
            let (_, model) = $crate::__vulkano_stages!($stage);
            let entry = module.specialize(constants.collect())?.entry_point_with_execution(NAME, model);
            let entry = entry.expect("the module lacks the entry point");
            let info = ::vulkano::pipeline::PipelineShaderStageCreateInfo::new(entry);
            $(
                let (mut info, device) = (info, ::vulkano::device::DeviceOwned::device(module));
                let limits = device.physical_device().properties();
                let sizes = limits.min_subgroup_size.unwrap_or(0)..=limits.max_subgroup_size.unwrap_or(0);
                // vulkano reports a size that the device lacks.
                info.required_subgroup_size = $wave_size.map(|size| size.choose(sizes).unwrap_or(size.min));
            )?
            ::core::result::Result::Ok(info)
        }
    };

    (@Compute [], ($($key:ident: $key_type:ty)?), ($($spec:ident: $spec_type:ty)?), ($($wave_key:ident: $wave_key_type:ty)?)) => {
        /// Makes the compute pipeline.
        ///
        /// # Errors
        ///
        /// Those of [`create_module`] and `ComputePipeline::new`.
        #[inline]
        pub fn create_pipeline(
            device: &::std::sync::Arc<::vulkano::device::Device>,
            $($key: $key_type,)?
            layout: &::std::sync::Arc<::vulkano::pipeline::PipelineLayout>,
            $($spec: $spec_type)?
        ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::pipeline::ComputePipeline>) {
            let stage = stage_info(&create_module(device, $($key)?)?, $($wave_key,)? $($spec)?)?;
            let info = ::vulkano::pipeline::compute::ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
            ::vulkano::pipeline::ComputePipeline::new(device.clone(), ::core::option::Option::None, info)
        }
    };

    (@Vertex [$((
        $slot:literal, $stride:literal, $per_instance:literal, [$(($location:literal, $offset:literal, $format:ident)),*]
    )),*], $($rest:tt)*) => {
        /// The bindings and attributes of [`VERTEX_BUFFERS`].
        #[must_use]
        #[inline]
        pub fn vertex_input_state() -> ::vulkano::pipeline::graphics::vertex_input::VertexInputState {
            use ::vulkano::pipeline::graphics::vertex_input::*;
            VertexInputState::new()$(
                .binding($slot, VertexInputBindingDescription {
                    stride: $stride,
                    input_rate: if $per_instance { VertexInputRate::Instance { divisor: 1 } } else { VertexInputRate::Vertex },
                    ..::core::default::Default::default()
                })
                $(.attribute($location, VertexInputAttributeDescription {
                    binding: $slot,
                    format: ::vulkano::format::Format::$format,
                    offset: $offset,
                    ..::core::default::Default::default()
                }))*
            )*
        }
    };

    (@$other_stage:ident $($rest:tt)*) => {};
}

/// The helpers in the module of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_program {
    (sets: $sets:tt, features: $features:tt, extensions: $extensions:tt, push_stages: $stages:tt,
        push_constants: [$($block:tt),*], constants: $constants:tt
    ) => {
        $crate::__vulkano_program!(@layout $sets, $stages);
        $crate::__vulkano_program!(@device $features, $extensions);
        $($crate::__vulkano_program!(@push $block);)*
        $crate::__vulkano_program!(@spec $constants);
    };

    (addresses) => {
        /// The address of what a buffer holds, or of its first element.
        ///
        /// # Errors
        ///
        /// If the buffer lacks the usage `SHADER_DEVICE_ADDRESS`.
        #[inline]
        pub fn address_of<__T: $crate::Content + ?::core::marker::Sized>(
            buffer: &::vulkano::buffer::Subbuffer<__T>,
        ) -> ::core::result::Result<$crate::Address<__T::First>, ::std::boxed::Box<::vulkano::ValidationError>> {
            buffer.device_address().map(|address| $crate::Address::new(address.get()))
        }
    };

    (@layout [$($set:ident),*; $length:literal], $push_stages:tt) => {
        /// Makes the pipeline layout, with the layout of each set.
        ///
        /// # Errors
        ///
        /// Those of `DescriptorSetLayout::new` and `PipelineLayout::new`.
        #[inline]
        pub fn create_pipeline_layout(
            device: &::std::sync::Arc<::vulkano::device::Device>,
        ) -> $crate::__vulkano_result!(::std::sync::Arc<::vulkano::pipeline::PipelineLayout>) {
            use ::vulkano::descriptor_set::layout::{DescriptorSetLayout, DescriptorSetLayoutCreateInfo};
            use ::vulkano::pipeline::layout::{PipelineLayout, PipelineLayoutCreateInfo, PushConstantRange};
            let sets: &mut [DescriptorSetLayoutCreateInfo; $length] = &mut ::core::default::Default::default();
            $(sets[$set::SET as usize] = $set::layout_info();)*
            let mut info = PipelineLayoutCreateInfo::default();
            for set in sets {
                info.set_layouts.push(DescriptorSetLayout::new(device.clone(), set.clone())?);
            }
            let stages = $crate::__vulkano_stages!($push_stages);
            let range = PUSH_CONSTANTS.map(|range| PushConstantRange { stages, offset: 0, size: range.size });
            info.push_constant_ranges.extend(range);
            PipelineLayout::new(device.clone(), info)
        }
    };

    (@device [$($feature:ident),*], [$($extension:ident),*]) => {
        /// The features of [`REQUIREMENTS`].
        #[must_use]
        pub const fn device_features() -> ::vulkano::device::DeviceFeatures {
            ::vulkano::device::DeviceFeatures { $($feature: true,)* ..::vulkano::device::DeviceFeatures::empty() }
        }

        /// The extensions of [`REQUIREMENTS`].
        #[must_use]
        pub const fn device_extensions() -> ::vulkano::device::DeviceExtensions {
            ::vulkano::device::DeviceExtensions { $($extension: true,)* ..::vulkano::device::DeviceExtensions::empty() }
        }
    };

    (@push ($name:ident, $block:ty, $start:literal)) => {
        /// Records the push constants.
        ///
        /// # Errors
        ///
        /// If `layout` lacks the range [`PUSH_CONSTANTS`].
        #[inline]
        pub fn $name<__Level>(
            commands: &mut ::vulkano::command_buffer::AutoCommandBufferBuilder<__Level>,
            layout: &::std::sync::Arc<::vulkano::pipeline::PipelineLayout>,
            values: &$block,
        ) -> ::core::result::Result<(), ::std::boxed::Box<::vulkano::ValidationError>> {
            type __Bytes = $crate::Padded<u8, { ::core::mem::size_of::<$block>() - $start }>;
            let bytes: __Bytes = *$crate::bytemuck::from_bytes(&$crate::bytemuck::bytes_of(values)[$start..]);
            commands.push_constants(layout.clone(), $start, bytes).map(|_| ())
        }
    };

    (@spec []) => {};
    (@spec [$(($id:literal, $field:ident, $class:ident)),*]) => {
        impl Spec {
            /// The values by id, for `ShaderModule::specialize`.
            #[must_use]
            #[inline]
            pub fn constants(self) -> [(u32, ::vulkano::shader::SpecializationConstant); Spec::ENTRIES.len()] {
                [$(($id, ::core::convert::Into::into($crate::__vulkano_program!(@value $class self.$field)))),*]
            }
        }
    };
    (@value half $value:expr) => { ::vulkano::half::f16::from_f32($value) };
    (@value $class:ident $value:expr) => { $value };
}
