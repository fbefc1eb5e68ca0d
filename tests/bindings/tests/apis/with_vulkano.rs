use vulkano::buffer::BufferUsage;
use vulkano::command_buffer::RenderPassBeginInfo;
use vulkano::descriptor_set::{
    DescriptorBufferInfo, DescriptorSetWithOffsets, layout::DescriptorType,
};
use vulkano::image::sampler::Sampler;
use vulkano::pipeline::graphics::GraphicsPipelineCreateInfo;
use vulkano::pipeline::graphics::color_blend::ColorBlendState;
use vulkano::pipeline::graphics::viewport::{Viewport, ViewportState};
use vulkano::pipeline::{GraphicsPipeline, PipelineBindPoint};
use vulkano::render_pass::{Framebuffer, FramebufferCreateInfo, Subpass};

crate::scene!(vulkano);
include_hlsl::include_hlsl!(
    "../shaders/kinds.hlsl",
    api = vulkano,
    enable_16bit_types,
    array_sizes = { raw = 8 }
);

#[test]
fn draws() -> support::Result {
    let mut gpu =
        support::vulkano::Gpu::new(tinted::device_features(), tinted::device_extensions())?;
    let device = &gpu.device.clone();
    let [first, second, target] = crate::pictures().map(|picture| gpu.image(&picture));
    let target = target?;
    let buffer = gpu.buffer(BufferUsage::UNIFORM_BUFFER, &frames())?.into_bytes();
    let range = 0..tinted::set0::FRAME.min_size.into();
    let set0 = tinted::set0::Resources { frame: DescriptorBufferInfo { buffer, range } };
    let set2 = tinted::set2::Resources {
        layers: &[first?, second?],
        smooth: Sampler::new(device.clone(), Default::default())?,
        unused: gpu.buffer(BufferUsage::STORAGE_BUFFER, &[[0.0; 3]])?,
    };
    let buffers = (
        gpu.buffer(BufferUsage::VERTEX_BUFFER, &VERTICES)?,
        gpu.buffer(BufferUsage::VERTEX_BUFFER, &instances())?,
    );

    let pass = vulkano::single_pass_renderpass!(
        device.clone(),
        attachments: { color: { format: target.format(), samples: 1, load_op: Load, store_op: Store } },
        pass: { color: [color], depth_stencil: {} },
    )?;
    let layout = tinted::create_pipeline_layout(device)?;
    let vs = tinted::vs::stage_info(&tinted::vs::create_module(device)?, SPEC)?;
    let ps = tinted::ps::stage_info(&tinted::ps::create_module(device)?, SPEC)?;
    let viewports = [Viewport { extent: [64.0, 4.0], ..Default::default() }].into();
    let info = GraphicsPipelineCreateInfo {
        stages: [vs, ps].into_iter().collect(),
        vertex_input_state: Some(tinted::vs::vertex_input_state()),
        input_assembly_state: Some(Default::default()),
        viewport_state: Some(ViewportState { viewports, ..Default::default() }),
        rasterization_state: Some(Default::default()),
        multisample_state: Some(Default::default()),
        color_blend_state: Some(ColorBlendState::with_attachment_states(1, Default::default())),
        subpass: Subpass::from(pass.clone(), 0).map(Into::into),
        ..GraphicsPipelineCreateInfo::layout(layout.clone())
    };
    let frame = Framebuffer::new(
        pass,
        FramebufferCreateInfo { attachments: vec![target.clone()], ..Default::default() },
    )?;

    let set0 = DescriptorSetWithOffsets::new(
        set0.create_set(gpu.sets.clone(), &layout)?,
        [crate::FRAME_OFFSET],
    );
    let begin =
        RenderPassBeginInfo { clear_values: vec![None], ..RenderPassBeginInfo::framebuffer(frame) };
    let commands = gpu
        .commands
        .begin_render_pass(begin, Default::default())?
        .bind_pipeline_graphics(GraphicsPipeline::new(device.clone(), None, info)?)?
        .bind_descriptor_sets(PipelineBindPoint::Graphics, layout.clone(), 0, set0)?
        .bind_descriptor_sets(
            PipelineBindPoint::Graphics,
            layout.clone(),
            2,
            set2.create_set(gpu.sets.clone(), &layout)?,
        )?
        .bind_vertex_buffers(0, buffers)?;
    tinted::push_constants(commands, &layout, &PUSH)?;
    unsafe { commands.draw(3, 1, 0, 0) }?.end_render_pass(Default::default())?;
    crate::check(&gpu.finish(&target)?)
}

#[test]
fn every_kind_has_a_layout_and_its_features() -> support::Result {
    let gpu = support::vulkano::Gpu::new(kinds::device_features(), kinds::device_extensions())?;
    let layout = kinds::create_pipeline_layout(&gpu.device)?;
    assert_eq!(
        layout.set_layouts()[1].bindings()[&0].descriptor_type,
        DescriptorType::CombinedImageSampler
    );
    kinds::ps::stage_info(&kinds::ps::create_module(&gpu.device)?, kinds::Spec::default())?;
    kinds::miss::stage_info(&kinds::miss::create_module(&gpu.device)?, kinds::Spec::default())?;
    Ok(())
}
