//! Statics, `groupshared` variables, and resources that are assigned to.
//!
//! Invariant: before an entry point's code runs, each static that it reaches has its initial
//! value, or zero, and the initializers have run in the order of their declarations.

use super::place::Place;
use super::{Lowerer, Site};
use crate::diagnostic::Result;
use crate::ir::{self, Decoration, Op, Value};
use crate::ops::{AddressSpace, Unary};
use crate::sema::tree::{AttributeKind, Expr, ExprKind, Global, GlobalId, GlobalKind};
use crate::sema::tree::{Modifiers, Program, Variable};
use crate::sema::types::TypeId;
use crate::sort;
use crate::source::Span;

pub(super) struct Statics {
    /// What each global is in this entry point, once it is reached.
    places: Vec<Option<Place>>,
    /// The `Private` variables, in the order in which they were reached.
    reached: Vec<GlobalId>,
    /// How many of those have had their initializers lowered.
    finished: usize,
    /// A function for each initializer that is not constant.
    initializers: Vec<(GlobalId, ir::FunctionId)>,
    /// The variables that tell whether a local static has been initialized.
    flags: Vec<Value>,
    /// The function that sets them all, if the entry point calls it.
    setup: Option<ir::FunctionId>,
}

impl Statics {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            places: vec![None; program.globals.len()],
            reached: Vec::new(),
            finished: 0,
            initializers: Vec::new(),
            flags: Vec::new(),
            setup: None,
        }
    }
}

fn constant_initializer(global: &Global) -> Option<&Expr> {
    let is_constant = |expr: &&Expr| {
        matches!(expr.kind, ExprKind::Scalar(_) | ExprKind::Constant(_) | ExprKind::String(_))
    };
    global.initializer.as_ref().filter(is_constant)
}

impl Lowerer<'_> {
    pub(super) fn global(&mut self, id: GlobalId) -> Result<Place> {
        if let Some(place) = &self.statics.places[id.index()] {
            return Ok(place.clone());
        }
        let global = &self.cx.program.globals[id.index()];
        if self.layout.is_external(id) && !global.is_reassigned {
            return self.external(id, self.b.span);
        }
        let variable = &global.variable;
        let is_fixed = variable.modifiers.has(Modifiers::CONST) || variable.ty == TypeId::STRING;
        let place = match constant_initializer(global) {
            _ if global.kind == GlobalKind::Groupshared => {
                let pointer =
                    self.module_variable(variable, &global.prefix, AddressSpace::Workgroup)?;
                Place::pointer(pointer, variable.ty)
            }
            Some(constant) if is_fixed => Place::value(self.value(constant)?, variable.ty),
            _ if self.is_export && !is_fixed => {
                let name = self.cx.symbols.text(variable.name);
                return Err(self.fail(format!(
                    "an exported function cannot use `{name}`, a `static` that is not `const`"
                )));
            }
            _ => {
                let pointer =
                    self.module_variable(variable, &global.prefix, AddressSpace::Private)?;
                self.statics.reached.push(id);
                Place::pointer(pointer, variable.ty)
            }
        };
        self.statics.places[id.index()] = Some(place.clone());
        Ok(place)
    }

    /// A pointer to a new global, in `space` unless an attribute names another class.
    pub(super) fn module_variable(
        &mut self,
        variable: &Variable,
        prefix: &str,
        mut space: AddressSpace,
    ) -> Result<Value> {
        if let Some(attribute) = variable.attribute(AttributeKind::ExtStorageClass) {
            space = self.storage_class(attribute)?;
        }
        let name = format!("{prefix}{}", self.cx.symbols.text(variable.name));
        let mut global = ir::Global::new(name, self.ty(variable.ty), space, variable.span);
        global.precise = variable.modifiers.has(Modifiers::PRECISE);
        global.decorations = self.decorations(variable.attributes(), Site::of_space(space))?;
        if self.is_relaxed(self.types().innermost(variable.ty)) {
            global.decorations.push(Decoration::Relaxed);
        }
        let is_volatile = variable.modifiers.has(Modifiers::VOLATILE)
            || self.types().summary(variable.ty).has_volatile_fields;
        if is_volatile && space == AddressSpace::Workgroup {
            global.decorations.push(Decoration::Volatile);
        }
        let id = self.b.module.add_global(global);
        Ok(self.b.global(id))
    }

    /// Runs the initializer of a local static the first time that it is reached.
    pub(super) fn initialize_once(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.cx.program.globals[id.index()];
        let name = format!("{}.initialized", self.cx.symbols.text(global.variable.name));
        let flag = ir::Global::new(name, ir::TypeId::BOOL, AddressSpace::Private, self.b.span);
        let flag = self.b.module.add_global(flag);
        let flag = self.b.global(flag);
        self.statics.flags.push(flag);
        let is_done = self.b.load(flag);
        let is_due = self.b.unary(Unary::Not, is_done);
        self.when(is_due, &mut |this| {
            let done = this.b.bool(true);
            this.b.store(flag, done);
            this.initialize(id)
        })
    }

    fn initialize(&mut self, id: GlobalId) -> Result<()> {
        let global = &self.cx.program.globals[id.index()];
        let place = self.global(id)?;
        let value = match &global.initializer {
            _ if global.is_reassigned => {
                let bound = self.external(id, global.variable.span)?;
                self.read(&bound)?
            }
            Some(initializer) => self.value_for(&global.variable, initializer)?,
            None => self.zeroed(place.ty)?,
        };
        self.write(&place, value)
    }

    /// Gives the statics their initial values, at the start of an entry point.
    pub(super) fn call_static_initializers(&mut self) {
        let setup = self.statics.setup.unwrap_or_else(|| {
            self.reach_initializers_with_effects();
            self.reserve_function("statics".to_owned(), ir::TypeId::VOID, Span::NONE)
        });
        self.statics.setup = Some(setup);
        self.b.op(Op::Call(setup), ir::TypeId::VOID, &[]);
    }

    fn reach_initializers_with_effects(&mut self) {
        let program = self.cx.program;
        for (index, global) in program.globals.iter().enumerate() {
            if let (GlobalKind::Static, Some(initializer)) = (&global.kind, &global.initializer)
                && self.functions.writes.outside(program, initializer)
            {
                // An error is reported, and fails the module in the end.
                self.global(GlobalId::new(index)).ok();
            }
        }
    }

    /// False if no static is waiting. Errors are reported and left for the caller to find.
    pub(super) fn lower_next_initializer(&mut self) -> bool {
        let Some(&id) = self.statics.reached.get(self.statics.finished) else { return false };
        self.statics.finished += 1;
        let global = &self.cx.program.globals[id.index()];
        if global.kind == GlobalKind::Static
            && global.initializer.is_some()
            && constant_initializer(global).is_none()
        {
            let name = self.cx.symbols.text(global.variable.name).to_owned();
            let function = self.reserve_function(name, ir::TypeId::VOID, global.variable.span);
            self.define_procedure(function, &mut |this| this.initialize(id));
            self.statics.initializers.push((id, function));
        }
        true
    }

    /// Writes the function that sets the statics that were reached, and forgets them.
    pub(super) fn finish_statics(&mut self) {
        if let Some(setup) = self.statics.setup.take() {
            self.define_procedure(setup, &mut Self::set_statics);
        }
        let statics = &mut self.statics;
        for id in statics.reached.drain(..) {
            statics.places[id.index()] = None;
        }
        statics.finished = 0;
        statics.initializers.clear();
        statics.flags.clear();
    }

    fn set_statics(&mut self) -> Result<()> {
        for id in self.statics.reached.clone() {
            let global = &self.cx.program.globals[id.index()];
            let variable = &global.variable;
            self.b.span = variable.span;
            let is_plain = !self.holds_ray_query(variable.ty);
            let is_known = global.is_reassigned || constant_initializer(global).is_some();
            if is_known || global.initializer.is_none() && is_plain {
                self.initialize(id)?;
            } else if is_plain && !self.types().summary(variable.ty).has_arrays {
                // An earlier initializer may read it through a function.
                let (place, zero) = (self.global(id)?, self.zeroed(variable.ty)?);
                self.write(&place, zero)?;
            }
        }
        let not_yet = self.b.bool(false);
        for &flag in &self.statics.flags {
            self.b.store(flag, not_yet);
        }
        sort::by_number(&mut self.statics.initializers, &|(id, _)| id.index() as u64);
        for &(id, function) in &self.statics.initializers {
            self.b.span = self.cx.program.globals[id.index()].variable.span;
            self.b.op(Op::Call(function), ir::TypeId::VOID, &[]);
        }
        Ok(())
    }

    /// Gives a reserved function without parameters or result the body that `fill` makes.
    fn define_procedure(
        &mut self,
        id: ir::FunctionId,
        fill: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) {
        self.b.start(&[]);
        (self.b.span, self.b.flags) =
            (self.b.module.functions[id.index()].span, Default::default());
        // An error is reported, and fails the module in the end.
        fill(self).ok();
        self.b.terminate(Op::Return, &[]);
        self.b.module.functions[id.index()].body = self.b.finish();
    }
}
