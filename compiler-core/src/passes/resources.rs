//! Finds the one global behind each resource that passes through control flow.
//!
//! ```text
//! %t = if %c {                           %i = if %c {
//!   yield resource @layers, 1              yield 1
//! } else {                         =>    } else {
//!   yield resource @layers, %n             yield %n
//! }                                      }
//! sample %t, ...                         sample (resource @layers, chosen %i), ...
//!
//! Origins spread forwards to a fixed point. Where two globals meet, a use is an error.
//! ```
//!
//! Requires: calls inlined, variables promoted, dead code removed.
//! Invariant: afterwards every handle that is used is an `Op::Resource` or comes from inline
//! SPIR-V, or is undefined where the options allow that.
//! Choosing between elements of one array has become choosing an index.

use super::flow::Flow;
use super::rebuild::{Visit, rebuild};
use crate::Options;
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::ir::{
    Body, Builder, FunctionId, GlobalId, Handle, Hint, ImageOp, ImageParts, Inst, Module, Op, Root,
    Type, TypeId, Value,
};
use crate::ops::ScalarType;

/// Which global a value of a resource type is, or is an element of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Unassigned,
    Global(GlobalId),
    /// Two of the globals that it may be.
    Either(GlobalId, GlobalId),
    Unknown,
}

impl Origin {
    fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Global(a), Self::Global(b)) if a != b => Self::Either(a, b),
            (Self::Unassigned, _) | (Self::Global(_), Self::Either(..) | Self::Unknown) => other,
            _ => self,
        }
    }
}

/// Whether any function has a resource that is not plainly a global, or an offset that is not
/// constant. Most have neither.
pub(super) fn need_attention(module: &Module) -> bool {
    let needs = |body: &Body, inst: &Inst| match inst.op {
        Op::Resource(_) => false,
        Op::Image(..) if varying_offset(body, inst).is_some() => true,
        Op::Unary(_) | Op::Binary(_) | Op::Access | Op::Unreachable => false,
        _ => unresolved_argument(module, body, inst).is_some(),
    };
    module
        .functions
        .iter()
        .any(|function| function.body.insts.iter().any(|inst| needs(&function.body, inst)))
}

/// An argument that is a resource but no global, or that cannot be where it is.
fn unresolved_argument(module: &Module, body: &Body, inst: &Inst) -> Option<Value> {
    let arguments = body.arguments(inst);
    let mut at = 0;
    while at < arguments.len() {
        let value = arguments[at];
        let ty = body.ty(module, value);
        if !ty.is_scalar_or_vector() {
            let is_unresolved = match module.types.get(ty) {
                Type::Pointer(_) => is_joining(inst.op),
                _ if !module.types.is_opaque(ty) => false,
                _ => {
                    is_joining(inst.op)
                        || inst.op == Op::Store
                        || !matches!(
                            body.definition(value),
                            Some((Op::Resource(_) | Op::Inline(_), _))
                        )
                }
            };
            if is_unresolved && !matches!(inst.op, Op::Note(_)) {
                return Some(value);
            }
        }
        at += 1;
    }
    None
}

/// Whether its arguments go to results or parameters.
fn is_joining(op: Op) -> bool {
    matches!(
        op,
        Op::Exit(_)
            | Op::Continue(_)
            | Op::Repeat
            | Op::FallThrough
            | Op::Loop(..)
            | Op::Switch(..)
            | Op::Select
    )
}

/// The offset of a sample or load, which Vulkan wants constant, if it is not.
fn varying_offset(body: &Body, inst: &Inst) -> Option<Value> {
    let Op::Image(ImageOp::Sample | ImageOp::Load, parts) = inst.op else { return None };
    parts.argument(ImageParts::OFFSET, body.arguments(inst)).filter(|offset| !offset.is_constant())
}

/// The values from which a value of a resource type comes, if they can be known.
fn sources(body: &Body, flow: &Flow, value: Value) -> Option<Vec<Value>> {
    if let Some(join) = flow.join(body, value) {
        let mut inputs = Vec::new();
        flow.inputs(body, join, &mut inputs);
        return Some(inputs);
    }
    match body.definition(value)? {
        (Op::Select, arguments) => Some(arguments[1..].to_vec()),
        (Op::Extract(_) | Op::ExtractDynamic | Op::NonUniform, arguments) => {
            Some(vec![arguments[0]])
        }
        _ => None,
    }
}

/// The origin of every value, by spreading from the globals.
fn origins(module: &Module, body: &Body, flow: &Flow) -> Vec<Origin> {
    let mut origins = vec![Origin::Unassigned; body.values.len()];
    let mut users = vec![Vec::new(); body.values.len()];
    let mut changed = Vec::new();
    for &id in &flow.order {
        let inst = body.inst(id);
        let parameters = body
            .blocks_of(inst.op)
            .into_iter()
            .flat_map(|block| body.block(block).parameters.values());
        for value in inst.results.values().chain(parameters) {
            if !module.types.is_opaque(body.ty(module, value)) {
                continue;
            }
            if let Some(sources) = sources(body, flow, value) {
                sources
                    .iter()
                    .filter(|source| !source.is_constant())
                    .for_each(|source| users[source.index()].push(value));
            } else {
                origins[value.index()] = match inst.op {
                    Op::Resource(global) => Origin::Global(global),
                    _ => Origin::Unknown,
                };
                changed.push(value);
            }
        }
    }
    while let Some(value) = changed.pop() {
        for &user in &users[value.index()] {
            let origin = origins[user.index()].meet(origins[value.index()]);
            if std::mem::replace(&mut origins[user.index()], origin) != origin {
                changed.push(user);
            }
        }
    }
    origins
}

/// Asks for the unrolling of the loops on which an ambiguous resource or a varying offset depends.
/// Gives whether there were any; unless `is_first`, those that had asked already do not count.
pub(super) fn request_unrolling(module: &mut Module, is_first: bool) -> bool {
    let mut has_requested = false;
    super::change_bodies(module, &mut |module, body| {
        let flow = Flow::new(module, body);
        let origins = origins(module, body, &flow);
        let is_ambiguous =
            |value: &Value| matches!(origins[value.index()], Origin::Either(..) | Origin::Unknown);
        let mut wanted: Vec<Value> =
            (0..origins.len()).map(Value::new).filter(is_ambiguous).collect();
        wanted.extend(body.insts.iter().filter_map(|inst| varying_offset(body, inst)));
        let mut is_seen = vec![false; body.values.len()];
        while let Some(value) = wanted.pop() {
            if value.is_constant() || std::mem::replace(&mut is_seen[value.index()], true) {
                continue;
            }
            if let Some(join) = flow.join(body, value) {
                flow.inputs(body, join, &mut wanted);
                let construct = body.inst(join.construct);
                wanted.extend(
                    body.arguments(construct)
                        .first()
                        .filter(|_| !matches!(construct.op, Op::Loop(..))),
                );
                if let Op::Loop(.., hint) = &mut body.insts[join.construct.index()].op {
                    has_requested |=
                        std::mem::replace(hint, Hint::Flatten) != Hint::Flatten || is_first;
                }
                continue;
            }
            match body.definition(value) {
                Some((Op::Variable, _)) => wanted
                    .extend(flow.stores(value).flat_map(|store| body.arguments(body.inst(store)))),
                Some((Op::Load, &[pointer]))
                    if !matches!(body.root(module, pointer), Root::Variable(_)) => {}
                Some((Op::Resource(_) | Op::Image(..), _)) | None => {}
                Some((_, arguments)) => wanted.extend_from_slice(arguments),
            }
        }
    });
    has_requested
}

pub(super) fn resolve(
    module: &mut Module,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let is_lenient = options.bindings.allow_unassigned && !options.is_guarded();
    for function in module.roots() {
        let body = &module.functions[function.index()].body;
        let flow = Flow::new(module, body);
        let origins = origins(module, body, &flow);
        let insts = flow.order.iter().map(|&id| body.inst(id));
        let faults = insts.filter_map(|inst| fault(module, body, &flow, &origins, inst));
        let mut faults = faults.peekable();
        let first_warning = faults.next_if(|it| is_lenient && it.warning.is_some());
        if let Some(fault) = faults.find(|it| !is_lenient || it.warning.is_none()) {
            return Err(diagnostics.report(Diagnostic { warning: None, ..fault }));
        }
        first_warning.into_iter().for_each(|warning| diagnostics.warn(warning));
        pass_indices(module, function, &flow, &origins);
    }
    Ok(())
}

/// What is wrong with an instruction's use of resources. What DXC lets pass is a warning.
fn fault(
    module: &Module,
    body: &Body,
    flow: &Flow,
    origins: &[Origin],
    inst: &Inst,
) -> Option<Diagnostic> {
    let is_use = !matches!(inst.op, Op::Note(_) | Op::Qualify(_));
    let mut uses = body.arguments(inst).iter().filter(|_| is_use);
    let error = uses.find_map(|&value| {
        let ty = body.ty(module, value);
        let error = |text: String| Diagnostic::error(inst.span, text);
        if matches!(module.types.get(ty), Type::Pointer(_)) && is_joining(inst.op) {
            return Some(error("cannot tell which variable or ray query this refers to".into()));
        } else if !module.types.is_opaque(ty)
            || is_joining(inst.op)
            || module.types.is_opaque(body.result_type(inst))
        {
            return None;
        }
        let kind = kind_name(module, ty);
        Some(match if value.is_constant() { Origin::Unassigned } else { origins[value.index()] } {
            _ if inst.op == Op::Store => error(format!("a {kind} cannot be stored in memory")),
            Origin::Global(global) if index_count(module, global, ty) <= 4 => return None,
            Origin::Unknown if matches!(body.definition(value), Some((Op::Inline(_), _))) => {
                return None;
            }
            Origin::Unassigned => {
                let text = format!("this {kind} is used before anything is assigned to it");
                match module.types.get(ty) {
                    Type::Handle(Handle::Image(_) | Handle::Sampler | Handle::Buffer(_)) => {
                        Diagnostic::warning("uninitialized", inst.span, text)
                    }
                    _ => error(text),
                }
            }
            Origin::Either(a, b) => {
                let mut names = [a, b].map(|global| &module.globals[global.index()].name);
                names = [names[0].min(names[1]), names[0].max(names[1])];
                let error = error(format!(
                    "cannot tell whether this {kind} is `{}` or `{}`",
                    names[0], names[1]
                ));
                label_choice(error, body, flow, origins, value).help(format!(
                    "use each {kind} inside its own branch, or index one array of them"
                ))
            }
            _ => error(format!("cannot tell which {kind} this refers to")),
        })
    })?;
    Some(super::with_calls(error, module, inst.flags.call))
}

/// Points at where two globals first meet on the way to `value`.
fn label_choice(
    error: Diagnostic,
    body: &Body,
    flow: &Flow,
    origins: &[Origin],
    mut value: Value,
) -> Diagnostic {
    let is_ambiguous = |source: &Value| {
        !source.is_constant() && matches!(origins[source.index()], Origin::Either(..))
    };
    let mut is_seen = vec![false; origins.len()];
    while !std::mem::replace(&mut is_seen[value.index()], true) {
        value =
            sources(body, flow, value).into_iter().flatten().find(is_ambiguous).unwrap_or(value);
    }
    let choice =
        flow.join(body, value).map(|join| join.construct).or(body.values[value.index()].definition);
    match choice.map(|choice| body.inst(choice).span) {
        Some(span) if span != error.span => {
            error.label(span, "this choice is only known at run time")
        }
        _ => error,
    }
}

fn kind_name(module: &Module, ty: TypeId) -> &'static str {
    match module.types.get(ty) {
        Type::Handle(Handle::Image(_)) => "texture",
        Type::Handle(Handle::Sampler) => "sampler",
        Type::Handle(Handle::Buffer(_)) => "buffer",
        _ => "resource",
    }
}

/// The number of indices that lead from a global to a part of this type.
fn index_count(module: &Module, global: GlobalId, ty: TypeId) -> u8 {
    let (mut whole, mut count) = (module.globals[global.index()].ty, 0u8);
    while whole != ty
        && let Type::Array(element, _) = module.types.get(whole)
    {
        (whole, count) = (element, count.saturating_add(1));
    }
    count
}

/// Turns each result or parameter that is a resource into the vector of its indices.
fn pass_indices(module: &mut Module, function: FunctionId, flow: &Flow, origins: &[Origin]) {
    let mut body = std::mem::take(&mut module.functions[function.index()].body);
    let mut handles = vec![None; body.values.len()];
    for (index, origin) in origins.iter().enumerate() {
        let ty = body.values[index].ty;
        if let Origin::Global(global) = *origin
            && flow.join(&body, Value::new(index)).is_some()
        {
            let count = index_count(module, global, ty);
            handles[index] = Some((global, ty, count));
            body.values[index].ty = TypeId::vector(ScalarType::U32, count.clamp(1, 4));
        }
    }
    // What each argument of a terminator or construct goes to.
    let mut carried = vec![None; body.operands.len()];
    for value in (0..handles.len()).filter(|&index| handles[index].is_some()).map(Value::new) {
        let Some(join) = flow.join(&body, value) else { continue };
        flow.input_positions(&body, join, &mut |at| {
            carried[at] = Some(body.values[value.index()].ty)
        });
    }
    module.functions[function.index()].body = body;
    rebuild(module, function, &mut |b: &mut Builder, visit: &mut Visit| {
        for (at, old) in visit.old.arguments(visit.inst).iter().enumerate() {
            let argument = &mut visit.arguments[at];
            if let Some(Some((global, ty, count))) = handles.get(old.index()) {
                let index = |at| {
                    let index = b.extract(*argument, at);
                    b.op(Op::Chosen, TypeId::U32, &[index])
                };
                let indices: Vec<Value> = (0..*count as u32).map(index).collect();
                *argument = b.op(Op::Resource(*global), *ty, &indices);
            } else if origins.get(old.index()) == Some(&Origin::Unassigned)
                && b.module.types.is_opaque(b.ty(*argument))
            {
                *argument = b.undefined(b.ty(*argument));
            }
            if let Some(ty) = carried[visit.inst.arguments.start as usize + at] {
                *argument = indices_of(b, *argument, ty);
            }
        }
        let (Op::Qualify(_), &[resource]) = (visit.inst.op, &*visit.arguments) else {
            return null_access(b, visit);
        };
        (!matches!(b.definition(resource), Some((Op::Resource(_), _)))).then_some(resource)
    });
}

/// A buffer that was never assigned reads as zeros and ignores writes, as a null descriptor does.
fn null_access(b: &mut Builder, visit: &Visit) -> Option<Value> {
    if !b.is_undefined(*visit.arguments.first()?) {
        return None;
    }
    match visit.inst.op {
        Op::Contents | Op::Counter | Op::Access => Some(b.undefined(visit.ty)),
        Op::Load | Op::Store | Op::Atomic(_) | Op::BufferLength => Some(b.zero(visit.ty)),
        _ => None,
    }
}

fn indices_of(b: &mut Builder, handle: Value, ty: TypeId) -> Value {
    let indices = match b.definition(handle) {
        Some((Op::Resource(_), indices @ [_, ..])) => indices.to_vec(),
        _ => return b.zero(ty),
    };
    let indices: Vec<Value> =
        indices.iter().map(|&index| b.convert(index, ScalarType::U32)).collect();
    b.construct(ty, &indices)
}
