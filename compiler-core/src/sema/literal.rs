//! Literals, and expressions that are made of nothing else.
//!
//! Invariant: before HLSL 202x such an expression is folded in 64 bits and has a literal type until
//! it is converted or settled, which leaves no literal type anywhere inside it. One that holds a
//! choice cannot be folded, and is computed in the narrowest types that give the same result.

use super::Checker;
use super::literal_range::Range;
use super::tree::{Expr, ExprKind};
use super::types::{Scalar, TypeId};
use crate::Language;
use crate::ops::{Binary, ScalarType, fold};
use crate::source::Span;
use crate::syntax::ast::{FloatSuffix, IntLiteral};

impl Checker<'_, '_> {
    pub(super) fn int_literal(&self, literal: IntLiteral, span: Span) -> Expr {
        let IntLiteral { value, decimal, unsigned, longs } = literal;
        let has_c_types = self.options.language >= Language::Hlsl202x;
        let wide = value > u32::MAX as u64 || longs > if has_c_types { 0 } else { 1 };
        let scalar = match () {
            _ if value > i64::MAX as u64 || wide && unsigned => Scalar::Uint64,
            _ if !has_c_types && !unsigned && longs == 0 => Scalar::LiteralInt,
            _ if wide => Scalar::Int64,
            _ if unsigned => Scalar::Uint,
            _ if value <= i32::MAX as u64 => Scalar::Int,
            _ if decimal && has_c_types => Scalar::Int64,
            _ => Scalar::Uint,
        };
        Expr::new(ExprKind::Scalar(value), TypeId::scalar(scalar), span)
    }

    pub(super) fn float_literal(&self, value: f64, suffix: FloatSuffix, span: Span) -> Expr {
        let scalar = match suffix {
            FloatSuffix::None if self.options.language < Language::Hlsl202x => Scalar::LiteralFloat,
            FloatSuffix::None | FloatSuffix::Float => Scalar::Float,
            FloatSuffix::Half => self.half(),
            FloatSuffix::Double => Scalar::Double,
        };
        let bits = fold::convert(ScalarType::F64, scalar.stored(), value.to_bits());
        Expr::new(ExprKind::Scalar(bits), TypeId::scalar(scalar), span)
    }

    /// Gives an expression of a literal type the type that it has when nothing decides.
    pub(crate) fn settle(&mut self, mut expr: Expr) -> Expr {
        if let Some((scalar, _)) = expr.ty.as_numeric()
            && scalar.is_literal()
        {
            let scalar =
                if scalar.is_float() { Scalar::Float } else { Range::of(&expr).narrowest() };
            retype(&mut expr, scalar);
        }
        expr
    }

    /// Prepares an expression that may have a literal type for a conversion to `scalar`.
    pub(super) fn settle_for(&mut self, mut expr: Expr, scalar: Scalar) -> Expr {
        match expr.ty.as_numeric() {
            Some((from, _)) if from.is_literal() && from != scalar => {
                let same_family = from.is_float() == scalar.is_float() && scalar != Scalar::Bool;
                let is_narrow = scalar.is_minimum_precision() || scalar.stored().size() < 4;
                if (!same_family || is_narrow) && !only_chooses(&expr) {
                    return self.settle(expr);
                }
                retype(&mut expr, scalar);
                expr
            }
            _ => expr,
        }
    }
}

/// The operands that have the literal type of `expr`.
fn literal_operands(expr: &mut Expr) -> &mut [Expr] {
    match &mut expr.kind {
        ExprKind::Unary(_, operand)
        | ExprKind::Swizzle(operand, _)
        | ExprKind::Convert(operand) => std::slice::from_mut(&mut **operand),
        ExprKind::Binary(_, operands) => &mut operands[..],
        ExprKind::Index(operands) => &mut operands[..1],
        ExprKind::Comma(operands) => &mut operands[1..],
        ExprKind::Select(operands) | ExprKind::Conditional(operands) => &mut operands[1..],
        _ => &mut [],
    }
}

/// Whether it does no arithmetic, so that converting its constants converts it.
fn only_chooses(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Select(operands) | ExprKind::Conditional(operands) => {
            only_chooses(&operands[1]) && only_chooses(&operands[2])
        }
        _ => expr.scalars().is_some(),
    }
}

/// Makes a literal expression give a `scalar`.
fn retype(expr: &mut Expr, scalar: Scalar) {
    if matches!(expr.ty.as_numeric(), Some((Scalar::LiteralInt, _))) && needs_high_bits(expr) {
        let range = Range::within(expr);
        let own = if range.fits(scalar) && !range.overshifts { scalar } else { range.narrowest() };
        retype_with(expr, own, retype_alike);
        if own != scalar {
            let (ty, span) = (expr.ty.with_scalar(scalar), expr.span);
            let exact = std::mem::replace(expr, Expr::new(ExprKind::Scalar(0), ty, span));
            expr.kind = ExprKind::Convert(Box::new(exact));
        }
    } else {
        retype_with(expr, scalar, retype);
    }
}

fn retype_alike(expr: &mut Expr, scalar: Scalar) {
    retype_with(expr, scalar, retype_alike);
}

/// Whether the low bits of an operation's result depend on more than those of its operands.
fn needs_high_bits(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(Binary::Shl, operands) => !Range::of(&operands[1]).is_shift_count(),
        kind => matches!(kind, ExprKind::Binary(Binary::Div | Binary::Rem | Binary::Shr, _)),
    }
}

/// Makes one operation compute in `scalar`, and leaves its operands to `inner`.
fn retype_with(expr: &mut Expr, scalar: Scalar, inner: fn(&mut Expr, Scalar)) {
    let Some((from, _)) = expr.ty.as_numeric().filter(|(from, _)| from.is_literal()) else {
        return;
    };
    expr.ty = expr.ty.with_scalar(scalar);
    let convert = |bits| fold::convert(from.stored(), scalar.stored(), bits);
    match &mut expr.kind {
        ExprKind::Scalar(bits) => *bits = convert(*bits),
        ExprKind::Constant(all) => *all = all.iter().map(|&bits| convert(bits)).collect(),
        _ => literal_operands(expr).iter_mut().for_each(|operand| inner(operand, scalar)),
    }
}
