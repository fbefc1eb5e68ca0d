//! Runs `bands.hlsl` over an image in every frame.

use crate::{SIZE, bands};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderGraph};
use bevy::render::texture::GpuImage;

#[derive(Clone, ExtractResource, Resource)]
pub struct Canvas {
    pub image: Handle<Image>,
    pub shader: Handle<Shader>,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(ExtractResourcePlugin::<Canvas>::default());
    app.sub_app_mut(RenderApp).add_systems(RenderGraph, paint.run_if(resource_exists::<Canvas>));
}

fn paint(
    mut context: RenderContext,
    mut queued: Local<Option<CachedComputePipelineId>>,
    (canvas, images): (Res<Canvas>, Res<RenderAssets<GpuImage>>),
    (device, cache): (Res<RenderDevice>, Res<PipelineCache>),
) {
    let binding = bands::set0::CANVAS.binding;
    let texture = binding_types::texture_storage_2d(
        TextureFormat::Rgba8Unorm,
        StorageTextureAccess::WriteOnly,
    );
    let layout =
        BindGroupLayoutDescriptor::new("bands", &[texture.build(binding, ShaderStages::COMPUTE)]);
    let id = *queued.get_or_insert_with(|| {
        let (layout, shader) = (vec![layout.clone()], canvas.shader.clone());
        cache.queue_compute_pipeline(ComputePipelineDescriptor { layout, shader, ..default() })
    });
    let (Some(pipeline), Some(image)) = (cache.get_compute_pipeline(id), images.get(&canvas.image))
    else {
        return;
    };

    let entries = BindGroupEntries::with_indices(((binding, &image.texture_view),));
    let group = device.create_bind_group(None, &cache.get_bind_group_layout(&layout), &entries);
    let [x, y, z] = bands::paint::workgroups_for([SIZE, SIZE, 1]);
    let mut pass = context.command_encoder().begin_compute_pass(&default());
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(x, y, z);
}
