//! Turns the bytes of a file, as people save them, into text.
//!
//! Invariant: the text has the file's lines and columns, ends its lines with `\n` alone, and holds
//! no NUL before [`TERMINATOR`], so that the lexer can look ahead without checking for the end.

use crate::limits;

pub(crate) const TERMINATOR: &str = "\n\0\0\0";

/// The text, or why the bytes are none. Without a byte-order mark it is taken as UTF-8, and what is
/// not becomes U+FFFD, which comments can bear.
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
            String::from_utf8(bytes)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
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
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text.push_str(TERMINATOR);
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    String::from_utf16_lossy(&units)
}
