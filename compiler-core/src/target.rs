//! What each target has and lacks.
//!
//! Invariant: this is the only place that tells targets apart. All other code asks an [`Abilities`].

use crate::{Options, Target};

#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    /// As messages call it.
    pub name: &'static str,
    pub spirv_version: (u8, u8),
    /// Whether naga translates the module, which takes only a part of SPIR-V and mistranslates some.
    pub goes_through_naga: bool,
    /// Whether modules are meant to be linked, so that an exported function is missed.
    pub expects_exports: bool,

    /// Stages besides vertex, pixel and compute.
    pub has_all_stages: bool,
    /// Arrays and matrices between stages.
    pub has_aggregate_varyings: bool,
    /// Whether an input may be a shorter vector than the output that it meets.
    pub has_shorter_inputs: bool,
    /// A draw's base vertex and first instance.
    pub has_draw_parameters: bool,

    /// Several resources on one binding, which includes a texture with its sampler.
    pub has_shared_bindings: bool,
    pub has_formatless_images: bool,
    pub has_robustness2: bool,
    /// Whether the API itself finds descriptors that are unwritten or too short.
    pub checks_descriptors: bool,

    /// Ways to tell and to make a helper lane, on some devices or on all.
    pub has_helper_lanes: bool,
    pub always_demotes: bool,
    /// Quads that are squares in a compute shader.
    pub has_square_quads: bool,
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
    goes_through_naga: false,
    expects_exports: false,
    has_all_stages: true,
    has_aggregate_varyings: true,
    has_shorter_inputs: false,
    has_draw_parameters: true,
    has_shared_bindings: true,
    has_formatless_images: true,
    has_robustness2: true,
    checks_descriptors: false,
    has_helper_lanes: true,
    always_demotes: false,
    has_square_quads: true,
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
    goes_through_naga: true,
    has_all_stages: false,
    has_aggregate_varyings: false,
    has_draw_parameters: false,
    has_shared_bindings: false,
    has_formatless_images: false,
    has_robustness2: false,
    checks_descriptors: true,
    has_helper_lanes: false,
    has_square_quads: false,
    has_wave_size: false,
    has_loop_hints: false,
    has_calls: false,
    has_inline_spirv: false,
    ..VULKAN
};

impl Options {
    pub(crate) fn abilities(&self) -> &'static Abilities {
        self.target.abilities()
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
                &Abilities { spirv_version: (1, 5), expects_exports: true, ..VULKAN }
            }
            Self::Vulkan1_3 | Self::Vulkan1_4 => &VULKAN_1_3,
            Self::Wgpu => &WGPU,
        }
    }

    /// The SPIR-V version, as major and minor.
    pub fn spirv_version(self) -> (u8, u8) {
        self.abilities().spirv_version
    }
}
