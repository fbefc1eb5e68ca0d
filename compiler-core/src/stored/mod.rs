//! Options and interfaces as bytes, for the cache of `shader-build`. No part of the public API.
//!
//! Invariant: every field is stored, for one that is missing from the lists below does not compile.
//! The format changes with those lists, so only the version that wrote some bytes may read them.

mod pool;

pub use pool::StructPool;

use crate::diagnostic::Quote;
use crate::hash::HashMap;
use crate::interface::*;
use crate::link::{Element, Form, Linking, Rate, Signature};
use crate::options::*;
use crate::{
    Capability, Fix, Format, Help, Label, Location, Message, Peers, Severity, Traits, Wgsl,
};
use std::path::PathBuf;
use std::sync::Arc;

/// A value that can be written as bytes and read back.
pub trait Stored: Sized {
    fn write(&self, out: &mut Writer);

    /// `None` if the bytes end too soon or are no such value.
    fn read(from: &mut Reader) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.write(&mut out);
        out.bytes
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut from = Reader { rest: bytes, structs: Vec::new() };
        Self::read(&mut from).filter(|_| from.rest.is_empty())
    }
}

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// The number of each struct that has been written, by its address.
    structs: HashMap<usize, u32>,
}

pub struct Reader<'a> {
    rest: &'a [u8],
    structs: Vec<Arc<StructType>>,
}

impl Writer {
    pub fn run(&mut self, bytes: &[u8]) {
        (bytes.len() as u32).write(self);
        self.bytes.extend_from_slice(bytes);
    }
}

impl<'a> Reader<'a> {
    pub fn run(&mut self) -> Option<&'a [u8]> {
        let length = u32::read(self)?;
        self.rest.split_off(..length as usize)
    }
}

macro_rules! stored_numbers {
    ($($number:ty),*) => {$(
        impl Stored for $number {
            fn write(&self, out: &mut Writer) {
                out.bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn read(from: &mut Reader) -> Option<Self> {
                let (bytes, rest) = from.rest.split_first_chunk()?;
                from.rest = rest;
                Some(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}

stored_numbers!(u8, u16, u32, u64);

/// Implements [`Stored`] for structs, given all their fields.
#[doc(hidden)]
#[macro_export]
macro_rules! stored_structs {
    ($($name:ident { $($field:tt),* $(,)? })*) => {$(
        impl $crate::stored::Stored for $name {
            fn write(&self, out: &mut $crate::stored::Writer) {
                $($crate::stored::Stored::write(&self.$field, out);)*
            }

            fn read(from: &mut $crate::stored::Reader) -> Option<Self> {
                Some(Self { $($field: $crate::stored::Stored::read(from)?),* })
            }
        }
    )*};
}

/// Implements [`Stored`] for enums, given all their variants.
#[doc(hidden)]
#[macro_export]
macro_rules! stored_enums {
    ($($name:ident { $($variant:ident $(($($field:ident),*))?),* $(,)? })*) => {$(
        const _: () = {
            use $crate::stored::{Reader, Stored, Writer};
            enum Tag { $($variant),* }

            impl Stored for $name {
                fn write(&self, out: &mut Writer) {
                    match self {$(
                        Self::$variant $(($($field),*))? => {
                            (Tag::$variant as u8).write(out);
                            $($($field.write(out);)*)?
                        }
                    )*}
                }

                fn read(from: &mut Reader) -> Option<Self> {
                    let tag = u8::read(from)?;
                    $(if tag == Tag::$variant as u8 {
                        $($(let $field = Stored::read(from)?;)*)?
                        return Some(Self::$variant $(($($field),*))?);
                    })*
                    None
                }
            }
        };
    )*};
}

impl Stored for bool {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(u8::from(*self));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some(u8::read(from)? != 0)
    }
}

impl Stored for Capability {
    fn write(&self, out: &mut Writer) {
        self.number().write(out);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        u32::read(from).map(Self::from_number)
    }
}

impl Stored for Format {
    fn write(&self, out: &mut Writer) {
        (*self as u8).write(out);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Self::ALL.get(usize::from(u8::read(from)?)).copied()
    }
}

impl Stored for String {
    fn write(&self, out: &mut Writer) {
        out.run(self.as_bytes());
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some(str::from_utf8(from.run()?).ok()?.to_owned())
    }
}

/// A path that is not Unicode comes back as that of a missing file, which no cache trusts.
impl Stored for PathBuf {
    fn write(&self, out: &mut Writer) {
        out.run(self.to_string_lossy().as_bytes());
    }

    fn read(from: &mut Reader) -> Option<Self> {
        String::read(from).map(Self::from)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some(if bool::read(from)? { Some(T::read(from)?) } else { None })
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer) {
        (self.len() as u32).write(out);
        for element in self {
            element.write(out);
        }
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let mut elements = Self::new();
        for _ in 0..u32::read(from)? {
            elements.push(T::read(from)?);
        }
        Some(elements)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some((A::read(from)?, B::read(from)?))
    }
}

impl Stored for [u32; 3] {
    fn write(&self, out: &mut Writer) {
        self.iter().for_each(|number| number.write(out));
    }

    fn read(from: &mut Reader) -> Option<Self> {
        Some([u32::read(from)?, u32::read(from)?, u32::read(from)?])
    }
}

impl Stored for Box<ArrayType> {
    fn write(&self, out: &mut Writer) {
        ArrayType::write(self, out);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        ArrayType::read(from).map(Self::new)
    }
}

impl Stored for Arc<EnumType> {
    fn write(&self, out: &mut Writer) {
        EnumType::write(self, out);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        EnumType::read(from).map(Self::new)
    }
}

/// A struct is written once, however many others hold it.
impl Stored for Arc<StructType> {
    fn write(&self, out: &mut Writer) {
        let address = Arc::as_ptr(self).addr();
        let known = out.structs.get(&address).copied();
        known.write(out);
        if known.is_none() {
            StructType::write(self, out);
            out.structs.insert(address, out.structs.len() as u32);
        }
    }

    fn read(from: &mut Reader) -> Option<Self> {
        if let Some(known) = Option::<u32>::read(from)? {
            return from.structs.get(known as usize).cloned();
        }
        let ty = Self::new(StructType::read(from)?);
        from.structs.push(ty.clone());
        Some(ty)
    }
}

stored_structs! {
    ShaderModel { 0, 1 }
    Register { class, number, space }
    RegisterShift { class, space, amount }
    Slot { set, binding }
    Traits { 0 }
    Libraries { all, names, advice }
    Library { name, version, folder, names }
    Peers { bindings, interpolations, has_one_source, constants }
    Wgsl { text, browser_text, browser_error }
    Interpolation { location, semantic, arguments }
    WgslEntry { name, features, workgroup_size, workgroup_bytes, locations, interpolations, constants }
    Signature { name, stage, file, is_foreign, inputs, outputs }
    Element { semantic, rate, location, length, is_explicit, form, type_name }
    Form { scalar, lanes, rows, lengths }
    DebugInfo { file, source, lines, tool, rich }
    WarningOptions { silence_all, as_errors, levels }

    Interface {
        entry_points, bindings, push_constants, shader_records, spec_constants, constants, enums,
        exported_structs, raw_structs, address_structs, uniform_structs, pointees, handles, macros,
        functions, beyond_cpu, checks, capabilities, extensions, device, wgsl,
    }
    Callable { name, parameters, result, caller, reach, doc, declared_at }
    Reach { resources, has_spec_constants, has_resource_heap, has_sampler_heap, has_addresses, needs_quad }
    Parameter { name, ty, is_written }
    Device { minor_version, features, extensions, properties, subgroup_operations, subgroup_stages }
    WaveSize { min, max, preferred }
    EntryPoint { name, stage, workgroup_size, wave_size, patch_size, early_depth_test, inputs, outputs, declared_at, doc }
    StageVariable { name, parent, parent_declared_at, semantic, location, blend_index, ty, used, declared_at, doc }
    Binding { name, set, binding, kind, count, used, coherent, traits, declared_at, doc }
    StorageBuffer { content, writable, raw }
    Image { dimension, arrayed, multisampled, scalar, format, compared, sampled, read, written }
    Block { name, ty, used, declared_at }
    SpecConstant { name, id, scalar, default, declared_at, doc }
    Constant { name, ty, scalars, declared_at, doc }
    MatrixType { scalar, rows, columns, order, stride }
    ArrayType { element, length, stride }
    StructType { name, members, size, declared_at, doc }
    Member { name, ty, offset, bits, default, declared_at, doc }
    EnumType { name, scalar, variants, declared_at, doc }
    Variant { name, bits, declared_at, doc }
    Sites { id, sites }
    Site { entry_point, stage, locations, event }
    Location { file, line, column }
    Message { severity, name, text, location, labels, expansions, notes, helps }
    Label { start, end, text, quote }
    Quote { above, before, marked, after }
    Help { text, option, fix }
    Fix { old, new }
    Fault { verb, bound, name, slot, in_array, axes, has_offset }
}

stored_enums! {
    EntryPoints { Discover, Named(names), Library }
    Stage {
        Vertex, Hull, Domain, Geometry, Amplification, Mesh, Pixel, Compute, RayGeneration,
        Intersection, AnyHit, ClosestHit, Miss, Callable,
    }
    Language { Hlsl2016, Hlsl2017, Hlsl2018, Hlsl2021, Hlsl202x }
    Target {
        Vulkan1_0, Vulkan1_1, Wgpu, WebGpu, Vulkan1_1Spirv1_4, Vulkan1_2, Universal1_5, Vulkan1_3, Vulkan1_4,
    }
    Denormals { Any, Preserve, FlushToZero }
    MatrixOrder { ColumnMajor, RowMajor }
    HeapLayout { Mutable, ByKind, Native }
    Conventions { Direct3d, Dxc }
    LayoutRules { Conventional, Relaxed, Gl, DirectX, Scalar }
    RegisterNumbering { Apart, Plain }
    RegisterClass { B, T, S, U }
    Linking { Together, Apart, With(signatures) }
    Rate { Vertex, Patch, Primitive, Distance }
    Severity { Error, Warning }
    Checks { Off, Idle, On }
    WarningLevel { Allow, Warn, Deny, OnlyWarn }

    Count { One, Array(length), Unbounded }
    BindingKind {
        UniformBuffer(ty), StorageBuffer(buffer), Counter, SampledImage(image), StorageImage(image),
        CombinedImageSampler(image), UniformTexelBuffer(image), StorageTexelBuffer(image), Sampler,
        ComparisonSampler, InputAttachment(image, index), AccelerationStructure,
    }
    DataType {
        Scalar(scalar), Vector(scalar, lanes), Matrix(ty), Array(ty), Struct(ty), Enum(ty), Address(name), Handle(name),
    }
    ScalarType { Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64 }
    Dimension { D1, D2, D3, Cube, Buffer }
    Passed { Data(ty), Resource(kind) }
    Event { Fault(fault), Assertion(text), Print(format, arguments) }
    Verb { Read, Write, Atomic, Use }
    Bound {
        Array, Vector, Matrix, Buffer, Words, Bytes, Texels, Levels, Samples, Descriptors, Written,
        Lanes,
    }
}
