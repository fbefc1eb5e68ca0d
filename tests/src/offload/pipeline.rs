//! Gives a kernel the resources of a pipeline's description.
//!
//! Invariant: a resource goes to every declaration at its set and binding, as on a device.

use super::buffers::{Buffer, bytes, converted, count, list, numbers, real, text};
use crate::{Result, Scalar};
use compiler_core::cpu::{self, Bytes, Dispatch, Edge, Fault, Filter, Kernel, Sampler, Shape};
use compiler_core::interface::{Binding, BindingKind, Count, Dimension, Interface};
use regex_lite::Regex;
use yaml_rust2::parser::{Event, MarkedEventReceiver, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};
use yaml_rust2::{Yaml, YamlLoader};

/// As lavapipe's, for which the cases were chosen.
const WAVE_SIZE: u32 = 8;

pub(super) struct Pipeline {
    pub node: Yaml,
    pub buffers: Vec<Buffer>,
}

/// Bytes under a name of the shader's.
struct Bound {
    name: String,
    bytes: Vec<u8>,
    shape: Option<Shape>,
    /// The buffer that they go back to, the element, and the size of their numbers. A counter has no size.
    home: Option<(usize, usize, Option<usize>)>,
}

/// Keeps every scalar as text, as YAML's own numbers lose the sign of a zero.
struct Verbatim(YamlLoader);

impl MarkedEventReceiver for Verbatim {
    fn on_event(&mut self, event: Event, mark: Marker) {
        let event = match event {
            Event::Scalar(text, _, anchor, tag) => {
                Event::Scalar(text, TScalarStyle::DoubleQuoted, anchor, tag)
            }
            other => other,
        };
        self.0.on_event(event, mark);
    }
}

/// LLVM's reader takes empty items in a list, and any indentation of its lines.
fn as_strict_yaml(source: &str) -> Result<String> {
    let (source, mut depth) = (Regex::new(r"(?m)(^|[\s,])#.*$")?.replace_all(source, "$1"), 0);
    let joined = source.chars().map(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        if depth > 0 && c.is_whitespace() { ' ' } else { c }
    });
    Ok(Regex::new(r",\s*,")?.replace_all(&joined.collect::<String>(), ",").into())
}

impl Pipeline {
    /// Nothing, unless it is one compute shader without rays.
    pub(super) fn parse(source: &str) -> Result<Option<Self>> {
        let source = as_strict_yaml(source)?;
        let mut loader = Verbatim(YamlLoader::default());
        Parser::new_from_str(&source).load(&mut loader, false)?;
        let node = loader.0.documents().first().ok_or("the pipeline is empty")?.clone();
        if text(&node["Shaders"][0]["Stage"]) != "Compute"
            || !node["AccelerationStructures"].is_badvalue()
        {
            return Ok(None);
        }
        Ok(Some(Self {
            buffers: list(&node["Buffers"]).iter().map(Buffer::parse).collect::<Result<_>>()?,
            node,
        }))
    }

    pub(super) fn place_of(&self, name: &Yaml) -> Result<usize> {
        Ok(self
            .buffers
            .iter()
            .position(|it| it.name == text(name))
            .ok_or(format!("{name:?} is no buffer"))?)
    }

    pub(super) fn run(&mut self, kernel: &Kernel, interface: &Interface) -> Result<Vec<Fault>> {
        let (mut dispatch, mut bound) =
            (self.dispatch(interface)?, Vec::from_iter(self.push_constants(interface)?));
        for (set, resources) in (0..).zip(list(&self.node["DescriptorSets"])) {
            for resource in list(&resources["Resources"]) {
                for binding in interface.bindings.iter().filter(|it| serves(resource, set, it)) {
                    self.bind(resource, binding, &mut dispatch, &mut bound)?;
                }
            }
        }
        let lent = bound.iter_mut().map(|it| cpu::Buffer {
            name: &it.name,
            bytes: Bytes::Writable(&mut it.bytes),
            shape: it.shape,
        });
        let outcome = kernel.dispatch(&dispatch, &mut lent.collect::<Vec<_>>());
        bound.into_iter().for_each(|it| self.take_back(it));
        Ok(outcome.faults.0)
    }

    pub(super) fn groups(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| count(&self.node["DispatchParameters"]["DispatchGroupCount"][axis], 1))
    }

    fn dispatch(&self, interface: &Interface) -> Result<Dispatch> {
        let mut dispatch = Dispatch::new(self.groups());
        dispatch.wave_size =
            interface.entry_points[0].wave_size.as_ref().map_or(WAVE_SIZE, |it| it.min);
        for given in list(&self.node["Shaders"][0]["SpecializationConstants"]) {
            let bits =
                numbers(&bytes(&given["Type"], &[given["Value"].clone()])?, Scalar::Unsigned(64))
                    .sum();
            let named = interface
                .spec_constants
                .iter()
                .filter(|it| it.id == count(&given["ConstantID"], 0));
            dispatch.constants.extend(named.map(|it| (it.name.clone(), bits)));
        }
        Ok(dispatch)
    }

    fn push_constants(&self, interface: &Interface) -> Result<Option<Bound>> {
        let mut all = Vec::new();
        for value in list(&self.node["PushConstants"]).iter().flat_map(|it| list(&it["Values"])) {
            let (offset, bytes) = (
                count(&value["Offset"], 0) as usize,
                bytes(&value["Format"], list(&value["Data"]))?,
            );
            all.resize(all.len().max(offset + bytes.len()), 0);
            all[offset..][..bytes.len()].copy_from_slice(&bytes);
        }
        Ok(interface.push_constants.as_ref().map(|it| Bound {
            name: it.name.clone(),
            bytes: all,
            shape: None,
            home: None,
        }))
    }

    fn bind(
        &self,
        resource: &Yaml,
        binding: &Binding,
        dispatch: &mut Dispatch,
        bound: &mut Vec<Bound>,
    ) -> Result<()> {
        let first = count(&resource["HeapIndex"], 0) as usize;
        let name = |at: usize| match binding.count {
            Count::One => binding.name.clone(),
            _ => format!("{}[{}]", binding.name, first + at),
        };
        let state = list(&self.node["Samplers"]).iter().find(|it| it["Name"] == resource["Name"]);
        dispatch.samplers.extend(state.map(sampler).transpose()?.map(|it| (name(0), it)));
        if text(&resource["Kind"]) == "Sampler" {
            return Ok(());
        }
        let (place, is_written) =
            (self.place_of(&resource["Name"])?, text(&resource["Kind"]).starts_with("RW"));
        let buffer = &self.buffers[place];
        for (at, array) in buffer.arrays.iter().enumerate() {
            let (size, shape) = texels(buffer, array, &binding.kind).unzip();
            let size = size.unwrap_or(buffer.scalar.size());
            let home = is_written.then_some((place, at, Some(size)));
            if bound.iter().all(|it| it.name != name(at)) {
                bound.push(Bound {
                    name: name(at),
                    bytes: converted(array, buffer.scalar, size),
                    shape,
                    home,
                });
                let counter = Bound {
                    name: name(at) + ".counter",
                    bytes: vec![0; 4],
                    shape: None,
                    home: Some((place, at, None)),
                };
                bound.extend((text(&resource["HasCounter"]) == "true").then_some(counter));
            }
        }
        Ok(())
    }

    fn take_back(&mut self, Bound { bytes, home, .. }: Bound) {
        let Some((place, at, size)) = home else { return };
        let buffer = &mut self.buffers[place];
        let Some(width) = size.map(|it| 8 * it as u32) else {
            return buffer
                .counters
                .extend(numbers(&bytes, Scalar::Unsigned(32)).map(|it| it as u32));
        };
        let held = if let Scalar::Float(_) = buffer.scalar {
            Scalar::Float(width)
        } else {
            Scalar::Unsigned(width)
        };
        buffer.arrays[at] = converted(&bytes, held, buffer.scalar.size());
    }
}

/// Whether a resource, which is listed under `set`, is what the binding reads.
fn serves(resource: &Yaml, set: u32, binding: &Binding) -> bool {
    let (vulkan, register) = (&resource["VulkanBinding"], &resource["DirectXBinding"]);
    let slot = match vulkan.is_badvalue() {
        true => (count(&register["Space"], 0), count(&register["Register"], 0)),
        false => (set, count(&vulkan["Binding"], 0)),
    };
    match resource["HeapIndex"].is_badvalue() {
        true => slot == (binding.set, binding.binding) && binding.kind != BindingKind::Counter,
        false => {
            binding.name
                == if text(&resource["Kind"]) == "Sampler" {
                    "SamplerDescriptorHeap"
                } else {
                    "ResourceDescriptorHeap"
                }
        }
    }
}

/// If it is bound as texels, the size of the shader's numbers, and the shape.
fn texels(buffer: &Buffer, bytes: &[u8], kind: &BindingKind) -> Option<(usize, Shape)> {
    use BindingKind::*;
    let (SampledImage(image)
    | StorageImage(image)
    | CombinedImageSampler(image)
    | UniformTexelBuffer(image)
    | StorageTexelBuffer(image)) = kind
    else {
        return None;
    };
    let given = |key| count(&buffer.node["OutputProps"][key], 1).max(1);
    let texels = (bytes.len() / buffer.scalar.size()) as u32 / count(&buffer.node["Channels"], 1);
    let shape = match image.dimension {
        Dimension::Buffer => Shape::new([texels, 1, 1]),
        Dimension::D3 => Shape::new(["Width", "Height", "Depth"].map(given)),
        _ => Shape { layers: given("Depth"), ..Shape::new([given("Width"), given("Height"), 1]) },
    };
    Some((buffer.scalar.size().max(4), Shape { mips: given("MipLevels"), ..shape }))
}

fn sampler(node: &Yaml) -> Result<Sampler> {
    let filter = |key| if text(&node[key]) == "Nearest" { Filter::Nearest } else { Filter::Linear };
    let number = |key, default| real(&text(&node[key])).map_or(default, |it| it as f32);
    let edge = match &*text(&node["Address"]) {
        "" | "Clamp" => Edge::Clamp,
        "Repeat" => Edge::Repeat,
        "Mirror" => Edge::Mirror,
        "MirrorOnce" => Edge::MirrorOnce,
        "Border" => Edge::Border,
        other => return Err(format!("{other} is no address mode").into()),
    };
    let compare: fn(f32, f32) -> bool = match &*text(&node["ComparisonOp"]) {
        "" | "Never" => |_, _| false,
        "Less" => |a, b| a < b,
        "Equal" => |a, b| a == b,
        "LessEqual" => |a, b| a <= b,
        "Greater" => |a, b| a > b,
        "NotEqual" => |a, b| a != b,
        "GreaterEqual" => |a, b| a >= b,
        "Always" => |_, _| true,
        other => return Err(format!("{other} is no comparison").into()),
    };
    let (lod_bias, lod_range) =
        (number("MipLODBias", 0.0), [number("MinLOD", 0.0), number("MaxLOD", f32::INFINITY)]);
    Ok(Sampler {
        mag_filter: filter("MagFilter"),
        min_filter: filter("MinFilter"),
        edge,
        lod_bias,
        lod_range,
        compare,
        ..Sampler::NEAREST
    })
}
