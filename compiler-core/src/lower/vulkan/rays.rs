//! The ray-tracing intrinsics and the methods of `RayQuery`.
//!
//! Invariant: a payload is copied into a module variable for the call, and back after it.

use crate::Stage::{AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
use crate::diagnostic::Result;
use crate::ir::{self, Decoration, Value};
use crate::lower::Lowerer;
use crate::ops::{AddressSpace, Binary, Primop};
use crate::sema::builtins::vulkan::Call;
use crate::sema::builtins::vulkan::rays::{FLOAT3X4, FLOAT4X3, Hit, QUERY_METHODS, RAY_VALUES};
use crate::sema::tree::Expr;
use crate::sema::types::TypeId;

impl Lowerer<'_> {
    pub(super) fn ray_call(
        &mut self,
        which: Call,
        arguments: &[Expr],
        call: &Expr,
    ) -> Result<Value> {
        let stages: &[_] = match which {
            Call::TraceRayInline => return self.trace_inline(arguments),
            Call::Query(row, committed) => return self.query(row, committed, arguments),
            Call::RayValue(row) => RAY_VALUES[usize::from(row)].stages,
            Call::TraceRay => &[RayGeneration, ClosestHit, Miss],
            Call::RunCallable => &[RayGeneration, ClosestHit, Miss, Callable],
            Call::ReportHit => &[Intersection],
            _ => &[AnyHit],
        };
        self.require_stage(which.name(), stages, call.span)?;
        match which {
            Call::RayValue(row) => {
                let built_in = RAY_VALUES[usize::from(row)].built_in;
                return Ok(self.as_hlsl_has_it(call.ty, &mut |l, ty| l.builtin_input(built_in, ty)));
            }
            Call::TraceRay => {
                let mut operands = self.values(&arguments[..6])?;
                operands.extend(self.ray(&arguments[6])?);
                self.call_with_data(
                    Primop::TraceRay,
                    AddressSpace::RayPayload,
                    operands,
                    &arguments[7],
                )?;
            }
            Call::RunCallable => {
                let (index, space) = (vec![self.value(&arguments[0])?], AddressSpace::CallableData);
                self.call_with_data(Primop::RunCallable, space, index, &arguments[1])?;
            }
            Call::ReportHit => {
                let values = self.values(arguments)?;
                let attributes = self.ray_data(AddressSpace::HitAttribute, arguments[2].ty);
                self.b.store(attributes, values[2]);
                return Ok(self.b.primop(Primop::ReportHit, ir::TypeId::BOOL, &values[..2]));
            }
            Call::IgnoreHit => self.b.terminate(ir::Op::Terminate(ir::Ending::IgnoreHit), &[]),
            _ => self.b.terminate(ir::Op::Terminate(ir::Ending::AcceptHit), &[]),
        }
        Ok(self.nothing())
    }

    /// What `get` gives in the IR's type for `ty`, transposed if that differs.
    fn as_hlsl_has_it(
        &mut self,
        ty: TypeId,
        get: &mut dyn FnMut(&mut Self, ir::TypeId) -> Value,
    ) -> Value {
        let wanted = self.ty(ty);
        if ty != FLOAT3X4 {
            return get(self, wanted);
        }
        let given = self.ty(FLOAT4X3);
        let matrix = get(self, given);
        self.b.primop(Primop::Transpose, wanted, &[matrix])
    }

    /// The fields of a `RayDesc`, whose order is that of the IR's operands.
    fn ray(&mut self, ray: &Expr) -> Result<[Value; 4]> {
        let ray = self.value(ray)?;
        Ok([0, 1, 2, 3].map(|field| self.b.extract(ray, field)))
    }

    fn call_with_data(
        &mut self,
        op: Primop,
        space: AddressSpace,
        mut operands: Vec<Value>,
        data: &Expr,
    ) -> Result<()> {
        let (place, variable) = (self.place(data)?, self.ray_data(space, data.ty));
        let sent = self.read(&place)?;
        self.b.store(variable, sent);
        operands.push(variable);
        self.b.primop(op, ir::TypeId::VOID, &operands);
        let received = self.b.load(variable);
        self.write(&place, received)
    }

    fn ray_data(&mut self, space: AddressSpace, data: TypeId) -> Value {
        let ty = self.ty(data);
        let known = &self.vulkan.ray_data;
        if let Some(found) = known.iter().find(|it| (it.0, it.1) == (space, ty)) {
            return self.b.global(found.2);
        }
        let mut global = ir::Global::new(self.types().name(data), ty, space, self.b.span);
        if space != AddressSpace::HitAttribute {
            let location = known.iter().filter(|it| it.0 == space).count() as u32;
            global.decorations.push(Decoration::Location(location));
        }
        let id = self.b.module.add_global(global);
        self.vulkan.ray_data.push((space, ty, id));
        self.b.global(id)
    }

    fn query_pointer(&mut self, query: &Expr) -> Result<Value> {
        let place = self.place(query)?;
        self.pointer(&place)
    }

    fn trace_inline(&mut self, arguments: &[Expr]) -> Result<Value> {
        let mut operands = vec![self.query_pointer(&arguments[0])?];
        operands.extend(self.values(&arguments[1..4])?);
        operands.extend(self.ray(&arguments[4])?);
        let fixed = self.types().as_object(arguments[0].ty).map_or(0, |query| query.count);
        let fixed = self.b.u32(fixed);
        operands[2] = self.b.binary(Binary::Or, operands[2], fixed);
        Ok(self.b.primop(Primop::StartQuery, ir::TypeId::VOID, &operands))
    }

    fn query(&mut self, row: u8, committed: bool, arguments: &[Expr]) -> Result<Value> {
        let method = &QUERY_METHODS[usize::from(row)];
        let mut operands = vec![self.query_pointer(&arguments[0])?];
        operands.extend(self.values(&arguments[1..])?);
        if method.hit != Hit::None {
            operands.push(self.b.u32(committed.into()));
        }
        let value =
            self.as_hlsl_has_it(method.ty, &mut |l, ty| l.b.primop(method.op, ty, &operands));
        // HLSL asks whether the box is not opaque.
        if method.op == Primop::IsBoxOpaque {
            return Ok(self.b.unary(crate::ops::Unary::Not, value));
        }
        Ok(value)
    }
}
