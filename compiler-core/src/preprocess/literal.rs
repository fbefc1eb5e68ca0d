//! The values of literals, for `#if` and for the parser.
//!
//! Invariant: a literal that does not fit is an error, never a wrapped value.

#[derive(Clone, Copy, Debug)]
pub(crate) struct IntLiteral {
    pub value: u64,
    pub decimal: bool,
    pub unsigned: bool,
    /// The number of `l`s in the suffix.
    pub longs: u8,
}

/// With `f` or `h`, the value was rounded from the text straight to 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Int(IntLiteral),
    Float(f64, FloatSuffix),
}

/// The value of a `Number` token, or what is wrong with it.
pub(crate) fn number(text: &str) -> Result<Number, String> {
    let bytes = text.as_bytes();
    let (radix, start) = match bytes {
        [b'0', b'x' | b'X', _, ..] => (16, 2),
        [b'0', b'b' | b'B', _, ..] => (2, 2),
        [b'0', _, ..] => (8, 0),
        _ => (10, 0),
    };
    let mut end = start;
    while end < bytes.len()
        && (bytes[end].is_ascii_digit() || radix == 16 && bytes[end].is_ascii_hexdigit())
    {
        end += 1;
    }
    let invalid = || format!("`{text}` is not a valid number");
    let (unsigned, longs) = match &bytes[end..] {
        [b'.' | b'e' | b'E', ..] | [b'f' | b'F' | b'h' | b'H'] if start == 0 => {
            return decimal_float(text).ok_or_else(invalid);
        }
        [b'.' | b'p' | b'P', ..] if radix == 16 => {
            return hex_float(&text[2..]).ok_or_else(invalid);
        }
        [] => (false, 0),
        [b'u' | b'U'] => (true, 0),
        _ => match text[end..].to_ascii_lowercase().as_str() {
            "l" => (false, 1),
            "ul" | "lu" => (true, 1),
            "ll" => (false, 2),
            "ull" | "llu" => (true, 2),
            _ => return Err(invalid()),
        },
    };
    match u64::from_str_radix(&text[start..end], radix) {
        Ok(value) => Ok(Number::Int(IntLiteral { value, decimal: radix == 10, unsigned, longs })),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err(format!("`{text}` is too large for any integer type"))
        }
        Err(_) => Err(invalid()),
    }
}

fn split_suffix(text: &str) -> (&str, FloatSuffix) {
    let suffix = match text.as_bytes() {
        [.., b'#', b'I', b'N', b'F'] => return (text, FloatSuffix::None),
        [.., b'f' | b'F', b'1', b'6'] => return (&text[..text.len() - 3], FloatSuffix::Half),
        [.., b'f' | b'F', b'3', b'2'] => return (&text[..text.len() - 3], FloatSuffix::Float),
        [.., b'f' | b'F', b'6', b'4'] => return (&text[..text.len() - 3], FloatSuffix::Double),
        [.., b'f' | b'F'] => FloatSuffix::Float,
        [.., b'h' | b'H'] => FloatSuffix::Half,
        [.., b'l' | b'L'] => FloatSuffix::Double,
        _ => return (text, FloatSuffix::None),
    };
    (&text[..text.len() - 1], suffix)
}

fn decimal_float(text: &str) -> Option<Number> {
    let (digits, suffix) = split_suffix(text);
    let value = match suffix {
        _ if digits == "1.#INF" => f64::INFINITY,
        FloatSuffix::Float | FloatSuffix::Half => digits.parse::<f32>().ok()?.into(),
        FloatSuffix::None | FloatSuffix::Double => digits.parse().ok()?,
    };
    Some(Number::Float(value, suffix))
}

fn hex_float(text: &str) -> Option<Number> {
    let (text, suffix) = split_suffix(text);
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut value = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()? as f64;
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    for _ in 0..exponent.abs().min(2200) {
        value *= if exponent < 0 { 0.5 } else { 2.0 };
    }
    let narrow = matches!(suffix, FloatSuffix::Float | FloatSuffix::Half);
    Some(Number::Float(if narrow { (value as f32).into() } else { value }, suffix))
}

/// The text between the quotes of a `String` or `Character` token, with escapes resolved.
pub(crate) fn unquote(quoted: &str) -> String {
    let mut text = String::with_capacity(quoted.len());
    let mut rest = &quoted[1..quoted.len() - 1];
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let (radix, digits, most) = match escape.as_bytes() {
            [b'x', ..] => (16, &escape[1..], 8),
            [b'u', ..] => (16, &escape[1..], 4),
            [b'U', ..] => (16, &escape[1..], 8),
            _ => (8, escape, 3),
        };
        let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        if let Ok(code) = u32::from_str_radix(&digits[..count], radix) {
            text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
            rest = &digits[count..];
            continue;
        }
        let mut characters = escape.chars();
        text.extend(characters.next().map(|letter| {
            "abtnvfr".find(letter).map_or(letter, |index| char::from(7 + index as u8))
        }));
        rest = characters.as_str();
    }
    text + rest
}

/// The value of a `Character` token; several characters fill it from the top, as in C.
pub(crate) fn character(quoted: &str) -> Result<u32, String> {
    let value = unquote(quoted).chars().map(u32::from).reduce(|value, next| value << 8 | next);
    value.ok_or_else(|| "this character literal is empty".into())
}
