//! Decides which of the functions that ask for it keep their calls.
//!
//! Invariant: a root other than an entry function or an export takes and gives plain values, and nothing that it
//! reaches depends on what only inlining would show.

mod by_value;

use super::Context;
use crate::hash::HashSet;
use crate::ir::{Body, Constant, FunctionId, ImageParts, Inst, Module, Op, Type, TypeId, Value};
use crate::ops::{AddressSpace, Needs};
use crate::{Checks, Options, sort};

pub(super) fn choose(module: &mut Module, cx: &Context) {
    if has_only_fixed_roots(module) {
        return;
    }
    let is_entry = |id: &FunctionId| module.entry_points.iter().any(|entry| entry.function == *id);
    let asking =
        module.roots().into_iter().filter(|id| !is_entry(id) && !module.exports.contains(id));
    let (inlines_all, dependent) = (needs_whole_program(module, cx.options), dependent(module));
    let borrowing = borrowing(module);
    let decide = |id: FunctionId| {
        let (function, statics) = (&module.functions[id.index()], statics(module, id));
        let parameters = function.body.blocks.first().map(|entry| entry.parameters);
        let mut types = function.body.types(parameters.unwrap_or_default());
        types.extend(
            statics.iter().map(|&it| function.body.ty(module, it)).chain([function.result]),
        );
        let pointee = |ty| {
            if let Type::Pointer(pointee) = module.types.get(ty) { Some(pointee) } else { None }
        };
        let stays = types.iter().all(|&ty| is_plain(module, pointee(ty).unwrap_or(ty)))
            && !(inlines_all || dependent[id.index()] || borrowing[id.index()]);
        (id, stays, types.iter().any(|&ty| pointee(ty).is_some()).then_some(statics))
    };
    for (id, stays, statics) in asking.map(decide).collect::<Vec<_>>() {
        match statics.filter(|_| stays) {
            Some(statics) => by_value::wrap(module, id, &statics),
            None => module.functions[id.index()].is_root = stays,
        }
    }
}

fn has_only_fixed_roots(module: &Module) -> bool {
    module.roots().len() == module.entry_points.len() + module.exports.len()
}

/// Drops the roots whose calls have all turned out to be dead.
pub(super) fn drop_uncalled(module: &mut Module) {
    if has_only_fixed_roots(module) || module.entry_points.is_empty() {
        return;
    }
    let mut is_called = vec![false; module.functions.len()];
    let called = (0..module.entry_points.len()).flat_map(|entry| module.roots_of(entry));
    called
        .chain(module.exports.iter().copied())
        .for_each(|function| is_called[function.index()] = true);
    for (function, _) in module.functions.iter_mut().zip(is_called).filter(|(_, called)| !called) {
        (function.is_root, function.body) = (false, Body::default());
    }
}

/// The pointers to statics that a function uses, by itself or through others.
fn statics(module: &Module, function: FunctionId) -> Vec<Value> {
    let is_private = |operand: &Value| matches!(module.as_constant(*operand), Some(Constant::Global(id)) if module.globals[id.index()].space == AddressSpace::Private);
    let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::default(), vec![function]);
    while let Some(next) = waiting.pop() {
        let body = &module.functions[next.index()].body;
        found.extend(body.operands.iter().copied().filter(is_private));
        let callees = body
            .insts
            .iter()
            .filter_map(|it| if let Op::Call(id) = it.op { Some(id) } else { None });
        waiting.extend(callees.filter(|&callee| seen.insert(callee)));
    }
    sort::by_number(&mut found, &|pointer| pointer.0.into());
    found.dedup();
    found
}

/// By function, whether it may be given a pointer to anything but a local.
fn borrowing(module: &Module) -> Vec<bool> {
    let (mut lent_to, mut found) = (vec![Vec::new(); module.functions.len()], Vec::new());
    for (index, body) in module.functions.iter().map(|it| &it.body).enumerate() {
        for inst in &body.insts {
            let Op::Call(callee) = inst.op else { continue };
            let is_pointer =
                |it: &&Value| matches!(module.types.get(body.ty(module, **it)), Type::Pointer(_));
            for &pointer in body.arguments(inst).iter().filter(is_pointer) {
                let mut whole = pointer;
                while let Some((Op::Access, &[outer, index])) = body.definition(whole) {
                    // A guard may keep the callee from using what an index selects.
                    found.extend((!index.is_constant()).then_some(callee.index()));
                    whole = outer;
                }
                match body.definition(whole) {
                    Some((Op::Variable, _)) => {}
                    None if !whole.is_constant() => lent_to[index].push(callee.index()),
                    _ => found.push(callee.index()),
                }
            }
        }
    }
    spread(found, lent_to)
}

/// By function, whether the edges lead to it from one of `found`.
fn spread(mut found: Vec<usize>, mut edges: Vec<Vec<usize>>) -> Vec<bool> {
    let mut reached = vec![false; edges.len()];
    while let Some(function) = found.pop() {
        if !std::mem::replace(&mut reached[function], true) {
            found.append(&mut edges[function]);
        }
    }
    reached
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
    }
    spread(found, callers)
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
