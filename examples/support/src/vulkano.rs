//! A headless vulkano device, and pictures as its images.

use crate::{Picture, Result, no_driver};
use std::sync::Arc;
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyBufferToImageInfo, CopyImageToBufferInfo,
    PrimaryAutoCommandBuffer, PrimaryCommandBufferAbstract,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::device::{
    Device, DeviceCreateInfo, DeviceExtensions, DeviceFeatures, Queue, QueueCreateInfo, QueueFlags,
};
use vulkano::image::{Image, ImageCreateInfo, ImageUsage, view::ImageView};
use vulkano::instance::{Instance, InstanceCreateFlags, InstanceCreateInfo};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::{VulkanLibrary, format::Format, sync::GpuFuture};

/// A device with one queue, and one command buffer that is being recorded.
pub struct Gpu {
    pub device: Arc<Device>,
    pub sets: Arc<StandardDescriptorSetAllocator>,
    pub commands: AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>,
    memory: Arc<StandardMemoryAllocator>,
    queue: Arc<Queue>,
}

impl Gpu {
    /// The first device that has these features and extensions.
    pub fn new(
        enabled_features: DeviceFeatures,
        enabled_extensions: DeviceExtensions,
    ) -> Result<Self> {
        let library = VulkanLibrary::new().map_err(no_driver)?;
        // This also lists drivers which are not fully conformant, such as MoltenVK.
        let flags = InstanceCreateFlags::ENUMERATE_PORTABILITY;
        let instance = Instance::new(library, InstanceCreateInfo { flags, ..Default::default() })
            .map_err(no_driver)?;
        let mut devices = instance.enumerate_physical_devices().map_err(no_driver)?;
        let physical = devices.find(|device| {
            device.supported_features().contains(&enabled_features)
                && device.supported_extensions().contains(&enabled_extensions)
        });
        let physical = physical.ok_or_else(|| no_driver("a feature is missing"))?;
        let wanted = QueueFlags::GRAPHICS | QueueFlags::COMPUTE;
        let family = physical
            .queue_family_properties()
            .iter()
            .position(|family| family.queue_flags.contains(wanted));
        let queue_family_index = family.ok_or_else(|| no_driver("no queue can draw"))? as u32;

        let queue_create_infos = vec![QueueCreateInfo { queue_family_index, ..Default::default() }];
        let info = DeviceCreateInfo {
            queue_create_infos,
            enabled_features,
            enabled_extensions,
            ..Default::default()
        };
        let (device, mut queues) = Device::new(physical, info)?;
        let pool =
            Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));
        Ok(Self {
            sets: Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default())),
            commands: AutoCommandBufferBuilder::primary(
                pool,
                queue_family_index,
                CommandBufferUsage::OneTimeSubmit,
            )?,
            memory: Arc::new(StandardMemoryAllocator::new_default(device.clone())),
            queue: queues.next().ok_or("the device has no queue")?,
            device,
        })
    }

    /// A buffer that holds `values`, and that the CPU can read.
    pub fn buffer<T: BufferContents + Copy>(
        &self,
        usage: BufferUsage,
        values: &[T],
    ) -> Result<Subbuffer<[T]>> {
        let info = BufferCreateInfo { usage, ..Default::default() };
        let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
        let allocation = AllocationCreateInfo { memory_type_filter, ..Default::default() };
        Ok(Buffer::from_iter(self.memory.clone(), info, allocation, values.iter().copied())?)
    }

    /// An `rgba8` image for any use, which the commands fill with `picture`.
    pub fn image(&mut self, picture: &Picture) -> Result<Arc<ImageView>> {
        let copies = ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
        let info = ImageCreateInfo {
            format: Format::R8G8B8A8_UNORM,
            extent: [picture.width, picture.height, 1],
            usage: copies
                | ImageUsage::SAMPLED
                | ImageUsage::STORAGE
                | ImageUsage::COLOR_ATTACHMENT,
            ..Default::default()
        };
        let image = Image::new(self.memory.clone(), info, Default::default())?;
        let staging = self.buffer(BufferUsage::TRANSFER_SRC, &picture.pixels)?;
        self.commands
            .copy_buffer_to_image(CopyBufferToImageInfo::buffer_image(staging, image.clone()))?;
        Ok(ImageView::new_default(image)?)
    }

    /// Runs the commands, and reads the image afterwards.
    pub fn finish(mut self, view: &ImageView) -> Result<Picture> {
        let [width, height, _] = view.image().extent();
        let staging =
            self.buffer(BufferUsage::TRANSFER_DST, &vec![[0; 4]; (width * height) as usize])?;
        self.commands.copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(
            view.image().clone(),
            staging.clone(),
        ))?;
        self.commands.build()?.execute(self.queue)?.then_signal_fence_and_flush()?.wait(None)?;
        let pixels = staging.read()?.to_vec();
        Ok(Picture { width, height, pixels })
    }
}
