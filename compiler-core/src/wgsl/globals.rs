//! Variables at module scope.
//!
//! Invariant: no two that are declared have one binding.

use super::needs::Need;
use super::{Section, Writer};
use crate::interface::BindingKind;
use crate::ir::{Decoration, Global, GlobalId, Handle, ImageClass, Op, Type, Value};
use crate::ops::AddressSpace;
use crate::{Slot, Stage, Traits};

impl Writer<'_> {
    /// The name of a global, or of an element of a split array.
    pub(super) fn global(&mut self, id: GlobalId, element: u32) -> String {
        let global = &self.module.globals[id.index()];
        if matches!(global.space, AddressSpace::Input | AddressSpace::Output) {
            return self.varying(id);
        }
        let is_writable = match self.module.image(id) {
            Some(image) => image.class == ImageClass::Storage && global.traits.has(Traits::CHANGED),
            None => global.space == AddressSpace::Storage && !global.has(Decoration::ReadOnly),
        };
        if is_writable && self.stage == Stage::Vertex {
            self.need(Need::VERTEX_WRITES);
        }
        if !self.globals.contains_key(&(id, element)) {
            let name = self.at(global.span, |it| it.declare_global(id, element));
            self.globals.insert((id, element), name);
        }
        self.globals[&(id, element)].clone()
    }

    pub(super) fn declare_kept_globals(&mut self) {
        self.stage = Stage::Compute;
        for (index, global) in self.module.globals.iter().enumerate() {
            if global.keep && global.slot.is_some() {
                self.global(GlobalId::new(index), 0);
            }
        }
    }

    fn declare_global(&mut self, id: GlobalId, element: u32) -> String {
        let global = &self.module.globals[id.index()];
        let wanted = global.name.replace(".var.", "_");
        let name = self.names.fresh(&if global.traits.has(Traits::SPLIT) {
            format!("{wanted}_{element}")
        } else {
            wanted
        });
        let (space, slot) = self.space(global);
        let mut attributes = slot
            .and_then(|slot| slot.of_element(element))
            .map(|slot| self.binding(slot, &global.name))
            .unwrap_or_default();
        for (decoration, need, attribute) in [
            (Decoration::Coherent, Need::COHERENT, "@coherent "),
            (Decoration::Volatile, Need::VOLATILE, "@volatile "),
        ] {
            match global.space {
                _ if !global.has(decoration) => {}
                AddressSpace::Storage => {
                    self.need(need);
                    attributes += attribute;
                }
                AddressSpace::Handle if global.traits.has(Traits::READ) => {
                    self.refuse(
                        "`globallycoherent` on a texture that is read",
                        "use a structured buffer",
                    );
                }
                _ => {}
            }
        }
        if global.ordered {
            self.refuse("rasterizer-ordered views", "");
        }
        let ty = self.global_type(id);
        self.declare(Section::Globals, &format!("{attributes}var{space} {name}: {ty};"));
        name
    }

    /// What follows `var`, and the binding.
    fn space(&mut self, global: &Global) -> (&'static str, Option<Slot>) {
        let space = match global.space {
            AddressSpace::Handle => "",
            AddressSpace::Uniform => "<uniform>",
            AddressSpace::Storage if global.has(Decoration::ReadOnly) => "<storage, read>",
            AddressSpace::Storage => "<storage, read_write>",
            AddressSpace::PushConstant if !self.target.has_push_constants => {
                return ("<uniform>", Some(Slot::PUSH_CONSTANTS));
            }
            AddressSpace::PushConstant => {
                self.need(Need::IMMEDIATES);
                "<immediate>"
            }
            AddressSpace::Workgroup => {
                let size = self.extent(global.ty).0.checked_next_multiple_of(16);
                self.workgroup_bytes =
                    self.workgroup_bytes.saturating_add(size.unwrap_or(u32::MAX));
                "<workgroup>"
            }
            AddressSpace::TaskPayload => "<task_payload>",
            AddressSpace::Private => "<private>",
            _ => {
                self.refuse("shader records, or other storage classes", "");
                ""
            }
        };
        (space, global.slot)
    }

    fn binding(&mut self, slot: Slot, name: &str) -> String {
        let Slot { set, binding } = slot;
        let is_pushed = !self.target.has_push_constants
            && self.interface.push_constants.as_ref().is_some_and(|it| it.used && it.name != name);
        if set >= self.target.sets {
            self.refuse(&format!("set {set}"), &format!("use a space below {}", self.target.sets));
        } else if binding >= self.target.bindings {
            self.refuse(
                &format!("binding {binding}"),
                &format!("use a number below {}", self.target.bindings),
            );
        } else if is_pushed && set == Slot::PUSH_CONSTANTS.set {
            self.refuse(&format!("set {set} beside push constants, which take its place"), "");
        } else if self.slots.contains(&slot) {
            self.refuse(
                "two resources at one binding",
                "give each its own register, and each type of a heap its own array",
            );
        }
        self.slots.push(slot);
        format!("@group({set}) @binding({binding}) ")
    }

    fn global_type(&mut self, id: GlobalId) -> String {
        let (global, is_whole_array) = (&self.module.globals[id.index()], self.is_whole_array(id));
        let is_atomic = global.has(Decoration::Atomic);
        let (one, need) = match self.module.types.get(self.module.types.without_arrays(global.ty)) {
            Type::Handle(Handle::Buffer(_))
                if self.module.globals.iter().any(|it| it.counter == Some(id)) =>
            {
                (
                    self.declare_struct("Counter", &["value: atomic<i32>".to_owned()]),
                    Need::BUFFER_ARRAYS,
                )
            }
            Type::Handle(Handle::Buffer(ty)) => {
                let mut name = self.stored_type_name(ty, is_atomic);
                if self.is_wrapped(id) {
                    name = self.declare_struct("Elements", &[format!("elements: {name}")]);
                }
                (name, Need::BUFFER_ARRAYS)
            }
            Type::Handle(Handle::Image(image)) => {
                let is_storage = image.class == ImageClass::Storage;
                (
                    self.texture_type(global, image),
                    if is_storage { Need::STORAGE_TEXTURE_ARRAYS } else { Need::TEXTURE_ARRAYS },
                )
            }
            Type::Handle(Handle::Sampler) => {
                let mut bindings =
                    self.interface.bindings.iter().filter(|it| {
                        Some(Slot { set: it.set, binding: it.binding }) == global.slot
                    });
                let compares =
                    bindings.any(|it| it.used && it.kind == BindingKind::ComparisonSampler);
                (
                    if compares { "sampler_comparison" } else { "sampler" }.to_owned(),
                    Need::TEXTURE_ARRAYS,
                )
            }
            Type::Handle(Handle::AccelerationStructure) => {
                self.need(Need::RAY_QUERIES);
                ("acceleration_structure".to_owned(), Need::SCENE_ARRAYS)
            }
            _ => return self.stored_type_name(global.ty, is_atomic),
        };
        if !is_whole_array {
            return one;
        }
        self.need(need);
        match self.module.descriptor_count(global) {
            Some(count) => format!("binding_array<{one}, {count}>"),
            None => format!("binding_array<{one}>"),
        }
    }

    fn is_whole_array(&self, id: GlobalId) -> bool {
        let global = &self.module.globals[id.index()];
        matches!(self.module.types.get(global.ty), Type::Array(..))
            && !global.traits.has(Traits::SPLIT)
    }

    /// naga has arrays only of buffers that hold a struct.
    fn is_wrapped(&self, id: GlobalId) -> bool {
        let types = &self.module.types;
        let one = types.get(types.without_arrays(self.module.globals[id.index()].ty));
        self.is_whole_array(id)
            && matches!(one, Type::Handle(Handle::Buffer(ty)) if !matches!(types.get(ty), Type::Struct(_)))
    }

    /// The descriptor at these indices of a global.
    pub(super) fn descriptor(&mut self, id: GlobalId, indices: &[Value]) -> String {
        let (global, types) = (&self.module.globals[id.index()], &self.module.types);
        let arrays = std::iter::successors(Some(global.ty), |&ty| Some(types.part(ty, 0)));
        let lengths: Vec<_> = arrays.take(indices.len()).map(|ty| types.part_count(ty)).collect();
        let fixed = indices.iter().zip(&lengths).try_fold(0u32, |outer, (&index, length)| {
            let last = length.map_or(i32::MAX as u32, |length| length.saturating_sub(1));
            Some(
                outer
                    .wrapping_mul(length.unwrap_or(0))
                    .wrapping_add((self.module.as_scalar(index)? as u32).min(last)),
            )
        });
        if !self.is_whole_array(id) {
            // Only its uses have been repeated for each element.
            return fixed.map(|element| self.global(id, element)).unwrap_or_default();
        }
        let name = self.global(id, 0);
        if let Some(element) = fixed {
            return format!("{name}[{element}]");
        }
        if types.get(types.without_arrays(global.ty)) == Type::Handle(Handle::AccelerationStructure)
        {
            // naga panics on it.
            return self.refuse(
                "a varying index into this array of acceleration structures",
                "give the array at most 16 elements",
            );
        }
        let is_storage =
            self.module.image(id).is_some_and(|image| image.class == ImageClass::Storage);
        self.need(if is_storage {
            Need::VARYING_STORAGE_TEXTURE_INDEX
        } else {
            Need::VARYING_INDEX
        });
        let mut element = self.index(indices[0]);
        for (&index, length) in indices.iter().zip(lengths).skip(1) {
            element =
                format!("u32({element}) * {}u + u32({})", length.unwrap_or(0), self.index(index));
        }
        format!("{name}[{element}]")
    }

    /// A reference to what a buffer holds.
    pub(super) fn contents(&mut self, buffer: Value) -> String {
        let is_wrapped = matches!(self.body.definition(buffer), Some((Op::Resource(id), _)) if self.is_wrapped(id));
        self.whole(buffer) + if is_wrapped { ".elements" } else { "" }
    }

    pub(super) fn counter(&mut self, buffer: Value) -> String {
        let counter = self.root_of(buffer).and_then(|global| global.counter);
        match counter.zip(self.body.definition(buffer)) {
            Some((counter, (_, indices))) => self.descriptor(counter, indices) + ".value",
            None => self.whole(buffer),
        }
    }
}
