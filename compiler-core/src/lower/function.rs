//! Functions, their parameters and their locals.
//!
//! Invariant: a local that nothing writes after its initializer is a value, not a variable.

use super::Lowerer;
use super::place::{Place, PlaceKind};
use crate::diagnostic::Result;
use crate::ir::{self, Op, Value};
use crate::ops::AddressSpace;
use crate::sema::tree::{AttributeKind, Expr, Function, FunctionId, Local, LocalId};
use crate::sema::tree::{Modifiers, Program};

/// The parameters of a mesh shader that stand for its outputs and its payload.
pub(super) const MESH_MEMORY: Modifiers = Modifiers::VERTICES
    .with(Modifiers::INDICES)
    .with(Modifiers::PRIMITIVES)
    .with(Modifiers::PAYLOAD);

/// The functions that the current entry point reaches.
pub(super) struct Functions {
    lowered: Vec<Option<ir::FunctionId>>,
    /// In the order in which they were asked for.
    reached: Vec<(FunctionId, ir::FunctionId)>,
    /// How many of those have their bodies.
    finished: usize,
    pub(super) writes: super::walk::Writes,
}

impl Functions {
    pub(super) fn new(program: &Program) -> Self {
        let lowered = vec![None; program.functions.len()];
        Self { lowered, reached: Vec::new(), finished: 0, writes: Default::default() }
    }

    pub(super) fn forget(&mut self) {
        for (id, _) in self.reached.drain(..) {
            self.lowered[id.index()] = None;
        }
        self.finished = 0;
    }
}

/// What is known inside the function that is being lowered.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) function: Option<&'a Function>,
    pub(super) this: Option<Value>,
    /// The terminators that `break` and `continue` stand for.
    pub(super) on_break: Option<Op>,
    pub(super) on_continue: Option<Op>,
    locals: Vec<Option<Binding>>,
}

#[derive(Clone, Copy)]
enum Binding {
    Value(Value),
    Variable(Value),
    /// A pointer to what belongs to someone else.
    Borrowed(Value),
}

impl<'a> Frame<'a> {
    pub(super) fn is_borrowed(&self, id: LocalId) -> bool {
        matches!(self.locals[id.index()], Some(Binding::Borrowed(_)))
    }

    #[inline(always)]
    pub(super) fn declaration(&self, id: LocalId) -> &'a Local {
        let locals = match self.function {
            Some(function) => function.locals.as_slice(),
            None => &[],
        };
        &locals[id.index()]
    }
}

impl<'a> Lowerer<'a> {
    /// The IR function for `id`, whose body is lowered later. The object of a method is its first
    /// parameter, a pointer; [`Self::takes_pointer`] says which others are pointers.
    pub(super) fn function(&mut self, id: FunctionId) -> ir::FunctionId {
        if let Some(lowered) = self.functions.lowered[id.index()] {
            return lowered;
        }
        let function = &self.cx.program.functions[id.index()];
        let name = format!("{}{}", function.prefix, self.cx.symbols.text(function.result.name));
        let result = self.ty(function.result.ty);
        let lowered = self.reserve_function(name, result, function.span);
        self.b.module.functions[lowered.index()].is_root =
            !self.is_export && function.result.attribute(AttributeKind::NoInline).is_some();
        self.functions.lowered[id.index()] = Some(lowered);
        self.functions.reached.push((id, lowered));
        self.note_function(id, lowered);
        lowered
    }

    /// A function that gets its body later.
    pub(super) fn reserve_function(
        &mut self,
        name: String,
        result: ir::TypeId,
        span: crate::source::Span,
    ) -> ir::FunctionId {
        let functions = &mut self.b.module.functions;
        functions.push(ir::Function {
            name,
            result,
            body: ir::Body::default(),
            is_root: false,
            span,
        });
        ir::FunctionId::new(functions.len() - 1)
    }

    pub(super) fn takes_pointer(&self, parameter: &Local) -> bool {
        parameter.variable.modifiers.has(Modifiers::OUT) || self.takes_reference(parameter)
    }

    /// Whether a parameter stands for its argument itself, never for a copy.
    pub(super) fn takes_reference(&self, parameter: &Local) -> bool {
        let variable = &parameter.variable;
        let is_lent = variable.modifiers.has(Modifiers::OUT)
            || variable.attribute(AttributeKind::ExtReference).is_some();
        parameter.by_reference && is_lent
            || variable.modifiers.has(MESH_MEMORY.with(Modifiers::GROUPSHARED))
            || self.holds_ray_query(variable.ty)
    }

    /// False if no function is waiting. Errors are reported and left for the caller to find.
    pub(super) fn lower_next_function(&mut self) -> bool {
        let Some(&(id, lowered)) = self.functions.reached.get(self.functions.finished) else {
            return false;
        };
        self.functions.finished += 1;
        let function = &self.cx.program.functions[id.index()];
        self.frame.function = Some(function);
        self.frame.locals.resize(function.locals.len(), None);
        (self.b.span, self.b.flags) = (function.result.span, ir::Flags::default());
        self.function_body(function).ok();
        self.b.module.functions[lowered.index()].body = self.b.finish();
        self.frame = Frame::default();
        true
    }

    pub(super) fn parameter_types(&mut self, function: &Function) -> Vec<ir::TypeId> {
        let mut types = Vec::with_capacity(function.parameter_count + 1);
        if let Some(owner) = function.owner {
            let owner = self.ty(owner);
            types.push(self.b.pointer_type(owner));
        }
        for parameter in function.parameters() {
            let ty = self.ty(parameter.variable.ty);
            types.push(if self.takes_pointer(parameter) { self.b.pointer_type(ty) } else { ty });
        }
        types
    }

    fn function_body(&mut self, function: &Function) -> Result<()> {
        let types = self.parameter_types(function);
        let values = self.b.start(&types);
        let (this, values) = values.split_at(function.owner.is_some().into());
        self.frame.this = this.first().copied();
        for (position, (parameter, &value)) in function.parameters().iter().zip(values).enumerate()
        {
            self.frame.locals[position] = Some(if self.takes_pointer(parameter) {
                self.note_local(LocalId::new(position), value);
                Binding::Borrowed(value)
            } else if self.needs_variable(parameter) {
                let variable = self.variable_for(parameter);
                self.note_local(LocalId::new(position), variable);
                self.b.store(variable, value);
                Binding::Variable(variable)
            } else {
                self.note_local(LocalId::new(position), value);
                Binding::Value(value)
            });
        }
        self.request_all(function.result.attributes())?;
        let body = function.body.as_ref().ok_or_else(|| self.fail("this function has no body"))?;
        self.statements(body)?;
        if self.b.is_terminated() { Ok(()) } else { self.return_statement(None) }
    }

    pub(super) fn local(&mut self, id: LocalId) -> Place {
        let variable = &self.frame.declaration(id).variable;
        let (kind, precise) = match self.frame.locals[id.index()] {
            Some(Binding::Value(value)) => (PlaceKind::Value(value), false),
            Some(Binding::Variable(pointer)) => (PlaceKind::Pointer(pointer), false),
            Some(Binding::Borrowed(pointer)) => {
                (PlaceKind::Pointer(pointer), variable.modifiers.has(Modifiers::PRECISE))
            }
            // It is named in its own initializer.
            None => {
                let ty = self.ty(variable.ty);
                (PlaceKind::Pointer(self.b.variable(ty)), false)
            }
        };
        Place { kind, ty: variable.ty, precise }
    }

    pub(super) fn declare_local(&mut self, id: LocalId, initializer: Option<&Expr>) -> Result<()> {
        let local = self.frame.declaration(id);
        if let Some(initializer) = initializer
            && self.frame.locals[id.index()].is_none()
            && !self.needs_variable(local)
        {
            let value = self.value_for(&local.variable, initializer)?;
            let value = self.decorated(value, local.variable.attributes())?;
            self.note_local(id, value);
            self.frame.locals[id.index()] = Some(Binding::Value(value));
            return Ok(());
        }
        let variable = self.allocate_local(id)?;
        if let Some(initializer) = initializer {
            let value = self.value_for(&local.variable, initializer)?;
            self.b.store(variable, value);
        }
        Ok(())
    }

    /// The variable of a local, which is made here unless it has one.
    pub(super) fn allocate_local(&mut self, id: LocalId) -> Result<Value> {
        if let Some(Binding::Variable(pointer)) = self.frame.locals[id.index()] {
            return Ok(pointer);
        }
        let local = self.frame.declaration(id);
        let class =
            local.variable.attribute(AttributeKind::ExtStorageClass).and_then(|it| it.int(0));
        let pointer = if class.is_some_and(|class| class != spirv::StorageClass::Function as u32) {
            self.module_variable(&local.variable, "", AddressSpace::Private)?
        } else {
            self.request_all(local.variable.attributes())?;
            self.variable_for(local)
        };
        self.note_local(id, pointer);
        self.frame.locals[id.index()] = Some(Binding::Variable(pointer));
        Ok(pointer)
    }

    fn variable_for(&mut self, local: &Local) -> Value {
        let (variable, outer) = (&local.variable, (self.b.span, self.b.flags));
        let ty = self.ty(variable.ty);
        self.b.span = variable.span;
        self.b.flags.precise = variable.modifiers.has(Modifiers::PRECISE);
        self.b.flags.relaxed = self.is_relaxed(self.types().innermost(variable.ty));
        let pointer = self.b.variable(ty);
        (self.b.span, self.b.flags) = outer;
        pointer
    }

    fn needs_variable(&self, local: &Local) -> bool {
        local.mutated
            || local.by_reference
            || self.holds_ray_query(local.variable.ty)
            || local.variable.modifiers.has(Modifiers::PRECISE)
            || local.variable.attribute(AttributeKind::ExtStorageClass).is_some()
    }
}
