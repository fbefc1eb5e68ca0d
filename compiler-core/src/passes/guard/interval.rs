//! Intervals of numbers, and what each operation makes of them.
//!
//! Invariant: an interval holds every component of its value, read as the value's type reads it. A
//! result that may wrap around, and any that is not 32 bits wide, gets all that its type can hold.

use crate::ops::{Binary, Effect, Primop, ScalarType, fold};

/// How far a device's float arithmetic may be from the exact result, relative to its operands.
const FLOAT_ERROR: f64 = 1.0 / 4096.0;
/// Floats up to this size can be added and multiplied without becoming infinite.
const MODERATE: f64 = 1e18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
    pub may_be_nan: bool,
}

impl Interval {
    pub(super) const ANY: Self =
        Self { low: f64::NEG_INFINITY, high: f64::INFINITY, may_be_nan: true };
    /// What a signed and an unsigned word both hold.
    pub(super) const NATURAL: Self = Self::new(0.0, i32::MAX as f64);

    pub(super) const fn new(low: f64, high: f64) -> Self {
        Self { low, high, may_be_nan: false }
    }

    pub(super) fn exactly(number: f64) -> Self {
        if number.is_nan() { Self::ANY } else { Self::new(number, number) }
    }

    /// All that a scalar can hold.
    pub(super) fn of(scalar: ScalarType) -> Self {
        let count = fold::mask(scalar) as f64 + 1.0;
        match scalar {
            _ if scalar.is_float() => Self::ANY,
            _ if scalar.is_signed() => Self::new(-count / 2.0, count / 2.0 - 1.0),
            _ => Self::new(0.0, count - 1.0),
        }
    }

    pub(super) fn has(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high && self.may_be_nan <= other.may_be_nan
    }

    pub(super) fn join(self, other: Self) -> Self {
        let may_be_nan = self.may_be_nan || other.may_be_nan;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), may_be_nan }
    }

    pub(super) fn meet(self, other: Self) -> Self {
        let may_be_nan = self.may_be_nan && other.may_be_nan;
        Self { low: self.low.max(other.low), high: self.high.min(other.high), may_be_nan }
    }

    fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn map(self, rising: fn(f64) -> f64) -> Self {
        Self { low: rising(self.low), high: rising(self.high), ..self }
    }

    /// The results of an operation that is monotonic in each operand.
    fn corners(self, other: Self, op: fn(f64, f64) -> f64) -> Self {
        let [a, b] = [other.low, other.high].map(|it| [op(self.low, it), op(self.high, it)]);
        Self {
            low: a[0].min(a[1]).min(b[0].min(b[1])),
            high: a[0].max(a[1]).max(b[0].max(b[1])),
            may_be_nan: self.may_be_nan || other.may_be_nan,
        }
    }

    fn widened(self, error: f64) -> Self {
        Self { low: self.low - error, high: self.high + error, ..self }
    }

    /// The minimum or maximum, which is the other operand if one is NaN.
    fn extreme(self, other: Self, op: fn(f64, f64) -> f64) -> Self {
        let mut result = Self::new(op(self.low, other.low), op(self.high, other.high));
        for (one, rest) in [(self, other), (other, self)] {
            if one.may_be_nan {
                result = result.join(Self { may_be_nan: false, ..rest });
            }
        }
        Self { may_be_nan: self.may_be_nan && other.may_be_nan, ..result }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }

    /// The same numbers as another scalar, to which floats are truncated and saturate.
    pub(super) fn converted(self, from: ScalarType, to: ScalarType) -> Self {
        if to.is_float() {
            let error = |bound: f64| bound.abs() * FLOAT_ERROR;
            let (low, high) = (self.low - error(self.low), self.high + error(self.high));
            return Self { low, high, ..self };
        } else if !from.is_float() {
            return self;
        }
        let all = Self::of(to);
        let [low, high] = [self.low, self.high].map(|it| it.trunc().clamp(all.low, all.high));
        let numbers = Self::new(low, high);
        if self.may_be_nan { numbers.join(Self::exactly(0.0)) } else { numbers }
    }
}

pub(super) fn on_floats(op: Binary, a: Interval, b: Interval) -> Option<Interval> {
    if a.magnitude().max(b.magnitude()) > MODERATE {
        return None;
    }
    let exact = match op {
        Binary::Add => a.corners(b, |a, b| a + b),
        Binary::Sub => a.corners(b, |a, b| a - b),
        Binary::Mul => a.corners(b, |a, b| a * b),
        Binary::Div if !b.widened(1.0 / MODERATE).has(0.0) => a.corners(b, |a, b| a / b),
        _ => return None,
    };
    let is_sum = matches!(op, Binary::Add | Binary::Sub);
    let size = if is_sum { a.magnitude() + b.magnitude() } else { exact.magnitude() };
    Some(exact.widened(size * FLOAT_ERROR))
}

/// The exact results, which the caller must find room for in their type.
pub(super) fn on_integers(op: Binary, a: Interval, b: Interval) -> Option<Interval> {
    let powers =
        || b.is_within(Interval::new(0.0, 31.0)).then(|| b.map(|it| (1u32 << it as u32).into()));
    let are_natural = a.low >= 0.0 && b.low >= 0.0;
    let all_bits = || (a.high.max(b.high) as u64 + 1).next_power_of_two() as f64 - 1.0;
    Some(match op {
        Binary::Add => a.corners(b, |a, b| a + b),
        Binary::Sub => a.corners(b, |a, b| a - b),
        Binary::Mul => a.corners(b, |a, b| a * b),
        Binary::Shl => a.corners(powers()?, |a, b| a * b),
        Binary::Shr => a.corners(powers()?, |a, b| (a / b).floor()),
        Binary::Div if !b.has(0.0) => a.corners(b, |a, b| (a / b).trunc()),
        Binary::Rem if !b.has(0.0) => {
            let most = b.magnitude() - 1.0;
            Interval::new(a.low.clamp(-most, 0.0), a.high.clamp(0.0, most))
        }
        Binary::And if are_natural => Interval::new(0.0, a.high.min(b.high)),
        Binary::And if a.low >= 0.0 => Interval::new(0.0, a.high),
        Binary::And if b.low >= 0.0 => Interval::new(0.0, b.high),
        Binary::Or if are_natural => Interval::new(a.low.max(b.low), all_bits()),
        Binary::Xor if are_natural => Interval::new(0.0, all_bits()),
        _ => return None,
    })
}

/// `x` gives each operand by its position.
pub(super) fn on_function(op: Primop, x: &dyn Fn(usize) -> Interval) -> Option<Interval> {
    use Primop::*;
    if op.row().effect != Effect::Pure {
        return None;
    }
    let first = x(0);
    let is_finite = !first.may_be_nan && first.magnitude().is_finite();
    Some(match op {
        Min => first.extreme(x(1), f64::min),
        Max => first.extreme(x(1), f64::max),
        Clamp => first.extreme(x(1), f64::max).extreme(x(2), f64::min),
        Abs => Interval { low: 0.0, high: first.magnitude(), ..first },
        Floor | Ceil | Trunc | Round => {
            Interval { low: first.low.floor(), high: first.high.ceil(), ..first }
        }
        Fract => Interval { low: 0.0, high: 1.0, may_be_nan: !is_finite },
        Sign if !first.may_be_nan => Interval::new(-1.0, 1.0),
        Step => Interval::new(0.0, 1.0),
        FirstBitLow | FirstBitHigh => Interval::new(-1.0, 63.0),
        CountBits => Interval::new(0.0, 64.0),
        _ => return None,
    })
}
