//! Folds `GLSL.std.450` and other SPIR-V instructions.
//!
//! Invariant: an instruction on constants becomes the arithmetic that defines it, which folds.

use super::Builder;
use crate::ir::{Constant, Op, TypeId, Value};
use crate::ops::{Binary, fold};
use spirv::GlslStd450Op as Glsl;
use spirv::Op as Core;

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

    pub(super) fn simplify_glsl(
        &mut self,
        op: Glsl,
        ty: TypeId,
        operands: &[Value],
    ) -> Option<Value> {
        if !self.are_numbers(operands) {
            return self.repeated_glsl(op, operands).or_else(|| self.as_clamp(op, ty, operands));
        }
        let first = *operands.first()?;
        let (scalar, count) = self.ty(first).lanes()?;
        match op {
            Glsl::Length => {
                let square = self.fold_dot(first, first)?;
                Some(self.glsl(Glsl::Sqrt, ty, &[square]))
            }
            Glsl::Normalize => {
                let length = self.glsl(Glsl::Length, TypeId::scalar(scalar), operands);
                let length = self.splat(length, count);
                (self.as_splat(length)? != 0).then(|| self.binary(Binary::Div, first, length))
            }
            _ if ty.lanes()?.0.size() != scalar.size() || operands.len() > 3 => None,
            _ => {
                let mut lanes = [[0; 4]; 3];
                for (lanes, &operand) in lanes.iter_mut().zip(operands) {
                    *lanes = self.as_lanes(operand)?;
                }
                self.fold_lanes(ty, &|at| fold::glsl(op, scalar, &lanes.map(|lanes| lanes[at])))
            }
        }
    }

    /// A function that changes nothing when it is applied to its own result.
    fn repeated_glsl(&self, op: Glsl, operands: &[Value]) -> Option<Value> {
        use Glsl::*;
        if !matches!(op, FAbs | Floor | Ceil | Trunc | FMin | FMax | NMin | NMax | FClamp | NClamp)
        {
            return None;
        }
        let (inner, inner_operands) = self.definition(operands[0])?;
        (inner == Op::Glsl(op) && inner_operands[1..] == operands[1..]).then_some(operands[0])
    }

    /// `min(max(x, low), high)` with constant bounds that are in order.
    fn as_clamp(&mut self, op: Glsl, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let (max, clamp) = match op {
            Glsl::NMin => (Glsl::NMax, Glsl::NClamp),
            Glsl::SMin => (Glsl::SMax, Glsl::SClamp),
            Glsl::UMin => (Glsl::UMax, Glsl::UClamp),
            _ => return None,
        };
        let (&[raised, high], (scalar, _)) = (operands, ty.lanes()?) else { return None };
        let (inner, &[x, low]) = self.definition(raised)? else { return None };
        let is_ordered =
            fold::binary(Binary::Le, scalar, self.as_splat(low)?, self.as_splat(high)?)? != 0;
        let is_same_order = (op == Glsl::SMin) == scalar.is_signed();
        (inner == Op::Glsl(max) && is_ordered && is_same_order)
            .then(|| self.glsl(clamp, ty, &[x, low, high]))
    }

    pub(super) fn simplify_core(
        &mut self,
        op: Core,
        ty: TypeId,
        operands: &[Value],
    ) -> Option<Value> {
        match (op, operands) {
            (Core::VectorInsertDynamic, &[vector, part, index]) => {
                let index = self.as_scalar(index)?;
                let is_inside = index < ty.lanes()?.1 as u64;
                Some(if is_inside { self.insert(vector, index as u32, part) } else { vector })
            }
            (Core::Transpose, &[matrix]) if !matrix.is_constant() => {
                match self.definition(matrix)? {
                    (Op::Core(Core::Transpose), &[original]) => Some(original),
                    _ => None,
                }
            }
            (Core::VectorTimesScalar | Core::MatrixTimesScalar, &[whole, factor])
                if !whole.is_constant() =>
            {
                let bits = self.as_scalar(factor)?;
                (fold::to_f64(self.ty(factor).lanes()?.0, bits) == 1.0).then_some(whole)
            }
            _ if self.are_numbers(operands) => self.fold_core(op, ty, operands),
            _ => None,
        }
    }

    fn fold_core(&mut self, op: Core, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let parts: Option<Vec<Value>> = match (op, operands) {
            (Core::Any, &[flags]) => return self.reduce(Binary::Or, flags),
            (Core::All, &[flags]) => return self.reduce(Binary::And, flags),
            (Core::Dot, &[a, b]) => return self.fold_dot(a, b),
            (Core::BitCount | Core::BitReverse | Core::IsNan | Core::IsInf, &[a]) => {
                let (scalar, lanes) = (self.ty(a).lanes()?.0, self.as_lanes(a)?);
                return self.fold_lanes(ty, &|at| {
                    Some(match op {
                        Core::BitCount => lanes[at].count_ones() as u64,
                        Core::BitReverse => lanes[at].reverse_bits() >> (64 - fold::width(scalar)),
                        Core::IsNan => fold::to_f64(scalar, lanes[at]).is_nan() as u64,
                        _ => fold::to_f64(scalar, lanes[at]).is_infinite() as u64,
                    })
                });
            }
            (Core::VectorTimesScalar, &[vector, factor]) => {
                let factor = self.splat(factor, ty.lanes()?.1);
                return Some(self.binary(Binary::Mul, vector, factor));
            }
            (Core::VectorTimesMatrix, &[vector, matrix]) => {
                self.parts(matrix).into_iter().map(|row| self.fold_dot(vector, row)).collect()
            }
            (Core::MatrixTimesVector, &[matrix, vector]) => self
                .columns(matrix)?
                .into_iter()
                .map(|column| self.fold_dot(column, vector))
                .collect(),
            (Core::MatrixTimesScalar, &[matrix, factor]) => {
                let row_type = self.module.types.part(ty, 0);
                let rows = self.parts(matrix).into_iter();
                rows.map(|row| self.fold_core(Core::VectorTimesScalar, row_type, &[row, factor]))
                    .collect()
            }
            (Core::MatrixTimesMatrix, &[a, b]) => {
                let row_type = self.module.types.part(ty, 0);
                let rows = self.parts(b).into_iter();
                rows.map(|row| self.fold_core(Core::MatrixTimesVector, row_type, &[a, row]))
                    .collect()
            }
            (Core::Transpose, &[matrix]) => self.columns(matrix),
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
