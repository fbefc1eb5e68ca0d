//! Notes the values of local variables, before optimization turns the variables into values.
//!
//! Requires: one `Note` for each local, with its value or its pointer.
//! Invariant: afterwards a `Note` has a scalar, vector or matrix and then the path to it in its local,
//! and one follows every write to that part.

use super::rebuild::{Visit, rebuild};
use crate::hash::HashMap;
use crate::ir::{Builder, FunctionId, Module, Op, Type, TypeId, Value};

/// The most parts that one write gets notes for.
const PARTS: u32 = 64;

pub(super) fn run(module: &mut Module) {
    for function in 0..module.functions.len() {
        if module.functions[function].body.insts.iter().any(|inst| matches!(inst.op, Op::Note(_))) {
            let mut locals = HashMap::default();
            rebuild(module, FunctionId::new(function), &mut |b, visit| {
                rewrite(b, visit, &mut locals)
            });
        }
    }
}

/// `locals` has the local that each pointer so far is the whole of.
fn rewrite(b: &mut Builder, visit: &Visit, locals: &mut HashMap<Value, u32>) -> Option<Value> {
    match visit.inst.op {
        Op::Note(local) => {
            let binding = visit.arguments[0];
            if is_pointer(b, binding) {
                locals.insert(binding, local);
            }
            if !matches!(b.definition(binding), Some((Op::Variable, _))) {
                Noter { local, path: Vec::new(), budget: PARTS }.note(b, binding);
            }
            Some(binding)
        }
        op @ (Op::Store | Op::Call(_)) => {
            let result = b.op(op, visit.ty, visit.arguments);
            for &argument in visit.arguments.iter() {
                if is_pointer(b, argument) && !b.is_terminated() {
                    note_write(b, argument, locals);
                }
            }
            Some(result)
        }
        _ => None,
    }
}

fn is_pointer(b: &Builder, value: Value) -> bool {
    matches!(b.module.types.get(b.ty(value)), Type::Pointer(_))
}

/// Notes the smallest part that has a constant path and holds all that `pointer` may point to.
fn note_write(b: &mut Builder, mut pointer: Value, locals: &HashMap<Value, u32>) {
    let (mut part, mut path) = (pointer, Vec::new());
    while !locals.contains_key(&pointer) {
        let Some((Op::Access, &[whole, index])) = b.definition(pointer) else { return };
        let is_aggregate =
            matches!(b.module.types.get(b.pointee(whole)), Type::Array(..) | Type::Struct(_));
        match b.as_scalar(index) {
            Some(index) if is_aggregate => path.push(index as u32),
            _ => (part, path) = (whole, Vec::new()),
        }
        pointer = whole;
    }
    path.reverse();
    Noter { local: locals[&pointer], path, budget: PARTS }.note(b, part);
}

struct Noter {
    local: u32,
    path: Vec<u32>,
    budget: u32,
}

impl Noter {
    /// `part` is a value or a pointer.
    fn note(&mut self, b: &mut Builder, part: Value) {
        let in_memory = is_pointer(b, part);
        let ty = if in_memory { b.pointee(part) } else { b.ty(part) };
        match b.module.types.get(ty) {
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) | Type::Address(_) => {
                let mut arguments = vec![if in_memory { b.load(part) } else { part }];
                arguments.extend(self.path.iter().map(|&index| b.u32(index)));
                b.op(Op::Note(self.local), TypeId::VOID, &arguments);
            }
            Type::Array(..) | Type::Struct(_) => {
                for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
                    let Some(budget) = self.budget.checked_sub(1) else { return };
                    self.budget = budget;
                    let inner =
                        if in_memory { b.member(part, index) } else { b.extract(part, index) };
                    self.path.push(index);
                    self.note(b, inner);
                    self.path.pop();
                }
            }
            _ => {}
        }
    }
}
