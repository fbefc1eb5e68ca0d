//! Turns the typed tree into IR.
//!
//! Invariant: only what an entry point reaches is lowered, once for each entry point, so the stage
//! is always known. Operands are evaluated from left to right, and the value of an assignment
//! before its target.

mod builtins;
mod call;
mod convert;
mod entry;
mod export;
mod expression;
pub(crate) mod externals;
mod flatten;
mod function;
mod place;
mod statement;
mod statics;
mod storage;
mod types;
mod vulkan;
pub(crate) mod walk;

use crate::Stage;
use crate::diagnostic::{Diagnostic, Diagnostics, Reported, Result};
use crate::ir::{self, Builder};
use crate::layout::Layout;
use crate::layout::signature::Signature;
use crate::sema::Checked;
use crate::sema::types::Types;
use externals::Externals;
use place::Place;
use std::cell::OnceCell;
use vulkan::decorations::Site;

/// What is known while one module is lowered.
struct Lowerer<'a> {
    cx: Checked<'a>,
    layout: &'a Layout,
    b: Builder<'a>,
    diagnostics: &'a mut Diagnostics,
    stage: Stage,
    /// Whether this is for an exported function, which no entry point is around.
    is_export: bool,
    externals: Externals,
    deferred: Vec<(Stage, Diagnostic)>,
    entry: entry::EntryContext,
    builtins: builtins::SparseResults,
    vulkan: vulkan::VulkanContext,
    /// The IR type of each of `sema`'s, once it is needed.
    lowered_types: Vec<Option<ir::TypeId>>,
    /// Whether each struct holds a `RayQuery`, once that is asked.
    ray_query_holders: Vec<OnceCell<bool>>,
    functions: function::Functions,
    statics: statics::Statics,
    frame: function::Frame<'a>,
}

pub(crate) struct Lowered {
    pub module: ir::Module,
    pub externals: Externals,
    /// Errors that count only if code at their place is left in that stage after the passes.
    pub deferred: Vec<(Stage, Diagnostic)>,
}

/// Lowers `entries`, and all that they reach, into one module.
pub(crate) fn lower(
    cx: Checked,
    layout: &Layout,
    entries: &[Signature],
    diagnostics: &mut Diagnostics,
) -> Result<Lowered> {
    let mut module = ir::Module::default();
    let mut lowerer = Lowerer {
        cx,
        layout,
        b: Builder::new(&mut module),
        diagnostics,
        stage: entries.first().map_or(Stage::Compute, |signature| signature.entry.stage),
        is_export: false,
        externals: Externals::default(),
        deferred: Vec::new(),
        entry: entry::EntryContext::default(),
        builtins: builtins::SparseResults::default(),
        vulkan: vulkan::VulkanContext::default(),
        lowered_types: vec![None; cx.program.types.len()],
        ray_query_holders: vec![OnceCell::new(); cx.program.types.structs.len()],
        functions: function::Functions::new(cx.program),
        statics: statics::Statics::new(cx.program),
        frame: function::Frame::default(),
    };
    lowerer.b.folds_indices = !cx.options.is_safe();
    lowerer.declare_externals()?;
    lowerer.lower_reached();
    for signature in entries {
        lowerer.stage = signature.entry.stage;
        // After an error, the other entry points may have their own to report.
        lowerer.entry_point(signature).ok();
        lowerer.lower_reached();
        lowerer.finish_entry_point();
    }
    for function in crate::layout::exports(cx, entries.len()) {
        lowerer.export(function).ok();
    }
    let Lowerer { externals, deferred, .. } = lowerer;
    diagnostics.check()?;
    Ok(Lowered { module, externals, deferred })
}

impl<'a> Lowerer<'a> {
    #[inline(always)]
    fn types(&self) -> &'a Types {
        &self.cx.program.types
    }

    /// Reports an error at what is being lowered.
    fn fail(&mut self, text: impl Into<String>) -> Reported {
        self.diagnostics.error(self.b.span, text)
    }

    /// Lowers every function and static that has been asked for, and forgets them, so that the
    /// next entry point gets its own.
    fn lower_reached(&mut self) {
        while self.lower_next_function() || self.lower_next_initializer() {}
        self.finish_statics();
        self.functions.forget();
    }
}
