//! The descriptor sets of a program.
//!
//! Invariant: declarations on one binding that one descriptor can serve become one [`Descriptor`].

use super::cover::covers;
use super::{Pipeline, Stages, stages_of};
use crate::error::{Error, Result};
use crate::named::List;
use crate::names::{constant_name, snake_name, unreserved};
use crate::options::Api;
use crate::text::doc_or;
use crate::types::{Collector, Places, Role, Ty};
use compiler_core::interface::{Binding, BindingKind, Count, DataType, Image, Interface};
use std::collections::BTreeMap;

#[derive(Clone)]
pub(crate) struct Set {
    pub number: u32,
    pub descriptors: Vec<Descriptor>,
    /// The header that defines it for all programs.
    pub header: Option<Vec<String>>,
    /// Whether another program writes it there.
    pub is_written: bool,
}

#[derive(Clone)]
pub(crate) struct Descriptor {
    /// The first declaration, widened to serve the others.
    pub binding: Binding,
    /// The name of its field in `Resources`.
    pub field: String,
    /// The name of its constant.
    pub constant: String,
    pub stages: Stages,
    pub is_dynamic: bool,
    pub is_unfilterable: bool,
    /// The most descriptors of an unbounded array.
    pub capacity: Option<u32>,
    pub content: Option<Content>,
    pub min_size: u32,
}

/// What a buffer holds.
#[derive(Clone, PartialEq)]
pub(crate) struct Content {
    pub ty: Ty,
    /// Whether it holds any number of them.
    pub is_array: bool,
    /// Whether an unbounded array follows it.
    pub has_tail: bool,
}

impl Set {
    pub(crate) fn module(&self) -> String {
        format!("set{}", self.number)
    }

    /// Whether ash's layout lets this array be written while the set is in use.
    pub(crate) fn updates_after_bind(&self, descriptor: &Descriptor) -> bool {
        descriptor.binding.count == Count::Unbounded
            && !self.descriptors.iter().any(|other| other.is_dynamic)
            && matches!(
                descriptor.kind(),
                "Sampler"
                    | "CombinedImageSampler"
                    | "SampledImage"
                    | "StorageImage"
                    | "StorageBuffer"
            )
    }
}

impl Descriptor {
    /// Its name among `include_hlsl::BindingKind`.
    pub(crate) fn kind(&self) -> &'static str {
        match kind_name(&self.binding.kind) {
            "UniformBuffer" if self.is_dynamic => "UniformBufferDynamic",
            "StorageBuffer" if self.is_dynamic => "StorageBufferDynamic",
            other => other,
        }
    }

    /// The `///` lines of its constant and its field.
    pub(crate) fn doc(&self) -> String {
        doc_or(&self.binding.doc, &format!("The shader's `{}`.", self.binding.name))
    }

    pub(crate) fn image(&self) -> Option<&Image> {
        image(&self.binding.kind)
    }

    /// Whether a shader may write through it.
    pub(crate) fn is_writable(&self) -> bool {
        match &self.binding.kind {
            BindingKind::StorageBuffer(buffer) => buffer.writable,
            BindingKind::Counter
            | BindingKind::StorageImage(_)
            | BindingKind::StorageTexelBuffer(_) => true,
            _ => false,
        }
    }

    /// Whether the two give the same layout and Rust types, but for what their use decides.
    fn is_declared_as(&self, other: &Self) -> bool {
        fn key(d: &Descriptor) -> impl PartialEq {
            let shape = d.image().map(|image| (image.dimension, image.arrayed, &image.format));
            let slot = (d.binding.binding, d.binding.count, d.capacity, d.is_unfilterable);
            (&d.field, d.kind(), slot, shape, &d.content)
        }
        key(self) == key(other)
    }
}

fn kind_name(kind: &BindingKind) -> &'static str {
    match kind {
        BindingKind::UniformBuffer(_) => "UniformBuffer",
        BindingKind::SampledImage(_) => "SampledImage",
        BindingKind::StorageImage(_) => "StorageImage",
        BindingKind::CombinedImageSampler(_) => "CombinedImageSampler",
        BindingKind::UniformTexelBuffer(_) => "UniformTexelBuffer",
        BindingKind::StorageTexelBuffer(_) => "StorageTexelBuffer",
        BindingKind::Sampler | BindingKind::ComparisonSampler => "Sampler",
        BindingKind::InputAttachment(..) => "InputAttachment",
        BindingKind::AccelerationStructure => "AccelerationStructure",
        _ => "StorageBuffer",
    }
}

/// Matches the kinds that have an image.
macro_rules! with_image {
    ($image:ident) => {
        BindingKind::SampledImage($image)
            | BindingKind::StorageImage($image)
            | BindingKind::CombinedImageSampler($image)
            | BindingKind::UniformTexelBuffer($image)
            | BindingKind::StorageTexelBuffer($image)
            | BindingKind::InputAttachment($image, _)
    };
}

fn image(kind: &BindingKind) -> Option<&Image> {
    match kind {
        with_image!(image) => Some(image),
        _ => None,
    }
}

fn content(kind: &BindingKind) -> Option<DataType> {
    match kind {
        BindingKind::UniformBuffer(ty) => Some(DataType::Struct(ty.clone())),
        BindingKind::StorageBuffer(buffer) => Some(buffer.content.clone()),
        _ => None,
    }
}

/// Adds what `other` does with a descriptor to `kind`.
fn add_use(kind: &mut BindingKind, other: &BindingKind) {
    match (kind, other) {
        (with_image!(image), with_image!(other)) => {
            image.compared |= other.compared;
            image.sampled |= other.sampled;
            image.read |= other.read;
            image.written |= other.written;
            image.format = image.format.take().or_else(|| other.format.clone());
        }
        (BindingKind::StorageBuffer(buffer), BindingKind::StorageBuffer(other)) => {
            buffer.writable |= other.writable;
        }
        _ => {}
    }
}

/// The declarations that one descriptor serves.
struct Joined {
    binding: Binding,
    stages: Stages,
    /// Those under other names, whose structs are generated too.
    aliases: Vec<Binding>,
}

impl Joined {
    fn can_serve(&self, new: &Binding) -> bool {
        let kinds = [kind_name(&self.binding.kind), kind_name(&new.kind)];
        let combines =
            |kind: &&str| matches!(*kind, "Sampler" | "SampledImage" | "CombinedImageSampler");
        // The heaps of shader model 6.6 put unrelated arrays on one binding.
        let is_heap = new.count == Count::Unbounded && new.name == self.binding.name;
        kinds[0] == kinds[1] || (kinds.iter().all(combines) && !is_heap)
    }

    fn add(&mut self, new: &Binding, interface: &Interface) -> Result<()> {
        let old = &self.binding;
        let contents = content(&old.kind).zip(content(&new.kind));
        let old_covers = contents.as_ref().is_some_and(|(old, new)| covers(old, new));
        let new_covers = contents.as_ref().is_some_and(|(old, new)| covers(new, old));
        let in_one_file = interface.bindings.iter().any(|other| {
            !std::ptr::eq(other, new) && (other.binding, other.set) == (new.binding, new.set)
        });
        if !in_one_file && !old_covers && !new_covers {
            self.check_same_resource(new, interface, contents.is_some())?;
        }
        let combines = kind_name(&old.kind) != kind_name(&new.kind);
        let mut other = new.clone();
        if (new_covers && !old_covers) || (image(&old.kind).is_none() && combines) {
            std::mem::swap(&mut self.binding, &mut other);
        }
        add_use(&mut self.binding.kind, &other.kind);
        if let (true, Some(image)) = (combines, image(&self.binding.kind)) {
            self.binding.kind = BindingKind::CombinedImageSampler(image.clone());
        }
        self.binding.count = match (self.binding.count, other.count) {
            (Count::Unbounded, _) | (_, Count::Unbounded) => Count::Unbounded,
            (Count::Array(a), Count::Array(b)) => Count::Array(a.max(b)),
            (Count::One, count) | (count, Count::One) => count,
        };
        if contents.is_some() && !old_covers && !new_covers {
            self.aliases.push(other);
        }
        Ok(())
    }

    /// Fails if two shaders that run together, or two permutations, mean different things.
    fn check_same_resource(
        &self,
        new: &Binding,
        interface: &Interface,
        is_buffer: bool,
    ) -> Result<()> {
        let old = &self.binding;
        let place = format!("binding {} of set {}", new.binding, new.set);
        let is_other_stage = !self.stages.is_empty()
            && stages_of(interface).any(|stage| !self.stages.contains(&stage));
        if old.name == new.name && is_buffer {
            let text = format!("the shaders give `{}`, at {place}, different layouts", new.name);
            Err(Error::new(text).help("one declaration may only add fields after the other's"))
        } else if old.name != new.name && new.used && is_other_stage {
            let text = format!("`{}` and `{}` are both at {place}", old.name, new.name);
            Err(Error::new(text).help("the stages of a program share their registers: give each resource its own, or one name"))
        } else {
            Ok(())
        }
    }
}

pub(super) fn join(interfaces: &[&Interface], collector: &mut Collector) -> Result<Vec<Set>> {
    let mut slots = BTreeMap::<(u32, u32), Vec<Joined>>::new();
    for interface in interfaces {
        for binding in &interface.bindings {
            let slot = slots.entry((binding.set, binding.binding)).or_default();
            let users = stages_of(interface).filter(|_| binding.used);
            match slot.iter_mut().find(|joined| joined.can_serve(binding)) {
                Some(joined) => {
                    joined.add(binding, interface)?;
                    joined.stages.extend(users);
                }
                None => slot.push(Joined {
                    binding: binding.clone(),
                    stages: users.collect(),
                    aliases: Vec::new(),
                }),
            }
        }
    }
    let mut sets: Vec<Set> = Vec::new();
    for ((number, _), mut slot) in slots {
        if collector.named.options.api.is_some() {
            keep_one(&mut slot)?;
        }
        let is_mixed = slot.len() > 1 && slot[0].binding.name == slot[1].binding.name;
        for joined in slot {
            let header = collector.headers.module_of(joined.binding.file.as_deref());
            let descriptor = describe(joined, is_mixed, collector)?;
            match sets.last_mut().filter(|set| set.number == number) {
                Some(set) => {
                    set.header.take_if(|first| Some(first.as_slice()) != header);
                    set.descriptors.push(descriptor);
                }
                None => {
                    let header = header.map(<[String]>::to_vec);
                    sets.push(Set {
                        number,
                        descriptors: vec![descriptor],
                        header,
                        is_written: false,
                    });
                }
            }
        }
    }
    Ok(sets)
}

/// A layout has one kind of descriptor at each binding.
fn keep_one(slot: &mut Vec<Joined>) -> Result<()> {
    slot.sort_by_key(|joined| joined.stages.is_empty());
    match slot.as_slice() {
        [Joined { binding: a, .. }, Joined { binding: b, stages, .. }, ..]
            if !stages.is_empty() =>
        {
            let text = format!(
                "binding {} of set {} is both `{}` ({}) and `{}` ({}), which no one layout can say",
                a.binding,
                a.set,
                a.name,
                kind_name(&a.kind),
                b.name,
                kind_name(&b.kind)
            );
            Err(Error::new(text).help(
                "give each its own binding, or leave out `api` and make the layout from `BINDINGS`",
            ))
        }
        _ => {
            slot.truncate(1);
            Ok(())
        }
    }
}

fn describe(joined: Joined, is_mixed: bool, collector: &mut Collector) -> Result<Descriptor> {
    let Joined { mut binding, stages, aliases } = joined;
    let named = collector.named;
    let kind = kind_name(&binding.kind);
    if binding.kind == BindingKind::Counter {
        binding.name.push_str(".counter");
    }
    let listed = |list, kinds: &[&str]| kinds.contains(&kind) && named.has(list, &binding.name);
    listed(List::ImageFormats, &["StorageImage", "StorageTexelBuffer", "UniformTexelBuffer"]);
    let capacity = match binding.count {
        Count::Unbounded => capacity(&binding.name, collector)?,
        _ => None,
    };
    let content = buffer_content(&binding, collector)?;
    let mut min_size = 0;
    for declared in aliases.iter().chain([&binding]) {
        if let Some(content) = buffer_content(declared, collector)? {
            min_size = min_size.max(collector.types.min_size(&content.ty));
        }
    }
    let name = named.rename(&binding.name);
    let name = if is_mixed { format!("{name}_{kind}") } else { name.into() };
    Ok(Descriptor {
        field: snake_name(&name),
        constant: unreserved(constant_name(&name), &["BINDINGS", "SET", "LAYOUT_ENTRIES"]),
        is_dynamic: listed(List::DynamicOffsets, &["UniformBuffer", "StorageBuffer"]),
        is_unfilterable: listed(List::Unfilterable, &["SampledImage", "Sampler"]),
        binding,
        stages,
        capacity,
        content,
        min_size,
    })
}

fn capacity(name: &str, collector: &Collector) -> Result<Option<u32>> {
    let options = collector.named.options;
    let buffer = name.strip_suffix(".counter").unwrap_or(name);
    match collector.named.find(List::ArraySizes, buffer).map(|at| options.array_sizes[at].1) {
        Some(0) => Err(Error::new(format!("the option `array_sizes` leaves no room in `{name}`"))),
        None if options.api.is_some() => {
            let text = format!("a layout must know how many descriptors `{name}` can hold");
            Err(Error::new(text)
                .help(format!("add the option `array_sizes = {{ {buffer} = 1024 }}`")))
        }
        size => Ok(size),
    }
}

fn buffer_content(binding: &Binding, collector: &mut Collector) -> Result<Option<Content>> {
    let (ty, is_array) = match &binding.kind {
        BindingKind::UniformBuffer(ty) => {
            let role = if ty.name == binding.name { Role::Block } else { Role::Uniform };
            (Ty::Defined(collector.structure(ty, ty.size, role)?), false)
        }
        BindingKind::StorageBuffer(buffer) => match &buffer.content {
            DataType::Array(array) if array.length.is_none() => {
                (collector.element(array, Role::Storage)?, true)
            }
            whole => (collector.ty(whole, Role::Storage)?, false),
        },
        BindingKind::Counter => (Ty::Scalar(crate::number::Number::Unsigned(32)), false),
        _ => return Ok(None),
    };
    let has_tail = collector.types.min_size(&ty) != collector.types.size(&ty);
    Ok(Some(Content { ty, is_array, has_tail }))
}

/// Gives a set that is all in one header the stages of every program, so that one descriptor set
/// serves them all. A set that macros or options make differ stays with each program.
pub(crate) fn share_sets(pipelines: &mut [Pipeline], places: &Places) {
    let mut shared = BTreeMap::<_, Option<(Set, Option<Api>)>>::new();
    for pipeline in pipelines.iter() {
        let api = pipeline.program.options.api;
        for set in &pipeline.sets {
            let Some(header) = set.header.clone() else { continue };
            let first =
                shared.entry((header, set.number)).or_insert_with(|| Some((set.clone(), api)));
            first.take_if(|(first, first_api)| *first_api != api || !can_share(first, set, places));
            let descriptors = first.iter_mut().flat_map(|(first, _)| &mut first.descriptors);
            for (first, descriptor) in descriptors.zip(&set.descriptors) {
                first.stages.extend(&descriptor.stages);
                add_use(&mut first.binding.kind, &descriptor.binding.kind);
            }
        }
    }
    for set in pipelines.iter_mut().flat_map(|pipeline| &mut pipeline.sets) {
        let Some(header) = set.header.take() else { continue };
        if let Some(Some((joined, _))) = shared.get_mut(&(header, set.number)) {
            *set = joined.clone();
            joined.is_written = true;
        }
    }
}

fn can_share(a: &Set, b: &Set, places: &Places) -> bool {
    let mut types = b.descriptors.iter().filter_map(|d| d.content.as_ref()?.ty.definition());
    a.descriptors.len() == b.descriptors.len()
        && a.descriptors.iter().zip(&b.descriptors).all(|(a, b)| a.is_declared_as(b))
        && types.all(|id| places.header(id).is_some())
}
