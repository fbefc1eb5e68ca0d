//! Directives, and the branches that conditions choose.
//!
//! Invariant: a dead branch is never split into tokens, so it may hold any language.

use super::{Preprocessor, literal};
use crate::source::{Token, TokenKind};
use crate::symbol::{Symbol, kw};

/// An `#if` whose `#endif` has not come yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Conditional {
    pub start: Token,
    was_taken: bool,
    has_else: bool,
    /// The macro of an `#ifndef` that opens its file and has had no other branch.
    guard: Option<Symbol>,
}

impl Conditional {
    pub(super) fn moved(&self, distance: u32) -> Self {
        Self { start: self.start.moved(distance), ..*self }
    }
}

impl Preprocessor<'_> {
    /// Obeys the directive that starts with `hash`, and leaves the lexer at a line's end.
    pub(super) fn directive(&mut self, hash: Token) {
        self.lexer.in_directive = true;
        let name = self.next_in_line();
        if !super::memo::is_plain_directive(name.symbol) {
            self.spoil_stretch();
        }
        match name.symbol {
            kw::DEFINE => self.define(),
            kw::UNDEF => {
                if let Some(name) = self.macro_name() {
                    self.note_use(&name);
                    self.macros.undefine(name.symbol);
                }
            }
            kw::IF | kw::IFDEF | kw::IFNDEF => self.open_conditional(&hash, name),
            kw::ELIF | kw::ELSE | kw::ENDIF => {
                if !self.next_branch(&name) {
                    self.skip_dead_branches();
                }
            }
            kw::INCLUDE => return self.include(&hash),
            kw::PRAGMA => {
                let mut tokens = vec![self.next_in_line()];
                while tokens.last().is_some_and(|token| !token.is_end()) {
                    tokens.push(self.next_in_line());
                }
                self.pragma(&tokens[..tokens.len() - 1]);
            }
            kw::LINE => {
                let number = self.next_expanded();
                self.renumber(&number);
            }
            kw::ERROR => {
                let text = format!("#error {}", self.lexer.rest_of_line());
                self.lose_text(&name, text);
            }
            kw::WARNING => {
                let text = self.lexer.rest_of_line();
                self.warn("#warnings", &name, text);
            }
            kw::EMPTY => {}
            _ if name.kind == TokenKind::Number => self.renumber(&name),
            _ => {
                let known =
                    "define elif else endif error if ifdef ifndef include line pragma undef";
                let (span, name) = (self.span(&name), self.symbols.text(name.symbol));
                let error = super::Diagnostic::error(span, format!("`#{name}` is not a directive"));
                self.report(error.suggest(name, &mut known.split(' ')));
            }
        }
        self.finish_directive();
    }

    pub(super) fn finish_directive(&mut self) {
        while !self.pending.is_empty() && !self.result.failed {
            self.next_unexpanded();
        }
        self.lexer.skip_line();
        self.lexer.in_directive = false;
    }

    fn open_conditional(&mut self, hash: &Token, start: Token) {
        let is_first = self.includes.is_first_token(hash);
        let mut guard = None;
        let was_taken = if start.is(kw::IF) {
            guard = if is_first { self.negated_macro() } else { None };
            self.condition()
        } else if let Some(name) = self.macro_name() {
            self.note_use(&name);
            guard = (is_first && start.is(kw::IFNDEF)).then_some(name.symbol);
            if guard.is_some() && self.macros.is_defined(name.symbol) {
                self.spoil_stretch();
                self.check_guard(&name);
            }
            self.macros.ask(name.symbol) == start.is(kw::IFDEF)
        } else {
            false
        };
        self.conditionals.push(Conditional { start, was_taken, has_else: false, guard });
        if !was_taken {
            self.skip_dead_branches();
        }
    }

    /// The macro, if the rest of the line is `!defined(NAME)`.
    fn negated_macro(&mut self) -> Option<Symbol> {
        let mut lexer = self.lexer;
        match [(); 6].map(|()| lexer.next(self.symbols).symbol) {
            [kw::NOT, kw::DEFINED, kw::OPEN_PAREN, name, kw::CLOSE_PAREN, kw::EMPTY]
            | [kw::NOT, kw::DEFINED, name, kw::EMPTY, ..] => Some(name),
            _ => None,
        }
    }

    /// Obeys `#elif`, `#else` or `#endif`, and tells whether the lines after it are live.
    fn next_branch(&mut self, name: &Token) -> bool {
        let is_open = self.conditionals.len() > self.includes.outer_conditionals();
        let Some(mut conditional) = self.conditionals.pop_if(|_| is_open) else {
            self.error(name, format!("this `#{}` has no `#if`", self.symbols.text(name.symbol)));
            return true;
        };
        if name.is(kw::ENDIF) {
            if let Some(guard) = conditional.guard {
                let mut rest = self.lexer;
                rest.skip_line();
                rest.in_directive = false;
                rest.skip_blank();
                if rest.is_at_end() {
                    self.includes.set_guard(guard);
                    self.stretch.iter_mut().for_each(|it| it.start.guard = Some(guard));
                }
            }
            return true;
        }
        if conditional.has_else {
            self.error(
                name,
                format!("`#{}` cannot follow `#else`", self.symbols.text(name.symbol)),
            );
        }
        let is_live = !conditional.was_taken && (name.is(kw::ELSE) || self.condition());
        conditional.was_taken |= is_live;
        conditional.has_else |= name.is(kw::ELSE);
        conditional.guard = None;
        self.conditionals.push(conditional);
        is_live
    }

    fn skip_dead_branches(&mut self) {
        let (mut depth, mut start) = (0u32, self.lexer.offset());
        while self.lexer.skip_to_directive() {
            let name = self.next_in_line();
            if depth == 0 && matches!(name.symbol, kw::ELIF | kw::ELSE | kw::ENDIF) {
                self.note(|notes| notes.skipped.push(start..name.offset));
                start = name.offset;
            }
            match name.symbol {
                kw::IF | kw::IFDEF | kw::IFNDEF => depth += 1,
                kw::ENDIF if depth > 0 => depth -= 1,
                kw::ELIF | kw::ELSE | kw::ENDIF if depth == 0 && self.next_branch(&name) => return,
                _ => {}
            }
        }
    }

    /// `#line 12 "file"`, from its number on.
    fn renumber(&mut self, number: &Token) {
        let Ok(line) = self.symbols.text(number.symbol).parse() else {
            return self.error(number, "expected a line number");
        };
        let file = self.next_expanded();
        let path = match file.kind {
            TokenKind::String => {
                // Tools on Windows write paths both with and without escapes.
                let quoted = self.symbols.text(file.symbol);
                let escaped = quoted.contains("\\\\") || quoted.contains("\\\"");
                Some(if escaped {
                    literal::unquote(quoted)
                } else {
                    quoted.trim_matches('"').into()
                })
            }
            TokenKind::End => None,
            _ => return self.error(&file, "expected a file name in quotes"),
        };
        self.lexer.skip_line();
        self.sources.renumber(self.lexer.offset(), line, path.map(Into::into));
    }
}
