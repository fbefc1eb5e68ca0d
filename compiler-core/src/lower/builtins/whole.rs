//! Intrinsics on whole vectors and matrices.
//!
//! Invariant: only matrices of floats, with at least two rows and columns, reach a `Primop`.

use super::{Lowerer, by_lanes, lanes, packed, reduce, rows, with_number};
use crate::ir::{self, Builder, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};
use crate::sema::builtins::operation::Whole;
use crate::sema::tree::Expr;
use crate::sema::types::Shape;

impl Lowerer<'_> {
    pub(super) fn whole(
        &mut self,
        op: Whole,
        arguments: &[Expr],
        x: &[Value],
        ty: TypeId,
    ) -> Value {
        let shape = |n: usize| arguments[n].ty.as_numeric().map_or(Shape::Scalar, |it| it.1);
        let b = &mut self.b;
        match op {
            Whole::Primop(op) => b.primop(op, ty, x),
            Whole::All => vote_of_numbers(b, Binary::And, x[0]),
            Whole::Any => vote_of_numbers(b, Binary::Or, x[0]),
            Whole::Dot => dot(b, x[0], x[1]),
            Whole::Mul => product(b, ty, (x[0], shape(0)), (x[1], shape(1))),
            Whole::Transpose => transpose(b, ty, x[0]),
            Whole::Determinant if b.ty(x[0]) == ty => x[0],
            Whole::Determinant => b.primop(Primop::Determinant, ty, x),
            Whole::Dst => {
                let [a, c] = [x[0], x[1]].map(|operand| b.extract(operand, 1));
                let (one, middle) = (b.float(b.ty(a), 1.0), b.binary(Binary::Mul, a, c));
                let parts = [one, middle, b.extract(x[0], 2), b.extract(x[1], 3)];
                b.construct(ty, &parts)
            }
            Whole::Lit => lit(b, ty, x),
            Whole::ColorToBytes => {
                // A little above 255, so that `n / 255.0` is not truncated to `n - 1`.
                let scale = b.float(b.ty(x[0]), 255.001_953_125);
                let swapped = b.shuffle(x[0], &[2, 1, 0, 3]);
                let scaled = b.binary(Binary::Mul, swapped, scale);
                b.convert(scaled, ScalarType::I32)
            }
            Whole::AddUint64 => packed::add_pairs(b, x[0], x[1]),
            Whole::Msad4 => packed::masked_differences(b, x),
            Whole::Dot2Add => {
                let [a, c] = [x[0], x[1]].map(|operand| b.convert(operand, ScalarType::F32));
                let sum = dot(b, a, c);
                b.binary(Binary::Add, sum, x[2])
            }
            Whole::Dot4Add => {
                let sum = b.primop(Primop::DotBytes, ty, &x[..2]);
                b.binary(Binary::Add, sum, x[2])
            }
            Whole::Pack(range) => packed::pack(b, range, x[0]),
            Whole::Unpack => packed::unpack(b, ty, x[0]),
        }
    }
}

/// Whether all, or any, of a scalar's or vector's `bool`s are true.
pub(super) fn vote(b: &mut Builder, op: Binary, bools: Value) -> Value {
    if b.ty(bools) == TypeId::BOOL {
        return bools;
    }
    let op = if op == Binary::And { Primop::All } else { Primop::Any };
    b.primop(op, TypeId::BOOL, &[bools])
}

fn vote_of_numbers(b: &mut Builder, op: Binary, value: Value) -> Value {
    let mut total = None;
    for row in rows(b, value) {
        let bools = b.convert(row, ScalarType::Bool);
        total = Some(total.map_or(bools, |total| b.binary(op, total, bools)));
    }
    vote(b, op, total.unwrap_or(value))
}

fn dot(b: &mut Builder, left: Value, right: Value) -> Value {
    let (scalar, count) = lanes(b.ty(left));
    if scalar.is_float() && count > 1 {
        return b.primop(Primop::Dot, TypeId::scalar(scalar), &[left, right]);
    }
    let products = b.binary(Binary::Mul, left, right);
    reduce(b, Binary::Add, products)
}

/// A scalar, vector or matrix times a scalar.
fn scale(b: &mut Builder, value: Value, factor: Value) -> Value {
    let ty = b.ty(value);
    let mut parts = rows(b, value);
    for part in &mut parts {
        let factor = b.splat(factor, lanes(b.ty(*part)).1);
        *part = b.binary(Binary::Mul, *part, factor);
    }
    if parts.len() == 1 { parts[0] } else { b.construct(ty, &parts) }
}

/// `mul`. A vector is a row on the left and a column on the right.
fn product(b: &mut Builder, ty: TypeId, left: (Value, Shape), right: (Value, Shape)) -> Value {
    let (a, c) = (left.0, right.0);
    let (height, inner) = match left.1 {
        Shape::Scalar => return scale(b, c, a),
        Shape::Vector(count) => (1, count),
        Shape::Matrix(rows, columns) => (rows, columns),
    };
    let width = match right.1 {
        Shape::Scalar => return scale(b, a, c),
        Shape::Vector(_) => 1,
        Shape::Matrix(_, columns) => columns,
    };
    let is_float = match b.module.types.get(ty) {
        ir::Type::Matrix(scalar, ..) => scalar.is_float(),
        _ => lanes(ty).0.is_float(),
    };
    let (op, operands) = match (height, width) {
        (1, 1) => return dot(b, a, c),
        (1, _) => (Primop::CombineRows, [c, a]),
        (_, 1) => (Primop::DotRows, [a, c]),
        _ => (Primop::MatrixProduct, [a, c]),
    };
    if is_float && inner > 1 {
        return b.primop(op, ty, &operands);
    }
    // A matrix of one column is a vector in the IR, whose components are its rows.
    let mut parts = Vec::with_capacity(4);
    for row in 0..height {
        let row = if height == 1 { a } else { b.extract(a, row.into()) };
        parts.push(if width == 1 { dot(b, row, c) } else { weighted_sum(b, row, c) });
    }
    if height == 1 { parts[0] } else { b.construct(ty, &parts) }
}

/// The sum of a matrix's rows, each times one of `weights`.
fn weighted_sum(b: &mut Builder, weights: Value, matrix: Value) -> Value {
    let mut total = None;
    for (position, row) in rows(b, matrix).into_iter().enumerate() {
        let weight = b.extract(weights, position as u32);
        let term = scale(b, row, weight);
        total = Some(total.map_or(term, |total| b.binary(Binary::Add, total, term)));
    }
    total.unwrap_or(matrix)
}

fn transpose(b: &mut Builder, ty: TypeId, matrix: Value) -> Value {
    let ir::Type::Matrix(scalar, height, width) = b.module.types.get(ty) else { return matrix };
    if scalar.is_float() {
        return b.primop(Primop::Transpose, ty, &[matrix]);
    }
    let (old, row_type) = (rows(b, matrix), TypeId::vector(scalar, width));
    let new: Vec<Value> = (0..u32::from(height))
        .map(|row| by_lanes(b, row_type, &mut |b, column| b.extract(old[column as usize], row)))
        .collect();
    b.construct(ty, &new)
}

/// The ambient, diffuse and specular terms, from n.l, n.h and the exponent.
fn lit(b: &mut Builder, ty: TypeId, x: &[Value]) -> Value {
    let scalar = b.ty(x[0]);
    let (zero, one) = (b.zero(scalar), b.float(scalar, 1.0));
    let [unlit, away] = [x[0], x[1]].map(|cosine| with_number(b, Binary::Lt, cosine, 0));
    let diffuse = b.select(unlit, zero, x[0]);
    let (dull, power) = (b.binary(Binary::Or, unlit, away), b.primop(Primop::Pow, scalar, &x[1..]));
    let specular = b.select(dull, zero, power);
    b.construct(ty, &[one, diffuse, specular, one])
}
