//! The pipelines, and one frame.

use crate::model;
use crate::shaders::{lit, scene, sky};
use include_hlsl::bytemuck::{bytes_of, cast_slice};
use support::{Picture, Result};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

pub const SIZE: [u32; 2] = [640, 320];
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: lit::PipelineLayout,
    sky: wgpu::RenderPipeline,
    /// One for each permutation.
    lit: [wgpu::RenderPipeline; lit::Key::ALL.len()],
}

impl Renderer {
    pub fn new() -> Result<Self> {
        let limits = lit::device_limits(wgpu::Limits::default());
        let (device, queue) = support::wgpu::open(lit::device_features(), limits)?;
        let layout = lit::PipelineLayout::new(&device);
        let sky = sky_pipeline(&device, sky::code());
        let lit = lit::Key::ALL.map(|key| lit_pipeline(&device, &layout, lit::code(key)));
        Ok(Self { device, queue, layout, sky, lit })
    }

    pub fn set_lit(&mut self, key: lit::Key, code: lit::ShaderCode) {
        self.lit[key.index()] = lit_pipeline(&self.device, &self.layout, code);
    }

    pub fn set_sky(&mut self, code: sky::ShaderCode) {
        self.sky = sky_pipeline(&self.device, code);
    }

    pub fn draw(
        &self,
        scene: &scene::Scene,
        objects: &[(lit::Key, lit::Object)],
    ) -> Result<Picture> {
        let Self { device, queue, layout, .. } = self;
        let buffer = |usage, contents| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, usage, contents })
        };
        let vertices = model::knot();
        let vertex_buffer = buffer(wgpu::BufferUsages::VERTEX, cast_slice(&vertices));
        let uniforms = buffer(wgpu::BufferUsages::UNIFORM, bytes_of(scene));
        let frame = scene::set0::Resources { scene: uniforms.as_entire_buffer_binding() };
        let material = lit::set1::Resources {
            albedo: &support::wgpu::texture(device, queue, &model::texture()),
            tiling: &device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
        };

        let target = support::wgpu::texture(
            device,
            queue,
            &Picture::from_fn(SIZE[0], SIZE[1], |_, _| [0; 3]),
        );
        let mut commands = device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(device, &mut commands, &target);
        pass.set_bind_group(scene::set0::SET, &frame.create_bind_group(device, &layout.set0), &[]);
        pass.set_pipeline(&self.sky);
        pass.draw(0..3, 0..1);
        pass.set_bind_group(lit::set1::SET, &material.create_bind_group(device, &layout.set1), &[]);
        pass.set_vertex_buffer(0, vertex_buffer.slice(..));
        for (key, object) in objects {
            pass.set_pipeline(&self.lit[key.index()]);
            lit::push_constants(&mut pass, object);
            pass.draw(0..vertices.len() as u32, 0..1);
        }
        drop(pass);
        support::wgpu::finish(device, queue, commands, &target)
    }
}

fn lit_pipeline(
    device: &wgpu::Device,
    layout: &lit::PipelineLayout,
    code: lit::ShaderCode,
) -> wgpu::RenderPipeline {
    code.create_graphics_pipeline(device, &layout.handle, &[Some(COLOR.into())], set_states)
}

fn sky_pipeline(device: &wgpu::Device, code: sky::ShaderCode) -> wgpu::RenderPipeline {
    let layout = sky::PipelineLayout::new(device);
    code.create_graphics_pipeline(device, &layout.handle, &[Some(COLOR.into())], set_states)
}

fn set_states(pipeline: &mut wgpu::RenderPipelineDescriptor) {
    pipeline.multisample.count = SAMPLES;
    pipeline.depth_stencil = Some(wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::LessEqual),
        stencil: Default::default(),
        bias: Default::default(),
    });
}

fn begin_pass<'a>(
    device: &wgpu::Device,
    commands: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let [color, depth] = [COLOR, DEPTH].map(|format| {
        let single = support::wgpu::describe(SIZE, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let texture =
            device.create_texture(&wgpu::TextureDescriptor { sample_count: SAMPLES, ..single });
        texture.create_view(&Default::default())
    });
    commands.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color,
            depth_slice: None,
            resolve_target: Some(target),
            ops: Default::default(),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
