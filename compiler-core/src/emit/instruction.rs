//! Primitive operations, barriers and inline SPIR-V.
//!
//! Invariant: what an instruction needs follows from its opcode, so inline SPIR-V gets the same.

use super::opcodes::{Instruction, instruction};
use super::{Id, Writer};
use crate::Capability;
use crate::ir::{Barrier, InlineId, Inst, TypeId, Value};
use crate::ops::{Needs, Primop, ScalarType};
use spirv::{GlslStd450Op, MemorySemantics, Op, Scope};

impl Writer<'_> {
    pub(super) fn primop(&mut self, op: Primop, inst: &Inst, arguments: &[Value]) -> Id {
        match (op, op.row().needs) {
            (Primop::TraceRay, _) if self.options.has_nvidia_rays() => {}
            (Primop::TraceRay, _) => self.require_for_ray_flags(arguments[1]),
            (Primop::StartQuery, _) => self.require_for_ray_flags(arguments[2]),
            (_, Needs::Interpolation) => self.require(Capability::InterpolationFunction),
            _ => {}
        }
        let first = arguments.first().and_then(|&first| self.type_of(first).lanes());
        let (op, operands) = match instruction(op, first.map_or(ScalarType::F32, |it| it.0)) {
            Instruction::Extended(op) => return self.glsl(op, inst, arguments),
            Instruction::Printf => {
                let printf = spirv::NonsemanticDebugprintfOp::DebugPrintf as u32;
                return self.extended("NonSemantic.DebugPrintf", printf, inst, arguments);
            }
            Instruction::Plain(op @ (Op::TraceRayKHR | Op::ExecuteCallableKHR))
                if self.options.has_nvidia_rays() =>
            {
                self.nvidia_call(op, arguments)
            }
            Instruction::Plain(op) => (op, self.ids(arguments)),
            Instruction::Swapped(op) => (op, self.ids(&[arguments[1], arguments[0]])),
            Instruction::Wave(op, how) => {
                let mut operands = vec![self.u32(Scope::Subgroup as u32)];
                operands.extend(how.map(|how| how as u32));
                operands.extend(self.ids(arguments));
                (op, operands)
            }
            Instruction::Stream(op, _) if self.as_scalar(arguments[0]) == Some(0) => (op, vec![]),
            Instruction::Stream(_, op) => (op, self.ids(arguments)),
            Instruction::PackedDot => {
                let mut operands = self.ids(arguments);
                operands.push(spirv::PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
                (if self.result_type(inst) == TypeId::I32 { Op::SDot } else { Op::UDot }, operands)
            }
            Instruction::Clock(scope) => (Op::ReadClockKHR, vec![self.u32(scope as u32)]),
        };
        self.require_for_instruction(op, &operands);
        let id = self.numbered(op as u32, inst, &operands);
        if (Op::VectorTimesScalar..=Op::Dot).contains(&op) {
            self.keep_precise(inst, id);
        }
        id
    }

    fn glsl(&mut self, op: GlslStd450Op, inst: &Inst, arguments: &[Value]) -> Id {
        let id = self.extended("GLSL.std.450", op as u32, inst, arguments);
        if op == GlslStd450Op::Fma {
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

    fn require_for_ray_flags(&mut self, flags: Value) {
        let skips = spirv::RayFlags::SKIP_TRIANGLES_KHR | spirv::RayFlags::SKIP_AAB_BS_KHR;
        if self.as_scalar(flags).is_none_or(|bits| bits as u32 & skips.bits() != 0) {
            self.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        use MemorySemantics as Memory;
        let mut memory = Memory::empty();
        memory.set(Memory::UNIFORM_MEMORY | Memory::IMAGE_MEMORY, barrier.resources);
        memory.set(Memory::WORKGROUP_MEMORY, barrier.groupshared);
        memory.set(Memory::ACQUIRE_RELEASE, barrier.is_fence());
        if self.vulkan_memory_model && barrier.is_fence() {
            memory |= Memory::MAKE_AVAILABLE | Memory::MAKE_VISIBLE;
            memory.set(Memory::OUTPUT_MEMORY, self.stage == crate::Stage::Hull);
        }
        let scope = match barrier.is_fence() {
            true if barrier.device_wide => self.device_scope(),
            true => Scope::Workgroup,
            false => Scope::Invocation,
        };
        let (op, words) = match barrier.waits {
            true => {
                (Op::ControlBarrier, vec![Scope::Workgroup as u32, scope as u32, memory.bits()])
            }
            false => (Op::MemoryBarrier, vec![scope as u32, memory.bits()]),
        };
        let operands: Vec<Id> = words.into_iter().map(|word| self.u32(word)).collect();
        self.code.add(op, &operands);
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
                let known = Op::from_u32(inline.opcode);
                let operands = match (known, arguments) {
                    // HLSL cannot pass a type, so a value stands for its own.
                    (Some(Op::CooperativeMatrixLengthKHR), &[matrix]) => {
                        vec![self.type_id(self.type_of(matrix))]
                    }
                    _ => self.ids(arguments),
                };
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
