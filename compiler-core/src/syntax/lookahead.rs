//! Settles C++'s ambiguities by looking at the tokens ahead.
//!
//! Invariant: nothing here builds a tree, reports an error or moves the parser.

use super::names::{TEMPLATE, TYPE, VALUE, VARIABLE};
use super::{Parser, is_name};
use crate::source::TokenKind;
use crate::symbol::{Symbol, kw};

/// The most tokens in which the `>` for a `<` in an expression is sought.
const LONGEST_ARGUMENTS: usize = 2048;

/// What stands before a name.
#[derive(Clone, Copy)]
pub(super) enum Before {
    Nothing,
    Qualifier(Symbol),
    Object,
}

#[inline(always)]
pub(super) fn is_modifier_keyword(symbol: Symbol) -> bool {
    symbol.is_within(kw::COLUMN_MAJOR, kw::VOLATILE)
}

#[inline(always)]
pub(super) fn is_modifier_name(symbol: Symbol) -> bool {
    symbol.is_within(kw::CENTER, kw::VERTICES)
}

impl Parser<'_> {
    /// In an expression: if template arguments follow the name at `name`, where they end.
    pub(super) fn end_of_arguments(&mut self, name: usize, before: Before) -> Option<usize> {
        let symbol = self.tokens[name].symbol;
        let meaning = match before {
            Before::Nothing => self.meaning(symbol),
            Before::Qualifier(kw::VK) => TEMPLATE,
            _ => self.meaning_anywhere(symbol),
        };
        if meaning & TEMPLATE == 0 && (meaning != 0 || matches!(before, Before::Object)) {
            return if self.is_type_argument(name + 2) { self.skip_angles(name + 1) } else { None };
        }
        let end = self.skip_angles(name + 1)?;
        let is_certain = meaning & TYPE != 0 && !matches!(before, Before::Object)
            || matches!(self.tokens[end].symbol, kw::OPEN_PAREN | kw::SCOPE)
            || meaning == TEMPLATE | VALUE
                && matches!(self.tokens[end].symbol, kw::SEMICOLON | kw::CLOSE_PAREN)
            || self.is_type_argument(name + 2)
            || meaning & VARIABLE != 0 && !matches!(before, Before::Object)
            || meaning == TEMPLATE;
        is_certain.then_some(end)
    }

    /// Whether the tokens from `at` can only be a type among template arguments.
    fn is_type_argument(&mut self, at: usize) -> bool {
        let token = &self.tokens[at];
        is_modifier_keyword(token.symbol)
            || token.is(kw::DECLTYPE)
            || token.is(kw::TYPENAME) && !self.is_constructed(at)
            || is_name(token)
                && matches!(self.tokens[at + 1].symbol, kw::GT | kw::SHR | kw::COMMA)
                && self.meaning(token.symbol) & (TYPE | VALUE) == TYPE
    }

    /// The position after the `>` that closes the `<` at `open`.
    fn skip_angles(&mut self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets, mut at) = (1, 0, open + 1);
        while at < open + LONGEST_ARGUMENTS {
            match self.tokens[at].symbol {
                kw::EMPTY | kw::SEMICOLON | kw::OPEN_BRACE | kw::CLOSE_BRACE => return None,
                kw::OPEN_PAREN | kw::OPEN_BRACKET => brackets += 1,
                kw::CLOSE_PAREN | kw::CLOSE_BRACKET if brackets == 0 => return None,
                kw::CLOSE_PAREN | kw::CLOSE_BRACKET => brackets -= 1,
                _ if brackets > 0 => {}
                kw::LT if is_name(&self.tokens[at - 1]) => {
                    angles += (self.meaning(self.tokens[at - 1].symbol) != VALUE) as i32;
                }
                kw::GT => angles -= 1,
                kw::SHR => angles -= 2,
                _ => {}
            }
            at += 1;
            if angles <= 0 {
                return Some(at);
            }
        }
        None
    }

    /// Where the path at `at` ends, and the meanings of its last name.
    fn skip_path(&mut self, mut at: usize) -> Option<(usize, u8)> {
        let mut before = Before::Nothing;
        if let Some(scope) = self.scope_after_decltype(at) {
            at = scope;
        }
        if self.tokens[at].is(kw::SCOPE) {
            (at, before) = (at + 1, Before::Qualifier(kw::EMPTY));
        }
        loop {
            at += self.tokens[at].is(kw::TEMPLATE) as usize;
            let (name, symbol) = (at, self.tokens[at].symbol);
            if !is_name(&self.tokens[name]) {
                return None;
            }
            at += 1;
            if self.tokens[at].is(kw::LT) {
                at = self.end_of_arguments(name, before).unwrap_or(at);
            }
            if !self.tokens[at].is(kw::SCOPE) {
                let meaning = match before {
                    Before::Nothing => self.meaning(symbol),
                    Before::Qualifier(kw::VK) if at > name + 1 => TYPE,
                    // `Kind::Sphere` may be an enumerator where `Sphere` is also a struct.
                    _ => match self.meaning_anywhere(symbol) {
                        meaning if meaning & VALUE != 0 && at == name + 1 => VALUE,
                        meaning if meaning & VARIABLE != 0 => VALUE,
                        meaning => meaning,
                    },
                };
                return Some((at, meaning));
            }
            (at, before) = (at + 1, Before::Qualifier(symbol));
        }
    }

    /// If `decltype(...)::` stands at `at`, where its `::` is.
    pub(super) fn scope_after_decltype(&self, at: usize) -> Option<usize> {
        self.end_of_decltype(at).filter(|&after| self.tokens[after].is(kw::SCOPE))
    }

    fn end_of_decltype(&self, at: usize) -> Option<usize> {
        if !self.tokens[at].is(kw::DECLTYPE) {
            return None;
        }
        let mut depth = 0;
        let length = self.tokens[at + 1..].iter().take(LONGEST_ARGUMENTS).position(|token| {
            depth += i32::from(token.is(kw::OPEN_PAREN)) - i32::from(token.is(kw::CLOSE_PAREN));
            depth <= 0 || token.is_end()
        })?;
        Some(at + length + 2)
    }

    /// Among template arguments: whether a type and a list of types in parentheses follow.
    pub(super) fn is_function_type(&mut self) -> bool {
        let start = self.at + usize::from(self.is(kw::TYPENAME));
        let Some((open, meaning)) = self.skip_path(start) else { return false };
        if meaning & TYPE == 0 && start == self.at || !self.tokens[open].is(kw::OPEN_PAREN) {
            return false;
        }
        self.tokens[open + 1].is(kw::CLOSE_PAREN)
            || self.is_type_name(open + 1) && !self.is_constructed(open + 1)
    }

    /// Whether the tokens from `at` start with a keyword that only a type can start with.
    fn is_type_keyword(&self, at: usize) -> bool {
        let symbol = self.tokens[at].symbol;
        matches!(symbol, kw::STRUCT | kw::CLASS | kw::ENUM | kw::TYPENAME | kw::AUTO)
            || symbol == kw::DECLTYPE && self.scope_after_decltype(at).is_none()
            || is_modifier_keyword(symbol)
            || is_modifier_name(symbol) && self.tokens[at + 1].is_word()
    }

    /// At the start of a statement: a type and a name make a declaration, known or not.
    pub(super) fn is_declaration(&mut self) -> bool {
        if is_name(self.peek(0)) {
            match self.peek(1).symbol {
                kw::LT | kw::SCOPE => {}
                kw::OPEN_PAREN => {
                    return self.is(kw::STATIC_ASSERT) || self.is_parenthesized_declarator();
                }
                _ => return self.peek(1).is_word() && !self.is_unfinished_expression(),
            }
        } else if !self.is(kw::SCOPE) && self.scope_after_decltype(self.at).is_none() {
            return self.is_type_keyword(self.at)
                || matches!(self.symbol, kw::USING | kw::C_STATIC_ASSERT | kw::TEMPLATE);
        }
        self.skip_path(self.at).is_some_and(|(end, _)| self.tokens[end].is_word())
    }

    /// A variable alone on its line is a statement that is still being typed.
    fn is_unfinished_expression(&mut self) -> bool {
        self.peek(1).flags & crate::source::Token::STARTS_LINE != 0
            && self.meaning(self.symbol) == VALUE
    }

    /// `float (x) = 1;`
    fn is_parenthesized_declarator(&mut self) -> bool {
        is_name(self.peek(2))
            && self.peek(3).is(kw::CLOSE_PAREN)
            && matches!(self.tokens[self.at + 4].symbol, kw::ASSIGN | kw::SEMICOLON)
            && self.meaning(self.symbol) & (TYPE | VALUE) == TYPE
    }

    /// Whether a type, and no more, stands from `at` up to a `)`, a `,` or a `>`.
    pub(super) fn is_type_name(&mut self, at: usize) -> bool {
        if self.is_type_keyword(at) {
            return true;
        }
        let Some((end, meaning)) = self.skip_path(at) else { return false };
        let next = &self.tokens[end];
        // A `>>` that also closes the enclosing arguments has been skipped with the path.
        let closed_outer = self.tokens[end - 1].is(kw::SHR) && self.closes_outer(at, end);
        meaning & TYPE != 0
            && (closed_outer
                || next.is_word()
                || matches!(
                    next.symbol,
                    kw::CLOSE_PAREN
                        | kw::OPEN_BRACKET
                        | kw::COMMA
                        | kw::GT
                        | kw::SHR
                        | kw::GE
                        | kw::SHR_ASSIGN
                ))
    }

    fn closes_outer(&self, start: usize, end: usize) -> bool {
        let angles = self.tokens[start..end].iter().map(|token| match token.symbol {
            kw::LT => 1,
            kw::GT => -1,
            kw::SHR => -2,
            _ => 0,
        });
        angles.sum::<i32>() < 0
    }

    /// At a `(`: whether it opens a cast.
    pub(super) fn is_cast(&mut self) -> bool {
        let first = self.peek(1);
        if !first.is_word() && !first.is(kw::SCOPE) {
            return false;
        }
        if self.is_type_keyword(self.at + 1) {
            // `(unsigned(x) + 1)` is no cast.
            return !self.is_constructed(self.at + 1);
        }
        if !self.peek(2).is_word()
            && !matches!(
                self.peek(2).symbol,
                kw::CLOSE_PAREN | kw::LT | kw::SCOPE | kw::OPEN_BRACKET
            )
            && !matches!(self.peek(1).symbol, kw::SCOPE | kw::DECLTYPE)
        {
            return false;
        }
        let Some((end, meaning)) = self.skip_path(self.at + 1) else { return false };
        let (next, after) = (&self.tokens[end], &self.tokens[end + 1]);
        if !next.is(kw::CLOSE_PAREN) {
            return meaning & TYPE != 0 && (next.is(kw::OPEN_BRACKET) || next.is_word());
        }
        match after.symbol {
            kw::OPEN_PAREN | kw::PLUS | kw::MINUS | kw::INCREMENT | kw::DECREMENT => {
                meaning & TYPE != 0
            }
            kw::NOT | kw::TILDE | kw::SCOPE | kw::OPEN_BRACE => meaning != VALUE,
            _ => meaning != VALUE && !matches!(after.kind, TokenKind::Punctuator | TokenKind::End),
        }
    }

    /// Whether the type that starts with a keyword at `at` is followed by `(`.
    pub(super) fn is_constructed(&mut self, mut at: usize) -> bool {
        if let Some(end) = self.end_of_decltype(at) {
            return self.tokens[end].is(kw::OPEN_PAREN);
        } else if !matches!(self.tokens[at].symbol, kw::UNSIGNED | kw::SIGNED | kw::TYPENAME) {
            return false;
        }
        at = self.skip_path(at + 1).map_or(at + 1, |(end, _)| end);
        self.tokens[at].is(kw::OPEN_PAREN)
    }
}
