//! The buffers that a pipeline describes.
//!
//! Invariant: a number is read as C reads it, and a 16-bit float is written as its bits.

use crate::{Result, Scalar};
use yaml_rust2::Yaml;

const FORMATS: [(&str, Scalar); 15] = [
    ("Hex8", Scalar::Unsigned(8)),
    ("Hex16", Scalar::Unsigned(16)),
    ("Hex32", Scalar::Unsigned(32)),
    ("Hex64", Scalar::Unsigned(64)),
    ("UInt16", Scalar::Unsigned(16)),
    ("UInt32", Scalar::Unsigned(32)),
    ("UInt64", Scalar::Unsigned(64)),
    ("Int16", Scalar::Signed(16)),
    ("Int32", Scalar::Signed(32)),
    ("Int64", Scalar::Signed(64)),
    ("Float16", Scalar::Float(16)),
    ("Float32", Scalar::Float(32)),
    ("Float64", Scalar::Float(64)),
    ("Depth32", Scalar::Float(32)),
    ("Bool", Scalar::Unsigned(32)),
];

pub(super) struct Buffer {
    pub node: Yaml,
    pub name: String,
    pub scalar: Scalar,
    /// One for each element of an array of resources.
    pub arrays: Vec<Vec<u8>>,
    pub counters: Vec<u32>,
}

/// A scalar as it is written, and the empty string for none.
pub(super) fn text(node: &Yaml) -> String {
    match node {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(value) => value.to_string(),
        _ => String::new(),
    }
}

pub(super) fn list(node: &Yaml) -> &[Yaml] {
    node.as_vec().map_or(&[], Vec::as_slice)
}

pub(super) fn count(node: &Yaml, default: u32) -> u32 {
    integer(&text(node)).and_then(|it| it.try_into().ok()).unwrap_or(default)
}

fn without_sign(text: &str) -> (i8, &str) {
    (if text.starts_with('-') { -1 } else { 1 }, text.trim_start_matches(['-', '+']))
}

fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = without_sign(text);
    let (radix, digits) =
        digits.strip_prefix("0x").or(digits.strip_prefix("0X")).map_or((10, digits), |it| (16, it));
    Some(i128::from(sign) * i128::from_str_radix(digits, radix).ok()?)
}

pub(super) fn real(text: &str) -> Option<f64> {
    let lower = text.to_ascii_lowercase();
    let (sign, digits) = without_sign(&lower);
    let Some(digits) = digits.strip_prefix("0x") else { return text.parse().ok() };
    let (digits, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let exponent = exponent.parse::<i32>().ok()? - 4 * fraction.len() as i32;
    // In two steps, as the power alone may be too small for a double.
    Some(f64::from(sign) * mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

fn scalar(format: &Yaml) -> Result<Scalar> {
    Ok(FORMATS.iter().find(|it| it.0 == text(format)).ok_or(format!("{format:?} is no format"))?.1)
}

pub(super) fn bytes(format: &Yaml, numbers: &[Yaml]) -> Result<Vec<u8>> {
    let (scalar, mut bytes) = (scalar(format)?, Vec::new());
    for number in numbers.iter().map(text) {
        let bits = match scalar {
            Scalar::Float(32 | 64) => real(&number).map(|it| scalar.float_bits(it)),
            _ => integer(&number).and_then(|it| scalar.integer_bits(it)),
        };
        bytes.extend(
            &bits.ok_or(format!("`{number}` is no {scalar:?}"))?.to_le_bytes()[..scalar.size()],
        );
    }
    Ok(bytes)
}

pub(super) fn numbers(bytes: &[u8], scalar: Scalar) -> impl Iterator<Item = u64> {
    bytes
        .chunks(scalar.size())
        .map(|it| it.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
}

impl Buffer {
    pub(super) fn parse(node: &Yaml) -> Result<Self> {
        let (format, elements) = (&node["Format"], count(&node["ArraySize"], 1) as usize);
        let arrays = match count(&node["FillSize"], 0) as usize {
            0 if elements == 1 => vec![bytes(format, list(&node["Data"]))?],
            0 => list(&node["Data"])
                .iter()
                .map(|it| bytes(format, list(it)))
                .collect::<Result<_>>()?,
            size => {
                let fill = bytes(format, &[node["FillValue"].clone().or(Yaml::Integer(0))])?;
                vec![fill.repeat(size / fill.len()); elements]
            }
        };
        Ok(Self {
            node: node.clone(),
            name: text(&node["Name"]),
            scalar: scalar(format)?,
            arrays,
            counters: Vec::new(),
        })
    }
}

/// The same numbers in another width.
pub(super) fn converted(bytes: &[u8], from: Scalar, size: usize) -> Vec<u8> {
    let convert = |bits: u64| match from {
        _ if size == from.size() => bits,
        Scalar::Float(_) => Scalar::Float(8 * size as u32).float_bits(from.float_value(bits)),
        Scalar::Signed(width) => ((bits << (64 - width)) as i64 >> (64 - width)) as u64,
        Scalar::Unsigned(_) => bits,
    };
    numbers(bytes, from)
        .flat_map(|bits| convert(bits).to_le_bytes().into_iter().take(size))
        .collect()
}
