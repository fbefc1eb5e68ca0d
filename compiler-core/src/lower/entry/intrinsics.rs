//! The intrinsics and methods that touch a stage's inputs and outputs.
//!
//! Invariant: the stage is the right one, since callers have checked it or a stream exists.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::io;
use crate::ir::{self, Attribute, Constant, Op, Value};
use crate::ops::{AddressSpace, Binary, Primop, ScalarType};
use crate::sema::builtins::StageCall;
use crate::sema::tree::Expr;

/// `EvaluateAttributeSnapped` counts in sixteenths of a pixel, with four bits.
const SNAP_BITS: u32 = 4;

impl Lowerer<'_> {
    pub(in crate::lower) fn stage_call(
        &mut self,
        op: StageCall,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        if op == StageCall::DispatchMesh {
            self.dispatch_mesh(arguments)?;
            return Ok(self.b.undefined(ir::TypeId::VOID));
        }
        let mut values = self.values(arguments)?;
        let attribute = match op {
            StageCall::GetAttributeAtVertex => Attribute::AtVertex,
            StageCall::EvaluateAttributeAtSample => Attribute::Sample,
            StageCall::EvaluateAttributeCentroid => Attribute::Centroid,
            StageCall::EvaluateAttributeSnapped => {
                values[1] = self.snapped_offset(values[1]);
                Attribute::Offset
            }
            StageCall::SetMeshOutputCounts => {
                return Ok(self.b.primop(Primop::SetMeshCounts, ir::TypeId::VOID, &values));
            }
            _ => return self.stream_call(&arguments[0], values[0], values.get(1).copied()),
        };
        let value = self.b.op(Op::Attribute(attribute), self.b.ty(values[0]), &values);
        self.convert(value, arguments[0].ty, call.ty)
    }

    /// The offset in pixels. Direct3D reads only the low bits of `offset`, as a signed number.
    fn snapped_offset(&mut self, offset: Value) -> Value {
        let offset = self.b.convert(offset, ScalarType::I32);
        let unused = self.b.number(self.b.ty(offset), (32 - SNAP_BITS).into());
        let high = self.b.binary(Binary::Shl, offset, unused);
        let steps = self.b.binary(Binary::Shr, high, unused);
        let steps = self.b.convert(steps, ScalarType::F32);
        let step = self.b.float(self.b.ty(steps), 1.0 / f64::from(1 << SNAP_BITS));
        self.b.binary(Binary::Mul, steps, step)
    }

    /// `Append` if there is a vertex, else `RestartStrip`.
    fn stream_call(
        &mut self,
        object: &Expr,
        stream: Value,
        vertex: Option<Value>,
    ) -> Result<Value> {
        let element = self.types().as_object(object.ty).map(|object| object.element);
        let streams = self.entry.streams.iter().enumerate();
        let candidates: Vec<_> =
            streams.filter(|(_, port)| Some(port.element) == element).map(|it| it.0).collect();
        if candidates.is_empty() {
            return Err(self.fail("this stream is not a parameter of a geometry shader"));
        }
        for &index in &candidates {
            // Which stream it is shows only once calls are inlined.
            let is_this = if candidates.len() == 1 {
                self.b.bool(true)
            } else {
                self.b.index_is(stream, index as u32)
            };
            self.when(is_this, &mut |this| {
                this.emit_to_stream(index, vertex);
                Ok(())
            })?;
        }
        Ok(self.b.undefined(ir::TypeId::VOID))
    }

    fn emit_to_stream(&mut self, stream: usize, vertex: Option<Value>) {
        if let Some(vertex) = vertex {
            io::scatter(
                &mut self.b,
                vertex,
                &mut self.entry.variables_of(&self.entry.streams[stream]),
                None,
            );
        }
        let op = if vertex.is_some() { Primop::EmitVertex } else { Primop::EndPrimitive };
        let stream = self.b.u32(stream as u32);
        self.b.primop(op, ir::TypeId::VOID, &[stream]);
    }

    fn dispatch_mesh(&mut self, arguments: &[Expr]) -> Result<()> {
        let mut operands = self.values(&arguments[..3])?;
        let place = self.place(&arguments[3])?;
        if self.types().summary(place.ty).has_resources {
            return Err(self
                .diagnostics
                .error(arguments[3].span, "the payload cannot hold a resource"));
        }
        let ty = self.ty(place.ty);
        let shared = self.whole_shared_variable(&place);
        let payload = match self.entry.payload.or(shared) {
            Some(payload) => payload,
            None => self.stage_variable(
                "payload".to_owned(),
                ty,
                AddressSpace::Workgroup,
                arguments[3].span,
            ),
        };
        self.entry.payload = Some(payload);
        let global = &mut self.b.module.globals[payload.index()];
        global.space = AddressSpace::TaskPayload;
        if global.ty != ty {
            return Err(
                self.fail("every `DispatchMesh` of a shader must have a payload of the same type")
            );
        }
        self.b.barrier(ir::Barrier::GROUPSHARED);
        let pointer = self.b.global(payload);
        if shared != Some(payload) {
            let value = self.read(&place)?;
            self.b.store(pointer, value);
        }
        operands.push(pointer);
        self.b.terminate(Op::Terminate(ir::Ending::DispatchMesh), &operands);
        Ok(())
    }

    /// The `groupshared` variable that `place` is all of, which can then be the payload itself.
    fn whole_shared_variable(&self, place: &crate::lower::Place) -> Option<ir::GlobalId> {
        let crate::lower::place::PlaceKind::Pointer(pointer) = place.kind else { return None };
        let &Constant::Global(global) = self.b.module.as_constant(pointer)? else { return None };
        let space = self.b.module.globals[global.index()].space;
        matches!(space, AddressSpace::Workgroup | AddressSpace::TaskPayload).then_some(global)
    }
}
