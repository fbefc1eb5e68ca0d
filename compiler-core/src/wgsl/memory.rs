//! Variables, loads, stores, atomic operations and barriers.
//!
//! Invariant: a pointer or a handle is the text of a reference, which is repeated at each use, so its
//! indices do not change.

use super::Writer;
use super::expressions::Level;
use super::statements::Statement;
use crate::ir::{
    Atomic, Barrier, Constant, Decoration, Global, ImageOp, Inst, Op, Root, Type, TypeId, Value,
};
use crate::ops::AddressSpace;
use crate::{Stage, Traits};

/// How often a pixel tries to exchange. A helper's atomic operations give anything, for ever.
const PIXEL_ATTEMPTS: u32 = 64;

impl<'a> Writer<'a> {
    pub(super) fn pointee(&self, pointer: Value) -> TypeId {
        match self.module.types.get(self.type_of(pointer)) {
            Type::Pointer(pointee) => pointee,
            _ => TypeId::VOID,
        }
    }

    pub(super) fn root_of(&self, pointer: Value) -> Option<&'a Global> {
        let Root::Global(id) = self.body.root(self.module, pointer) else { return None };
        Some(&self.module.globals[id.index()])
    }

    pub(super) fn variable(&mut self, inst: &Inst, result: Value) {
        let name = self.names.fresh(self.variable_name(inst));
        match self.pointee(result) {
            ty if self.module.types.get(ty) == Type::RayQuery => self.declare_query(result, &name),
            ty => {
                let text = format!("var {name}: {}", self.type_name(ty));
                self.line(text);
            }
        }
        self.set_name(result, name);
    }

    /// Names the indices that a reference cannot hold as they are.
    pub(super) fn fix_indices(&mut self, reference: Value, indices: &[Value]) {
        let usage = &self.function.usage[reference.index()];
        let is_repeated = usage.count > 1 || usage.is_far;
        for &index in indices.iter().filter(|it| !it.is_constant()) {
            let expression = &self.function.values[index.index()];
            if expression.sources.is_volatile || is_repeated && expression.level < Level::Name {
                self.settle(index);
            }
        }
    }

    pub(super) fn reference(&mut self, op: Op, result: Value, arguments: &[Value]) {
        self.fix_indices(result, &arguments[usize::from(!matches!(op, Op::Resource(_)))..]);
        let text = match op {
            Op::Resource(id) => self.descriptor(id, arguments),
            Op::Contents => self.contents(arguments[0]),
            Op::Counter => self.counter(arguments[0]),
            _ => self.access(arguments[0], arguments[1]),
        };
        let is_plain = |&it: &Value| {
            it.is_constant()
                || self.level_of(it) == Level::Name && self.type_of(it).lanes().is_none()
        };
        let level = if arguments.iter().all(is_plain) { Level::Name } else { Level::Postfix };
        self.function.taken.is_run_time = true;
        self.set(result, text, level);
    }

    fn access(&mut self, pointer: Value, index: Value) -> String {
        let subscript = self.subscript(self.pointee(pointer), index);
        match self.module.as_constant(pointer) {
            Some(&Constant::Global(id)) if self.is_mesh_output(id) => {
                self.mesh_output(id, &subscript)
            }
            _ => self.whole(pointer) + &subscript,
        }
    }

    /// Whether a pointer is to an integer of an atomic type.
    fn is_atomic(&self, mut pointer: Value) -> bool {
        while let Some((Op::Access, &[whole, index])) = self.body.definition(pointer) {
            if let Type::Struct(id) = self.module.types.get(self.pointee(whole)) {
                let position = self.module.as_scalar(index).unwrap_or(0) as usize;
                return self.module.types.structs[id.index()].members[position]
                    .decorations
                    .contains(&Decoration::Atomic);
            }
            pointer = whole;
        }
        matches!(self.body.definition(pointer), Some((Op::Counter, _)))
            || self.root_of(pointer).is_some_and(|global| global.has(Decoration::Atomic))
    }

    pub(super) fn load(&mut self, result: Value, pointer: Value) {
        let (text, global) = (self.whole(pointer), self.root_of(pointer));
        if self.is_atomic(pointer) {
            return self.define_here(result, format!("atomicLoad(&{text})"));
        }
        let is_fixed = global.is_some_and(|it| {
            matches!(
                it.space,
                AddressSpace::Input | AddressSpace::Uniform | AddressSpace::PushConstant
            ) || it.has(Decoration::ReadOnly)
        });
        let is_cheap = is_fixed
            && self.type_of(result).is_scalar_or_vector()
            && self.level_of(pointer) != Level::Postfix;
        self.function.taken.is_volatile = !is_fixed;
        self.define(result, text, if is_cheap { Level::Name } else { Level::Postfix });
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        if self.module.as_constant(value) == Some(&Constant::Undefined)
            || self.stores_point_size(pointer, value)
        {
            return;
        }
        let (target, value) = (self.whole(pointer), self.whole(value));
        self.before_write(pointer);
        self.line(if self.is_atomic(pointer) {
            format!("atomicStore(&{target}, {value})")
        } else {
            format!("{target} = {value}")
        });
    }

    pub(super) fn before_write(&mut self, reference: Value) {
        let is_resource =
            |it: &Global| matches!(it.space, AddressSpace::Storage | AddressSpace::Handle);
        self.function.writes_resources |= self.root_of(reference).is_some_and(is_resource);
        self.settle_reads();
    }

    pub(super) fn atomic(&mut self, op: Atomic, result: Value, x: &[Value]) {
        match self.body.definition(x[0]) {
            Some((Op::Image(ImageOp::Pointer, _), _)) => return self.texel_atomic(op, result, x),
            _ if self.pointee(x[0]) != self.type_of(result)
                || self.scalar_of(result).size() == 2 =>
            {
                return drop(self.refuse(
                    "an atomic operation of this size in this memory",
                    "use 32-bit integers",
                ));
            }
            _ if op == Atomic::CompareExchange => return self.compare_exchange(result, x),
            _ => {}
        }
        let text = format!("atomic{op:?}(&{}, {})", self.whole(x[0]), self.whole(x[1]));
        self.before_write(x[0]);
        if self.function.usage[result.index()].count == 0 {
            self.line(text)
        } else {
            self.define_here(result, text)
        }
    }

    /// WGSL's may fail though the values are equal.
    fn compare_exchange(&mut self, result: Value, x: &[Value]) {
        let [value, expected] = [x[1], x[2]].map(|it| self.unchanging(it));
        let target = self.whole(x[0]);
        self.before_write(x[0]);
        let (old, outcome, ty) = (
            self.name_for(result),
            self.names.fresh("outcome"),
            self.type_name(self.type_of(result)),
        );
        self.line(format!("var {old}: {ty}"));
        let statements = self.apart(|it| {
            it.bind(
                &outcome,
                &format!("atomicCompareExchangeWeak(&{target}, {expected}, {value})"),
            );
            it.line(format!("{old} = {outcome}.old_value"));
            it.add_block(
                format!("if {outcome}.exchanged || {old} != {expected}"),
                vec![Statement::Jump("break".to_owned())],
            );
        });
        let head = match self.stage {
            Stage::Pixel => format!(
                "for (var {0} = 0; {0} < {PIXEL_ATTEMPTS}; {0}++)",
                self.names.fresh("attempt")
            ),
            _ => "loop".to_owned(),
        };
        self.add_block(head, statements);
        self.set_name(result, old);
    }

    fn unchanging(&mut self, value: Value) -> String {
        if self.function.waiting.contains(&value) {
            self.settle(value);
        }
        self.repeatable(value)
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        if !self.stage.has_groups() {
            return drop(self.refuse("barriers outside compute shaders", ""));
        }
        let globals = &self.module.globals;
        let has_textures =
            globals.iter().any(|it| it.traits.has(Traits::READ) && it.traits.has(Traits::CHANGED));
        self.settle_reads();
        let calls = [
            ("workgroupBarrier()", barrier.groupshared || !barrier.resources),
            ("storageBarrier()", barrier.resources),
            ("textureBarrier()", barrier.resources && has_textures),
        ];
        calls.into_iter().filter(|call| call.1).for_each(|call| self.line(call.0.to_owned()));
    }
}
