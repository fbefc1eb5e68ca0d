//! Checks calls of intrinsic functions.
//!
//! Invariant: a call's result has a literal type only if it is folded to a constant.

use super::intrinsics::{INTRINSICS, Intrinsic, UNSUPPORTED};
use super::matching::{Binding, concrete};
use super::operation::{Operation, Whole};
use super::signature::{ANY_SAMPLER, BOOL, Class, Form, Pattern, Signature};
use super::{Builtin, FunctionName, fold};
use crate::diagnostic::{Diagnostic, Extension, Result};
use crate::sema::tree::{Expr, ExprKind};
use crate::sema::types::{Access, Scalar, Shape, TypeId};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;

/// The rows from `first` on that have its name.
fn overloads(first: u16) -> &'static [Intrinsic] {
    let rows = &INTRINSICS[first.into()..];
    let more = rows.len() > 1 && rows[1].name == rows[0].name;
    &rows[..1 + usize::from(more)]
}

/// The row of that name with `count` parameters.
fn overload(first: u16, count: usize) -> Option<u16> {
    let position = overloads(first).iter().position(|row| row.signature.parameters.len() == count);
    Some(first + position? as u16)
}

/// The shapes of `mul`'s operands and result, after the longer inner dimension is cut.
fn product_shapes(a: Shape, b: Shape) -> [Shape; 3] {
    use Shape::{Matrix, Vector};
    match (a, b) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => [a, b, other],
        (Vector(m), Vector(n)) => [Vector(m.min(n)), Vector(m.min(n)), Shape::Scalar],
        (Vector(m), Matrix(n, c)) => [Vector(m.min(n)), Matrix(m.min(n), c), Vector(c)],
        (Matrix(r, m), Vector(n)) => [Matrix(r, m.min(n)), Vector(m.min(n)), Vector(r)],
        (Matrix(r, m), Matrix(n, c)) => [Matrix(r, m.min(n)), Matrix(m.min(n), c), Matrix(r, c)],
    }
}

fn is_16_bit(pattern: Pattern) -> bool {
    let scalar = match pattern {
        Pattern::Exact(ty) => ty.as_numeric().map(|numeric| numeric.0),
        Pattern::Numeric(scalar, _) => scalar,
        _ => None,
    };
    matches!(scalar, Some(Scalar::Int16 | Scalar::Uint16 | Scalar::Float16))
}

impl Checker<'_, '_> {
    /// Whether the intrinsic can be called with the arguments.
    pub(crate) fn intrinsic_takes(
        &mut self,
        name: FunctionName,
        arguments: &[Expr],
        span: Span,
    ) -> bool {
        let FunctionName::Intrinsic(first) = name else {
            let mark = self.diagnostics.mark();
            let call = self.attempt(|c| c.call_intrinsic(name, &[], arguments.to_vec(), span));
            return call.inspect(|_| _ = self.diagnostics.take_since(mark)).is_some();
        };
        self.intrinsic_cost(first, arguments).is_some()
    }

    fn intrinsic_cost(&mut self, first: u16, arguments: &[Expr]) -> Option<u64> {
        let row = &INTRINSICS[usize::from(overload(first, arguments.len())?)];
        let binding = self.deduce_builtin(row.signature, arguments).ok()?;
        let mut total = 0u64;
        for (argument, &parameter) in arguments.iter().zip(row.signature.parameters) {
            let ty = match row.operation {
                Operation::Whole(Whole::Mul) => argument.ty.with_scalar(binding.scalar),
                _ => binding.type_of(parameter, argument.ty),
            };
            total = total.saturating_add(self.conversion_cost(argument.ty, ty)?);
        }
        Some(total)
    }

    pub(crate) fn call_intrinsic(
        &mut self,
        name: FunctionName,
        templates: &[TemplateValue],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let first = match name {
            FunctionName::Intrinsic(first) => first,
            FunctionName::Vulkan(name) => {
                return self.call_vulkan(name, templates, arguments, span);
            }
            FunctionName::Unsupported(position) => {
                let (name, help) = UNSUPPORTED[usize::from(position)];
                let text = format!("`{}` is not supported", name.trim_end_matches('*'));
                return Err(self.diagnostics.report(Diagnostic::error(span, text).help(help)));
            }
        };
        self.no_template_arguments(INTRINSICS[usize::from(first)].name, templates, span)?;
        let position = self.available_row(first, &arguments, span)?;
        let row = &INTRINSICS[usize::from(position)];
        let (arguments, ty) = match row.operation {
            Operation::Whole(Whole::Mul) => self.product_arguments(row, arguments, span)?,
            Operation::Whole(Whole::AddUint64) => self.pair_arguments(row, arguments, span)?,
            Operation::Whole(Whole::Dot2Add) => self.half_arguments(row, arguments, span)?,
            Operation::Barrier => self.barrier_arguments(row, arguments, span)?,
            Operation::Select if self.program.types.as_object(arguments[1].ty).is_some() => {
                self.sampler_choice(arguments, span)?
            }
            _ => match self.bind(row.name, row.signature, &arguments, span)? {
                binding if binding.scalar.is_literal() => {
                    if let Some(folded) = self.fold_literals(row, binding, &arguments, span) {
                        return Ok(folded);
                    }
                    self.apply(row.name, row.signature, arguments, span)?
                }
                binding => {
                    let arguments = self.pass_to_builtin(row.signature, binding, arguments)?;
                    (arguments, binding.type_of(row.signature.result, TypeId::VOID))
                }
            },
        };
        if let Some(scalars) = fold::call(row.operation, &arguments, ty) {
            return Ok(Expr::constant(ty, &scalars, span));
        }
        Ok(call_expression(position, arguments, ty, span))
    }

    /// The row from `first` on that takes `arguments`, if the options allow it.
    fn available_row(&mut self, first: u16, arguments: &[Expr], span: Span) -> Result<u16> {
        let name = INTRINSICS[usize::from(first)].name;
        let Some(position) = overload(first, arguments.len()) else {
            let rows = overloads(first).iter();
            let counts: Vec<usize> = rows.map(|row| row.signature.parameters.len()).collect();
            return Err(self.wrong_count(name, &counts, arguments, span));
        };
        let row = &INTRINSICS[usize::from(position)];
        self.require_model(name, row.model, span)?;
        if name == "assert" {
            self.diagnostics.extension(span, Extension::Assert);
        }
        if !self.options.enable_16bit_types && is_16_bit(row.signature.result.pattern) {
            let error = Diagnostic::error(span, format!("`{name}` needs 16-bit types"));
            return Err(self
                .diagnostics
                .report(error.help_option("turn them on with", "enable_16bit_types")));
        }
        Ok(position)
    }

    /// The value of a call on literals, which is a literal too if its type is `T`.
    fn fold_literals(
        &mut self,
        row: &Intrinsic,
        binding: Binding,
        arguments: &[Expr],
        span: Span,
    ) -> Option<Expr> {
        let keeps_type =
            matches!(row.signature.result.pattern, Pattern::Numeric(None, Form::Shared));
        let all_constant = arguments.iter().all(|argument| argument.scalars().is_some());
        if !keeps_type || !all_constant || row.signature.class == Class::Integer {
            return None;
        }
        let mark = self.diagnostics.mark();
        let passed = self.pass_to_builtin(row.signature, binding, arguments.to_vec());
        self.diagnostics.take_since(mark);
        let ty = binding.type_of(row.signature.result, TypeId::VOID);
        Some(Expr::constant(ty, &fold::call(row.operation, &passed.ok()?, ty)?, span))
    }

    fn product_arguments(
        &mut self,
        row: &Intrinsic,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<(Vec<Expr>, TypeId)> {
        let mut scalar = self.bind(row.name, row.signature, &arguments, span)?.scalar;
        if scalar.is_literal() {
            scalar = concrete(scalar, row.signature.class, &arguments);
        }
        let shape = |expr: &Expr| expr.ty.as_numeric().map_or(Shape::Scalar, |numeric| numeric.1);
        let shapes = product_shapes(shape(&arguments[0]), shape(&arguments[1]));
        let mut passed = Vec::with_capacity(2);
        for argument in arguments {
            passed.push(self.convert(argument, TypeId::numeric(scalar, shapes[passed.len()]))?);
        }
        Ok((passed, TypeId::numeric(scalar, shapes[2])))
    }

    /// For a function on pairs of words.
    fn pair_arguments(
        &mut self,
        row: &Intrinsic,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<(Vec<Expr>, TypeId)> {
        let (arguments, ty) = self.apply(row.name, row.signature, arguments, span)?;
        if matches!(ty.as_numeric(), Some((_, Shape::Vector(2 | 4)))) {
            return Ok((arguments, ty));
        }
        Err(self.diagnostics.error(span, format!("`{}` takes `uint2` or `uint4`", row.name)))
    }

    /// For `dot2add`, whose halves are 32 bits wide unless 16-bit types are on.
    fn half_arguments(
        &mut self,
        row: &Intrinsic,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<(Vec<Expr>, TypeId)> {
        let halves = super::signature::lanes(self.half(), 2);
        let parameters = &[halves, halves, row.signature.parameters[2]];
        self.apply(row.name, Signature { parameters, ..row.signature }, arguments, span)
    }

    /// Gives the two sets of flags as constants. A resource stands for its kind of memory.
    fn barrier_arguments(
        &mut self,
        row: &Intrinsic,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<(Vec<Expr>, TypeId)> {
        if let Some(object) = self.program.types.as_object(arguments[0].ty) {
            if object.kind.access() == Access::Read {
                let text = "`Barrier` takes memory flags or a writable resource";
                return Err(self.diagnostics.error(arguments[0].span, text));
            }
            let memory = super::operation::barrier::UAV_MEMORY.into();
            arguments[0] = Expr::constant(TypeId::UINT, &[memory], arguments[0].span);
        }
        let parameters = &[row.signature.parameters[1]; 2];
        let signature = Signature { parameters, ..row.signature };
        let (arguments, ty) = self.apply(row.name, signature, arguments, span)?;
        for (argument, limit) in arguments.iter().zip([16, 8]) {
            if argument.scalars().is_none_or(|flags| flags[0] >= limit) {
                let text = "an argument of `Barrier` must be a constant made of its flags";
                return Err(self.diagnostics.error(argument.span, text));
            }
        }
        Ok((arguments, ty))
    }

    /// `select` between two samplers.
    fn sampler_choice(&mut self, arguments: Vec<Expr>, span: Span) -> Result<(Vec<Expr>, TypeId)> {
        let other = super::signature::exact(arguments[1].ty);
        let parameters = &[BOOL, ANY_SAMPLER, other];
        let signature = Signature { class: Class::Any, parameters, result: other };
        self.apply("select", signature, arguments, span)
    }
}

/// The call of a row, or the operator that it stands for.
fn call_expression(row: u16, arguments: Vec<Expr>, ty: TypeId, span: Span) -> Expr {
    let operation = INTRINSICS[usize::from(row)].operation;
    let operator = match operation {
        Operation::Select => arguments.into_boxed_slice().try_into().map(ExprKind::Select),
        Operation::Logical(op) => {
            arguments.into_boxed_slice().try_into().map(|operands| ExprKind::Binary(op, operands))
        }
        _ => return Expr::builtin(Builtin::Intrinsic(row), arguments, ty, span),
    };
    let kind = operator.unwrap_or_else(|_| unreachable!("the signature fixes the count"));
    Expr { kind, ty, span }
}
