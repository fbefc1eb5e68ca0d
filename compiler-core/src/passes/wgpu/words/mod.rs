//! Turns memory whose type WGSL cannot spell into plain words, which the code then takes apart.
//!
//! Invariant: a store writes only the bytes that it wrote before.

mod access;

use super::layouts;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::Decoration;
use crate::ir::memory::{Memory, MemoryId};
use crate::ir::{self, Builder, GlobalId, Handle, Module, Op, Root, Type, TypeId};
use crate::ops::{AddressSpace, Binary, ScalarType};
use crate::passes::rebuild::{Visit, rebuild};
use crate::{LayoutRules, Options};
use access::Spot;

/// The largest uniform buffer that is declared word by word.
const MEMBER_BYTES: u32 = 1024;

/// How the words are declared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    /// An array of `uint`.
    Word,
    /// An array of `uint4`, which is only read.
    Register,
    /// A struct of `uint`s, which is only read.
    Member,
}

impl Unit {
    fn bytes(self) -> u32 {
        if self == Self::Register { 16 } else { 4 }
    }
}

/// A global that has become words, with the type and layout that the code sees in them.
#[derive(Clone, Copy)]
struct Words {
    global: GlobalId,
    unit: Unit,
    ty: TypeId,
    memory: MemoryId,
}

/// What the code does with a global that naga's atomic types do not allow together.
#[derive(Clone, Copy, Default)]
struct Use {
    is_used: bool,
    is_atomic: bool,
    in_bulk: bool,
}

pub(super) fn run(
    module: &mut Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let uses = uses(module);
    let converted: Vec<_> = (0..uses.len())
        .map(|index| convert(module, options, GlobalId::new(index), uses[index]))
        .collect();
    if converted.iter().any(Option::is_some) {
        for entry in 0..module.entry_points.len() {
            rebuild(module, module.entry_points[entry].function, &mut |b, visit| {
                let is_access = matches!(
                    visit.inst.op,
                    Op::Load | Op::Store | Op::Atomic(_) | Op::BufferLength | Op::Counter
                );
                let Root::Global(global) =
                    b.body().root(b.module, *visit.arguments.first().filter(|_| is_access)?)
                else {
                    return None;
                };
                rewrite(b, visit, converted[global.index()]?, diagnostics)
            });
        }
    }
    diagnostics.check()
}

fn uses(module: &Module) -> Vec<Use> {
    let mut uses = vec![Use::default(); module.globals.len()];
    for body in module.functions.iter().map(|function| &function.body) {
        for inst in body.insts.iter().filter(|inst| {
            matches!(inst.op, Op::Load | Op::Store | Op::Atomic(_) | Op::BufferLength)
        }) {
            let pointer = body.arguments(inst)[0];
            let Root::Global(global) = body.root(module, pointer) else { continue };
            let pointee = |pointer| match module.types.get(body.ty(module, pointer)) {
                Type::Pointer(ty) => module.types.get(ty),
                other => other,
            };
            let noted = &mut uses[global.index()];
            noted.is_used = true;
            noted.in_bulk |=
                matches!(pointee(pointer), Type::Array(..) | Type::Struct(_) | Type::Matrix(..));
            if let Op::Atomic(_) = inst.op {
                noted.is_atomic = true;
                noted.in_bulk |= matches!(body.definition(pointer), Some((Op::Access, &[whole, _])) if matches!(pointee(whole), Type::Vector(..)));
            }
        }
    }
    uses
}

/// Changes the declaration of a global, if it needs that.
fn convert(module: &mut Module, options: &Options, id: GlobalId, noted: Use) -> Option<Words> {
    let global = &module.globals[id.index()];
    let (space, needs_words) = (global.space, noted.is_atomic && noted.in_bulk);
    let (ty, is_handle) = match module.types.get(global.ty) {
        Type::Handle(Handle::Buffer(ty)) => (ty, true),
        _ => (global.ty, false),
    };
    if space == AddressSpace::Workgroup && needs_words {
        let (memory, size) = layouts::invent(module, ty);
        module.globals[id.index()].ty =
            module.types.intern(Type::Array(TypeId::U32, Some(size / 4)));
        return Some(Words { global: id, unit: Unit::Word, ty, memory });
    }
    let memory =
        global.memory.filter(|_| noted.is_used || global.keep || global.counter.is_some())?;
    let end = layouts::end_of(module, ty, memory);
    // The host's type has no padding at its end under these rules, and wgpu checks its size.
    let is_unpadded = options.layout_rules() == LayoutRules::Scalar
        || (options.layout_rules() == LayoutRules::DirectX && space != AddressSpace::Uniform);
    let is_struct = matches!(module.types.get(ty), Type::Struct(_));
    let extent = layouts::in_wgsl(module, ty, memory, space);
    if !needs_words && extent.is_some_and(|(size, _)| !(is_struct && is_unpadded) || size == end) {
        return None;
    }
    let is_read_only = global.has(Decoration::ReadOnly);
    let unit = match (space, module.memories.get(memory)) {
        (AddressSpace::PushConstant, _) => Unit::Member,
        (AddressSpace::Uniform, _)
            if is_unpadded && !end.is_multiple_of(16) && end <= MEMBER_BYTES =>
        {
            Unit::Member
        }
        (AddressSpace::Uniform, _) => Unit::Register,
        (_, Memory::Array { stride, .. }) if is_read_only && stride.is_multiple_of(16) => {
            Unit::Register
        }
        _ => Unit::Word,
    };
    let length = (space != AddressSpace::Storage).then(|| end.div_ceil(unit.bytes()).max(1));
    let (mut declared, layout) = declaration(module, unit, length);
    if is_handle {
        declared = module.types.intern(Type::Handle(Handle::Buffer(declared)));
    }
    (module.globals[id.index()].ty, module.globals[id.index()].memory) = (declared, Some(layout));
    Some(Words { global: id, unit, ty, memory })
}

fn declaration(module: &mut Module, unit: Unit, length: Option<u32>) -> (TypeId, MemoryId) {
    let (ty, memory) = if unit == Unit::Member {
        let positions = 0..length.unwrap_or(1);
        let member = |position| ir::Member {
            name: format!("word{position}"),
            ty: TypeId::U32,
            decorations: Vec::new(),
        };
        let members = positions.clone().map(member).collect();
        let slots = positions.map(|position| (4 * position, MemoryId::PLAIN)).collect();
        (
            module.types.add_struct(ir::Struct { name: "Words".to_owned(), members }),
            Memory::Struct(slots),
        )
    } else {
        let element = TypeId::vector(ScalarType::U32, (unit.bytes() / 4) as u8);
        (
            module.types.intern(Type::Array(element, length)),
            Memory::Array { stride: unit.bytes(), element: MemoryId::PLAIN },
        )
    };
    (ty, module.memories.intern(memory))
}

fn rewrite(
    b: &mut Builder,
    visit: &mut Visit,
    words: Words,
    diagnostics: &mut Diagnostics,
) -> Option<ir::Value> {
    if matches!(visit.inst.op, Op::BufferLength | Op::Counter) {
        visit.arguments[0] =
            b.op(Op::Resource(words.global), b.module.globals[words.global.index()].ty, &[]);
        let (Op::BufferLength, &Memory::Array { stride, .. }) =
            (visit.inst.op, b.module.memories.get(words.memory))
        else {
            return None;
        };
        let units = b.op(Op::BufferLength, TypeId::U32, visit.arguments);
        let (unit, stride) = (b.u32(words.unit.bytes()), b.u32(stride));
        let bytes = b.binary(Binary::Mul, units, unit);
        return Some(b.binary(Binary::Div, bytes, stride));
    }
    let spot = Spot::of(b, words, visit.arguments[0]);
    match visit.inst.op {
        Op::Load => return Some(spot.load(b)),
        Op::Store => spot.store(b, visit.arguments[1]),
        Op::Atomic(op)
            if matches!(visit.ty, TypeId::U32 | TypeId::I32)
                || (visit.ty == TypeId::F32 && op == ir::Atomic::Exchange) =>
        {
            visit.arguments[0] = spot.word_pointer(b, 0);
            return None;
        }
        _ => drop(
            diagnostics
                .error(b.span, "in memory with this layout, wgpu has only 32-bit integer atomics"),
        ),
    }
    Some(b.undefined(visit.ty))
}
