//! Helpers for ash.
//!
//! Invariant: a function that fails has destroyed what it made.

/// The helpers in the module of a descriptor set.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_set {
    (resources: $resources:ty, table: $table:tt, offsets: $offsets:tt, bindings: [$(
        ($field:ident, $binding:ident, $kind:ident, $class:ident, $shape:ident $array:tt, $after_bind:literal, $stages:tt)
    ),*]) => {
        $crate::__ash_checks!(table $table);
        $crate::__ash_set!(@layout [$($after_bind),*]);
        $crate::__ash_set!(@resources $resources, $table, [$(($field, $binding, $shape $class))*]);
        $crate::__ash_set!(@bind $offsets);
        $($crate::__ash_set!(@range $array $binding, $class, $table);)*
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
            let offsets: &[&[u32]] = &[$(&dynamic_offsets as &[u32; $count],)? &[]];
            unsafe { device.cmd_bind_descriptor_sets(commands, point, layout, SET, &[set], offsets[0]) };
        }
    };

    (@range () $($rest:tt)*) => {};
    (@range ($name:ident, $element:ty) $binding:ident, $how:ident, [$($table:ident)?]) => {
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
            $crate::__ash_write!(device, set, $binding, first, $how, elements);
            $crate::__ash_checks!(@note [$($table)?] $binding, first, $how, elements);
        }
    };

    (@layout $after_bind:tt) => {
        const __AFTER_BIND: [bool; BINDINGS.len()] = $after_bind;

        /// The bindings of the set's layout.
        #[must_use]
        #[inline]
        pub fn layout_bindings() -> [::ash::vk::DescriptorSetLayoutBinding<'static>; BINDINGS.len()] {
            ::core::array::from_fn(|at| {
                let binding = BINDINGS[at];
                ::ash::vk::DescriptorSetLayoutBinding::default()
                    .binding(binding.binding)
                    .descriptor_type(::ash::vk::DescriptorType::from_raw(binding.kind as i32))
                    .descriptor_count(binding.count.get().unwrap_or(0))
                    .stage_flags(::ash::vk::ShaderStageFlags::from_raw(binding.stages.bits()))
            })
        }

        /// The flags of each of [`layout_bindings`]. Only unbounded arrays have any.
        #[must_use]
        #[inline]
        pub fn binding_flags() -> [::ash::vk::DescriptorBindingFlags; BINDINGS.len()] {
            use ::ash::vk::DescriptorBindingFlags as Flags;
            let while_unused = Flags::PARTIALLY_BOUND | Flags::UPDATE_UNUSED_WHILE_PENDING;
            ::core::array::from_fn(|at| match (BINDINGS[at].count, __AFTER_BIND[at]) {
                (_, true) => while_unused | Flags::UPDATE_AFTER_BIND,
                _ if !BINDINGS[at].heap_kinds.is_empty() => while_unused,
                ($crate::Count::Unbounded(_), false) => Flags::PARTIALLY_BOUND,
                _ => Flags::empty(),
            })
        }

        /// The flags that a pool needs to hold this set.
        #[must_use]
        #[inline]
        pub fn pool_flags() -> ::ash::vk::DescriptorPoolCreateFlags {
            if __AFTER_BIND.contains(&true) {
                ::ash::vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND
            } else {
                ::ash::vk::DescriptorPoolCreateFlags::empty()
            }
        }

        /// The descriptors that a pool needs to hold so many of this set.
        #[must_use]
        #[inline]
        pub fn pool_sizes(sets: u32) -> [::ash::vk::DescriptorPoolSize; BINDINGS.len()] {
            layout_bindings().map(|binding| ::ash::vk::DescriptorPoolSize {
                ty: binding.descriptor_type,
                descriptor_count: binding.descriptor_count * sets,
            })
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
            use ::ash::vk;
            let (bindings, flags) = (layout_bindings(), binding_flags());
            let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let mut more = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
            if flags.iter().any(|flags| !flags.is_empty()) {
                info = info.push_next(&mut more);
            }
            let is_mutable = |binding: &$crate::Binding| binding.kind == $crate::BindingKind::Mutable;
            let lists: [_; BINDINGS.len()] = ::core::array::from_fn(|at| {
                let kinds = if is_mutable(&BINDINGS[at]) { BINDINGS[at].heap_kinds } else { &[] };
                // A `BindingKind` has the bytes of its `VkDescriptorType`.
                let (descriptor_type_count, p_descriptor_types) = (kinds.len() as u32, kinds.as_ptr().cast());
                vk::MutableDescriptorTypeListEXT { descriptor_type_count, p_descriptor_types, ..::core::default::Default::default() }
            });
            let mut mutable = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
            if BINDINGS.iter().any(is_mutable) {
                info = info.push_next(&mut mutable);
            }
            if !pool_flags().is_empty() {
                info.flags = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
            }
            unsafe { device.create_descriptor_set_layout(&info, ::core::option::Option::None) }
        }
    };

    (@write heap $this:ident.$field:ident, $device:ident, $set:ident, [$($table:ident)?], $binding:ident, $how:ident) => {
        $this.$field.at($binding).for_each(|slot| unsafe { __write_slot($device, $set, $($this.$table,)? slot) })
    };
    (@write $shape:ident $this:ident.$field:ident, $device:ident, $set:ident, $table:tt, $binding:ident, $how:ident) => {
        $crate::__ash_write!($device, $set, $binding, 0, $how, $crate::__elements!($shape $this.$field));
        $crate::__ash_checks!(@note $this $table $binding, 0, $how, $crate::__elements!($shape $this.$field));
    };

    (@resources $resources:ty, $table:tt, [$(($field:ident, $binding:ident, $shape:ident $how:ident))*]) => {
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
                $($crate::__ash_set!(@write $shape self.$field, device, set, $table, $binding, $how);)*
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
                let info = ::ash::vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(::core::slice::from_ref(&layout));
                let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];
                unsafe { self.write(device, set) };
                ::core::result::Result::Ok(set)
            }
        }
    };
}

/// The helpers for the `DescriptorHeap` of a set, given the classes that it holds.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_heap {
    ($classes:tt, [$($table:ident)?]) => {
        $crate::__ash_heap!(@slot $classes, [$($table)?], ($($table: &DescriptorTable,)?));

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
    (@slot [$($class:ident),*], $table:tt, ($($parameter:tt)*)) => {
        unsafe fn __write_slot(
            device: &::ash::Device,
            set: ::ash::vk::DescriptorSet,
            $($parameter)*
            (slot, binding, descriptor): (u32, $crate::Binding, &__Descriptor),
        ) {
            match descriptor {$(
                __Descriptor::$class(resource) => {
                    $crate::__ash_write!(device, set, binding, slot, $class, ::core::slice::from_ref(resource));
                    $crate::__ash_checks!(@note $table binding, slot, $class, ::core::slice::from_ref(resource));
                }
            )*}
        }
    };
}

/// Writes a slice of resources to a binding.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_write {
    ($device:ident, $set:ident, $binding:ident, $first:expr, $how:ident, $elements:expr) => {{
        let (first, elements): (u32, &[_]) = ($first, $elements);
        let room = $binding.count.get().unwrap_or(0).saturating_sub(first) as usize;
        ::core::assert!(elements.len() <= room, "too many descriptors for `{}`", $binding.name);
        let write = ::ash::vk::WriteDescriptorSet::default()
            .dst_set($set)
            .dst_binding($binding.binding)
            .dst_array_element(first)
            .descriptor_count(elements.len() as u32)
            .descriptor_type(::ash::vk::DescriptorType::from_raw($binding.kind as i32));
        let submit = |write: ::ash::vk::WriteDescriptorSet<'_>| unsafe {
            $device.update_descriptor_sets(&[write], &[]);
        };
        if !elements.is_empty() {
            $crate::__ash_write!(@$how submit, write, elements);
        }
    }};
    (@Buffer $submit:ident, $write:ident, $elements:ident) => {
        $submit($write.buffer_info($elements))
    };
    (@TypedBuffer $submit:ident, $write:ident, $elements:ident) => {
        $submit($write.buffer_info($crate::TypedBuffer::buffers($elements)))
    };
    (@TexelBuffer $submit:ident, $write:ident, $elements:ident) => {
        $submit($write.texel_buffer_view($elements))
    };
    (@AccelerationStructure $submit:ident, $write:ident, $elements:ident) => {{
        let structures = ::ash::vk::WriteDescriptorSetAccelerationStructureKHR::default();
        $submit($write.push_next(&mut structures.acceleration_structures($elements)))
    }};
    (@$how:ident $submit:ident, $write:ident, $elements:ident) => {{
        extern crate alloc;
        let infos = $elements.iter().map(|&element| $crate::__ash_write!(@info $how element));
        $submit($write.image_info(&infos.collect::<alloc::vec::Vec<_>>()))
    }};
    (@info Sampler $sampler:ident) => {
        ::ash::vk::DescriptorImageInfo::default().sampler($sampler)
    };
    (@info StorageImage $view:ident) => {
        ::ash::vk::DescriptorImageInfo::default().image_view($view).image_layout(::ash::vk::ImageLayout::GENERAL)
    };
    (@info Image $image:ident) => {
        ::ash::vk::DescriptorImageInfo::default().image_view($image.0).image_layout($image.1)
    };
    (@info Combined $image:ident) => {
        $crate::__ash_write!(@info Image $image).sampler($image.2)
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
        $crate::__ash_entry!(@$stage $buffers, $key, $spec, $wave_key, $sizes);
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
            let info = ::ash::vk::ShaderModuleCreateInfo::default().code($words);
            unsafe { device.create_shader_module(&info, ::core::option::Option::None) }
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
            let info = ::ash::vk::PipelineShaderStageCreateInfo::default()
                .stage(::ash::vk::ShaderStageFlags::from_raw(STAGE.bit()))
                .module(module)
                .name($crate::__private::c_str(::core::concat!($name, "\0")));
            $crate::__ash_entry!(@waves info, [$($sizes)?], $($wave_size)?)
        }
    };

    (@waves $info:ident, $sizes:tt,) => { $info };
    (@waves $info:ident, [$($sizes:ident)?], $wave_size:expr) => {
        $wave_size.map_or($info, |size| {
            let lanes = size.min;
            $(let lanes = size.choose($sizes).unwrap_or(lanes);)?
            ::ash::vk::PipelineShaderStageCreateInfo { p_next: $crate::__private::required_subgroup_size(lanes), ..$info }
        })
    };

    (@Compute [], ($($key:ident: $key_type:ty)?), ($($spec:ident: $spec_type:ty)?),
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
            use ::core::option::Option::None;
            let module = unsafe { create_module(device, $($key)?) }?;
            let stage = stage_info(module, $($wave_key,)? $($sizes)?);
            $(
                let bytes = $spec.to_bytes();
                let constants = <$spec_type>::info(&bytes);
                let stage = stage.specialization_info(&constants);
            )?
            let info = ::ash::vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let made = unsafe { device.create_compute_pipelines(::ash::vk::PipelineCache::null(), &[info], None) };
            unsafe { device.destroy_shader_module(module, None) };
            made.map(|pipelines| pipelines[0]).map_err(|failure| failure.1)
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
                let mut layout = <Self as ::core::default::Default>::default();
                let made = unsafe { layout.fill(device) };
                if made.is_err() {
                    unsafe { layout.destroy(device) };
                }
                made.map(|()| layout)
            }

            #[inline]
            unsafe fn fill(&mut self, device: &::ash::Device) -> ::ash::prelude::VkResult<()> {
                use ::ash::vk;
                use ::core::option::Option::None;
                let empty = vk::DescriptorSetLayoutCreateInfo::default();
                self.empty = unsafe { device.create_descriptor_set_layout(&empty, None) }?;
                let sets = &mut [self.empty; $length];
                $(
                    self.$set = unsafe { $set::create_layout(device) }?;
                    sets[$set::SET as usize] = self.$set;
                )*
                let range = PUSH_CONSTANTS.map(|range| vk::PushConstantRange {
                    stage_flags: vk::ShaderStageFlags::from_raw(range.stages.bits()),
                    offset: 0,
                    size: range.size,
                });
                let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(range.as_slice());
                self.handle = unsafe { device.create_pipeline_layout(&info, None) }?;
                ::core::result::Result::Ok(())
            }

            /// Destroys the layouts.
            ///
            /// # Safety
            ///
            /// `device` made them, and they are not used or destroyed again.
            #[inline]
            pub unsafe fn destroy(&self, device: &::ash::Device) {
                use ::core::option::Option::None;
                unsafe { device.destroy_pipeline_layout(self.handle, None) };
                for set in [self.empty $(, self.$set)*] {
                    unsafe { device.destroy_descriptor_set_layout(set, None) };
                }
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
                let sizes: &[&[::ash::vk::DescriptorPoolSize]] = &[$(&$set::pool_sizes(copies)),*];
                let (sets, sizes) = (sizes.len().max(1) as u32, sizes.concat());
                let info = ::ash::vk::DescriptorPoolCreateInfo::default()
                    .flags(::ash::vk::DescriptorPoolCreateFlags::empty() $(| $set::pool_flags())*)
                    .max_sets(sets * copies)
                    .pool_sizes(&sizes);
                unsafe { device.create_descriptor_pool(&info, ::core::option::Option::None) }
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
            let stages = PUSH_CONSTANTS.map_or(0, |range| range.stages.bits());
            let stages = ::ash::vk::ShaderStageFlags::from_raw(stages);
            let bytes = &$crate::bytemuck::bytes_of(values)[$start..];
            unsafe { device.cmd_push_constants(commands, layout, stages, $start, bytes) };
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
