//! Loads and stores typed values in plain words.
//!
//! Invariant: offsets come from the layout that the memory had, so its bytes mean the same.

use super::{Unit, Words};
use crate::MatrixOrder;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{Atomic, Builder, Handle, Hint, Op, Type, TypeId, Types, Value};
use crate::ops::{Binary, ScalarType};
use crate::passes::wgpu::arithmetic::{from_words, to_words};

/// An array of more scalars than this is copied in a loop.
const UNROLLED_SCALARS: u64 = 256;

/// A typed place in the words.
#[derive(Clone)]
pub(super) struct Spot {
    words: Words,
    ty: TypeId,
    memory: MemoryId,
    /// The distance between the components of a row of a column-major matrix.
    lane_stride: Option<u32>,
    offset: u32,
    /// Indices that are not constant, each with its stride.
    terms: Vec<(Value, u32)>,
}

impl Spot {
    pub(super) fn of(b: &mut Builder, words: Words, pointer: Value) -> Self {
        match b.definition(pointer) {
            Some((Op::Access, &[whole, index])) => Self::of(b, words, whole).part(b, index),
            _ => Self {
                words,
                ty: words.ty,
                memory: words.memory,
                lane_stride: None,
                offset: 0,
                terms: Vec::new(),
            },
        }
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

    /// A pointer to all the words.
    fn all(&self, b: &mut Builder) -> Value {
        let ty = b.module.globals[self.words.global.index()].ty;
        let Type::Handle(Handle::Buffer(contents)) = b.module.types.get(ty) else {
            return b.global(self.words.global);
        };
        let (handle, pointer) =
            (b.op(Op::Resource(self.words.global), ty, &[]), b.pointer_type(contents));
        b.op(Op::Contents, pointer, &[handle])
    }

    /// A pointer to the unit that holds the byte `extra` further on.
    pub(super) fn word_pointer(&self, b: &mut Builder, extra: u32) -> Value {
        let (all, (index, _)) = (self.all(b), self.divide(b, extra, self.words.unit.bytes()));
        b.access(all, index)
    }

    fn load_word(&self, b: &mut Builder, extra: u32) -> Value {
        if self.words.unit == Unit::Member {
            return self.load_member(b, extra);
        }
        let pointer = self.word_pointer(b, extra);
        let unit = b.load(pointer);
        if self.words.unit == Unit::Word {
            return unit;
        }
        let (_, byte) = self.divide(b, extra, 16);
        let lane = b.with_number(Binary::Shr, byte, 2);
        b.index(unit, lane)
    }

    fn load_member(&self, b: &mut Builder, extra: u32) -> Value {
        let (all, (index, _)) = (self.all(b), self.divide(b, extra, 4));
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

    pub(super) fn load(&self, b: &mut Builder) -> Value {
        if let Type::Scalar(scalar) = b.module.types.get(self.ty) {
            let mut words: Vec<_> =
                (0..scalar.size().div_ceil(4)).map(|word| self.load_word(b, 4 * word)).collect();
            if scalar.size() == 2 {
                let shift = self.shift(b);
                words[0] = b.binary(Binary::Shr, words[0], shift);
            }
            return from_words(b, &words, scalar);
        }
        let count = b.module.types.part_count(self.ty).unwrap_or(0);
        if is_long(&b.module.types, self.ty) {
            let copy = b.variable(self.ty);
            repeat(b, count, &mut |b, index| {
                let (element, target) = (self.part(b, index).load(b), b.access(copy, index));
                b.store(target, element);
            });
            return b.load(copy);
        }
        let mut parts = Vec::with_capacity(count as usize);
        for index in 0..count {
            let index = b.u32(index);
            parts.push(self.part(b, index).load(b));
        }
        b.construct(self.ty, &parts)
    }

    pub(super) fn store(&self, b: &mut Builder, value: Value) {
        if b.is_undefined(value) {
            return;
        }
        if let Type::Scalar(scalar) = b.module.types.get(self.ty) {
            for (position, word) in (0..).zip(to_words(b, value)) {
                let pointer = self.word_pointer(b, 4 * position);
                if scalar.size() == 2 {
                    self.store_half(b, pointer, word)
                } else {
                    b.store(pointer, word)
                }
            }
            return;
        }
        let count = b.module.types.part_count(self.ty).unwrap_or(0);
        if is_long(&b.module.types, self.ty) {
            let copy = b.variable(self.ty);
            b.store(copy, value);
            return repeat(b, count, &mut |b, index| {
                let source = b.access(copy, index);
                let element = b.load(source);
                self.part(b, index).store(b, element);
            });
        }
        for index in 0..count {
            let (part, index) = (b.extract(value, index), b.u32(index));
            self.part(b, index).store(b, part);
        }
    }

    /// Another thread may be writing the other half of the word.
    fn store_half(&self, b: &mut Builder, pointer: Value, bits: Value) {
        let (shift, high) = (self.shift(b), b.u32(0xFFFF_0000));
        let (kept, bits) = (b.binary(Binary::Shr, high, shift), b.binary(Binary::Shl, bits, shift));
        b.op(Op::Atomic(Atomic::And), TypeId::U32, &[pointer, kept]);
        b.op(Op::Atomic(Atomic::Or), TypeId::U32, &[pointer, bits]);
    }
}

fn is_long(types: &Types, ty: TypeId) -> bool {
    matches!(types.get(ty), Type::Array(..)) && scalar_count(types, ty) > UNROLLED_SCALARS
}

fn scalar_count(types: &Types, ty: TypeId) -> u64 {
    match (types.get(ty), types.part_count(ty)) {
        (Type::Struct(id), _) => types.structs[id.index()]
            .members
            .iter()
            .map(|it| scalar_count(types, it.ty))
            .sum::<u64>()
            .max(1),
        (_, Some(count)) => u64::from(count) * scalar_count(types, types.part(ty, 0)),
        (_, None) => 1,
    }
}

/// Runs `body` for each index below `count`, which is not zero.
fn repeat(b: &mut Builder, count: u32, body: &mut dyn FnMut(&mut Builder, Value)) {
    let label = b.label();
    let index = b.open(&[TypeId::U32])[0];
    body(b, index);
    let is_last = b.index_is(index, count - 1);
    let leave = &mut |b: &mut Builder| {
        b.terminate(Op::Exit(label), &[]);
        Vec::new()
    };
    b.if_else(is_last, &[], leave, &mut |_| Vec::new());
    let next = b.with_number(Binary::Add, index, 1);
    b.terminate(Op::Continue(label), &[next]);
    let main = b.close();
    let next = b.open(&[TypeId::U32]);
    b.terminate(Op::Repeat, &next);
    let (continuing, zero) = (b.close(), b.u32(0));
    b.control(Op::Loop(label, main, continuing, Hint::None), &[zero], &[]);
}
