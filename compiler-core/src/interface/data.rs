//! Turns HLSL's types into [`DataType`]s.
//!
//! Invariant: offsets and strides are read from the layouts that the module is emitted with.

use super::{ArrayType, DataType, EnumType, MatrixType, Member, ScalarType, StructType, Variant};
use crate::MatrixOrder;
use crate::hash::HashMap;
use crate::ir::memory::{Memories, Memory, MemoryId};
use crate::layout::rules::{Extent, Extents, Packer, Raw, Rule};
use crate::preprocess::HEAP_HEADER;
use crate::sema::Checked;
use crate::sema::tree::{GlobalId, Variable};
use crate::sema::types::{Bits, EnumId, ObjectKind, Shape, Struct, Type, TypeId};
use crate::source::Span;
use std::sync::Arc;

pub(super) struct Describer<'a> {
    pub cx: Checked<'a>,
    memories: Memories,
    extents: Extents,
    structs: HashMap<(TypeId, Rule), Arc<StructType>>,
    raw_structs: HashMap<TypeId, Arc<StructType>>,
    /// What the addresses that have been described point to.
    pub pointees: Vec<TypeId>,
    /// The resources of the handles that have been described.
    pub handles: Vec<TypeId>,
    enums: Vec<Option<Arc<EnumType>>>,
}

impl<'a> Describer<'a> {
    pub(super) fn new(cx: Checked<'a>, memories: Memories, extents: Extents) -> Self {
        let enums = vec![None; cx.program.types.enums.len()];
        Self {
            cx,
            memories,
            extents,
            structs: HashMap::default(),
            raw_structs: HashMap::default(),
            pointees: Vec::new(),
            handles: Vec::new(),
            enums,
        }
    }

    pub(super) fn packer(&mut self, rule: Rule) -> Packer<'_> {
        let (memories, extents) = (&mut self.memories, &mut self.extents);
        Packer { types: &self.cx.program.types, memories, extents, rule }
    }

    fn measure(&mut self, ty: TypeId, order: MatrixOrder, rule: Rule) -> Extent {
        self.packer(rule).measure(ty, order)
    }

    /// A type without gaps, whose matrices go row by row.
    pub(super) fn packed(&mut self, ty: TypeId) -> DataType {
        self.data(ty, MatrixOrder::RowMajor, Rule::Scalar)
    }

    pub(super) fn data(&mut self, ty: TypeId, order: MatrixOrder, rule: Rule) -> DataType {
        let types = &self.cx.program.types;
        match types.get(ty) {
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                let (scalar, memory) = (scalar.stored(), self.measure(ty, order, rule).memory);
                match *self.memories.get(memory) {
                    Memory::Matrix { stride, .. } | Memory::Spread { stride } => {
                        DataType::Matrix(MatrixType { scalar, rows, columns, order, stride })
                    }
                    _ => vector(scalar, rows * columns),
                }
            }
            Type::Numeric(scalar, shape) => vector(scalar.stored(), shape.count()),
            Type::Array(element, length) => self.array(element, length, order, rule),
            Type::Struct(id) => match self.handled(&types.structs[id.index()]) {
                Some(resource) => {
                    self.handles.push(resource);
                    DataType::Handle(types.name(resource))
                }
                None => DataType::Struct(self.structure(ty, &types.structs[id.index()], rule)),
            },
            Type::Enum(id) => DataType::Enum(self.enumeration(id)),
            Type::Object(object) if object.kind == ObjectKind::BufferPointer => {
                self.pointees.push(object.element);
                DataType::Address(Some(types.name(object.element)))
            }
            // Of a type that inline SPIR-V spells, only the size is known.
            _ => {
                let words = self.measure(ty, order, rule).size / 4;
                self.array(TypeId::UINT, Some(words), order, Rule::Scalar)
            }
        }
    }

    /// The resource that the struct stands for, if it is a `Handle` of our header.
    pub(super) fn handled(&self, definition: &Struct) -> Option<TypeId> {
        let resource = definition.argument.filter(|_| definition.name.starts_with("Handle<"))?;
        let is_ours = self.cx.sources.locate(definition.span)?.0.ends_with(HEAP_HEADER);
        let is_resource = self.cx.program.types.as_object(resource)?.kind.is_resource();
        (is_ours && is_resource).then_some(resource)
    }

    pub(super) fn array(
        &mut self,
        element: TypeId,
        length: Option<u32>,
        order: MatrixOrder,
        rule: Rule,
    ) -> DataType {
        let mut packer = self.packer(rule);
        let one = packer.measure(element, order);
        let stride = packer.array_stride(one, length.unwrap_or(0));
        DataType::Array(Box::new(ArrayType {
            element: self.data(element, order, rule),
            length,
            stride,
        }))
    }

    pub(super) fn structure(
        &mut self,
        ty: TypeId,
        definition: &Struct,
        rule: Rule,
    ) -> Arc<StructType> {
        if let Some(known) = self.structs.get(&(ty, rule)) {
            return known.clone();
        }
        let extent = self.measure(ty, MatrixOrder::ColumnMajor, rule);
        let offsets = self.offsets(extent.memory);
        let base =
            definition.base.and_then(|base| Some((base, self.cx.program.types.as_struct(base)?)));
        let mut members =
            base.map_or_else(Vec::new, |(ty, base)| self.structure(ty, base, rule).members.clone());
        for field in &definition.fields {
            members.push(self.member(
                &field.variable,
                offsets[field.slot as usize],
                field.bits,
                rule,
            ));
        }
        let described =
            self.finish(definition.name.clone(), members, extent, rule, definition.span);
        self.structs.insert((ty, rule), described.clone());
        described
    }

    /// A type as `Load<T>` reads it.
    pub(super) fn raw(&mut self, ty: TypeId, raw: Raw, rule: Rule) -> DataType {
        match self.cx.program.types.get(ty) {
            Type::Array(element, length) => {
                let stride = self.packer(rule).raw(element, raw).1;
                let element = self.raw(element, raw, rule);
                DataType::Array(Box::new(ArrayType { element, length, stride }))
            }
            Type::Struct(id)
                if self.handled(&self.cx.program.types.structs[id.index()]).is_none() =>
            {
                let definition = &self.cx.program.types.structs[id.index()];
                DataType::Struct(self.raw_structure(ty, definition, raw, rule))
            }
            _ => self.data(ty, raw.order, Rule::Scalar),
        }
    }

    pub(super) fn is_described_raw(&self, ty: TypeId) -> bool {
        self.raw_structs.contains_key(&ty)
    }

    /// The members lie as in a storage buffer, but what is in each has no gaps.
    pub(super) fn raw_structure(
        &mut self,
        ty: TypeId,
        definition: &Struct,
        raw: Raw,
        rule: Rule,
    ) -> Arc<StructType> {
        if let Some(known) = self.raw_structs.get(&ty) {
            return known.clone();
        }
        let types = &self.cx.program.types;
        let mut described = StructType::clone(&self.structure(ty, definition, rule));
        let lineage = std::iter::successors(Some(definition), |it| types.as_struct(it.base?));
        let fields = lineage.flat_map(|it| it.fields.iter().rev());
        for (member, field) in described.members.iter_mut().rev().zip(fields) {
            if field.bits.is_none() {
                member.ty = self.raw(field.variable.ty, raw.of_member(&field.variable), rule);
            }
        }
        self.raw_structs.entry(ty).or_insert(Arc::new(described)).clone()
    }

    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    pub(super) fn block(
        &mut self,
        name: &str,
        ids: &[GlobalId],
        (rule, extent): (Rule, Extent),
        span: Span,
    ) -> Arc<StructType> {
        let mut members = Vec::with_capacity(ids.len());
        for (id, offset) in ids.iter().zip(self.offsets(extent.memory)) {
            let global = &self.cx.program.globals[id.index()];
            let default = global.initializer.as_ref().and_then(super::describe::scalars);
            members.push(Member { default, ..self.member(&global.variable, offset, None, rule) });
        }
        self.finish(name.to_owned(), members, extent, rule, span)
    }

    fn finish(
        &self,
        name: String,
        members: Vec<Member>,
        extent: Extent,
        rule: Rule,
        span: Span,
    ) -> Arc<StructType> {
        let size = if extent.size == 0 { 0 } else { extent.stride(rule) };
        Arc::new(StructType {
            name,
            members,
            size,
            declared_at: self.cx.sources.location(span),
            doc: self.cx.sources.comment(span),
        })
    }

    fn offsets(&self, memory: MemoryId) -> Vec<u32> {
        match self.memories.get(memory) {
            Memory::Struct(slots) => slots.iter().map(|slot| slot.0).collect(),
            _ => Vec::new(),
        }
    }

    fn member(
        &mut self,
        variable: &Variable,
        offset: u32,
        bits: Option<Bits>,
        rule: Rule,
    ) -> Member {
        let word = bits.and(self.cx.program.types.arithmetic(variable.ty));
        Member {
            name: self.cx.symbols.text(variable.name).to_owned(),
            ty: match word {
                Some((scalar, _)) => DataType::Scalar(scalar.stored()),
                None => self.data(variable.ty, variable.order, rule),
            },
            offset,
            default: None,
            bits: bits.map(|bits| (bits.offset, bits.width)),
            declared_at: self.cx.sources.location(variable.span),
            doc: self.cx.sources.comment(variable.span),
        }
    }

    pub(super) fn enumeration(&mut self, id: EnumId) -> Arc<EnumType> {
        if let Some(known) = &self.enums[id.index()] {
            return known.clone();
        }
        let (cx, definition) = (self.cx, &self.cx.program.types.enums[id.index()]);
        let variants = definition.enumerators.iter().map(|&(name, bits, span)| Variant {
            name: cx.symbols.text(name).to_owned(),
            bits,
            declared_at: cx.sources.location(span),
            doc: cx.sources.comment(span),
        });
        let described = Arc::new(EnumType {
            name: definition.name.clone(),
            scalar: definition.scalar.stored(),
            variants: variants.collect(),
            declared_at: cx.sources.location(definition.span),
            doc: cx.sources.comment(definition.span),
        });
        self.enums[id.index()].insert(described).clone()
    }
}

fn vector(scalar: ScalarType, count: u8) -> DataType {
    if count == 1 { DataType::Scalar(scalar) } else { DataType::Vector(scalar, count) }
}
