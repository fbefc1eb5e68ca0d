//! Whether memory filled for one type also serves a shader that reads it as another.
//!
//! Invariant: each pair of structs is compared once, however often it is nested.

use compiler_core::interface::{DataType, StructType};
use std::collections::BTreeSet;

/// The pairs of structs that are known to fit.
#[derive(Default)]
struct Known(BTreeSet<[*const StructType; 2]>);

pub(super) fn covers(whole: &DataType, part: &DataType) -> bool {
    Known::default().types(whole, part)
}

pub(super) fn struct_covers(whole: &StructType, part: &StructType) -> bool {
    Known::default().structs(whole, part)
}

impl Known {
    fn types(&mut self, whole: &DataType, part: &DataType) -> bool {
        match (whole, part) {
            (DataType::Struct(whole), DataType::Struct(part)) => self.structs(whole, part),
            (DataType::Array(whole), DataType::Array(part)) => {
                whole.stride == part.stride
                    && whole.length.unwrap_or(u32::MAX) >= part.length.unwrap_or(u32::MAX)
                    && self.types(&whole.element, &part.element)
            }
            (DataType::Enum(whole), DataType::Enum(part)) => whole.scalar == part.scalar,
            _ => whole == part,
        }
    }

    fn structs(&mut self, whole: &StructType, part: &StructType) -> bool {
        // A pair that does not fit ends the whole comparison, so it can be entered beforehand.
        if !self.0.insert([whole, part].map(std::ptr::from_ref)) {
            return true;
        }
        let mut candidates = whole.members.iter();
        whole.size >= part.size
            && part.members.iter().all(|wanted| {
                candidates.find(|member| member.name == wanted.name).is_some_and(|member| {
                    (member.offset, member.bits) == (wanted.offset, wanted.bits)
                        && self.types(&member.ty, &wanted.ty)
                })
            })
    }
}
