//! The settings that the macro, `build.rs` and the CLI fill in.
//!
//! Invariant: a setting that names something of a shader uses the name as HLSL spells it.

use compiler_core::Target;

compiler_core::options! {
    /// How to compile a shader and what to generate for it.
    ///
    /// A name that matches nothing in any program of a [`Bindings`](crate::Bindings) is an error.
    pub struct Options {
        /// The graphics crate to generate helpers for. With `wgpu` the modules are WGSL.
        api: Option<Api> = None, "api = ash";
        /// Whether the modules are WGSL also without `api = wgpu`, for an engine such as Bevy.
        wgsl: bool = false, "wgsl";
        /// The math crate whose vectors and matrices `new` and the `Init` structs take.
        math: Option<Math> = None, "math = glam";
        /// Names to use in place of the shader's, before their case is converted.
        renames: Vec<(String, String)> = Vec::new(), "rename = { gPI = pi, Light.type = kind }";
        /// Buffers that are bound with a dynamic offset.
        dynamic_offsets: Vec<String> = Vec::new(), "dynamic_offsets = [camera]";
        /// Textures and samplers that do not filter, which wgpu must know.
        unfilterable: Vec<String> = Vec::new(), "unfilterable = [depth, point]";
        /// The most descriptors in each unbounded array. `api` needs it.
        array_sizes: Vec<(String, u32)> = Vec::new(), "array_sizes = { textures = 1024 }";
        /// The formats of vertex inputs in memory: `r`, `rg`, `rgb` or `rgba`, then the bits, then nothing
        /// (unorm), `snorm`, `f`, `i` or `ui`; or `bgra8`, `rgb10a2`, `rgb10a2ui`, `r11fg11fb10f`.
        vertex_formats: Vec<(String, String)> = Vec::new(), "vertex_formats = { Vertex.color = rgba8 }";
        /// Structs or single vertex inputs that advance once for each instance.
        per_instance: Vec<String> = Vec::new(), "per_instance = [Instance, Vertex.offset]";
        /// The compiler's settings. Pass [`Options::for_compiler`] to the compiler, not this field.
        compiler: compiler_core::Options = compiler_core::Options::default() => Table;
    }
}

compiler_core::choices! {
    Api { "ash" => Api::Ash, "wgpu" => Api::Wgpu, "vulkano" => Api::Vulkano }
    Math { "glam" => Math::Glam, "mint" => Math::Mint }
}

compiler_core::stored_enums! {
    Api { Ash, Wgpu, Vulkano }
    Math { Glam, Mint }
}

impl Options {
    /// The compiler's settings with what [`Options::api`] implies.
    pub fn for_compiler(&self) -> compiler_core::Options {
        let mut options = self.compiler.clone();
        if self.wgsl || self.api == Some(Api::Wgpu) {
            (options.target, options.both_dialects) = (Target::Wgpu, true);
        }
        options.nvidia_derivatives = self.api == Some(Api::Vulkano);
        options
    }
}

/// A graphics crate. The helpers name the user's own copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// `ash` 0.38.
    Ash,
    /// `wgpu` 30 or 31. Shaders are compiled for [`Target::Wgpu`].
    Wgpu,
    /// `vulkano` 0.35.
    Vulkano,
}

/// A math crate. The generated code names the user's own copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Math {
    /// `glam`.
    Glam,
    /// `mint`.
    Mint,
}
