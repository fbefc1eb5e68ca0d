//! Calls: what is called, on which object, and with which arguments.
//!
//! Invariant: as in DXC, an intrinsic that takes the arguments wins over a free function of its name.

use super::overload::{Call, Overload};
use super::scope::{Entity, ScopeId, Wanted};
use super::tree::{AttributeKind, Expr, ExprKind, FunctionId, Ident, LocalId, Modifiers};
use super::types::{Type, TypeId};
use super::{Checker, TemplateValue, builtins};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Path, Segment};

impl Checker<'_, '_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Expr> {
        match &callee.kind {
            ast::ExprKind::Name(name) => {
                let segment = Segment::plain(Ident { name: *name, span: callee.span });
                self.call_name(None, &segment, arguments, span)
            }
            ast::ExprKind::Path(path) => {
                let scope = self.qualifying_scope(path.global, &path.qualifiers)?;
                self.call_name(scope, &path.last, arguments, span)
            }
            ast::ExprKind::Member(parts) => {
                let (object, member) = &**parts;
                let (object, arguments) = (self.expr(object), self.exprs(arguments));
                if let (Ok(object), Err(_)) = (&object, &arguments) {
                    self.record_object(member.last.ident, object.ty);
                }
                self.call_member(object?, member, arguments?, span)
            }
            _ => {
                let (callee, arguments) = (self.expr(callee), self.exprs(arguments));
                self.call_value(callee?, arguments?, span)
            }
        }
    }

    fn call_name(
        &mut self,
        scope: Option<ScopeId>,
        name: &Segment,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Result<Expr> {
        let arguments = self.exprs(arguments);
        let is_found_by_arguments = scope.is_none()
            && matches!(&arguments, Ok(arguments) if self.has_associated_overloads(name.ident, arguments));
        let entity = match is_found_by_arguments {
            true => self.find(name.ident, Wanted::Any),
            false => Some(self.resolve(scope, name.ident, Wanted::Any)?),
        };
        let arguments = arguments?;
        match entity {
            Some(entity) if entity.is_type() => {
                let ty = self.apply_type(entity, name)?.ty;
                self.construct(ty, arguments, span)
            }
            Some(Entity::Builtin(builtins::Name::Function(intrinsic)))
                if !is_found_by_arguments =>
            {
                let given = self.template_arguments(name)?;
                self.intrinsic_call(intrinsic, &given, arguments, span)
            }
            None | Some(Entity::Functions(_) | Entity::Builtin(builtins::Name::Function(_))) => {
                self.call_function(scope, name, arguments, span)
            }
            Some(entity) => {
                let value = self.segment_value(entity, name, name.ident.span)?;
                let is_hidden =
                    scope.is_none() && self.find(name.ident, Wanted::Function).is_some();
                if is_hidden && self.program.types.as_struct(value.ty).is_none() {
                    return self.call_function(scope, name, arguments, span);
                }
                self.call_value(value, arguments, span)
            }
        }
    }

    fn call_function(
        &mut self,
        scope: Option<ScopeId>,
        name: &Segment,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let given = self.template_arguments(name)?;
        let (candidates, are_members) = self.visible_overloads(scope, name.ident, &arguments)?;
        if !are_members
            && (scope.is_none() || scope == Some(ScopeId::GLOBAL))
            && let Some(Entity::Builtin(builtins::Name::Function(intrinsic))) =
                self.predeclared(name.ident.name)
            && (candidates.is_empty()
                || given.is_empty() && self.intrinsic_takes(intrinsic, &arguments, span))
        {
            return self.intrinsic_call(intrinsic, &given, arguments, span);
        }
        let object_is_const = self.body.this_is_const;
        let call = Call { name: name.ident, given: &given, arguments: &arguments, object_is_const };
        let function = self.choose_overload(&candidates, &call)?;
        let object = match self.program.functions[function.index()]
            .owner
            .map(|ty| self.program.types.get(ty))
        {
            Some(Type::Struct(owner)) => Some(self.implicit_object(owner, name.ident)?),
            _ => None,
        };
        self.make_call(function, object, arguments, span)
    }

    fn intrinsic_call(
        &mut self,
        name: builtins::FunctionName,
        given: &[TemplateValue],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        if !self.long_vectors.is_empty()
            && given.is_empty()
            && arguments.iter().any(|it| self.as_long(it.ty).is_some())
        {
            return self.long_intrinsic(name, arguments, span);
        }
        let mut call = self.call_intrinsic(name, given, with_exact_types(arguments), span)?;
        call.ty = call.ty.as_computed();
        Ok(call)
    }

    fn call_member(
        &mut self,
        object: Expr,
        member: &Path,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let (object, name) = (self.open_buffer(object), member.last.ident);
        self.record_object(name, object.ty);
        let given = self.template_arguments(&member.last)?;
        match self.program.types.get(object.ty) {
            Type::Object(_) => {
                self.call_method(object, name, &given, with_exact_types(arguments), span)
            }
            Type::Struct(id) => match self.struct_member(id, member)? {
                Entity::Functions(methods) => {
                    let candidates = self.overload_list(methods, name.span)?;
                    self.call_on(object, &candidates, (name, &given), arguments, span)
                }
                entity => {
                    let callee = self.member_value(object, entity, member, name.span)?;
                    self.call_value(callee, arguments, span)
                }
            },
            _ => Err(self.report(self.no_member(object.ty, name))),
        }
    }

    fn call_on(
        &mut self,
        object: Expr,
        methods: &[Overload],
        (name, given): (Ident, &[TemplateValue]),
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let object_is_const = methods.len() > 1 && !self.is_writable(&object);
        let function = self.choose_overload(
            methods,
            &Call { name, given, arguments: &arguments, object_is_const },
        )?;
        if self.program.functions[function.index()].owner.is_some() {
            return self.make_call(function, Some(object), arguments, span);
        }
        let call = self.make_call(function, None, arguments, span)?;
        Ok(self.after_evaluating(object, call))
    }

    fn call_value(&mut self, callee: Expr, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        if self.program.types.as_struct(callee.ty).is_none() {
            let text = format!("expected a function, found a `{}`", self.type_name(callee.ty));
            return Err(self.error(callee.span, text));
        }
        arguments.insert(0, callee);
        self.overloaded_operator("()", arguments, span)
    }

    /// Calls `operator spelling`, as a method of the first operand or as a free function.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        mut operands: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        // Whether the name has a symbol must not matter: another source of a batch may have spelt it.
        if let Type::Struct(id) = self.program.types.get(operands[0].ty) {
            self.instantiate_members(id, span)?;
        }
        if let Some(name) = self.symbols.find(&format!("operator{spelling}")) {
            let name = Ident { name, span };
            if let Type::Struct(id) = self.program.types.get(operands[0].ty) {
                match self.scopes.member(self.records[id.index()].scope, name, Wanted::Function) {
                    Some(Entity::Functions(methods)) => {
                        let (methods, object) =
                            (self.overload_list(methods, span)?, operands.remove(0));
                        return self.call_on(object, &methods, (name, &[]), operands, span);
                    }
                    Some(_) => return Err(self.depends_on_error(span)),
                    None => {}
                }
            }
            let candidates = self.free_operators(name, &operands)?;
            if !candidates.is_empty() {
                let call = Call { name, given: &[], arguments: &operands, object_is_const: false };
                let function = self.choose_overload(&candidates, &call)?;
                return self.make_call(function, None, operands, span);
            }
        }
        let shown = if matches!(spelling, "()" | "[]") { 1 } else { operands.len() };
        let types: Vec<_> = operands[..shown].iter().map(|operand| operand.ty).collect();
        Err(self.cannot_apply(spelling, &types, span))
    }

    fn free_operators(&mut self, name: Ident, operands: &[Expr]) -> Result<Vec<Overload>> {
        let namespace = self.nearest_namespace();
        Ok(self.within(namespace, |c| c.visible_overloads(None, name, operands))?.0)
    }

    fn make_call(
        &mut self,
        function: FunctionId,
        object: Option<Expr>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        self.record_call(function, span)?;
        let count = self.program.functions[function.index()].parameter_count;
        let (mut passed, mut failure) = (Vec::with_capacity(count + 1), None);
        let (given, mut copies) = (arguments.len(), Vec::new());
        if let Some(object) = object {
            passed.push(self.method_object(function, object, &mut copies)?);
        }
        for (position, argument) in arguments.into_iter().enumerate() {
            match self.argument(function, position, argument, &mut copies) {
                Ok(argument) => passed.push(argument),
                Err(reported) => failure = Some(reported),
            }
        }
        if let Some(reported) = failure {
            return Err(reported);
        }
        for position in given..count {
            passed.push(self.default_argument(function, position, span)?);
        }
        let ty = self.program.functions[function.index()].result.ty;
        let mut call = Expr::new(ExprKind::Call(function, passed), ty, span);
        while let Some(copy) = copies.pop() {
            call = Expr::new(ExprKind::Comma(Box::new([copy, call])), ty, span);
        }
        Ok(call)
    }

    /// Any method may be called on a read-only object. One that writes to it gets a copy.
    fn method_object(
        &mut self,
        method: FunctionId,
        object: Expr,
        copies: &mut Vec<Expr>,
    ) -> Result<Expr> {
        let owner = self.program.functions[method.index()].owner.unwrap_or(object.ty);
        let object = self.base_part(object, owner);
        if !self.signatures[method.index()].may_write_object {
            return Ok(object);
        } else if self.is_writable(&object) {
            return self.require_writable(&object).map(|()| object);
        }
        if self.body.function.is_none() || self.body.unevaluated > 0 {
            let span = object.span;
            return Ok(Expr::new(ExprKind::Build(vec![object]), owner, span));
        }
        self.copied(object, copies)
    }

    /// A new variable, which an assignment in `copies` gives the value.
    pub(super) fn copied(&mut self, value: Expr, copies: &mut Vec<Expr>) -> Result<Expr> {
        let (ty, span) = (value.ty, value.span);
        let copy = self.temporary(ty, span)?;
        self.require_writable(&copy)?;
        copies.push(Expr::new(ExprKind::Assign(Box::new([copy.clone(), value])), ty, span));
        Ok(copy)
    }

    /// `copies` gets the assignments that must come before the call.
    fn argument(
        &mut self,
        function: FunctionId,
        position: usize,
        mut argument: Expr,
        copies: &mut Vec<Expr>,
    ) -> Result<Expr> {
        let parameter = &self.program.functions[function.index()].locals[position].variable;
        let (ty, modifiers) = (parameter.ty, parameter.modifiers);
        let is_stand_in = self.stands_for_variable(&argument);
        if parameter.notes.is_some()
            && parameter.attribute(AttributeKind::ExtReference).is_some()
            && !is_stand_in
        {
            return self.reference_argument(argument, ty);
        }
        if !modifiers.has(Modifiers::OUT) || is_stand_in {
            return self.convert(argument, ty);
        }
        if modifiers.has(Modifiers::IN)
            && self.program.types.summary(ty).has_objects
            && !self.is_writable(&argument)
        {
            // A resource is a reference already, so `inout` takes one that the host binds.
            let value = self.convert(argument, ty)?;
            argument = self.copied(value, copies)?;
        }
        let argument = self.output_argument(argument, ty, modifiers.has(Modifiers::IN))?;
        if let (ExprKind::Local(local), Some(caller)) =
            (&self.root_place(&argument).kind, self.body.function)
            && local.index() < self.program.functions[caller.index()].parameter_count
        {
            self.work.forwarded.push([(function, LocalId::new(position)), (caller, *local)]);
        }
        Ok(argument)
    }

    /// The argument of a `vk::ext_reference` parameter, which is passed as its pointer.
    fn reference_argument(&mut self, argument: Expr, ty: TypeId) -> Result<Expr> {
        let root = self.root_place(&argument);
        let is_stored = matches!(
            root.kind,
            ExprKind::Local(_)
                | ExprKind::Global(_)
                | ExprKind::This
                | ExprKind::Index(_)
                | ExprKind::Contents(_)
        );
        if !is_stored || argument.ty != ty {
            let text = format!(
                "a `vk::ext_reference` parameter needs a variable of the type `{}`",
                self.type_name(ty)
            );
            return Err(self.error(argument.span, text));
        }
        if self.is_writable(&argument) {
            self.require_reference(&argument)?;
        }
        Ok(argument)
    }

    fn default_argument(
        &mut self,
        function: FunctionId,
        position: usize,
        call: Span,
    ) -> Result<Expr> {
        let ty = self.program.functions[function.index()].locals[position].variable.ty;
        let Some(&Some((default, scope))) =
            self.signatures[function.index()].defaults.get(position)
        else {
            return Err(self.depends_on_error(call));
        };
        self.work.default_arguments += 1;
        if self.work.default_arguments > limits::DEFAULT_ARGUMENTS {
            let text = format!(
                "more than the limit of {} default arguments are used",
                limits::DEFAULT_ARGUMENTS
            );
            return Err(self.give_up(Diagnostic::error(call, text)));
        }
        self.within(scope, |c| c.initializer(ty, default))
    }
}

/// Built-ins take a minimum-precision type that is 16 bits wide as the plain 16-bit type.
fn with_exact_types(mut arguments: Vec<Expr>) -> Vec<Expr> {
    let mut at = 0;
    while at < arguments.len() {
        let ty = &mut arguments[at].ty;
        if let Some((scalar, _)) = ty.as_numeric() {
            *ty = ty.with_scalar(scalar.exact());
        }
        at += 1;
    }
    arguments
}
