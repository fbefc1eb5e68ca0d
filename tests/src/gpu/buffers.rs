//! Memory and buffers.
//!
//! Invariant: a buffer starts as zeros, and one name has one buffer.

use super::{Run, create};
use crate::{Result, fail};
use ash::vk::{self, BufferUsageFlags as Usage};

/// The size of a buffer about which a job says nothing.
pub(crate) const DEFAULT_BUFFER_SIZE: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub handle: vk::Buffer,
    pub address: u64,
    bytes: *mut [u8],
}

impl Buffer {
    pub(super) fn read(self) -> Vec<u8> {
        unsafe { &*self.bytes }.to_vec()
    }

    pub(super) fn write(self, offset: usize, bytes: &[u8]) {
        let all = unsafe { &mut *self.bytes };
        all[offset..offset + bytes.len()].copy_from_slice(bytes);
    }
}

impl Run<'_> {
    pub(super) fn allocate(&mut self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(flags);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
        Ok(create!(self, allocate_memory, free_memory, info.push_next(&mut flags)))
    }

    /// A buffer of zeros, for every ordinary use and for `usage`.
    pub(super) fn new_buffer(&mut self, size: usize, usage: Usage) -> Result<Buffer> {
        let bound = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::SHADER_DEVICE_ADDRESS;
        let texels = Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        let usage = usage | bound | texels | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let size = size.max(1);
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        let handle = create!(self, create_buffer, destroy_buffer, info);
        let memory =
            self.allocate(unsafe { self.device.get_buffer_memory_requirements(handle) })?;
        unsafe {
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            start.cast::<u8>().write_bytes(0, size);
            let info = vk::BufferDeviceAddressInfo::default().buffer(handle);
            let address = self.device.get_buffer_device_address(&info);
            let bytes = std::ptr::slice_from_raw_parts_mut(start.cast(), size);
            Ok(Buffer { handle, address, bytes })
        }
    }

    pub(super) fn buffer_of(&mut self, bytes: &[u8], usage: Usage) -> Result<Buffer> {
        let buffer = self.new_buffer(bytes.len(), usage)?;
        buffer.write(0, bytes);
        Ok(buffer)
    }

    /// The buffer with the job's data for `name`, at least `least` bytes long.
    pub(super) fn named_buffer(&mut self, name: &str, least: usize) -> Result<Buffer> {
        if let Some(&buffer) = self.buffers.get(name) {
            return Ok(buffer);
        }
        let size = self.job.data.get(name).map_or(DEFAULT_BUFFER_SIZE, Vec::len);
        let buffer = self.new_buffer(size.max(least), Usage::empty())?;
        self.buffers.insert(name.into(), buffer);
        buffer.write(0, &self.contents(name)?.unwrap_or_default());
        Ok(buffer)
    }

    /// The job's data for `name`, with the addresses in it filled in.
    pub(super) fn contents(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.known.insert(name.into());
        let Some(mut bytes) = self.job.data.get(name).cloned() else { return Ok(None) };
        for wanted in self.job.addresses.iter().filter(|address| address.holder == name) {
            let address = self.named_buffer(&wanted.buffer, 0)?.address;
            let Some(place) = bytes.get_mut(wanted.offset..wanted.offset + 8) else {
                fail!("the address of `{}` lies outside `{name}`", wanted.buffer);
            };
            place.copy_from_slice(&address.to_le_bytes());
        }
        Ok(Some(bytes))
    }
}
