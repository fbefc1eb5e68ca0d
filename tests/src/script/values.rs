//! The values of `set` and `expect`.
//!
//! Invariant: values are packed without gaps, in little-endian order.

use crate::scalar::Scalar;
use crate::{Result, fail};

#[derive(Clone)]
enum Content {
    /// Bits that must be equal.
    Bits(u64),
    /// A float, with its tolerance.
    Float(f64, f64),
    /// The address of the buffer of this name.
    Address(String),
    Anything,
}

pub(super) struct Values(Vec<(Scalar, Content)>);

impl Values {
    /// Reads `text`, in which numbers have the type `scalar` until it names another.
    pub(super) fn parse(text: &str, mut scalar: Option<Scalar>) -> Result<Self> {
        let (mut values, mut tolerance) = (Vec::new(), 0.0);
        for word in text.split([' ', ',', '|']).filter(|word| !word.is_empty()) {
            if let Some(named) = Scalar::from_name(word) {
                scalar = Some(named);
            } else if let Some(amount) = word.strip_prefix('~') {
                tolerance = amount.parse()?;
            } else if let Some((from, to)) = word.split_once("..") {
                for number in from.parse::<i64>()?..to.parse()? {
                    values.push(value(&number.to_string(), scalar, tolerance)?);
                }
            } else {
                let (word, count) = word.split_once('*').unwrap_or((word, "1"));
                values.extend(vec![value(word, scalar, tolerance)?; count.parse()?]);
            }
        }
        Ok(Self(values))
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (scalar, content) in &self.0 {
            let bits = match *content {
                Content::Bits(bits) => bits,
                Content::Float(value, _) => scalar.float_bits(value),
                Content::Address(_) | Content::Anything => 0,
            };
            bytes.extend(&bits.to_le_bytes()[..scalar.size()]);
        }
        bytes
    }

    fn with_offsets(&self) -> impl Iterator<Item = (usize, Scalar, &Content)> {
        self.0.iter().scan(0, |next, (scalar, content)| {
            Some((std::mem::replace(next, *next + scalar.size()), *scalar, content))
        })
    }

    /// The offset and buffer of each address.
    pub(super) fn addresses(&self) -> impl Iterator<Item = (usize, &str)> {
        self.with_offsets().filter_map(|(offset, _, content)| match content {
            Content::Address(buffer) => Some((offset, &**buffer)),
            _ => None,
        })
    }

    /// Fails unless `bytes` begin with these values.
    pub(super) fn compare(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for (index, (offset, scalar, content)) in self.with_offsets().enumerate() {
            let Some(part) = bytes.get(offset..offset + scalar.size()) else {
                fail!("`{name}` has only {index} values, and {} are expected", self.0.len());
            };
            let bits = part.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let shown = scalar.show(bits);
            if let Some(wanted) = mismatch(scalar, content, bits) {
                faults.push(format!(
                    "value {index} of `{name}` is {shown} ({bits:#x}), not {wanted}"
                ));
            }
            found.push(shown);
        }
        if !faults.is_empty() {
            faults.truncate(12);
            fail!("{}\n`{name}` is: {}", faults.join("\n"), found.join(" "));
        }
        Ok(())
    }
}

/// What was wanted, if `bits` are not that.
fn mismatch(scalar: Scalar, content: &Content, bits: u64) -> Option<String> {
    match *content {
        Content::Bits(wanted) => (bits != wanted).then(|| scalar.show(wanted)),
        Content::Float(wanted, tolerance) => {
            let found = scalar.float_value(bits);
            // A plain zero stands for either zero; only `-0.0` asks for a sign.
            let close = if wanted.is_nan() {
                found.is_nan()
            } else if wanted.is_finite() && (tolerance > 0.0 || wanted.to_bits() == 0) {
                (found - wanted).abs() <= tolerance * wanted.abs().max(1.0)
            } else {
                bits == scalar.float_bits(wanted)
            };
            (!close).then(|| format!("{wanted:?}"))
        }
        Content::Address(_) | Content::Anything => None,
    }
}

fn value(word: &str, scalar: Option<Scalar>, tolerance: f64) -> Result<(Scalar, Content)> {
    if let Some(buffer) = word.strip_prefix('&') {
        return Ok((Scalar::Unsigned(64), Content::Address(buffer.into())));
    }
    let hex = word.strip_prefix("0x").and_then(|digits| i128::from_str_radix(digits, 16).ok());
    let integer = hex.or(word.parse().ok()).or(word.parse::<bool>().ok().map(i128::from));
    let scalar = scalar.unwrap_or(match integer {
        Some(..0) => Scalar::Signed(32),
        None if word != "_" => Scalar::Float(32),
        _ => Scalar::Unsigned(32),
    });
    let content = match scalar {
        _ if word == "_" => Some(Content::Anything),
        Scalar::Float(_) if hex.is_none() => {
            let number = word.parse().ok().or(integer.map(|integer| integer as f64));
            number.map(|number| Content::Float(number, tolerance))
        }
        _ => integer.and_then(|integer| scalar.integer_bits(integer)).map(Content::Bits),
    };
    Ok((scalar, content.ok_or_else(|| format!("`{word}` is no value of {scalar:?}"))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(expected: &str, found: &str) -> bool {
        let parse = |text| Values::parse(text, None).unwrap();
        parse(expected).compare("x", &parse(found).bytes()).is_ok()
    }

    #[test]
    fn words_become_packed_bytes() {
        let values = Values::parse("1.0, -1 | u8 2..4 7*2 f16 1 _", None).unwrap();
        let bytes = [0, 0, 0x80, 0x3f, 255, 255, 255, 255, 2, 3, 7, 7, 0, 0x3c, 0, 0];
        assert_eq!(values.bytes(), bytes);
        assert!(Values::parse("u8 256", None).is_err());
        assert!(Values::parse("i32 1.5", None).is_err());
    }

    #[test]
    fn only_matching_values_pass() {
        assert!(accepts("1 _ 0.0 nan ~0.01 100.0", "1 9 -0.0 0xffc00001 100.9 5"));
        for (expected, found) in [
            ("1 2", "1 3"),
            ("1 2", "1"),
            ("1.0", "1.0000001"),
            ("-0.0", "0.0"),
            ("0.0", "nan"),
            ("~0.01 100.0", "101.1"),
            ("~0.01 1.0", "nan"),
            ("~0.01 inf", "1.0"),
        ] {
            assert!(!accepts(expected, found), "`{expected}` accepts `{found}`");
        }
    }
}
