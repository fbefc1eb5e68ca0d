//! One copy of each struct for all the interfaces of a build, which mostly repeat their headers'.
//!
//! Invariant: two structs become one only if their bytes are equal, and which become one does not
//! depend on the order in which interfaces arrive.

use super::{Stored, Writer};
use crate::hash::HashMap;
use crate::interface::{BindingKind, DataType, Interface, StructType};
use std::sync::Arc;

#[derive(Default)]
pub struct StructPool {
    structs: Vec<Arc<StructType>>,
    /// By a struct's bytes, in which those that it holds are their numbers.
    numbers: HashMap<Vec<u8>, u32>,
}

impl StructPool {
    /// Makes the interface's buffers and lists of structs refer to the pool's.
    pub fn share(&mut self, interface: &mut Interface) {
        let bound = interface.bindings.iter_mut().filter_map(|binding| match &mut binding.kind {
            BindingKind::UniformBuffer(block) => Some(block),
            BindingKind::StorageBuffer(buffer) => innermost(&mut buffer.content),
            _ => None,
        });
        let listed = [
            &mut interface.exported_structs,
            &mut interface.raw_structs,
            &mut interface.address_structs,
        ];
        let mut visit = Visit { pool: self, out: Writer::default(), originals: Vec::new() };
        bound.chain(listed.into_iter().flatten()).for_each(|ty| visit.replace(ty));
    }
}

struct Visit<'a> {
    pool: &'a mut StructPool,
    /// Knows the pool's number for each struct that has been met.
    out: Writer,
    /// These keep their addresses taken.
    originals: Vec<Arc<StructType>>,
}

impl Visit<'_> {
    fn replace(&mut self, ty: &mut Arc<StructType>) {
        let number = self.number(ty);
        *ty = self.pool.structs[number as usize].clone();
    }

    fn number(&mut self, ty: &Arc<StructType>) -> u32 {
        let address = Arc::as_ptr(ty).addr();
        if let Some(&known) = self.out.structs.get(&address) {
            return known;
        }
        for member in &ty.members {
            self.meet(&member.ty);
        }
        StructType::write(ty, &mut self.out);
        let bytes = std::mem::take(&mut self.out.bytes);
        let number = self.pool.numbers.get(&bytes).copied().unwrap_or_else(|| self.add(ty, bytes));
        self.out.structs.insert(address, number);
        self.originals.push(ty.clone());
        number
    }

    fn meet(&mut self, ty: &DataType) {
        match ty {
            DataType::Array(array) => self.meet(&array.element),
            DataType::Struct(ty) => _ = self.number(ty),
            _ => {}
        }
    }

    fn add(&mut self, ty: &StructType, bytes: Vec<u8>) -> u32 {
        let mut copy = ty.clone();
        let held = copy.members.iter_mut().filter_map(|member| innermost(&mut member.ty));
        held.for_each(|ty| self.replace(ty));
        let number = self.pool.structs.len() as u32;
        self.pool.structs.push(Arc::new(copy));
        self.pool.numbers.insert(bytes, number);
        number
    }
}

/// The struct that a type is, or is an array of.
fn innermost(ty: &mut DataType) -> Option<&mut Arc<StructType>> {
    match ty {
        DataType::Array(array) => innermost(&mut array.element),
        DataType::Struct(ty) => Some(ty),
        _ => None,
    }
}
