//! The lavapipe device of this process.
//!
//! Invariant: it is made once and never destroyed, with every feature that it has but robustness.

use super::native_heap::{self, Limits, chained};
use crate::tools::{REMEDY, prefix};
use crate::{Error, Result, fail};
use ash::{ext, khr, vk};
use std::ffi::CStr;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

pub(super) struct Gpu {
    pub device: ash::Device,
    pub queue: Mutex<vk::Queue>,
    pub mesh: ext::mesh_shader::Device,
    pub scenes: khr::acceleration_structure::Device,
    pub rays: khr::ray_tracing_pipeline::Device,
    pub group_handle_size: u32,
    pub heap_limits: Limits,
    instance: ash::Instance,
    _loader: ash::Entry,
}

impl Gpu {
    pub(super) fn get() -> Result<&'static Self> {
        static GPU: OnceLock<Result<Gpu>> = OnceLock::new();
        let gpu = GPU.get_or_init(Self::new).as_ref();
        gpu.map_err(|cause| Error(format!("cannot start lavapipe ({}): {REMEDY}", cause.0)))
    }

    fn new() -> Result<Self> {
        let loader = load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { loader.create_instance(&info, None) }?;
        let physical = unsafe { instance.enumerate_physical_devices() }?;
        let physical = *physical.first().ok_or("there is no device")?;
        let mut limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
        let device = create_device(&instance, physical)?;
        Ok(Self {
            queue: Mutex::new(unsafe { device.get_device_queue(0, 0) }),
            mesh: ext::mesh_shader::Device::new(&instance, &device),
            scenes: khr::acceleration_structure::Device::new(&instance, &device),
            rays: khr::ray_tracing_pipeline::Device::new(&instance, &device),
            group_handle_size: limits.shader_group_handle_size,
            heap_limits: Limits::of(&instance, physical),
            device,
            instance,
            _loader: loader,
        })
    }

    /// A command that ash does not know. `F` must be the type of a pointer to it.
    pub(super) unsafe fn command<F>(&self, name: &CStr) -> Result<F> {
        let found =
            unsafe { self.instance.get_device_proc_addr(self.device.handle(), name.as_ptr()) };
        let found = found.ok_or_else(|| format!("lavapipe lacks {name:?}: {REMEDY}"))?;
        Ok(unsafe { std::mem::transmute_copy(&found) })
    }
}

fn manifest() -> Option<PathBuf> {
    let names = [format!("lvp_icd.{}.json", std::env::consts::ARCH), "lvp_icd.json".into()];
    let folders = [prefix(), "/usr/local".into(), "/usr".into()];
    let folders = folders.iter().map(|folder| folder.join("share/vulkan/icd.d"));
    folders.flat_map(|folder| names.clone().map(|name| folder.join(name))).find(|it| it.exists())
}

/// Loads Vulkan so that it finds lavapipe alone, with waves of 8 lanes on every CPU.
pub(super) fn load() -> Result<ash::Entry> {
    let Some(manifest) = manifest() else { fail!("it is not installed") };
    // SAFETY: only the loader and the driver read the environment without Rust's lock, and neither
    // is loaded yet.
    unsafe {
        std::env::set_var("VK_DRIVER_FILES", manifest);
        std::env::set_var("VK_ADD_LAYER_PATH", prefix().join("share/vulkan/explicit_layer.d"));
        std::env::set_var("VK_LOADER_LAYERS_DISABLE", "~implicit~");
        std::env::set_var("LP_NATIVE_VECTOR_WIDTH", "256");
        std::env::set_var("LP_NUM_THREADS", "1");
    }
    let installed = prefix().join("lib/libvulkan.so.1");
    Ok(unsafe { ash::Entry::load_from(installed).or_else(|_| ash::Entry::load()) }?)
}

fn create_device(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<ash::Device> {
    let available = unsafe { instance.enumerate_device_extension_properties(physical) }?;
    let has = |name| available.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
    let mut extensions = Vec::new();
    let (mut v11, mut v12, mut v13) = Default::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next::<vk::PhysicalDeviceVulkan11Features>(&mut v11)
        .push_next::<vk::PhysicalDeviceVulkan12Features>(&mut v12)
        .push_next::<vk::PhysicalDeviceVulkan13Features>(&mut v13);
    macro_rules! want {
        ($($vendor:ident::$extension:ident $(=> $features:ident)?,)*) => {$(
            $(let mut more = vk::$features::default();)?
            if has($vendor::$extension::NAME) {
                extensions.push($vendor::$extension::NAME.as_ptr());
                $(features = features.push_next::<vk::$features>(&mut more);)?
            }
        )*};
    }
    want! {
        ext::mesh_shader => PhysicalDeviceMeshShaderFeaturesEXT,
        ext::mutable_descriptor_type => PhysicalDeviceMutableDescriptorTypeFeaturesEXT,
        ext::fragment_shader_interlock => PhysicalDeviceFragmentShaderInterlockFeaturesEXT,
        ext::shader_atomic_float => PhysicalDeviceShaderAtomicFloatFeaturesEXT,
        ext::shader_image_atomic_int64 => PhysicalDeviceShaderImageAtomicInt64FeaturesEXT,
        ext::shader_stencil_export,
        ext::shader_viewport_index_layer,
        khr::acceleration_structure => PhysicalDeviceAccelerationStructureFeaturesKHR,
        khr::deferred_host_operations,
        khr::maintenance5 => PhysicalDeviceMaintenance5FeaturesKHR,
        khr::ray_query => PhysicalDeviceRayQueryFeaturesKHR,
        khr::ray_tracing_pipeline => PhysicalDeviceRayTracingPipelineFeaturesKHR,
        khr::shader_clock => PhysicalDeviceShaderClockFeaturesKHR,
        khr::shader_maximal_reconvergence => PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR,
        khr::shader_quad_control => PhysicalDeviceShaderQuadControlFeaturesKHR,
    }
    // ash knows only the vendor's name for this extension.
    let mut derivatives = vk::PhysicalDeviceComputeShaderDerivativesFeaturesNV::default();
    if has(c"VK_KHR_compute_shader_derivatives") {
        extensions.push(c"VK_KHR_compute_shader_derivatives".as_ptr());
        features = features.push_next(&mut derivatives);
    }
    let mut heap = chained(native_heap::HEAP_FEATURES, [vk::FALSE; 2]);
    let mut untyped = chained(native_heap::UNTYPED_POINTERS_FEATURES, [vk::FALSE; 2]);
    if has(native_heap::EXTENSION) {
        extensions
            .extend([native_heap::EXTENSION, c"VK_KHR_shader_untyped_pointers"].map(CStr::as_ptr));
        features = features.push_next(&mut heap).push_next(&mut untyped);
    }
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    features.features.robust_buffer_access = vk::FALSE;
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .push_next(&mut features);
    Ok(unsafe { instance.create_device(physical, &info, None) }?)
}
