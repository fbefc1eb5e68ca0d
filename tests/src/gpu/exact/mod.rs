//! Makes a shader's layouts and pipeline on a device that has exactly its `REQUIREMENTS`.
//!
//! Invariant: a message of the validation layer fails the shader, unless [`EXCUSES`] says that no
//! feature or extension could have prevented it. A call with any message never reaches the driver.

mod layout;
mod pipeline;

use crate::{Result, Shader};
use ash::{ext, vk};
use include_hlsl::{Requirements, WaveSize};
use std::collections::{BTreeSet, HashMap, hash_map::Entry};
use std::ffi::{CStr, CString, c_void};
use std::sync::Mutex;

include_hlsl::ash_device_features!();

/// Parts of the ids of messages that are about something else.
const EXCUSES: &[&str] = &[
    // A stage does not fit the stand-ins for its neighbours.
    "MeshEXT-10883",
    "OpEntryPoint-08743",
    "pStages-00733",
    // The shader is past one of lavapipe's limits.
    "Location-06272",
    "location-00620",
    "OpImageSample-06436",
    "setLayoutCount-00286",
    "size-00298",
    "vertexAttributeDescriptionCount-00614",
    // The source has an array of subpass inputs without an index, or an extension that does not exist.
    "OpTypeImage-09644",
    "pCode-08741",
];

/// The ids and texts of the layer's messages since they were last taken.
static MESSAGES: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// What became of a shader.
#[derive(Debug)]
pub enum Verdict {
    /// Its pipelines were made in silence.
    Made,
    /// The layer had nothing against the device, but this kept a pipeline from being made.
    Excused(String),
    /// lavapipe lacks this.
    Unsupported(Vec<String>),
    /// The layer said this.
    Refused(String),
}

/// A lavapipe device for each set of requirements, under the validation layer.
pub struct ExactDevices {
    /// By minor version, with its one physical device.
    instances: HashMap<u32, (ash::Instance, vk::PhysicalDevice)>,
    devices: HashMap<Requirements, ash::Device>,
    stand_ins: Vec<Shader>,
    _loader: ash::Entry,
}

impl ExactDevices {
    /// Starts lavapipe. There must be only one in a process.
    pub fn new() -> Result<Self> {
        let loader = super::device::load()?;
        let instances = HashMap::from([(2, instance(&loader, 2)?), (3, instance(&loader, 3)?)]);
        Ok(Self {
            instances,
            devices: HashMap::new(),
            stand_ins: pipeline::stand_ins()?,
            _loader: loader,
        })
    }

    /// Tries each entry point of `shader`.
    pub fn check(&mut self, shader: &Shader) -> Result<Verdict> {
        self.check_on(requirements(shader), shader)
    }

    /// Does so on a device that lacks one of the features.
    pub fn check_without(&mut self, feature: &str, shader: &Shader) -> Result<Verdict> {
        let mut needs = requirements(shader);
        needs.features =
            Vec::from_iter(needs.features.iter().copied().filter(|it| *it != feature)).leak();
        self.check_on(needs, shader)
    }

    fn check_on(&mut self, needs: Requirements, shader: &Shader) -> Result<Verdict> {
        let (instance, physical) = &self.instances[&needs.version.1];
        let missing = unsafe { DeviceFeatures::missing(instance, *physical, &[needs]) }?;
        if !missing.is_empty() {
            return Ok(Verdict::Unsupported(missing));
        }
        let made = (|| {
            let device = match self.devices.entry(needs) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(device(instance, *physical, needs)?),
            };
            pipeline::make_all(instance, device, shader, &self.stand_ins)
        })();
        let messages = std::mem::take(&mut *MESSAGES.lock()?);
        let is_excused = |id: &str| EXCUSES.iter().any(|excuse| id.contains(excuse));
        Ok(match (messages.iter().find(|(id, _)| !is_excused(id)), messages.first(), made) {
            (Some((id, text)), ..) => Verdict::Refused(format!("{id}: {text}")),
            (_, Some((id, _)), _) => Verdict::Excused(id.clone()),
            (.., Err(cause)) => Verdict::Excused(cause.0),
            (.., Ok(())) => Verdict::Made,
        })
    }
}

/// The constant that the generator writes for a program with this one module.
fn requirements(shader: &Shader) -> Requirements {
    let needs = include_hlsl_bindgen::Requirements::new(&[&shader.interface]);
    let leak =
        |names: BTreeSet<String>| &*Vec::from_iter(names.into_iter().map(|it| &*it.leak())).leak();
    let c_name =
        |name| &*Box::leak(CString::new::<String>(name).unwrap_or_default().into_boxed_c_str());
    let bits = needs.subgroup_stages.iter().map(|&stage| pipeline::flag(stage).as_raw());
    let stages = include_hlsl::__private::stages(bits.sum());
    let sizes = needs.wave_sizes.iter().map(|it| WaveSize::new(it.min, it.max, it.preferred));
    Requirements::new(
        (1, needs.minor_version.into()),
        leak(needs.features),
        Vec::from_iter(needs.extensions.into_iter().map(c_name)).leak(),
        leak(needs.properties),
        leak(needs.subgroup_operations),
        stages,
        Vec::from_iter(sizes).leak(),
    )
}

fn instance(loader: &ash::Entry, minor: u32) -> Result<(ash::Instance, vk::PhysicalDevice)> {
    let application =
        vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, minor, 0));
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [ext::debug_utils::NAME.as_ptr(), ext::layer_settings::NAME.as_ptr()];
    // By default the layer falls silent about a rule after ten messages, and trusts a cache of modules.
    let off = [vk::FALSE.to_ne_bytes()].concat();
    let settings = [c"enable_message_limit", c"check_shaders_caching"].map(|name| {
        let setting = vk::LayerSettingEXT::default().layer_name(c"VK_LAYER_KHRONOS_validation");
        vk::LayerSettingEXT { value_count: 1, ..setting.setting_name(name).values(&off) }
    });
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_layer_names(&layers)
        .enabled_extension_names(&extensions)
        .push_next(&mut settings);
    let instance = unsafe { loader.create_instance(&info, None) }.map_err(|cause| {
        format!("cannot start the validation layer ({cause}): {}", crate::tools::REMEDY)
    })?;
    let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(listen));
    let debug = ext::debug_utils::Instance::new(loader, &instance);
    unsafe { debug.create_debug_utils_messenger(&listener, None) }?;
    let physical =
        *unsafe { instance.enumerate_physical_devices() }?.first().ok_or("there is no device")?;
    Ok((instance, physical))
}

unsafe extern "system" fn listen(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    message: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    let text = |text: Option<&CStr>| text.unwrap_or_default().to_string_lossy().into_owned();
    let said = unsafe {
        (text((*message).message_id_name_as_c_str()), text((*message).message_as_c_str()))
    };
    MESSAGES.lock().iter_mut().for_each(|all| all.push(said.clone()));
    vk::TRUE
}

fn device(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    needs: Requirements,
) -> Result<ash::Device> {
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let mut features = DeviceFeatures::new(&[needs]);
    let info = features.add_to(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
    Ok(unsafe { instance.create_device(physical, &info, None) }?)
}

/// The objects of one check, which are destroyed with it.
struct Objects<'a> {
    device: &'a ash::Device,
    destructors: Vec<Box<dyn FnOnce() + 'a>>,
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}
