//! The runtime rules of Vulkan by which a single instruction needs more than its capability.
//!
//! Invariant: all that an instruction refers to, but for a forward reference, is in the index.

use super::index::Operands;
use super::{Scan, tables};
use crate::{Capability, Stage};
use spirv::{BuiltIn, Decoration, ExecutionMode, Op, Scope, StorageClass};

fn is_within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

impl Scan<'_> {
    pub(super) fn instruction(&mut self, op: Op, it: Operands) {
        match op {
            Op::ExecutionMode | Op::ExecutionModeId => self.mode(it.at(1), it.at(2)),
            Op::Decorate if it.at(1) == Decoration::BuiltIn as u32 => self.built_in(it.at(2)),
            Op::MemberDecorate if it.at(2) == Decoration::BuiltIn as u32 => self.built_in(it.at(3)),
            Op::Variable => self.variable(it),
            Op::AccessChain | Op::InBoundsAccessChain => self.access(it.at(2), it.at(3)),
            Op::Store => self.store(it.at(0)),
            Op::AtomicStore => self.atomic(it.at(0), "atomics"),
            Op::AtomicFAddEXT => self.atomic(it.at(2), "atomic_add"),
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => self.atomic(it.at(2), "atomic_min_max"),
            Op::TerminateInvocation => self.need("shader_terminate_invocation"),
            Op::ReadClockKHR if self.index.constant(it.at(2)) == Some(Scope::Device as u32) => {
                self.need("shader_device_clock");
            }
            Op::ReadClockKHR => self.need("shader_subgroup_clock"),
            Op::GroupNonUniformPartitionEXT
            | Op::GroupNonUniformQuadAllKHR
            | Op::GroupNonUniformQuadAnyKHR
            | Op::GroupNonUniformRotateKHR => self.wave_operation(op, it),
            _ if is_within(op, Op::AtomicLoad, Op::AtomicXor) => self.atomic(it.at(2), "atomics"),
            _ if is_within(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => {
                self.wave_operation(op, it);
            }
            _ => {}
        }
    }

    fn mode(&mut self, mode: u32, width: u32) {
        let is_mode = |row: &&(ExecutionMode, &str)| row.0 as u32 == mode;
        if let Some((_, names)) = tables::MODES.iter().find(is_mode) {
            self.need(names);
        } else if let Some((_, name)) = tables::FLOAT_CONTROLS.iter().find(is_mode) {
            self.need_property(&format!("shader_{name}_float{width}"));
        }
    }

    fn built_in(&mut self, built_in: u32) {
        match BuiltIn::from_u32(built_in) {
            Some(BuiltIn::ViewportIndex) => self.need("multi_viewport"),
            Some(BuiltIn::ShadingRateKHR) => self.need("pipeline_fragment_shading_rate"),
            Some(BuiltIn::PrimitiveShadingRateKHR) => {
                self.need("primitive_fragment_shading_rate");
                if self.has_stage(|stage| stage == Stage::Mesh) {
                    self.need("primitive_fragment_shading_rate_mesh_shader");
                }
            }
            _ => {}
        }
    }

    fn variable(&mut self, it: Operands) {
        if it.at(2) == StorageClass::Workgroup as u32 && it.at(3) != 0 {
            self.need(tables::ZEROED_SHARED_MEMORY);
        }
        let Some(descriptor) = self.index.descriptor(it.at(1)) else { return };
        if descriptor.is_formatless && descriptor.is_readable {
            self.need("shader_storage_image_read_without_format");
        }
        if descriptor.is_formatless && descriptor.is_writable {
            self.need("shader_storage_image_write_without_format");
        }
        if descriptor.kind == "input_attachment" && !descriptor.has_attachment_index {
            self.need(tables::LOCAL_READ);
        }
    }

    /// Other compilers do not declare the capabilities for this.
    fn access(&mut self, base: u32, first_index: u32) {
        if let Some(array) = self.index.descriptor(base).filter(|it| it.is_array)
            && self.index.constant(first_index).is_none()
        {
            self.need(&format!("shader_{}_array_dynamic_indexing", array.kind));
        }
    }

    /// Memory with a descriptor counts as written unless its declaration says otherwise.
    fn store(&mut self, pointer: u32) {
        if let Some((StorageClass::PhysicalStorageBuffer, _)) = self.index.pointer(pointer) {
            self.need_stores();
        }
    }

    /// `kind` ends the name of the feature.
    fn atomic(&mut self, pointer: u32, kind: &str) {
        self.store(pointer);
        let Some((class, pointee)) = self.index.pointer(pointer) else { return };
        let memory = match class {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => "shared",
            StorageClass::Image => "image",
            _ => "buffer",
        };
        match self.index.number_type(pointee) {
            Some((false, 64)) => self.need(&format!("shader_{memory}_int64_atomics")),
            Some((true, bits @ (16 | 32 | 64))) if bits == 32 || memory != "image" => {
                self.need(&format!(
                    "shader_{memory}_float{bits}_{kind} VK_EXT_shader_atomic_float"
                ));
                if bits == 16 || kind == "atomic_min_max" {
                    self.need("VK_EXT_shader_atomic_float2");
                }
            }
            _ => {}
        }
    }

    fn wave_operation(&mut self, op: Op, it: Operands) {
        use Capability::{Float16, Int8, Int16, Int64};
        self.has_wave_operations = true;
        let has_extended_type = match op {
            // The result does not tell the type of the operand.
            Op::GroupNonUniformAllEqual | Op::GroupNonUniformPartitionEXT => {
                [Float16, Int8, Int16, Int64].into_iter().any(|it| self.has(it))
            }
            _ => matches!(self.index.number_type(it.at(0)), Some((false, 64) | (_, 8 | 16))),
        };
        if has_extended_type {
            self.need("shader_subgroup_extended_types");
        }
        if matches!(op, Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast)
            && self.index.constant(it.at(4)).is_none()
        {
            self.need("subgroup_broadcast_dynamic_id");
        }
    }
}
