//! The scalars of generated types, and how HLSL spells types.
//!
//! Invariant: a literal has exactly the value of its bits.

use compiler_core::interface::{DataType, ScalarType};

/// A scalar in memory: one of a shader's, or a byte of a vertex format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Bool,
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

impl Number {
    pub(crate) const HALF: Self = Self::Float(16);

    pub(crate) fn of(scalar: ScalarType) -> Self {
        let bits = scalar.size() * 8;
        match scalar {
            ScalarType::Bool => Self::Bool,
            ScalarType::I16 | ScalarType::I32 | ScalarType::I64 => Self::Signed(bits),
            ScalarType::F16 | ScalarType::F32 | ScalarType::F64 => Self::Float(bits),
            _ => Self::Unsigned(bits),
        }
    }

    pub(crate) fn size(self) -> u32 {
        match self {
            Self::Bool => 4,
            Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits) => bits / 8,
        }
    }

    /// The Rust type that a user gives.
    pub(crate) fn plain(self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::HALF => "f32".into(),
            Self::Signed(bits) => format!("i{bits}"),
            Self::Unsigned(bits) => format!("u{bits}"),
            Self::Float(bits) => format!("f{bits}"),
        }
    }

    /// The type that stores it, where the plain type has other bytes.
    pub(crate) fn wrapper(self) -> Option<&'static str> {
        match self {
            Self::Bool => Some("::include_hlsl::Bool32"),
            Self::HALF => Some("::include_hlsl::F16"),
            _ => None,
        }
    }

    pub(crate) fn stored(self) -> String {
        self.wrapper().map_or_else(|| self.plain(), String::from)
    }

    /// The stored form of the plain `value`.
    pub(crate) fn store(self, value: &str) -> String {
        self.wrapper().map_or_else(|| value.into(), |wrapper| format!("{wrapper}::new({value})"))
    }

    pub(crate) fn hlsl(self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Signed(32) => "int".into(),
            Self::Unsigned(32) => "uint".into(),
            Self::Float(32) => "float".into(),
            Self::Float(64) => "double".into(),
            Self::Signed(bits) => format!("int{bits}_t"),
            Self::Unsigned(bits) => format!("uint{bits}_t"),
            Self::Float(bits) => format!("float{bits}_t"),
        }
    }

    /// A constant expression of the plain type.
    pub(crate) fn literal(self, bits: u64) -> String {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        match self {
            Self::Bool => (bits != 0).to_string(),
            Self::Signed(width) => ((bits << (64 - width)) as i64 >> (64 - width)).to_string(),
            Self::Unsigned(width) => (bits << (64 - width) >> (64 - width)).to_string(),
            Self::HALF => format!("::include_hlsl::F16::from_bits({:#06x}).get()", bits as u16),
            Self::Float(32) if single.is_finite() => format!("{single:?}"),
            Self::Float(64) if double.is_finite() => format!("{double:?}"),
            Self::Float(width) => format!("f{width}::from_bits({bits:#x})"),
        }
    }
}

/// A type as HLSL spells it.
pub fn hlsl_name(ty: &DataType) -> String {
    let scalar = ScalarType::hlsl_name;
    match ty {
        DataType::Scalar(ty) => scalar(*ty).into(),
        DataType::Vector(ty, count) => format!("{}{count}", scalar(*ty)),
        DataType::Matrix(ty) => format!("{}{}x{}", scalar(ty.scalar), ty.rows, ty.columns),
        DataType::Array(array) => {
            let mut element = hlsl_name(&array.element);
            let length = array.length.map(|length| length.to_string()).unwrap_or_default();
            element.insert_str(element.find('[').unwrap_or(element.len()), &format!("[{length}]"));
            element
        }
        DataType::Struct(ty) => ty.name.clone(),
        DataType::Enum(ty) => ty.name.clone(),
        _ => "uint64_t".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_keep_their_value() {
        assert_eq!(Number::Signed(16).literal(0x8000), "-32768");
        assert_eq!(Number::Unsigned(64).literal(u64::MAX), "18446744073709551615");
        assert_eq!(Number::Float(32).literal(0x8000_0000), "-0.0");
        assert_eq!(Number::Float(32).literal(1), "1e-45");
        assert_eq!(Number::Float(32).literal(0x7f80_0000), "f32::from_bits(0x7f800000)");
    }
}
