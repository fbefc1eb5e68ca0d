//! The axes along which a program is compiled many times.
//!
//! Invariant: permutations are numbered like digits, with the first axis the least significant.

use crate::error::{Error, Result};
use compiler_core::Message;
use include_hlsl_bindgen::{snake_name, variant_name};
use std::collections::BTreeMap;

/// How the note that names a permutation starts.
pub const NOTE: &str = "compiled with";
const MOST_PERMUTATIONS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    pub kind: Kind,
    /// What each position is called; `false` and `true` for a flag.
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The macro is 1, or not defined.
    Flag,
    /// The macro is the position, and each position has a macro of its own.
    Choice,
    /// The macro is the value's text.
    Values,
}

compiler_core::stored_structs!(Axis { name, kind, values });
compiler_core::stored_enums!(Kind { Flag, Choice, Values });

impl Axis {
    pub fn flag(name: &str) -> Self {
        Self { name: name.into(), kind: Kind::Flag, values: vec!["false".into(), "true".into()] }
    }

    fn defines(&self, position: usize) -> Vec<(String, String)> {
        let own = |text: String| (self.name.clone(), text);
        match self.kind {
            Kind::Flag => Vec::from_iter((position == 1).then(|| own("1".into()))),
            Kind::Values => vec![own(self.values[position].clone())],
            Kind::Choice => {
                let named = self.values.iter().enumerate();
                let named =
                    named.map(|(at, value)| (format!("{}_{value}", self.name), at.to_string()));
                named.chain([own(position.to_string())]).collect()
            }
        }
    }

    pub fn for_generator(&self) -> include_hlsl_bindgen::Axis {
        let values = (self.kind != Kind::Flag).then(|| self.values.clone());
        include_hlsl_bindgen::Axis { name: self.name.clone(), values }
    }
}

/// How many permutations there are, or what is wrong with the axes.
pub fn count(axes: &[Axis]) -> Result<usize> {
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    distinct(axes.iter().map(|axis| (snake_name(&axis.name), &*axis.name)))?;
    let mut count = 1usize;
    for Axis { name, kind, values } in axes {
        if !is_name(name) || name.starts_with(char::is_numeric) {
            return Err(Error::new(format_args!("{name:?} cannot be the name of a macro")));
        }
        if values.is_empty() {
            return Err(Error::new(format_args!("`{name}` has nothing to choose from")));
        }
        if let Some(value) = values.iter().find(|it| *kind == Kind::Choice && !is_name(it)) {
            let help = "`values` defines a macro as any text";
            let error = Message::error(format_args!("{value:?} of `{name}` is no name"));
            return Err(Error::of(vec![error.help(help)]));
        }
        distinct(values.iter().map(|value| (variant_name(value), &**value)))?;
        count = count.saturating_mul(values.len());
    }
    if count > MOST_PERMUTATIONS {
        return Err(Error::new(format_args!(
            "a program may have {MOST_PERMUTATIONS} permutations, not {count}"
        )));
    }
    Ok(count)
}

fn distinct<'a>(names: impl Iterator<Item = (String, &'a str)>) -> Result<()> {
    let mut taken = BTreeMap::new();
    for (rust, given) in names {
        if let Some(first) = taken.insert(rust.clone(), given) {
            return Err(Error::new(format_args!(
                "`{first}` and `{given}` would both be `{rust}` in Rust"
            )));
        }
    }
    Ok(())
}

/// Each axis with the distance between the numbers of its neighbouring positions.
pub fn with_steps(axes: &[Axis]) -> impl Iterator<Item = (&Axis, usize)> {
    axes.iter()
        .scan(1, |step, axis| Some((axis, std::mem::replace(step, *step * axis.values.len()))))
}

fn positions(axes: &[Axis], number: usize) -> impl Iterator<Item = (&Axis, usize)> {
    with_steps(axes).map(move |(axis, step)| (axis, number / step % axis.values.len()))
}

/// The macros of one permutation.
pub fn defines(axes: &[Axis], number: usize) -> Vec<(String, String)> {
    positions(axes, number).flat_map(|(axis, position)| axis.defines(position)).collect()
}

/// Which permutation a message is about.
pub fn note(axes: &[Axis], number: usize) -> Option<String> {
    let setting = |(axis, at): (&Axis, usize)| format!("{} = {}", axis.name, axis.values[at]);
    let settings: Vec<_> = positions(axes, number).map(setting).collect();
    (!axes.is_empty()).then(|| format!("{NOTE} {}", settings.join(", ")))
}
