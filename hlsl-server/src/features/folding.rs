//! The runs of lines that an editor can fold: braces, conditions and comments.
//!
//! Invariant: the line that closes a brace or a condition stays in sight.

use super::Query;
use crate::words::{self, Kind};
use serde_json::{Value, json};

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let (lines, words) = (query.lines(&query.text), words::with_comments(&query.text));
    let (mut folds, mut braces, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
    for word in &words {
        let line = lines.line_of(word.start);
        let mut close = |open: &mut Vec<usize>| {
            folds.extend(open.pop().map(|start| (start, line.saturating_sub(1), "region")))
        };
        match (word.text, word.directive) {
            ("{", None) => braces.push(line),
            ("}", None) => close(&mut braces),
            ("#", Some("if" | "ifdef" | "ifndef")) => conditions.push(line),
            ("#", Some("endif")) => close(&mut conditions),
            ("#", Some("elif" | "else")) => {
                close(&mut conditions);
                conditions.push(line);
            }
            _ => {}
        }
    }
    let last_line = |word: &words::Word| lines.line_of(word.bytes().end);
    for run in words.chunk_by(|a, b| {
        a.kind == Kind::Comment
            && b.kind == Kind::Comment
            && lines.line_of(b.start) <= last_line(a) + 1
    }) {
        folds.extend(
            (run[0].kind == Kind::Comment)
                .then(|| (lines.line_of(run[0].start), last_line(&run[run.len() - 1]), "comment")),
        );
    }
    folds.sort();
    Some(
        folds
            .into_iter()
            .filter(|it| it.0 < it.1)
            .map(|(start, end, kind)| json!({ "startLine": start, "endLine": end, "kind": kind }))
            .collect(),
    )
}
