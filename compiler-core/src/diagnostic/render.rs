//! Renders diagnostics in rustc's style.
//!
//! Invariant: the first place that a message shows is the one where the user wrote the cause.

use super::levels::Levels;
use super::{Diagnostic, Diagnostics, Location, Message, Severity};
use crate::hash::{HashMap, HashSet};
use crate::source::{Extent, Place, Sources};
use crate::{Options, limits};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// The most macro expansions, and the most includes, that a message lists.
const LONGEST_CHAIN: usize = 6;
/// The most bytes that are shown of a line before or after the mark.
const WIDEST_CONTEXT: usize = 2000;

impl Diagnostics {
    /// The messages to show. A warning that the options or a `#pragma` deny is an error here.
    pub(crate) fn render(&self, sources: &Sources, options: &Options) -> Vec<Message> {
        let mut messages = Vec::new();
        let (mut seen, mut levels) = (HashSet::default(), HashMap::default());
        let (mut errors, mut warnings) = (0, 0);
        for diagnostic in &self.list {
            let severity = match diagnostic.warning {
                None => Some(Severity::Error),
                Some(name) => {
                    let (changes, place) = (&self.level_changes, sources.order(diagnostic.span));
                    let passed = changes.partition_point(|change| sources.order(change.0) <= place);
                    let new = || Levels::of(name, &options.warnings, changes);
                    levels.entry(name).or_insert_with(new).severity(passed, &options.warnings)
                }
            };
            let Some(severity) = severity else { continue };
            let count = if severity == Severity::Error { &mut errors } else { &mut warnings };
            if *count < limits::ERRORS && seen.insert((diagnostic.span, &diagnostic.text)) {
                *count += 1;
                messages.push(render(diagnostic, severity, sources));
            }
        }
        messages
    }
}

/// Some lines of one file, with marks in them.
struct Excerpt<'s> {
    place: Place<'s>,
    marks: Vec<(AnnotationKind, Range<usize>, &'s str)>,
}

impl<'s> Excerpt<'s> {
    fn new(sources: &'s Sources, extent: Extent, kind: AnnotationKind, label: &'s str) -> Self {
        let mut place = sources.place(extent.start, extent.end);
        // A mark ends with its first line: the body of a function or struct would only be noise.
        let marked = &place.file.text()[place.bytes.clone()];
        let first_line = marked.lines().next().unwrap_or_default().trim_end();
        place.bytes.end = place.bytes.start + first_line.len();
        Self { marks: vec![(kind, place.bytes.clone(), label)], place }
    }

    /// Takes over the marks of `other` if they are nearby, or else gives it back.
    fn absorb(&mut self, other: Self) -> Option<Self> {
        let (own, new) = (&self.place, &other.place);
        let shift =
            |place: &Place| place.line.wrapping_sub(place.file.line_of(place.bytes.start).0);
        let nearby = std::ptr::eq(own.file, new.file)
            && (own.path, shift(own)) == (new.path, shift(new))
            && own.bytes.start.abs_diff(new.bytes.start) < 10 * WIDEST_CONTEXT;
        if !nearby {
            return Some(other);
        }
        self.marks.extend(other.marks);
        None
    }

    fn snippet(&self) -> Snippet<'s, Annotation<'s>> {
        let (file, text) = (self.place.file, self.place.file.text());
        let first = self.marks.iter().map(|mark| mark.1.start).min().unwrap_or(0);
        let last = self.marks.iter().map(|mark| mark.1.end).max().unwrap_or(0);
        let (first_line, start) = file.line_of(first);
        let rest = text[last..].char_indices().take(WIDEST_CONTEXT).take_while(|c| c.1 != '\n');
        let end = last + rest.last().map_or(0, |(at, c)| at + c.len_utf8());
        let lines_above = file.line_of(self.place.bytes.start).0 - first_line;
        let marks = self.marks.iter().map(|(kind, bytes, label)| {
            let mark = kind.span(bytes.start - start..bytes.end - start);
            if label.is_empty() { mark } else { mark.label(*label) }
        });
        Snippet::source(&text[start..end])
            .path(self.place.path.to_string_lossy())
            .line_start(self.place.line.saturating_sub(lines_above) as usize)
            .annotations(marks)
    }
}

fn render(diagnostic: &Diagnostic, severity: Severity, sources: &Sources) -> Message {
    let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&diagnostic.text));
    let written = sources.written(diagnostic.span);
    for excerpt in excerpts(diagnostic, written, sources) {
        group = group.element(excerpt.snippet());
    }
    let includers = std::iter::successors(written.map(|extent| extent.start), |&offset| {
        sources.included_at(offset)
    });
    for offset in includers.skip(1).take(LONGEST_CHAIN) {
        let place = sources.place(offset, offset);
        let note = format!("included from {}:{}", place.path.display(), place.line);
        group = group.element(Level::NOTE.message(note));
    }
    if let Some(name) = diagnostic.warning {
        group = group.element(Level::NOTE.message(format!("`-Wno-{name}` turns this off")));
    }
    for help in &diagnostic.helps {
        group = group.element(Level::HELP.message(printable(help)));
    }
    let mut groups = vec![group];
    groups.extend(expansion_notes(diagnostic, sources));
    let location = sources.locate(diagnostic.span);
    Message {
        severity,
        text: printable(&diagnostic.text),
        location: location.map(|(path, line, column)| Location { file: path.into(), line, column }),
        rendered: Renderer::plain().render(&groups),
    }
}

/// `text` on one line, and without what a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn excerpts<'s>(
    diagnostic: &'s Diagnostic,
    written: Option<Extent>,
    sources: &'s Sources,
) -> Vec<Excerpt<'s>> {
    let own_label = diagnostic.labels.iter().position(|label| label.0 == diagnostic.span);
    let mut excerpts = Vec::new();
    if let Some(extent) = written {
        let label = own_label.map_or("", |index| &diagnostic.labels[index].1);
        excerpts.push(Excerpt::new(sources, extent, AnnotationKind::Primary, label));
    }
    for (index, (span, label)) in diagnostic.labels.iter().enumerate() {
        let Some(extent) = sources.written(*span).filter(|_| Some(index) != own_label) else {
            continue;
        };
        let new = Excerpt::new(sources, extent, AnnotationKind::Context, label);
        let left = excerpts.iter_mut().try_fold(new, |new, excerpt| excerpt.absorb(new));
        excerpts.extend(left);
    }
    excerpts
}

/// The way from the macro call that the user wrote to the token at fault.
fn expansion_notes<'s>(diagnostic: &Diagnostic, sources: &'s Sources) -> Vec<Group<'s>> {
    let mut notes = Vec::new();
    let mut inner = sources.spelled(diagnostic.span);
    while let Some(extent) = inner.filter(|_| notes.len() < LONGEST_CHAIN) {
        inner = sources.call_of(extent);
        let Some(call) = inner else { break };
        let call = sources.place(call.start, call.end);
        let called = &call.file.text()[call.bytes];
        let name =
            called.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(called);
        let title = Level::NOTE.secondary_title(format!("in the expansion of the macro `{name}`"));
        let excerpt = Excerpt::new(sources, extent, AnnotationKind::Primary, "");
        notes.push(title.element(excerpt.snippet()));
    }
    notes.reverse();
    notes
}
