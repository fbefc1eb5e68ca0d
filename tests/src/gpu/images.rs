//! Textures, samplers and render targets.
//!
//! Invariant: an image is always in the general layout, and its texels travel through one buffer,
//! tightly packed: row by row, then by layer, then by mip.

use super::formats::Format;
use super::{Run, create};
use crate::{Result, Texture, fail};
use ash::vk::{self, ImageUsageFlags as Usage, ImageViewType as View};
use compiler_core::interface::{self, Dimension};

pub(super) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// An image whose texels are among the results.
pub(super) struct Image {
    handle: vk::Image,
    buffer: vk::Buffer,
    regions: Vec<vk::BufferImageCopy>,
}

/// All that it takes to make an image. `texture.layers` counts each face of a cube.
#[derive(Clone)]
pub(super) struct Shape {
    pub texture: Texture,
    pub format: Format,
    pub view: View,
    pub usage: Usage,
}

impl Shape {
    pub(super) fn samples(&self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(self.texture.samples.unwrap_or(1))
    }

    fn extent(&self, mip: u32) -> vk::Extent3D {
        let [width, height, depth] = self.texture.size.map(|length| (length >> mip).max(1));
        vk::Extent3D { width, height, depth }
    }

    fn whole(&self) -> vk::ImageSubresourceRange {
        let aspect = match self.format.is_depth() {
            true => vk::ImageAspectFlags::DEPTH,
            false => vk::ImageAspectFlags::COLOR,
        };
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(self.texture.mips)
            .layer_count(self.texture.layers)
    }

    /// Where each mip lies in the buffer, and the size of them all.
    fn regions(&self) -> (Vec<vk::BufferImageCopy>, usize) {
        let (mut regions, mut size) = (Vec::new(), 0);
        for mip in 0..self.texture.mips {
            let extent = self.extent(mip);
            let part = vk::ImageSubresourceLayers::default()
                .aspect_mask(self.whole().aspect_mask)
                .mip_level(mip)
                .layer_count(self.texture.layers);
            let region = vk::BufferImageCopy::default().image_subresource(part);
            regions.push(region.image_extent(extent).buffer_offset(size as u64));
            let texels = extent.width * extent.height * extent.depth * self.texture.layers;
            size += texels as usize * self.format.size();
        }
        (regions, size)
    }
}

impl Run<'_> {
    /// The texture that the job describes for a binding.
    pub(super) fn texture(
        &mut self,
        name: &str,
        image: &interface::Image,
        usage: Usage,
    ) -> Result<vk::ImageView> {
        let mut texture = self.job.textures.get(name).cloned().unwrap_or_default();
        let view = match (image.dimension, image.arrayed) {
            (Dimension::D1, false) => View::TYPE_1D,
            (Dimension::D1, true) => View::TYPE_1D_ARRAY,
            (Dimension::D3, _) => View::TYPE_3D,
            (Dimension::Cube, false) => View::CUBE,
            (Dimension::Cube, true) => View::CUBE_ARRAY,
            (_, false) => View::TYPE_2D,
            (_, true) => View::TYPE_2D_ARRAY,
        };
        if image.dimension == Dimension::Cube {
            texture.layers *= 6;
        }
        texture.samples = image.multisampled.then(|| texture.samples.unwrap_or(4));
        let format = Format::of(image, Some(&texture))?;
        self.named_image(name, &Shape { texture, format, view, usage })
    }

    /// An image that starts with the job's data for `name`.
    pub(super) fn named_image(&mut self, name: &str, shape: &Shape) -> Result<vk::ImageView> {
        let (handle, view) = self.new_image(shape)?;
        let (regions, size) = shape.regions();
        let mut texels = self.contents(name)?.unwrap_or_default();
        if texels.len() > size {
            fail!("`{name}` holds {size} bytes, not {}: describe it with `texture`", texels.len());
        }
        texels.resize(size.max(16), 0);
        let (device, commands) = (self.device, self.commands);
        if shape.texture.samples.is_some() {
            let first = texels.as_chunks().0;
            let uint32 = std::array::from_fn(|at| u32::from_le_bytes(first[at]));
            let colour = vk::ClearColorValue { uint32 };
            unsafe {
                device.cmd_clear_color_image(commands, handle, LAYOUT, &colour, &[shape.whole()])
            };
            return Ok(view);
        }
        let buffer = self.buffer_of(&texels[..size], Default::default())?;
        self.buffers.insert(name.into(), buffer);
        unsafe {
            device.cmd_copy_buffer_to_image(commands, buffer.handle, handle, LAYOUT, &regions)
        };
        self.images.push(Image { handle, buffer: buffer.handle, regions });
        Ok(view)
    }

    pub(super) fn new_image(&mut self, shape: &Shape) -> Result<(vk::Image, vk::ImageView)> {
        let (kind, flags) = match shape.view {
            View::TYPE_1D | View::TYPE_1D_ARRAY => (vk::ImageType::TYPE_1D, Default::default()),
            View::TYPE_3D => (vk::ImageType::TYPE_3D, Default::default()),
            View::CUBE | View::CUBE_ARRAY => {
                (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE)
            }
            _ => (vk::ImageType::TYPE_2D, Default::default()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(shape.format.vulkan)
            .extent(shape.extent(0))
            .mip_levels(shape.texture.mips)
            .array_layers(shape.texture.layers)
            .samples(shape.samples())
            .usage(shape.usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let image = create!(self, create_image, destroy_image, info);
        let memory = self.allocate(unsafe { self.device.get_image_memory_requirements(image) })?;
        let transitions = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .new_layout(LAYOUT)
            .image(image)
            .subresource_range(shape.whole())];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&transitions);
        unsafe {
            self.device.bind_image_memory(image, memory, 0)?;
            self.device.cmd_pipeline_barrier2(self.commands, &dependency);
        }
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(shape.view)
            .format(shape.format.vulkan)
            .subresource_range(shape.whole());
        Ok((image, create!(self, create_image_view, destroy_image_view, info)))
    }

    pub(super) fn download(&self, image: &Image) {
        let Image { handle, buffer, regions } = image;
        unsafe {
            self.device.cmd_copy_image_to_buffer(self.commands, *handle, LAYOUT, *buffer, regions)
        };
    }

    pub(super) fn sampler(&mut self, name: &str, compares: bool) -> Result<vk::Sampler> {
        self.known.insert(name.into());
        let sampler = self.job.samplers.get(name).copied().unwrap_or_default();
        let (filter, between_mips) = match sampler.linear {
            true => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
            false => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(between_mips)
            .address_mode_u(sampler.address)
            .address_mode_v(sampler.address)
            .address_mode_w(sampler.address)
            .compare_enable(compares || sampler.compare.is_some())
            .compare_op(sampler.compare.unwrap_or(vk::CompareOp::LESS_OR_EQUAL))
            .max_lod(vk::LOD_CLAMP_NONE);
        Ok(create!(self, create_sampler, destroy_sampler, info))
    }
}
