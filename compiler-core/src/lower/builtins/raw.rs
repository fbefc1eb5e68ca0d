//! Values of any type in byte-address buffers.
//!
//! Invariant: a store changes no byte but its own, even if another thread writes the other half of
//! a word at the same time.

use super::{Lowerer, lanes, with_number};
use crate::MatrixOrder;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{self, Atomic, Builder, Op, Type, TypeId, Value};
use crate::ops::{Binary, ScalarType, Unary};
use crate::sema::types;
use crate::sort;

const UINT2: TypeId = TypeId::vector(ScalarType::U32, 2);
const HALF2: TypeId = TypeId::vector(ScalarType::F16, 2);

/// How the parts of a value are spaced.
#[derive(Clone, Copy)]
enum Spacing {
    Laid(MemoryId),
    /// The components of a vector, this many bytes apart.
    Strided(u32),
}

/// The offset and spacing of one part of a composite.
fn part_layout(b: &Builder, ty: TypeId, spacing: Spacing, part: u32) -> (u32, Spacing) {
    let size = lanes(b.module.types.part(ty, part)).0.size();
    let memory = match spacing {
        Spacing::Strided(stride) => return (part * stride, spacing),
        Spacing::Laid(memory) => b.module.memories.get(memory),
    };
    match *memory {
        Memory::Plain => (part * size, spacing),
        Memory::Spread { stride } => (part * stride, spacing),
        Memory::Matrix { stride, order: MatrixOrder::RowMajor } => {
            (part * stride, Spacing::Strided(size))
        }
        Memory::Matrix { stride, .. } => (part * size, Spacing::Strided(stride)),
        Memory::Array { stride, element } => (part * stride, Spacing::Laid(element)),
        Memory::Struct(ref slots) => {
            (slots[part as usize].0, Spacing::Laid(slots[part as usize].1))
        }
    }
}

/// A place in a buffer: a constant number of bytes after an offset.
#[derive(Clone, Copy)]
struct Cursor {
    words: Value,
    base: Value,
    bytes: u32,
}

impl Cursor {
    fn after(self, bytes: u32) -> Self {
        Self { bytes: self.bytes.wrapping_add(bytes), ..self }
    }

    fn offset(self, b: &mut Builder) -> Value {
        with_number(b, Binary::Add, self.base, self.bytes.into())
    }

    /// A pointer to the word that holds the place.
    fn word(self, b: &mut Builder) -> Value {
        // Whole words are counted from the first one, so that its index is computed once.
        let start = Self { bytes: self.bytes % 4, ..self }.offset(b);
        let first = with_number(b, Binary::Shr, start, 2);
        let index = with_number(b, Binary::Add, first, (self.bytes / 4).into());
        b.access(self.words, index)
    }

    /// Where in its word a 16-bit value starts: 0 or 16.
    fn shift(self, b: &mut Builder) -> Value {
        let offset = Self { bytes: self.bytes % 4, ..self }.offset(b);
        let byte = with_number(b, Binary::And, offset, 2);
        with_number(b, Binary::Shl, byte, 3)
    }

    fn load_word(self, b: &mut Builder) -> Value {
        let pointer = self.word(b);
        b.load(pointer)
    }

    fn store_word(self, b: &mut Builder, word: Value) {
        let pointer = self.word(b);
        b.store(pointer, word);
    }
}

impl Lowerer<'_> {
    pub(super) fn load_raw(&mut self, words: Value, base: Value, ty: types::TypeId) -> Value {
        let (spacing, ty) = (Spacing::Laid(self.raw_memory(ty)), self.ty(ty));
        load(&mut self.b, Cursor { words, base, bytes: 0 }, ty, spacing)
    }

    pub(super) fn store_raw(&mut self, words: Value, base: Value, value: Value, ty: types::TypeId) {
        let (spacing, mut scalars) = (Spacing::Laid(self.raw_memory(ty)), Vec::new());
        let b = &mut self.b;
        take_apart(b, Cursor { words, base, bytes: 0 }, value, spacing, &mut scalars);
        sort::by_number(&mut scalars, &|(at, _)| at.bytes.into());
        let is_half = |b: &Builder, value| lanes(b.ty(value)).0.size() == 2;
        let mut rest = &scalars[..];
        while let [(at, value), others @ ..] = rest {
            rest = match others {
                [(next, second), others @ ..]
                    if is_half(b, *value) && is_half(b, *second) && next.bytes == at.bytes + 2 =>
                {
                    store_halves(b, *at, [*value, *second]);
                    others
                }
                _ => {
                    store_scalar(b, *at, *value);
                    others
                }
            };
        }
    }
}

fn load(b: &mut Builder, at: Cursor, ty: TypeId, spacing: Spacing) -> Value {
    let Some(count) = b.module.types.part_count(ty) else { return load_scalar(b, at, ty) };
    let mut parts = Vec::with_capacity(count as usize);
    for part in 0..count {
        let (offset, inner) = part_layout(b, ty, spacing, part);
        parts.push(load(b, at.after(offset), b.module.types.part(ty, part), inner));
    }
    b.construct(ty, &parts)
}

fn load_scalar(b: &mut Builder, at: Cursor, ty: TypeId) -> Value {
    let word = at.load_word(b);
    match b.module.types.get(ty) {
        Type::Scalar(ScalarType::Bool) => b.convert(word, ScalarType::Bool),
        Type::Scalar(scalar) if scalar.size() == 4 => b.bitcast(word, ty),
        Type::Scalar(scalar) if scalar.size() == 2 => {
            let shift = at.shift(b);
            let low = b.binary(Binary::Shr, word, shift);
            if scalar != ScalarType::F16 {
                return b.convert(low, scalar);
            }
            let pair = b.bitcast(low, HALF2);
            b.extract(pair, 0)
        }
        _ => {
            let words = [word, at.after(4).load_word(b)];
            let words = b.construct(UINT2, &words);
            b.bitcast(words, ty)
        }
    }
}

fn take_apart(
    b: &mut Builder,
    at: Cursor,
    value: Value,
    spacing: Spacing,
    scalars: &mut Vec<(Cursor, Value)>,
) {
    let ty = b.ty(value);
    let Some(count) = b.module.types.part_count(ty) else { return scalars.push((at, value)) };
    for part in 0..count {
        let (offset, inner) = part_layout(b, ty, spacing, part);
        let value = b.extract(value, part);
        take_apart(b, at.after(offset), value, inner, scalars);
    }
}

fn store_scalar(b: &mut Builder, at: Cursor, value: Value) {
    match b.module.types.get(b.ty(value)) {
        ir::Type::Scalar(ScalarType::Bool) => {
            let word = b.convert(value, ScalarType::U32);
            at.store_word(b, word);
        }
        ir::Type::Scalar(scalar) if scalar.size() == 4 => {
            let word = b.bitcast(value, TypeId::U32);
            at.store_word(b, word);
        }
        ir::Type::Scalar(scalar) if scalar.size() == 2 => store_half(b, at, value),
        _ => {
            let words = b.bitcast(value, UINT2);
            for part in 0..2 {
                let word = b.extract(words, part);
                at.after(4 * part).store_word(b, word);
            }
        }
    }
}

/// The bits of a 16-bit value, in the low half of a word.
fn widen(b: &mut Builder, value: Value) -> Value {
    let ty = b.ty(value);
    let pair = [value, b.zero(ty)];
    let pair = b.construct(TypeId::vector(lanes(ty).0, 2), &pair);
    b.bitcast(pair, TypeId::U32)
}

fn store_half(b: &mut Builder, at: Cursor, value: Value) {
    let (pointer, shift, ones) = (at.word(b), at.shift(b), b.u32(0xffff));
    let own = b.binary(Binary::Shl, ones, shift);
    let others = b.unary(Unary::Not, own);
    b.op(Op::Atomic(Atomic::And), TypeId::U32, &[pointer, others]);
    let bits = widen(b, value);
    let bits = b.binary(Binary::Shl, bits, shift);
    b.op(Op::Atomic(Atomic::Or), TypeId::U32, &[pointer, bits]);
}

/// Two neighbours need no atomics if they fill one word.
fn store_halves(b: &mut Builder, at: Cursor, [first, second]: [Value; 2]) {
    let shift = at.shift(b);
    let aligned = with_number(b, Binary::Eq, shift, 0);
    let mut together = |b: &mut Builder| {
        let (low, high) = (widen(b, first), widen(b, second));
        let high = with_number(b, Binary::Shl, high, 16);
        let word = b.binary(Binary::Or, low, high);
        at.store_word(b, word);
        Vec::new()
    };
    let mut apart = |b: &mut Builder| {
        store_half(b, at, first);
        store_half(b, at.after(2), second);
        Vec::new()
    };
    b.if_else(aligned, &[], &mut together, &mut apart);
}
