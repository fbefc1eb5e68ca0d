//! What the shaders of a program declare at each set and binding.
//!
//! Invariant: declarations on one binding that one descriptor can serve become one [`Joined`].

use super::cover::covers;
use super::{Stages, stages_of};
use crate::error::{Error, Result};
use compiler_core::interface::{Binding, BindingKind, Count, DataType, Image, Interface};
use std::collections::BTreeMap;

/// The descriptors at each set and binding. There are several where their kinds differ.
/// The heaps in `managed` are left out.
pub(super) fn slots(
    interfaces: &[&Interface],
    managed: &[&str],
) -> Result<BTreeMap<(u32, u32), Vec<Joined>>> {
    let is_plain = |it: &&Binding| !(it.is_in_heap() && managed.contains(&it.name.as_str()));
    let mut slots = BTreeMap::<(u32, u32), Vec<Joined>>::new();
    for interface in interfaces {
        for binding in interface.bindings.iter().filter(is_plain) {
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
    Ok(slots)
}

/// The variants of `include_hlsl::BindingKind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    UniformBuffer,
    StorageBuffer,
    UniformBufferDynamic,
    StorageBufferDynamic,
    SampledImage,
    StorageImage,
    CombinedImageSampler,
    UniformTexelBuffer,
    StorageTexelBuffer,
    Sampler,
    InputAttachment,
    AccelerationStructure,
    Mutable,
}

impl Kind {
    /// Whether every device with mutable descriptors lets one hold this.
    pub(super) fn can_be_mutable(self) -> bool {
        use Kind::*;
        !matches!(self, Sampler | CombinedImageSampler | InputAttachment | AccelerationStructure)
    }

    pub(crate) fn of(kind: &BindingKind) -> Self {
        match kind {
            BindingKind::UniformBuffer(_) => Self::UniformBuffer,
            BindingKind::SampledImage(_) => Self::SampledImage,
            BindingKind::StorageImage(_) => Self::StorageImage,
            BindingKind::CombinedImageSampler(_) => Self::CombinedImageSampler,
            BindingKind::UniformTexelBuffer(_) => Self::UniformTexelBuffer,
            BindingKind::StorageTexelBuffer(_) => Self::StorageTexelBuffer,
            BindingKind::Sampler | BindingKind::ComparisonSampler => Self::Sampler,
            BindingKind::InputAttachment(..) => Self::InputAttachment,
            BindingKind::AccelerationStructure => Self::AccelerationStructure,
            _ => Self::StorageBuffer,
        }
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

pub(crate) fn image(kind: &BindingKind) -> Option<&Image> {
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

/// Adds what `other` does with a descriptor to `binding`.
pub(super) fn add_use(binding: &mut Binding, other: &Binding) {
    binding.traits = binding.traits.with(other.traits);
    match (&mut binding.kind, &other.kind) {
        (with_image!(image), with_image!(other)) => {
            image.compared |= other.compared;
            image.sampled |= other.sampled;
            image.read |= other.read;
            image.written |= other.written;
            image.format = image.format.or(other.format);
        }
        (BindingKind::StorageBuffer(buffer), BindingKind::StorageBuffer(other)) => {
            buffer.writable |= other.writable;
        }
        _ => {}
    }
}

/// The declarations that one descriptor serves.
pub(super) struct Joined {
    pub binding: Binding,
    pub stages: Stages,
    /// Those under other names, whose structs are generated too.
    pub aliases: Vec<Binding>,
}

impl Joined {
    fn can_serve(&self, new: &Binding) -> bool {
        let kinds = [Kind::of(&self.binding.kind), Kind::of(&new.kind)];
        let combines = |kind: &Kind| {
            matches!(*kind, Kind::Sampler | Kind::SampledImage | Kind::CombinedImageSampler)
        };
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
        if !in_one_file && !new.is_in_heap() && !old_covers && !new_covers {
            self.check_same_resource(new, interface, contents.is_some())?;
        }
        let combines = Kind::of(&old.kind) != Kind::of(&new.kind);
        let mut other = new.clone();
        let is_alias = old.name != new.name;
        let replaces = match (combines, is_alias) {
            (true, _) => image(&old.kind).is_none(),
            // Arrays that alias are bindless tables, whose name must not depend on their use.
            (false, true) => self.stages.is_empty() && new.used && new.count == Count::One,
            (false, false) => new_covers && !old_covers,
        };
        if replaces {
            std::mem::swap(&mut self.binding, &mut other);
        }
        add_use(&mut self.binding, &other);
        if let (true, Some(image)) = (combines, image(&self.binding.kind)) {
            self.binding.kind = BindingKind::CombinedImageSampler(image.clone());
        }
        self.binding.count = match (self.binding.count, other.count) {
            (Count::Unbounded, _) | (_, Count::Unbounded) => Count::Unbounded,
            (Count::Array(a), Count::Array(b)) => Count::Array(a.max(b)),
            (Count::One, count) | (count, Count::One) => count,
        };
        if contents.is_some() && is_alias {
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
            let help = "one declaration may only add fields after the other's";
            Err(Error::new(text).at(&new.declared_at).at(&old.declared_at).help(help))
        } else if old.name != new.name && new.used && is_other_stage {
            let text = format!("`{}` and `{}` are both at {place}", old.name, new.name);
            let help = "the stages of a program share their registers: give each resource its own, or one name";
            Err(Error::new(text).at(&new.declared_at).at(&old.declared_at).help(help))
        } else {
            Ok(())
        }
    }
}

/// A layout has one kind of descriptor at each binding.
pub(super) fn keep_one(slot: &mut Vec<Joined>) -> Result<()> {
    slot.sort_by_key(|joined| joined.stages.is_empty());
    match slot.as_slice() {
        [Joined { binding: a, .. }, Joined { binding: b, stages, .. }, ..]
            if !stages.is_empty() =>
        {
            let text = format!(
                "binding {} of set {} is both `{}` ({:?}) and `{}` ({:?}), which no one layout can say",
                a.binding,
                a.set,
                a.name,
                Kind::of(&a.kind),
                b.name,
                Kind::of(&b.kind)
            );
            Err(Error::new(text).at(&b.declared_at).at(&a.declared_at).help(
                "give each its own binding, or leave out `api` and make the layout from `BINDINGS`",
            ))
        }
        _ => {
            slot.truncate(1);
            Ok(())
        }
    }
}
