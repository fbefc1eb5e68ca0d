//! Gives each buffer a type that WGSL lays out as the host does, and atomic memory its atomic types.
//!
//! A struct stays a struct where `forms` finds one. Any other layout becomes plain `words`.
//! Invariant: a store writes only the bytes that it wrote before.

mod fields;
mod forms;
mod place;
mod words;

use super::{contents, retype, retyped};
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{
    Body, Builder, Decoration, GlobalId, Handle, Module, Op, Root, Type, TypeId, Value,
};
use crate::ops::AddressSpace;
use crate::passes::rebuild::{Visit, rebuild};
use crate::passes::{Context, dead_code};
use crate::{LayoutRules, MatrixOrder, Options};
use fields::Field;
use forms::{Atomics, Form, Planner, Rules};
use place::Place;
use std::rc::Rc;
use words::{Spot, Words};

/// How a global is now declared, with the type that the code sees in it.
enum Declared {
    Fields(TypeId, Rc<Form>),
    Words(Words),
}

pub(in crate::passes) fn run(module: &mut Module, cx: &Context) {
    let (uses, mut structs) = (uses(module), Vec::new());
    let declare = |(index, atomics): (usize, &Option<Atomics>)| {
        declare(module, GlobalId::new(index), atomics.as_ref()?, cx.options, &mut structs)
    };
    let declared: Vec<_> = uses.iter().enumerate().map(declare).collect();
    if declared.iter().all(Option::is_none) {
        return;
    }
    for function in module.roots() {
        rebuild(module, function, &mut |b, visit| {
            let global = accessed(b.module, b.body(), visit.inst.op, visit.arguments)?;
            rewrite(b, visit, declared[global.index()].as_ref()?)
        });
    }
    dead_code::run(module);
}

fn accessed(module: &Module, body: &Body, op: Op, arguments: &[Value]) -> Option<GlobalId> {
    let is_access =
        matches!(op, Op::Load | Op::Store | Op::Atomic(_) | Op::BufferLength | Op::Counter);
    match body.root(module, *arguments.first().filter(|_| is_access)?) {
        Root::Global(global) => Some(global),
        _ => None,
    }
}

/// For each global that is declared, the parts that are changed atomically.
fn uses(module: &Module) -> Vec<Option<Atomics>> {
    let mut uses: Vec<_> = module.globals.iter().map(|it| it.keep.then(Atomics::default)).collect();
    for body in module.functions.iter().map(|function| &function.body) {
        for inst in &body.insts {
            let Some(id) = accessed(module, body, inst.op, body.arguments(inst)) else { continue };
            let atomics = uses[id.index()].get_or_insert_default();
            if let Op::Atomic(_) = inst.op {
                atomics.add(module, body, body.arguments(inst)[0]);
            }
        }
    }
    uses
}

/// Changes the declaration of a global, if it needs that. `structs` are those made so far.
fn declare(
    module: &mut Module,
    id: GlobalId,
    atomics: &Atomics,
    options: &Options,
    structs: &mut Vec<TypeId>,
) -> Option<Declared> {
    let global = &module.globals[id.index()];
    let (space, memory) = (global.space, global.memory);
    let ty = match module.types.get(module.types.without_arrays(global.ty)) {
        Type::Handle(Handle::Buffer(ty)) => ty,
        Type::Handle(_) => return None,
        _ => global.ty,
    };
    let rules = rules(space, options);
    let room = memory.map(|memory| room(module, ty, memory, space, options));
    let mut planner = Planner::new(module, rules, atomics, structs);
    let stored = match memory.zip(room) {
        Some((memory, room)) => planner.laid_out(ty, memory, room),
        None => Some(planner.free(ty, atomics.is_whole)),
    };
    let (declared, ty, is_atomic) = match stored {
        Some(stored) if matches!(*stored.form, Form::Same) && !atomics.is_whole => return None,
        Some(stored) => (Declared::Fields(ty, stored.form), stored.ty, atomics.is_whole),
        None => {
            let words = Words::new(module, id, ty, rules, room?, atomics)?;
            (Declared::Words(words), words.declare(module), words.is_atomic)
        }
    };
    if module.types.is_resource(module.globals[id.index()].ty) {
        retype(module, id, Handle::Buffer(ty));
    } else {
        module.globals[id.index()].ty = ty;
    }
    if is_atomic {
        module.globals[id.index()].decorate(Decoration::Atomic);
    }
    Some(declared)
}

fn rules(space: AddressSpace, options: &Options) -> Rules {
    let abilities = options.abilities();
    let is_immediate = space == AddressSpace::PushConstant && abilities.has_push_constants;
    Rules {
        is_immediate,
        is_uniform: matches!(space, AddressSpace::Uniform | AddressSpace::PushConstant)
            && !is_immediate,
        has_all_scalars: abilities.has_naga_extensions,
    }
}

/// The size that the declaration must stay within, because wgpu checks it against the host's.
fn room(
    module: &Module,
    ty: TypeId,
    memory: MemoryId,
    space: AddressSpace,
    options: &Options,
) -> u32 {
    let is_unpadded = match (space, options.layout_rules()) {
        _ if matches!(module.types.get(ty), Type::Array(..)) => false,
        (AddressSpace::PushConstant, _) => options.abilities().has_push_constants,
        (_, LayoutRules::Scalar) | (AddressSpace::Storage, LayoutRules::DirectX) => true,
        _ => false,
    };
    if is_unpadded { end_of(module, ty, memory).next_multiple_of(4) } else { u32::MAX }
}

/// The offset after the last byte of `ty`.
fn end_of(module: &Module, ty: TypeId, memory: MemoryId) -> u32 {
    let run = |count: u32, stride: u32, last: u32| stride * count.saturating_sub(1) + last;
    match (module.types.get(ty), module.memories.get(memory)) {
        (Type::Vector(scalar, count), &Memory::Spread { stride }) => {
            run(count.into(), stride, scalar.size())
        }
        (Type::Matrix(scalar, rows, columns), &Memory::Matrix { stride, order }) => {
            let (runs, length) =
                if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
            run(runs.into(), stride, scalar.size() * u32::from(length))
        }
        (Type::Array(part, length), &Memory::Array { stride, element }) => {
            run(length.unwrap_or(1), stride, end_of(module, part, element))
        }
        (_, Memory::Struct(slots)) => {
            let end = |(index, slot): (u32, &(u32, MemoryId))| {
                slot.0 + end_of(module, module.types.part(ty, index), slot.1)
            };
            (0..).zip(slots).map(end).max().unwrap_or(0)
        }
        _ => ty.lanes().map_or(0, |(scalar, count)| scalar.size() * u32::from(count)),
    }
}

fn rewrite(b: &mut Builder, visit: &mut Visit, declared: &Declared) -> Option<Value> {
    if matches!(visit.inst.op, Op::BufferLength | Op::Counter) {
        visit.arguments[0] = retyped(b, visit.arguments[0]);
        return match declared {
            Declared::Words(words) if visit.inst.op == Op::BufferLength => {
                words.length(b, visit.arguments[0])
            }
            _ => None,
        };
    }
    let mut path = Vec::new();
    let whole = whole(b, visit.arguments[0], &mut path);
    match declared {
        Declared::Fields(ty, form) => access(b, visit, Field::new(*ty, whole, form), &path),
        Declared::Words(words) => access(b, visit, Spot::new(*words, whole), &path),
    }
}

/// A pointer to all of the new declaration. Appends the indices that led from the old one to `pointer`.
fn whole(b: &mut Builder, pointer: Value, path: &mut Vec<Value>) -> Value {
    match (b.definition(pointer), b.body().root(b.module, pointer)) {
        (Some((Op::Access, &[outer, index])), _) => {
            let whole = whole(b, outer, path);
            path.push(index);
            whole
        }
        (Some((Op::Contents, &[buffer])), _) => {
            let buffer = retyped(b, buffer);
            contents(b, buffer)
        }
        (_, Root::Global(global)) => b.global(global),
        _ => pointer,
    }
}

fn access(b: &mut Builder, visit: &mut Visit, whole: impl Place, path: &[Value]) -> Option<Value> {
    let place = path.iter().fold(whole, |place, &index| place.part(b, index));
    match visit.inst.op {
        Op::Load => Some(place.load(b)),
        Op::Store => {
            place.store(b, visit.arguments[1]);
            Some(visit.arguments[1])
        }
        _ => {
            visit.arguments[0] = place.pointer(b)?;
            None
        }
    }
}
