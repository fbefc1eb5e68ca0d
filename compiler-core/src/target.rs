//! What each target has and lacks.
//!
//! Invariant: this is the only place that tells targets apart. All other code asks an [`Abilities`].

use crate::{Options, Stage, Target};

#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    /// As messages call it.
    pub name: &'static str,
    pub spirv_version: (u8, u8),
    /// Whether the module is WGSL, and not SPIR-V.
    pub writes_wgsl: bool,
    /// What naga adds to WGSL: 16-bit and 64-bit integers, doubles, ray queries and more.
    pub has_naga_extensions: bool,
    /// Whether a barrier must be in control flow that WGSL's analysis finds uniform.
    pub proves_uniformity: bool,
    /// Whether it is SPIR-V without Vulkan's limits: functions can be exported, and texels be 16 bits wide.
    pub is_universal: bool,

    /// Tessellation, geometry and ray tracing.
    pub has_all_stages: bool,
    pub has_mesh_stages: bool,
    /// Arrays and matrices between stages.
    pub has_aggregate_varyings: bool,
    /// Whether an input may be a shorter vector than the output that it meets.
    pub has_shorter_inputs: bool,
    /// A draw's base vertex and first instance.
    pub has_draw_parameters: bool,

    /// Several resources on one binding, which includes a texture with its sampler.
    pub has_shared_bindings: bool,
    pub has_resource_arrays: bool,
    pub has_push_constants: bool,
    /// The sets, and the binding numbers in each, that every device has or can be asked for.
    pub sets: u32,
    pub bindings: u32,
    pub has_formatless_images: bool,
    pub has_robustness2: bool,
    /// Whether the API itself finds descriptors that are unwritten or too short.
    pub checks_descriptors: bool,

    /// Ways to tell and to make a helper lane, on some devices or on all.
    pub has_helper_lanes: bool,
    pub always_demotes: bool,
    pub has_wave_size: bool,
    /// A group's size as ids, which each entry point can specialize for itself.
    pub has_size_ids: bool,
    pub has_packed_dot_products: bool,
    pub has_loop_hints: bool,
    /// Whether a call may stay a call.
    pub has_calls: bool,
    pub has_inline_spirv: bool,
}

const VULKAN: Abilities = Abilities {
    name: "Vulkan",
    spirv_version: (1, 0),
    writes_wgsl: false,
    has_naga_extensions: false,
    proves_uniformity: false,
    is_universal: false,
    has_all_stages: true,
    has_mesh_stages: true,
    has_aggregate_varyings: true,
    has_shorter_inputs: false,
    has_draw_parameters: true,
    has_shared_bindings: true,
    has_resource_arrays: true,
    has_push_constants: true,
    sets: u32::MAX,
    bindings: u32::MAX,
    has_formatless_images: true,
    has_robustness2: true,
    checks_descriptors: false,
    has_helper_lanes: true,
    always_demotes: false,
    has_wave_size: true,
    has_size_ids: false,
    has_packed_dot_products: false,
    has_loop_hints: true,
    has_calls: true,
    has_inline_spirv: true,
};

const VULKAN_1_3: Abilities = Abilities {
    spirv_version: (1, 6),
    has_shorter_inputs: true,
    always_demotes: true,
    has_size_ids: true,
    has_packed_dot_products: true,
    ..VULKAN
};

const WGPU: Abilities = Abilities {
    name: "wgpu",
    spirv_version: (1, 3),
    writes_wgsl: true,
    has_naga_extensions: true,
    has_all_stages: false,
    has_aggregate_varyings: false,
    has_draw_parameters: false,
    has_shared_bindings: false,
    sets: 8,
    has_formatless_images: false,
    has_robustness2: false,
    checks_descriptors: true,
    has_helper_lanes: false,
    has_wave_size: false,
    has_loop_hints: false,
    has_calls: false,
    has_inline_spirv: false,
    ..VULKAN
};

const WEBGPU: Abilities = Abilities {
    name: "WebGPU",
    has_naga_extensions: false,
    proves_uniformity: true,
    has_mesh_stages: false,
    has_resource_arrays: false,
    has_push_constants: false,
    sets: 4,
    bindings: 1000,
    ..WGPU
};

impl Abilities {
    pub(crate) fn runs(&self, stage: Stage) -> bool {
        match stage {
            Stage::Vertex | Stage::Pixel | Stage::Compute => true,
            Stage::Mesh | Stage::Amplification => self.has_mesh_stages,
            _ => self.has_all_stages,
        }
    }
}

impl Options {
    pub(crate) fn abilities(&self) -> &'static Abilities {
        self.target.abilities()
    }

    /// Whether ray tracing is written for NVIDIA's forerunner, as the extensions allow no other.
    pub(crate) fn has_nvidia_rays(&self) -> bool {
        self.allows_extension("SPV_NV_ray_tracing") && !self.allows_extension("SPV_KHR_ray_tracing")
    }

    /// The same for mesh shaders, for which DXC also turns to it when SPIR-V is too old.
    pub(crate) fn has_nvidia_meshes(&self) -> bool {
        let is_too_old =
            self.target.spirv_version() < (1, 4) && self.conventions == crate::Conventions::Dxc;
        !self.target.is_wgsl()
            && self.allows_extension("SPV_NV_mesh_shader")
            && (is_too_old || !self.allows_extension("SPV_EXT_mesh_shader"))
    }
}

impl Target {
    fn abilities(self) -> &'static Abilities {
        match self {
            Self::Vulkan1_0 => &VULKAN,
            Self::Vulkan1_1 => &Abilities { spirv_version: (1, 3), ..VULKAN },
            Self::Vulkan1_1Spirv1_4 => &Abilities { spirv_version: (1, 4), ..VULKAN },
            Self::Vulkan1_2 => &Abilities { spirv_version: (1, 5), ..VULKAN },
            Self::Universal1_5 => {
                &Abilities { spirv_version: (1, 5), is_universal: true, ..VULKAN }
            }
            Self::Vulkan1_3 | Self::Vulkan1_4 => &VULKAN_1_3,
            Self::Wgpu => &WGPU,
            Self::WebGpu => &WEBGPU,
        }
    }

    /// Whether its modules are WGSL, and not SPIR-V.
    pub fn is_wgsl(self) -> bool {
        self.abilities().writes_wgsl
    }

    /// The SPIR-V version, as major and minor.
    pub fn spirv_version(self) -> (u8, u8) {
        self.abilities().spirv_version
    }
}
