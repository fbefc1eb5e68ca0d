//! `#define`.
//!
//! Invariant: in a stored body, `##` has an operand on each side, and in a function-like one `#`
//! has a parameter after it.

use super::Preprocessor;
use super::macros::Macro;
use crate::diagnostic::Diagnostic;
use crate::source::{Token, TokenKind};
use crate::symbol::{Symbol, kw};

/// The most parameters of one macro.
const PARAMETERS: usize = 1024;

impl Preprocessor<'_> {
    pub(super) fn define(&mut self) {
        let Some(name) = self.macro_name() else { return };
        let (mut token, first_note) =
            (self.next_in_line(), self.result.notes.as_ref().map_or(0, |it| it.parameters.len()));
        let (mut parameters, mut is_variadic) = (Vec::new(), false);
        let is_function = token.is(kw::OPEN_PAREN) && token.flags & Token::AFTER_SPACE == 0;
        if is_function {
            let Some(variadic) = self.parameters(&mut parameters) else { return };
            is_variadic = variadic;
            token = self.next_in_line();
        }
        let (mut body, mut substitutes) = (Vec::new(), is_function);
        let (names, mut previous) = (&parameters[..], kw::PASTE);
        token.flags = 0;
        while !token.is_end() {
            let mut index = 0;
            while index < names.len() && !token.is(names[index]) {
                index += 1;
            }
            if is_function && matches!(previous, kw::HASH) && index == names.len() {
                return self.error(&token, "`#` must be followed by a parameter of the macro");
            }
            substitutes |= token.is(kw::PASTE);
            previous = token.symbol;
            if index < names.len() {
                self.note(|notes| {
                    notes.parameters.push([token, notes.parameters[first_note + index][1]])
                });
                (token.kind, token.symbol) = (TokenKind::Parameter, Symbol::new(index));
            }
            body.push(token);
            token = self.next_in_line();
        }
        let end = self.lexer.offset();
        self.note(|notes| notes.definitions.push((name, end)));
        let parameters = is_function.then_some(parameters.len());
        let body = body.into();
        self.install(Macro { name, parameters, is_variadic, body, substitutes, computed: None });
    }

    fn install(&mut self, new: Macro) {
        if let (true, [first, ..], [.., last]) = (new.substitutes, &*new.body, &*new.body) {
            if is_operator(first, kw::PASTE) || is_operator(last, kw::PASTE) {
                return self.error(&new.name, "`##` cannot be at either end of a macro");
            }
            if new.parameters.is_some() && is_operator(last, kw::HASH) {
                return self.error(last, "`#` must be followed by a parameter of the macro");
            }
        }
        if self.macros.ask(new.name.symbol) {
            let old = self.macros.get(new.name.symbol);
            let same = |(a, b): (&Token, &Token)| a.is(b.symbol) && a.kind == b.kind;
            if old.parameters != new.parameters
                || old.body.len() != new.body.len()
                || !old.body.iter().zip(&new.body).all(same)
            {
                let text =
                    format!("the macro `{}` is redefined", self.symbols.text(new.name.symbol));
                let mut warning =
                    Diagnostic::warning("macro-redefined", self.span(&new.name), text);
                if old.computed.is_none() {
                    warning = warning.label(self.span(&old.name), "it was defined here");
                }
                self.diagnostics.warn(warning);
            }
        }
        self.macros.define(new);
    }

    /// Reads up to the `)`, and tells whether the last parameter takes all further arguments.
    fn parameters(&mut self, names: &mut Vec<Symbol>) -> Option<bool> {
        let (token, problem) = loop {
            let name = self.next_in_line();
            let mut is_variadic = name.is(kw::ELLIPSIS);
            if name.is(kw::CLOSE_PAREN) && names.is_empty() {
                return Some(false);
            } else if !name.is_word() && !is_variadic {
                break (name, "expected the name of a parameter".into());
            } else if names.contains(&name.symbol) {
                break (name, "the macro already has a parameter of this name".into());
            } else if names.len() == PARAMETERS {
                break (
                    name,
                    format!("the macro has more than the limit of {PARAMETERS} parameters"),
                );
            }
            self.note(|notes| notes.parameters.push([name, name]));
            names.push(if is_variadic { kw::VA_ARGS } else { name.symbol });
            let mut after = self.next_in_line();
            if after.is(kw::ELLIPSIS) && !is_variadic {
                (is_variadic, after) = (true, self.next_in_line());
            }
            if after.is(kw::CLOSE_PAREN) {
                return Some(is_variadic);
            } else if is_variadic || !after.is(kw::COMMA) {
                break (after, "expected `)` after the macro's parameters".to_owned());
            }
        };
        self.error(&token, problem);
        None
    }

    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let name = self.next_in_line();
        if !name.is_word() || name.is(kw::DEFINED) {
            self.error(&name, "expected the name of a macro");
            return None;
        }
        Some(name)
    }
}

/// For tokens of a body, where a parameter's index could be taken for a symbol.
#[inline(always)]
pub(super) fn is_operator(token: &Token, symbol: Symbol) -> bool {
    token.is(symbol) && matches!(token.kind, TokenKind::Punctuator)
}
