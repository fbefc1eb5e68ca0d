//! The axes along which a program is compiled many times, and the Rust key that picks one result.
//!
//! Invariant: permutations are numbered like digits, with the first axis the least significant.

use crate::error::{Error, Result};
use include_hlsl_bindgen::{doc_comment, snake_name};
use std::collections::BTreeMap;

const MOST_PERMUTATIONS: usize = 1 << 16;

/// The name of the generated key type.
pub(crate) const KEY: &str = "Key";

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    pub kind: Kind,
    /// What each position is called; `false` and `true` for a flag.
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The macro is 1, or not defined.
    Flag,
    /// The macro is the position, and each position has a macro of its own.
    Choice,
    /// The macro is the value's text.
    Values,
}

impl Axis {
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

    /// The name of its enum, unless it is a flag.
    pub(crate) fn rust_type(&self) -> Option<String> {
        (self.kind != Kind::Flag).then(|| camel_name(&self.name))
    }
}

/// `VeryHigh` for `VERY_HIGH`, `V4` for `4`, and `Minus1_5` for `-1.5`.
pub(crate) fn camel_name(text: &str) -> String {
    let mut name = String::from(if text.starts_with('-') { "Minus" } else { "" });
    for word in snake_name(text).trim_start_matches("r#").split('_').filter(|word| !word.is_empty())
    {
        if word.starts_with(char::is_numeric) && name.is_empty() {
            name.push('V');
        } else if word.starts_with(char::is_numeric) && name.ends_with(char::is_numeric) {
            name.push('_');
        }
        name.push_str(&word[..1].to_ascii_uppercase());
        name.push_str(&word[1..]);
    }
    if name == "Self" { name + "_" } else { name }
}

/// How many permutations there are, or what is wrong with the axes.
pub(crate) fn count(axes: &[Axis]) -> Result<usize> {
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    distinct(axes.iter().map(|axis| (snake_name(&axis.name), &*axis.name)))?;
    let enums = axes.iter().filter_map(|axis| Some((axis.rust_type()?, &*axis.name)));
    distinct(enums.chain([(KEY.into(), "the key")]))?;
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
            return Err(Error::new(format_args!(
                "{value:?} of `{name}` is no name\n  = help: {help}"
            )));
        }
        distinct(values.iter().map(|value| (camel_name(value), &**value)))?;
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
pub(crate) fn with_steps(axes: &[Axis]) -> impl Iterator<Item = (&Axis, usize)> {
    axes.iter()
        .scan(1, |step, axis| Some((axis, std::mem::replace(step, *step * axis.values.len()))))
}

fn positions(axes: &[Axis], number: usize) -> impl Iterator<Item = (&Axis, usize)> {
    with_steps(axes).map(move |(axis, step)| (axis, number / step % axis.values.len()))
}

/// The macros of one permutation.
pub(crate) fn defines(axes: &[Axis], number: usize) -> Vec<(String, String)> {
    positions(axes, number).flat_map(|(axis, position)| axis.defines(position)).collect()
}

/// Which permutation a message is about; empty if there is only one.
pub(crate) fn note(axes: &[Axis], number: usize) -> String {
    let setting = |(axis, at): (&Axis, usize)| format!("{} = {}", axis.name, axis.values[at]);
    let settings: Vec<_> = positions(axes, number).map(setting).collect();
    if axes.is_empty() { String::new() } else { format!("compiled with {}", settings.join(", ")) }
}

/// The Rust source of the key and its enums.
pub(crate) fn rust_items(axes: &[Axis], count: usize) -> String {
    const DERIVE: &str =
        "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]";
    let (mut enums, mut fields, mut terms) = (String::new(), String::new(), Vec::new());
    for (axis, step) in with_steps(axes) {
        let (name, field) = (&axis.name, snake_name(&axis.name));
        let ty = axis.rust_type();
        fields +=
            &format!("/// Sets `{name}`.\npub {field}: {},\n", ty.as_deref().unwrap_or("bool"));
        terms.push(match step {
            1 => format!("self.{field} as usize"),
            _ => format!("self.{field} as usize * {step}"),
        });
        if let Some(ty) = ty {
            enums += &format!(
                "/// The values of `{name}`.\n{DERIVE}\n#[allow(clippy::enum_variant_names)]\n"
            );
            enums += &format!("pub enum {ty} {{\n#[default]\n");
            for value in &axis.values {
                enums += &format!(
                    "{}{},\n",
                    doc_comment(&format!("{name} is {value}.")),
                    camel_name(value)
                );
            }
            enums += "}\n\n";
        }
    }
    let all: String = (0..count).map(|number| rust_key(axes, number)).collect();
    let index = terms.join(" + ");
    format!(
        "{enums}/// One permutation of this program.\n{DERIVE}\npub struct {KEY} {{\n{fields}}}\n\n\
         impl {KEY} {{\n/// Every permutation, in the order of `index`.\n\
         pub const ALL: [Self; {count}] = [\n{all}];\n\n\
         /// The place of this permutation in `ALL`.\n#[must_use]\n\
         pub const fn index(self) -> usize {{\n{index}\n}}\n}}\n"
    )
}

fn rust_key(axes: &[Axis], number: usize) -> String {
    let field = |(axis, position): (&Axis, usize)| {
        let (field, value) = (snake_name(&axis.name), &axis.values[position]);
        match axis.rust_type() {
            Some(ty) => format!("{field}: {ty}::{}", camel_name(value)),
            None => format!("{field}: {value}"),
        }
    };
    format!("Self {{ {} }},\n", positions(axes, number).map(field).collect::<Vec<_>>().join(", "))
}

#[test]
fn any_text_names_a_variant() {
    let names = ["VERY_HIGH", "4", "-1.5", "15", "float3", "self", "type", "}"].map(camel_name);
    assert_eq!(names, ["VeryHigh", "V4", "Minus1_5", "V15", "Float3", "Self_", "Type", "Unnamed"]);
}
