//! The globals that the host supplies.
//!
//! Invariant: a resource has one IR global in a module, which is made when it is first needed.

mod heaps;
mod resources;

use super::{Lowerer, Place};
use crate::Stage;
use crate::diagnostic::Result;
use crate::hash::HashMap;
use crate::ir::memory::MemoryId;
use crate::ir::{self, Constant, Op, Value};
use crate::layout::offsets::Checker;
use crate::layout::rules::{Extents, Packer, Raw, Rule};
use crate::layout::{self, Content, Heap, Resource, Role};
use crate::ops::AddressSpace;
use crate::sema::tree::{FunctionId, GlobalId};
use crate::sema::types::{Object, ObjectKind, Type, TypeId};
use crate::source::Span;

/// How the declarations of a file appear in one module.
#[derive(Default)]
pub(crate) struct Externals {
    /// For debug information: what functions were lowered from.
    pub sources: Vec<(ir::FunctionId, crate::sema::tree::FunctionId)>,
    /// For each of the layout's resources, its global if it has one.
    pub globals: Vec<Option<ir::GlobalId>>,
    /// Each type as which a descriptor heap is used.
    pub heaps: Vec<(Heap, Resource, ir::GlobalId)>,
    /// For each of the module's entry points.
    /// The source of each of the module's exports.
    pub exports: Vec<crate::sema::tree::FunctionId>,
    pub entries: Vec<EntryRecord>,
    /// The types that are loaded from or stored to byte-address buffers, and those behind addresses.
    pub raw_types: Vec<TypeId>,
    pub address_types: Vec<TypeId>,
    /// Their layouts are the module's.
    pub extents: Extents,
    /// Pointers to the variables whose storage class inline SPIR-V names.
    stored: HashMap<GlobalId, Value>,
    /// The struct that a counter's buffer holds.
    counter: Option<ir::TypeId>,
}

pub(crate) struct EntryRecord {
    pub function: FunctionId,
    pub located: Vec<Located>,
}

/// An input or output that has a location.
pub(crate) struct Located {
    /// The indices of its variables, of which there are several if it is split.
    pub globals: std::ops::Range<usize>,
    pub is_output: bool,
    pub name: crate::symbol::Symbol,
    pub parent: Option<TypeId>,
    pub semantic: String,
    pub location: u32,
    pub ty: TypeId,
    pub span: Span,
}

impl Lowerer<'_> {
    pub(super) fn declare_externals(&mut self) -> Result<()> {
        let layout = self.layout;
        self.b.module.memories = layout.memories.clone();
        self.externals.extents = layout.extents.clone();
        self.externals.globals = vec![None; layout.resources.len()];
        for constant in &layout.spec_constants {
            let (name, ty) = (constant.name.clone(), ir::TypeId::scalar(constant.scalar));
            let constant =
                ir::SpecConstant { name, id: constant.id, ty, default: constant.default };
            self.b.module.spec_constants.push(constant);
        }
        if self.cx.options.bindings.preserve_unused {
            for (index, resource) in layout.resources.iter().enumerate() {
                if self.is_preserved(resource) {
                    self.b.span = resource.span;
                    let global = self.resource_global(index)?;
                    self.b.module.globals[global.index()].keep = true;
                }
            }
        }
        Ok(())
    }

    /// As in DXC, the parts of a variable that is split up exist only where they are used.
    fn is_preserved(&self, resource: &Resource) -> bool {
        if let (Content::Object(ty, _), Some(id)) = (&resource.content, resource.global)
            && *ty != self.cx.program.globals[id.index()].variable.ty
        {
            return false;
        }
        match resource.object().map(|object| object.kind) {
            Some(ObjectKind::SubpassInput { .. }) => self.stage == Stage::Pixel,
            _ if resource.space == AddressSpace::ShaderRecord => self.stage.is_ray_tracing(),
            // They have no binding, and are part of an entry point's interface only from SPIR-V 1.4 on.
            _ if resource.space == AddressSpace::PushConstant => {
                self.cx.options.target.spirv_version() >= (1, 4)
            }
            _ => true,
        }
    }

    pub(super) fn external(&mut self, id: GlobalId, span: Span) -> Result<Place> {
        let global = &self.cx.program.globals[id.index()];
        let (variable, ty) = (&global.variable, global.variable.ty);
        Ok(match self.layout.roles[id.index()] {
            Role::Resources(mut next) => {
                match self.layout.resources.get(next).filter(|it| it.global == Some(id)) {
                    Some(Resource { content: Content::Struct(_), .. }) => {
                        Place::pointer(self.block_pointer(next)?, ty)
                    }
                    Some(resource) if !resource.is_descriptor() => {
                        Place::value(self.handle(next)?, ty)
                    }
                    _ => Place::value(self.assemble(ty, &mut next)?, ty),
                }
            }
            Role::Member(resource, position) => {
                let contents = self.block_pointer(resource)?;
                Place::pointer(self.b.member(contents, position), ty)
            }
            Role::Spec(index) => {
                let lowered = self.ty(ty);
                Place::value(self.b.constant(lowered, Constant::Spec(index as u32)), ty)
            }
            Role::Builtin(builtin, space) => {
                Place::pointer(self.inline_builtin(builtin, space, variable)?, ty)
            }
            Role::Storage => {
                let pointer = match self.externals.stored.get(&id) {
                    Some(&pointer) => pointer,
                    None => {
                        self.module_variable(variable, &global.prefix, AddressSpace::Private)?
                    }
                };
                self.externals.stored.insert(id, pointer);
                Place::pointer(pointer, ty)
            }
            Role::Internal => match &global.initializer {
                Some(text) => Place::value(self.value(text)?, ty),
                None => return Err(self.diagnostics.error(span, "this variable has no value")),
            },
        })
    }

    /// The value of a variable that is made of the resources from `next` on.
    fn assemble(&mut self, ty: TypeId, next: &mut usize) -> Result<Value> {
        if layout::descriptor_object(self.cx, ty).is_some() {
            *next += 1;
            return self.handle(*next - 1);
        }
        let parts: Result<Vec<_>> = match self.types().get(ty) {
            Type::Array(element, length) => {
                (0..length.unwrap_or(0)).map(|_| self.assemble(element, next)).collect()
            }
            Type::Struct(id) => self.types().structs[id.index()]
                .slots
                .iter()
                .map(|&slot| self.assemble(slot, next))
                .collect(),
            _ => Ok(Vec::new()),
        };
        let ty = self.ty(ty);
        Ok(self.b.construct(ty, &parts?))
    }

    fn handle(&mut self, resource: usize) -> Result<Value> {
        let global = self.resource_global(resource)?;
        Ok(self.b.op(Op::Resource(global), self.b.module.globals[global.index()].ty, &[]))
    }

    /// A pointer to what a block, the push constants or a shader record holds.
    fn block_pointer(&mut self, resource: usize) -> Result<Value> {
        if self.layout.resources[resource].is_descriptor() {
            let handle = self.handle(resource)?;
            return self.buffer_contents(handle);
        }
        let global = self.resource_global(resource)?;
        Ok(self.b.global(global))
    }

    fn packer(&mut self, rule: Rule) -> Packer<'_> {
        let (memories, extents) = (&mut self.b.module.memories, &mut self.externals.extents);
        Packer { types: &self.cx.program.types, memories, extents, rule }
    }

    /// Reports what keeps `ty` out of memory that no global declares.
    fn check_storable(&mut self, ty: TypeId, rule: Rule) {
        let (memories, extents) = (&mut self.b.module.memories, &mut self.externals.extents);
        let packer = Packer { types: &self.cx.program.types, memories, extents, rule };
        Checker { cx: self.cx, packer, diagnostics: self.diagnostics }.check(ty, self.b.span);
    }

    fn storage_packer(&mut self) -> Packer<'_> {
        self.packer(Rule::of_storage_buffers(self.cx.options.layout_rules()))
    }

    /// The layout of a `ty` that is reached by its address.
    pub(super) fn address_memory(&mut self, ty: TypeId) -> MemoryId {
        let element = match self.types().get(ty) {
            Type::Array(element, None) => element,
            _ => ty,
        };
        self.check_storable(element, Rule::of_storage_buffers(self.cx.options.layout_rules()));
        self.externals.address_types.push(ty);
        let order = self.cx.options.matrix_order;
        self.storage_packer().measure(ty, order).memory
    }

    /// The layout of a `ty` in a byte-address buffer.
    pub(super) fn raw_memory(&mut self, ty: TypeId) -> MemoryId {
        self.externals.raw_types.push(ty);
        let raw = Raw::of(self.cx.options);
        self.storage_packer().raw(ty, raw).0
    }

    /// The distance between the elements of a structured buffer.
    pub(super) fn element_stride(&mut self, buffer: Object) -> u32 {
        let mut packer = self.storage_packer();
        layout::measure_buffer(&mut packer, buffer).0.stride(packer.rule)
    }
}
