//! Blurs a picture with wgpu, checks it against the CPU, and writes `blur-wgpu.png`.

use support::{Picture, Result};

include_hlsl::include_hlsl!("../../blur.hlsl", api = wgpu);

const RADIUS: i32 = 8;
const SIGMA: f32 = 3.0;

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let limits = blur::device_limits(wgpu::Limits::default());
    let (device, queue) = support::wgpu::open(blur::device_features(), limits)?;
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
    // Across into the second texture, then down into the first.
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

    let blurred = support::wgpu::finish(&device, &queue, commands, &textures[0])?;
    blurred.save("blur-wgpu.png")?;
    blurred.check(&picture.blurred(RADIUS, SIGMA))
}
