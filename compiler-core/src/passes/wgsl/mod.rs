//! One transform for each thing that WGSL lacks.
//!
//! Invariant: buffers keep their bytes and code keeps its meaning. What none of them can rewrite is
//! left for the writer to report.

pub(super) mod arithmetic;
pub(super) mod arrays;
pub(super) mod atomics;
pub(super) mod barriers;
pub(super) mod bindings;
pub(super) mod blending;
pub(super) mod discard;
mod levels;
pub(super) mod memory;
pub(super) mod switches;
pub(super) mod texels;
pub(super) mod textures;
pub(super) mod threads;
mod uniformity;
pub(super) mod waves;

use crate::ir::{Builder, GlobalId, Handle, Module, Op, Type, TypeId, Value};

/// Gives a descriptor, or an array of them, another kind of handle.
fn retype(module: &mut Module, id: GlobalId, handle: Handle) {
    fn around(module: &mut Module, ty: TypeId, handle: Handle) -> TypeId {
        let ty = match module.types.get(ty) {
            Type::Array(element, length) => Type::Array(around(module, element, handle), length),
            _ => Type::Handle(handle),
        };
        module.types.intern(ty)
    }
    module.globals[id.index()].ty = around(module, module.globals[id.index()].ty, handle);
}

/// The same descriptor, with the type that its global has now.
fn retyped(b: &mut Builder, handle: Value) -> Value {
    let Some((op @ Op::Resource(id), indices)) = b.definition(handle) else { return handle };
    let (indices, ty) = (indices.to_vec(), b.module.globals[id.index()].ty);
    b.op(op, b.module.types.without_arrays(ty), &indices)
}

/// A pointer to what a buffer holds.
fn contents(b: &mut Builder, buffer: Value) -> Value {
    let Type::Handle(Handle::Buffer(held)) = b.module.types.get(b.ty(buffer)) else {
        return buffer;
    };
    let pointer = b.pointer_type(held);
    b.op(Op::Contents, pointer, &[buffer])
}

/// The components of a scalar or vector.
fn components(b: &mut Builder, value: Value) -> Vec<Value> {
    let count = b.ty(value).lanes().map_or(1, |(_, count)| count);
    (0..count.into()).map(|lane| b.extract(value, lane)).collect()
}

/// A scalar or vector of these scalars.
fn vector(b: &mut Builder, parts: &[Value]) -> Value {
    match b.ty(parts[0]).lanes() {
        Some((scalar, _)) if parts.len() > 1 => {
            b.construct(TypeId::vector(scalar, parts.len() as u8), parts)
        }
        _ => parts[0],
    }
}
