//! Random expressions whose type is not that of their place: untyped literals, and minimum precision.
//!
//! Invariant: their values are so small that every type that they may be computed in holds them.

use super::Generator;
use crate::program::{Expr, Kind};
use crate::types::{Number, ONE, Scalar, Shape, Type};

impl Generator {
    /// A scalar that converts to `to` without a cast.
    pub(super) fn untyped_for(&mut self, to: Scalar, depth: usize) -> Expr {
        let is_float = to == Scalar::Float && self.random.percent(50);
        self.untyped(&Type::scalar(if is_float { to } else { Scalar::Int }), depth.clamp(1, 2))
    }

    /// Only its conditions have types.
    fn untyped(&mut self, ty: &Type, depth: usize) -> Expr {
        let is_float = *ty == Type::scalar(Scalar::Float);
        let literal = |number| Kind::Untyped(number).of(ty, Vec::new());
        let number = (self.random.below(17) as Number - 8) * if is_float { ONE / 4 } else { 1 };
        let Some(depth) = depth.checked_sub(1) else { return literal(number) };
        let first = self.untyped(ty, depth);
        match self.random.below(8) {
            0 => first,
            1 => Kind::Unary("-").of(ty, vec![first]),
            2 => first.binary(self.random.pick(&["+", "-"]), self.untyped(ty, depth)),
            3 | 4 if !is_float => {
                let op = self.random.pick(&["/", "/", "%", ">>", "<<", "*", "&"]);
                first.binary(op, literal(self.random.between(1, 3) as Number))
            }
            _ => {
                let condition = self.comparison(Shape::Scalar, 0);
                Kind::Conditional.of(ty, vec![condition, first, self.untyped(ty, depth)])
            }
        }
    }

    /// A value of minimum precision, which an operand of `ty` brings to that type.
    pub(super) fn relaxed(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        let (scalar, shape) = ty.numeric()?;
        let is_held = matches!(scalar, Scalar::Int | Scalar::Uint | Scalar::Float);
        is_held.then(|| {
            let whole = if scalar == Scalar::Float { Scalar::Int } else { scalar };
            let small = self.expression(&Type::Numeric(whole, shape), depth).with("%", 23);
            Kind::Implicit.of(ty, vec![Kind::Relaxed.of(ty, vec![small.cast(ty)])])
        })
    }
}
