//! Chooses how the threads of a group form quads, if its code takes derivatives or reads across one.
//!
//! Requires: dead code removed.
//! Invariant: a choice that inline SPIR-V has made stays.

use super::Context;
use crate::Options;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{EntryPoint, Module};
use crate::ops::{Mode, Needs};
use crate::source::Span;

type Choice = std::result::Result<Option<Mode>, &'static str>;

pub(super) fn run(
    module: &mut Module,
    Context { options, diagnostics, .. }: &mut Context,
) -> Result<()> {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let is_chosen = |mode: &Mode| matches!(mode, Mode::SquareQuads | Mode::LinearQuads);
        if !entry.stage.has_groups() || entry.modes.iter().any(is_chosen) {
            continue;
        }
        let first = |needs| first_use(module, index, needs);
        let (span, choice) = match (first(Needs::Derivatives), first(Needs::Quads)) {
            (Some(span), _) => (span, for_derivatives(module, entry)),
            (_, Some(span)) => (span, Ok(for_quad_operations(module, entry, options))),
            _ => continue,
        };
        match choice {
            Ok(mode) => module.entry_points[index].modes.extend(mode),
            Err(text) => _ = diagnostics.report(Diagnostic::error(span, text)),
        }
    }
    diagnostics.check()
}

fn first_use(module: &Module, entry: usize, needs: Needs) -> Option<Span> {
    let mut insts = module.roots_of(entry).flat_map(|it| &module.functions[it.index()].body.insts);
    insts.find(|inst| inst.op.needs() == needs).map(|inst| inst.span)
}

fn for_derivatives(module: &Module, entry: &EntryPoint) -> Choice {
    let Some(size) = module.fixed_workgroup_size(entry) else {
        // Whatever the host makes of the other sides, a single row has no squares.
        let is_row = entry.group_size.and_then(|size| module.as_scalar(size[1])) == Some(1);
        return Ok(Some(if is_row { Mode::LinearQuads } else { Mode::SquareQuads }));
    };
    match size {
        [x, 1, 1] if x % 4 == 0 => Ok(Some(Mode::LinearQuads)),
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Ok(Some(Mode::SquareQuads)),
        _ => Err("derivatives need `numthreads` to be (a multiple of 4, 1, 1), or even in x and y"),
    }
}

fn for_quad_operations(module: &Module, entry: &EntryPoint, options: &Options) -> Option<Mode> {
    let is_even = module.workgroup_size(entry).is_some_and(|[x, y, _]| x % 2 == 0 && y % 2 == 0);
    (options.has_square_quads() && is_even).then_some(Mode::SquareQuads)
}

impl Options {
    /// From shader model 6.6 on, a group that is even in x and y has squares as its quads.
    pub(crate) fn has_square_quads(&self) -> bool {
        self.shader_model >= crate::ShaderModel(6, 6)
    }
}
