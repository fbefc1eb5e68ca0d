//! Stores only what a call has changed of an `out` or `inout` argument in shared memory.
//!
//! ```text
//! %old = load @shared                     %y = access @shared, 1
//! %new = insert %old, 1, 5.0        =>    store %y, 5.0
//! store @shared, changed %new, %old
//! ```
//!
//! Requires: calls inlined and variables promoted.
//! Invariant: afterwards there is no `Op::Changed`. A scalar that the call has left alone is not
//! written, so what another thread has put there stays.

use super::flow::Flow;
use super::rebuild::rebuild;
use crate::hash::{HashMap, HashSet};
use crate::ir::{Body, Builder, Module, Op, Root, Type, TypeId, Value};
use crate::ops::{Binary, Primop, ScalarType};

/// The most scalars that are stored one by one.
const MOST_SCALARS: u64 = 1024;

/// Parts of a value, each by the indices that lead to it.
type Paths = HashSet<Vec<u32>>;

pub(super) fn run(module: &mut Module) {
    for function in module.roots() {
        let body = &module.functions[function.index()].body;
        if !body.insts.iter().any(|inst| inst.op == Op::Changed) {
            continue;
        }
        let flow = Flow::new(module, body);
        let fresh_parts = |value| {
            let (Op::Changed, &[new, old]) = body.definition(value)? else { return None };
            let mut fresh = HashSet::default();
            Trace { module, body, flow: &flow, old }.find_fresh(
                new,
                body.ty(module, new),
                &mut Vec::new(),
                &mut fresh,
            );
            Some((value, fresh))
        };
        let fresh: HashMap<Value, Paths> =
            (0..body.values.len()).map(Value::new).filter_map(fresh_parts).collect();
        rebuild(module, function, &mut |b, visit| {
            // The markers stay until all stores have seen them.
            let (Op::Store, &[pointer, value]) = (visit.inst.op, &*visit.arguments) else {
                return None;
            };
            let (Op::Changed, &[new, old]) = b.definition(value)? else { return None };
            let is_private = matches!(b.body().root(b.module, pointer), Root::Variable(_));
            match fresh.get(&visit.old.arguments(visit.inst)[1]).filter(|_| !is_private) {
                Some(fresh) => store_changes(b, pointer, [new, old], &mut Vec::new(), fresh),
                None => b.store(pointer, new),
            }
            Some(value)
        });
        rebuild(module, function, &mut |_, visit| {
            (visit.inst.op == Op::Changed).then(|| visit.arguments[0])
        });
        super::dead_code::run(module);
    }
}

/// Follows the parts of a new value back to where they were made.
struct Trace<'a> {
    module: &'a Module,
    body: &'a Body,
    flow: &'a Flow,
    old: Value,
}

impl Trace<'_> {
    /// Adds the largest parts under `path`, of type `ty`, that can be stored without a look.
    fn find_fresh(&self, new: Value, ty: TypeId, path: &mut Vec<u32>, fresh: &mut Paths) {
        if path.is_empty() && scalars(self.module, ty) > MOST_SCALARS || !self.may_keep(new, path) {
            fresh.insert(path.clone());
            return;
        }
        for at in 0..self.module.types.part_count(ty).unwrap_or(0) {
            path.push(at);
            self.find_fresh(new, self.module.types.part(ty, at), path, fresh);
            path.pop();
        }
    }

    /// Whether anything in that part of `new` may be of the old value, and was only passed along.
    fn may_keep(&self, new: Value, path: &[u32]) -> bool {
        let (mut wanted, mut seen) = (vec![(new, path.to_vec())], HashSet::default());
        while let Some((value, path)) = wanted.pop() {
            let is_spilled = matches!(self.body.definition(value), Some((Op::Load, &[pointer])) if matches!(self.body.root(self.module, pointer), Root::Variable(_)));
            if value == self.old || is_spilled {
                return true;
            } else if seen.insert((value, path.clone())) {
                wanted.extend(self.sources(value, &path));
            }
        }
        false
    }

    /// The parts of other values that a part is passed along from.
    fn sources(&self, value: Value, path: &[u32]) -> Vec<(Value, Vec<u32>)> {
        let each =
            |values: &[Value], path: &[u32]| values.iter().map(|&it| (it, path.to_vec())).collect();
        if let Some(join) = self.flow.join(self.body, value) {
            let mut inputs = Vec::new();
            self.flow.inputs(self.body, join, &mut inputs);
            return each(&inputs, path);
        }
        match (self.body.definition(value), path) {
            (Some((Op::Construct, parts)), [at, rest @ ..]) => {
                each(&parts[*at as usize..][..1], rest)
            }
            (Some((Op::Insert(index), &[_, part])), [at, rest @ ..]) if index == *at => {
                each(&[part], rest)
            }
            (Some((Op::Insert(_), &[whole, _])), [_, ..]) => each(&[whole], path),
            (Some((Op::Extract(index), whole)), _) => each(whole, &[&[index], path].concat()),
            (Some((Op::Select, operands)), _) => each(&operands[1..], path),
            (Some((op, operands)), _) if passes_along(op) || matches!(op, Op::Call(_)) => {
                each(operands, &[])
            }
            _ => Vec::new(),
        }
    }
}

fn passes_along(op: Op) -> bool {
    matches!(op, Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Select)
        || matches!(op, Op::Changed | Op::Primop(Primop::InsertDynamic))
}

fn scalars(module: &Module, ty: TypeId) -> u64 {
    let types = &module.types;
    match (types.get(ty), types.part_count(ty)) {
        (Type::Struct(_), Some(count)) => {
            (0..count).map(|at| scalars(module, types.part(ty, at))).sum()
        }
        (_, Some(count)) => scalars(module, types.part(ty, 0)).saturating_mul(count.into()),
        (_, None) => 1,
    }
}

fn store_changes(
    b: &mut Builder,
    pointer: Value,
    [new, old]: [Value; 2],
    path: &mut Vec<u32>,
    fresh: &Paths,
) {
    if new == old {
        return;
    } else if fresh.contains(path) {
        return b.store(pointer, new);
    }
    let Some(count) = b.module.types.part_count(b.ty(new)) else {
        // A value that has come through a branch may still be the old one, which only its bits can tell.
        let differs = match b.ty(new).lanes() {
            Some((scalar, _)) => bits_differ(b, scalar, new, old),
            None => b.bool(true),
        };
        return b.when(differs, &mut |b| b.store(pointer, new));
    };
    for at in 0..count {
        let (part, values) = (b.member(pointer, at), [b.extract(new, at), b.extract(old, at)]);
        path.push(at);
        store_changes(b, part, values, path, fresh);
        path.pop();
    }
}

fn bits_differ(b: &mut Builder, scalar: ScalarType, new: Value, old: Value) -> Value {
    let [new, old] = [new, old].map(|value| match scalar {
        ScalarType::F16 | ScalarType::F32 => {
            let wide = b.convert(value, ScalarType::F32);
            b.bitcast(wide, TypeId::U32)
        }
        ScalarType::F64 => b.bitcast(value, TypeId::vector(ScalarType::U32, 2)),
        _ => value,
    });
    let each = b.binary(Binary::Ne, new, old);
    if b.ty(each) == TypeId::BOOL { each } else { b.primop(Primop::Any, TypeId::BOOL, &[each]) }
}
