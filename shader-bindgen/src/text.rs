//! Comments and literals.
//!
//! Invariant: text from a shader stays text, for rustc and for rustdoc.
//!
//! All generated text passes through here on one thread and without optimization, so the loops over
//! its bytes are plain ones.

use std::fmt::Write;

/// The deepest indentation.
const MARGIN: &str = "                                                                ";

/// Appends a line of Rust source to a `String`.
macro_rules! emit {
    ($code:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = writeln!($code, $($format)*);
    }};
}
pub(crate) use emit;

/// `///` lines that show `text` as it is: only `` `code` `` within a line is read as Markdown.
pub fn doc_comment(text: &str) -> String {
    if is_plain(text.as_bytes()) {
        return format!("/// {text}\n");
    }
    let mut comment = String::new();
    for line in text.trim().lines() {
        let line: String = line.chars().map(|c| if is_visible(c) { c } else { ' ' }).collect();
        let line = line.trim();
        comment.push_str(if line.is_empty() { "///" } else { "/// " });
        escape_markdown(line, &mut comment);
        comment.push('\n');
    }
    comment
}

/// Whether it is a line that needs no change, as most are.
fn is_plain(text: &[u8]) -> bool {
    let (mut at, mut in_span) = (0, false);
    while at < text.len() {
        match text[at] {
            b'A'..=b'Z' | b'a'..=b'z' => {}
            _ if at == 0 => return false,
            b'`' if text[at - 1] != b'`' => in_span = !in_span,
            b'_' if in_span => {}
            b' ' if at + 1 < text.len() => {}
            b'0'..=b'9' | b'.' | b',' | b'\'' | b'-' | b'/' | b'(' | b')' => {}
            _ => return false,
        }
        at += 1;
    }
    at > 0 && !in_span
}

/// The shader's comment as documentation, or `fallback` where it has none.
pub(crate) fn doc_or(comment: &str, fallback: &str) -> String {
    doc_comment(if comment.chars().any(char::is_alphanumeric) { comment } else { fallback })
}

/// False for control characters, and for those that rustc rejects because they reorder text.
fn is_visible(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape_markdown(line: &str, out: &mut String) {
    let has_spans = !line.contains("``") && line.matches('`').count().is_multiple_of(2);
    let marker = line.find(|c: char| !c.is_ascii_digit());
    let mut in_span = false;
    for (at, c) in line.char_indices() {
        let is_markup = match c {
            '`' if has_spans => {
                in_span = !in_span;
                false
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '~' | '|' | '&' => true,
            '-' | '+' | '=' | '.' | ')' => marker == Some(at),
            ':' => line[at..].starts_with("://"),
            _ => false,
        };
        if is_markup && !in_span {
            out.push('\\');
        }
        out.push(c);
    }
}

/// A constant Rust expression of the type `&'static [u32]`.
pub fn spirv_expression(words: &[u32]) -> String {
    let bytes = byte_string(words);
    format!(
        "{{ const MODULE: &::include_hlsl::__private::Spirv<[u8]> = \
         &::include_hlsl::__private::Spirv::new(*{bytes}); const {{ ::include_hlsl::__private::words(MODULE) }} }}"
    )
}

/// The words as a little-endian byte string, which costs rustc far less than an array of numbers.
pub(crate) fn byte_string(words: &[u32]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut buffer = vec![0; words.len() * 16];
    let (text, mut end) = (buffer.as_mut_slice(), 0);
    for word in words {
        let mut shift = 0;
        while shift < 32 {
            let byte = (*word >> shift) as u8;
            match byte {
                0 => (text[end], text[end + 1], end) = (b'\\', b'0', end + 2),
                b'A'..=b'Z' | b'a'..=b'z' => (text[end], end) = (byte, end + 1),
                _ => {
                    (text[end], text[end + 1]) = (b'\\', b'x');
                    text[end + 2] = DIGITS[byte as usize >> 4];
                    text[end + 3] = DIGITS[byte as usize & 15];
                    end += 4;
                }
            }
            shift += 8;
        }
    }
    format!("b\"{}\"", str::from_utf8(&text[..end]).unwrap_or_default())
}

/// Appends `source`, indented by its brackets: a line that ends in one opens a level.
pub(crate) fn indent(source: &str, mut depth: usize, out: &mut String) {
    let (bytes, mut next, mut follows_gap) = (source.as_bytes(), 0, false);
    while next < bytes.len() {
        let (start, end) = trimmed_line(bytes, &mut next);
        if start == end {
            out.push_str(if follows_gap { "" } else { "\n" });
            follows_gap = true;
            continue;
        }
        follows_gap = false;
        if matches!(bytes[start], b'}' | b']' | b')') {
            depth = depth.saturating_sub(1);
        }
        let _ = writeln!(out, "{}{}", &MARGIN[..MARGIN.len().min(4 * depth)], &source[start..end]);
        if matches!(bytes[end - 1], b'{' | b'[' | b'(') && bytes[start] != b'/' {
            depth += 1;
        }
    }
}

/// Where the text of the line at `next` starts and ends. Moves `next` to the line after it.
fn trimmed_line(bytes: &[u8], next: &mut usize) -> (usize, usize) {
    let (mut start, length) = (*next, bytes.len());
    while start < length && matches!(bytes[start], b' ' | b'\t' | b'\r') {
        start += 1;
    }
    let mut end = start;
    while end < length && bytes[end] != b'\n' {
        end += 1;
    }
    *next = end + 1;
    while end > start && matches!(bytes[end - 1], b' ' | b'\t' | b'\r') {
        end -= 1;
    }
    (start, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_never_become_code_blocks() {
        assert_eq!(
            doc_comment("```\npanic!()\n```"),
            "/// \\`\\`\\`\n/// panic!()\n/// \\`\\`\\`\n"
        );
        assert_eq!(doc_comment("a\n\n    b\n~~~"), "/// a\n///\n/// b\n/// \\~\\~\\~\n");
        assert_eq!(doc_comment("-     a\n1.     b"), "/// \\-     a\n/// 1\\.     b\n");
    }

    #[test]
    fn a_plain_line_is_one_that_escaping_would_not_change() {
        let alphabet = ["a", "1", " ", "`", "_", ".", "-", ")", "/", ":", "*"];
        let digit = |number: usize, place| alphabet[number / 11_usize.pow(place) % 11];
        for number in 0..11_usize.pow(5) {
            let line: String = (0..5).map(|place| digit(number, place)).collect();
            if is_plain(line.as_bytes()) {
                assert_eq!(doc_comment(&line), doc_comment(&format!("{line}\n")));
            }
        }
    }

    #[test]
    fn comments_keep_code_spans_and_lose_control_characters() {
        assert_eq!(doc_comment("`a[i]` is b[i]"), "/// `a[i]` is b\\[i\\]\n");
        assert_eq!(doc_comment("a\rfn b() {}\u{202e}c"), "/// a fn b() {} c\n");
    }
}
