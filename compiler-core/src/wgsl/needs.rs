//! What goes beyond the core of WGSL.
//!
//! Invariant: each is one row, with its directive, wgpu's feature and whether a browser has it.

use super::Writer;

#[derive(Clone, Copy)]
pub(super) struct Need {
    /// What a browser is said to lack, and what to do instead.
    lack: Option<(&'static str, &'static str)>,
    /// Its `enable` directive, for naga and for a browser.
    enables: [&'static str; 2],
    /// Names among `wgpu::Features`, between spaces.
    features: &'static str,
}

const fn everywhere(enable: &'static str, features: &'static str) -> Need {
    Need { lack: None, enables: [enable; 2], features }
}

const fn native(
    enable: &'static str,
    features: &'static str,
    what: &'static str,
    help: &'static str,
) -> Need {
    Need { lack: Some((what, help)), enables: [enable, ""], features }
}

const NARROWER: &str = "use a 32-bit type";
const LAYERS: &str =
    "use a `Texture2DArray`, or at most 16 elements at one of the first nine registers";
const ARRAYS: &str = "this array of resources";

#[rustfmt::skip]
impl Need {
    pub(super) const F16: Self = everywhere("f16", "SHADER_F16");
    pub(super) const CLIP_DISTANCES: Self = everywhere("clip_distances", "CLIP_DISTANCES");
    pub(super) const DUAL_SOURCE: Self = everywhere("dual_source_blending", "DUAL_SOURCE_BLENDING");
    pub(super) const PRIMITIVE_INDEX: Self = everywhere("primitive_index", "PRIMITIVE_INDEX");
    pub(super) const EXTERNAL_TEXTURE: Self = everywhere("", "EXTERNAL_TEXTURE");
    pub(super) const IMMEDIATES: Self = everywhere("", "IMMEDIATES");
    /// naga has the functions, and refuses the directive.
    pub(super) const WAVES: Self = Self { enables: ["", "subgroups"], ..everywhere("", "SUBGROUP") };

    pub(super) const I16: Self = native("wgpu_int16", "SHADER_I16", "16-bit integers", NARROWER);
    pub(super) const I64: Self = native("", "SHADER_INT64", "64-bit integers", NARROWER);
    pub(super) const F64: Self = native("wgpu_f64", "SHADER_F64", "`double`", NARROWER);
    pub(super) const ATOMIC_64: Self = native("", "SHADER_INT64_ATOMIC_ALL_OPS", "64-bit integers", NARROWER);
    pub(super) const TEXEL_ATOMIC: Self = native("", "TEXTURE_ATOMIC", "atomic operations on textures", "use a buffer");
    pub(super) const TEXEL_ATOMIC_64: Self = native("", "TEXTURE_ATOMIC TEXTURE_INT64_ATOMIC", "64-bit integers", NARROWER);
    pub(super) const COHERENT: Self = native("", "MEMORY_DECORATION_COHERENT", "`globallycoherent`", "use atomics, or a second dispatch");
    pub(super) const VOLATILE: Self = native("", "MEMORY_DECORATION_VOLATILE", "the decoration `Volatile`", "");
    pub(super) const VERTEX_WAVES: Self = native("", "SUBGROUP_VERTEX", "wave operations in a vertex shader", "");
    pub(super) const VERTEX_WRITES: Self = native("", "VERTEX_WRITABLE_STORAGE", "writable resources in a vertex shader", "use the read-only type");
    pub(super) const EARLY_TESTS: Self = native("", "SHADER_EARLY_DEPTH_TEST", "`earlydepthstencil` in a shader that discards, or writes depth or resources", "");
    pub(super) const BARYCENTRICS: Self = native("", "SHADER_BARYCENTRICS", "`SV_Barycentrics`", "");
    pub(super) const PER_VERTEX: Self = native("wgpu_per_vertex", "SHADER_PER_VERTEX", "`GetAttributeAtVertex`", "");
    pub(super) const DRAW_INDEX: Self = native("draw_index", "SHADER_DRAW_INDEX", "the draw's index", "");
    pub(super) const VIEWS: Self = native("", "MULTIVIEW", "`SV_ViewID`", "");
    pub(super) const RAY_QUERIES: Self = native("wgpu_ray_query", "EXPERIMENTAL_RAY_QUERY", "ray queries", "");
    pub(super) const MESHES: Self = native("wgpu_mesh_shader", "EXPERIMENTAL_MESH_SHADER", "mesh shaders", "");
    pub(super) const MESH_POINTS: Self = native("", "EXPERIMENTAL_MESH_SHADER_POINTS", "mesh shaders", "");

    pub(super) const TEXTURE_ARRAYS: Self = native("wgpu_binding_array", "TEXTURE_BINDING_ARRAY", ARRAYS, LAYERS);
    pub(super) const STORAGE_TEXTURE_ARRAYS: Self = native("wgpu_binding_array", "TEXTURE_BINDING_ARRAY STORAGE_RESOURCE_BINDING_ARRAY", ARRAYS, LAYERS);
    pub(super) const BUFFER_ARRAYS: Self = native("wgpu_binding_array", "BUFFER_BINDING_ARRAY STORAGE_RESOURCE_BINDING_ARRAY", ARRAYS, "use one buffer with an offset");
    pub(super) const SCENE_ARRAYS: Self = native("wgpu_binding_array", "ACCELERATION_STRUCTURE_BINDING_ARRAY", ARRAYS, "");
    pub(super) const VARYING_INDEX: Self = native("", "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING", ARRAYS, "");
    pub(super) const VARYING_STORAGE_TEXTURE_INDEX: Self = native("", "STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING", ARRAYS, "");
}

impl Writer<'_> {
    pub(super) fn need(&mut self, need: Need) {
        let is_native = self.target.has_naga_extensions;
        if let Some((what, help)) = need.lack.filter(|_| !is_native) {
            self.refuse(what, help);
        }
        let enable = need.enables[usize::from(!is_native)];
        if !enable.is_empty() {
            self.directives.insert(format!("enable {enable}"));
        }
        self.features.extend(need.features.split(' '));
    }

    /// HLSL lets threads take derivatives, and work with their wave, in any control flow.
    pub(super) fn allow_divergence(&mut self, rule: &str) {
        if self.target.proves_uniformity {
            self.directives.insert(format!("diagnostic(off, {rule}_uniformity)"));
        }
    }
}
