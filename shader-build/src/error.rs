//! Why a build failed.
//!
//! Invariant: each fault is told once, however many shaders or permutations meet it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

/// All that went wrong in a build. It displays as rustc's errors do, one after another.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    messages: Vec<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(text: impl fmt::Display) -> Self {
        Self { messages: vec![format!("error: {text}")] }
    }

    pub(crate) fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot {action} `{}`: {cause}", path.display()))
    }

    /// Each error, with its place in the source where it has one.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("\n\n"))
    }
}

/// The same as `Display`, because `unwrap` and a `main` that returns the error print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Errors or warnings, in order and without repeats.
#[derive(Default)]
pub(crate) struct Messages {
    pub list: Vec<String>,
    seen: BTreeSet<String>,
}

impl Messages {
    /// Adds a rendered message, with a note on where it arose if it is the first of its kind.
    pub(crate) fn add(&mut self, message: &str, note: &str) {
        let message = message.trim_end();
        // The headline and the place tell a fault; the chain of includes differs between shaders.
        if self.seen.insert(message.lines().take(2).map(str::trim).collect()) {
            let lead = if note.is_empty() { "" } else { "\n  = note: " };
            self.list.push(format!("{message}{lead}{note}"));
        }
    }

    pub(crate) fn error(&mut self, text: impl fmt::Display) {
        self.add(&format!("error: {text}"), "");
    }

    /// The value of a step that went well. One that failed adds its errors.
    pub(crate) fn keep<T>(&mut self, step: Result<T>) -> Option<T> {
        step.map_err(|error| error.messages.iter().for_each(|message| self.add(message, ""))).ok()
    }

    /// Fails if there is any message.
    pub(crate) fn check(self) -> Result<()> {
        if self.list.is_empty() { Ok(()) } else { Err(Error { messages: self.list }) }
    }
}
