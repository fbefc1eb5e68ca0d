//! Checks accesses to buffers, images and push constants.
//!
//! A write gets a branch. A read of what no thread writes is redirected to the first element if
//! there must be one, and its result is replaced, so that a device can still start it early.
//!
//! Invariant: only the access itself has minimum precision, never its checks.

use super::bounds::{Step, fixed_check, path, redirect, verb_of, zero_unless};
use super::descriptors::Descriptor;
use super::texels::TexelAccess;
use super::{Check, Guard, offsets};
use crate::ir::{Body, Builder, ImageOp, Inst, Module, Op, Root, Type, TypeId, Value};
use crate::ops::{AddressSpace, Binary, Effect};
use crate::passes::rebuild::Visit;
use crate::sites::{Bound, Verb};

impl Guard<'_> {
    /// Whether the device itself keeps accesses within buffers and images.
    fn trusts_device(&self) -> bool {
        self.options.robust_device && !self.reports()
    }

    /// False for most instructions to which Direct3D's conventions add no check.
    pub(super) fn may_be_out_of_range(&self, module: &Module, body: &Body, inst: &Inst) -> bool {
        match (inst.op, body.arguments(inst)) {
            (Op::Image(ImageOp::Load | ImageOp::Store | ImageOp::Pointer, _), _) => {
                !self.trusts_device()
            }
            (Op::Image(ImageOp::QuerySize, _), &[_, level]) => module.as_scalar(level) != Some(0),
            (Op::Access, &[whole, index]) => {
                let Type::Pointer(ty) = module.types.get(body.ty(module, whole)) else {
                    return false;
                };
                let is_inside = match module.types.part_count(ty) {
                    Some(count) => module.as_scalar(index).is_some_and(|it| it < count.into()),
                    None => self.trusts_device(),
                };
                !is_inside && is_in_resource(module, body.root(module, whole))
            }
            _ => false,
        }
    }

    pub(super) fn resource_access(&mut self, b: &mut Builder, visit: &Visit) -> Option<Value> {
        b.flags.relaxed = false;
        let guarded = self.through_descriptors(b, visit).or_else(|| {
            // A safe shader has had the checks of push constants with those of its variables.
            let (verb, pointer) = (verb_of(visit.inst.op)?, visit.arguments[0]);
            let is_wanted = is_in_resource(b.module, b.body().root(b.module, pointer));
            (is_wanted && !self.options.is_safe()).then(|| self.in_memory(b, visit, None, verb))
        });
        b.flags = visit.inst.flags;
        guarded
    }

    fn through_descriptors(&mut self, b: &mut Builder, visit: &Visit) -> Option<Value> {
        let (op, arguments) = (visit.inst.op, &*visit.arguments);
        let (verb, handles) = match (verb_of(op), op) {
            (Some(verb), _) => match b.definition(path(b, arguments[0]).0)? {
                (Op::Contents | Op::Counter | Op::Image(..), operands) => (verb, vec![operands[0]]),
                _ => return None,
            },
            (_, Op::Image(ImageOp::Pointer, _)) => return None,
            (_, Op::Image(ImageOp::Store, _)) => (Verb::Write, vec![arguments[0]]),
            (_, Op::Image(..) | Op::BufferLength | Op::Primop(_) | Op::Inline(_)) => {
                let is_handle =
                    |&it: &Value| matches!(b.module.types.get(b.ty(it)), Type::Handle(_));
                (Verb::Read, arguments.iter().copied().filter(is_handle).collect())
            }
            _ => return None,
        };
        let mut checks = Vec::new();
        let descriptors: Vec<Descriptor> =
            handles.iter().filter_map(|&it| self.descriptor(b, it, verb, &mut checks)).collect();
        let first = descriptors.first()?;
        // Direct3D leaves it to the shader to use only descriptors that exist.
        if !self.options.is_safe() {
            checks.clear();
        }
        if op.effect(b.module) == Effect::Convergent && !checks.is_empty() {
            return Some(self.convergent_access(b, visit, &descriptors, &checks));
        }
        Some(self.unless_faulty(b, &checks, visit.ty, &mut |this, b| match op {
            Op::Image(..) => this.in_image(b, visit, first, verb),
            Op::Load | Op::Store | Op::Atomic(_) => this.in_memory(b, visit, Some(first), verb),
            _ => perform(b, visit, op, arguments),
        }))
    }

    /// Performs the instruction as it is, if all checks hold.
    fn checked(&mut self, b: &mut Builder, visit: &Visit, checks: &[Check]) -> Value {
        let (op, arguments) = (visit.inst.op, &*visit.arguments);
        self.unless_faulty(b, checks, visit.ty, &mut |_, b| perform(b, visit, op, arguments))
    }

    fn in_image(
        &mut self,
        b: &mut Builder,
        visit: &Visit,
        descriptor: &Descriptor,
        verb: Verb,
    ) -> Value {
        let Op::Image(op, parts) = visit.inst.op else { return self.checked(b, visit, &[]) };
        let mut texel =
            TexelAccess { descriptor, verb, parts, arguments: visit.arguments.to_vec() };
        let checks = match op {
            ImageOp::QuerySize => texel.level_checks(b),
            _ if self.trusts_device() => Vec::new(),
            ImageOp::Load if !self.reports() && texel.can_redirect(b) => {
                let is_valid = texel.redirect(b);
                let value = perform(b, visit, Op::Image(op, texel.parts), &texel.arguments);
                return zero_unless(b, is_valid, value);
            }
            ImageOp::Load | ImageOp::Store => texel.checks(b),
            _ => Vec::new(),
        };
        self.checked(b, visit, &checks)
    }

    /// An access through a pointer into a buffer, to a texel, or without a descriptor.
    fn in_memory(
        &mut self,
        b: &mut Builder,
        visit: &Visit,
        descriptor: Option<&Descriptor>,
        verb: Verb,
    ) -> Value {
        let (root, steps) = path(b, visit.arguments[0]);
        let checks = match (b.definition(root), descriptor) {
            (Some((Op::Image(_, parts), operands)), Some(descriptor)) if !self.trusts_device() => {
                TexelAccess { descriptor, verb, parts, arguments: operands.to_vec() }.checks(b)
            }
            (Some((Op::Image(..) | Op::Counter, _)), _) => Vec::new(),
            _ if self.can_redirect(b, visit, &steps) => {
                return self.redirected(b, visit, descriptor, root, &steps);
            }
            (_, Some(descriptor)) => self.buffer_checks(b, descriptor, verb, visit.arguments[0]),
            (_, None) => steps.into_iter().filter_map(|step| fixed_check(b, verb, step)).collect(),
        };
        self.checked(b, visit, &checks)
    }

    fn needs_length(&self, b: &Builder, step: Step) -> bool {
        !self.trusts_device() && matches!(b.module.types.get(step.ty), Type::Array(_, None))
    }

    /// A buffer has a first word, but may be too short for a larger element. SPIR-V 1.3 selects no
    /// aggregates.
    fn can_redirect(&self, b: &Builder, visit: &Visit, steps: &[Step]) -> bool {
        let has_first = |&step: &Step| {
            let is_word = |ty| matches!(ty, TypeId::U32 | TypeId::I32 | TypeId::F32);
            !self.needs_length(b, step) || is_word(b.module.types.part(step.ty, 0))
        };
        visit.inst.op == Op::Load
            && !self.reports()
            && visit.ty.is_scalar_or_vector()
            && b.is_constant_memory(visit.arguments[0])
            && steps.iter().all(has_first)
    }

    /// Loads with zero for each index that is out of range.
    fn redirected(
        &self,
        b: &mut Builder,
        visit: &Visit,
        descriptor: Option<&Descriptor>,
        mut pointer: Value,
        steps: &[Step],
    ) -> Value {
        let mut is_valid = b.bool(true);
        for &step in steps {
            let check = self.step_check(b, descriptor, Verb::Read, step);
            let index = redirect(b, step.index, check, &mut is_valid);
            pointer = b.access(pointer, index);
        }
        let value = perform(b, visit, Op::Load, &[pointer]);
        zero_unless(b, is_valid, value)
    }

    fn step_check(
        &self,
        b: &mut Builder,
        buffer: Option<&Descriptor>,
        verb: Verb,
        step: Step,
    ) -> Option<Check> {
        let Some(buffer) = buffer.filter(|_| self.needs_length(b, step)) else {
            return fixed_check(b, verb, step);
        };
        let length = b.op(Op::BufferLength, TypeId::U32, &[buffer.handle]);
        Some(Check::below(b, buffer.site(verb, Bound::Buffer), step.index, length))
    }

    fn buffer_checks(
        &self,
        b: &mut Builder,
        it: &Descriptor,
        verb: Verb,
        pointer: Value,
    ) -> Vec<Check> {
        let steps = path(b, pointer).1;
        let mut checks: Vec<Check> =
            steps.iter().filter_map(|&step| self.step_check(b, Some(it), verb, step)).collect();
        let global = &b.module.globals[it.global.index()];
        let size = it.size().filter(|_| global.space == AddressSpace::Uniform);
        let Some(memory) = global.memory.filter(|_| self.reports()) else { return checks };
        let (offset, layout) = offsets::offset(b, memory, &steps);
        if let Some(size) = size {
            let ty = b.pointee(pointer);
            let extent = offsets::extent(b.module, ty, layout);
            let last = b.with_number(Binary::Add, offset, extent.saturating_sub(1).into());
            checks.push(Check::below(b, it.site(verb, Bound::Bytes), last, size));
        }
        checks.into_iter().map(|check| it.annotate(check, Some(offset))).collect()
    }
}

fn is_in_resource(module: &Module, root: Root) -> bool {
    use AddressSpace::*;
    let Root::Global(id) = root else { return false };
    let space = module.globals[id.index()].space;
    matches!(space, Uniform | Storage | PushConstant | ShaderRecord)
}

/// Makes an instruction like the one that is visited, with that one's precision.
fn perform(b: &mut Builder, visit: &Visit, op: Op, arguments: &[Value]) -> Value {
    let outer = std::mem::replace(&mut b.flags, visit.inst.flags);
    let value = b.op(op, visit.ty, arguments);
    b.flags = outer;
    value
}
