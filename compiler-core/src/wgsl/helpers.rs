//! The functions that WGSL lacks, or has with another meaning for NaN.
//!
//! Invariant: NaN is told by its bits, as a compiler for WGSL may assume that no comparison meets one.

use super::{Section, Writer};
use crate::ir::TypeId;
use crate::ops::ScalarType;

/// In its text `$T` is the type that it is for, and `$B`, `$U` and `$F` are as many `bool`s, `u32`s and
/// `f32`s. `$N` is the helper that it calls.
#[derive(Clone, Copy)]
pub(super) struct Helper {
    name: &'static str,
    text: &'static str,
    calls: Option<&'static Self>,
}

const fn helper(name: &'static str, text: &'static str) -> Helper {
    Helper { name, text, calls: None }
}

#[rustfmt::skip]
impl Helper {
    pub(super) const IS_NAN: Self = helper("isnan", "(x: $T) -> $B {\n    return (bitcast<$U>($F(x)) & $U(0x7fffffffu)) > $U(0x7f800000u);");
    pub(super) const IS_INF: Self = helper("isinf", "(x: $T) -> $B {\n    return (bitcast<$U>($F(x)) & $U(0x7fffffffu)) == $U(0x7f800000u);");
    pub(super) const IS_DOUBLE_INF: Self = helper("isinf", "(x: $T) -> $B {\n    return abs(x) > $T(1.7976931348623157e308lf);");
    pub(super) const MIN: Self = helper("min", "(a: $T, b: $T) -> $T {\n    return select(b, a, (a < b) | $N(b));").calling(&Self::IS_NAN);
    pub(super) const MAX: Self = helper("max", "(a: $T, b: $T) -> $T {\n    return select(b, a, (a > b) | $N(b));").calling(&Self::IS_NAN);
    pub(super) const SATURATE: Self = helper("saturate", "(x: $T) -> $T {\n    return select($T(), min(x, $T(1.0)), x > $T());");
    /// WGSL's own refuses constant edges that are equal.
    pub(super) const SMOOTH_STEP: Self = helper("smoothstep", "(low: $T, high: $T, x: $T) -> $T {\n    let t = $N((x - low) / (high - low));\n    return t * t * (3.0 - 2.0 * t);").calling(&Self::SATURATE);

    const fn calling(self, other: &'static Self) -> Self {
        Self { calls: Some(other), ..self }
    }
}

impl Writer<'_> {
    /// The name of a helper for a scalar or vector.
    pub(super) fn helper(&mut self, helper: Helper, ty: TypeId) -> String {
        let (scalar, count) = ty.lanes().unwrap_or((ScalarType::F32, 1));
        let lanes = if count == 1 { String::new() } else { format!("x{count}") };
        let name = format!("hlsl_{}_{}{lanes}", helper.name, self.scalar_name(scalar));
        if self.helpers.insert(name.clone()) {
            let called = helper.calls.map(|&it| self.helper(it, ty)).unwrap_or_default();
            let mut text = format!("fn {name}{}\n}}", helper.text).replace("$N", &called);
            for (mark, scalar) in [
                ("$T", scalar),
                ("$B", ScalarType::Bool),
                ("$U", ScalarType::U32),
                ("$F", ScalarType::F32),
            ] {
                text = text.replace(mark, &self.type_name(ty.with_scalar(scalar)));
            }
            self.declare(Section::Functions, &text);
        }
        name
    }
}
