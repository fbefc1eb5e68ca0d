//! Vectors of more than four components, from shader model 6.9 on.
//!
//! Invariant: one is a struct around an array, and an operation on it is the same operation on each
//! run of up to four components. So no later stage knows of them, and every device has them.

use super::Checker;
use super::builtins::FunctionName;
use super::builtins::intrinsics::INTRINSICS;
use super::builtins::operation::{Operation, Wave, Whole};
use super::tree::{Expr, ExprKind};
use super::types::{Scalar, Shape, Type, TypeId};
use crate::diagnostic::Result;
use crate::source::Span;
use crate::syntax::ast::BinaryOp;

/// Direct3D's limit.
pub(super) const LONGEST: u32 = 1024;
const RUN: u32 = 4;

type OnRun<'f, 't, 'a> = &'f mut dyn FnMut(&mut Checker<'t, 'a>, Vec<Expr>) -> Result<Expr>;

fn after(steps: Vec<Expr>, value: Expr) -> Expr {
    steps.into_iter().rfold(value, |value, step| {
        let (ty, span) = (value.ty, value.span);
        Expr::new(ExprKind::Comma(Box::new([step, value])), ty, span)
    })
}

impl<'t, 'a> Checker<'t, 'a> {
    /// The scalar and the length, if the type is a long vector.
    #[inline(always)]
    pub(super) fn as_long(&self, ty: TypeId) -> Option<(Scalar, u32)> {
        self.program.types.as_struct(ty)?.long_vector
    }

    pub(super) fn long_vector(&mut self, scalar: Scalar, length: u32) -> TypeId {
        if let Some(&known) = self.long_vectors.get(&(scalar, length)) {
            return known;
        }
        let array = self.program.types.intern(Type::Array(TypeId::scalar(scalar), Some(length)));
        let ty = self.define_struct(
            &format!("vector<{}, {length}>", scalar.name()),
            &[("components", array)],
        );
        if let Type::Struct(id) = self.program.types.get(ty) {
            self.program.types.structs[id.index()].long_vector = Some((scalar, length));
        }
        self.long_vectors.insert((scalar, length), ty);
        ty
    }

    /// The array that a long vector is around.
    pub(super) fn components(&mut self, vector: Expr) -> Expr {
        let (Type::Struct(id), span) = (self.program.types.get(vector.ty), vector.span) else {
            return vector;
        };
        self.field(vector, id, 0, span)
    }

    /// The scalar and the count of components of a scalar or a vector of any length.
    fn lanes(&self, ty: TypeId) -> Option<(Scalar, u32)> {
        match ty.as_numeric() {
            Some((_, Shape::Matrix(..))) => None,
            Some((scalar, shape)) => Some((scalar, shape.count().into())),
            None => self.as_long(ty),
        }
    }

    /// As with short vectors, a scalar is repeated and a longer vector is cut.
    pub(super) fn long_conversion_cost(&self, from: TypeId, to: TypeId) -> Option<u64> {
        let ((from, have), (to, want)) = (self.lanes(from)?, self.lanes(to)?);
        let counts = match have {
            1 => [1, 2],
            _ if have < want => return None,
            _ => [3, if have > want { 2 } else { 3 }],
        };
        self.conversion_cost(TypeId::vector(from, counts[0]), TypeId::vector(to, counts[1]))
    }

    /// A place or a constant with the value, which can then be named many times.
    fn held(&mut self, value: Expr, steps: &mut Vec<Expr>) -> Result<Expr> {
        if self.known_scalars(&value).is_some() || self.body.unevaluated > 0 {
            return Ok(value);
        }
        let value = self.settle(value);
        self.copied(value, steps)
    }

    /// The components from `first` on, as a short vector. A scalar is itself.
    fn run_of(&mut self, operand: &Expr, first: u32, count: u32) -> Result<Expr> {
        let Some((scalar, 2..)) = self.lanes(operand.ty) else { return Ok(operand.clone()) };
        let (span, mut parts) = (operand.span, Vec::new());
        for index in first..first + count {
            let index = Expr::constant(TypeId::UINT, &[index.into()], span);
            parts.push(self.element(operand.clone(), index, span)?);
        }
        self.build(TypeId::vector(scalar, count as u8), parts, span)
    }

    /// The assignments that evaluate the operands, and the result of `operate` for each run.
    fn by_runs(
        &mut self,
        operands: Vec<Expr>,
        span: Span,
        operate: OnRun<'_, 't, 'a>,
    ) -> Result<(Vec<Expr>, Vec<Expr>)> {
        let mut lengths =
            operands.iter().filter_map(|it| Some(self.lanes(it.ty)?.1)).filter(|&it| it > 1);
        let length = lengths.next().unwrap_or(1);
        if lengths.any(|other| other != length)
            || operands.iter().any(|it| self.lanes(it.ty).is_none())
        {
            return Err(self.error(
                span,
                "a long vector goes only with scalars and with vectors of its length",
            ));
        }
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        let held = operands
            .into_iter()
            .map(|operand| self.held(operand, &mut steps))
            .collect::<Result<Vec<_>>>()?;
        for first in (0..length).step_by(RUN as usize) {
            let runs = held
                .iter()
                .map(|operand| self.run_of(operand, first, RUN.min(length - first)))
                .collect::<Result<_>>()?;
            results.push(operate(self, runs)?);
        }
        Ok((steps, results))
    }

    /// An operation on each component, of operands of which one is a long vector.
    pub(super) fn each_component(
        &mut self,
        operands: Vec<Expr>,
        span: Span,
        operate: OnRun<'_, 't, 'a>,
    ) -> Result<Expr> {
        let (steps, runs) = self.by_runs(operands, span, operate)?;
        let lanes: Vec<_> = runs.iter().filter_map(|run| self.lanes(run.ty)).collect();
        let Some(&(scalar, _)) = lanes.first() else {
            return Err(self.error(span, "this does not take a long vector"));
        };
        let ty = self.long_vector(scalar.concrete(), lanes.iter().map(|it| it.1).sum());
        Ok(after(steps, self.build(ty, runs, span)?))
    }

    /// `target op= value`. With `yields_old`, it is `target++` or `target--`.
    pub(super) fn update_long(
        &mut self,
        op: BinaryOp,
        [target, value]: [Expr; 2],
        yields_old: bool,
        span: Span,
    ) -> Result<Expr> {
        let changes = |it: &Expr| {
            matches!(
                it.kind,
                ExprKind::Call(..)
                    | ExprKind::Assign(_)
                    | ExprKind::Update(..)
                    | ExprKind::Builtin(..)
            )
        };
        if target.any(&mut |it| changes(it)) {
            return Err(self.error(
                target.span,
                "a long vector that is updated must be named without a call or an assignment",
            ));
        }
        let (ty, mut steps) = (target.ty, Vec::new());
        let value = self.held(value, &mut steps)?;
        let old = self.held(target.clone(), &mut steps)?;
        let new = self.long_binary(op, old.clone(), value, span)?;
        let assignment =
            Expr::new(ExprKind::Assign(Box::new([target, self.convert(new, ty)?])), ty, span);
        Ok(after(steps, if yields_old { after(vec![assignment], old) } else { assignment }))
    }

    pub(super) fn long_binary(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Expr> {
        self.each_component(vec![left, right], span, &mut |c, mut runs| {
            let right = runs.remove(1);
            c.numeric_binary(op, runs.remove(0), right, span)
        })
    }

    pub(super) fn long_intrinsic(
        &mut self,
        name: FunctionName,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let call = &mut |c: &mut Self, runs| c.call_intrinsic(name, &[], runs, span);
        let FunctionName::Intrinsic(row) = name else { return call(self, arguments) };
        let row = &INTRINSICS[usize::from(row)];
        let joining = match row.operation {
            Operation::Each(_)
            | Operation::Derivative(_)
            | Operation::Logical(_)
            | Operation::Select => {
                return self.each_component(arguments, span, call);
            }
            Operation::Wave(wave) if is_by_component(wave) => {
                return self.each_component(arguments, span, call);
            }
            Operation::Whole(Whole::Dot) => BinaryOp::Add,
            Operation::Whole(Whole::All) => BinaryOp::And,
            Operation::Whole(Whole::Any) => BinaryOp::Or,
            _ => {
                return Err(self.error(span, format!("`{}` does not take a long vector", row.name)));
            }
        };
        let (steps, runs) = self.by_runs(arguments, span, call)?;
        let total = runs
            .into_iter()
            .map(Ok)
            .reduce(|total, run| self.numeric_binary(joining, total?, run?, span));
        Ok(after(steps, total.unwrap_or_else(|| Err(self.depends_on_error(span)))?))
    }
}

fn is_by_component(wave: Wave) -> bool {
    use crate::ops::Primop::{Ballot, WaveAll, WaveAny};
    match wave {
        Wave::Primop(op) => !matches!(op, Ballot | WaveAll | WaveAny),
        Wave::AllEqual | Wave::QuadSwap(_) | Wave::QuadRead => true,
        _ => false,
    }
}
