//! Walks the types of an interface.
//!
//! Invariant: a struct is visited once, however many others hold it.

use compiler_core::interface::{BindingKind, DataType, Interface, StructType};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Every struct that the host shares with a module, each after those that it holds.
pub(crate) fn structs(interface: &Interface) -> Vec<&Arc<StructType>> {
    let mut found = Found::default();
    for binding in &interface.bindings {
        match &binding.kind {
            BindingKind::UniformBuffer(ty) => found.add(ty),
            BindingKind::StorageBuffer(buffer) => found.add_within(&buffer.content),
            _ => {}
        }
    }
    let blocks = interface.push_constants.iter().chain(&interface.shader_records);
    let unbound = [&interface.raw_structs, &interface.address_structs, &interface.exported_structs];
    blocks.map(|block| &block.ty).chain(unbound.into_iter().flatten()).for_each(|ty| found.add(ty));
    found.list
}

#[derive(Default)]
struct Found<'a> {
    list: Vec<&'a Arc<StructType>>,
    seen: BTreeSet<*const StructType>,
}

impl<'a> Found<'a> {
    fn add(&mut self, ty: &'a Arc<StructType>) {
        if self.seen.insert(Arc::as_ptr(ty)) {
            ty.members.iter().for_each(|member| self.add_within(&member.ty));
            self.list.push(ty);
        }
    }

    fn add_within(&mut self, ty: &'a DataType) {
        match ty {
            DataType::Struct(ty) => self.add(ty),
            DataType::Array(array) => self.add_within(&array.element),
            _ => {}
        }
    }
}
