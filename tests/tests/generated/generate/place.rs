//! Random places, and the expressions that write them.
//!
//! Invariant: every index is in range, and a swizzle that is written repeats no component.

use super::{Generator, Named};
use crate::program::{BUFFERS, Expr, Kind, Mode, TABLE};
use crate::types::{Number, Scalar, Shape, Type};

/// How often a random place is drawn in search of one with a given type.
const ATTEMPTS: usize = 12;

impl Generator {
    pub(super) fn buffer_element(&mut self, buffer: usize, depth: usize) -> Expr {
        let (_, scalar, shape) = BUFFERS[buffer];
        let index = match depth.checked_sub(1) {
            Some(depth) if self.random.percent(50) => self.expression(&Type::UINT, depth),
            _ => Expr::filled(&Type::UINT, self.random.below(self.traits.indices()) as Number),
        };
        let ty = Type::Numeric(scalar, shape);
        if self.traits.quad_width.is_some() && ty == Type::UINT && self.random.percent(60) {
            let (is_call, number) = (self.random.percent(50), self.expression(&ty, 0));
            let condition =
                Kind::Binary("==").of(&Type::BOOL, vec![number.with("&", 1), Expr::filled(&ty, 0)]);
            return Kind::Chosen { is_call }.of(&ty, vec![condition, index]);
        }
        Kind::Buffer(buffer).of(&ty, vec![index])
    }

    /// A field, element, row or swizzle of `whole`; a scalar is returned as it is.
    pub(super) fn part(&mut self, whole: Expr, depth: usize, is_written: bool) -> Expr {
        if let Type::Struct(definition) = &whole.ty {
            let field = self.random.below(definition.fields.len());
            return Kind::Field(field).of(&definition.fields[field].0.clone(), vec![whole]);
        }
        let Some((element, length)) = whole.ty.element() else { return whole };
        if let Some((scalar, shape)) = whole.ty.numeric()
            && self.random.percent(60)
        {
            let count = self.random.between(1, shape.count().min(4));
            let components = self.components(count, shape.count(), is_written);
            return Kind::Swizzle(components)
                .of(&Type::Numeric(scalar, Shape::of(count)), vec![whole]);
        }
        let index = match depth.checked_sub(1) {
            Some(depth) if self.random.percent(50) => {
                self.expression(&Type::UINT, depth).with("%", length as Number)
            }
            _ => Expr::filled(&Type::UINT, self.random.below(length) as Number),
        };
        Kind::Index.of(&element, vec![whole, index])
    }

    pub(super) fn components(
        &mut self,
        count: usize,
        end: usize,
        are_distinct: bool,
    ) -> Vec<usize> {
        if are_distinct {
            return self.random.distinct(count, end);
        }
        (0..count).map(|_| self.random.below(end)).collect()
    }

    /// A variable or an element of a buffer, if there is any.
    fn root(&mut self, depth: usize, is_written: bool) -> Option<Expr> {
        let usable: Vec<_> =
            self.scope.iter().filter(|named| named.is_writable || !is_written).collect();
        if !usable.is_empty()
            && (!self.is_in_function || self.random.percent(if is_written { 90 } else { 97 }))
        {
            // The variables of the innermost scopes come last, and are the likeliest.
            let position = self.random.below(usable.len()).max(self.random.below(usable.len()));
            return Some(usable[position].expr.clone());
        }
        let buffer = self.random.between(is_written.into(), TABLE - 1);
        self.is_in_function.then(|| self.buffer_element(buffer, depth))
    }

    /// Walks down from a random root until `accept` takes the place.
    pub(super) fn place_where(
        &mut self,
        depth: usize,
        is_written: bool,
        accept: &dyn Fn(&Type) -> bool,
    ) -> Option<Expr> {
        for _ in 0..ATTEMPTS {
            let mut place = self.root(depth, is_written)?;
            while !accept(&place.ty) && !matches!(place.ty, Type::Numeric(_, Shape::Scalar)) {
                place = self.part(place, depth, is_written);
            }
            if accept(&place.ty) {
                return Some(place);
            }
        }
        None
    }

    pub(super) fn place_of(&mut self, ty: &Type, depth: usize, is_written: bool) -> Option<Expr> {
        self.place_where(depth, is_written, &|found| found == ty)
    }

    /// An assignment, or an increment, of any type.
    pub(super) fn assignment(&mut self, depth: usize) -> Expr {
        let mut target = self.root(depth, true).expect("a function always has its buffers");
        while self.random.percent(if target.ty.numeric().is_some() { 45 } else { 80 }) {
            target = self.part(target, depth, true);
        }
        self.assignment_to(target, depth)
    }

    pub(super) fn assignment_to(&mut self, target: Expr, depth: usize) -> Expr {
        let ty = target.ty.clone();
        let (op, value) = match (ty.numeric(), self.random.below(10)) {
            (None | Some((Scalar::Bool, _)), _) | (_, 0..4) => ("", self.converted(&ty, depth)),
            (_, 4) => {
                let (by, is_postfix) = (self.random.pick(&[1, -1]), self.random.percent(50));
                return Kind::Step { by, is_postfix }.of(&ty, vec![target]);
            }
            (Some((scalar, shape)), _) => {
                let other = self.scalar();
                if other.is_integer() && scalar.yields_to(other) && self.random.percent(50) {
                    // `a op= b` works in the higher of the two types.
                    let value = self.expression(&Type::Numeric(other, shape), depth).with("|", 1);
                    (self.random.pick(&["+", "*", "/", "%"]), value)
                } else {
                    let op = self.operator(scalar);
                    (op, self.right_operand(op, &ty, depth))
                }
            }
        };
        Kind::Assign(op).of(&ty, vec![target, value])
    }

    /// A call of a function with this result, or with any.
    pub(super) fn call(&mut self, result: Option<&Type>, depth: usize) -> Option<Expr> {
        let result_of = |id: usize| {
            self.functions[id].result.as_ref().map_or(Type::Void, |expr| expr.ty.clone())
        };
        let fits = |id: &usize| result.is_none_or(|ty| *ty == result_of(*id));
        let candidates: Vec<_> =
            (0..self.functions.len()).filter(fits).map(|id| (id, result_of(id))).collect();
        if candidates.is_empty() || self.calls_left == 0 {
            return None;
        }
        let (id, result) = self.random.pick(&candidates);
        let (owner, mut arguments) = (self.functions[id].owner.clone(), Vec::new());
        if let Some(owner) = &owner {
            arguments.push(self.place_of(owner, depth, true)?);
        }
        for parameter in self.functions[id].parameters.clone() {
            arguments.push(match parameter.mode {
                Mode::In => self.converted(&parameter.ty, depth),
                _ => self.output_argument(&parameter.ty, &arguments, depth)?,
            });
        }
        self.calls_left = self.calls_left.saturating_sub(1);
        let kind = if owner.is_some() { Kind::CallMethod(id) } else { Kind::Call(id) };
        Some(kind.of(&result, arguments))
    }

    /// Often the same variable as an earlier argument, which the callee must not notice.
    fn output_argument(&mut self, ty: &Type, earlier: &[Expr], depth: usize) -> Option<Expr> {
        let is_repeatable = |named: &&Named| {
            let Kind::Variable(id) = named.expr.kind else { return false };
            let is_earlier = earlier
                .iter()
                .any(|other| matches!(other.kind, Kind::Variable(other) if other == id));
            named.is_writable && named.expr.ty == *ty && is_earlier
        };
        if let Some(named) = self.scope.iter().find(is_repeatable)
            && self.random.percent(60)
        {
            return Some(named.expr.clone());
        }
        let place = self.place_where(depth, true, &|found| is_passable(found, ty));
        // An array in memory is passed itself, where the evaluator would copy it.
        place.filter(|place| !(place.is_stored() && place.ty.has_arrays()))
    }
}

/// Whether an `out` argument converts to its parameter and back for every value.
fn is_passable(argument: &Type, parameter: &Type) -> bool {
    match (argument.numeric(), parameter.numeric()) {
        (Some((a, shape)), Some((b, other))) if a.is_integer() && b.is_integer() => shape == other,
        _ => argument == parameter,
    }
}
