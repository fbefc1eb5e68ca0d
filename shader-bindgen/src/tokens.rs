//! Names, literals and comments as tokens.
//!
//! Invariant: text from a shader stays text, for rustc and for rustdoc.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use std::fmt::{Debug, Display};

/// Takes what `names` makes.
pub fn ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// The name of a variant without fields.
pub(crate) fn variant(value: impl Debug) -> Ident {
    ident(&format!("{value:?}"))
}

pub(crate) fn number(value: impl Into<u32>) -> Literal {
    Literal::u32_unsuffixed(value.into())
}

/// A number in a notation of the caller's choice.
pub(crate) fn literal(number: impl Display) -> Literal {
    number.to_string().parse().expect("a number is a literal")
}

/// Rust that an option gives, unless it is empty or has no tokens.
pub(crate) fn users_tokens(text: &str) -> Option<TokenStream> {
    text.parse().ok().filter(|tokens: &TokenStream| !tokens.is_empty())
}

pub(crate) fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// Documentation that shows `text` as it is: only `` `code` `` within a line is read as Markdown.
pub(crate) fn doc_comment(text: &str) -> TokenStream {
    let lines = if is_plain(text.as_bytes()) { vec![format!(" {text}")] } else { doc_lines(text) };
    quote!(#(#[doc = #lines])*)
}

fn doc_lines(text: &str) -> Vec<String> {
    let escaped = |line: &str| {
        let line = line.replace(|c| !is_visible(c), " ");
        let mut out = String::from(if line.trim().is_empty() { "" } else { " " });
        escape_markdown(line.trim(), &mut out);
        out
    };
    text.trim().lines().map(escaped).collect()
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
pub(crate) fn doc_or(comment: &str, fallback: &str) -> TokenStream {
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

/// A constant Rust expression of the type `&'static [u32]`, for little-endian words.
pub fn spirv_expression(bytes: &[u8]) -> TokenStream {
    let bytes = byte_string(bytes);
    quote!({
        const MODULE: &::include_hlsl::__private::Spirv<[u8]> = &::include_hlsl::__private::Spirv::new(*#bytes);
        const { ::include_hlsl::__private::words(MODULE) }
    })
}

/// The words in little-endian order.
pub fn spirv_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// It costs rustc far less than an array of numbers.
pub(crate) fn byte_string(bytes: &[u8]) -> TokenStream {
    Literal::byte_string(bytes).into_token_stream()
}

#[cfg(test)]
mod tests {
    use super::{doc_lines, is_plain};

    fn doc_comment(text: &str) -> String {
        crate::print::print(super::doc_comment(text), 0)
    }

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
                assert_eq!(doc_lines(&line), [format!(" {line}")]);
            }
        }
    }

    #[test]
    fn comments_keep_code_spans_and_lose_control_characters() {
        assert_eq!(doc_comment("`a[i]` is b[i]"), "/// `a[i]` is b\\[i\\]\n");
        assert_eq!(doc_comment("a\rfn b() {}\u{202e}c"), "/// a fn b() {} c\n");
    }
}
