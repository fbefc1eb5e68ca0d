//! The operations whose results depend only on each thread's own operands.
//!
//! Invariant: they agree with constant folding, and with Direct3D where that gives no value.

use super::composites::select;
use super::lanes::{Cell, Column, Lanes};
use super::pointers::scalar_of;
use super::registers::Operands;
use crate::ir::{Module, Op, Type, TypeId};
use crate::ops::{Binary, Primop, ScalarType, fold};
use ScalarType::{F16, F32, I32, U32};

const LOW: u64 = u32::MAX as u64;

/// `first` is the type of the first operand, and `result` that of the result.
pub(super) fn compute(
    module: &Module,
    op: Op,
    [first, result]: [TypeId; 2],
    values: &Operands,
) -> Vec<Column> {
    let (from, to) = (scalar_of(module, first), scalar_of(module, result));
    let each = |f: &dyn Fn(u64) -> u64| {
        values[0].iter().map(|a| Column::of(a.bits.map(f), &[a])).collect()
    };
    match op {
        Op::Unary(op) => each(&|a| fold::unary(op, from, a)),
        Op::Convert => {
            values[0].iter().map(|a| Column::of(convert(from, to, &a.bits), &[a])).collect()
        }
        Op::Primop(op) => primop(op, [from, to], module.types.get(first), values),
        _ => bitcast(values[0], fold::width(from) as usize, fold::width(to) as usize),
    }
}

/// The bits of a `float`, or those of zero if it is denormal.
#[inline(always)]
fn flushed(bits: u32) -> u32 {
    if bits & f32::INFINITY.to_bits() == 0 { bits & 1 << 31 } else { bits }
}

pub(super) fn flush_denormals(column: &Column) -> Column {
    Column {
        bits: column.bits.map(|bits| flushed(bits as u32).into()),
        unset: column.unset.clone(),
    }
}

fn bitcast(source: &[Column], from: usize, to: usize) -> Vec<Column> {
    if from == to {
        return source.to_vec();
    }
    let piece = |start: usize, shift: usize| {
        let column = &source[start / from];
        Column::of(
            column.bits.map(|bits| (bits >> (start % from) << shift) & (u64::MAX >> (64 - to))),
            &[column],
        )
    };
    let join = |low: Column, high: Column| {
        Column::of(low.bits.zip(&high.bits, |a, b| a | b), &[&low, &high])
    };
    let component =
        |at: usize| (0..to).step_by(from).map(|shift| piece(at * to + shift, shift)).reduce(join);
    (0..source.len() * from / to).filter_map(component).collect()
}

/// Division by zero gives all ones, which is also a NaN.
pub(super) fn binary(op: Binary, scalar: ScalarType, a: u64, b: u64) -> u64 {
    fold::binary(op, scalar, a, b).unwrap_or(fold::mask(scalar))
}

/// The common operations, each as a loop of its own.
fn binary_lanes(
    op: Binary,
    scalar: ScalarType,
    [a, b]: [&Lanes; 2],
    flushes: bool,
    result: &mut Lanes,
) {
    macro_rules! each {
        ($ty:ty, $f:expr) => {{
            let f: fn($ty, $ty) -> $ty = $f;
            result.set_zipped(a, b, |a, b| (f(a as $ty, b as $ty) as u32).into())
        }};
    }
    macro_rules! floats {
        ($op:tt) => {
            each!(u32, |a, b| {
                let result = f32::from_bits(flushed(a)) $op f32::from_bits(flushed(b));
                if result.is_nan() { 0x7FC0_0000 } else { flushed(result.to_bits()) }
            })
        };
    }
    match (op, scalar) {
        (Binary::Add, F32) if flushes => floats!(+),
        (Binary::Sub, F32) if flushes => floats!(-),
        (Binary::Mul, F32) if flushes => floats!(*),
        (Binary::Div, F32) if flushes => floats!(/),
        (_, F32) if flushes => each_flushed(op, [a, b], result),
        (Binary::Add, U32 | I32) => each!(u32, u32::wrapping_add),
        (Binary::Sub, U32 | I32) => each!(u32, u32::wrapping_sub),
        (Binary::Mul, U32 | I32) => result.set_zipped(a, b, |a, b| ((a & LOW) * (b & LOW)) & LOW),
        (Binary::Div, U32) => each!(u32, |a, b| a.checked_div(b).unwrap_or(u32::MAX)),
        (Binary::Rem, U32) => each!(u32, |a, b| a.checked_rem(b).unwrap_or(u32::MAX)),
        (Binary::Shl, U32 | I32) => result.set_zipped(a, b, |a, b| a << (b & 31) & LOW),
        (Binary::Shr, U32) => result.set_zipped(a, b, |a, b| a >> (b & 31)),
        (Binary::Lt, U32) => each!(u32, |a, b| (a < b).into()),
        (Binary::Ge, U32) => each!(u32, |a, b| (a >= b).into()),
        (Binary::Lt, I32) => each!(i32, |a, b| (a < b).into()),
        (Binary::Ge, I32) => each!(i32, |a, b| (a >= b).into()),
        (Binary::Eq, U32 | I32) => each!(u32, |a, b| (a == b).into()),
        (Binary::And, _) => result.set_zipped(a, b, |a, b| a & b),
        (Binary::Or, _) => result.set_zipped(a, b, |a, b| a | b),
        (Binary::Xor, _) => result.set_zipped(a, b, |a, b| a ^ b),
        (Binary::Div | Binary::Rem, I32) => {
            result.set_zipped(a, b, |a, b| match ((a as i32).checked_div(b as i32), op) {
                (Some(quotient), Binary::Div) => (quotient as u32).into(),
                (Some(_), _) => ((a as i32 % b as i32) as u32).into(),
                _ => binary(op, scalar, a, b),
            })
        }
        _ => result.set_zipped(a, b, |a, b| binary(op, scalar, a, b)),
    }
}

fn each_flushed(op: Binary, [a, b]: [&Lanes; 2], result: &mut Lanes) {
    let flushed = |bits: u64| u64::from(flushed(bits as u32));
    result.set_zipped(a, b, |a, b| match binary(op, F32, flushed(a), flushed(b)) {
        remainder if op == Binary::Rem => flushed(remainder),
        comparison => comparison,
    });
}

/// The common conversions, each as a loop of its own.
fn convert(from: ScalarType, to: ScalarType, lanes: &Lanes) -> Lanes {
    match (from, to) {
        (U32 | I32, U32 | I32) => lanes.clone(),
        (U32, F32) => lanes.map(|it| (it as u32 as f32).to_bits().into()),
        (I32, F32) => lanes.map(|it| (it as i32 as f32).to_bits().into()),
        (F32, U32) => lanes.map(|it| (f32::from_bits(it as u32) as u32).into()),
        _ => lanes.map(|it| fold::convert(from, to, it)),
    }
}

/// What folding leaves to the device: the results that IEEE 754 gives at infinities and outside a domain.
fn beyond_folding(op: Primop, [x, y, z]: [f64; 3]) -> f64 {
    let folded = |op, x: f64| {
        f64::from_bits(scalar_primop(op, ScalarType::F64, ScalarType::F64, &[x.to_bits()]))
    };
    match op {
        Primop::Fma => x.mul_add(y, z),
        Primop::Mix => x * (1.0 - z) + y * z,
        Primop::InverseSqrt => 1.0 / x.sqrt(),
        Primop::Radians | Primop::Degrees | Primop::Sinh => x,
        Primop::Cosh => x.abs(),
        Primop::Tanh => x.signum(),
        Primop::Atan => x.signum() * std::f64::consts::FRAC_PI_2,
        Primop::Atan2 => x.atan2(y),
        Primop::Exp | Primop::Exp2 => x.exp2(),
        Primop::Log | Primop::Log2 => x.log2(),
        Primop::Pow => folded(Primop::Exp2, y * folded(Primop::Log2, x)),
        Primop::Sin | Primop::Cos | Primop::Tan if x.is_finite() => {
            folded(op, x % std::f64::consts::TAU)
        }
        Primop::SmoothStep => {
            let t = (z - x) / (y - x);
            let t = if t.is_nan() { 0.0 } else { t.clamp(0.0, 1.0) };
            t * t * (3.0 - 2.0 * t)
        }
        _ => f64::NAN,
    }
}

pub(super) fn scalar_primop(op: Primop, from: ScalarType, to: ScalarType, operands: &[u64]) -> u64 {
    fold::primop(op, from, to, operands).unwrap_or_else(|| {
        let operands =
            [0, 1, 2].map(|at| fold::to_f64(from, operands.get(at).copied().unwrap_or(0)));
        fold::from_f64(to, beyond_folding(op, operands))
    })
}

/// `f` of each thread's operands, of which there are at most three.
fn apply(operands: &[&Column], f: impl Fn(&[u64]) -> u64) -> Column {
    let lanes: Vec<_> = operands.iter().map(|it| &it.bits).collect();
    let of_thread = |thread| f(&[0, 1, 2].map(|at| lanes.get(at).map_or(0, |it| it.at(thread))));
    Column::of(Lanes::from_fn(&lanes, of_thread), operands)
}

/// `min`, `max` or `clamp` of 32-bit integers.
fn bounded(op: Primop, scalar: ScalarType, operands: &[&Column]) -> Column {
    // With the sign flipped, signed numbers are in the order of their bits.
    let flip = u64::from(scalar.is_signed()) << 31;
    let min = |a: &Lanes, b: &Lanes| a.zip(b, |a, b| (a ^ flip).min(b ^ flip) ^ flip);
    let max = |a: &Lanes, b: &Lanes| a.zip(b, |a, b| (a ^ flip).max(b ^ flip) ^ flip);
    let (a, b) = (&operands[0].bits, &operands[1].bits);
    let bits = match op {
        Primop::Min => min(a, b),
        Primop::Max => max(a, b),
        _ => min(&max(a, b), &operands[2].bits),
    };
    Column::of(bits, operands)
}

fn primop(op: Primop, [from, to]: [ScalarType; 2], first: Type, values: &Operands) -> Vec<Column> {
    let each = |f: &dyn Fn(&[u64]) -> u64| {
        (0..values[0].len())
            .map(|at| apply(&values.iter().map(|it| &it[at]).collect::<Vec<_>>(), f))
            .collect()
    };
    let byte = |word: u64, at: u64| {
        if to.is_signed() { (word >> at) as i8 as u64 } else { word >> at & 255 }
    };
    let half = |bits| fold::convert(F32, F16, bits);
    match (op, first) {
        (_, Type::Matrix(_, _, columns)) => Math(from).on_matrix(op, columns.into(), values),
        (Primop::Min | Primop::Max | Primop::Clamp, _) if matches!(from, U32 | I32) => {
            (0..values[0].len())
                .map(|at| bounded(op, from, &Vec::from_iter(values.iter().map(|it| &it[at]))))
                .collect()
        }
        (Primop::Below, _) => each(&|it| (it[0] < it[1]).into()),
        (Primop::DotBytes, _) => each(&|it| {
            [0, 8, 16, 24].iter().fold(0u64, |sum, &at| {
                sum.wrapping_add(byte(it[0], at).wrapping_mul(byte(it[1], at)))
            }) & fold::mask(to)
        }),
        (Primop::PackHalves, _) => {
            vec![apply(&[&values[0][0], &values[0][1]], |it| half(it[0]) | half(it[1]) << 16)]
        }
        (Primop::UnpackHalves, _) => [0, 16]
            .map(|at| apply(&[&values[0][0]], |it| fold::convert(F16, F32, it[0] >> at & 0xFFFF)))
            .into(),
        _ => Math(from)
            .on_vectors(op, values)
            .unwrap_or_else(|| each(&|it| scalar_primop(op, from, to, it))),
    }
}

/// Computes with columns of one scalar type.
#[derive(Clone, Copy)]
pub(super) struct Math(pub ScalarType);

impl Math {
    pub(super) fn binary(self, op: Binary, a: &Column, b: &Column) -> Column {
        let mut result = Column::same(0);
        self.set_binary(op, [a, b], false, &mut result);
        result
    }

    /// Component by component, into what held the last result.
    #[inline(always)]
    pub(super) fn binary_into(
        self,
        op: Binary,
        values: &Operands,
        flushes: bool,
        result: &mut Vec<Column>,
    ) {
        if result.is_empty() {
            result.resize(values[0].len(), Column::same(0));
        }
        for (at, result) in result.iter_mut().enumerate() {
            self.set_binary(
                op,
                [&values[0][at], &values[1][at.min(values[1].len() - 1)]],
                flushes,
                result,
            );
        }
    }

    #[inline(always)]
    fn set_binary(self, op: Binary, [a, b]: [&Column; 2], flushes: bool, result: &mut Column) {
        binary_lanes(op, self.0, [&a.bits, &b.bits], flushes, &mut result.bits);
        result.unset = if a.unset.is_zero() && b.unset.is_zero() {
            Lanes::Same(0)
        } else {
            self.marks(op, a, b)
        };
    }

    /// Where a result is unset.
    #[cold]
    fn marks(self, op: Binary, a: &Column, b: &Column) -> Lanes {
        let whole = Column::of(Lanes::Same(0), &[a, b]).unset;
        let mark = |thread| match self.defined_bits(op, a.at(thread), b.at(thread)) {
            all if all == fold::mask(self.0) => 0,
            _ if whole.at(thread) == 0 => 0,
            some => some << 32 | whole.at(thread),
        };
        if fold::width(self.0) > 32 {
            whole
        } else {
            Lanes::from_fn(&[&a.bits, &b.bits, &a.unset, &b.unset], mark)
        }
    }

    /// The bits of a result that depend on no unset bit. So one bit-field can be set without the others.
    fn defined_bits(self, op: Binary, a: Cell, b: Cell) -> u64 {
        let all = fold::mask(self.0);
        let [in_a, in_b] = [a, b].map(|it| if it.unset == 0 { all } else { it.unset >> 32 });
        match op {
            Binary::And => in_a & in_b | in_a & !a.bits | in_b & !b.bits,
            Binary::Or => in_a & in_b | in_a & a.bits | in_b & b.bits,
            Binary::Shl | Binary::Shr if b.unset == 0 => {
                !binary(op, self.0, !in_a & all, b.bits) & all
            }
            _ => 0,
        }
    }

    fn each(self, op: Binary, a: &[Column], b: &[Column]) -> Vec<Column> {
        a.iter().zip(b.iter().cycle()).map(|(a, b)| self.binary(op, a, b)).collect()
    }

    fn scaled(self, vector: &[Column], by: Column) -> Vec<Column> {
        self.each(Binary::Mul, vector, &[by])
    }

    fn reduce(self, op: Binary, terms: impl IntoIterator<Item = Column>) -> Column {
        terms
            .into_iter()
            .reduce(|all, term| self.binary(op, &all, &term))
            .unwrap_or(Column::same(0))
    }

    fn dot(self, a: &[Column], b: &[Column]) -> Column {
        self.reduce(Binary::Add, self.each(Binary::Mul, a, b))
    }

    pub(super) fn unary(self, op: Primop, a: &Column) -> Column {
        apply(&[a], |it| scalar_primop(op, self.0, self.0, it))
    }

    fn length(self, vector: &[Column]) -> Column {
        match vector {
            [only] => self.unary(Primop::Abs, only),
            _ => self.unary(Primop::Sqrt, &self.dot(vector, vector)),
        }
    }

    fn number(self, value: f64) -> Column {
        Column::same(fold::from_f64(self.0, value))
    }

    fn on_vectors(self, op: Primop, values: &Operands) -> Option<Vec<Column>> {
        let (a, b) = (values[0], *values.get(1).unwrap_or(&values[0]));
        Some(match op {
            Primop::Any => vec![self.reduce(Binary::Or, a.iter().cloned())],
            Primop::All => vec![self.reduce(Binary::And, a.iter().cloned())],
            Primop::Dot => vec![self.dot(a, b)],
            Primop::Length => vec![self.length(a)],
            Primop::Distance => vec![self.length(&self.each(Binary::Sub, a, b))],
            Primop::Normalize => self.each(Binary::Div, a, &[self.length(a)]),
            Primop::Scale => self.each(Binary::Mul, a, b),
            Primop::Cross => {
                let product = |i: usize, j: usize| self.binary(Binary::Mul, &a[i % 3], &b[j % 3]);
                (1..4)
                    .map(|at| self.binary(Binary::Sub, &product(at, at + 1), &product(at + 1, at)))
                    .collect()
            }
            Primop::Reflect => self.each(
                Binary::Sub,
                a,
                &self.scaled(b, self.binary(Binary::Mul, &self.dot(a, b), &self.number(2.0))),
            ),
            Primop::FaceForward => {
                let faces = self.binary(Binary::Lt, &self.dot(b, values[2]), &self.number(0.0));
                self.scaled(a, select(&faces, &self.number(1.0), &self.number(-1.0)))
            }
            Primop::Refract => self.refract(a, b, &values[2][0]),
            _ => return None,
        })
    }

    fn refract(self, incident: &[Column], normal: &[Column], ratio: &Column) -> Vec<Column> {
        let times = |a: &Column, b: &Column| self.binary(Binary::Mul, a, b);
        let rest = |a: &Column| self.binary(Binary::Sub, &self.number(1.0), a);
        let (cosine, zero) = (self.dot(incident, normal), self.number(0.0));
        let square = rest(&times(&times(ratio, ratio), &rest(&times(&cosine, &cosine))));
        let along =
            self.binary(Binary::Add, &times(ratio, &cosine), &self.unary(Primop::Sqrt, &square));
        let bent = self.each(
            Binary::Sub,
            &self.scaled(incident, ratio.clone()),
            &self.scaled(normal, along),
        );
        let is_reflected = self.binary(Binary::Lt, &square, &zero);
        bent.iter().map(|component| select(&is_reflected, &zero, component)).collect()
    }

    fn on_matrix(self, op: Primop, columns: usize, values: &Operands) -> Vec<Column> {
        let rows = values[0].chunks(columns);
        match op {
            Primop::DotRows => rows.map(|row| self.dot(row, values[1])).collect(),
            Primop::CombineRows => self.combine_rows(values[0], values[1]),
            Primop::MatrixProduct => {
                rows.flat_map(|row| self.combine_rows(values[1], row)).collect()
            }
            _ => vec![self.determinant(values[0], columns)],
        }
    }

    fn combine_rows(self, matrix: &[Column], weights: &[Column]) -> Vec<Column> {
        let columns = matrix.len() / weights.len();
        let column = |at: usize| matrix[at..].iter().step_by(columns).cloned().collect::<Vec<_>>();
        (0..columns).map(|at| self.dot(&column(at), weights)).collect()
    }

    /// By the cofactors of the first row.
    fn determinant(self, matrix: &[Column], size: usize) -> Column {
        if size == 1 {
            return matrix[0].clone();
        }
        let term = |column: usize| {
            let minor: Vec<_> = (size..matrix.len())
                .filter(|at| at % size != column)
                .map(|at| matrix[at].clone())
                .collect();
            self.binary(Binary::Mul, &matrix[column], &self.determinant(&minor, size - 1))
        };
        (1..size).fold(term(0), |sum, at| {
            self.binary([Binary::Add, Binary::Sub][at % 2], &sum, &term(at))
        })
    }
}
