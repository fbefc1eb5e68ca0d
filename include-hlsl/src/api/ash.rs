//! Helpers for ash.
//!
//! Invariant: rustc checks these for every shader, so each is little more than a call into `__shared`, a
//! name for the module of `ash_shared.rs`.

/// The helpers in the module of a descriptor set.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_set {
    (resources: $resources:ty, table: $table:tt, offsets: $offsets:tt, count: $count:literal, after_bind: $after_bind:tt,
        places: $places:tt, fields: $fields:tt, heaps: $heaps:tt, arrays: [$($array:tt),*]
    ) => {
        $crate::__ash_checks!(table $table);
        $crate::__ash_set!(@layout $count $after_bind);
        $crate::__ash_set!(@resources $resources, $table, $table, $places, $fields, $heaps);
        $crate::__ash_set!(@bind $offsets);
        $($crate::__ash_set!(@range $array $table);)*
    };

    (@bind [$($count:literal)?]) => {
        /// Binds the set for every pipeline whose layout has it, and the same sets before it.
        ///
        /// # Safety
        ///
        /// As for `vkCmdBindDescriptorSets`.
        #[inline]
        pub unsafe fn bind(
            device: &::ash::Device,
            commands: ::ash::vk::CommandBuffer,
            point: ::ash::vk::PipelineBindPoint,
            layout: ::ash::vk::PipelineLayout,
            set: ::ash::vk::DescriptorSet,
            $(dynamic_offsets: [u32; $count])?
        ) {
            unsafe { __shared::bind(device, commands, point, layout, SET, set, $crate::__ash_set!(@offsets $($count dynamic_offsets)?)) }
        }
    };

    (@offsets) => { &[] };
    (@offsets $count:literal $offsets:ident) => { &$offsets };
    (@table) => { ::core::option::Option::None };
    (@table $table:expr) => { ::core::option::Option::Some($table) };

    (@range ($name:ident, $element:ty, $binding:ident) [$($table:ident)?]) => {
        /// Writes a range of the array, starting at the element `first`.
        ///
        /// # Safety
        ///
        /// As for `vkUpdateDescriptorSets`; `set` has this module's layout.
        ///
        /// # Panics
        ///
        /// If the range goes past the end of the array.
        #[inline]
        pub unsafe fn $name(
            device: &::ash::Device,
            set: ::ash::vk::DescriptorSet,
            $($table: &DescriptorTable,)?
            first: u32,
            elements: &[$element],
        ) {
            unsafe { __shared::write(device, set, $crate::__ash_set!(@table $($table)?), $binding, first, &elements) }
        }
    };

    (@layout $count:literal $after_bind:tt) => {
        #[doc(hidden)]
        pub const __LAYOUT: $crate::__private::SetLayout = $crate::__private::SetLayout { set: SET, bindings: BINDINGS, after_bind: &$after_bind };

        /// The bindings of the set's layout.
        #[must_use]
        #[inline]
        pub fn layout_bindings() -> [::ash::vk::DescriptorSetLayoutBinding<'static>; $count] {
            __shared::layout_bindings(__LAYOUT)
        }

        /// The flags of each of [`layout_bindings`]. Only unbounded arrays have any.
        #[must_use]
        #[inline]
        pub fn binding_flags() -> [::ash::vk::DescriptorBindingFlags; $count] {
            __shared::binding_flags(__LAYOUT)
        }

        /// The flags that a pool needs to hold this set.
        #[must_use]
        #[inline]
        pub fn pool_flags() -> ::ash::vk::DescriptorPoolCreateFlags {
            __shared::pool_flags(__LAYOUT)
        }

        /// The descriptors that a pool needs to hold so many of this set.
        #[must_use]
        #[inline]
        pub fn pool_sizes(sets: u32) -> [::ash::vk::DescriptorPoolSize; $count] {
            __shared::pool_sizes(__LAYOUT, sets)
        }

        /// Makes the set's layout.
        ///
        /// # Safety
        ///
        /// `device` has the shader's `REQUIREMENTS` enabled.
        ///
        /// # Errors
        ///
        /// Those of `vkCreateDescriptorSetLayout`.
        #[inline]
        pub unsafe fn create_layout(
            device: &::ash::Device,
        ) -> ::ash::prelude::VkResult<::ash::vk::DescriptorSetLayout> {
            unsafe { __shared::create_layout(device, __LAYOUT) }
        }
    };

    (@heap $this:ident, $device:ident, $set:ident, [$($table:ident)?], $binding:ident) => {
        for slot in $this.heap.at($binding) {
            unsafe { __write_slot($device, $set, $($this.$table,)? slot) };
        }
    };

    (@resources $resources:ty, $tables:tt, [$($table:ident)?], $places:tt, [$($field:ident $(.$info:ident)?),*], [$($heap:ident),*]) => {
        impl $resources {
            /// Writes every resource to `set`. A storage image must be in the layout `GENERAL`.
            ///
            /// # Safety
            ///
            /// As for `vkUpdateDescriptorSets`; `set` has this module's layout.
            ///
            /// # Panics
            ///
            /// If an unbounded array has more elements than the option `array_sizes` says.
            #[inline]
            pub unsafe fn write(&self, device: &::ash::Device, set: ::ash::vk::DescriptorSet) {
                let table = $crate::__ash_set!(@table $(self.$table as _)?);
                unsafe { __shared::write_all(device, set, table, __LAYOUT, &$places, &[$(&self.$field $(.$info())?),*]) };
                $($crate::__ash_set!(@heap self, device, set, $tables, $heap);)*
            }

            /// Allocates a set from `pool` and writes every resource to it.
            ///
            /// # Safety
            ///
            /// As for [`Self::write`]; `layout` is this module's.
            ///
            /// # Errors
            ///
            /// Those of `vkAllocateDescriptorSets`.
            #[inline]
            pub unsafe fn create_set(
                &self,
                device: &::ash::Device,
                pool: ::ash::vk::DescriptorPool,
                layout: ::ash::vk::DescriptorSetLayout,
            ) -> ::ash::prelude::VkResult<::ash::vk::DescriptorSet> {
                unsafe { __shared::create_set(self, Self::write, device, pool, layout) }
            }
        }
    };
}

/// The helpers for the `DescriptorHeap` of a set, given the classes that it holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_heap {
    ($classes:tt, [$($table:ident)?]) => {
        $crate::__ash_heap!(@slot $classes, [$($table)?]);

        /// Writes what has changed in `heap` since the last call to each of `sets`, which may be bound.
        ///
        /// # Safety
        ///
        /// As for `vkUpdateDescriptorSets`. The sets have this module's layout, and no pending command
        /// reads a slot that has changed.
        #[inline]
        #[allow(unused_parens)]
        pub unsafe fn update_heap(
            device: &::ash::Device,
            heap: &mut DescriptorHeap,
            sets: &[(::ash::vk::DescriptorSet $(, $crate::__ash_heap!(@table $table))?)],
        ) {
            for slot in heap.take_changes() {
                for &(set $(, $table)?) in sets {
                    unsafe { __write_slot(device, set, $($table,)? slot) };
                }
            }
        }
    };
    (@table $table:ident) => { &DescriptorTable };
    (@slot [$($class:ident),*], [$($table:ident)?]) => {
        #[inline]
        unsafe fn __write_slot(
            device: &::ash::Device,
            set: ::ash::vk::DescriptorSet,
            $($table: &DescriptorTable,)?
            (slot, binding, descriptor): (u32, $crate::Binding, &__Descriptor),
        ) {
            let resource: &dyn __shared::Field = match descriptor { $(__Descriptor::$class(resource) => resource,)* };
            unsafe { __shared::write(device, set, $crate::__ash_set!(@table $($table)?), binding, slot, resource) };
        }
    };
}

/// The helpers in the module of an entry point.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_entry {
    (stage: $stage:ident, name: $name:literal, words: $words:expr, key: $key:tt, spec: $spec:tt,
        constants: $constants:tt, waves: [$wave_key:tt, $sizes:tt, $wave_size:tt], vertex_buffers: $buffers:tt
    ) => {
        $crate::__ash_entry!(@module $key, $words, $name, $wave_key, $sizes, $wave_size);
        $crate::__ash_entry!(@$stage $buffers, $key, $words, $spec, $wave_key, $sizes);
    };

    (@module ($($key:ident: $key_type:ty)?), $words:expr, $name:literal,
        ($($wave_key:ident: $wave_key_type:ty)?), ($($sizes:ident)?), ($($wave_size:expr)?)
    ) => {
        /// Makes the shader module.
        ///
        /// # Safety
        ///
        /// `device` has the shader's `REQUIREMENTS` enabled.
        ///
        /// # Errors
        ///
        /// Those of `vkCreateShaderModule`.
        #[inline]
        pub unsafe fn create_module(
            device: &::ash::Device,
            $($key: $key_type)?
        ) -> ::ash::prelude::VkResult<::ash::vk::ShaderModule> {
            unsafe { __shared::create_module(device, $words) }
        }

        /// This entry point of `module`, as a stage of a pipeline.
        $(#[doc = ::core::concat!("`", ::core::stringify!($sizes), "` is the device's `minSubgroupSize..=maxSubgroupSize`.")])?
        #[must_use]
        #[inline]
        pub fn stage_info<'a>(
            module: ::ash::vk::ShaderModule,
            $($wave_key: $wave_key_type,)?
            $($sizes: ::core::ops::RangeInclusive<u32>)?
        ) -> ::ash::vk::PipelineShaderStageCreateInfo<'a> {
            $crate::__ash_entry!(@waves __shared::stage_info(module, STAGE, ::core::concat!($name, "\0")), [$($sizes)?], $($wave_size)?)
        }
    };

    (@waves $info:expr, $sizes:tt,) => { $info };
    (@waves $info:expr, [$($sizes:ident)?], $wave_size:expr) => {{
        let info = $info;
        $wave_size.map_or(info, |size| {
            let lanes = size.min;
            $(let lanes = size.choose($sizes).unwrap_or(lanes);)?
            ::ash::vk::PipelineShaderStageCreateInfo { p_next: $crate::__private::required_subgroup_size(lanes), ..info }
        })
    }};

    (@Compute [], ($($key:ident: $key_type:ty)?), $words:expr, ($($spec:ident: $spec_type:ty)?),
        ($($wave_key:ident: $wave_key_type:ty)?), ($($sizes:ident)?)
    ) => {
        /// Makes the compute pipeline.
        ///
        /// # Safety
        ///
        /// `device` has the shader's `REQUIREMENTS` enabled, and `layout` fits the shader.
        ///
        /// # Errors
        ///
        /// Those of `vkCreateShaderModule` and `vkCreateComputePipelines`.
        #[inline]
        pub unsafe fn create_pipeline(
            device: &::ash::Device,
            $($key: $key_type,)?
            layout: ::ash::vk::PipelineLayout,
            $($spec: $spec_type,)?
            $($sizes: ::core::ops::RangeInclusive<u32>)?
        ) -> ::ash::prelude::VkResult<::ash::vk::Pipeline> {
            let stage = stage_info(::ash::vk::ShaderModule::null(), $($wave_key,)? $($sizes)?);
            $(
                let bytes = $spec.to_bytes();
                let constants = <$spec_type>::info(&bytes);
                let stage = stage.specialization_info(&constants);
            )?
            unsafe { __shared::create_pipeline(device, $words, stage, layout) }
        }
    };

    (@Vertex [$((
        $slot:literal, $stride:literal, $per_instance:literal, [$(($location:literal, $offset:literal, $format:ident)),*]
    )),*], $($rest:tt)*) => {
        /// The bindings and attributes of [`VERTEX_BUFFERS`].
        #[must_use]
        #[inline]
        pub fn vertex_input_state() -> ::ash::vk::PipelineVertexInputStateCreateInfo<'static> {
            use ::ash::vk;
            const BUFFERS: &[vk::VertexInputBindingDescription] = &[$(vk::VertexInputBindingDescription {
                binding: $slot,
                stride: $stride,
                input_rate: if $per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX },
            }),*];
            const ATTRIBUTES: &[vk::VertexInputAttributeDescription] = &[$($(vk::VertexInputAttributeDescription {
                location: $location,
                binding: $slot,
                format: vk::Format::$format,
                offset: $offset,
            },)*)*];
            vk::PipelineVertexInputStateCreateInfo::default()
                .vertex_binding_descriptions(BUFFERS)
                .vertex_attribute_descriptions(ATTRIBUTES)
        }
    };

    (@$other_stage:ident $($rest:tt)*) => {};
}

/// The helpers in the module of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_program {
    (sets: $sets:tt, features: $features:tt, extensions: $extensions:tt, push_stages: $stages:tt,
        push_constants: [$($block:tt),*], constants: $constants:tt
    ) => {
        $crate::__ash_program!(@layout $sets);
        $($crate::__ash_program!(@push $block);)*
        $crate::__ash_program!(@spec $constants);
    };

    (addresses) => {
        /// The address of what a buffer holds, or of its first element.
        ///
        /// # Safety
        ///
        /// As for `vkGetBufferDeviceAddress`.
        #[must_use]
        #[inline]
        pub unsafe fn address_of<__T: $crate::Content + ?::core::marker::Sized>(
            device: &::ash::Device,
            buffer: $crate::TypedBuffer<__T, ::ash::vk::DescriptorBufferInfo>,
        ) -> $crate::Address<__T::First> {
            let info = ::ash::vk::BufferDeviceAddressInfo::default().buffer(buffer.buffer.buffer);
            $crate::Address::new(unsafe { device.get_buffer_device_address(&info) } + buffer.offset)
        }
    };

    (@layout [$($set:ident),*; $length:literal]) => {
        /// The pipeline layout, and the layout of each set. Nothing is destroyed when it is dropped.
        #[derive(Debug, Default)]
        pub struct PipelineLayout {
            /// The pipeline layout.
            pub handle: ::ash::vk::PipelineLayout,
            $(
                /// The layout of this set.
                pub $set: ::ash::vk::DescriptorSetLayout,
            )*
            /// The layout of the sets that the shader skips.
            empty: ::ash::vk::DescriptorSetLayout,
        }

        impl PipelineLayout {
            /// Makes the layouts.
            ///
            /// # Safety
            ///
            /// `device` has [`REQUIREMENTS`] enabled.
            ///
            /// # Errors
            ///
            /// Those of `vkCreateDescriptorSetLayout` and `vkCreatePipelineLayout`.
            #[inline]
            pub unsafe fn new(device: &::ash::Device) -> ::ash::prelude::VkResult<Self> {
                unsafe {
                    __shared::create_layouts(device, [$($set::__LAYOUT),*], PUSH_CONSTANTS, |handle, empty, [$($set),*]| Self { handle, empty $(, $set)* })
                }
            }

            /// Destroys the layouts.
            ///
            /// # Safety
            ///
            /// `device` made them, and they are not used or destroyed again.
            #[inline]
            pub unsafe fn destroy(&self, device: &::ash::Device) {
                unsafe { __shared::destroy_layouts(device, self.handle, self.empty, &[$(self.$set),*]) }
            }

            /// Makes a pool with room for so many copies of each set.
            ///
            /// # Safety
            ///
            /// `device` has [`REQUIREMENTS`] enabled, and `copies` is not 0.
            ///
            /// # Errors
            ///
            /// Those of `vkCreateDescriptorPool`.
            #[inline]
            pub unsafe fn create_pool(
                device: &::ash::Device,
                copies: u32,
            ) -> ::ash::prelude::VkResult<::ash::vk::DescriptorPool> {
                unsafe { __shared::create_pool(device, &[$($set::__LAYOUT),*], copies) }
            }
        }
    };

    (@push ($name:ident, $block:ty, $start:literal)) => {
        /// Records the push constants.
        ///
        /// # Safety
        ///
        /// As for `vkCmdPushConstants`; `layout` has the range [`PUSH_CONSTANTS`].
        #[inline]
        pub unsafe fn $name(
            device: &::ash::Device,
            commands: ::ash::vk::CommandBuffer,
            layout: ::ash::vk::PipelineLayout,
            values: &$block,
        ) {
            unsafe { __shared::push_constants(device, commands, layout, PUSH_CONSTANTS, $start, $crate::bytemuck::bytes_of(values)) }
        }
    };

    (@spec []) => {};
    (@spec $constants:tt) => {
        impl Spec {
            /// The specialization of a stage, from what [`Self::to_bytes`] gave.
            #[must_use]
            #[inline]
            pub fn info(bytes: &[u8]) -> ::ash::vk::SpecializationInfo<'_> {
                use ::ash::vk::SpecializationMapEntry as Entry;
                const MAP: &[Entry] = &{
                    let mut map = [Entry { constant_id: 0, offset: 0, size: 0 }; Spec::ENTRIES.len()];
                    let mut at = 0;
                    while at < map.len() {
                        let $crate::SpecEntry { id, offset, size, .. } = Spec::ENTRIES[at];
                        map[at] = Entry { constant_id: id, offset, size: size as usize };
                        at += 1;
                    }
                    map
                };
                ::ash::vk::SpecializationInfo::default().map_entries(MAP).data(bytes)
            }
        }
    };
}
