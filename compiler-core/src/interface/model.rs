//! The data of an [`Interface`].
//!
//! Invariant: self-contained, with names as HLSL spells them and sizes and offsets in bytes.

use crate::{Capability, Format, Location, MatrixOrder, Stage};
use std::sync::Arc;

pub use crate::layout::wave_size::WaveSize;
pub use crate::ops::{Dimension, ScalarType};

/// The entry points, bindings and types of one module.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Interface {
    /// The module's entry points.
    pub entry_points: Vec<EntryPoint>,
    /// Every declared descriptor, used or not, ordered by set and binding.
    pub bindings: Vec<Binding>,
    /// The push constants.
    pub push_constants: Option<Block>,
    /// The shader record buffers of ray-tracing stages.
    pub shader_records: Vec<Block>,
    /// The specialization constants, ordered by id.
    pub spec_constants: Vec<SpecConstant>,
    /// The `static const` globals whose values are known.
    pub constants: Vec<Constant>,
    /// The enums.
    pub enums: Vec<Arc<EnumType>>,
    /// The structs that the options ask for by name: as `Load<T>` reads them if the source has such
    /// an access, and else under the storage-buffer layout.
    pub exported_structs: Vec<Arc<StructType>>,
    /// The structs that the code loads from or stores to byte-address buffers, as they lie there.
    pub raw_structs: Vec<Arc<StructType>>,
    /// The structs that buffer addresses point to.
    pub address_structs: Vec<Arc<StructType>>,
    /// The structs of a header, as constant buffers hold them.
    #[doc(hidden)]
    pub uniform_structs: Vec<Arc<StructType>>,
    /// What addresses point to, by HLSL's name for it.
    pub pointees: Vec<(String, DataType)>,
    /// The resources that handles stand for or that come from a native heap, by HLSL's name for each.
    pub handles: Vec<(String, BindingKind)>,
    /// The macros that stand for numbers, if the generator has asked for them.
    #[doc(hidden)]
    pub macros: Vec<Constant>,
    /// The functions that a test can call, if the generator has asked for them.
    #[doc(hidden)]
    pub functions: Vec<Callable>,
    /// What an entry point needs that the CPU cannot give it, if functions are described.
    #[doc(hidden)]
    pub beyond_cpu: Option<(String, Option<Location>)>,
    /// What the module's reports mean, if it has the bindings of run-time checks.
    pub checks: Option<super::Sites>,
    /// The SPIR-V capabilities that the module declares.
    pub capabilities: Vec<Capability>,
    /// The SPIR-V extensions that the module declares.
    pub extensions: Vec<String>,
    /// What the module needs of a Vulkan device.
    pub device: Device,
    /// If the module is WGSL, more about each of its entry points.
    pub wgsl: Vec<WgslEntry>,
}

/// An entry point as wgpu sees it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WgslEntry {
    /// Its function, which has another name than in HLSL if WGSL reserves that.
    pub name: String,
    /// The names among `wgpu::Features` that its module's code needs.
    pub features: Vec<String>,
    /// The size of its group as it is declared, which is one row if it has quads or lanes.
    pub workgroup_size: Option<[u32; 3]>,
    /// The `groupshared` memory of its module.
    pub workgroup_bytes: u32,
    /// One more than the last location of an input, and of an output.
    pub locations: (u32, u32),
    /// Of each value that it passes to a pixel shader, or gets as one.
    pub interpolations: Vec<Interpolation>,
    /// The id and type of each specialization constant that its module declares.
    pub constants: Vec<(u32, ScalarType)>,
}

/// How a value between stages is interpolated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interpolation {
    /// Its location.
    pub location: u32,
    /// Its semantic, in capitals and with its index.
    pub semantic: String,
    /// Those of `@interpolate`; none for the default.
    pub arguments: String,
}

/// What a module needs of a Vulkan device. Features and properties are in snake case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// The oldest Vulkan 1.x that will do: 2, or 3 for SPIR-V 1.6.
    pub minor_version: u8,
    /// The features to enable, such as `shader_int64`.
    pub features: Vec<String>,
    /// The extensions to enable, such as `VK_KHR_ray_query`.
    pub extensions: Vec<String>,
    /// The properties that must be true, such as `shader_denorm_preserve_float32`.
    pub properties: Vec<String>,
    /// The kinds of wave operation that must be supported, such as `ballot`.
    pub subgroup_operations: Vec<String>,
    /// The stages in which they must be.
    pub subgroup_stages: Vec<Stage>,
}

/// A function that a pipeline can run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// The threads in a group, for compute, mesh and amplification shaders.
    pub workgroup_size: Option<[u32; 3]>,
    /// Its `[WaveSize]`, which the pipeline must ask for.
    pub wave_size: Option<WaveSize>,
    /// The vertices in the `InputPatch` of a hull shader.
    pub patch_size: Option<u32>,
    /// Whether it has `[earlydepthstencil]`, or allows early tests by bounding the depth it writes.
    pub early_depth_test: bool,
    /// The inputs that have a location.
    pub inputs: Vec<StageVariable>,
    /// The outputs that have a location.
    pub outputs: Vec<StageVariable>,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment before the function.
    pub doc: String,
}

/// An input or output of a stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageVariable {
    /// The name of the parameter or field; empty for a return value.
    pub name: String,
    /// The struct that the parameter or return value has, if it has one.
    pub parent: Option<String>,
    /// Where `parent` is declared.
    pub parent_declared_at: Option<Location>,
    /// The semantic in upper case, with its index, such as `TEXCOORD1`.
    pub semantic: String,
    /// The first location.
    pub location: u32,
    /// Its `vk::index`, which is 1 for the second colour of dual-source blending.
    pub blend_index: u32,
    /// The type for one vertex, tightly packed. Each row of a matrix takes a location.
    pub ty: DataType,
    /// Whether the code reads or writes it.
    pub used: bool,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// A descriptor, or an array of them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name. A resource inside a struct is `outer.field`; a counter is named as its buffer.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
    /// What is bound.
    pub kind: BindingKind,
    /// How many descriptors.
    pub count: Count,
    /// Whether the module's code refers to it.
    pub used: bool,
    /// Whether the module's code uses it as `globallycoherent`.
    pub coherent: bool,
    /// How WGSL declares it, if the module is that and uses it.
    pub traits: crate::Traits,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

impl Binding {
    /// Whether it is one of the arrays as which a descriptor heap is used, or their counters.
    pub fn is_in_heap(&self) -> bool {
        let is_named = matches!(&*self.name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap");
        is_named && self.count == Count::Unbounded && self.declared_at.is_none()
    }
}

/// How many descriptors a binding has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this length.
    Array(u32),
    /// An array whose length the host chooses.
    Unbounded,
}

/// What a descriptor refers to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum BindingKind {
    /// A `cbuffer`, a `ConstantBuffer` or `$Globals`.
    UniformBuffer(Arc<StructType>),
    /// A structured, byte-address or texture buffer.
    StorageBuffer(StorageBuffer),
    /// The storage buffer that holds the 32-bit counter of a structured buffer.
    Counter,
    /// A texture that is sampled or fetched.
    SampledImage(Image),
    /// A texture that can be written.
    StorageImage(Image),
    /// A texture together with its sampler.
    CombinedImageSampler(Image),
    /// A `Buffer`.
    UniformTexelBuffer(Image),
    /// An `RWBuffer`.
    StorageTexelBuffer(Image),
    /// A `SamplerState`.
    Sampler,
    /// A `SamplerComparisonState`.
    ComparisonSampler,
    /// A subpass input, with its attachment index.
    InputAttachment(Image, u32),
    /// A `RaytracingAccelerationStructure`.
    AccelerationStructure,
}

/// The contents of a storage buffer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StorageBuffer {
    /// An unbounded array of elements, or a struct for a texture buffer.
    pub content: DataType,
    /// Whether its type allows writing.
    pub writable: bool,
    /// Whether it is a byte-address buffer, whose elements are plain words.
    pub raw: bool,
}

/// The shape and use of an image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Its dimensions.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples for each texel.
    pub multisampled: bool,
    /// The type of a texel's components.
    pub scalar: ScalarType,
    /// The format that it is declared with, if any.
    pub format: Option<Format>,
    /// Whether the code samples it with a comparison.
    pub compared: bool,
    /// Whether the code samples it through a sampler.
    pub sampled: bool,
    /// Whether the code reads texels.
    pub read: bool,
    /// Whether the code writes texels.
    pub written: bool,
}

/// Push constants or a shader record.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// The variable's name.
    pub name: String,
    /// Its contents.
    pub ty: Arc<StructType>,
    /// Whether the module's code refers to it.
    pub used: bool,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
}

/// A constant that the host may set when it makes a pipeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecConstant {
    /// The variable's name.
    pub name: String,
    /// Its `vk::constant_id`.
    pub id: u32,
    /// Its type.
    pub scalar: ScalarType,
    /// The bits of its default value.
    pub default: u64,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// A `static const` global.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// Its name, with `::` after each namespace.
    pub name: String,
    /// Its type, tightly packed. It holds no struct.
    pub ty: DataType,
    /// The bits of its scalars in the order of an initializer list, so matrices row by row.
    pub scalars: Vec<u64>,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// A type with its layout in memory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DataType {
    /// One number.
    Scalar(ScalarType),
    /// So many numbers without gaps.
    Vector(ScalarType, u8),
    /// Rows or columns at a stride.
    Matrix(MatrixType),
    /// Elements at a stride.
    Array(Box<ArrayType>),
    /// Named members at offsets.
    Struct(Arc<StructType>),
    /// An enum, stored as its underlying integer.
    Enum(Arc<EnumType>),
    /// A 64-bit buffer address, with the name of its type in [`Interface::pointees`] if that is known.
    Address(Option<String>),
    /// A 32-bit index into a descriptor heap, with the name of its type in [`Interface::handles`].
    Handle(String),
}

/// An HLSL `floatRxC` or the like in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatrixType {
    /// The type of an element.
    pub scalar: ScalarType,
    /// `R`.
    pub rows: u8,
    /// `C`.
    pub columns: u8,
    /// Whether the runs in memory are rows or columns.
    pub order: MatrixOrder,
    /// The distance from one run to the next.
    pub stride: u32,
}

/// An array in memory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArrayType {
    /// The type of an element.
    pub element: DataType,
    /// The number of elements, unless the buffer's size decides it.
    pub length: Option<u32>,
    /// The distance from one element to the next.
    pub stride: u32,
}

/// A struct or `cbuffer` under one layout.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructType {
    /// Its name, with `::` after each namespace and template arguments in `<>`.
    pub name: String,
    /// Its members in declaration order, inherited ones first.
    pub members: Vec<Member>,
    /// Its size, rounded up to its alignment: the stride of an array of it.
    pub size: u32,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type; for a bit-field, that of the word it shares with its neighbours.
    pub ty: DataType,
    /// Its offset in the struct.
    pub offset: u32,
    /// For a bit-field, its lowest bit and its width.
    pub bits: Option<(u8, u8)>,
    /// For a member of `$Globals` or a `cbuffer` that has an initializer, its value as in
    /// [`Constant::scalars`].
    pub default: Option<Vec<u64>>,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// An enum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EnumType {
    /// Its name, with `::` after each namespace.
    pub name: String,
    /// The underlying integer.
    pub scalar: ScalarType,
    /// The enumerators.
    pub variants: Vec<Variant>,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// An enumerator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// The bits of its value.
    pub bits: u64,
    /// Where it is declared, if the source is known.
    pub declared_at: Option<Location>,
    /// The comment at the declaration.
    pub doc: String,
}

/// A function that a test can call.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Callable {
    /// With its namespaces, its struct and its template arguments.
    pub name: String,
    /// The object of a method comes first.
    pub parameters: Vec<Parameter>,
    pub result: Option<DataType>,
    /// The HLSL of an entry point that calls it, which [`Callable::caller_for`] completes.
    pub caller: String,
    pub reach: Reach,
    pub doc: String,
    pub declared_at: Option<Location>,
}

impl Callable {
    /// The name of that entry point.
    pub const KERNEL: &str = "__call";

    /// The line that makes a caller a pixel shader, or else a kernel of one thread.
    pub fn caller_for(is_quad: bool) -> &'static str {
        match is_quad {
            true => "#define __ENTRY void __call(uint __lane : SV_SampleIndex)",
            false => {
                "#define __ENTRY [numthreads(1, 1, 1)] void __call(uint __lane : SV_GroupIndex)"
            }
        }
    }
}

/// What a function uses, itself or through others.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reach {
    /// By the names of their bindings, or of the push constants.
    pub resources: Vec<String>,
    pub has_spec_constants: bool,
    pub has_resource_heap: bool,
    pub has_sampler_heap: bool,
    pub has_addresses: bool,
    /// Whether it takes derivatives, or discards.
    pub needs_quad: bool,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub ty: Passed,
    /// Whether it is `out` or `inout`.
    pub is_written: bool,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Passed {
    Data(DataType),
    Resource(BindingKind),
}
