//! Constants.
//!
//! Invariant: each keeps its bits. One that has no literal is made from its bits at run time.

use super::expressions::{Expression, Level, Sources};
use super::{Section, Writer};
use crate::ir::{Constant, Type, TypeId, Value};
use crate::ops::{ScalarType, fold};

/// The most elements that WGSL lets a constructor have.
const LONGEST_ARRAY: usize = 2047;

/// Whether all of WGSL's compilers keep the number when they see it written out. naga's HLSL loses the
/// width of a 64-bit integer, and subnormal numbers may be flushed.
pub(super) fn has_literal(scalar: ScalarType, bits: u64) -> bool {
    let number = || fold::to_f64(scalar, bits);
    match scalar {
        ScalarType::I64 | ScalarType::U64 => false,
        ScalarType::F32 => number() == 0.0 || (number() as f32).is_normal(),
        _ => !scalar.is_float() || number().is_finite(),
    }
}

/// The shortest digits of a `float` that also give it by way of a `double`, as Tint reads them.
fn float_digits(number: f64) -> String {
    let short = format!("{:?}", number as f32);
    let is_safe = |read: f64| read as f32 == number as f32 && read.abs() <= f32::MAX.into();
    if short.parse().is_ok_and(is_safe) { short } else { format!("{number:?}") }
}

impl Writer<'_> {
    pub(super) fn constant(&mut self, value: Value) -> Expression {
        let ty = self.type_of(value);
        let outer = std::mem::take(&mut self.function.taken);
        let (text, level) = match self.module.as_constant(value) {
            Some(&Constant::Scalar(bits)) => self.number(self.scalar_of(value), bits),
            Some(Constant::Composite(parts)) => self.composite(value, ty, parts),
            Some(&Constant::Spec(index)) => (self.specialized(index), Level::Name),
            Some(&Constant::Global(id)) => (self.global(id, 0), Level::Name),
            Some(Constant::Zero | Constant::Undefined) => {
                (format!("{}()", self.type_name(ty)), Level::Name)
            }
            _ => (self.refuse("inline SPIR-V or `printf`", ""), Level::Name),
        };
        let Sources { is_run_time, .. } = std::mem::replace(&mut self.function.taken, outer);
        let is_variable =
            matches!(self.module.as_constant(value), Some(Constant::Spec(_) | Constant::Global(_)));
        Expression {
            text,
            level,
            sources: Sources { is_run_time: is_run_time || is_variable, ..Sources::default() },
            span: None,
        }
    }

    fn number(&mut self, scalar: ScalarType, bits: u64) -> (String, Level) {
        if has_literal(scalar, bits) {
            let text = self.literal(scalar, bits);
            let level = if text.starts_with('-') { Level::Unary } else { Level::Name };
            return (text, level);
        } else if !scalar.is_float() {
            let literal = self.literal(scalar, bits);
            return (self.hidden(&literal), Level::Name);
        }
        let single = if scalar == ScalarType::F32 {
            bits
        } else {
            fold::convert(scalar, ScalarType::F32, bits)
        };
        let single = format!("bitcast<f32>({})", self.hidden(&format!("{single:#x}u")));
        (
            if scalar == ScalarType::F32 {
                single
            } else {
                format!("{}({single})", self.scalar_name(scalar))
            },
            Level::Postfix,
        )
    }

    /// For a finite number.
    pub(super) fn literal(&mut self, scalar: ScalarType, bits: u64) -> String {
        let (name, signed) = (self.scalar_name(scalar), fold::to_i64(scalar, bits));
        match scalar {
            ScalarType::Bool => (bits != 0).to_string(),
            ScalarType::I64 if signed == i64::MIN => format!("({}li - 1li)", signed + 1),
            ScalarType::I64 => format!("{signed}li"),
            ScalarType::I32 if signed > i32::MIN.into() => format!("{signed}i"),
            ScalarType::I16 | ScalarType::I32 => format!("{name}({signed})"),
            ScalarType::U16 => format!("{name}({bits})"),
            ScalarType::U32 if bits > 0xFFFF => format!("{bits:#x}u"),
            ScalarType::U32 => format!("{bits}u"),
            ScalarType::U64 => format!("{bits}lu"),
            ScalarType::F16 => format!("{:?}h", fold::to_f64(scalar, bits)),
            ScalarType::F32 => format!("{}f", float_digits(fold::to_f64(scalar, bits))),
            ScalarType::F64 => format!("{:?}lf", fold::to_f64(scalar, bits)),
        }
    }

    /// An array or a struct is declared once, unless a part of it has no literal.
    fn composite(&mut self, value: Value, ty: TypeId, parts: &[Value]) -> (String, Level) {
        if let Some(name) = self.tables.get(&value) {
            return (name.clone(), Level::Name);
        }
        let text = self.construct(ty, parts);
        if self.function.taken.is_run_time || matches!(self.module.types.get(ty), Type::Vector(..))
        {
            return (text, Level::Postfix);
        }
        let name = self.names.fresh("table");
        self.declare(Section::Constants, &format!("const {name} = {text};"));
        self.tables.insert(value, name.clone());
        (name, Level::Name)
    }

    pub(super) fn construct(&mut self, ty: TypeId, parts: &[Value]) -> String {
        if parts.len() > LONGEST_ARRAY && matches!(self.module.types.get(ty), Type::Array(..)) {
            return self.construct_in_pieces(ty, parts);
        }
        let is_splat = ty.is_scalar_or_vector()
            && parts.iter().all(|&part| {
                part == parts[0] && matches!(self.type_of(part).lanes(), Some((_, 1)))
            });
        format!("{}({})", self.type_name(ty), self.list(if is_splat { &parts[..1] } else { parts }))
    }

    fn construct_in_pieces(&mut self, ty: TypeId, parts: &[Value]) -> String {
        let (empty, element) =
            (format!("{}()", self.type_name(ty)), self.type_name(self.type_of(parts[0])));
        let whole = self.hidden(&empty);
        for (first, parts) in (0..).step_by(LONGEST_ARRAY).zip(parts.chunks(LONGEST_ARRAY)) {
            let piece = format!("array<{element}, {}>({})", parts.len(), self.list(parts));
            let (piece, at) = (self.hidden(&piece), self.names.fresh("i"));
            let copy = self.apart(|it| it.line(format!("{whole}[{first} + {at}] = {piece}[{at}]")));
            self.add_block(format!("for (var {at} = 0; {at} < {}; {at}++)", parts.len()), copy);
        }
        whole
    }

    /// Whether `value` is a constant with a scalar for which `test` holds.
    pub(super) fn has_scalar(&self, value: Value, test: &dyn Fn(u64) -> bool) -> bool {
        match self.module.as_constant(value) {
            Some(&Constant::Scalar(bits)) => test(bits),
            Some(Constant::Composite(parts)) => {
                parts.iter().any(|&part| self.has_scalar(part, test))
            }
            Some(Constant::Zero | Constant::Undefined) => test(0),
            _ => false,
        }
    }
}

#[test]
fn floats_survive_being_read_as_doubles() {
    assert_eq!(float_digits(0.1f32.into()), "0.1");
    assert_eq!(float_digits(f32::MAX.into()), "3.4028234663852886e38");
    assert_eq!(
        float_digits(7.038531e-26f32.into()).parse::<f64>().map(|it| it as f32),
        Ok(7.038531e-26)
    );
}
