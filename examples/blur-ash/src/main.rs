//! Blurs a picture with ash, checks it against the CPU, and writes `blur-ash.png`.

use ash::vk;
use support::{Gpu, Picture, Result};

include_hlsl::include_hlsl!("../../blur.hlsl", api = ash);

const RADIUS: i32 = 8;
const SIGMA: f32 = 3.0;

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let gpu = Gpu::new(&[blur::REQUIREMENTS])?;
    let device = &gpu.device;
    let picture = Picture::test_card();
    let images = [gpu.image(&picture)?, gpu.image(&picture)?];
    let linear_clamp = gpu.linear_sampler()?;

    unsafe {
        let layout = blur::PipelineLayout::new(device)?;
        let pool = blur::PipelineLayout::create_pool(device, 2)?;
        let pipeline =
            blur::main::create_pipeline(device, layout.handle, blur::Spec { radius: RADIUS })?;

        // Across into the second image, then down into the first.
        for (from, to, direction) in [(0, 1, [1.0, 0.0]), (1, 0, [0.0, 1.0])] {
            let resources = blur::set0::Resources {
                source: images[from].sampled(),
                linear_clamp,
                target: images[to].view,
            };
            let set = resources.create_set(device, pool, layout.set0)?;
            let params = blur::Params::new(direction, SIGMA, true);
            let [x, y, z] = blur::main::workgroups_for([picture.width, picture.height, 1]);
            gpu.run(|commands| {
                let compute = vk::PipelineBindPoint::COMPUTE;
                device.cmd_bind_pipeline(commands, compute, pipeline);
                device.cmd_bind_descriptor_sets(commands, compute, layout.handle, 0, &[set], &[]);
                blur::push_constants(device, commands, layout.handle, &params);
                device.cmd_dispatch(commands, x, y, z);
            })?;
        }

        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }

    let blurred = gpu.picture(&images[0])?;
    blurred.save("blur-ash.png")?;
    blurred.check(&picture.blurred(RADIUS, SIGMA))
}
