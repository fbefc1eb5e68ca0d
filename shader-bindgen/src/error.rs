//! Why bindings cannot be generated.
//!
//! Invariant: a message names things as the shader spells them.

use std::fmt;

/// A reason why bindings cannot be generated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The path of the module that it concerns, such as `post::blur`; empty if it concerns all.
    pub module: String,
    /// What is wrong.
    pub text: String,
    /// What to do about it.
    pub help: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { module: String::new(), text: text.into(), help: None }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn within(mut self, module: &[String]) -> Self {
        if self.module.is_empty() {
            self.module = module.join("::");
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.module.is_empty() {
            write!(f, "in `{}`: ", self.module)?;
        }
        f.write_str(&self.text)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  = help: {help}"))
    }
}

impl std::error::Error for Error {}
