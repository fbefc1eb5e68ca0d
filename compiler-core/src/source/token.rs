//! Tokens, and runs of them.
//!
//! Invariant: a token's symbol is its spelling, so a punctuator or keyword is known by it alone.

use crate::symbol::{Symbol, kw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    String,
    Character,
    Punctuator,
    /// A character that starts no token, or a quote that is not closed.
    Stray,
    /// The end of a directive, a macro argument, a file or the program.
    End,
    /// In a macro's body: the parameter whose index is the symbol.
    Parameter,
    /// Inside the preprocessor: the end of the expansion of the macro that the symbol names.
    EndOfMacro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub symbol: Symbol,
    /// Where it was spelled. Each inclusion of a file has a range of offsets to itself.
    pub offset: u32,
    /// The macro expansion whose body held it, counted from 1, or 0.
    pub expansion: u32,
    /// Its bytes in the source, as far as they fit.
    pub length: u16,
    pub kind: TokenKind,
    pub flags: u8,
}

impl Token {
    pub(crate) const AFTER_SPACE: u8 = 1;
    pub(crate) const STARTS_LINE: u8 = 2;
    /// It named a macro inside that macro's own expansion, and so is never expanded.
    pub(crate) const INERT: u8 = 4;
    /// Of a macro's call.
    pub(crate) const STARTS_ARGUMENT: u8 = 8;

    pub(crate) const END: Self = Self {
        symbol: kw::EMPTY,
        offset: 0,
        expansion: 0,
        length: 0,
        kind: TokenKind::End,
        flags: 0,
    };

    #[inline(always)]
    pub(crate) const fn is(&self, symbol: Symbol) -> bool {
        self.symbol.0 == symbol.0
    }

    #[inline(always)]
    pub(crate) const fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Word)
    }

    /// The same, `distance` further on. That wraps, so it can also be further back.
    #[inline(always)]
    pub(crate) const fn moved(&self, distance: u32) -> Self {
        Self { offset: self.offset.wrapping_add(distance), ..*self }
    }

    #[inline(always)]
    pub(crate) const fn is_end(&self) -> bool {
        matches!(self.kind, TokenKind::End)
    }
}

/// A run of tokens, both ends included. [`Sources`](super::Sources) knows each token's file, offset
/// and macro expansion. The preprocessor's output is numbered in order, so spans compare as they
/// were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    /// For what has no place in the source.
    pub(crate) const NONE: Self = Self { first: u32::MAX, last: u32::MAX };

    #[inline(always)]
    pub(crate) fn to(self, end: Self) -> Self {
        Self { first: self.first, last: end.last }
    }
}
