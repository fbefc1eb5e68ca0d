//! The comments that document declarations.
//!
//! Invariant: a comment belongs to one declaration: the one that it follows on a line, or else the
//! one just below it.

use super::{Sources, Span};
use crate::symbol::kw;

/// The most tokens before a name that are taken to belong to its declaration.
const LONGEST_HEAD: usize = 256;
/// The most bytes between a declaration and the start of its comment's nearest line.
const FARTHEST: usize = 2048;

impl Sources {
    /// The comment on the lines just above the declaration at `span`, or after it on its line.
    pub(crate) fn comment(&self, span: Span) -> String {
        let Some(extent) = self.written(self.with_head(span)) else { return String::new() };
        let (inclusion, bytes) = self.bytes(extent.start, extent.end);
        comment_around(self.files[inclusion.file].text(), bytes)
    }

    /// `span`, which may be only a name, with the attributes and the type before it.
    pub(crate) fn with_head(&self, span: Span) -> Span {
        let before = self.tokens.get(..span.first as usize).unwrap_or_default();
        let (mut depth, mut head) = (0, 0);
        while head < before.len() && head < LONGEST_HEAD {
            let token = &before[before.len() - 1 - head];
            depth += match token.symbol {
                kw::CLOSE_PAREN | kw::CLOSE_BRACKET | kw::GT => 1,
                kw::SHR => 2,
                kw::OPEN_PAREN | kw::OPEN_BRACKET | kw::LT => -1,
                _ => 0,
            };
            let separates =
                matches!(token.symbol, kw::SEMICOLON | kw::OPEN_BRACE | kw::CLOSE_BRACE);
            if separates || depth < 0 || depth == 0 && token.is(kw::COMMA) {
                break;
            }
            head += 1;
        }
        Span { first: span.first - head as u32, ..span }
    }
}

/// The same for a declaration that is these bytes of a text.
pub(crate) fn comment_around(text: &str, bytes: std::ops::Range<usize>) -> String {
    if !has_slash_nearby(text.as_bytes(), bytes.start, bytes.end) {
        return String::new();
    }
    let mut lines = above(&text[..bytes.start]);
    if lines.is_empty() {
        lines = after(&text[bytes.end..]);
    }
    let lines: Vec<&str> = lines.into_iter().map(without_markers).collect();
    lines.join("\n").trim().to_owned()
}

/// Whether there is a `/` on the lines of `start..end` or the one above. Mostly there is none.
fn has_slash_nearby(bytes: &[u8], mut start: usize, mut end: usize) -> bool {
    let (first, last) = (start.saturating_sub(FARTHEST), bytes.len().min(end + FARTHEST));
    let mut line_ends = 0;
    while start > first && line_ends < 2 && bytes[start - 1] != b'/' {
        start -= 1;
        line_ends += (bytes[start] == b'\n') as u8;
    }
    while end < last && !matches!(bytes[end], b'\n' | b'/') {
        end += 1;
    }
    start > first && line_ends < 2 || end < last && bytes[end] == b'/'
}

/// The lines of the comment that `before` ends with, if it stands on lines of its own.
fn above(before: &str) -> Vec<&str> {
    let blank = [' ', '\t'];
    let before = before.trim_end_matches(blank).trim_end_matches("#define");
    let Some(before) = before.trim_end_matches(blank).strip_suffix('\n') else { return Vec::new() };
    if let Some(body) = before.trim_end_matches(blank).strip_suffix("*/") {
        return match body.rsplit_once("/*") {
            Some((rest, body)) if rest.rsplit('\n').next().is_some_and(|l| l.trim().is_empty()) => {
                body.lines().collect()
            }
            _ => Vec::new(),
        };
    }
    let mut lines: Vec<&str> =
        before.rsplit('\n').map_while(|line| line.trim_start().strip_prefix("//")).collect();
    lines.reverse();
    lines
}

/// The comment on the first line of `rest`, unless another declaration comes between.
fn after(rest: &str) -> Vec<&str> {
    let mut end = rest.len().min(FARTHEST);
    while !rest.is_char_boundary(end) {
        end -= 1;
    }
    let line = &rest[..rest[..end].find('\n').unwrap_or(end)];
    let start = line.find("//").into_iter().chain(line.find("/*")).min();
    let Some((between, comment)) = start.map(|start| line.split_at(start)) else {
        return Vec::new();
    };
    if between.split_once([';', '{', '}']).is_some_and(|(_, more)| !more.trim().is_empty()) {
        return Vec::new();
    }
    let body = &rest[between.len() + 2..];
    match comment.starts_with("//") {
        true => body.lines().take(1).collect(),
        false => body.split("*/").next().unwrap_or_default().lines().collect(),
    }
}

/// A line of a comment without Doxygen's marks; a rule of dashes or stars becomes empty.
fn without_markers(line: &str) -> &str {
    if line.chars().all(|c| c.is_whitespace() || "-=*/_#".contains(c)) {
        return "";
    }
    let line = line.trim_start().strip_prefix('*').unwrap_or(line);
    let line = line.trim_start_matches(['/', '!']);
    let line = line.strip_prefix('<').unwrap_or(line);
    line.strip_prefix(' ').unwrap_or(line).trim_end()
}
