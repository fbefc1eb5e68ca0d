//! Scalars, vectors and matrices.
//!
//! Invariant: the id of a numeric type is computed from its scalar and shape, and the ids of all
//! other types come after those.

use super::TypeId;
use crate::ops::ScalarType;

/// Ordered by rank within the integers and within the floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    Bool,
    /// An integer literal without a suffix, until its use gives it a type.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    /// `min12int` when 16-bit types are on: 16 bits wide, but a type of its own for overloading.
    NativeMin12Int,
    NativeMin16Int,
    NativeMin16Uint,
    Int16,
    Uint16,
    Int,
    PackedInt8,
    PackedUint8,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    Min10Float,
    Min16Float,
    NativeMin10Float,
    NativeMin16Float,
    /// `half` when 16-bit types are on.
    Float16,
    /// `half` when they are off: a type of its own, 32 bits wide.
    Half,
    Float,
    Double,
}

const SCALARS: [(Scalar, &str, ScalarType); 25] = [
    (Scalar::Bool, "bool", ScalarType::Bool),
    (Scalar::LiteralInt, "int", ScalarType::I64),
    (Scalar::Min12Int, "min12int", ScalarType::I32),
    (Scalar::Min16Int, "min16int", ScalarType::I32),
    (Scalar::Min16Uint, "min16uint", ScalarType::U32),
    (Scalar::NativeMin12Int, "min12int", ScalarType::I16),
    (Scalar::NativeMin16Int, "min16int", ScalarType::I16),
    (Scalar::NativeMin16Uint, "min16uint", ScalarType::U16),
    (Scalar::Int16, "int16_t", ScalarType::I16),
    (Scalar::Uint16, "uint16_t", ScalarType::U16),
    (Scalar::Int, "int", ScalarType::I32),
    (Scalar::PackedInt8, "int8_t4_packed", ScalarType::U32),
    (Scalar::PackedUint8, "uint8_t4_packed", ScalarType::U32),
    (Scalar::Uint, "uint", ScalarType::U32),
    (Scalar::Int64, "int64_t", ScalarType::I64),
    (Scalar::Uint64, "uint64_t", ScalarType::U64),
    (Scalar::LiteralFloat, "float", ScalarType::F64),
    (Scalar::Min10Float, "min10float", ScalarType::F32),
    (Scalar::Min16Float, "min16float", ScalarType::F32),
    (Scalar::NativeMin10Float, "min10float", ScalarType::F16),
    (Scalar::NativeMin16Float, "min16float", ScalarType::F16),
    (Scalar::Float16, "half", ScalarType::F16),
    (Scalar::Half, "half", ScalarType::F32),
    (Scalar::Float, "float", ScalarType::F32),
    (Scalar::Double, "double", ScalarType::F64),
];

impl Scalar {
    pub(crate) const fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    /// How its values are held. Literals are folded in 64 bits and never reach `lower`.
    #[inline(always)]
    pub(crate) const fn stored(self) -> ScalarType {
        SCALARS[self as usize].2
    }

    #[inline(always)]
    pub(crate) const fn is_float(self) -> bool {
        self as u8 >= Self::LiteralFloat as u8
    }

    #[inline(always)]
    pub(crate) const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    #[inline(always)]
    pub(crate) const fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub(crate) const fn is_minimum_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16Uint | Min10Float | Min16Float)
    }

    /// The 16-bit type that a minimum-precision one is when those are on; any other type itself.
    pub(crate) const fn exact(self) -> Self {
        match self {
            Self::NativeMin12Int | Self::NativeMin16Int => Self::Int16,
            Self::NativeMin16Uint => Self::Uint16,
            Self::NativeMin10Float | Self::NativeMin16Float => Self::Float16,
            other => other,
        }
    }

    /// What `unsigned` makes of it.
    pub(crate) const fn unsigned(self) -> Self {
        match self {
            Self::Min12Int | Self::Min16Int => Self::Min16Uint,
            Self::NativeMin12Int | Self::NativeMin16Int => Self::NativeMin16Uint,
            Self::Int16 => Self::Uint16,
            Self::Int => Self::Uint,
            Self::Int64 => Self::Uint64,
            other => other,
        }
    }

    /// The type that a literal takes when nothing decides; any other type itself.
    pub(crate) const fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar,
    /// One to four components.
    Vector(u8),
    /// Rows and columns, one to four of each.
    Matrix(u8, u8),
}

const SHAPES: u32 = 1 + 4 + 16;

impl Shape {
    #[inline(always)]
    pub(crate) const fn count(self) -> u8 {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }
}

impl TypeId {
    const NUMERIC_END: u32 = SCALARS.len() as u32 * SHAPES;
    pub(crate) const ERROR: Self = Self(Self::NUMERIC_END);
    pub(crate) const VOID: Self = Self(Self::NUMERIC_END + 1);
    pub(crate) const STRING: Self = Self(Self::NUMERIC_END + 2);
    pub(crate) const BOOL: Self = Self::scalar(Scalar::Bool);
    pub(crate) const INT: Self = Self::scalar(Scalar::Int);
    pub(crate) const UINT: Self = Self::scalar(Scalar::Uint);
    pub(crate) const FLOAT: Self = Self::scalar(Scalar::Float);

    /// Numeric types are numbered by arithmetic, so they need no table.
    #[inline(always)]
    pub(crate) const fn numeric(scalar: Scalar, shape: Shape) -> Self {
        let position = match shape {
            Shape::Scalar => 0,
            Shape::Vector(count) => count,
            Shape::Matrix(rows, columns) => rows * 4 + columns,
        };
        Self(scalar as u32 * SHAPES + position as u32)
    }

    #[inline(always)]
    pub(crate) const fn scalar(scalar: Scalar) -> Self {
        Self::numeric(scalar, Shape::Scalar)
    }

    #[inline(always)]
    pub(crate) const fn vector(scalar: Scalar, count: u8) -> Self {
        Self::numeric(scalar, Shape::Vector(count))
    }

    #[inline(always)]
    pub(crate) const fn as_numeric(self) -> Option<(Scalar, Shape)> {
        if self.0 >= Self::NUMERIC_END {
            return None;
        }
        let shape = match (self.0 % SHAPES) as u8 {
            0 => Shape::Scalar,
            count @ 1..=4 => Shape::Vector(count),
            position => Shape::Matrix((position - 1) / 4, (position - 1) % 4 + 1),
        };
        Some((SCALARS[(self.0 / SHAPES) as usize].0, shape))
    }

    /// Without 16-bit types, DXC has `float` in the vectors of `half` that intrinsics and `?:` give.
    pub(crate) const fn as_computed(self) -> Self {
        match self.as_numeric() {
            Some((Scalar::Half, Shape::Vector(_) | Shape::Matrix(..))) => {
                self.with_scalar(Scalar::Float)
            }
            _ => self,
        }
    }

    /// The same shape of another scalar; what is not numeric stays as it is.
    pub(crate) const fn with_scalar(self, scalar: Scalar) -> Self {
        if self.0 >= Self::NUMERIC_END {
            return self;
        }
        Self(scalar as u32 * SHAPES + self.0 % SHAPES)
    }
}
