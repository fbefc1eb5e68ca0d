//! Traces rays from a compute shader, checks every pixel on the CPU, and writes `ray-query.png`.

use ash::vk;
use support::{Gpu, Picture, Result};

include_hlsl::include_hlsl!("trace.hlsl", api = ash);

const SIZE: u32 = 128;
const BACKGROUND: [f32; 3] = [0.1, 0.1, 0.1];
/// Right triangles, nearest first: the corner, and the signed length of the two legs.
const TRIANGLES: [([f32; 3], f32); 2] = [([8.0, 8.0, 1.0], 90.5), ([120.0, 120.0, 3.0], -110.5)];

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    // The requirements name the extensions and features that `RayQuery` needs.
    let gpu = Gpu::new(&[trace::REQUIREMENTS])?;
    let device = &gpu.device;
    let corners = TRIANGLES.map(|([x, y, z], leg)| [[x, y, z], [x + leg, y, z], [x, y + leg, z]]);
    let scene = gpu.scene(&[&corners])?;
    let target = gpu.image(&Picture::from_fn(SIZE, SIZE, |_, _| [0; 3]))?;

    unsafe {
        let layout = trace::PipelineLayout::new(device)?;
        let pool = trace::PipelineLayout::create_pool(device, 1)?;
        let pipeline = trace::main::create_pipeline(device, layout.handle)?;
        let resources = trace::set0::Resources { scene, target: target.view };
        let set = resources.create_set(device, pool, layout.set0)?;

        gpu.run(|commands| {
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout.handle, 0, &[set], &[]);
            trace::push_constants(device, commands, layout.handle, &trace::View::new(BACKGROUND));
            let [x, y, z] = trace::main::workgroups_for([SIZE, SIZE, 1]);
            device.cmd_dispatch(commands, x, y, z);
        })?;

        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }

    let picture = gpu.picture(&target)?;
    picture.save("ray-query.png")?;
    picture.check(&Picture::from_fn(SIZE, SIZE, trace_on_the_cpu))
}

fn trace_on_the_cpu(x: u32, y: u32) -> [u8; 3] {
    let hit = TRIANGLES.into_iter().find_map(|([left, top, depth], leg)| {
        let (u, v) = ((x as f32 + 0.5 - left) / leg, (y as f32 + 0.5 - top) / leg);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some([u, v, depth / 4.0])
    });
    hit.unwrap_or(BACKGROUND).map(|value| (value * 255.0).round() as u8)
}
