use ash::vk;
use include_hlsl::TypedBuffer;
use support::{Gpu, Result};

crate::scene!(ash);
include_hlsl::include_hlsl!(
    "../shaders/kinds.hlsl",
    api = ash,
    enable_16bit_types,
    array_sizes = { raw = 8 }
);

const AREA: vk::Rect2D = vk::Rect2D {
    offset: vk::Offset2D { x: 0, y: 0 },
    extent: vk::Extent2D { width: 64, height: 4 },
};

#[test]
fn draws() -> Result {
    let gpu = Gpu::new(&[tinted::REQUIREMENTS])?;
    let device = &gpu.device;
    let [first, second, target] = crate::pictures().map(|picture| gpu.image(&picture));
    let target = target?;
    let usage = vk::BufferUsageFlags::VERTEX_BUFFER
        | vk::BufferUsageFlags::UNIFORM_BUFFER
        | vk::BufferUsageFlags::STORAGE_BUFFER;
    let frames = gpu.buffer(usage, &frames())?.whole;
    let buffers =
        [gpu.buffer(usage, &VERTICES)?.whole.buffer, gpu.buffer(usage, &instances())?.whole.buffer];
    let set0 = tinted::set0::Resources {
        frame: TypedBuffer::new(frames.range(tinted::set0::FRAME.min_size.into())),
    };
    let set2 = tinted::set2::Resources {
        layers: &[first?.sampled(), second?.sampled()],
        smooth: gpu.linear_sampler()?,
        unused: TypedBuffer::new(frames),
    };

    unsafe {
        let layout = tinted::PipelineLayout::new(device)?;
        let pool = tinted::PipelineLayout::create_pool(device, 1)?;
        let (set0, set2) = (
            set0.create_set(device, pool, layout.set0)?,
            set2.create_set(device, pool, layout.set2)?,
        );
        let begin = render_pass(&gpu, target.view)?;
        let viewports = [vk::Viewport::default().width(64.0).height(4.0).max_depth(1.0)];
        let fixed =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .render_pass(begin.render_pass)
            .viewport_state(&fixed);
        let pipeline =
            tinted::code().create_graphics_pipeline(device, layout.handle, SPEC, info)?;
        gpu.run(|commands| {
            let graphics = vk::PipelineBindPoint::GRAPHICS;
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            tinted::set0::bind(
                device,
                commands,
                graphics,
                layout.handle,
                set0,
                [crate::FRAME_OFFSET],
            );
            tinted::set2::bind(device, commands, graphics, layout.handle, set2);
            device.cmd_bind_vertex_buffers(commands, 0, &buffers, &[0, 0]);
            tinted::push_constants(device, commands, layout.handle, &PUSH);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(commands);
        })?;
        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    crate::check(&gpu.picture(&target)?)
}

unsafe fn render_pass(
    gpu: &Gpu,
    target: vk::ImageView,
) -> Result<vk::RenderPassBeginInfo<'static>> {
    let layout = vk::ImageLayout::GENERAL;
    let attachments = [vk::AttachmentDescription::default()
        .format(vk::Format::R8G8B8A8_UNORM)
        .samples(vk::SampleCountFlags::TYPE_1)
        .initial_layout(layout)
        .final_layout(layout)];
    let colors = [vk::AttachmentReference { attachment: 0, layout }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    let pass = unsafe { gpu.device.create_render_pass(&info, None) }?;
    let views = [target];
    let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
    let frame =
        unsafe { gpu.device.create_framebuffer(&info.width(64).height(4).layers(1), None) }?;
    gpu.defer(move |device| unsafe {
        device.destroy_framebuffer(frame, None);
        device.destroy_render_pass(pass, None);
    });
    Ok(vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(frame).render_area(AREA))
}

#[test]
fn every_kind_has_a_layout_and_its_features() -> Result {
    let gpu = Gpu::new(&[kinds::REQUIREMENTS])?;
    let device = &gpu.device;
    assert!(kinds::REQUIREMENTS.extensions.contains(&ash::khr::ray_tracing_pipeline::NAME));
    assert_eq!(kinds::set1::pool_sizes(3)[0].ty, vk::DescriptorType::COMBINED_IMAGE_SAMPLER);
    assert_eq!(kinds::set0::pool_flags(), vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND);
    unsafe {
        kinds::PipelineLayout::new(device)?.destroy(device);
        device.destroy_descriptor_pool(kinds::PipelineLayout::create_pool(device, 2)?, None);
        device.destroy_shader_module(kinds::ps::create_module(device)?, None);
        device.destroy_shader_module(kinds::miss::create_module(device)?, None);
    }
    Ok(())
}
