//! Writes the IR as text.
//!
//! Invariant: values and labels are numbered in the order in which they are written, so the text
//! does not depend on what the arenas hold besides.

use super::memory::{Memory, MemoryId};
use super::{
    Block, BlockId, Body, Constant, EntryPoint, Global, GlobalId, Handle, Hint, Inst, Label,
    Module, Op, Run, Type, TypeId, Value,
};
use crate::Stage;
use crate::ops::{ScalarType, fold};

pub(super) const BARRIER_FLAGS: [&str; 4] = ["waits", "resources", "groupshared", "device_wide"];

pub(crate) fn print(module: &Module) -> String {
    let mut text = String::new();
    for definition in &module.types.structs {
        let members = list(definition.members.iter().map(|member| type_name(module, member.ty)));
        text += &format!("struct {} {{ {members} }}\n", definition.name);
    }
    for global in &module.globals {
        let (ty, traits) = (type_name(module, global.ty), global_traits(module, global));
        text += &format!("global @{}: {ty} {:?}{traits}\n", global.name, global.space);
    }
    for output in &module.mesh_outputs {
        let all = std::iter::once(output.array).chain(output.variables.iter().map(|it| it.global));
        text += &format!("mesh {}\n", list(all.map(|id| global_name(module, id))));
    }
    for (index, function) in module.functions.iter().enumerate() {
        let body = &function.body;
        if body.blocks.is_empty() {
            continue;
        }
        let entry = module.entry_points.iter().find(|entry| entry.function.index() == index);
        let kind = match entry {
            Some(_) => "entry",
            None if function.is_root => "root",
            None => "function",
        };
        let (values, labels) =
            (vec![None; body.values.len()], vec![None; body.label_count as usize]);
        let mut printer = Printer { module, body, text: &mut text, values, labels, counts: [0; 2] };
        let traits = entry.map(|entry| entry_traits(module, entry)).unwrap_or_default();
        *printer.text += &format!("{kind} @{}{traits}", function.name);
        if function.result != TypeId::VOID {
            *printer.text += &format!(": {}", type_name(module, function.result));
        }
        printer.block(BlockId::ENTRY, 0);
        text.push('\n');
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The items in square brackets after a space, if there are any.
fn bracketed(items: Vec<String>) -> String {
    if items.is_empty() { String::new() } else { format!(" [{}]", items.join(", ")) }
}

fn global_name(module: &Module, id: GlobalId) -> String {
    format!("@{}", module.globals[id.index()].name)
}

fn global_traits(module: &Module, global: &Global) -> String {
    let mut traits: Vec<_> = global.decorations.iter().map(|it| format!("{it:?}")).collect();
    traits.extend(global.slot.map(|slot| format!("slot({}, {})", slot.set, slot.binding)));
    traits.extend(global.format.map(|format| format!("format({format})")));
    traits.extend(global.memory.map(|memory| format!("layout({})", layout(module, memory))));
    traits.extend(global.counter.map(|id| format!("counter({})", global_name(module, id))));
    traits.extend((global.traits.0 != 0).then(|| format!("traits({})", global.traits.0)));
    let flags = [("keep", global.keep), ("precise", global.precise), ("ordered", global.ordered)];
    traits.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_string()));
    bracketed(traits)
}

fn layout(module: &Module, id: MemoryId) -> String {
    match module.memories.get(id) {
        Memory::Plain => "plain".into(),
        Memory::Spread { stride } => format!("spread({stride})"),
        Memory::Matrix { stride, order } => format!("matrix({stride}, {order:?})"),
        Memory::Array { stride, element } => {
            format!("array({stride}, {})", layout(module, *element))
        }
        Memory::Struct(members) => {
            let member =
                |&(offset, id): &(u32, MemoryId)| format!("{offset}: {}", layout(module, id));
            format!("members({})", list(members.iter().map(member)))
        }
    }
}

/// A compute shader does not name its stage.
fn entry_traits(module: &Module, entry: &EntryPoint) -> String {
    let stage = (entry.stage != Stage::Compute).then(|| format!("{:?}", entry.stage));
    let sides = |size: [Value; 3]| list(size.into_iter().map(|side| constant_text(module, side)));
    let size = entry.group_size.map(|size| format!("size({})", sides(size)));
    let modes = entry.modes.iter().map(|mode| format!("{mode:?}"));
    bracketed(stage.into_iter().chain(size).chain(modes).collect())
}

fn scalar_name(scalar: ScalarType) -> String {
    format!("{scalar:?}").to_lowercase()
}

pub(super) fn type_name(module: &Module, ty: TypeId) -> String {
    let name = |ty| type_name(module, ty);
    match module.types.get(ty) {
        Type::Void => "void".into(),
        Type::Scalar(scalar) => scalar_name(scalar),
        Type::Vector(scalar, count) => format!("{}x{count}", scalar_name(scalar)),
        Type::Matrix(scalar, rows, columns) => format!("{}x{rows}x{columns}", scalar_name(scalar)),
        Type::Array(element, Some(length)) => format!("[{}; {length}]", name(element)),
        Type::Array(element, None) => format!("[{}]", name(element)),
        Type::Struct(id) => module.types.structs[id.index()].name.clone(),
        Type::Pointer(pointee) => format!("*{}", name(pointee)),
        Type::Address(pointee) => format!("&{}", name(pointee)),
        Type::Handle(Handle::Image(image)) => {
            let arrayed = if image.arrayed { ", arrayed" } else { "" };
            let multisampled = if image.multisampled { ", multisampled" } else { "" };
            let scalar = scalar_name(image.scalar);
            format!(
                "image({:?}, {:?}, {scalar}{arrayed}{multisampled})",
                image.class, image.dimension
            )
        }
        Type::Handle(Handle::Sampler) => "sampler".into(),
        Type::Handle(Handle::AccelerationStructure) => "scene".into(),
        Type::Handle(Handle::Buffer(contents)) => format!("buffer({})", name(contents)),
        Type::RayQuery => "query".into(),
        Type::Spirv(id) => format!("spirv({})", id.0),
    }
}

/// `true`, `-1`, `1u` and `1.0` have the common types; other constants name theirs.
fn constant_text(module: &Module, value: Value) -> String {
    let (ty, constant) = &module.constants[value.as_constant().unwrap_or(0)];
    let name = type_name(module, *ty);
    match (constant, ty.lanes().map(|(scalar, _)| scalar)) {
        (&Constant::Scalar(bits), Some(scalar)) => match scalar {
            ScalarType::Bool => (bits != 0).to_string(),
            ScalarType::I32 => (bits as i32).to_string(),
            ScalarType::U32 => format!("{bits}u"),
            ScalarType::F32 if f32::from_bits(bits as u32).is_finite() => {
                format!("{:?}", f32::from_bits(bits as u32))
            }
            _ if scalar.is_float() => format!("{name}({:?})", fold::to_f64(scalar, bits)),
            _ if scalar.is_signed() => format!("{name}({})", fold::to_i64(scalar, bits)),
            _ => format!("{name}({bits})"),
        },
        (Constant::Scalar(bits), None) => format!("{name}({bits})"),
        (Constant::Composite(parts), _) => {
            format!("{name}({})", list(parts.iter().map(|&part| constant_text(module, part))))
        }
        (Constant::Zero, _) => format!("{name}(zero)"),
        (Constant::Undefined, _) => format!("{name}(undefined)"),
        (Constant::Spec(index), _) => format!("{name}(spec {index})"),
        (Constant::Literal(word), _) => format!("#{word}"),
        (Constant::Global(global), _) => global_name(module, *global),
        (Constant::String(text), _) => format!("{text:?}"),
    }
}

struct Printer<'a> {
    module: &'a Module,
    body: &'a Body,
    text: &'a mut String,
    values: Vec<Option<u32>>,
    labels: Vec<Option<u32>>,
    /// The values and the labels that have been numbered.
    counts: [u32; 2],
}

/// The number in `slot`, which is the next if it has none yet.
fn number(slot: &mut Option<u32>, count: &mut u32) -> u32 {
    *slot.get_or_insert_with(|| std::mem::replace(count, *count + 1))
}

impl Printer<'_> {
    fn value(&mut self, value: Value) -> String {
        match self.values.get_mut(value.index()) {
            Some(slot) => format!("%{}", number(slot, &mut self.counts[0])),
            None if value.is_constant() => constant_text(self.module, value),
            None => "%?".into(),
        }
    }

    fn label(&mut self, label: Label) -> String {
        format!("'{}", number(&mut self.labels[label.index()], &mut self.counts[1]))
    }

    fn definitions(&mut self, values: Run) -> String {
        let (module, body) = (self.module, self.body);
        list(values.values().map(|value| {
            format!("{}: {}", self.value(value), type_name(module, body.ty(module, value)))
        }))
    }

    fn block(&mut self, block: BlockId, depth: usize) {
        let Block { parameters, insts } = self.body.block(block);
        if parameters.count != 0 {
            let parameters = self.definitions(*parameters);
            *self.text += &format!(" |{parameters}|");
        }
        *self.text += " {\n";
        for &inst in insts {
            *self.text += &"  ".repeat(depth + 1);
            self.inst(self.body.inst(inst), depth + 1);
            self.text.push('\n');
        }
        *self.text += &"  ".repeat(depth);
        self.text.push('}');
    }

    fn inst(&mut self, inst: &Inst, depth: usize) {
        let mut line = self.definitions(inst.results);
        line += if inst.results.count == 0 { "" } else { " = " };
        line += if inst.flags.precise { "precise " } else { "" };
        line += if inst.flags.relaxed { "relaxed " } else { "" };
        line += &self.operation(inst.op);
        if inst.arguments.count != 0 {
            let arguments = self.body.arguments(inst);
            line += &format!(" {}", list(arguments.iter().map(|&value| self.value(value))));
        }
        *self.text += &line;
        let Op::Switch(_, cases, _) = inst.op else {
            return self
                .body
                .blocks_of(inst.op)
                .into_iter()
                .for_each(|block| self.block(block, depth));
        };
        for case in &self.body.switches[cases.index()] {
            let default = case.is_default.then(|| "default".to_string());
            *self.text +=
                &format!(" case({})", list(case.values.iter().map(u64::to_string).chain(default)));
            self.block(case.block, depth);
        }
    }

    fn operation(&mut self, op: Op) -> String {
        let mut construct = |name: &str, label, hint| match hint {
            Hint::None => format!("{name}({})", self.label(label)),
            _ => format!("{name}({}, {hint:?})", self.label(label)),
        };
        match op {
            Op::If(label, _, _, hint) => construct("If", label, hint),
            Op::Loop(label, _, _, hint) => construct("Loop", label, hint),
            Op::Switch(label, _, hint) => construct("Switch", label, hint),
            Op::Scope(label, _) => construct("Scope", label, Hint::None),
            Op::Exit(label) => construct("Exit", label, Hint::None),
            Op::Continue(label) => construct("Continue", label, Hint::None),
            Op::Unary(op) => format!("{op:?}"),
            Op::Binary(op) => format!("{op:?}"),
            Op::Primop(op) => format!("{op:?}"),
            Op::Barrier(it) => {
                let flags = [it.waits, it.resources, it.groupshared, it.device_wide];
                let names = BARRIER_FLAGS.iter().zip(flags).filter(|(_, is_set)| *is_set);
                format!("Barrier({})", list(names.map(|(name, _)| name.to_string())))
            }
            Op::Blend([x, y, z, w]) => format!("Blend({x}, {y}, {z}, {w})"),
            Op::Shuffle([x, y, z, w]) => format!("Shuffle({x}, {y}, {z}, {w})"),
            Op::Inline(id) => format!("Inline({})", self.module.inline[id.index()].opcode),
            Op::Resource(global) => {
                format!("Resource(@{})", self.module.globals[global.index()].name)
            }
            Op::Dereference(memory, alignment) => format!("Dereference({}, {alignment})", memory.0),
            Op::Image(op, parts) => format!("Image({op:?}, {})", parts.0),
            Op::Call(function) => {
                format!("Call(@{})", self.module.functions[function.index()].name)
            }
            _ => format!("{op:?}"),
        }
    }
}
