//! Macro expansion.
//!
//! Invariant: a macro is marked as expanding exactly while its `EndOfMacro` is pending. Tokens of
//! a body remember the expansion; those of an argument keep the place where they were written.

use super::Preprocessor;
use super::define::is_operator;
use super::macros::Macro;
use super::predefined::Computed;
use crate::source::{Extent, Token, TokenKind};
use crate::symbol::kw;

/// The arguments of one call.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    list: Vec<Argument>,
}

/// Ranges of the call's tokens.
#[derive(Clone, Copy)]
struct Argument {
    written: (usize, usize),
    /// Known from the start if the argument names no macro.
    expanded: Option<(usize, usize)>,
}

impl Preprocessor<'_> {
    /// Expands `token` and whatever that leaves pending.
    pub(super) fn expand_into_output(&mut self, mut token: Token) {
        self.charge(1, &token);
        loop {
            if !self.expand(&mut token) && !token.is_end() {
                self.output.push(token);
            }
            let Some(next) = self.next_pending() else { return };
            token = next;
        }
    }

    /// The next token that is no macro call.
    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_unexpanded();
            if !self.expand(&mut token) {
                return token;
            }
        }
    }

    fn next_pending(&mut self) -> Option<Token> {
        while !self.result.failed {
            match self.pending.pop() {
                Some(Token { kind: TokenKind::EndOfMacro, symbol, .. }) => {
                    self.macros.set_expanding(symbol, false);
                }
                other => return other,
            }
        }
        None
    }

    /// The next token, from the file if none is pending. Directives on the way are obeyed.
    pub(super) fn next_unexpanded(&mut self) -> Token {
        if let Some(token) = self.next_pending() {
            return token;
        }
        loop {
            let token = self.next_in_line();
            if !token.is(kw::HASH) || token.flags & Token::STARTS_LINE == 0 {
                return token;
            }
            self.directive(token);
        }
    }

    /// The lexer's next token.
    pub(super) fn next_in_line(&mut self) -> Token {
        let token = self.lexer.next(self.symbols);
        self.charge(1, &token);
        if self.result.failed { Token::END } else { token }
    }

    /// If `token` starts a macro call, reads the call and makes its expansion pending.
    #[inline(always)]
    pub(super) fn expand(&mut self, token: &mut Token) -> bool {
        self.is_live_macro(token) && self.call(token)
    }

    #[inline(always)]
    fn is_live_macro(&mut self, token: &mut Token) -> bool {
        if !token.is_word() || !self.macros.ask(token.symbol) {
            return false;
        }
        if self.macros.is_expanding(token.symbol) {
            token.flags |= Token::INERT;
        }
        token.flags & Token::INERT == 0
    }

    fn call(&mut self, name: &Token) -> bool {
        let definition = self.macros.get(name.symbol);
        let definition = &*definition;
        if let Some(computed) = definition.computed {
            // The others depend on their place, or have effects.
            let is_fixed = matches!(computed, Computed::Number(_));
            return (is_fixed || !self.is_probing) && self.compute(computed, name);
        }
        let (mut call, mut arguments) = (Extent::of(name), Arguments::default());
        if definition.parameters.is_some() {
            if !self.take_open_paren() {
                return false;
            }
            let Some(close) = self.read_arguments(name, definition, &mut arguments) else {
                self.keep_cursor(&arguments.tokens);
                return true;
            };
            if close.expansion == name.expansion && close.offset > name.offset {
                call.end = close.offset + 1;
            }
        }
        self.note_use(name);
        self.sources.expansions.push(call);
        let expansion = self.sources.expansions.len() as u32;
        if definition.substitutes {
            let mut tokens = Vec::with_capacity(definition.body.len() * 2);
            self.substitute(definition, &definition.body, &mut arguments, expansion, &mut tokens);
            self.make_pending(name, &tokens, 0);
        } else {
            self.make_pending(name, &definition.body, expansion);
        }
        true
    }

    /// Of a call that is half typed, keeps the arguments' tokens up to the cursor.
    #[cold]
    fn keep_cursor(&mut self, tokens: &[Token]) {
        if let Some(last) = tokens.iter().position(|it| Some(it.symbol) == self.cursor) {
            let is_start = |it: &Token| it.flags & Token::STARTS_ARGUMENT != 0;
            self.pending.extend(
                tokens[tokens[..=last].iter().rposition(is_start).unwrap_or(0)..=last].iter().rev(),
            );
        }
    }

    /// Puts `tokens` in the place of `name`, in `expansion` unless that is zero.
    fn make_pending(&mut self, name: &Token, tokens: &[Token], expansion: u32) {
        self.charge(tokens.len() + 1, name);
        self.macros.set_expanding(name.symbol, true);
        self.pending.push(Token { kind: TokenKind::EndOfMacro, ..*name });
        let mut index = tokens.len();
        while index > 0 {
            index -= 1;
            let mut token = tokens[index];
            if expansion != 0 {
                token.expansion = expansion;
            }
            if index == 0 {
                token.flags = token.flags & Token::INERT | name.flags;
            }
            self.pending.push(token);
        }
    }

    /// Takes the next token if it is `(`. A directive or the end of the file ends the search.
    pub(super) fn take_open_paren(&mut self) -> bool {
        if let Some(token) = self.next_pending() {
            if !token.is(kw::OPEN_PAREN) {
                self.pending.push(token);
            }
            return token.is(kw::OPEN_PAREN);
        }
        let before = self.lexer;
        let found = self.next_in_line().is(kw::OPEN_PAREN);
        if !found {
            self.lexer = before;
        }
        found
    }

    /// Reads up to the `)`, which it gives.
    fn read_arguments(
        &mut self,
        name: &Token,
        definition: &Macro,
        arguments: &mut Arguments,
    ) -> Option<Token> {
        let expected = definition.parameters.unwrap_or(0);
        let (mut depth, mut start, mut end, mut names_macro) = (0u32, 0, 0, false);
        let close = loop {
            let mut token = self.next_unexpanded();
            let ends_argument = match token.symbol {
                kw::CLOSE_PAREN => depth == 0,
                kw::COMMA => {
                    depth == 0 && !(definition.is_variadic && arguments.list.len() + 1 >= expected)
                }
                kw::EMPTY => {
                    self.pending.push(token);
                    let name_text = self.symbols.text(name.symbol);
                    self.lose_text(
                        name,
                        format!("this call of the macro `{name_text}` has no `)`"),
                    );
                    return None;
                }
                _ => false,
            };
            if ends_argument {
                let expanded = if names_macro { None } else { Some((start, end)) };
                arguments.list.push(Argument { written: (start, end), expanded });
                (start, names_macro) = (end, false);
                if token.is(kw::CLOSE_PAREN) {
                    break token;
                }
                continue;
            }
            depth = depth + token.is(kw::OPEN_PAREN) as u32 - token.is(kw::CLOSE_PAREN) as u32;
            names_macro |= self.is_live_macro(&mut token);
            token.flags &= !(Token::STARTS_LINE | Token::STARTS_ARGUMENT);
            if start == end {
                token.flags |= Token::STARTS_ARGUMENT;
            }
            arguments.tokens.push(token);
            end += 1;
        };
        self.check_argument_count(name, definition, arguments).then_some(close)
    }

    /// Adds the variable arguments if they are left out.
    fn check_argument_count(
        &mut self,
        name: &Token,
        definition: &Macro,
        arguments: &mut Arguments,
    ) -> bool {
        let expected = definition.parameters.unwrap_or(0);
        let is_empty = arguments.tokens.is_empty() && arguments.list.len() == 1;
        let given = if is_empty { expected.min(1) } else { arguments.list.len() };
        if definition.is_variadic && given + 1 == expected {
            arguments.list.push(Argument { written: (0, 0), expanded: Some((0, 0)) });
        } else if given != expected {
            let name_text = self.symbols.text(name.symbol);
            let text = format!("the macro `{name_text}` takes {expected} argument(s), not {given}");
            self.lose_text(name, text);
            return false;
        }
        true
    }

    /// Appends `body` with its parameters replaced, and `#` and `##` applied.
    fn substitute(
        &mut self,
        definition: &Macro,
        body: &[Token],
        arguments: &mut Arguments,
        expansion: u32,
        out: &mut Vec<Token>,
    ) {
        // Where the last operand starts in `out`, and whether `##` follows it.
        let (mut at, mut left, mut pastes) = (0, 0, false);
        while at < body.len() && !self.result.failed {
            let token = Token { expansion, ..body[at] };
            at += 1;
            let start = out.len();
            if let TokenKind::Parameter = token.kind {
                let is_pasted = pastes || at < body.len() && is_operator(&body[at], kw::PASTE);
                let as_written = is_pasted && !self.options.legacy_macro_expansion;
                self.append_argument(&token, as_written, arguments, out);
                // As in GCC, `, ## __VA_ARGS__` drops the comma before nothing, and pastes nothing.
                let is_rest =
                    definition.is_variadic && token.symbol.index() + 1 == arguments.list.len();
                if pastes && is_rest && start > left && out[start - 1].is(kw::COMMA) {
                    out.truncate(if out.len() == start { start - 1 } else { out.len() });
                    pastes = false;
                }
            } else if token.is(kw::PASTE) {
                pastes = true;
                continue;
            } else if token.is(kw::HASH) && definition.parameters.is_some() {
                let (from, to) = arguments.list[body[at].symbol.index()].written;
                out.push(self.stringize(&token, &arguments.tokens[from..to]));
                at += 1;
            } else if token.is(kw::VA_OPT)
                && definition.is_variadic
                && let Some(inner) = optional_part(&body[at..])
            {
                at += inner.len() + 2;
                let (from, to) = self.expand_argument(arguments.list.len() - 1, &token, arguments);
                if from < to {
                    self.substitute(definition, inner, arguments, expansion, out);
                }
            } else {
                out.push(token);
            }
            if !pastes {
                left = start;
            } else if left < start && start < out.len() {
                self.paste(out, start);
            }
            pastes = false;
        }
    }

    fn append_argument(
        &mut self,
        parameter: &Token,
        as_written: bool,
        arguments: &mut Arguments,
        out: &mut Vec<Token>,
    ) {
        let (from, to) = match as_written {
            true => arguments.list[parameter.symbol.index()].written,
            false => self.expand_argument(parameter.symbol.index(), parameter, arguments),
        };
        if from < to {
            self.charge(to - from, parameter);
            let first = arguments.tokens[from];
            out.push(Token { flags: first.flags & Token::INERT | parameter.flags, ..first });
            if from + 1 < to {
                out.extend_from_slice(&arguments.tokens[from + 1..to]);
            }
        }
    }

    /// The range of the argument with its macros expanded, as if nothing came after it.
    fn expand_argument(
        &mut self,
        index: usize,
        at: &Token,
        arguments: &mut Arguments,
    ) -> (usize, usize) {
        let Argument { written: (from, to), expanded } = arguments.list[index];
        if let Some(expanded) = expanded {
            return expanded;
        }
        let start = arguments.tokens.len();
        self.charge(to - from, at);
        if self.descend(&arguments.tokens[from]) {
            self.pending.push(Token { kind: TokenKind::End, symbol: kw::EMPTY, ..*at });
            self.pending.extend(arguments.tokens[from..to].iter().rev());
            loop {
                let token = self.next_expanded();
                if token.is_end() {
                    break;
                }
                arguments.tokens.push(token);
            }
        }
        self.depth -= 1;
        arguments.list[index].expanded = Some((start, arguments.tokens.len()));
        (start, arguments.tokens.len())
    }

    fn stringize(&mut self, hash: &Token, tokens: &[Token]) -> Token {
        let mut text = String::from('"');
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.flags & Token::AFTER_SPACE != 0 {
                text.push(' ');
            }
            let spelling = self.symbols.text(token.symbol);
            let cost = 1 + spelling.len() / 4;
            match token.kind {
                TokenKind::String | TokenKind::Character => text.push_str(&escape(spelling)),
                _ => text.push_str(spelling),
            }
            self.charge(cost, hash);
            if self.result.failed {
                break;
            }
        }
        text.push('"');
        Token { kind: TokenKind::String, symbol: self.symbols.intern(&text), ..*hash }
    }

    /// Joins `out[right]` to the token before it. Two that make no single token stay two, as in
    /// Microsoft's preprocessor, for which much HLSL is written.
    fn paste(&mut self, out: &mut Vec<Token>, right: usize) {
        let left = out[right - 1];
        let text = [self.symbols.text(left.symbol), self.symbols.text(out[right].symbol)].concat();
        let length = text.len();
        match self.tokenize(text, &left)[..] {
            [joined] if self.symbols.text(joined.symbol).len() == length => {
                out[right - 1] = Token { flags: left.flags & !Token::INERT, ..joined };
                out.remove(right);
            }
            _ => out[right].flags &= !Token::AFTER_SPACE,
        }
    }
}

/// `text` as it is written inside a string.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

/// What is in the parentheses that `rest` starts with, after a `__VA_OPT__`.
fn optional_part(rest: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    for (index, token) in rest.iter().enumerate() {
        depth +=
            is_operator(token, kw::OPEN_PAREN) as i32 - is_operator(token, kw::CLOSE_PAREN) as i32;
        if depth <= 0 || token.is_word() && token.is(kw::VA_OPT) {
            return rest.get(1..index).filter(|_| depth == 0);
        }
    }
    None
}
