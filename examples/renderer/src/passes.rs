//! The four passes: their pipelines, which follow edits of the shaders, and their commands.

use crate::SIZE;
use crate::scene::Scene;
use crate::shaders::{cull, lit, occlusion, scene::set0, shadow};
use ash::vk::{self, PipelineBindPoint as Point};
use include_hlsl::BindingTable;
use support::{Gpu, Pass, Result};

pub struct Passes<'a> {
    gpu: &'a Gpu,
    scene: &'a Scene,
    api: ash::khr::ray_tracing_pipeline::Device,
    /// The programs share their set, so the layout of any one serves them all.
    layout: vk::PipelineLayout,
    sun: Pass,
    view: Pass,
    cull: vk::Pipeline,
    shadow: [vk::Pipeline; shadow::Key::ALL.len()],
    lit: [vk::Pipeline; lit::Key::ALL.len()],
    rays: Option<(vk::Pipeline, BindingTable, vk::DeviceAddress)>,
}

pub struct Watchers(
    cull::ShaderWatcher,
    shadow::ShaderWatcher,
    lit::ShaderWatcher,
    occlusion::ShaderWatcher,
);

impl Watchers {
    pub fn new() -> Self {
        Self(
            cull::ShaderWatcher::new(),
            shadow::ShaderWatcher::new(),
            lit::ShaderWatcher::new(),
            occlusion::ShaderWatcher::new(),
        )
    }
}

impl<'a> Passes<'a> {
    pub fn new(
        gpu: &'a Gpu,
        scene: &'a Scene,
        layout: vk::PipelineLayout,
        [sun, view]: [Pass; 2],
    ) -> Result<Self> {
        let api = ash::khr::ray_tracing_pipeline::Device::new(&gpu.instance, &gpu.device);
        let (cull, shadow, lit, rays) = Default::default();
        let mut passes = Self { gpu, scene, api, layout, sun, view, cull, shadow, lit, rays };
        passes.set_cull(cull::code())?;
        passes.set_rays(occlusion::code())?;
        for cut_out in [false, true] {
            let (shadow, lit) = (shadow::Key { cut_out }, lit::Key { cut_out });
            passes.set_shadow(shadow, shadow::code(shadow))?;
            passes.set_lit(lit, lit::code(lit))?;
        }
        Ok(passes)
    }

    /// Makes the pipelines of edited shaders anew, and tells whether there were any.
    pub fn reload(&mut self, Watchers(cull, shadow, lit, rays): &mut Watchers) -> Result<bool> {
        let mut outcomes = vec![
            cull.poll().map(|code| self.set_cull(code)),
            rays.poll().map(|code| self.set_rays(code)),
        ];
        outcomes.extend(
            shadow::Key::ALL.map(|key| shadow.poll(key).map(|code| self.set_shadow(key, code))),
        );
        outcomes.extend(lit::Key::ALL.map(|key| lit.poll(key).map(|code| self.set_lit(key, code))));
        outcomes.into_iter().flatten().try_fold(false, |_, outcome| outcome.map(|()| true))
    }

    fn set_cull(&mut self, code: cull::ShaderCode) -> Result {
        let new = unsafe { code.create_compute_pipeline(&self.gpu.device, self.layout) }?;
        replace(self.gpu, &mut self.cull, new);
        Ok(())
    }

    fn set_shadow(&mut self, key: shadow::Key, code: shadow::ShaderCode) -> Result {
        let new = unsafe {
            code.create_graphics_pipeline(&self.gpu.device, self.layout, self.sun.pipeline_info())
        }?;
        replace(self.gpu, &mut self.shadow[key.index()], new);
        Ok(())
    }

    fn set_lit(&mut self, key: lit::Key, code: lit::ShaderCode) -> Result {
        let new = unsafe {
            code.create_graphics_pipeline(&self.gpu.device, self.layout, self.view.pipeline_info())
        }?;
        replace(self.gpu, &mut self.lit[key.index()], new);
        Ok(())
    }

    fn set_rays(&mut self, code: occlusion::ShaderCode) -> Result {
        let Self { gpu, api, .. } = self;
        let records = occlusion::ShaderRecords {
            ray_generation: &occlusion::RayGenerationShader::Gather,
            miss: &[occlusion::MissShader::Sky],
            hit: &self.scene.hits,
        };
        let new = unsafe {
            code.create_ray_tracing_pipeline(&gpu.device, api, self.layout, Default::default())
        }?;
        let table = unsafe { records.create_table(&gpu.instance, gpu.physical, api, new) }?;
        let address = gpu.upload_table(&table)?;
        if let Some((old, ..)) = self.rays.replace((new, table, address)) {
            unsafe { gpu.device.destroy_pipeline(old, None) };
        }
        Ok(())
    }

    /// Records one frame. The set is bound once for each kind of pipeline.
    pub unsafe fn record(&self, commands: vk::CommandBuffer, set: vk::DescriptorSet) {
        let Self { gpu, layout, .. } = *self;
        let (device, groups) = (&gpu.device, &self.scene.groups);
        unsafe {
            for point in [Point::COMPUTE, Point::GRAPHICS, Point::RAY_TRACING_KHR] {
                set0::bind(device, commands, point, layout, set);
            }
            device.cmd_bind_pipeline(commands, Point::COMPUTE, self.cull);
            for group in groups {
                cull::push_constants(device, commands, layout, &group.batch);
                device.cmd_dispatch(commands, 1, 1, 1);
            }
            if let Some((pipeline, table, address)) = &self.rays {
                device.cmd_bind_pipeline(commands, Point::RAY_TRACING_KHR, *pipeline);
                occlusion::trace_rays(&self.api, commands, table, *address, [SIZE[0], SIZE[1], 1]);
            }
            self.sun.record(gpu, commands, || {
                for group in groups {
                    let key = shadow::Key { cut_out: group.cut_out };
                    device.cmd_bind_pipeline(commands, Point::GRAPHICS, self.shadow[key.index()]);
                    shadow::push_constants(device, commands, layout, &group.batch);
                    device.cmd_draw(commands, group.batch.vertices, group.batch.count, 0, 0);
                }
            });
            gpu.barrier(commands);
            self.view.record(gpu, commands, || {
                for group in groups {
                    let (key, draw) = (lit::Key { cut_out: group.cut_out }, group.draw.whole);
                    device.cmd_bind_pipeline(commands, Point::GRAPHICS, self.lit[key.index()]);
                    lit::push_constants(device, commands, layout, &group.batch);
                    device.cmd_draw_indirect(
                        commands,
                        draw.buffer,
                        draw.offset,
                        1,
                        draw.range as u32,
                    );
                }
            });
        }
    }
}

/// No frame is in flight between two calls of `Gpu::run`.
fn replace(gpu: &Gpu, place: &mut vk::Pipeline, new: vk::Pipeline) {
    unsafe { gpu.device.destroy_pipeline(std::mem::replace(place, new), None) };
}

impl Drop for Passes<'_> {
    fn drop(&mut self) {
        let rays = self.rays.as_ref().map(|(pipeline, ..)| *pipeline);
        for pipeline in [&[self.cull][..], &self.shadow, &self.lit, rays.as_slice()].concat() {
            unsafe { self.gpu.device.destroy_pipeline(pipeline, None) };
        }
    }
}
