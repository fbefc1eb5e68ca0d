//! Describes descriptors.
//!
//! Invariant: a resource without a slot is push constants or a shader record.

use super::data::Describer;
use super::usage::{Usage, Use};
use super::{
    Binding, BindingKind, Block, Count, DataType, Dimension, Image, Interface, StorageBuffer,
    StructType,
};
use crate::ir::Decoration;
use crate::ir::{GlobalId, Module};
use crate::layout::{self, Content, Heap, Layout, Resource, formats};
use crate::ops::AddressSpace;
use crate::sema::types::{Access, Object, ObjectKind, Type, TypeId};
use crate::source::Span;
use crate::{Format, Slot};
use std::sync::Arc;

pub(super) struct Binder<'a, 'd> {
    pub data: &'d mut Describer<'a>,
    pub module: &'d Module,
    pub usage: &'d Usage,
    pub interface: &'d mut Interface,
}

impl Binder<'_, '_> {
    fn use_of(&self, global: Option<GlobalId>) -> Use {
        global.map_or_else(Use::default, |global| self.usage.uses[global.index()])
    }

    pub(super) fn add(&mut self, resource: &Resource, global: Option<GlobalId>, is_heap: bool) {
        let (uses, lowered) =
            (self.use_of(global), global.map(|global| &self.module.globals[global.index()]));
        let Some(slot) = lowered.map_or(resource.slot, |global| global.slot) else {
            return self.add_block(resource, uses.used);
        };
        let counter = lowered.and_then(|global| global.counter);
        let is_counted = self.use_of(counter).used;
        let format = lowered.map_or(resource.format, |global| global.format);
        let traits = lowered.map(|global| global.traits).unwrap_or_default();
        let Some(kind) = self.kind(resource, format, uses.with(traits)) else { return };
        let span = if resource.global.is_some() { resource.span } else { Span::NONE };
        let is_coherent = lowered.is_some_and(|global| global.has(Decoration::Coherent));
        let binding = Binding {
            name: resource.name.clone(),
            set: slot.set,
            binding: slot.binding,
            kind,
            count: if is_heap { Count::Unbounded } else { self.count(resource) },
            used: uses.used,
            coherent: is_coherent && uses.used,
            traits,
            declared_at: self.data.cx.sources.location(span),
            doc: self.data.cx.sources.comment(span),
        };
        let counter =
            counter.map_or(resource.counter, |counter| self.module.globals[counter.index()].slot);
        if let Some(Slot { set, binding: number }) =
            counter.filter(|_| is_counted || resource.always_has_counter())
        {
            let (kind, doc) = (BindingKind::Counter, String::new());
            self.interface.bindings.push(Binding {
                set,
                binding: number,
                kind,
                used: is_counted,
                coherent: is_coherent && is_counted,
                traits: crate::Traits::default(),
                doc,
                ..binding.clone()
            });
        }
        self.interface.bindings.push(binding);
    }

    /// Describes the resource `ty` of a handle. The heap then has its binding, used or not.
    pub(super) fn add_handle(&mut self, ty: TypeId, layout: &Layout) {
        let Some((kind, heap, mut view)) = self.view(ty) else { return };
        let cx = self.data.cx;
        self.interface.handles.extend(kind.map(|kind| (cx.program.types.name(ty), kind)));
        view.slot = layout.heaps[heap.0];
        if view.slot.is_some() && cx.options.bindings.heap != Some(crate::HeapLayout::Native) {
            self.add(&view, None, true);
        }
    }

    /// A resource of this type that no global declares, and the heap that would hold it.
    pub(super) fn view(&mut self, ty: TypeId) -> Option<(Option<BindingKind>, Heap, Resource)> {
        let (cx, types) = (self.data.cx, &self.data.cx.program.types);
        let object = types.as_object(ty)?;
        let is_sampler = matches!(object.kind, ObjectKind::Sampler | ObjectKind::ComparisonSampler);
        let heap = Heap::of(cx, object, is_sampler);
        let mut view = Resource::heap_view(cx, heap, ty, object, Span::NONE);
        if let Some(rule) = layout::storage_of(object, cx.options.layout_rules()).1 {
            if !super::unbound::has_layout(types, object.element) {
                return None;
            }
            view.buffer =
                Some((rule, layout::measure_buffer(&mut self.data.packer(rule), object).1));
        }
        Some((self.kind(&view, view.format, Use::default()), heap, view))
    }

    fn add_block(&mut self, resource: &Resource, used: bool) {
        let Some(ty) = self.contents(resource) else { return };
        let block = Block {
            name: resource.name.clone(),
            ty,
            used,
            declared_at: self.data.cx.sources.location(resource.span),
        };
        match resource.space {
            AddressSpace::PushConstant => self.interface.push_constants = Some(block),
            _ => self.interface.shader_records.push(block),
        }
    }

    fn count(&self, resource: &Resource) -> Count {
        let Content::Object(mut ty, _) = resource.content else { return Count::One };
        let mut count = Count::One;
        while let Type::Array(element, length) = self.data.cx.program.types.get(ty) {
            count = match (count, length) {
                (Count::Unbounded, _) | (_, None) => Count::Unbounded,
                (Count::One, Some(length)) => Count::Array(length),
                (Count::Array(outer), Some(length)) => Count::Array(outer.saturating_mul(length)),
            };
            ty = element;
        }
        count
    }

    /// The struct that a buffer holds, if it holds just one.
    fn contents(&mut self, resource: &Resource) -> Option<Arc<StructType>> {
        let buffer = resource.buffer?;
        let ty = match &resource.content {
            Content::Members(members) => {
                let span = if resource.global.is_some() { resource.span } else { Span::NONE };
                return Some(self.data.block(&resource.name, members, buffer, span));
            }
            Content::Struct(ty) | Content::Object(_, Object { element: ty, .. }) => *ty,
        };
        Some(self.data.structure(ty, self.data.cx.program.types.as_struct(ty)?, buffer.0))
    }

    fn kind(
        &mut self,
        resource: &Resource,
        format: Option<Format>,
        uses: Use,
    ) -> Option<BindingKind> {
        let Some((rule, _)) = resource.buffer else {
            return Some(self.opaque_kind(resource, resource.object()?, format, uses));
        };
        if resource.space == AddressSpace::Uniform {
            return self.contents(resource).map(BindingKind::UniformBuffer);
        }
        let (content, raw) = match resource.object() {
            Some(Object { kind: ObjectKind::ByteAddressBuffer(_), order, .. }) => {
                (self.data.array(TypeId::UINT, None, order, rule), true)
            }
            Some(buffer) if layout::is_structured(buffer.kind) => {
                (self.data.array(buffer.element, None, buffer.order, rule), false)
            }
            _ => (DataType::Struct(self.contents(resource)?), false),
        };
        Some(BindingKind::StorageBuffer(StorageBuffer {
            content,
            writable: resource.access() != Access::Read,
            raw,
        }))
    }

    fn opaque_kind(
        &self,
        resource: &Resource,
        object: Object,
        format: Option<Format>,
        uses: Use,
    ) -> BindingKind {
        let image = |dimension, arrayed, multisampled| Image {
            dimension,
            arrayed,
            multisampled,
            scalar: formats::sampled_scalar(self.data.cx, object),
            format,
            compared: uses.compared,
            sampled: uses.sampled,
            read: uses.read,
            written: uses.written,
        };
        match object.kind {
            ObjectKind::Texture(texture) => {
                let image = image(texture.dimension, texture.arrayed, texture.multisampled);
                match (texture.dimension, texture.access) {
                    (Dimension::Buffer, Access::Read) => BindingKind::UniformTexelBuffer(image),
                    (Dimension::Buffer, _) => BindingKind::StorageTexelBuffer(image),
                    (_, Access::Read) if texture.combined || resource.combined => {
                        BindingKind::CombinedImageSampler(image)
                    }
                    (_, Access::Read) => BindingKind::SampledImage(image),
                    _ => BindingKind::StorageImage(image),
                }
            }
            ObjectKind::SubpassInput { multisampled } => BindingKind::InputAttachment(
                image(Dimension::D2, false, multisampled),
                resource.attachment.unwrap_or(0),
            ),
            ObjectKind::Sampler => BindingKind::Sampler,
            ObjectKind::ComparisonSampler => BindingKind::ComparisonSampler,
            _ => BindingKind::AccelerationStructure,
        }
    }
}
