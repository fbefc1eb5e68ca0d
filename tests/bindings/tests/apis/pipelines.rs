//! Tessellation, mesh and ray-tracing pipelines from `ShaderCode`.

use ash::vk;
use include_hlsl::include_hlsl;
use support::{Gpu, Picture, Result};
use vulkano::buffer::BufferUsage;
use vulkano::pipeline::graphics::{GraphicsPipelineCreateInfo, viewport::Viewport};
use vulkano::pipeline::ray_tracing::RayTracingPipelineCreateInfo;
use vulkano::render_pass::{Framebuffer, FramebufferCreateInfo, Subpass};

include_hlsl!("../shaders/stages.hlsl", name = ash_stages, api = ash);
include_hlsl!("../shaders/stages.hlsl", name = vulkano_stages, api = vulkano, pipelines = { plain = [place, fill], patches = [place, keep, blend, fill], mesh = [spread, fill] });
include_hlsl!("../shaders/stages.hlsl", name = wgpu_stages, api = wgpu, defines = WGPU);
include_hlsl!("../shaders/records.hlsl", name = ash_rays, api = ash, library);
include_hlsl!("../shaders/records.hlsl", name = vulkano_rays, api = vulkano);

fn black() -> Picture {
    Picture::from_fn(64, 4, |_, _| [0; 3])
}

#[test]
fn ash_tessellates_and_draws_meshes() -> Result {
    let gpu = Gpu::new(&[ash_stages::REQUIREMENTS])?;
    let (device, code) = (&gpu.device, ash_stages::code());
    for is_mesh in [false, true] {
        let target = gpu.image(&black())?;
        let pass = gpu.pass(&[&target], &gpu.depths([64, 4])?)?;
        unsafe {
            let layout = ash_stages::PipelineLayout::new(device)?;
            let pipeline = match is_mesh {
                false => {
                    code.create_graphics_pipeline(device, layout.handle, pass.pipeline_info())?
                }
                true => code.create_mesh_pipeline(device, layout.handle, pass.pipeline_info())?,
            };
            let draw = |commands| match is_mesh {
                false => device.cmd_draw(commands, 3, 1, 0, 0),
                true => ash::ext::mesh_shader::Device::new(&gpu.instance, device)
                    .cmd_draw_mesh_tasks(commands, 1, 1, 1),
            };
            gpu.run(|commands| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
                pass.record(&gpu, commands, || draw(commands));
            })?;
            device.destroy_pipeline(pipeline, None);
            layout.destroy(device);
        }
        crate::check(&gpu.picture(&target)?)?;
    }
    Ok(())
}

#[test]
fn vulkano_makes_each_pipeline_that_is_listed() -> Result {
    use vulkano_stages::ShaderCode as Code;
    let makers =
        [Code::create_plain_pipeline, Code::create_patches_pipeline, Code::create_mesh_pipeline];
    for (make, is_mesh) in makers.into_iter().zip([false, false, true]) {
        let mut gpu = support::vulkano::Gpu::new(
            vulkano_stages::device_features(),
            vulkano_stages::device_extensions(),
        )?;
        let (target, device) = (gpu.image(&black())?, &gpu.device.clone());
        let pass = vulkano::single_pass_renderpass!(
            device.clone(),
            attachments: { color: { format: target.format(), samples: 1, load_op: Load, store_op: Store } },
            pass: { color: [color], depth_stencil: {} },
        )?;
        let info = GraphicsPipelineCreateInfo {
            subpass: Subpass::from(pass.clone(), 0).map(Into::into),
            ..GraphicsPipelineCreateInfo::layout(vulkano_stages::create_pipeline_layout(device)?)
        };
        let frame = Framebuffer::new(
            pass,
            FramebufferCreateInfo { attachments: vec![target.clone()], ..Default::default() },
        )?;
        let mut begin = vulkano::command_buffer::RenderPassBeginInfo::framebuffer(frame);
        begin.clear_values.push(None);
        let viewport = Viewport { extent: [64.0, 4.0], ..Default::default() };
        let commands = gpu.commands.begin_render_pass(begin, Default::default())?;
        commands.bind_pipeline_graphics(make(&vulkano_stages::code(), device, info)?)?;
        commands.set_viewport(0, [viewport].into_iter().collect())?;
        unsafe {
            if is_mesh { commands.draw_mesh_tasks([1; 3]) } else { commands.draw(3, 1, 0, 0) }
        }?;
        commands.end_render_pass(Default::default())?;
        crate::check(&gpu.finish(&target)?)?;
    }
    Ok(())
}

#[test]
fn wgpu_draws_meshes() -> Result {
    let limits = wgpu_stages::device_limits(
        wgpu::Limits::default().using_recommended_minimum_mesh_shader_values(),
    );
    let (device, queue) = &support::wgpu::open(wgpu_stages::device_features(), limits)?;
    let (target, layout) =
        (support::wgpu::texture(device, queue, &black()), wgpu_stages::PipelineLayout::new(device));
    let targets = [Some(target.texture().format().into())];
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
    pass.set_pipeline(&wgpu_stages::code().create_mesh_pipeline(
        device,
        &layout.handle,
        &targets,
        |_| {},
    ));
    pass.draw_mesh_tasks(1, 1, 1);
    drop(pass);
    crate::check(&support::wgpu::finish(device, queue, commands, &target)?)
}

/// Their sum, doubled after the second, is the colour that is expected.
const PARTS: [[f32; 4]; 3] =
    [[20.0, 0.0, 0.0, 2.0], [0.0, 50.0, 70.0, 0.0], [11.0, 2.0, 13.0, 200.0]];

#[test]
fn the_entry_points_of_a_library_all_have_its_record() -> Result {
    use ash_rays::{
        CallableShader::{Add, Twice},
        Part,
        RayGenerationShader::Start,
    };
    let gpu = Gpu::new(&[ash_rays::REQUIREMENTS])?;
    let (target, device, [first, second, third]) =
        (gpu.image(&black())?, &gpu.device, PARTS.map(Part::new));
    let records = ash_rays::ShaderRecords {
        ray_generation: &Start(first),
        callable: &[Add(second), Twice(first), Add(third)],
    };
    let api = ash::khr::ray_tracing_pipeline::Device::new(&gpu.instance, device);
    unsafe {
        let (layout, pool) = (
            ash_rays::PipelineLayout::new(device)?,
            ash_rays::PipelineLayout::create_pool(device, 1)?,
        );
        let set = ash_rays::set0::Resources { target: target.view }.create_set(
            device,
            pool,
            layout.set0,
        )?;
        let pipeline = ash_rays::code().create_ray_tracing_pipeline(
            device,
            &api,
            layout.handle,
            Default::default(),
        )?;
        let table = records.create_table(&gpu.instance, gpu.physical, &api, pipeline)?;
        let address = gpu.upload_table(&table)?;
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
            ash_rays::set0::bind(
                device,
                commands,
                vk::PipelineBindPoint::RAY_TRACING_KHR,
                layout.handle,
                set,
            );
            ash_rays::trace_rays(&api, commands, &table, address, [64, 4, 1]);
        })?;
        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    crate::check(&gpu.picture(&target)?)
}

#[test]
fn vulkano_traces_with_typed_records() -> Result {
    use vulkano_rays::{
        CallableShader::{Add, Twice},
        Part,
        RayGenerationShader::Start,
    };
    let mut gpu = support::vulkano::Gpu::new(
        vulkano_rays::device_features(),
        vulkano_rays::device_extensions(),
    )?;
    let (target, [first, second, third]) = (gpu.image(&black())?, PARTS.map(Part::new));
    let layout = vulkano_rays::create_pipeline_layout(&gpu.device)?;
    let pipeline = vulkano_rays::code().create_ray_tracing_pipeline(
        &gpu.device,
        RayTracingPipelineCreateInfo::layout(layout.clone()),
    )?;
    let records = vulkano_rays::ShaderRecords {
        ray_generation: &Start(first),
        callable: &[Add(second), Twice, Add(third)],
    };
    let table = records.create_table(&pipeline)?;
    let room = vec![0_u8; table.bytes().len() + table.alignment() as usize];
    let buffer =
        gpu.buffer(BufferUsage::SHADER_BINDING_TABLE | BufferUsage::SHADER_DEVICE_ADDRESS, &room)?;
    let buffer =
        buffer.clone().slice(buffer.device_address()?.get().wrapping_neg() % table.alignment()..);
    buffer.write()?[..table.bytes().len()].copy_from_slice(table.bytes());

    let set = vulkano_rays::set0::Resources { target: target.clone() }
        .create_set(gpu.sets.clone(), &layout)?;
    gpu.commands.bind_descriptor_sets(
        vulkano::pipeline::PipelineBindPoint::RayTracing,
        layout,
        0,
        set,
    )?;
    gpu.commands.bind_pipeline_ray_tracing(pipeline)?;
    unsafe {
        gpu.commands.trace_rays(
            vulkano_rays::table_addresses(&table, buffer.device_address()?.get()),
            [64, 4, 1],
        )
    }?;
    crate::check(&gpu.finish(&target)?)
}
