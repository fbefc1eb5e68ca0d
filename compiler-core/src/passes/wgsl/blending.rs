//! Declares dual-source blending as WGSL does.
//!
//! Invariant: afterwards a pixel shader has no `Index`, or just two colours of one type, each with one.

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Decoration;
use crate::ir::{Global, Module};
use crate::ops::AddressSpace;
use crate::passes::Context;

pub(in crate::passes) fn run(
    module: &mut Module,
    Context { diagnostics, .. }: &mut Context,
) -> Result<()> {
    let is_colour = |it: &Global| it.space == AddressSpace::Output && it.location().is_some();
    let is_second = |it: &Global| it.blend_index() == Some(1);
    for entry in &module.entry_points {
        let globals = &mut module.globals;
        let mut colours: Vec<_> = entry.interface.iter().map(|id| id.index()).collect();
        colours.retain(|&colour| is_colour(&globals[colour]));
        let (seconds, others): (Vec<_>, Vec<_>) =
            colours.into_iter().partition(|&colour| is_second(&globals[colour]));
        for &other in &others {
            globals[other].decorations.retain(|it| !matches!(it, Decoration::BlendIndex(_)));
        }
        match (&others[..], &seconds[..]) {
            (_, []) => {}
            (&[first], &[second])
                if globals[first].ty == globals[second].ty
                    && globals[first].location() == Some(0) =>
            {
                globals[first].decorations.push(Decoration::BlendIndex(0));
            }
            (_, &[second, ..]) => {
                let text = "wgpu does not support these outputs in dual-source blending";
                let help = "write just two colours, of one type and both with `vk::location(0)`";
                diagnostics.report(Diagnostic::error(globals[second].span, text).help(help));
            }
        }
    }
    diagnostics.check()
}
