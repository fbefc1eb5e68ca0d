//! The values of operations on constant scalars.
//!
//! Invariant: `None` means that the result is undefined or is left to the device. Every NaN that is
//! computed has the same bits, whatever the host makes.

use super::{Binary, Primop, ScalarType, Unary, math};

/// The number of bits in a value; one for `bool`.
pub(crate) const fn width(ty: ScalarType) -> u32 {
    if matches!(ty, ScalarType::Bool) { 1 } else { ty.size() * 8 }
}

/// All the bits of a value.
pub(crate) const fn mask(ty: ScalarType) -> u64 {
    u64::MAX >> (64 - width(ty))
}

/// The highest bit of a value.
pub(crate) const fn sign_bit(ty: ScalarType) -> u64 {
    1 << (width(ty) - 1)
}

/// An integer's value, extended by its sign if it has one.
pub(crate) const fn to_i64(ty: ScalarType, bits: u64) -> i64 {
    let unused = 64 - width(ty);
    if ty.is_signed() { ((bits << unused) as i64) >> unused } else { bits as i64 }
}

/// The value of any scalar, rounded if it is a large integer.
pub(crate) fn to_f64(ty: ScalarType, bits: u64) -> f64 {
    match ty {
        ScalarType::F16 => f16_to_f64(bits as u16),
        ScalarType::F32 => f32::from_bits(bits as u32) as f64,
        ScalarType::F64 => f64::from_bits(bits),
        _ if ty.is_signed() => to_i64(ty, bits) as f64,
        _ => bits as f64,
    }
}

/// The scalar nearest to `value`; an integer is truncated and saturates.
pub(crate) fn from_f64(ty: ScalarType, value: f64) -> u64 {
    match ty {
        ScalarType::Bool => (value != 0.0) as u64,
        ScalarType::I16 => value as i16 as u16 as u64,
        ScalarType::U16 => value as u16 as u64,
        ScalarType::I32 => value as i32 as u32 as u64,
        ScalarType::U32 => value as u32 as u64,
        ScalarType::I64 => value as i64 as u64,
        ScalarType::U64 => value as u64,
        ScalarType::F16 => f16_from_f64(value) as u64,
        ScalarType::F32 if value.is_nan() => 0x7FC0_0000,
        ScalarType::F32 => (value as f32).to_bits() as u64,
        ScalarType::F64 if value.is_nan() => 0x7FF8 << 48,
        ScalarType::F64 => value.to_bits(),
    }
}

pub(crate) fn f16_to_f64(bits: u16) -> f64 {
    let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
    let magnitude = match exponent {
        0 => fraction * math::power_of_two(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * math::power_of_two(exponent - 25),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

/// Rounds to the nearest, and ties to even.
pub(crate) fn f16_from_f64(value: f64) -> u16 {
    if value.is_nan() {
        return 0x7E00;
    }
    let sign = (value.to_bits() >> 48) as u16 & 0x8000;
    let exponent = math::exponent(value).max(-14);
    if exponent > 15 {
        return sign | 0x7C00;
    }
    // A significand that rounds up to 2048 carries into the exponent.
    let significand = (value.abs() * math::power_of_two(10 - exponent)).round_ties_even() as u16;
    sign | ((((exponent + 14) as u16) << 10) + significand)
}

pub(crate) fn unary(op: Unary, ty: ScalarType, a: u64) -> u64 {
    match op {
        Unary::Negate if ty.is_float() => a ^ sign_bit(ty),
        Unary::Negate => a.wrapping_neg() & mask(ty),
        Unary::Not => !a & mask(ty),
    }
}

pub(crate) fn binary(op: Binary, ty: ScalarType, a: u64, b: u64) -> Option<u64> {
    if ty.is_float() {
        return float_binary(op, ty, to_f64(ty, a), to_f64(ty, b));
    }
    let wide = |bits| if ty.is_signed() { to_i64(ty, bits) as i128 } else { bits as i128 };
    let count = b as u32 & (width(ty) - 1);
    let (a, b) = (wide(a), wide(b));
    let result = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a.wrapping_mul(b),
        Binary::Div => a.checked_div(b)?,
        Binary::Rem => a.checked_rem(b)?,
        Binary::Shl => a << count,
        Binary::Shr => a >> count,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        _ => compare(op, Some(a.cmp(&b))) as i128,
    };
    Some(result as u64 & mask(ty))
}

/// A `double` has more than twice a `float`'s digits, so rounding twice changes nothing here.
fn float_binary(op: Binary, ty: ScalarType, a: f64, b: f64) -> Option<u64> {
    let result = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        Binary::Rem if b != 0.0 => a % b,
        _ => return op.is_comparison().then(|| compare(op, a.partial_cmp(&b)) as u64),
    };
    Some(from_f64(ty, result))
}

fn compare(op: Binary, order: Option<std::cmp::Ordering>) -> bool {
    let Some(order) = order else { return op == Binary::Ne };
    match op {
        Binary::Eq => order.is_eq(),
        Binary::Lt => order.is_lt(),
        Binary::Le => order.is_le(),
        Binary::Gt => order.is_gt(),
        Binary::Ge => order.is_ge(),
        _ => order.is_ne(),
    }
}

/// Converts the value. Floats out of an integer's range saturate, and NaN gives zero.
pub(crate) fn convert(from: ScalarType, to: ScalarType, a: u64) -> u64 {
    match to {
        _ if from == to => a,
        _ if from.is_float() => from_f64(to, to_f64(from, a)),
        ScalarType::Bool => (a != 0) as u64,
        // By way of a `double`, a large integer would be rounded twice.
        ScalarType::F32 if from.is_signed() => (to_i64(from, a) as f32).to_bits() as u64,
        ScalarType::F32 => (a as f32).to_bits() as u64,
        _ if to.is_float() => from_f64(to, to_f64(from, a)),
        _ => to_i64(from, a) as u64 & mask(to),
    }
}

/// A component-wise operation whose operands all have the type `ty`, and whose result has `to`.
pub(crate) fn primop(op: Primop, ty: ScalarType, to: ScalarType, operands: &[u64]) -> Option<u64> {
    let operand = |at: usize| operands.get(at).copied().unwrap_or(0);
    if !ty.is_float() {
        return on_integers(op, ty, [0, 1, 2].map(operand)).map(|result| result & mask(to));
    }
    let operands = [0, 1, 2].map(|at| to_f64(ty, operand(at)));
    let result = match exact(op, operands) {
        _ if op == Primop::IsNan => return Some(operands[0].is_nan().into()),
        _ if op == Primop::IsInf => return Some(operands[0].is_infinite().into()),
        Some(result) => result,
        None if operands.iter().all(|x| x.is_finite()) => {
            approximate(op, operands).filter(|result| !result.is_nan())?
        }
        None => return None,
    };
    Some(from_f64(ty, result))
}

fn on_integers(op: Primop, ty: ScalarType, [a, b, c]: [u64; 3]) -> Option<u64> {
    let [x, y, z] = [a, b, c]
        .map(|bits| if ty.is_signed() { to_i64(ty, bits).into() } else { i128::from(bits) });
    let highest_bit = |bits: u64| bits.checked_ilog2().map_or(-1, i128::from);
    let result = match op {
        Primop::Abs => x.abs(),
        Primop::Sign => x.signum(),
        Primop::Min => x.min(y),
        Primop::Max => x.max(y),
        Primop::Clamp => x.max(y).min(z),
        Primop::CountBits => a.count_ones().into(),
        Primop::ReverseBits => (a.reverse_bits() >> (64 - width(ty))).into(),
        Primop::FirstBitLow => highest_bit(a & a.wrapping_neg()),
        Primop::FirstBitHigh => highest_bit(if x < 0 { !x } else { x } as u64),
        _ => return None,
    };
    Some(result as u64)
}

/// The functions that IEEE 754 defines to the bit.
fn exact(op: Primop, [x, y, z]: [f64; 3]) -> Option<f64> {
    // The host's `min` and `max` may give either of two zeros.
    let min = |a: f64, b: f64| if b < a || a.is_nan() { b } else { a };
    let max = |a: f64, b: f64| if a < b || a.is_nan() { b } else { a };
    Some(match op {
        Primop::Round => x.round_ties_even(),
        Primop::Trunc => x.trunc(),
        Primop::Floor => x.floor(),
        Primop::Ceil => x.ceil(),
        Primop::Fract => x - x.floor(),
        Primop::Abs => x.abs(),
        Primop::Sign => ((x > 0.0) as i8 - (x < 0.0) as i8) as f64,
        Primop::Sqrt => x.sqrt(),
        Primop::FiniteMin | Primop::Min => min(x, y),
        Primop::FiniteMax | Primop::Max => max(x, y),
        Primop::FiniteClamp | Primop::Clamp => min(max(x, y), z),
        Primop::Step => (if y < x { 0 } else { 1 }) as f64,
        _ => return None,
    })
}

/// The functions that a device may approximate. NaN stands for an argument outside the domain.
fn approximate(op: Primop, [x, y, z]: [f64; 3]) -> Option<f64> {
    use std::f64::consts::{LOG2_E, PI};
    let exp = |x: f64| math::exp2(x * LOG2_E);
    Some(match op {
        Primop::Radians => x * (PI / 180.0),
        Primop::Degrees => x * (180.0 / PI),
        Primop::InverseSqrt if x > 0.0 => 1.0 / x.sqrt(),
        Primop::Sin => math::sin_cos(x)?.0,
        Primop::Cos => math::sin_cos(x)?.1,
        Primop::Tan => math::sin_cos(x).map(|(sin, cos)| sin / cos)?,
        Primop::Asin => math::atan2(x, (1.0 - x * x).sqrt()),
        Primop::Acos => math::atan2((1.0 - x * x).sqrt(), x),
        Primop::Atan => math::atan2(x, 1.0),
        Primop::Atan2 => math::atan2(x, y),
        Primop::Sinh | Primop::Tanh if x.abs() < 1e-5 => x,
        Primop::Sinh => (exp(x) - exp(-x)) / 2.0,
        Primop::Cosh => (exp(x) + exp(-x)) / 2.0,
        Primop::Tanh => 1.0 - 2.0 / (exp(2.0 * x) + 1.0),
        Primop::Exp => exp(x),
        Primop::Exp2 => math::exp2(x),
        Primop::Log if x > 0.0 => math::log2(x) / LOG2_E,
        Primop::Log2 if x > 0.0 => math::log2(x),
        Primop::Pow if x > 0.0 => math::exp2(y * math::log2(x)),
        Primop::Pow if x == 0.0 && y > 0.0 => 0.0,
        Primop::Mix => x * (1.0 - z) + y * z,
        Primop::SmoothStep if x < y => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::ScalarType::*;
    use super::*;

    fn float(x: f32) -> u64 {
        x.to_bits() as u64
    }

    #[test]
    fn integers_wrap_and_divide_toward_zero() {
        assert_eq!(binary(Binary::Add, U16, 0xFFFF, 2), Some(1));
        assert_eq!(binary(Binary::Mul, U64, u64::MAX, u64::MAX), Some(1));
        assert_eq!(binary(Binary::Div, I32, 0x8000_0000, 0xFFFF_FFFF), Some(0x8000_0000));
        assert_eq!(binary(Binary::Rem, I32, -7i32 as u32 as u64, 2), Some(0xFFFF_FFFF));
        assert_eq!(binary(Binary::Div, U32, 1, 0), None);
        assert_eq!(binary(Binary::Shr, I16, 0x8000, 17), Some(0xC000));
        assert_eq!(binary(Binary::Lt, I32, 0xFFFF_FFFF, 0), Some(1));
        assert_eq!(binary(Binary::Lt, U32, 0xFFFF_FFFF, 0), Some(0));
    }

    #[test]
    fn floats_keep_nan_and_signed_zero() {
        let nan = binary(Binary::Div, F32, 0, 0).unwrap();
        assert_eq!(nan, 0x7FC0_0000);
        assert_eq!(binary(Binary::Ne, F32, nan, nan), Some(1));
        assert_eq!(binary(Binary::Ge, F32, nan, nan), Some(0));
        assert_eq!(unary(Unary::Negate, F32, 0), float(-0.0));
        assert_eq!(binary(Binary::Add, F32, float(-0.0), 0), Some(0));
        assert_eq!(primop(Primop::Min, F32, F32, &[nan, float(2.0)]), Some(float(2.0)));
    }

    #[test]
    fn every_half_survives_a_round_trip_and_ties_go_to_even() {
        for bits in (0..0x7C00).chain(0x8000..0xFC00) {
            assert_eq!(f16_from_f64(f16_to_f64(bits)), bits);
            if bits & 0x7FFF != 0x7BFF {
                let between = (f16_to_f64(bits) + f16_to_f64(bits + 1)) / 2.0;
                assert_eq!(f16_from_f64(between), bits + (bits & 1));
            }
        }
        assert_eq!([65519.0, 65520.0, 1e9].map(f16_from_f64), [0x7BFF, 0x7C00, 0x7C00]);
    }

    #[test]
    fn conversions_round_once_and_saturate() {
        let just_over_a_tie = (1 << 60) + (1 << 36) + 1;
        assert_eq!(convert(U64, F32, just_over_a_tie), float(((1u64 << 60) + (1 << 37)) as f32));
        assert_eq!(convert(F32, I16, float(-1e9)), 0x8000);
        assert_eq!(convert(I16, U64, 0xFFFF), u64::MAX);
        assert_eq!(convert(F32, Bool, float(-0.0)), 0);
    }

    #[test]
    fn functions_agree_with_the_host_to_a_float() {
        type Function = fn(f64) -> f64;
        let functions: [(Primop, Function); 10] = [
            (Primop::Sin, f64::sin),
            (Primop::Cos, f64::cos),
            (Primop::Tan, f64::tan),
            (Primop::Asin, f64::asin),
            (Primop::Acos, f64::acos),
            (Primop::Atan, f64::atan),
            (Primop::Sinh, f64::sinh),
            (Primop::Tanh, f64::tanh),
            (Primop::Exp, f64::exp),
            (Primop::Log, f64::ln),
        ];
        for (op, function) in functions {
            for x in [-40.5f32, -3.0, -1.0, -0.3, 1e-7, 0.001, 0.5, 1.0, 1.5707964, 7.25, 80.0] {
                let wanted = function(x as f64) as f32;
                let wanted = (!wanted.is_nan()).then_some(float(wanted));
                assert_eq!(primop(op, F32, F32, &[float(x)]), wanted, "{op:?}({x})");
            }
        }
        assert_eq!(primop(Primop::Pow, F32, F32, &[float(3.0), float(4.0)]), Some(float(81.0)));
    }
}
