//! Arithmetic on scalars and vectors.
//!
//! Invariant: a rule holds for every value of its operands, NaN and signed zero included. Nothing
//! is folded with a specialization constant or an undefined value.

use super::Builder;
use crate::ir::{Op, TypeId, Value};
use crate::ops::{Binary, ScalarType, Unary, fold};

impl Builder<'_> {
    pub(crate) fn unary(&mut self, op: Unary, a: Value) -> Value {
        self.op(Op::Unary(op), self.ty(a), &[a])
    }

    pub(crate) fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let ty = self.ty(a);
        let ty = if op.is_comparison() { ty.with_scalar(ScalarType::Bool) } else { ty };
        self.op(Op::Binary(op), ty, &[a, b])
    }

    pub(crate) fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.op(Op::Select, self.ty(a), &[condition, a, b])
    }

    pub(crate) fn convert(&mut self, value: Value, to: ScalarType) -> Value {
        self.op(Op::Convert, self.ty(value).with_scalar(to), &[value])
    }

    pub(crate) fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        self.op(Op::Bitcast, ty, &[value])
    }

    pub(super) fn simplify_unary(&mut self, op: Unary, ty: TypeId, a: Value) -> Option<Value> {
        let (scalar, _) = ty.lanes()?;
        let a = self.as_lanes(a)?;
        self.fold_lanes(ty, &|at| Some(fold::unary(op, scalar, a[at])))
    }

    pub(super) fn simplify_binary(
        &mut self,
        op: Binary,
        ty: TypeId,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let (scalar, _) = self.ty(a).lanes()?;
        let (a, b) = (self.as_lanes(a)?, self.as_lanes(b)?);
        self.fold_lanes(ty, &|at| fold::binary(op, scalar, a[at], b[at]))
    }

    pub(super) fn simplify_select(
        &mut self,
        _: TypeId,
        condition: Value,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        Some(if self.as_splat(condition)? != 0 { a } else { b })
    }

    pub(super) fn simplify_convert(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        if self.ty(value) == ty {
            return Some(value);
        }
        let (from, to) = (self.ty(value).lanes()?.0, ty.lanes()?.0);
        let lanes = self.as_lanes(value)?;
        self.fold_lanes(ty, &|at| Some(fold::convert(from, to, lanes[at])))
    }

    pub(super) fn simplify_bitcast(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        (self.ty(value) == ty).then_some(value)
    }

    pub(super) fn simplify_glsl(
        &mut self,
        _: spirv::GlslStd450Op,
        _: TypeId,
        _: &[Value],
    ) -> Option<Value> {
        None
    }

    pub(super) fn simplify_core(&mut self, _: spirv::Op, _: TypeId, _: &[Value]) -> Option<Value> {
        None
    }
}
