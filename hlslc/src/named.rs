//! The macro's options as flags: `array_sizes = { a = 4, b = 8 }` is `--array-sizes a=4,b=8`.
//!
//! Invariant: every row of the table of options has its flag, unless one in [`flags`] has that name.

use crate::flags;
use compiler_core::settings::{Argument, Entry, Row, Table, flag};
use include_hlsl_bindgen::Options;

fn is_free(row: &Row) -> bool {
    let own = flag(row.name());
    flags::all().all(|other| other.name() != own)
}

fn rows() -> impl Iterator<Item = Row> {
    Options::default().rows().into_iter().filter(is_free)
}

/// Applies `argument` if it is such a flag. Its value may be the next of `rest`.
pub(crate) fn apply<'a>(
    options: &mut Options,
    argument: &'a str,
    rest: &mut dyn Iterator<Item = &'a str>,
) -> Option<Result<(), String>> {
    argument.strip_prefix("--")?;
    let (given, joined) =
        argument.split_once(['=', ' ']).map_or((argument, None), |it| (it.0, Some(it.1)));
    let row = options.rows().into_iter().find(|row| flag(row.name()) == given).filter(is_free)?;
    let value = if row.is_switch { joined } else { joined.or_else(|| rest.next()).or(Some("")) };
    if value == Some("") {
        return Some(Err(format!("`{given}` needs a value, as in `{}`", flag(row.example))));
    }
    let is_list = row.example.ends_with([')', ']', '}']);
    let value =
        value.map(|it| Argument::parse(&if is_list { format!("[{it}]") } else { it.into() }));
    let outcome = options.set(&Entry { key: Argument::parse(row.name()), value })?;
    Some(outcome.map_err(|invalid| format!("`{given}`: {}", invalid.text)))
}

pub(crate) fn help() -> String {
    let lines = rows().map(|row| format!("  {}\n", flag(row.example)));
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
        let with_dxcs_flags = ["extensions = [KHR]", "language = 2018", "vulkan = 1.1"];
        for option in rows()
            .map(|row| row.example)
            .filter(|it| !it.starts_with("extensions"))
            .chain(with_dxcs_flags)
        {
            let mut wanted = Options::default();
            let entry = &Argument::parse(&format!("[{option}]")).list()[0];
            wanted.set(entry).unwrap().unwrap();
            assert_ne!(wanted, Options::default(), "{option}");
            for flag in [flag(option), compiler_core::settings::best_flag(option)] {
                let command = Command::parse(Default::default(), &[flag]).unwrap();
                assert_eq!(command.options, wanted, "{option}");
            }
        }
    }
}
