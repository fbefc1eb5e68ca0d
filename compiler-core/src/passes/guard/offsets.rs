//! Which bytes of a buffer an access touches.
//!
//! Invariant: an extent ends at the last byte of data, so padding at the end does not count.

use super::bounds::Step;
use crate::MatrixOrder;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{Builder, Module, Type, TypeId, Value};
use crate::ops::{Binary, ScalarType};

/// The size of a type's scalars. An address counts as one.
fn scalar_size(module: &Module, ty: TypeId) -> u32 {
    match module.types.get(ty) {
        Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => scalar.size(),
        _ => 8,
    }
}

/// The distance between the parts of what is not a struct, and the layout of each.
fn spacing(module: &mut Module, ty: TypeId, memory: MemoryId) -> (u32, MemoryId) {
    let size = scalar_size(module, ty);
    match *module.memories.get(memory) {
        Memory::Plain | Memory::Struct(_) => (size, MemoryId::PLAIN),
        Memory::Spread { stride } | Memory::Matrix { stride, order: MatrixOrder::RowMajor } => {
            (stride, MemoryId::PLAIN)
        }
        Memory::Matrix { stride, .. } => (size, module.memories.intern(Memory::Spread { stride })),
        Memory::Array { stride, element } => (stride, element),
    }
}

/// The offset that `steps` lead to, and the layout of what is there.
pub(super) fn offset(b: &mut Builder, mut memory: MemoryId, steps: &[Step]) -> (Value, MemoryId) {
    let mut total = b.u32(0);
    for step in steps {
        let distance;
        if let Memory::Struct(slots) = b.module.memories.get(memory) {
            let (offset, inner) = slots[b.as_scalar(step.index).unwrap_or(0) as usize];
            (distance, memory) = (b.u32(offset), inner);
        } else {
            let (stride, inner) = spacing(b.module, step.ty, memory);
            let index = b.convert(step.index, ScalarType::U32);
            (distance, memory) = (b.with_number(Binary::Mul, index, stride.into()), inner);
        }
        total = b.binary(Binary::Add, total, distance);
    }
    (total, memory)
}

/// The bytes from the start of a value to its end.
pub(super) fn extent(module: &mut Module, ty: TypeId, memory: MemoryId) -> u32 {
    if let Memory::Struct(slots) = module.memories.get(memory).clone() {
        let ends = (0..).zip(slots).map(|(slot, (offset, inner))| {
            offset.saturating_add(extent(module, module.types.part(ty, slot), inner))
        });
        return ends.max().unwrap_or(0);
    }
    let Some(count) = module.types.part_count(ty) else { return scalar_size(module, ty) };
    let (stride, inner) = spacing(module, ty, memory);
    let last = stride.saturating_mul(count.saturating_sub(1));
    last.saturating_add(extent(module, module.types.part(ty, 0), inner))
}
