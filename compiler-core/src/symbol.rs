//! Interned names.
//!
//! Invariant: two symbols are equal exactly when their texts are, and symbols are dense, so a
//! vector indexed by symbol serves as a map.

use crate::handle::handles;
use crate::hash::mix;

handles! {
    /// An identifier, or the spelling of a literal.
    Symbol;
}

/// Declares names that are interned first, so that they can be matched as constants.
macro_rules! known_names {
    ($($constant:ident = $text:literal,)*) => {
        const KNOWN: &[&str] = &[$($text),*];

        pub(crate) mod kw {
            #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Position { $($constant),* }
            $(pub(crate) const $constant: super::Symbol = super::Symbol(Position::$constant as u32);)*
        }
    };
}

known_names! {
    EMPTY = "",
    THIS = "this",
    VK = "vk",
}

pub(crate) struct Symbols {
    text: String,
    /// Where each symbol's text ends; it starts where the one before ends.
    ends: Vec<u32>,
    /// Open addressing: a symbol's index plus one, or zero.
    table: Vec<u32>,
}

impl Symbols {
    pub(crate) fn new() -> Self {
        let mut symbols =
            Self { text: String::with_capacity(8192), ends: Vec::new(), table: vec![0; 2048] };
        for name in KNOWN {
            symbols.intern(name);
        }
        symbols
    }

    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        let slot = self.slot(text);
        if self.table[slot] != 0 {
            return Symbol(self.table[slot] - 1);
        }
        self.text.push_str(text);
        self.ends.push(self.text.len() as u32);
        self.table[slot] = self.ends.len() as u32;
        if self.ends.len() * 2 > self.table.len() {
            self.grow();
        }
        Symbol::new(self.ends.len() - 1)
    }

    /// The symbol for `text`, if the program ever spells it.
    pub(crate) fn find(&self, text: &str) -> Option<Symbol> {
        self.table[self.slot(text)].checked_sub(1).map(Symbol)
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        let start = if symbol.0 == 0 { 0 } else { self.ends[symbol.index() - 1] };
        &self.text[start as usize..self.ends[symbol.index()] as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The slot that holds `text`, or the free one where it belongs.
    fn slot(&self, text: &str) -> usize {
        let (bytes, mut hash, mut at) = (text.as_bytes(), 0, 0);
        while at < bytes.len() {
            hash = mix(hash, bytes[at] as u64);
            at += 1;
        }
        let mask = self.table.len() - 1;
        let mut slot = (hash >> 32) as usize & mask;
        while self.table[slot] != 0 && self.text(Symbol(self.table[slot] - 1)) != text {
            slot = (slot + 1) & mask;
        }
        slot
    }

    fn grow(&mut self) {
        self.table = vec![0; self.table.len() * 4];
        for index in 0..self.ends.len() {
            let slot = self.slot(self.text(Symbol::new(index)));
            self.table[slot] = index as u32 + 1;
        }
    }
}
