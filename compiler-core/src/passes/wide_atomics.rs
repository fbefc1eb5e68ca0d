//! Gives 64-bit atomics on a byte-address buffer a second variable, of 64-bit words, at its binding.
//!
//! Requires: bindings are final.
//! Invariant: both variables are `Aliased`, so the driver keeps their accesses in order.

use super::rebuild::rebuild_where;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{
    Body, Decoration, Global, GlobalId, Handle, Inst, Module, Op, Type, TypeId, Value,
};
use crate::ops::{Binary, ScalarType};

const U64: TypeId = TypeId::scalar(ScalarType::U64);

pub(crate) fn alias(module: &mut Module) {
    let mut aliases: Vec<(GlobalId, GlobalId)> = Vec::new();
    let is_wanted = |module: &Module, body: &Body, inst: &Inst| {
        matches!(inst.op, Op::Atomic(_)) && target(module, body, body.arguments(inst)).is_some()
    };
    rebuild_where(module, &is_wanted, &mut |b, visit| {
        let Op::Atomic(_) = visit.inst.op else { return None };
        let (buffer, indices, word) = target(b.module, b.body(), visit.arguments)?;
        if aliases.iter().all(|known| known.0 != buffer) {
            aliases.push((buffer, add_alias(b.module, buffer)));
        }
        let alias = aliases.iter().find(|known| known.0 == buffer)?.1;
        let handle = b.module.types.without_arrays(b.module.globals[alias.index()].ty);
        let handle = b.op(Op::Resource(alias), handle, &indices);
        let contents = b.module.types.intern(Type::Array(U64, None));
        let (contents, one) = (b.pointer_type(contents), b.number(b.ty(word), 1));
        let (contents, index) =
            (b.op(Op::Contents, contents, &[handle]), b.binary(Binary::Shr, word, one));
        visit.arguments[0] = b.access(contents, index);
        None
    });
    if !aliases.is_empty() {
        super::dead_code::run(module);
    }
}

/// For a 64-bit operation on 32-bit words: the buffer, its indices, and that of the word.
fn target(
    module: &Module,
    body: &Body,
    arguments: &[Value],
) -> Option<(GlobalId, Vec<Value>, Value)> {
    let is_wide = body.ty(module, arguments[1]).lanes()?.0.size() == 8;
    if !is_wide || module.types.get(body.ty(module, arguments[0])) != Type::Pointer(TypeId::U32) {
        return None;
    }
    let (Op::Access, &[contents, word]) = body.definition(arguments[0])? else { return None };
    let (Op::Contents, &[handle]) = body.definition(contents)? else { return None };
    let (Op::Resource(buffer), indices) = body.definition(handle)? else { return None };
    Some((buffer, indices.to_vec(), word))
}

fn add_alias(module: &mut Module, buffer: GlobalId) -> GlobalId {
    module.globals[buffer.index()].decorate(Decoration::Aliased);
    let original = module.globals[buffer.index()].clone();
    let memory =
        Some(module.memories.intern(Memory::Array { stride: 8, element: MemoryId::PLAIN }));
    let ty = widened(module, original.ty);
    module.add_global(Global { ty, memory, keep: false, ..original })
}

fn widened(module: &mut Module, ty: TypeId) -> TypeId {
    let wide = match module.types.get(ty) {
        Type::Array(element, length) => Type::Array(widened(module, element), length),
        _ => Type::Handle(Handle::Buffer(module.types.intern(Type::Array(U64, None)))),
    };
    module.types.intern(wide)
}
