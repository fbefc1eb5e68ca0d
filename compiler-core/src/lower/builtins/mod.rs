//! Intrinsics and the methods of built-in types.
//!
//! Invariant: arguments are evaluated once, from left to right, and outputs are written last.

mod buffers;
mod each;
mod packed;
mod raw;
mod sync;
mod texel;
mod textures;
mod wave;
mod whole;

use super::Lowerer;
use crate::Stage;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Builder, Handle, Op, TypeId, Value};
use crate::ops::{Binary, BuiltIn, Primop, ScalarType};
use crate::sema::builtins::Builtin;
use crate::sema::builtins::intrinsics::{INTRINSICS, Intrinsic};
use crate::sema::builtins::operation::{Each, Operation, Split, barrier};
use crate::sema::tree::Expr;
use crate::sema::types::{Object, ObjectKind, Scalar};
use crate::source::Span;

#[derive(Default)]
pub(super) struct SparseResults {
    /// For each type of texel, the struct that pairs it with a residency code.
    sparse_results: Vec<(TypeId, TypeId)>,
}

/// The scalar and number of components of a scalar or vector.
fn lanes(ty: TypeId) -> (ScalarType, u8) {
    ty.lanes().unwrap_or((ScalarType::U32, 1))
}

/// `value` and a number of its own type, joined by `op`.
fn with_number(b: &mut Builder, op: Binary, value: Value, bits: u64) -> Value {
    let ty = b.ty(value);
    let number = b.number(ty, bits);
    b.binary(op, value, number)
}

/// Applies `make` to each component of a vector of type `ty`, by its position.
fn by_lanes(
    b: &mut Builder,
    ty: TypeId,
    make: &mut dyn FnMut(&mut Builder, u32) -> Value,
) -> Value {
    let parts: Vec<Value> = (0..lanes(ty).1).map(|lane| make(b, lane.into())).collect();
    b.construct(ty, &parts)
}

/// Joins the components of a scalar or vector with `op`.
fn reduce(b: &mut Builder, op: Binary, vector: Value) -> Value {
    let mut total = b.extract(vector, 0);
    for lane in 1..lanes(b.ty(vector)).1 {
        let next = b.extract(vector, lane.into());
        total = b.binary(op, total, next);
    }
    total
}

/// The rows of a matrix, or any other value alone.
fn rows(b: &mut Builder, value: Value) -> Vec<Value> {
    match b.module.types.get(b.ty(value)) {
        ir::Type::Matrix(_, rows, _) => (0..rows).map(|row| b.extract(value, row.into())).collect(),
        _ => vec![value],
    }
}

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        match builtin {
            Builtin::Intrinsic(row) => {
                self.intrinsic(&INTRINSICS[usize::from(row)], arguments, call)
            }
            Builtin::Texture(method) => self.texture_call(method, arguments, call),
            Builtin::Buffer(method) => self.buffer_call(method, arguments, call),
            Builtin::Stream(method) => self.stage_call(method, arguments, call),
            Builtin::Vulkan(function) => self.vulkan_call(function, arguments, call),
            Builtin::Heap => Err(self.fail("a descriptor heap can only be indexed")),
            Builtin::HeapElement => self.value(&arguments[0]),
            Builtin::HeapResource { samplers } => {
                let index = self.value(&arguments[0])?;
                self.heap_resource(samplers, call.ty, index, None, call.span)
            }
        }
    }

    fn intrinsic(&mut self, row: &Intrinsic, arguments: &[Expr], call: &Expr) -> Result<Value> {
        if let Operation::Derivative(_) | Operation::Clip = row.operation {
            self.expect_stage(row.name, row.stages);
        } else if !row.stages.is_empty() {
            self.require_stage(row.name, row.stages, call.span)?;
        }
        match row.operation {
            Operation::Split(op) => return self.two_results(op, arguments),
            Operation::Atomic(op) => return self.atomic_on_place(row.name, op, arguments),
            Operation::Stage(op) => return self.stage_call(op, arguments, call),
            _ => {}
        }
        let (mut values, ty) = (self.values(arguments)?, self.ty(call.ty));
        Ok(match row.operation {
            Operation::Each(op) => {
                if op == Each::FloatToHalf && self.cx.options.is_guarded() {
                    values[0] = self.by_rows(self.b.ty(values[0]), &values, &mut |b, _, row| {
                        each::finite_as_half(b, row[0])
                    });
                }
                let finite = self.cx.options.finite_math_only;
                self.by_rows(ty, &values, &mut |b, ty, row| each::apply(b, op, finite, ty, row))
            }
            Operation::Whole(op) => self.whole(op, arguments, &values, ty),
            Operation::Derivative(op) => {
                self.by_rows(ty, &values, &mut |b, ty, row| b.primop(op, ty, row))
            }
            Operation::Wave(op) => self.wave(op, &values, ty),
            Operation::FixedBarrier(memory, semantics) => self.barrier(row.name, memory, semantics),
            Operation::Barrier => {
                let flags =
                    |value| self.b.as_scalar(value).unwrap_or(0) as u8 & barrier::ALL_MEMORY;
                self.barrier(row.name, flags(values[0]), flags(values[1]))
            }
            Operation::Clip => self.clip(values[0])?,
            Operation::Assert => self.assert(values[0])?,
            Operation::DebugBreak => self.debug_break(),
            Operation::IsHelperLane => self.is_helper_lane(),
            Operation::NonUniform => self.b.op(Op::NonUniform, ty, &values),
            _ => return Err(self.fail(format!("`{}` is not supported here", row.name))),
        })
    }

    /// Fails unless the entry point has one of `stages`.
    pub(super) fn require_stage(&mut self, name: &str, stages: &[Stage], span: Span) -> Result<()> {
        self.stage_error(name, stages, span)
            .map_or(Ok(()), |error| Err(self.diagnostics.report(error)))
    }

    /// Likewise, but only if the optimizer keeps the call that is being lowered.
    fn expect_stage(&mut self, name: &str, stages: &[Stage]) {
        let error = self.stage_error(name, stages, self.b.span);
        self.deferred.extend(error.map(|error| (self.stage, error)));
    }

    fn stage_error(&self, name: &str, stages: &[Stage], span: Span) -> Option<Diagnostic> {
        if stages.contains(&self.stage) {
            return None;
        }
        let allowed: Vec<&str> = stages.iter().map(|stage| stage.name()).collect();
        let text = format!("`{name}` cannot be used in the {} stage", self.stage.name());
        let help = format!("the stages that allow it: {}", allowed.join(", "));
        Some(Diagnostic::error(span, text).help(help))
    }

    /// What a call without a result gives.
    pub(super) fn nothing(&mut self) -> Value {
        self.b.undefined(TypeId::VOID)
    }

    fn two_results(&mut self, op: Split, arguments: &[Expr]) -> Result<Value> {
        let (input, source) = (self.value(&arguments[0])?, arguments[0].ty);
        let from = if op == Split::Double { source.with_scalar(Scalar::Uint) } else { source };
        let ty = self.ty(from);
        let parts = [false, true].map(|second| {
            self.by_rows(ty, &[input], &mut |b, ty, row| each::split(b, op, second, ty, row[0]))
        });
        let outputs = &arguments[1..];
        let places = outputs.iter().map(|output| self.place(output)).collect::<Result<Vec<_>>>()?;
        for (place, &part) in places.iter().zip(&parts[2 - outputs.len()..]) {
            self.write_converted(place, part, from)?;
        }
        Ok(if outputs.len() == 1 { parts[0] } else { self.nothing() })
    }

    fn clip(&mut self, value: Value) -> Result<Value> {
        let mut negative = self.b.bool(false);
        for row in rows(&mut self.b, value) {
            let below = with_number(&mut self.b, Binary::Lt, row, 0);
            let any = whole::vote(&mut self.b, Binary::Or, below);
            negative = self.b.binary(Binary::Or, negative, any);
        }
        self.when(negative, &mut |this| {
            this.discard();
            Ok(())
        })?;
        Ok(self.nothing())
    }

    /// The condition is evaluated with or without checks, so that both do the same.
    fn assert(&mut self, condition: Value) -> Result<Value> {
        if self.cx.options.checks == crate::Checks::On {
            let failed = self.b.unary(crate::ops::Unary::Not, condition);
            self.when(failed, &mut |this| {
                this.b.op(Op::ASSERTION, TypeId::VOID, &[]);
                Ok(())
            })?;
        }
        Ok(self.nothing())
    }

    fn is_helper_lane(&mut self) -> Value {
        if self.stage != Stage::Pixel {
            self.b.bool(false)
        } else if self.cx.options.target.spirv_version() >= (1, 6) {
            self.builtin_input(BuiltIn::HelperInvocation, TypeId::BOOL)
        } else {
            self.b.primop(Primop::IsHelper, TypeId::BOOL, &[])
        }
    }

    pub(super) fn object_type(&mut self, object: Object) -> TypeId {
        use ObjectKind::*;
        let unbounded = |this: &mut Self, element| {
            Handle::Buffer(this.b.module.types.intern(ir::Type::Array(element, None)))
        };
        let handle = match object.kind {
            Texture(_) | SubpassInput { .. } => match self.image_type(object) {
                Some(image) => Handle::Image(image),
                None => return TypeId::VOID,
            },
            Sampler | ComparisonSampler => Handle::Sampler,
            AccelerationStructure => Handle::AccelerationStructure,
            ByteAddressBuffer(_) => unbounded(self, TypeId::U32),
            StructuredBuffer(_) | AppendBuffer | ConsumeBuffer => {
                let element = self.ty(object.element);
                unbounded(self, element)
            }
            ConstantBuffer | TextureBuffer => Handle::Buffer(self.ty(object.element)),
            RayQuery => return self.b.module.types.intern(ir::Type::RayQuery),
            InputPatch | OutputPatch => {
                let element = self.ty(object.element);
                return self.b.module.types.intern(ir::Type::Array(element, Some(object.count)));
            }
            _ => return TypeId::U32,
        };
        self.b.module.types.intern(ir::Type::Handle(handle))
    }
}
