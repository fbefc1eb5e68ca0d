//! Source text and places in it.
//!
//! Invariant: every offset in a token lies in exactly one inclusion of one file.

mod comment;
mod decode;
mod files;
mod token;

#[cfg(feature = "editor")]
pub(crate) use comment::comment_around;
pub(crate) use decode::{TERMINATOR, decode};
pub(crate) use files::without_dots;
pub use files::{DiskFiles, Files};
pub(crate) use token::{Span, Token, TokenKind};

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Spans from here on are of tokens that are not in the preprocessor's output.
const ASIDE: u32 = 1 << 31;
/// Further into a line, a column counts bytes, so that finding one takes bounded time.
const WIDEST_COUNTED: usize = 1 << 14;

pub(crate) struct File {
    pub path: PathBuf,
    /// Decoded, and ending in [`TERMINATOR`].
    pub terminated: String,
    /// Whether it came from [`Files`], and not from inside the compiler.
    pub is_real: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    /// Of text that [`decode`] has made.
    pub(crate) fn new(path: PathBuf, text: String, is_real: bool) -> Arc<Self> {
        Arc::new(Self { path, terminated: text, is_real, line_starts: OnceLock::new() })
    }

    pub(crate) fn text(&self) -> &str {
        &self.terminated[..self.terminated.len() - TERMINATOR.len()]
    }

    /// The line that holds the byte `at`, from 0, and where it starts.
    pub(crate) fn line_of(&self, at: usize) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = self.text().match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= at) - 1;
        (line as u32, starts[line] as usize)
    }
}

struct Inclusion {
    start: u32,
    file: usize,
    /// The offset of the `#include`.
    included_at: Option<u32>,
    renumberings: Vec<Renumbering>,
}

/// What a `#line` says.
struct Renumbering {
    /// The first line that it applies to, from 0, and the number that this line gets.
    from: u32,
    number: u32,
    path: PathBuf,
}

/// A range of offsets, and the macro expansion whose body holds them, as in a [`Token`].
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub start: u32,
    pub end: u32,
    pub expansion: u32,
}

impl Extent {
    pub(crate) fn of(token: &Token) -> Self {
        let end = token.offset + token.length as u32;
        Self { start: token.offset, end, expansion: token.expansion }
    }
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// The file.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

/// Bytes of a file, and where the user takes them to be after any `#line`.
pub(crate) struct Place<'s> {
    pub file: &'s File,
    pub bytes: Range<usize>,
    pub path: &'s Path,
    pub line: u32,
    pub column: u32,
}

impl Place<'_> {
    pub(crate) fn location(&self) -> Location {
        Location { file: self.path.into(), line: self.line, column: self.column }
    }
}

/// The files of one compilation, and the place of every token.
#[derive(Default)]
pub(crate) struct Sources {
    pub files: Vec<Arc<File>>,
    /// The preprocessor's output, which spans count.
    pub tokens: Arc<Vec<Token>>,
    /// The call of each macro expansion.
    pub expansions: Vec<Extent>,
    /// Files that exist but are not text.
    pub unreadable: Vec<PathBuf>,
    inclusions: Vec<Inclusion>,
    next_offset: u32,
    /// Places that diagnostics point at, each with the number of output tokens before it.
    aside: Vec<(Extent, u32)>,
}

impl Sources {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Every file that was read, the main one first.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let read = self.files.iter().filter(|file| file.is_real).map(|file| &file.path);
        read.chain(&self.unreadable).cloned().collect()
    }

    /// Gives one more reading of `file` its offsets, and returns the first.
    pub(crate) fn include(&mut self, file: usize, included_at: Option<u32>) -> u32 {
        let start = self.next_offset;
        self.next_offset += self.files[file].terminated.len() as u32;
        self.inclusions.push(Inclusion { start, file, included_at, renumberings: Vec::new() });
        start
    }

    /// Gives `number` to the line after the one at `offset`, and renames the file from there on.
    pub(crate) fn renumber(&mut self, offset: u32, number: u32, path: Option<PathBuf>) {
        let place = self.place(offset, offset);
        let from = place.file.line_of(place.bytes.start).0 + 1;
        let path = path.unwrap_or_else(|| place.path.to_owned());
        let inclusion = self.inclusion_at(offset);
        self.inclusions[inclusion].renumberings.push(Renumbering { from, number, path });
    }

    /// A span for what the preprocessor read after `position` tokens of output.
    pub(crate) fn span_aside(&mut self, extent: Extent, position: usize) -> Span {
        let index = ASIDE + self.aside.len() as u32;
        self.aside.push((extent, position as u32));
        Span { first: index, last: index }
    }

    /// A key by which spans sort as they were read, those aside too.
    pub(crate) fn order(&self, span: Span) -> (u32, u32) {
        let aside = span.first.checked_sub(ASIDE).and_then(|index| self.aside.get(index as usize));
        aside.map_or((span.first, u32::MAX), |aside| (aside.1, span.first))
    }

    /// The file, line and column where the user wrote `span`, or the macro call that made it.
    pub(crate) fn locate(&self, span: Span) -> Option<(&Path, u32, u32)> {
        let start = self.outermost(self.extent(span.first)?).start;
        let place = self.place(start, start);
        Some((place.path, place.line, place.column))
    }

    pub(crate) fn location(&self, span: Span) -> Option<Location> {
        self.locate(span).map(|(path, line, column)| Location { file: path.into(), line, column })
    }

    /// The text of `span` as the user wrote it, or nothing if it has no place.
    pub(crate) fn text(&self, span: Span) -> &str {
        let place = self.written(span).map(|extent| self.place(extent.start, extent.end));
        place.map_or("", |place| &place.file.text()[place.bytes])
    }

    /// What the user wrote for `span`: its tokens, or the macro calls that made them.
    pub(crate) fn written(&self, span: Span) -> Option<Extent> {
        let first = self.outermost(self.extent(span.first)?);
        Some(self.extent(span.last).map_or(first, |last| self.join(first, self.outermost(last))))
    }

    /// Where `span` was spelled, which may be in a macro's body.
    pub(crate) fn spelled(&self, span: Span) -> Option<Extent> {
        let first = self.extent(span.first)?;
        Some(self.extent(span.last).map_or(first, |last| self.join(first, last)))
    }

    /// The macro call whose expansion holds `extent`.
    pub(crate) fn call_of(&self, extent: Extent) -> Option<Extent> {
        Some(self.expansions[extent.expansion.checked_sub(1)? as usize])
    }

    pub(crate) fn outermost(&self, mut extent: Extent) -> Extent {
        while let Some(call) = self.call_of(extent) {
            extent = call;
        }
        extent
    }

    /// The offset of the `#include` that brought in the text at `offset`.
    pub(crate) fn included_at(&self, offset: u32) -> Option<u32> {
        self.inclusions[self.inclusion_at(offset)].included_at
    }

    /// The inclusion that holds a range of offsets, and the range's bytes in its file.
    fn bytes(&self, start: u32, end: u32) -> (&Inclusion, Range<usize>) {
        let inclusion = &self.inclusions[self.inclusion_at(start)];
        let text = self.files[inclusion.file].text();
        let boundary = |offset: u32| {
            let mut at = ((offset - inclusion.start) as usize).min(text.len());
            while !text.is_char_boundary(at) {
                at -= 1;
            }
            at
        };
        (inclusion, boundary(start)..boundary(end.max(start)))
    }

    /// The file that holds a range of offsets, and the range's bytes there.
    #[cfg(feature = "editor")]
    pub(crate) fn in_file(&self, start: u32, end: u32) -> (usize, Range<usize>) {
        let (inclusion, bytes) = self.bytes(start, end);
        (inclusion.file, bytes)
    }

    pub(crate) fn place(&self, start: u32, end: u32) -> Place<'_> {
        let (inclusion, bytes) = self.bytes(start, end);
        let file = &self.files[inclusion.file];
        let text = file.text();
        let (line, line_start) = file.line_of(bytes.start);
        let before = &text[line_start..bytes.start];
        let width =
            if before.len() > WIDEST_COUNTED { before.len() } else { before.chars().count() };
        let applied = inclusion.renumberings.partition_point(|mark| mark.from <= line);
        let (path, line) = match inclusion.renumberings[..applied].last() {
            Some(mark) => (&mark.path, mark.number.saturating_add(line - mark.from)),
            None => (&file.path, line + 1),
        };
        Place { file, bytes, path, line, column: width as u32 + 1 }
    }

    fn extent(&self, index: u32) -> Option<Extent> {
        match index.checked_sub(ASIDE) {
            Some(index) => self.aside.get(index as usize).map(|aside| aside.0),
            None => self.tokens.get(index as usize).map(Extent::of),
        }
    }

    /// From `first` to `last` if they are in one stretch of text, or else `first`.
    fn join(&self, first: Extent, last: Extent) -> Extent {
        let together = first.expansion == last.expansion
            && first.end <= last.end
            && self.inclusion_at(first.start) == self.inclusion_at(last.start);
        if together { Extent { end: last.end, ..first } } else { first }
    }

    fn inclusion_at(&self, offset: u32) -> usize {
        self.inclusions.partition_point(|inclusion| inclusion.start <= offset) - 1
    }
}
