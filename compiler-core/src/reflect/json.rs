//! Writes interfaces as JSON, in the format that `docs/reflection.md` describes.
//!
//! Invariant: a key is never removed or given another meaning without a new [`VERSION`].

use crate::hash::HashMap;
use crate::interface::{
    Binding, BindingKind, Block, Constant, Count, DataType, Device, EntryPoint, EnumType, Image,
    Interface, Member, ScalarType, SpecConstant, StageVariable, StructType, WaveSize,
};
use crate::ops::{Dimension, fold};
use crate::{MatrixOrder, Module};
use std::fmt::Write;
use std::sync::Arc;

const VERSION: u32 = 1;

/// The interfaces of some modules as versioned JSON.
pub fn reflection_json(modules: &[Module]) -> String {
    let mut types = Types::default();
    let modules = list(modules, |module| types.interface(&module.interface));
    let all = [
        ("version", number(VERSION)),
        ("modules", modules),
        ("structs", Json::List(types.structs)),
    ];
    let mut out = String::new();
    object(all).write(0, &mut out);
    out + "\n"
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Json {
    /// A number, a string, a boolean or `null`, as it is written.
    Atom(String),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

impl Json {
    fn write(&self, depth: usize, out: &mut String) {
        let (brackets, items): (_, Vec<_>) = match self {
            Self::Atom(text) => return out.push_str(text),
            Self::List(items) => (['[', ']'], items.iter().map(|it| (None, it)).collect()),
            Self::Object(all) => (['{', '}'], all.iter().map(|it| (Some(it.0), &it.1)).collect()),
        };
        let is_flat = items.iter().all(|item| matches!(item.1, Self::Atom(_)));
        let line =
            |depth| if is_flat { String::new() } else { format!("\n{}", "  ".repeat(depth)) };
        out.push(brackets[0]);
        for (at, (key, value)) in items.into_iter().enumerate() {
            if at > 0 {
                out.push_str(if is_flat { ", " } else { "," });
            }
            out.push_str(&line(depth + 1));
            out.extend(key.map(|key| format!("\"{key}\": ")));
            value.write(depth + 1, out);
        }
        out.push_str(&line(depth));
        out.push(brackets[1]);
    }
}

fn object<const N: usize>(fields: [(&'static str, Json); N]) -> Json {
    Json::Object(fields.into())
}

fn list<T>(items: &[T], convert: impl FnMut(&T) -> Json) -> Json {
    Json::List(items.iter().map(convert).collect())
}

fn number(value: impl ToString) -> Json {
    Json::Atom(value.to_string())
}

fn flag(value: bool) -> Json {
    Json::Atom(value.to_string())
}

fn optional(value: Option<Json>) -> Json {
    value.unwrap_or_else(|| Json::Atom("null".into()))
}

fn text(text: &str) -> Json {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\0'..' ' => _ = write!(quoted, "\\u{:04x}", c as u32),
            _ => quoted.push(c),
        }
    }
    Json::Atom(quoted + "\"")
}

fn scalar(scalar: ScalarType) -> Json {
    text(&format!("{scalar:?}").to_lowercase())
}

/// JSON has no number for infinity or NaN, so those are strings.
fn value(ty: ScalarType, bits: u64) -> Json {
    match ty {
        ScalarType::Bool => flag(bits != 0),
        _ if ty.is_signed() => number(fold::to_i64(ty, bits)),
        _ if ty.is_unsigned() => number(bits),
        _ => match fold::to_f64(ty, bits) {
            float if !float.is_finite() => text(&float.to_string()),
            float if ty == ScalarType::F64 => number(format!("{float:?}")),
            float => number(format!("{:?}", float as f32)),
        },
    }
}

fn innermost_scalar(ty: &DataType) -> ScalarType {
    match ty {
        DataType::Scalar(scalar) | DataType::Vector(scalar, _) => *scalar,
        DataType::Matrix(matrix) => matrix.scalar,
        DataType::Array(array) => innermost_scalar(&array.element),
        DataType::Enum(ty) => ty.scalar,
        DataType::Handle(_) => ScalarType::U32,
        DataType::Struct(_) | DataType::Address(_) => ScalarType::U64,
    }
}

fn device(device: &Device) -> Json {
    let names = |names: &[String]| list(names, |name| text(name));
    object([
        ("vulkan", text(&format!("1.{}", device.minor_version))),
        ("features", names(&device.features)),
        ("extensions", names(&device.extensions)),
        ("properties", names(&device.properties)),
        ("subgroup_operations", names(&device.subgroup_operations)),
        ("subgroup_stages", list(&device.subgroup_stages, |stage| text(stage.name()))),
    ])
}

fn wave_size(WaveSize { min, max, preferred }: WaveSize) -> Json {
    let preferred = optional(preferred.map(number));
    object([("min", number(min)), ("max", number(max)), ("preferred", preferred)])
}

fn spec_constant(constant: &SpecConstant) -> Json {
    object([
        ("name", text(&constant.name)),
        ("id", number(constant.id)),
        ("scalar", scalar(constant.scalar)),
        ("default", value(constant.scalar, constant.default)),
        ("doc", text(&constant.doc)),
    ])
}

fn enumeration(ty: &EnumType) -> Json {
    let variants = list(&ty.variants, |it| {
        object([
            ("name", text(&it.name)),
            ("value", value(ty.scalar, it.bits)),
            ("doc", text(&it.doc)),
        ])
    });
    let (name, doc) = (text(&ty.name), text(&ty.doc));
    object([("name", name), ("scalar", scalar(ty.scalar)), ("variants", variants), ("doc", doc)])
}

fn image(image: &Image) -> Vec<(&'static str, Json)> {
    let dimension = match image.dimension {
        Dimension::D1 => "1d",
        Dimension::D2 => "2d",
        Dimension::D3 => "3d",
        Dimension::Cube => "cube",
        Dimension::Buffer => "buffer",
    };
    vec![
        ("dimension", text(dimension)),
        ("arrayed", flag(image.arrayed)),
        ("multisampled", flag(image.multisampled)),
        ("scalar", scalar(image.scalar)),
        ("format", optional(image.format.map(|format| text(&format!("{format:?}"))))),
        ("sampled", flag(image.sampled)),
        ("compared", flag(image.compared)),
        ("read", flag(image.read)),
        ("written", flag(image.written)),
    ]
}

/// The table of structs, which types refer to by index, so that nesting cannot multiply them.
#[derive(Default)]
struct Types {
    structs: Vec<Json>,
    by_address: HashMap<usize, usize>,
    by_content: HashMap<Json, usize>,
}

impl Types {
    fn interface(&mut self, it: &Interface) -> Json {
        object([
            ("entry_points", list(&it.entry_points, |entry| self.entry_point(entry))),
            ("bindings", list(&it.bindings, |binding| self.binding(binding))),
            ("push_constants", optional(it.push_constants.as_ref().map(|it| self.block(it)))),
            ("shader_records", list(&it.shader_records, |block| self.block(block))),
            ("spec_constants", list(&it.spec_constants, spec_constant)),
            ("constants", list(&it.constants, |constant| self.constant(constant))),
            ("enums", list(&it.enums, |ty| enumeration(ty))),
            ("exported_structs", list(&it.exported_structs, |ty| self.structure(ty))),
            ("raw_structs", list(&it.raw_structs, |ty| self.structure(ty))),
            ("address_structs", list(&it.address_structs, |ty| self.structure(ty))),
            ("capabilities", list(&it.capabilities, |it| text(&it.to_string()))),
            ("extensions", list(&it.extensions, |name| text(name))),
            ("device", device(&it.device)),
        ])
    }

    fn entry_point(&mut self, entry: &EntryPoint) -> Json {
        let size = entry.workgroup_size.map(|size| list(&size, |&length| number(length)));
        object([
            ("name", text(&entry.name)),
            ("stage", text(entry.stage.name())),
            ("workgroup_size", optional(size)),
            ("wave_size", optional(entry.wave_size.map(wave_size))),
            ("patch_size", optional(entry.patch_size.map(number))),
            ("early_depth_test", flag(entry.early_depth_test)),
            ("inputs", list(&entry.inputs, |input| self.stage_variable(input))),
            ("outputs", list(&entry.outputs, |output| self.stage_variable(output))),
            ("doc", text(&entry.doc)),
        ])
    }

    fn stage_variable(&mut self, variable: &StageVariable) -> Json {
        object([
            ("name", text(&variable.name)),
            ("semantic", text(&variable.semantic)),
            ("location", number(variable.location)),
            ("blend_index", number(variable.blend_index)),
            ("type", self.data_type(&variable.ty)),
            ("used", flag(variable.used)),
            ("doc", text(&variable.doc)),
        ])
    }

    fn binding(&mut self, binding: &Binding) -> Json {
        let (kind, details) = self.kind(&binding.kind);
        let count = match binding.count {
            Count::One => Some(1),
            Count::Array(length) => Some(length),
            Count::Unbounded => None,
        };
        let mut fields = vec![
            ("name", text(&binding.name)),
            ("set", number(binding.set)),
            ("binding", number(binding.binding)),
            ("kind", text(kind)),
            ("count", optional(count.map(number))),
            ("used", flag(binding.used)),
            ("coherent", flag(binding.coherent)),
        ];
        fields.extend(details);
        fields.push(("doc", text(&binding.doc)));
        Json::Object(fields)
    }

    fn kind(&mut self, kind: &BindingKind) -> (&'static str, Vec<(&'static str, Json)>) {
        match kind {
            BindingKind::UniformBuffer(ty) => {
                ("uniform_buffer", vec![("type", self.structure(ty))])
            }
            BindingKind::StorageBuffer(it) => {
                let ty = ("type", self.data_type(&it.content));
                ("storage_buffer", vec![ty, ("writable", flag(it.writable)), ("raw", flag(it.raw))])
            }
            BindingKind::Counter => ("counter", Vec::new()),
            BindingKind::SampledImage(it) => ("sampled_image", image(it)),
            BindingKind::StorageImage(it) => ("storage_image", image(it)),
            BindingKind::CombinedImageSampler(it) => ("combined_image_sampler", image(it)),
            BindingKind::UniformTexelBuffer(it) => ("uniform_texel_buffer", image(it)),
            BindingKind::StorageTexelBuffer(it) => ("storage_texel_buffer", image(it)),
            BindingKind::Sampler => ("sampler", Vec::new()),
            BindingKind::ComparisonSampler => ("comparison_sampler", Vec::new()),
            BindingKind::InputAttachment(it, index) => {
                ("input_attachment", [image(it), vec![("attachment", number(index))]].concat())
            }
            BindingKind::AccelerationStructure => ("acceleration_structure", Vec::new()),
        }
    }

    fn block(&mut self, block: &Block) -> Json {
        let ty = self.structure(&block.ty);
        object([("name", text(&block.name)), ("type", ty), ("used", flag(block.used))])
    }

    fn constant(&mut self, constant: &Constant) -> Json {
        let scalar = innermost_scalar(&constant.ty);
        object([
            ("name", text(&constant.name)),
            ("type", self.data_type(&constant.ty)),
            ("values", list(&constant.scalars, |&bits| value(scalar, bits))),
            ("doc", text(&constant.doc)),
        ])
    }

    fn data_type(&mut self, ty: &DataType) -> Json {
        let kind = |name| ("kind", text(name));
        match ty {
            DataType::Scalar(it) => object([kind("scalar"), ("scalar", scalar(*it))]),
            DataType::Vector(it, length) => {
                object([kind("vector"), ("scalar", scalar(*it)), ("length", number(length))])
            }
            DataType::Matrix(it) => object([
                kind("matrix"),
                ("scalar", scalar(it.scalar)),
                ("rows", number(it.rows)),
                ("columns", number(it.columns)),
                ("row_major", flag(it.order == MatrixOrder::RowMajor)),
                ("stride", number(it.stride)),
            ]),
            DataType::Array(it) => object([
                kind("array"),
                ("element", self.data_type(&it.element)),
                ("length", optional(it.length.map(number))),
                ("stride", number(it.stride)),
            ]),
            DataType::Struct(it) => self.structure(it),
            DataType::Enum(it) => {
                object([kind("enum"), ("name", text(&it.name)), ("scalar", scalar(it.scalar))])
            }
            DataType::Address(pointee) => {
                object([kind("address"), ("pointee", optional(pointee.as_deref().map(text)))])
            }
            DataType::Handle(resource) => object([kind("handle"), ("resource", text(resource))]),
        }
    }

    fn structure(&mut self, ty: &Arc<StructType>) -> Json {
        let address = Arc::as_ptr(ty).addr();
        let index = self.by_address.get(&address).copied().unwrap_or_else(|| self.define(ty));
        self.by_address.insert(address, index);
        object([("kind", text("struct")), ("name", text(&ty.name)), ("index", number(index))])
    }

    fn define(&mut self, ty: &StructType) -> usize {
        let definition = object([
            ("name", text(&ty.name)),
            ("size", number(ty.size)),
            ("members", list(&ty.members, |member| self.member(member))),
            ("doc", text(&ty.doc)),
        ]);
        *self.by_content.entry(definition.clone()).or_insert_with(|| {
            self.structs.push(definition);
            self.structs.len() - 1
        })
    }

    fn member(&mut self, member: &Member) -> Json {
        let bits = |(first, width)| object([("first", number(first)), ("width", number(width))]);
        object([
            ("name", text(&member.name)),
            ("offset", number(member.offset)),
            ("type", self.data_type(&member.ty)),
            ("bits", optional(member.bits.map(bits))),
            ("doc", text(&member.doc)),
        ])
    }
}
