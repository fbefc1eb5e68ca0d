//! Finds what a pointer or a handle refers to.
//!
//! A pointer is three columns: an [`Object`], a [`Layout`] and an offset. The offset counts bytes in a buffer, and
//! scalars anywhere else. A handle is its global in the high half, and its index in the low one.
//!
//! Invariant: an offset that has left its array is [`OUTSIDE`] or a little more, and stays so.

use super::Bytes;
use super::faults::Kind;
use super::group::Machine;
use super::lanes::{Column, Lanes};
use super::memory::{Local, Place};
use super::registers::Operands;
use crate::MatrixOrder;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{GlobalId, Handle, Module, Op, Type, TypeId};
use crate::ops::{AddressSpace, ScalarType};

/// The bits of an address that are an offset. Those above count the buffers from 1.
pub(super) const ADDRESS_BITS: u32 = 40;
const OUTSIDE: u64 = 1 << 60;

#[derive(Clone, Copy)]
pub(super) enum Object {
    /// It reads as zeros.
    Nothing,
    Local(usize),
    Shared(usize),
    Buffer(usize),
    ReadOnly(usize),
}

impl Object {
    fn bits(self) -> u64 {
        let (tag, index) = match self {
            Self::Nothing => (0, 0),
            Self::Local(index) => (1, index),
            Self::Shared(index) => (2, index),
            Self::Buffer(index) => (3, index),
            Self::ReadOnly(index) => (4, index),
        };
        (index as u64) << 3 | tag
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u64) -> Self {
        let index = (bits >> 3) as usize;
        match bits & 7 {
            1 => Self::Local(index),
            2 => Self::Shared(index),
            3 => Self::Buffer(index),
            4 => Self::ReadOnly(index),
            _ => Self::Nothing,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// Scalar after scalar, outside buffers.
    Logical,
    Stored(MemoryId),
    /// A row of a matrix that is stored by columns, with the stride.
    Row(u32),
}

impl Layout {
    fn bits(self) -> u64 {
        match self {
            Self::Logical => 0,
            Self::Stored(memory) => u64::from(memory.0) << 2 | 1,
            Self::Row(stride) => u64::from(stride) << 2 | 2,
        }
    }

    pub(super) fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            1 => Self::Stored(MemoryId((bits >> 2) as u32)),
            2 => Self::Row((bits >> 2) as u32),
            _ => Self::Logical,
        }
    }
}

/// The scalar of a type that is no array or struct. Any other is as wide as an address.
pub(super) fn scalar_of(module: &Module, ty: TypeId) -> ScalarType {
    match module.types.get(ty) {
        Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => scalar,
        _ => ScalarType::U64,
    }
}

fn pointer(object: Lanes, layout: Layout, offset: Lanes) -> Vec<Column> {
    vec![object.into(), Column::same(layout.bits()), offset.into()]
}

/// One thread's pointer to a texel, unless that is outside its image.
pub(super) fn texel_pointer(texel: Option<Place>) -> [u64; 4] {
    let (object, offset) =
        texel.map_or((Object::Nothing, OUTSIDE), |it| (it.object, it.offset as u64));
    [object.bits(), Layout::Stored(MemoryId::PLAIN).bits(), offset, 0]
}

impl Machine<'_, '_> {
    /// The offset and the layout of a part of a composite.
    pub(super) fn part(&self, ty: TypeId, layout: Layout, index: u32) -> (u64, Layout) {
        let module = &self.kernel.module;
        let (size, plain) = (scalar_of(module, ty).size(), Layout::Stored(MemoryId::PLAIN));
        let (stride, layout) = match layout {
            Layout::Logical => return (self.kernel.start_of(ty, index) as u64, layout),
            Layout::Row(stride) => (stride, plain),
            Layout::Stored(memory) => match *module.memories.get(memory) {
                Memory::Plain => (size, plain),
                Memory::Spread { stride }
                | Memory::Matrix { stride, order: MatrixOrder::RowMajor } => (stride, plain),
                Memory::Matrix { stride, .. } => (size, Layout::Row(stride)),
                Memory::Array { stride, element } => (stride, Layout::Stored(element)),
                Memory::Struct(ref slots) => {
                    return (
                        slots[index as usize].0.into(),
                        Layout::Stored(slots[index as usize].1),
                    );
                }
            },
        };
        (u64::from(stride) * u64::from(index), layout)
    }

    pub(super) fn pointee(&self, pointer: TypeId) -> TypeId {
        match self.kernel.module.types.get(pointer) {
            Type::Pointer(ty) | Type::Handle(Handle::Buffer(ty)) => ty,
            _ => TypeId::VOID,
        }
    }

    pub(super) fn global_pointer(&mut self, id: GlobalId) -> Vec<Column> {
        let object = match self.kernel.module.globals[id.index()].space {
            AddressSpace::Private | AddressSpace::Input => Object::Local(id.index()),
            AddressSpace::Workgroup => Object::Shared(id.index()),
            _ => return self.contents(&Column::same(u64::from(id.0) << 32), false, &[0]),
        };
        pointer(Lanes::Same(object.bits()), Layout::Logical, Lanes::Same(0))
    }

    /// An instruction that gives a pointer or a handle, or measures what one refers to.
    pub(super) fn locate(
        &mut self,
        op: Op,
        [first, result]: [TypeId; 2],
        values: &Operands,
        threads: &[usize],
    ) -> Vec<Column> {
        match op {
            Op::Variable => {
                let columns =
                    vec![self.undefined(self.site); self.kernel.width(self.pointee(result))];
                self.locals.push(Local { columns, owners: threads.len() });
                pointer(
                    Lanes::Same(Object::Local(self.locals.len() - 1).bits()),
                    Layout::Logical,
                    Lanes::Same(0),
                )
            }
            Op::Access => self.access(self.pointee(first), values[0], &values[1][0], threads),
            Op::Resource(global) => self.resource(global, values),
            Op::Dereference(memory, alignment) => {
                self.dereference((memory, alignment), values[0], threads)
            }
            Op::BufferLength => vec![self.length(self.pointee(first), &values[0][0], threads)],
            _ => self.contents(&values[0][0], op == Op::Counter, threads),
        }
    }

    fn access(
        &mut self,
        ty: TypeId,
        base: &[Column],
        index: &Column,
        threads: &[usize],
    ) -> Vec<Column> {
        let (types, outer) =
            (&self.kernel.module.types, Layout::from_bits(base[1].bits.at(threads[0])));
        let length = types.part_count(ty).map_or(u64::from(u32::MAX), u64::from);
        let is_inside = match outer {
            Layout::Logical => self.check_index(index, length, threads),
            _ => {
                self.require_set(index, threads, "indexes with");
                false
            }
        };
        let is_member = matches!(types.get(ty), Type::Struct(_));
        let (step, layout) =
            self.part(ty, outer, if is_member { index.bits.at(0) as u32 } else { 1 });
        let offset = match is_member {
            true => base[2].bits.map(|start| OUTSIDE.min(start.saturating_add(step))),
            // Both factors fit 32 bits.
            false if is_inside => base[2].bits.zip(&index.bits, |start, index| {
                start.wrapping_add(u64::from(index as u32) * u64::from(step as u32))
            }),
            false => base[2].bits.zip(&index.bits, |start, index| {
                if index < length {
                    OUTSIDE.min(start.saturating_add(index.wrapping_mul(step)))
                } else {
                    OUTSIDE
                }
            }),
        };
        // A part of an element at the end of a buffer is no element.
        let whole = |offset: u64, object| {
            if offset.saturating_add(step) <= self.size_of(object) { offset } else { OUTSIDE }
        };
        let offset =
            if types.part_count(ty).is_none() { offset.zip(&base[0].bits, whole) } else { offset };
        pointer(base[0].bits.clone(), layout, offset)
    }

    fn resource(&self, global: GlobalId, indices: &Operands) -> Vec<Column> {
        let (module, first) = (&self.kernel.module, Column::same(u64::from(global.0) << 32));
        let mut ty = module.globals[global.index()].ty;
        let whole = if indices.is_empty() { self.kernel.width(ty) } else { 1 };
        let mut handles = self.descriptors(&first, &Column::same(0), whole);
        for index in indices {
            ty = module.types.part(ty, 0);
            handles = self.descriptors(&handles[0], &index[0], self.kernel.width(ty));
        }
        handles
    }

    fn dereference(
        &mut self,
        (memory, alignment): (MemoryId, u32),
        address: &[Column],
        threads: &[usize],
    ) -> Vec<Column> {
        address
            .iter()
            .for_each(|part| self.require_set(part, threads, "follows an address that is"));
        let address = match address {
            [low, high] => low.bits.zip(&high.bits, |low, high| high << 32 | low),
            _ => address[0].bits.clone(),
        };
        let count = self.buffers.len();
        let buffer = |address: u64| {
            ((address >> ADDRESS_BITS) as usize).checked_sub(1).filter(|&it| it < count)
        };
        for &thread in threads.iter().filter(|&&thread| buffer(address.at(thread)).is_none()) {
            self.report(Kind::Unbound, |it| {
                let (thread, address) = (it.thread_name(it.group, thread), address.at(thread));
                it.fault(format!(
                    "{thread} follows the address {address:#x}, which is in no buffer"
                ))
            });
        }
        for &thread in
            threads.iter().filter(|&&it| address.at(it) % u64::from(alignment.max(1)) != 0)
        {
            self.report(Kind::Misaligned, |it| {
                let (thread, address) = (it.thread_name(it.group, thread), address.at(thread));
                it.fault(format!("{thread} follows the address {address:#x}, which is not aligned to {alignment} bytes"))
            });
        }
        let object = address
            .map(|address| buffer(address).map_or(Object::Nothing, |it| self.object(it)).bits());
        pointer(
            object,
            Layout::Stored(memory),
            address.map(|address| address & ((1 << ADDRESS_BITS) - 1)),
        )
    }

    fn contents(&mut self, handle: &Column, is_counter: bool, threads: &[usize]) -> Vec<Column> {
        self.require_set(handle, threads, "chooses a buffer by");
        let global = self.kernel.module.globals.get((handle.bits.at(threads[0]) >> 32) as usize);
        let memory =
            global.and_then(|it| it.memory).filter(|_| !is_counter).unwrap_or(MemoryId::PLAIN);
        let object = match handle.bits {
            Lanes::Same(handle) => Lanes::Same(self.bound_to(handle, is_counter).bits()),
            _ => {
                Column::gather(threads, self.count, |thread| {
                    self.bound_to(handle.bits.at(thread), is_counter).bits().into()
                })
                .bits
            }
        };
        pointer(object, Layout::Stored(memory), Lanes::Same(0))
    }

    /// As a [`Buffer`](super::Buffer) has it.
    pub(super) fn name_of(&self, handle: u64, is_counter: bool) -> String {
        let module = &self.kernel.module;
        let Some(global) = module.globals.get((handle >> 32) as usize) else {
            return String::new();
        };
        let is_array = global.space != AddressSpace::PushConstant
            && matches!(module.types.get(global.ty), Type::Array(..));
        let index = if is_array { format!("[{}]", handle as u32) } else { String::new() };
        format!("{}{index}{}", global.name, if is_counter { ".counter" } else { "" })
    }

    fn object(&self, buffer: usize) -> Object {
        match self.buffers[buffer].bytes {
            Bytes::Fixed(_) => Object::ReadOnly(buffer),
            Bytes::Writable(_) => Object::Buffer(buffer),
        }
    }

    pub(super) fn bound_to(&mut self, handle: u64, is_counter: bool) -> Object {
        if let Some(&known) = self.bound.get(&(handle, is_counter)) {
            return known;
        }
        let name = self.name_of(handle, is_counter);
        let object = match self.buffers.iter().position(|it| it.name == name) {
            Some(buffer) => self.object(buffer),
            // A safe shader may index past its descriptors.
            None if self.kernel.is_safe && name.contains('[') => Object::Nothing,
            None => {
                self.report(Kind::Unbound, |it| {
                    it.fault(format!("nothing was given for `{name}`"))
                });
                Object::Nothing
            }
        };
        *self.bound.entry((handle, is_counter)).or_insert(object)
    }

    /// The elements of the unbounded array `ty` that each thread's buffer holds.
    fn length(&mut self, ty: TypeId, handle: &Column, threads: &[usize]) -> Column {
        let contents = self.contents(handle, false, threads);
        let stride = self.part(ty, Layout::from_bits(contents[1].bits.at(0)), 1).0.max(1);
        contents[0].bits.map(|object| self.size_of(object) / stride).into()
    }

    /// The bytes of a buffer.
    fn size_of(&self, object: u64) -> u64 {
        match Object::from_bits(object) {
            Object::Buffer(index) | Object::ReadOnly(index) => {
                self.buffers[index].bytes.len() as u64
            }
            _ => 0,
        }
    }
}
