//! The functions that a test can call on the CPU.
//!
//! Invariant: each comes with a kernel that calls it. The buffer `__0` holds its first argument, and
//! so on; the one after the last holds its result.

use super::bindings::Binder;
use super::unbound::has_layout;
use super::{Callable, Parameter};
use crate::MatrixOrder;
use crate::layout::rules::Rule;
use crate::sema::tree::{Function, FunctionId, Modifiers};
use crate::sema::types::{Shape, Type, TypeId, Types};

/// `name` as a variable of the type.
fn declaration(types: &Types, mut ty: TypeId, name: &str) -> String {
    let mut lengths = String::new();
    while let Type::Array(element, length) = types.get(ty) {
        lengths += &format!("[{}]", length.unwrap_or(0));
        ty = element;
    }
    format!("{} {name}{lengths}", types.name(ty))
}

fn buffer(types: &Types, ty: TypeId, at: usize) -> String {
    let is_matrix = matches!(types.get(types.innermost(ty)), Type::Numeric(_, Shape::Matrix(..)));
    let (order, value) =
        (if is_matrix { "column_major" } else { "" }, declaration(types, ty, "__value"));
    format!("struct __Held{at} {{ {order} {value}; }}; RWStructuredBuffer<__Held{at}> __{at}; ")
}

/// All on one line, which stands for that of the function.
fn caller(types: &Types, function: &Function, name: &str) -> String {
    let [mut buffers, mut before, mut after] = [const { String::new() }; 3];
    let mut arguments = Vec::new();
    for (at, parameter) in function.parameters().iter().map(|it| &it.variable).enumerate() {
        buffers += &buffer(types, parameter.ty, at);
        arguments.push(format!("__argument{at}"));
        before +=
            &format!("{} = __{at}[0].__value; ", declaration(types, parameter.ty, &arguments[at]));
        if parameter.modifiers.has(Modifiers::OUT) {
            after += &format!("__{at}[0].__value = __argument{at}; ");
        }
    }
    if function.result.ty != TypeId::VOID {
        buffers += &buffer(types, function.result.ty, arguments.len());
        before += &format!("__{}[0].__value = ", arguments.len());
    }
    format!(
        "{buffers}[numthreads(1, 1, 1)] void {}() {{ {before}::{name}({}); {after}}}",
        Callable::KERNEL,
        arguments.join(", ")
    )
}

impl Binder<'_, '_> {
    /// Describes the free functions that take and give only data.
    pub(super) fn add_functions(&mut self) {
        let (cx, types) = (self.data.cx, &self.data.cx.program.types);
        let is_data = |ty: TypeId| {
            let summary = types.summary(ty);
            has_layout(types, ty)
                && summary.size > 0
                && !summary.has_objects
                && !types.name(ty).contains("(unnamed)")
        };
        for (id, function) in cx.program.functions.iter().enumerate() {
            let is_callable = !function.is_nested
                && function.body.is_some()
                && (function.result.ty == TypeId::VOID || is_data(function.result.ty))
                && function.parameters().iter().all(|it| is_data(it.variable.ty));
            if is_callable {
                let described = self.callable(function, cx.function_name(FunctionId::new(id)));
                self.interface.functions.push(described);
            }
        }
    }

    fn callable(&mut self, function: &Function, name: String) -> Callable {
        let cx = self.data.cx;
        let rule = Rule::of_storage_buffers(cx.options.layout_rules());
        let mut data = |ty| self.data.data(ty, MatrixOrder::ColumnMajor, rule);
        let parameters = function.parameters().iter().map(|it| Parameter {
            name: cx.symbols.text(it.variable.name).into(),
            ty: data(it.variable.ty),
            is_written: it.variable.modifiers.has(Modifiers::OUT),
        });
        Callable {
            parameters: parameters.collect(),
            result: (function.result.ty != TypeId::VOID).then(|| data(function.result.ty)),
            caller: caller(&cx.program.types, function, &name),
            name,
            doc: cx.sources.comment(function.span),
            declared_at: cx.sources.location(function.result.span),
        }
    }
}
