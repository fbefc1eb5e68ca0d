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

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[doc(hidden)]
    pub fn of(messages: Vec<Message>) -> Self {
        Self { rendered: rendered(&messages), messages }
    }

    #[doc(hidden)]
    pub fn new(text: impl fmt::Display) -> Self {
        Self::of(vec![Message::error(text)])
    }

    #[doc(hidden)]
    pub fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot {action} `{}`: {cause}", path.display()))
    }

    #[doc(hidden)]
    pub fn into_messages(self) -> Vec<Message> {
        self.messages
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

pub fn rendered(messages: &[Message]) -> Vec<String> {
    messages.iter().map(Message::to_string).collect()
}

/// Errors or warnings, in order and without repeats.
#[derive(Default)]
pub struct Messages {
    pub list: Vec<Message>,
    /// The text and the place tell a fault; its notes differ between shaders.
    seen: BTreeSet<(String, Option<Location>)>,
}

impl Messages {
    pub fn add(&mut self, message: Message) {
        if self.seen.insert((message.text.clone(), message.location.clone())) {
            self.list.push(message);
        }
    }

    pub fn error(&mut self, text: impl fmt::Display) {
        self.add(Message::error(text));
    }

    pub fn warning(&mut self, text: impl fmt::Display) {
        self.add(Message::warning(text));
    }

    /// The value of a step that went well. One that failed adds its errors.
    pub fn keep<T>(&mut self, step: Result<T>) -> Option<T> {
        step.map_err(|error| error.messages.into_iter().for_each(|message| self.add(message))).ok()
    }

    /// Fails if there is any message.
    pub fn check(self) -> Result<()> {
        if self.list.is_empty() { Ok(()) } else { Err(Error::of(self.list)) }
    }
}
