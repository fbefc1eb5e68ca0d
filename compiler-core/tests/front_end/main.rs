//! The preprocessor, the parser and the checker, without any code being made.

#[cfg(feature = "editor")]
mod analysis;
mod checker;
mod parser;
mod preprocessor;

use compiler_core::{Files, Message, Options, Request, analyze, with_large_stack};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Files by name; the first is the main one.
struct Tree<'a>(&'a [(&'a str, &'a str)]);

impl Files for Tree<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| Path::new(file.0) == path);
        Ok(file.ok_or(ErrorKind::NotFound)?.1.into())
    }
}

fn analyzed(files: &[(&str, &str)], options: &Options, request: Request) -> Vec<Message> {
    let work = || analyze(Path::new(files[0].0), options, &Tree(files), request).messages(options);
    with_large_stack(&work).unwrap()
}

/// Each message as `line: text`.
fn lines_of(messages: &[Message]) -> Vec<String> {
    let line = |message: &Message| message.location.as_ref().map_or(0, |it| it.line);
    messages.iter().map(|message| format!("{}: {}", line(message), message.text)).collect()
}

fn messages(source: &str) -> Vec<String> {
    lines_of(&analyzed(&[("a.hlsl", source)], &Options::default(), Request::default()))
}

/// The checker must find each condition true, after the declarations.
#[track_caller]
fn holds(declarations: &str, conditions: &[&str]) {
    for condition in conditions {
        let found = messages(&format!("{declarations}\n_Static_assert({condition}, \"\");"));
        assert!(found.is_empty(), "{condition}: {found:?}");
    }
}

/// Each source must give one message, which has that text.
#[track_caller]
fn says(cases: &[(&str, &str)]) {
    for (source, text) in cases {
        let found = messages(source);
        assert!(matches!(&found[..], [only] if only.contains(text)), "{source}: {found:?}");
    }
}
