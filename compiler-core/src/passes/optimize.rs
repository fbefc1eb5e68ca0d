//! Repeats the forward walk and the clean-ups after it, while they make progress.
//!
//! Invariant: the rounds are bounded, and the first one alone makes a module legal.

use super::simplify::{self, Unrolling};
use super::{Context, calls, components, dead_code, dispatch, narrow, resources, scopes};
use crate::diagnostic::Result;
use crate::ir::{Form, Module};

const ROUNDS: u32 = 6;

/// Inlines, promotes, unrolls and folds until little is left to gain.
pub(super) fn run(module: &mut Module, cx: &mut Context) -> Result<()> {
    let has_hints = cx.options.abilities().has_loop_hints;
    rounds(module, cx, if has_hints { Unrolling::Plain } else { Unrolling::Counted })
}

fn rounds(module: &mut Module, cx: &mut Context, unrolling: Unrolling) -> Result<()> {
    let optimizes = cx.options.optimize;
    for round in 0..ROUNDS {
        let may_improve = simplify::run(module, cx.options, unrolling, cx.diagnostics)?;
        cx.verify(module, "simplify", Form::Any)?;
        if optimizes && round != 0 {
            components::run(module);
        }
        dead_code::run(module);
        let has_narrowed = optimizes && (round == 0 || may_improve) && narrow::run(module);
        let has_nested = scopes::run(module);
        cx.verify(module, "scopes", Form::Any)?;
        // Only with variables promoted does it show which conditions can become selections.
        let is_unsettled = has_narrowed || has_nested || round == 0 && has_constructs(module);
        if may_improve || optimizes && is_unsettled {
            continue;
        }
        if optimizes && round == 0 {
            components::run(module);
            dead_code::run(module);
        }
        break;
    }
    calls::drop_uncalled(module);
    Ok(())
}

fn has_constructs(module: &Module) -> bool {
    module.functions.iter().any(|function| function.body.blocks.len() > 1)
}

/// Unrolls the loops that hide which resource is meant, and then resolves them all.
pub(super) fn resolve_resources(module: &mut Module, cx: &mut Context) -> Result<()> {
    for round in 0..ROUNDS {
        if !resources::need_attention(module) {
            return Ok(());
        } else if !resources::request_unrolling(module, round == 0) {
            break;
        }
        rounds(module, cx, Unrolling::All)?;
    }
    if cx.options.bindings.flatten_arrays {
        dispatch::run(module);
        dead_code::run(module);
    }
    resources::resolve(module, cx.options, cx.diagnostics)?;
    dead_code::run(module);
    Ok(())
}
