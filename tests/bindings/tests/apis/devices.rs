//! `REQUIREMENTS`, and the devices and pipelines that are made from it.

use ash::vk;
use include_hlsl::{Requirements, Stages, include_hlsl};
use std::ffi::CStr;
use support::Result;

include_hlsl!("../shaders/waves.hlsl", api = ash);
include_hlsl!("../shaders/waves.hlsl", api = vulkano, name = safe_waves);
include_hlsl::ash_device_features!();

fn needing(
    features: &'static [&'static str],
    extensions: &'static [&'static CStr],
) -> Requirements {
    Requirements::new((1, 2), features, extensions, &[], &[], Stages::default(), &[])
}

/// The structs of a chain, each with its type.
fn chain(
    first: *const std::ffi::c_void,
) -> Vec<(vk::StructureType, *const vk::BaseInStructure<'static>)> {
    let next = |it: &&vk::BaseInStructure<'static>| unsafe { it.p_next.as_ref() };
    let first = unsafe { first.cast::<vk::BaseInStructure>().as_ref() };
    std::iter::successors(first, next).map(|it| (it.s_type, std::ptr::from_ref(it))).collect()
}

#[test]
fn the_table_has_every_feature_that_a_module_can_need() {
    let mut all = DeviceFeatures::default();
    let known: Vec<_> = all.by_name().into_iter().map(|row| row.0).collect();
    let names = compiler_core::device::vulkan_names().into_iter();
    let unknown: Vec<_> =
        names.filter(|name| !name.starts_with("VK_") && !known.contains(name)).collect();
    assert_eq!(unknown, [""; 0]);
}

#[test]
fn the_callers_own_features_and_extensions_stay() {
    let shader = needing(
        &["shader_int64", "scalar_block_layout", "maintenance4"],
        &[ash::khr::maintenance4::NAME],
    );
    let mut features = DeviceFeatures::new(&[shader]);
    let core = vk::PhysicalDeviceFeatures::default().sampler_anisotropy(true);
    let mut vulkan13 = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
    let mut timeline =
        vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
    let extensions = [ash::khr::swapchain::NAME.as_ptr(), c"VK_KHR_maintenance4".as_ptr()];
    let own = vk::DeviceCreateInfo::default()
        .enabled_features(&core)
        .enabled_extension_names(&extensions);
    let info = features.add_to(own.push_next(&mut vulkan13).push_next(&mut timeline));

    let (core, structs) = (unsafe { *info.p_enabled_features }, chain(info.p_next));
    assert_eq!(
        (core.sampler_anisotropy, core.shader_int64, info.enabled_extension_count),
        (1, 1, 2)
    );
    assert_eq!(Vec::from_iter(structs.iter().map(|it| it.0.as_raw())), [51, 49, 53]);
    let vulkan12 = unsafe { *structs[0].1.cast::<vk::PhysicalDeviceVulkan12Features>() };
    assert_eq!((vulkan12.timeline_semaphore, vulkan12.scalar_block_layout), (1, 1));
    assert_eq!((vulkan13.dynamic_rendering, vulkan13.maintenance4), (1, 1));
}

#[test]
fn a_struct_of_the_callers_takes_the_place_of_ours() {
    let mut features =
        DeviceFeatures::new(&[needing(&["shader_int64", "shader_int8", "mesh_shader"], &[])]);
    let mut core = vk::PhysicalDeviceFeatures2::default();
    let mut vulkan12 = vk::PhysicalDeviceVulkan12Features::default().host_query_reset(true);
    let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default().task_shader(true);
    let own = vk::DeviceCreateInfo::default().push_next(&mut core).push_next(&mut vulkan12);
    let info = features.add_to(own.push_next(&mut mesh));
    assert_eq!((chain(info.p_next).len(), info.p_enabled_features.is_null()), (4, true));
    assert_eq!(
        [core.features.shader_int64, vulkan12.shader_int8, vulkan12.host_query_reset],
        [1; 3]
    );
    assert_eq!((mesh.task_shader, mesh.mesh_shader), (1, 1));
}

#[test]
fn a_device_says_what_it_lacks() {
    let error = support::Gpu::new(&[needing(&[], &[c"VK_EXT_of_no_device"])]).err();
    assert!(error.is_some_and(|it| it.to_string().contains("lacks VK_EXT_of_no_device")));
}

#[test]
fn ash_asks_for_the_wave_size() -> Result {
    let asked = |info: vk::PipelineShaderStageCreateInfo| {
        let found =
            unsafe { *info.p_next.cast::<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo>() };
        assert_eq!(
            found.s_type,
            vk::StructureType::PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO
        );
        found.required_subgroup_size
    };
    let module = vk::ShaderModule::null();
    assert_eq!(asked(waves::exact::stage_info(module)), 8);
    assert_eq!(
        [32..=64, 8..=16].map(|sizes| asked(waves::ranged::stage_info(module, sizes))),
        [32, 16]
    );
    assert_eq!(waves::REQUIREMENTS.wave_sizes, [waves::exact::WAVE_SIZE, waves::ranged::WAVE_SIZE]);
    assert!(waves::REQUIREMENTS.features.contains(&"acceleration_structure"));

    let gpu = support::Gpu::new(&[waves::REQUIREMENTS])?;
    unsafe {
        let layout = waves::PipelineLayout::new(&gpu.device)?;
        gpu.device.destroy_pipeline(
            waves::ranged::create_pipeline(&gpu.device, layout.handle, 8..=8)?,
            None,
        );
        layout.destroy(&gpu.device);
    }
    Ok(())
}

#[test]
fn vulkano_asks_for_the_wave_size() -> Result {
    let gpu =
        support::vulkano::Gpu::new(safe_waves::device_features(), safe_waves::device_extensions())?;
    let stage = safe_waves::exact::stage_info(&safe_waves::exact::create_module(&gpu.device)?)?;
    assert_eq!(stage.required_subgroup_size, Some(8));
    safe_waves::ranged::create_pipeline(
        &gpu.device,
        &safe_waves::create_pipeline_layout(&gpu.device)?,
    )?;
    Ok(())
}
