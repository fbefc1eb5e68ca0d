//! The settings that the macro, `build.rs` and the CLI fill in.
//!
//! Invariant: a setting that names something of a shader uses the name as HLSL spells it.

use compiler_core::settings::{Argument, Entry, Item, Result, Value};
use compiler_core::{HeapLayout, Target};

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
        /// More traits to derive for every struct and enum, each by its whole path.
        derives: Vec<String> = Vec::new(), "derive = [serde::Serialize]";
        /// Attributes for a struct, an enum or a field.
        attributes: Vec<(String, String)> = Vec::new(), "attributes = { Light.color = #[serde(default)] }" by texts;
        /// Your own types in place of generated structs. Their layouts are asserted.
        types: Vec<(String, String)> = Vec::new(), "types = { Light = crate::Light }";
        /// Fields of `uint` that are indices into a descriptor heap, each with the resource that is there.
        handles: Vec<(String, String)> = Vec::new(), "handles = { Material.albedo = Texture2D }";
        /// Whether ash and wgpu take a `TypedBuffer` of the shader's type for each buffer.
        typed_buffers: bool = false, "typed_buffers";
        /// Buffers that are bound with a dynamic offset.
        dynamic_offsets: Vec<String> = Vec::new(), "dynamic_offsets = [camera]";
        /// Textures and samplers that do not filter, which wgpu must know.
        unfilterable: Vec<String> = Vec::new(), "unfilterable = [depth, point]";
        /// The most descriptors in each unbounded array. `api` needs it.
        array_sizes: Vec<(String, u32)> = Vec::new(), "array_sizes = { textures = 1024 }";
        /// The slots of `ResourceDescriptorHeap`, with `api`.
        heap_size: u32 = 4096, "heap_size = 65536";
        /// Those of `SamplerDescriptorHeap`.
        sampler_heap_size: u32 = 256, "sampler_heap_size = 32";
        /// The entry points of each graphics or mesh pipeline, where their stages do not tell.
        pipelines: Vec<(String, EntryList)> = Vec::new(), "pipelines = { shadow = [depthOnly, alphaTest] }";
        /// The entry points of each hit group, where their stages do not tell.
        hit_groups: Vec<(String, EntryList)> = Vec::new(), "hit_groups = { leaves = [shade, alphaTest] }";
        /// Whether there is a `ShaderWatcher`, which works under `debug_assertions`, or always.
        reload: Reload = Reload::Never, "reload";
        /// Whether there is a module `cpu`, which runs kernels and functions in tests. It needs the feature `cpu`.
        cpu: bool = false, "cpu";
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
    Reload as "debug" { "never" => Reload::Never, "debug" => Reload::Debug, "always" => Reload::Always }
}

compiler_core::stored_enums! {
    Api { Ash, Wgpu, Vulkano }
    Math { Glam, Mint }
    Reload { Never, Debug, Always }
}

compiler_core::stored_structs!(EntryList { 0 });

/// Reads pairs whose values keep their spaces.
fn texts(pairs: &mut Vec<(String, String)>, entry: &Entry) -> Result<()> {
    for item in entry.value()?.list() {
        pairs.push((item.key.word.clone(), item.value()?.source.clone()));
    }
    Ok(())
}

/// Entry points, each by its name or, if several have one name, by its stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryList(pub Vec<String>);

impl Value for EntryList {
    fn parse(argument: &Argument) -> Result<Self> {
        argument.list().iter().map(<String as Item>::parse).collect::<Result<_>>().map(Self)
    }
}

/// When a running program compiles edited shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reload {
    /// There is no `ShaderWatcher`.
    Never,
    /// If it is built with `debug_assertions`.
    Debug,
    /// In every build.
    Always,
}

impl Options {
    /// Whether the generated code compiles the shader again while it runs.
    #[doc(hidden)]
    pub fn needs_recipe(&self) -> bool {
        self.cpu || self.reload != Reload::Never
    }

    /// The compiler's settings with what [`Options::api`] implies.
    pub fn for_compiler(&self) -> compiler_core::Options {
        let mut options = self.compiler.clone();
        if self.wgsl || self.api == Some(Api::Wgpu) {
            (options.target, options.both_dialects) = (Target::Wgpu, true);
        }
        options.nvidia_derivatives = self.api == Some(Api::Vulkano);
        options.bindings.heap_by_type = self.api == Some(Api::Vulkano);
        options.describes_macros = true;
        if self.api.is_some() {
            options.bindings.heap.get_or_insert(HeapLayout::ByKind);
        }
        options.describes_functions = self.cpu;
        let elements = self.handles.iter().filter_map(|(_, resource)| split_resource(resource).1);
        options.exported_structs.extend(elements.map(String::from));
        options
    }
}

/// `Texture2D<uint>` as `Texture2D` and `uint`.
pub(crate) fn split_resource(resource: &str) -> (&str, Option<&str>) {
    match resource.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some((kind, element)) => (kind, Some(element)),
        None => (resource, None),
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
