//! Turns lowered IR into legal, small IR.
//!
//! Invariant: what makes a module legal runs at `-O0` too.

pub(crate) mod atomic_formats;
mod calls;
mod compact;
mod components;
mod dead_code;
mod deferred;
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
mod nvidia_meshes;
mod offsets;
mod optimize;
mod precise;
mod quads;
mod rebuild;
mod resources;
mod rules;
mod scopes;
mod simplify;
mod stage_io;
#[cfg(test)]
mod tests;
mod uniformity;
mod wgsl;
pub(crate) mod wide_atomics;
mod write_back;

use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{Body, CallId, Form, Module};
use crate::sites::Sites;
use crate::source::Sources;
use crate::{Checks, Options, Stage};
use Step::{Fallible, Plain, Reading};

/// The most calls that an error shows on the way to its place.
const SHOWN_CALLS: usize = 5;

enum Step {
    Plain(fn(&mut Module)),
    Reading(fn(&mut Module, &Context)),
    Fallible(fn(&mut Module, &mut Context) -> Result<()>),
}

/// A name, which is also that of its file of tests; when it runs; and what it does.
type Pass = (&'static str, fn(&Options) -> bool, Step);

const ALWAYS: fn(&Options) -> bool = |_| true;
const WGSL: fn(&Options) -> bool = |options| options.abilities().writes_wgsl;
const SPIRV: fn(&Options) -> bool = |options| !WGSL(options);

#[rustfmt::skip]
static SCHEDULE: &[Pass] = &[
    ("calls",            ALWAYS,                        Reading(calls::choose)),
    ("notes",            Options::notes_locals,         Plain(notes::run)),
    ("wgsl_switches",    WGSL,                          Plain(wgsl::switches::run)),
    ("guard_variables",  Options::is_safe,              Fallible(guard_variables)),
    ("optimize",         ALWAYS,                        Fallible(optimize::run)),
    ("resources",        ALWAYS,                        Fallible(optimize::resolve_resources)),
    ("offsets",          ALWAYS,                        Fallible(offsets::check)),
    ("deferred",         ALWAYS,                        Fallible(deferred::run)),
    ("write_back",       ALWAYS,                        Plain(write_back::run)),
    ("stage_io",         ALWAYS,                        Fallible(stage_io::run)),
    ("helpers",          Options::has_direct3d_helpers, Reading(helpers::run)),
    ("guard_accesses",   Options::is_guarded,           Fallible(guard_accesses)),
    ("records",          |it| it.checks == Checks::On,  Fallible(write_records)),
    ("uniformity",       ALWAYS,                        Plain(uniformity::run)),
    ("expand",           ALWAYS,                        Reading(expand::run)),
    ("dead_code",        ALWAYS,                        Plain(dead_code::run)),
    ("atomic_formats",   ALWAYS,                        Plain(atomic_formats::declare)),
    ("image_access",     SPIRV,                         Plain(image_access::declare)),
    ("rules",            ALWAYS,                        Fallible(rules::check)),
    ("quads",            ALWAYS,                        Fallible(quads::run)),
    ("nvidia_meshes",    Options::has_nvidia_meshes,    Fallible(nvidia_meshes::run)),
    ("wgsl_bindings",    WGSL,                          Fallible(wgsl::bindings::declare)),
    ("wgsl_texels",      WGSL,                          Plain(wgsl::texels::run)),
    ("wgsl_textures",    WGSL,                          Plain(wgsl::textures::run)),
    ("wgsl_arrays",      WGSL,                          Plain(wgsl::arrays::run)),
    ("wgsl_threads",     WGSL,                          Plain(wgsl::threads::run)),
    ("wgsl_waves",       WGSL,                          Plain(wgsl::waves::run)),
    ("wgsl_memory",      WGSL,                          Reading(wgsl::memory::run)),
    ("wgsl_discard",     WGSL,                          Plain(wgsl::discard::run)),
    ("wgsl_atomics",     WGSL,                          Plain(wgsl::atomics::run)),
    ("wgsl_arithmetic",  WGSL,                          Plain(wgsl::arithmetic::run)),
    ("wgsl_blending",    WGSL,                          Fallible(wgsl::blending::run)),
    ("dead_code",        WGSL,                          Plain(dead_code::run)),
    ("precise",          ALWAYS,                        Reading(precise::run)),
    ("compact",          |it| it.optimize && SPIRV(it), Plain(compact::run)),
    ("exits",            ALWAYS,                        Fallible(exits::run)),
    ("wgsl_barriers",    WGSL,                          Fallible(wgsl::barriers::run)),
];

/// What the passes know besides the module, and what one leaves for another.
struct Context<'a> {
    options: &'a Options,
    sources: &'a Sources,
    diagnostics: &'a mut Diagnostics,
    deferred: Vec<(Stage, Diagnostic)>,
    guard: guard::Guard<'a>,
    sites: Sites,
}

/// Reports those of `deferred` whose code is left in their stage. Gives what the records of a
/// checked shader mean.
pub(crate) fn run(
    module: &mut Module,
    deferred: Vec<(Stage, Diagnostic)>,
    options: &Options,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Result<Sites> {
    let mut cx = Context { deferred, ..Context::new(options, sources, diagnostics) };
    cx.verify(module, "lower", Form::Any)?;
    for (name, _, step) in SCHEDULE.iter().filter(|(_, runs, _)| runs(options)) {
        cx.take(step, module)?;
        cx.verify(module, name, Form::Any)?;
    }
    cx.verify(module, "the last pass", Form::Final)?;
    Ok(cx.sites)
}

impl<'a> Context<'a> {
    fn new(options: &'a Options, sources: &'a Sources, diagnostics: &'a mut Diagnostics) -> Self {
        let (guard, sites) = (guard::Guard::new(options), Sites::default());
        Self { options, sources, diagnostics, deferred: Vec::new(), guard, sites }
    }

    fn take(&mut self, step: &Step, module: &mut Module) -> Result<()> {
        match step {
            Plain(run) => run(module),
            Reading(run) => run(module, self),
            Fallible(run) => run(module, self)?,
        }
        Ok(())
    }

    fn verify(&mut self, module: &Module, after: &str, form: Form) -> Result<()> {
        if self.options.verify_ir
            && let Err((span, fault)) = crate::ir::verify(module, form)
        {
            let text = format!("internal error: invalid IR after {after}: {fault}");
            return Err(self.diagnostics.error(span, text));
        }
        Ok(())
    }
}

fn guard_variables(module: &mut Module, cx: &mut Context) -> Result<()> {
    cx.guard.variables(module);
    Ok(())
}

fn guard_accesses(module: &mut Module, cx: &mut Context) -> Result<()> {
    if cx.guard.accesses(module) {
        optimize::run(module, cx)?;
        if cx.options.optimize {
            guard::fuse::run(module);
        }
    }
    Ok(())
}

fn write_records(module: &mut Module, cx: &mut Context) -> Result<()> {
    cx.sites = cx.guard.finish(module, cx.sources, cx.diagnostics)?;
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
pub(crate) fn with_calls(mut error: Diagnostic, module: &Module, call: CallId) -> Diagnostic {
    let calls = std::iter::successors(module.call(call), |call| module.call(call.caller));
    // The outermost call is the entry point's own, which the source does not have.
    for call in calls.filter(|call| call.caller != CallId::NONE).take(SHOWN_CALLS) {
        let name = &module.functions[call.function.index()].name;
        error = error.label(call.site, format!("in this call of `{name}`"));
    }
    error
}
