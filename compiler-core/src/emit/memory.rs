//! Loads, stores and atomic operations.
//!
//! Invariant: under the Vulkan memory model each access says what `Coherent` and `Volatile` would.

use super::forms::{FormId, Holds, Shape};
use super::function::{Cached, Slot};
use super::pointers::{Pointer, PointerId};
use super::{Id, Writer};
use crate::Capability;
use crate::ir::{Atomic, Inst, Type, TypeId, Value};
use crate::ops::ScalarType;
use spirv::{MemoryAccess, Op, Scope, StorageClass};

/// A value of more parts than this changes its form in loops, not part by part.
const UNROLLED_PARTS: u32 = 256;

/// The memory operands of a load or store.
#[derive(Default)]
struct Operands {
    words: [u32; 3],
    count: usize,
}

impl Writer<'_> {
    pub(super) fn load(&mut self, pointer: Value) -> Slot {
        let path = self.path(pointer);
        self.load_from(path)
    }

    fn load_from(&mut self, path: PointerId) -> Slot {
        let pointer = self.pointer(path);
        if pointer.row != 0 {
            return Slot::Plain(self.load_row(path));
        }
        if self.needs_loops(pointer.form) {
            let local = self.temporary(pointer.form);
            self.copy(path, local);
            return self.load_from(local);
        }
        let address = self.pointer_id(path);
        let operands = self.memory_operands(&pointer, MemoryAccess::MAKE_POINTER_VISIBLE);
        let (ty, id) = (self.forms.get(pointer.form).id, self.fresh());
        self.code.add_joined(
            Op::Load as u32,
            &[ty, id, address],
            &operands.words[..operands.count],
        );
        self.slot_in_form(id, pointer.form)
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let path = self.path(pointer);
        let Pointer { form, row, .. } = self.pointer(path);
        let slot = if row != 0 || self.needs_loops(form) {
            Slot::Plain(self.id(value))
        } else {
            Slot::Stored(self.value_in_form(value, form), form, Cached::default())
        };
        self.store_to(path, slot);
    }

    fn store_to(&mut self, path: PointerId, value: Slot) {
        let pointer = self.pointer(path);
        if pointer.row != 0 {
            return self.store_row(path, value);
        }
        if self.needs_loops(pointer.form) {
            let local = self.temporary(pointer.form);
            self.store_to(local, value);
            return self.copy(local, path);
        }
        let (id, address) = (self.in_form(value, pointer.form), self.pointer_id(path));
        let operands = self.memory_operands(&pointer, MemoryAccess::MAKE_POINTER_AVAILABLE);
        self.code.add_joined(Op::Store as u32, &[address, id], &operands.words[..operands.count]);
    }

    fn in_form(&mut self, value: Slot, to: FormId) -> Id {
        match value {
            Slot::Stored(id, from, _) => self.reform(id, from, to),
            Slot::Plain(id) if self.forms.is_logical(to) => id,
            Slot::Plain(id) => {
                let from = self.logical(self.forms.get(to).ty);
                self.reform(id, from, to)
            }
            _ => self.fail("this value cannot be stored"),
        }
    }

    /// The logical form of a row of the matrix at `row`, and its number of components.
    fn row_form(&mut self, row: PointerId) -> (FormId, u32) {
        let ty = self.module.types.part(self.forms.get(self.pointer(row).form).ty, 0);
        (self.logical(ty), self.lanes(ty).1.into())
    }

    fn load_row(&mut self, row: PointerId) -> Id {
        let (form, count) = self.row_form(row);
        let mut lanes = Vec::new();
        for index in 0..count {
            let lane = self.member(row, index);
            let lane = self.load_from(lane);
            lanes.push(self.in_form(lane, self.forms.part(form, index).0));
        }
        self.compute(Op::CompositeConstruct, self.forms.get(form).id, &lanes)
    }

    fn store_row(&mut self, row: PointerId, value: Slot) {
        let (form, count) = self.row_form(row);
        let (id, ty) = (self.in_form(value, form), self.forms.get(self.forms.part(form, 0).0).id);
        for index in 0..count {
            let lane = self.compute(Op::CompositeExtract, ty, &[id, index]);
            let place = self.member(row, index);
            self.store_to(place, Slot::Plain(lane));
        }
    }

    /// Whether turning a value of this form into the logical one would take too much code.
    #[inline]
    fn needs_loops(&self, id: FormId) -> bool {
        let form = self.forms.get(id);
        form.weight > UNROLLED_PARTS
            && !self.forms.is_logical(id)
            && (form.holds.has(Holds::RESHAPED) || self.version < (1, 4))
    }

    /// A new variable for the type of `form`, in its logical form.
    fn temporary(&mut self, form: FormId) -> PointerId {
        let form = self.logical(self.forms.get(form).ty);
        let variable = self.declare_local(form, None);
        let pointer = Pointer::root(variable, form, StorageClass::Function);
        self.add_pointer(pointer)
    }

    /// Copies between two forms of one type, with a loop for each long array.
    fn copy(&mut self, from: PointerId, to: PointerId) {
        let (source, target) = (self.pointer(from).form, self.pointer(to).form);
        if !self.needs_loops(source) && !self.needs_loops(target) {
            let value = self.load_from(from);
            return self.store_to(to, value);
        }
        if self.is_hopeless() {
            return;
        }
        let form = self.forms.get(source);
        let Some(count) = self.module.types.part_count(form.ty) else {
            self.fail("an array without a length cannot be copied");
            return;
        };
        if let Shape::Struct(_) = form.shape {
            for index in 0..count {
                let (from, to) = (self.member(from, index), self.member(to, index));
                self.copy(from, to);
            }
        } else {
            self.copy_elements(from, to, count);
        }
    }

    fn copy_elements(&mut self, from: PointerId, to: PointerId, count: u32) {
        let (word, truth) = (self.type_id(TypeId::U32), self.type_id(TypeId::BOOL));
        let (zero, one, count) = (self.u32(0), self.u32(1), self.u32(count));
        let [header, body, step, merge, next] = [(); 5].map(|()| self.fresh());
        self.close_header();
        let before = self.function.label;
        self.terminate(Op::Branch, &[header]);
        self.start_block(header);
        let index = self.compute(Op::Phi, word, &[zero, before, next, step]);
        let more = self.compute(Op::ULessThan, truth, &[index, count]);
        self.code.add(Op::LoopMerge, &[merge, step, 0]);
        self.terminate(Op::BranchConditional, &[more, body, merge]);
        self.start_block(body);
        let (from, to) = (self.part(from, index, 0), self.part(to, index, 0));
        self.copy(from, to);
        self.terminate(Op::Branch, &[step]);
        self.start_block(step);
        self.code.add(Op::IAdd, &[word, next, index, one]);
        self.terminate(Op::Branch, &[header]);
        self.start_block(merge);
    }

    /// `publish` is how a coherent access makes itself known to other threads.
    fn memory_operands(&mut self, pointer: &Pointer, publish: MemoryAccess) -> Operands {
        let mut operands = Operands::default();
        if pointer.alignment == 0 && !self.vulkan_memory_model && !pointer.volatile {
            return operands;
        }
        let mut mask = MemoryAccess::empty();
        let is_decorated = !self.vulkan_memory_model && pointer.storage != StorageClass::Workgroup;
        mask.set(MemoryAccess::VOLATILE, pointer.volatile && !is_decorated);
        let mut push = |word| {
            operands.count += 1;
            operands.words[operands.count] = word;
        };
        if pointer.alignment != 0 {
            mask |= MemoryAccess::ALIGNED;
            push(pointer.alignment.max(self.forms.get(pointer.form).scalar_size));
        }
        if self.vulkan_memory_model
            && let Some(scope) = self.sharing_scope(pointer)
        {
            mask |= publish | MemoryAccess::NON_PRIVATE_POINTER;
            push(self.u32(scope as u32));
        }
        operands.words[0] = mask.bits();
        operands.count += usize::from(!mask.is_empty());
        operands
    }

    /// The threads that can see a write here after a barrier, by HLSL's rules.
    pub(super) fn sharing_scope(&self, pointer: &Pointer) -> Option<Scope> {
        let global = pointer.global.map(|id| &self.module.globals[id.index()]);
        let storage = global.map_or(pointer.storage, |global| global.space.to_spirv());
        let read_only = global.is_some_and(|global| global.has(crate::ir::Decoration::ReadOnly));

        match storage {
            StorageClass::Workgroup => Some(Scope::Workgroup),
            StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::UniformConstant => {
                if pointer.coherent {
                    Some(Scope::QueueFamily)
                } else {
                    (self.stage.has_groups() && !read_only).then_some(Scope::Workgroup)
                }
            }
            _ => None,
        }
    }

    /// The scope that HLSL calls the device.
    pub(super) fn device_scope(&self) -> Scope {
        if self.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }

    pub(super) fn atomic(&mut self, op: Atomic, inst: &Inst, arguments: &[Value]) -> Id {
        let Type::Scalar(scalar) = self.module.types.get(self.type_of(arguments[1])) else {
            return self.fail("an atomic operation needs a scalar");
        };
        let path = self.path(arguments[0]);
        let scope = match self.pointer(path).storage {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => Scope::Workgroup,
            _ => self.device_scope(),
        };
        let Some(instruction) = self.atomic_instruction(op, scalar) else {
            return self.fail("SPIR-V has no such atomic operation on values of this type");
        };
        let (pointer, scope, relaxed) =
            (self.pointer_id(path), self.u32(scope as u32), self.u32(0));
        let mut operands = vec![pointer, scope, relaxed];
        if op == Atomic::CompareExchange {
            operands.push(relaxed);
        }
        // A signed operation may be on unsigned memory, as in a byte-address buffer.
        let (given, held) = (TypeId::scalar(scalar), self.forms.get(self.pointer(path).form));
        if held.ty.lanes().is_none_or(|(it, count)| count != 1 || it.size() != scalar.size()) {
            return self.fail("an atomic operation needs a value as wide as the memory it changes");
        }
        for &value in &arguments[1..] {
            let id = self.id(value);
            operands.push(if held.ty == given {
                id
            } else {
                self.compute(Op::Bitcast, held.id, &[id])
            });
        }
        let old = self.compute(instruction, held.id, &operands);
        if held.ty == given { old } else { self.compute_for(inst, Op::Bitcast, &[old]) }
    }

    fn atomic_instruction(&mut self, op: Atomic, scalar: ScalarType) -> Option<Op> {
        use Capability::*;
        if scalar.is_float() {
            let min_max = [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT];
            let (instruction, by_width) = match op {
                Atomic::Exchange => return Some(Op::AtomicExchange),
                Atomic::Add => {
                    self.require_extension("SPV_EXT_shader_atomic_float_add");
                    (
                        Op::AtomicFAddEXT,
                        [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT],
                    )
                }
                Atomic::Min => (Op::AtomicFMinEXT, min_max),
                Atomic::Max => (Op::AtomicFMaxEXT, min_max),
                _ => return None,
            };
            self.require(by_width[scalar.size().trailing_zeros() as usize - 1]);
            return Some(instruction);
        }
        match scalar {
            ScalarType::I64 | ScalarType::U64 => self.require(Int64Atomics),
            ScalarType::I32 | ScalarType::U32 => {}
            _ => return None,
        }
        Some(match op {
            Atomic::Add => Op::AtomicIAdd,
            Atomic::Sub => Op::AtomicISub,
            Atomic::Min if scalar.is_signed() => Op::AtomicSMin,
            Atomic::Min => Op::AtomicUMin,
            Atomic::Max if scalar.is_signed() => Op::AtomicSMax,
            Atomic::Max => Op::AtomicUMax,
            Atomic::And => Op::AtomicAnd,
            Atomic::Or => Op::AtomicOr,
            Atomic::Xor => Op::AtomicXor,
            Atomic::Exchange => Op::AtomicExchange,
            Atomic::CompareExchange => Op::AtomicCompareExchange,
        })
    }
}
