//! Matches a case's `CHECK` lines against its buffers, printed as the suite's runner prints them.
//!
//! Invariant: after a line that names a buffer, lines match only inside that buffer.

use super::buffers::{Buffer, count, numbers, text};
use crate::{Result, Scalar};
use regex_lite::{Regex, escape};

/// A list goes on in the next line once one is longer.
const WRAP_COLUMN: usize = 70;
/// Where the value of a key starts.
const VALUE_COLUMN: usize = 21;

/// As C's `%g`.
fn shortest(value: f64) -> String {
    let scientific = format!("{value:.5e}").to_ascii_lowercase();
    let Some((digits, Ok(exponent))) =
        scientific.split_once('e').map(|it| (it.0, it.1.parse::<i32>()))
    else {
        return scientific;
    };
    let trimmed = |it: &str| {
        if it.contains('.') { it.trim_end_matches('0').trim_end_matches('.') } else { it }
            .to_owned()
    };
    match exponent {
        -4..6 => trimmed(&format!("{value:.0$}", (5 - exponent) as usize)),
        _ => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

fn sequence(lead: &str, column: usize, items: impl Iterator<Item = String>) -> String {
    let (mut text, mut width) = (format!("{lead} [ "), column + 2);
    for (at, item) in items.enumerate() {
        if at > 0 {
            let wraps = width + 2 > WRAP_COLUMN;
            text += if wraps { ", \n " } else { ", " };
            width = if wraps { column + 2 } else { width + 2 };
        }
        (text, width) = (text + &item, width + item.len());
    }
    text + " ]\n"
}

fn printed(buffer: &Buffer) -> String {
    let (format, is_array) = (text(&buffer.node["Format"]), buffer.arrays.len() > 1);
    let mut all = format!("- Name: {}\nFormat: {format}\n", buffer.name);
    for (key, default) in [("Channels", 1), ("Stride", 0), ("ArraySize", 1)] {
        all.extend(
            Some(count(&buffer.node[key], default))
                .filter(|&it| it != default)
                .map(|it| format!("{key}: {it}\n")),
        );
    }
    match &buffer.counters[..] {
        [] => {}
        [only] if !is_array => all += &format!("Counter: {only}\n"),
        several => all += &sequence("Counters:", VALUE_COLUMN, several.iter().map(u32::to_string)),
    }
    let number = |bits| match buffer.scalar {
        Scalar::Float(32 | 64) => shortest(buffer.scalar.float_value(bits)),
        Scalar::Signed(_) => buffer.scalar.show(bits),
        _ if format.starts_with("Hex") || format == "Float16" => format!("0x{bits:X}"),
        _ => bits.to_string(),
    };
    let (head, lead, column) =
        if is_array { ("Data:\n", "-", 8) } else { ("", "Data:", VALUE_COLUMN) };
    all += head;
    all.extend(
        buffer
            .arrays
            .iter()
            .map(|it| sequence(lead, column, numbers(it, buffer.scalar).map(number))),
    );
    all += "OutputProps:\n";
    all.extend(
        ["Height", "Width", "Depth"]
            .map(|key| format!("{key}: {}\n", count(&buffer.node["OutputProps"][key], 0))),
    );
    all
}

/// What is between `{{` and `}}` is a regular expression.
fn pattern(written: &str) -> Result<Regex> {
    let written = written.split_whitespace().collect::<Vec<_>>().join(" ").replace("}}", "{{");
    let part =
        |(at, part): (usize, &str)| if at % 2 == 1 { format!("(?:{part})") } else { escape(part) };
    Ok(Regex::new(&written.split("{{").enumerate().map(part).collect::<String>())?)
}

/// Gives the number of lines.
pub(super) fn check(case: &str, prefixes: &[String], buffers: &[Buffer]) -> Result<usize> {
    if prefixes.is_empty() {
        return Ok(0);
    }
    let output = format!("---\nBuffers:\n{}...\n", buffers.iter().map(printed).collect::<String>());
    let directive =
        Regex::new(&format!(r"[^\w-](?:{})(-NEXT|-NOT|-LABEL)?:(.*)", prefixes.join("|")))?;
    let (mut at, mut end, mut forbidden) = (0, output.len(), Vec::new());
    for line in directive.captures_iter(case) {
        let (suffix, wanted, is_name) = (
            line.get(1).map_or("", |it| it.as_str()),
            pattern(&line[2])?,
            line[2].contains("Name:"),
        );
        if suffix == "-NOT" {
            forbidden.push(wanted);
            continue;
        }
        let rest = &output[at..if is_name { output.len() } else { end }];
        let found = wanted
            .find(rest)
            .filter(|it| suffix != "-NEXT" || rest[..it.start()].matches('\n').count() == 1);
        let found = found.ok_or(format!("`{}` is not in\n{rest}", line[2].trim()))?;
        forbid(&std::mem::take(&mut forbidden), &rest[..found.start()])?;
        at += found.end();
        if is_name {
            end = output[at..].find("- Name:").map_or(output.len(), |next| at + next);
        }
    }
    forbid(&forbidden, &output[at..]).map(|()| directive.captures_iter(case).count())
}

fn forbid(patterns: &[Regex], text: &str) -> Result<()> {
    patterns
        .iter()
        .find(|it| it.is_match(text))
        .map_or(Ok(()), |it| Err(format!("`{it}` is in\n{text}").into()))
}
