//! The types of generated programs, and their values.
//!
//! Invariant: a value is the list of its scalars, in the order of an initializer list. Integers
//! are held as their mathematical value, and floats as multiples of `1 / ONE`.

use std::rc::Rc;

pub type Number = i128;

/// The float `1.0`.
pub const ONE: Number = 256;

/// Ordered as the usual arithmetic conversions rank them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    Float,
}

impl Scalar {
    pub fn name(self) -> &'static str {
        ["bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "float"]
            [self as usize]
    }

    pub fn bits(self) -> u32 {
        [1, 16, 16, 32, 32, 64, 64, 32][self as usize]
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Int16 | Self::Int | Self::Int64)
    }

    pub fn is_integer(self) -> bool {
        !matches!(self, Self::Bool | Self::Float)
    }

    /// Whether an operation on this and `other` is done in `other`. It is unsigned if either is.
    pub fn yields_to(self, other: Self) -> bool {
        self < other && !(self.is_integer() && !self.is_signed() && other.is_signed())
    }

    /// What is left of an integer in so many bits.
    pub fn wrap_to(self, bits: u32, value: Number) -> Number {
        let spare = Number::BITS - bits;
        if self.is_signed() { value << spare >> spare } else { value & ((1 << bits) - 1) }
    }

    pub fn wrap(self, value: Number) -> Number {
        self.wrap_to(self.bits(), value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    Matrix(usize, usize),
}

impl Shape {
    /// A vector, or a scalar if `count` is 1.
    pub fn of(count: usize) -> Self {
        if count == 1 { Self::Scalar } else { Self::Vector(count) }
    }

    pub fn count(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count,
            Self::Matrix(rows, columns) => rows * columns,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Numeric(Scalar, Shape),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub id: usize,
    /// Each with its width, if it is a bit-field.
    pub fields: Vec<(Type, Option<u32>)>,
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const UINT: Self = Self::scalar(Scalar::Uint);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Numeric(scalar, Shape::Scalar)
    }

    pub fn numeric(&self) -> Option<(Scalar, Shape)> {
        match self {
            Self::Numeric(scalar, shape) => Some((*scalar, *shape)),
            _ => None,
        }
    }

    /// Its scalars, each with its width if it is a bit-field.
    pub fn leaves(&self) -> Vec<(Scalar, Option<u32>)> {
        match self {
            Self::Void => Vec::new(),
            Self::Numeric(scalar, shape) => vec![(*scalar, None); shape.count()],
            Self::Array(element, length) => element.leaves().repeat(*length),
            Self::Struct(definition) => {
                let of_field = |(ty, width): &(Self, Option<u32>)| {
                    let width = *width;
                    ty.leaves().into_iter().map(move |(scalar, inner)| (scalar, width.or(inner)))
                };
                definition.fields.iter().flat_map(of_field).collect()
            }
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Numeric(_, shape) => shape.count(),
            Self::Array(element, length) => element.size() * length,
            Self::Struct(definition) => definition.fields.iter().map(|field| field.0.size()).sum(),
        }
    }

    pub fn has_arrays(&self) -> bool {
        match self {
            Self::Struct(definition) => definition.fields.iter().any(|field| field.0.has_arrays()),
            _ => matches!(self, Self::Array(..)),
        }
    }

    /// What `[]` gives, and how many there are.
    pub fn element(&self) -> Option<(Self, usize)> {
        match *self {
            Self::Array(ref element, length) => Some(((**element).clone(), length)),
            Self::Numeric(scalar, Shape::Vector(count)) => Some((Self::scalar(scalar), count)),
            Self::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                Some((Self::Numeric(scalar, Shape::Vector(columns)), rows))
            }
            _ => None,
        }
    }

    /// The declaration of `name` with this type; with an empty name, the type in a cast.
    pub fn declare(&self, name: &str) -> String {
        let base = match self {
            Self::Void => "void".to_owned(),
            Self::Numeric(scalar, Shape::Scalar) => scalar.name().to_owned(),
            Self::Numeric(scalar, Shape::Vector(count)) => format!("{}{count}", scalar.name()),
            Self::Numeric(scalar, Shape::Matrix(r, c)) => format!("{}{r}x{c}", scalar.name()),
            Self::Struct(definition) => format!("S{}", definition.id),
            Self::Array(element, length) => return element.declare(&format!("{name}[{length}]")),
        };
        format!("{base} {name}").trim_end().to_owned()
    }
}
