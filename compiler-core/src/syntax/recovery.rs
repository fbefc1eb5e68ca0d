//! Reports syntax errors, and finds where to go on.
//!
//! Invariant: one fault gives one error, and recovering always takes at least one token.

use super::ast::Ident;
use super::{Parser, is_name};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Span, Token, TokenKind};
use crate::symbol::{Symbol, kw};

#[derive(Default)]
pub(super) struct Recovery {
    /// The token of a syntax error from which the parser has not recovered yet.
    failed_at: Option<usize>,
    errors: usize,
    /// Whether nothing more is parsed or said.
    gave_up: bool,
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn has_failed(&self) -> bool {
        matches!(self.recovery, Recovery { failed_at: Some(_), .. })
    }

    /// Reports an error after which parsing simply goes on.
    #[cold]
    pub(super) fn complain(&mut self, span: Span, text: impl Into<String>) {
        self.report(Diagnostic::error(span, text));
    }

    /// Whether the text has ended at the cursor, so that all which is open counts as closed.
    fn is_cut_here(&self) -> bool {
        self.ends_at_cursor && self.is_at_end() && !self.has_failed()
    }

    fn report(&mut self, error: Diagnostic) {
        if self.has_failed() || self.is_cut_here() || self.recovery.gave_up {
            return;
        }
        if self.at < self.first_gap {
            self.diagnostics.report(error);
        }
        self.recovery.errors += 1;
        if self.recovery.errors >= limits::ERRORS || self.is_at_end() {
            self.stop();
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, error: Diagnostic) {
        if self.is_cut_here() {
            return;
        }
        self.report(error);
        self.recovery.failed_at.get_or_insert(self.at);
        self.jump(usize::MAX);
    }

    #[cold]
    pub(super) fn give_up(&mut self, text: String) {
        self.complain(self.here(), text);
        self.stop();
        self.recovery.failed_at.get_or_insert(self.at);
    }

    fn stop(&mut self) {
        self.recovery.gave_up = true;
        self.jump(usize::MAX);
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) {
        if self.has_failed() {
            return;
        }
        let spelling = self.symbols.text(self.symbol);
        let text = match self.peek(0).kind {
            TokenKind::End => format!("expected {what}, found the end of the file"),
            TokenKind::Stray if spelling.starts_with(['"', '\'']) => {
                "this quote is never closed".into()
            }
            TokenKind::Stray if spelling.starts_with(char::REPLACEMENT_CHARACTER) => {
                "this byte is not UTF-8; save the file as UTF-8".into()
            }
            TokenKind::Stray => {
                let code = spelling.chars().next().map_or(0, u32::from);
                format!(
                    "the character `{}` (U+{code:04X}) cannot be used here",
                    spelling.escape_debug()
                )
            }
            _ if self.symbol.is_within(kw::CATCH, kw::VIRTUAL) => {
                format!("`{spelling}` is a reserved keyword in HLSL")
            }
            TokenKind::Word if !is_name(self.peek(0)) => {
                format!("expected {what}, found the keyword `{spelling}`")
            }
            _ => format!("expected {what}, found `{spelling}`"),
        };
        self.fail(Diagnostic::error(self.here(), text));
    }

    /// Reports that `symbol` is not the next token. A `;` that ends a line is taken as read.
    #[cold]
    pub(super) fn missing(&mut self, symbol: Symbol) {
        if self.has_failed() {
            return;
        }
        let what = format!("`{}`", self.symbols.text(symbol));
        let ends_line = self.peek(0).flags & Token::STARTS_LINE != 0 || self.is(kw::CLOSE_BRACE);
        if symbol == kw::SEMICOLON && self.at > 0 && self.tokens[self.at - 1].is(kw::DOT) {
            // The missing member has been reported.
            return;
        } else if symbol == kw::SEMICOLON && ends_line && self.peek(0).kind != TokenKind::Stray {
            let previous = self.at.saturating_sub(1);
            let text =
                format!("expected `;` after `{}`", self.symbols.text(self.tokens[previous].symbol));
            return self.report(Diagnostic::error(self.since(previous), text).fix("", "", ";"));
        }
        self.expected(&what);
    }

    /// Takes the `}` for the `{` at `open`.
    pub(super) fn close_brace(&mut self, open: usize) {
        if !self.eat(kw::CLOSE_BRACE) {
            let open = Span { first: open as u32, last: open as u32 };
            let error = Diagnostic::error(self.here(), "expected `}`, found the end of the file");
            self.report(error.label(open, "this `{` is never closed"));
        }
    }

    /// Skips the rest of the statement or declaration that began at `start` and failed, and gives
    /// the names that it may have declared.
    pub(super) fn recover(&mut self, start: usize) -> Vec<Ident> {
        // Staying failed drops all that is open, of which only a part was read.
        if self.recovery.gave_up {
            return Vec::new();
        }
        let failed_at = self.recovery.failed_at.take().unwrap_or(start);
        let (mut braces, mut parentheses, mut in_for, mut at) = (0, 0, false, start);
        loop {
            let symbol = self.tokens[at].symbol;
            match symbol {
                kw::EMPTY => {
                    // What else is left open is part of the same fault.
                    self.recovery.gave_up = true;
                    break;
                }
                kw::CLOSE_BRACE if braces == 0 && at > start && at >= failed_at => break,
                kw::OPEN_BRACE => (braces, in_for) = (braces + 1, false),
                kw::CLOSE_BRACE => braces = (braces - 1).max(0),
                kw::OPEN_PAREN => parentheses += 1,
                kw::CLOSE_PAREN => parentheses -= 1,
                kw::FOR => in_for = braces == 0,
                _ => {}
            }
            at += 1;
            let next = self.tokens[at].symbol;
            let ends = match symbol {
                kw::SEMICOLON => !(in_for && parentheses > 0),
                kw::CLOSE_BRACE => !matches!(next, kw::SEMICOLON | kw::COMMA | kw::CLOSE_PAREN),
                _ => false,
            };
            if ends && braces == 0 && at > failed_at && next != kw::ELSE {
                break;
            }
        }
        self.jump(at);
        self.declared_names(start, at)
    }

    fn declared_names(&self, start: usize, end: usize) -> Vec<Ident> {
        let (mut names, mut parentheses) = (Vec::new(), 0);
        for at in start + 1..end {
            let (previous, token) = (&self.tokens[at - 1], &self.tokens[at]);
            // What follows is a function's body.
            if token.is(kw::OPEN_BRACE)
                && previous.is(kw::CLOSE_PAREN)
                && !self.tokens[start].is(kw::CBUFFER)
            {
                break;
            }
            parentheses += token.is(kw::OPEN_PAREN) as i32 - token.is(kw::CLOSE_PAREN) as i32;
            let after_type = previous.is_word()
                && !matches!(previous.symbol, kw::RETURN | kw::ELSE)
                || matches!(
                    previous.symbol,
                    kw::GT | kw::SHR | kw::COMMA | kw::STAR | kw::AMPERSAND
                );
            let is_type = self.tokens[at + 1].is_word() || self.tokens[at + 1].is(kw::LT);
            if parentheses == 0 && is_name(token) && after_type && !is_type {
                names.push(Ident {
                    name: token.symbol,
                    span: Span { first: at as u32, last: at as u32 },
                });
            }
        }
        names
    }
}
