//! Implicit conversions and casts.
//!
//! Invariant: a conversion has a cost exactly when it may be implicit, and one that only picks a
//! part of its operand gives a place again.

use super::Checker;
use super::arithmetic::{Cost, enum_cost, scalar_cost, shape_converts, shape_cost};
use super::constant::source_component;
use super::tree::{Expr, ExprKind, Swizzle};
use super::types::{Object, ObjectKind, Scalar, Shape, Type, TypeId};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::{Language, limits};

impl Checker<'_, '_> {
    /// Converts as an assignment does.
    #[inline(always)]
    pub(crate) fn convert(&mut self, expr: Expr, to: TypeId) -> Result<Expr> {
        if expr.ty.0 == to.0 { Ok(expr) } else { self.convert_unequal(expr, to) }
    }

    fn convert_unequal(&mut self, expr: Expr, to: TypeId) -> Result<Expr> {
        if let (Some((_, from)), Some((_, shape))) = (expr.ty.as_numeric(), to.as_numeric())
            && shape_converts(from, shape)
        {
            if shape.count() < from.count() {
                self.warn_of_truncation(&expr, to);
            }
            return Ok(self.convert_numeric(expr, to));
        }
        if self.conversion_cost(expr.ty, to).is_none() {
            return Err(self.mismatch(&expr, to));
        } else if self
            .as_long(expr.ty)
            .is_some_and(|it| self.program.types.summary(to).leaves < it.1.into())
        {
            self.warn_of_truncation(&expr, to);
        }
        self.apply_conversion(expr, to)
    }

    /// Converts as `(T)x` does.
    pub(crate) fn cast(&mut self, expr: Expr, to: TypeId) -> Result<Expr> {
        if expr.ty == to {
            return Ok(expr);
        }
        if !self.can_cast(expr.ty, to) {
            let (from, to) = (self.type_name(expr.ty), self.type_name(to));
            return Err(self.error(expr.span, format!("cannot cast `{from}` to `{to}`")));
        }
        self.apply_conversion(expr, to)
    }

    /// How bad an implicit conversion is for overload resolution, if there is one.
    pub(crate) fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<u64> {
        if from.0 == to.0 {
            return Some(0);
        }
        let types = &self.program.types;
        match (types.get(from), types.get(to)) {
            (Type::Numeric(a, from), Type::Numeric(b, to)) => {
                shape_converts(from, to).then(|| scalar_cost(a, b) + shape_cost(from, to))
            }
            (Type::Enum(id), Type::Numeric(scalar, shape)) if !types.enums[id.index()].scoped => {
                Some(
                    enum_cost(types.enums[id.index()].scalar, scalar)
                        + shape_cost(Shape::Scalar, shape),
                )
            }
            (Type::Object(object), _) => self.object_conversion_cost(object, to),
            _ if self.as_long(from).or(self.as_long(to)).is_some() => {
                self.long_conversion_cost(from, to)
            }
            (Type::Struct(_), Type::Struct(_)) if self.base_depth(from, to).is_some() => {
                Some(u64::from(self.base_depth(from, to)?) * Cost::Promotion.weight())
            }
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => {
                self.converts_by_layout(from, to).then_some(Cost::CastOfSource.weight())
            }
            _ => None,
        }
    }

    fn object_conversion_cost(&self, from: Object, to: TypeId) -> Option<u64> {
        use ObjectKind::*;
        let converts = match (from.kind, self.program.types.as_object(to)) {
            (HeapElement { .. }, Some(to)) => to.kind.is_resource(),
            (ConstantBuffer | TextureBuffer, None) => {
                self.conversion_cost(from.element, to).is_some()
            }
            (BufferPointer, None) => {
                matches!(to.as_numeric(), Some((Scalar::Uint64, Shape::Scalar)))
            }
            (_, Some(to)) => {
                Object { normalized: to.normalized, ..from } == to && from.kind.is_resource()
            }
            _ => false,
        };
        converts.then_some(Cost::Promotion.weight())
    }

    /// How many steps of inheritance lie between two structs.
    pub(super) fn base_depth(&self, mut derived: TypeId, base: TypeId) -> Option<u32> {
        let mut depth = 0;
        while derived != base {
            derived = self.program.types.as_struct(derived)?.base?;
            depth += 1;
        }
        Some(depth)
    }

    /// Whether aggregates that hold the same scalars convert without a cast.
    fn converts_by_layout(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        let stored = |ty: TypeId| ty.as_numeric().map(|(scalar, shape)| (scalar.stored(), shape));
        let same = |a: TypeId, b: TypeId| a == b || stored(a).is_some() && stored(a) == stored(b);
        if let (Type::Array(a, Some(have)), Type::Array(b, Some(want))) =
            (types.get(from), types.get(to))
            && have == want
            && (same(a, b) || self.converts_by_layout(a, b))
        {
            return true;
        }
        let are_named_structs = types.as_struct(from).is_some()
            && types.as_struct(to).is_some_and(|target| !target.name.is_empty());
        let is_lax = self.options.language < Language::Hlsl2021 || !are_named_structs;
        let both_aggregates = self.is_aggregate(from) && self.is_aggregate(to);
        is_lax
            && both_aggregates
            && self.leaf_lists(from, to).is_some_and(|(a, b)| {
                a.len() == b.len() && a.iter().zip(&b).all(|(&a, &b)| same(a, b))
            })
    }

    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.program.types.get(ty), Type::Struct(_) | Type::Array(_, Some(_)))
    }

    fn leaf_lists(&self, from: TypeId, to: TypeId) -> Option<(Vec<TypeId>, Vec<TypeId>)> {
        let types = &self.program.types;
        if types.summary(from).weight.max(types.summary(to).weight) > limits::FLATTENED_SCALARS {
            return None;
        }
        let mut lists = (Vec::new(), Vec::new());
        types.leaves(from, &mut lists.0);
        types.leaves(to, &mut lists.1);
        Some(lists)
    }

    fn can_cast(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        if let (Some((_, from)), Some((_, to))) = (types.arithmetic(from), types.arithmetic(to)) {
            return shape_converts(from, to);
        }
        if self.conversion_cost(from, to).is_some() {
            return true;
        }
        let is_address =
            |ty| types.as_object(ty).is_some_and(|o| o.kind == ObjectKind::BufferPointer);
        let is_integer = |ty: TypeId| matches!(ty.as_numeric(), Some((scalar, Shape::Scalar)) if !scalar.is_float());
        if is_address(from) && is_integer(to) || is_integer(from) && is_address(to) {
            return true;
        }
        match types.as_object(from) {
            Some(Object {
                kind: ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer,
                element,
                ..
            }) => self.can_cast(element, to),
            _ => self.can_cast_flat(from, to),
        }
    }

    /// Whether a cast can fill `to` with the scalars of `from`, or with copies of its only one.
    fn can_cast_flat(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        let is_flat = |ty| {
            self.is_aggregate(ty) || types.arithmetic(ty).is_some() || types.as_object(ty).is_some()
        };
        if !is_flat(from) || !is_flat(to) {
            return false;
        }
        if types.arithmetic(from).is_some_and(|(_, shape)| shape.count() == 1) {
            return self.is_aggregate(to);
        }
        self.leaf_lists(from, to).is_some_and(|(sources, targets)| {
            sources.len() >= targets.len()
                && sources.iter().zip(&targets).all(|(&a, &b)| self.leaf_converts(a, b))
        })
    }

    pub(super) fn leaf_converts(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        from == to || types.arithmetic(from).is_some() && types.arithmetic(to).is_some()
    }

    /// Makes a conversion that is known to be allowed.
    fn apply_conversion(&mut self, mut expr: Expr, to: TypeId) -> Result<Expr> {
        if expr.ty == to {
            return Ok(expr);
        }
        if expr.ty.as_numeric().is_some() && to.as_numeric().is_some() {
            return Ok(self.convert_numeric(expr, to));
        }
        match self.program.types.as_object(expr.ty).map(|object| object.kind) {
            Some(ObjectKind::HeapElement { .. }) => return self.heap_resource(expr, to),
            Some(ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer)
                if self.program.types.as_object(to).is_none() =>
            {
                let contents = self.open_buffer(expr);
                return self.apply_conversion(contents, to);
            }
            _ => {}
        }
        if self.base_depth(expr.ty, to).is_some() {
            return Ok(self.base_part(expr, to));
        }
        if let Some(folded) = self.fold_conversion(&expr, to) {
            return Ok(folded);
        } else if self.program.types.as_object(expr.ty).is_some() && self.is_aggregate(to) {
            let span = expr.span;
            return Ok(Expr::new(ExprKind::Build(vec![expr]), to, span));
        }
        expr = match self.program.types.get(to) {
            Type::Object(_) => self.settle_for(expr, Scalar::Uint64),
            _ => self.settle(expr),
        };
        let span = expr.span;
        Ok(Expr::new(ExprKind::Convert(Box::new(expr)), to, span))
    }

    /// Converts between numeric types whose shapes convert.
    pub(super) fn convert_numeric(&mut self, expr: Expr, to: TypeId) -> Expr {
        let (Some((from_scalar, from)), Some((scalar, shape))) =
            (expr.ty.as_numeric(), to.as_numeric())
        else {
            return expr;
        };
        if expr.scalars().is_some()
            && let Some(folded) = self.fold_conversion(&expr, to)
        {
            return folded;
        }
        let (span, count) = (expr.span, shape.count());
        let expr = if from_scalar.is_literal() { self.settle_for(expr, scalar) } else { expr };
        if expr.ty.0 == to.0 {
            return expr;
        }
        if count < from.count() && from_scalar == scalar && !matches!(shape, Shape::Matrix(..)) {
            let components =
                [0, 1, 2, 3].map(|at| source_component(from, shape, at.min(count - 1)));
            return Expr::new(
                ExprKind::Swizzle(Box::new(expr), Swizzle { count, components }),
                to,
                span,
            );
        }
        Expr::new(ExprKind::Convert(Box::new(expr)), to, span)
    }

    /// What a `ConstantBuffer` or `TextureBuffer` holds; any other expression itself.
    pub(super) fn open_buffer(&self, expr: Expr) -> Expr {
        match self.program.types.as_object(expr.ty) {
            Some(Object {
                kind: ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer,
                element,
                ..
            }) => {
                let span = expr.span;
                Expr::new(ExprKind::Contents(Box::new(expr)), element, span)
            }
            _ => expr,
        }
    }

    /// The part of a struct that it inherits from `base`.
    pub(super) fn base_part(&self, mut expr: Expr, base: TypeId) -> Expr {
        while expr.ty != base
            && let Some(next) = self.program.types.as_struct(expr.ty).and_then(|s| s.base)
        {
            let span = expr.span;
            expr = Expr::new(ExprKind::Field(Box::new(expr), 0), next, span);
        }
        expr
    }

    fn warn_of_truncation(&mut self, expr: &Expr, to: TypeId) {
        let (from, to) = (self.type_name(expr.ty), self.type_name(to));
        let text = format!("implicit truncation of `{from}` to `{to}`");
        let warning = Diagnostic::warning("conversion", expr.span, text);
        let warning = warning.help("pick the components with a swizzle or a cast");
        self.diagnostics.warn(warning.fix_around(&format!("({to})")));
    }

    pub(super) fn mismatch(&mut self, expr: &Expr, to: TypeId) -> Reported {
        let (found, expected) = (self.type_name(expr.ty), self.type_name(to));
        let mut error =
            Diagnostic::error(expr.span, format!("expected `{expected}`, found `{found}`"));
        if self.can_cast(expr.ty, to) {
            error = error.help(format!("this conversion needs a cast: `({expected})`"));
            error = error.fix_around(&format!("({expected})"));
        }
        self.report(error)
    }
}
