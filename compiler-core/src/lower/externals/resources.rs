//! The IR globals of resources and their counters.
//!
//! Invariant: a buffer whose type has a counter always gets one; it is emitted only if it is used.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{self, Decoration, Handle};
use crate::layout::{Content, Resource};
use crate::lower::Site;
use crate::ops::AddressSpace;
use crate::sema::tree::{GlobalId, Modifiers};
use crate::sema::types::{Access, Object, ObjectKind, TypeId};

impl Lowerer<'_> {
    pub(super) fn resource_global(&mut self, index: usize) -> Result<ir::GlobalId> {
        if let Some(global) = self.externals.globals[index] {
            return Ok(global);
        }
        let resource = &self.layout.resources[index];
        let ty = match &resource.content {
            Content::Object(ty, _) | Content::Struct(ty) => self.ty(*ty),
            Content::Members(members) => self.block_type(resource, members)?,
        };
        let global = self.add_resource(resource, ty)?;
        self.externals.globals[index] = Some(global);
        Ok(global)
    }

    fn block_type(&mut self, resource: &Resource, ids: &[GlobalId]) -> Result<ir::TypeId> {
        let mut members = Vec::with_capacity(ids.len());
        for id in ids {
            let variable = &self.cx.program.globals[id.index()].variable;
            let mut decorations = self.decorations(variable.attributes(), Site::MEMBER)?;
            if self.is_relaxed(self.types().innermost(variable.ty)) {
                decorations.push(Decoration::Relaxed);
            }
            let name = self.cx.symbols.text(variable.name).to_owned();
            members.push(ir::Member { name, ty: self.ty(variable.ty), decorations });
        }
        let types = &mut self.b.module.types;
        let block =
            types.add_struct(ir::Struct { name: format!("type.{}", resource.name), members });
        Ok(if resource.is_descriptor() {
            types.intern(ir::Type::Handle(Handle::Buffer(block)))
        } else {
            block
        })
    }

    pub(super) fn add_resource(
        &mut self,
        resource: &Resource,
        ty: ir::TypeId,
    ) -> Result<ir::GlobalId> {
        let mut global = ir::Global::new(resource.name.clone(), ty, resource.space, resource.span);
        global.memory = resource.buffer.map(|(_, extent)| extent.memory);
        global.slot = resource.slot;
        global.format = resource.format;
        let is_guessed = resource.format.is_some() && !resource.is_format_named;
        global.traits.add_if(
            is_guessed && self.cx.options.abilities().writes_wgsl,
            crate::Traits::OPEN_FORMAT,
        );
        global.combined = resource.combined
            && matches!(resource.object(), Some(Object { kind: ObjectKind::Texture(_), .. }));
        global.ordered = resource.access() == Access::RasterizerOrdered;
        global.decorations = self.resource_decorations(resource)?;
        if resource.has_counter() {
            global.counter = Some(self.add_counter(resource, ty));
        }
        Ok(self.b.module.add_global(global))
    }

    fn resource_decorations(&mut self, resource: &Resource) -> Result<Vec<Decoration>> {
        let variable = resource.global.map(|id| &self.cx.program.globals[id.index()].variable);
        let attributes = variable.map_or(&[][..], |variable| variable.attributes());
        let mut decorations = self.decorations(attributes, Site::RESOURCE)?;
        let is_image = resource.space == AddressSpace::Handle;
        let element = resource.object().map_or(TypeId::VOID, |object| object.element);
        let is_volatile =
            resource.access() != Access::Read && self.types().summary(element).has_volatile_fields;
        // The interlock of an ordered view only orders its accesses, and makes none visible.
        let is_coherent = resource.modifiers.has(Modifiers::GLOBALLYCOHERENT)
            || resource.access() == Access::RasterizerOrdered;
        let wanted = [
            (
                Decoration::ReadOnly,
                resource.space == AddressSpace::Storage && resource.access() == Access::Read,
            ),
            (Decoration::Coherent, is_coherent || is_volatile),
            (Decoration::Volatile, is_volatile),
            (Decoration::Relaxed, is_image && self.is_relaxed(element)),
        ];
        decorations.extend(wanted.into_iter().filter(|row| row.1).map(|row| row.0));
        decorations.extend(resource.attachment.map(Decoration::Attachment));
        if self.cx.options.reflection_decorations && resource.is_descriptor() {
            decorations.push(Decoration::UserType(self.user_type(resource)));
        }
        Ok(decorations)
    }

    /// The resource's type as `SPV_GOOGLE_user_type` spells it, such as `texture2d:<float4>`.
    fn user_type(&self, resource: &Resource) -> String {
        let name = match resource.content {
            Content::Object(ty, _) => self.types().name(self.types().innermost(ty)),
            _ if resource.space == AddressSpace::Uniform => return "cbuffer".to_owned(),
            _ => return "tbuffer".to_owned(),
        };
        match name.split_once('<') {
            Some((kind, arguments)) => {
                format!("{}:<{}", kind.to_lowercase(), arguments.replace(' ', ""))
            }
            None => name.to_lowercase(),
        }
    }

    fn add_counter(&mut self, resource: &Resource, buffer: ir::TypeId) -> ir::GlobalId {
        let (name, ty) = (format!("counter.var.{}", resource.name), self.counter_type(buffer));
        let mut counter = ir::Global::new(name, ty, AddressSpace::Storage, resource.span);
        counter.memory =
            Some(self.b.module.memories.intern(Memory::Struct(vec![(0, MemoryId::PLAIN)])));
        counter.slot = resource.counter;
        if resource.modifiers.has(Modifiers::GLOBALLYCOHERENT) {
            counter.decorations.push(Decoration::Coherent);
        }
        self.b.module.add_global(counter)
    }

    /// A counter for each of the buffers in `buffers`.
    fn counter_type(&mut self, buffers: ir::TypeId) -> ir::TypeId {
        if let ir::Type::Array(element, length) = self.b.module.types.get(buffers) {
            let element = self.counter_type(element);
            return self.b.module.types.intern(ir::Type::Array(element, length));
        }
        let types = &mut self.b.module.types;
        let contents = *self.externals.counter.get_or_insert_with(|| {
            let member = ir::Member {
                name: "counter".to_owned(),
                ty: ir::TypeId::I32,
                decorations: Vec::new(),
            };
            types.add_struct(ir::Struct { name: "type.Counter".to_owned(), members: vec![member] })
        });
        types.intern(ir::Type::Handle(Handle::Buffer(contents)))
    }
}
