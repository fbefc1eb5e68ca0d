//! Why bindings cannot be generated.
//!
//! Invariant: a message names things as the shader spells them.

use compiler_core::{Files, InterfaceError, Options};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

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
    /// The declarations that it is about, the culprit last.
    names: Vec<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { module: String::new(), text: text.into(), help: None, names: Vec::new() }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Names a declaration, or a member or parameter as `Parent.name`.
    pub(crate) fn about(mut self, name: &str) -> Self {
        self.names.push(name.into());
        self
    }

    pub(crate) fn within(mut self, module: &[String]) -> Self {
        if self.module.is_empty() {
            self.module = module.join("::");
        }
        self
    }

    /// What `Display` gives, with the lines of `shader` that declare what the error is about.
    #[doc(hidden)]
    pub fn located(&self, shader: &Path, options: &Options, files: &dyn Files) -> Option<String> {
        if self.names.is_empty() {
            return None;
        }
        let (text, help) = (&self.headline(), self.help.as_deref());
        let error = InterfaceError { text, help, names: &self.names };
        let message = without_panics(|| error.locate(shader, options, files)).ok()??;
        message.rendered.strip_prefix("error: ").map(String::from)
    }

    fn headline(&self) -> String {
        match self.module.as_str() {
            "" => self.text.clone(),
            module => format!("in `{module}`: {}", self.text),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.help.iter().try_for_each(|help| write!(f, "\n  = help: {help}"))
    }
}

impl std::error::Error for Error {}

/// The result of `work`, or else the cause of its panic and a plea to report it, which end the
/// message of an internal error.
pub fn without_panics<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        format!(
            "{cause}\n  = note: this is a bug in include-hlsl; please report it with the shader"
        )
    })
}

/// Does a step for the module at `path`, which its error or its panic then names.
pub(crate) fn within<T>(path: &[String], step: impl FnOnce() -> Result<T>) -> Result<T> {
    let internal = |cause| Err(Error::new(format!("internal error in the generator: {cause}")));
    without_panics(step).unwrap_or_else(internal).map_err(|error| error.within(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_names_the_module() {
        let error = within::<()>(&["post".into(), "blur".into()], || panic!("lost")).unwrap_err();
        let expected = "in `post::blur`: internal error in the generator: lost\n";
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}
