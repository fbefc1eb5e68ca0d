//! The resources that a test lends to a shader on the CPU.
//!
//! Invariant: each is lent under its name in HLSL, once. Heaps are not among them.

use super::sets::{Content, buffer_content, content};
use super::slots::image;
use super::{PushConstants, Set};
use crate::error::Result;
use crate::names::snake_name;
use crate::number::Number;
use crate::types::{Collector, Role, Ty, texel_number};
use compiler_core::interface::{Binding, BindingKind, Count, Interface, Sites};

/// What a test gives for one resource.
pub(crate) enum Form {
    Value(Ty),
    Slice(Ty),
    /// The elements of a buffer that no Rust type describes.
    Bytes,
    Texture(Number),
    /// A texture and its sampler.
    Combined(Number),
    Sampler,
}

pub(crate) struct Lent {
    pub field: String,
    /// In HLSL.
    pub name: String,
    pub form: Form,
    pub is_writable: bool,
    pub is_array: bool,
}

impl Lent {
    fn new(field: String, name: String, kind: &BindingKind, content: Option<Content>) -> Self {
        let form = match (kind, image(kind), content) {
            (_, _, Some(content)) if content.has_tail => Form::Bytes,
            (_, _, Some(Content { ty, is_array: true, .. })) => Form::Slice(ty),
            (_, _, Some(Content { ty, .. })) => Form::Value(ty),
            (BindingKind::CombinedImageSampler(image), ..) => {
                Form::Combined(texel_number(image.scalar))
            }
            (_, Some(image), _) => Form::Texture(texel_number(image.scalar)),
            _ => Form::Sampler,
        };
        Self { field, name, form, is_writable: super::sets::is_writable(kind), is_array: false }
    }

    pub(super) fn parameter(
        name: String,
        kind: &BindingKind,
        collector: &mut Collector,
    ) -> Result<Self> {
        Ok(Self::new(String::new(), name, kind, content(kind, Role::Argument, collector)?))
    }

    fn bound(field: String, name: String, binding: &Binding, content: Option<Content>) -> Self {
        Self {
            is_array: binding.count != Count::One,
            ..Self::new(field, name, &binding.kind, content)
        }
    }

    /// Whether it is that resource, or its counter.
    pub(crate) fn belongs_to(&self, resource: &str) -> bool {
        self.name.strip_suffix(".counter").unwrap_or(&self.name) == resource
    }
}

pub(super) fn all(
    interfaces: &[&Interface],
    sets: &[Set],
    push: Option<&PushConstants>,
    collector: &mut Collector,
) -> Result<Vec<Lent>> {
    let mut all: Vec<Lent> = Vec::new();
    let is_wanted = |binding: &Binding, name: &str, all: &[Lent]| {
        !binding.is_in_heap()
            && binding.kind != BindingKind::AccelerationStructure
            && ![Sites::TABLE, Sites::REPORTS].contains(&name)
            && all.iter().all(|known| known.name != name)
    };
    for descriptor in sets.iter().flat_map(|set| &set.descriptors) {
        let binding = &descriptor.binding;
        if is_wanted(binding, &binding.name, &all) {
            all.push(Lent::bound(
                descriptor.field.clone(),
                binding.name.clone(),
                binding,
                descriptor.content.clone(),
            ));
        }
    }
    // A header has no sets, and a set has one name for each binding.
    for binding in interfaces.iter().flat_map(|interface| &interface.bindings) {
        let name = format!(
            "{}{}",
            binding.name,
            if binding.kind == BindingKind::Counter { ".counter" } else { "" }
        );
        if is_wanted(binding, &name, &all) {
            let field = snake_name(collector.named.rename(&name));
            all.push(Lent::bound(field, name, binding, buffer_content(binding, collector)?));
        }
    }
    all.extend(push.iter().flat_map(|range| &range.blocks).map(|block| Lent {
        field: block.function.clone(),
        name: block.name.clone(),
        form: Form::Value(Ty::Defined(block.ty)),
        is_writable: false,
        is_array: false,
    }));
    Ok(all)
}
