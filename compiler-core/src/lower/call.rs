//! Calls of the program's own functions.
//!
//! Invariant: `out` and `inout` arguments are copied in once all arguments are evaluated, and out
//! from left to right. The argument itself is passed where nobody can tell, and where a copy would
//! undo the writes of other threads. What a call leaves unwritten keeps its value, and in memory that
//! threads share it is not written back.

use super::Lowerer;
use super::function::MESH_MEMORY;
use super::place::{Place, PlaceKind};
use super::walk::{self, Root};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Op, Value};
use crate::sema::builtins::Builtin;
use crate::sema::tree::{AttributeKind, Expr, ExprKind, Function, FunctionId, GlobalKind};
use crate::sema::tree::{Local, Modifiers};
use crate::sema::types::TypeId;

/// An argument that is passed as a pointer.
struct Lent<'a> {
    position: usize,
    /// `None` for the object of a method.
    parameter: Option<&'a Local>,
    place: Place,
    root: Root,
}

/// A copy of an argument that is written back after the call.
struct CopyOut {
    place: Place,
    /// What the argument held, if other threads may write it meanwhile.
    shared: Option<Value>,
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        let function = &self.cx.program.functions[id.index()];
        let result = &function.result;
        if result.attribute(AttributeKind::ExtInstruction).is_some()
            || result.attribute(AttributeKind::ExtTypeDef).is_some()
        {
            return self.inline_instruction(id, arguments, call);
        }
        if function.body.is_none() {
            let name = self.cx.symbols.text(result.name);
            let text = format!("`{}{name}` is called, but never defined", function.prefix);
            let error = Diagnostic::error(call.span, text).label(result.span, "declared here");
            return Err(self.diagnostics.report(error));
        }

        let (mut values, lent) = self.call_arguments(function, arguments)?;
        let mut copies = Vec::new();
        for argument in &lent {
            let (pointer, copy) = match argument.parameter {
                Some(parameter) => self.lend(argument, parameter, &lent)?,
                None => self.lend_object(argument, id)?,
            };
            values.insert(argument.position, pointer);
            copies.extend(copy.map(|copy| (copy, &argument.place)));
        }

        let (callee, ty) = (self.function(id), self.ty(result.ty));
        self.b.flags.relaxed = self.is_relaxed(result.ty);
        let value = self.b.op(Op::Call(callee), ty, &values);
        let value = self.decorated(value, result.attributes())?;
        self.qualified(Place::value(value, result.ty), result)?;
        for (copy, target) in copies {
            self.b.flags.relaxed = self.is_relaxed(target.ty);
            let mut new = self.read(&copy.place)?;
            if let Some(old) = copy.shared {
                new = self.b.op(Op::Changed, self.b.ty(new), &[new, old]);
            }
            self.write_converted(target, new, copy.place.ty)?;
        }
        Ok(value)
    }

    /// Evaluates the arguments in order. Gives those that are passed as values, and the others.
    fn call_arguments<'f>(
        &mut self,
        function: &'f Function,
        arguments: &[Expr],
    ) -> Result<(Vec<Value>, Vec<Lent<'f>>)> {
        let (mut values, mut lent) = (Vec::with_capacity(arguments.len()), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = position.checked_sub(function.owner.is_some().into());
            let parameter = parameter.map(|parameter| &function.locals[parameter]);
            if let Some(parameter) = parameter.filter(|parameter| !self.takes_pointer(parameter)) {
                let is_from_heap =
                    matches!(argument.kind, ExprKind::Builtin(Builtin::HeapResource { .. }, _));
                values.push(match is_from_heap {
                    true => self.value_for(&parameter.variable, argument)?,
                    false => self.value(argument)?,
                });
            } else {
                let (place, root) = (self.place(argument)?, walk::root(self.types(), argument));
                lent.push(Lent { position, parameter, place, root });
            }
        }
        Ok((values, lent))
    }

    /// The pointer to pass, and the copy to write back after the call, if any.
    fn lend(
        &mut self,
        argument: &Lent,
        parameter: &Local,
        all: &[Lent],
    ) -> Result<(Value, Option<CopyOut>)> {
        let (place, variable) = (&argument.place, &parameter.variable);
        let ty = self.ty(variable.ty);
        let is_same_type = self.ty(place.ty) == ty;
        let is_output = variable.modifiers.has(Modifiers::OUT);
        let needs_no_copy =
            self.takes_reference(parameter) || !place.precise && self.may_share(argument, all);
        match place.kind {
            PlaceKind::Pointer(pointer) if is_same_type && needs_no_copy => {
                return Ok((pointer, None));
            }
            PlaceKind::Texel { .. } if is_same_type && parameter.by_reference => {
                return Ok((self.pointer(place)?, None));
            }
            _ => {}
        }
        self.b.flags.relaxed = self.is_relaxed(variable.ty);
        let copy = self.b.variable(ty);
        let keeps_value = !self.is_mesh_memory(argument.root)
            && (is_same_type || has_same_shape(place.ty, variable.ty));
        let mut shared = None;
        if variable.modifiers.has(Modifiers::IN) || keeps_value {
            let value = self.read(place)?;
            let value = self.convert(value, place.ty, variable.ty)?;
            self.b.store(copy, value);
            let is_plain = matches!(place.kind, PlaceKind::Pointer(_)) && place.ty == variable.ty;
            shared = (is_plain && self.may_be_shared(argument)).then_some(value);
        }
        let written_back = CopyOut { place: Place::pointer(copy, variable.ty), shared };
        Ok((copy, (is_output && !self.is_read_only(argument)).then_some(written_back)))
    }

    /// As [`Self::lend`], for the object of a method. One that cannot be written is copied if the
    /// method would write it.
    fn lend_object(
        &mut self,
        object: &Lent,
        method: FunctionId,
    ) -> Result<(Value, Option<CopyOut>)> {
        let (program, place) = (self.cx.program, &object.place);
        let is_read_only = self.is_read_only(object);
        let mut writes = || self.functions.writes.of(program, method).object;
        let is_written_back = match place.kind {
            PlaceKind::Pointer(pointer) if !is_read_only || !writes() => {
                return Ok((pointer, None));
            }
            _ => !is_read_only && writes(),
        };
        self.b.flags.relaxed = false;
        let value = self.read(place)?;
        let copy = self.temporary(value);
        let written_back = CopyOut { place: Place::pointer(copy, place.ty), shared: None };
        Ok((copy, is_written_back.then_some(written_back)))
    }

    fn is_read_only(&self, argument: &Lent) -> bool {
        argument.place.is_value()
            || match argument.root {
                Root::Buffer { is_writable } => !is_writable,
                Root::Global(id) => {
                    let global = &self.cx.program.globals[id.index()];
                    matches!(global.kind, GlobalKind::External | GlobalKind::Member(_))
                        && global.variable.attribute(AttributeKind::ExtStorageClass).is_none()
                }
                _ => false,
            }
    }

    /// Whether an `out` or `inout` argument may be passed without a copy.
    fn may_share(&self, argument: &Lent, all: &[Lent]) -> bool {
        let has_arrays = self.types().summary(argument.place.ty).has_arrays;
        match argument.root {
            Root::Local(id) => {
                let local = self.frame.declaration(id);
                // Such a parameter may be memory that the callee also reaches by its name.
                let may_be_shared = self.frame.is_borrowed(id)
                    && (self.takes_reference(local)
                        || self.types().summary(local.variable.ty).has_arrays);
                let aliases = all.iter().filter(|other| other.root == argument.root).count();
                aliases == 1 && (has_arrays || !may_be_shared)
            }
            Root::Global(id) => {
                has_arrays && self.cx.program.globals[id.index()].kind == GlobalKind::Groupshared
            }
            Root::Buffer { .. } => has_arrays,
            Root::This | Root::Temporary => false,
        }
    }

    /// A mesh shader must not read its outputs.
    fn is_mesh_memory(&self, root: Root) -> bool {
        matches!(root, Root::Local(id) if self.frame.declaration(id).variable.modifiers.has(MESH_MEMORY))
    }

    /// Whether other threads may see an argument.
    fn may_be_shared(&self, argument: &Lent) -> bool {
        let is_data = !self.types().summary(argument.place.ty).has_resources;
        is_data
            && match argument.root {
                Root::Local(id) => self.frame.is_borrowed(id),
                Root::Global(id) => {
                    self.cx.program.globals[id.index()].kind == GlobalKind::Groupshared
                }
                Root::This | Root::Buffer { .. } => true,
                Root::Temporary => false,
            }
    }
}

fn has_same_shape(a: TypeId, b: TypeId) -> bool {
    matches!((a.as_numeric(), b.as_numeric()), (Some(a), Some(b)) if a.1 == b.1)
}
