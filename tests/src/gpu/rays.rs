//! Acceleration structures and the ray-tracing pipeline.
//!
//! Invariant: a scene is one untransformed instance of one geometry, and all hit stages form one group.

use super::{PipelineStage, Run};
use crate::Result;
use ash::vk::{self, AccelerationStructureTypeKHR as Level, BufferUsageFlags as Usage};
use compiler_core::Stage;

/// The distance between shader records, which suits every alignment that lavapipe asks for.
const RECORD_STRIDE: usize = 64;

type Group = vk::RayTracingShaderGroupCreateInfoKHR<'static>;

impl Run<'_> {
    pub(super) fn scene(&mut self, name: &str) -> Result<vk::AccelerationStructureKHR> {
        let scene = self.job.scenes.get(name).copied().unwrap_or_default();
        let bytes = self.contents(name)?.unwrap_or_default();
        let data = self.build_input(&bytes)?;
        let mut geometry = vk::AccelerationStructureGeometryKHR::default();
        if !scene.transparent {
            geometry.flags = vk::GeometryFlagsKHR::OPAQUE;
        }
        if scene.boxes {
            geometry.geometry_type = vk::GeometryTypeKHR::AABBS;
            geometry.geometry.aabbs =
                vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(24);
        } else {
            geometry.geometry.triangles =
                vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(data)
                    .vertex_stride(12)
                    .max_vertex((bytes.len() as u32 / 12).saturating_sub(1))
                    .index_type(vk::IndexType::NONE_KHR);
        }
        let count = bytes.len() / if scene.boxes { 24 } else { 36 };
        let bottom = self.build(Level::BOTTOM_LEVEL, geometry, count as u32)?;
        self.instance_of(bottom)
    }

    fn instance_of(
        &mut self,
        bottom: vk::AccelerationStructureKHR,
    ) -> Result<vk::AccelerationStructureKHR> {
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default();
        let info = info.acceleration_structure(bottom);
        let address = unsafe { self.gpu.scenes.get_acceleration_structure_device_address(&info) };
        let identity = (0..12).map(|at| if at % 5 == 0 { 1f32.to_bits() } else { 0 });
        let (id_and_mask, record_and_flags) = (0xff00_0000, 0);
        let words = identity.chain([id_and_mask, record_and_flags]);
        let bytes: Vec<_> = words.flat_map(u32::to_le_bytes).chain(address.to_le_bytes()).collect();
        let data = self.build_input(&bytes)?;
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(data);
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
        self.build(Level::TOP_LEVEL, geometry, 1)
    }

    fn build_input(&mut self, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        let buffer =
            self.buffer_of(bytes, Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR)?;
        Ok(vk::DeviceOrHostAddressConstKHR { device_address: buffer.address })
    }

    fn build(
        &mut self,
        level: Level,
        geometry: vk::AccelerationStructureGeometryKHR,
        count: u32,
    ) -> Result<vk::AccelerationStructureKHR> {
        let (scenes, geometries) = (&self.gpu.scenes, [geometry]);
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default();
        let mut build = build.ty(level).geometries(&geometries);
        let (place, mut sizes) =
            (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
        unsafe {
            scenes.get_acceleration_structure_build_sizes(place, &build, &[count], &mut sizes)
        };
        let size = sizes.acceleration_structure_size;
        let storage = self.new_buffer(size as usize, Usage::ACCELERATION_STRUCTURE_STORAGE_KHR)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default().ty(level);
        let info = info.buffer(storage.handle).size(size);
        let built = unsafe { scenes.create_acceleration_structure(&info, None) }?;
        let destroy = move || unsafe { scenes.destroy_acceleration_structure(built, None) };
        self.destructors.push(Box::new(destroy));
        let scratch = self.new_buffer(sizes.build_scratch_size as usize, Usage::empty())?;
        build.dst_acceleration_structure = built;
        build.scratch_data.device_address = scratch.address;
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        self.barrier();
        unsafe { scenes.cmd_build_acceleration_structures(self.commands, &[build], &[&[range]]) };
        Ok(built)
    }

    pub(super) fn trace(&mut self, stages: &[&PipelineStage]) -> Result<()> {
        if stages.is_empty() {
            return Ok(());
        }
        let (rays, tables) = (&self.gpu.rays, groups(stages));
        let infos: Vec<_> = stages.iter().map(|stage| stage.info()).collect();
        let groups = tables.concat();
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&infos)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(4)
            .layout(self.layout);
        let (now, no_cache) = Default::default();
        let made = unsafe { rays.create_ray_tracing_pipelines(now, no_cache, &[info], None) };
        let pipeline = self.bind_pipeline(vk::PipelineBindPoint::RAY_TRACING_KHR, made)?;
        let (count, size) = (groups.len(), self.gpu.group_handle_size as usize);
        let handles = unsafe {
            rays.get_ray_tracing_shader_group_handles(pipeline, 0, count as u32, count * size)
        }?;
        let records = self.new_buffer(count * RECORD_STRIDE, Usage::SHADER_BINDING_TABLE_KHR)?;
        for (at, handle) in handles.chunks(size).enumerate() {
            records.write(at * RECORD_STRIDE, handle);
        }
        let mut next = records.address;
        let [start, miss, hit, call] = tables.map(|table| {
            let (stride, size) = (RECORD_STRIDE as u64, (table.len() * RECORD_STRIDE) as u64);
            let device_address = if size == 0 { 0 } else { next };
            next += size;
            vk::StridedDeviceAddressRegionKHR { device_address, stride, size }
        });
        let [x, y, z] = self.job.groups;
        unsafe { rays.cmd_trace_rays(self.commands, &start, &miss, &hit, &call, x, y, z) };
        Ok(())
    }
}

/// The ray-generation, miss, hit and callable groups.
fn groups(stages: &[&PipelineStage]) -> [Vec<Group>; 4] {
    let all = |stage| (0..).zip(stages).filter(move |it| it.1.entry.stage == stage).map(|it| it.0);
    let first = |stage| all(stage).next().unwrap_or(vk::SHADER_UNUSED_KHR);
    let empty = Group::default()
        .general_shader(vk::SHADER_UNUSED_KHR)
        .closest_hit_shader(vk::SHADER_UNUSED_KHR)
        .any_hit_shader(vk::SHADER_UNUSED_KHR)
        .intersection_shader(vk::SHADER_UNUSED_KHR);
    let general = |stage| all(stage).map(|index| empty.general_shader(index)).collect();
    let kind = match first(Stage::Intersection) {
        vk::SHADER_UNUSED_KHR => vk::RayTracingShaderGroupTypeKHR::TRIANGLES_HIT_GROUP,
        _ => vk::RayTracingShaderGroupTypeKHR::PROCEDURAL_HIT_GROUP,
    };
    let hit = empty
        .ty(kind)
        .closest_hit_shader(first(Stage::ClosestHit))
        .any_hit_shader(first(Stage::AnyHit))
        .intersection_shader(first(Stage::Intersection));
    [general(Stage::RayGeneration), general(Stage::Miss), vec![hit], general(Stage::Callable)]
}
