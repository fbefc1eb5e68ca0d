//! The values of expressions.
//!
//! Invariant: the builder's span and flags are those of the innermost expression being lowered.

use super::Lowerer;
use super::place::{Place, PlaceKind};
use crate::diagnostic::Result;
use crate::ir::{self, Constant, Hint, Op, Value};
use crate::ops::{Binary, Unary};
use crate::sema::tree::{Expr, ExprKind, Update, Variable};
use crate::sema::types::TypeId;

/// The most nodes of an arm that is evaluated whether it is chosen or not, to save a branch.
const SPECULATED_NODES: u32 = 8;

/// Whether it is a member, component or element of what an assignment or an increment gives.
fn is_part_of_assignment(mut expr: &Expr) -> bool {
    loop {
        expr = match &expr.kind {
            ExprKind::Field(base, _)
            | ExprKind::BitField(base, ..)
            | ExprKind::Swizzle(base, _) => base,
            ExprKind::Index(operands) => &operands[0],
            other => return matches!(other, ExprKind::Assign(_) | ExprKind::Update(..)),
        };
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        let outer = (self.b.span, self.b.flags);
        (self.b.span, self.b.flags.relaxed) = (expr.span, self.is_relaxed(expr.ty));
        let value = self.value_here(expr);
        (self.b.span, self.b.flags) = outer;
        value
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    /// Evaluates an expression for its effects alone.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<()> {
        match &expr.kind {
            ExprKind::Convert(operand) => self.evaluate(operand),
            _ => self.place(expr).map(drop),
        }
    }

    fn value_here(&mut self, expr: &Expr) -> Result<Value> {
        let ty = self.ty(expr.ty);
        Ok(match &expr.kind {
            ExprKind::Scalar(bits) if ty.lanes().is_some() => self.b.number(ty, *bits),
            ExprKind::Scalar(bits) => self.constant(&[*bits], expr.ty)?,
            ExprKind::Constant(scalars) => self.constant(scalars, expr.ty)?,
            ExprKind::String(text) => {
                self.b.constant(ty, Constant::String(self.cx.symbols.text(*text).to_owned()))
            }
            ExprKind::Swizzle(base, swizzle) if swizzle.count > 1 => {
                let base = self.value(base)?;
                self.pick(base, swizzle.as_slice())
            }
            ExprKind::Field(..)
            | ExprKind::BitField(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Index(_)
                if is_part_of_assignment(expr) =>
            {
                let place = self.part_of_value(expr)?;
                self.read(&place)?
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::This
            | ExprKind::Field(..)
            | ExprKind::BitField(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Index(_)
            | ExprKind::Contents(_) => {
                let place = self.place_here(expr)?;
                self.read(&place)?
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand)?;
                self.unary(*op, ty, operand)
            }
            ExprKind::Binary(op, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.binary(*op, ty, left, right)
            }
            ExprKind::Select(operands) => {
                let operands = self.values(&**operands)?;
                self.by_rows(ty, &operands, &mut |b, _, row| b.select(row[0], row[1], row[2]))
            }
            ExprKind::Conditional(operands) => self.conditional(operands, ty)?,
            ExprKind::Assign(operands) => self.assign(operands)?.1,
            ExprKind::Update(update, operands) => self.update(*update, operands)?.1,
            ExprKind::Comma(operands) => {
                self.evaluate(&operands[0])?;
                self.value(&operands[1])?
            }
            ExprKind::Convert(operand) if expr.ty == TypeId::VOID => {
                self.evaluate(operand)?;
                self.b.undefined(ty)
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand)?;
                self.convert(value, operand.ty, expr.ty)?
            }
            ExprKind::Build(operands) => self.build(operands, expr.ty)?,
            ExprKind::Call(function, arguments) => self.call(*function, arguments, expr)?,
            ExprKind::Builtin(builtin, arguments) => {
                // The addresses that a method computes need all their bits.
                if self.b.flags.relaxed {
                    self.b.flags.relaxed = arguments.iter().all(|given| self.is_relaxed(given.ty));
                }
                self.builtin(*builtin, arguments, expr)?
            }
        })
    }

    fn build(&mut self, operands: &[Expr], ty: TypeId) -> Result<Value> {
        let mut pieces = Vec::with_capacity(operands.len());
        for operand in operands {
            pieces.push((self.value(operand)?, operand.ty));
        }
        self.regroup(&pieces, ty)
    }

    fn unary(&mut self, op: Unary, result: ir::TypeId, operand: Value) -> Value {
        self.by_rows(result, &[operand], &mut |b, _, row| b.unary(op, row[0]))
    }

    fn binary(&mut self, op: Binary, result: ir::TypeId, left: Value, right: Value) -> Value {
        self.by_rows(result, &[left, right], &mut |b, ty, row| match (op, ty.lanes()) {
            (Binary::Shl | Binary::Shr, Some((scalar, _))) => {
                let mask = b.number(ty, u64::from(scalar.size()) * 8 - 1);
                let count = b.binary(Binary::And, row[1], mask);
                b.binary(op, row[0], count)
            }
            _ => b.binary(op, row[0], row[1]),
        })
    }

    fn conditional(&mut self, operands: &[Expr; 3], ty: ir::TypeId) -> Result<Value> {
        let [condition, then, otherwise] = operands;
        let condition = self.value(condition)?;
        if let Some(known) = self.b.as_scalar(condition) {
            return self.value(if known != 0 { then } else { otherwise });
        }
        let mut budget = SPECULATED_NODES;
        if ty.lanes().is_some()
            && self.may_speculate(then, &mut budget)
            && self.may_speculate(otherwise, &mut budget)
        {
            let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
            return Ok(match (self.b.as_scalar(then), self.b.as_scalar(otherwise)) {
                (_, Some(0)) if ty == ir::TypeId::BOOL => {
                    self.b.binary(Binary::And, condition, then)
                }
                (Some(1), _) if ty == ir::TypeId::BOOL => {
                    self.b.binary(Binary::Or, condition, otherwise)
                }
                _ => self.b.select(condition, then, otherwise),
            });
        }
        let (label, count) = (self.b.label(), usize::from(ty != ir::TypeId::VOID));
        let mut arm = |expr| {
            self.block(&mut |this| {
                let value = this.value(expr)?;
                this.b.terminate(Op::Exit(label), &[value][..count]);
                Ok(())
            })
        };
        let op = Op::If(label, arm(then)?, arm(otherwise)?, Hint::None);
        let results = self.b.control(op, &[condition], &[ty][..count]);
        Ok(results.first().copied().unwrap_or(condition))
    }

    /// Whether an expression is small, has no effect and is defined for all values of its locals.
    fn may_speculate(&self, expr: &Expr, budget: &mut u32) -> bool {
        let mut operands = |operands: &[Expr]| {
            let allowed = *budget > 0;
            *budget -= u32::from(allowed);
            allowed && operands.iter().all(|operand| self.may_speculate(operand, budget))
        };
        match &expr.kind {
            ExprKind::Scalar(_) | ExprKind::Constant(_) => true,
            // A parameter that is a pointer may point into a buffer, past its end.
            ExprKind::Local(id) => !self.frame.is_borrowed(*id),
            ExprKind::Field(operand, _)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand) => operands(std::slice::from_ref(operand)),
            ExprKind::Binary(Binary::Div | Binary::Rem, _) => false,
            ExprKind::Binary(_, both) => operands(&**both),
            ExprKind::Conditional(all) => operands(&**all),
            _ => false,
        }
    }

    /// Gives the target and its new value.
    pub(super) fn assign(&mut self, [target, value]: &[Expr; 2]) -> Result<(Place, Value)> {
        let value = match self.variable_named_by(target) {
            Some(variable) => self.value_for(variable, value)?,
            None => self.value(value)?,
        };
        let target = self.place(target)?;
        self.write(&target, value)?;
        let stored = self.as_stored(&target, value);
        Ok((target, stored))
    }

    fn variable_named_by(&self, target: &Expr) -> Option<&'a Variable> {
        self.types().as_object(target.ty)?;
        match &target.kind {
            ExprKind::Local(id) => Some(&self.frame.declaration(*id).variable),
            ExprKind::Global(id) => Some(&self.cx.program.globals[id.index()].variable),
            ExprKind::Field(whole, slot) => {
                let fields = &self.types().as_struct(whole.ty)?.fields;
                Some(&fields.iter().find(|field| field.slot == *slot)?.variable)
            }
            _ => None,
        }
    }

    /// Gives the target and the expression's value.
    pub(super) fn update(
        &mut self,
        update: Update,
        [target, operand]: &[Expr; 2],
    ) -> Result<(Place, Value)> {
        let right = self.value(operand)?;
        let target = self.place(target)?;
        self.b.flags.relaxed = self.is_relaxed(target.ty);
        let old = self.read(&target)?;
        self.b.flags.relaxed = self.is_relaxed(operand.ty);
        let (left, ty) = (self.convert(old, target.ty, operand.ty)?, self.ty(operand.ty));
        let result = self.binary(update.op, ty, left, right);
        let new = self.convert(result, operand.ty, target.ty)?;
        self.write(&target, new)?;
        let value = if update.yields_old { old } else { self.as_stored(&target, new) };
        Ok((target, value))
    }

    /// What reading `place` gives after `value` is written to it.
    fn as_stored(&mut self, place: &Place, value: Value) -> Value {
        let PlaceKind::Bits(word, bits) = &place.kind else { return value };
        let word = self.ty(word.ty);
        let empty = self.b.zero(word);
        let word = self.insert_bits(empty, *bits, value);
        self.extract_bits(word, *bits, place.ty)
    }
}
