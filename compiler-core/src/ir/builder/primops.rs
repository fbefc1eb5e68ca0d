//! Folds and simplifies the primitive operations.
//!
//! Invariant: an instruction on constants becomes the arithmetic that defines it, which folds.

use super::Builder;
use crate::ir::{Constant, Op, TypeId, Value};
use crate::ops::{Binary, Effect, Operand, Primop, fold};

impl Builder<'_> {
    fn are_numbers(&self, values: &[Value]) -> bool {
        let mut at = 0;
        while at < values.len() {
            let constant = self.module.as_constant(values[at]);
            if !matches!(constant, Some(Constant::Scalar(_) | Constant::Composite(_))) {
                return false;
            }
            at += 1;
        }
        true
    }

    fn parts(&mut self, whole: Value) -> Vec<Value> {
        let count = self.module.types.part_count(self.ty(whole)).unwrap_or(1);
        (0..count).map(|at| self.extract(whole, at)).collect()
    }

    fn reduce(&mut self, op: Binary, whole: Value) -> Option<Value> {
        self.parts(whole).into_iter().reduce(|sum, part| self.binary(op, sum, part))
    }

    fn fold_dot(&mut self, a: Value, b: Value) -> Option<Value> {
        let products = self.binary(Binary::Mul, a, b);
        self.reduce(Binary::Add, products)
    }

    pub(super) fn simplify_primop(&mut self, op: Primop, ty: TypeId, x: &[Value]) -> Option<Value> {
        use Primop::*;
        match (op, x) {
            (InsertDynamic, &[vector, part, index]) => {
                let index = self.as_scalar(index)?;
                let is_inside = index < ty.lanes()?.1 as u64;
                Some(if is_inside { self.insert(vector, index as u32, part) } else { vector })
            }
            _ if matches!(op.row().effect, Effect::Pure) && self.are_numbers(x) => {
                self.fold_primop(op, ty, x)
            }
            (Transpose, &[matrix]) => match self.definition(matrix)? {
                (Op::Primop(Transpose), &[original]) => Some(original),
                _ => None,
            },
            (Min, &[raised, high]) => {
                self.repeated(op, x).or_else(|| self.as_clamp(ty, raised, high))
            }
            (Abs | Floor | Ceil | Trunc | Max | Clamp | FiniteMin | FiniteMax | FiniteClamp, _) => {
                self.repeated(op, x)
            }
            _ => None,
        }
    }

    /// For an operation that changes nothing when it is applied to its own result.
    fn repeated(&self, op: Primop, operands: &[Value]) -> Option<Value> {
        let (inner, inner_operands) = self.definition(operands[0])?;
        (inner == Op::Primop(op) && inner_operands[1..] == operands[1..]).then_some(operands[0])
    }

    /// `min(max(x, low), high)` with constant bounds that are in order.
    fn as_clamp(&mut self, ty: TypeId, raised: Value, high: Value) -> Option<Value> {
        let (Op::Primop(Primop::Max), &[x, low]) = self.definition(raised)? else { return None };
        let (scalar, _) = ty.lanes()?;
        let is_ordered =
            fold::binary(Binary::Le, scalar, self.as_splat(low)?, self.as_splat(high)?)? != 0;
        is_ordered.then(|| self.primop(Primop::Clamp, ty, &[x, low, high]))
    }

    fn fold_primop(&mut self, op: Primop, ty: TypeId, x: &[Value]) -> Option<Value> {
        match op {
            Primop::Any => self.reduce(Binary::Or, x[0]),
            Primop::All => self.reduce(Binary::And, x[0]),
            Primop::Dot => self.fold_dot(x[0], x[1]),
            Primop::Length => {
                let square = self.fold_dot(x[0], x[0])?;
                Some(self.primop(Primop::Sqrt, ty, &[square]))
            }
            Primop::Normalize => {
                let (scalar, count) = ty.lanes()?;
                let length = self.primop(Primop::Length, TypeId::scalar(scalar), x);
                let length = self.splat(length, count);
                (self.as_splat(length)? != 0).then(|| self.binary(Binary::Div, x[0], length))
            }
            _ if op.row().operands[0] == Operand::Matrix => self.fold_matrix(op, ty, x),
            _ => {
                let ((from, _), (to, _)) = (self.ty(x[0]).lanes()?, ty.lanes()?);
                let mut lanes = [[0; 4]; 3];
                for (lanes, &operand) in lanes.iter_mut().zip(x) {
                    *lanes = self.as_lanes(operand)?;
                }
                self.fold_lanes(ty, &|at| fold::primop(op, from, to, &lanes.map(|it| it[at])))
            }
        }
    }

    fn fold_matrix(&mut self, op: Primop, ty: TypeId, x: &[Value]) -> Option<Value> {
        let parts: Option<Vec<Value>> = match op {
            Primop::Transpose => self.columns(x[0]),
            Primop::DotRows => {
                self.parts(x[0]).into_iter().map(|row| self.fold_dot(row, x[1])).collect()
            }
            Primop::CombineRows => {
                self.columns(x[0])?.into_iter().map(|column| self.fold_dot(column, x[1])).collect()
            }
            Primop::MatrixProduct => {
                let (row_type, rows) = (self.module.types.part(ty, 0), self.parts(x[0]));
                let combine = |row| self.fold_matrix(Primop::CombineRows, row_type, &[x[1], row]);
                rows.into_iter().map(combine).collect()
            }
            _ => None,
        };
        Some(self.construct(ty, &parts?))
    }

    fn columns(&mut self, matrix: Value) -> Option<Vec<Value>> {
        let rows = self.parts(matrix);
        let (scalar, count) = self.ty(rows[0]).lanes()?;
        let column = |at| {
            let parts: Vec<Value> = rows.iter().map(|&row| self.extract(row, at)).collect();
            self.construct(TypeId::vector(scalar, rows.len() as u8), &parts)
        };
        Some((0..count as u32).map(column).collect())
    }
}
