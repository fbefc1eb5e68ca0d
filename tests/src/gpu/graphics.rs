//! One draw call with every graphics stage of a run.
//!
//! Invariant: nothing is culled or blended, and the depth test always passes.

use super::formats::{DEPTH, Format};
use super::images::{LAYOUT, Shape};
use super::{PipelineStage, Run};
use crate::{Result, Shader, fail};
use ash::vk;
use compiler_core::interface::{DataType, StageVariable};
use compiler_core::{Options, Stage};

const COVER_THE_TARGET: &str = "
    float4 main(uint i : SV_VertexID, out float2 uv : TEXCOORD) : SV_Position {
        uv = float2(i << 1 & 2, i & 2);
        return float4(2 * uv - 1, 0.5, 1);
    }";

/// A vertex shader for a pixel shader that has nothing before it.
pub(super) fn missing_vertex_shader(shaders: &[Shader]) -> Result<Vec<Shader>> {
    let entries = shaders.iter().flat_map(|shader| &shader.interface.entry_points);
    match entries.map(|entry| entry.stage).min() {
        Some(Stage::Pixel) => crate::compile(COVER_THE_TARGET, &Options::default()),
        _ => Ok(Vec::new()),
    }
}

/// The format of each location that a value takes, in order.
pub(super) fn locations(ty: &DataType) -> Result<Vec<Format>> {
    Ok(match ty {
        DataType::Scalar(scalar) => vec![Format::plain((*scalar).into(), 1)?],
        DataType::Vector(scalar, lanes) => vec![Format::plain((*scalar).into(), *lanes)?],
        DataType::Matrix(it) => vec![Format::plain(it.scalar.into(), it.columns)?; it.rows.into()],
        DataType::Array(it) => locations(&it.element)?.repeat(it.length.unwrap_or(1) as usize),
        _ => fail!("the runner has no format for {ty:?}"),
    })
}

#[derive(Default)]
struct VertexInputs {
    bindings: Vec<vk::VertexInputBindingDescription>,
    attributes: Vec<vk::VertexInputAttributeDescription>,
}

#[derive(Default)]
struct Targets {
    formats: Vec<vk::Format>,
    colours: Vec<vk::RenderingAttachmentInfo<'static>>,
    depth: vk::RenderingAttachmentInfo<'static>,
}

impl Run<'_> {
    pub(super) fn draw(&mut self, stages: &[&PipelineStage]) -> Result<()> {
        if stages.is_empty() {
            return Ok(());
        }
        let entry = |stage| stages.iter().map(|it| it.entry).find(|it| it.stage == stage);
        let mut inputs = VertexInputs::default();
        for input in entry(Stage::Vertex).iter().flat_map(|entry| &entry.inputs) {
            self.add_vertex_input(input, &mut inputs)?;
        }
        let targets = self.targets(entry(Stage::Pixel).map_or(&[], |entry| &entry.outputs))?;
        self.bind_graphics_pipeline(stages, &inputs, &targets.formats)?;
        let info = vk::RenderingInfo::default()
            .render_area(self.area())
            .layer_count(self.job.target.layers)
            .color_attachments(&targets.colours)
            .depth_attachment(&targets.depth);
        let (device, commands, draw) = (self.device, self.commands, self.job.draw);
        let (vertex, instance, [x, y, z]) =
            (draw.first_vertex, draw.first_instance, self.job.groups);
        unsafe {
            device.cmd_begin_rendering(commands, &info);
            match entry(Stage::Mesh) {
                Some(_) => self.gpu.mesh.cmd_draw_mesh_tasks(commands, x, y, z),
                None => device.cmd_draw(commands, draw.vertices, draw.instances, vertex, instance),
            }
            device.cmd_end_rendering(commands);
        }
        Ok(())
    }

    fn area(&self) -> vk::Rect2D {
        let [width, height, _] = self.job.target.size;
        vk::Extent2D { width, height }.into()
    }

    /// Binds a buffer of its own for one input.
    fn add_vertex_input(&mut self, input: &StageVariable, inputs: &mut VertexInputs) -> Result<()> {
        let (binding, mut stride) = (inputs.bindings.len() as u32, 0);
        for (format, location) in locations(&input.ty)?.into_iter().zip(input.location..) {
            let attribute = vk::VertexInputAttributeDescription::default().format(format.vulkan);
            inputs.attributes.push(attribute.binding(binding).location(location).offset(stride));
            stride += format.size() as u32;
        }
        let description = vk::VertexInputBindingDescription::default();
        inputs.bindings.push(description.binding(binding).stride(stride));
        let mut bytes = Vec::new();
        for name in input_names(input) {
            bytes.extend(self.contents(name)?.unwrap_or_default());
        }
        let vertices = self.job.draw.first_vertex + self.job.draw.vertices;
        bytes.resize(bytes.len().max((vertices * stride) as usize), 0);
        let buffer = self.buffer_of(&bytes, vk::BufferUsageFlags::VERTEX_BUFFER)?.handle;
        unsafe { self.device.cmd_bind_vertex_buffers(self.commands, binding, &[buffer], &[0]) };
        Ok(())
    }

    fn targets(&mut self, outputs: &[StageVariable]) -> Result<Targets> {
        let mut targets = Targets { depth: self.target("SV_Depth", DEPTH)?, ..Targets::default() };
        for output in outputs {
            for (format, at) in locations(&output.ty)?.into_iter().zip(output.location as usize..) {
                let format = Format::widest(format.scalar)?;
                let count = targets.formats.len().max(at + 1);
                targets.formats.resize(count, vk::Format::UNDEFINED);
                targets.colours.resize(count, Default::default());
                targets.formats[at] = format.vulkan;
                targets.colours[at] = self.target(&format!("SV_Target{at}"), format)?;
            }
        }
        Ok(targets)
    }

    /// An attachment whose texels, resolved if it has several samples, are among the results.
    fn target(
        &mut self,
        name: &str,
        format: Format,
    ) -> Result<vk::RenderingAttachmentInfo<'static>> {
        let mut clear = vk::ClearValue::default();
        let mut usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        if format.is_depth() {
            clear.depth_stencil = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
            usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        }
        let view = vk::ImageViewType::TYPE_2D_ARRAY;
        let shape = Shape { texture: self.job.target.clone(), format, view, usage };
        let mut resolved = shape.clone();
        resolved.texture.samples = None;
        let result = self.named_image(name, &resolved)?;
        let info = vk::RenderingAttachmentInfo::default().image_layout(LAYOUT).clear_value(clear);
        let info = info.load_op(vk::AttachmentLoadOp::CLEAR);
        if shape.texture.samples.is_none() {
            return Ok(info.image_view(result));
        }
        let mode = match format.vulkan {
            vk::Format::R32G32B32A32_SFLOAT => vk::ResolveModeFlags::AVERAGE,
            _ => vk::ResolveModeFlags::SAMPLE_ZERO,
        };
        let info = info.image_view(self.new_image(&shape)?.1).resolve_mode(mode);
        Ok(info.resolve_image_view(result).resolve_image_layout(LAYOUT))
    }

    fn bind_graphics_pipeline(
        &mut self,
        stages: &[&PipelineStage],
        inputs: &VertexInputs,
        formats: &[vk::Format],
    ) -> Result<()> {
        let infos: Vec<_> = stages.iter().map(|stage| stage.info()).collect();
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&inputs.bindings)
            .vertex_attribute_descriptions(&inputs.attributes);
        let topology = match stages.iter().any(|stage| stage.entry.stage == Stage::Hull) {
            true => vk::PrimitiveTopology::PATCH_LIST,
            false => self.job.draw.topology,
        };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let patches = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(self.job.draw.patch_size);
        let [width, height, _] = self.job.target.size.map(|length| length as f32);
        let viewports = [vk::Viewport::default().width(width).height(height).max_depth(1.0)];
        let scissors = [self.area()];
        let viewport = vk::PipelineViewportStateCreateInfo::default();
        let viewport = viewport.viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::SampleCountFlags::from_raw(self.job.target.samples.unwrap_or(1));
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let blend = vk::PipelineColorBlendAttachmentState::default();
        let blends = vec![blend.color_write_mask(vk::ColorComponentFlags::RGBA); formats.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(formats)
            .depth_attachment_format(DEPTH.vulkan);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&infos)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut rendering);
        let made =
            unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) };
        self.bind_pipeline(vk::PipelineBindPoint::GRAPHICS, made).map(drop)
    }
}

/// The names by which a job can give a vertex input: its own, and its semantic with or without 0.
pub(crate) fn input_names(input: &StageVariable) -> Vec<&str> {
    let mut names = vec![&*input.name, &input.semantic];
    names.extend(input.semantic.strip_suffix('0'));
    names.sort_unstable();
    names.dedup();
    names
}
