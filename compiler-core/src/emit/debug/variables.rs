//! Global and local variables, and where their values are.
//!
//! Invariant: a local that stays in memory is declared once; any other gets a value after each write.

use super::types::Member;
use super::{DebugOp, flags};
use crate::emit::function::Slot;
use crate::emit::{Id, Writer};
use crate::hash::{HashMap, HashSet};
use crate::ir::{CallId, Inst, Value};
use crate::sema::tree::{Expr, FunctionId, Global, GlobalKind, Modifiers};
use crate::sema::types::Scalar;

#[derive(Default)]
pub(super) struct Variables {
    /// By function and position among its locals.
    locals: HashMap<(FunctionId, u32), Id>,
    in_memory: HashSet<(CallId, u32)>,
}

impl Writer<'_> {
    fn debug_local(&mut self, owner: FunctionId, position: u32) -> Id {
        if let Some(&known) = self.debug.variables.locals.get(&(owner, position)) {
            return known;
        }
        let function = &self.cx.program.functions[owner.index()];
        let variable = &function.locals[position as usize].variable;
        let (name, ty) =
            (self.string(self.cx.symbols.text(variable.name)), self.debug_type(variable.ty));
        let [source, line, column] = self.place_operands(variable.span);
        let (parent, flags) = (self.lexical_scope(owner, variable.span), self.u32(flags::LOCAL));
        let mut operands = vec![name, ty, source, line, column, parent, flags];
        if (position as usize) < function.parameter_count {
            operands.push(self.u32(position + 1));
        }
        let id = self.declare_debug(DebugOp::DebugLocalVariable, &operands);
        self.debug.variables.locals.insert((owner, position), id);
        id
    }

    /// Writes a `Note`: a value, and the path to it in the local at `position`.
    pub(in crate::emit) fn describe_value(
        &mut self,
        inst: &Inst,
        position: u32,
        arguments: &[Value],
    ) {
        let Some(owner) = self.callee(inst.flags.call) else { return };
        if self.debug.variables.in_memory.contains(&(inst.flags.call, position)) {
            return;
        }
        let value = match self.function.slot(arguments[0]) {
            Some(Slot::Plain(id) | Slot::Stored(id, ..)) => id,
            None if self.is_declarable(arguments[0]) => self.constant(arguments[0]),
            _ => return,
        };
        let expression = self.declare_once(DebugOp::DebugExpression, &[]);
        let mut operands = vec![self.debug_local(owner, position), value, expression];
        operands.extend(self.ids(&arguments[1..]));
        self.add_debug(DebugOp::DebugValue, &operands);
    }

    /// Whether a constant can be written without asking the device for one more feature.
    fn is_declarable(&self, constant: Value) -> bool {
        let ty = self.type_of(constant);
        let lanes = ty.lanes().or(self.module.types.part(ty, 0).lanes());
        lanes.is_some_and(|(scalar, _)| {
            scalar.size() == 4 || self.forms.is_declared(crate::ir::TypeId::scalar(scalar))
        })
    }

    /// Names the local that the `Variable` instruction `inst`, with the id `variable`, stands for.
    pub(in crate::emit) fn describe_variable(&mut self, inst: &Inst, variable: Id) {
        let Some(owner) = self.callee(inst.flags.call) else { return };
        let locals = &self.cx.program.functions[owner.index()].locals;
        let Some(position) = locals.iter().position(|local| local.variable.span == inst.span)
        else {
            return;
        };
        let declared = &locals[position].variable;
        // One member of a struct that was split has the struct's span.
        let is_struct = self.cx.program.types.as_struct(declared.ty).is_some();
        if is_struct != self.points_to_struct(inst) {
            return;
        }
        self.name(variable, self.cx.symbols.text(declared.name));
        self.debug.variables.in_memory.insert((inst.flags.call, position as u32));
        self.locate_at(Some(inst.flags.call));
        let expression = self.declare_once(DebugOp::DebugExpression, &[]);
        let operands = [self.debug_local(owner, position as u32), variable, expression];
        self.add_debug(DebugOp::DebugDeclare, &operands);
    }

    fn points_to_struct(&self, inst: &Inst) -> bool {
        use crate::ir::Type::{Pointer, Struct};
        let types = &self.module.types;
        matches!(types.get(self.result_type(inst)), Pointer(ty) if matches!(types.get(ty), Struct(_)))
    }

    /// Describes the statics, and each other global of the source that is in the module.
    pub(super) fn describe_globals(&mut self) {
        let mut variables = HashMap::default();
        for (global, id) in self.globals.declared() {
            variables.entry(self.module.globals[global.index()].span).or_insert(id);
        }
        for global in &self.cx.program.globals {
            if let Some(variable) = variables.remove(&global.variable.span) {
                self.describe_global(global, variable);
            } else if global.kind == GlobalKind::Static {
                let value = self.static_value(global);
                self.describe_global(global, value);
            }
        }
    }

    /// A static has no variable after optimization, so only a constant scalar has a value to show.
    fn static_value(&mut self, global: &Global) -> Id {
        let is_fixed = global.variable.modifiers.has(Modifiers::CONST);
        let bits = global.initializer.as_ref().and_then(Expr::scalars).filter(|_| is_fixed);
        match (self.cx.program.types.arithmetic(global.variable.ty), bits) {
            (Some((scalar, _)), Some(&[bits]))
                if scalar.stored().size() == 4 && scalar != Scalar::Bool =>
            {
                self.number(crate::ir::TypeId::scalar(scalar.stored()), bits)
            }
            _ => self.declare_once(DebugOp::DebugInfoNone, &[]),
        }
    }

    fn describe_global(&mut self, global: &Global, variable: Id) {
        let (program, symbols, declared) = (self.cx.program, self.cx.symbols, &global.variable);
        let name = format!("{}{}", global.prefix, symbols.text(declared.name));
        let ty = match &global.kind {
            GlobalKind::Block { members, .. } => {
                let variables = members.iter().map(|id| &program.globals[id.index()].variable);
                let members = variables.map(|it| Member {
                    name: symbols.text(it.name),
                    ty: it.ty,
                    span: it.span,
                });
                self.composite_type(&name, declared.span, &members.collect::<Vec<_>>()).0
            }
            _ => self.debug_type(declared.ty),
        };
        let [source, line, column] = self.place_operands(declared.span);
        let (name, parent, flags) =
            (self.string(&name), self.compilation_unit(), self.u32(flags::DEFINITION));
        let operands = [name, ty, source, line, column, parent, name, variable, flags];
        self.declare_debug(DebugOp::DebugGlobalVariable, &operands);
    }
}
