//! Checks calls of the ray-tracing intrinsics, `printf`, `vk::` functions and their objects' methods.
//!
//! Invariant: what SPIR-V wants as a literal is a constant here.

use super::rays::{QUERY_METHODS, RAY_VALUES, find_query_method, query_method_names};
use super::{Call, FunctionName};
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::Primop;
use crate::sema::builtins::Builtin;
use crate::sema::builtins::signature::*;
use crate::sema::tree::{Expr, ExprKind, Ident};
use crate::sema::types::{Object, ObjectKind, Scalar, Shape, TypeId};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;

const UINT64: Parameter = exact(TypeId::scalar(Scalar::Uint64));
const SCENE: Parameter = object(ObjectKind::AccelerationStructure);
/// Of a raw load or store that names none.
const DEFAULT_ALIGNMENT: u64 = 4;

impl Checker<'_, '_> {
    pub(in crate::sema::builtins) fn call_vulkan(
        &mut self,
        name: FunctionName,
        templates: &[TemplateValue],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let call = match name {
            FunctionName::Call(call @ (Call::RawBufferLoad | Call::RawBufferStore)) => {
                return self.raw_access(call, templates, arguments, span);
            }
            FunctionName::PointerCast { is_static } => {
                return self.pointer_cast(is_static, templates, arguments, span);
            }
            FunctionName::Call(call) => call,
        };
        self.no_template_arguments(call.name(), templates, span)?;
        let (parameters, result) = match call {
            Call::Printf => return self.printf(arguments, span),
            Call::RayValue(row) => (vec![], exact(RAY_VALUES[usize::from(row)].ty)),
            Call::TraceRay => {
                let ray = exact(self.ray_desc());
                (vec![SCENE, UINT, UINT, UINT, UINT, UINT, ray, STRUCT.inout()], VOID)
            }
            Call::RunCallable => (vec![UINT, STRUCT.inout()], VOID),
            Call::ReportHit => (vec![FLOAT, UINT, STRUCT], BOOL),
            Call::ReadClock => (vec![UINT], UINT64),
            Call::ExecutionMode { ids } => {
                let mut parameters = vec![if ids { ANY } else { UINT }; arguments.len().max(1)];
                parameters[0] = UINT;
                (parameters, VOID)
            }
            _ => (vec![], VOID),
        };
        self.vulkan_call(call, &parameters, result, arguments, span)
    }

    fn vulkan_call(
        &mut self,
        call: Call,
        parameters: &[Parameter],
        result: Parameter,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let signature = Signature { class: Class::Any, parameters, result };
        let (arguments, ty) = self.apply(call.name(), signature, arguments, span)?;
        if let (Call::TraceRay | Call::RunCallable | Call::ReportHit, Some(data)) =
            (call, arguments.last())
            && self.program.types.summary(data.ty).has_resources
        {
            let text = "what is passed between ray-tracing shaders cannot hold a resource";
            return Err(self.diagnostics.error(data.span, text));
        }
        Ok(Expr::builtin(Builtin::Vulkan(call), arguments, ty, span))
    }

    fn printf(&mut self, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        if arguments.first().is_none_or(|format| format.ty != TypeId::STRING) {
            return Err(self.diagnostics.error(span, "`printf` takes a format string first"));
        }
        let mut passed = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let argument = self.settle(argument);
            passed.push(match self.program.types.arithmetic(argument.ty) {
                _ if passed.is_empty() => argument,
                Some((Scalar::Bool, shape @ (Shape::Scalar | Shape::Vector(_)))) => {
                    self.cast(argument, TypeId::numeric(Scalar::Uint, shape))?
                }
                Some((_, Shape::Scalar | Shape::Vector(_))) => argument,
                _ => {
                    let name = self.type_name(argument.ty);
                    let text = format!("`printf` prints scalars and vectors, not `{name}`");
                    return Err(self.diagnostics.error(argument.span, text));
                }
            });
        }
        Ok(Expr::builtin(Builtin::Vulkan(Call::Printf), passed, TypeId::VOID, span))
    }

    fn raw_access(
        &mut self,
        call: Call,
        templates: &[TemplateValue],
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let is_store = call == Call::RawBufferStore;
        let named = match templates {
            [] => None,
            [TemplateValue::Type(ty)] => Some(ty.ty),
            _ => {
                let text = format!("`vk::{}` takes one type as its template argument", call.name());
                return Err(self.diagnostics.error(span, text));
            }
        };
        if arguments.len() == 1 + usize::from(is_store) {
            arguments.push(Expr::constant(TypeId::UINT, &[DEFAULT_ALIGNMENT], span));
        }
        let checked = if is_store {
            self.vulkan_call(
                call,
                &[UINT64, named.map_or(ANY, exact), UINT],
                VOID,
                arguments,
                span,
            )?
        } else {
            self.vulkan_call(call, &[UINT64, UINT], named.map_or(UINT, exact), arguments, span)?
        };
        if let ExprKind::Builtin(_, arguments) = &checked.kind {
            self.check_addressable(if is_store { arguments[1].ty } else { checked.ty }, span)?;
            let alignment = &arguments[arguments.len() - 1];
            let Some(&[bytes]) = alignment.scalars() else {
                return Err(self
                    .diagnostics
                    .error(alignment.span, "the alignment must be a constant"));
            };
            self.check_alignment(bytes, alignment.span)?;
        }
        Ok(checked)
    }

    fn pointer_cast(
        &mut self,
        is_static: bool,
        templates: &[TemplateValue],
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let (to, pointer) = (self.buffer_pointer(templates, span)?, arguments.pop());
        let types = &self.program.types;
        let as_pointer = |ty| types.as_object(ty).filter(|it| it.kind == ObjectKind::BufferPointer);
        let objects =
            pointer.as_ref().and_then(|it| as_pointer(it.ty)).zip(to.and_then(as_pointer));
        let (Some(to), Some(pointer), Some((source, target)), []) =
            (to, pointer, objects, &arguments[..])
        else {
            let error =
                Diagnostic::error(span, "a pointer cast takes a type and one `vk::BufferPointer`");
            return Err(self
                .diagnostics
                .report(error.help("write `vk::reinterpret_pointer_cast<T>(pointer)`")));
        };
        let mut bases =
            std::iter::successors(Some(source.element), |&ty| types.as_struct(ty)?.base);
        if is_static && !bases.any(|base| base == target.element) {
            let (from, to) = (self.type_name(source.element), self.type_name(target.element));
            let error = Diagnostic::error(span, format!("`{to}` is not a base of `{from}`"));
            return Err(self.diagnostics.report(error.help("use `vk::reinterpret_pointer_cast`")));
        }
        if is_static && source.count != 0 && target.count > source.count {
            let text = "`vk::static_pointer_cast` cannot raise a pointer's alignment";
            return Err(self.diagnostics.error(span, text));
        }
        Ok(Expr { kind: ExprKind::Convert(Box::new(pointer)), ty: to, span })
    }

    pub(in crate::sema::builtins) fn call_vulkan_method(
        &mut self,
        receiver: Expr,
        object: Object,
        name: Ident,
        templates: &[TemplateValue],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let text = self.symbols.text(name.name).to_owned();
        self.no_template_arguments(&text, templates, span)?;
        if object.kind == ObjectKind::BufferPointer {
            if text == "Get" && arguments.is_empty() {
                let kind = ExprKind::Contents(Box::new(receiver));
                return Ok(Expr { kind, ty: object.element, span });
            }
            let text = "the only method of a `vk::BufferPointer` is `Get()`, without arguments";
            return Err(self.diagnostics.error(name.span, text));
        }
        let Some(call) = find_query_method(&text) else {
            let error = Diagnostic::error(name.span, format!("`RayQuery` has no method `{text}`"));
            let error = error.suggest(&text, &mut query_method_names().iter().map(String::as_str));
            return Err(self.diagnostics.report(error));
        };
        self.query_method(receiver, call, &text, arguments, span)
    }

    fn query_method(
        &mut self,
        query: Expr,
        call: Call,
        name: &str,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let (parameters, result) = match call {
            Call::Query(row, _) => {
                let method = &QUERY_METHODS[usize::from(row)];
                let takes_distance = method.op == Primop::CommitBox;
                (if takes_distance { vec![FLOAT] } else { vec![] }, exact(method.ty))
            }
            _ => (vec![SCENE, UINT, UINT, exact(self.ray_desc())], VOID),
        };
        let signature = Signature { class: Class::Any, parameters: &parameters, result };
        let (mut arguments, ty) = self.apply(name, signature, arguments, span)?;
        arguments.insert(0, query);
        Ok(Expr::builtin(Builtin::Vulkan(call), arguments, ty, span))
    }
}
