//! A headless Vulkan device that runs one command buffer at a time.

use crate::{Result, no_driver};
use ash::prelude::VkResult;
use ash::{khr, vk};
use include_hlsl::Requirements;
use std::cell::RefCell;
use std::ffi::CStr;

include_hlsl::ash_device_features!();

type CleanUp = Box<dyn FnOnce(&ash::Device)>;

/// A device with one queue. What it has made is destroyed with it.
pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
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
        let instance = create_instance(&library, shaders).map_err(no_driver)?;
        let mut cause = String::from("there is no device");
        for physical in unsafe { instance.enumerate_physical_devices() }.map_err(no_driver)? {
            match open(&instance, physical, shaders) {
                Ok((device, family)) => {
                    return Ok(Self {
                        memory: unsafe { instance.get_physical_device_memory_properties(physical) },
                        has_addresses: shaders
                            .iter()
                            .any(|it| it.features.contains(&"buffer_device_address")),
                        instance,
                        physical,
                        device,
                        family,
                        clean_ups: RefCell::default(),
                        _library: library,
                    });
                }
                Err(error) => cause = error.to_string(),
            }
        }
        unsafe { instance.destroy_instance(None) };
        Err(no_driver(cause))
    }

    /// Runs `clean_up` just before the device is destroyed, and before the earlier ones.
    pub fn defer(&self, clean_up: impl FnOnce(&ash::Device) + 'static) {
        self.clean_ups.borrow_mut().push(Box::new(clean_up));
    }

    /// Makes all later commands, and the host, wait for all earlier ones.
    pub fn barrier(&self, commands: vk::CommandBuffer) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let (all, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
        let flags = vk::DependencyFlags::empty();
        unsafe {
            self.device.cmd_pipeline_barrier(commands, all, all | host, flags, &[barrier], &[], &[])
        };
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
            self.barrier(buffers[0]);
            device.end_command_buffer(buffers[0])?;

            let queue = device.get_device_queue(self.family, 0);
            let submit = vk::SubmitInfo::default().command_buffers(&buffers);
            device.queue_submit(queue, &[submit], vk::Fence::null())?;
            Ok(device.queue_wait_idle(queue)?)
        }
    }
}

fn has_extension(all: &[vk::ExtensionProperties], name: &CStr) -> bool {
    all.iter().any(|it| it.extension_name_as_c_str() == Ok(name))
}

/// An instance that also lists drivers which are not fully conformant, such as MoltenVK.
fn create_instance(library: &ash::Entry, shaders: &[Requirements]) -> VkResult<ash::Instance> {
    let (major, minor) = shaders.iter().map(|shader| shader.version).max().unwrap_or((1, 2));
    let application =
        vk::ApplicationInfo::default().api_version(vk::make_api_version(0, major, minor, 0));
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let portability = [khr::portability_enumeration::NAME.as_ptr()];
    let available = unsafe { library.enumerate_instance_extension_properties(None) }?;
    if has_extension(&available, khr::portability_enumeration::NAME) {
        info = info.enabled_extension_names(&portability);
        info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
    }
    unsafe { library.create_instance(&info, None) }
}

/// The device, and the family of its queue.
fn open(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    shaders: &[Requirements],
) -> Result<(ash::Device, u32)> {
    let missing = unsafe { DeviceFeatures::missing(instance, physical, shaders) }?;
    if !missing.is_empty() {
        return Err(format!("the device lacks {}", missing.join(", ")).into());
    }
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    let family = families.iter().position(|family| family.queue_flags.contains(wanted));
    let family = family.ok_or("no queue can draw")? as u32;
    let queues =
        [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
    let mut features = DeviceFeatures::new(shaders);
    // A device that has this extension can be made only with it.
    let available = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    if has_extension(&available, khr::portability_subset::NAME) {
        features.extensions.push(khr::portability_subset::NAME.as_ptr());
    }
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
