//! What WGSL declares otherwise than HLSL, through wgpu's helpers on a device with just their limits.

use include_hlsl::FloatFormat;
use include_hlsl::bytemuck::cast_slice;
use support::Picture;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

include_hlsl::include_hlsl!(
    "tests/shaders/rewritten.hlsl",
    api = wgpu,
    array_sizes = { unused = 4 }
);
include_hlsl::include_hlsl!("tests/shaders/frame.hlsl", api = wgpu, external_textures = [frame]);

#[test]
fn rewritten_bindings_reach_the_shader() -> support::Result {
    let limits = rewritten::device_limits(wgpu::Limits::default());
    let (device, queue) = support::wgpu::open(rewritten::device_features(), limits)?;
    let picture = |colour| Picture::from_fn(64, 1, |_, _| colour);
    let [first, second, target] =
        [10, 20, 0].map(|red| support::wgpu::texture(&device, &queue, &picture([red, 0, 0])));
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
    let numbers =
        BufferInitDescriptor { label: None, usage, contents: cast_slice(&[0.1f32, 0.2, 0.0, 0.0]) };
    let numbers = device.create_buffer_init(&numbers);
    let resources = rewritten::set0::Resources {
        offset: numbers.as_entire_buffer_binding(),
        layers: &[&first, &second],
        greens: numbers.as_entire_buffer_binding(),
        target: &target,
        unused: &[],
    };

    assert_eq!(rewritten::Formats::default().target, FloatFormat::Rgba32Float);
    let formats = rewritten::Formats { target: FloatFormat::Rgba8Unorm };
    let (layout, spec) = (
        rewritten::PipelineLayout::with_formats(&device, formats),
        rewritten::Spec { layer: 1, half: 0.5 },
    );
    let pipeline = rewritten::step::create_pipeline_with(&device, &layout.handle, spec, formats);
    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &resources.create_bind_group(&device, &layout.set0), &[]);
    rewritten::push_constants(&mut pass, &rewritten::Push::new(4.0));
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    support::wgpu::finish(&device, &queue, commands, &target)?.check(&picture([20, 51, 102]))
}

/// wgpu has no such textures on Vulkan, so no pipeline can be made here.
#[test]
fn a_video_frame_is_an_external_texture() {
    assert_eq!(frame::set0::LAYOUT_ENTRIES[0].ty, wgpu::BindingType::ExternalTexture);
    assert_eq!(frame::device_features(), wgpu::Features::EXTERNAL_TEXTURE);
}

#[test]
fn every_kind_of_storage_format_has_wgpu_s_names() {
    use include_hlsl::{__storage_formats, SintFormat, UintFormat};
    let signed = __storage_formats!(SintFormat __storage_format wgpu SintFormat::Rg16Sint,);
    let unsigned = __storage_formats!(UintFormat __storage_format wgpu UintFormat::R8Uint,);
    assert_eq!([signed, unsigned], [wgpu::TextureFormat::Rg16Sint, wgpu::TextureFormat::R8Uint]);
}
