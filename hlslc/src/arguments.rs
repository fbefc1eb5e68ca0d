//! Matches arguments with flags, in all the forms that DXC takes.
//!
//! Invariant: an argument that looks like a flag and is none is an error.

use crate::command::Command;
use crate::flags::{self, Flag};
use crate::named;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

const MOST_FILE_MEBIBYTES: u64 = 1;

/// The arguments as text, with those of each `@file` in its place.
pub(crate) fn read(arguments: Vec<OsString>) -> Result<Vec<String>, String> {
    let mut list = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let not_text = |bad: OsString| format!("`{}` is not valid Unicode", bad.display());
        let argument = argument.into_string().map_err(not_text)?;
        match argument.strip_prefix('@') {
            Some(path) => list.extend(split(path, &read_text(path, MOST_FILE_MEBIBYTES)?)?),
            None => list.push(argument),
        }
    }
    Ok(list)
}

pub(crate) fn read_text(path: &str, most_mebibytes: u64) -> Result<String, String> {
    let read = || {
        let (mut bytes, most) = (Vec::new(), most_mebibytes << 20);
        std::fs::File::open(path)?.take(most + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > most {
            return Err(io::Error::other(format!(
                "it is longer than the limit of {most_mebibytes} MiB for arguments"
            )));
        }
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8 text"))
    };
    let text = read().map_err(|error| format!("cannot read `{path}`: {error}"))?;
    Ok(text.trim_start_matches('\u{FEFF}').into())
}

pub(crate) fn split(path: &str, text: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        words.extend(split_line(line).map_err(|problem| format!("{path}:{number}: {problem}"))?);
    }
    Ok(words)
}

/// Splits at white space that is outside double quotes.
pub(crate) fn split_line(text: &str) -> Result<Vec<String>, &'static str> {
    if text.matches('"').count() % 2 == 1 {
        return Err("this line has a quote that is not closed");
    }
    let mut is_quoted = false;
    let separates = |character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    };
    let words = text.split(separates).filter(|word| !word.is_empty());
    Ok(words.map(|word| word.replace('"', "")).collect())
}

pub(crate) fn apply(command: &mut Command, arguments: &[String]) -> Result<(), String> {
    let mut rest = arguments.iter().map(String::as_str);
    while let Some(argument) = rest.next() {
        if argument == "--" {
            command.inputs.extend(rest.by_ref().filter(|it| !it.is_empty()).map(Into::into));
        } else if let Some(outcome) = named::apply(&mut command.options, argument, &mut rest) {
            outcome?;
        } else if let Some((flag, joined)) = find(argument) {
            let count = flag.values.split_whitespace().count();
            let mut values: Vec<&str> = match joined {
                "" => Vec::new(),
                _ if count > 1 => joined.split_whitespace().collect(),
                _ => vec![joined],
            };
            if !flag.name().ends_with('=') {
                values.extend(rest.by_ref().take(count.saturating_sub(values.len())));
            }
            if values.len() != count {
                return Err(format!("expected `{}`", flag.usage()));
            }
            // An empty folder to search is the current one.
            if values.contains(&"") && flag.name() != "-I" {
                return Err(format!("expected `{}`, but its value is empty", flag.usage()));
            }
            (flag.apply)(command, &values)
                .map_err(|problem| format!("`{}`: {problem}", flag.name()))?;
        } else if argument.starts_with('-') {
            return Err(format!("unknown flag `{argument}`; see `hlslc --help`"));
        } else if !argument.is_empty() {
            command.inputs.push(argument.into());
        }
    }
    Ok(())
}

/// The flag with the longest name that starts `argument`, and the value that is joined to it.
fn find(argument: &str) -> Option<(&'static Flag, &str)> {
    let body = argument.strip_prefix(['-', '/'])?;
    let mut best: Option<(&Flag, &str)> = None;
    for flag in flags::all() {
        for name in flag.names {
            match body.strip_prefix(&name[1..]) {
                Some("") => return Some((flag, "")),
                Some(rest)
                    if !flag.values.is_empty()
                        && best.is_none_or(|best| rest.len() < best.1.len()) =>
                {
                    best = Some((flag, rest));
                }
                _ => {}
            }
        }
    }
    let (flag, rest) = best?;
    // `/Data/a.hlsl` is a file, though `/DA` defines a macro.
    let folder: std::path::PathBuf = Path::new(argument).components().take(2).collect();
    if argument.starts_with('/') && folder.exists() {
        return None;
    }
    let is_long = flag.name().starts_with("--") && !flag.name().ends_with('=');
    Some((flag, if is_long { rest.strip_prefix(['=', ' '])? } else { rest.trim_start() }))
}
