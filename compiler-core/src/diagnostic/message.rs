//! An error or warning as data, which outlives the compilation.
//!
//! Invariant: it holds all that [`Message::render`] shows, and no text in it is worded for one reader.

use crate::Files;
use crate::source::{Location, decode};

/// The most bytes that are kept of a line before or after a mark.
const WIDEST_CONTEXT: usize = 2000;

/// An error or warning. It displays as it is rendered for `build.rs`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Whether it is an error.
    pub severity: Severity,
    /// The name by which a warning is turned off, such as `conversion`.
    pub name: Option<String>,
    /// What is wrong, in one line.
    pub text: String,
    /// Where the user wrote the cause.
    pub location: Option<Location>,
    /// The code that it is about, starting with that at `location`.
    pub labels: Vec<Label>,
    /// The way from a macro call at `location` to the token at fault.
    pub expansions: Vec<Label>,
    /// Circumstances, such as the chain of includes.
    pub notes: Vec<String>,
    /// Remedies.
    pub helps: Vec<Help>,
}

/// Whether a message stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// A range of code, and what a message says about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Where it starts.
    pub start: Location,
    /// The line and column just after it.
    pub end: (u32, u32),
    /// It may be empty.
    pub text: String,
    pub(crate) quote: Option<Quote>,
}

/// The first line of a label's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Quote {
    /// The line before, which is shown between two labels.
    pub above: String,
    pub before: String,
    pub marked: String,
    pub after: String,
}

/// A remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Help {
    /// What to do. If there is an option, that ends the sentence. It is empty if the message has said that.
    pub text: String,
    /// An option as the macro spells it, such as `layout = scalar`.
    pub option: Option<String>,
    /// The change to the marked code that it means, if it means one.
    pub fix: Option<Fix>,
}

/// A change to the code that a message marks first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The text whose last occurrence there is replaced. If it is empty, that is the end.
    pub old: String,
    /// What takes its place.
    pub new: String,
}

impl Fix {
    /// In `old` and `new`, it stands for all of the marked code.
    pub const MARKED: &str = "…";
}

impl Quote {
    /// The line of `text` in which `bytes` start. A mark ends with its line, for the body of a
    /// function or struct would only be noise.
    pub(super) fn new(text: &str, bytes: std::ops::Range<usize>) -> Self {
        let head = |text: &str| {
            let line = text.chars().take_while(|&c| c != '\n');
            String::from_iter(line.take(WIDEST_CONTEXT))
        };
        let mut earlier = text[..bytes.start].chars().rev();
        let mut tail = || {
            let line: Vec<_> =
                earlier.by_ref().take_while(|&c| c != '\n').take(WIDEST_CONTEXT).collect();
            String::from_iter(line.into_iter().rev())
        };
        let marked = head(&text[bytes.clone()]).trim_end().to_owned();
        let after = head(&text[bytes.start + marked.len()..]);
        Self { before: tail(), above: tail(), marked, after }
    }

    /// The name that starts at `place`, if its file still has such a line.
    fn of_name(place: &Location, files: &dyn Files) -> Option<Self> {
        let text = decode(files.read(&place.file).ok()?).ok()?;
        let lines_above = text.split_inclusive('\n').take(place.line.checked_sub(1)? as usize);
        let line_start: usize = lines_above.map(str::len).sum();
        let line = text[line_start..].lines().next()?;
        let (start, _) = line.char_indices().nth(place.column.checked_sub(1)? as usize)?;
        let length = line[start..].find(|c: char| !c.is_alphanumeric() && c != '_');
        let end = length.map_or(line.len(), |length| start + length);
        Some(Self::new(&text, line_start + start..line_start + end))
    }
}

#[doc(hidden)]
impl Message {
    pub fn error(text: impl std::fmt::Display) -> Self {
        Self {
            severity: Severity::Error,
            name: None,
            text: text.to_string(),
            location: None,
            labels: Vec::new(),
            expansions: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
        }
    }

    pub fn warning(text: impl std::fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(text) }
    }

    /// Points at a name that an interface locates. The first such place is the message's own.
    #[must_use]
    pub fn at(mut self, place: Option<&Location>, text: &str) -> Self {
        let Some(place) = place.filter(|&it| self.location.as_ref() != Some(it)) else {
            return self;
        };
        let (start, end) = (place.clone(), (place.line, place.column));
        self.labels.push(Label { start, end, text: text.into(), quote: None });
        self.location.get_or_insert_with(|| place.clone());
        self
    }

    /// Reads the lines that [`Self::at`] has pointed at.
    #[must_use]
    pub fn quoting(mut self, files: &dyn Files) -> Self {
        for label in self.labels.iter_mut().filter(|label| label.quote.is_none()) {
            label.quote = Quote::of_name(&label.start, files);
            label.end.1 += label.quote.as_ref().map_or(0, |it| it.marked.chars().count() as u32);
        }
        self
    }

    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.helps.push(Help { text: text.into(), option: None, fix: None });
        self
    }

    #[must_use]
    pub fn help_option(mut self, text: &str, option: impl Into<String>) -> Self {
        self.helps.push(Help { text: text.into(), option: Some(option.into()), fix: None });
        self
    }
}
