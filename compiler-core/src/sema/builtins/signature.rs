//! The words in which built-in signatures are written.
//!
//! Invariant: a signature has one unknown scalar, `T`, and one unknown shape, which all its
//! parameters share.

use crate::sema::types::{ObjectKind, Scalar, TypeId};

#[derive(Clone, Copy)]
pub(crate) struct Signature<'a> {
    /// What `T` may be.
    pub class: Class,
    pub parameters: &'a [Parameter],
    pub result: Parameter,
}

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Any,
    /// All but `bool`.
    Number,
    /// Floats of up to 32 bits.
    Float,
    Float32,
    /// Floats, `double` included.
    Real,
    Integer,
    Integer16Or32,
    Integer32,
    Integer64,
    OnlyDouble,
    OnlyFloat32,
    Only16Bit,
    Only32Bit,
    OnlyUnsigned,
    OnlySigned16Or32,
    /// Integers of 32 and 64 bits.
    OnlyAtomic,
    /// Those and `float`.
    OnlyExchangeable,
}

impl Class {
    pub(super) fn contains(self, scalar: Scalar) -> bool {
        use Scalar::*;
        match self {
            Self::Any => !matches!(scalar, PackedInt8 | PackedUint8),
            Self::Number => !matches!(scalar, Bool | PackedInt8 | PackedUint8),
            Self::Float => scalar.is_float() && scalar != Double,
            Self::Float32 | Self::OnlyFloat32 => matches!(scalar, Half | Float | LiteralFloat),
            Self::Real => scalar.is_float(),
            Self::Integer => {
                matches!(scalar, LiteralInt | Int16 | Uint16 | Int | Uint | Int64 | Uint64)
            }
            Self::Integer16Or32 => matches!(scalar, LiteralInt | Int16 | Uint16 | Int | Uint),
            Self::Integer32 => matches!(scalar, LiteralInt | Int | Uint),
            Self::Integer64 => matches!(scalar, LiteralInt | Int64 | Uint64),
            Self::OnlyDouble => matches!(scalar, LiteralFloat | Double),
            Self::Only16Bit => scalar.is_literal() || matches!(scalar, Int16 | Uint16 | Float16),
            Self::Only32Bit => scalar.is_literal() || matches!(scalar, Int | Uint | Half | Float),
            Self::OnlyUnsigned => matches!(scalar, LiteralInt | Uint | Uint64),
            Self::OnlySigned16Or32 => matches!(scalar, LiteralInt | Int16 | Int),
            Self::OnlyAtomic => matches!(scalar, Int | Uint | Int64 | Uint64),
            Self::OnlyExchangeable => matches!(scalar, Int | Uint | Int64 | Uint64 | Half | Float),
        }
    }

    /// What a scalar outside the class is converted to.
    pub(super) fn fallback(self) -> Scalar {
        match self {
            Self::Integer | Self::Integer16Or32 | Self::Integer32 => Scalar::Int,
            Self::OnlySigned16Or32 | Self::OnlyAtomic | Self::OnlyExchangeable => Scalar::Int,
            Self::Integer64 => Scalar::Int64,
            Self::OnlyDouble => Scalar::Double,
            Self::Only16Bit => Scalar::Float16,
            Self::OnlyUnsigned => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// The class in words, if it converts nothing but literals.
    pub(super) fn demand(self) -> Option<&'static str> {
        Some(match self {
            Self::OnlyDouble => "`double`",
            Self::OnlyFloat32 => "`float`",
            Self::Only16Bit => "a 16-bit number",
            Self::Only32Bit => "a 32-bit number",
            Self::OnlyUnsigned => "`uint` or `uint64_t`",
            Self::OnlySigned16Or32 => "`int` or `int16_t`",
            Self::OnlyAtomic => "a 32-bit or 64-bit integer",
            Self::OnlyExchangeable => "a 32-bit or 64-bit integer, or a `float`",
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub(super) pattern: Pattern,
    pub(super) mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pattern {
    Exact(TypeId),
    /// That scalar, or `T`.
    Numeric(Option<Scalar>, Form),
    Object(ObjectKind),
    AnySampler,
    Struct,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Scalar,
    Vector(u8),
    /// The signature's shape.
    Shared,
    /// The signature's shape, which is not a matrix.
    SharedVector,
    /// The signature's shape, which is not a vector.
    SharedMatrix,
    /// The largest square matrix in the signature's shape.
    Square,
    Transposed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    In,
    Out,
    InOut,
    /// Memory that is changed where it is. It alone decides `T`.
    Reference,
}

const fn input(pattern: Pattern) -> Parameter {
    Parameter { pattern, mode: Mode::In }
}

pub(crate) const fn exact(ty: TypeId) -> Parameter {
    input(Pattern::Exact(ty))
}

pub(crate) const fn object(kind: ObjectKind) -> Parameter {
    input(Pattern::Object(kind))
}

/// A vector of that scalar, or the scalar itself if `count` is 1.
pub(crate) const fn lanes(scalar: Scalar, count: u8) -> Parameter {
    exact(if count == 1 { TypeId::scalar(scalar) } else { TypeId::vector(scalar, count) })
}

/// That scalar in the signature's shape.
pub(super) const fn shaped(scalar: Scalar) -> Parameter {
    input(Pattern::Numeric(Some(scalar), Form::Shared))
}

/// `T` in that form.
pub(super) const fn generic(form: Form) -> Parameter {
    input(Pattern::Numeric(None, form))
}

pub(crate) const VOID: Parameter = exact(TypeId::VOID);
pub(crate) const BOOL: Parameter = exact(TypeId::BOOL);
pub(crate) const INT: Parameter = exact(TypeId::INT);
pub(crate) const UINT: Parameter = exact(TypeId::UINT);
pub(crate) const FLOAT: Parameter = exact(TypeId::FLOAT);
pub(crate) const STRUCT: Parameter = input(Pattern::Struct);
/// Whatever is passed, with literals settled.
pub(crate) const ANY: Parameter = input(Pattern::Any);
pub(super) const ANY_SAMPLER: Parameter = input(Pattern::AnySampler);
/// `T` in the signature's shape.
pub(super) const T: Parameter = generic(Form::Shared);
/// One `T`.
pub(super) const T1: Parameter = generic(Form::Scalar);

impl Parameter {
    pub(crate) const fn out(self) -> Self {
        Self { mode: Mode::Out, ..self }
    }

    pub(crate) const fn inout(self) -> Self {
        Self { mode: Mode::InOut, ..self }
    }

    pub(super) const fn reference(self) -> Self {
        Self { mode: Mode::Reference, ..self }
    }
}
