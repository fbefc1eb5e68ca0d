//! Warns of code that is valid, but seldom meant.
//!
//! Invariant: each warning is one that DXC gives by default, so none is given in a template's
//! instance or in code that a constant rules out.

use super::Checker;
use super::tree::{Case, Expr, ExprKind};
use super::types::{Scalar, Shape, Type, TypeId};
use crate::hash::HashSet;
use crate::ops::{Binary, ScalarType, fold};
use crate::syntax::ast;

impl Checker<'_, '_> {
    fn is_judged(&self) -> bool {
        let is_instance = |scope| self.scopes.get(scope).is_lazy;
        self.body.dead + self.body.unevaluated == 0
            && !self.scopes.outwards(self.at.scope).any(is_instance)
    }

    /// For an expression that is a statement.
    pub(super) fn check_discarded(&mut self, written: &ast::Expr, value: &Expr) {
        let (name, text) = match (&written.kind, &value.kind) {
            (ast::ExprKind::Binary(..), ExprKind::Binary(Binary::Eq | Binary::Ne, _)) => {
                ("unused-comparison", "the result of this comparison is not used")
            }
            (ast::ExprKind::Binary(..), ExprKind::Binary(..)) => {
                ("unused-value", "this value is not used")
            }
            _ => return,
        };
        if self.is_judged() {
            self.warn(name, written.span, text);
        }
    }

    /// For an implicit conversion of a constant.
    pub(super) fn check_literal_conversion(&mut self, value: &Expr, to: TypeId) {
        if let (
            ExprKind::Scalar(bits),
            Some((Scalar::LiteralFloat, _)),
            Some((scalar, Shape::Scalar)),
        ) = (&value.kind, value.ty.as_numeric(), to.as_numeric())
            && scalar.is_integer()
            && value.span.first == value.span.last
            && let number = f64::from_bits(*bits)
            && number.fract() != 0.0
            && self.is_judged()
        {
            let whole = fold::convert(ScalarType::F64, ScalarType::I64, *bits) as i64;
            let text = format!("as a `{}`, {number} becomes {whole}", scalar.name());
            self.warn("literal-conversion", value.span, text);
        }
    }

    pub(super) fn check_coverage(&mut self, selector: &Expr, cases: &[Case]) {
        let ExprKind::Convert(inner) = &selector.kind else { return };
        let Type::Enum(id) = self.program.types.get(inner.ty) else { return };
        let values: HashSet<_> = cases.iter().flat_map(|case| &case.values).collect();
        let mut enumerators = self.program.types.enums[id.index()].enumerators.iter();
        if let Some(&(name, ..)) = enumerators.find(|it| !values.contains(&it.1))
            && !cases.iter().any(|case| case.is_default)
            && self.is_judged()
        {
            let text = format!("this `switch` has no case for `{}`", self.symbols.text(name));
            self.warn("switch", selector.span, text);
        }
    }
}
