//! What the macros without parameters stand for once all text is read.
//!
//! Invariant: finding that out reports nothing and changes no token of the program.

use super::{END_TOKENS, Preprocessor};
use crate::source::{Span, Token, TokenKind};
use crate::symbol::{Symbol, kw};

/// The tokens that one macro may take to expand, and that all may together.
const BUDGET: usize = 1 << 12;
const TOTAL_BUDGET: usize = 1 << 22;

/// A macro whose expansion has only what a constant expression can have.
pub(crate) struct MacroValue {
    pub name: Symbol,
    pub span: Span,
    /// They end as the program's do.
    pub tokens: Vec<Token>,
}

fn can_be_in_constant(token: &Token) -> bool {
    let is_operator = super::precedence(token.symbol) > 0
        || [kw::TILDE, kw::NOT, kw::QUESTION, kw::COLON, kw::COMMA].contains(&token.symbol);
    let is_bracket = token.is(kw::OPEN_PAREN) || token.is(kw::CLOSE_PAREN);
    matches!(token.kind, TokenKind::Number | TokenKind::Word) || is_operator || is_bracket
}

impl Preprocessor<'_> {
    pub(super) fn macro_values(&mut self) -> Vec<MacroValue> {
        let (result, diagnostics) =
            (std::mem::take(&mut self.result), std::mem::take(self.diagnostics));
        let (mut values, mut left) = (Vec::new(), TOTAL_BUDGET);
        self.is_probing = true;
        for definition in self.macros.current() {
            let name = definition.name;
            if definition.parameters.is_some()
                || definition.body.is_empty()
                || !self.sources.place(name.offset, name.offset).file.is_real
            {
                continue;
            }
            let allowed = left.min(BUDGET);
            self.budget = allowed;
            if let Some(tokens) = self.probe(name) {
                values.push(MacroValue { name: name.symbol, span: self.span(&name), tokens });
            }
            left -= allowed - self.budget;
        }
        (self.result, *self.diagnostics) = (result, diagnostics);
        values
    }

    fn probe(&mut self, name: Token) -> Option<Vec<Token>> {
        (self.result.failed, self.errors) = (false, 0);
        self.pending.push(name);
        let next = || Some(self.next_expanded()).filter(can_be_in_constant);
        let mut tokens: Vec<_> = std::iter::from_fn(next).collect();
        let is_whole = self.pending.is_empty() && self.errors == 0;
        for token in std::mem::take(&mut self.pending) {
            if token.kind == TokenKind::EndOfMacro {
                self.macros.set_expanding(token.symbol, false);
            }
        }
        tokens.extend([Token::END; END_TOKENS]);
        is_whole.then_some(tokens)
    }
}
