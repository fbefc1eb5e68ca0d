//! A headless wgpu device, and pictures as its textures.

use crate::{Picture, Result, no_driver};
use wgpu::util::DeviceExt;

/// A device with these features and limits, and its queue.
pub fn open(
    required_features: wgpu::Features,
    required_limits: wgpu::Limits,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&Default::default())).map_err(no_driver)?;
    // SAFETY: a feature such as mesh shaders is used only where a shader needs it.
    let experimental_features = unsafe { wgpu::ExperimentalFeatures::enabled() };
    let descriptor = wgpu::DeviceDescriptor {
        required_features,
        required_limits,
        experimental_features,
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).map_err(no_driver)
}

/// Describes a 2D texture without mips.
pub fn describe(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// An `Rgba8Unorm` texture for any use that holds `picture`.
pub fn texture(device: &wgpu::Device, queue: &wgpu::Queue, picture: &Picture) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::TEXTURE_BINDING
        | Usage::STORAGE_BINDING
        | Usage::RENDER_ATTACHMENT
        | Usage::COPY_SRC;
    let descriptor =
        describe([picture.width, picture.height], wgpu::TextureFormat::Rgba8Unorm, usage);
    let texture =
        device.create_texture_with_data(queue, &descriptor, Default::default(), picture.bytes());
    texture.create_view(&Default::default())
}

/// Submits the commands, and copies the texture to a buffer afterwards. Its width is a multiple of 64.
pub fn submit_and_copy(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut commands: wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::Buffer {
    let texture = view.texture();
    let (width, height) = (texture.width(), texture.height());
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(width * height * 4),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([commands.finish()]);
    buffer
}

/// Submits the commands, and waits to read the texture.
pub fn finish(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    commands: wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> Result<Picture> {
    let buffer = submit_and_copy(device, queue, commands, view);
    let (width, height) = (view.texture().width(), view.texture().height());
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.get_mapped_range(..)?.as_chunks().0.to_vec();
    Ok(Picture { width, height, pixels })
}
