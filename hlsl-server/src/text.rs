//! The protocol's positions in a text.
//!
//! Invariant: a text ends its lines with `\n` alone, as the compiler reads it, and any position is one in it.

use serde_json::{Value, json};
use std::ops::Range;

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16,
    /// As in the compiler's messages.
    Characters,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Characters => 1,
        }
    }

    pub(crate) fn count(self, text: &str) -> usize {
        if text.is_ascii() { text.len() } else { text.chars().map(|it| self.width(it)).sum() }
    }
}

pub(crate) fn normalized(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
    pub encoding: Encoding,
}

impl<'t> Lines<'t> {
    pub(crate) fn new(text: &'t str, encoding: Encoding) -> Self {
        Self {
            text,
            starts: std::iter::once(0).chain(text.match_indices('\n').map(|it| it.0 + 1)).collect(),
            encoding,
        }
    }

    /// From 0.
    pub(crate) fn line_of(&self, at: usize) -> usize {
        self.starts.partition_point(|&start| start <= at) - 1
    }

    pub(crate) fn column_of(&self, at: usize) -> usize {
        self.encoding.count(&self.text[self.starts[self.line_of(at)]..at])
    }

    pub(crate) fn position(&self, at: usize) -> Value {
        json!({ "line": self.line_of(at), "character": self.column_of(at) })
    }

    pub(crate) fn range(&self, bytes: Range<usize>) -> Value {
        json!({ "start": self.position(bytes.start), "end": self.position(bytes.end) })
    }

    /// Past the end of a line is its end, and inside a character is its start.
    pub(crate) fn offset_of(&self, line: usize, column: usize, encoding: Encoding) -> usize {
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let (line, mut columns) = (self.text[start..].split('\n').next().unwrap_or_default(), 0);
        let passed = line.char_indices().find(|it| {
            columns += encoding.width(it.1);
            columns > column
        });
        start + passed.map_or(line.len(), |it| it.0)
    }

    pub(crate) fn offset(&self, position: &Value) -> Option<usize> {
        let number = |key| usize::try_from(position[key].as_u64()?).ok();
        Some(self.offset_of(number("line")?, number("character")?, self.encoding))
    }

    pub(crate) fn bytes(&self, range: &Value) -> Option<Range<usize>> {
        let (start, end) = (self.offset(&range["start"])?, self.offset(&range["end"])?);
        Some(start.min(end)..start.max(end))
    }
}
