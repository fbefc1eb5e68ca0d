//! The expressions of `#if` and `#elif`.
//!
//! Invariant: values are 64 bits wide and wrap; only an operand that is evaluated can fail.

use super::Preprocessor;
use super::literal::{self, Number};
use crate::source::{Token, TokenKind};
use crate::symbol::{Symbol, kw};

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Self {
        Self { bits: holds.into(), unsigned: false }
    }
}

/// How tightly a binary operator binds, as in C; zero for any other token.
#[inline(always)]
pub(crate) const fn precedence(operator: Symbol) -> u8 {
    match operator {
        kw::OR => 1,
        kw::AND => 2,
        kw::PIPE => 3,
        kw::CARET => 4,
        kw::AMPERSAND => 5,
        kw::EQ | kw::NE => 6,
        kw::LT | kw::LE | kw::GT | kw::GE => 7,
        kw::SHL | kw::SHR => 8,
        kw::PLUS | kw::MINUS => 9,
        kw::STAR | kw::SLASH | kw::PERCENT => 10,
        _ => 0,
    }
}

struct Evaluator<'p, 'a> {
    preprocessor: &'p mut Preprocessor<'a>,
    token: Token,
}

impl Preprocessor<'_> {
    /// Evaluates the rest of the line. What has an error is false.
    pub(super) fn condition(&mut self) -> bool {
        let mut evaluator = Evaluator { token: self.next_expanded(), preprocessor: self };
        let value = evaluator.conditional(true);
        if value.is_some() && !evaluator.token.is_end() {
            evaluator.fail("expected an operator or the end of the line");
        }
        self.finish_directive();
        value.is_some_and(|value| value.bits != 0)
    }
}

impl Evaluator<'_, '_> {
    fn advance(&mut self) {
        self.token = self.preprocessor.next_expanded();
    }

    fn fail(&mut self, text: &str) -> Option<Value> {
        self.preprocessor.error(&self.token, text);
        None
    }

    fn nested(&mut self, parse: fn(&mut Self, bool) -> Option<Value>, live: bool) -> Option<Value> {
        self.advance();
        let value = if self.preprocessor.descend(&self.token) { parse(self, live) } else { None };
        self.preprocessor.depth -= 1;
        value
    }

    fn conditional(&mut self, live: bool) -> Option<Value> {
        let condition = self.binary(1, live)?;
        if !self.token.is(kw::QUESTION) {
            return Some(condition);
        }
        let holds = condition.bits != 0;
        let then = self.nested(Self::conditional, live && holds)?;
        if !self.token.is(kw::COLON) {
            return self.fail("expected `:`");
        }
        let otherwise = self.nested(Self::conditional, live && !holds)?;
        let bits = if holds { then.bits } else { otherwise.bits };
        Some(Value { bits, unsigned: then.unsigned || otherwise.unsigned })
    }

    fn binary(&mut self, lowest: u8, live: bool) -> Option<Value> {
        let mut left = self.unary(live)?;
        while precedence(self.token.symbol) >= lowest {
            let operator = self.token;
            let decided = operator.is(if left.bits == 0 { kw::AND } else { kw::OR });
            self.advance();
            let right = self.binary(precedence(operator.symbol) + 1, live && !decided)?;
            left = match apply(operator.symbol, left, right) {
                Some(value) => value,
                None if !live => left,
                None => {
                    self.token = operator;
                    return self.fail("division by zero");
                }
            };
        }
        Some(left)
    }

    fn unary(&mut self, live: bool) -> Option<Value> {
        let value = match self.token.symbol {
            operator @ (kw::PLUS | kw::MINUS | kw::TILDE | kw::NOT) => {
                let value = self.nested(Self::unary, live)?;
                return Some(match operator {
                    kw::MINUS => Value { bits: value.bits.wrapping_neg(), ..value },
                    kw::TILDE => Value { bits: !value.bits, ..value },
                    kw::NOT => Value::truth(value.bits == 0),
                    _ => value,
                });
            }
            kw::OPEN_PAREN => match self.nested(Self::conditional, live)? {
                value if self.token.is(kw::CLOSE_PAREN) => value,
                _ => return self.fail("expected `)`"),
            },
            kw::DEFINED => self.defined()?,
            word if self.token.is_word() => Value::truth(matches!(word, kw::TRUE)),
            _ => self.literal()?,
        };
        self.advance();
        Some(value)
    }

    fn literal(&mut self) -> Option<Value> {
        let text = self.preprocessor.symbols.text(self.token.symbol);
        let value = match self.token.kind {
            TokenKind::Number => literal::number(text).and_then(|number| match number {
                Number::Int(int) => Ok((int.value as i64, int.unsigned || int.value >> 63 != 0)),
                Number::Float(..) => Err("the preprocessor computes with integers only".into()),
            }),
            TokenKind::Character => literal::character(text).map(|code| (code.into(), false)),
            _ => Err("expected a value".into()),
        };
        value
            .map_or_else(|text| self.fail(&text), |(bits, unsigned)| Some(Value { bits, unsigned }))
    }

    fn defined(&mut self) -> Option<Value> {
        self.token = self.preprocessor.next_unexpanded();
        let in_parentheses = self.token.is(kw::OPEN_PAREN);
        if in_parentheses {
            self.token = self.preprocessor.next_unexpanded();
        }
        if !self.token.is_word() {
            return self.fail("expected the name of a macro");
        }
        self.preprocessor.note_use(&self.token);
        let value = Value::truth(self.preprocessor.macros.ask(self.token.symbol));
        if in_parentheses {
            self.token = self.preprocessor.next_unexpanded();
            if !self.token.is(kw::CLOSE_PAREN) {
                return self.fail("expected `)`");
            }
        }
        Some(value)
    }
}

/// `None` for a division by zero.
fn apply(operator: Symbol, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(operator, kw::SHL | kw::SHR);
    let unsigned = left.unsigned || right.unsigned && !is_shift;
    let widen = |bits: i64| if unsigned { i128::from(bits as u64) } else { i128::from(bits) };
    let (a, b) = (widen(left.bits), widen(right.bits));
    let bits = match operator {
        kw::PLUS => a + b,
        kw::MINUS => a - b,
        kw::STAR => a.wrapping_mul(b),
        kw::SLASH => a.checked_div(b)?,
        kw::PERCENT => a.checked_rem(b)?,
        kw::SHL => a << (b as u64).min(64),
        kw::SHR => a >> (b as u64).min(64),
        kw::AMPERSAND => a & b,
        kw::PIPE => a | b,
        kw::CARET => a ^ b,
        _ => {
            return Some(Value::truth(match operator {
                kw::EQ => a == b,
                kw::NE => a != b,
                kw::LT => a < b,
                kw::LE => a <= b,
                kw::GT => a > b,
                kw::GE => a >= b,
                kw::AND => a != 0 && b != 0,
                _ => a != 0 || b != 0,
            }));
        }
    };
    Some(Value { bits: bits as i64, unsigned })
}
