//! Compares a compilation's errors and warnings with those that a case expects.
//!
//! Invariant: one message answers at most one mark, so a repeated error is noticed.

use super::directives::{Expected, Script};
use crate::{Result, fail};
use compiler_core::{Message, Severity};
use std::path::Path;

pub(super) fn check(script: &Script, path: &Path, messages: &[Message]) -> Result<()> {
    let mut unclaimed: Vec<_> = messages.iter().collect();
    let mut faults = Vec::new();
    for expected in &script.diagnostics {
        match unclaimed.iter().position(|message| answers(message, expected, path)) {
            Some(at) => _ = unclaimed.remove(at),
            None => {
                let Expected { line, severity, text } = expected;
                faults.push(format!("missing on line {line}: {severity:?} `{text}`"));
            }
        }
    }
    for text in &script.texts {
        if !messages.iter().any(|message| message.to_string().contains(text)) {
            faults.push(format!("no message has `{text}`"));
        }
        // A message in a header, or without a place, has no line for a mark.
        unclaimed.retain(|message| {
            line_in(message, path).is_some() || !message.to_string().contains(text)
        });
    }
    unclaimed.retain(|message| message.severity == Severity::Error || script.no_other_warnings);
    faults.extend(unclaimed.iter().map(|message| format!("unexpected: {}", message.text)));
    if !faults.is_empty() {
        let all: Vec<_> = messages.iter().map(|message| message.to_string()).collect();
        fail!("{}\n{}", faults.join("\n"), all.join("\n"));
    }
    Ok(())
}

fn line_in(message: &Message, path: &Path) -> Option<u32> {
    message.location.as_ref().filter(|place| place.file == path).map(|place| place.line)
}

fn answers(message: &Message, expected: &Expected, path: &Path) -> bool {
    message.severity == expected.severity
        && line_in(message, path) == Some(expected.line)
        && message.text.contains(&expected.text)
}
