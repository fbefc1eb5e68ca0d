//! Arithmetic on scalars and vectors.
//!
//! Invariant: a rule holds for every value of its operands, NaN and signed zero included. Nothing
//! is folded with a specialization constant.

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

    /// `a` and a number of its own type, joined by `op`.
    pub(crate) fn with_number(&mut self, op: Binary, a: Value, bits: u64) -> Value {
        let number = self.number(self.ty(a), bits);
        self.binary(op, a, number)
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
        if let Some(a) = self.as_lanes(a) {
            return self.fold_lanes(ty, &|at| Some(fold::unary(op, scalar, a[at])));
        }
        match self.definition(a)? {
            (Op::Unary(inner), &[x]) if inner == op => Some(x),
            (Op::Binary(inner), &[x, y]) if op == Unary::Not => {
                let is_float = self.ty(x).lanes()?.0.is_float();
                Some(self.binary(opposite(inner, is_float)?, x, y))
            }
            _ => None,
        }
    }

    pub(super) fn simplify_binary(
        &mut self,
        op: Binary,
        ty: TypeId,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let (scalar, _) = self.ty(a).lanes()?;
        if a.is_constant()
            && let (Some(a), Some(b)) = (self.as_lanes(a), self.as_lanes(b))
        {
            return self.fold_lanes(ty, &|at| fold::binary(op, scalar, a[at], b[at]));
        }
        // Numbers go last, so that the rules below and the merging see one form.
        let is_number = |value| self.as_lanes(value).is_some();
        if is_commutative(op) && if a.is_constant() { is_number(a) } else { a.0 > b.0 } {
            return Some(self.op(Op::Binary(op), ty, &[b, a]));
        }
        if scalar.is_float() {
            return self.simplify_float(op, scalar, a, b);
        }
        if a.0 == b.0 {
            return match op {
                Binary::And | Binary::Or => Some(a),
                Binary::Sub | Binary::Xor | Binary::Ne | Binary::Lt | Binary::Gt => {
                    Some(self.number(ty, 0))
                }
                Binary::Eq | Binary::Le | Binary::Ge => Some(self.number(ty, 1)),
                _ => None,
            };
        }
        if let Some(bits) = self.as_splat(b) {
            return self.simplify_with_integer(op, ty, a, b, bits);
        }
        match op {
            Binary::Shl | Binary::Shr if self.as_splat(a)? == 0 => Some(a),
            Binary::Sub if self.as_splat(a)? == 0 => Some(self.unary(Unary::Negate, b)),
            _ => None,
        }
    }

    fn simplify_float(
        &mut self,
        op: Binary,
        scalar: ScalarType,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let Some(bits) = self.as_splat(b) else {
            return match (op, self.definition(b)?) {
                (Binary::Add, (Op::Unary(Unary::Negate), &[x])) => {
                    Some(self.binary(Binary::Sub, a, x))
                }
                (Binary::Sub, (Op::Unary(Unary::Negate), &[x])) => {
                    Some(self.binary(Binary::Add, a, x))
                }
                _ => None,
            };
        };
        let is_identity = match op {
            Binary::Add => bits == fold::sign_bit(scalar),
            Binary::Sub => bits == 0,
            Binary::Mul | Binary::Div => fold::to_f64(scalar, bits) == 1.0,
            _ => false,
        };
        if is_identity {
            return Some(a);
        }
        let factor = match (op, self.definition(a)) {
            (Binary::Mul | Binary::Div, Some((Op::Unary(Unary::Negate), &[x]))) => {
                let negated = self.unary(Unary::Negate, b);
                return Some(self.binary(op, x, negated));
            }
            (Binary::Div, _) => exact_reciprocal(scalar, bits)?,
            _ => return None,
        };
        let factor = self.number(self.ty(b), factor);
        Some(self.binary(Binary::Mul, a, factor))
    }

    /// An operation on integers or `bool`s, of which `b` has `bits` in every component.
    fn simplify_with_integer(
        &mut self,
        op: Binary,
        ty: TypeId,
        a: Value,
        b: Value,
        bits: u64,
    ) -> Option<Value> {
        use Binary::*;
        let (scalar, _) = self.ty(a).lanes()?;
        let is_all_ones = bits == fold::mask(scalar);
        match (op, bits) {
            (Add | Sub | Or | Xor | Shl | Shr, 0) | (Mul | Div, 1) => Some(a),
            (Mul | And, 0) => Some(b),
            (Rem, 1) => Some(self.number(ty, 0)),
            (And, _) if is_all_ones => Some(a),
            // The first write to a bit-field keeps the other bits, which may as well be zeros.
            (And, _) if self.is_undefined(a) => Some(self.number(ty, 0)),
            (Or, _) if is_all_ones => Some(b),
            (Xor, _) if is_all_ones => Some(self.unary(Unary::Not, a)),
            (Div | Rem, _) if scalar.is_unsigned() && bits.is_power_of_two() => {
                let (op, bits) =
                    if op == Div { (Shr, bits.ilog2() as u64) } else { (And, bits - 1) };
                let operand = self.number(ty, bits);
                Some(self.binary(op, a, operand))
            }
            (Lt | Ge, 0) if scalar.is_unsigned() => Some(self.number(ty, (op == Ge) as u64)),
            (Eq | Ne, 0 | 1) => {
                let flag = self.as_flag(a)?;
                Some(if (op == Eq) == (bits == 1) { flag } else { self.unary(Unary::Not, flag) })
            }
            (Add | Sub | Mul | And | Or | Xor | Shl | Shr, _) => {
                self.reassociate(op, scalar, a, bits)
            }
            _ => None,
        }
    }

    /// The `bool` that `value` is, or was converted from.
    fn as_flag(&self, value: Value) -> Option<Value> {
        let source = match self.definition(value) {
            Some((Op::Convert, &[source])) if self.ty(value).lanes()?.0 != ScalarType::Bool => {
                source
            }
            _ => value,
        };
        (self.ty(source).lanes()?.0 == ScalarType::Bool).then_some(source)
    }

    /// Joins the constants of `(x op inner) op outer`, where `a` is the part in brackets.
    fn reassociate(
        &mut self,
        op: Binary,
        scalar: ScalarType,
        a: Value,
        outer: u64,
    ) -> Option<Value> {
        use Binary::*;
        let (Op::Binary(first), &[x, inner]) = self.definition(a)? else { return None };
        let inner_bits = self.as_splat(inner)?;
        let joined = match (first, op) {
            (Add, Add) | (Sub, Sub) => fold::binary(Add, scalar, inner_bits, outer)?,
            (Add, Sub) | (Sub, Add) => fold::binary(Sub, scalar, inner_bits, outer)?,
            (Shl, Shl) | (Shr, Shr) => {
                inner_bits.checked_add(outer).filter(|&sum| sum < fold::width(scalar) as u64)?
            }
            _ if first == op => fold::binary(op, scalar, inner_bits, outer)?,
            _ => return None,
        };
        let joined = self.number(self.ty(inner), joined);
        Some(self.binary(first, x, joined))
    }

    pub(super) fn simplify_select(
        &mut self,
        ty: TypeId,
        condition: Value,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        if let Some(holds) = self.as_splat(condition) {
            return Some(if holds != 0 { a } else { b });
        }
        if a == b || self.is_undefined(b) {
            return Some(a);
        } else if self.is_undefined(a) {
            return Some(b);
        } else if self.module.types.is_opaque(ty) {
            return self.select_resource(ty, condition, a, b);
        }
        if let Some(holds) = self.as_lanes(condition)
            && a.is_constant()
            && b.is_constant()
        {
            let (a, b) = (self.as_lanes(a)?, self.as_lanes(b)?);
            return self.fold_lanes(ty, &|at| Some(if holds[at] != 0 { a[at] } else { b[at] }));
        }
        if let Some((Op::Unary(Unary::Not), &[opposite])) = self.definition(condition) {
            return Some(self.select(opposite, b, a));
        }
        if let Some((Op::Select, &[inner, chosen, _])) = self.definition(a)
            && inner == condition
        {
            return Some(self.select(condition, chosen, b));
        }
        if let Some((Op::Select, &[inner, _, chosen])) = self.definition(b)
            && inner == condition
        {
            return Some(self.select(condition, a, chosen));
        }
        if self.ty(condition) != ty {
            return None;
        }
        match (self.as_splat(a), self.as_splat(b)) {
            (Some(0), Some(1)) => Some(self.unary(Unary::Not, condition)),
            (Some(1), _) => Some(self.binary(Binary::Or, condition, b)),
            (_, Some(0)) => Some(self.binary(Binary::And, condition, a)),
            _ => None,
        }
    }

    pub(super) fn simplify_convert(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        if self.ty(value).0 == ty.0 {
            return Some(value);
        }
        let (from, to) = (self.ty(value).lanes()?.0, ty.lanes()?.0);
        if let Some(lanes) = self.as_lanes(value) {
            return self.fold_lanes(ty, &|at| Some(fold::convert(from, to, lanes[at])));
        }
        if from.size() == to.size()
            && (from.is_signed() && to.is_unsigned() || from.is_unsigned() && to.is_signed())
        {
            return Some(self.bitcast(value, ty));
        }
        let flag = self.as_flag(value).filter(|&flag| flag != value)?;
        Some(self.convert(flag, to))
    }

    pub(super) fn simplify_bitcast(&mut self, ty: TypeId, value: Value) -> Option<Value> {
        if self.ty(value).0 == ty.0 {
            return Some(value);
        }
        let (from, to) = (self.ty(value).lanes()?.0, ty.lanes()?.0);
        if let Some((Op::Bitcast, &[source])) = self.definition(value) {
            return self.ty(source).lanes().map(|_| self.bitcast(source, ty));
        }
        let lanes = self.as_lanes(value)?;
        let (from_width, to_width) = (fold::width(from) as usize, fold::width(to) as usize);
        self.fold_lanes(ty, &|at| {
            let mut bits = 0;
            for piece in (0..to_width).step_by(from_width) {
                let start = at * to_width + piece;
                bits |= lanes.get(start / from_width)? >> (start % from_width) << piece;
            }
            Some(bits & fold::mask(to))
        })
    }
}

/// The reciprocal of a power of two that is well inside the range of every float type.
fn exact_reciprocal(scalar: ScalarType, bits: u64) -> Option<u64> {
    let divisor = fold::to_f64(scalar, bits);
    let is_power_of_two = divisor.to_bits() << 12 == 0;
    let is_moderate = (1.0 / 16384.0..=16384.0).contains(&divisor.abs());
    (is_power_of_two && is_moderate).then(|| fold::from_f64(scalar, 1.0 / divisor))
}

fn is_commutative(op: Binary) -> bool {
    use Binary::*;
    matches!(op, Add | Mul | And | Or | Xor | Eq | Ne)
}

/// The comparison that holds exactly when `op` does not.
fn opposite(op: Binary, is_float: bool) -> Option<Binary> {
    Some(match op {
        Binary::Eq => Binary::Ne,
        Binary::Ne => Binary::Eq,
        _ if is_float => return None,
        Binary::Lt => Binary::Ge,
        Binary::Le => Binary::Gt,
        Binary::Gt => Binary::Le,
        Binary::Ge => Binary::Lt,
        _ => return None,
    })
}
