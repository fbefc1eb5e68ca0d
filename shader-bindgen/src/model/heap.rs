//! The descriptor heaps, which the helpers of an API fill from a `DescriptorHeap`.
//!
//! Invariant: such a heap has one descriptor for each binding, with every resource that is read there.

use super::slots::{Kind, add_use, image};
use super::{Descriptor, Set, stages_of};
use crate::error::{Error, Result};
use crate::named::{List, Named};
use crate::names::{constant_name, snake_name};
use crate::options::Api;
use crate::types::{resource_name, texel_number};
use compiler_core::interface::{Binding, BindingKind, Interface};
use std::collections::BTreeSet;

pub(crate) const SAMPLERS: &str = "SamplerDescriptorHeap";
pub(crate) const RESOURCES: &str = "ResourceDescriptorHeap";

fn views<'a>(interfaces: &[&'a Interface]) -> impl Iterator<Item = &'a Binding> {
    interfaces.iter().flat_map(|it| &it.bindings).filter(|it| it.is_in_heap())
}

/// The heaps that are no plain arrays, as one of a single kind is if `array_sizes` names it.
pub(super) fn managed(interfaces: &[&Interface], named: Named) -> Vec<&'static str> {
    let is_managed = |name: &&str| {
        let own =
            views(interfaces).filter(|it| it.name == *name && it.kind != BindingKind::Counter);
        let kinds: BTreeSet<_> = own.map(|it| (it.binding, Kind::of(&it.kind))).collect();
        named.options.api.is_some()
            && (kinds.len() > 1 || named.options.array_sizes.iter().all(|it| it.0 != *name))
    };
    [RESOURCES, SAMPLERS].into_iter().filter(is_managed).collect()
}

/// The descriptors of the heap `name`, one for each view.
pub(super) fn descriptors(
    name: &str,
    interfaces: &[&Interface],
    named: Named,
) -> Result<Vec<Descriptor>> {
    let mut descriptors = Vec::new();
    for interface in interfaces {
        for view in views(&[interface]).filter(|it| it.name == name) {
            let mut binding = view.clone();
            if binding.kind == BindingKind::Counter {
                binding.name.push_str(".counter");
            }
            descriptors.push(Descriptor {
                field: "heap".into(),
                constant: constant_name(&binding.name),
                stages: stages_of(interface).filter(|_| view.used).collect(),
                is_used: view.used,
                is_dynamic: false,
                is_unfilterable: named.has(List::Unfilterable, name),
                is_external: false,
                capacity: Some(capacity(name, named)?),
                content: None,
                min_size: 0,
                views: vec![view.kind.clone()],
                binding,
            });
        }
    }
    Ok(descriptors)
}

fn capacity(name: &str, named: Named) -> Result<u32> {
    let options = named.options;
    let size = if name == SAMPLERS { options.sampler_heap_size } else { options.heap_size };
    match named.find(List::ArraySizes, name).map_or(size, |at| options.array_sizes[at].1) {
        0 | 1 => Err(Error::new(format!("the options leave no room in `{name}`"))
            .help("its first slot stands for no resource")),
        size => Ok(size),
    }
}

/// What tells views apart for a layout and for `DescriptorHeap::add`.
fn shape(view: &BindingKind) -> impl PartialEq + use<> {
    (resource_name(view), image(view).map(|it| (texel_number(it.scalar), it.format)))
}

impl Set {
    /// Adds a descriptor of a heap, to the one that has its binding if there is any.
    pub(super) fn add_to_heap(&mut self, new: &Descriptor, api: Option<Api>) -> Result<()> {
        let number = new.binding.binding;
        let at = self.descriptors.partition_point(|it| it.binding.binding < number);
        let Some(old) = self.descriptors.get_mut(at).filter(|it| it.binding.binding == number)
        else {
            self.descriptors.insert(at, new.clone());
            return Ok(());
        };
        if !old.is_in_heap()
            || (&old.binding.name, old.capacity) != (&new.binding.name, new.capacity)
        {
            let text = format!(
                "`{}` and `{}` are both at binding {number} of set {}",
                old.binding.name, new.binding.name, self.number
            );
            return Err(Error::new(text).at(&old.binding.declared_at));
        }
        old.join_use(new);
        for view in &new.views {
            if old.views.iter().all(|known| shape(known) != shape(view)) {
                old.views.push(view.clone());
            }
        }
        check_views(old, api)
    }

    /// Gives the arrays of a heap that has several bindings names of their own.
    pub(crate) fn name_heap_arrays(&mut self) {
        let suffixes: [fn(&Descriptor) -> String; 2] =
            [|it| format!("{:?}", it.kind()), |it| it.binding.binding.to_string()];
        for suffix in suffixes {
            let is_heap = |it: &Descriptor| it.is_in_heap() || it.binding.is_in_heap();
            let taken =
                self.descriptors.iter().filter(|it| is_heap(it)).map(|it| it.constant.clone());
            let taken: Vec<_> = taken.collect();
            for descriptor in self.descriptors.iter_mut().filter(|it| is_heap(it)) {
                if taken.iter().filter(|&name| *name == descriptor.constant).count() > 1 {
                    let name = format!("{}_{}", descriptor.constant, suffix(descriptor));
                    descriptor.constant = constant_name(&name);
                    if !descriptor.is_in_heap() {
                        descriptor.field = snake_name(&name);
                    }
                }
            }
        }
    }
}

impl Descriptor {
    /// Whether a `DescriptorHeap` fills it.
    pub(crate) fn is_in_heap(&self) -> bool {
        !self.views.is_empty()
    }

    /// The kinds of descriptor that a heap has at this binding.
    pub(crate) fn heap_kinds(&self) -> BTreeSet<Kind> {
        self.views.iter().map(Kind::of).collect()
    }

    /// Adds what other shaders do with the same descriptor.
    pub(super) fn join_use(&mut self, other: &Self) {
        self.stages.extend(&other.stages);
        self.is_used |= other.is_used;
        add_use(&mut self.binding, &other.binding);
    }
}

/// Fails if the API has no layout for all that is read at one binding.
fn check_views(descriptor: &Descriptor, api: Option<Api>) -> Result<()> {
    let kinds = descriptor.heap_kinds();
    let is_exotic = |kind: &Kind| !kind.can_be_mutable();
    let is_image = descriptor.image().is_some();
    let (cause, has_remedy) = match api {
        Some(Api::Ash) if kinds.len() > 1 && kinds.iter().any(is_exotic) => {
            ("a mutable descriptor need only hold textures and buffers", true)
        }
        Some(Api::Ash) => return Ok(()),
        _ if kinds.len() > 1 => ("only ash has mutable descriptors", true),
        Some(Api::Wgpu) if is_image && descriptor.views.len() > 1 => {
            ("wgpu has one type of texture at a binding", false)
        }
        _ => return Ok(()),
    };
    let names: Vec<_> =
        descriptor.views.iter().map(|it| format!("`{}`", resource_name(it))).collect();
    let error = Error::new(format!(
        "`{}` holds {}, but {cause}",
        descriptor.binding.name,
        names.join(" and ")
    ));
    Err(match has_remedy {
        true => {
            error.help_option("give each kind its own binding, as with", "heap = by_kind".into())
        }
        false => error.help("bind all types but one outside the heap"),
    })
}
