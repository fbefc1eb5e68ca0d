//! Turns stores to a mesh shader's vertices and primitives into stores to each member's array.
//!
//! Invariant: a store writes what it wrote before and no more, since other threads write the rest.

use super::path_of;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::io;
use crate::ir::{Builder, FunctionId, MeshOutput, Module, Op, Type, TypeId, Types, Value};
use crate::ops::AddressSpace;
use crate::passes::rebuild::rebuild;

pub(super) fn split_outputs(
    module: &mut Module,
    function: FunctionId,
    diagnostics: &mut Diagnostics,
) {
    let outputs = module.mesh_outputs.clone();
    rebuild(module, function, &mut |b, visit| {
        if visit.inst.op == Op::Access || matches!(visit.inst.op, Op::Note(_)) {
            return None;
        }
        let (global, path) = path_of(b, *visit.arguments.first()?)?;
        if b.module.globals[global.index()].space != AddressSpace::Output {
            return None;
        }
        let output = outputs.iter().find(|output| output.array == global);
        if visit.inst.op == Op::Store {
            store(b, output?, &path, visit.arguments[1]);
        } else if output.is_some() || visit.inst.op == Op::Load {
            let error = Diagnostic::error(b.span, "the outputs of a mesh shader cannot be read");
            diagnostics.report(
                error.help("keep the value in a variable, and write it once it is complete"),
            );
        } else {
            return None;
        }
        Some(b.undefined(visit.ty))
    });
}

fn store(b: &mut Builder, output: &MeshOutput, path: &[Value], value: Value) {
    let array = b.module.globals[output.array.index()].ty;
    let Some((&vertex, mut path)) = path.split_first() else {
        for index in 0..b.module.types.part_count(array).unwrap_or(0) {
            let (vertex, element) = (b.u32(index), b.extract(value, index));
            store(b, output, &[vertex], element);
        }
        return;
    };
    let (types, mut first) = (&b.module.types, 0);
    let mut ty = types.part(array, 0);
    while let (Type::Struct(_), [member, rest @ ..]) = (types.get(ty), path) {
        let member = b.as_scalar(*member).unwrap_or(0) as u32;
        first +=
            (0..member).map(|before| variable_count(types, types.part(ty, before))).sum::<usize>();
        (ty, path) = (types.part(ty, member), rest);
    }
    match path {
        [] => io::scatter(b, value, &mut output.variables[first..].iter().copied(), Some(vertex)),
        _ => io::store(b, output.variables[first], ty, Some(vertex), path, value),
    }
}

fn variable_count(types: &Types, ty: TypeId) -> usize {
    match types.get(ty) {
        Type::Struct(id) => {
            types.structs[id.index()].members.iter().map(|it| variable_count(types, it.ty)).sum()
        }
        _ => 1,
    }
}
