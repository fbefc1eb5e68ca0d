//! One function: what each value has become, and the walk over its instructions.
//!
//! Invariant: pointers, handles and values in a buffer's form are turned into plain ids only when
//! they are used, and such an id is reused only while the block that made it is open.

use super::control::Target;
use super::forms::FormId;
use super::interlock::Interlock;
use super::pointers::{Pointer, PointerId};
use super::words::Section;
use super::{Id, Writer, non_uniform, spill};
use crate::hash::HashMap;
use crate::ir::{self, BlockId, Inst, InstId, Op, TypeId, Value};
use crate::ops::ScalarType;
use crate::sema::tree::FunctionId;
use crate::source::Span;
use spirv::Decoration;

#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// An id in the logical form of the value's type.
    Plain(Id),
    /// A value as it was loaded from a buffer, and its logical form once that is needed.
    Stored(Id, FormId, Cached),
    /// A struct or array with one use, which builds it in the form that it needs.
    Unbuilt(InstId),
    /// A part of a value that was put in a variable to be indexed, and is loaded where it is used.
    Spilled(PointerId),
    /// A sampler that shares its binding with a texture. It has a variable only if it meets another.
    Paired,
    /// A pointer, or the descriptor that a handle comes from.
    Pointer(PointerId),
}

/// An id, and the region whose code may use it.
#[derive(Clone, Copy, Default)]
pub(super) struct Cached {
    id: Id,
    region: u32,
}

#[derive(Default)]
pub(super) struct FunctionContext {
    slots: Vec<Slot>,
    pub pointers: Vec<Pointer>,
    /// By label.
    pub targets: Vec<Target>,
    /// By value; empty if nothing is non-uniform.
    pub non_uniform: Vec<bool>,
    /// By value, how often it is used; empty until that is needed.
    pub uses: Vec<u8>,
    /// For each IR block so far, whether it is still being written.
    regions: Vec<bool>,
    region: u32,
    /// The SPIR-V block that is being written, or zero if no thread gets here.
    pub label: Id,
    /// The edge of the `Repeat` or `FallThrough` that ended the last block, until it is written.
    pub onward: Vec<Id>,
    pub depth: usize,
    pub loops: super::loops::LoopContext,
    pub variables: Section,
    pub variable_count: usize,
    /// By value, whether it is indexed at run time; empty if none is.
    pub indexed: Vec<bool>,
    /// The variable that holds each such value or constant.
    pub tables: HashMap<Value, Id>,
    pub interlock: Interlock,
}

impl FunctionContext {
    pub(super) fn cache(&self, id: Id) -> Cached {
        Cached { id, region: self.region }
    }

    #[inline(always)]
    pub(super) fn cached(&self, cached: Cached) -> Option<Id> {
        if cached.id != 0 && self.regions[cached.region as usize] { Some(cached.id) } else { None }
    }

    #[inline(always)]
    pub(super) fn is_non_uniform(&self, value: Value) -> bool {
        value.index() < self.non_uniform.len() && self.non_uniform[value.index()]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, value: u32, slot: Slot) {
        self.slots[value as usize] = slot;
    }

    /// `None` for a constant.
    #[inline(always)]
    pub(super) fn slot(&self, value: Value) -> Option<Slot> {
        if value.index() < self.slots.len() { Some(self.slots[value.index()]) } else { None }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn write_function(
        &mut self,
        lowered: ir::FunctionId,
        name: &str,
        source: FunctionId,
    ) -> Id {
        let function = &self.module.functions[lowered.index()];
        let body = &function.body;
        self.body = body;
        self.function = FunctionContext {
            slots: vec![Slot::Plain(0); body.values.len()],
            targets: (0..body.label_count).map(|_| Target::default()).collect(),
            non_uniform: non_uniform::analyze(body),
            indexed: spill::analyze(body),
            interlock: Interlock::find(self.module, body),
            regions: vec![true],
            ..FunctionContext::default()
        };
        let parameters = body.block(BlockId::ENTRY).parameters;
        let types = std::iter::once(function.result).chain(body.types(parameters));
        let types: Vec<Id> = types.map(|ty| self.parameter_type(ty)).collect();
        let signature = self.unique_type(spirv::Op::TypeFunction, &types);
        let (id, first) = (self.function_id(lowered), self.fresh());
        let is_entry = self.module.entry_points.iter().any(|entry| entry.function == lowered);
        let control = if is_entry || self.module.exports.contains(&lowered) {
            0
        } else {
            spirv::FunctionControl::DONT_INLINE.bits()
        };
        self.out.functions.add(spirv::Op::Function, &[types[0], id, control, signature]);
        for (value, &ty) in parameters.values().zip(&types[1..]) {
            let parameter = self.fresh();
            self.out.functions.add(spirv::Op::FunctionParameter, &[ty, parameter]);
            let slot = match self.module.types.get(self.type_of(value)) {
                ir::Type::Pointer(ty) => {
                    let root =
                        Pointer::root(parameter, self.logical(ty), spirv::StorageClass::Function);
                    Slot::Pointer(self.add_pointer(root))
                }
                _ => Slot::Plain(parameter),
            };
            self.function.set(value.0, slot);
        }
        self.name(id, name);
        self.function.label = first;
        self.describe_entry_point(id, source);
        self.block(BlockId::ENTRY);

        let code = std::mem::take(&mut self.code);
        let out = &mut self.out.functions;
        out.add(spirv::Op::Label, &[first]);
        out.append(&self.function.variables);
        out.append(&code);
        out.add(spirv::Op::FunctionEnd, &[]);
        id
    }

    /// Only an exported function has pointers for its outputs.
    fn parameter_type(&mut self, ty: TypeId) -> Id {
        let ir::Type::Pointer(pointee) = self.module.types.get(ty) else { return self.type_id(ty) };
        let pointee = self.type_id(pointee);
        self.pointer_type(spirv::StorageClass::Function, pointee)
    }

    fn function_id(&mut self, function: ir::FunctionId) -> Id {
        if self.function_ids[function.index()] == 0 {
            self.function_ids[function.index()] = self.fresh();
        }
        self.function_ids[function.index()]
    }

    /// Writes a block, from the current SPIR-V block on, as far as any thread gets.
    pub(super) fn block(&mut self, block: BlockId) {
        let (body, outer) = (self.body, self.function.region);
        let region = self.function.regions.len();
        self.function.regions.push(true);
        self.function.region = region as u32;
        let insts = &body.blocks[block.index()].insts[..];
        self.spill_indexed(body.blocks[block.index()].parameters);
        let mut at = 0;
        while at < insts.len() && self.function.label != 0 {
            let inst = &body.insts[insts[at].index()];
            if inst.span.first != Span::NONE.first {
                self.span = inst.span;
            }
            if block.0 == 0 {
                self.pass_interlock(at);
            }
            if self.debug.has_lines {
                self.locate(inst);
            }
            self.instruction(inst);
            self.spill_indexed(inst.results);
            at += 1;
        }
        self.function.regions[region] = false;
        self.function.region = outer;
    }

    fn instruction(&mut self, inst: &Inst) {
        let arguments = self.body.arguments(inst);
        let first_id = self.next_id;
        let result = match inst.op {
            Op::Unary(op) => self.unary(op, inst, arguments[0]),
            Op::Binary(op) => self.binary(op, inst, arguments),
            Op::Select => self.select(inst, arguments),
            Op::Convert => self.convert(inst, arguments[0]),
            Op::Bitcast => self.bitcast(inst, arguments[0]),
            Op::Primop(op) => self.primop(op, inst, arguments),
            Op::Barrier(barrier) => return self.barrier(barrier),
            Op::Element(row, column) => self.element(inst, [row, column], arguments[0]),
            Op::Blend(components) => self.shuffle(inst, components, arguments),
            Op::Inline(inline) => self.inline(inline, inst, arguments),
            Op::Insert(index) => self.insert(inst, index, arguments),
            Op::Shuffle(components) => self.shuffle(inst, components, arguments),
            Op::Atomic(op) => self.atomic(op, inst, arguments),
            Op::BufferLength => self.length(arguments[0]),
            Op::NonUniform => self.mark_non_uniform(inst, arguments[0]),
            _ => return self.other_instruction(inst, arguments, first_id),
        };
        self.define(inst, Slot::Plain(result), first_id);
    }

    /// The instructions whose result, if they have one, need not be a plain id.
    fn other_instruction(&mut self, inst: &Inst, arguments: &[Value], first_id: Id) {
        let slot = match inst.op {
            Op::Extract(index) => self.extract(inst, index, arguments[0]),
            Op::Construct => self.construct_or_defer(inst, arguments),
            Op::ExtractDynamic => self.extract_dynamic(inst, arguments),
            Op::Load => self.load(arguments[0]),
            Op::Store => return self.store(arguments[0], arguments[1]),
            Op::Variable => Slot::Pointer(self.local(inst)),
            Op::Access => Slot::Pointer(self.access(arguments[0], arguments[1])),
            Op::Resource(global) if self.is_paired_sampler(global) => Slot::Paired,
            Op::Resource(global) => Slot::Pointer(self.resource(global, arguments)),
            Op::Contents => Slot::Pointer(self.contents(arguments[0])),
            Op::Counter => Slot::Pointer(self.counter(arguments[0])),
            Op::Dereference(memory, alignment) => {
                Slot::Pointer(self.dereference(inst, arguments[0], memory, alignment))
            }
            Op::Image(op, parts) => self.image(op, parts, inst, arguments),
            Op::Note(local) => return self.describe_value(inst, local, arguments),
            Op::Call(callee) => {
                let operands = [vec![self.function_id(callee)], self.ids(arguments)].concat();
                Slot::Plain(self.compute_for(inst, spirv::Op::FunctionCall, &operands))
            }
            _ => return self.control(inst, arguments),
        };
        self.define(inst, slot, first_id);
    }

    /// Ids before `first_id` belong to other instructions, and keep their own precision.
    #[inline]
    fn define(&mut self, inst: &Inst, slot: Slot, first_id: Id) {
        if inst.results.count == 0 {
            return;
        }
        self.function.set(inst.results.start, slot);
        if inst.flags.relaxed
            && let Slot::Plain(id) = slot
            && id >= first_id
            && self.can_be_relaxed(self.result_type(inst))
        {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }

    pub(super) fn can_be_relaxed(&self, ty: TypeId) -> bool {
        use crate::ir::Type::{Array, Matrix, Scalar, Vector};
        match self.module.types.get(ty) {
            Scalar(scalar) | Vector(scalar, _) | Matrix(scalar, ..) => {
                scalar != ScalarType::Bool && scalar.size() == 4
            }
            Array(element, _) => self.can_be_relaxed(element),
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        match value.as_constant() {
            Some(index) => self.module.constants[index].0,
            None => self.body.values[value.index()].ty,
        }
    }

    #[inline(always)]
    pub(super) fn result_type(&self, inst: &Inst) -> TypeId {
        if inst.results.count == 0 {
            return TypeId::VOID;
        }
        self.body.values[inst.results.start as usize].ty
    }

    /// Adds an instruction whose result has the type of that of `inst`.
    #[inline]
    pub(super) fn compute_for(&mut self, inst: &Inst, op: spirv::Op, operands: &[u32]) -> Id {
        let ty = self.type_id(self.result_type(inst));
        self.compute(op, ty, operands)
    }

    /// The id of a value in its logical form. A handle is loaded.
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Id {
        match self.function.slot(value) {
            Some(Slot::Plain(id)) => id,
            None => self.constant(value),
            Some(Slot::Spilled(part)) => self.load_spilled(part),
            Some(Slot::Paired) => {
                let sampler = self.path(value);
                self.load_handle(sampler)
            }
            Some(Slot::Unbuilt(inst)) => {
                let inst = self.body.inst(inst);
                self.construct(inst, self.body.arguments(inst))
            }
            Some(Slot::Stored(id, form, cached)) => {
                self.function.cached(cached).unwrap_or_else(|| {
                    let logical = self.logical(self.type_of(value));
                    let plain = self.reform(id, form, logical);
                    self.function.set(value.0, Slot::Stored(id, form, self.function.cache(plain)));
                    plain
                })
            }
            Some(Slot::Pointer(pointer)) => match self.module.types.get(self.type_of(value)) {
                crate::ir::Type::Pointer(_) => self.pointer_id(pointer),
                _ => self.load_handle(pointer),
            },
        }
    }

    pub(super) fn ids(&mut self, values: &[Value]) -> Vec<Id> {
        let mut ids = Vec::with_capacity(values.len());
        while ids.len() < values.len() {
            ids.push(self.id(values[ids.len()]));
        }
        ids
    }
}
