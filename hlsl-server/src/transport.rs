//! Reads and writes the protocol's messages.
//!
//! Invariant: a message that cannot be read loses only itself, whatever length it claims.

use lsp_server::Message;
use std::io::{self, BufRead, Read};

/// No header has a longer line.
const LONGEST_LINE: u64 = 1 << 12;
/// Four times the largest source file, for escapes.
const LONGEST_BODY: u64 = 1 << 28;

/// The next message or why it is none. `None` is the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input.take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a body that was longer than it said, the header starts in the middle of a line.
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, number)), _) => length = number.trim().parse::<u64>().ok(),
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    if length > LONGEST_BODY {
        return Some(Err(format!("a message may have {LONGEST_BODY} bytes, not {length}")));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_str(&String::from_utf8_lossy(&body)).map_err(|cause| cause.to_string()))
}

/// A client that has gone also ends the input, and so the server.
pub(crate) fn send(message: impl Into<Message>) {
    message.into().write(&mut io::stdout().lock()).ok();
}

pub(crate) fn notify(method: &str, params: serde_json::Value) {
    send(lsp_server::Notification { method: method.into(), params });
}
