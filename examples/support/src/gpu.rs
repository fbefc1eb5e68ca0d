//! A headless Vulkan device that runs one command buffer at a time.

use crate::{Result, no_driver};
use ash::vk;
use include_hlsl::Requirements;
use std::cell::RefCell;

include_hlsl::ash_device_features!();

type CleanUp = Box<dyn FnOnce(&ash::Device)>;

/// A device with one queue. What it has made is destroyed with it.
pub struct Gpu {
    pub instance: ash::Instance,
    pub device: ash::Device,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub(crate) has_addresses: bool,
    family: u32,
    clean_ups: RefCell<Vec<CleanUp>>,
    _library: ash::Entry,
}

impl Gpu {
    /// The first device that can run these shaders.
    pub fn new(shaders: &[Requirements]) -> Result<Self> {
        let library = unsafe { ash::Entry::load() }.map_err(no_driver)?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { library.create_instance(&info, None) }.map_err(no_driver)?;

        let mut features = DeviceFeatures::new(shaders);
        let mut cause = vk::Result::ERROR_INCOMPATIBLE_DRIVER;
        for physical in unsafe { instance.enumerate_physical_devices() }.map_err(no_driver)? {
            match open(&instance, physical, &mut features) {
                Ok((device, family)) => {
                    return Ok(Self {
                        memory: unsafe { instance.get_physical_device_memory_properties(physical) },
                        has_addresses: features.vulkan12.buffer_device_address == vk::TRUE,
                        instance,
                        device,
                        family,
                        clean_ups: RefCell::default(),
                        _library: library,
                    });
                }
                Err(error) => cause = error,
            }
        }
        unsafe { instance.destroy_instance(None) };
        Err(no_driver(cause))
    }

    /// Runs `clean_up` just before the device is destroyed, and before the earlier ones.
    pub fn defer(&self, clean_up: impl FnOnce(&ash::Device) + 'static) {
        self.clean_ups.borrow_mut().push(Box::new(clean_up));
    }

    /// Records commands, runs them and waits until all that they wrote can be read.
    pub fn run(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result {
        let device = &self.device;
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let pool = device.create_command_pool(&info, None)?;
            self.defer(move |device| device.destroy_command_pool(pool, None));
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffers = device.allocate_command_buffers(&info)?;

            device.begin_command_buffer(buffers[0], &vk::CommandBufferBeginInfo::default())?;
            record(buffers[0]);
            let barrier = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
                .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
            let (all, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(
                buffers[0],
                all,
                all | host,
                Default::default(),
                &[barrier],
                &[],
                &[],
            );
            device.end_command_buffer(buffers[0])?;

            let queue = device.get_device_queue(self.family, 0);
            let submit = vk::SubmitInfo::default().command_buffers(&buffers);
            device.queue_submit(queue, &[submit], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

/// The device, and the family of its queue.
fn open(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    features: &mut DeviceFeatures,
) -> ash::prelude::VkResult<(ash::Device, u32)> {
    let version = unsafe { instance.get_physical_device_properties(physical) }.api_version;
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let family = families.iter().position(|family| family.queue_flags.contains(wanted));
    let family = family.filter(|_| version >= vk::API_VERSION_1_2);
    let family = family.ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)? as u32;
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let info = features.add_to(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
    Ok((unsafe { instance.create_device(physical, &info, None) }?, family))
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.clean_ups.take().into_iter().rev().for_each(|clean_up| clean_up(&self.device));
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
