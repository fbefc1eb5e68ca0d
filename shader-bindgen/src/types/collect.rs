//! Turns the types of an interface into types that Rust can store.
//!
//! Invariant: no offset changes. What Rust cannot place there becomes [`Ty::Padded`].

use super::referent::unknown_resource;
use super::{
    BitField, Body, Definition, Field, Home, Matrix, Referent, Role, Source, Struct, Ty, TypeId,
    Types, Variant,
};
use crate::error::{Error, Result};
use crate::input::Headers;
use crate::named::{List, Named};
use crate::number::Number;
use compiler_core::MatrixOrder;
use compiler_core::interface::{ArrayType, BindingKind, DataType, EnumType, Member, StructType};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Adds the types of one program.
pub(crate) struct Collector<'a> {
    pub types: &'a mut Types,
    pub named: Named<'a>,
    pub headers: &'a Headers,
    program: usize,
    /// Whether a handle may come before its resource, which then holds it.
    pub(super) is_adding_resources: bool,
    /// By address, size and role. The `Arc` keeps the address taken.
    seen: BTreeMap<(usize, u32, Role), (Arc<StructType>, TypeId)>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(
        types: &'a mut Types,
        named: Named<'a>,
        headers: &'a Headers,
        program: usize,
    ) -> Self {
        Self { types, named, headers, program, is_adding_resources: false, seen: BTreeMap::new() }
    }

    pub(crate) fn ty(&mut self, ty: &DataType, role: Role) -> Result<Ty> {
        Ok(match ty {
            DataType::Scalar(scalar) => Ty::Scalar(Number::of(*scalar)),
            DataType::Vector(scalar, count) => Ty::Vector(Number::of(*scalar), *count),
            DataType::Matrix(matrix) => Ty::Matrix(Matrix {
                number: Number::of(matrix.scalar),
                rows: matrix.rows,
                columns: matrix.columns,
                by_rows: matrix.order == MatrixOrder::RowMajor,
                stride: matrix.stride,
            }),
            DataType::Array(array) => {
                Ty::Array(Box::new(self.element(array, role)?), array.length.unwrap_or(0))
            }
            DataType::Struct(ty) => Ty::Defined(self.structure(ty, ty.size, role)?),
            DataType::Enum(ty) if ty.name.is_empty() => Ty::Scalar(Number::of(ty.scalar)),
            DataType::Enum(ty) => Ty::Defined(self.enumeration(ty)),
            DataType::Address(None) => Ty::Scalar(Number::Unsigned(64)),
            DataType::Address(Some(pointee)) => Ty::Address(pointee.clone()),
            DataType::Handle(resource) => Ty::Handle(resource.clone()),
            _ => return Err(Error::new(format!("there is no Rust type for {ty:?}"))),
        })
    }

    /// The type of an element, whose size is the stride.
    pub(crate) fn element(&mut self, array: &ArrayType, role: Role) -> Result<Ty> {
        let ty = match &array.element {
            DataType::Struct(ty) => Ty::Defined(self.structure(ty, array.stride, role)?),
            element => self.ty(element, role)?,
        };
        if self.types.extent(&ty) > array.stride {
            return Err(Error::new("the elements of an array overlap"));
        }
        let fits = self.types.size(&ty) == array.stride;
        Ok(if fits { ty } else { Ty::Padded(Box::new(ty), array.stride) })
    }

    pub(crate) fn enumeration(&mut self, ty: &EnumType) -> TypeId {
        let variants = ty.variants.iter().map(|variant| Variant {
            name: self.named.rename_member(&ty.name, &variant.name).into(),
            bits: variant.bits,
            source: Source::new(&variant.declared_at, &variant.doc),
        });
        // A shader can write any word, so an enum over `bool` cannot hold Rust's.
        let number = match Number::of(ty.scalar) {
            Number::Bool => Number::Unsigned(32),
            other => other,
        };
        let body = Body::Enum(number, variants.collect());
        self.define(&ty.name, body, Role::Storage, Source::new(&ty.declared_at, &ty.doc))
    }

    /// The struct, padded to `size`.
    pub(crate) fn structure(
        &mut self,
        ty: &Arc<StructType>,
        size: u32,
        role: Role,
    ) -> Result<TypeId> {
        let key = (Arc::as_ptr(ty).addr(), size, role);
        if let Some((_, id)) = self.seen.get(&key) {
            return Ok(*id);
        }
        let inner = if role == Role::Block { Role::Uniform } else { role };
        let (mut fields, mut tail) = (Vec::new(), None);
        for member in &ty.members {
            match &member.ty {
                DataType::Array(array) if array.length.is_none() => {
                    let element = self.element(array, inner)?;
                    tail = Some(self.field(ty, member, element));
                }
                // A bit-field without a name is only a gap.
                _ if member.bits.is_some_and(|bits| bits.1 == 0 || member.name.is_empty()) => {}
                other => {
                    let mut stored = self.ty(other, inner)?;
                    self.make_handle(ty, member, &mut stored)?;
                    push_field(&mut fields, self.field(ty, member, stored), member.bits);
                }
            }
        }
        let size = tail.as_ref().map_or(size, |tail| tail.offset);
        let defaults = super::defaults::of(&ty.members);
        let body = self.arrange(&ty.name, Struct { size, align: 1, fields, tail, defaults })?;
        let id =
            self.define(&ty.name, Body::Struct(body), role, Source::new(&ty.declared_at, &ty.doc));
        self.seen.insert(key, (ty.clone(), id));
        Ok(id)
    }

    fn field(&self, parent: &StructType, member: &Member, ty: Ty) -> Field {
        let name = self.named.rename_member(&parent.name, &member.name).into();
        Field {
            name,
            offset: member.offset,
            ty,
            bits: Vec::new(),
            attributes: self.named.attributes(&format!("{}.{}", parent.name, member.name)),
            source: Source::new(&member.declared_at, &member.doc),
        }
    }

    /// Makes the numbers of a field handles, if the option `handles` names it.
    fn make_handle(&self, parent: &StructType, member: &Member, mut ty: &mut Ty) -> Result<()> {
        let Some(at) = self.named.find_member(List::Handles, &parent.name, &member.name) else {
            return Ok(());
        };
        let (resource, is_word) = (&self.named.options.handles[at].1, member.bits.is_none());
        while let Ty::Array(inner, _) | Ty::Padded(inner, _) = ty {
            ty = inner;
        }
        if !is_word || !matches!(ty, Ty::Scalar(Number::Unsigned(32) | Number::Signed(32))) {
            let text = format!("`{}` is no `uint` or `int`, so it cannot be a handle", member.name);
            return Err(Error::new(text).at(&member.declared_at));
        }
        *ty = Ty::Handle(resource.clone());
        match self.types.referents.contains_key(&(self.program, (true, resource.clone()))) {
            true => Ok(()),
            false if self.is_adding_resources => Ok(()),
            false => Err(unknown_resource(resource).at(&member.declared_at)),
        }
    }

    pub(super) fn refer(&mut self, reference: Ty, referent: Referent) {
        let key = reference.reference().map(|reference| (self.program, reference));
        self.types.referents.extend(key.map(|key| (key, referent)));
    }

    /// What a buffer holds, and whether it holds any number of them. `role` is a uniform buffer's.
    pub(crate) fn content(&mut self, kind: &BindingKind, role: Role) -> Result<Option<(Ty, bool)>> {
        let stored = if role == Role::Argument { role } else { Role::Storage };
        Ok(Some(match kind {
            BindingKind::UniformBuffer(ty) => {
                (Ty::Defined(self.structure(ty, ty.size, role)?), false)
            }
            BindingKind::StorageBuffer(buffer) => match &buffer.content {
                DataType::Array(array) if array.length.is_none() => {
                    (self.element(array, stored)?, true)
                }
                whole => (self.ty(whole, stored)?, false),
            },
            BindingKind::Counter => (Ty::Scalar(Number::Unsigned(32)), false),
            _ => return Ok(None),
        }))
    }

    /// Makes each field fit the room that it has, and finds the struct's alignment.
    pub(crate) fn arrange(&self, name: &str, mut body: Struct) -> Result<Struct> {
        let mut order: Vec<&mut Field> = body.fields.iter_mut().collect();
        order.sort_by_key(|field| (field.offset, self.types.size(&field.ty)));
        let mut end = body.size;
        for field in order.into_iter().rev() {
            let (size, align) = (self.types.size(&field.ty), self.types.align(&field.ty));
            let room =
                end.checked_sub(field.offset).filter(|&room| room >= self.types.extent(&field.ty));
            let Some(room) = room else {
                let text =
                    format!("the field `{}` of `{name}` overlaps what follows it", field.name);
                return Err(Error::new(text).at(&field.source.declared_at));
            };
            let is_aligned = field.offset.is_multiple_of(align) && body.size.is_multiple_of(align);
            if size > room || !is_aligned {
                field.ty = Ty::Padded(Box::new(field.ty.clone()), size.min(room));
            } else {
                body.align = body.align.max(align);
            }
            end = field.offset;
        }
        Ok(body)
    }

    pub(crate) fn define(&mut self, name: &str, body: Body, role: Role, source: Source) -> TypeId {
        let header = self.headers.module_of(&source.declared_at);
        let definition = Definition {
            name: self.named.rename(name).into(),
            home: header.map_or(Home::Program(self.program), |path| Home::Header(path.to_vec())),
            body,
            role,
            source,
            family: 0,
            users: Vec::new(),
            attributes: self.named.attributes(name),
        };
        self.types.intern(definition, self.program)
    }
}

/// Adds a field, or a bit-field to the word that holds it.
fn push_field(fields: &mut Vec<Field>, field: Field, bits: Option<(u8, u8)>) {
    let Some((shift, width)) = bits else { return fields.push(field) };
    let number = match field.ty {
        Ty::Scalar(number) => number,
        _ => Number::Unsigned(32),
    };
    if fields.last().is_none_or(|word| word.bits.is_empty() || word.offset != field.offset) {
        fields.push(Field {
            name: format!("{}_bits", field.name),
            offset: field.offset,
            ty: Ty::Scalar(Number::Unsigned(number.size() * 8)),
            bits: Vec::new(),
            attributes: String::new(),
            source: Source { comment: String::new(), ..field.source.clone() },
        });
    }
    if let Some(word) = fields.last_mut() {
        word.bits.push(BitField { name: field.name, number, shift, width, source: field.source });
    }
}
