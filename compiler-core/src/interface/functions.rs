//! The functions that a test can call on the CPU.
//!
//! Invariant: each comes with an entry point that calls it. `__0` is its first argument if that is a
//! resource, and else has a buffer for each lane that holds it, and so on. The one after the last
//! holds the result, and the one after that a word that is set unless the lane is discarded.

use super::bindings::Binder;
use super::reach::Search;
use super::unbound::has_layout;
use super::{Callable, DataType, Parameter, Passed, Reach};
use crate::layout::Layout;
use crate::layout::rules::Rule;
use crate::lower::externals::Externals;
use crate::lower::walk::Writes;
use crate::sema::tree::{Function, FunctionId, Modifiers};
use crate::sema::types::{ObjectKind, Shape, Type, TypeId, Types};
use crate::{MatrixOrder, Stage};

/// A parameter, or the object of a method.
struct Argument<'a> {
    name: &'a str,
    ty: TypeId,
    is_written: bool,
}

fn is_data(types: &Types, ty: TypeId) -> bool {
    has_layout(types, ty) && types.summary(ty).size > 0 && !types.name(ty).contains("(unnamed)")
}

/// Whether one value of Rust can stand for the resource.
fn can_be_lent(types: &Types, ty: TypeId) -> bool {
    use ObjectKind::*;
    types.as_object(ty).is_some_and(|it| {
        matches!(
            it.kind,
            Texture(_)
                | Sampler
                | ComparisonSampler
                | StructuredBuffer(_)
                | ByteAddressBuffer(_)
                | ConstantBuffer
        )
    })
}

/// `name` as a variable of the type.
fn declaration(types: &Types, mut ty: TypeId, name: &str) -> String {
    let mut lengths = String::new();
    while let Type::Array(element, length) = types.get(ty) {
        lengths += &format!("[{}]", length.unwrap_or(0));
        ty = element;
    }
    format!("{} {name}{lengths}", types.name(ty))
}

fn buffers(types: &Types, ty: TypeId, at: usize) -> String {
    let is_matrix = matches!(types.get(types.innermost(ty)), Type::Numeric(_, Shape::Matrix(..)));
    let (order, value) =
        (if is_matrix { "column_major" } else { "" }, declaration(types, ty, "__value"));
    format!("struct __Held{at} {{ {order} {value}; }}; RWStructuredBuffer<__Held{at}> __{at}[4]; ")
}

/// All on one line, which stands for that of the function. `callee` is how a call starts.
fn caller(types: &Types, function: &Function, callee: &str, arguments: &[Argument]) -> String {
    let [mut globals, mut before, mut after] = [const { String::new() }; 3];
    let (held, count) = (|at| format!("__{at}[__lane][0].__value"), arguments.len());
    let names: Vec<_> = (0..count).map(|at| format!("__argument{at}")).collect();
    for (at, (argument, name)) in arguments.iter().zip(&names).enumerate() {
        let local = declaration(types, argument.ty, name);
        if can_be_lent(types, argument.ty) {
            globals += &format!("{} __{at}; ", types.name(argument.ty));
            before += &format!("{local} = __{at}; ");
            continue;
        }
        globals += &buffers(types, argument.ty, at);
        before += &format!("{local} = {}; ", held(at));
        if argument.is_written {
            after += &format!("{} = {name}; ", held(at));
        }
    }
    if function.result.ty != TypeId::VOID {
        globals += &buffers(types, function.result.ty, count);
        before += &format!("{} = ", held(count));
    }
    let (passed, kept) = (names[function.owner.is_some().into()..].join(", "), held(count + 1));
    globals += &buffers(types, TypeId::UINT, count + 1);
    format!("{globals}__ENTRY {{ {before}{callee}({passed}); {after}{kept} = 1; }}")
}

impl Binder<'_, '_> {
    /// Describes the functions that the CPU can run, and what keeps it from running an entry point.
    pub(super) fn add_functions(&mut self, layout: &Layout, externals: &Externals) {
        let cx = self.data.cx;
        let (mut search, mut writes) = (Search::new(cx, layout), Writes::default());
        for id in (0..cx.program.functions.len()).map(FunctionId::new) {
            let uses = search.function(id);
            if uses.lack.is_none() {
                let described =
                    self.callable(id, writes.of(cx.program, id).object, uses.named(layout));
                self.interface.functions.extend(described);
            }
        }
        let mut entries = self.module.entry_points.iter().zip(&externals.entries);
        let lack = entries.find_map(|(entry, record)| match entry.stage {
            Stage::Compute | Stage::Vertex | Stage::Pixel => {
                search.function(record.function).lack.map(|(span, what)| (span, what.to_owned()))
            }
            other => Some((
                cx.program.functions[record.function.index()].result.span,
                format!("{} shaders", other.name()),
            )),
        });
        self.interface.beyond_cpu = lack.map(|(span, what)| (what, cx.sources.location(span)));
    }

    fn callable(&mut self, id: FunctionId, writes_object: bool, reach: Reach) -> Option<Callable> {
        let cx = self.data.cx;
        let (function, types) = (&cx.program.functions[id.index()], &cx.program.types);
        let object =
            function.owner.map(|ty| Argument { name: "this", ty, is_written: writes_object });
        let parameters = function.parameters().iter().map(|it| Argument {
            name: cx.symbols.text(it.variable.name),
            ty: it.variable.ty,
            is_written: it.variable.modifiers.has(Modifiers::OUT),
        });
        let arguments: Vec<_> = object.into_iter().chain(parameters).collect();
        let (own_name, result) = (
            cx.symbols.text(function.result.name),
            Some(function.result.ty).filter(|&it| it != TypeId::VOID),
        );
        let is_callable = function.body.is_some()
            && own_name != "operator"
            && !cx.sources.locate(function.result.span)?.0.starts_with("<built-in>")
            && result.is_none_or(|ty| is_data(types, ty))
            && arguments
                .iter()
                .all(|it| is_data(types, it.ty) || can_be_lent(types, it.ty) && !it.is_written);
        if !is_callable {
            return None;
        }
        let instance = cx.program.instance_names.get(&id).map_or("", String::as_str);
        let name = cx.function_name(id) + instance;
        let callee = if function.owner.is_some() {
            format!("__argument0.{own_name}{instance}")
        } else {
            format!("::{name}")
        };
        Some(Callable {
            parameters: arguments.iter().map(|it| self.parameter(it)).collect::<Option<_>>()?,
            result: result.map(|ty| self.held(ty)),
            caller: caller(types, function, &callee, &arguments),
            name: name.replace(" >", ">"),
            reach,
            doc: cx.sources.comment(function.span),
            declared_at: cx.sources.location(function.result.span),
        })
    }

    fn parameter(&mut self, &Argument { name, ty, is_written }: &Argument) -> Option<Parameter> {
        let ty = match can_be_lent(&self.data.cx.program.types, ty) {
            true => Passed::Resource(self.view(ty)?.0?),
            false => Passed::Data(self.held(ty)),
        };
        Some(Parameter { name: name.into(), ty, is_written })
    }

    fn held(&mut self, ty: TypeId) -> DataType {
        let rule = Rule::of_storage_buffers(self.data.cx.options.layout_rules());
        self.data.data(ty, MatrixOrder::ColumnMajor, rule)
    }
}
