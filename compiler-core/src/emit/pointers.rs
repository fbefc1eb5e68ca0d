//! Pointers and descriptors, as paths from a variable.
//!
//! Invariant: a path becomes one access chain, written where it is first used.

use super::forms::{FormId, Holds, Role, Shape};
use super::function::{Cached, Slot};

use super::{Id, Writer};

use crate::Capability;
use crate::handle::handles;
use crate::ir::memory::MemoryId;
use crate::ir::{Constant, GlobalId, Handle, ImageClass, Inst, Type, TypeId, Value};
use crate::ops::{Dimension, fold};
use spirv::{Decoration, Op, StorageClass};

const MAX_INDICES: usize = 255;
const MAX_LOCALS: usize = 524_287;

handles! {
    PointerId;
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    /// What this is a part of.
    parent: Option<PointerId>,
    /// The index in the parent, or without one the pointer itself.
    step: Id,
    pub form: FormId,
    pub storage: StorageClass,
    pub global: Option<GlobalId>,
    /// For the row of a matrix that is stored as columns, its index; `form` is then the matrix's.
    pub row: Id,
    /// Of an address; zero for other pointers.
    pub alignment: u32,
    pub coherent: bool,
    pub volatile: bool,
    /// Whether the descriptor that it leads through differs between threads.
    pub non_uniform: bool,
    pub chain: Cached,
    pub loaded: Cached,
}

impl Pointer {
    pub(super) fn root(id: Id, form: FormId, storage: StorageClass) -> Self {
        Self {
            parent: None,
            step: id,
            form,
            storage,
            global: None,
            row: 0,
            alignment: 0,
            coherent: false,
            volatile: false,
            non_uniform: false,
            chain: Cached::default(),
            loaded: Cached::default(),
        }
    }
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn pointer(&self, id: PointerId) -> Pointer {
        self.function.pointers[id.index()]
    }

    pub(super) fn add_pointer(&mut self, pointer: Pointer) -> PointerId {
        self.function.pointers.push(pointer);
        PointerId::new(self.function.pointers.len() - 1)
    }

    /// The path of a pointer or handle.
    pub(super) fn path(&mut self, value: Value) -> PointerId {
        match (self.function.slot(value), self.body.definition(value)) {
            (Some(Slot::Pointer(pointer)), _) => return pointer,
            (Some(Slot::Paired), Some((crate::ir::Op::Resource(global), indices))) => {
                return self.resource(global, indices);
            }
            _ => {}
        }
        if let Some(&Constant::Global(global)) = self.as_constant(value) {
            let root = self.global_root(global);
            return self.unwrapped(root);
        }
        let (id, ty) = match self.module.types.get(self.type_of(value)) {
            Type::Handle(_) if self.as_constant(value) == Some(&Constant::Undefined) => {
                (self.constant(value), self.type_of(value))
            }
            Type::Handle(_)
                if matches!(self.body.definition(value), Some((crate::ir::Op::Inline(_), _))) =>
            {
                (self.id(value), self.type_of(value))
            }
            Type::Pointer(ty) => (self.fail("cannot tell which variable this refers to"), ty),
            _ => (self.fail("cannot tell which resource this refers to"), TypeId::U32),
        };
        let form = self.logical(ty);
        self.add_pointer(Pointer::root(id, form, StorageClass::Function))
    }

    fn global_root(&mut self, global: GlobalId) -> PointerId {
        let variable = self.variable(global);
        self.add_pointer(Pointer {
            global: Some(global),
            coherent: variable.coherent,
            volatile: variable.volatile,
            ..Pointer::root(variable.id, variable.form, variable.storage)
        })
    }

    /// What a block holds, if it is only a struct around it; else the block.
    fn unwrapped(&mut self, block: PointerId) -> PointerId {
        let form = self.forms.get(self.pointer(block).form);
        if form.ty == TypeId::VOID && matches!(form.shape, Shape::Struct(_)) {
            return self.member(block, 0);
        }
        block
    }

    pub(super) fn member(&mut self, parent: PointerId, member: u32) -> PointerId {
        let index = self.u32(member);
        self.part(parent, index, member)
    }

    /// The part at `index`. For a struct, `member` is its value.
    pub(super) fn part(&mut self, parent: PointerId, index: Id, member: u32) -> PointerId {
        let whole = self.pointer(parent);
        if whole.row != 0 {
            let matrix = self.add_pointer(Pointer { row: 0, ..whole });
            let column = self.step(matrix, index, 0);
            return self.step(column, whole.row, 0);
        }
        match self.forms.get(whole.form).shape {
            Shape::Columns { .. } => self.add_pointer(Pointer { row: index, ..whole }),
            _ => self.step(parent, index, member),
        }
    }

    fn step(&mut self, parent: PointerId, index: Id, member: u32) -> PointerId {
        let mut pointer = self.pointer(parent);
        if self.vulkan_memory_model
            && let Type::Struct(id) = self.module.types.get(self.forms.get(pointer.form).ty)
        {
            let notes = &self.module.types.structs[id.index()].members[member as usize].decorations;
            pointer.coherent |= notes.contains(&crate::ir::Decoration::Coherent);
            pointer.volatile |= notes.contains(&crate::ir::Decoration::Volatile);
        }
        let (form, offset) = self.forms.part(pointer.form, member);
        if pointer.alignment != 0 {
            pointer.alignment = 1 << (pointer.alignment | offset).trailing_zeros();
        }
        (pointer.parent, pointer.step, pointer.form) = (Some(parent), index, form);
        (pointer.chain, pointer.loaded) = (Cached::default(), Cached::default());
        self.add_pointer(pointer)
    }

    pub(super) fn access(&mut self, pointer: Value, index: Value) -> PointerId {
        let parent = self.path(pointer);
        match self.as_scalar(index) {
            Some(constant) if constant <= i32::MAX as u64 => self.member(parent, constant as u32),
            _ => {
                let index = self.index_id(index);
                self.part(parent, index, 0)
            }
        }
    }

    /// A constant index cannot be negative, even in code that never runs. It stays out of bounds.
    pub(super) fn index_id(&mut self, index: Value) -> Id {
        match (self.as_scalar(index), self.type_of(index).lanes()) {
            (Some(bits), Some((scalar, _)))
                if scalar.is_signed() && fold::to_i64(scalar, bits) < 0 =>
            {
                self.u32(i32::MAX as u32)
            }
            _ => self.id(index),
        }
    }

    pub(super) fn pointer_id(&mut self, id: PointerId) -> Id {
        let pointer = self.pointer(id);
        if pointer.row != 0 {
            return self.fail("a row of a column-major matrix in a buffer has no address");
        }
        if pointer.parent.is_none() {
            return pointer.step;
        }
        if let Some(chain) = self.function.cached(pointer.chain) {
            return chain;
        }
        let (mut operands, mut link) = (vec![pointer.step], pointer);
        while let Some(parent) = link.parent {
            link = self.pointer(parent);
            operands.push(link.step);
        }
        operands.reverse();
        self.within_limit(operands.len() - 1, MAX_INDICES, "indices in one access");
        let ty = self.pointer_type(pointer.storage, self.forms.get(pointer.form).id);
        let chain = self.compute(Op::AccessChain, ty, &operands);
        if pointer.non_uniform {
            self.decorate(chain, Decoration::NonUniform, &[]);
        }
        self.function.pointers[id.index()].chain = self.function.cache(chain);
        chain
    }

    pub(super) fn local(&mut self, inst: &Inst) -> PointerId {
        let ty = match self.module.types.get(self.result_type(inst)) {
            Type::Pointer(ty) => ty,
            _ => TypeId::U32,
        };
        let form = self.logical(ty);
        let id = self.declare_local(form, None);
        self.describe_variable(inst, id);
        if inst.flags.relaxed && self.can_be_relaxed(ty) {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        self.add_pointer(Pointer::root(id, form, StorageClass::Function))
    }

    pub(super) fn declare_local(&mut self, form: FormId, initializer: Option<Id>) -> Id {
        let form = self.forms.get(form);
        if form.holds.has(Holds::HANDLE) {
            self.fail("cannot tell which resources this variable holds");
        }
        self.function.variable_count += 1;
        self.within_limit(self.function.variable_count, MAX_LOCALS, "local variables");
        self.define_addresses();
        let (ty, id) = (self.pointer_type(StorageClass::Function, form.id), self.fresh());
        let head = [ty, id, StorageClass::Function as u32];
        self.function.variables.add_joined(Op::Variable as u32, &head, initializer.as_slice());
        self.allow_aliased_addresses(id, form.ty);
        id
    }

    pub(super) fn resource(&mut self, global: GlobalId, indices: &[Value]) -> PointerId {
        if let (true, &[index]) = (self.module.globals[global.index()].in_native_heap, indices) {
            let index = self.index_id(index);
            return self.native_element(global, index);
        }
        let root = self.global_root(global);
        let Some((&first, rest)) = indices.split_first() else { return root };
        let mut ty = self.module.types.part(self.module.globals[global.index()].ty, 0);
        let mut flat = self.index_id(first);
        for &index in rest {
            let length = self.u32(self.module.types.part_count(ty).unwrap_or(1));
            let (word, index) = (self.type_id(TypeId::U32), self.id(index));
            let scaled = self.compute(Op::IMul, word, &[flat, length]);
            flat = self.compute(Op::IAdd, word, &[scaled, index]);
            ty = self.module.types.part(ty, 0);
        }
        let non_uniform = indices.iter().any(|&index| self.function.is_non_uniform(index));

        if !matches!(indices, [only] if only.is_constant())
            && let Some([dynamic, _]) = self.indexing_capabilities(global)
        {
            self.require(dynamic);
        }
        self.descriptor(root, flat, non_uniform)
    }

    fn descriptor(&mut self, array: PointerId, index: Id, non_uniform: bool) -> PointerId {
        let element = self.step(array, index, 0);
        if non_uniform && let Some(global) = self.pointer(array).global {
            self.function.pointers[element.index()].non_uniform = true;
            self.require(Capability::ShaderNonUniform);
            if let Some([_, non_uniform]) = self.indexing_capabilities(global) {
                self.require(non_uniform);
            }
        }
        element
    }

    /// What an array of descriptors needs for an index that is not constant, and one that is not uniform.
    #[rustfmt::skip]
    fn indexing_capabilities(&self, global: GlobalId) -> Option<[Capability; 2]> {
        use Capability::*;
        let global = &self.module.globals[global.index()];
        let sampled = [SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing];
        Some(match (self.descriptor_shape(global.ty)?.0, global.space.to_spirv()) {
            (Handle::Image(image), _) => match (image.class, image.dimension) {
                (ImageClass::Subpass, _) => [InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing],
                (ImageClass::Storage, Dimension::Buffer) => [StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing],
                (ImageClass::Storage, _) => [StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing],
                (_, Dimension::Buffer) => [UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing],
                _ => sampled,
            },
            (Handle::Sampler, _) => sampled,
            (_, StorageClass::Uniform) => [UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing],
            (_, StorageClass::StorageBuffer) => [StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing],
            _ => return None,
        })
    }

    pub(super) fn load_handle(&mut self, descriptor: PointerId) -> Id {
        let pointer = self.pointer(descriptor);
        if pointer.global.is_none() {
            // A handle from inline SPIR-V, or one that was never assigned, has no descriptor to load.
            return pointer.step;
        }
        if let Some(id) = self.function.cached(pointer.loaded) {
            return id;
        }
        let address = self.pointer_id(descriptor);
        let id = self.compute(Op::Load, self.forms.get(pointer.form).id, &[address]);
        if pointer.non_uniform {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
        self.function.pointers[descriptor.index()].loaded = self.function.cache(id);
        id
    }

    pub(super) fn contents(&mut self, buffer: Value) -> PointerId {
        let block = self.path(buffer);
        self.unwrapped(block)
    }

    pub(super) fn counter(&mut self, buffer: Value) -> PointerId {
        let descriptor = self.path(buffer);
        let buffer = self.pointer(descriptor);
        let holder = buffer.global.map(|id| &self.module.globals[id.index()]);
        let Some(counter) = holder.filter(|it| !it.in_native_heap).and_then(|it| it.counter) else {
            self.fail("this buffer has no counter");
            return descriptor;
        };
        let mut block = self.global_root(counter);
        if buffer.parent.is_some() {
            block = self.descriptor(block, buffer.step, buffer.non_uniform);
        }
        self.member(block, 0)
    }

    pub(super) fn length(&mut self, buffer: Value) -> Id {
        let block = self.path(buffer);
        let (block, ty) = (self.pointer_id(block), self.type_id(TypeId::U32));
        self.compute(Op::ArrayLength, ty, &[block, 0])
    }

    pub(super) fn dereference(
        &mut self,
        inst: &Inst,
        address: Value,
        memory: MemoryId,
        alignment: u32,
    ) -> PointerId {
        const STORAGE: StorageClass = StorageClass::PhysicalStorageBuffer;
        let Type::Pointer(pointee) = self.module.types.get(self.result_type(inst)) else {
            return self.path(address);
        };
        self.require(Capability::PhysicalStorageBufferAddresses);
        let (from, mut id) = (self.type_of(address), self.id(address));
        let (from_id, form) = (self.type_id(from), self.laid_out(pointee, memory, Role::BLOCK));
        self.define_addresses();
        self.require_for_storage(STORAGE, form);
        let ty = self.pointer_type(STORAGE, self.forms.get(form).id);
        if ty != from_id {
            let is_integer = matches!(from.lanes(), Some((_, 1)));
            id = self.compute(if is_integer { Op::ConvertUToPtr } else { Op::Bitcast }, ty, &[id]);
        }
        let alignment = alignment.max(1);
        let block = self.add_pointer(Pointer { alignment, ..Pointer::root(id, form, STORAGE) });
        self.unwrapped(block)
    }

    pub(super) fn mark_non_uniform(&mut self, inst: &Inst, value: Value) -> Id {
        self.require(Capability::ShaderNonUniform);
        let value = self.id(value);
        let id = self.compute_for(inst, Op::CopyObject, &[value]);
        self.decorate(id, Decoration::NonUniform, &[]);
        id
    }
}
