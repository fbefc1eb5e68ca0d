//! C fills a buffer, a shader moves it on and Rust reads it, all from one definition in HLSL.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use ash::vk;
use shaders::step::{self, PARTICLE_COUNT, Particle};
use support::{Gpu, Result};

unsafe extern "C" {
    safe fn spawn(particles: &mut [Particle; PARTICLE_COUNT as usize]);
    safe fn particles_binding() -> u32;
    safe fn step_spirv(bytes: &mut usize) -> *const u32;
}

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let mut bytes = 0;
    let words = step_spirv(&mut bytes);
    // SAFETY: C returns a static array and its size.
    let words = unsafe { std::slice::from_raw_parts(words, bytes / 4) };
    assert_eq!((words, particles_binding()), (step::main::SPIRV, step::set0::PARTICLES.binding));

    let mut particles = [Particle::default(); PARTICLE_COUNT as usize];
    spawn(&mut particles);
    let gpu = Gpu::new(&[step::REQUIREMENTS])?;
    let device = &gpu.device;
    let buffer = gpu.buffer(vk::BufferUsageFlags::STORAGE_BUFFER, &particles)?;

    unsafe {
        let layout = step::PipelineLayout::new(device)?;
        let pool = step::PipelineLayout::create_pool(device, 1)?;
        let pipeline = step::main::create_pipeline(device, layout.handle)?;
        let resources = step::set0::Resources { particles: buffer.whole };
        let set = resources.create_set(device, pool, layout.set0)?;

        gpu.run(|commands| {
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout.handle, 0, &[set], &[]);
            step::push_constants(device, commands, layout.handle, &step::Tick::new(0.5));
            device.cmd_dispatch(commands, 1, 1, 1);
        })?;

        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }

    for (at, particle) in gpu.read::<Particle>(&buffer)?.into_iter().enumerate() {
        let pinned = at % 4 == 0;
        let position = if pinned { [at as f32, 0.0, 0.0] } else { [at as f32, 1.0, -2.0] };
        assert_eq!(particle, Particle::new(position, [0.0, 2.0, -4.0], pinned));
    }
    println!("{PARTICLE_COUNT} particles from C were moved by {bytes} bytes of SPIR-V");
    Ok(())
}
