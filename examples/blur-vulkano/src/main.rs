//! Blurs a picture with vulkano, checks it against the CPU, and writes `blur-vulkano.png`.

use support::{Picture, Result, vulkano::Gpu};
use vulkano::image::sampler::{Filter, Sampler, SamplerCreateInfo};
use vulkano::pipeline::PipelineBindPoint;

include_hlsl::include_hlsl!("../../blur.hlsl", api = vulkano);

const RADIUS: i32 = 8;
const SIGMA: f32 = 3.0;

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let mut gpu = Gpu::new(blur::device_features(), blur::device_extensions())?;
    let picture = Picture::test_card();
    let images = [gpu.image(&picture)?, gpu.image(&picture)?];
    let linear = SamplerCreateInfo {
        mag_filter: Filter::Linear,
        min_filter: Filter::Linear,
        ..Default::default()
    };
    let sampler = Sampler::new(gpu.device.clone(), linear)?;

    let layout = blur::create_pipeline_layout(&gpu.device)?;
    let pipeline =
        blur::main::create_pipeline(&gpu.device, &layout, blur::Spec { radius: RADIUS })?;

    let commands = gpu.commands.bind_pipeline_compute(pipeline)?;
    // Across into the second image, then down into the first.
    for (from, to, direction) in [(0, 1, [1.0, 0.0]), (1, 0, [0.0, 1.0])] {
        let resources = blur::set0::Resources {
            source: images[from].clone(),
            linear_clamp: sampler.clone(),
            target: images[to].clone(),
        };
        let set = resources.create_set(gpu.sets.clone(), &layout)?;
        commands.bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set)?;
        blur::push_constants(commands, &layout, &blur::Params::new(direction, SIGMA, true))?;
        let groups = blur::main::workgroups_for([picture.width, picture.height, 1]);
        // SAFETY: the shader stays inside its images.
        unsafe { commands.dispatch(groups) }?;
    }

    let blurred = gpu.finish(&images[0])?;
    blurred.save("blur-vulkano.png")?;
    blurred.check(&picture.blurred(RADIUS, SIGMA))
}
