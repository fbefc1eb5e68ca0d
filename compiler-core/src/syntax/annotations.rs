//! Attributes, what follows a colon, and the effect syntax that is dropped.
//!
//! Invariant: registers and offsets come out as numbers, whatever their letter case.

use super::ast::{Annotation, Attribute, ExprKind, Ident};
use super::{Parser, is_name};
use crate::diagnostic::Diagnostic;
use crate::symbol::{Symbol, kw};

impl Parser<'_> {
    /// Any number of `[a]` and `[[b::c(1), d]]`.
    pub(super) fn attributes(&mut self, list: &mut Vec<Attribute>) {
        while self.eat(kw::OPEN_BRACKET) {
            let doubled = self.eat(kw::OPEN_BRACKET);
            while !self.is(kw::CLOSE_BRACKET) {
                list.push(self.attribute());
                if !self.eat(kw::COMMA) {
                    break;
                }
            }
            self.expect(kw::CLOSE_BRACKET);
            if doubled {
                self.expect(kw::CLOSE_BRACKET);
            }
        }
    }

    fn attribute(&mut self) -> Attribute {
        let start = self.at;
        let (mut scope, mut name) = (None, self.word("the name of an attribute").name);
        if self.eat(kw::SCOPE) {
            (scope, name) = (Some(name), self.word("the name of an attribute").name);
        }
        let arguments = self.arguments();
        Attribute { scope, name, arguments, span: self.since(start) }
    }

    /// A name or a keyword.
    fn word(&mut self, what: &str) -> Ident {
        if !self.peek(0).is_word() {
            self.expected(what);
        }
        self.take()
    }

    /// Stops at a colon that starts a bit-field's width.
    pub(super) fn annotations(&mut self, list: &mut Vec<Annotation>) {
        while self.is(kw::COLON) {
            let is_call = self.peek(2).is(kw::OPEN_PAREN);
            let parse = match self.peek(1).symbol {
                kw::REGISTER => Self::register,
                kw::PACKOFFSET => Self::pack_offset,
                kw::READ | kw::WRITE if is_call => Self::payload_access,
                _ if is_name(self.peek(1)) && !continues_expression(self.peek(2).symbol) => {
                    |parser: &mut Self| Annotation::Semantic(parser.take())
                }
                _ => return,
            };
            self.advance();
            list.push(parse(self));
        }
    }

    fn register(&mut self) -> Annotation {
        let start = self.at;
        let (mut profile, mut slot, mut space) = (None, None, None);
        self.advance();
        self.expect(kw::OPEN_PAREN);
        loop {
            let word = self.word("a register, such as `t0`");
            let text = self.symbols.text(word.name).to_ascii_lowercase();
            let (letters, digits) =
                text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
            match (letters.as_bytes(), digits.parse::<u32>()) {
                (b"space", Ok(number)) if space.is_none() => space = Some(number),
                (&[letter], Ok(number)) if slot.is_none() && space.is_none() => {
                    slot = Some((letter, number.saturating_add(self.register_index())));
                }
                ([_, b's', ..] | [b'l', b'i', b'b', ..], _)
                    if self.is(kw::COMMA) && slot.is_none() =>
                {
                    profile = Some(word.name);
                }
                _ => {
                    let text = "expected a register, such as `t0`, or a space, such as `space1`";
                    self.fail(Diagnostic::error(word.span, text));
                }
            }
            if !self.eat(kw::COMMA) {
                break;
            }
        }
        self.expect(kw::CLOSE_PAREN);
        Annotation::Register { profile, slot, space, span: self.since(start) }
    }

    /// The 2 of `t3[2]`.
    fn register_index(&mut self) -> u32 {
        if !self.eat(kw::OPEN_BRACKET) {
            return 0;
        }
        let index = self.expression();
        self.expect(kw::CLOSE_BRACKET);
        match index.kind {
            ExprKind::Int(literal) if literal.value <= u32::MAX.into() => literal.value as u32,
            _ => {
                self.complain(index.span, "expected the offset of the register as a plain number");
                0
            }
        }
    }

    fn pack_offset(&mut self) -> Annotation {
        let start = self.at;
        self.advance();
        self.expect(kw::OPEN_PAREN);
        let register = self.word("a register, such as `c0`");
        let row = match self.symbols.text(register.name).strip_prefix(['c', 'C']) {
            Some("") => Some(0),
            digits => digits.and_then(|digits| digits.parse::<u32>().ok()?.checked_mul(16)),
        };
        if row.is_none() {
            self.complain(register.span, "expected a register, such as `c0`");
        }
        let mut component = Some(0);
        if self.eat(kw::DOT) {
            let word = self.word("`x`, `y`, `z` or `w`");
            let text = self.symbols.text(word.name);
            component = "xyzwrgba".find(text).filter(|_| text.len() == 1);
            if component.is_none() {
                self.complain(word.span, "expected `x`, `y`, `z` or `w`");
            }
        }
        self.expect(kw::CLOSE_PAREN);
        Annotation::PackOffset(
            row.unwrap_or(0) + component.unwrap_or(0) as u32 % 4 * 4,
            self.since(start),
        )
    }

    fn payload_access(&mut self) -> Annotation {
        let (start, write) = (self.at, self.is(kw::WRITE));
        self.advance();
        self.expect(kw::OPEN_PAREN);
        let mut stages = Vec::new();
        while is_name(self.peek(0)) {
            stages.push(self.take());
            if !self.eat(kw::COMMA) {
                break;
            }
        }
        self.expect(kw::CLOSE_PAREN);
        Annotation::PayloadAccess { write, stages, span: self.since(start) }
    }

    /// Drops what the effects framework read, from here to the `close` for the first `open`.
    pub(super) fn skip_effect_syntax(&mut self, what: &str, open: Symbol, close: Symbol) {
        let text = format!("this {what} is ignored: effect syntax has no meaning in a shader");
        self.diagnostics.warn(Diagnostic::warning("effects-syntax", self.here(), text));
        let mut depth = 0;
        while !self.is_at_end() {
            let symbol = self.take().name;
            depth += i32::from(symbol == open) - i32::from(symbol == close);
            if symbol == close && depth <= 0 {
                return;
            }
        }
        self.missing(close);
    }
}

/// Whether a name followed by `next` is part of a longer expression.
fn continues_expression(next: Symbol) -> bool {
    matches!(next, kw::SCOPE | kw::OPEN_PAREN | kw::QUESTION | kw::DOT)
        || next.is_within(kw::PLUS, kw::NE)
}
