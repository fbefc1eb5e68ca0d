//! Builds every kind of helper against wgpu 30, and makes a pipeline with doubles, whose text differs there.

include_hlsl::include_hlsl!(
    "../../bindings/tests/shaders/frame.hlsl",
    api = wgpu,
    external_textures = [frame]
);
include_hlsl::include_hlsl!("../../bindings/tests/shaders/tinted.hlsl", api = wgpu);
include_hlsl::include_hlsl!(
    "../../bindings/tests/shaders/rewritten.hlsl",
    api = wgpu,
    array_sizes = { unused = 4 }
);
include_hlsl::include_spirv!("../../../include-hlsl/tests/shaders/scale.spv", api = wgpu);

/// wgpu panics on an invalid module or pipeline.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (required_features, required_limits) =
        (rewritten::device_features(), rewritten::device_limits(Default::default()));
    let descriptor =
        wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, _) = pollster::block_on(adapter.request_device(&descriptor))?;
    let formats = rewritten::Formats { target: include_hlsl::FloatFormat::Rgba8Unorm };
    let layout = rewritten::PipelineLayout::with_formats(&device, formats);
    drop(rewritten::step::create_pipeline_with(
        &device,
        &layout.handle,
        Default::default(),
        formats,
    ));
    println!("wgpu 30 made the pipeline");
    Ok(())
}
