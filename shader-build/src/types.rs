//! Walks and names the types of an interface.
//!
//! Invariant: a struct is visited once, however many others hold it.

use compiler_core::interface::{BindingKind, DataType, Interface, ScalarType, StructType};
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
    blocks.map(|block| &block.ty).chain(&interface.exported_structs).for_each(|ty| found.add(ty));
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

pub(crate) fn scalar_name(scalar: ScalarType) -> &'static str {
    match scalar {
        ScalarType::Bool => "bool",
        ScalarType::I16 => "int16_t",
        ScalarType::U16 => "uint16_t",
        ScalarType::I32 => "int",
        ScalarType::I64 => "int64_t",
        ScalarType::U64 => "uint64_t",
        ScalarType::F16 => "float16_t",
        ScalarType::F32 => "float",
        ScalarType::F64 => "double",
        _ => "uint",
    }
}

/// A type as HLSL spells it.
pub(crate) fn hlsl_name(ty: &DataType) -> String {
    match ty {
        DataType::Scalar(scalar) => scalar_name(*scalar).into(),
        DataType::Vector(scalar, lanes) => format!("{}{lanes}", scalar_name(*scalar)),
        DataType::Matrix(it) => format!("{}{}x{}", scalar_name(it.scalar), it.rows, it.columns),
        DataType::Array(array) => {
            let element = hlsl_name(&array.element);
            let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
            let length = array.length.map(|length| length.to_string()).unwrap_or_default();
            format!("{base}[{length}]{inner}")
        }
        DataType::Struct(ty) => ty.name.clone(),
        DataType::Enum(ty) => ty.name.clone(),
        _ => "a buffer address".into(),
    }
}
