//! Whether the bytes that the host writes for one type still mean the same to a shader that reads another.
//!
//! Invariant: a field may go or be renamed, but not move, change its type or appear where the host
//! has none. Each pair of structs is compared once.

use super::fit::Changes;
use compiler_core::MatrixOrder;
use compiler_core::interface::{DataType, Interface, Member, StructType};
use include_hlsl_bindgen::hlsl_name;
use std::collections::BTreeSet;

pub(super) struct Comparison<'a> {
    pub old: &'a Interface,
    pub new: &'a Interface,
    pub changes: Changes,
    seen: BTreeSet<[*const StructType; 2]>,
}

fn find<'a, T>(list: &'a [(String, T)], name: &str) -> Option<&'a T> {
    list.iter().find(|it| it.0 == name).map(|it| &it.1)
}

impl<'a> Comparison<'a> {
    pub(super) fn new(old: &'a Interface, new: &'a Interface) -> Self {
        Self { old, new, changes: Changes::new(), seen: BTreeSet::new() }
    }

    /// Whether the two are of one kind. What differs inside structs is noted as changes of their own.
    pub(super) fn types(&mut self, old: &DataType, new: &DataType) -> bool {
        match (old, new) {
            (DataType::Struct(old), DataType::Struct(new)) => {
                self.structs(old, new);
                true
            }
            (DataType::Array(old), DataType::Array(new)) => {
                // The struct says more about its change than the stride does.
                self.types(&old.element, &new.element)
                    && old.stride == new.stride
                    && old.length.unwrap_or(u32::MAX) >= new.length.unwrap_or(u32::MAX)
            }
            (DataType::Enum(old), DataType::Enum(new)) => old.scalar == new.scalar,
            (DataType::Enum(ty), DataType::Scalar(scalar))
            | (DataType::Scalar(scalar), DataType::Enum(ty)) => ty.scalar == *scalar,
            (DataType::Address(Some(old)), DataType::Address(Some(new))) => {
                let pointees = find(&self.old.pointees, old).zip(find(&self.new.pointees, new));
                pointees.map_or(old == new, |(old, new)| self.types(old, new))
            }
            (DataType::Handle(old), DataType::Handle(new)) => {
                let resources = find(&self.old.handles, old).zip(find(&self.new.handles, new));
                resources.map_or(old == new, |(old, new)| self.resources(old, new))
            }
            _ => old == new,
        }
    }

    pub(super) fn structs(&mut self, old: &StructType, new: &StructType) {
        if !self.seen.insert([old, new].map(std::ptr::from_ref)) {
            return;
        }
        let named =
            |members: &'_ [Member], name: &str| members.iter().position(|it| it.name == name);
        for member in new.members.iter().filter(|member| !member.name.is_empty()) {
            let is_in_place = |it: &Member| (it.offset, it.bits) == (member.offset, member.bits);
            let was_renamed =
                |it: &Member| is_in_place(it) && named(&new.members, &it.name).is_none();
            let title = format!("`{}.{}`", new.name, member.name);
            match named(&old.members, &member.name)
                .or_else(|| old.members.iter().position(was_renamed))
            {
                None => _ = self.changes.insert(format!("{title} is new")),
                Some(at)
                    if is_in_place(&old.members[at])
                        && self.types(&old.members[at].ty, &member.ty) => {}
                Some(at) => {
                    let (was, is) = (describe_member(&old.members[at]), describe_member(member));
                    self.changes.insert(format!("{title} was {was}, and is now {is}"));
                }
            }
        }
    }
}

fn describe_member(member: &Member) -> String {
    let bits = member.bits.map(|(first, width)| format!(", {width} bits from bit {first}"));
    format!("{} at offset {}{}", describe_type(&member.ty), member.offset, bits.unwrap_or_default())
}

pub(super) fn describe_type(ty: &DataType) -> String {
    let (mut layout, mut inner) = (String::new(), ty);
    while let DataType::Array(array) = inner {
        layout += &format!(" with stride {}", array.stride);
        inner = &array.element;
    }
    if let DataType::Matrix(matrix) = inner {
        let runs = if matrix.order == MatrixOrder::RowMajor { "rows" } else { "columns" };
        layout += &format!(" in {runs} of {} bytes", matrix.stride);
    }
    format!("`{}`{layout}", hlsl_name(ty))
}
