//! Paths as the protocol spells them.
//!
//! Invariant: every URI has a path, so that a buffer which is no file can be served too.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn path_for(uri: &str, is_windows: bool) -> String {
    let Some(rest) = uri.strip_prefix("file:") else {
        return format!("/{}", uri.replace(['/', '\\', ':'], "-"));
    };
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//").filter(|it| it.starts_with('/')))
        .unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8_lossy();
    if is_windows && has_drive(&path) {
        path[1..2].to_ascii_uppercase() + &path[2..]
    } else {
        path.into()
    }
}

fn uri_for(path: &str, is_windows: bool) -> String {
    let plain = path.replacen(r"\\?\UNC\", r"\\", 1).replacen(r"\\?\", "", 1).replace('\\', "/");
    let path = if is_windows { &plain } else { path };
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED))
}

pub(crate) fn to_path(uri: &str) -> PathBuf {
    path_for(uri, cfg!(windows)).into()
}

pub(crate) fn of_path(path: &Path) -> String {
    uri_for(&path.to_string_lossy(), cfg!(windows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_hosts_and_spaces_go_both_ways() {
        for uri in ["file:///c%3A/My%20Game/a.hlsl", "file:///C:/My%20Game/a.hlsl"] {
            assert_eq!(path_for(uri, true), "C:/My Game/a.hlsl");
        }
        assert_eq!(uri_for(r"\\?\C:\My Game\a.hlsl", true), "file:///C:/My%20Game/a.hlsl");
        assert_eq!(path_for("file://host/share/a.hlsl", true), "//host/share/a.hlsl");
        assert_eq!(uri_for(r"\\?\UNC\host\share\a.hlsl", true), "file://host/share/a.hlsl");
        assert_eq!(path_for(&uri_for("/é #1/a%\\b.hlsl", false), false), "/é #1/a%\\b.hlsl");
    }
}
