//! A pipeline around each entry point of a shader.
//!
//! Invariant: the stand-ins for the other stages need nothing that the entry point's stage does not.

use super::Objects;
use crate::gpu::{STAGES, create, graphics};
use crate::{Result, Shader};
use ash::{khr, vk};
use compiler_core::interface::{BindingKind, EntryPoint};
use compiler_core::{EntryPoints, Options, Stage};
use std::ffi::CString;

const STAND_INS: &str = r#"
    struct Vertex { float4 at : SV_Position; };
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    Factors factors() { return (Factors)1; }
    [domain("tri"), partitioning("integer"), outputtopology("triangle_cw"), outputcontrolpoints(3), patchconstantfunc("factors")]
    void hull() {}
    [domain("tri")] float4 domain() : SV_Position { return 0; }
    [outputtopology("point"), numthreads(1, 1, 1)]
    void mesh(out vertices Vertex all[1], out indices uint points[1]) { SetMeshOutputCounts(0, 0); }
    [shader("raygeneration")] void raygeneration() {}"#;

/// The stages without which a pipeline cannot have `stage`.
fn companions(stage: Stage) -> &'static [Stage] {
    match stage {
        Stage::Hull => &[Stage::Vertex, Stage::Domain],
        Stage::Domain => &[Stage::Vertex, Stage::Hull],
        Stage::Geometry | Stage::Pixel => &[Stage::Vertex],
        Stage::Amplification => &[Stage::Mesh],
        _ if stage > Stage::RayGeneration => &[Stage::RayGeneration],
        _ => &[],
    }
}

pub(super) fn stand_ins() -> Result<Vec<Shader>> {
    let mut all = Vec::new();
    for stage in [Stage::Hull, Stage::Domain, Stage::Mesh, Stage::RayGeneration] {
        let mut options = Options::default();
        options.entry_points = EntryPoints::Named(vec![(stage.name().into(), Some(stage))]);
        all.extend(crate::compile(STAND_INS, &options)?);
    }
    Ok(all)
}

/// A vertex shader that writes what `entry` reads.
fn feeder(entry: &EntryPoint) -> Result<Vec<Shader>> {
    if !companions(entry.stage).contains(&Stage::Vertex) {
        return Ok(Vec::new());
    }
    let (mut types, mut outputs) = (String::new(), Vec::new());
    for input in entry.inputs.iter().filter(|_| entry.stage != Stage::Domain) {
        let (at, ty) = (input.location, include_hlsl_bindgen::hlsl_name(&input.ty));
        let (element, lengths) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
        types += &format!("typedef {element} T{at}{lengths};");
        outputs.push(format!("[[vk::location({at})]] out T{at} v{at} : V{at}_"));
    }
    let source =
        format!("{types} float4 main({}) : SV_Position {{ return 0; }}", outputs.join(", "));
    crate::compile(&source, &crate::options("-enable-16bit-types -fspv-preserve-interface")?)
}

pub(super) fn flag(stage: Stage) -> vk::ShaderStageFlags {
    STAGES.iter().find(|row| row.0 == stage).map_or_else(Default::default, |row| row.1)
}

/// Under DXC's conventions an unassigned resource is a warning and an `OpUndef`. The layer checks
/// such a module, but what a driver makes of it is undefined, and lavapipe crashes.
fn has_undefined_resource(words: &[u32]) -> bool {
    use spirv::Op::{TypeImage, TypePointer, TypeSampler, Undef};
    let (mut rest, mut resource_types) = (&words[5..], Vec::new());
    while let [first, operands @ ..] = rest {
        match spirv::Op::from_u32(first & 0xffff) {
            Some(TypeImage | TypePointer | TypeSampler) => resource_types.push(operands[0]),
            Some(Undef) if resource_types.contains(&operands[0]) => return true,
            _ => {}
        }
        rest = &rest[(first >> 16) as usize..];
    }
    false
}

pub(super) fn make_all(
    instance: &ash::Instance,
    device: &ash::Device,
    shader: &Shader,
    stand_ins: &[Shader],
) -> Result<()> {
    let mut objects = Objects { device, destructors: Vec::new() };
    let module = objects.module(shader)?;
    if has_undefined_resource(&shader.words) {
        return Err("a resource that nothing was assigned to".into());
    }
    for entry in &shader.interface.entry_points {
        let feeder = feeder(entry)?;
        let mut parts = vec![(entry, module, CString::new(&*entry.name)?)];
        for other in stand_ins.iter().chain(&feeder) {
            let its = &other.interface.entry_points[0];
            if companions(entry.stage).contains(&its.stage) {
                parts.push((its, objects.module(other)?, CString::new(&*its.name)?));
            }
        }
        let info = vk::PipelineShaderStageCreateInfo::default();
        let stages = parts
            .iter()
            .map(|(its, module, name)| info.stage(flag(its.stage)).module(*module).name(name));
        let mut stages: Vec<_> = stages.collect();
        if let Some(size) = entry.wave_size {
            stages[0].p_next =
                include_hlsl::__private::required_subgroup_size(8.clamp(size.min, size.max));
        }
        let layout = objects.layout(&shader.interface, flag(entry.stage))?;
        let pipelines = match entry.stage {
            Stage::Compute => objects.compute(stages[0], layout),
            stage if stage < Stage::Compute => objects.graphics(shader, entry, &stages, layout),
            stage => objects.rays(instance, stage, &stages, layout),
        }?;
        unsafe { device.destroy_pipeline(pipelines[0], None) };
    }
    Ok(())
}

impl Objects<'_> {
    fn module(&mut self, shader: &Shader) -> Result<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(&shader.words);
        Ok(create!(self, create_shader_module, destroy_shader_module, info))
    }

    fn compute(
        &self,
        stage: vk::PipelineShaderStageCreateInfo,
        layout: vk::PipelineLayout,
    ) -> Result<Vec<vk::Pipeline>> {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        Ok(unsafe { self.device.create_compute_pipelines(Default::default(), &[info], None) }
            .map_err(|it| it.1)?)
    }

    /// A pass whose only attachments are the shader's subpass inputs.
    fn render_pass(&mut self, shader: &Shader) -> Result<vk::RenderPass> {
        let indices = shader.interface.bindings.iter().filter_map(|it| match it.kind {
            BindingKind::InputAttachment(_, index) => Some(index.min(63) + 1),
            _ => None,
        });
        let layout = vk::ImageLayout::GENERAL;
        let inputs = vec![
            vk::AttachmentReference { attachment: 0, layout };
            indices.max().unwrap_or(0) as usize
        ];
        let attachments = [vk::AttachmentDescription::default()
            .format(vk::Format::R8G8B8A8_UNORM)
            .samples(vk::SampleCountFlags::TYPE_1)
            .initial_layout(layout)
            .final_layout(layout)];
        let subpasses = [vk::SubpassDescription::default().input_attachments(&inputs)];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        Ok(create!(self, create_render_pass, destroy_render_pass, info))
    }

    fn graphics(
        &mut self,
        shader: &Shader,
        entry: &EntryPoint,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> Result<Vec<vk::Pipeline>> {
        let mut attributes = Vec::new();
        for input in entry.inputs.iter().filter(|_| entry.stage == Stage::Vertex) {
            for (format, location) in
                graphics::locations(&input.ty)?.into_iter().zip(input.location..)
            {
                attributes.push(
                    vk::VertexInputAttributeDescription::default()
                        .format(format.vulkan)
                        .location(location),
                );
            }
        }
        let buffers = [vk::VertexInputBindingDescription::default().stride(32)];
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology(shader, entry));
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .rasterizer_discard_enable(entry.stage != Stage::Pixel);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .dynamic_state(&dynamic)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .render_pass(self.render_pass(shader)?)
            .layout(layout);
        Ok(unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) }
            .map_err(|it| it.1)?)
    }

    fn rays(
        &self,
        instance: &ash::Instance,
        stage: Stage,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> Result<Vec<vk::Pipeline>> {
        use vk::RayTracingShaderGroupTypeKHR as Kind;
        let none = vk::SHADER_UNUSED_KHR;
        let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .general_shader(none)
            .closest_hit_shader(none)
            .any_hit_shader(none)
            .intersection_shader(none);
        let own = match stage {
            Stage::ClosestHit => empty.ty(Kind::TRIANGLES_HIT_GROUP).closest_hit_shader(0),
            Stage::AnyHit => empty.ty(Kind::TRIANGLES_HIT_GROUP).any_hit_shader(0),
            Stage::Intersection => empty.ty(Kind::PROCEDURAL_HIT_GROUP).intersection_shader(0),
            _ => empty.general_shader(0),
        };
        let groups = [own, empty.general_shader(1)];
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(stages)
            .groups(&groups[..stages.len()])
            .layout(layout);
        let rays = khr::ray_tracing_pipeline::Device::new(instance, self.device);
        let made = unsafe {
            rays.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None)
        };
        Ok(made.map_err(|it| it.1)?)
    }
}

/// The primitives that a stage takes.
fn topology(shader: &Shader, entry: &EntryPoint) -> vk::PrimitiveTopology {
    use vk::PrimitiveTopology as Topology;
    let has = |mode: &str| {
        compiler_core::disassemble(&shader.words)
            .is_ok_and(|text| text.lines().any(|line| line.ends_with(mode)))
    };
    let inputs = [
        (" InputPoints", Topology::POINT_LIST),
        (" InputLines", Topology::LINE_LIST),
        (" InputLinesAdjacency", Topology::LINE_LIST_WITH_ADJACENCY),
        (" InputTrianglesAdjacency", Topology::TRIANGLE_LIST_WITH_ADJACENCY),
    ];
    match entry.stage {
        Stage::Hull | Stage::Domain => Topology::PATCH_LIST,
        Stage::Geometry => {
            inputs.iter().find(|row| has(row.0)).map_or(Topology::TRIANGLE_LIST, |row| row.1)
        }
        _ => Topology::TRIANGLE_LIST,
    }
}
