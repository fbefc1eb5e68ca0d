//! Tells whether recompiled shaders still fit the host code that was generated for the old ones.
//!
//! Invariant: whatever the bindings are generated from is compared, as one sentence for each thing.
//! A shader may come to need less than the host provides, but never more or something else.

use super::types::structs;
use crate::error::Messages;
use crate::unit::{Outcome, Recipe};
use compiler_core::Traits;
use compiler_core::interface::{
    Binding, BindingKind as Kind, Count, DataType, Device, EntryPoint, Image, Interface, StructType,
};
use compiler_core::{MatrixOrder, Stage};
use include_hlsl_bindgen::hlsl_name;
use std::collections::{BTreeMap, BTreeSet};

/// The ways in which `latest` does not fit the code generated for `built`.
pub(super) fn changes(built: &Recipe, latest: &[Outcome], warnings: &mut Messages) -> Vec<String> {
    let (mut old, mut new) = (Facts::default(), Facts::default());
    built.units.iter().flat_map(|it| &it.interfaces).for_each(|interface| old.add(interface));
    latest
        .iter()
        .flat_map(|outcome| &outcome.shaders)
        .for_each(|shader| new.add(&shader.interface));
    let shown = |states: &BTreeSet<String>| Vec::from_iter(states.iter().cloned()).join(" or ");
    let mut changes = Vec::new();
    for (subject, was) in &old.states {
        match new.states.get(subject) {
            None => changes.push(format!("{subject} is gone")),
            Some(is) if is != was => {
                changes.push(format!("{subject} was {}, and is now {}", shown(was), shown(is)))
            }
            Some(_) => {}
        }
    }
    let added = new.states.keys().filter(|subject| !old.states.contains_key(*subject));
    changes.extend(added.map(|subject| format!("{subject} is new")));
    if changes.is_empty() {
        changes.extend(new.needs.difference(&old.needs).cloned());
    }
    for (name, value) in &old.constants {
        if new.constants.get(name).is_some_and(|now| now != value) {
            warnings.warning(format_args!("`{name}` has changed, but keeps its old value in Rust"));
        }
    }
    changes
}

#[derive(Default)]
struct Facts {
    /// What must stay as it is: the states of each subject, over all permutations.
    states: BTreeMap<String, BTreeSet<String>>,
    /// What the host provides only if it was needed at build time, worded as a change.
    needs: BTreeSet<String>,
    constants: BTreeMap<String, BTreeSet<Vec<u64>>>,
}

impl Facts {
    fn state(&mut self, subject: String, state: String) {
        self.states.entry(subject).or_default().insert(state);
    }

    fn constant(&mut self, name: String, scalars: Vec<u64>) {
        self.constants.entry(name).or_default().insert(scalars);
    }

    fn add(&mut self, interface: &Interface) {
        interface.entry_points.iter().for_each(|entry| self.add_entry_point(entry));
        interface.bindings.iter().for_each(|binding| self.add_binding(binding, interface));
        structs(interface).into_iter().for_each(|ty| self.add_struct(ty));
        for block in interface.push_constants.iter().chain(&interface.shader_records) {
            self.state(format!("`{}`", block.name), format!("a block of `{}`", block.ty.name));
            self.add_use(&block.name, block.used, interface);
        }
        for it in &interface.spec_constants {
            let state = format!(
                "a `{}` with id {} and the default {:#x}",
                hlsl_name(&DataType::Scalar(it.scalar)),
                it.id,
                it.default
            );
            self.state(format!("the specialization constant `{}`", it.name), state);
        }
        self.add_device(&interface.device);
        let features = interface.wgsl.iter().flat_map(|entry| &entry.features);
        self.needs.extend(features.map(|name| format!("a device of wgpu must now have `{name}`")));
        interface
            .constants
            .iter()
            .for_each(|it| self.constant(it.name.clone(), it.scalars.clone()));
        for ty in &interface.enums {
            ty.variants
                .iter()
                .for_each(|it| self.constant(format!("{}::{}", ty.name, it.name), vec![it.bits]));
        }
    }

    fn add_device(&mut self, device: &Device) {
        let lists = [&device.features, &device.extensions, &device.properties];
        let names = lists.into_iter().flatten().map(|name| format!("`{name}`"));
        let kinds = device.subgroup_operations.iter().map(|it| format!("{it} wave operations"));
        let stages = device.subgroup_stages.iter();
        let stages = stages.map(|it| format!("wave operations in the {} stage", it.name()));
        let all = names.chain(kinds).chain(stages);
        self.needs.extend(all.map(|what| format!("the device must now support {what}")));
    }

    /// What passes between two stages is no concern of the host's.
    fn add_entry_point(&mut self, entry: &EntryPoint) {
        let title = format!("the {} shader `{}`", entry.stage.name(), entry.name);
        let size = entry.workgroup_size.map(|[x, y, z]| format!("in groups of {x}x{y}x{z}"));
        self.state(title.clone(), size.unwrap_or_default());
        if let Some(size) = entry.wave_size {
            self.state(format!("the wave size of {title}"), format!("{size:?}"));
        }
        self.needs.extend(entry.early_depth_test.then(|| format!("{title} now tests depth early")));
        let shared = match entry.stage {
            Stage::Vertex => &entry.inputs[..],
            Stage::Pixel => &entry.outputs[..],
            _ => &[],
        };
        for it in shared {
            let index = if it.blend_index == 0 { "" } else { ", as the second colour of a blend" };
            let state = format!("a `{}` at location {}{index}", hlsl_name(&it.ty), it.location);
            self.state(format!("`{}` of {title}", it.semantic), state);
        }
    }

    fn add_use(&mut self, name: &str, is_used: bool, interface: &Interface) {
        for entry in interface.entry_points.iter().filter(|_| is_used) {
            self.needs.insert(format!("the {} stage now uses `{name}`", entry.stage.name()));
        }
    }

    fn add_binding(&mut self, binding: &Binding, interface: &Interface) {
        let Binding { name, set, binding: number, .. } = binding;
        let (kind, image) = describe_kind(&binding.kind);
        let count = match binding.count {
            Count::One => String::new(),
            Count::Array(length) => format!("{length} of "),
            Count::Unbounded => "any number of ".into(),
        };
        let shape = image.map(describe_image).unwrap_or_default();
        let owner = if binding.kind == Kind::Counter { "the counter of " } else { "" };
        self.state(
            format!("{owner}`{name}`"),
            format!("{count}{kind}{shape} at set {set}, binding {number}"),
        );
        self.add_use(name, binding.used, interface);
        let declared = [
            (Traits::ATOMIC, "changed atomically"),
            (Traits::SPLIT, "bound element by element"),
            (Traits::AS_STORAGE, "bound as a storage buffer"),
            (
                Traits::UNFILTERED.with(Traits::SAMPLES_DEPTH),
                "used with a texture that cannot be filtered",
            ),
        ];
        self.needs.extend(
            declared
                .iter()
                .filter(|it| binding.traits.has(it.0))
                .map(|it| format!("`{name}` is now {}", it.1)),
        );
        self.needs.extend(binding.coherent.then(|| format!("`{name}` is now `globallycoherent`")));
        let is_storage =
            matches!(binding.kind, Kind::StorageImage(_) | Kind::StorageTexelBuffer(_));
        if let Some(it) = image {
            let uses = [
                (it.sampled, "sampled"),
                (it.compared, "compared"),
                (it.read && is_storage, "read"),
                (it.written, "written"),
            ];
            self.needs.extend(
                uses.iter().filter(|it| it.0).map(|it| format!("`{name}` is now {}", it.1)),
            );
        }
    }

    fn add_struct(&mut self, ty: &StructType) {
        self.state(format!("the struct `{}`", ty.name), format!("{} bytes long", ty.size));
        for member in &ty.members {
            let bits = member.bits.map(|(first, width)| format!(", {width} bits from bit {first}"));
            let state = format!(
                "{} at offset {}{}",
                describe_type(&member.ty),
                member.offset,
                bits.unwrap_or_default()
            );
            self.state(format!("`{}.{}`", ty.name, member.name), state);
        }
    }
}

fn describe_type(ty: &DataType) -> String {
    let (mut layout, mut inner) = (String::new(), ty);
    while let DataType::Array(array) = inner {
        layout += &format!(" with stride {}", array.stride);
        inner = &array.element;
    }
    if let DataType::Matrix(matrix) = inner {
        let runs = if matrix.order == MatrixOrder::RowMajor { "rows" } else { "columns" };
        layout += &format!(" in {runs} of {} bytes", matrix.stride);
    }
    format!("`{}`{layout}", hlsl_name(ty))
}

fn describe_kind(kind: &Kind) -> (String, Option<&Image>) {
    match kind {
        Kind::UniformBuffer(ty) => (format!("a constant buffer of `{}`", ty.name), None),
        Kind::StorageBuffer(it) => {
            let access = if it.writable { "writable" } else { "read-only" };
            (format!("a {access} buffer of {}", describe_type(&it.content)), None)
        }
        Kind::SampledImage(it) => ("a texture".into(), Some(it)),
        Kind::StorageImage(it) => ("a writable texture".into(), Some(it)),
        Kind::CombinedImageSampler(it) => ("a texture with a sampler".into(), Some(it)),
        Kind::UniformTexelBuffer(it) => ("a texel buffer".into(), Some(it)),
        Kind::StorageTexelBuffer(it) => ("a writable texel buffer".into(), Some(it)),
        Kind::InputAttachment(it, index) => (format!("input attachment {index}"), Some(it)),
        Kind::Counter => ("a counter".into(), None),
        Kind::Sampler => ("a sampler".into(), None),
        Kind::ComparisonSampler => ("a comparison sampler".into(), None),
        _ => ("an acceleration structure".into(), None),
    }
}

fn describe_image(image: &Image) -> String {
    let mut words =
        vec![format!("{:?}", image.dimension), hlsl_name(&DataType::Scalar(image.scalar))];
    words.extend(image.arrayed.then(|| "layered".into()));
    words.extend(image.multisampled.then(|| "multisampled".into()));
    words.extend(image.format.map(|format| format.to_string()));
    format!(" ({})", words.join(", "))
}
