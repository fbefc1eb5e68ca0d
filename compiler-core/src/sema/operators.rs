//! The built-in operators.
//!
//! Invariant: the operands of an operation in the typed tree all have one type.

use super::Checker;
use super::arithmetic::{combine_scalars, combine_shapes};
use super::constant::{fold_binary, fold_unary};
use super::literal_range::Range;
use super::tree::{Expr, ExprKind, Update};
use super::types::{Scalar, Shape, Type, TypeId};
use crate::Language;
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::ops::{Binary, Unary};
use crate::source::Span;
use crate::syntax::ast::{self, BinaryOp, UnaryOp};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Arithmetic,
    Shift,
    Bitwise,
    Equality,
    Order,
    Logical,
}

/// In the order of [`BinaryOp`].
const BINARY: [(&str, Binary, Class); 18] = [
    ("+", Binary::Add, Class::Arithmetic),
    ("-", Binary::Sub, Class::Arithmetic),
    ("*", Binary::Mul, Class::Arithmetic),
    ("/", Binary::Div, Class::Arithmetic),
    ("%", Binary::Rem, Class::Arithmetic),
    ("<<", Binary::Shl, Class::Shift),
    (">>", Binary::Shr, Class::Shift),
    ("&", Binary::And, Class::Bitwise),
    ("|", Binary::Or, Class::Bitwise),
    ("^", Binary::Xor, Class::Bitwise),
    ("==", Binary::Eq, Class::Equality),
    ("!=", Binary::Ne, Class::Equality),
    ("<", Binary::Lt, Class::Order),
    ("<=", Binary::Le, Class::Order),
    (">", Binary::Gt, Class::Order),
    (">=", Binary::Ge, Class::Order),
    ("&&", Binary::And, Class::Logical),
    ("||", Binary::Or, Class::Logical),
];

/// In the order of [`UnaryOp`].
const UNARY: [&str; 8] = ["+", "-", "!", "~", "++", "--", "++", "--"];

/// The scalar in which an operator of the class works on these operands.
fn working_scalar(class: Class, left: Scalar, right: Scalar) -> Scalar {
    let scalar = match class {
        Class::Logical => return Scalar::Bool,
        Class::Shift if matches!(left, Scalar::LiteralInt) && !right.is_literal() => {
            if right == Scalar::Uint { Scalar::Uint } else { Scalar::Int }
        }
        Class::Shift => left,
        _ => combine_scalars(left, right),
    };
    match (scalar, class) {
        (Scalar::Bool, Class::Arithmetic | Class::Shift | Class::Order) => Scalar::Int,
        _ => scalar,
    }
}

impl Checker<'_, '_> {
    /// Turns an enum that converts by itself into its integer, and opens a constant buffer.
    pub(super) fn decay(&mut self, expr: Expr) -> Result<Expr> {
        match self.program.types.get(expr.ty) {
            Type::Enum(id) if !self.program.types.enums[id.index()].scoped => {
                self.as_underlying(expr)
            }
            Type::Object(_) => Ok(self.open_buffer(expr)),
            _ => Ok(expr),
        }
    }

    pub(super) fn as_underlying(&mut self, expr: Expr) -> Result<Expr> {
        match self.program.types.arithmetic(expr.ty) {
            Some((scalar, shape)) => self.cast(expr, TypeId::numeric(scalar, shape)),
            None => Ok(expr),
        }
    }

    pub(super) fn cannot_apply(
        &mut self,
        spelling: &str,
        operands: &[TypeId],
        span: Span,
    ) -> Reported {
        let names: Vec<_> =
            operands.iter().map(|&ty| format!("`{}`", self.type_name(ty))).collect();
        self.error(span, format!("cannot apply `{spelling}` to {}", names.join(" and ")))
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &ast::Expr, span: Span) -> Result<Expr> {
        let operand = self.expr(operand)?;
        if !matches!(op, UnaryOp::Plus | UnaryOp::Negate | UnaryOp::Not | UnaryOp::BitNot) {
            return self.increment(op, operand, span);
        }
        let written = operand.ty;
        let operand = self.decay(operand)?;
        let is_enum = op != UnaryOp::Not
            && operand.ty.0 != written.0
            && matches!(self.program.types.get(written), Type::Enum(_));
        let result = self.pure_unary(op, operand, span)?;
        if is_enum { self.cast(result, written) } else { Ok(result) }
    }

    fn pure_unary(&mut self, op: UnaryOp, operand: Expr, span: Span) -> Result<Expr> {
        let spelling = UNARY[op as usize];
        let Some((scalar, shape)) = operand.ty.as_numeric() else {
            if self.as_long(operand.ty).is_some() {
                return self.each_component(vec![operand], span, &mut |c, mut runs| {
                    c.pure_unary(op, runs.remove(0), span)
                });
            }
            return self.overloaded_operator(spelling, vec![operand], span);
        };
        let (op, scalar) = match (op, scalar) {
            (UnaryOp::Not, _) => (Some(Unary::Not), Scalar::Bool),
            (UnaryOp::BitNot, _) if scalar.is_float() => {
                return Err(self.cannot_apply(spelling, &[operand.ty], span));
            }
            (UnaryOp::BitNot, _) => {
                (Some(Unary::Not), working_scalar(Class::Shift, scalar, scalar))
            }
            _ => (
                (op == UnaryOp::Negate).then_some(Unary::Negate),
                working_scalar(Class::Shift, scalar, scalar),
            ),
        };
        let ty = TypeId::numeric(scalar, shape);
        let operand = self.convert(operand, ty)?;
        let Some(op) = op else { return Ok(operand) };
        let folded = fold_unary(op, scalar, &operand);
        Ok(Expr::new(folded.unwrap_or_else(|| ExprKind::Unary(op, Box::new(operand))), ty, span))
    }

    fn increment(&mut self, op: UnaryOp, target: Expr, span: Span) -> Result<Expr> {
        let ty = target.ty;
        let scalar = ty.as_numeric().map(|it| it.0).or(self.as_long(ty).map(|it| it.0));
        if scalar.is_none_or(|scalar| scalar == Scalar::Bool) {
            return Err(self.cannot_apply(UNARY[op as usize], &[ty], span));
        }
        self.require_writable(&target)?;
        let adds = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let update = Update {
            op: if adds { Binary::Add } else { Binary::Sub },
            yields_old: matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement),
        };
        let one = self.convert_numeric(Expr::constant(TypeId::INT, &[1], span), ty);
        if let Some((scalar, _)) = self.as_long(ty) {
            let (op, one) = (
                if adds { BinaryOp::Add } else { BinaryOp::Sub },
                self.convert_numeric(one, TypeId::scalar(scalar)),
            );
            return self.update_long(op, [target, one], update.yields_old, span);
        }
        Ok(Expr::new(ExprKind::Update(update, Box::new([target, one])), ty, span))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        operands: &[ast::Expr; 2],
        span: Span,
    ) -> Result<Expr> {
        let (mut left, mut right) = self.pair(operands)?;
        let (spelling, _, class) = BINARY[op as usize];
        if left.ty.as_numeric().is_none() || right.ty.as_numeric().is_none() {
            if let (Type::Enum(id), true) = (self.program.types.get(left.ty), left.ty == right.ty) {
                let (ty, is_scoped) = (left.ty, self.program.types.enums[id.index()].scoped);
                if matches!(class, Class::Equality | Class::Order) {
                    (left, right) = (self.as_underlying(left)?, self.as_underlying(right)?);
                } else if !is_scoped && class != Class::Logical {
                    // Unlike in C++, two values of one enum give a third.
                    (left, right) = (self.as_underlying(left)?, self.as_underlying(right)?);
                    return self
                        .numeric_binary(op, left, right, span)
                        .and_then(|value| self.cast(value, ty));
                }
            }
            (left, right) = (self.decay(left)?, self.decay(right)?);
            let is_numeric =
                |it: &Expr| it.ty.as_numeric().is_some() || self.as_long(it.ty).is_some();
            let is_long = self.as_long(left.ty).or(self.as_long(right.ty)).is_some();
            if is_long && is_numeric(&left) && is_numeric(&right) && class != Class::Logical {
                return self.long_binary(op, left, right, span);
            } else if left.ty.as_numeric().is_none() || right.ty.as_numeric().is_none() {
                return self.overloaded_operator(spelling, vec![left, right], span);
            }
        }
        if matches!(class, Class::Logical) && self.options.language >= Language::Hlsl2021 {
            return self.short_circuit(op, left, right, span);
        }
        self.numeric_binary(op, left, right, span)
    }

    /// The scalar in which the operator works, and the shape that both operands fit.
    fn operation_type(
        &mut self,
        op: BinaryOp,
        left: TypeId,
        right: TypeId,
        span: Span,
    ) -> Result<(Scalar, Shape)> {
        let (spelling, _, class) = BINARY[op as usize];
        if let (Some(a), Some(b)) = (left.as_numeric(), right.as_numeric())
            && let Some(shape) =
                if left.0 == right.0 { Some(a.1) } else { combine_shapes(a.1, b.1) }
            && !(matches!(class, Class::Shift | Class::Bitwise)
                && (a.0.is_float() || b.0.is_float()))
        {
            let scalar = working_scalar(class, a.0, b.0);
            let remedy = match (op, scalar) {
                (BinaryOp::Rem, Scalar::Double) => "cast the operands to `float`",
                (BinaryOp::Div | BinaryOp::Rem, Scalar::Min12Int | Scalar::Min16Int) => {
                    "cast the operands to `int`"
                }
                _ => return Ok((scalar, shape)),
            };
            let error =
                Diagnostic::error(span, format!("HLSL has no `{spelling}` on `{}`", scalar.name()));
            return Err(self.report(error.help(remedy)));
        }
        Err(self.cannot_apply(spelling, &[left, right], span))
    }

    pub(super) fn numeric_binary(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Expr> {
        let (mut scalar, shape) = self.operation_type(op, left.ty, right.ty, span)?;
        let (_, op, class) = BINARY[op as usize];
        let compares = matches!(class, Class::Equality | Class::Order);
        if compares
            && scalar.is_literal()
            && (left.scalars().is_none() || right.scalars().is_none())
        {
            scalar = match scalar {
                Scalar::LiteralInt => Range::of(&left).join(Range::of(&right)).narrowest(),
                _ => scalar.concrete(),
            };
        }
        let ty = TypeId::numeric(scalar, shape);
        let (left, right) = (self.convert(left, ty)?, self.convert(right, ty)?);
        let kind = match fold_binary(op, scalar, &left, &right) {
            Some(folded) => folded,
            None => ExprKind::Binary(op, Box::new([left, right])),
        };
        let result =
            Expr::new(kind, if compares { ty.with_scalar(Scalar::Bool) } else { ty }, span);
        match (class, scalar) {
            (Class::Bitwise, Scalar::Bool) => self.convert(result, ty.with_scalar(Scalar::Int)),
            _ => Ok(result),
        }
    }

    fn short_circuit(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let (spelling, instead) = if op == BinaryOp::And { ("&&", "and") } else { ("||", "or") };
        let left = self.scalar_condition(left, spelling, instead);
        let (left, right) = (left?, self.scalar_condition(right, spelling, instead)?);
        let decided = Expr::constant(TypeId::BOOL, &[u64::from(op == BinaryOp::Or)], span);
        let arms = if op == BinaryOp::And { [right, decided] } else { [decided, right] };
        Ok(choose(left, arms, span))
    }

    /// An operand of an operator that may leave its other operands unevaluated.
    fn scalar_condition(&mut self, condition: Expr, spelling: &str, instead: &str) -> Result<Expr> {
        if matches!(condition.ty.as_numeric(), Some((_, shape)) if shape.count() > 1) {
            let text =
                format!("`{spelling}` needs a scalar, not a `{}`", self.type_name(condition.ty));
            let help = format!("since HLSL 2021, `{instead}(...)` does this for each component");
            return Err(self.report(Diagnostic::error(condition.span, text).help(help)));
        }
        self.convert(condition, TypeId::BOOL)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        operands: &[ast::Expr; 2],
        span: Span,
    ) -> Result<Expr> {
        let (target, value) = self.pair(operands)?;
        if matches!(operands[0].kind, ast::ExprKind::Cast(..))
            && target.ty.as_numeric().is_some_and(|it| it.1 == Shape::Scalar)
        {
            return Err(self.error(operands[0].span, "cannot write to a cast to a scalar"));
        }
        self.require_assignable(&target)?;
        let ty = target.ty;
        let Some(op) = op else {
            self.check_literal_conversion(&value, ty);
            let value = self.convert(value, ty)?;
            return Ok(Expr::new(ExprKind::Assign(Box::new([target, value])), ty, span));
        };
        let value = self.decay(value)?;
        if self.as_long(ty).is_some() {
            return self.update_long(op, [target, value], false, span);
        }
        let (spelling, operation, class) = BINARY[op as usize];
        let Some((own, shape)) = self
            .program
            .types
            .arithmetic(ty)
            .filter(|&(scalar, _)| scalar != Scalar::Bool || class == Class::Bitwise)
        else {
            return Err(self.cannot_apply(&format!("{spelling}="), &[ty, value.ty], span));
        };
        let (scalar, _) = self.operation_type(op, TypeId::numeric(own, shape), value.ty, span)?;
        let value = self.convert(value, TypeId::numeric(scalar, shape))?;
        let update = Update { op: operation, yields_old: false };
        Ok(Expr::new(ExprKind::Update(update, Box::new([target, value])), ty, span))
    }

    pub(super) fn conditional(&mut self, operands: &[ast::Expr; 3], span: Span) -> Result<Expr> {
        let condition = self.expr(&operands[0]).and_then(|condition| self.decay(condition));
        let decided = condition.as_ref().ok().and_then(|condition| self.integer(condition));
        let [yes, no] = [(1, false), (2, true)].map(|(at, dead_if)| {
            self.possibly_dead(decided.is_some_and(|value| (value != 0) == dead_if), |c| {
                c.expr(&operands[at])
            })
        });
        let (condition, mut yes, mut no) = (condition?, yes?, no?);
        if yes.ty != no.ty {
            (yes, no) = (self.decay(yes)?, self.decay(no)?);
        }
        let ty = self.common_type(&yes, &no, span)?;
        if self.options.language < Language::Hlsl2021 && ty != TypeId::VOID {
            return self.select(condition, [yes, no], ty, span);
        }
        let condition = self.first_of_vector(condition, [&yes, &no]);
        let condition = self.scalar_condition(condition, "?:", "select")?;
        Ok(choose(condition, [self.convert(yes, ty)?, self.convert(no, ty)?], span))
    }

    /// HLSL 202x treats a `?:` between scalars as C++ does, which converts the condition to one `bool`.
    fn first_of_vector(&mut self, condition: Expr, arms: [&Expr; 2]) -> Expr {
        let count = |expr: &Expr| expr.ty.as_numeric().map_or(0, |it| it.1.count());
        if self.options.language < Language::Hlsl202x
            || count(&condition) < 2
            || arms.map(count) != [1, 1]
        {
            return condition;
        }
        let text = "only the first component of this condition counts";
        let warning = Diagnostic::warning("vector-condition", condition.span, text);
        self.diagnostics.warn(warning.help("use `any(...)`, `all(...)` or `select(...)`"));
        self.convert_numeric(condition, TypeId::BOOL)
    }

    fn common_type(&mut self, yes: &Expr, no: &Expr, span: Span) -> Result<TypeId> {
        let common = match (yes.ty.as_numeric(), no.ty.as_numeric()) {
            (Some(a), Some(b)) => combine_shapes(a.1, b.1).map(|shape| {
                TypeId::numeric(combine_scalars(a.0, b.0), simplest(shape)).as_computed()
            }),
            _ if self.conversion_cost(no.ty, yes.ty).is_some() => Some(yes.ty),
            _ => self.conversion_cost(yes.ty, no.ty).map(|_| no.ty),
        };
        common.ok_or_else(|| {
            let error = Diagnostic::error(span, "the arms of `?:` have no common type");
            let typed = |arm: &Expr| format!("this is a `{}`", self.type_name(arm.ty));
            let error = error.label(yes.span, typed(yes)).label(no.span, typed(no));
            self.report(error)
        })
    }

    /// `?:` before HLSL 2021, which evaluates both arms and picks for each component.
    fn select(
        &mut self,
        condition: Expr,
        [yes, no]: [Expr; 2],
        mut ty: TypeId,
        span: Span,
    ) -> Result<Expr> {
        let mut condition_type = TypeId::BOOL;
        if let (Some((_, wide)), Some((scalar, arms))) =
            (condition.ty.as_numeric(), ty.as_numeric())
            && wide.count() > 1
        {
            let Some(shape) = combine_shapes(wide, arms) else {
                return Err(self.cannot_apply("?:", &[condition.ty, ty], span));
            };
            (ty, condition_type) =
                (TypeId::numeric(scalar, shape), TypeId::numeric(Scalar::Bool, shape));
        }
        let operands = [
            self.convert(condition, condition_type)?,
            self.convert(yes, ty)?,
            self.convert(no, ty)?,
        ];
        if let [Some(picks), Some(yes), Some(no)] = operands.each_ref().map(Expr::scalars) {
            let pick = |at: usize| if picks[at % picks.len()] != 0 { yes[at] } else { no[at] };
            return Ok(self.constant_of_type(
                ty,
                &(0..yes.len()).map(pick).collect::<Vec<_>>(),
                span,
            ));
        }
        Ok(Expr::new(ExprKind::Select(Box::new(operands)), ty, span))
    }
}

/// Evaluates one of two arms of the same type.
fn choose(condition: Expr, [yes, no]: [Expr; 2], span: Span) -> Expr {
    let ty = yes.ty;
    match condition.kind {
        ExprKind::Scalar(0) => Expr { span, ..no },
        ExprKind::Scalar(_) => Expr { span, ..yes },
        _ => Expr::new(ExprKind::Conditional(Box::new([condition, yes, no])), ty, span),
    }
}

/// The shape that `?:` gives: one element is a scalar, and one row a vector.
fn simplest(shape: Shape) -> Shape {
    match shape {
        _ if shape.count() == 1 => Shape::Scalar,
        Shape::Matrix(1, columns) => Shape::Vector(columns),
        _ => shape,
    }
}
