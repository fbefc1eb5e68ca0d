//! Finds a type to which WGSL's own rules give a certain layout.
//!
//! ```text
//! struct Vertex { float3 position; bool visible; float2 uv; }     offsets 0, 12 and 16, stride 24
//! struct Vertex { position: array<f32, 3>, visible: u32, uv: vec2<f32> }
//! ```
//!
//! A `vec3` would align the struct to 16 bytes, which its stride is not. So each part gets a limit on
//! its alignment and on its size, and a struct that outgrows its room tries again with less alignment.
//! Gaps are members, because `@size` does not survive all of naga's writers.
//! Invariant: a form that is found holds on every back end of wgpu.

use crate::MatrixOrder;
use crate::hash::HashMap;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{Body, Decoration, Member, Module, Op, Struct, Type, TypeId, Value};
use crate::ops::ScalarType;
use crate::sort;
use std::rc::Rc;

const REGISTER: u32 = 16;
/// That of four doubles.
const LARGEST_ALIGNMENT: u32 = 32;
/// The most bytes in a row that are declared as padding.
const LARGEST_GAP: u32 = 128;

/// In a struct, as every implementation of WGSL allows.
const MOST_MEMBERS: usize = 1023;

/// How a value is kept in memory of another type.
pub(super) enum Form {
    Same,
    /// Unsigned integers stand for `bool`s, or for the bits of floats.
    Cast,
    /// A matrix is kept as its transpose, which has this form.
    Transposed(Rc<Form>),
    /// The parts are an array's elements, or each is the first member of one.
    Array {
        element: Rc<Form>,
        is_wrapped: bool,
    },
    Struct(Vec<Slot>),
}

/// Where a struct's member is.
#[derive(Clone)]
pub(super) enum Slot {
    /// It has no bytes.
    Absent,
    At(u32, Rc<Form>),
    /// Each component is a member, from this position on.
    Spread(u32, Rc<Form>),
}

#[derive(Clone)]
pub(super) struct Stored {
    pub form: Rc<Form>,
    pub ty: TypeId,
    size: u32,
    alignment: u32,
}

/// What WGSL demands of the address space.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Arrays, matrices and structs take whole registers.
    pub is_uniform: bool,
    /// There are no arrays, and no 16-bit numbers.
    pub is_immediate: bool,
    pub has_all_scalars: bool,
}

/// The parts of a global that are changed atomically, apart from their indices.
#[derive(Default)]
pub(super) struct Atomics {
    /// Those that are in no struct.
    pub is_whole: bool,
    pub members: Vec<(TypeId, u32)>,
}

impl Atomics {
    pub(super) fn add(&mut self, module: &Module, body: &Body, mut pointer: Value) {
        while let Some((Op::Access, &[whole, index])) = body.definition(pointer) {
            if let Type::Pointer(ty) = module.types.get(body.ty(module, whole))
                && let Type::Struct(_) = module.types.get(ty)
            {
                let member = (ty, module.as_scalar(index).unwrap_or(0) as u32);
                return self.members.extend((!self.members.contains(&member)).then_some(member));
            }
            pointer = whole;
        }
        self.is_whole = true;
    }
}

/// What a part must fit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fit {
    alignment: u32,
    room: u32,
    /// Whether a struct is padded to take all the room.
    fills: bool,
    is_atomic: bool,
}

impl Fit {
    /// For a part at a multiple of `step`.
    fn at(self, step: u32, room: u32) -> Self {
        Self {
            alignment: 1 << (step | self.alignment).trailing_zeros(),
            room,
            fills: false,
            ..self
        }
    }
}

/// A struct that is being laid out.
#[derive(Default)]
struct Members {
    list: Vec<Member>,
    end: u32,
    alignment: u32,
}

impl Members {
    /// Pads until something of this alignment would come at `offset`.
    fn pad(&mut self, offset: u32, alignment: u32) -> Option<()> {
        (offset.checked_sub(self.end)? <= LARGEST_GAP).then_some(())?;
        while self.end.next_multiple_of(alignment) < offset {
            self.list.push(Member {
                name: "padding".to_owned(),
                ty: TypeId::U32,
                decorations: Vec::new(),
            });
            (self.end, self.alignment) = (self.end.next_multiple_of(4) + 4, self.alignment.max(4));
        }
        (self.end.next_multiple_of(alignment) == offset).then_some(())
    }

    /// Gives the member's position.
    fn add(&mut self, name: String, offset: u32, stored: &Stored, is_atomic: bool) -> Option<u32> {
        self.pad(offset, stored.alignment)?;
        self.list.push(member(name, stored.ty, is_atomic));
        (self.end, self.alignment) =
            (offset.checked_add(stored.size)?, self.alignment.max(stored.alignment));
        Some(self.list.len() as u32 - 1)
    }
}

fn member(name: String, ty: TypeId, is_atomic: bool) -> Member {
    Member { name, ty, decorations: Vec::from_iter(is_atomic.then_some(Decoration::Atomic)) }
}

fn is_same(form: &Form) -> bool {
    matches!(form, Form::Same)
}

/// A type, with its layout and what it must fit if it has one.
type Request = (TypeId, Option<(MemoryId, Fit)>);

pub(super) struct Planner<'a> {
    module: &'a mut Module,
    rules: Rules,
    atomics: &'a Atomics,
    /// The structs that were made for any global.
    structs: &'a mut Vec<TypeId>,
    known: HashMap<Request, Option<Stored>>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        rules: Rules,
        atomics: &'a Atomics,
        structs: &'a mut Vec<TypeId>,
    ) -> Self {
        Self { module, rules, atomics, structs, known: HashMap::default() }
    }

    /// For all that a buffer holds.
    pub(super) fn laid_out(&mut self, ty: TypeId, memory: MemoryId, room: u32) -> Option<Stored> {
        let fit = Fit {
            alignment: LARGEST_ALIGNMENT,
            room,
            fills: false,
            is_atomic: self.atomics.is_whole,
        };
        self.plan(ty, memory, fit)
    }

    /// For memory without a layout, which changes only where it is atomic.
    pub(super) fn free(&mut self, ty: TypeId, is_atomic: bool) -> Stored {
        let stored = |form, ty| Stored { form: Rc::new(form), ty, size: 0, alignment: 1 };
        match self.module.types.get(ty) {
            _ if !is_atomic && self.atomics.members.is_empty() => stored(Form::Same, ty),
            Type::Scalar(scalar) if is_atomic => self.vector(scalar, 1, true),
            Type::Struct(id) => {
                self.known.get(&(ty, None)).cloned().flatten().unwrap_or_else(|| {
                    let Struct { name, members } = self.module.types.structs[id.index()].clone();
                    let (mut list, mut slots) = (Vec::new(), Vec::new());
                    for (index, old) in (0..).zip(members) {
                        let is_atomic = self.atomics.members.contains(&(ty, index));
                        let part = self.free(old.ty, is_atomic);
                        list.push(member(old.name, part.ty, is_atomic));
                        slots.push(Slot::At(index, part.form));
                    }
                    let (form, declared) = self.finish_struct(ty, name, list, slots);
                    self.known.entry((ty, None)).or_default().insert(stored(form, declared)).clone()
                })
            }
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) => {
                let element = self.free(self.module.types.part(ty, 0), is_atomic);
                if is_same(&element.form) && !is_atomic {
                    return stored(Form::Same, ty);
                }
                let array = self
                    .module
                    .types
                    .intern(Type::Array(element.ty, self.module.types.part_count(ty)));
                stored(Form::Array { element: element.form, is_wrapped: false }, array)
            }
            _ => stored(Form::Same, ty),
        }
    }

    fn plan(&mut self, ty: TypeId, memory: MemoryId, fit: Fit) -> Option<Stored> {
        if let Some(known) = self.known.get(&(ty, Some((memory, fit)))) {
            return known.clone();
        }
        let stored = self.plan_anew(ty, memory, fit);
        let stored = stored.filter(|it| it.size <= fit.room && it.alignment <= fit.alignment);
        self.known.insert((ty, Some((memory, fit))), stored.clone());
        stored
    }

    fn plan_anew(&mut self, ty: TypeId, memory: MemoryId, fit: Fit) -> Option<Stored> {
        match (self.module.types.get(ty), self.module.memories.get(memory).clone()) {
            (Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..), _)
                if !self.has(scalar) =>
            {
                None
            }
            (Type::Scalar(scalar), _) => Some(self.vector(scalar, 1, fit.is_atomic)),
            (Type::Vector(..), Memory::Spread { stride }) => {
                self.array(ty, MemoryId::PLAIN, stride, fit)
            }
            (Type::Vector(scalar, count), _) => {
                let whole = Some(self.vector(scalar, count, false));
                let whole = whole.filter(|it| it.alignment <= fit.alignment && !fit.is_atomic);
                whole.or_else(|| self.array(ty, MemoryId::PLAIN, scalar.size(), fit))
            }
            (
                Type::Matrix(scalar, rows, columns),
                Memory::Matrix { stride, order: MatrixOrder::ColumnMajor },
            ) => {
                let transposed = self.module.types.intern(Type::Matrix(scalar, columns, rows));
                let stored = self.array(transposed, MemoryId::PLAIN, stride, fit)?;
                Some(Stored { form: Rc::new(Form::Transposed(stored.form)), ..stored })
            }
            (Type::Matrix(..), Memory::Matrix { stride, .. }) => {
                self.array(ty, MemoryId::PLAIN, stride, fit)
            }
            (Type::Array(..), Memory::Array { stride, element }) => {
                self.array(ty, element, stride, fit)
            }
            (Type::Struct(_), Memory::Struct(offsets)) => {
                let mut alignments = (1..=fit.alignment.ilog2()).rev().map(|power| 1 << power);
                alignments
                    .find_map(|alignment| self.structure(ty, &offsets, Fit { alignment, ..fit }))
            }
            _ => None,
        }
    }

    fn has(&self, scalar: ScalarType) -> bool {
        match scalar.size() {
            4 => true,
            2 if self.rules.is_immediate => false,
            _ => self.rules.has_all_scalars || scalar == ScalarType::F16,
        }
    }

    fn vector(&self, scalar: ScalarType, count: u8, is_atomic: bool) -> Stored {
        let stored = match scalar {
            ScalarType::Bool => ScalarType::U32,
            ScalarType::F32 if is_atomic => ScalarType::U32,
            ScalarType::F64 if is_atomic => ScalarType::U64,
            _ => scalar,
        };
        Stored {
            form: Rc::new(if stored == scalar { Form::Same } else { Form::Cast }),
            ty: TypeId::vector(stored, count),
            size: scalar.size() * u32::from(count),
            alignment: scalar.size() * u32::from(count).next_power_of_two(),
        }
    }

    /// For a vector, matrix or array whose parts have the layout `memory`.
    fn array(&mut self, ty: TypeId, memory: MemoryId, stride: u32, fit: Fit) -> Option<Stored> {
        let (part, length) = (self.module.types.part(ty, 0), self.module.types.part_count(ty));
        let takes_registers = stride.is_multiple_of(REGISTER) && fit.alignment >= REGISTER;
        (length != Some(0) && stride != 0 && (takes_registers || !self.rules.is_uniform))
            .then_some(())?;
        let element = self.plan(part, memory, Fit { fills: true, ..fit.at(stride, stride) })?;
        let is_wrapped = element.size.next_multiple_of(element.alignment) != stride;
        let stored =
            if is_wrapped { self.wrapped(&element, stride, fit)? } else { element.clone() };
        let is_unchanged = is_same(&element.form) && !is_wrapped && !fit.is_atomic;
        let size = stride.checked_mul(length.unwrap_or(1))?;
        match self.module.types.get(ty) {
            // The writer makes an array of a member with two columns.
            Type::Matrix(_, _, 2) if self.rules.is_immediate => None,
            Type::Matrix(scalar, ..) if is_unchanged && scalar.is_float() => {
                Some(Stored { ty, size, ..stored })
            }
            _ if self.rules.is_immediate => None,
            Type::Array(..) if is_unchanged => Some(Stored { ty, size, ..stored }),
            _ => {
                let form = Rc::new(Form::Array { element: element.form, is_wrapped });
                Some(Stored {
                    form,
                    ty: self.module.types.intern(Type::Array(stored.ty, length)),
                    size,
                    ..stored
                })
            }
        }
    }

    /// An element in a struct that is as large as the stride.
    fn wrapped(&mut self, element: &Stored, stride: u32, fit: Fit) -> Option<Stored> {
        let mut members = Members::default();
        members.add("value".to_owned(), 0, element, fit.is_atomic)?;
        members.pad(stride, members.alignment)?;
        let (ty, alignment) = (self.intern("Padded".to_owned(), members.list), members.alignment);
        stride.is_multiple_of(alignment).then(|| Stored {
            ty,
            size: stride,
            alignment,
            ..element.clone()
        })
    }

    fn structure(&mut self, ty: TypeId, offsets: &[(u32, MemoryId)], fit: Fit) -> Option<Stored> {
        let Type::Struct(id) = self.module.types.get(ty) else { return None };
        let Struct { name, members: old } = self.module.types.structs[id.index()].clone();
        let mut order: Vec<_> = (0..offsets.len()).collect();
        order.retain(|&index| super::end_of(self.module, old[index].ty, offsets[index].1) != 0);
        sort::by_number(&mut order, &|&index| offsets[index].0.into());
        let (mut members, mut slots) = (Members::default(), vec![Slot::Absent; old.len()]);
        for (at, &index) in order.iter().enumerate() {
            let (offset, memory) = offsets[index];
            let room =
                order.get(at + 1).map_or(fit.room, |&next| offsets[next].0).checked_sub(offset)?;
            let is_atomic = self.atomics.members.contains(&(ty, index as u32));
            let fit = Fit { is_atomic, ..fit.at(offset, room) };
            slots[index] = self.add_member(&mut members, &old[index], offset, memory, fit)?;
        }
        (1..=MOST_MEMBERS).contains(&members.list.len()).then_some(())?;
        if fit.fills {
            members.pad(fit.room, members.alignment)?;
        }
        let (size, alignment) =
            (members.end.checked_next_multiple_of(members.alignment)?, members.alignment);
        (size <= fit.room && alignment <= fit.alignment).then_some(())?;
        let (form, ty) = self.finish_struct(ty, name, members.list, slots);
        Some(Stored { form: Rc::new(form), ty, size, alignment })
    }

    fn add_member(
        &mut self,
        members: &mut Members,
        old: &Member,
        offset: u32,
        memory: MemoryId,
        mut fit: Fit,
    ) -> Option<Slot> {
        if self.rules.is_uniform && matches!(self.module.types.get(old.ty), Type::Struct(_)) {
            let room = super::end_of(self.module, old.ty, memory).next_multiple_of(REGISTER);
            fit = (fit.alignment >= REGISTER && room <= fit.room).then_some(Fit {
                room,
                fills: true,
                ..fit
            })?;
        }
        if let Some(stored) = self.plan(old.ty, memory, fit) {
            return Some(Slot::At(
                members.add(old.name.clone(), offset, &stored, fit.is_atomic)?,
                stored.form,
            ));
        }
        let (scalar, count) =
            old.ty.lanes().filter(|_| self.rules.is_uniform || self.rules.is_immediate)?;
        (memory == MemoryId::PLAIN).then_some(())?;
        let component = self.plan(TypeId::scalar(scalar), memory, fit)?;
        let mut last = 0;
        for (lane, letter) in (0..count.into()).zip("xyzw".chars()) {
            last = members.add(
                format!("{}_{letter}", old.name),
                offset + lane * scalar.size(),
                &component,
                false,
            )?;
        }
        Some(Slot::Spread(last + 1 - u32::from(count), component.form))
    }

    /// The form and the type for `ty`, which stays as it is if each member has.
    fn finish_struct(
        &mut self,
        ty: TypeId,
        name: String,
        list: Vec<Member>,
        slots: Vec<Slot>,
    ) -> (Form, TypeId) {
        let is_kept = |(index, slot): (u32, &Slot)| matches!(slot, Slot::At(at, form) if *at == index && is_same(form));
        let is_plain = list.len() == slots.len() && list.iter().all(|it| it.decorations.is_empty());
        if is_plain && (0..).zip(&slots).all(is_kept) {
            return (Form::Same, ty);
        }
        (Form::Struct(slots), self.intern(name, list))
    }

    fn intern(&mut self, name: String, members: Vec<Member>) -> TypeId {
        let (types, wanted) = (&mut self.module.types, Struct { name, members });
        let is_it = |ty: &TypeId| matches!(types.get(*ty), Type::Struct(id) if types.structs[id.index()] == wanted);
        self.structs.iter().copied().find(is_it).unwrap_or_else(|| {
            self.structs.push(types.add_struct(wanted));
            self.structs[self.structs.len() - 1]
        })
    }
}
