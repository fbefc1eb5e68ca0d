//! Tells whether a physical device can run some shaders.
//!
//! Invariant: it checks every field of [`Requirements`](crate::Requirements).

/// `DeviceFeatures::missing`, given the properties of float controls.
#[doc(hidden)]
#[macro_export]
macro_rules! __ash_device_support {
    ($($float_control:ident)*) => {
        impl DeviceFeatures {
            /// What `physical` lacks of all that these shaders need, in words for a message.
            ///
            /// # Safety
            ///
            /// `physical` is a device of `instance`, which has Vulkan 1.2 or later.
            ///
            /// # Errors
            ///
            /// Those of `vkEnumerateDeviceExtensionProperties`.
            #[allow(dead_code)]
            pub unsafe fn missing(
                instance: &::ash::Instance,
                physical: ::ash::vk::PhysicalDevice,
                shaders: &[$crate::Requirements],
            ) -> ::ash::prelude::VkResult<::std::vec::Vec<::std::string::String>> {
                use ::ash::vk;
                use ::core::result::Result::Ok;
                let (major, minor) = shaders.iter().map(|shader| shader.version).max().unwrap_or((1, 2));
                let version = unsafe { instance.get_physical_device_properties(physical) }.api_version;
                if version < vk::make_api_version(0, major, minor, 0) {
                    return Ok(::std::vec![::std::format!("Vulkan {major}.{minor}")]);
                }
                let extensions = unsafe { instance.enumerate_device_extension_properties(physical) }?;
                let has_extension = |name| extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
                let mut supported = unsafe { Self::supported(instance, physical) };
                let features = supported.by_name();
                let has_feature = |name| features.iter().any(|(other, is_on)| *other == name && **is_on != 0);
                let mut missing = ::std::collections::BTreeSet::new();
                for shader in shaders {
                    let names = shader.extensions.iter().filter(|&&name| !has_extension(name));
                    missing.extend(names.map(|name| name.to_string_lossy().into_owned()));
                    missing.extend(shader.features.iter().filter(|&&name| !has_feature(name)).map(|&name| name.into()));
                    missing.extend(unsafe { Self::missing_properties(instance, physical, shader) });
                }
                Ok(missing.into_iter().collect())
            }

            unsafe fn missing_properties(
                instance: &::ash::Instance,
                physical: ::ash::vk::PhysicalDevice,
                shader: &$crate::Requirements,
            ) -> ::std::vec::Vec<::std::string::String> {
                use ::ash::vk::{self, SubgroupFeatureFlags as Kinds};
                use ::std::format;
                let mut vulkan11 = vk::PhysicalDeviceVulkan11Properties::default();
                let mut vulkan12 = vk::PhysicalDeviceVulkan12Properties::default();
                let mut waves = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
                // That of `VK_KHR_compute_shader_derivatives`, which ash lacks, also has one `VkBool32`.
                let mut derivatives = vk::PhysicalDeviceProtectedMemoryProperties {
                    s_type: vk::StructureType::from_raw(1_000_511_000),
                    ..::core::default::Default::default()
                };
                let mut all = vk::PhysicalDeviceProperties2::default();
                all = all.push_next(&mut vulkan11).push_next(&mut vulkan12).push_next(&mut waves);
                if shader.properties.contains(&"mesh_and_task_shader_derivatives") {
                    all = all.push_next(&mut derivatives);
                }
                unsafe { instance.get_physical_device_properties2(physical, &mut all) };

                let properties = [
                    ("subgroup_quad_operations_in_all_stages", vulkan11.subgroup_quad_operations_in_all_stages),
                    ("mesh_and_task_shader_derivatives", derivatives.protected_no_fault),
                    $((::core::stringify!($float_control), vulkan12.$float_control),)*
                ];
                let kinds = [
                    ("basic", Kinds::BASIC), ("vote", Kinds::VOTE), ("arithmetic", Kinds::ARITHMETIC),
                    ("ballot", Kinds::BALLOT), ("shuffle", Kinds::SHUFFLE), ("shuffle_relative", Kinds::SHUFFLE_RELATIVE),
                    ("clustered", Kinds::CLUSTERED), ("quad", Kinds::QUAD), ("partitioned", Kinds::PARTITIONED_NV),
                ];
                let has_kind = |name| kinds.iter().any(|it| it.0 == name && vulkan11.subgroup_supported_operations.contains(it.1));
                let can_choose = waves.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE);
                let has_size = |size: &$crate::WaveSize| can_choose && size.choose(waves.min_subgroup_size..=waves.max_subgroup_size).is_some();

                let properties = shader.properties.iter().filter(|&&name| !properties.contains(&(name, vk::TRUE)));
                let kinds = shader.subgroup_operations.iter().filter(|&&name| !has_kind(name));
                let stages = shader.subgroup_stages.iter().filter(|it| vulkan11.subgroup_supported_stages.as_raw() & it.bit() == 0);
                let sizes = shader.wave_sizes.iter().filter(|size| !has_size(size));
                (properties.map(|&name| name.into()))
                    .chain(kinds.map(|name| format!("{name} wave operations")))
                    .chain(stages.map(|stage| format!("wave operations in the stage {stage:?}")))
                    .chain(sizes.map(|size| format!("waves of {} to {} lanes", size.min, size.max)))
                    .collect()
            }
        }
    };
}
