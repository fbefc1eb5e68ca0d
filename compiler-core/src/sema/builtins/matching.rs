//! Fits arguments to a built-in signature.
//!
//! Invariant: `T` is the usual arithmetic combination of the arguments' scalars, or the class's
//! fallback; the shape is the smallest among the arguments that are not scalars.

use super::signature::{Class, Form, Mode, Parameter, Pattern, Signature};
use crate::diagnostic::{Diagnostic, Reported, Result};
use crate::sema::arithmetic::combine_scalars;
use crate::sema::literal_range::Range;
use crate::sema::tree::{Expr, ExprKind};
use crate::sema::types::{Object, ObjectKind, Scalar, Shape, TypeId};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;

/// The values of a signature's unknowns.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub scalar: Scalar,
    pub shape: Shape,
}

/// Why an argument does not fit.
pub(super) struct Mismatch {
    position: usize,
    expected: String,
}

impl Binding {
    /// The type that a parameter has, given the argument's.
    pub(super) fn type_of(self, parameter: Parameter, argument: TypeId) -> TypeId {
        let (scalar, form) = match parameter.pattern {
            Pattern::Exact(ty) => return ty,
            Pattern::Numeric(scalar, form) => (scalar.unwrap_or(self.scalar), form),
            _ => return argument,
        };
        let shape = match (form, self.shape) {
            (Form::Scalar, _) => Shape::Scalar,
            (Form::Vector(count), _) => Shape::Vector(count),
            (Form::Square, Shape::Matrix(r, c)) => Shape::Matrix(r.min(c), r.min(c)),
            (Form::Transposed, Shape::Matrix(rows, columns)) => Shape::Matrix(columns, rows),
            (_, shape) => shape,
        };
        TypeId::numeric(scalar, shape)
    }
}

/// The shape that both can be converted to.
fn narrower(a: Shape, b: Shape) -> Option<Shape> {
    match (a, b) {
        (Shape::Scalar, shape) | (shape, Shape::Scalar) => Some(shape),
        (Shape::Vector(a), Shape::Vector(b)) => Some(Shape::Vector(a.min(b))),
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Some(Shape::Matrix(a.min(c), b.min(d))),
        _ => None,
    }
}

/// The first type of the class that holds the values of all literal arguments.
pub(super) fn concrete(literal: Scalar, class: Class, arguments: &[Expr]) -> Scalar {
    use Scalar::*;
    if literal == LiteralFloat {
        return if class.contains(Float) { Float } else { class.fallback() };
    }
    let (mut low, mut high) = (0, 0);
    for argument in arguments {
        if let Some((LiteralInt, _)) = argument.ty.as_numeric() {
            let range = Range::of(argument);
            (low, high) = (low.min(range.low as i64), high.max(range.high as i64));
        }
    }
    let ranges = [
        (Int, i32::MIN.into(), i32::MAX.into()),
        (Uint, 0, u32::MAX.into()),
        (Int64, i64::MIN, i64::MAX),
        (Uint64, 0, i64::MAX),
        (Int16, i16::MIN.into(), i16::MAX.into()),
        (Uint16, 0, u16::MAX.into()),
    ];
    match ranges.iter().find(|row| class.contains(row.0) && row.1 <= low && high <= row.2) {
        Some(row) => row.0,
        None if class.contains(Int) => Int,
        None => class.fallback(),
    }
}

impl Checker<'_, '_> {
    /// Checks the arguments and converts them. Gives them and the type of the result.
    pub(crate) fn apply(
        &mut self,
        name: &str,
        signature: Signature,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<(Vec<Expr>, TypeId)> {
        let mut binding = self.bind(name, signature, &arguments, span)?;
        if binding.scalar.is_literal() {
            binding.scalar = concrete(binding.scalar, signature.class, &arguments);
        }
        let arguments = self.pass_to_builtin(signature, binding, arguments)?;
        Ok((arguments, binding.type_of(signature.result, TypeId::VOID)))
    }

    /// Finds the unknowns, or reports why there are none. `T` may be a literal type.
    pub(super) fn bind(
        &mut self,
        name: &str,
        signature: Signature,
        arguments: &[Expr],
        span: Span,
    ) -> Result<Binding> {
        if arguments.len() != signature.parameters.len() {
            return Err(self.wrong_count(name, &[signature.parameters.len()], arguments, span));
        }
        self.deduce_builtin(signature, arguments).map_err(|Mismatch { position, expected }| {
            let argument = &arguments[position];
            let found = self.type_name(argument.ty);
            let text =
                format!("argument {} of `{name}` must be {expected}, not `{found}`", position + 1);
            self.diagnostics.error(argument.span, text)
        })
    }

    pub(super) fn deduce_builtin(
        &self,
        signature: Signature,
        arguments: &[Expr],
    ) -> std::result::Result<Binding, Mismatch> {
        let (class, mut shape) = (signature.class, Shape::Scalar);
        let (mut scalar, mut decided) = (None, false);
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = signature.parameters[position];
            let mismatch = |expected: &str| Mismatch { position, expected: expected.to_owned() };
            let Pattern::Numeric(fixed, form) = parameter.pattern else {
                match self.object_demand(parameter.pattern, argument.ty) {
                    Some(expected) => return Err(mismatch(&expected)),
                    None => continue,
                }
            };
            let Some((own, own_shape)) = self.program.types.arithmetic(argument.ty) else {
                return Err(mismatch("a number"));
            };
            if fixed.is_none() && !decided {
                let fits = class.contains(own) || own.is_literal();
                if let (false, Some(expected)) = (fits, class.demand()) {
                    return Err(mismatch(expected));
                }
                scalar = Some(scalar.map_or(own, |so_far| combine_scalars(so_far, own)));
                decided = parameter.mode == Mode::Reference;
            }
            match (form, own_shape) {
                (Form::Scalar, _) if parameter.mode == Mode::Reference && own_shape.count() > 1 => {
                    return Err(mismatch("a scalar"));
                }
                (Form::Scalar | Form::Vector(_), _) => {}
                (Form::SharedVector, Shape::Matrix(..)) => return Err(mismatch("a vector")),
                (Form::SharedMatrix | Form::Square, Shape::Vector(_)) => {
                    return Err(mismatch("a matrix"));
                }
                _ => {
                    let kind = if let Shape::Vector(_) = shape { "a vector" } else { "a matrix" };
                    shape = narrower(shape, own_shape)
                        .ok_or_else(|| mismatch(&format!("{kind} like the others")))?;
                }
            }
        }
        let scalar = match scalar {
            Some(scalar) if class.contains(scalar) => scalar,
            _ => class.fallback(),
        };
        Ok(Binding { scalar, shape })
    }

    /// What a pattern that is not numeric asks for, unless `ty` is that.
    fn object_demand(&self, pattern: Pattern, ty: TypeId) -> Option<String> {
        let types = &self.program.types;
        let kind = match pattern {
            Pattern::Exact(_) | Pattern::Numeric(..) => return None,
            _ => types.as_object(ty).map(|object| object.kind),
        };
        let is_sampler = matches!(kind, Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler));
        match pattern {
            Pattern::Object(_) | Pattern::AnySampler
                if matches!(kind, Some(ObjectKind::HeapElement { .. })) =>
            {
                None
            }
            Pattern::Object(wanted) if kind != Some(wanted) => Some(format!(
                "a `{}`",
                super::object_name(types, Object::new(wanted, TypeId::VOID))
            )),
            Pattern::AnySampler if !is_sampler => Some("a sampler".to_owned()),
            Pattern::Struct if types.as_struct(ty).is_none() => Some("a struct".to_owned()),
            Pattern::Any if ty == TypeId::VOID => Some("a value".to_owned()),
            _ => None,
        }
    }

    pub(super) fn pass_to_builtin(
        &mut self,
        signature: Signature,
        binding: Binding,
        mut arguments: Vec<Expr>,
    ) -> Result<Vec<Expr>> {
        let mut position = 0;
        while position < arguments.len() {
            let (parameter, given) = (signature.parameters[position], arguments[position].ty);
            let ty = binding.type_of(parameter, given);
            let is_plain = matches!(
                (parameter.mode, parameter.pattern),
                (Mode::In, Pattern::Exact(_) | Pattern::Numeric(..))
            );
            if !is_plain || given != ty {
                let stand_in = Expr { kind: ExprKind::Scalar(0), ..arguments[position] };
                let argument = std::mem::replace(&mut arguments[position], stand_in);
                arguments[position] = self.pass_argument(parameter, argument, ty)?;
            }
            position += 1;
        }
        Ok(arguments)
    }

    fn pass_argument(&mut self, parameter: Parameter, argument: Expr, ty: TypeId) -> Result<Expr> {
        match (parameter.mode, parameter.pattern) {
            (Mode::In, Pattern::Any) => Ok(self.settle(argument)),
            (Mode::In, Pattern::Object(kind)) => self.pass_object(argument, kind),
            (Mode::In, Pattern::AnySampler) => self.pass_object(argument, ObjectKind::Sampler),
            (Mode::In, Pattern::Struct) => Ok(argument),
            (Mode::In, _) => self.convert(argument, ty),
            (Mode::Out, _) => self.output_argument(argument, ty, false),
            (Mode::InOut, _) => self.output_argument(argument, ty, true),
            (Mode::Reference, _) => self.require_reference(&argument).map(|()| argument),
        }
    }

    /// Makes an element of a heap an object of that kind.
    fn pass_object(&mut self, argument: Expr, kind: ObjectKind) -> Result<Expr> {
        match self.program.types.as_object(argument.ty) {
            Some(Object { kind: ObjectKind::HeapElement { .. }, .. }) => {
                let ty = self.object_type(Object::new(kind, TypeId::VOID));
                self.heap_resource(argument, ty)
            }
            _ => Ok(argument),
        }
    }

    /// Reports that a call has none of the numbers of arguments that it may have.
    pub(crate) fn wrong_count(
        &mut self,
        name: &str,
        counts: &[usize],
        arguments: &[Expr],
        span: Span,
    ) -> Reported {
        let mut allowed = String::new();
        for (position, count) in counts.iter().enumerate() {
            let last = position + 1 == counts.len();
            let joint = if position == 0 {
                ""
            } else if last {
                " or "
            } else {
                ", "
            };
            allowed += &format!("{joint}{count}");
        }
        let plural = if counts == [1] { "" } else { "s" };
        let text = format!("`{name}` takes {allowed} argument{plural}, not {}", arguments.len());
        self.diagnostics.error(span, text)
    }

    /// Fails before shader model 6.`minor`.
    pub(crate) fn require_model(&mut self, name: &str, minor: u8, span: Span) -> Result<()> {
        let crate::ShaderModel(major, current) = self.options.shader_model;
        if minor == 0 || (major, current) >= (6, minor) {
            return Ok(());
        }
        let error = Diagnostic::error(span, format!("`{name}` needs shader model 6.{minor}"))
            .help(format!("this shader is compiled for shader model {major}.{current}"));
        Err(self.diagnostics.report(error))
    }

    pub(crate) fn no_template_arguments(
        &mut self,
        name: &str,
        arguments: &[TemplateValue],
        span: Span,
    ) -> Result<()> {
        if arguments.is_empty() {
            return Ok(());
        }
        Err(self.diagnostics.error(span, format!("`{name}` takes no template arguments")))
    }
}
