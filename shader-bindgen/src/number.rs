//! The scalars of generated types, and how HLSL spells types.
//!
//! Invariant: a literal has exactly the value of its bits.

use crate::tokens::{ident, literal};
use compiler_core::interface::{DataType, ScalarType};
use compiler_core::{Encoding, Format, FormatInfo};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// A scalar in memory: one of a shader's, or a byte of a vertex format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// What each number of a format is in memory.
    pub(crate) fn in_format(format: Format) -> Self {
        let &FormatInfo { encoding, bits, .. } = format.info();
        match encoding {
            Encoding::Float => Self::Float(bits),
            Encoding::Snorm | Encoding::Sint => Self::Signed(bits),
            Encoding::Unorm | Encoding::Uint | Encoding::PackedFloat => Self::Unsigned(bits),
        }
    }

    /// The Rust type that a user gives.
    pub(crate) fn plain(self) -> TokenStream {
        ident(&match self {
            Self::Bool => "bool".into(),
            Self::HALF => "f32".into(),
            Self::Signed(bits) => format!("i{bits}"),
            Self::Unsigned(bits) => format!("u{bits}"),
            Self::Float(bits) => format!("f{bits}"),
        })
        .into_token_stream()
    }

    /// The type that stores it, where the plain type has other bytes.
    pub(crate) fn wrapper(self) -> Option<TokenStream> {
        match self {
            Self::Bool => Some(quote!(::include_hlsl::Bool32)),
            Self::HALF => Some(quote!(::include_hlsl::F16)),
            _ => None,
        }
    }

    pub(crate) fn stored(self) -> TokenStream {
        self.wrapper().unwrap_or_else(|| self.plain())
    }

    /// The stored form of the plain `value`.
    pub(crate) fn store(self, value: TokenStream) -> TokenStream {
        match self.wrapper() {
            Some(wrapper) => quote!(#wrapper::new(#value)),
            None => value,
        }
    }

    /// A constant expression of the plain type.
    pub(crate) fn literal(self, bits: u64) -> TokenStream {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let number = match self {
            Self::Bool => return (bits != 0).into_token_stream(),
            Self::Signed(width) => literal((bits << (64 - width)) as i64 >> (64 - width)),
            Self::Unsigned(width) => literal(bits << (64 - width) >> (64 - width)),
            Self::HALF => {
                let bits = literal(format_args!("{:#06x}", bits as u16));
                return quote!(::include_hlsl::F16::from_bits(#bits).get());
            }
            Self::Float(32) if single.is_finite() => literal(format_args!("{single:?}")),
            Self::Float(64) if double.is_finite() => literal(format_args!("{double:?}")),
            Self::Float(_) => {
                let (ty, bits) = (self.plain(), literal(format_args!("{bits:#x}")));
                return quote!(#ty::from_bits(#bits));
            }
        };
        number.into_token_stream()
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
        DataType::Address(Some(pointee)) => format!("vk::BufferPointer<{pointee}>"),
        DataType::Handle(resource) => format!("Handle<{resource}>"),
        _ => "uint64_t".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_keep_their_value() {
        let literal =
            |number: Number, bits| crate::print::print(number.literal(bits), 0).trim().to_owned();
        assert_eq!(literal(Number::Signed(16), 0x8000), "-32768");
        assert_eq!(literal(Number::Unsigned(64), u64::MAX), "18446744073709551615");
        assert_eq!(literal(Number::Float(32), 0x8000_0000), "-0.0");
        assert_eq!(literal(Number::Float(32), 1), "1e-45");
        assert_eq!(literal(Number::Float(32), 0x7f80_0000), "f32::from_bits(0x7f800000)");
    }
}
