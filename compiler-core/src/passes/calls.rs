//! Decides which of the functions that ask for it keep their calls.
//!
//! Invariant: a root other than an entry function takes and gives plain values, and nothing that it
//! reaches depends on what only inlining would show.

use super::Context;
use crate::ir::{Body, Constant, FunctionId, ImageParts, Inst, Module, Op, Type, TypeId};
use crate::ops::{AddressSpace, Needs};
use crate::{Checks, Options};

pub(super) fn choose(module: &mut Module, cx: &Context) {
    let is_entry = |id: &FunctionId| module.entry_points.iter().any(|entry| entry.function == *id);
    if module.roots().len() == module.entry_points.len() {
        return;
    }
    let asking: Vec<FunctionId> = module.roots().into_iter().filter(|id| !is_entry(id)).collect();
    let (inlines_all, dependent) = (needs_whole_program(module, cx.options), dependent(module));
    for id in asking {
        let function = &module.functions[id.index()];
        let parameters = function.body.blocks.first().map(|entry| entry.parameters);
        let mut types = function.body.types(parameters.unwrap_or_default());
        types.push(function.result);
        let is_plain = types.into_iter().all(|ty| is_plain(module, ty));
        module.functions[id.index()].is_root = is_plain && !inlines_all && !dependent[id.index()];
    }
}

/// Drops the roots whose calls have all turned out to be dead.
pub(super) fn drop_uncalled(module: &mut Module) {
    if module.roots().len() == module.entry_points.len() || module.entry_points.is_empty() {
        return;
    }
    let mut is_called = vec![false; module.functions.len()];
    let called = (0..module.entry_points.len()).flat_map(|entry| module.roots_of(entry));
    called.for_each(|function| is_called[function.index()] = true);
    for (function, _) in module.functions.iter_mut().zip(is_called).filter(|(_, called)| !called) {
        (function.is_root, function.body) = (false, Body::default());
    }
}

/// Debug information and reports name the calls that lead to a place, and `precise` spreads to all
/// that feeds it.
fn needs_whole_program(module: &Module, options: &Options) -> bool {
    let mut insts = module.functions.iter().flat_map(|function| &function.body.insts);
    let has_precise =
        insts.any(|inst| inst.flags.precise) || module.globals.iter().any(|it| it.precise);
    has_precise
        || options.debug.rich
        || options.checks == Checks::On
        || !options.abilities().has_calls
}

fn is_plain(module: &Module, ty: TypeId) -> bool {
    let types = &module.types;
    let is_reference = matches!(
        types.get(types.without_arrays(ty)),
        Type::Pointer(_) | Type::Address(_) | Type::Spirv(_)
    );
    !is_reference && !types.is_opaque(ty)
}

/// By function, whether it or one that it calls depends on its caller.
fn dependent(module: &Module) -> Vec<bool> {
    let mut insts = module.functions.iter().flat_map(|function| &function.body.insts);
    let has_non_uniform = insts.any(|inst| inst.op == Op::NonUniform);
    let (mut callers, mut found) = (vec![Vec::new(); module.functions.len()], Vec::new());
    for (index, function) in module.functions.iter().enumerate() {
        for inst in &function.body.insts {
            match inst.op {
                Op::Call(callee) => callers[callee.index()].push(index),
                _ if depends_on_caller(module, &function.body, inst, has_non_uniform) => {
                    found.push(index)
                }
                _ => {}
            }
        }
        let is_private = |&operand: &_| matches!(module.as_constant(operand), Some(Constant::Global(id)) if module.globals[id.index()].space == AddressSpace::Private);
        found.extend(function.body.operands.iter().any(is_private).then_some(index));
    }
    let mut dependent = vec![false; module.functions.len()];
    while let Some(function) = found.pop() {
        if !std::mem::replace(&mut dependent[function], true) {
            found.append(&mut callers[function]);
        }
    }
    dependent
}

fn depends_on_caller(module: &Module, body: &Body, inst: &Inst, has_non_uniform: bool) -> bool {
    match inst.op {
        Op::Terminate(_) | Op::Attribute(_) | Op::NonUniform | Op::Inline(_) => true,
        Op::Resource(id) => {
            let global = &module.globals[id.index()];
            global.ordered || has_non_uniform && module.types.without_arrays(global.ty) != global.ty
        }
        // An offset must end up as a constant.
        Op::Image(_, parts) => parts
            .argument(ImageParts::OFFSET, body.arguments(inst))
            .is_some_and(|it| !it.is_constant()),
        op => matches!(
            op.needs(),
            Needs::ActiveLanes | Needs::Partitions | Needs::HelperLanes | Needs::Primitives
        ),
    }
}
