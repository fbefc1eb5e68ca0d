//! The SPIR-V types of structs and blocks, with the offsets of their members.
//!
//! Invariant: no member starts before the end that SPIR-V gives the one before it.

use super::forms::{Form, FormId, Holds, Role, Shape};
use super::{Id, Writer};
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{StructId, Type, TypeId};
use crate::sort;
use crate::{LayoutRules, MatrixOrder};
use spirv::{Decoration, Op};

const MAX_MEMBERS: usize = 16383;

impl Writer<'_> {
    pub(super) fn declare_struct(
        &mut self,
        ty: TypeId,
        definition: StructId,
        slots: Option<&[(u32, MemoryId)]>,
        role: Role,
    ) -> FormId {
        let definition = &self.module.types.structs[definition.index()];
        self.within_limit(definition.members.len(), MAX_MEMBERS, "members in one struct");
        let mut members = Vec::with_capacity(definition.members.len());
        let roles = slots.map_or_else(Vec::new, |slots| self.member_roles(ty, slots, role));
        for (index, member) in definition.members.iter().enumerate() {
            members.push(match slots {
                Some(slots) => {
                    (self.laid_out(member.ty, slots[index].1, roles[index]), slots[index].0)
                }
                None => (self.logical(member.ty), 0),
            });
        }
        let form = self.struct_of(ty, &members, role);
        let id = self.forms.get(form).id;
        self.name(id, &definition.name);
        for (index, member) in definition.members.iter().enumerate() {
            self.name_member(id, index as u32, &member.name);
            if let Some(slots) = slots {
                self.place_member(id, index as u32, member.ty, slots[index], roles[index]);
            }
            let left_out = slots.map(|_| Decoration::Offset);
            self.apply_all(id, Some(index as u32), &member.decorations, left_out);
        }
        form
    }

    fn member_roles(&self, ty: TypeId, slots: &[(u32, MemoryId)], own: Role) -> Vec<Role> {
        let mut roles = vec![Role::Part; slots.len()];
        if self.options.layout_rules() != LayoutRules::DirectX {
            return roles;
        }
        let mut order: Vec<usize> = (0..slots.len()).collect();
        sort::by_number(&mut order, &|&index| slots[index].0.into());
        for (position, &index) in order.iter().enumerate() {
            let (offset, memory) = slots[index];
            let Some(size) = self.padded_size(self.module.types.part(ty, index as u32), memory)
            else {
                continue;
            };
            let is_crowded = match order.get(position + 1) {
                Some(&next) => slots[next].0 - offset < size,
                None => own == Role::Crowded,
            };
            if is_crowded {
                roles[index] = Role::Crowded;
            }
        }
        roles
    }

    /// The size of a type that ends with a row-major matrix, all of whose strides SPIR-V counts.
    fn padded_size(&self, ty: TypeId, memory: MemoryId) -> Option<u32> {
        let types = &self.module.types;
        let (index, offset, last) = match (types.get(ty), self.module.memories.get(memory)) {
            (
                Type::Matrix(scalar, rows, _),
                &Memory::Matrix { stride, order: MatrixOrder::RowMajor },
            ) => {
                return scalar.is_float().then_some(u32::from(rows) * stride);
            }
            (Type::Array(_, Some(length @ 1..)), &Memory::Array { stride, element }) => {
                (0, stride.saturating_mul(length - 1), element)
            }
            (_, Memory::Struct(slots)) => {
                let (index, &(offset, last)) = (0..).zip(slots).max_by_key(|(_, slot)| slot.0)?;
                (index, offset, last)
            }
            _ => return None,
        };
        Some(offset.saturating_add(self.padded_size(types.part(ty, index), last)?))
    }

    pub(super) fn declare_wrapper(&mut self, ty: TypeId, memory: MemoryId, role: Role) -> FormId {
        let content = self.laid_out(ty, memory, Role::Part);
        let form = self.struct_of(TypeId::VOID, &[(content, 0)], role);
        self.place_member(self.forms.get(form).id, 0, ty, (0, memory), Role::Part);
        form
    }

    fn struct_of(&mut self, ty: TypeId, members: &[(FormId, u32)], role: Role) -> FormId {
        let (mut holds, mut scalar_size, mut weight, mut ids) =
            (Holds::default(), 1, 1u32, Vec::new());
        for &(member, _) in members {
            let member = self.forms.get(member);
            holds = holds.with(member.holds);
            scalar_size = scalar_size.max(member.scalar_size);
            weight = weight.saturating_add(member.weight);
            ids.push(member.id);
        }
        let id = self.declare_type(Op::TypeStruct, &ids);
        if let Role::Block { decoration, read_only } = role {
            self.decorate(id, decoration, &[]);
            for member in 0..if read_only { ids.len() as u32 } else { 0 } {
                self.decorate_member(id, member, Decoration::NonWritable, &[]);
            }
        }
        self.forms
            .structure(Form { id, ty, shape: Shape::Leaf, holds, scalar_size, weight }, members)
    }

    fn place_member(
        &mut self,
        id: Id,
        member: u32,
        mut ty: TypeId,
        slot: (u32, MemoryId),
        role: Role,
    ) {
        self.decorate_member(id, member, Decoration::Offset, &[slot.0]);
        let mut memory = self.module.memories.get(slot.1);
        while let Memory::Array { element, .. } = memory {
            memory = self.module.memories.get(*element);
            ty = self.module.types.part(ty, 0);
        }
        if let (Type::Matrix(scalar, ..), &Memory::Matrix { stride, order }) =
            (self.module.types.get(ty), memory)
            && scalar.is_float()
            && role != Role::Crowded
        {
            // HLSL's rows are SPIR-V's columns.
            let major = match order {
                MatrixOrder::ColumnMajor => Decoration::RowMajor,
                MatrixOrder::RowMajor => Decoration::ColMajor,
            };
            self.decorate_member(id, member, Decoration::MatrixStride, &[stride]);
            self.decorate_member(id, member, major, &[]);
        }
    }
}
