//! Which numeric types go together, and how far apart they are.
//!
//! Invariant: these are functions of types alone, and agree with DXC wherever it takes a program.

use super::types::{Scalar, Shape};

/// The width that decides which of two types is the larger. `bool` and literals have none.
const fn precision(scalar: Scalar) -> u8 {
    use Scalar::*;
    match scalar {
        Bool | LiteralInt | LiteralFloat => 0,
        Min10Float | NativeMin10Float => 10,
        Min12Int | NativeMin12Int => 12,
        Min16Int | Min16Uint | Min16Float | NativeMin16Int | NativeMin16Uint | NativeMin16Float => {
            15
        }
        Int16 | Uint16 | Float16 => 16,
        Half => 31,
        Int | Uint | PackedInt8 | PackedUint8 | Float => 32,
        Int64 | Uint64 | Double => 64,
    }
}

/// The scalar in which an operation on `a` and `b` is done.
pub(crate) fn combine_scalars(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    let (low, high) = if (a as u8) < b as u8 { (a, b) } else { (b, a) };
    match (low, high) {
        _ if a as u8 == b as u8 => a,
        (Bool, LiteralInt) => Int,
        (LiteralInt, LiteralFloat) => LiteralFloat,
        (_, LiteralFloat) => Float,
        (Bool | LiteralInt | LiteralFloat, _) => high,
        (_, Half) => Float,
        _ if high.is_float() => high,
        (_, PackedInt8 | PackedUint8) => Uint,
        (_, Int16) if low.stored().is_unsigned() => Uint16,
        (_, Int) if low.stored().is_unsigned() => Uint,
        (_, Int64) if low.stored().is_unsigned() => Uint64,
        _ => high,
    }
}

/// Whether a value of the shape `from` converts to `to`, by repeating or dropping components.
pub(crate) fn shape_converts(from: Shape, to: Shape) -> bool {
    use Shape::*;
    match (from, to) {
        _ if from.count() == 1 || to.count() == 1 => true,
        (Vector(have), Vector(want)) => have >= want,
        (Matrix(rows, columns), Matrix(r, c)) => rows >= r && columns >= c,
        (Vector(_), Matrix(1, _) | Matrix(_, 1)) | (Matrix(1, _) | Matrix(_, 1), Vector(_)) => {
            from.count() >= to.count()
        }
        _ => from.count() == to.count(),
    }
}

/// The shape in which an operation on `a` and `b` is done.
pub(crate) fn combine_shapes(a: Shape, b: Shape) -> Option<Shape> {
    let (larger, smaller) = if a.count() >= b.count() { (a, b) } else { (b, a) };
    if shape_converts(smaller, larger) {
        Some(larger)
    } else {
        shape_converts(larger, smaller).then_some(smaller)
    }
}

/// The parts of a conversion's cost, cheapest first. One of a kind outweighs all cheaper ones in a call.
#[derive(Clone, Copy)]
pub(super) enum Cost {
    /// What DXC does not count, so it only settles calls that are ambiguous there.
    Tie,
    Splat,
    Promotion,
    SignOfTarget,
    SignOfSource,
    CastOfTarget,
    CastOfSource,
    Truncation,
}

impl Cost {
    #[inline(always)]
    pub(super) const fn weight(self) -> u64 {
        1 << (self as u32 * 7)
    }
}

pub(super) fn shape_cost(from: Shape, to: Shape) -> u64 {
    match from.count() as i32 - to.count() as i32 {
        ..0 => Cost::Splat.weight(),
        0 if from == to => 0,
        0 => Cost::Tie.weight(),
        1.. => Cost::Truncation.weight(),
    }
}

/// The cost of going from `from` to the type that both combine to, and from there to `to`.
pub(super) fn scalar_cost(from: Scalar, to: Scalar) -> u64 {
    if from as u8 == to as u8 {
        return 0;
    }
    if from.is_literal() && is_same_family(from, to) && !to.is_minimum_precision() {
        return Cost::Tie.weight() * if from.concrete() == to { 1 } else { 2 };
    }
    let middle = combine_scalars(to, from);
    step_cost(from, middle, Cost::SignOfSource, Cost::CastOfSource)
        + step_cost(middle, to, Cost::SignOfTarget, Cost::CastOfTarget)
}

/// An enum is always cast, even to its underlying type, which only wins a tie.
pub(super) fn enum_cost(underlying: Scalar, to: Scalar) -> u64 {
    let tie = if underlying == to { 0 } else { Cost::Tie.weight() };
    Cost::CastOfSource.weight() + scalar_cost(combine_scalars(to, underlying), to) + tie
}

fn is_same_family(a: Scalar, b: Scalar) -> bool {
    a.is_float() == b.is_float() && a.is_integer() == b.is_integer()
}

fn step_cost(from: Scalar, to: Scalar, sign: Cost, cast: Cost) -> u64 {
    let changes_sign = from.stored().is_signed() != to.stored().is_signed();
    if from == to {
        0
    } else if !is_same_family(from, to) || precision(to) < precision(from) {
        cast.weight()
    } else if from.is_literal() {
        if to.is_minimum_precision() { cast.weight() } else { 0 }
    } else if from.is_minimum_precision() && changes_sign {
        cast.weight()
    } else if precision(to) > precision(from) {
        Cost::Promotion.weight()
    } else {
        sign.weight()
    }
}
