//! What may be written.
//!
//! Invariant: every write passes through here, so a local that is not `mutated` keeps its value.

use super::Checker;
use super::tree::{AttributeKind, Expr, ExprKind, GlobalKind, Modifiers, Update, Variable};
use super::types::{Access, ObjectKind, TypeId};
use crate::diagnostic::{Diagnostic, Extension, Result};

/// Why an expression cannot be written.
enum ReadOnly<'v> {
    Value,
    Constant,
    RepeatedComponent,
    Const(&'v Variable),
    Uniform(&'v Variable),
    Resource(TypeId),
    ConstMethod,
}

impl Checker<'_, '_> {
    /// The expression whose storage `place` is a part of, if that is not a resource's.
    fn enclosing_place<'e>(&self, place: &'e Expr) -> Option<&'e Expr> {
        match &place.kind {
            ExprKind::Field(base, _)
            | ExprKind::BitField(base, ..)
            | ExprKind::Swizzle(base, _) => Some(base),
            ExprKind::Index(operands) => match self.program.types.as_object(operands[0].ty) {
                Some(object) if object.kind.is_resource() => None,
                _ => Some(&operands[0]),
            },
            ExprKind::Assign(operands)
            | ExprKind::Update(Update { yields_old: false, .. }, operands) => Some(&operands[0]),
            ExprKind::Convert(operand) if self.is_view(operand.ty, place.ty) => Some(operand),
            _ => None,
        }
    }

    /// Whether a cast only regroups scalars, so that writing its result can write its operand.
    fn is_view(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        let (from_summary, to_summary) = (types.summary(from), types.summary(to));
        match (types.arithmetic(from), types.arithmetic(to)) {
            (Some(from), Some(to)) => from.0 == to.0 && to_summary.leaves <= from_summary.leaves,
            _ => {
                to_summary.leaves == from_summary.leaves
                    && !from_summary.has_objects
                    && !to_summary.has_objects
            }
        }
    }

    pub(super) fn root_place<'e>(&self, mut place: &'e Expr) -> &'e Expr {
        while let Some(base) = self.enclosing_place(place) {
            place = base;
        }
        place
    }

    fn why_read_only(&self, mut place: &Expr) -> Option<ReadOnly<'_>> {
        while let Some(base) = self.enclosing_place(place) {
            if let ExprKind::Swizzle(_, swizzle) = &place.kind {
                let named = swizzle.as_slice().iter().fold(0u32, |set, &at| set | 1 << at);
                if named.count_ones() != u32::from(swizzle.count) {
                    return Some(ReadOnly::RepeatedComponent);
                }
            }
            place = base;
        }
        self.why_root_is_read_only(place)
    }

    fn why_root_is_read_only(&self, root: &Expr) -> Option<ReadOnly<'_>> {
        let variable = match &root.kind {
            ExprKind::Local(id) => &self.body.locals[id.index()].variable,
            ExprKind::Global(id) => {
                let global = &self.program.globals[id.index()];
                if matches!(global.kind, GlobalKind::External | GlobalKind::Member(_))
                    && global.variable.attribute(AttributeKind::ExtStorageClass).is_none()
                {
                    return Some(ReadOnly::Uniform(&global.variable));
                }
                &global.variable
            }
            ExprKind::This => return self.body.this_is_const.then_some(ReadOnly::ConstMethod),
            ExprKind::Index(operands) => return self.why_resource_is_read_only(operands[0].ty),
            ExprKind::Contents(object) => return self.why_resource_is_read_only(object.ty),
            ExprKind::Scalar(_) | ExprKind::Constant(_) => return Some(ReadOnly::Constant),
            _ => return Some(ReadOnly::Value),
        };
        variable.modifiers.has(Modifiers::CONST).then_some(ReadOnly::Const(variable))
    }

    fn why_resource_is_read_only(&self, ty: TypeId) -> Option<ReadOnly<'_>> {
        let access = match self.program.types.as_object(ty)?.kind {
            ObjectKind::Texture(texture) => texture.access,
            ObjectKind::StructuredBuffer(access) => access,
            ObjectKind::BufferPointer => Access::ReadWrite,
            _ => Access::Read,
        };
        (access == Access::Read).then_some(ReadOnly::Resource(ty))
    }

    pub(super) fn is_writable(&self, place: &Expr) -> bool {
        self.why_read_only(place).is_none()
    }

    /// Whether it is a value that is never evaluated, as `declval<T>()` is, and so suits an `inout`.
    pub(super) fn stands_for_variable(&self, argument: &Expr) -> bool {
        self.body.unevaluated > 0 && matches!(self.why_read_only(argument), Some(ReadOnly::Value))
    }

    /// Checks that `place` can be written, and records that it is.
    pub(crate) fn require_writable(&mut self, place: &Expr) -> Result<()> {
        if let Some(reason) = self.why_read_only(place) {
            let error = self.read_only_error(place, reason);
            return Err(self.report(error));
        }
        match self.root_place(place).kind {
            ExprKind::Local(id) => self.body.locals[id.index()].mutated = true,
            ExprKind::This => self.body.writes_this = true,
            _ => {}
        }
        Ok(())
    }

    /// The same for the target of `=`, which may also be a resource that the host binds.
    pub(super) fn require_assignable(&mut self, place: &Expr) -> Result<()> {
        let is_resource =
            |ty| self.program.types.as_object(ty).is_some_and(|it| it.kind.is_resource());
        if let ExprKind::Global(id) = place.kind
            && is_resource(place.ty)
            && let global = &mut self.program.globals[id.index()]
            && global.kind == GlobalKind::External
            && !global.variable.modifiers.has(Modifiers::CONST)
        {
            global.is_reassigned = true;
            self.diagnostics.extension(place.span, Extension::AssignedResource);
            return Ok(());
        }
        self.require_writable(place)
    }

    fn read_only_error(&self, place: &Expr, reason: ReadOnly) -> Diagnostic {
        let error = |what: &str| Diagnostic::error(place.span, format!("cannot write to {what}"));
        let named = |variable: &Variable, what: &str| {
            error(&format!("`{}`, which is {what}", self.symbols.text(variable.name)))
                .label(variable.span, "declared here")
        };
        match reason {
            ReadOnly::Value => error("a value that is not stored in a variable"),
            ReadOnly::Constant => error("a constant"),
            ReadOnly::RepeatedComponent => error("a swizzle that names a component twice"),
            ReadOnly::Const(variable) => named(variable, "`const`"),
            ReadOnly::Uniform(variable) => named(variable, "set by the host")
                .help("a global that the shader changes is declared `static`"),
            ReadOnly::Resource(ty) => {
                error(&format!("a `{}`, which is read-only", self.type_name(ty)))
            }
            ReadOnly::ConstMethod => error("a field in a `const` method"),
        }
    }

    /// Checks that `place` can be written, and has a parameter at its root passed by reference.
    pub(crate) fn require_reference(&mut self, place: &Expr) -> Result<()> {
        self.require_writable(place)?;
        if let ExprKind::Local(id) = self.root_place(place).kind {
            self.body.locals[id.index()].by_reference = true;
        }
        Ok(())
    }

    /// Checks the argument of an `out` or `inout` parameter, which keeps its own type.
    pub(crate) fn output_argument(
        &mut self,
        argument: Expr,
        parameter: TypeId,
        is_also_input: bool,
    ) -> Result<Expr> {
        let argument = match self.base_depth(argument.ty, parameter) {
            Some(_) => self.base_part(argument, parameter),
            None => argument,
        };
        self.require_writable(&argument)?;
        let converts_in = !is_also_input || self.conversion_cost(argument.ty, parameter).is_some();
        let count = |ty: TypeId| ty.as_numeric().map(|(_, shape)| shape.count());
        let is_too_wide = count(argument.ty) > count(parameter);
        if !converts_in || is_too_wide || self.conversion_cost(parameter, argument.ty).is_none() {
            let (found, expected) = (self.type_name(argument.ty), self.type_name(parameter));
            let direction = if is_also_input { "inout" } else { "out" };
            let text = format!("cannot pass a `{found}` as an `{direction} {expected}`");
            return Err(self.error(argument.span, text));
        }
        Ok(argument)
    }
}
