//! Gives an image that names no format the one that its atomic operations need.
//!
//! Invariant: the other images of an unbounded array keep their formats, because the atomics go
//! through a second variable at its binding.

use crate::Format;
use crate::ir::{Body, Decoration, GlobalId, Handle, ImageOp, Inst, Module, Op, Type};
use crate::ops::ScalarType;

/// Sets the format of single images and of arrays with a length.
pub(super) fn declare(module: &mut Module) {
    for (id, format) in formatless_targets(module) {
        if !matches!(module.types.get(module.globals[id.index()].ty), Type::Array(_, None)) {
            module.globals[id.index()].format = Some(format);
        }
    }
}

/// Adds the second variables. Requires: bindings are final.
pub(crate) fn alias(module: &mut Module) {
    for (id, format) in formatless_targets(module) {
        let original = &mut module.globals[id.index()];
        original.decorate(Decoration::Aliased);
        let alias = crate::ir::Global { format: Some(format), keep: false, ..original.clone() };
        let alias = module.add_global(alias);
        for function in module.roots() {
            super::rebuild::rebuild(module, function, &mut |b, visit| {
                if let Op::Image(ImageOp::Pointer, _) = visit.inst.op
                    && let Some((op, indices)) = b.definition(visit.arguments[0])
                    && op == Op::Resource(id)
                {
                    let (indices, ty) = (indices.to_vec(), b.ty(visit.arguments[0]));
                    visit.arguments[0] = b.op(Op::Resource(alias), ty, &indices);
                }
                None
            });
        }
    }
}

fn formatless_targets(module: &Module) -> Vec<(GlobalId, Format)> {
    let mut targets = Vec::new();
    for body in module.functions.iter().map(|function| &function.body) {
        for found in body.insts.iter().filter_map(|inst| formatless_target(module, body, inst)) {
            if !targets.contains(&found) {
                targets.push(found);
            }
        }
    }
    targets
}

fn formatless_target(module: &Module, body: &Body, inst: &Inst) -> Option<(GlobalId, Format)> {
    let Op::Image(ImageOp::Pointer, _) = inst.op else { return None };
    let handle = body.arguments(inst)[0];
    let (Op::Resource(id), _) = body.definition(handle)? else { return None };
    let Type::Handle(Handle::Image(image)) = module.types.get(body.ty(module, handle)) else {
        return None;
    };
    let format = match image.scalar {
        ScalarType::I32 => Format::R32i,
        ScalarType::U32 => Format::R32ui,
        ScalarType::I64 => Format::R64i,
        ScalarType::U64 => Format::R64ui,
        _ => Format::R32f,
    };
    (module.globals[id.index()].format.is_none()).then_some((id, format))
}
