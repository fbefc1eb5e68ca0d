//! The host's types, which Rust and C share: the structs and enums of all programs, each layout once.
//!
//! Invariant: a [`Ty`] has the size of the Rust type that stores it, and a struct's fields neither
//! overlap nor break Rust's alignment. A definition comes after those that it refers to.

mod collect;
mod defaults;
mod export;
mod place;
mod referent;
mod spell;

use crate::number::Number;
use crate::tokens::doc_or;
use crate::tree::Owner;
pub(crate) use collect::Collector;
use compiler_core::Location;
pub(crate) use defaults::Initial;
pub use export::Export;
pub(crate) use place::{Place, Places};
use proc_macro2::TokenStream;
pub(crate) use referent::{Referent, resource_name, texel_number};
pub(crate) use spell::Speller;
use std::collections::BTreeMap;

/// An index into [`Types`].
pub(crate) type TypeId = usize;

/// A type as Rust stores it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    Scalar(Number),
    Vector(Number, u8),
    Matrix(Matrix),
    Array(Box<Ty>, u32),
    /// The type in so many bytes, at any alignment.
    Padded(Box<Ty>, u32),
    Defined(TypeId),
    /// With HLSL's name for what it points to.
    Address(String),
    /// With HLSL's name for its resource.
    Handle(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Matrix {
    pub number: Number,
    pub rows: u8,
    pub columns: u8,
    pub by_rows: bool,
    pub stride: u32,
}

impl Matrix {
    /// The array of rows or columns that is in memory.
    pub(crate) fn runs(self) -> Ty {
        let (count, length) =
            if self.by_rows { (self.rows, self.columns) } else { (self.columns, self.rows) };
        let mut run = Ty::Vector(self.number, length);
        if self.stride != self.number.size() * u32::from(length) {
            run = Ty::Padded(Box::new(run), self.stride);
        }
        Ty::Array(Box::new(run), count.into())
    }
}

/// Where something is declared, and its comment. That does not make two things differ.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub declared_at: Option<Location>,
    pub comment: String,
}

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Source {
    pub(crate) fn new(declared_at: &Option<Location>, comment: &str) -> Self {
        Self { declared_at: declared_at.clone(), comment: comment.into() }
    }

    /// The documentation of what the shader calls `name`.
    pub(crate) fn doc(&self, name: &str) -> TokenStream {
        doc_or(&self.comment, &format!("The shader's `{name}`."))
    }

    pub(crate) fn owner(&self, title: String) -> Owner {
        Owner::declared(title, &self.declared_at)
    }
}

/// Where a struct is used, which tells its layouts apart by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Storage,
    Uniform,
    Push,
    /// In a byte-address buffer.
    Raw,
    Record,
    Vertex,
    /// It is a `cbuffer`, which may have the name of a struct.
    Block,
    /// Only a test passes it to a function.
    Argument,
}

/// The module that would define a type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    Header(Vec<String>),
    Program(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Struct {
    pub size: u32,
    pub align: u32,
    /// In the order of their declarations.
    pub fields: Vec<Field>,
    /// The unbounded array at its end, with the type of an element.
    pub tail: Option<Field>,
    /// The numbers that initializers give it, apart from zeros.
    pub defaults: Vec<Initial>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// Its name in HLSL, renamed.
    pub name: String,
    pub offset: u32,
    pub ty: Ty,
    /// The bit-fields in it, if it is the word that they share.
    pub bits: Vec<BitField>,
    /// Those of the option `attributes`.
    pub attributes: String,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BitField {
    pub name: String,
    pub number: Number,
    pub shift: u8,
    pub width: u8,
    pub source: Source,
}

/// A field, or so many bytes of padding.
pub(crate) enum Part<'a> {
    Field(&'a Field),
    Padding { offset: u32, size: u32 },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variant {
    pub name: String,
    pub bits: u64,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Body {
    Struct(Struct),
    Enum(Number, Vec<Variant>),
}

pub(crate) struct Definition {
    /// Its qualified name in HLSL, renamed.
    pub name: String,
    pub home: Home,
    pub body: Body,
    pub role: Role,
    pub source: Source,
    /// The first definition that differs from this one in layout alone.
    pub family: TypeId,
    /// The programs that use it.
    pub users: Vec<usize>,
    /// Those of the option `attributes`.
    pub attributes: String,
}

impl Definition {
    /// Its fields, and the tail.
    pub(crate) fn members(&self) -> impl Iterator<Item = &Field> {
        let body = match &self.body {
            Body::Struct(body) => Some(body),
            Body::Enum(..) => None,
        };
        body.into_iter().flat_map(|body| body.fields.iter().chain(&body.tail))
    }
}

#[derive(Default)]
pub(crate) struct Types {
    pub definitions: Vec<Definition>,
    by_name: BTreeMap<(Home, String), Vec<TypeId>>,
    /// By program, and by [`Ty::reference`].
    referents: BTreeMap<(usize, Reference), Referent>,
}

impl Types {
    /// The id of the definition that equals this one, which is added if it is new.
    fn intern(&mut self, mut new: Definition, program: usize) -> TypeId {
        let key = (new.home.clone(), new.name.clone());
        let namesakes = self.by_name.get(&key).map_or(&[][..], Vec::as_slice);
        if let Some(&id) = namesakes.iter().find(|&&id| self.definitions[id].body == new.body) {
            let old = &mut self.definitions[id];
            old.role = old.role.min(new.role);
            if old.users.last() != Some(&program) {
                old.users.push(program);
            }
            return id;
        }
        let id = self.definitions.len();
        let relative =
            namesakes.iter().find(|&&old| self.same_fields(&self.definitions[old], &new));
        new.family = relative.map_or(id, |&old| self.definitions[old].family);
        new.users.push(program);
        self.definitions.push(new);
        self.by_name.entry(key).or_default().push(id);
        id
    }

    fn same_fields(&self, a: &Definition, b: &Definition) -> bool {
        let (Body::Struct(a), Body::Struct(b)) = (&a.body, &b.body) else { return false };
        let same = |(a, b): (&Field, &Field)| {
            a.name == b.name && a.bits == b.bits && self.same_values(&a.ty, &b.ty)
        };
        a.fields.len() == b.fields.len() && a.fields.iter().zip(&b.fields).all(same)
    }

    /// Whether the types differ in layout at most.
    fn same_values(&self, a: &Ty, b: &Ty) -> bool {
        match (a, b) {
            (Ty::Padded(a, _), b) | (b, Ty::Padded(a, _)) => self.same_values(a, b),
            (Ty::Array(a, m), Ty::Array(b, n)) => m == n && self.same_values(a, b),
            (Ty::Matrix(a), Ty::Matrix(b)) => {
                (a.number, a.rows, a.columns) == (b.number, b.rows, b.columns)
            }
            (&Ty::Defined(a), &Ty::Defined(b)) => {
                self.definitions[a].family == self.definitions[b].family
            }
            _ => a == b,
        }
    }

    pub(crate) fn size(&self, ty: &Ty) -> u32 {
        match ty {
            Ty::Scalar(number) => number.size(),
            Ty::Vector(number, count) => number.size() * u32::from(*count),
            Ty::Matrix(matrix) => self.size(&matrix.runs()),
            Ty::Array(element, length) => self.size(element).saturating_mul(*length),
            Ty::Padded(_, size) => *size,
            Ty::Address(_) => 8,
            Ty::Handle(_) => 4,
            Ty::Defined(id) => match &self.definitions[*id].body {
                Body::Struct(body) => body.size,
                Body::Enum(number, _) => number.size(),
            },
        }
    }

    /// What fills a struct, in the order of memory.
    pub(crate) fn parts<'a>(&self, body: &'a Struct) -> Vec<Part<'a>> {
        let mut fields: Vec<&Field> = body.fields.iter().collect();
        fields.sort_by_key(|field| (field.offset, self.size(&field.ty)));
        let (mut parts, mut end) = (Vec::new(), 0);
        for field in fields.into_iter().map(Some).chain([None]) {
            let start = field.map_or(body.size, |field| field.offset);
            if start > end {
                parts.push(Part::Padding { offset: end, size: start - end });
            }
            end = start + field.map_or(0, |field| self.size(&field.ty));
            parts.extend(field.map(Part::Field));
        }
        parts
    }

    /// The smallest buffer that holds the type, with one element of its tail.
    pub(crate) fn min_size(&self, ty: &Ty) -> u32 {
        let tail = match ty {
            Ty::Defined(id) => match &self.definitions[*id].body {
                Body::Struct(body) => body.tail.as_ref(),
                Body::Enum(..) => None,
            },
            _ => None,
        };
        self.size(ty).saturating_add(tail.map_or(0, |tail| self.size(&tail.ty)))
    }

    /// The largest alignment that Rust gives the type on any target.
    fn align(&self, ty: &Ty) -> u32 {
        match ty {
            Ty::Scalar(number) | Ty::Vector(number, _) => number.size(),
            Ty::Matrix(matrix) => self.align(&matrix.runs()),
            Ty::Array(element, _) => self.align(element),
            Ty::Padded(..) => 1,
            Ty::Address(_) | Ty::Handle(_) => self.size(ty),
            Ty::Defined(id) => match &self.definitions[*id].body {
                Body::Struct(body) => body.align,
                Body::Enum(number, _) => number.size(),
            },
        }
    }

    /// The size without the padding at the end.
    fn extent(&self, ty: &Ty) -> u32 {
        match ty {
            Ty::Matrix(matrix) => self.extent(&matrix.runs()),
            Ty::Array(element, 1..) => {
                (self.size(ty) - self.size(element)).saturating_add(self.extent(element))
            }
            Ty::Padded(value, _) => self.extent(value),
            Ty::Defined(id) if matches!(self.definitions[*id].body, Body::Struct(_)) => {
                let last = self.definitions[*id].members().max_by_key(|field| field.offset);
                last.map_or(0, |field| field.offset.saturating_add(self.extent(&field.ty)))
            }
            _ => self.size(ty),
        }
    }
}

/// Whether it is a handle, and the name of its referent.
type Reference = (bool, String);

impl Ty {
    /// The address or handle at the bottom of its arrays.
    fn reference(&self) -> Option<Reference> {
        match self {
            Self::Array(inner, _) | Self::Padded(inner, _) => inner.reference(),
            Self::Address(name) => Some((false, name.clone())),
            Self::Handle(name) => Some((true, name.clone())),
            _ => None,
        }
    }

    /// The struct or enum at the bottom of its arrays.
    pub(crate) fn definition(&self) -> Option<TypeId> {
        match self {
            Self::Array(inner, _) | Self::Padded(inner, _) => inner.definition(),
            Self::Defined(id) => Some(*id),
            _ => None,
        }
    }
}
