//! Builds acceleration structures, which no shader has a say in.

use crate::{Gpu, Result};
use ash::vk;
use include_hlsl::bytemuck::Pod;

/// Its corners.
pub type Triangle = [[f32; 3]; 3];
/// With the number of its primitives.
type Geometry = (vk::AccelerationStructureGeometryKHR<'static>, u32);

impl Gpu {
    /// A top-level structure with one instance, which has a geometry for each list of triangles.
    pub fn scene(&self, meshes: &[&[Triangle]]) -> Result<vk::AccelerationStructureKHR> {
        let api = ash::khr::acceleration_structure::Device::new(&self.instance, &self.device);
        let geometries =
            meshes.iter().map(|mesh| geometry(self, mesh)).collect::<Result<Vec<_>>>()?;
        let bottom =
            structure(self, &api, vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, &geometries)?;
        instance(self, &api, bottom)
    }

    /// The address of a copy of a shader binding table.
    pub fn upload_table(&self, table: &include_hlsl::BindingTable) -> Result<vk::DeviceAddress> {
        let usage = vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS
            | vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR;
        let buffer =
            self.buffer(usage, &vec![0_u8; table.bytes().len() + table.alignment() as usize])?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.whole.buffer);
        let start = unsafe { self.device.get_buffer_device_address(&info) };
        let aligned = start.next_multiple_of(table.alignment());
        self.write(&buffer, aligned - start, table.bytes()).map(|()| aligned)
    }
}

fn geometry(gpu: &Gpu, triangles: &[Triangle]) -> Result<Geometry> {
    let count = triangles.len() as u32;
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(vk::DeviceOrHostAddressConstKHR { device_address: upload(gpu, triangles)? })
        .vertex_stride(12)
        .max_vertex(count * 3 - 1)
        .index_type(vk::IndexType::NONE_KHR);
    let geometry = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { triangles });
    Ok((geometry, count))
}

fn instance(
    gpu: &Gpu,
    api: &ash::khr::acceleration_structure::Device,
    bottom: vk::AccelerationStructureKHR,
) -> Result<vk::AccelerationStructureKHR> {
    let info =
        vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(bottom);
    let address = unsafe { api.get_acceleration_structure_device_address(&info) };
    // A `VkAccelerationStructureInstanceKHR`: the identity, a full mask, no flags, the address.
    let identity = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_bits);
    let instance =
        [&identity[..], &[0xff << 24, 0, address as u32, (address >> 32) as u32]].concat();
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(vk::DeviceOrHostAddressConstKHR { device_address: upload(gpu, &instance)? });
    let geometry = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
    structure(gpu, api, vk::AccelerationStructureTypeKHR::TOP_LEVEL, &[(geometry, 1)])
}

/// The address of a new buffer that holds `values`, for input or scratch.
fn upload<T: Pod>(gpu: &Gpu, values: &[T]) -> Result<vk::DeviceAddress> {
    let usage = vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS
        | vk::BufferUsageFlags::STORAGE_BUFFER
        | vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
    let info =
        vk::BufferDeviceAddressInfo::default().buffer(gpu.buffer(usage, values)?.whole.buffer);
    Ok(unsafe { gpu.device.get_buffer_device_address(&info) })
}

fn structure(
    gpu: &Gpu,
    api: &ash::khr::acceleration_structure::Device,
    ty: vk::AccelerationStructureTypeKHR,
    geometries: &[Geometry],
) -> Result<vk::AccelerationStructureKHR> {
    let (geometries, counts): (Vec<_>, Vec<_>) = geometries.iter().copied().unzip();
    let build =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(ty).geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
    unsafe { api.get_acceleration_structure_build_sizes(on_device, &build, &counts, &mut sizes) };

    let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR
        | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
    let storage = gpu.buffer(usage, &vec![0_u8; sizes.acceleration_structure_size as usize])?.whole;
    let info = vk::AccelerationStructureCreateInfoKHR::default()
        .ty(ty)
        .buffer(storage.buffer)
        .size(storage.range);
    let structure = unsafe { api.create_acceleration_structure(&info, None) }?;
    let owner = api.clone();
    gpu.defer(move |_| unsafe { owner.destroy_acceleration_structure(structure, None) });

    // No device wants its scratch memory aligned to more than 256 bytes.
    let scratch = upload(gpu, &vec![0_u8; sizes.build_scratch_size as usize + 256])?;
    let scratch = vk::DeviceOrHostAddressKHR { device_address: scratch.next_multiple_of(256) };
    let build = build.dst_acceleration_structure(structure).scratch_data(scratch);
    let range =
        |count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
    let ranges: Vec<_> = counts.into_iter().map(range).collect();
    gpu.run(|commands| unsafe {
        api.cmd_build_acceleration_structures(commands, &[build], &[&ranges])
    })?;
    Ok(structure)
}
