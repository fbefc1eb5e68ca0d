//! Keeps a module within the SPIR-V that naga, and so wgpu, translates correctly.
//!
//! Invariant: buffers keep their bytes and code keeps its meaning. What wgpu cannot do is an error.

mod arithmetic;
mod blending;
mod constants;
mod depth;
mod layouts;
mod limits;
mod resources;
mod switches;
mod waves;
mod words;

use super::Context;
use super::dead_code;
use super::rebuild::rebuild;
use crate::diagnostic::Result;
use crate::ir::{FunctionId, Module, Op};
use crate::ops::Primop;

/// The rewrites that need the code as it was lowered.
pub(super) fn prepare(module: &mut Module) {
    for function in 0..module.functions.len() {
        let mut body = std::mem::take(&mut module.functions[function].body);
        let is_changed = switches::simplify(module, &mut body);
        module.functions[function].body = body;
        if is_changed {
            // The other passes rely on the order in which the builder numbers things.
            rebuild(module, FunctionId::new(function), &mut |_, _| None);
        }
    }
}

/// Requires: calls inlined, resources resolved and operations expanded.
pub(super) fn run(
    module: &mut Module,
    Context { options, diagnostics, .. }: &mut Context,
) -> Result<()> {
    dead_code::run(module);
    limits::drop_float_controls(module, diagnostics);
    blending::declare_sources(module, diagnostics);
    limits::check(module, options, diagnostics)?;
    words::run(module, options, diagnostics)?;
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        rebuild(module, function, &mut |b, visit| match visit.inst.op {
            Op::Image(..) | Op::Atomic(_) | Op::NonUniform => resources::rewrite(b, visit),
            Op::Primop(Primop::Demote) => {
                // WGSL's `discard`, which this becomes, demotes.
                b.terminate(Op::Terminate(crate::ir::Ending::Discard), &[]);
                None
            }
            _ => waves::rewrite(b, visit).or_else(|| arithmetic::rewrite(b, visit)),
        });
        let mut depths = depth::Depths::default();
        rebuild(module, function, &mut |b, visit| {
            constants::hide_refused(b, visit);
            depths.limit(b, visit);
            None
        });
    }
    dead_code::run(module);
    Ok(())
}
