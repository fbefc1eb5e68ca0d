//! Makes all that has no initializer zero.
//!
//! Invariant: resources and ray queries stay undefined, and every thread of a group sees cleared
//! `groupshared` memory before its own code starts.

use crate::ir::{self, Builder, Constant, GlobalId, Module, Op, Type, TypeId, Value};
use crate::ops::{AddressSpace, Binary, BuiltIn};
use crate::passes::inputs::builtin_input;
use crate::passes::rebuild::{Visit, rebuild};

pub(super) fn rewrite(b: &mut Builder, visit: &mut Visit) -> Option<Value> {
    for argument in visit.arguments.iter_mut() {
        let ty = b.ty(*argument);
        if b.is_undefined(*argument) && ty != TypeId::VOID && !b.module.types.is_resource(ty) {
            *argument = b.zero(ty);
        }
    }
    if visit.inst.op != Op::Variable {
        return None;
    }
    let variable = b.op(Op::Variable, visit.ty, &[]);
    clear(b, variable);
    Some(variable)
}

fn clear(b: &mut Builder, pointer: Value) {
    let ty = b.pointee(pointer);
    if !b.module.types.is_resource(ty) {
        let zero = b.zero(ty);
        b.store(pointer, zero);
    }
}

pub(super) fn clear_groupshared(module: &mut Module) {
    for entry in 0..module.entry_points.len() {
        let function = module.entry_points[entry].function;
        // A mesh shader's payload is its input.
        let writes_payload = module.entry_points[entry].stage == crate::Stage::Amplification;
        let is_own = |space| match space {
            AddressSpace::TaskPayload => writes_payload,
            other => other == AddressSpace::Workgroup,
        };
        let mut shared = Vec::new();
        for &operand in
            module.roots_of(entry).flat_map(|it| &module.functions[it.index()].body.operands)
        {
            if let Some(&Constant::Global(id)) = module.as_constant(operand)
                && is_own(module.globals[id.index()].space)
                && !shared.contains(&id)
            {
                shared.push(id);
            }
        }
        if !shared.is_empty() {
            rebuild(module, function, &mut |b, _| {
                clear_together(b, entry, &std::mem::take(&mut shared));
                None
            });
        }
    }
}

/// The threads in a group, which specialization constants may decide.
fn group_size(b: &mut Builder, entry: usize) -> Option<Value> {
    let sides = b.module.entry_points[entry].group_size?;
    let sides: Vec<Value> =
        sides.iter().map(|&side| b.convert(side, crate::ops::ScalarType::U32)).collect();
    sides.into_iter().reduce(|product, side| b.binary(Binary::Mul, product, side))
}

fn clear_together(b: &mut Builder, entry: usize, shared: &[GlobalId]) {
    if shared.is_empty() {
        return;
    }
    let Some(threads) = group_size(b, entry) else { return };
    let thread = builtin_input(b, entry, BuiltIn::LocalInvocationIndex, TypeId::U32);
    for &global in shared {
        clear_in_turns(b, global, thread, threads);
    }
    b.barrier(ir::Barrier::GROUPSHARED);
}

/// Each thread clears every `threads`-th element of the innermost arrays.
fn clear_in_turns(b: &mut Builder, global: GlobalId, thread: Value, threads: Value) {
    let (mut ty, mut lengths) = (b.module.globals[global.index()].ty, Vec::new());
    while let Type::Array(element, Some(length)) = b.module.types.get(ty) {
        lengths.push(length);
        ty = element;
    }
    let mut stride: u64 = lengths.iter().map(|&length| u64::from(length)).product();
    let (label, test) = (b.label(), b.label());
    let position = b.open(&[TypeId::U32])[0];
    let more = b.with_number(Binary::Lt, position, stride);
    let arms = [test, label].map(|target| {
        b.open_branch();
        b.terminate(Op::Exit(target), &[]);
        b.close()
    });
    b.control(Op::If(test, arms[0], arms[1], ir::Hint::None), &[more], &[]);
    let mut pointer = b.global(global);
    for length in lengths {
        stride /= u64::from(length.max(1));
        let outer = b.with_number(Binary::Div, position, stride);
        let index = b.with_number(Binary::Rem, outer, length.into());
        pointer = b.access(pointer, index);
    }
    clear(b, pointer);
    b.terminate(Op::Continue(label), &[position]);
    let body = b.close();
    let position = b.open(&[TypeId::U32])[0];
    let next = b.binary(Binary::Add, position, threads);
    b.terminate(Op::Repeat, &[next]);
    let continuing = b.close();
    b.control(Op::Loop(label, body, continuing, ir::Hint::None), &[thread], &[]);
}
