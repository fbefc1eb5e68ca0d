//! Errors and warnings.
//!
//! Invariant: whoever returns [`Reported`] has pushed an error, so each fault is told once.
//! What makes a diagnostic is marked cold, which moves it out of the code that runs.

mod extensions;
mod levels;
mod message;
mod render;
mod resolve;
mod suggest;

pub(crate) use extensions::Extension;
pub(crate) use levels::LevelChange;
pub(crate) use message::Quote;
pub use message::{Fix, Help, Label, Message, Severity};
pub use render::Reader;

use crate::source::Span;

/// Proof that an error was reported. Callers pass it up and say nothing more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported(());

pub(crate) type Result<T> = std::result::Result<T, Reported>;

/// An error or warning that is not rendered yet.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    /// DXC's name for the warning, such as `conversion`; `None` for an error.
    pub warning: Option<&'static str>,
    pub span: Span,
    pub text: String,
    pub labels: Vec<(Span, String)>,
    pub helps: Vec<Help>,
}

impl Diagnostic {
    #[cold]
    #[inline(never)]
    pub(crate) fn error(span: Span, text: impl Into<String>) -> Self {
        Self { warning: None, span, text: text.into(), labels: Vec::new(), helps: Vec::new() }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn warning(name: &'static str, span: Span, text: impl Into<String>) -> Self {
        Self { warning: Some(name), ..Self::error(span, text) }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn help(mut self, text: impl Into<String>) -> Self {
        self.helps.push(Help { text: text.into(), option: None, fix: None });
        self
    }

    /// Adds help that ends with an option, which is spelt as in the macro.
    #[cold]
    #[inline(never)]
    pub(crate) fn help_option(mut self, text: &str, option: impl Into<String>) -> Self {
        self.helps.push(Help { text: text.into(), option: Some(option.into()), fix: None });
        self
    }

    /// Adds help that an editor can carry out, by putting `new` for `old` in the marked code.
    #[cold]
    #[inline(never)]
    pub(crate) fn fix(mut self, text: impl Into<String>, old: &str, new: &str) -> Self {
        self.helps.push(Help {
            text: text.into(),
            option: None,
            fix: Some(Fix { old: old.into(), new: new.into() }),
        });
        self
    }

    /// Lets an editor offer to put the marked code in parentheses, after `prefix`.
    #[cold]
    #[inline(never)]
    pub(crate) fn fix_around(self, prefix: &str) -> Self {
        self.fix("", Fix::MARKED, &format!("{prefix}({})", Fix::MARKED))
    }

    /// Adds "did you mean" if one of `candidates` is near `name`.
    #[cold]
    #[inline(never)]
    pub(crate) fn suggest(self, name: &str, candidates: &mut dyn Iterator<Item = &str>) -> Self {
        match suggest::nearest(name, candidates) {
            Some(nearest) => self.fix(format!("did you mean `{nearest}`?"), name, nearest),
            None => self,
        }
    }
}

/// All that one compilation has to say.
#[derive(Default)]
pub(crate) struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    /// What `#pragma dxc diagnostic` says, and where.
    pub level_changes: Vec<(Span, LevelChange)>,
}

impl Diagnostics {
    #[cold]
    #[inline(never)]
    pub(crate) fn report(&mut self, error: Diagnostic) -> Reported {
        self.errors += 1;
        self.list.push(error);
        Reported(())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn error(&mut self, span: Span, text: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(span, text))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        self.list.push(warning);
    }

    /// Says again what another compilation has said of the same tokens.
    pub(crate) fn repeat(&mut self, warnings: &[Diagnostic]) {
        self.list.extend_from_slice(warnings);
    }

    /// Fails if any error has been reported.
    pub(crate) fn check(&self) -> Result<()> {
        if self.errors == 0 { Ok(()) } else { Err(Reported(())) }
    }

    pub(crate) fn error_count(&self) -> usize {
        self.errors
    }

    /// The number of diagnostics so far, for [`Self::take_since`].
    pub(crate) fn mark(&self) -> usize {
        self.list.len()
    }

    /// Takes back what was said since `mark`, for an attempt that is allowed to fail.
    pub(crate) fn take_since(&mut self, mark: usize) -> Vec<Diagnostic> {
        let taken = self.list.split_off(mark);
        self.errors -= taken.iter().filter(|diagnostic| diagnostic.warning.is_none()).count();
        taken
    }

    /// Adds a label to every error since `mark`.
    pub(crate) fn label_since(&mut self, mark: usize, span: Span, text: &dyn Fn() -> String) {
        for error in self.list[mark..].iter_mut().filter(|said| said.warning.is_none()) {
            if error.labels.len() < 6 {
                error.labels.push((span, text()));
            }
        }
    }
}
