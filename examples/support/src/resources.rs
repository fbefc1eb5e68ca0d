//! Buffers, images and samplers, each with an allocation of its own.

use crate::{Gpu, Picture, Result};
use ash::vk;
use include_hlsl::bytemuck::{self, Pod};

/// A buffer that the CPU can read.
pub struct Buffer {
    /// All of it.
    pub whole: vk::DescriptorBufferInfo,
    memory: vk::DeviceMemory,
}

/// A buffer whose type says what it holds.
pub type Typed<T> = include_hlsl::TypedBuffer<T, vk::DescriptorBufferInfo>;

impl Buffer {
    /// All of it, as what it was made of.
    pub fn typed<T: ?Sized>(&self) -> Typed<T> {
        Typed::new(self.whole)
    }
}

/// An `rgba8` image for any use, or one of depths. It stays in the layout `GENERAL`.
pub struct Image {
    pub view: vk::ImageView,
    handle: vk::Image,
    pub(crate) extent: vk::Extent3D,
    pub(crate) format: vk::Format,
}

impl Image {
    /// The image as a `Texture2D`.
    pub fn sampled(&self) -> (vk::ImageView, vk::ImageLayout) {
        (self.view, vk::ImageLayout::GENERAL)
    }

    fn whole(&self) -> vk::BufferImageCopy {
        let layers =
            vk::ImageSubresourceLayers::default().aspect_mask(COLOR.aspect_mask).layer_count(1);
        vk::BufferImageCopy::default().image_subresource(layers).image_extent(self.extent)
    }
}

const COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

impl Gpu {
    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        wanted: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let fits = |&at: &u32| {
            needs.memory_type_bits & (1 << at) != 0
                && self.memory.memory_types[at as usize].property_flags.contains(wanted)
        };
        let index = (0..self.memory.memory_type_count).find(fits).ok_or("no memory type fits")?;
        let mut flags = vk::MemoryAllocateFlagsInfo::default();
        if self.has_addresses {
            flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let memory = unsafe { self.device.allocate_memory(&info.push_next(&mut flags), None) }?;
        self.defer(move |device| unsafe { device.free_memory(memory, None) });
        Ok(memory)
    }

    /// A buffer that holds `values`.
    pub fn buffer<T: Pod>(&self, usage: vk::BufferUsageFlags, values: &[T]) -> Result<Buffer> {
        let (device, bytes) = (&self.device, bytemuck::cast_slice::<T, u8>(values));
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        unsafe {
            let buffer = device.create_buffer(&info, None)?;
            self.defer(move |device| device.destroy_buffer(buffer, None));
            let wanted =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.allocate(device.get_buffer_memory_requirements(buffer), wanted)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let whole = vk::DescriptorBufferInfo { buffer, offset: 0, range: info.size };
            let buffer = Buffer { whole, memory };
            self.write(&buffer, 0, bytes).map(|()| buffer)
        }
    }

    /// A storage buffer that holds `values`.
    pub fn storage<T: Pod>(&self, values: &[T]) -> Result<Typed<[T]>> {
        let mut usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        if self.has_addresses {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        Ok(self.buffer(usage, values)?.typed())
    }

    /// A uniform buffer that holds `value`.
    pub fn uniform<T: Pod>(&self, value: T) -> Result<Typed<T>> {
        Ok(self.buffer(vk::BufferUsageFlags::UNIFORM_BUFFER, &[value])?.typed())
    }

    pub(crate) fn write(&self, buffer: &Buffer, start: u64, bytes: &[u8]) -> Result {
        unsafe {
            let mapped = self.device.map_memory(
                buffer.memory,
                start,
                bytes.len() as u64,
                Default::default(),
            )?;
            mapped.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
            self.device.unmap_memory(buffer.memory);
        }
        Ok(())
    }

    /// What the buffer holds now.
    pub fn read<T: Pod>(&self, buffer: &Buffer) -> Result<Vec<T>> {
        let size = buffer.whole.range;
        unsafe {
            let mapped = self.device.map_memory(buffer.memory, 0, size, Default::default())?;
            let values =
                std::slice::from_raw_parts(mapped.cast(), size as usize / size_of::<T>()).to_vec();
            self.device.unmap_memory(buffer.memory);
            Ok(values)
        }
    }

    /// An image that holds `picture`.
    pub fn image(&self, picture: &Picture) -> Result<Image> {
        let (device, general) = (&self.device, vk::ImageLayout::GENERAL);
        let image =
            self.empty_image([picture.width, picture.height], vk::Format::R8G8B8A8_UNORM)?;
        let staging =
            self.buffer(vk::BufferUsageFlags::TRANSFER_SRC, &picture.pixels)?.whole.buffer;
        self.run(|commands| unsafe {
            let barrier = vk::ImageMemoryBarrier::default()
                .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
                .new_layout(general)
                .image(image.handle)
                .subresource_range(COLOR);
            let stage = vk::PipelineStageFlags::TRANSFER;
            device.cmd_pipeline_barrier(
                commands,
                stage,
                stage,
                Default::default(),
                &[],
                &[],
                &[barrier],
            );
            device.cmd_copy_buffer_to_image(
                commands,
                staging,
                image.handle,
                general,
                &[image.whole()],
            );
        })?;
        Ok(image)
    }

    /// An image of depths, which a [`Pass`](crate::Pass) must write before anything reads it.
    pub fn depths(&self, size: [u32; 2]) -> Result<Image> {
        self.empty_image(size, vk::Format::D16_UNORM)
    }

    fn empty_image(&self, [width, height]: [u32; 2], format: vk::Format) -> Result<Image> {
        use vk::ImageUsageFlags as Usage;
        let (device, extent) = (&self.device, vk::Extent3D { width, height, depth: 1 });
        let copies = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let (usage, aspect_mask) = match format {
            vk::Format::D16_UNORM => (Usage::DEPTH_STENCIL_ATTACHMENT, vk::ImageAspectFlags::DEPTH),
            _ => (copies | Usage::STORAGE | Usage::COLOR_ATTACHMENT, COLOR.aspect_mask),
        };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::SAMPLED);
        unsafe {
            let handle = device.create_image(&info, None)?;
            self.defer(move |device| device.destroy_image(handle, None));
            let needs = device.get_image_memory_requirements(handle);
            device.bind_image_memory(
                handle,
                self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?,
                0,
            )?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(vk::ImageSubresourceRange { aspect_mask, ..COLOR });
            let view = device.create_image_view(&info, None)?;
            self.defer(move |device| device.destroy_image_view(view, None));
            Ok(Image { view, handle, extent, format })
        }
    }

    /// What the image holds now.
    pub fn picture(&self, image: &Image) -> Result<Picture> {
        let vk::Extent3D { width, height, .. } = image.extent;
        let zeros = vec![[0_u8; 4]; (width * height) as usize];
        let staging = self.buffer(vk::BufferUsageFlags::TRANSFER_DST, &zeros)?;
        self.run(|commands| unsafe {
            let (layout, buffer) = (vk::ImageLayout::GENERAL, staging.whole.buffer);
            self.device.cmd_copy_image_to_buffer(
                commands,
                image.handle,
                layout,
                buffer,
                &[image.whole()],
            );
        })?;
        Ok(Picture { width, height, pixels: self.read(&staging)? })
    }

    /// A sampler that blends texels and clamps to the edge.
    pub fn linear_sampler(&self) -> Result<vk::Sampler> {
        self.sampler(vk::SamplerCreateInfo::default())
    }

    /// The same for shadows: it gives 1 where the reference is nearer.
    pub fn comparison_sampler(&self) -> Result<vk::Sampler> {
        self.sampler(
            vk::SamplerCreateInfo::default().compare_enable(true).compare_op(vk::CompareOp::LESS),
        )
    }

    fn sampler(&self, info: vk::SamplerCreateInfo) -> Result<vk::Sampler> {
        let info = info
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE);
        let sampler = unsafe { self.device.create_sampler(&info, None) }?;
        self.defer(move |device| unsafe { device.destroy_sampler(sampler, None) });
        Ok(sampler)
    }
}
