//! Types and the conversions between them, as Rust tokens.
//!
//! Invariant: the plain form of a matrix is the array of its columns, whatever its order in memory.

use super::{Matrix, Places, Ty, TypeId};
use crate::number::Number;
use crate::options::Math;
use crate::tokens::{ident, number};
use crate::tree::Path;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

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

impl<'a> Speller<'a> {
    pub(crate) fn path(self, id: TypeId) -> Path<'a> {
        let place = self.places.get(id, self.home);
        Path::new(self.module, &place.module, &place.name)
    }

    /// The type that has the buffer's bytes.
    pub(crate) fn stored(self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Scalar(number) => number.stored(),
            Ty::Vector(number, count) => array(number.stored(), *count),
            Ty::Matrix(matrix) => match self.stored(&matrix.runs()) {
                rows if matrix.by_rows => quote!(::include_hlsl::Rows<#rows>),
                columns => columns,
            },
            Ty::Array(element, length) => array(self.stored(element), *length),
            Ty::Padded(value, size) => {
                let (value, size) = (self.stored(value), number(*size));
                quote!(::include_hlsl::Padded<#value, #size>)
            }
            Ty::Defined(id) => self.path(*id).into_token_stream(),
            Ty::Address(_) => {
                let pointee = self.referent(ty);
                quote!(::include_hlsl::Address<#pointee>)
            }
            Ty::Handle(_) => {
                let resource = self.referent(ty);
                quote!(::include_hlsl::Handle<#resource>)
            }
        }
    }

    fn referent(self, reference: &Ty) -> TokenStream {
        let Some(referent) = self.places.referent(reference, self.home) else { return quote!(()) };
        let argument = referent.argument.iter().map(|ty| self.stored(ty));
        match referent.resource.as_deref().map(ident) {
            Some(resource) => quote!(::include_hlsl::heap::#resource #(<#argument>)*),
            None => quote!(#(#argument)*),
        }
    }

    /// The type that a user gives.
    pub(crate) fn plain(self, ty: &Ty) -> TokenStream {
        self.math_type(ty).unwrap_or_else(|| match ty {
            Ty::Scalar(number) => number.plain(),
            Ty::Vector(number, count) => array(number.plain(), *count),
            Ty::Matrix(matrix) => array(array(matrix.number.plain(), matrix.rows), matrix.columns),
            Ty::Array(element, length) => array(self.plain(element), *length),
            Ty::Padded(value, _) => self.plain(value),
            Ty::Defined(_) | Ty::Address(_) | Ty::Handle(_) => self.stored(ty),
        })
    }

    /// Whether the plain type is the stored one.
    pub(crate) fn is_plain(self, ty: &Ty) -> bool {
        self.math_type(ty).is_none()
            && match ty {
                Ty::Scalar(number) | Ty::Vector(number, _) => number.wrapper().is_none(),
                Ty::Matrix(matrix) => {
                    !matrix.by_rows && self.without_math().is_plain(&matrix.runs())
                }
                Ty::Array(element, _) => self.is_plain(element),
                Ty::Padded(..) => false,
                Ty::Defined(_) | Ty::Address(_) | Ty::Handle(_) => true,
            }
    }

    fn without_math(self) -> Self {
        Self { math: None, ..self }
    }

    /// The stored form of `value`, an expression of the plain type.
    pub(crate) fn store(self, ty: &Ty, value: TokenStream) -> TokenStream {
        let arrays = self.without_math();
        if self.math_type(ty).is_some() {
            let plain = arrays.plain(ty);
            return arrays.store(
                ty,
                match (self.math, ty) {
                    (Some(Math::Glam), Ty::Matrix(_)) => quote!(#value.to_cols_array_2d()),
                    _ => quote!(::core::convert::Into::<#plain>::into(#value)),
                },
            );
        }
        match ty {
            _ if self.is_plain(ty) => value,
            Ty::Scalar(number) => number.store(value),
            Ty::Vector(number, _) => map(value, |item| number.store(item)),
            Ty::Matrix(matrix) if matrix.by_rows => {
                rows(arrays.store(&matrix.runs(), transposed(value)))
            }
            Ty::Matrix(matrix) => arrays.store(&matrix.runs(), value),
            Ty::Array(element, _) => map(value, |item| self.store(element, item)),
            Ty::Padded(inner, _) => padded(self.store(inner, value)),
            Ty::Defined(_) | Ty::Address(_) | Ty::Handle(_) => value,
        }
    }

    /// The plain form of `value`, an expression of the stored type.
    pub(crate) fn load(self, ty: &Ty, value: TokenStream) -> TokenStream {
        let (arrays, plain) =
            (self.without_math(), |value, ty| quote!(::core::convert::Into::<#ty>::into(#value)));
        match (ty, self.math_type(ty)) {
            (Ty::Matrix(_), Some(math)) if self.math == Some(Math::Glam) => {
                let columns = arrays.load(ty, value);
                quote!(#math::from_cols_array_2d(&#columns))
            }
            (_, Some(math)) => plain(arrays.load(ty, value), math),
            _ if self.is_plain(ty) => value,
            (Ty::Scalar(number), _) => plain(value, number.plain()),
            (Ty::Vector(number, _), _) => map(value, |item| plain(item, number.plain())),
            (Ty::Matrix(matrix), _) if matrix.by_rows => {
                transposed(arrays.load(&matrix.runs(), quote!(#value.0)))
            }
            (Ty::Matrix(matrix), _) => arrays.load(&matrix.runs(), value),
            (Ty::Array(element, _), _) => map(value, |item| self.load(element, item)),
            (Ty::Padded(inner, _), _) => self.load(inner, quote!(#value.get())),
            (Ty::Defined(_) | Ty::Address(_) | Ty::Handle(_), _) => value,
        }
    }

    fn math_type(self, ty: &Ty) -> Option<TokenStream> {
        match self.math? {
            Math::Glam => glam_name(ty).map(|name| ident(&name)).map(|name| quote!(::glam::#name)),
            Math::Mint => {
                let (name, number) = mint_name(ty)?;
                let (name, number) = (ident(&name), number.plain());
                Some(quote!(::mint::#name<#number>))
            }
        }
    }

    /// `value`, which is stored as `from`, stored as `to`. The two differ in layout alone.
    pub(crate) fn convert(from: &Ty, to: &Ty, value: TokenStream) -> TokenStream {
        match (from, to) {
            _ if from == to => value,
            (Ty::Padded(from, _), _) => Self::convert(from, to, quote!(#value.get())),
            (_, Ty::Padded(to, _)) => padded(Self::convert(from, to, value)),
            (Ty::Array(from, _), Ty::Array(to, _)) => {
                map(value, |item| Self::convert(from, to, item))
            }
            (Ty::Matrix(from), Ty::Matrix(to)) => convert_matrix(*from, *to, value),
            _ => quote!(::core::convert::Into::into(#value)),
        }
    }
}

fn convert_matrix(from: Matrix, to: Matrix, value: TokenStream) -> TokenStream {
    let tight = |matrix: Matrix| {
        let length = if matrix.by_rows { matrix.columns } else { matrix.rows };
        Matrix { stride: matrix.number.size() * u32::from(length), ..matrix }.runs()
    };
    let runs = if from.by_rows { quote!(#value.0) } else { value };
    let runs = Speller::convert(&from.runs(), &tight(from), runs);
    let runs = if from.by_rows == to.by_rows { runs } else { transposed(runs) };
    let runs = Speller::convert(&tight(to), &to.runs(), runs);
    if to.by_rows { rows(runs) } else { runs }
}

fn glam_name(ty: &Ty) -> Option<String> {
    match *ty {
        Ty::Vector(number, count @ 2..) => Some(format!("{}Vec{count}", glam_prefix(number))),
        Ty::Matrix(Matrix { number: number @ Number::Float(_), rows, columns, .. }) => {
            let prefix = glam_prefix(number);
            match (rows, columns) {
                (2.., _) if rows == columns => Some(format!("{prefix}Mat{rows}")),
                (3, 4) if prefix.is_empty() => Some("Affine3A".into()),
                (2, 3) | (3, 4) => Some(format!("{prefix}Affine{rows}")),
                _ => None,
            }
        }
        _ => None,
    }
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

fn mint_name(ty: &Ty) -> Option<(String, Number)> {
    match *ty {
        Ty::Vector(number, count @ 2..) => Some((format!("Vector{count}"), number)),
        Ty::Matrix(Matrix { number, rows: rows @ 2.., columns: columns @ 2.., .. }) => {
            let by = if rows == columns { String::new() } else { format!("x{columns}") };
            Some((format!("ColumnMatrix{rows}{by}"), number))
        }
        _ => None,
    }
}

fn array(element: TokenStream, length: impl Into<u32>) -> TokenStream {
    let length = number(length);
    quote!([#element; #length])
}

/// The array with each element converted.
fn map(array: TokenStream, convert: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
    let converted = convert(quote!(item));
    quote!(#array.map(|item| #converted))
}

fn rows(value: TokenStream) -> TokenStream {
    quote!(::include_hlsl::Rows(#value))
}

fn padded(value: TokenStream) -> TokenStream {
    quote!(::include_hlsl::Padded::new(#value))
}

fn transposed(value: TokenStream) -> TokenStream {
    quote!(::include_hlsl::transpose(#value))
}
