//! Declares which storage images are only read or only written.
//!
//! Vulkan asks for a feature for each access that an image without a format is declared to allow.
//! Invariant: no access that the code makes is ruled out.

use crate::ir::{Decoration, Handle, ImageClass, ImageOp, Module, Op, Root, Type};
use crate::ops::Dimension;

#[derive(Clone, Copy, Default)]
struct Access {
    reads: bool,
    writes: bool,
}

pub(super) fn declare(module: &mut Module) {
    let wanted: Vec<usize> = (0..module.globals.len())
        .filter(|&index| {
            let global = &module.globals[index];
            let ty = module.types.get(module.types.without_arrays(global.ty));
            matches!(ty, Type::Handle(Handle::Image(it)) if it.class == ImageClass::Storage && it.dimension != Dimension::Buffer)
                && global.format.is_none()
        })
        .collect();
    if wanted.is_empty() {
        return;
    }
    let accesses = accesses(module);
    for index in wanted {
        let (Access { reads, writes }, global) = (accesses[index], &mut module.globals[index]);

        if !reads {
            global.decorate(Decoration::WriteOnly);
        }
        if !writes {
            global.decorate(Decoration::ReadOnly);
        }
    }
}

fn accesses(module: &Module) -> Vec<Access> {
    let mut accesses = vec![Access::default(); module.globals.len()];
    for body in module.functions.iter().map(|function| &function.body) {
        for inst in &body.insts {
            let (reads, writes) = match inst.op {
                Op::Image(ImageOp::Load, _) => (true, false),
                Op::Image(ImageOp::Store, _) => (false, true),
                Op::Image(ImageOp::Pointer, _) | Op::Inline(_) => (true, true),
                _ => continue,
            };
            for &argument in body.arguments(inst) {
                let argument = match body.definition(argument) {
                    Some((Op::NonUniform, &[inner])) => inner,
                    _ => argument,
                };
                if let Root::Global(global) = body.root(module, argument) {
                    accesses[global.index()].reads |= reads;
                    accesses[global.index()].writes |= writes;
                }
            }
        }
    }
    accesses
}
