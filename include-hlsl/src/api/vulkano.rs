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

/// A set of stages, from their names.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_stages {
    ([$($stage:ident)*]) => {
        ::vulkano::shader::ShaderStages::empty() $(| ::vulkano::shader::ShaderStages::$stage)*
    };
}

/// The helpers in the module of a descriptor set.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_set {
    (fn $name:ident($binding:ident, $how:ident, $element:ty)) => {
        /// A write to a range of the array, starting at the element `first`.
        ///
        /// # Panics
        ///
        /// If there are no elements.
        #[must_use]
        #[inline]
        pub fn $name(first: u32, elements: &[$element]) -> ::vulkano::descriptor_set::WriteDescriptorSet {
            ::vulkano::descriptor_set::WriteDescriptorSet::$how($binding.binding, first, elements.iter().cloned())
        }
    };

    ($resources:ty, [$(($field:ident, $binding:ident, $shape:ident $how:ident, $kind:ident, $stages:tt))*]) => {
        /// The description of the set's layout.
        #[must_use]
        #[inline]
        pub fn layout_info() -> ::vulkano::descriptor_set::layout::DescriptorSetLayoutCreateInfo {
            use ::vulkano::descriptor_set::layout::*;
            let mut info = DescriptorSetLayoutCreateInfo::default();
            $(
                let mut binding = DescriptorSetLayoutBinding::descriptor_type(DescriptorType::$kind);
                binding.descriptor_count = $binding.count.get().unwrap_or(0);
                binding.stages = $crate::__vulkano_stages!($stages);
                if let $crate::Count::Unbounded(_) = $binding.count {
                    binding.binding_flags = DescriptorBindingFlags::PARTIALLY_BOUND;
                }
                info.bindings.insert($binding.binding, binding);
            )*
            info
        }

        impl $resources {
            /// A write for every resource.
            #[must_use]
            #[inline]
            pub fn writes(&self) -> ::std::vec::Vec<::vulkano::descriptor_set::WriteDescriptorSet> {
                let mut writes = ::std::vec::Vec::new();
                $(
                    let elements = $crate::__elements!($shape self.$field);
                    if !elements.is_empty() {
                        let elements = elements.iter().cloned();
                        writes.push(::vulkano::descriptor_set::WriteDescriptorSet::$how($binding.binding, 0, elements));
                    }
                )*
                writes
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
}

/// The helpers in the module of an entry point.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_entry {
    (module($($key:ident: $key_type:ty)?), ($($spec:ident: $spec_type:ty)?), $words:expr, $model:ident,
        ($($wave_key:ident: $wave_key_type:ty)?), [$($wave_size:expr)?]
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
            let model = ::vulkano::shader::spirv::ExecutionModel::$model;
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

    (compute($($key:ident: $key_type:ty)?), ($($spec:ident: $spec_type:ty)?), ($($wave_key:ident: $wave_key_type:ty)?)) => {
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

    (vertex($($slot:literal: $stride:literal, $per_instance:literal => [
        $(($location:literal, $offset:literal, $format:ident))*
    ])*)) => {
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
}

/// The helpers in the module of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkano_program {
    ([$($set:ident)*; $length:literal], $push_stages:tt) => {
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

    (device([$($feature:ident)*], [$($extension:ident)*])) => {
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

    (fn $name:ident($block:ty, $start:literal)) => {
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

    (impl Spec $count:literal [$(($id:literal, $field:ident, $convert:path))*]) => {
        impl Spec {
            /// The values by id, for `ShaderModule::specialize`.
            #[must_use]
            #[inline]
            pub fn constants(self) -> [(u32, ::vulkano::shader::SpecializationConstant); $count] {
                [$(($id, ::core::convert::Into::into($convert(self.$field)))),*]
            }
        }
    };
}
