//! Makes plain code of the place where a text ends, if the checker would pass over it.
//!
//! Invariant: it changes only what is still open there: conditions, templates and a macro's definition.

use crate::words::{self, Kind, Word};
use std::ops::Range;

/// Bytes, and what stands in their place.
type Edit = (Range<usize>, String);

fn line_end(text: &str, words: &[Word], at: usize) -> usize {
    let next = words[at + 1..].iter().find(|it| it.directive.is_none() || it.text == "#");
    next.map_or(text.len(), |it| it.start)
}

fn is_guard(words: &[Word]) -> bool {
    let texts: Vec<_> = words.iter().take(6).map(|it| it.text).collect();
    matches!(texts[..], ["#", "ifndef", asked, "#", "define", defined] if asked == defined)
}

/// Each open condition loses its earlier branches, and holds.
fn conditions(text: &str, words: &[Word]) -> Vec<Edit> {
    let mut open: Vec<Range<usize>> = Vec::new();
    for (at, word) in words.iter().enumerate().filter(|it| it.1.text == "#") {
        match (word.directive, open.last_mut()) {
            (Some("if" | "ifdef" | "ifndef"), _) if at > 0 || !is_guard(words) => {
                open.push(word.start..line_end(text, words, at))
            }
            (Some("elif" | "else"), Some(last)) => last.end = line_end(text, words, at),
            (Some("endif"), _) => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().map(|bytes| (bytes, "#if 1\n".into())).collect()
}

/// The head of a template becomes a type without members, or a constant, for each parameter.
fn stand_ins(words: &[Word]) -> Option<Edit> {
    let mut depth = 0;
    let closes = |word: &Word| {
        depth += i32::from(word.text == "<") - i32::from(word.text == ">");
        depth == 0
    };
    let end = 1 + words[1..].iter().position(closes)?;
    let stand_in = |parameter: &[Word]| match parameter {
        [Word { text: "typename" | "class", .. }, name, ..] => {
            format!("struct {} {{}};", name.text)
        }
        [ty, name, ..] => format!("static const {} {} = 1;", ty.text, name.text),
        _ => String::new(),
    };
    let parameters = words.get(2..end)?.split(|it| it.text == ",");
    Some((words[0].start..words[end].bytes().end, parameters.map(stand_in).collect()))
}

/// The heads of the open templates, and the number of open braces.
fn templates(words: &[Word]) -> (Vec<Edit>, usize) {
    let (mut open, mut head) = (Vec::new(), None);
    for (at, word) in words.iter().enumerate().filter(|it| it.1.directive.is_none()) {
        match word.text {
            "template" if !words::follows_dot(&words[..at]) => head = Some(at),
            "{" => open.push(head.take()),
            "}" => _ = open.pop(),
            ";" => head = None,
            _ => {}
        }
    }
    (open.iter().chain([&head]).filter_map(|&at| stand_ins(&words[at?..])).collect(), open.len())
}

/// The body of a macro becomes a statement.
fn definition(text: &str, words: &[Word], is_in_braces: bool) -> Option<Edit> {
    let last = words.last().filter(|it| it.directive == Some("define"))?;
    let start = words.windows(2).rposition(|it| it[0].text == "#" && it[1].text == "define")?;
    let name = words.get(start + 2).filter(|it| it.kind == Kind::Name)?;
    let rest = &text[name.bytes().end..];
    let parameters = if rest.starts_with('(') { rest.find(')')? + 1 } else { 0 };
    let function = if is_in_braces { "" } else { "void __body_of_a_macro() {" };
    let is_open = !text[last.bytes().end..].replace("\\\n", "").contains('\n');
    is_open.then(|| (words[start].start..name.bytes().end + parameters, function.into()))
}

/// `None` if it is plain code already.
pub(super) fn exposed(text: &str) -> Option<String> {
    let words = words::split(text);
    let (mut edits, depth) = templates(&words);
    edits.extend(conditions(text, &words));
    edits.extend(definition(text, &words, depth > 0));
    edits.sort_by_key(|it| it.0.start);
    let (mut result, mut done) = (String::new(), 0);
    for (bytes, new) in &edits {
        if let Some(between) = text.get(done..bytes.start) {
            result.extend([between, new]);
            done = bytes.end;
        }
    }
    (!edits.is_empty()).then(|| result + &text[done..])
}
