//! What the preprocessor has seen that leaves no token, for an editor.
//!
//! Invariant: it changes no outcome, and nothing is noted unless that was asked for.

use super::Preprocessor;
use crate::source::Token;
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Notes {
    /// The name of each, and the offset at which its line ends.
    pub definitions: Vec<(Token, u32)>,
    /// The name of a macro, and that in its definition.
    pub uses: Vec<[Token; 2]>,
    /// The name of a macro's parameter, and that in the list.
    pub parameters: Vec<[Token; 2]>,
    /// The name in an `#include`, and the file.
    pub includes: Vec<(Token, usize)>,
    /// The offsets from the end of a directive to the name of the one that ends a dead branch.
    pub skipped: Vec<Range<u32>>,
}

impl Preprocessor<'_> {
    #[inline(always)]
    pub(super) fn note(&mut self, add: impl FnOnce(&mut Notes)) {
        if let Some(notes) = &mut self.result.notes
            && !self.is_probing
        {
            add(notes);
        }
    }

    #[inline(always)]
    pub(super) fn note_use(&mut self, name: &Token) {
        if self.result.notes.is_some() && self.macros.is_defined(name.symbol) {
            let definition = self.macros.get(name.symbol);
            self.note(|notes| {
                notes.uses.extend(definition.computed.is_none().then_some([*name, definition.name]))
            });
        }
    }
}
