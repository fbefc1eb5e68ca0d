//! Declares dual-source blending as WGSL does.
//!
//! Invariant: afterwards a pixel shader has no `Index`, or just two colours of one type, each with one.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::{self, Global, Module};
use spirv::{Decoration, StorageClass};

pub(super) fn declare_sources(module: &mut Module, diagnostics: &mut Diagnostics) {
    let is_colour =
        |it: &Global| it.storage == StorageClass::Output && it.has(Decoration::Location);
    let is_second = |it: &Global| it.number(Decoration::Index) == Some(1);
    for entry in &module.entry_points {
        let globals = &mut module.globals;
        let mut colours: Vec<_> = entry.interface.iter().map(|id| id.index()).collect();
        colours.retain(|&colour| is_colour(&globals[colour]));
        let (seconds, others): (Vec<_>, Vec<_>) =
            colours.into_iter().partition(|&colour| is_second(&globals[colour]));
        for &other in &others {
            globals[other].decorations.retain(|it| it.kind != Decoration::Index as u32);
        }
        match (&others[..], &seconds[..]) {
            (_, []) => {}
            (&[first], &[second])
                if globals[first].ty == globals[second].ty
                    && globals[first].number(Decoration::Location) == Some(0) =>
            {
                globals[first].decorations.push(ir::Decoration::new(Decoration::Index, &[0]));
            }
            (_, &[second, ..]) => {
                let text = "wgpu does not support these outputs in dual-source blending";
                let help = "write just two colours, of one type and both with `vk::location(0)`";
                diagnostics.report(Diagnostic::error(globals[second].span, text).help(help));
            }
        }
    }
}
