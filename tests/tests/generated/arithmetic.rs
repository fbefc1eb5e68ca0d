//! The values of operators, conversions and intrinsics.
//!
//! Invariant: `None` stands for any result that HLSL leaves open, which includes a float that
//! rounding, fusing or reordering could change.

use crate::types::{Number, ONE, Scalar, Shape, Type};

/// Floats below this have 20 bits at most, so a sum of a few is exact in any order.
const FLOAT_END: Number = 4096 * ONE;

/// The result of an operation that gives `exact` on real numbers.
fn fit(scalar: Scalar, exact: Number) -> Option<Number> {
    match scalar {
        Scalar::Float => (exact.abs() < FLOAT_END).then_some(exact),
        _ => Some(scalar.wrap(exact)),
    }
}

pub fn unary(op: &str, scalar: Scalar, a: Number) -> Option<Number> {
    fit(scalar, if op == "-" { -a } else { !a })
}

pub fn binary(op: &str, scalar: Scalar, a: Number, b: Number) -> Option<Number> {
    let count = b as u32 & (scalar.bits() - 1);
    let exact = match op {
        "+" => a + b,
        "-" => a - b,
        "*" if scalar == Scalar::Float => (a * b % ONE == 0).then_some(a * b / ONE)?,
        "*" => a.wrapping_mul(b),
        "/" | "%" if b == 0 || scalar.wrap(a / b) != a / b => return None,
        "/" => a / b,
        "%" => a % b,
        "<<" => a << count,
        ">>" => a >> count,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "min" => a.min(b),
        "max" => a.max(b),
        "==" => return Some((a == b).into()),
        "!=" => return Some((a != b).into()),
        "<" => return Some((a < b).into()),
        "<=" => return Some((a <= b).into()),
        ">" => return Some((a > b).into()),
        ">=" => return Some((a >= b).into()),
        _ => unreachable!("no operator is `{op}`"),
    };
    fit(scalar, exact)
}

pub fn convert_scalar(from: Scalar, to: Scalar, a: Number) -> Option<Number> {
    match (from, to) {
        _ if from == to => Some(a),
        (_, Scalar::Bool) => Some((a != 0).into()),
        (_, Scalar::Float) => fit(to, a * ONE),
        (Scalar::Float, _) => (a >= 0 || to.is_signed()).then_some(a / ONE),
        _ => fit(to, a),
    }
}

/// Fills `to` with `scalars`, each with its type.
pub fn fill(to: &Type, scalars: impl Iterator<Item = (Scalar, Number)>) -> Option<Vec<Number>> {
    let place = |((to, width), (from, number)): ((Scalar, Option<u32>), _)| {
        let number = convert_scalar(from, to, number)?;
        Some(width.map_or(number, |width| to.wrap_to(width, number)))
    };
    to.leaves().into_iter().zip(scalars).map(place).collect()
}

pub fn convert(from: &Type, to: &Type, value: &[Number]) -> Option<Vec<Number>> {
    let source = |position: usize| match (from.numeric(), to.numeric()) {
        _ if value.len() == 1 => 0,
        (Some((_, Shape::Matrix(_, columns))), Some((_, Shape::Matrix(_, kept)))) => {
            position / kept * columns + position % kept
        }
        _ => position,
    };
    let leaves = from.leaves();
    fill(to, (0..to.size()).map(source).map(|at| (leaves[at].0, value[at])))
}

fn dot(scalar: Scalar, mut pairs: impl Iterator<Item = (Number, Number)>) -> Option<Number> {
    pairs.try_fold(0, |sum, (a, b)| binary("+", scalar, sum, binary("*", scalar, a, b)?))
}

/// `first` is the type of the first argument.
pub fn intrinsic(name: &str, first: &Type, arguments: &[Vec<Number>]) -> Option<Vec<Number>> {
    let ((scalar, shape), a) = (first.numeric()?, &arguments[0]);
    let (rows, inner) = match shape {
        Shape::Matrix(rows, columns) => (rows, columns),
        _ => (1, a.len()),
    };
    match name {
        "any" => Some(vec![a.iter().any(|&x| x != 0).into()]),
        "all" => Some(vec![a.iter().all(|&x| x != 0).into()]),
        "transpose" => Some((0..a.len()).map(|at| a[at % rows * inner + at / rows]).collect()),
        "dot" | "mul" => {
            let (b, columns) = (&arguments[1], arguments[1].len() / inner);
            let term =
                |at: usize, k: usize| (a[at / columns * inner + k], b[k * columns + at % columns]);
            (0..rows * columns).map(|at| dot(scalar, (0..inner).map(|k| term(at, k)))).collect()
        }
        _ => {
            let at = |at: usize| arguments.iter().map(|value| value[at]).collect::<Vec<_>>();
            (0..a.len()).map(|position| componentwise(name, scalar, &at(position))).collect()
        }
    }
}

fn componentwise(name: &str, scalar: Scalar, arguments: &[Number]) -> Option<Number> {
    let a = arguments[0];
    Some(match name {
        "min" | "max" => binary(name, scalar, a, arguments[1])?,
        "clamp" => (arguments[1] <= arguments[2]).then(|| a.clamp(arguments[1], arguments[2]))?,
        "mad" => binary("+", scalar, binary("*", scalar, a, arguments[1])?, arguments[2])?,
        "select" => arguments[if a != 0 { 1 } else { 2 }],
        "and" => a & arguments[1],
        "or" => a | arguments[1],
        "abs" => fit(scalar, a.abs())?,
        "sign" => a.signum(),
        "floor" => a - a.rem_euclid(ONE),
        "ceil" => a + (-a).rem_euclid(ONE),
        "trunc" => a - a % ONE,
        "round" => (a as f64 / ONE as f64).round_ties_even() as Number * ONE,
        "frac" => a.rem_euclid(ONE),
        "saturate" => a.clamp(0, ONE),
        "step" => Number::from(arguments[1] >= a) * ONE,
        "countbits" => a.count_ones().into(),
        "reversebits" => (a as u32).reverse_bits().into(),
        "firstbithigh" => (a as u32).checked_ilog2().unwrap_or(u32::MAX).into(),
        "firstbitlow" => if a == 0 { u32::MAX } else { a.trailing_zeros() }.into(),
        _ => unreachable!("no intrinsic is `{name}`"),
    })
}
