//! Turns lowered IR into legal, small IR.
//!
//! Invariant: what makes a module legal runs at `-O0` too.

pub(crate) mod atomic_formats;
mod compact;
mod components;
mod dead_code;
mod dispatch;
mod exits;
mod expand;
mod flow;
pub(crate) mod guard;
mod helpers;
mod image_access;
mod inputs;
mod narrow;
mod notes;
mod objections;
mod precise;
mod rebuild;
mod resources;
mod scopes;
mod simplify;
mod stage_io;
#[cfg(test)]
mod tests;
mod uniformity;
mod wgpu;
mod write_back;

use crate::Options;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{Body, CallId, Form, Module};
use crate::source::Sources;
use simplify::Unrolling;

/// The most times that the forward walk is repeated while it makes progress.
const ROUNDS: u32 = 6;
/// The most calls that an error shows on the way to its place.
const SHOWN_CALLS: usize = 5;

pub(crate) fn run(
    module: &mut Module,
    options: &Options,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    verify(module, options, "lowering", Form::Any, diagnostics)?;
    notes::run(module, options);
    wgpu::prepare(module, options);
    let guard = options.is_guarded().then(|| guard::Guard::before_optimizing(module, options));
    module.keeps_bad_indices = false;
    optimize(module, options, diagnostics)?;
    resolve_resources(module, options, diagnostics)?;
    objections::run(module, diagnostics)?;
    write_back::run(module);
    stage_io::run(module, diagnostics)?;
    if options.has_direct3d_helpers() {
        helpers::run(module, options);
    }
    if let Some(mut guard) = guard {
        if guard.after_resolving(module) {
            optimize(module, options, diagnostics)?;
            guard.share_branches(module);
        }
        guard.finish(module, sources, diagnostics)?;
    }
    uniformity::run(module);
    expand::run(module, options);
    wgpu::run(module, options, diagnostics)?;
    verify(module, options, "expansion", Form::Any, diagnostics)?;
    dead_code::run(module);
    atomic_formats::declare(module);
    image_access::declare(module, options);
    precise::run(module, options);
    if options.optimize {
        compact::run(module);
    }
    exits::run(module, diagnostics)?;
    verify(module, options, "the last pass", Form::Final, diagnostics)
}

fn verify(
    module: &Module,
    options: &Options,
    after: &str,
    form: Form,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    if options.verify_ir
        && let Err((span, fault)) = crate::ir::verify(module, form)
    {
        return Err(
            diagnostics.error(span, format!("internal error: invalid IR after {after}: {fault}"))
        );
    }
    Ok(())
}

/// Inlines, promotes, unrolls and folds until little is left to gain.
fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Result<()> {
    let unrolling =
        if !options.abilities().has_loop_hints { Unrolling::Counted } else { Unrolling::Plain };
    optimize_unrolling(module, options, unrolling, diagnostics)
}

fn optimize_unrolling(
    module: &mut Module,
    options: &Options,
    unrolling: Unrolling,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    for round in 0..ROUNDS {
        let may_improve = simplify::run(module, options, unrolling, diagnostics)?;
        verify(module, options, "simplification", Form::Any, diagnostics)?;
        if options.optimize && round != 0 {
            components::run(module);
        }
        dead_code::run(module);
        let has_narrowed = options.optimize && (round == 0 || may_improve) && narrow::run(module);
        let has_nested = scopes::run(module);
        verify(module, options, "clean-up", Form::Any, diagnostics)?;
        // Only with variables promoted does it show which conditions can become selections.
        let is_unsettled = has_narrowed || has_nested || round == 0 && has_constructs(module);
        if may_improve || options.optimize && is_unsettled {
            continue;
        }
        if options.optimize && round == 0 {
            components::run(module);
            dead_code::run(module);
        }
        break;
    }
    Ok(())
}

fn has_constructs(module: &Module) -> bool {
    module.functions.iter().any(|function| function.body.blocks.len() > 1)
}

fn resolve_resources(
    module: &mut Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    for round in 0..ROUNDS {
        if !resources::need_attention(module) {
            return Ok(());
        } else if !resources::request_unrolling(module, round == 0) {
            break;
        }
        optimize_unrolling(module, options, Unrolling::All, diagnostics)?;
    }
    if options.bindings.flatten_arrays {
        dispatch::run(module);
        dead_code::run(module);
    }
    resources::resolve(module, options, diagnostics)?;
    dead_code::run(module);
    Ok(())
}

/// Lets `change` work in place on each function that has a body.
fn change_bodies(module: &mut Module, change: &mut dyn FnMut(&mut Module, &mut Body)) {
    for function in 0..module.functions.len() {
        if !module.functions[function].body.blocks.is_empty() {
            let mut body = std::mem::take(&mut module.functions[function].body);
            change(module, &mut body);
            module.functions[function].body = body;
        }
    }
}

/// Adds the calls that led to an error's place, innermost first.
fn with_calls(mut error: Diagnostic, module: &Module, call: CallId) -> Diagnostic {
    let calls = std::iter::successors(module.call(call), |call| module.call(call.caller));
    // The outermost call is the entry point's own, which the source does not have.
    for call in calls.filter(|call| call.caller != CallId::NONE).take(SHOWN_CALLS) {
        let name = &module.functions[call.function.index()].name;
        error = error.label(call.site, format!("in this call of `{name}`"));
    }
    error
}
