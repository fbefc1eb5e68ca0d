//! Splits text into tokens, and skips what is dead.
//!
//! Invariant: the text ends in the terminator, so no loop here checks for the end, and the position
//! never passes its first NUL.

use crate::source::{Token, TokenKind};
use crate::symbol::{Symbol, Symbols, hash_byte, kw};

/// The bytes that continue a word, if they are ASCII.
const IN_WORD: &[bool; 256] = &{
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// The bytes that cannot change where a line ends.
const IS_SKIPPED: &[bool; 256] = &{
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = !matches!(byte, 0 | b'\n' | b'/' | b'"' | b'\'' | b'\\');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Lexer<'t> {
    text: &'t str,
    bytes: &'t [u8],
    at: usize,
    /// The offset of the first byte.
    base: u32,
    /// Those of the next token, so far.
    flags: u8,
    /// Whether the end of the line is an `End` token.
    pub in_directive: bool,
    /// The offset of a `/*` that is never closed.
    pub open_comment: Option<u32>,
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str, base: u32) -> Self {
        let (bytes, flags) = (text.as_bytes(), Token::STARTS_LINE);
        Self { text, bytes, at: 0, base, flags, in_directive: false, open_comment: None }
    }

    pub(super) fn offset(&self) -> u32 {
        self.base + self.at as u32
    }

    /// The number of bytes that have been read.
    pub(super) fn position(&self) -> u32 {
        self.at as u32
    }

    pub(super) fn flags(&self) -> u8 {
        self.flags
    }

    /// Goes to the start of a token that has these flags.
    pub(super) fn seek(&mut self, offset: u32, flags: u8) {
        (self.at, self.flags) = ((offset - self.base) as usize, flags);
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.bytes[self.at] == 0
    }

    #[inline(always)]
    pub(super) fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_blank();
        let start = self.at;
        let (mut kind, mut symbol) = self.scan(symbols);
        if self.bytes[self.at] == b'\\' && self.at > start {
            (kind, symbol) = self.scan_across_splices(start, symbols).unwrap_or((kind, symbol));
        }
        let (length, flags) = (self.at - start, self.flags);
        self.flags = 0;
        let length = if length > 0xFFFF { 0xFFFF } else { length as u16 };
        Token { symbol, offset: self.base + start as u32, expansion: 0, length, kind, flags }
    }

    /// Passes spaces, comments and, outside a directive, line ends.
    #[inline(always)]
    pub(super) fn skip_blank(&mut self) {
        let (bytes, mut at) = (self.bytes, self.at);
        loop {
            match bytes[at] {
                b' ' | b'\t' | 0x0B | 0x0C => {
                    at += 1;
                    while bytes[at] == b' ' {
                        at += 1;
                    }
                }
                b'\n' if !self.in_directive => {
                    at += 1;
                    self.flags |= Token::STARTS_LINE;
                }
                b'/' if bytes[at + 1] == b'/' => at = self.end_of_line(at),
                b'/' if bytes[at + 1] == b'*' => at = self.end_of_comment(at),
                b'\\' if splice(bytes, at) > at => {
                    at = splice(bytes, at);
                    continue;
                }
                0x80.. => match self.character(at) {
                    blank if is_blank(blank) => at += blank.len_utf8(),
                    _ => break,
                },
                _ => break,
            }
            self.flags |= Token::AFTER_SPACE;
        }
        self.at = at;
    }

    #[inline(always)]
    fn scan(&mut self, symbols: &mut Symbols) -> (TokenKind, Symbol) {
        let (bytes, start) = (self.bytes, self.at);
        let symbol = match bytes[start] {
            b'0'..=b'9' => return self.number(symbols),
            first if IN_WORD[first as usize] => {
                let (mut at, mut hash) = (start + 1, first as u64);
                while IN_WORD[bytes[at] as usize] {
                    hash = hash_byte(hash, bytes[at]);
                    at += 1;
                }
                if bytes[at] >= 0x80 {
                    return self.wide_word(symbols);
                }
                self.at = at;
                return (TokenKind::Word, symbols.intern_range(self.text, start, at, hash));
            }
            b'(' => kw::OPEN_PAREN,
            b')' => kw::CLOSE_PAREN,
            b',' => kw::COMMA,
            b';' => kw::SEMICOLON,
            b'[' => kw::OPEN_BRACKET,
            b']' => kw::CLOSE_BRACKET,
            b'{' => kw::OPEN_BRACE,
            b'}' => kw::CLOSE_BRACE,
            0 | b'\n' => return (TokenKind::End, kw::EMPTY),
            _ => return self.operator_or_other(symbols),
        };
        self.at += 1;
        (TokenKind::Punctuator, symbol)
    }

    fn operator_or_other(&mut self, symbols: &mut Symbols) -> (TokenKind, Symbol) {
        let (bytes, at) = (self.bytes, self.at);
        let (symbol, length) = match (bytes[at], bytes[at + 1], bytes[at + 2]) {
            (b'.', b'0'..=b'9', _) => return self.number(symbols),
            (b'.', b'.', b'.') => (kw::ELLIPSIS, 3),
            (b'.', ..) => (kw::DOT, 1),
            (b'=', b'=', _) => (kw::EQ, 2),
            (b'=', ..) => (kw::ASSIGN, 1),
            (b'+', b'+', _) => (kw::INCREMENT, 2),
            (b'+', b'=', _) => (kw::PLUS_ASSIGN, 2),
            (b'+', ..) => (kw::PLUS, 1),
            (b'-', b'-', _) => (kw::DECREMENT, 2),
            (b'-', b'=', _) => (kw::MINUS_ASSIGN, 2),
            (b'-', b'>', _) => (kw::ARROW, 2),
            (b'-', ..) => (kw::MINUS, 1),
            (b'*', b'=', _) => (kw::STAR_ASSIGN, 2),
            (b'*', ..) => (kw::STAR, 1),
            (b'/', b'=', _) => (kw::SLASH_ASSIGN, 2),
            (b'/', ..) => (kw::SLASH, 1),
            (b'%', b'=', _) => (kw::PERCENT_ASSIGN, 2),
            (b'%', ..) => (kw::PERCENT, 1),
            (b'<', b'<', b'=') => (kw::SHL_ASSIGN, 3),
            (b'<', b'<', _) => (kw::SHL, 2),
            (b'<', b'=', _) => (kw::LE, 2),
            (b'<', ..) => (kw::LT, 1),
            (b'>', b'>', b'=') => (kw::SHR_ASSIGN, 3),
            (b'>', b'>', _) => (kw::SHR, 2),
            (b'>', b'=', _) => (kw::GE, 2),
            (b'>', ..) => (kw::GT, 1),
            (b'&', b'&', _) => (kw::AND, 2),
            (b'&', b'=', _) => (kw::AMPERSAND_ASSIGN, 2),
            (b'&', ..) => (kw::AMPERSAND, 1),
            (b'|', b'|', _) => (kw::OR, 2),
            (b'|', b'=', _) => (kw::PIPE_ASSIGN, 2),
            (b'|', ..) => (kw::PIPE, 1),
            (b'^', b'=', _) => (kw::CARET_ASSIGN, 2),
            (b'^', ..) => (kw::CARET, 1),
            (b'!', b'=', _) => (kw::NE, 2),
            (b'!', ..) => (kw::NOT, 1),
            (b':', b':', _) => (kw::SCOPE, 2),
            (b':', ..) => (kw::COLON, 1),
            (b'#', b'#', _) => (kw::PASTE, 2),
            (b'#', ..) => (kw::HASH, 1),
            (b'?', ..) => (kw::QUESTION, 1),
            (b'~', ..) => (kw::TILDE, 1),
            (b'"' | b'\'', ..) => return self.quoted(symbols),
            _ => return self.wide_word(symbols),
        };
        self.at += length;
        (TokenKind::Punctuator, symbol)
    }

    /// C's preprocessing number, but that it stops before a swizzle, as in `0.5.xx` and `1.rrr`.
    fn number(&mut self, symbols: &mut Symbols) -> (TokenKind, Symbol) {
        let (bytes, start) = (self.bytes, self.at);
        let exponent = if bytes[start + 1] | 0x20 == b'x' { b'p' } else { b'e' };
        let (mut at, mut hash) = (start + 1, bytes[start] as u64);
        while match bytes[at] {
            b'.' => !matches!(bytes[at + 1], b'x' | b'r'),
            b'+' | b'-' => bytes[at - 1] | 0x20 == exponent,
            b'#' => bytes[at - 1] == b'.' && self.text[at..].starts_with("#INF"),
            byte => IN_WORD[byte as usize],
        } {
            hash = hash_byte(hash, bytes[at]);
            at += 1;
        }
        self.at = at;
        (TokenKind::Number, symbols.intern_range(self.text, start, at, hash))
    }

    /// A word with letters beyond ASCII, or else one stray character.
    fn wide_word(&mut self, symbols: &mut Symbols) -> (TokenKind, Symbol) {
        let rest = &self.text[self.at..];
        let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(0);
        let (kind, length) = match length {
            0 => (TokenKind::Stray, self.character(self.at).len_utf8()),
            _ => (TokenKind::Word, length),
        };
        self.at += length;
        (kind, symbols.intern(&rest[..length]))
    }

    /// A string or character. One that is not closed makes the rest of its line one stray token.
    fn quoted(&mut self, symbols: &mut Symbols) -> (TokenKind, Symbol) {
        let start = self.at;
        let (end, closed) = self.end_of_quote(start);
        self.at = end;
        let kind = match self.bytes[start] {
            _ if !closed => TokenKind::Stray,
            b'"' => TokenKind::String,
            _ => TokenKind::Character,
        };
        (kind, symbols.intern(&without_splices(&self.text[start..end])))
    }

    /// Scans a token again if a backslash and a line end may lie in the middle of it.
    fn scan_across_splices(
        &mut self,
        start: usize,
        symbols: &mut Symbols,
    ) -> Option<(TokenKind, Symbol)> {
        const LONGEST: usize = 256;
        let (mut joined, mut ends, mut at) = (String::new(), Vec::new(), start);
        while self.bytes[at].is_ascii_graphic() && joined.len() < LONGEST {
            if splice(self.bytes, at) > at {
                at = splice(self.bytes, at);
            } else {
                joined.push(self.bytes[at] as char);
                at += 1;
                ends.push(at);
            }
        }
        joined.push_str(crate::source::TERMINATOR);
        let mut lexer = Lexer::new(&joined, 0);
        let token = lexer.scan(symbols);
        self.at = *ends.get(lexer.at.checked_sub(1)?).filter(|&&end| end > self.at)?;
        Some(token)
    }

    fn character(&self, at: usize) -> char {
        self.text[at..].chars().next().unwrap_or('\0')
    }

    /// The line end that no backslash escapes, or the end of the text.
    fn end_of_line(&self, mut at: usize) -> usize {
        let bytes = self.bytes;
        loop {
            at += self.text[at..].find('\n').unwrap_or(0);
            let mut last = at;
            while last > 1 && matches!(bytes[last - 1], b' ' | b'\t') {
                last -= 1;
            }
            if last == 0 || bytes[last - 1] != b'\\' || bytes[at + 1] == 0 {
                return at;
            }
            // In Shift-JIS, Big5 and GBK a character's second byte may be a backslash's.
            if self.text[..last - 1].ends_with(char::REPLACEMENT_CHARACTER) {
                return at;
            }
            at += 1;
        }
    }

    fn end_of_comment(&mut self, start: usize) -> usize {
        let mut at = start + 2;
        while let Some(slash) = self.text[at..].find('/') {
            at += slash + 1;
            if at > start + 3 && self.bytes[at - 2] == b'*' {
                return at;
            }
        }
        self.open_comment = Some(self.base + start as u32);
        self.text.len() - crate::source::TERMINATOR.len()
    }

    /// Where the string or character at `start` ends, and whether a quote ends it.
    fn end_of_quote(&self, start: usize) -> (usize, bool) {
        let (bytes, mut at) = (self.bytes, start + 1);
        loop {
            match bytes[at] {
                b'\n' => return (at, false),
                b'\\' if splice(bytes, at) > at => at = splice(bytes, at),
                b'\\' if bytes[at + 1] != b'\n' => at += 2,
                byte if byte == bytes[start] => return (at + 1, true),
                _ => at += 1,
            }
        }
    }

    /// Goes to the end of the line without making tokens.
    pub(super) fn skip_line(&mut self) {
        let (bytes, mut at) = (self.bytes, self.at);
        loop {
            while IS_SKIPPED[bytes[at] as usize] {
                at += 1;
            }
            at = match bytes[at] {
                0 | b'\n' => break,
                b'/' if bytes[at + 1] == b'/' => self.end_of_line(at),
                b'/' if bytes[at + 1] == b'*' => self.end_of_comment(at),
                b'"' | b'\'' => self.end_of_quote(at).0,
                b'\\' if splice(bytes, at) > at => splice(bytes, at),
                _ => at + 1,
            };
        }
        self.at = at;
    }

    /// Skips lines until one starts with `#`, and passes that; false at the end of the text.
    pub(super) fn skip_to_directive(&mut self) -> bool {
        self.in_directive = false;
        loop {
            self.skip_line();
            self.skip_blank();
            match self.bytes[self.at] {
                0 => return false,
                b'#' => break,
                _ => {}
            }
        }
        self.at += 1;
        self.in_directive = true;
        true
    }

    /// The rest of the line as it is written.
    pub(super) fn rest_of_line(&mut self) -> String {
        let start = self.at;
        self.skip_line();
        without_splices(self.text[start..self.at].trim())
    }

    /// `"name"` or `<name>` with its delimiters, in which nothing is an escape or a comment.
    pub(super) fn header_name(&mut self) -> Option<(&'t str, Token)> {
        self.skip_blank();
        let (start, offset) = (self.at, self.offset());
        let close = match self.bytes[start] {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let mut at = start + 1;
        while self.bytes[at] != close {
            if self.bytes[at] == b'\n' {
                return None;
            }
            at += 1;
        }
        self.at = at + 1;
        let token = Token { offset, length: (self.at - start) as u16, ..Token::END };
        Some((&self.text[start..self.at], token))
    }
}

/// Spaces that editors and web pages put in, no-break and zero-width ones too.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// If the byte `at` is a backslash that ends a line, the start of the next line; or else `at`.
fn splice(bytes: &[u8], at: usize) -> usize {
    if bytes[at] != b'\\' {
        return at;
    }
    let mut end = at + 1;
    while matches!(bytes[end], b' ' | b'\t') {
        end += 1;
    }
    // The terminator's own line end must stay.
    if bytes[end] == b'\n' && bytes[end + 1] != 0 { end + 1 } else { at }
}

fn without_splices(text: &str) -> String {
    let mut lines = text.split('\n');
    let mut joined = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        joined.truncate(joined.trim_end().trim_end_matches('\\').len());
        joined.push_str(line);
    }
    joined
}
