//! Comments and literals.
//!
//! Invariant: text from a shader stays text, for rustc and for rustdoc.

use std::fmt::Write;

/// Appends a line of Rust source to a `String`.
macro_rules! emit {
    ($code:expr, $($format:tt)*) => {{
        $code.push_str(&format!($($format)*));
        $code.push('\n');
    }};
}
pub(crate) use emit;

/// `///` lines that show `text` as it is: only `` `code` `` within a line is read as Markdown.
pub fn doc_comment(text: &str) -> String {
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
    let mut literal = Vec::with_capacity(words.len() * 16 + 3);
    literal.extend_from_slice(b"b\"");
    for word in words {
        for byte in word.to_le_bytes() {
            match byte {
                0 => literal.extend_from_slice(b"\\0"),
                b'A'..=b'Z' | b'a'..=b'z' => literal.push(byte),
                _ => {
                    let (high, low) = (DIGITS[byte as usize >> 4], DIGITS[byte as usize & 15]);
                    literal.extend_from_slice(&[b'\\', b'x', high, low]);
                }
            }
        }
    }
    literal.push(b'"');
    String::from_utf8_lossy(&literal).into_owned()
}

/// Appends `source`, indented by its brackets: a line that ends in one opens a level.
pub(crate) fn indent(source: &str, mut depth: usize, out: &mut String) {
    let mut follows_gap = false;
    for line in source.lines().map(str::trim) {
        if std::mem::replace(&mut follows_gap, line.is_empty()) && line.is_empty() {
            continue;
        }
        if line.starts_with(['}', ']', ')']) {
            depth = depth.saturating_sub(1);
        }
        let width = if line.is_empty() { 0 } else { depth * 4 };
        let _ = writeln!(out, "{:width$}{line}", "");
        if line.ends_with(['{', '[', '(']) && !line.starts_with("//") {
            depth += 1;
        }
    }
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
    fn comments_keep_code_spans_and_lose_control_characters() {
        assert_eq!(doc_comment("`a[i]` is b[i]"), "/// `a[i]` is b\\[i\\]\n");
        assert_eq!(doc_comment("a\rfn b() {}\u{202e}c"), "/// a fn b() {} c\n");
    }
}
