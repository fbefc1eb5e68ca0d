//! Runs a checked shader with wgpu, prints its reports, and checks them.

use include_hlsl::bytemuck::bytes_of;
use support::Result;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

include_hlsl::include_hlsl!("sums.hlsl", api = wgpu, checked = true);

const EXPECTED: &str = "\
sums.hlsl:7:30: read of numbers[4], but the buffer holds 4 elements (set 0, binding 0; thread 3,0,0)
sums.hlsl:8:5: assert(sum < 6) failed (thread 2,0,0)
sums.hlsl:9:17: 1 + 2 = 3 (thread 0,0,0)
";

fn main() -> std::process::ExitCode {
    support::report(run())
}

fn run() -> Result {
    let limits = sums::device_limits(wgpu::Limits::default());
    let (device, queue) = support::wgpu::open(sums::device_features(), limits)?;
    let [numbers, results] = [[1.0f32, 2.0, 3.0, 4.0], [0.0; 4]].map(|values| {
        let (contents, usage) = (bytes_of(&values), wgpu::BufferUsages::STORAGE);
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    });
    let reports = sums::ReportBuffer::new(&device, 64);
    let resources = sums::set0::Resources {
        numbers: numbers.as_entire_buffer_binding(),
        sums: results.as_entire_buffer_binding(),
        reports: reports.binding(),
    };
    let layout = sums::PipelineLayout::new(&device);

    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&sums::main::create_pipeline(&device, &layout.handle));
    pass.set_bind_group(0, &resources.create_bind_group(&device, &layout.set0), &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([commands.finish()]);

    // Taking the reports clears them, so the second time there are none.
    for expected in [EXPECTED, ""] {
        let (sender, receiver) = std::sync::mpsc::channel();
        reports.take(&device, &queue, &[sums::CHECKS], move |found| _ = sender.send(found));
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let found = receiver.recv()?.to_string();
        print!("{found}");
        if found != expected {
            return Err(format!("the reports should be:\n{expected}").into());
        }
    }
    Ok(())
}
