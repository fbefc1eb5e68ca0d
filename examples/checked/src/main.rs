//! Runs a checked shader that has bugs, prints its reports, and checks that all are found.

use ash::vk::{self, BufferUsageFlags as Usage};
use include_hlsl::checks::Reports;
use support::{Gpu, Result};

include_hlsl::include_hlsl!(
    "shade.hlsl",
    api = ash,
    checked = true,
    array_sizes = { palettes = 4 }
);

const EXPECTED: &str = "\
shade.hlsl:14:12: read of lights[130], but the buffer holds 128 elements (set 0, binding 1; thread 5,0,0)
    called from shade.hlsl:20:30
shade.hlsl:21:14: read of palettes[2], but that descriptor is not written (set 0, binding 3; thread 9,0,0)
shade.hlsl:22:14: read of weights[3], but the array holds 3 elements (thread 3,0,0 and 15 more)
shade.hlsl:23:5: assert(color.r > 0) failed (thread 3,0,0 and 15 more)
shade.hlsl:24:17: the first color is 0.50, 0.50, 0.50, 0.50 (thread 0,0,0)
shade.hlsl:25:25: read of Frame at bytes 16 to 19, but the buffer holds 16 bytes (set 0, binding 0; thread 0,0,0 and 63 more)
";

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let reports = shade(&Gpu::new(&[shade::REQUIREMENTS])?)?;
    print!("{reports}");
    if reports.to_string() != EXPECTED {
        return Err(format!("the reports should be:\n{EXPECTED}").into());
    }
    Ok(())
}

fn shade(gpu: &Gpu) -> Result<Reports> {
    let device = &gpu.device;
    let storage =
        |values: &[[f32; 4]]| gpu.buffer(Usage::STORAGE_BUFFER, values).map(|it| it.whole);
    // Point 5 names a light that does not exist, and point 9 a palette that is not bound.
    let mut materials = [shade::Material::new(0, 0); 64];
    (materials[5].light, materials[9].palette) = (130, 2);
    // `exposure` is missing from this buffer.
    let frame = gpu.buffer(Usage::UNIFORM_BUFFER, &[[0.5f32; 4]])?.whole;

    unsafe {
        let mut reports = shade::ReportBuffer::new(device, &gpu.memory, 1024)?;
        let table = shade::set0::DescriptorTable::new(device, &gpu.memory)?;
        let resources = shade::set0::Resources {
            frame: vk::DescriptorBufferInfo { range: 16, ..frame },
            lights: storage(&[[1.0; 4]; 128])?,
            materials: gpu.buffer(Usage::STORAGE_BUFFER, &materials)?.whole,
            palettes: &[storage(&[[0.5; 4]])?],
            colors: storage(&[[0.0; 4]; 64])?,
            descriptor_table: &table,
            reports: reports.binding(),
        };
        let layout = shade::PipelineLayout::new(device)?;
        let pool = shade::PipelineLayout::create_pool(device, 1)?;
        let set = resources.create_set(device, pool, layout.set0)?;
        let pipeline = shade::main::create_pipeline(device, layout.handle)?;
        gpu.run(|commands| {
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout.handle, 0, &[set], &[]);
            device.cmd_dispatch(commands, 1, 1, 1);
            shade::ReportBuffer::record_barrier(device, commands);
        })?;
        let found = reports.take(&[shade::CHECKS]);

        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
        table.destroy(device);
        reports.destroy(device);
        Ok(found)
    }
}
