//! The stretches that earlier compilations have read.
//!
//! Invariant: a stretch lies in one file and touches only macros, conditionals and the output. So it ends
//! before any other directive, and is not kept if it has said something or asked where it is.

use super::Preprocessor;
use super::stretch::{Start, Stretch};
use crate::hash::HashMap;
use crate::source::{File, Token, decode};
use crate::symbol::{Symbol, kw};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

/// Nothing more is kept beyond it, even within one compilation.
const MOST_BYTES: usize = 64 << 20;
/// Of one stretch, under different macros.
const MOST_VARIANTS: usize = 16;
/// Fewer bytes are read as quickly as they are replayed.
const SHORTEST: u32 = 128;
/// Those that are open at either end of a stretch are copied.
const MOST_CONDITIONALS: usize = 64;

/// A file, and the number by which its stretches are kept.
pub(super) type Decoded = (Arc<File>, Option<u32>);

struct Text {
    bytes: Vec<u8>,
    file: Arc<File>,
    number: u32,
}

#[derive(Default)]
pub(crate) struct Memo {
    /// The last one at each path.
    texts: HashMap<OsString, Text>,
    text_count: u32,
    /// By the number of a text, and a byte of it.
    stretches: HashMap<(u32, u32), Vec<Arc<Stretch>>>,
    bytes: usize,
}

impl Memo {
    /// Only a file that has been seen before gets its number. Most others will never be seen again.
    pub(super) fn decoded(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
        is_real: bool,
    ) -> Result<Decoded, String> {
        let is_same = |known: &&Text| known.bytes == bytes && known.file.is_real == is_real;
        if let Some(known) = self.texts.get(path.as_os_str()).filter(is_same) {
            return Ok((known.file.clone(), Some(known.number)));
        }
        let file = File::new(path.into(), decode(bytes.clone())?, is_real);
        self.text_count += 1;
        self.bytes += 2 * bytes.len();
        self.texts.insert(path.into(), Text { bytes, file: file.clone(), number: self.text_count });
        Ok((file, None))
    }

    /// Between compilations.
    pub(crate) fn trim(&mut self, most_bytes: usize) {
        if self.bytes > most_bytes.min(MOST_BYTES) {
            *self = Self::default();
        }
    }

    #[cfg(test)]
    pub(crate) fn stretch_count(&self) -> usize {
        self.stretches.values().map(Vec::len).sum()
    }

    fn has_room(&self, key: (u32, u32)) -> bool {
        self.bytes <= MOST_BYTES
            && self.stretches.get(&key).is_none_or(|it| it.len() < MOST_VARIANTS)
    }
}

/// The stretch that is being read.
pub(super) struct Reading {
    pub start: Start,
    /// Where it is to be kept, if it is.
    key: Option<(u32, u32)>,
}

/// Whether the directive of this name can be part of a stretch.
pub(super) fn is_plain_directive(name: Symbol) -> bool {
    use kw::*;
    matches!(name, DEFINE | UNDEF | IF | IFDEF | IFNDEF | ELIF | ELSE | ENDIF)
}

impl Preprocessor<'_> {
    /// Replays the stretch that starts here, or else begins to watch it.
    pub(super) fn begin_stretch(&mut self) {
        let Some(memo) = &self.memo else { return };
        self.macros.begin_stretch();
        let place = (self.lexer.offset(), self.lexer.flags());
        // After a gap errors are silent.
        let text = self.includes.text_number().filter(|_| self.result.first_gap.is_none());
        let key = text.filter(|_| self.is_shallow()).map(|text| (text, self.lexer.position()));
        let start = Start {
            place,
            output: self.output.len(),
            expansions: self.sources.expansions.len(),
            budget: self.budget,
            passing: self.passing,
            conditionals: key.map_or_else(Vec::new, |_| self.conditionals_from(place.0)),
            guard: None,
        };
        let variants = key.and_then(|key| memo.stretches.get(&key)).map_or(&[][..], |it| it);
        match variants.iter().rfind(|it| self.would_give(it, &start)).cloned() {
            Some(stretch) => self.replay(&stretch, place.0),
            None => {
                self.stretch = Some(Reading { start, key: key.filter(|&it| memo.has_room(it)) })
            }
        }
    }

    /// `next` is the first token that is not part of it.
    pub(super) fn end_stretch(&mut self, next: &Token) {
        let Some(Reading { start, key }) = self.stretch.take() else { return };
        self.macros.ask_for_words(&self.output[start.output..]);
        if let Some(key) = key
            && let length @ SHORTEST.. = next.offset - start.place.0
            // Comparing the macros must not take longer than reading the text.
            && self.macros.found_tokens() <= length as usize + (start.budget - self.budget)
            && self.is_shallow()
            && self.lexer.open_comment.is_none()
            && !self.result.failed
        {
            let stretch = self.record(start, next);
            if let Some(memo) = &mut self.memo {
                memo.bytes += stretch.bytes();
                memo.stretches.entry(key).or_default().push(stretch.into());
            }
        }
    }

    fn is_shallow(&self) -> bool {
        self.conditionals.len() - self.includes.outer_conditionals() <= MOST_CONDITIONALS
    }

    /// Whether the directive whose `#` has just been read cannot be part of a stretch.
    pub(super) fn is_at_boundary(&mut self) -> bool {
        self.memo.is_some() && {
            let mut lexer = self.lexer;
            lexer.in_directive = true;
            !is_plain_directive(lexer.next(self.symbols).symbol)
        }
    }

    /// For what a replay would not do.
    pub(super) fn spoil_stretch(&mut self) {
        if let Some(stretch) = &mut self.stretch {
            stretch.key = None;
        }
    }
}
