//! Turns the bytes of a file, as people save them, into text.
//!
//! Invariant: the text has the file's lines and columns, ends its lines with `\n` alone, and holds
//! no NUL before [`TERMINATOR`], so that the lexer can look ahead without checking for the end.

use crate::limits;

pub(crate) const TERMINATOR: &str = "\n\0\0\0";

/// What Windows-1252 has at 0x80 to 0x9F, where it differs from Latin-1.
const WINDOWS_1252: &str = "€\u{FFFD}‚ƒ„…†‡ˆ‰Š‹Œ\u{FFFD}Ž\u{FFFD}\u{FFFD}‘’“”•–—˜™š›œ\u{FFFD}žŸ";

/// The text, or why the bytes are none.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String, String> {
    if bytes.len() > limits::SOURCE_BYTES {
        let limit = limits::SOURCE_BYTES >> 20;
        return Err(format!("it is larger than the limit of {limit} MiB for a source file"));
    }
    let mut text = match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(&bytes[2..], u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(&bytes[2..], u16::from_be_bytes),
        _ => {
            if bytes.starts_with(b"\xEF\xBB\xBF") {
                bytes.drain(..3);
            }
            String::from_utf8(bytes).unwrap_or_else(|error| legacy(error.as_bytes()))
        }
    };
    // Some tools end a file with a NUL or with DOS's end-of-file mark.
    while let Some(0 | 0x1A) = text.as_bytes().last() {
        text.pop();
    }
    if text.as_bytes().contains(&0) {
        return Err("it is a binary file, not text".into());
    }
    if text.as_bytes().contains(&b'\r') {
        text = with_line_feeds(&text);
    }
    text.push_str(TERMINATOR);
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    String::from_utf16_lossy(&units)
}

/// Keeps what is UTF-8 and takes the rest as Windows-1252. Other code pages come out garbled,
/// which comments can bear.
fn legacy(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() + 64);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            text.push(WINDOWS_1252.chars().nth(byte as usize - 0x80).unwrap_or(byte as char));
        }
    }
    // In Shift-JIS, Big5 and GBK a character's second byte may be a backslash's. At the end of a
    // comment it would swallow the next line.
    let mut mended = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        match line.trim_ascii_end().strip_suffix('\\') {
            Some(rest) if rest.ends_with(|c: char| c > '\u{A0}') => {
                mended.push_str(rest);
                mended.push('\u{FFFD}');
                mended.push_str(&line[rest.len() + 1..]);
            }
            _ => mended.push_str(line),
        }
    }
    mended
}

fn with_line_feeds(text: &str) -> String {
    let mut result = String::with_capacity(text.len() + TERMINATOR.len());
    let mut pieces = text.split('\r');
    result.push_str(pieces.next().unwrap_or_default());
    for piece in pieces {
        if !matches!(piece.as_bytes(), [b'\n', ..]) {
            result.push('\n');
        }
        result.push_str(piece);
    }
    result
}
