//! Interned names.
//!
//! Invariant: two symbols are equal exactly when their texts are, and symbols are dense, so a
//! vector indexed by symbol serves as a map.

use crate::handle::handles;

handles! {
    /// The spelling of a token: an identifier, a literal or a punctuator.
    Symbol;
}

impl Symbol {
    /// Whether it is one of the known names from `first` to `last`.
    #[inline(always)]
    pub(crate) const fn is_within(self, first: Self, last: Self) -> bool {
        first.0 <= self.0 && self.0 <= last.0
    }
}

/// Declares names that are interned first, so that they can be matched as constants.
macro_rules! known_names {
    ($($constant:ident = $text:literal,)*) => {
        const KNOWN: &[&str] = &[$($text),*];

        pub(crate) mod kw {
            #![allow(dead_code, reason = "some are only reached as part of a range")]
            #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Position { $($constant),* }
            $(pub(crate) const $constant: super::Symbol = super::Symbol(Position::$constant as u32);)*
        }
    };
}

// The parser tests for the groups as ranges.
known_names! {
    EMPTY = "",
    // Punctuators.
    OPEN_PAREN = "(", CLOSE_PAREN = ")", OPEN_BRACKET = "[", CLOSE_BRACKET = "]", OPEN_BRACE = "{",
    CLOSE_BRACE = "}", SEMICOLON = ";", COMMA = ",", DOT = ".", ELLIPSIS = "...", QUESTION = "?",
    COLON = ":", SCOPE = "::", HASH = "#", PASTE = "##", ARROW = "->", TILDE = "~", NOT = "!",
    INCREMENT = "++", DECREMENT = "--", PLUS = "+", MINUS = "-", STAR = "*", SLASH = "/",
    PERCENT = "%", SHL = "<<", SHR = ">>", AMPERSAND = "&", PIPE = "|", CARET = "^", EQ = "==",
    NE = "!=", LT = "<", LE = "<=", GT = ">", GE = ">=", AND = "&&", OR = "||", ASSIGN = "=",
    PLUS_ASSIGN = "+=", MINUS_ASSIGN = "-=", STAR_ASSIGN = "*=", SLASH_ASSIGN = "/=",
    PERCENT_ASSIGN = "%=", SHL_ASSIGN = "<<=", SHR_ASSIGN = ">>=", AMPERSAND_ASSIGN = "&=",
    PIPE_ASSIGN = "|=", CARET_ASSIGN = "^=",
    // Keywords of C++ that HLSL reserves and does not use.
    CATCH = "catch", CHAR = "char", CONST_CAST = "const_cast", DELETE = "delete",
    DYNAMIC_CAST = "dynamic_cast", EXPLICIT = "explicit", FRIEND = "friend", GOTO = "goto",
    LONG = "long", MUTABLE = "mutable", NEW = "new", PRIVATE = "private", PROTECTED = "protected",
    PUBLIC = "public", REINTERPRET_CAST = "reinterpret_cast", SHORT = "short", THROW = "throw",
    TRY = "try", UNION = "union", VIRTUAL = "virtual",
    // Keywords.
    AUTO = "auto", BREAK = "break", CASE = "case", CBUFFER = "cbuffer", CLASS = "class",
    CONTINUE = "continue", DECLTYPE = "decltype", DEFAULT = "default", DISCARD = "discard",
    DO = "do", ELSE = "else", ENUM = "enum", FALSE = "false", FOR = "for", IF = "if",
    NAMESPACE = "namespace", OPERATOR = "operator", PACKOFFSET = "packoffset",
    REGISTER = "register", RETURN = "return", SIZEOF = "sizeof", STATIC_CAST = "static_cast",
    STRUCT = "struct", SWITCH = "switch", TBUFFER = "tbuffer", TEMPLATE = "template", THIS = "this",
    TRUE = "true", TYPENAME = "typename", USING = "using", WHILE = "while",
    C_STATIC_ASSERT = "_Static_assert",
    // Modifiers that are keywords.
    COLUMN_MAJOR = "column_major", CONST = "const", EXTERN = "extern", GROUPSHARED = "groupshared",
    IN = "in", INLINE = "inline", INOUT = "inout", NOINTERPOLATION = "nointerpolation", OUT = "out",
    ROW_MAJOR = "row_major", SIGNED = "signed", STATIC = "static", TYPEDEF = "typedef",
    UNSIGNED = "unsigned", VOLATILE = "volatile",
    // Modifiers that may also be names.
    CENTER = "center", CENTROID = "centroid", EXPORT = "export",
    GLOBALLYCOHERENT = "globallycoherent", INDICES = "indices", LINE = "line", LINEADJ = "lineadj",
    LINEAR = "linear", NOPERSPECTIVE = "noperspective", PAYLOAD = "payload", POINT = "point",
    PRECISE = "precise", PRIMITIVES = "primitives", REORDERCOHERENT = "reordercoherent",
    SAMPLE = "sample", SHARED = "shared", SNORM = "snorm", TRIANGLE = "triangle",
    TRIANGLEADJ = "triangleadj", UNIFORM = "uniform", UNORM = "unorm", VERTICES = "vertices",
    // Words with a meaning in some places.
    DEFINE = "define", DEFINED = "defined", ELIF = "elif", ENDIF = "endif", ERROR = "error",
    IFDEF = "ifdef", IFNDEF = "ifndef", INCLUDE = "include", INT = "int", INTERFACE = "interface",
    PRAGMA = "pragma", READ = "read", SAMPLER_STATE = "sampler_state",
    STATIC_ASSERT = "static_assert", TECHNIQUE = "technique", TECHNIQUE10 = "technique10",
    TECHNIQUE11 = "technique11", UNDEF = "undef", VK = "vk", WARNING = "warning", WRITE = "write",
    VA_ARGS = "__VA_ARGS__", VA_OPT = "__VA_OPT__",
}

/// Folds one more byte into a text's hash, which starts at zero.
#[inline(always)]
pub(crate) const fn hash_byte(hash: u64, byte: u8) -> u64 {
    hash.wrapping_mul(257).wrapping_add(byte as u64)
}

/// Up to this length a hash has not wrapped, so it identifies its text.
const EXACT_LENGTH: u32 = 7;

#[derive(Clone, Copy)]
struct Slot {
    hash: u64,
    length: u32,
    symbol: u32,
}

const FREE: Slot = Slot { hash: 0, length: 0, symbol: u32::MAX };

/// The tables are boxed slices because indexing a `Vec` is a call at opt-level 0.
pub(crate) struct Symbols {
    text: String,
    /// Where each symbol's text starts; it ends where the next one starts.
    starts: Box<[u32]>,
    count: usize,
    /// Open addressing, at most half full.
    table: Box<[Slot]>,
    /// By symbol, its bit in a [`NameFilter`].
    bits: Vec<u32>,
}

/// A set of names that does not depend on their symbols. It may seem to hold a few others.
#[derive(Default)]
pub(crate) struct NameFilter(Box<[u64]>);

impl NameFilter {
    const BITS: usize = 1 << 19;

    fn bit(hash: u64) -> u32 {
        (home(hash) % Self::BITS) as u32
    }

    pub(crate) fn of(names: &[Symbol], symbols: &Symbols) -> Self {
        let (mut words, bits, mut rest) =
            (vec![0; Self::BITS / 64].into_boxed_slice(), &*symbols.bits, names);
        while let [name, later @ ..] = rest {
            let bit = bits[name.index()] as usize;
            words[bit / 64] |= 1 << (bit % 64);
            rest = later;
        }
        Self(words)
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        if self.0.is_empty() {
            self.0 = other.0.clone();
        } else {
            self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
        }
    }

    pub(crate) fn may_hold(&self, name: &str) -> bool {
        let bit = Self::bit(hash_of(name)) as usize;
        self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }
}

impl Default for Symbols {
    fn default() -> Self {
        Self::new()
    }
}

impl Symbols {
    pub(crate) fn new() -> Self {
        let mut symbols = Self {
            text: String::with_capacity(8192),
            starts: vec![0; 513].into(),
            count: 0,
            table: [FREE].repeat(1024).into(),
            bits: Vec::with_capacity(512),
        };
        for name in KNOWN {
            symbols.intern(name);
        }
        symbols
    }

    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        self.intern_range(text, 0, text.len(), hash_of(text))
    }

    /// Interns `text[start..end]`, whose hash the lexer has found on its way.
    #[inline(always)]
    pub(crate) fn intern_range(
        &mut self,
        text: &str,
        start: usize,
        end: usize,
        hash: u64,
    ) -> Symbol {
        let slot = self.slot(text.as_bytes(), start, end, hash);
        match self.table[slot].symbol {
            u32::MAX => self.insert(slot, &text[start..end], hash),
            symbol => Symbol(symbol),
        }
    }

    /// The symbol for `text`, which every text of the program has.
    pub(crate) fn find(&self, text: &str) -> Option<Symbol> {
        match self.table[self.slot(text.as_bytes(), 0, text.len(), hash_of(text))].symbol {
            u32::MAX => None,
            symbol => Some(Symbol(symbol)),
        }
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        &self.text[self.starts[symbol.index()] as usize..self.starts[symbol.index() + 1] as usize]
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    /// The slot that holds `bytes[start..end]`, or the free one where it belongs.
    #[inline]
    fn slot(&self, bytes: &[u8], start: usize, end: usize, hash: u64) -> usize {
        let (length, mask) = ((end - start) as u32, self.table.len() - 1);
        let mut at = home(hash) & mask;
        loop {
            let slot = &self.table[at];
            if slot.symbol == u32::MAX
                || slot.hash == hash
                    && slot.length == length
                    && (length <= EXACT_LENGTH || self.spells(slot.symbol, bytes, start, end))
            {
                return at;
            }
            at = (at + 1) & mask;
        }
    }

    /// Compares all but the last bytes, which equal hashes then imply.
    fn spells(&self, symbol: u32, bytes: &[u8], mut at: usize, end: usize) -> bool {
        let (own, mut own_at) = (self.text.as_bytes(), self.starts[symbol as usize] as usize);
        let end = end - EXACT_LENGTH as usize;
        while at < end && own[own_at] == bytes[at] {
            at += 1;
            own_at += 1;
        }
        at == end
    }

    #[cold]
    fn insert(&mut self, slot: usize, text: &str, hash: u64) -> Symbol {
        let symbol = Symbol::new(self.count);
        self.table[slot] = Slot { hash, length: text.len() as u32, symbol: symbol.0 };
        self.text.push_str(text);
        self.bits.push(NameFilter::bit(hash));
        self.count += 1;
        self.starts[self.count] = self.text.len() as u32;
        if self.count * 2 == self.table.len() {
            self.grow();
        }
        symbol
    }

    fn grow(&mut self) {
        let size = self.table.len() * 4;
        let old = std::mem::replace(&mut self.table, [FREE].repeat(size).into());
        let mut index = 0;
        while index < old.len() {
            if old[index].symbol != u32::MAX {
                let mut at = home(old[index].hash) & (size - 1);
                while self.table[at].symbol != u32::MAX {
                    at = (at + 1) & (size - 1);
                }
                self.table[at] = old[index];
            }
            index += 1;
        }
        let mut starts = vec![0; size / 2 + 1];
        starts[..self.starts.len()].copy_from_slice(&self.starts);
        self.starts = starts.into();
    }
}

#[inline(always)]
fn home(hash: u64) -> usize {
    (hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 36) as usize
}

fn hash_of(text: &str) -> u64 {
    let (bytes, mut hash, mut at) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        hash = hash_byte(hash, bytes[at]);
        at += 1;
    }
    hash
}
