//! Types.
//!
//! Invariant: a matrix's rows are WGSL's columns, so that indices keep their order. One that is not of
//! floats is an array of its rows.

use super::names::Names;
use super::needs::Need;
use super::{Section, Writer};
use crate::ir::{Decoration, StructId, Type, TypeId, Types};
use crate::ops::ScalarType;

/// Whether a struct has a matrix of two columns. naga's writer for Direct3D loses what is stored to one,
/// so then all such matrices are arrays.
pub(super) fn has_narrow_members(types: &Types) -> bool {
    let mut members = types.structs.iter().flat_map(|it| &it.members);
    members.any(|it| matches!(types.get(types.without_arrays(it.ty)), Type::Matrix(_, _, 2)))
}

impl Writer<'_> {
    pub(super) fn scalar_name(&mut self, scalar: ScalarType) -> &'static str {
        let (name, need) = match scalar {
            ScalarType::Bool => ("bool", None),
            ScalarType::I16 => ("i16", Some(Need::I16)),
            ScalarType::U16 => ("u16", Some(Need::I16)),
            ScalarType::I32 => ("i32", None),
            ScalarType::U32 => ("u32", None),
            ScalarType::I64 => ("i64", Some(Need::I64)),
            ScalarType::U64 => ("u64", Some(Need::I64)),
            ScalarType::F16 => ("f16", Some(Need::F16)),
            ScalarType::F32 => ("f32", None),
            ScalarType::F64 => ("f64", Some(Need::F64)),
        };
        need.into_iter().for_each(|need| self.need(need));
        name
    }

    pub(super) fn type_name(&mut self, ty: TypeId) -> String {
        self.stored_type_name(ty, false)
    }

    /// With `is_atomic`, the integers that are in no struct are atomic.
    pub(super) fn stored_type_name(&mut self, ty: TypeId, is_atomic: bool) -> String {
        match self.module.types.get(ty) {
            Type::Scalar(scalar) if is_atomic => {
                if scalar.size() == 8 {
                    self.need(Need::ATOMIC_64);
                }
                format!("atomic<{}>", self.scalar_name(scalar))
            }
            Type::Scalar(scalar) => self.scalar_name(scalar).to_owned(),
            Type::Vector(scalar, count) => format!("vec{count}<{}>", self.scalar_name(scalar)),
            Type::Matrix(..) if self.is_matrix(ty) => self.matrix_name(ty),
            Type::Matrix(..) | Type::Array(..) => {
                let element = self.stored_type_name(self.module.types.part(ty, 0), is_atomic);
                match self.module.types.part_count(ty) {
                    Some(length) => format!("array<{element}, {}>", length.max(1)),
                    None => format!("array<{element}>"),
                }
            }
            Type::Struct(id) => self.structure(id).0.clone(),
            Type::Address(_) => self.refuse("buffer addresses", "use a buffer with a binding"),
            Type::Spirv(_) => self.refuse("inline SPIR-V", ""),
            Type::RayQuery => {
                self.refuse("a ray query in an array or a struct", "give each its own variable")
            }
            Type::Void | Type::Pointer(_) | Type::Handle(_) => {
                self.refuse("using a resource before anything is assigned to it", "")
            }
        }
    }

    /// Whether a matrix is one in WGSL too.
    pub(super) fn is_matrix(&self, ty: TypeId) -> bool {
        let Type::Matrix(scalar, _, columns) = self.module.types.get(ty) else { return false };
        scalar.is_float() && !(columns == 2 && self.has_narrow_members)
    }

    pub(super) fn matrix_name(&mut self, ty: TypeId) -> String {
        let Type::Matrix(scalar, rows, columns) = self.module.types.get(ty) else {
            return String::new();
        };
        format!("mat{rows}x{columns}<{}>", self.scalar_name(scalar))
    }

    /// The name of a struct, and those of its members.
    pub(super) fn structure(&mut self, id: StructId) -> &(String, Vec<String>) {
        if !self.structs.contains_key(&id) {
            let (declared, mut names) =
                (&self.module.types.structs[id.index()], Names::of_members());
            let members: Vec<_> = declared.members.iter().map(|it| names.fresh(&it.name)).collect();
            let mut lines = Vec::new();
            for (name, member) in members.iter().zip(&declared.members) {
                let is_atomic = member.decorations.contains(&Decoration::Atomic);
                lines.push(format!("{name}: {}", self.stored_type_name(member.ty, is_atomic)));
            }
            let name = self.declare_struct(declared.name.trim_start_matches("type."), &lines);
            self.structs.insert(id, (name, members));
        }
        &self.structs[&id]
    }

    /// Gives the name that it gets.
    pub(super) fn declare_struct(&mut self, wanted: &str, members: &[String]) -> String {
        let name = self.names.fresh(wanted);
        let members: String = match members {
            [] => "    unused: u32,\n".to_owned(),
            _ => members.iter().map(|member| format!("    {member},\n")).collect(),
        };
        self.declare(Section::Structs, &format!("struct {name} {{\n{members}}}"));
        name
    }

    /// The size and the alignment that WGSL gives a type.
    pub(super) fn extent(&self, ty: TypeId) -> (u32, u32) {
        let types = &self.module.types;
        let rounded =
            |size: u32, alignment| size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
        match (types.get(ty), ty.lanes()) {
            (_, Some((scalar, count))) => (
                scalar.size() * u32::from(count),
                scalar.size() * u32::from(count).next_power_of_two(),
            ),
            (Type::Struct(id), _) => {
                let members = types.structs[id.index()].members.iter().map(|it| self.extent(it.ty));
                let (end, alignment) = members.fold((0, 1), |(end, widest), (size, alignment)| {
                    (rounded(end, alignment).saturating_add(size), alignment.max(widest))
                });
                if end == 0 { (4, 4) } else { (rounded(end, alignment), alignment) }
            }
            (Type::Matrix(..) | Type::Array(..), _) => {
                let (size, alignment) = self.extent(types.part(ty, 0));
                (
                    rounded(size, alignment).saturating_mul(types.part_count(ty).unwrap_or(1)),
                    alignment,
                )
            }
            _ => (4, 4),
        }
    }
}
