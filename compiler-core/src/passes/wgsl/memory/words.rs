//! Loads and stores typed values in plain words, for a layout that no type of WGSL has.
//!
//! Invariant: offsets come from the layout that the memory had, so its bytes mean the same.

use super::forms::{Atomics, Rules};
use super::place::Place;
use crate::MatrixOrder;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{
    Builder, Decoration, GlobalId, Member, Module, Op, Struct, Type, TypeId, Types, Value,
};
use crate::ops::{Binary, ScalarType};
use crate::passes::wgsl::arithmetic::{from_words, to_words};
use crate::passes::wgsl::texels::store_field;

/// The largest uniform buffer that is declared word by word.
const MEMBER_BYTES: u32 = 1024;

/// How the words are declared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    /// An array of `uint`.
    Word,
    /// An array of `uint4`, which is only read.
    Register,
    /// A struct of `uint`s, which is only read.
    Member,
}

impl Unit {
    fn bytes(self) -> u32 {
        if self == Self::Register { 16 } else { 4 }
    }
}

/// A global that has become words, with the type and layout that the code sees in them.
#[derive(Clone, Copy)]
pub(super) struct Words {
    unit: Unit,
    /// In units, unless the buffer decides.
    length: Option<u32>,
    ty: TypeId,
    memory: MemoryId,
    pub is_atomic: bool,
}

impl Words {
    pub(super) fn new(
        module: &Module,
        id: GlobalId,
        ty: TypeId,
        rules: Rules,
        room: u32,
        atomics: &Atomics,
    ) -> Option<Self> {
        let global = &module.globals[id.index()];
        let (memory, is_read_only) = (global.memory?, global.has(Decoration::ReadOnly));
        let unit = match module.memories.get(memory) {
            _ if rules.is_immediate => Unit::Member,
            _ if rules.is_uniform && room <= MEMBER_BYTES && !room.is_multiple_of(16) => {
                Unit::Member
            }
            _ if rules.is_uniform => Unit::Register,
            Memory::Array { stride, .. } if is_read_only && stride.is_multiple_of(16) => {
                Unit::Register
            }
            _ => Unit::Word,
        };
        let is_sized = rules.is_uniform || rules.is_immediate;
        let length =
            is_sized.then(|| super::end_of(module, ty, memory).div_ceil(unit.bytes()).max(1));
        let shares_words = !is_sized && !is_read_only && has_halves(&module.types, ty);
        let is_atomic = shares_words || atomics.is_whole || !atomics.members.is_empty();
        Some(Self { unit, length, ty, memory, is_atomic })
    }

    /// The type of the declaration.
    pub(super) fn declare(&self, module: &mut Module) -> TypeId {
        if self.unit != Unit::Member {
            let element = TypeId::vector(ScalarType::U32, (self.unit.bytes() / 4) as u8);
            return module.types.intern(Type::Array(element, self.length));
        }
        let member =
            |at| Member { name: format!("word{at}"), ty: TypeId::U32, decorations: Vec::new() };
        let members = (0..self.length.unwrap_or(1)).map(member).collect();
        module.types.add_struct(Struct { name: "Words".to_owned(), members })
    }

    /// The number of elements that the code sees in `buffer`.
    pub(super) fn length(&self, b: &mut Builder, buffer: Value) -> Option<Value> {
        let &Memory::Array { stride, .. } = b.module.memories.get(self.memory) else { return None };
        let units = b.op(Op::BufferLength, TypeId::U32, &[buffer]);
        let bytes = b.with_number(Binary::Mul, units, self.unit.bytes().into());
        Some(b.with_number(Binary::Div, bytes, stride.into()))
    }
}

fn has_halves(types: &Types, ty: TypeId) -> bool {
    match types.get(ty) {
        Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
            scalar.size() == 2
        }
        Type::Array(element, _) => has_halves(types, element),
        Type::Struct(id) => {
            types.structs[id.index()].members.iter().any(|it| has_halves(types, it.ty))
        }
        _ => false,
    }
}

/// A typed place in the words.
#[derive(Clone)]
pub(super) struct Spot {
    unit: Unit,
    /// A pointer to all the words.
    all: Value,
    ty: TypeId,
    memory: MemoryId,
    /// The distance between the components of a row of a column-major matrix.
    lane_stride: Option<u32>,
    offset: u32,
    /// Indices that are not constant, each with its stride.
    terms: Vec<(Value, u32)>,
}

impl Spot {
    pub(super) fn new(Words { unit, ty, memory, .. }: Words, all: Value) -> Self {
        Self { unit, all, ty, memory, lane_stride: None, offset: 0, terms: Vec::new() }
    }

    /// The position of the byte that is `extra` further on, in steps of `unit`, and what is left over.
    fn divide(&self, b: &mut Builder, extra: u32, unit: u32) -> (Value, Value) {
        let offset = self.offset.wrapping_add(extra);
        let scale =
            if self.terms.iter().all(|term| term.1.is_multiple_of(unit)) { unit } else { 1 };
        let mut sum = b.u32(0);
        for &(index, stride) in &self.terms {
            let step = b.with_number(Binary::Mul, index, (stride / scale).into());
            sum = b.binary(Binary::Add, sum, step);
        }
        let sum = b.with_number(Binary::Add, sum, (offset / scale).into());
        if scale == unit {
            return (sum, b.u32(offset % unit));
        }
        (
            b.with_number(Binary::Shr, sum, unit.ilog2().into()),
            b.with_number(Binary::And, sum, (unit - 1).into()),
        )
    }

    /// A pointer to the unit that holds the byte `extra` further on.
    fn word_pointer(&self, b: &mut Builder, extra: u32) -> Value {
        let (all, (index, _)) = (self.all, self.divide(b, extra, self.unit.bytes()));
        b.access(all, index)
    }

    fn load_word(&self, b: &mut Builder, extra: u32) -> Value {
        if self.unit == Unit::Member {
            return self.load_member(b, extra);
        }
        let pointer = self.word_pointer(b, extra);
        let unit = b.load(pointer);
        if self.unit == Unit::Word {
            return unit;
        }
        let (_, byte) = self.divide(b, extra, 16);
        let lane = b.with_number(Binary::Shr, byte, 2);
        b.index(unit, lane)
    }

    fn load_member(&self, b: &mut Builder, extra: u32) -> Value {
        let (all, (index, _)) = (self.all, self.divide(b, extra, 4));
        let count = b.module.types.part_count(b.pointee(all)).unwrap_or(1);
        let load = |b: &mut Builder, position: u32| {
            let pointer = b.member(all, position.min(count - 1));
            b.load(pointer)
        };
        if let Some(position) = b.as_scalar(index) {
            return load(b, position as u32);
        }
        let members: Vec<_> = (0..count).map(|position| load(b, position)).collect();
        let ty = b.module.types.intern(Type::Array(TypeId::U32, Some(count)));
        let array = b.construct(ty, &members);
        b.index(array, index)
    }

    /// How far a 16-bit value lies from the bottom of its word.
    fn shift(&self, b: &mut Builder) -> Value {
        let (_, byte) = self.divide(b, 0, 4);
        b.with_number(Binary::Mul, byte, 8)
    }
}

impl Place for Spot {
    fn ty(&self) -> TypeId {
        self.ty
    }

    fn part(&self, b: &mut Builder, index: Value) -> Self {
        let constant = b.as_scalar(index).map(|index| index as u32);
        let ty = b.module.types.part(self.ty, constant.unwrap_or(0));
        let width = ty.lanes().map_or(0, |(scalar, _)| scalar.size());
        let mut part = Self { ty, memory: MemoryId::PLAIN, lane_stride: None, ..self.clone() };
        let stride = match *b.module.memories.get(self.memory) {
            Memory::Struct(ref slots) => {
                let (offset, memory) = slots[constant.unwrap_or(0) as usize];
                return Self { offset: part.offset.wrapping_add(offset), memory, ..part };
            }
            Memory::Array { stride, element } => {
                part.memory = element;
                stride
            }
            Memory::Matrix { stride, order: MatrixOrder::ColumnMajor } => {
                part.lane_stride = Some(stride);
                width
            }
            Memory::Matrix { stride, .. } | Memory::Spread { stride } => stride,
            Memory::Plain => self.lane_stride.unwrap_or(width),
        };
        match constant {
            Some(index) => part.offset = part.offset.wrapping_add(index.wrapping_mul(stride)),
            None => part.terms.push((b.convert(index, ScalarType::U32), stride)),
        }
        part
    }

    fn pointer(&self, b: &mut Builder) -> Option<Value> {
        Some(self.word_pointer(b, 0))
    }

    fn load_at_once(&self, b: &mut Builder) -> Option<Value> {
        let Type::Scalar(scalar) = b.module.types.get(self.ty) else { return None };
        let mut words: Vec<_> =
            (0..scalar.size().div_ceil(4)).map(|word| self.load_word(b, 4 * word)).collect();
        if scalar.size() == 2 {
            let shift = self.shift(b);
            words[0] = b.binary(Binary::Shr, words[0], shift);
        }
        Some(from_words(b, &words, scalar))
    }

    fn store_at_once(&self, b: &mut Builder, value: Value) -> Option<()> {
        let Type::Scalar(scalar) = b.module.types.get(self.ty) else { return None };
        for (position, word) in (0..).zip(to_words(b, value)) {
            let pointer = self.word_pointer(b, 4 * position);
            if scalar.size() == 2 {
                let shift = self.shift(b);
                store_field(b, pointer, word, shift, 16);
            } else {
                b.store(pointer, word);
            }
        }
        Some(())
    }
}
