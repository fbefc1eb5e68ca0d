//! The methods of structured buffers, byte-address buffers and geometry streams.
//!
//! Invariant: the rows of one name and receiver differ in their number of parameters.

use super::Builtin;
use super::operation::{Atomic, BufferCall, StageCall};
use super::signature::Class::{Any, Integer32, Integer64};
use super::signature::*;
use crate::diagnostic::{Diagnostic, Result};
use crate::sema::literal_range::Range;
use crate::sema::tree::{Expr, ExprKind};
use crate::sema::types::{Access, Object, ObjectKind, Scalar, Type, TypeId};
use crate::sema::{Checker, TemplateValue};
use crate::source::Span;

/// The most scalars that one access to a byte-address buffer takes apart.
const RAW_SCALARS: u64 = 1 << 16;

/// The objects that have a method.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Receiver {
    Bytes,
    WritableBytes,
    /// Structured, append and consume buffers.
    Elements,
    Structured,
    WritableStructured,
    Append,
    Consume,
    Stream,
}

impl Receiver {
    fn includes(self, kind: ObjectKind) -> bool {
        use ObjectKind::*;
        match (self, kind) {
            (Self::WritableBytes, ByteAddressBuffer(access))
            | (Self::WritableStructured, StructuredBuffer(access)) => access != Access::Read,
            (Self::Bytes, ByteAddressBuffer(_))
            | (Self::Elements, StructuredBuffer(_) | AppendBuffer | ConsumeBuffer)
            | (Self::Structured, StructuredBuffer(_))
            | (Self::Append, AppendBuffer)
            | (Self::Consume, ConsumeBuffer)
            | (Self::Stream, PointStream | LineStream | TriangleStream) => true,
            _ => false,
        }
    }
}

pub(super) struct Method {
    pub name: &'static str,
    receiver: Receiver,
    signature: Signature<'static>,
    builtin: Builtin,
    /// How many of the last parameters may be left out.
    optional: usize,
}

/// Stands for the object's element, or for the template argument of a byte-address access.
const ELEMENT: Parameter = exact(TypeId::ERROR);
const UINT64: Parameter = lanes(Scalar::Uint64, 1);

const fn row(
    name: &'static str,
    receiver: Receiver,
    parameters: &'static [Parameter],
    result: Parameter,
    call: BufferCall,
) -> Method {
    let signature = Signature { class: Any, parameters, result };
    Method { name, receiver, signature, builtin: Builtin::Buffer(call), optional: 0 }
}

/// A load that may also write a status.
const fn load(name: &'static str, result: Parameter) -> Method {
    let parameters = const { &[UINT, UINT.out()] };
    Method { optional: 1, ..row(name, Receiver::Bytes, parameters, result, BufferCall::Load) }
}

const fn store(name: &'static str, parameters: &'static [Parameter]) -> Method {
    row(name, Receiver::WritableBytes, parameters, VOID, BufferCall::Store)
}

const fn atomic(name: &'static str, parameters: &'static [Parameter], op: Atomic) -> Method {
    row(name, Receiver::WritableBytes, parameters, VOID, BufferCall::Atomic(op))
}

/// An atomic operation that need not write the value from before.
const fn update(name: &'static str, class: Class, op: Atomic) -> Method {
    let original = const { &[UINT, T1, UINT.out()] };
    let wide_original = const { &[UINT, T1, UINT64.out()] };
    let method = atomic(name, if let Integer64 = class { wide_original } else { original }, op);
    Method { signature: Signature { class, ..method.signature }, optional: 1, ..method }
}

const fn stream(name: &'static str, parameters: &'static [Parameter], call: StageCall) -> Method {
    let signature = Signature { class: Any, parameters, result: VOID };
    Method {
        name,
        receiver: Receiver::Stream,
        signature,
        builtin: Builtin::Stream(call),
        optional: 0,
    }
}

#[rustfmt::skip]
static METHODS: &[Method] = &[
    Method { receiver: Receiver::Structured, ..load("Load", ELEMENT) },
    row("GetDimensions", Receiver::Elements, &[UINT.out(), UINT.out()], VOID, BufferCall::Dimensions),
    row("IncrementCounter", Receiver::WritableStructured, &[], UINT, BufferCall::Increment),
    row("DecrementCounter", Receiver::WritableStructured, &[], UINT, BufferCall::Decrement),
    row("Append", Receiver::Append, &[ELEMENT], VOID, BufferCall::Append),
    row("Consume", Receiver::Consume, &[], ELEMENT, BufferCall::Consume),
    stream("Append", &[ELEMENT], StageCall::Append),
    stream("RestartStrip", &[], StageCall::RestartStrip),

    row("GetDimensions", Receiver::Bytes, &[UINT.out()], VOID, BufferCall::ByteSize),
    load("Load", ELEMENT),
    load("Load2", lanes(Scalar::Uint, 2)),
    load("Load3", lanes(Scalar::Uint, 3)),
    load("Load4", lanes(Scalar::Uint, 4)),
    store("Store", &[UINT, ELEMENT]),
    store("Store2", &[UINT, lanes(Scalar::Uint, 2)]),
    store("Store3", &[UINT, lanes(Scalar::Uint, 3)]),
    store("Store4", &[UINT, lanes(Scalar::Uint, 4)]),
    update("InterlockedAdd", Integer32, Atomic::Add),
    update("InterlockedMin", Integer32, Atomic::Min),
    update("InterlockedMax", Integer32, Atomic::Max),
    update("InterlockedAnd", Integer32, Atomic::And),
    update("InterlockedOr", Integer32, Atomic::Or),
    update("InterlockedXor", Integer32, Atomic::Xor),
    atomic("InterlockedExchange", &[UINT, UINT, UINT.out()], Atomic::Exchange),
    atomic("InterlockedCompareStore", &[UINT, UINT, UINT], Atomic::CompareExchange),
    atomic("InterlockedCompareExchange", &[UINT, UINT, UINT, UINT.out()], Atomic::CompareExchange),
    update("InterlockedAdd64", Integer64, Atomic::Add),
    update("InterlockedMin64", Integer64, Atomic::Min),
    update("InterlockedMax64", Integer64, Atomic::Max),
    update("InterlockedAnd64", Integer64, Atomic::And),
    update("InterlockedOr64", Integer64, Atomic::Or),
    update("InterlockedXor64", Integer64, Atomic::Xor),
    atomic("InterlockedExchange64", &[UINT, UINT64, UINT64.out()], Atomic::Exchange),
    atomic("InterlockedCompareStore64", &[UINT, UINT64, UINT64], Atomic::CompareExchange),
    atomic("InterlockedCompareExchange64", &[UINT, UINT64, UINT64, UINT64.out()], Atomic::CompareExchange),
    atomic("InterlockedExchangeFloat", &[UINT, FLOAT, FLOAT.out()], Atomic::Exchange),
    atomic("InterlockedCompareStoreFloatBitwise", &[UINT, FLOAT, FLOAT], Atomic::CompareExchange),
    atomic("InterlockedCompareExchangeFloatBitwise", &[UINT, FLOAT, FLOAT, FLOAT.out()], Atomic::CompareExchange),
];

pub(super) fn methods(kind: ObjectKind) -> impl Iterator<Item = &'static Method> {
    METHODS.iter().filter(move |method| method.receiver.includes(kind))
}

impl Checker<'_, '_> {
    pub(super) fn call_buffer(
        &mut self,
        (receiver, object): (Expr, Object),
        (method, templates): (&Method, &[TemplateValue]),
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        self.check_buffer_count(method, &arguments, span)?;
        let element = match (object.kind, method.name) {
            (ObjectKind::ByteAddressBuffer(_), "Load" | "Store") => {
                let stored = arguments.get(1).filter(|_| method.name == "Store");
                self.raw_element(method.name, templates, stored, span)?
            }
            _ => {
                self.no_template_arguments(method.name, templates, span)?;
                object.element
            }
        };
        if let Builtin::Buffer(BufferCall::Atomic(Atomic::Min | Atomic::Max)) = method.builtin {
            self.make_unsigned_if_literal(&mut arguments[1], method.signature.class)?;
        }
        let fill =
            |it: &Parameter| if it.pattern == ELEMENT.pattern { exact(element) } else { *it };
        let parameters: Vec<Parameter> =
            method.signature.parameters[..arguments.len()].iter().map(fill).collect();
        let result = fill(&method.signature.result);
        let signature = Signature { parameters: &parameters, result, ..method.signature };
        let (mut arguments, ty) = self.apply(method.name, signature, arguments, span)?;
        if let (Builtin::Buffer(BufferCall::Load), [_, status]) = (method.builtin, &arguments[..]) {
            let text = "this status always says that the memory is mapped";
            let warning = Diagnostic::warning("buffer-status", status.span, text);
            self.diagnostics.warn(warning.help("Vulkan reports residency only for textures"));
        } else if method.receiver == Receiver::Structured {
            // An index lets a field be loaded alone; the conversion keeps it from being a target.
            let kind = ExprKind::Index(Box::new([receiver, arguments.remove(0)]));
            let element = Expr { kind, ty, span };
            return Ok(match object.kind {
                ObjectKind::StructuredBuffer(Access::Read) => element,
                _ => Expr { kind: ExprKind::Convert(Box::new(element)), ty, span },
            });
        }
        arguments.insert(0, receiver);
        Ok(Expr::builtin(method.builtin, arguments, ty, span))
    }

    fn check_buffer_count(
        &mut self,
        method: &Method,
        arguments: &[Expr],
        span: Span,
    ) -> Result<()> {
        let most = method.signature.parameters.len();
        let counts = most - method.optional..=most;
        if counts.contains(&arguments.len()) {
            return Ok(());
        }
        Err(self.wrong_count(method.name, &counts.collect::<Vec<_>>(), arguments, span))
    }

    /// Bytes have no sign of their own, so a literal compares as unsigned unless it is negative.
    fn make_unsigned_if_literal(&mut self, value: &mut Expr, class: Class) -> Result<()> {
        let is_literal = value.ty == TypeId::scalar(Scalar::LiteralInt);
        if is_literal && Range::of(value).low >= 0 {
            let scalar = if class == Integer64 { Scalar::Uint64 } else { Scalar::Uint };
            *value = self.convert(value.clone(), TypeId::scalar(scalar))?;
        }
        Ok(())
    }

    /// The type that a byte-address `Load` or `Store` moves.
    fn raw_element(
        &mut self,
        name: &str,
        templates: &[TemplateValue],
        stored: Option<&Expr>,
        span: Span,
    ) -> Result<TypeId> {
        let is_old = self.options.language < crate::Language::Hlsl2018;
        let ty = match (templates, stored.map(|value| (value.ty, value.ty.as_numeric()))) {
            ([], None) => TypeId::UINT,
            ([], _) if is_old => TypeId::UINT,
            ([], Some((ty, Some((Scalar::LiteralInt, _))))) => ty.with_scalar(Scalar::Uint),
            ([], Some((ty, Some((Scalar::LiteralFloat, _))))) => ty.with_scalar(Scalar::Float),
            ([], Some((ty, _))) => ty,
            ([TemplateValue::Type(element)], _) if !is_old => element.ty,
            _ => {
                let text =
                    format!("`{name}` takes one type as template argument, from HLSL 2018 on");
                return Err(self.diagnostics.error(span, text));
            }
        };
        let types = &self.program.types;
        let summary = types.summary(ty);
        let is_incomplete = types.as_struct(ty).is_some_and(|definition| !definition.complete);
        let problem = match types.get(ty) {
            Type::Void | Type::String | Type::Array(_, None) => "is not data of a known size",
            _ if is_incomplete => "is not data of a known size",
            _ if summary.has_objects => "holds more than numbers",
            _ if summary.weight > RAW_SCALARS => "has more than 65536 scalars",
            _ => return Ok(ty),
        };
        let text = format!("`{name}` cannot move `{}`, which {problem}", self.type_name(ty));
        Err(self.diagnostics.error(span, text))
    }
}
