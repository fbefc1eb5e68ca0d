//! Connects code to stage variables where that shows only after inlining.
//!
//! Requires: calls inlined and variables promoted.
//! Invariant: afterwards there is no `Op::Attribute`, and no use of a mesh shader's arrays of structs.

mod attributes;
mod mesh;

use super::Context;
use super::dead_code;
use crate::Stage;
use crate::diagnostic::Result;
use crate::ir::{Builder, Constant, GlobalId, Module, Op, Value};

pub(super) fn run(module: &mut Module, Context { diagnostics, .. }: &mut Context) -> Result<()> {
    let mut changed = false;
    for index in 0..module.entry_points.len() {
        let (stage, function) =
            (module.entry_points[index].stage, module.entry_points[index].function);
        let insts = &module.functions[function.index()].body.insts;
        match stage {
            Stage::Mesh => mesh::split_outputs(module, function, diagnostics),
            Stage::Pixel if insts.iter().any(|inst| matches!(inst.op, Op::Attribute(_))) => {
                attributes::resolve(module, function, diagnostics);
            }
            _ => continue,
        }
        changed = true;
    }
    diagnostics.check()?;
    if changed {
        dead_code::run(module);
    }
    Ok(())
}

/// The global that `pointer` points into, and the indices that lead there.
pub(super) fn path_of(b: &Builder, mut pointer: Value) -> Option<(GlobalId, Vec<Value>)> {
    let mut path = Vec::new();
    while let Some((Op::Access, &[whole, index])) = b.definition(pointer) {
        path.push(index);
        pointer = whole;
    }
    path.reverse();
    match *b.module.as_constant(pointer)? {
        Constant::Global(global) => Some((global, path)),
        _ => None,
    }
}
