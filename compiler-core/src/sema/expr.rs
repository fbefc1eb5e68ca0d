//! Expressions: the dispatch, names and casts.
//!
//! Invariant: an expression either comes back whole and typed, or its error has been reported.

use super::scope::{Entity, Wanted};
use super::tree::{Expr, ExprKind, FunctionId, GlobalId, GlobalKind, Ident, LocalId, Modifiers};
use super::types::{Scalar, Type, TypeId};
use super::{Checker, Qualified, builtins};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Path, Segment};

impl Checker<'_, '_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        // Default arguments and templates stack one expression on another.
        if self.depth >= 2 * limits::expression_depth() {
            let limit = limits::expression_depth();
            let text = format!("expressions nest deeper than the limit of {limit} levels");
            return Err(self.error(expr.span, text));
        }
        self.depth += 1;
        let checked = self.dispatch(expr);
        self.depth -= 1;
        checked
    }

    fn dispatch(&mut self, expr: &ast::Expr) -> Result<Expr> {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Name(name) => self.name(Ident { name: *name, span }),
            Syntax::Member(parts) => self.member(&parts.0, &parts.1, span),
            Syntax::Binary(op, operands) => self.binary(*op, operands, span),
            Syntax::Call(parts) => self.call(&parts[0], &parts[1..], span),
            Syntax::Int(literal) => Ok(self.int_literal(*literal, span)),
            Syntax::Float(value, suffix) => Ok(self.float_literal(*value, *suffix, span)),
            Syntax::Assign(op, operands) => self.assignment(*op, operands, span),
            Syntax::Index(operands) => self.index(operands, span),
            Syntax::Unary(op, operand) => self.unary(*op, operand, span),
            Syntax::Conditional(operands) => self.conditional(operands, span),
            Syntax::Cast(ty, operand) => self.cast_expression(ty, operand, span),
            Syntax::Path(path) => self.path_value(path, span),
            Syntax::Comma(operands) => self.comma(operands, span),
            _ => self.rare_expression(expr),
        }
    }

    fn rare_expression(&mut self, expr: &ast::Expr) -> Result<Expr> {
        use ast::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            Syntax::Bool(value) => Ok(Expr::constant(TypeId::BOOL, &[u64::from(*value)], span)),
            Syntax::Char(code) => Ok(Expr::constant(TypeId::INT, &[u64::from(*code)], span)),
            Syntax::String(text) => {
                Ok(Expr::new(ExprKind::String(self.symbols.intern(text)), TypeId::STRING, span))
            }
            Syntax::This => self.this(span),
            Syntax::SizeOfType(name) => {
                let ty = self.type_id(name)?.ty;
                self.size_of(ty, span)
            }
            Syntax::SizeOfExpr(operand) if self.expr_is_bare_literal(operand) => {
                Err(self.error(span, "before HLSL 202x a literal without a suffix has no size"))
            }
            Syntax::SizeOfExpr(operand) => {
                let ty = self.type_of(operand)?;
                self.size_of(ty, span)
            }
            Syntax::List(_) => {
                Err(self.error(span, "a list in braces can only initialize a variable"))
            }
            _ => Err(self.depends_on_error(span)),
        }
    }

    /// Checks both operands, so that each reports its errors.
    pub(super) fn pair(&mut self, operands: &[ast::Expr; 2]) -> Result<(Expr, Expr)> {
        match (self.expr(&operands[0]), self.expr(&operands[1])) {
            (Ok(left), Ok(right)) => Ok((left, right)),
            (Err(reported), _) | (_, Err(reported)) => Err(reported),
        }
    }

    /// Checks all of a list, so that each reports its errors.
    pub(super) fn exprs(&mut self, list: &[ast::Expr]) -> Result<Vec<Expr>> {
        let (mut checked, mut failure, mut at) = (Vec::with_capacity(list.len()), None, 0);
        while at < list.len() {
            match self.expr(&list[at]) {
                Ok(expr) => checked.push(expr),
                Err(reported) => failure = Some(reported),
            }
            at += 1;
        }
        match failure {
            Some(reported) => Err(reported),
            None => Ok(checked),
        }
    }

    fn unevaluated(&mut self, expr: &ast::Expr) -> Result<Expr> {
        self.body.unevaluated += 1;
        let checked = self.expr(expr);
        self.body.unevaluated -= 1;
        Ok(self.settle(checked?))
    }

    /// The type of an expression that is not evaluated, or the one that a path names.
    pub(super) fn type_of(&mut self, expr: &ast::Expr) -> Result<TypeId> {
        if let ast::ExprKind::Path(path) = &expr.kind
            && let entity = self.resolve_path(path, Wanted::Any)?
            && entity.is_type()
        {
            return Ok(self.apply_type(entity, &path.last)?.ty);
        }
        Ok(self.unevaluated(expr)?.ty)
    }

    /// What `decltype` gives.
    pub(super) fn declared_type_of(&mut self, expr: &ast::Expr) -> Result<Qualified> {
        let value = self.unevaluated(expr)?;
        let is_name = matches!(expr.kind, ast::ExprKind::Name(_) | ast::ExprKind::Path(_));
        let is_element = match &value.kind {
            ExprKind::Index(operands) => self.is_aggregate(operands[0].ty),
            ExprKind::Swizzle(_, swizzle) => swizzle.count == 1 && self.is_writable(&value),
            _ => false,
        };
        let modifiers = match value.kind {
            ExprKind::Global(id)
                if self.program.globals[id.index()].kind == GlobalKind::External =>
            {
                Modifiers::NONE
            }
            ExprKind::Local(_) | ExprKind::Global(_) if !self.is_writable(&value) => {
                Modifiers::CONST
            }
            ExprKind::Scalar(_) | ExprKind::Constant(_) if is_name && self.names_variable(expr) => {
                Modifiers::CONST
            }
            _ if is_element && self.is_writable(&value) => Modifiers::REFERENCE,
            _ if is_element => Modifiers::REFERENCE.with(Modifiers::CONST),
            _ => Modifiers::NONE,
        };
        Ok(Qualified { modifiers, ..Qualified::plain(value.ty) })
    }

    fn names_variable(&mut self, expr: &ast::Expr) -> bool {
        let entity = match &expr.kind {
            ast::ExprKind::Name(name) => {
                self.find(Ident { name: *name, span: expr.span }, Wanted::Any)
            }
            ast::ExprKind::Path(path) => self.resolve_path(path, Wanted::Any).ok(),
            _ => None,
        };
        matches!(entity, Some(Entity::Global(_) | Entity::Local(..)))
    }

    fn expr_is_bare_literal(&mut self, expr: &ast::Expr) -> bool {
        matches!(expr.kind, ast::ExprKind::Int(_) | ast::ExprKind::Float(..))
            && matches!(self.expr(expr).map(|value| value.ty.as_numeric()), Ok(Some((scalar, _))) if scalar.is_literal())
    }

    fn size_of(&mut self, ty: TypeId, span: Span) -> Result<Expr> {
        self.require_storable(ty, "the operand of `sizeof`", span)?;
        let summary = self.program.types.summary(ty);
        match u32::try_from(summary.size) {
            Ok(size) if summary.alignment > 0 || !summary.has_objects => {
                Ok(Expr::constant(TypeId::UINT, &[size.into()], span))
            }
            _ => Err(self.error(span, format!("`{}` has no size in bytes", self.type_name(ty)))),
        }
    }

    fn name(&mut self, ident: Ident) -> Result<Expr> {
        let entity = self.resolve(None, ident, Wanted::Any)?;
        self.entity_value(entity, ident)
    }

    pub(super) fn path_value(&mut self, path: &Path, span: Span) -> Result<Expr> {
        let entity = self.resolve_path(path, Wanted::Any)?;
        self.segment_value(entity, &path.last, span)
    }

    /// The value that a name stands for with the template arguments after it.
    pub(super) fn segment_value(
        &mut self,
        mut entity: Entity,
        segment: &Segment,
        span: Span,
    ) -> Result<Expr> {
        if let Entity::VariableTemplate(id) = entity {
            let arguments = self.template_arguments(segment)?;
            entity = Entity::Global(self.template_variable(id, arguments, span)?);
        } else if segment.arguments.is_some()
            && !entity.is_type()
            && !matches!(entity, Entity::Functions(_))
        {
            let text = format!("`{}` is not a template", self.symbols.text(segment.ident.name));
            return Err(self.error(span, text));
        }
        self.entity_value(entity, Ident { span, ..segment.ident })
    }

    pub(super) fn entity_value(&mut self, entity: Entity, ident: Ident) -> Result<Expr> {
        let span = ident.span;
        let sort = match entity {
            Entity::Local(function, id) => return self.local_value(function, id, ident),
            Entity::Global(id) => return self.global_value(id, span),
            Entity::Constant(ty, bits) => return Ok(Expr::new(ExprKind::Scalar(bits), ty, span)),
            Entity::Field(id, at) => {
                // Where nothing is evaluated, a field needs no object. A method does.
                let object = match self.body.unevaluated {
                    0 => self.implicit_object(id, ident)?,
                    _ => Expr::new(ExprKind::This, self.records[id.index()].ty, span),
                };
                return Ok(self.field(object, id, at, span));
            }
            Entity::Builtin(builtins::Name::Value(name)) => return self.builtin_value(name, span),
            Entity::Error => return Err(self.depends_on_error(span)),
            Entity::Functions(_) | Entity::Builtin(builtins::Name::Function(_)) => "function",
            Entity::Namespace(_) => "namespace",
            Entity::VariableTemplate(_) => "template",
            _ => "type",
        };
        let text =
            format!("expected a value, found the {sort} `{}`", self.symbols.text(ident.name));
        Err(self.error(span, text))
    }

    fn local_value(&mut self, function: FunctionId, id: LocalId, ident: Ident) -> Result<Expr> {
        if !matches!(self.body.function, Some(current) if current.0 == function.0) {
            let name = self.symbols.text(ident.name);
            let text = format!("cannot use `{name}`, a variable of the function around this one");
            return Err(self.error(ident.span, text));
        }
        if let Some((initialized, is_used)) = &mut self.body.initializing {
            *is_used |= initialized.0 == id.0;
        }
        let ty = self.body.locals[id.index()].variable.ty;
        match &self.body.constants[id.index()] {
            Some(value) if !self.is_aggregate(ty) => {
                Ok(Expr::new(value.kind.clone(), ty, ident.span))
            }
            _ => Ok(Expr::new(ExprKind::Local(id), ty, ident.span)),
        }
    }

    fn global_value(&mut self, id: GlobalId, span: Span) -> Result<Expr> {
        let ty = self.program.globals[id.index()].variable.ty;
        self.instantiate_type(ty, span)?;
        match self.global_constant(id) {
            Some(value) if !self.is_aggregate(ty) => Ok(Expr::new(value.kind.clone(), ty, span)),
            _ => Ok(Expr::new(ExprKind::Global(id), ty, span)),
        }
    }

    /// The value of a global that never changes and is known now.
    pub(super) fn global_constant(&self, id: GlobalId) -> Option<&Expr> {
        let global = &self.program.globals[id.index()];
        let value = global.initializer.as_ref()?;
        let is_fixed = matches!(global.kind, GlobalKind::Static | GlobalKind::LocalStatic)
            && global.variable.modifiers.has(Modifiers::CONST);
        (is_fixed && (value.scalars().is_some() || matches!(value.kind, ExprKind::String(_))))
            .then_some(value)
    }

    pub(super) fn this(&mut self, span: Span) -> Result<Expr> {
        match self.body.owner {
            Some(ty) => Ok(Expr::new(ExprKind::This, ty, span)),
            None => Err(self.error(span, "`this` exists only in a method that is not static")),
        }
    }

    /// The object that a member of the struct `owner` belongs to when it is named alone.
    pub(super) fn implicit_object(
        &mut self,
        owner: super::types::StructId,
        member: Ident,
    ) -> Result<Expr> {
        let owner = self.program.types.intern(Type::Struct(owner));
        match self.body.owner {
            Some(ty) if self.base_depth(ty, owner).is_some() => self.this(member.span),
            _ => {
                let (name, owner) = (self.symbols.text(member.name), self.type_name(owner));
                let error = Diagnostic::error(
                    member.span,
                    format!("`{name}` needs an object of the type `{owner}`"),
                );
                Err(self.report(error))
            }
        }
    }

    fn comma(&mut self, operands: &[ast::Expr; 2], span: Span) -> Result<Expr> {
        let (first, last) = self.pair(operands)?;
        if first.scalars().is_some() {
            return Ok(last);
        }
        let ty = last.ty;
        Ok(Expr::new(ExprKind::Comma(Box::new([self.settle(first), last])), ty, span))
    }

    fn cast_expression(
        &mut self,
        name: &ast::TypeName,
        operand: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        let (to, operand) = (self.type_id(name), self.expr(operand));
        let (to, operand) = (to?.ty, Expr { span, ..operand? });
        if to == TypeId::VOID {
            let nothing = Expr::constant(TypeId::scalar(Scalar::Bool), &[0], span);
            let operands = Box::new([self.settle(operand), nothing]);
            return Ok(Expr::new(ExprKind::Comma(operands), TypeId::VOID, span));
        }
        self.require_storable(to, "a cast", span)?;
        self.cast(operand, to)
    }
}
