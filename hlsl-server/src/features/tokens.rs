//! Semantic tokens: what each name is, and which lines a condition has ruled out.
//!
//! Invariant: tokens are in order, do not overlap, and stay on one line.

use super::Query;
use compiler_core::Referent;
use compiler_core::editor::Name;
use serde_json::{Value, json};
use std::ops::Range;

pub(super) const TYPES: [&str; 9] = [
    "namespace",
    "type",
    "parameter",
    "variable",
    "property",
    "enumMember",
    "function",
    "macro",
    "comment",
];
pub(super) const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

type Token = (Range<usize>, &'static str, usize);

fn token(name: &Name, text: &str) -> Token {
    let kind = match name.referent {
        Referent::Namespace => "namespace",
        Referent::Type => "type",
        Referent::Parameter => "parameter",
        Referent::MemberOf if text[name.place.end..].starts_with(['(', '<']) => "function",
        Referent::Field | Referent::MemberOf => "property",
        Referent::Constant => "enumMember",
        Referent::Function | Referent::Intrinsic => "function",
        Referent::Macro => "macro",
        _ => "variable",
    };
    (
        name.place.bytes(),
        kind,
        usize::from(name.declared == Some(name.place)) | usize::from(name.declared.is_none()) << 1,
    )
}

pub(super) fn answer(query: &mut Query) -> Option<Value> {
    let (analyzed, file) = query.workspace.seen(&query.path)?;
    let (index, text) = (&analyzed.index, analyzed.index.text(file));
    let is_name =
        |it: &&Name| !it.is_pasted && index.text_at(it.place).chars().all(crate::words::is_in_name);
    let mut tokens: Vec<_> =
        index.names_in(file).iter().filter(is_name).map(|it| token(it, text)).collect();
    // Every theme dims a comment.
    for mut bytes in index.inactive(file) {
        for line in text[bytes.clone()].split_inclusive('\n') {
            tokens.push((bytes.start..bytes.start + line.trim_end().len(), "comment", 0));
            bytes.start += line.len();
        }
    }
    tokens.sort_by_key(|it| it.0.start);
    let (lines, mut data, mut previous) = (query.lines(text), Vec::new(), (0, 0, 0));
    for (bytes, kind, modifiers) in tokens {
        if bytes.start >= previous.2 && !bytes.is_empty() {
            let line = lines.line_of(bytes.start);
            let step = if line == previous.0 {
                lines.encoding.count(&text[previous.1..bytes.start])
            } else {
                lines.column_of(bytes.start)
            };
            data.extend([
                line - previous.0,
                step,
                lines.encoding.count(&text[bytes.clone()]),
                TYPES.iter().position(|it| *it == kind)?,
                modifiers,
            ]);
            previous = (line, bytes.start, bytes.end);
        }
    }
    Some(json!({ "data": data }))
}
