//! Builds acceleration structures, which no shader has a say in.

use ash::vk;
use include_hlsl::bytemuck::Pod;
use support::{Gpu, Result};

/// A top-level structure with one instance of these triangles.
pub fn build(gpu: &Gpu, triangles: &[[[f32; 3]; 3]]) -> Result<vk::AccelerationStructureKHR> {
    let api = ash::khr::acceleration_structure::Device::new(&gpu.instance, &gpu.device);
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
    let bottom =
        structure(gpu, &api, vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, geometry, count)?;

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
    structure(gpu, &api, vk::AccelerationStructureTypeKHR::TOP_LEVEL, geometry, 1)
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
    geometry: vk::AccelerationStructureGeometryKHR,
    count: u32,
) -> Result<vk::AccelerationStructureKHR> {
    let geometries = [geometry];
    let build =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(ty).geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
    unsafe { api.get_acceleration_structure_build_sizes(on_device, &build, &[count], &mut sizes) };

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
    let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
    gpu.run(|commands| unsafe {
        api.cmd_build_acceleration_structures(commands, &[build], &[&[range]])
    })?;
    Ok(structure)
}
