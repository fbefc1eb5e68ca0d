//! Compares buffers by the rules of a pipeline's `Results`.
//!
//! Invariant: a rule allows no more than it does when a device runs the case.

use super::buffers::{count, list, numbers, real, text};
use super::pipeline::Pipeline;
use crate::{Result, Scalar};
use yaml_rust2::Yaml;

/// Gives the number of rules.
pub(super) fn check(pipeline: &Pipeline) -> Result<usize> {
    let rules = list(&pipeline.node["Results"]);
    for rule in rules {
        let [actual, expected] =
            [pipeline.place_of(&rule["Actual"])?, pipeline.place_of(&rule["Expected"])?]
                .map(|at| &pipeline.buffers[at]);
        let (found, wanted, scalar) =
            (actual.arrays.concat(), expected.arrays.concat(), expected.scalar);
        if found.len() != wanted.len() {
            return Err(format!("{} and {} differ in size", actual.name, expected.name).into());
        }
        let mut pairs = numbers(&found, scalar).zip(numbers(&wanted, scalar)).enumerate();
        if let Some((at, (found, wanted))) =
            pairs.find(|&(_, (found, wanted))| !allows(rule, scalar, found, wanted))
        {
            return Err(format!(
                "{}[{at}] is {}, not {}",
                actual.name,
                scalar.show(found),
                scalar.show(wanted)
            )
            .into());
        }
    }
    Ok(rules.len())
}

fn allows(rule: &Yaml, scalar: Scalar, found: u64, wanted: u64) -> bool {
    let (name, number) = (text(&rule["Rule"]), |key| real(&text(&rule[key])).unwrap_or(0.0));
    let (Scalar::Float(width), "BufferFloatULP" | "BufferFloatEpsilon") = (scalar, &*name) else {
        return found == wanted;
    };
    let [a, b] = [found, wanted].map(|it| scalar.float_value(it));
    let ordinal = |bits: u64, value: f64| {
        i128::from(bits & (u64::MAX >> (65 - width)))
            * if value.is_sign_negative() { -1 } else { 1 }
    };
    let is_denormal =
        b.abs() < if width == 64 { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
    let may_flush = is_denormal && width > 16 && matches!(&*text(&rule["DenormMode"]), "" | "Any");
    match &*name {
        _ if a.is_nan() || b.is_nan() => a.is_nan() && b.is_nan(),
        _ if a == b || may_flush && found == wanted >> (width - 1) << (width - 1) => true,
        "BufferFloatEpsilon" => (a - b).abs() < number("Epsilon"),
        _ if a.abs().min(b.abs()) <= number("ZeroTolerance") && number("ZeroTolerance") > 0.0 => {
            (a - b).abs() <= number("ZeroTolerance")
        }
        _ => ordinal(found, a).abs_diff(ordinal(wanted, b)) <= count(&rule["ULPT"], 0).into(),
    }
}
