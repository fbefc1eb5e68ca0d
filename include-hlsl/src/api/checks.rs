//! The buffers of checked shaders, for ash and wgpu.
//!
//! Invariant: a function that fails has destroyed what it made.

/// `ReportBuffer` in the module of a program, or `DescriptorTable` in that of a set.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_checks {
    (reports) => {
        $crate::__ash_checks!(@mapped ReportBuffer,
            "The buffer that checked shaders report to. Nothing is destroyed when it is dropped.");

        impl ReportBuffer {
            /// Makes an empty buffer with room for about so many records.
            ///
            /// # Safety
            ///
            /// `memory` is that of the physical device of `device`.
            ///
            /// # Errors
            ///
            /// Those of making a buffer and its memory.
            pub unsafe fn new(
                device: &::ash::Device,
                memory: &::ash::vk::PhysicalDeviceMemoryProperties,
                records: u32,
            ) -> ::ash::prelude::VkResult<Self> {
                unsafe { Self::allocate(device, memory, $crate::checks::buffer_size(records) / 4) }
            }

            /// What to bind as `reports`.
            #[must_use]
            pub fn binding(&self) -> ::ash::vk::DescriptorBufferInfo {
                self.info()
            }

            /// Records the barrier that lets the host see what the commands before it report.
            ///
            /// # Safety
            ///
            /// `commands` is recording, outside a render pass.
            pub unsafe fn record_barrier(device: &::ash::Device, commands: ::ash::vk::CommandBuffer) {
                use ::ash::vk;
                let barrier = vk::MemoryBarrier::default()
                    .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                    .dst_access_mask(vk::AccessFlags::HOST_READ | vk::AccessFlags::HOST_WRITE);
                let (from, to) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
                let flags = vk::DependencyFlags::empty();
                unsafe { device.cmd_pipeline_barrier(commands, from, to, flags, &[barrier], &[], &[]) };
            }

            /// Reads the reports and clears the buffer. `shaders` has the `CHECKS` of each shader
            /// that writes to it.
            ///
            /// # Safety
            ///
            /// All commands that use the buffer have finished, and end with [`Self::record_barrier`].
            #[must_use]
            pub unsafe fn take(&mut self, shaders: &[&[$crate::checks::Sites]]) -> $crate::checks::Reports {
                let words = unsafe { ::core::slice::from_raw_parts_mut(self.words, self.length) };
                let bytes: &mut [u8] = $crate::bytemuck::cast_slice_mut(words);
                let reports = $crate::checks::read(bytes, shaders);
                bytes[..$crate::checks::HEADER_BYTES].fill(0);
                reports
            }
        }
    };

    (table []) => {};
    (table [$field:ident]) => {
        $crate::__ash_checks!(@mapped DescriptorTable,
            "What checked shaders know about one set. Nothing is destroyed when it is dropped.");

        impl DescriptorTable {
            /// Makes the table for one set, in which nothing is written yet.
            ///
            /// # Safety
            ///
            /// `memory` is that of the physical device of `device`.
            ///
            /// # Errors
            ///
            /// Those of making a buffer and its memory.
            pub unsafe fn new(
                device: &::ash::Device,
                memory: &::ash::vk::PhysicalDeviceMemoryProperties,
            ) -> ::ash::prelude::VkResult<Self> {
                let length = $crate::checks::DescriptorTable::words_for(BINDINGS);
                let table = unsafe { Self::allocate(device, memory, length) }?;
                let words = unsafe { ::core::slice::from_raw_parts_mut(table.words, length) };
                $crate::checks::DescriptorTable::new(words, BINDINGS);
                ::core::result::Result::Ok(table)
            }
        }

        impl __shared::Table for DescriptorTable {
            #[inline]
            unsafe fn set_written(&self, binding: u32, first: u32, sizes: &[u64]) {
                let words = unsafe { ::core::slice::from_raw_parts_mut(self.words, self.length) };
                $crate::checks::DescriptorTable::reopen(words).set_written(binding, first, sizes.iter().copied());
            }
        }
    };

    (@mapped $name:ident, $doc:literal) => {
        #[doc = $doc]
        #[derive(Debug)]
        pub struct $name {
            buffer: ::ash::vk::Buffer,
            memory: ::ash::vk::DeviceMemory,
            words: *mut u32,
            length: usize,
        }

        // SAFETY: the mapping belongs to no thread, and only `unsafe` functions touch it.
        unsafe impl ::core::marker::Send for $name {}
        unsafe impl ::core::marker::Sync for $name {}

        impl $name {
            /// A storage buffer of zeros that stays mapped.
            unsafe fn allocate(
                device: &::ash::Device,
                properties: &::ash::vk::PhysicalDeviceMemoryProperties,
                length: usize,
            ) -> ::ash::prelude::VkResult<Self> {
                use ::ash::vk;
                let info = vk::BufferCreateInfo::default()
                    .size(4 * length as u64)
                    .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
                let buffer = unsafe { device.create_buffer(&info, ::core::option::Option::None) }?;
                let (memory, words) = (vk::DeviceMemory::null(), ::core::ptr::null_mut());
                let mut made = Self { buffer, memory, words, length };
                let mapped = unsafe { made.map(device, properties) };
                if mapped.is_err() {
                    unsafe { made.destroy(device) };
                }
                mapped.map(|()| made)
            }

            unsafe fn map(
                &mut self,
                device: &::ash::Device,
                properties: &::ash::vk::PhysicalDeviceMemoryProperties,
            ) -> ::ash::prelude::VkResult<()> {
                use ::ash::vk::{self, MemoryPropertyFlags as Flags};
                let needs = unsafe { device.get_buffer_memory_requirements(self.buffer) };
                let fits = |&index: &u32| {
                    let flags = properties.memory_types[index as usize].property_flags;
                    needs.memory_type_bits >> index & 1 != 0
                        && flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT)
                };
                let index = (0..properties.memory_type_count).find(fits);
                let info = vk::MemoryAllocateInfo::default()
                    .allocation_size(needs.size)
                    .memory_type_index(index.ok_or(vk::Result::ERROR_MEMORY_MAP_FAILED)?);
                self.memory = unsafe { device.allocate_memory(&info, ::core::option::Option::None) }?;
                unsafe { device.bind_buffer_memory(self.buffer, self.memory, 0) }?;
                let flags = vk::MemoryMapFlags::empty();
                self.words = unsafe { device.map_memory(self.memory, 0, vk::WHOLE_SIZE, flags) }?.cast();
                unsafe { self.words.write_bytes(0, self.length) };
                ::core::result::Result::Ok(())
            }

            fn info(&self) -> ::ash::vk::DescriptorBufferInfo {
                ::ash::vk::DescriptorBufferInfo { buffer: self.buffer, offset: 0, range: 4 * self.length as u64 }
            }

            /// Destroys the buffer and frees its memory.
            ///
            /// # Safety
            ///
            /// `device` made it, and it is not used or destroyed again.
            pub unsafe fn destroy(&self, device: &::ash::Device) {
                unsafe { device.destroy_buffer(self.buffer, ::core::option::Option::None) };
                unsafe { device.free_memory(self.memory, ::core::option::Option::None) };
            }
        }
    };
}

/// `ReportBuffer` in the module of a program.
#[doc(hidden)]
#[macro_export]
macro_rules! __wgpu_checks {
    (reports) => {
        /// The buffer that checked shaders report to.
        #[derive(Clone, Debug)]
        pub struct ReportBuffer(::wgpu::Buffer);

        impl ReportBuffer {
            /// Makes an empty buffer with room for about so many records.
            #[must_use]
            pub fn new(device: &::wgpu::Device, records: u32) -> Self {
                use ::wgpu::BufferUsages as Usages;
                let size = $crate::checks::buffer_size(records) as u64;
                Self(Self::buffer(
                    device,
                    size,
                    Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST,
                ))
            }

            fn buffer(
                device: &::wgpu::Device,
                size: u64,
                usage: ::wgpu::BufferUsages,
            ) -> ::wgpu::Buffer {
                let label = $crate::__wgpu_label!();
                device.create_buffer(&::wgpu::BufferDescriptor {
                    label,
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            }

            /// What to bind as `reports`.
            #[must_use]
            pub fn binding(&self) -> ::wgpu::BufferBinding<'_> {
                self.0.as_entire_buffer_binding()
            }

            /// Reads what the work submitted so far reports, and clears the buffer. `shaders` has the
            /// `CHECKS` of each shader that writes to it. `receive` runs once the device is polled
            /// after that work, and not at all if the device is lost.
            pub fn take(
                &self,
                device: &::wgpu::Device,
                queue: &::wgpu::Queue,
                shaders: &'static [&'static [$crate::checks::Sites]],
                receive: impl ::core::ops::FnOnce($crate::checks::Reports)
                + ::wgpu::WasmNotSend
                + 'static,
            ) {
                use ::core::option::Option::Some;
                use ::wgpu::BufferUsages as Usages;
                let copy = Self::buffer(device, self.0.size(), Usages::MAP_READ | Usages::COPY_DST);
                let mut encoder =
                    device.create_command_encoder(&::wgpu::CommandEncoderDescriptor::default());
                encoder.copy_buffer_to_buffer(&self.0, 0, &copy, 0, self.0.size());
                encoder.clear_buffer(&self.0, 0, Some($crate::checks::HEADER_BYTES as u64));
                queue.submit([encoder.finish()]);
                let mapped = ::core::clone::Clone::clone(&copy);
                copy.map_async(::wgpu::MapMode::Read, .., move |result| {
                    if let Some(bytes) = result.ok().and_then(|()| mapped.get_mapped_range(..).ok())
                    {
                        receive($crate::checks::read(&bytes, shaders));
                    }
                });
            }
        }
    };
}
