//! The numbers that macros stand for, which a host gets as constants.
//!
//! Invariant: only an expression of literals, built-in types and constants is checked, so the program
//! gains nothing else by it, and no message is left.

use super::types::Shape;
use super::{Checker, is_builtin_type};
use crate::hash::HashSet;
use crate::preprocess::MacroValue;
use crate::symbol::{Symbol, kw};
use crate::syntax::ast;

impl Checker<'_, '_> {
    pub(crate) fn macros(mut self, macros: &[(&MacroValue, ast::Expr)]) {
        let constants = self.constant_names();
        for (definition, expr) in macros {
            let mut words = definition.tokens.iter().filter(|token| token.is_word());
            if !words.all(|it| {
                constants.contains(&it.symbol) || is_builtin_type(self.symbols.text(it.symbol))
            }) {
                continue;
            }
            let mark = self.diagnostics.mark();
            let value = self.attempt(|this| this.expr(expr)).map(|value| self.settle(value));
            self.diagnostics.take_since(mark);
            let is_number = |value: &super::tree::Expr| {
                let shape = value.ty.as_numeric().map(|(_, shape)| shape);
                matches!(shape, Some(Shape::Scalar | Shape::Vector(_))) && value.scalars().is_some()
            };
            if let Some(value) = value.filter(is_number) {
                self.program.macros.push((definition.name, definition.span, value));
            }
        }
    }

    fn constant_names(&self) -> HashSet<Symbol> {
        let globals = self.program.globals.iter().filter(|global| global.initializer.is_some());
        let enumerators = self.program.types.enums.iter().flat_map(|it| &it.enumerators);
        let names = globals.map(|global| global.variable.name).chain(enumerators.map(|it| it.0));
        names.chain([kw::TRUE, kw::FALSE]).collect()
    }
}
