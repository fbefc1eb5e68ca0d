//! Operators and conversions.
//!
//! Invariant: each gives on all of naga's back ends what the IR's operation gives.

use super::Writer;
use super::expressions::Level::{self, Loose, Postfix, Product, Relational, Sum};
use super::instruction::Text;
use crate::ir::{TypeId, Value};
use crate::ops::{Binary, ScalarType, Unary, fold};

/// An operator, how tightly it binds, and how tightly its two operands must.
const fn operator(
    op: Binary,
    is_logical: bool,
    is_scalar: bool,
) -> (&'static str, Level, [Level; 2]) {
    const TIGHT: [Level; 2] = [Level::Unary; 2];
    match op {
        Binary::Add => ("+", Sum, [Sum, Product]),
        Binary::Sub => ("-", Sum, [Sum, Product]),
        Binary::Mul => ("*", Product, [Product, Level::Unary]),
        Binary::Div => ("/", Product, [Product, Level::Unary]),
        Binary::Rem => ("%", Product, [Product, Level::Unary]),
        Binary::Shl => ("<<", Loose, TIGHT),
        Binary::Shr => (">>", Loose, TIGHT),
        Binary::And if is_logical && is_scalar => ("&&", Loose, [Relational; 2]),
        Binary::Or if is_logical && is_scalar => ("||", Loose, [Relational; 2]),
        Binary::And => ("&", Loose, TIGHT),
        Binary::Or => ("|", Loose, TIGHT),
        Binary::Xor if !is_logical => ("^", Loose, TIGHT),
        Binary::Xor | Binary::Ne => ("!=", Relational, [Sum; 2]),
        Binary::Eq => ("==", Relational, [Sum; 2]),
        Binary::Lt => ("<", Relational, [Sum; 2]),
        Binary::Le => ("<=", Relational, [Sum; 2]),
        Binary::Gt => (">", Relational, [Sum; 2]),
        Binary::Ge => (">=", Relational, [Sum; 2]),
    }
}

/// The integer of this size that is signed or not.
pub(super) const fn integer(size: u32, is_signed: bool) -> ScalarType {
    match (size, is_signed) {
        (2, true) => ScalarType::I16,
        (2, false) => ScalarType::U16,
        (8, true) => ScalarType::I64,
        (8, false) => ScalarType::U64,
        (_, true) => ScalarType::I32,
        (_, false) => ScalarType::U32,
    }
}

impl Writer<'_> {
    pub(super) fn unary(&mut self, op: Unary, a: Value) -> Text {
        let (scalar, operand) = (self.scalar_of(a), self.operand(a, Postfix));
        match op {
            Unary::Negate if scalar.is_unsigned() => {
                (format!("{} - {operand}", self.literal(scalar, 0)), Sum)
            }
            Unary::Negate => (format!("-{operand}"), Level::Unary),
            Unary::Not if scalar == ScalarType::Bool => (format!("!{operand}"), Level::Unary),
            Unary::Not => (format!("~{operand}"), Level::Unary),
        }
    }

    pub(super) fn binary(&mut self, op: Binary, a: Value, b: Value) -> Text {
        let (scalar, count) = self.type_of(a).lanes().unwrap_or((ScalarType::F32, 1));
        if op == Binary::Ne && scalar.is_float() {
            // naga's `!=` is false for NaN on Vulkan.
            return (format!("!({})", self.binary(Binary::Eq, a, b).0), Level::Unary);
        }
        let (symbol, level, [left, right]) = operator(op, scalar == ScalarType::Bool, count == 1);
        let left = self.operand(a, left);
        let right = match op {
            Binary::Shl | Binary::Shr => self.count(b, fold::width(scalar), right),
            Binary::Div | Binary::Rem
                if self.may_be_refused(b, &|bits| bits << 1 & fold::mask(scalar) == 0) =>
            {
                self.at_run_time(b, right)
            }
            _ => self.operand(b, right),
        };
        (format!("{left} {symbol} {right}"), level)
    }

    /// Whether WGSL knows `value` ahead, and it may have a scalar that `is_bad`.
    fn may_be_refused(&self, value: Value, is_bad: &dyn Fn(u64) -> bool) -> bool {
        !value.is_constant() || self.has_scalar(value, is_bad)
    }

    /// An unsigned 32-bit operand that WGSL refuses if it knows it to be `limit` or more.
    pub(super) fn count(&mut self, value: Value, limit: u32, least: Level) -> String {
        let (ty, is_word) = (self.type_of(value), self.scalar_of(value) == ScalarType::U32);
        let least = if is_word { least } else { Loose };
        let text = match self.module.as_scalar(value) {
            Some(bits) if bits < limit.into() => return format!("{bits}u"),
            _ if self.may_be_refused(value, &|bits| bits >= limit.into()) => {
                self.at_run_time(value, least)
            }
            _ => self.operand(value, least),
        };
        self.converted(text, ty, ScalarType::U32)
    }

    pub(super) fn convert(&mut self, value: Value, to: TypeId) -> Text {
        let (from, scalar) = (self.type_of(value), to.lanes().map_or(ScalarType::F32, |it| it.0));
        if scalar == ScalarType::Bool && self.scalar_of(value).is_float() {
            return (
                format!("!({} == {}())", self.operand(value, Sum), self.type_name(from)),
                Level::Unary,
            );
        }
        let text = self.whole(value);
        (self.converted(text, from, scalar), Postfix)
    }

    /// `text`, which is a `from`, with another scalar type. An integer changes its size before its sign.
    pub(super) fn converted(&mut self, mut text: String, from: TypeId, to: ScalarType) -> String {
        let Some((scalar, _)) = from.lanes().filter(|it| it.0 != to) else { return text };
        let is_integer = |it: ScalarType| it.is_signed() || it.is_unsigned();
        let resized = integer(to.size(), scalar.is_signed());
        let step = match is_integer(to) {
            // naga's writer for Direct3D has no such conversion to 16 bits.
            true if scalar.is_float() && to.size() == 2 => Some(integer(4, to.is_signed())),
            true if is_integer(scalar) => Some(resized).filter(|&it| it != scalar && it != to),
            _ => None,
        };
        if let Some(step) = step {
            text = format!("{}({text})", self.type_name(from.with_scalar(step)));
        }
        format!("{}({text})", self.type_name(from.with_scalar(to)))
    }
}
