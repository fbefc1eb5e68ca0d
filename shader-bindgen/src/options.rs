//! The settings that the macro, `build.rs` and the CLI fill in.
//!
//! Invariant: a setting that names something of a shader uses the name as HLSL spells it.

use compiler_core::Target;

/// How to compile a shader and what to generate for it.
///
/// A name that matches nothing in any program of a [`Bindings`](crate::Bindings) is an error.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The compiler's settings. Pass [`Options::for_compiler`] to the compiler, not this field.
    pub compiler: compiler_core::Options,
    /// The graphics crate to generate helpers for.
    pub api: Option<Api>,
    /// The math crate whose types `new` and `Init` take.
    pub math: Option<Math>,
    /// Buffers that are bound with a dynamic offset.
    pub dynamic_offsets: Vec<String>,
    /// Textures and samplers that must not filter, which wgpu needs to know.
    pub unfilterable: Vec<String>,
    /// The most descriptors that each unbounded array will hold.
    pub array_sizes: Vec<(String, u32)>,
    /// Vertex inputs, by name or as `Struct.name`, with their format in memory, such as `rgba8`.
    pub vertex_formats: Vec<(String, String)>,
    /// Structs of vertex inputs that advance once for each instance.
    pub per_instance: Vec<String>,
    /// HLSL names, each with the name to use in its place before the case is converted.
    pub renames: Vec<(String, String)>,
}

impl Options {
    /// The compiler's settings with what [`Options::api`] implies.
    pub fn for_compiler(&self) -> compiler_core::Options {
        let mut options = self.compiler.clone();
        if self.api == Some(Api::Wgpu) {
            options.target = Target::Wgpu;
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
    /// `wgpu` 31, with its `spirv` feature. Shaders are compiled for [`Target::Wgpu`].
    Wgpu,
    /// `vulkano` 0.35.
    Vulkano,
}

impl Api {
    /// The API whose crate has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Ash, Self::Wgpu, Self::Vulkano].into_iter().find(|api| api.name() == name)
    }

    /// The name of the crate.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ash => "ash",
            Self::Wgpu => "wgpu",
            Self::Vulkano => "vulkano",
        }
    }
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

impl Math {
    /// The math crate that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "glam" => Some(Self::Glam),
            "mint" => Some(Self::Mint),
            _ => None,
        }
    }
}
