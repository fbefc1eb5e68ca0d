//! Reports a texel offset that Direct3D refuses, and that Vulkan does not promise to take.
//!
//! Requires: loops unrolled where an offset needs it, and no guard, which would fold it away.
//! Invariant: it changes nothing. A gather takes any offset.

use super::Context;
use crate::diagnostic::Result;
use crate::ir::{Body, Constant, ImageOp, ImageParts, Inst, Module, Op};

pub(super) fn check(module: &mut Module, cx: &mut Context) -> Result<()> {
    for body in module.functions.iter().map(|function| &function.body) {
        for inst in &body.insts {
            if let Some(number) = out_of_range(module, body, inst) {
                cx.diagnostics
                    .error(inst.span, format!("a texel offset must be from -8 to 7, not {number}"));
            }
        }
    }
    cx.diagnostics.check()
}

#[inline(always)]
fn out_of_range(module: &Module, body: &Body, inst: &Inst) -> Option<i32> {
    let Op::Image(ImageOp::Sample | ImageOp::Load, parts) = inst.op else { return None };
    let offset = parts.argument(ImageParts::OFFSET, body.arguments(inst))?;
    let components = match module.as_constant(offset)? {
        Constant::Composite(components) => &components[..],
        _ => std::slice::from_ref(&offset),
    };
    let mut numbers = components.iter().filter_map(|&it| Some(module.as_scalar(it)? as i32));
    numbers.find(|number| !(-8..=7).contains(number))
}
