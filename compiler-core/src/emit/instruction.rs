//! Instructions that the IR spells as SPIR-V does: core, `GLSL.std.450` and inline ones.
//!
//! Invariant: operands are passed on as they are, but for scopes under the Vulkan memory model.

use super::{Id, Writer};
use crate::Capability;
use crate::ir::{InlineId, Inst, Value};
use spirv::{GlslStd450Op, MemorySemantics, Op, Scope};

impl Writer<'_> {
    pub(super) fn glsl(&mut self, op: GlslStd450Op, inst: &Inst, arguments: &[Value]) -> Id {
        use GlslStd450Op::*;
        if matches!(op, InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) {
            self.require(Capability::InterpolationFunction);
            if self.lanes(self.result_type(inst)).0.size() != 4 {
                self.fail("Vulkan can evaluate only inputs of 32-bit floats at another position");
            }
        }
        let id = self.extended("GLSL.std.450", op as u32, inst, arguments);
        if op == Fma {
            // `mad` and `fma` promise the same result wherever they stand.
            self.decorate(id, spirv::Decoration::NoContraction, &[]);
        } else {
            self.keep_precise(inst, id);
        }
        id
    }

    fn extended(&mut self, set: &str, number: u32, inst: &Inst, arguments: &[Value]) -> Id {
        let (set, operands) = (self.instruction_set(set), self.ids(arguments));
        let (ty, id) = (self.type_id(self.result_type(inst)), self.fresh());
        self.code.add_joined(Op::ExtInst as u32, &[ty, id, set, number], &operands);
        id
    }

    pub(super) fn core(&mut self, op: Op, inst: &Inst, arguments: &[Value]) -> Id {
        let mut operands = self.ids(arguments);
        self.require_for_instruction(op, &operands);
        let number = op as u32;
        if number >= Op::DPdx as u32 && number <= Op::FwidthCoarse as u32 {
            self.function.derivative.get_or_insert(self.span);
        }
        if matches!(op, Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap) {
            self.function.quad_operation.get_or_insert(self.span);
        }
        if self.vulkan_memory_model && matches!(op, Op::ControlBarrier | Op::MemoryBarrier) {
            self.adapt_barrier(arguments, &mut operands);
        }
        match op {
            Op::SetMeshOutputsEXT => self.check_mesh_counts(arguments),
            Op::TraceRayKHR => self.check_ray_flags(arguments[1]),
            Op::RayQueryInitializeKHR => self.check_ray_flags(arguments[2]),
            _ => {}
        }
        let id = self.numbered(number, inst, &operands);
        if number >= Op::VectorTimesScalar as u32 && number <= Op::Dot as u32 {
            self.keep_precise(inst, id);
        }
        id
    }

    fn check_ray_flags(&mut self, flags: Value) {
        let skips = spirv::RayFlags::SKIP_TRIANGLES_KHR | spirv::RayFlags::SKIP_AAB_BS_KHR;
        if self.as_scalar(flags).is_none_or(|bits| bits as u32 & skips.bits() != 0) {
            self.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
        let forces_states =
            |bits| bits as u32 & spirv::RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT.bits() != 0;
        if self.as_scalar(flags).is_some_and(forces_states)
            && !self.required.has(Capability::RayTracingOpacityMicromapEXT)
        {
            self.fail("the ray flag 0x400 is for opacity micromaps, which are not supported");
        }
    }

    /// A barrier's last two operands are its memory scope and semantics.
    fn adapt_barrier(&mut self, arguments: &[Value], operands: &mut [u32]) {
        let ([.., scope, semantics], [.., scope_id, semantics_id]) = (arguments, operands) else {
            return;
        };
        if self.as_scalar(*scope) == Some(Scope::Device as u64) {
            *scope_id = self.u32(self.device_scope() as u32);
        }
        if let Some(bits) = self.as_scalar(*semantics)
            && bits as u32 & MemorySemantics::ACQUIRE_RELEASE.bits() != 0
        {
            let mut more = MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            more.set(MemorySemantics::OUTPUT_MEMORY, self.stage == crate::Stage::Hull);
            *semantics_id = self.u32(bits as u32 | more.bits());
        }
    }

    /// An inline atomic or barrier keeps its scope, which the Vulkan memory model must then allow.
    fn require_for_scope(&mut self, op: Op, arguments: &[Value]) {
        let scope = match op {
            Op::MemoryBarrier => arguments.first(),
            Op::ControlBarrier | Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
                arguments.get(1)
            }
            _ if (Op::AtomicLoad as u32..=Op::AtomicXor as u32).contains(&(op as u32)) => {
                arguments.get(1)
            }
            _ => None,
        };
        if self.vulkan_memory_model
            && scope.and_then(|&it| self.as_scalar(it)) == Some(Scope::Device as u64)
        {
            self.require(Capability::VulkanMemoryModelDeviceScope);
        }
    }

    fn numbered(&mut self, opcode: u32, inst: &Inst, operands: &[u32]) -> Id {
        if inst.results.count == 0 {
            self.code.add_joined(opcode, &[], operands);
            return 0;
        }
        let (ty, id) = (self.type_id(self.result_type(inst)), self.fresh());
        self.code.add_joined(opcode, &[ty, id], operands);
        id
    }

    pub(super) fn inline(&mut self, inline: InlineId, inst: &Inst, arguments: &[Value]) -> Id {
        let inline = &self.module.inline[inline.index()];
        let id = match &inline.set {
            Some(set) => self.extended(set, inline.opcode, inst, arguments),
            None => {
                let operands = self.ids(arguments);
                let known = Op::from_u32(inline.opcode);
                if let Some(op) = known {
                    self.require_for_instruction(op, &operands);
                    self.require_for_scope(op, arguments);
                }
                match known.filter(|op| op.is_constant()) {
                    Some(op) => {
                        let ty = self.type_id(self.result_type(inst));
                        self.declare_value(op, ty, &operands)
                    }
                    None => self.numbered(inline.opcode, inst, &operands),
                }
            }
        };
        if id != 0 {
            self.apply_all(id, None, &inline.decorations, None);
        }
        id
    }
}
