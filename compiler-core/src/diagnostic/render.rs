//! Renders messages in rustc's style, for every crate.
//!
//! Invariant: an option is spelt as its reader would set it, and no text can drive a terminal.

use super::message::Quote;
use super::{Help, Label, Message, Severity};
use crate::settings;
use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use std::fmt;

/// Labels that are more lines apart than this get an excerpt each.
const NEARBY_LINES: u32 = 500;

/// Where the reader of a message sets options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reader {
    /// In the arguments of `include_hlsl!`.
    Macro,
    /// In `build.rs`.
    Build,
    /// In the flags of `hlslc`.
    CommandLine,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Reader::Build))
    }
}

impl Message {
    /// The whole message in rustc's style, without colour.
    pub fn render(&self, reader: Reader) -> String {
        self.render_at(
            if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING },
            reader,
        )
    }

    /// The same without the first word, which rustc and cargo add themselves.
    pub fn render_without_severity(&self, reader: Reader) -> String {
        self.render_at(Level::ERROR.no_name(), reader)
    }

    fn render_at(&self, level: Level, reader: Reader) -> String {
        let notes =
            self.notes.iter().cloned().chain(self.name.as_ref().map(|it| switch_off(it, reader)));
        let helps = self
            .helps
            .iter()
            .filter(|help| !help.text.is_empty())
            .map(|help| help.worded_for(reader));
        let main = (level.primary_title(printable(&self.text)))
            .elements(self.excerpts().iter().flat_map(Excerpt::elements))
            .elements(notes.map(|note| Level::NOTE.message(printable(&note))))
            .elements(helps.map(|help| Level::HELP.message(printable(&help))));
        let expansions = self.expansions.iter().map(|label| {
            let excerpt = Excerpt(vec![Mark { label, kind: AnnotationKind::Primary, text: "" }]);
            Level::NOTE.secondary_title(&label.text).elements(excerpt.elements())
        });
        Renderer::plain().render(&Vec::from_iter([main].into_iter().chain(expansions)))
    }

    fn excerpts(&self) -> Vec<Excerpt<'_>> {
        let mut excerpts: Vec<Excerpt> = Vec::new();
        for (at, label) in self.labels.iter().enumerate() {
            let is_own = at == 0 && self.location.is_some();
            let kind = if is_own { AnnotationKind::Primary } else { AnnotationKind::Context };
            let mark = Mark { label, kind, text: &label.text };
            match excerpts.iter_mut().find(|excerpt| are_nearby(excerpt.0[0].label, label)) {
                Some(excerpt) => excerpt.0.push(mark),
                None => excerpts.push(Excerpt(vec![mark])),
            }
        }
        excerpts
    }
}

impl Help {
    /// Its text, with an option as that reader sets it.
    pub fn worded_for(&self, reader: Reader) -> String {
        let text = &self.text;
        match (&self.option, reader) {
            (None, _) => text.clone(),
            (Some(option), Reader::Macro) => format!("{text} the option `{option}`"),
            (Some(option), Reader::Build) => format!("{text} `.option({option:?})`"),
            (Some(option), Reader::CommandLine) => {
                format!("{text} `{}`", settings::best_flag(option))
            }
        }
    }
}

fn switch_off(warning: &str, reader: Reader) -> String {
    match reader {
        Reader::CommandLine => format!("`-Wno-{warning}` turns this off"),
        _ => format!("`#pragma dxc diagnostic ignored \"-W{warning}\"` turns this off"),
    }
}

/// `text` on one line, and without what a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

struct Mark<'a> {
    label: &'a Label,
    kind: AnnotationKind,
    text: &'a str,
}

/// Labels that are shown together.
struct Excerpt<'a>(Vec<Mark<'a>>);

/// The label's line, unless its start is cut off.
fn whole_line(label: &Label) -> Option<&Quote> {
    label.quote.as_ref().filter(|it| it.before.chars().count() + 1 == label.start.column as usize)
}

fn line_of(quote: &Quote) -> String {
    [&*quote.before, &quote.marked, &quote.after].concat()
}

fn are_nearby(a: &Label, b: &Label) -> bool {
    let (Some(own), Some(other)) = (whole_line(a), whole_line(b)) else { return false };
    // After a `#line`, two lines can have one number.
    let is_consistent = a.start.line != b.start.line || line_of(own) == line_of(other);
    a.start.file == b.start.file
        && a.start.line.abs_diff(b.start.line) < NEARBY_LINES
        && is_consistent
}

impl<'a> Excerpt<'a> {
    fn elements(&self) -> Vec<Element<'a>> {
        let first = self.0[0].label;
        let path = first.start.file.to_string_lossy();
        if whole_line(first).is_some() {
            return vec![self.snippet().path(path).into()];
        }
        let origin = Origin::path(path).line(first.start.line as usize);
        let origin = origin.char_column(first.start.column as usize).into();
        [origin].into_iter().chain(first.quote.as_ref().map(|_| self.snippet().into())).collect()
    }

    /// The lines that are not quoted are left empty, and are folded away.
    fn snippet(&self) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        let quoted = || self.0.iter().filter_map(|mark| Some((mark, mark.label.quote.as_ref()?)));
        let numbers = || self.0.iter().map(|mark| mark.label.start.line);
        let (first, last) = (numbers().min().unwrap_or(1), numbers().max().unwrap_or(1));
        let (mut source, mut marks) = (String::new(), Vec::new());
        for number in first..=last {
            let on = |line: u32| quoted().filter(move |(mark, _)| mark.label.start.line == line);
            for (mark, quote) in on(number) {
                let start = source.len() + quote.before.len();
                let span = mark.kind.span(start..start + quote.marked.len());
                marks.push(span.label(Some(mark.text).filter(|text| !text.is_empty())));
            }
            let own = on(number).map(|(_, quote)| line_of(quote)).max_by_key(String::len);
            let above_next = || on(number + 1).map(|(_, quote)| quote.above.clone()).next();
            source += &own.or_else(above_next).unwrap_or_default();
            source.extend((number < last).then_some('\n'));
        }
        Snippet::source(source).line_start(first as usize).annotations(marks)
    }
}
