//! The C preprocessor: files in, tokens out.
//!
//! Invariant: every token that is read or made is charged to one budget, so any input ends. After
//! a fatal error there are no more tokens.

mod condition;
mod define;
mod directive;
mod expand;
mod headers;
mod include;
mod lexer;
mod libraries;
pub(crate) mod literal;
mod macros;
mod memo;
mod notes;
mod pragma;
mod predefined;
mod print;
mod stretch;
mod values;

pub(crate) use condition::precedence;
pub(crate) use headers::HEAP_HEADER;
pub(crate) use memo::Memo;
pub(crate) use predefined::DEFINES;
pub(crate) use print::print;
pub(crate) use values::MacroValue;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Extent, Files, Sources, Span, Token, TokenKind};
use crate::symbol::{Symbol, Symbols, kw};
use crate::{MatrixOrder, Options, Stage, limits};
use lexer::Lexer;
use std::path::Path;
use std::sync::Arc;

/// How many `End` tokens follow the last real one, so that the parser can look ahead freely.
pub(crate) const END_TOKENS: usize = 4;

/// The preprocessor's output. A position is a number of tokens.
#[derive(Default)]
pub(crate) struct Tokens {
    pub list: Arc<Vec<Token>>,
    /// What `#pragma pack_matrix` says from each position on.
    pub pack_matrix: Vec<(u32, MatrixOrder)>,
    /// The pragmas that must stay in preprocessed text.
    pragmas: Vec<(u32, String)>,
    /// Whether `__SHADER_TARGET_STAGE` was expanded.
    pub depends_on_stage: bool,
    /// Where text is first missing, such as that of a file. What that causes further on is not reported.
    pub first_gap: Option<usize>,
    /// Whether a fatal error cut the tokens short.
    pub failed: bool,
    /// The macros that may stand for numbers, if the options ask for them.
    pub macros: Vec<MacroValue>,
    pub notes: Option<Box<notes::Notes>>,
    /// Whether those after the cursor have been dropped.
    pub ends_at_cursor: bool,
    /// With a memo, the names that were looked up as macros.
    pub asked: Vec<Symbol>,
}

/// What a file is read for.
pub(crate) struct Reading<'a> {
    pub stage: Option<Stage>,
    pub takes_notes: bool,
    /// The name that stands where the user is typing.
    pub cursor: Option<Symbol>,
    /// It must always come with the same symbols, and never with notes or a cursor.
    pub memo: Option<&'a mut Memo>,
}

impl Tokens {
    /// Drops all after the token at `last`.
    pub(crate) fn cut(&mut self, last: usize) {
        let end = Token { kind: TokenKind::End, symbol: kw::EMPTY, ..self.list[last] };
        (self.list, self.ends_at_cursor) =
            (Arc::new([&self.list[..=last], &[end; END_TOKENS]].concat()), true);
    }
}

struct Preprocessor<'a> {
    options: &'a Options,
    stage: Option<Stage>,
    cursor: Option<Symbol>,
    files: &'a dyn Files,
    sources: &'a mut Sources,
    symbols: &'a mut Symbols,
    diagnostics: &'a mut Diagnostics,
    /// That of the innermost open file.
    lexer: Lexer<'a>,
    includes: include::Includes<'a>,
    conditionals: Vec<directive::Conditional>,
    macros: macros::Macros,
    memo: Option<&'a mut Memo>,
    stretch: Option<memo::Reading>,
    /// Tokens to read before the file's, the next one last.
    pending: Vec<Token>,
    /// Macro arguments and conditions that are being worked on, one inside the other.
    depth: u32,
    /// The tokens that may still be read or made.
    budget: usize,
    /// What is left of [`limits::PASSING_TOKENS`].
    passing: usize,
    errors: usize,
    /// Whether macros are expanded only to learn their values.
    is_probing: bool,
    output: Vec<Token>,
    result: Tokens,
}

pub(crate) fn preprocess(
    path: &Path,
    options: &Options,
    Reading { stage, takes_notes, cursor, memo }: Reading,
    files: &dyn Files,
    sources: &mut Sources,
    symbols: &mut Symbols,
    diagnostics: &mut Diagnostics,
) -> Tokens {
    let texts = include::TextArena::default();
    let mut preprocessor = Preprocessor {
        options,
        stage,
        cursor,
        files,
        sources,
        symbols,
        diagnostics,
        lexer: Lexer::new(crate::source::TERMINATOR, 0),
        includes: include::Includes::new(&texts),
        conditionals: Vec::new(),
        macros: macros::Macros::default(),
        memo,
        stretch: None,
        pending: Vec::new(),
        depth: 0,
        budget: limits::TOKENS,
        passing: limits::PASSING_TOKENS,
        errors: 0,
        is_probing: false,
        // Pages that stay empty cost nothing, and growing would copy them all.
        output: Vec::with_capacity(1 << 17),
        result: Tokens { notes: takes_notes.then(Box::default), ..Tokens::default() },
    };
    preprocessor.enter_main_file(path);
    preprocessor.predefine();
    preprocessor.run();
    if options.describes_macros && !preprocessor.result.failed {
        preprocessor.result.macros = preprocessor.macro_values();
    }
    let Preprocessor { mut output, mut result, macros, .. } = preprocessor;
    result.asked = macros.asked;
    // The end of the program is shown at its last token.
    let last = output.last().copied().unwrap_or(Token::END);
    if !sources.files.is_empty() {
        output.extend([Token { kind: TokenKind::End, symbol: kw::EMPTY, ..last }; END_TOKENS]);
    }
    result.list = Arc::new(output);
    sources.tokens = result.list.clone();
    result
}

impl Preprocessor<'_> {
    fn run(&mut self) {
        while !self.result.failed {
            let token = self.copy_plain_tokens();
            if token.is_word() {
                self.expand_on_loan(token);
            } else if token.is(kw::HASH) && self.is_at_boundary() {
                self.end_stretch(&token);
                self.directive(token);
                self.begin_stretch();
            } else if token.is(kw::HASH) {
                self.directive(token);
            } else if !token.is_end() {
                self.charge(usize::MAX, &token);
            } else {
                self.end_stretch(&token);
                if !self.leave_file() {
                    return;
                }
                self.begin_stretch();
            }
        }
    }

    /// Gives the tokens that a macro call has made and dropped back to the budget.
    fn expand_on_loan(&mut self, token: Token) {
        let held = |it: &Self| it.output.len() + it.sources.expansions.len();
        let before = self.budget + held(self);
        self.expand_into_output(token);
        let dropped = before.saturating_sub(self.budget + held(self)).min(self.passing);
        (self.budget, self.passing) = (self.budget + dropped, self.passing - dropped);
    }

    /// The hot loop. Gives the first token that names a macro, starts a directive, ends the file
    /// or is past the budget.
    fn copy_plain_tokens(&mut self) -> Token {
        loop {
            let token = self.lexer.next(self.symbols);
            let is_plain = match token.kind {
                TokenKind::Word => !self.macros.is_defined(token.symbol),
                TokenKind::End => false,
                _ => !token.is(kw::HASH) || token.flags & Token::STARTS_LINE == 0,
            };
            if !is_plain || self.budget == 0 {
                return token;
            }
            self.budget -= 1;
            self.output.push(token);
        }
    }

    /// Takes `tokens` from the budget.
    #[inline(always)]
    fn charge(&mut self, tokens: usize, at: &Token) {
        if tokens <= self.budget {
            self.budget -= tokens;
        } else {
            self.exceed_budget(at);
        }
    }

    fn exceed_budget(&mut self, at: &Token) {
        let limit = if self.passing == 0 { limits::PASSING_TOKENS } else { limits::TOKENS };
        self.fatal(at, format!("includes and macros make more than the limit of {limit} tokens"));
    }

    /// Goes one level deeper, unless that passes the limit.
    fn descend(&mut self, at: &Token) -> bool {
        self.depth += 1;
        if self.depth > limits::nesting() {
            self.fatal(
                at,
                format!("this is nested deeper than the limit of {}", limits::nesting()),
            );
        }
        !self.result.failed
    }

    fn span(&mut self, token: &Token) -> Span {
        self.spoil_stretch();
        self.sources.span_aside(Extent::of(token), self.output.len())
    }

    fn report(&mut self, error: Diagnostic) {
        if !self.result.failed {
            self.diagnostics.report(error);
            self.errors += 1;
            self.result.failed = self.errors >= limits::ERRORS;
        }
    }

    #[cold]
    fn error(&mut self, at: &Token, text: impl Into<String>) {
        if self.result.first_gap.is_none() {
            let span = self.span(at);
            self.report(Diagnostic::error(span, text));
        }
    }

    /// Reports that text is missing here, and goes on without it.
    #[cold]
    fn gap(&mut self, error: Diagnostic) {
        self.report(error);
        self.result.first_gap.get_or_insert(self.output.len());
    }

    #[cold]
    fn gap_at(&mut self, at: &Token, text: String) {
        let span = self.span(at);
        self.gap(Diagnostic::error(span, text));
    }

    /// As [`Self::gap_at`], for a fault that an earlier gap may have caused.
    #[cold]
    fn lose_text(&mut self, at: &Token, text: String) {
        if self.result.first_gap.is_none() {
            self.gap_at(at, text);
        }
    }

    #[cold]
    fn fatal(&mut self, at: &Token, text: String) {
        let span = self.span(at);
        self.report(Diagnostic::error(span, text));
        self.result.failed = true;
    }

    #[cold]
    fn warn(&mut self, name: &'static str, at: &Token, text: String) {
        let span = self.span(at);
        self.diagnostics.warn(Diagnostic::warning(name, span, text));
    }

    /// The tokens as text, with one space wherever there was any.
    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.flags & Token::AFTER_SPACE != 0 && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.symbols.text(token.symbol));
        }
        text
    }

    /// The tokens of one line of `text`, all placed at `at`.
    fn tokenize(&mut self, mut text: String, at: &Token) -> Vec<Token> {
        self.charge(text.len() / 4, at);
        text.push_str(crate::source::TERMINATOR);
        let (mut lexer, mut tokens) = (Lexer::new(&text, 0), Vec::new());
        loop {
            let Token { kind, symbol, flags, .. } = lexer.next(self.symbols);
            if kind == TokenKind::End {
                return tokens;
            }
            tokens.push(Token { kind, symbol, flags: flags & Token::AFTER_SPACE, ..*at });
        }
    }
}
