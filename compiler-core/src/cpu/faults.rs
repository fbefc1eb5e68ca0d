//! What the sanitizer has found.
//!
//! Invariant: a place has one report of each kind, which counts the further times.

use crate::Location;
use std::fmt;

/// One fault, with the places that it involves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// Where it showed.
    pub location: Option<Location>,
    /// What happened, and to which thread.
    pub text: String,
    /// How often it happened again there.
    pub repeats: u64,
    /// The calls that led here, innermost first. Then the declaration, or the other access with its calls.
    pub notes: Vec<(Option<Location>, String)>,
    /// How to put it right.
    pub help: Option<&'static str>,
}

impl Fault {
    pub(super) fn new(location: Option<Location>, text: String) -> Self {
        Self { location, text, repeats: 0, notes: Vec::new(), help: None }
    }
}

/// The faults of one run, in the order in which they first showed.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    /// An error, unless there are none.
    #[doc(hidden)]
    pub fn into_result(self) -> Result<(), Self> {
        if self.0.is_empty() { Ok(()) } else { Err(self) }
    }

    /// A run that could not start.
    #[doc(hidden)]
    pub fn refusal(text: String) -> Self {
        Self(vec![Fault::new(None, text)])
    }
}

fn write_at(f: &mut fmt::Formatter<'_>, location: &Option<Location>, text: &str) -> fmt::Result {
    match location {
        Some(it) => write!(f, "{}:{}:{}: {text}", it.file.display(), it.line, it.column),
        None => f.write_str(text),
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_at(f, &self.location, &self.text)?;
        if self.repeats > 0 {
            write!(f, " (and {} more)", self.repeats)?;
        }
        for (location, text) in &self.notes {
            writeln!(f)?;
            write_at(f, location, text)?;
        }
        self.help.map_or(Ok(()), |help| write!(f, "\n    help: {help}"))
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|fault| writeln!(f, "{fault}"))
    }
}

/// The same, so that a test's error can be read.
impl fmt::Debug for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Faults {}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// With the access at this site.
    Race(u32),
    Barrier,
    Unset,
    Range,
    Assertion,
    Steps,
    Unbound,
    Misaligned,
}
