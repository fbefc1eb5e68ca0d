//! SPIR-V types. An IR type has a logical form, and one more for each layout it is stored in.
//!
//! Invariant: only laid-out forms have offsets and strides, none of them holds a `bool`, and a type
//! that SPIR-V wants unique is declared once.

use super::{Id, Writer};
use crate::Capability;
use crate::MatrixOrder;
use crate::handle::handles;
use crate::hash::HashMap;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{SpirvOperand, SpirvType, Type, TypeId};
use crate::ops::ScalarType;
use spirv::{Decoration, Op, StorageClass};

handles! {
    FormId;
}

#[derive(Clone, Copy)]
pub(super) struct Form {
    pub id: Id,
    /// The IR type that it stands for.
    pub ty: TypeId,
    pub shape: Shape,
    pub holds: Holds,
    /// The size of its widest scalar, which is the least alignment that an access may claim.
    pub scalar_size: u32,
    /// The members and elements in it at any depth, counting a vector or matrix as one.
    pub weight: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Leaf,
    /// A vector, matrix or array, whose parts lie at multiples of `stride`.
    Repeated {
        part: FormId,
        stride: u32,
    },
    /// A matrix that is not of floats, stored as an array of its columns.
    Columns {
        column: FormId,
        stride: u32,
    },
    /// Its members start there in `Forms::members`.
    Struct(u32),
}

/// What is found anywhere inside a form, as a set.
#[derive(Clone, Copy, Default)]
pub(super) struct Holds(u8);

impl Holds {
    /// A part that is not a plain copy of the logical one, such as a `bool` stored as a `uint`.
    pub(super) const RESHAPED: Self = Self(1);
    pub(super) const SIXTEEN_BITS: Self = Self(2);
    pub(super) const ADDRESS: Self = Self(4);
    pub(super) const HANDLE: Self = Self(8);
    /// A `bool` that is stored as a `uint`.
    pub(super) const BOOL: Self = Self(16);

    #[inline(always)]
    pub(super) const fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    pub(super) const fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }
}

/// What a laid-out type is used as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Part,
    /// A part that ends with a matrix, in the padding of whose last row the next member starts.
    /// Only Direct3D's registers do this, and SPIR-V allows it only after an array.
    Crowded,
    /// All that a buffer holds. What is not a struct is wrapped in one.
    Block {
        decoration: Decoration,
        read_only: bool,
    },
}

impl Role {
    pub(super) const BLOCK: Self = Self::Block { decoration: Decoration::Block, read_only: false };
}

#[derive(Default)]
pub(super) struct Forms {
    list: Vec<Form>,
    /// The form and offset of each member of each struct.
    members: Vec<(FormId, u32)>,
    logical: Vec<Option<FormId>>,
    laid_out: HashMap<(TypeId, MemoryId, Role), FormId>,
    /// The types that are found by their opcode and operands.
    unique: HashMap<Vec<u32>, Id>,
    pointers: HashMap<(u32, Id), Id>,
    /// Address types that are declared forward, with the type that each points to.
    pending_addresses: Vec<(Id, TypeId)>,
}

impl Forms {
    #[inline(always)]
    pub(super) fn get(&self, id: FormId) -> Form {
        self.list[id.index()]
    }

    /// The form of a part, and a number that its offset is a multiple of.
    pub(super) fn part(&self, id: FormId, index: u32) -> (FormId, u32) {
        match self.get(id).shape {
            Shape::Leaf => (id, 0),
            Shape::Repeated { part, stride } | Shape::Columns { column: part, stride } => {
                (part, stride)
            }
            Shape::Struct(first) => self.members[(first + index) as usize],
        }
    }

    pub(super) fn is_declared(&self, ty: TypeId) -> bool {
        self.logical.get(ty.index()).is_some_and(Option::is_some)
    }

    pub(super) fn is_logical(&self, id: FormId) -> bool {
        self.logical.get(self.get(id).ty.index()) == Some(&Some(id))
    }

    fn add(&mut self, form: Form) -> FormId {
        self.list.push(form);
        FormId::new(self.list.len() - 1)
    }

    pub(super) fn leaf(&mut self, id: Id, ty: TypeId, holds: Holds, scalar_size: u32) -> FormId {
        self.add(Form { id, ty, shape: Shape::Leaf, holds, scalar_size, weight: 1 })
    }

    pub(super) fn repeated(&mut self, id: Id, ty: TypeId, part: FormId, stride: u32) -> FormId {
        self.add(Form { id, ty, shape: Shape::Repeated { part, stride }, ..self.get(part) })
    }

    /// Adds a struct, whose shape is yet to be filled in.
    pub(super) fn structure(&mut self, whole: Form, members: &[(FormId, u32)]) -> FormId {
        let shape = Shape::Struct(self.members.len() as u32);
        self.members.extend_from_slice(members);
        self.add(Form { shape, ..whole })
    }

    fn mark_reshaped(&mut self, id: FormId) -> FormId {
        let form = &mut self.list[id.index()];
        form.holds = form.holds.with(Holds::RESHAPED);
        id
    }
}

impl Writer<'_> {
    /// The id of the logical form of `ty`.
    #[inline]
    pub(super) fn type_id(&mut self, ty: TypeId) -> Id {
        let form = self.logical(ty);
        self.forms.list[form.index()].id
    }

    #[inline]
    pub(super) fn logical(&mut self, ty: TypeId) -> FormId {
        if ty.index() >= self.forms.logical.len() {
            self.forms.logical.resize(ty.index() + 64, None);
        }
        if let Some(form) = self.forms.logical[ty.index()] {
            return form;
        }
        let form = self.declare_logical(ty);
        self.forms.logical[ty.index()] = Some(form);
        form
    }

    fn declare_logical(&mut self, ty: TypeId) -> FormId {
        let types = &self.module.types;
        let (id, holds) = match types.get(ty) {
            Type::Scalar(scalar) => return self.declare_scalar(scalar),
            Type::Vector(scalar, count) => {
                let part = self.logical(TypeId::scalar(scalar));
                let id = self.unique_type(Op::TypeVector, &[self.forms.get(part).id, count.into()]);
                return self.forms.repeated(id, ty, part, scalar.size());
            }
            Type::Matrix(scalar, rows, columns) if scalar.is_float() => {
                let part = self.logical(TypeId::vector(scalar, columns));
                let id = self.unique_type(Op::TypeMatrix, &[self.forms.get(part).id, rows.into()]);
                return self.forms.repeated(id, ty, part, scalar.size());
            }
            Type::Matrix(..) | Type::Array(..) => {
                let part = self.logical(types.part(ty, 0));
                return self.declare_array(ty, part, types.part_count(ty), None);
            }
            Type::Struct(definition) => {
                return self.declare_struct(ty, definition, None, Role::Part);
            }
            Type::Address(pointee) => return self.declare_address(ty, pointee),
            Type::Void => (self.unique_type(Op::TypeVoid, &[]), Holds::default()),
            Type::Handle(handle) => (self.bare_handle_type(handle), Holds::HANDLE),
            Type::RayQuery => {
                self.require(Capability::RayQueryKHR);
                (self.unique_type(Op::TypeRayQueryKHR, &[]), Holds::default())
            }
            Type::Spirv(id) => (self.inline_type(&types.spirv[id.index()]), Holds::default()),
            Type::Pointer(_) => {
                (self.fail("cannot tell which variable this refers to"), Holds::default())
            }
        };
        self.forms.leaf(id, ty, holds, 1)
    }

    fn declare_scalar(&mut self, scalar: ScalarType) -> FormId {
        let bits = scalar.size() * 8;
        let id = match scalar {
            ScalarType::Bool => self.unique_type(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.unique_type(Op::TypeFloat, &[bits]),
            _ => self.unique_type(Op::TypeInt, &[bits, scalar.is_signed().into()]),
        };
        let holds = if bits == 16 { Holds::SIXTEEN_BITS } else { Holds::default() };
        self.forms.leaf(id, TypeId::scalar(scalar), holds, scalar.size())
    }

    pub(super) fn unique_type(&mut self, op: Op, operands: &[u32]) -> Id {
        self.unique_type_by_number(op as u32, operands)
    }

    fn unique_type_by_number(&mut self, opcode: u32, operands: &[u32]) -> Id {
        let key = [&[opcode], operands].concat();
        if let Some(&id) = self.forms.unique.get(&key) {
            return id;
        }
        self.require_for_type(opcode, operands);
        let id = self.fresh();
        self.out.declarations.add_joined(opcode, &[id], operands);
        self.forms.unique.insert(key, id);
        id
    }

    fn inline_type(&mut self, definition: &SpirvType) -> Id {
        let mut operands = Vec::new();
        for &operand in &definition.operands {
            operands.push(match operand {
                SpirvOperand::Type(ty) => self.type_id(ty),
                SpirvOperand::Value(value) => self.constant(value),
            });
        }
        match operands[..] {
            [storage, pointee] if definition.opcode == Op::TypePointer as u32 => {
                self.pointer_type_by_number(storage, pointee)
            }
            _ => self.unique_type_by_number(definition.opcode, &operands),
        }
    }

    pub(super) fn pointer_type(&mut self, storage: StorageClass, pointee: Id) -> Id {
        self.pointer_type_by_number(storage as u32, pointee)
    }

    fn pointer_type_by_number(&mut self, storage: u32, pointee: Id) -> Id {
        if let Some(&id) = self.forms.pointers.get(&(storage, pointee)) {
            return id;
        }
        let id = self.declare_type(Op::TypePointer, &[storage, pointee]);
        self.forms.pointers.insert((storage, pointee), id);
        id
    }

    pub(super) fn declare_array(
        &mut self,
        ty: TypeId,
        part: FormId,
        length: Option<u32>,
        stride: Option<u32>,
    ) -> FormId {
        let element = self.forms.get(part).id;
        let id = match length {
            Some(0) => self.fail("SPIR-V has no arrays of length zero"),
            Some(length) => {
                let length = self.u32(length);
                self.declare_type(Op::TypeArray, &[element, length])
            }
            None => self.declare_type(Op::TypeRuntimeArray, &[element]),
        };
        if let Some(stride) = stride {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        let form = self.forms.repeated(id, ty, part, stride.unwrap_or(0));
        let weight = &mut self.forms.list[form.index()].weight;
        *weight = weight.saturating_mul(length.unwrap_or(1));
        form
    }

    /// An address may point to a struct that holds it, so its type is defined afterwards.
    fn declare_address(&mut self, ty: TypeId, pointee: TypeId) -> FormId {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let id = self.fresh();
        let storage = StorageClass::PhysicalStorageBuffer as u32;
        self.out.declarations.add(Op::TypeForwardPointer, &[id, storage]);
        self.forms.pending_addresses.push((id, pointee));
        self.forms.leaf(id, ty, Holds::ADDRESS, 8)
    }

    /// Defines the address types that were declared forward. No type may be half declared.
    pub(super) fn define_addresses(&mut self) {
        while let Some((id, pointee)) = self.forms.pending_addresses.pop() {
            let layout = self.module.address_layouts.iter().find(|layout| layout.0 == pointee);
            let block = match layout {
                Some(&(_, memory)) => {
                    let form = self.laid_out(pointee, memory, Role::BLOCK);
                    self.forms.get(form).id
                }
                None => self.declare_type(Op::TypeStruct, &[]),
            };
            let storage = StorageClass::PhysicalStorageBuffer as u32;
            self.out.declarations.add(Op::TypePointer, &[id, storage, block]);
            self.forms.pointers.entry((storage, block)).or_insert(id);
        }
    }

    pub(super) fn laid_out(&mut self, ty: TypeId, memory: MemoryId, role: Role) -> FormId {
        if let Some(&form) = self.forms.laid_out.get(&(ty, memory, role)) {
            return form;
        }
        let form = match (self.module.types.get(ty), self.module.memories.get(memory)) {
            (Type::Struct(definition), Memory::Struct(slots)) => {
                self.declare_struct(ty, definition, Some(slots), role)
            }
            _ if matches!(role, Role::Block { .. }) => self.declare_wrapper(ty, memory, role),
            (Type::Array(element, length), &Memory::Array { stride, element: inner }) => {
                let part = self.laid_out(element, inner, role);
                self.declare_array(ty, part, length, Some(stride))
            }
            (Type::Vector(scalar, count), &Memory::Spread { stride }) => {
                let part = self.stored_lanes(TypeId::scalar(scalar));
                let form = self.declare_array(ty, part, Some(count.into()), Some(stride));
                self.forms.mark_reshaped(form)
            }
            (Type::Matrix(scalar, rows, columns), &Memory::Matrix { stride, order })
                if !scalar.is_float() =>
            {
                self.declare_integer_matrix(ty, (scalar, rows, columns), stride, order)
            }
            (Type::Matrix(scalar, rows, columns), &Memory::Matrix { stride, .. })
                if role == Role::Crowded =>
            {
                let row = self.logical(TypeId::vector(scalar, columns));
                let form = self.declare_array(ty, row, Some(rows.into()), Some(stride));
                self.forms.mark_reshaped(form)
            }
            _ => self.stored_lanes(ty),
        };
        self.forms.laid_out.insert((ty, memory, role), form);
        form
    }

    /// The form in memory of a type without offsets of its own: `bool`s become `uint`s.
    fn stored_lanes(&mut self, ty: TypeId) -> FormId {
        let Some((ScalarType::Bool, count)) = ty.lanes() else { return self.logical(ty) };
        let id = self.type_id(TypeId::vector(ScalarType::U32, count));
        if count == 1 {
            return self.forms.leaf(id, ty, Holds::RESHAPED.with(Holds::BOOL), 4);
        }
        let part = self.stored_lanes(TypeId::BOOL);
        self.forms.repeated(id, ty, part, 4)
    }

    fn declare_integer_matrix(
        &mut self,
        ty: TypeId,
        (scalar, rows, columns): (ScalarType, u8, u8),
        stride: u32,
        order: MatrixOrder,
    ) -> FormId {
        if order == MatrixOrder::RowMajor {
            let row = self.stored_lanes(TypeId::vector(scalar, columns));
            return self.declare_array(ty, row, Some(rows.into()), Some(stride));
        }
        let column = self.stored_lanes(TypeId::vector(scalar, rows));
        let form = self.declare_array(ty, column, Some(columns.into()), Some(stride));
        self.forms.list[form.index()].shape = Shape::Columns { column, stride };
        self.forms.mark_reshaped(form)
    }
}
