//! Turns `Buffer` and `RWBuffer` into storage buffers that hold their texels in their format.
//!
//! Components of 32 or 64 bits are an array of vectors. Smaller ones are bit fields of an array of words.
//! Invariant: a store changes no other texel, even one in the same word.

use super::{components, contents, retype, retyped, vector};
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{
    Atomic, Builder, Decoration, GlobalId, Handle, ImageClass, ImageOp, Module, Op, Root, Type,
    TypeId, Value,
};
use crate::ops::{AddressSpace, Binary, Dimension, Primop, ScalarType};
use crate::passes::rebuild::{Visit, rebuild_where};
use crate::{Encoding, Format};

const FLOAT2: TypeId = TypeId::vector(ScalarType::F32, 2);
/// The bits of a 16-bit float below its sign.
const HALF_MAGNITUDE: u32 = 15;

pub(in crate::passes) fn run(module: &mut Module) {
    let formats: Vec<_> =
        (0..module.globals.len()).map(|it| declare(module, GlobalId::new(it))).collect();
    let is_converted = |op| matches!(op, Op::Resource(id) if formats[id.index()].is_some());
    rebuild_where(module, &|_, _, inst| is_converted(inst.op), &mut |b, visit| {
        let Op::Image(op, _) = visit.inst.op else { return None };
        let Root::Global(id) = b.body().root(b.module, visit.arguments[0]) else { return None };
        Some(access(b, visit, op, formats[id.index()]?))
    });
    crate::passes::dead_code::run(module);
}

/// The bits of each component, if they are fields of words.
fn fields(format: Format) -> Option<Vec<u32>> {
    match format {
        Format::Rgb10A2 | Format::Rgb10a2ui => Some(vec![10, 10, 10, 2]),
        Format::R11fG11fB10f => Some(vec![11, 11, 10]),
        _ => {
            (format.info().bits < 32).then(|| vec![format.info().bits; format.info().count.into()])
        }
    }
}

/// Changes the declaration of a texel buffer, and gives its format.
fn declare(module: &mut Module, id: GlobalId) -> Option<Format> {
    let image = module.image(id).filter(|image| image.dimension == Dimension::Buffer)?;
    let format = module.globals[id.index()].format?;
    let (element, stride) = match fields(format) {
        Some(_) => (TypeId::U32, 4),
        None => (TypeId::vector(image.scalar, format.info().count), format.size()),
    };
    let elements = module.types.intern(Type::Array(element, None));
    retype(module, id, Handle::Buffer(elements));
    let global = &mut module.globals[id.index()];
    global.space = AddressSpace::Storage;
    global.memory =
        Some(module.memories.intern(Memory::Array { stride, element: MemoryId::PLAIN }));
    if image.class != ImageClass::Storage {
        global.decorate(Decoration::ReadOnly);
    }
    Some(format)
}

fn access(b: &mut Builder, visit: &Visit, op: ImageOp, format: Format) -> Value {
    let (buffer, widths) = (retyped(b, visit.arguments[0]), fields(format));
    if op == ImageOp::QuerySize {
        let length = b.op(Op::BufferLength, TypeId::U32, &[buffer]);
        let bytes = b.with_number(Binary::Mul, length, 4);
        return widths.map_or(length, |_| b.with_number(Binary::Div, bytes, format.size().into()));
    }
    let (all, index) = (contents(b, buffer), b.convert(visit.arguments[1], ScalarType::U32));
    let packed = widths.map(|widths| Packed { all, index, format, widths });
    let element = b.access(all, index);
    match op {
        ImageOp::Load => {
            let mut parts = match packed {
                Some(packed) => packed.load(b),
                None => {
                    let texel = b.load(element);
                    components(b, texel)
                }
            };
            let scalar = b.ty(parts[0]);
            parts.extend((parts.len()..4).map(|lane| b.float(scalar, f64::from(lane == 3))));
            let texel = vector(b, &parts);
            if visit.ty.is_scalar_or_vector() {
                return texel;
            }
            let code = b.u32(0);
            b.construct(visit.ty, &[code, texel])
        }
        ImageOp::Store => {
            let parts = components(b, visit.arguments[2]);
            match packed {
                Some(packed) => packed.store(b, &parts),
                None => {
                    let texel = vector(b, &parts[..format.info().count.into()]);
                    b.store(element, texel);
                }
            }
            index
        }
        _ => element,
    }
}

/// A texel whose components are bit fields.
struct Packed {
    all: Value,
    index: Value,
    format: Format,
    widths: Vec<u32>,
}

impl Packed {
    /// A pointer to the word that holds a bit of the texel, and the texel's first bit in its word.
    fn word(&self, b: &mut Builder, bit: u32) -> (Value, Value) {
        let size = u64::from(self.format.size());
        if size >= 4 {
            let first = b.with_number(Binary::Mul, self.index, size / 4);
            let word = b.with_number(Binary::Add, first, (bit / 32).into());
            return (b.access(self.all, word), b.u32(0));
        }
        let word = b.with_number(Binary::Div, self.index, 4 / size);
        let place = b.with_number(Binary::Rem, self.index, 4 / size);
        (b.access(self.all, word), b.with_number(Binary::Mul, place, 8 * size))
    }

    fn load(&self, b: &mut Builder) -> Vec<Value> {
        let mut bit = 0;
        let component = |&width: &u32| {
            let (pointer, shift) = self.word(b, bit);
            let (word, shift) =
                (b.load(pointer), b.with_number(Binary::Add, shift, (bit % 32).into()));
            let field = b.binary(Binary::Shr, word, shift);
            let field = b.with_number(Binary::And, field, mask(width));
            bit += width;
            decode(b, field, width, self.format.info().encoding)
        };
        self.widths.iter().map(component).collect()
    }

    fn store(&self, b: &mut Builder, parts: &[Value]) {
        let (mut words, mut bit) = (vec![b.u32(0); self.format.size().div_ceil(4) as usize], 0);
        for (&part, &width) in parts.iter().zip(&self.widths) {
            let field = encode(b, part, width, self.format.info().encoding);
            let field = b.with_number(Binary::And, field, mask(width));
            let field = b.with_number(Binary::Shl, field, (bit % 32).into());
            words[bit as usize / 32] = b.binary(Binary::Or, words[bit as usize / 32], field);
            bit += width;
        }
        for (position, word) in (0..).zip(words) {
            let (pointer, shift) = self.word(b, 32 * position);
            if bit < 32 {
                store_field(b, pointer, word, shift, bit)
            } else {
                b.store(pointer, word)
            }
        }
    }
}

/// Stores `width` bits into a word whose other bits other threads may be writing.
pub(super) fn store_field(b: &mut Builder, pointer: Value, bits: Value, shift: Value, width: u32) {
    let field = b.u32(mask(width) as u32);
    let field = b.binary(Binary::Shl, field, shift);
    let (kept, bits) = (b.unary(crate::ops::Unary::Not, field), b.binary(Binary::Shl, bits, shift));
    b.op(Op::Atomic(Atomic::And), TypeId::U32, &[pointer, kept]);
    b.op(Op::Atomic(Atomic::Or), TypeId::U32, &[pointer, bits]);
}

fn mask(width: u32) -> u64 {
    (1 << width) - 1
}

fn decode(b: &mut Builder, field: Value, width: u32, encoding: Encoding) -> Value {
    let over = |b: &mut Builder, integer, largest: u64| {
        let (float, largest) =
            (b.convert(integer, ScalarType::F32), b.float(TypeId::F32, largest as f64));
        b.binary(Binary::Div, float, largest)
    };
    match encoding {
        Encoding::Uint => field,
        Encoding::Unorm => over(b, field, mask(width)),
        Encoding::Sint => {
            let raised = b.with_number(Binary::Shl, field, (32 - width).into());
            let raised = b.convert(raised, ScalarType::I32);
            b.with_number(Binary::Shr, raised, (32 - width).into())
        }
        Encoding::Snorm => {
            let signed = decode(b, field, width, Encoding::Sint);
            let (ratio, least) = (over(b, signed, mask(width - 1)), b.float(TypeId::F32, -1.0));
            b.primop(Primop::FiniteMax, TypeId::F32, &[ratio, least])
        }
        Encoding::Float | Encoding::PackedFloat => {
            let half =
                b.with_number(Binary::Shl, field, HALF_MAGNITUDE.saturating_sub(width).into());
            let pair = b.primop(Primop::UnpackHalves, FLOAT2, &[half]);
            b.extract(pair, 0)
        }
    }
}

/// The low `width` bits of the result count.
fn encode(b: &mut Builder, value: Value, width: u32, encoding: Encoding) -> Value {
    let (ty, whole, signed) = (b.ty(value), mask(width) as f64, mask(width - 1) as f64);
    let clamped = |b: &mut Builder, low: f64, high: f64| {
        let bounds = [low, high].map(|bound| b.float(ty, bound));
        b.primop(Primop::Clamp, ty, &[value, bounds[0], bounds[1]])
    };
    let integer = match encoding {
        Encoding::Uint => clamped(b, 0.0, whole),
        Encoding::Sint => clamped(b, -signed - 1.0, signed),
        Encoding::Unorm | Encoding::Snorm => {
            let (least, scale) =
                if encoding == Encoding::Unorm { (0.0, whole) } else { (-1.0, signed) };
            let (ratio, scale) = (clamped(b, least, 1.0), b.float(ty, scale));
            let scaled = b.binary(Binary::Mul, ratio, scale);
            let rounded = b.primop(Primop::Round, ty, &[scaled]);
            let (is_nan, zero) = (b.primop(Primop::IsNan, TypeId::BOOL, &[value]), b.zero(ty));
            let rounded = b.select(is_nan, zero, rounded);
            b.convert(rounded, ScalarType::I32)
        }
        Encoding::Float | Encoding::PackedFloat => {
            const LARGEST_HALF: f64 = 65504.0;
            let least = if encoding == Encoding::Float { -LARGEST_HALF } else { 0.0 };
            let [is_nan, is_infinite] =
                [Primop::IsNan, Primop::IsInf].map(|op| b.primop(op, TypeId::BOOL, &[value]));
            let (finite, zero) = (clamped(b, least, LARGEST_HALF), b.zero(ty));
            let pair = b.construct(FLOAT2, &[finite, zero]);
            let half = b.primop(Primop::PackHalves, TypeId::U32, &[pair]);
            // Infinity follows the largest number, unless that was clamped to zero.
            let is_nonzero = b.with_number(Binary::Ne, half, 0);
            let step = b.binary(Binary::And, is_infinite, is_nonzero);
            let step = b.convert(step, ScalarType::U32);
            let (half, nan) = (b.binary(Binary::Add, half, step), b.u32(0x7E00));
            let half = b.select(is_nan, nan, half);
            b.with_number(Binary::Shr, half, HALF_MAGNITUDE.saturating_sub(width).into())
        }
    };
    b.convert(integer, ScalarType::U32)
}
