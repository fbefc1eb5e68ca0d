//! Why bindings cannot be generated.
//!
//! Invariant: a message names things as the shader spells them, and points at their declarations.

use compiler_core::{Location, Message};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) struct Error {
    message: Box<Message>,
    /// Whether it says which module it concerns.
    has_module: bool,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(text: impl std::fmt::Display) -> Self {
        Message::error(text).into()
    }

    fn with(self, change: impl FnOnce(Message) -> Message) -> Self {
        Self { message: Box::new(change(*self.message)), ..self }
    }

    pub(crate) fn help(self, text: &str) -> Self {
        self.with(|message| message.help(text))
    }

    pub(crate) fn help_option(self, text: &str, option: String) -> Self {
        self.with(|message| message.help_option(text, option))
    }

    /// Points at a declaration: first at the culprit, and then at what it is in conflict with.
    pub(crate) fn at(self, place: &Option<Location>) -> Self {
        let text = if self.message.location.is_some() { "the other one" } else { "" };
        self.with(|message| message.at(place.as_ref(), text))
    }

    pub(crate) fn within(mut self, module: &[String]) -> Self {
        if !self.has_module && !module.is_empty() {
            self.message.text = format!("in `{}`: {}", module.join("::"), self.message.text);
            self.has_module = true;
        }
        self
    }

    pub(crate) fn into_message(self) -> Message {
        *self.message
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self { message: Box::new(message), has_module: false }
    }
}

/// The result of `work`, or else an internal error for its panic. `doing` says what the work is.
pub fn without_panics<T>(
    doing: &str,
    work: impl FnOnce() -> T,
) -> std::result::Result<T, Box<Message>> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        let error = Message::error(format_args!("internal error while {doing}: {cause}"));
        Box::new(error.note("this is a bug in include-hlsl; please report it with the shader"))
    })
}

/// Does a step for the module at `path`, which its error or its panic then names.
pub(crate) fn within<T>(path: &[String], step: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome =
        without_panics("generating bindings", step).unwrap_or_else(|it| Err((*it).into()));
    outcome.map_err(|error| error.within(path))
}

#[test]
fn a_panic_becomes_an_error_that_names_the_module() {
    let error = within::<()>(&["post".into(), "blur".into()], || panic!("lost")).unwrap_err();
    let expected = "in `post::blur`: internal error while generating bindings: lost";
    assert_eq!(error.into_message().text, expected);
}
