//! What the helpers for ash do, once for all shaders that are generated together.
//!
//! Invariant: a function that fails has destroyed what it made. Nothing here names a shader's items.

use crate::Binding;

/// What a set's layout is made from.
#[derive(Clone, Copy)]
pub struct SetLayout {
    /// The set's number.
    pub set: u32,
    /// All of them.
    pub bindings: &'static [Binding],
    /// The numbers of those that may be written after the set is bound, in order.
    pub after_bind: &'static [u32],
}

/// The contents of the module that the helpers of sets, entry points and programs call.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_layouts {
    (shared) => {
        extern crate alloc;
        use $crate::{Binding, BindingKind, Count, PushConstants, Stage, __private::SetLayout};
        use ::ash::{Device, prelude::VkResult, vk};
        use ::core::option::Option::{self, None, Some};
        use ::core::result::Result::Ok;
        use alloc::vec::Vec;

        $crate::__ash_layouts!(@sets);
        $crate::__ash_layouts!(@writes);
        $crate::__ash_layouts!(@programs);
    };

    (@sets) => {
        #[inline]
        fn layout_binding(binding: &Binding) -> vk::DescriptorSetLayoutBinding<'static> {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.binding)
                .descriptor_type(vk::DescriptorType::from_raw(binding.kind as i32))
                .descriptor_count(binding.count.get().unwrap_or(0))
                .stage_flags(vk::ShaderStageFlags::from_raw(binding.stages.bits()))
        }

        #[inline]
        fn flags_of(binding: &Binding, layout: &SetLayout) -> vk::DescriptorBindingFlags {
            use vk::DescriptorBindingFlags as Flags;
            let while_unused = Flags::PARTIALLY_BOUND | Flags::UPDATE_UNUSED_WHILE_PENDING;
            match binding.count {
                _ if layout.after_bind.binary_search(&binding.binding).is_ok() => while_unused | Flags::UPDATE_AFTER_BIND,
                _ if !binding.heap_kinds.is_empty() => while_unused,
                Count::Unbounded(_) => Flags::PARTIALLY_BOUND,
                _ => Flags::empty(),
            }
        }

        #[inline]
        fn pool_size(binding: &Binding, sets: u32) -> vk::DescriptorPoolSize {
            let binding = layout_binding(binding);
            vk::DescriptorPoolSize { ty: binding.descriptor_type, descriptor_count: binding.descriptor_count * sets }
        }

        #[inline]
        pub(crate) fn layout_bindings<const N: usize>(layout: SetLayout) -> [vk::DescriptorSetLayoutBinding<'static>; N] {
            ::core::array::from_fn(|at| layout_binding(&layout.bindings[at]))
        }

        #[inline]
        pub(crate) fn binding_flags<const N: usize>(layout: SetLayout) -> [vk::DescriptorBindingFlags; N] {
            ::core::array::from_fn(|at| flags_of(&layout.bindings[at], &layout))
        }

        #[inline]
        pub(crate) fn pool_sizes<const N: usize>(layout: SetLayout, sets: u32) -> [vk::DescriptorPoolSize; N] {
            ::core::array::from_fn(|at| pool_size(&layout.bindings[at], sets))
        }

        #[inline]
        pub(crate) fn pool_flags(layout: SetLayout) -> vk::DescriptorPoolCreateFlags {
            match layout.after_bind {
                [] => vk::DescriptorPoolCreateFlags::empty(),
                _ => vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND,
            }
        }

        #[inline]
        pub(crate) unsafe fn create_layout(device: &Device, layout: SetLayout) -> VkResult<vk::DescriptorSetLayout> {
            let (mut bindings, mut flags, mut lists) = (Vec::new(), Vec::new(), Vec::new());
            let (mut has_flags, mut has_mutable) = (false, false);
            for binding in layout.bindings {
                let (own, is_mutable) = (flags_of(binding, &layout), binding.kind == BindingKind::Mutable);
                let mut list = vk::MutableDescriptorTypeListEXT::default();
                if is_mutable {
                    // A `BindingKind` has the bytes of its `VkDescriptorType`.
                    list.p_descriptor_types = binding.heap_kinds.as_ptr().cast();
                    list.descriptor_type_count = binding.heap_kinds.len() as u32;
                }
                bindings.push(layout_binding(binding));
                flags.push(own);
                lists.push(list);
                (has_flags, has_mutable) = (has_flags || !own.is_empty(), has_mutable || is_mutable);
            }
            let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
            let mut lists = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
            if has_flags {
                info = info.push_next(&mut flags);
            }
            if has_mutable {
                info = info.push_next(&mut lists);
            }
            if !layout.after_bind.is_empty() {
                info.flags = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
            }
            unsafe { device.create_descriptor_set_layout(&info, None) }
        }

        #[inline]
        pub(crate) unsafe fn create_set<R>(
            resources: &R,
            write: unsafe fn(&R, &Device, vk::DescriptorSet),
            device: &Device,
            pool: vk::DescriptorPool,
            layout: vk::DescriptorSetLayout,
        ) -> VkResult<vk::DescriptorSet> {
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = unsafe { device.allocate_descriptor_sets(&info.set_layouts(&[layout])) }?[0];
            unsafe { write(resources, device, set) };
            Ok(set)
        }

        #[inline]
        pub(crate) unsafe fn bind(
            device: &Device,
            commands: vk::CommandBuffer,
            point: vk::PipelineBindPoint,
            layout: vk::PipelineLayout,
            number: u32,
            set: vk::DescriptorSet,
            offsets: &[u32],
        ) {
            unsafe { device.cmd_bind_descriptor_sets(commands, point, layout, number, &[set], offsets) };
        }
    };

    (@writes) => {
        /// Some descriptors of one class, in the forms that Vulkan takes.
        #[derive(Default)]
        pub(crate) struct Infos {
            buffers: Vec<vk::DescriptorBufferInfo>,
            images: Vec<vk::DescriptorImageInfo>,
            views: Vec<vk::BufferView>,
            structures: Vec<vk::AccelerationStructureKHR>,
        }

        /// A field of `Resources`, whose type tells its class.
        pub(crate) trait Field {
            fn add_to(&self, infos: &mut Infos);
        }

        $crate::__ash_layouts!(@field vk::DescriptorBufferInfo, |buffer| buffers buffer);
        $crate::__ash_layouts!(@field vk::BufferView, |view| views view);
        $crate::__ash_layouts!(@field vk::AccelerationStructureKHR, |structure| structures structure);
        $crate::__ash_layouts!(@field vk::Sampler, |sampler| images vk::DescriptorImageInfo::default().sampler(sampler));
        $crate::__ash_layouts!(@field vk::ImageView, |view| images image(view, vk::ImageLayout::GENERAL));
        $crate::__ash_layouts!(@field (vk::ImageView, vk::ImageLayout), |it| images image(it.0, it.1));
        $crate::__ash_layouts!(@field (vk::ImageView, vk::ImageLayout, vk::Sampler), |it| images image(it.0, it.1).sampler(it.2));

        #[inline]
        fn image(view: vk::ImageView, layout: vk::ImageLayout) -> vk::DescriptorImageInfo {
            vk::DescriptorImageInfo::default().image_view(view).image_layout(layout)
        }

        impl<T: ?::core::marker::Sized> Field for $crate::TypedBuffer<T, vk::DescriptorBufferInfo> {
            #[inline]
            fn add_to(&self, infos: &mut Infos) {
                infos.buffers.push(self.buffer);
            }
        }

        impl<T: Field> Field for &[T] {
            #[inline]
            fn add_to(&self, infos: &mut Infos) {
                for element in *self {
                    element.add_to(infos);
                }
            }
        }

        impl<T: Field, const N: usize> Field for &[T; N] {
            #[inline]
            fn add_to(&self, infos: &mut Infos) {
                self.as_slice().add_to(infos);
            }
        }

        /// What checked shaders know about a set.
        pub(crate) trait Table {
            unsafe fn set_written(&self, binding: u32, first: u32, sizes: &[u64]);
        }

        /// Writes a field to a binding, from its element `first` on.
        #[inline]
        pub(crate) unsafe fn write(
            device: &Device,
            set: vk::DescriptorSet,
            table: Option<&dyn Table>,
            binding: Binding,
            first: u32,
            field: &dyn Field,
        ) {
            let mut infos = Infos::default();
            field.add_to(&mut infos);
            let count = infos.buffers.len() + infos.images.len() + infos.views.len() + infos.structures.len();
            let room = binding.count.get().unwrap_or(0).saturating_sub(first) as usize;
            ::core::assert!(count <= room, "too many descriptors for `{}`", binding.name);
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding.binding)
                .dst_array_element(first)
                .descriptor_count(count as u32)
                .descriptor_type(vk::DescriptorType::from_raw(binding.kind as i32));
            let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&infos.structures);
            let write = match count {
                0 => return,
                _ if count == infos.buffers.len() => write.buffer_info(&infos.buffers),
                _ if count == infos.images.len() => write.image_info(&infos.images),
                _ if count == infos.views.len() => write.texel_buffer_view(&infos.views),
                _ => write.push_next(&mut structures),
            };
            unsafe { device.update_descriptor_sets(&[write], &[]) };
            if let Some(table) = table {
                let mut sizes: Vec<_> = infos.buffers.iter().map(|it| it.range).collect();
                sizes.resize(count, $crate::checks::DescriptorTable::ANY_SIZE);
                unsafe { table.set_written(binding.binding, first, &sizes) };
            }
        }

        /// `places` has the position of each field's binding in `layout`.
        #[inline]
        pub(crate) unsafe fn write_all(
            device: &Device,
            set: vk::DescriptorSet,
            table: Option<&dyn Table>,
            layout: SetLayout,
            places: &[usize],
            fields: &[&dyn Field],
        ) {
            for at in 0..fields.len() {
                unsafe { write(device, set, table, layout.bindings[places[at]], 0, fields[at]) };
            }
        }
    };

    (@field $ty:ty, |$value:ident| $list:ident $info:expr) => {
        impl Field for $ty {
            #[inline]
            fn add_to(&self, infos: &mut Infos) {
                let $value = *self;
                infos.$list.push($info);
            }
        }
    };

    (@programs) => {
        #[inline]
        pub(crate) unsafe fn create_module(device: &Device, words: &[u32]) -> VkResult<vk::ShaderModule> {
            unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) }
        }

        /// `name` ends in a NUL.
        #[inline]
        pub(crate) fn stage_info<'a>(module: vk::ShaderModule, stage: Stage, name: &'static str) -> vk::PipelineShaderStageCreateInfo<'a> {
            let stage = vk::ShaderStageFlags::from_raw(stage.bit());
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name($crate::__private::c_str(name))
        }

        /// It gives `stage` a module for as long as that is needed.
        #[inline]
        pub(crate) unsafe fn create_pipeline(
            device: &Device,
            words: &[u32],
            stage: vk::PipelineShaderStageCreateInfo<'_>,
            layout: vk::PipelineLayout,
        ) -> VkResult<vk::Pipeline> {
            let module = unsafe { create_module(device, words) }?;
            let info = vk::ComputePipelineCreateInfo::default().stage(stage.module(module)).layout(layout);
            let made = unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
            unsafe { device.destroy_shader_module(module, None) };
            made.map(|pipelines| pipelines[0]).map_err(|failure| failure.1)
        }

        /// Gives what `wrap` makes of the pipeline's layout, that of the sets which are skipped, and those of `sets`.
        #[inline]
        pub(crate) unsafe fn create_layouts<T, const N: usize>(
            device: &Device,
            sets: [SetLayout; N],
            range: Option<PushConstants>,
            wrap: fn(vk::PipelineLayout, vk::DescriptorSetLayout, [vk::DescriptorSetLayout; N]) -> T,
        ) -> VkResult<T> {
            let empty = unsafe { device.create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default(), None) }?;
            let mut made = [vk::DescriptorSetLayout::null(); N];
            let handle = unsafe { fill_layouts(device, &sets, range, empty, &mut made) };
            if handle.is_err() {
                unsafe { destroy_layouts(device, vk::PipelineLayout::null(), empty, &made) };
            }
            Ok(wrap(handle?, empty, made))
        }

        #[inline]
        unsafe fn fill_layouts(
            device: &Device,
            sets: &[SetLayout],
            range: Option<PushConstants>,
            empty: vk::DescriptorSetLayout,
            made: &mut [vk::DescriptorSetLayout],
        ) -> VkResult<vk::PipelineLayout> {
            let mut all = Vec::new();
            for at in 0..sets.len() {
                made[at] = unsafe { create_layout(device, sets[at]) }?;
                all.resize(sets[at].set as usize, empty);
                all.push(made[at]);
            }
            let range = range.map(|range| vk::PushConstantRange {
                stage_flags: vk::ShaderStageFlags::from_raw(range.stages.bits()),
                offset: 0,
                size: range.size,
            });
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&all).push_constant_ranges(range.as_slice());
            unsafe { device.create_pipeline_layout(&info, None) }
        }

        #[inline]
        pub(crate) unsafe fn destroy_layouts(
            device: &Device,
            handle: vk::PipelineLayout,
            empty: vk::DescriptorSetLayout,
            sets: &[vk::DescriptorSetLayout],
        ) {
            unsafe { device.destroy_pipeline_layout(handle, None) };
            unsafe { device.destroy_descriptor_set_layout(empty, None) };
            for &set in sets {
                unsafe { device.destroy_descriptor_set_layout(set, None) };
            }
        }

        #[inline]
        pub(crate) unsafe fn create_pool(device: &Device, sets: &[SetLayout], copies: u32) -> VkResult<vk::DescriptorPool> {
            let (mut sizes, mut flags) = (Vec::new(), vk::DescriptorPoolCreateFlags::empty());
            for &set in sets {
                flags |= pool_flags(set);
                for binding in set.bindings {
                    sizes.push(pool_size(binding, copies));
                }
            }
            let info = vk::DescriptorPoolCreateInfo::default().flags(flags).max_sets(sets.len().max(1) as u32 * copies);
            unsafe { device.create_descriptor_pool(&info.pool_sizes(&sizes), None) }
        }

        #[inline]
        pub(crate) unsafe fn push_constants(
            device: &Device,
            commands: vk::CommandBuffer,
            layout: vk::PipelineLayout,
            range: Option<PushConstants>,
            start: usize,
            bytes: &[u8],
        ) {
            let stages = vk::ShaderStageFlags::from_raw(range.map_or(0, |range| range.stages.bits()));
            unsafe { device.cmd_push_constants(commands, layout, stages, start as u32, &bytes[start..]) };
        }
    };
}
