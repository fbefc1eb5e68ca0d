//! Why a build failed.
//!
//! Invariant: each fault is told once, however many shaders or permutations meet it.

use compiler_core::{Location, Message};
use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

/// All that went wrong in a build. It displays as rustc's errors do, one after another.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    messages: Vec<Message>,
    rendered: Vec<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn of(messages: Vec<Message>) -> Self {
        Self { rendered: rendered(&messages), messages }
    }

    pub(crate) fn new(text: impl fmt::Display) -> Self {
        Self::of(vec![Message::error(text)])
    }

    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot {action} `{}`: {cause}", path.display()))
    }

    /// Each error, with its place in the source where it has one.
    pub fn messages(&self) -> &[String] {
        &self.rendered
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered.join("\n\n"))
    }
}

/// The same as `Display`, because `unwrap` and a `main` that returns the error print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

pub(crate) fn rendered(messages: &[Message]) -> Vec<String> {
    messages.iter().map(Message::to_string).collect()
}

/// Errors or warnings, in order and without repeats.
#[derive(Default)]
pub(crate) struct Messages {
    pub list: Vec<Message>,
    /// The text and the place tell a fault; its notes differ between shaders.
    seen: BTreeSet<(String, Option<Location>)>,
}

impl Messages {
    pub(crate) fn add(&mut self, message: Message) {
        if self.seen.insert((message.text.clone(), message.location.clone())) {
            self.list.push(message);
        }
    }

    pub(crate) fn error(&mut self, text: impl fmt::Display) {
        self.add(Message::error(text));
    }

    pub(crate) fn warning(&mut self, text: impl fmt::Display) {
        self.add(Message::warning(text));
    }

    /// The value of a step that went well. One that failed adds its errors.
    pub(crate) fn keep<T>(&mut self, step: Result<T>) -> Option<T> {
        step.map_err(|error| error.messages.into_iter().for_each(|message| self.add(message))).ok()
    }

    /// Fails if there is any message.
    pub(crate) fn check(self) -> Result<()> {
        if self.list.is_empty() { Ok(()) } else { Err(Error::of(self.list)) }
    }
}
