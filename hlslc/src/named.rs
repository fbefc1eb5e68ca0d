//! The macro's options as flags: `array_sizes = { a = 4, b = 8 }` is `--array-sizes a=4,b=8`.
//!
//! Invariant: every row of the table of options has its flag, unless one in [`flags`] has that name.

use crate::flags;
use compiler_core::settings::{Argument, Entry, Row, Table};
use include_hlsl_bindgen::Options;

fn flag_of(row: &Row) -> String {
    format!("--{}", row.name().replace('_', "-"))
}

fn rows() -> impl Iterator<Item = Row> {
    let is_free = |row: &Row| flags::all().all(|flag| flag.name() != flag_of(row));
    Options::default().rows().into_iter().filter(is_free)
}

/// Applies `argument` if it is such a flag. Its value may be the next of `rest`.
pub(crate) fn apply<'a>(
    options: &mut Options,
    argument: &'a str,
    rest: &mut dyn Iterator<Item = &'a str>,
) -> Option<Result<(), String>> {
    argument.strip_prefix("--")?;
    let (flag, joined) =
        argument.split_once(['=', ' ']).map_or((argument, None), |it| (it.0, Some(it.1)));
    let row = rows().find(|row| flag_of(row) == flag)?;
    let value = if row.is_switch { joined } else { joined.or_else(|| rest.next()).or(Some("")) };
    if value == Some("") {
        return Some(Err(format!("`{flag}` needs a value, as in `{}`", usage(&row))));
    }
    let is_list = row.example.ends_with([')', ']', '}']);
    let value =
        value.map(|it| Argument::parse(&if is_list { format!("[{it}]") } else { it.into() }));
    let outcome = options.set(&Entry { key: Argument::parse(row.name()), value })?;
    Some(outcome.map_err(|invalid| format!("`{flag}`: {}", invalid.text)))
}

/// The row's example as a flag.
fn usage(row: &Row) -> String {
    let Some((_, value)) = row.example.split_once(" = ") else { return flag_of(row) };
    let inside = value.strip_prefix(['(', '[', '{']).map_or(value, |rest| &rest[..rest.len() - 1]);
    format!("{}={}", flag_of(row), inside.replace([' ', '"'], ""))
}

pub(crate) fn help() -> String {
    let lines = rows().map(|row| format!("  {}\n", usage(&row)));
    format!(
        "\nThe macro's options, each with an example of its value:\n{}",
        lines.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::Command;

    #[test]
    fn each_flag_sets_what_the_macros_option_does() {
        for row in rows() {
            let mut wanted = Options::default();
            let entry = &Argument::parse(&format!("[{}]", row.example)).list()[0];
            wanted.set(entry).unwrap().unwrap();
            assert_ne!(wanted, Options::default(), "{}", row.example);
            let command = Command::parse(Default::default(), &[usage(&row)]).unwrap();
            assert_eq!(command.options, wanted, "{}", row.example);
        }
    }
}
