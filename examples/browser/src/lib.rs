//! Blurs a picture in a web page, with the calls of `blur-wgpu`, and checks it against the CPU.

use support::{Picture, Result};
use wasm_bindgen::prelude::wasm_bindgen;

include_hlsl::include_hlsl!("../../blur.hlsl", api = wgpu);

const RADIUS: i32 = 8;
const SIGMA: f32 = 3.0;

/// The pixels of the blurred test card.
#[wasm_bindgen]
pub async fn blurred() -> std::result::Result<Vec<u8>, String> {
    run().await.map(|picture| picture.bytes().to_vec()).map_err(|error| error.to_string())
}

/// The pixels in a row of it.
#[wasm_bindgen]
pub fn width() -> u32 {
    Picture::test_card().width
}

async fn run() -> Result<Picture> {
    let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
    let (required_features, required_limits) =
        (blur::device_features(), blur::device_limits(Default::default()));
    let descriptor =
        wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, queue) = adapter.request_device(&descriptor).await?;
    let picture = Picture::test_card();
    let textures = [(); 2].map(|()| support::wgpu::texture(&device, &queue, &picture));
    let linear_clamp = &device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    });

    let layout = blur::PipelineLayout::new(&device);
    let pipeline =
        blur::main::create_pipeline(&device, &layout.handle, blur::Spec { radius: RADIUS });
    let mut commands = device.create_command_encoder(&Default::default());
    for (from, to, direction) in [(0, 1, [1.0, 0.0]), (1, 0, [0.0, 1.0])] {
        let resources =
            blur::set0::Resources { source: &textures[from], linear_clamp, target: &textures[to] };
        let [x, y, z] = blur::main::workgroups_for([picture.width, picture.height, 1]);
        let mut pass = commands.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &resources.create_bind_group(&device, &layout.set0), &[]);
        blur::push_constants(&mut pass, &blur::Params::new(direction, SIGMA, true));
        pass.dispatch_workgroups(x, y, z);
    }

    let buffer = support::wgpu::submit_and_copy(&device, &queue, commands, &textures[0]);
    let (sender, mapped) = futures_channel::oneshot::channel();
    buffer.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
    mapped.await??;
    let blurred = picture.with_bytes(&buffer.get_mapped_range(..)?);
    blurred.check(&picture.blurred(RADIUS, SIGMA))?;
    Ok(blurred)
}
