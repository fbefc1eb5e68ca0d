//! The buffers that a vertex shader's inputs come from.
//!
//! Invariant: each struct of inputs is a buffer, and so are the other parameters together; inputs
//! that advance per instance leave for a buffer of their own. Attributes are packed tightly.

use super::Entry;
use crate::error::{Error, Result};
use crate::named::{List, Named};
use crate::names::camel_name;
use crate::number::Number;
use crate::types::{Body, Collector, Field, Role, Source, Struct, Ty, TypeId};
use compiler_core::interface::StageVariable;
use compiler_core::{Encoding, Format, Location};

pub(crate) struct VertexBuffer {
    pub ty: TypeId,
    pub stride: u32,
    pub per_instance: bool,
    pub attributes: Vec<Attribute>,
}

pub(crate) struct Attribute {
    pub location: u32,
    pub offset: u32,
    pub format: Format,
    pub declared_at: Option<Location>,
}

/// The inputs of one buffer.
struct Group<'a> {
    name: String,
    per_instance: bool,
    inputs: Vec<&'a StageVariable>,
}

pub(super) fn buffers(entry: &Entry, collector: &mut Collector) -> Result<Vec<VertexBuffer>> {
    let inputs = &entry.inputs;
    for (at, input) in inputs.iter().enumerate() {
        if let Some(other) = inputs[..at].iter().find(|other| other.location == input.location) {
            let text = format!(
                "permutations disagree on the vertex input at location {}: `{}` and `{}`",
                input.location, other.name, input.name
            );
            let error = Error::new(text).at(&input.declared_at).at(&other.declared_at);
            return Err(error.help("give each input its own `[[vk::location]]`"));
        }
    }
    let groups = groups(&format!("{}Input", camel_name(&entry.module)), inputs, collector.named);
    groups.iter().map(|group| buffer(group, collector)).collect()
}

fn groups<'a>(loose: &str, inputs: &[&'a StageVariable], named: Named) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for &input in inputs {
        let parent = input.parent.as_deref().unwrap_or(loose);
        let whole = named.has(List::PerInstance, parent);
        let alone = named.find_member(List::PerInstance, parent, &input.name).is_some();
        let name = if alone && !whole { format!("{parent}Instance") } else { parent.into() };
        match groups.iter_mut().find(|group| group.name == name) {
            Some(group) => group.inputs.push(input),
            None => groups.push(Group { name, per_instance: whole || alone, inputs: vec![input] }),
        }
    }
    groups
}

fn buffer(group: &Group, collector: &mut Collector) -> Result<VertexBuffer> {
    let (mut fields, mut attributes) = (Vec::new(), Vec::new());
    let (mut end, mut largest) = (0_u32, 4);
    for input in &group.inputs {
        let parent = input.parent.as_deref().unwrap_or(&group.name);
        let declared = collector.ty(&input.ty, Role::Vertex)?;
        let named = collector.named;
        let stored = match named.find_member(List::VertexFormats, parent, &input.name) {
            Some(at) => with_format(input, &declared, &named.options.vertex_formats[at].1),
            None => natural_format(input, &declared).map(|format| (declared, format)),
        };
        let (ty, format) = stored.map_err(|error| error.at(&input.declared_at))?;
        let align = format.size().next_power_of_two().min(4).max(format.info().bits / 8);
        let offset = end.next_multiple_of(align);
        let size = collector.types.size(&ty);
        let locations = format.size().div_ceil(16);
        for at in 0..size / format.size() {
            let (location, offset) = (input.location + at * locations, offset + at * format.size());
            attributes.push(Attribute {
                location,
                offset,
                format,
                declared_at: input.declared_at.clone(),
            });
        }
        (end, largest) = (offset + size, largest.max(align));
        let name = named.rename_member(parent, &input.name).into();
        fields.push(Field {
            name,
            offset,
            ty,
            bits: Vec::new(),
            attributes: named.attributes(&format!("{parent}.{}", input.name)),
            source: Source::new(&input.declared_at, &input.doc),
        });
    }
    let stride = end.next_multiple_of(largest);
    let body = collector.arrange(
        &group.name,
        Struct { size: stride, align: 1, fields, tail: None, defaults: Vec::new() },
    )?;
    let doc =
        format!("The inputs of one {}.", if group.per_instance { "instance" } else { "vertex" });
    let source = Source::new(&group.inputs[0].parent_declared_at, &doc);
    let ty = collector.define(&group.name, Body::Struct(body), Role::Vertex, source);
    Ok(VertexBuffer { ty, stride, per_instance: group.per_instance, attributes })
}

/// No device has nearly this many locations; it keeps a damaged module's numbers small.
const MAX_LOCATIONS: u32 = 4096;

/// The format that holds `count` numbers as they are.
fn holding(number: Number, count: u8) -> Option<Format> {
    let encoding = match number {
        Number::Float(_) => Encoding::Float,
        Number::Signed(_) => Encoding::Sint,
        Number::Unsigned(_) | Number::Bool => Encoding::Uint,
    };
    let holds = |it: &Format| {
        (it.info().encoding, it.info().bits, it.info().count)
            == (encoding, 8 * number.size(), count)
    };
    Format::ALL.iter().copied().find(holds)
}

/// The format of each location of an input that is stored as the shader declares it.
fn natural_format(input: &StageVariable, ty: &Ty) -> Result<Format> {
    fn find(ty: &Ty, locations: u32) -> Option<Format> {
        match ty {
            _ if locations > MAX_LOCATIONS => None,
            Ty::Scalar(number) => holding(*number, 1),
            Ty::Vector(number, count) => holding(*number, *count),
            Ty::Matrix(matrix) => find(&matrix.runs(), locations),
            Ty::Array(element, length) => find(element, locations.saturating_mul(*length)),
            _ => None,
        }
    }
    let format = match &input.ty {
        compiler_core::interface::DataType::Enum(ty) => holding(Number::of(ty.scalar), 1),
        _ => find(ty, input.location.saturating_add(1).div_ceil(MAX_LOCATIONS)),
    };
    format.ok_or_else(|| Error::new(format!("no vertex format holds the input `{}`", input.name)))
}

/// The type in memory of an input that the option `vertex_formats` names.
fn with_format(input: &StageVariable, declared: &Ty, name: &str) -> Result<(Ty, Format)> {
    let Some(format) = Format::from_name(name) else {
        return Err(Error::new(format!("`{name}` is no vertex format")).help(
            "formats are spelt like `rgba8`, `rg16snorm`, `rgba16f`, `rgba8ui` and `rgb10a2`",
        ));
    };
    let natural = natural_format(input, declared)?;
    if !matches!(declared, Ty::Scalar(_) | Ty::Vector(..)) || natural.scalar() != format.scalar() {
        return Err(Error::new(format!(
            "the vertex format `{name}` gives `{}` values, which the input `{}` cannot take",
            format.scalar().hlsl_name(),
            input.name
        )));
    }
    let ty = match format.info().count {
        1 => Ty::Scalar(Number::in_format(format)),
        count => Ty::Vector(Number::in_format(format), count),
    };
    Ok((ty, format))
}
