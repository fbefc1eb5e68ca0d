use include_hlsl::TypedBuffer;
use include_hlsl::bytemuck::cast_slice;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

crate::scene!(wgpu);

#[test]
fn draws() -> support::Result {
    let limits = tinted::device_limits(wgpu::Limits::default());
    let (device, queue) = support::wgpu::open(tinted::device_features(), limits)?;
    let [first, second, target] =
        crate::pictures().map(|picture| support::wgpu::texture(&device, &queue, &picture));
    let usage =
        wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
    let buffer = |contents: &[u8]| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, usage, contents })
    };
    let frames = buffer(cast_slice(&frames()));
    let size = wgpu::BufferSize::new(tinted::set0::FRAME.min_size.into());
    let set0 = tinted::set0::Resources {
        frame: TypedBuffer::new(wgpu::BufferBinding { buffer: &frames, offset: 0, size }),
    };
    let set2 = tinted::set2::Resources {
        layers: &[&first, &second],
        smooth: &device.create_sampler(&Default::default()),
        unused: TypedBuffer::new(frames.as_entire_buffer_binding()),
    };

    let layout = tinted::PipelineLayout::new(&device);
    let targets = [Some(target.texture().format().into())];
    let pipeline =
        tinted::code().create_graphics_pipeline(&device, &layout.handle, SPEC, &targets, |_| {});

    let mut commands = device.create_command_encoder(&Default::default());
    let color = wgpu::RenderPassColorAttachment {
        view: &target,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &set0.create_bind_group(&device, &layout.set0), &[crate::FRAME_OFFSET]);
    pass.set_bind_group(2, &set2.create_bind_group(&device, &layout.set2), &[]);
    pass.set_vertex_buffer(0, buffer(cast_slice(&VERTICES)).slice(..));
    pass.set_vertex_buffer(1, buffer(cast_slice(&instances())).slice(..));
    tinted::push_constants(&mut pass, &PUSH);
    pass.draw(0..3, 0..1);
    drop(pass);
    crate::check(&support::wgpu::finish(&device, &queue, commands, &target)?)
}
