//! Compares layouts with the one that WGSL gives a type, which is all that survives naga.
//!
//! Invariant: an answer of yes holds on every back end of wgpu.

use crate::MatrixOrder;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{Module, Type, TypeId};
use crate::ops::{AddressSpace, ScalarType};

const REGISTER: u32 = 16;

/// The size and alignment of `ty` in WGSL, if it has the layout `memory` there.
pub(super) fn in_wgsl(
    module: &Module,
    ty: TypeId,
    memory: MemoryId,
    space: AddressSpace,
) -> Option<(u32, u32)> {
    let is_uniform = space == AddressSpace::Uniform;
    let repeated = |part, memory, stride: u32, count: u32| {
        let (size, alignment) = in_wgsl(module, part, memory, space)?;
        let fits = stride == size.next_multiple_of(alignment)
            && (!is_uniform || stride.is_multiple_of(REGISTER));
        fits.then_some((stride.checked_mul(count)?, alignment))
    };
    let has_arrays = space != AddressSpace::PushConstant;
    match (module.types.get(ty), module.memories.get(memory)) {
        _ if matches!(
            module.types.get(ty),
            Type::Scalar(ScalarType::I16 | ScalarType::U16)
                | Type::Vector(ScalarType::I16 | ScalarType::U16, _)
        ) =>
        {
            None
        }
        (Type::Scalar(scalar), _) => Some((scalar.size(), scalar.size())),
        (Type::Vector(scalar, count), Memory::Plain) => Some((
            scalar.size() * u32::from(count),
            scalar.size() * u32::from(count).next_power_of_two(),
        )),
        // The other order needs the decoration `RowMajor`.
        (
            Type::Matrix(scalar, rows, columns),
            &Memory::Matrix { stride, order: MatrixOrder::RowMajor },
        ) if scalar.is_float() || has_arrays => {
            repeated(TypeId::vector(scalar, columns), MemoryId::PLAIN, stride, rows.into())
        }
        (Type::Array(part, length), &Memory::Array { stride, element }) if has_arrays => {
            repeated(part, element, stride, length.unwrap_or(1))
        }
        (Type::Struct(_), Memory::Struct(slots)) if !slots.is_empty() => {
            struct_in_wgsl(module, ty, slots, space)
        }
        _ => None,
    }
}

fn struct_in_wgsl(
    module: &Module,
    ty: TypeId,
    slots: &[(u32, MemoryId)],
    space: AddressSpace,
) -> Option<(u32, u32)> {
    let (mut end, mut widest) = (0u32, 1);
    for (index, &(offset, memory)) in (0..).zip(slots) {
        let member = module.types.part(ty, index);
        let (size, alignment) = in_wgsl(module, member, memory, space)?;
        let needs_registers = space == AddressSpace::Uniform && member.lanes().is_none();
        if offset != end.checked_next_multiple_of(alignment)?
            || (needs_registers && (offset | size) % REGISTER != 0)
        {
            return None;
        }
        (end, widest) = (offset.checked_add(size)?, widest.max(alignment));
    }
    Some((end.checked_next_multiple_of(widest)?, widest))
}

/// The offset after the last byte of `ty`.
pub(super) fn end_of(module: &Module, ty: TypeId, memory: MemoryId) -> u32 {
    let run = |count: u32, stride: u32, last: u32| stride * count.saturating_sub(1) + last;
    match (module.types.get(ty), module.memories.get(memory)) {
        (Type::Vector(scalar, count), &Memory::Spread { stride }) => {
            run(count.into(), stride, scalar.size())
        }
        (Type::Matrix(scalar, rows, columns), &Memory::Matrix { stride, order }) => {
            let (runs, length) =
                if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
            run(runs.into(), stride, scalar.size() * u32::from(length))
        }
        (Type::Array(part, length), &Memory::Array { stride, element }) => {
            run(length.unwrap_or(1), stride, end_of(module, part, element))
        }
        (_, Memory::Struct(slots)) => {
            let ends = (0..)
                .zip(slots)
                .map(|(index, slot)| slot.0 + end_of(module, module.types.part(ty, index), slot.1));
            ends.max().unwrap_or(0)
        }
        _ => ty.lanes().map_or(0, |(scalar, count)| scalar.size() * u32::from(count)),
    }
}

/// A layout for what has none, in which no two vectors share a word, and its size.
pub(super) fn invent(module: &mut Module, ty: TypeId) -> (MemoryId, u32) {
    let (memory, size) = match module.types.get(ty) {
        Type::Matrix(_, rows, _) => {
            let stride = invent(module, module.types.part(ty, 0)).1;
            (Memory::Matrix { stride, order: MatrixOrder::RowMajor }, stride * u32::from(rows))
        }
        Type::Array(part, length) => {
            let (element, stride) = invent(module, part);
            (Memory::Array { stride, element }, stride.saturating_mul(length.unwrap_or(1)))
        }
        Type::Struct(_) => {
            let (mut slots, mut end) = (Vec::new(), 0u32);
            for index in 0..module.types.part_count(ty).unwrap_or(0) {
                let (memory, size) = invent(module, module.types.part(ty, index));
                slots.push((end, memory));
                end = end.saturating_add(size);
            }
            (Memory::Struct(slots), end)
        }
        _ => (Memory::Plain, end_of(module, ty, MemoryId::PLAIN).next_multiple_of(4)),
    };
    (module.memories.intern(memory), size)
}
