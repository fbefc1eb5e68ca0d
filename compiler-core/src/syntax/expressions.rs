//! Expressions.
//!
//! Invariant: the height of every tree is counted as it grows, because a chain of operators gets
//! tall without any nesting.

use super::ast::*;
use super::specifiers::PathKind;
use super::{Parser, is_name};
use crate::diagnostic::{Diagnostic, Extension};
use crate::limits;
use crate::preprocess::literal::{self, Number};
use crate::preprocess::precedence;
use crate::source::TokenKind;
use crate::symbol::{Symbol, kw};

/// The operator of a binary expression or of a compound assignment.
fn binary_operator(symbol: Symbol) -> BinaryOp {
    match symbol {
        kw::PLUS | kw::PLUS_ASSIGN => BinaryOp::Add,
        kw::MINUS | kw::MINUS_ASSIGN => BinaryOp::Sub,
        kw::STAR | kw::STAR_ASSIGN => BinaryOp::Mul,
        kw::SLASH | kw::SLASH_ASSIGN => BinaryOp::Div,
        kw::PERCENT | kw::PERCENT_ASSIGN => BinaryOp::Rem,
        kw::SHL | kw::SHL_ASSIGN => BinaryOp::Shl,
        kw::SHR | kw::SHR_ASSIGN => BinaryOp::Shr,
        kw::AMPERSAND | kw::AMPERSAND_ASSIGN => BinaryOp::BitAnd,
        kw::PIPE | kw::PIPE_ASSIGN => BinaryOp::BitOr,
        kw::CARET | kw::CARET_ASSIGN => BinaryOp::BitXor,
        kw::EQ => BinaryOp::Eq,
        kw::NE => BinaryOp::Ne,
        kw::LT => BinaryOp::Lt,
        kw::LE => BinaryOp::Le,
        kw::GT => BinaryOp::Gt,
        kw::GE => BinaryOp::Ge,
        kw::AND => BinaryOp::And,
        _ => BinaryOp::Or,
    }
}

impl Parser<'_> {
    /// Starts an operand, and gives the height of its neighbours for [`Self::end_operand`].
    #[inline(always)]
    fn start_operand(&mut self) -> u32 {
        let outer = self.height;
        self.height = 0;
        outer
    }

    #[inline(always)]
    fn end_operand(&mut self, outer: u32) {
        if outer > self.height {
            self.height = outer;
        }
    }

    /// An expression that holds others, from `start` to here.
    #[inline(always)]
    fn node(&mut self, start: usize, kind: ExprKind) -> Expr {
        self.height += 1;
        if self.height > limits::expression_depth() {
            self.too_tall();
        }
        Expr { kind, span: self.since(start) }
    }

    fn too_tall(&mut self) {
        let limit = limits::expression_depth();
        self.give_up(format!("this expression chains more than the limit of {limit} operations"));
    }

    pub(super) fn expression(&mut self) -> Expr {
        let (start, outer) = (self.at, self.start_operand());
        let mut left = self.assignment();
        while self.eat(kw::COMMA) {
            let operands = Box::new([left, self.assignment()]);
            left = self.node(start, ExprKind::Comma(operands));
        }
        self.end_operand(outer);
        left
    }

    pub(super) fn assignment(&mut self) -> Expr {
        let (start, outer) = (self.at, self.start_operand());
        self.descend();
        let mut left = self.binary(1, false);
        if self.is(kw::QUESTION) {
            left = self.arms(start, left, Self::assignment);
        } else if self.symbol.is_within(kw::ASSIGN, kw::CARET_ASSIGN) {
            let operator = match self.take().name {
                kw::ASSIGN => None,
                compound => Some(binary_operator(compound)),
            };
            let operands = Box::new([left, self.assignment()]);
            left = self.node(start, ExprKind::Assign(operator, operands));
        }
        self.depth -= 1;
        self.end_operand(outer);
        left
    }

    /// A constant expression, after which a `=` is no assignment.
    pub(super) fn conditional(&mut self) -> Expr {
        self.constant_expression(false, Self::conditional)
    }

    /// A template argument, which a `>` ends.
    pub(super) fn expression_in_angles(&mut self) -> Expr {
        self.constant_expression(true, Self::expression_in_angles)
    }

    fn constant_expression(&mut self, in_angles: bool, otherwise: fn(&mut Self) -> Expr) -> Expr {
        let (start, outer) = (self.at, self.start_operand());
        self.descend();
        let mut expression = self.binary(1, in_angles);
        if self.is(kw::QUESTION) {
            expression = self.arms(start, expression, otherwise);
        }
        self.depth -= 1;
        self.end_operand(outer);
        expression
    }

    /// From the `?` on.
    fn arms(&mut self, start: usize, condition: Expr, otherwise: fn(&mut Self) -> Expr) -> Expr {
        self.advance();
        let then = self.expression();
        self.expect(kw::COLON);
        let operands = Box::new([condition, then, otherwise(self)]);
        self.node(start, ExprKind::Conditional(operands))
    }

    fn binary(&mut self, lowest: u8, in_angles: bool) -> Expr {
        let (start, outer) = (self.at, self.start_operand());
        let mut left = self.unary();
        loop {
            let (symbol, level) = (self.symbol, precedence(self.symbol));
            if level < lowest || in_angles && matches!(symbol, kw::GT | kw::SHR) {
                self.end_operand(outer);
                return left;
            }
            self.advance();
            let operands = Box::new([left, self.binary(level + 1, in_angles)]);
            if level <= super::pitfalls::HIGHEST_LEVEL {
                self.check_precedence(binary_operator(symbol), &operands, start);
            }
            left = self.node(start, ExprKind::Binary(binary_operator(symbol), operands));
        }
    }

    fn unary(&mut self) -> Expr {
        let (start, symbol) = (self.at, self.symbol);
        let operator = match symbol {
            kw::PLUS => UnaryOp::Plus,
            kw::MINUS => UnaryOp::Negate,
            kw::NOT => UnaryOp::Not,
            kw::TILDE => UnaryOp::BitNot,
            kw::INCREMENT => UnaryOp::PreIncrement,
            kw::DECREMENT => UnaryOp::PreDecrement,
            kw::SIZEOF => return self.size_of(),
            kw::OPEN_PAREN if self.is_cast() => {
                let target = self.parenthesized_type();
                let operand = self.unary_operand();
                return self.node(start, ExprKind::Cast(target, operand));
            }
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.unary_operand();
        self.node(start, ExprKind::Unary(operator, operand))
    }

    fn unary_operand(&mut self) -> Box<Expr> {
        self.descend();
        let operand = Box::new(self.unary());
        self.depth -= 1;
        operand
    }

    fn parenthesized_type(&mut self) -> Box<TypeName> {
        self.advance();
        let name = Box::new(self.type_name());
        self.expect(kw::CLOSE_PAREN);
        name
    }

    fn size_of(&mut self) -> Expr {
        let start = self.at;
        self.advance();
        let is_type = self.is(kw::OPEN_PAREN)
            && self.is_type_name(self.at + 1)
            && !self.is_constructed(self.at + 1);
        let kind = match is_type {
            true => ExprKind::SizeOfType(self.parenthesized_type()),
            false => ExprKind::SizeOfExpr(self.unary_operand()),
        };
        self.node(start, kind)
    }

    fn postfix(&mut self) -> Expr {
        let start = self.at;
        let mut base = self.primary();
        loop {
            let kind = match self.symbol {
                kw::OPEN_PAREN => ExprKind::Call(self.arguments_after(Some(base))),
                kw::DOT => ExprKind::Member(Box::new((base, self.member_name()))),
                kw::OPEN_BRACKET if !self.peek(1).is(kw::OPEN_BRACKET) => {
                    self.advance();
                    let operands = Box::new([base, self.expression()]);
                    self.expect(kw::CLOSE_BRACKET);
                    ExprKind::Index(operands)
                }
                kw::INCREMENT | kw::DECREMENT => {
                    let increments = matches!(self.take().name, kw::INCREMENT);
                    let operator =
                        if increments { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    ExprKind::Unary(operator, Box::new(base))
                }
                kw::ARROW => {
                    self.fail(
                        Diagnostic::error(self.here(), "HLSL has no `->`")
                            .fix("use `.`", "->", "."),
                    );
                    return base;
                }
                _ => return base,
            };
            base = self.node(start, kind);
        }
    }

    /// The arguments, if there is a `(`.
    pub(super) fn arguments(&mut self) -> Box<[Expr]> {
        if self.is(kw::OPEN_PAREN) { self.arguments_after(None) } else { Box::default() }
    }

    /// At a `(`.
    fn arguments_after(&mut self, callee: Option<Expr>) -> Box<[Expr]> {
        self.advance();
        let first = self.open_arguments.len();
        if let Some(callee) = callee {
            self.open_arguments.push(callee);
        }
        let mut more = !self.is(kw::CLOSE_PAREN);
        while more {
            let argument = self.assignment();
            self.open_arguments.push(argument);
            more = self.eat(kw::COMMA);
        }
        if !self.eat(kw::CLOSE_PAREN) {
            self.expected("`,` or `)`");
        }
        self.open_arguments.split_off(first).into()
    }

    pub(super) fn initializer(&mut self) -> Expr {
        if !self.is(kw::OPEN_BRACE) {
            return self.assignment();
        }
        let (start, outer, mut elements) = (self.at, self.start_operand(), Vec::new());
        self.advance();
        self.descend();
        while !self.is(kw::CLOSE_BRACE) {
            elements.push(self.initializer());
            if !self.eat(kw::COMMA) {
                break;
            }
        }
        self.depth -= 1;
        if !self.eat(kw::CLOSE_BRACE) {
            self.expected("`,` or `}`");
        }
        let list = self.node(start, ExprKind::List(elements.into()));
        self.end_operand(outer);
        list
    }

    fn primary(&mut self) -> Expr {
        let (start, symbol) = (self.at, self.symbol);
        let kind = match symbol {
            name if is_name(self.peek(0)) && !self.starts_path() => {
                self.advance();
                ExprKind::Name(name)
            }
            kw::OPEN_PAREN => return self.parenthesized(),
            kw::TRUE | kw::FALSE => ExprKind::Bool(matches!(self.take().name, kw::TRUE)),
            kw::THIS => {
                self.advance();
                ExprKind::This
            }
            kw::DECLTYPE if self.scope_after_decltype(start).is_some() => {
                return match self.decltype(PathKind::Value) {
                    BaseType::Named(path) => self.node(start, ExprKind::Path(path.into())),
                    _ => self.node(start, ExprKind::Error),
                };
            }
            kw::STATIC_CAST | kw::UNSIGNED | kw::SIGNED | kw::TYPENAME | kw::DECLTYPE => {
                return self.keyword_cast();
            }
            _ if is_name(self.peek(0)) || matches!(self.symbol, kw::SCOPE | kw::OPERATOR) => {
                let path = Box::new(self.path(PathKind::Value));
                return self.node(start, ExprKind::Path(path));
            }
            _ => self.literal(),
        };
        Expr { kind, span: self.since(start) }
    }

    /// At a name: whether more than the name belongs to it.
    #[inline(always)]
    fn starts_path(&mut self) -> bool {
        match self.peek(1).symbol {
            kw::SCOPE => true,
            kw::LT => self.end_of_arguments(self.at, super::lookahead::Before::Nothing).is_some(),
            _ => false,
        }
    }

    fn parenthesized(&mut self) -> Expr {
        self.expect(kw::OPEN_PAREN);
        let inner = self.expression();
        self.expect(kw::CLOSE_PAREN);
        inner
    }

    /// `static_cast<T>(x)`, or `T(x)` where the type starts with a keyword.
    fn keyword_cast(&mut self) -> Expr {
        let start = self.at;
        let is_static_cast = self.eat(kw::STATIC_CAST);
        if is_static_cast {
            self.extension(self.since(start), Extension::StaticCast);
            self.expect(kw::LT);
        }
        let target = self.type_name();
        if is_static_cast {
            self.close_angle();
        }
        let mut operands = self.arguments().into_vec();
        let Specifiers { modifiers, span, .. } = target.specifiers;
        let may_construct = !is_static_cast && modifiers == Modifiers::NONE;
        let kind = match target.specifiers.base {
            _ if operands.len() == 1 => ExprKind::Cast(target.into(), operands.remove(0).into()),
            // `typename T::Vector(x, y)`
            BaseType::Named(path) if may_construct && !operands.is_empty() => {
                operands.insert(0, Expr { kind: ExprKind::Path(path.into()), span });
                ExprKind::Call(operands.into())
            }
            _ => {
                let text = "this cast takes one value in parentheses";
                self.fail(Diagnostic::error(self.since(start), text));
                ExprKind::Error
            }
        };
        self.node(start, kind)
    }

    fn literal(&mut self) -> ExprKind {
        let text = self.symbols.text(self.symbol);
        let value = match self.peek(0).kind {
            TokenKind::Number => match literal::number(text) {
                Ok(Number::Int(literal)) => Ok(ExprKind::Int(literal)),
                Ok(Number::Float(value, suffix)) => Ok(ExprKind::Float(value, suffix)),
                Err(problem) => Err(problem),
            },
            TokenKind::Character => literal::character(text).map(ExprKind::Char),
            TokenKind::String => return self.string(),
            _ if matches!(self.symbol, kw::STAR | kw::AMPERSAND) && is_name(self.peek(1)) => {
                self.fail(Diagnostic::error(self.here(), "HLSL has no pointers"));
                return ExprKind::Error;
            }
            _ => {
                self.expected("an expression");
                return ExprKind::Error;
            }
        };
        let span = self.take().span;
        match value {
            Ok(kind) => kind,
            Err(problem) => {
                self.complain(span, problem);
                ExprKind::Error
            }
        }
    }

    fn string(&mut self) -> ExprKind {
        let mut text = String::new();
        while self.peek(0).kind == TokenKind::String {
            text.push_str(&literal::unquote(self.symbols.text(self.symbol)));
            self.advance();
        }
        ExprKind::String(text.into())
    }
}
