//! The resource heap of `VK_EXT_descriptor_heap`, which ash does not know.
//!
//! Invariant: each struct here has the layout of its namesake in the Vulkan specification.

use super::{Run, base_name};
use crate::{Result, fail};
use ash::vk::{self, DescriptorType as Type};
use std::ffi::{CStr, c_void};
use std::ptr::{from_ref, null_mut};

pub(super) const EXTENSION: &CStr = c"VK_EXT_descriptor_heap";
pub(super) const PIPELINE_FLAG: vk::PipelineCreateFlags2KHR =
    vk::PipelineCreateFlags2KHR::from_raw(1 << 36);
const BUFFER_USAGE: vk::BufferUsageFlags = vk::BufferUsageFlags::from_raw(1 << 28);

const TEXEL_BUFFER_DESCRIPTOR_INFO: i32 = 1_000_135_000;
const RESOURCE_DESCRIPTOR_INFO: i32 = 1_000_135_002;
const BIND_HEAP_INFO: i32 = 1_000_135_003;
const HEAP_PROPERTIES: i32 = 1_000_135_008;
pub(super) const HEAP_FEATURES: i32 = 1_000_135_009;
pub(super) const UNTYPED_POINTERS_FEATURES: i32 = 1_000_387_000;

/// A struct that starts with `sType` and `pNext`.
#[repr(C)]
pub(super) struct Chained<T>(i32, *mut c_void, T);

pub(super) fn chained<T>(ty: i32, fields: T) -> Chained<T> {
    Chained(ty, null_mut(), fields)
}

unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for Chained<[vk::Bool32; 2]> {}
unsafe impl vk::ExtendsPhysicalDeviceProperties2 for Chained<Limits> {}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    _before: [u64; 6],
    reserved: u64,
    _sampler_size: u64,
    image_size: u64,
    buffer_size: u64,
    _after: [u64; 7],
}

impl Limits {
    pub(super) fn of(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Self {
        let mut limits = chained(HEAP_PROPERTIES, Self::default());
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
        limits.2
    }
}

/// An address and a size.
type Range = [u64; 2];

#[repr(C)]
struct Texels(vk::Format, Range);

#[repr(C)]
struct Descriptor(Type, *const c_void);

type Write = unsafe extern "system" fn(vk::Device, u32, &Chained<Descriptor>, &Range) -> vk::Result;
type Bind = unsafe extern "system" fn(vk::CommandBuffer, &Chained<[Range; 2]>);

impl Run<'_> {
    /// Binds a heap with the buffers that the job gives a kind. Texels are single words.
    pub(super) fn bind_native_heap(&mut self) -> Result<()> {
        let Limits { reserved, image_size, buffer_size, .. } = self.gpu.heap_limits;
        let slot = image_size.max(buffer_size) as usize;
        let slots = self.job.kinds.keys().map(|name| base_name(name).1 as usize + 1).max();
        let used = (slots.unwrap_or(0) * slot) as u64;
        let heap = self.new_buffer((used + reserved) as usize, BUFFER_USAGE)?;
        for (name, &ty) in &self.job.kinds {
            let descriptor = self.native_descriptor(name, ty, slot)?;
            heap.write(base_name(name).1 as usize * slot, &descriptor);
        }
        let info = chained(BIND_HEAP_INFO, [[heap.address, used + reserved], [used, reserved]]);
        unsafe { self.gpu.command::<Bind>(c"vkCmdBindResourceHeapEXT")?(self.commands, &info) };
        Ok(())
    }

    fn native_descriptor(&mut self, name: &str, ty: Type, size: usize) -> Result<Vec<u8>> {
        let buffer = self.named_buffer(name, 0)?;
        let range = [buffer.address, buffer.read().len() as u64];
        let texels = chained(TEXEL_BUFFER_DESCRIPTOR_INFO, Texels(vk::Format::R32_UINT, range));
        let data = match ty {
            Type::STORAGE_BUFFER | Type::UNIFORM_BUFFER => from_ref(&range).cast(),
            Type::STORAGE_TEXEL_BUFFER | Type::UNIFORM_TEXEL_BUFFER => from_ref(&texels).cast(),
            _ => fail!("`{name}` is no buffer, and the tests put only those in a native heap"),
        };
        let info = chained(RESOURCE_DESCRIPTOR_INFO, Descriptor(ty, data));
        let mut bytes = vec![0; size];
        let place = [bytes.as_mut_ptr() as u64, size as u64];
        let write = unsafe { self.gpu.command::<Write>(c"vkWriteResourceDescriptorsEXT") }?;
        unsafe { write(self.device.handle(), 1, &info, &place) }.result()?;
        Ok(bytes)
    }
}
