//! Initializer lists and constructors.
//!
//! Invariant: braces mean nothing. The operands are taken apart into scalars and objects, and
//! there must be exactly as many of those as the type holds.

use super::Checker;
use super::tree::{Expr, ExprKind};
use super::types::{ObjectKind, Shape, Type, TypeId};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_, '_> {
    /// The first value of a variable. Its type is `ty`, with a missing array length filled in.
    pub(super) fn initializer(&mut self, ty: TypeId, initializer: &ast::Expr) -> Result<Expr> {
        let ast::ExprKind::List(list) = &initializer.kind else {
            return self.single_initializer(ty, initializer);
        };
        let mut operands = Vec::with_capacity(list.len());
        self.flatten_list(list, &mut operands)?;
        self.build(ty, operands, initializer.span)
    }

    fn single_initializer(&mut self, ty: TypeId, initializer: &ast::Expr) -> Result<Expr> {
        if let ast::ExprKind::Comma(_) = initializer.kind {
            let text = "the comma operator gives only its last operand";
            let warning = Diagnostic::warning("comma-in-init", initializer.span, text);
            self.diagnostics.warn(warning.help("a constructor starts with the name of its type"));
        }
        let value = self.expr(initializer)?;
        if ty.as_numeric().is_some() {
            self.check_literal_conversion(&value, ty);
            return self.convert(value, ty);
        }
        match (self.program.types.get(ty), self.program.types.get(value.ty)) {
            (Type::Array(want, None), Type::Array(have, Some(_))) if want == have => Ok(value),
            (Type::Array(_, None), _) => {
                let text = "an array without a length needs an initializer that has one";
                Err(self.error(initializer.span, text))
            }
            _ => self.convert(value, ty),
        }
    }

    fn flatten_list(&mut self, list: &[ast::Expr], operands: &mut Vec<Expr>) -> Result<()> {
        let mut outcome = Ok(());
        for item in list {
            let added = match &item.kind {
                ast::ExprKind::List(inner) => self.flatten_list(inner, operands),
                _ => self.expr(item).map(|operand| operands.push(operand)),
            };
            outcome = outcome.and(added);
        }
        outcome
    }

    /// `T(arguments)`.
    pub(super) fn construct(
        &mut self,
        ty: TypeId,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        if arguments.is_empty()
            && self
                .program
                .types
                .as_object(ty)
                .is_some_and(|object| object.kind == ObjectKind::RayQuery)
        {
            return Ok(Expr::new(
                ExprKind::Convert(Box::new(Expr::constant(TypeId::INT, &[0], span))),
                ty,
                span,
            ));
        }
        let is_cast = match self.program.types.get(ty) {
            Type::Numeric(_, Shape::Scalar) | Type::Enum(_) | Type::Object(_) => true,
            Type::Numeric(..) => false,
            _ if self.as_long(ty).is_some() => false,
            _ if arguments.len() == 1 => true,
            _ => {
                let error =
                    Diagnostic::error(span, format!("`{}` has no constructor", self.type_name(ty)));
                return Err(self.report(error.help("use a list in braces, or a cast")));
            }
        };
        if is_cast && arguments.len() == 1 {
            self.require_storable(ty, "a cast", span)?;
            return self.cast(Expr { span, ..arguments.remove(0) }, ty);
        }
        self.build(ty, arguments, span)
    }

    pub(super) fn build(&mut self, ty: TypeId, operands: Vec<Expr>, span: Span) -> Result<Expr> {
        match ty.as_numeric() {
            Some(_) => self.build_numeric(ty, operands, span),
            None => self.build_aggregate(ty, operands, span),
        }
    }

    fn build_numeric(&mut self, ty: TypeId, operands: Vec<Expr>, span: Span) -> Result<Expr> {
        let Some((scalar, shape)) =
            ty.as_numeric().filter(|_| operands.iter().all(|o| o.ty.as_numeric().is_some()))
        else {
            return self.build_aggregate(ty, operands, span);
        };
        let (mut converted, mut given) = (Vec::with_capacity(operands.len()), 0);
        let (mut scalars, mut known) = ([0; 16], 0);
        for mut operand in operands {
            let to = operand.ty.with_scalar(scalar);
            if to.0 != operand.ty.0 {
                operand = self.convert_numeric(operand, to);
            }
            given += operand.ty.as_numeric().map_or(0, |(_, shape)| shape.count() as usize);
            if let Some(bits) = operand.scalars()
                && given == known + bits.len()
                && given <= scalars.len()
            {
                scalars[known..given].copy_from_slice(bits);
                known = given;
            }
            converted.push(operand);
        }
        if given != shape.count() as usize {
            return Err(self.wrong_value_count(ty, given as u64, span));
        } else if known == given {
            return Ok(Expr::constant(ty, &scalars[..known], span));
        }
        Ok(Expr::new(ExprKind::Build(converted), ty, span))
    }

    fn wrong_value_count(&mut self, ty: TypeId, given: u64, span: Span) -> Reported {
        let (name, needed) = (self.type_name(ty), self.program.types.summary(ty).leaves);
        let multiple = if matches!(self.program.types.get(ty), Type::Array(_, None)) {
            "a multiple of "
        } else {
            ""
        };
        let plural = if needed == 1 { "" } else { "s" };
        let mut error = Diagnostic::error(
            span,
            format!("`{name}` needs {multiple}{needed} value{plural}, but gets {given}"),
        );
        if given == 1 && multiple.is_empty() {
            error = error.help(format!("a cast repeats one value: `({name})value`"));
        }
        self.report(error)
    }

    /// The type with the array length that this many values give it, if they fit it.
    fn fitted_type(&mut self, ty: TypeId, given: u64, span: Span) -> Result<TypeId> {
        let needed = self.program.types.summary(ty).leaves;
        let ty = match self.program.types.get(ty) {
            Type::Array(element, None) if given > 0 && given.checked_rem(needed) == Some(0) => {
                self.program.types.intern(Type::Array(element, u32::try_from(given / needed).ok()))
            }
            _ if given != needed
                || given == 0 && matches!(self.program.types.get(ty), Type::Array(_, None)) =>
            {
                return Err(self.wrong_value_count(ty, given, span));
            }
            _ => ty,
        };
        self.require_flattenable(ty, span).map(|()| ty)
    }

    fn require_flattenable(&mut self, ty: TypeId, span: Span) -> Result<()> {
        let limit = limits::FLATTENED_SCALARS;
        if self.program.types.summary(ty).weight <= limit {
            return Ok(());
        }
        Err(self.error(span, format!("this list has more than the limit of {limit} values")))
    }

    fn build_aggregate(&mut self, ty: TypeId, mut operands: Vec<Expr>, span: Span) -> Result<Expr> {
        if !self.program.types.summary(ty).has_objects {
            operands = operands.into_iter().map(|operand| self.open_buffer(operand)).collect();
        }
        let mut given = 0;
        for operand in &operands {
            self.require_storable(operand.ty, "a value in a list", operand.span)?;
            self.require_flattenable(operand.ty, operand.span)?;
            given += self.program.types.summary(operand.ty).leaves;
        }
        let ty = self.fitted_type(ty, given, span)?;
        let (mut targets, mut parts) = (Vec::new(), Vec::with_capacity(operands.len()));
        self.program.types.leaves(ty, &mut targets);
        let mut rest = &targets[..];
        for operand in operands {
            let own;
            (own, rest) = rest.split_at(self.program.types.summary(operand.ty).leaves as usize);
            self.add_part(operand, own, &mut parts)?;
        }
        match self.fold_parts(&parts, &targets) {
            Some(scalars) if self.can_be_constant(ty) => {
                Ok(self.constant_of_type(ty, &scalars, span))
            }
            _ => Ok(Expr::new(ExprKind::Build(parts), ty, span)),
        }
    }

    /// Checks an operand against the scalars and objects that it fills.
    fn add_part(&mut self, operand: Expr, targets: &[TypeId], parts: &mut Vec<Expr>) -> Result<()> {
        if let ([target], false) = (targets, self.is_aggregate(operand.ty)) {
            parts.push(if self.leaf_converts(operand.ty, *target) {
                self.cast(operand, *target)?
            } else {
                self.convert(operand, *target)?
            });
            return Ok(());
        }
        if let (Some(scalars), Some((scalar, _))) = (operand.scalars(), operand.ty.as_numeric()) {
            return scalars.iter().zip(targets.chunks(1)).try_for_each(|(&bits, target)| {
                self.add_part(
                    Expr::constant(TypeId::scalar(scalar), &[bits], operand.span),
                    target,
                    parts,
                )
            });
        }
        let (operand, mut sources) = (self.settle(operand), Vec::new());
        self.program.types.leaves(operand.ty, &mut sources);
        if let Some((&from, &to)) =
            sources.iter().zip(targets).find(|&(&from, &to)| !self.leaf_converts(from, to))
        {
            return Err(self.mismatch(&Expr { ty: from, ..operand }, to));
        }
        parts.push(operand);
        Ok(())
    }

    fn fold_parts(&self, parts: &[Expr], targets: &[TypeId]) -> Option<Vec<u64>> {
        let (mut scalars, mut sources) = (Vec::with_capacity(targets.len()), Vec::new());
        for part in parts {
            let known = self.known_scalars(part)?;
            sources.clear();
            self.program.types.leaves(part.ty, &mut sources);
            for (&source, &bits) in sources.iter().zip(known) {
                scalars.push(self.convert_bits(source, targets[scalars.len()], bits)?);
            }
        }
        Some(scalars)
    }
}
