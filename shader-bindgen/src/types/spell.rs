//! Types and the conversions between them, as Rust source.
//!
//! Invariant: the plain form of a matrix is the array of its columns, whatever its order in memory.

use super::{Matrix, Places, Ty};
use crate::number::Number;
use crate::options::Math;

/// Writes types for code in one module.
#[derive(Clone, Copy)]
pub(crate) struct Speller<'a> {
    pub places: &'a Places,
    /// The module of the program or header.
    pub home: &'a [String],
    /// The module that the code is in.
    pub module: &'a [String],
    pub math: Option<Math>,
}

impl Speller<'_> {
    /// The type that has the buffer's bytes.
    pub(crate) fn stored(self, ty: &Ty) -> String {
        match ty {
            Ty::Scalar(number) => number.stored(),
            Ty::Vector(number, count) => format!("[{}; {count}]", number.stored()),
            Ty::Matrix(matrix) if matrix.by_rows => {
                format!("::include_hlsl::Rows<{}>", self.stored(&matrix.runs()))
            }
            Ty::Matrix(matrix) => self.stored(&matrix.runs()),
            Ty::Array(element, length) => format!("[{}; {length}]", self.stored(element)),
            Ty::Padded(value, size) => {
                format!("::include_hlsl::Padded<{}, {size}>", self.stored(value))
            }
            Ty::Defined(id) => self.places.path(*id, self.home, self.module),
        }
    }

    /// The type that a user gives.
    pub(crate) fn plain(self, ty: &Ty) -> String {
        self.math_type(ty).unwrap_or_else(|| match ty {
            Ty::Scalar(number) => number.plain(),
            Ty::Vector(number, count) => format!("[{}; {count}]", number.plain()),
            Ty::Matrix(Matrix { number, rows, columns, .. }) => {
                format!("[[{}; {rows}]; {columns}]", number.plain())
            }
            Ty::Array(element, length) => format!("[{}; {length}]", self.plain(element)),
            Ty::Padded(value, _) => self.plain(value),
            Ty::Defined(_) => self.stored(ty),
        })
    }

    /// The stored form of `value`, an expression of the plain type.
    pub(crate) fn store(self, ty: &Ty, value: &str) -> String {
        if self.math_type(ty).is_some() {
            let arrays = Self { math: None, ..self };
            return match (self.math, ty) {
                (Some(Math::Glam), Ty::Matrix(_)) => {
                    arrays.store(ty, &format!("{value}.to_cols_array_2d()"))
                }
                _ => {
                    let into = format!("::core::convert::Into::<{}>::into", arrays.plain(ty));
                    arrays.store(ty, &format!("{into}({value})"))
                }
            };
        }
        match ty {
            Ty::Scalar(number) => number.store(value),
            Ty::Vector(number, _) => map(value, &number.store(ITEM)),
            Ty::Matrix(matrix) => {
                let arrays = Self { math: None, ..self };
                if !matrix.by_rows {
                    return arrays.store(&matrix.runs(), value);
                }
                format!(
                    "::include_hlsl::Rows({})",
                    arrays.store(&matrix.runs(), &transposed(value))
                )
            }
            Ty::Array(element, _) => map(value, &self.store(element, ITEM)),
            Ty::Padded(inner, _) => padded(&self.store(inner, value)),
            Ty::Defined(_) => value.into(),
        }
    }

    fn math_type(self, ty: &Ty) -> Option<String> {
        match (self.math?, ty) {
            (Math::Glam, &Ty::Vector(number, count @ 2..)) => {
                Some(format!("::glam::{}Vec{count}", glam_prefix(number)))
            }
            (
                Math::Glam,
                &Ty::Matrix(Matrix { number: number @ Number::Float(_), rows, columns, .. }),
            ) => {
                let prefix = glam_prefix(number);
                match (rows, columns) {
                    (2.., _) if rows == columns => Some(format!("::glam::{prefix}Mat{rows}")),
                    (3, 4) if prefix.is_empty() => Some("::glam::Affine3A".into()),
                    (2, 3) | (3, 4) => Some(format!("::glam::{prefix}Affine{rows}")),
                    _ => None,
                }
            }
            (Math::Mint, &Ty::Vector(number, count @ 2..)) => {
                Some(format!("::mint::Vector{count}<{}>", number.plain()))
            }
            (
                Math::Mint,
                &Ty::Matrix(Matrix { number, rows: rows @ 2.., columns: columns @ 2.., .. }),
            ) => {
                let by = if rows == columns { String::new() } else { format!("x{columns}") };
                Some(format!("::mint::ColumnMatrix{rows}{by}<{}>", number.plain()))
            }
            _ => None,
        }
    }

    /// `value`, which is stored as `from`, stored as `to`. The two differ in layout alone.
    pub(crate) fn convert(from: &Ty, to: &Ty, value: &str) -> String {
        match (from, to) {
            _ if from == to => value.into(),
            (Ty::Padded(from, _), _) => Self::convert(from, to, &format!("{value}.get()")),
            (_, Ty::Padded(to, _)) => padded(&Self::convert(from, to, value)),
            (Ty::Array(from, _), Ty::Array(to, _)) => map(value, &Self::convert(from, to, ITEM)),
            (Ty::Matrix(from), Ty::Matrix(to)) => convert_matrix(*from, *to, value),
            _ => format!("::core::convert::Into::into({value})"),
        }
    }
}

fn convert_matrix(from: Matrix, to: Matrix, value: &str) -> String {
    let tight = |matrix: Matrix| {
        let length = if matrix.by_rows { matrix.columns } else { matrix.rows };
        Matrix { stride: matrix.number.size() * u32::from(length), ..matrix }.runs()
    };
    let runs = if from.by_rows { format!("{value}.0") } else { value.into() };
    let runs = Speller::convert(&from.runs(), &tight(from), &runs);
    let runs = if from.by_rows == to.by_rows { runs } else { transposed(&runs) };
    let runs = Speller::convert(&tight(to), &to.runs(), &runs);
    if to.by_rows { format!("::include_hlsl::Rows({runs})") } else { runs }
}

fn glam_prefix(number: Number) -> String {
    match number {
        Number::Bool => "B".into(),
        Number::Float(64) => "D".into(),
        Number::Float(_) => String::new(),
        Number::Signed(32) => "I".into(),
        Number::Unsigned(32) => "U".into(),
        Number::Signed(bits) => format!("I{bits}"),
        Number::Unsigned(bits) => format!("U{bits}"),
    }
}

/// The parameter of the closures that convert elements.
const ITEM: &str = "item";

/// The array with `body` applied to each [`ITEM`].
fn map(array: &str, body: &str) -> String {
    if body == ITEM { array.into() } else { format!("{array}.map(|{ITEM}| {body})") }
}

fn padded(value: &str) -> String {
    format!("::include_hlsl::Padded::new({value})")
}

fn transposed(value: &str) -> String {
    format!("::include_hlsl::transpose({value})")
}
