//! The heaps of `SPV_EXT_descriptor_heap`.
//!
//! Invariant: as in Direct3D, one index means one slot for every kind of resource. A slot is as large
//! as the larger of the device's image and buffer descriptors.

use super::forms::FormId;
use super::globals::Variable;
use super::pointers::{Pointer, PointerId};
use super::{Id, Writer};
use crate::Capability;
use crate::ir::{GlobalId, Handle, Image, ImageClass, Type, TypeId};
use crate::ops::{Dimension, ScalarType};
use spirv::{BuiltIn, Decoration, Op, StorageClass};

#[derive(Default)]
pub(super) struct NativeHeaps {
    /// Of resources and of samplers: the variable, and the size of a slot.
    heaps: [Option<(Id, Id)>; 2],
    /// By the type of its descriptors, the array that a heap is seen as.
    arrays: Vec<(Id, Id)>,
}

impl Writer<'_> {
    fn holds_samplers(&self, view: GlobalId) -> bool {
        let types = &self.module.types;
        types.get(types.without_arrays(self.module.globals[view.index()].ty))
            == Type::Handle(Handle::Sampler)
    }

    /// The variable of the heap that `view` looks at, and the size of its slots.
    pub(super) fn native_heap(&mut self, view: GlobalId) -> (Id, Id) {
        let samplers = self.holds_samplers(view);
        if let Some(known) = self.native.heaps[usize::from(samplers)] {
            return known;
        }
        self.require(Capability::UntypedPointersKHR);
        self.require(Capability::DescriptorHeapEXT);
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        let id = self.declare_value(
            Op::UntypedVariableKHR,
            pointer,
            &[StorageClass::UniformConstant as u32],
        );
        let built_in = if samplers { BuiltIn::SamplerHeapEXT } else { BuiltIn::ResourceHeapEXT };
        self.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
        self.name(id, &self.module.globals[view.index()].name);
        let heap = (id, self.slot_size(samplers));
        *self.native.heaps[usize::from(samplers)].insert(heap)
    }

    pub(super) fn untyped_pointer(&mut self, storage: StorageClass) -> Id {
        self.unique_type(Op::TypeUntypedPointerKHR, &[storage as u32])
    }

    fn slot_size(&mut self, samplers: bool) -> Id {
        let (word, truth) = (self.type_id(TypeId::U32), self.type_id(TypeId::BOOL));
        if samplers {
            let sampler = self.bare_handle_type(Handle::Sampler);
            return self.declare_value(Op::ConstantSizeOfEXT, word, &[sampler]);
        }
        let (class, dimension, scalar) = (ImageClass::Sampled, Dimension::D2, ScalarType::F32);
        let image = self.bare_handle_type(Handle::Image(Image {
            class,
            dimension,
            arrayed: false,
            multisampled: false,
            scalar,
        }));
        let buffer = self.unique_type(Op::TypeBufferEXT, &[StorageClass::StorageBuffer as u32]);
        let [image, buffer] =
            [image, buffer].map(|ty| self.declare_value(Op::ConstantSizeOfEXT, word, &[ty]));
        let is_larger = self.declare_value(
            Op::SpecConstantOp,
            truth,
            &[Op::UGreaterThan as u32, image, buffer],
        );
        self.declare_value(Op::SpecConstantOp, word, &[Op::Select as u32, is_larger, image, buffer])
    }

    fn heap_array(&mut self, descriptor: Id, stride: Id) -> Id {
        if let Some(known) = self.native.arrays.iter().find(|it| it.0 == descriptor) {
            return known.1;
        }
        let array = self.declare_type(Op::TypeRuntimeArray, &[descriptor]);
        self.out
            .annotations
            .add(Op::DecorateId, &[array, Decoration::ArrayStrideIdEXT as u32, stride]);
        self.native.arrays.push((descriptor, array));
        array
    }

    /// The descriptor at `index`, or for a buffer its block. Threads may differ in it without saying so.
    pub(super) fn native_element(&mut self, view: GlobalId, index: Id) -> PointerId {
        let Variable { form, storage, coherent, volatile, .. } = self.variable(view);
        let (heap, stride) = self.native_heap(view);
        let is_buffer = storage != StorageClass::UniformConstant;
        let descriptor = match is_buffer {
            true => self.unique_type(Op::TypeBufferEXT, &[storage as u32]),
            false => self.forms.get(form).id,
        };
        let (array, pointer) = (
            self.heap_array(descriptor, stride),
            self.untyped_pointer(StorageClass::UniformConstant),
        );
        let mut id = self.compute(Op::UntypedAccessChainKHR, pointer, &[array, heap, index]);
        if is_buffer {
            id = self.buffer_behind(id, form, storage);
        }
        if coherent && !self.vulkan_memory_model {
            let error = crate::diagnostic::Diagnostic::error(
                self.span,
                "a native heap has no coherent resources",
            );
            self.report(error.help_option("it has them with", "vulkan_memory_model"));
        }
        let mut root = Pointer::root(id, form, storage);
        (root.global, root.coherent, root.volatile) = (Some(view), coherent, volatile);
        self.add_pointer(root)
    }

    fn buffer_behind(&mut self, descriptor: Id, block: FormId, storage: StorageClass) -> Id {
        self.require_for_storage(storage, block);
        let pointer = self.pointer_type(storage, self.forms.get(block).id);
        self.compute(Op::BufferPointerEXT, pointer, &[descriptor])
    }
}
