//! The descriptor sets of a program.
//!
//! Invariant: the descriptors of a set are in the order of their bindings.

use super::slots::{Joined, Kind, image, keep_one, slots};
use super::{Stages, heap};
use crate::error::{Error, Result};
use crate::named::List;
use crate::names::{constant_name, snake_name, unreserved};
use crate::options::Api;
use crate::tokens::doc_or;
use crate::types::{Collector, Role, Ty};
use compiler_core::interface::{Binding, BindingKind, Count, Image, Interface};
use std::collections::BTreeSet;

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
    /// Those that the layout shows it to.
    pub stages: Stages,
    pub is_used: bool,
    pub is_dynamic: bool,
    pub is_unfilterable: bool,
    pub is_external: bool,
    /// The most descriptors of an unbounded array.
    pub capacity: Option<u32>,
    pub content: Option<Content>,
    pub min_size: u32,
    /// If a `DescriptorHeap` fills it, the resources that shaders read there.
    pub views: Vec<BindingKind>,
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
    /// The constants that its module has besides those of its bindings.
    pub(crate) const RESERVED: &[&str] = &["BINDINGS", "SET", "LAYOUT_ENTRIES"];

    pub(crate) fn module(&self) -> String {
        format!("set{}", self.number)
    }

    /// Whether ash's layout lets this array be written while the set is in use.
    pub(crate) fn updates_after_bind(&self, descriptor: &Descriptor) -> bool {
        descriptor.binding.count == Count::Unbounded
            && !self.descriptors.iter().any(|other| other.is_dynamic)
            && descriptor.kinds().iter().all(|kind| kind.update_after_bind_feature().is_some())
    }
}

impl Descriptor {
    pub(crate) fn kind(&self) -> Kind {
        match Kind::of(&self.binding.kind) {
            kind if self.views.iter().any(|view| Kind::of(view) != kind) => Kind::Mutable,
            Kind::UniformBuffer if self.is_dynamic => Kind::UniformBufferDynamic,
            Kind::StorageBuffer if self.is_dynamic => Kind::StorageBufferDynamic,
            other => other,
        }
    }

    /// What it can hold, which is more than one kind if it is mutable.
    pub(crate) fn kinds(&self) -> BTreeSet<Kind> {
        if self.is_in_heap() { self.heap_kinds() } else { [self.kind()].into() }
    }

    /// The documentation of its constant and its field.
    pub(crate) fn doc(&self) -> proc_macro2::TokenStream {
        doc_or(&self.binding.doc, &format!("The shader's `{}`.", self.binding.name))
    }

    pub(crate) fn image(&self) -> Option<&Image> {
        image(&self.binding.kind)
    }

    /// Whether a shader may write through it.
    pub(crate) fn is_writable(&self) -> bool {
        is_writable(&self.binding.kind)
    }
}

pub(super) fn is_writable(kind: &BindingKind) -> bool {
    match kind {
        BindingKind::StorageBuffer(buffer) => buffer.writable,
        BindingKind::Counter
        | BindingKind::StorageImage(_)
        | BindingKind::StorageTexelBuffer(_) => true,
        _ => false,
    }
}

pub(super) fn join(interfaces: &[&Interface], collector: &mut Collector) -> Result<Vec<Set>> {
    let mut sets: Vec<Set> = Vec::new();
    let (named, managed) = (collector.named, heap::managed(interfaces, collector.named));
    for ((number, _), mut slot) in slots(interfaces, &managed)? {
        if collector.named.options.api == Some(Api::Wgpu) {
            slot.retain(|joined| !joined.stages.is_empty() || wgpu_can_bind(&joined.binding.kind));
        }
        if collector.named.options.api.is_some() {
            keep_one(&mut slot)?;
        }
        let is_mixed = slot.len() > 1 && slot[0].binding.name == slot[1].binding.name;
        for joined in slot {
            let header = collector.headers.module_of(&joined.binding.declared_at);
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
    for name in managed {
        for descriptor in heap::descriptors(name, interfaces, named)? {
            let number = descriptor.binding.set;
            let at = sets.binary_search_by_key(&number, |set| set.number).unwrap_or_else(|at| {
                sets.insert(
                    at,
                    Set { number, descriptors: Vec::new(), header: None, is_written: false },
                );
                at
            });
            sets[at].add_to_heap(&descriptor, named.options.api)?;
        }
    }
    // One descriptor stands for all the views of a heap, whose types are needed too.
    for view in interfaces.iter().flat_map(|it| &it.bindings).filter(|it| it.is_in_heap()) {
        buffer_content(view, collector)?;
    }
    Ok(sets)
}

/// Whether wgpu binds it as what it is. Any other declaration is left out if it is unused.
fn wgpu_can_bind(kind: &BindingKind) -> bool {
    match kind {
        BindingKind::SampledImage(_) => true,
        BindingKind::StorageImage(image) => image.format.is_some(),
        other => image(other).is_none(),
    }
}

fn describe(joined: Joined, is_mixed: bool, collector: &mut Collector) -> Result<Descriptor> {
    let Joined { mut binding, stages, aliases } = joined;
    let named = collector.named;
    let kind = Kind::of(&binding.kind);
    if binding.kind == BindingKind::Counter {
        binding.name.push_str(".counter");
    }
    let listed = |list, kinds: &[Kind]| kinds.contains(&kind) && named.has(list, &binding.name);
    listed(
        List::ImageFormats,
        &[Kind::StorageImage, Kind::StorageTexelBuffer, Kind::UniformTexelBuffer],
    );
    let capacity = match binding.count {
        Count::Unbounded => capacity(&binding, collector)?,
        _ => None,
    };
    let content = buffer_content(&binding, collector)?;
    let mut min_size = content.as_ref().map_or(0, |content| collector.types.min_size(&content.ty));
    for alias in &aliases {
        if let Some(content) = buffer_content(alias, collector)?.filter(|_| alias.used) {
            min_size = min_size.max(collector.types.min_size(&content.ty));
        }
    }
    let name = named.rename(&binding.name);
    let name = if is_mixed { format!("{name}_{kind:?}") } else { name.into() };
    Ok(Descriptor {
        field: snake_name(&name),
        constant: unreserved(constant_name(&name), Set::RESERVED),
        is_dynamic: listed(List::DynamicOffsets, &[Kind::UniformBuffer, Kind::StorageBuffer]),
        is_unfilterable: listed(List::Unfilterable, &[Kind::SampledImage, Kind::Sampler]),
        is_external: listed(List::ExternalTextures, &[Kind::SampledImage]),
        is_used: !stages.is_empty(),
        views: Vec::new(),
        binding,
        stages,
        capacity,
        content,
        min_size,
    })
}

fn capacity(binding: &Binding, collector: &Collector) -> Result<Option<u32>> {
    let (options, name) = (collector.named.options, &binding.name);
    let buffer = name.strip_suffix(".counter").unwrap_or(name);
    match collector.named.find(List::ArraySizes, buffer).map(|at| options.array_sizes[at].1) {
        Some(0) => Err(Error::new(format!("the option `array_sizes` leaves no room in `{name}`"))
            .at(&binding.declared_at)),
        None if options.api.is_some() => {
            let text = format!("a layout must know how many descriptors `{name}` can hold");
            let option = format!("array_sizes = {{ {buffer} = 1024 }}");
            Err(Error::new(text).at(&binding.declared_at).help_option("say so, as with", option))
        }
        size => Ok(size),
    }
}

pub(super) fn buffer_content(
    binding: &Binding,
    collector: &mut Collector,
) -> Result<Option<Content>> {
    let is_block =
        matches!(&binding.kind, BindingKind::UniformBuffer(ty) if ty.name == binding.name);
    content(&binding.kind, if is_block { Role::Block } else { Role::Uniform }, collector)
}

/// `role` is that of a uniform buffer's struct.
pub(super) fn content(
    kind: &BindingKind,
    role: Role,
    collector: &mut Collector,
) -> Result<Option<Content>> {
    Ok(collector.content(kind, role)?.map(|(ty, is_array)| {
        let has_tail = collector.types.min_size(&ty) != collector.types.size(&ty);
        Content { ty, is_array, has_tail }
    }))
}
