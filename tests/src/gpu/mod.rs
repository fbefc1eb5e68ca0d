//! Runs a [`Job`] through Vulkan.
//!
//! Invariant, on which every `unsafe` block here rests: a [`Run`] owns each object that it makes, and
//! destroys them after its one submission has ended. All memory is mapped, as lavapipe has no other.

mod buffers;
mod descriptors;
mod device;
pub(crate) mod exact;
pub(crate) mod formats;
mod graphics;
mod images;
mod native_heap;
mod rays;

use crate::{Job, Result, Results, Shader, fail};
use ash::vk;
use buffers::Buffer;
pub(crate) use buffers::DEFAULT_BUFFER_SIZE;
use compiler_core::Stage;
use compiler_core::interface::EntryPoint;
pub(crate) use descriptors::{base_name, element_name};
use device::Gpu;
pub(crate) use graphics::input_names;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;

type Flags = vk::ShaderStageFlags;

const STAGES: [(Stage, Flags); 14] = [
    (Stage::Vertex, Flags::VERTEX),
    (Stage::Hull, Flags::TESSELLATION_CONTROL),
    (Stage::Domain, Flags::TESSELLATION_EVALUATION),
    (Stage::Geometry, Flags::GEOMETRY),
    (Stage::Amplification, Flags::TASK_EXT),
    (Stage::Mesh, Flags::MESH_EXT),
    (Stage::Pixel, Flags::FRAGMENT),
    (Stage::Compute, Flags::COMPUTE),
    (Stage::RayGeneration, Flags::RAYGEN_KHR),
    (Stage::Intersection, Flags::INTERSECTION_KHR),
    (Stage::AnyHit, Flags::ANY_HIT_KHR),
    (Stage::ClosestHit, Flags::CLOSEST_HIT_KHR),
    (Stage::Miss, Flags::MISS_KHR),
    (Stage::Callable, Flags::CALLABLE_KHR),
];

pub(crate) fn run(job: &Job, shaders: &[Shader]) -> Result<Results> {
    let shaders =
        &shaders.iter().map(|it| crate::naga::for_vulkan(it, job)).collect::<Result<Vec<_>>>()?;
    let mut run = Run::new(job)?;
    match shaders.iter().any(uses_native_heap) {
        true => run.bind_native_heap()?,
        false => run.bind_resources(shaders)?,
    }
    let (entries, data) = run.specialization(shaders)?;
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
    let backdrop = graphics::missing_vertex_shader(shaders)?;
    let mut stages = Vec::new();
    for shader in shaders.iter().chain(&backdrop) {
        run.add_stages(shader, &constants, &mut stages)?;
    }
    let those = |wanted: fn(Stage) -> bool| -> Vec<_> {
        stages.iter().filter(|it| wanted(it.entry.stage)).collect()
    };
    those(|stage| stage == Stage::Compute).into_iter().try_for_each(|it| run.dispatch(it))?;
    run.draw(&those(|stage| stage < Stage::Compute))?;
    run.trace(&those(|stage| stage > Stage::Compute))?;
    run.finish()
}

fn uses_native_heap(shader: &Shader) -> bool {
    let needs = include_hlsl_bindgen::Requirements::new(&[&shader.interface]);
    needs.extensions.contains(&*native_heap::EXTENSION.to_string_lossy())
}

/// An entry point that is ready for a pipeline.
struct PipelineStage<'a> {
    entry: &'a EntryPoint,
    name: CString,
    module: vk::ShaderModule,
    constants: &'a vk::SpecializationInfo<'a>,
}

impl PipelineStage<'_> {
    fn info(&self) -> vk::PipelineShaderStageCreateInfo<'_> {
        let row = STAGES.iter().find(|row| row.0 == self.entry.stage);
        vk::PipelineShaderStageCreateInfo::default()
            .stage(row.map_or(Flags::empty(), |row| row.1))
            .module(self.module)
            .name(&self.name)
            .specialization_info(self.constants)
    }
}

struct Run<'a> {
    job: &'a Job,
    gpu: &'static Gpu,
    device: &'static ash::Device,
    commands: vk::CommandBuffer,
    /// Null with a native heap.
    layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    push_constants: Vec<u8>,
    /// What the results are read from.
    buffers: BTreeMap<String, Buffer>,
    /// The images to copy to their buffers at the end.
    images: Vec<images::Image>,
    /// The job's names that something has asked for.
    known: BTreeSet<String>,
    destructors: Vec<Box<dyn FnOnce()>>,
}

/// Makes a Vulkan object that lives as long as the run.
macro_rules! create {
    ($run:expr, $create:ident, $destroy:ident, $info:expr) => {{
        let device = $run.device;
        let object = unsafe { device.$create(&$info, None) }?;
        $run.destructors.push(Box::new(move || unsafe { device.$destroy(object, None) }));
        object
    }};
}
use create;

impl<'a> Run<'a> {
    fn new(job: &'a Job) -> Result<Self> {
        let gpu = Gpu::get()?;
        let mut run = Self {
            job,
            gpu,
            device: &gpu.device,
            commands: vk::CommandBuffer::null(),
            layout: vk::PipelineLayout::null(),
            sets: Vec::new(),
            push_constants: Vec::new(),
            buffers: BTreeMap::new(),
            images: Vec::new(),
            known: BTreeSet::new(),
            destructors: Vec::new(),
        };
        let info = vk::CommandPoolCreateInfo::default();
        let pool = create!(run, create_command_pool, destroy_command_pool, info);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        unsafe {
            run.commands = run.device.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            run.device.begin_command_buffer(run.commands, &Default::default())?;
        }
        Ok(run)
    }

    fn specialization(
        &mut self,
        shaders: &[Shader],
    ) -> Result<(Vec<vk::SpecializationMapEntry>, Vec<u8>)> {
        let (mut entries, mut data) = (Vec::<vk::SpecializationMapEntry>::new(), Vec::new());
        for constant in shaders.iter().flat_map(|shader| &shader.interface.spec_constants) {
            let Some(bytes) = self.contents(&constant.name)? else { continue };
            if entries.iter().all(|entry| entry.constant_id != constant.id) {
                let (offset, size) = (data.len() as u32, bytes.len());
                entries.push(vk::SpecializationMapEntry { constant_id: constant.id, offset, size });
                data.extend(bytes);
            }
        }
        Ok((entries, data))
    }

    fn add_stages<'s>(
        &mut self,
        shader: &'s Shader,
        constants: &'s vk::SpecializationInfo<'s>,
        stages: &mut Vec<PipelineStage<'s>>,
    ) -> Result<()> {
        let info = vk::ShaderModuleCreateInfo::default().code(&shader.words);
        let module = create!(self, create_shader_module, destroy_shader_module, info);
        for entry in &shader.interface.entry_points {
            stages.push(PipelineStage {
                entry,
                name: CString::new(&*entry.name)?,
                module,
                constants,
            });
        }
        Ok(())
    }

    /// Takes over a new pipeline, and binds it with all the resources.
    fn bind_pipeline(
        &mut self,
        point: vk::PipelineBindPoint,
        made: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        let pipeline = made.map_err(|(_, cause)| format!("no pipeline was made: {cause}"))?[0];
        let (device, commands, layout) = (self.device, self.commands, self.layout);
        self.destructors.push(Box::new(move || unsafe { device.destroy_pipeline(pipeline, None) }));
        self.barrier();
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline);
            if layout != vk::PipelineLayout::null() {
                device.cmd_bind_descriptor_sets(commands, point, layout, 0, &self.sets, &[]);
                device.cmd_push_constants(commands, layout, Flags::ALL, 0, &self.push_constants);
            }
        }
        Ok(pipeline)
    }

    fn dispatch(&mut self, stage: &PipelineStage) -> Result<()> {
        let mut info =
            vk::ComputePipelineCreateInfo::default().stage(stage.info()).layout(self.layout);
        let mut flags =
            vk::PipelineCreateFlags2CreateInfoKHR::default().flags(native_heap::PIPELINE_FLAG);
        if self.layout == vk::PipelineLayout::null() {
            info = info.push_next(&mut flags);
        }
        let made =
            unsafe { self.device.create_compute_pipelines(Default::default(), &[info], None) };
        self.bind_pipeline(vk::PipelineBindPoint::COMPUTE, made)?;
        let [x, y, z] = self.job.groups;
        unsafe { self.device.cmd_dispatch(self.commands, x, y, z) };
        Ok(())
    }

    /// Makes all that is recorded so far visible to what follows, and to the host.
    fn barrier(&self) {
        let any = vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE;
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(any)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST)
            .dst_access_mask(any)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        unsafe { self.device.cmd_pipeline_barrier2(self.commands, &info) };
    }

    fn finish(&mut self) -> Result<Results> {
        if let Some(name) = self.job.names().find(|name| !self.known.contains(*name)) {
            fail!("the shaders have no `{name}`; they have {:?}", self.known);
        }
        self.barrier();
        self.images.iter().for_each(|image| self.download(image));
        self.barrier();
        let fence = create!(self, create_fence, destroy_fence, vk::FenceCreateInfo::default());
        let commands = [self.commands];
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(*self.gpu.queue.lock()?, &[submission], fence)?;
            self.device.wait_for_fences(&[fence], true, u64::MAX)?;
        }
        Ok(self.buffers.iter().map(|(name, buffer)| (name.clone(), buffer.read())).collect())
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}
