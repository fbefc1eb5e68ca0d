//! Formats the arguments of `printf`, as C and Vulkan's debug `printf` do.
//!
//! Invariant: an argument's own type says how many words and components it has, so a format that
//! does not match misprints only that argument.

use super::Argument;
use alloc::format;
use alloc::string::String;

/// The widest field and the most digits that a format may ask for.
const WIDEST: usize = 256;

/// One `%` directive.
struct Directive<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

#[derive(Clone, Copy)]
enum Number {
    /// The value, and its bits without a sign.
    Integer(i128, u64),
    Float(f64),
}

/// `None` if there are too few words.
pub(crate) fn render(
    mut format: &str,
    arguments: &[(Argument, u8)],
    words: &mut dyn Iterator<Item = u32>,
) -> Option<String> {
    let (mut text, mut arguments) = (String::new(), arguments.iter());
    while let Some((before, after)) = format.split_once('%') {
        text += before;
        let parsed = Directive::parse(after);
        let Some(((directive, rest), &(kind, count))) =
            parsed.and_then(|it| Some((it, arguments.next()?)))
        else {
            text.push('%');
            format = after.strip_prefix('%').unwrap_or(after);
            continue;
        };
        for component in 0..count {
            text += if component == 0 { "" } else { ", " };
            text += &directive.apply(next_number(kind, words)?);
        }
        format = rest;
    }
    Some(text + format)
}

fn next_number(kind: Argument, words: &mut dyn Iterator<Item = u32>) -> Option<Number> {
    let low = words.next()?;
    let is_wide = matches!(kind, Argument::I64 | Argument::U64 | Argument::F64);
    let bits = u64::from(low) | if is_wide { u64::from(words.next()?) << 32 } else { 0 };
    Some(match kind {
        Argument::I32 => Number::Integer(low.cast_signed().into(), bits),
        Argument::I64 => Number::Integer(bits.cast_signed().into(), bits),
        Argument::U32 | Argument::U64 => Number::Integer(bits.into(), bits),
        Argument::F32 => Number::Float(f32::from_bits(low).into()),
        Argument::F64 => Number::Float(f64::from_bits(bits)),
    })
}

fn split_while(text: &str, wanted: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}

fn split_number(text: &str) -> (usize, &str) {
    let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
    (digits.parse().unwrap_or(0).min(WIDEST), rest)
}

impl<'a> Directive<'a> {
    /// Reads what follows a `%`, and gives the rest.
    fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let (flags, text) = split_while(text, |c| "-+ #0".contains(c));
        let (width, text) = split_number(text);
        let (precision, text) = match text.strip_prefix('.').map(split_number) {
            Some((precision, text)) => (Some(precision), text),
            None => (None, text),
        };
        let (_, text) = split_while(text, |c| "v234lh".contains(c));
        let conversion = text.chars().next().filter(|&c| "diuoxXpfFeEgGaA".contains(c))?;
        Some((Self { flags, width, precision, conversion }, &text[1..]))
    }

    fn apply(&self, number: Number) -> String {
        let mut digits = match (number, self.conversion.to_ascii_lowercase()) {
            (Number::Integer(value, _), 'd' | 'i') => format!("{value}"),
            (Number::Integer(_, bits), 'u') => format!("{bits}"),
            (Number::Integer(_, bits), 'o') => format!("{bits:o}"),
            (Number::Integer(_, bits), 'x') if !self.flags.contains('#') => format!("{bits:x}"),
            (Number::Integer(_, bits), 'x' | 'p') => format!("{bits:#x}"),
            (Number::Integer(value, _), style) => self.float(value as f64, style),
            (Number::Float(value), style) => self.float(value, style),
        };
        if self.conversion.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        let sign = ['+', ' '].into_iter().find(|&flag| self.flags.contains(flag));
        if let Some(sign) = sign.filter(|_| !digits.starts_with('-')) {
            digits.insert(0, sign);
        }
        let missing = self.width.saturating_sub(digits.len());
        let (at, fill) = match () {
            () if self.flags.contains('-') => (digits.len(), " "),
            () if !self.flags.contains('0') => (0, " "),
            () if digits.get(1..2).is_some_and(|x| x.eq_ignore_ascii_case("x")) => (2, "0"),
            () => (usize::from(digits.starts_with(['-', '+', ' '])), "0"),
        };
        digits.insert_str(at, &fill.repeat(missing));
        digits
    }

    fn float(&self, value: f64, style: char) -> String {
        let precision = self.precision.unwrap_or(6);
        if !value.is_finite() {
            return format!("{value}").to_ascii_lowercase();
        }
        match style {
            'f' => format!("{value:.precision$}"),
            'e' | 'a' => {
                let (digits, exponent) = scientific(value, precision);
                format!("{digits}e{exponent:+03}")
            }
            _ => shortest(value, precision.max(1)),
        }
    }
}

fn scientific(value: f64, precision: usize) -> (String, isize) {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.into(), exponent.parse().unwrap_or(0))
}

/// `%g`: so many significant digits, without zeros at the end.
fn shortest(value: f64, significant: usize) -> String {
    let trimmed = |text: &str| -> String {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .into()
    };
    let (digits, exponent) = scientific(value, significant - 1);
    match (significant - 1).checked_add_signed(-exponent) {
        Some(decimals) if exponent >= -4 => trimmed(&format!("{value:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trimmed(&digits)),
    }
}

#[cfg(test)]
mod tests {
    use super::Argument::{F32, I32, U32, U64};
    use super::*;

    fn text(format: &str, arguments: &[(Argument, u8)], words: &[u32]) -> Option<String> {
        render(format, arguments, &mut words.iter().copied())
    }

    #[test]
    fn integers_print_as_in_c() {
        let printed = text("%d %u %04x %#X|%-3i|%+05d", &[(I32, 1); 6], &[!0, !0, 255, 255, 7, 7]);
        assert_eq!(printed.unwrap(), "-1 4294967295 00ff 0XFF|7  |+0007");
        assert_eq!(text("%lu", &[(U64, 1)], &[0, 1]).unwrap(), "4294967296");
    }

    #[test]
    fn floats_print_as_in_c() {
        let words = [1.5, -1234.5678, 0.000_012_5, 100.0, 1e10, f32::NAN].map(f32::to_bits);
        let printed = text("%f %.2e %g %g %G %f", &[(F32, 1); 6], &words);
        assert_eq!(printed.unwrap(), "1.500000 -1.23e+03 1.25e-05 100 1E+10 nan");
    }

    #[test]
    fn vectors_print_each_component() {
        assert_eq!(text("(%v3u)", &[(U32, 3)], &[1, 2, 3]).unwrap(), "(1, 2, 3)");
    }

    #[test]
    fn what_is_no_directive_stays() {
        assert_eq!(text("100%% %d %d %é %", &[(U32, 1)], &[4]).unwrap(), "100% 4 %d %é %");
        assert_eq!(text("%d", &[(U32, 1)], &[]), None);
    }
}
