//! The values that an expression of integer literals can have, once a choice is among them.
//!
//! Invariant: a range may be too wide, but never too narrow. Literals have 64 bits.

use super::tree::{Expr, ExprKind};
use super::types::Scalar;
use crate::ops::{Binary, Unary, fold};

#[derive(Clone, Copy)]
pub(super) struct Range {
    pub low: i128,
    pub high: i128,
    /// Whether a shift on the way may be by 32 bits or more.
    pub overshifts: bool,
}

impl Range {
    const ANY: Self = Self::new(i64::MIN as i128, i64::MAX as i128);

    const fn new(low: i128, high: i128) -> Self {
        Self { low, high, overshifts: false }
    }

    /// That of the result.
    pub(super) fn of(expr: &Expr) -> Self {
        measure(expr, &mut Self::new(0, 0))
    }

    /// That of the result and of every value on the way to it.
    pub(super) fn within(expr: &Expr) -> Self {
        let mut all = Self::new(0, 0);
        measure(expr, &mut all);
        all
    }

    pub(super) fn join(self, other: Self) -> Self {
        let overshifts = self.overshifts || other.overshifts;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), overshifts }
    }

    pub(super) fn fits(self, scalar: Scalar) -> bool {
        let stored = scalar.stored();
        let count = i128::from(fold::mask(stored)) + 1;
        let lowest = if stored.is_signed() { -count / 2 } else { 0 };
        lowest <= self.low && self.high < lowest + count
    }

    pub(super) fn is_shift_count(self) -> bool {
        0 <= self.low && self.high < 32
    }

    /// The first of `int`, `uint` and `int64_t` that holds it.
    pub(super) fn narrowest(self) -> Scalar {
        let holds = |&scalar: &Scalar| self.fits(scalar) && !self.overshifts;
        [Scalar::Int, Scalar::Uint].into_iter().find(holds).unwrap_or(Scalar::Int64)
    }

    fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// The results of an operation that is monotonic in each operand.
    fn corners(self, other: Self, op: fn(i128, i128) -> i128) -> Self {
        let all = [self.low, self.high].map(|a| [other.low, other.high].map(|b| op(a, b)));
        let all = all.as_flattened().iter().map(|&value| Self::new(value, value));
        all.reduce(Self::join).unwrap_or(Self::ANY)
    }
}

/// The range of `expr`, which is also joined to `all`, as those of its operands are.
fn measure(expr: &Expr, all: &mut Range) -> Range {
    let range = match &expr.kind {
        _ if !matches!(expr.ty.as_numeric(), Some((Scalar::LiteralInt, _))) => Range::ANY,
        ExprKind::Select(operands) | ExprKind::Conditional(operands) => {
            measure(&operands[1], all).join(measure(&operands[2], all))
        }
        ExprKind::Unary(op, operand) => {
            let (operand, less) = (measure(operand, all), i128::from(*op == Unary::Not));
            Range::new(-operand.high - less, -operand.low - less)
        }
        ExprKind::Binary(op, operands) => {
            let (left, right) = (measure(&operands[0], all), measure(&operands[1], all));
            all.overshifts |= matches!(op, Binary::Shl | Binary::Shr) && !right.is_shift_count();
            binary(*op, left, right)
        }
        ExprKind::Swizzle(operand, _) | ExprKind::Convert(operand) => measure(operand, all),
        ExprKind::Index(operands) => measure(&operands[0], all),
        ExprKind::Comma(operands) => measure(&operands[1], all),
        _ => {
            let values = expr.scalars().unwrap_or_default().iter().map(|&bits| bits as i64 as i128);
            values.map(|value| Range::new(value, value)).reduce(Range::join).unwrap_or(Range::ANY)
        }
    };
    let range = if range.fits(Scalar::Int64) { range } else { Range::ANY };
    *all = all.join(range);
    range
}

fn binary(op: Binary, a: Range, b: Range) -> Range {
    let are_natural = a.low >= 0 && b.low >= 0;
    let can_shift = 0 <= b.low && b.high < 64;
    let bits = (a.join(b).magnitude() as u128 + 1).next_power_of_two() as i128;
    match op {
        Binary::Add => a.corners(b, |a, b| a + b),
        Binary::Sub => a.corners(b, |a, b| a - b),
        Binary::Mul => a.corners(b, |a, b| a * b),
        Binary::Shl if can_shift => a.corners(b, |a, b| a << b),
        Binary::Shr if can_shift => a.corners(b, |a, b| a >> b),
        Binary::Div | Binary::Rem if are_natural => Range::new(0, a.high),
        Binary::Rem => a.join(Range::new(0, 0)),
        Binary::Div if b.low > 0 => a.join(Range::new(0, 0)),
        Binary::Div => Range::new(-a.magnitude(), a.magnitude()),
        Binary::And if a.low >= 0 => Range::new(0, a.high),
        Binary::And if b.low >= 0 => Range::new(0, b.high),
        Binary::Or | Binary::Xor if are_natural => Range::new(0, bits - 1),
        Binary::And | Binary::Or | Binary::Xor if a.join(b).fits(Scalar::Int) => {
            Range::new((-bits).max(i32::MIN.into()), (bits - 1).min(i32::MAX.into()))
        }
        Binary::And | Binary::Or | Binary::Xor => Range::new(-bits, bits - 1),
        _ => Range::ANY,
    }
}
