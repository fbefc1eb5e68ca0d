//! Constant expressions.
//!
//! Invariant: an expression is folded when it is made, so a constant one is never a tree.

use super::Checker;
use super::tree::{Expr, ExprKind, Swizzle};
use super::types::{Scalar, Shape, Type, TypeId};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::{Binary, ScalarType, Unary, fold};
use crate::source::Span;
use crate::syntax::ast;

/// The most scalars that a constant made by repeating one value may have.
const LARGEST_SPLAT: u64 = 256;

impl Expr {
    #[inline(always)]
    pub(crate) fn new(kind: ExprKind, ty: TypeId, span: Span) -> Self {
        Self { kind, ty, span }
    }

    /// A numeric or enum constant.
    pub(crate) fn constant(ty: TypeId, scalars: &[u64], span: Span) -> Self {
        match scalars {
            [bits] => Self::new(ExprKind::Scalar(*bits), ty, span),
            _ => Self::new(ExprKind::Constant(scalars.into()), ty, span),
        }
    }

    /// Its scalars in the order of an initializer list, if it is a constant.
    #[inline(always)]
    pub(crate) fn scalars(&self) -> Option<&[u64]> {
        match &self.kind {
            ExprKind::Scalar(bits) => Some(std::slice::from_ref(bits)),
            ExprKind::Constant(scalars) => Some(scalars),
            _ => None,
        }
    }
}

/// The number that the bits of an integer or `bool` stand for.
pub(super) fn integer_value(scalar: Scalar, bits: u64) -> i128 {
    match scalar.stored() {
        ScalarType::I16 => (bits as i16).into(),
        ScalarType::I32 => (bits as i32).into(),
        ScalarType::I64 => (bits as i64).into(),
        _ => bits.into(),
    }
}

pub(super) fn fold_unary(op: Unary, scalar: Scalar, operand: &Expr) -> Option<ExprKind> {
    let stored = scalar.stored();
    match &operand.kind {
        ExprKind::Scalar(a) => Some(ExprKind::Scalar(fold::unary(op, stored, *a))),
        ExprKind::Constant(all) => {
            Some(ExprKind::Constant(all.iter().map(|&a| fold::unary(op, stored, a)).collect()))
        }
        _ => None,
    }
}

pub(super) fn fold_binary(op: Binary, scalar: Scalar, a: &Expr, b: &Expr) -> Option<ExprKind> {
    let stored = scalar.stored();
    match (&a.kind, &b.kind) {
        (ExprKind::Scalar(a), ExprKind::Scalar(b)) => {
            fold::binary(op, stored, *a, *b).map(ExprKind::Scalar)
        }
        (ExprKind::Constant(a), ExprKind::Constant(b)) => {
            let pairs = a.iter().zip(b.iter());
            let results = pairs.map(|(&a, &b)| fold::binary(op, stored, a, b));
            results.collect::<Option<_>>().map(ExprKind::Constant)
        }
        _ => None,
    }
}

pub(super) fn fold_swizzle(base: &Expr, swizzle: Swizzle, ty: TypeId, span: Span) -> Option<Expr> {
    let scalars = base.scalars()?;
    let picked = swizzle.components.map(|component| scalars[usize::from(component)]);
    Some(Expr::constant(ty, &picked[..swizzle.count.into()], span))
}

/// The component of the source that each component of a converted value comes from.
pub(super) fn source_component(from: Shape, to: Shape, component: u8) -> u8 {
    match (from, to) {
        _ if from.count() == 1 => 0,
        (Shape::Matrix(_, have), Shape::Matrix(_, want)) => {
            component / want * have + component % want
        }
        _ => component,
    }
}

impl Checker<'_, '_> {
    /// The scalars of a constant, or of a `const` array or struct that is initialized with one.
    pub(super) fn known_scalars<'e>(&'e self, expr: &'e Expr) -> Option<&'e [u64]> {
        match expr.kind {
            ExprKind::Global(id) => self.global_constant(id)?.scalars(),
            ExprKind::Local(id) => self.body.constants[id.index()].as_ref()?.scalars(),
            _ => expr.scalars(),
        }
    }

    /// A constant of any type that [`Self::can_be_constant`].
    pub(super) fn constant_of_type(&self, ty: TypeId, scalars: &[u64], span: Span) -> Expr {
        match self.program.types.arithmetic(ty) {
            Some(_) => Expr::constant(ty, scalars, span),
            None => Expr::new(ExprKind::Constant(scalars.into()), ty, span),
        }
    }

    /// Whether a list of scalars says all about a value of the type.
    pub(super) fn can_be_constant(&self, ty: TypeId) -> bool {
        let summary = self.program.types.summary(ty);
        summary.has_numbers && !summary.has_objects && !summary.has_bit_fields
    }

    pub(super) fn fold_conversion(&self, expr: &Expr, to: TypeId) -> Option<Expr> {
        let (types, scalars) = (&self.program.types, self.known_scalars(expr)?);
        let (Some((from, from_shape)), Some((scalar, shape))) =
            (types.arithmetic(expr.ty), types.arithmetic(to))
        else {
            return self.fold_flat_conversion(expr, scalars, to);
        };
        if shape.count() == 1 {
            let bits = fold::convert(from.stored(), scalar.stored(), scalars[0]);
            return Some(Expr::new(ExprKind::Scalar(bits), to, expr.span));
        }
        let (mut converted, mut at) = ([0; 16], 0);
        while at < shape.count() {
            let bits = scalars[source_component(from_shape, shape, at) as usize];
            converted[at as usize] = fold::convert(from.stored(), scalar.stored(), bits);
            at += 1;
        }
        Some(Expr::constant(to, &converted[..at as usize], expr.span))
    }

    fn fold_flat_conversion(&self, expr: &Expr, scalars: &[u64], to: TypeId) -> Option<Expr> {
        let types = &self.program.types;
        if !self.can_be_constant(to) || types.summary(to).weight > LARGEST_SPLAT {
            return None;
        }
        let (mut sources, mut targets) = (Vec::new(), Vec::new());
        types.leaves(expr.ty, &mut sources);
        types.leaves(to, &mut targets);
        let mut converted = Vec::with_capacity(targets.len());
        for (at, &target) in targets.iter().enumerate() {
            let at = if scalars.len() == 1 { 0 } else { at };
            converted.push(self.convert_bits(*sources.get(at)?, target, *scalars.get(at)?)?);
        }
        Some(self.constant_of_type(to, &converted, expr.span))
    }

    /// Converts one scalar between the scalars of two numeric or enum types.
    pub(super) fn convert_bits(&self, from: TypeId, to: TypeId, bits: u64) -> Option<u64> {
        let types = &self.program.types;
        let (from, to) = (types.arithmetic(from)?.0, types.arithmetic(to)?.0);
        Some(fold::convert(from.stored(), to.stored(), bits))
    }

    /// The part of a constant aggregate that starts at the scalar `first`.
    pub(super) fn fold_part(
        &self,
        base: &Expr,
        first: u64,
        ty: TypeId,
        span: Span,
    ) -> Option<Expr> {
        let scalars = self.known_scalars(base)?;
        let count = self.program.types.summary(ty).leaves as usize;
        let part = scalars.get(first as usize..first as usize + count)?;
        (count > 0).then(|| self.constant_of_type(ty, part, span))
    }

    /// The value of a constant integer, `bool` or enumerator.
    pub(super) fn integer(&self, expr: &Expr) -> Option<i128> {
        let (ExprKind::Scalar(bits), (scalar, _)) =
            (&expr.kind, self.program.types.arithmetic(expr.ty)?)
        else {
            return None;
        };
        (!scalar.is_float()).then(|| integer_value(scalar, *bits))
    }

    /// Checks an expression that must be a constant integer. `what` names its role.
    pub(super) fn constant_integer(&mut self, expr: &ast::Expr, what: &str) -> Result<i128> {
        let checked = self.expr(expr)?;
        self.require_integer(&checked, what)
    }

    pub(super) fn require_integer(&mut self, expr: &Expr, what: &str) -> Result<i128> {
        if let Some(value) = self.integer(expr) {
            return Ok(value);
        }
        let mut error = Diagnostic::error(expr.span, format!("{what} must be a constant integer"));
        if !matches!(self.program.types.get(expr.ty), Type::Numeric(s, Shape::Scalar) if !s.is_float())
        {
            error = error.label(expr.span, format!("this is a `{}`", self.type_name(expr.ty)));
        } else if let ExprKind::Global(id) = expr.kind {
            let declared = self.program.globals[id.index()].variable.span;
            error = error.label(declared, "this variable gets its value when the shader runs");
            error = error.help("a constant is declared `static const`");
        }
        Err(self.report(error))
    }
}
