//! Turns diagnostics, which point at tokens, into messages, which hold their places and lines.
//!
//! Invariant: the first place that a message has is the one where the user wrote the cause.

use super::levels::Levels;
use super::message::Quote;
use super::{Diagnostic, Diagnostics, Label, Message, Severity};
use crate::hash::{HashMap, HashSet};
use crate::source::{Extent, Sources};
use crate::{Options, limits};

/// The most macro expansions, and the most includes, that a message lists.
const LONGEST_CHAIN: usize = 6;

impl Diagnostics {
    /// The messages to show. A warning that the options or a `#pragma` deny is an error here.
    pub(crate) fn messages(&self, sources: &Sources, options: &Options) -> Vec<Message> {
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
                messages.push(message(diagnostic, severity, sources));
            }
        }
        messages
    }
}

fn message(diagnostic: &Diagnostic, severity: Severity, sources: &Sources) -> Message {
    let written = sources.written(diagnostic.span).map(|extent| extent.start);
    let includers = std::iter::successors(written, |&offset| sources.included_at(offset));
    let note = |offset| {
        let place = sources.place(offset, offset);
        format!("included from {}:{}", place.path.display(), place.line)
    };
    Message {
        severity,
        name: diagnostic.warning.map(String::from),
        text: diagnostic.text.replace(char::is_control, " "),
        location: sources.location(diagnostic.span),
        labels: labels(diagnostic, sources),
        expansions: expansions(diagnostic, sources),
        notes: includers.skip(1).take(LONGEST_CHAIN).map(note).collect(),
        helps: diagnostic.helps.clone(),
    }
}

fn label(extent: Extent, text: &str, sources: &Sources) -> Label {
    let (place, end) = (sources.place(extent.start, extent.end), extent.end.max(extent.start));
    let end = sources.place(end, end);
    let quote = Some(Quote::new(place.file.text(), place.bytes.clone()));
    Label { start: place.location(), end: (end.line, end.column), text: text.into(), quote }
}

fn labels(diagnostic: &Diagnostic, sources: &Sources) -> Vec<Label> {
    let mut given: Vec<_> = diagnostic.labels.iter().map(|(span, text)| (*span, &**text)).collect();
    let own = given.iter().position(|&(span, _)| span == diagnostic.span);
    let own = own.map_or((diagnostic.span, ""), |at| given.remove(at));
    let placed = |(span, text)| Some(label(sources.written(span)?, text, sources));
    [own].into_iter().chain(given).filter_map(placed).collect()
}

fn expansions(diagnostic: &Diagnostic, sources: &Sources) -> Vec<Label> {
    let mut labels = Vec::new();
    let mut inner = sources.spelled(diagnostic.span);
    while let Some(extent) = inner.filter(|_| labels.len() < LONGEST_CHAIN) {
        inner = sources.call_of(extent);
        let Some(call) = inner else { break };
        let call = sources.place(call.start, call.end);
        let called = &call.file.text()[call.bytes];
        let name =
            called.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(called);
        labels.push(label(extent, &format!("in the expansion of the macro `{name}`"), sources));
    }
    labels.reverse();
    labels
}
