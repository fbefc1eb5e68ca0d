//! The parser: tokens in, a syntax tree out.
//!
//! Invariant: no token is parsed twice; what is ambiguous is settled by looking ahead. After a
//! syntax error the parser sees only the end of the input, so that every rule returns at once,
//! until the enclosing list of statements or declarations recovers.

mod aggregates;
mod annotations;
pub(crate) mod ast;
mod declarations;
mod expressions;
mod lookahead;
mod names;
mod pitfalls;
mod recovery;
mod specifiers;
mod statements;

use crate::diagnostic::{Diagnostics, Extension};
use crate::preprocess::{END_TOKENS, MacroValue, Tokens};
use crate::source::{Span, Token};
use crate::symbol::{Symbol, Symbols, kw};
use crate::{Language, MatrixOrder, limits};
use ast::{Decl, Ident};

struct Parser<'a> {
    tokens: &'a [Token],
    pack_matrix: &'a [(u32, MatrixOrder)],
    language: Language,
    is_builtin_type: fn(&str) -> bool,
    /// The token from which on text is missing, so that a syntax error may not be the author's.
    first_gap: usize,
    ends_at_cursor: bool,
    symbols: &'a mut Symbols,
    diagnostics: &'a mut Diagnostics,
    names: names::Names,
    at: usize,
    /// That of the token `at`, unless the first `>` of a `>>` has been taken from it.
    symbol: Symbol,
    recovery: recovery::Recovery,
    depth: u32,
    /// The greatest height of the expressions that the one being parsed holds so far.
    height: u32,
    /// The arguments so far of the calls that are open. A finished list gets just the room it needs.
    open_arguments: Vec<ast::Expr>,
}

/// The parser between two declarations of a file.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub at: usize,
    names: names::Names,
}

/// Goes on from `progress` until a declaration has reached the token `end`. The checker owns the table of
/// built-in types, and lends it as `is_builtin_type`.
pub(crate) fn parse(
    tokens: &Tokens,
    (progress, end): (&mut Progress, usize),
    language: Language,
    is_builtin_type: fn(&str) -> bool,
    symbols: &mut Symbols,
    diagnostics: &mut Diagnostics,
) -> Vec<Decl> {
    if tokens.list.is_empty() {
        return Vec::new();
    }
    let names = std::mem::take(&mut progress.names);
    let mut parser = Parser {
        pack_matrix: &tokens.pack_matrix,
        first_gap: tokens.first_gap.unwrap_or(usize::MAX),
        ends_at_cursor: tokens.ends_at_cursor,
        ..Parser::new(&tokens.list, names, language, is_builtin_type, symbols, diagnostics)
    };
    parser.jump(progress.at);
    let decls = parser.declarations(declarations::Context::File { end });
    *progress = Progress { at: parser.at, names: parser.names };
    decls
}

/// The macros of `tokens` that are one expression, each with it. Its spans mean nothing.
pub(crate) fn parse_macros<'t>(
    tokens: &'t Tokens,
    language: Language,
    is_builtin_type: fn(&str) -> bool,
    symbols: &mut Symbols,
) -> Vec<(&'t MacroValue, ast::Expr)> {
    let (mut parsed, mut diagnostics) = (Vec::new(), Diagnostics::default());
    let mut parser = Parser::new(
        &[Token::END],
        Default::default(),
        language,
        is_builtin_type,
        symbols,
        &mut diagnostics,
    );
    for value in &tokens.macros {
        (parser.tokens, parser.recovery, parser.height) = (&value.tokens, Default::default(), 0);
        *parser.diagnostics = Diagnostics::default();
        parser.jump(0);
        let expr = parser.conditional();
        if parser.is_at_end() && parser.diagnostics.check().is_ok() {
            parsed.push((value, expr));
        }
    }
    parsed
}

impl<'a> Parser<'a> {
    fn new(
        tokens: &'a [Token],
        names: names::Names,
        language: Language,
        is_builtin_type: fn(&str) -> bool,
        symbols: &'a mut Symbols,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            tokens,
            pack_matrix: &[],
            language,
            is_builtin_type,
            first_gap: usize::MAX,
            ends_at_cursor: false,
            names: names.with_room_for(symbols),
            symbols,
            diagnostics,
            at: 0,
            symbol: tokens[0].symbol,
            recovery: recovery::Recovery::default(),
            depth: 0,
            height: 0,
            open_arguments: Vec::new(),
        }
    }
}

/// Whether the token can be the name of something.
#[inline(always)]
fn is_name(token: &Token) -> bool {
    token.is_word() && token.symbol.0 > kw::VOLATILE.0
}

impl Parser<'_> {
    #[inline(always)]
    fn is(&self, symbol: Symbol) -> bool {
        self.symbol.0 == symbol.0
    }

    #[inline(always)]
    fn is_at_end(&self) -> bool {
        self.is(kw::EMPTY)
    }

    /// Fewer than [`END_TOKENS`] tokens ahead.
    #[inline(always)]
    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[self.at + ahead]
    }

    #[inline(always)]
    fn advance(&mut self) {
        if !self.is_at_end() {
            self.at += 1;
            self.symbol = self.tokens[self.at].symbol;
        }
    }

    fn jump(&mut self, at: usize) {
        self.at = at.min(self.tokens.len() - END_TOKENS);
        self.symbol = self.tokens[self.at].symbol;
    }

    #[inline(always)]
    fn eat(&mut self, symbol: Symbol) -> bool {
        let found = self.is(symbol);
        if found {
            self.at += 1;
            self.symbol = self.tokens[self.at].symbol;
        }
        found
    }

    fn expect(&mut self, symbol: Symbol) {
        if !self.eat(symbol) {
            self.missing(symbol);
        }
    }

    #[inline(always)]
    fn here(&self) -> Span {
        Span { first: self.at as u32, last: self.at as u32 }
    }

    /// From the token `start` to the last one taken.
    #[inline(always)]
    fn since(&self, start: usize) -> Span {
        Span { first: start as u32, last: if self.at > start { self.at - 1 } else { start } as u32 }
    }

    /// Takes the token, whatever it is.
    #[inline(always)]
    fn take(&mut self) -> Ident {
        let ident = Ident { name: self.symbol, span: self.here() };
        self.advance();
        ident
    }

    fn ident(&mut self) -> Ident {
        if !is_name(self.peek(0)) {
            self.expected("a name");
        }
        self.take()
    }

    fn extension(&mut self, span: Span, extension: Extension) {
        self.diagnostics.extension(span, extension);
    }

    /// Goes one level deeper; the caller takes it off `depth` again.
    #[inline(always)]
    fn descend(&mut self) {
        self.depth += 1;
        if self.depth > limits::nesting() {
            self.give_up(format!("this is nested deeper than the limit of {}", limits::nesting()));
        }
    }
}
