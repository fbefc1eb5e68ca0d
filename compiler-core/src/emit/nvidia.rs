//! NVIDIA's forerunners of the ray-tracing and mesh extensions, where they differ from those.
//!
//! Invariant: a module has the forerunner or its successor, never both.

use super::{Id, Writer};
use crate::Capability;
use crate::ir::{Constant, Ending, Value};
use spirv::{ExecutionModel, Op};

impl Writer<'_> {
    /// What stands for `capability` under these options.
    pub(super) fn forerunner(&self, capability: Capability) -> Capability {
        match capability {
            Capability::RayTracingKHR if self.options.has_nvidia_rays() => Capability::RayTracingNV,
            Capability::MeshShadingEXT if self.options.has_nvidia_meshes() => {
                Capability::MeshShadingNV
            }
            other => other,
        }
    }

    pub(super) fn forerunner_model(&self, model: ExecutionModel) -> ExecutionModel {
        match model {
            ExecutionModel::TaskEXT if self.options.has_nvidia_meshes() => ExecutionModel::TaskNV,
            ExecutionModel::MeshEXT if self.options.has_nvidia_meshes() => ExecutionModel::MeshNV,
            other => other,
        }
    }

    /// A trace or a call of a callable shader, which names its data by its location.
    pub(super) fn nvidia_call(&mut self, op: Op, arguments: &[Value]) -> (Op, Vec<Id>) {
        let mut operands = self.ids(arguments);
        if let (Some(last), Some(&Constant::Global(data))) =
            (operands.last_mut(), arguments.last().and_then(|&it| self.module.as_constant(it)))
        {
            *last = self.u32(self.module.globals[data.index()].location().unwrap_or(0));
        }
        (if op == Op::TraceRayKHR { Op::TraceNV } else { Op::ExecuteCallableNV }, operands)
    }

    /// Writes an ending that is no terminator there, and tells whether this is one.
    pub(super) fn nvidia_ending(&mut self, ending: Ending) -> bool {
        let op = match ending {
            Ending::IgnoreHit if self.options.has_nvidia_rays() => Op::IgnoreIntersectionNV,
            Ending::AcceptHit if self.options.has_nvidia_rays() => Op::TerminateRayNV,
            _ => return false,
        };
        self.code.add(op, &[]);
        self.terminate(Op::Return, &[]);
        true
    }
}
