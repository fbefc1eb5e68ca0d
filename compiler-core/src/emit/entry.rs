//! Entry points and their execution modes.
//!
//! Invariant: a mode is written once, and those that follow from the code are added here.

use super::words::push_text;
use super::{Id, Writer};
use crate::Capability;
use crate::ir::{Decoration, EntryPoint, Operands, TypeId, Value};
use crate::ops::ScalarType;
use crate::sema::tree::FunctionId;
use crate::{ShaderModel, Stage};
use spirv::{BuiltIn, ExecutionMode, ExecutionModel, Op, StorageClass};

/// The storage classes in which an entry point may use only one variable.
const SINGLE_VARIABLES: [(StorageClass, &str); 2] = [
    (
        StorageClass::HitAttributeKHR,
        "all calls of `ReportHit` in one shader must pass attributes of one type",
    ),
    (StorageClass::ShaderRecordBufferKHR, "a shader can use only one shader record"),
];

fn model_of(stage: Stage) -> (ExecutionModel, Capability) {
    use ExecutionModel::*;
    match stage {
        Stage::Vertex => (Vertex, Capability::Shader),
        Stage::Hull => (TessellationControl, Capability::Tessellation),
        Stage::Domain => (TessellationEvaluation, Capability::Tessellation),
        Stage::Geometry => (Geometry, Capability::Geometry),
        Stage::Amplification => (TaskEXT, Capability::MeshShadingEXT),
        Stage::Mesh => (MeshEXT, Capability::MeshShadingEXT),
        Stage::Pixel => (Fragment, Capability::Shader),
        Stage::Compute => (GLCompute, Capability::Shader),
        Stage::RayGeneration => (RayGenerationKHR, Capability::RayTracingKHR),
        Stage::Intersection => (IntersectionKHR, Capability::RayTracingKHR),
        Stage::AnyHit => (AnyHitKHR, Capability::RayTracingKHR),
        Stage::ClosestHit => (ClosestHitKHR, Capability::RayTracingKHR),
        Stage::Miss => (MissKHR, Capability::RayTracingKHR),
        Stage::Callable => (CallableKHR, Capability::RayTracingKHR),
    }
}

pub(super) fn find_mode(
    entry: &EntryPoint,
    first: ExecutionMode,
    last: ExecutionMode,
) -> Option<&Decoration> {
    entry.modes.iter().find(|mode| (first as u32..=last as u32).contains(&mode.kind))
}

impl<'a> Writer<'a> {
    pub(super) fn entry_point(&mut self, entry: &'a EntryPoint, source: FunctionId) {
        let function = &self.module.functions[entry.function.index()];
        let (model, capability) = model_of(entry.stage);
        (self.stage, self.span) = (entry.stage, function.span);
        self.modes = &entry.modes;
        self.require(capability);
        self.globals.start_entry_point();
        for &global in &entry.interface {
            if self.module.globals[global.index()].keep {
                self.variable(global);
            }
        }
        let id = self.write_function(function, &entry.name, source);
        self.span = function.span;
        self.write_modes(id, entry);

        for (storage, fault) in SINGLE_VARIABLES {
            if self.globals.used().filter(|variable| variable.storage == storage).count() > 1 {
                self.fail(fault);
            }
        }
        let mut operands = Vec::new();
        push_text(&mut operands, &entry.name);
        for variable in self.globals.used() {
            let is_stage_io =
                matches!(variable.storage, StorageClass::Input | StorageClass::Output);
            if is_stage_io || self.version >= (1, 4) {
                operands.push(variable.id);
            }
        }
        self.out.entry_points.add_joined(Op::EntryPoint as u32, &[model as u32, id], &operands);
    }

    /// `counts` are the arguments of `SetMeshOutputCounts`.
    pub(super) fn check_mesh_counts(&mut self, counts: &[Value]) {
        let limits = [
            (ExecutionMode::OutputVertices, "vertices"),
            (ExecutionMode::OutputPrimitivesEXT, "primitives"),
        ];
        for (&count, (kind, what)) in counts.iter().zip(limits) {
            let mode = self.modes.iter().find(|mode| mode.kind == kind as u32);
            if let Some(Operands::Literals(words)) = mode.map(|mode| &mode.operands)
                && let (Some(count), &[length]) = (self.as_scalar(count), &words[..])
                && count > length.into()
            {
                self.fail(format!(
                    "this sets {count} {what}, but their array has room for {length}"
                ));
            }
        }
    }

    fn write_modes(&mut self, function: Id, entry: &EntryPoint) {
        let derived = [self.derivative_group(entry), self.interlock_mode(entry)];
        let derived = derived.into_iter().flatten().map(|mode| Decoration::mode(mode, &[]));
        let modes: Vec<Decoration> = entry.modes.iter().cloned().chain(derived).collect();
        for (index, mode) in modes.iter().enumerate() {
            let is_size = [ExecutionMode::LocalSize as u32, ExecutionMode::LocalSizeId as u32]
                .contains(&mode.kind);
            let is_overridden = is_size && entry.size_mode() != Some(&mode.operands);
            if is_overridden || modes[..index].contains(mode) {
                continue;
            }
            self.require_for_mode(mode.kind);
            if let Operands::Ids(sizes) = &mode.operands
                && mode.kind == ExecutionMode::LocalSizeId as u32
                && !self.options.abilities().has_size_ids
            {
                self.specializable_size(function, sizes);
                continue;
            }
            let has_ids = matches!(mode.operands, Operands::Ids(_));
            if has_ids && self.version < (1, 2) {
                self.fail("an execution mode that takes ids needs the target `vulkan1.1` or later");
            }
            let op = if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
            let operands = self.operand_words(&mode.operands);
            self.out.modes.add_joined(op as u32, &[function, mode.kind], &operands);
        }
    }

    /// Before Vulkan 1.3 a group's size is specialized through a constant of the whole module.
    fn specializable_size(&mut self, function: Id, sizes: &[Value]) {
        if self.module.entry_points.len() > 1 {
            self.fail(
                "in a library, `numthreads` can be specialized only for `vulkan1.3` or later",
            );
        }
        let (mut defaults, mut ids) = (vec![function, ExecutionMode::LocalSize as u32], Vec::new());
        let word = self.type_id(TypeId::U32);
        for &size in sizes {
            defaults.push(self.module.default_of(size).unwrap_or(1) as u32);
            let mut id = self.constant(size);
            if self.type_of(size) != TypeId::U32 {
                let operands = [Op::IAdd as u32, id, self.u32(0)];
                id = self.declare_value(Op::SpecConstantOp, word, &operands);
            }
            ids.push(id);
        }
        self.out.modes.add(Op::ExecutionMode, &defaults);
        let ty = self.type_id(TypeId::vector(ScalarType::U32, 3));
        let size = self.declare_value(Op::SpecConstantComposite, ty, &ids);
        self.decorate(size, spirv::Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
    }

    /// How the threads of a group are arranged in quads, if the code takes derivatives.
    fn derivative_group(&mut self, entry: &EntryPoint) -> Option<ExecutionMode> {
        use ExecutionMode::{DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR};
        let is_chosen =
            find_mode(entry, DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR).is_some();
        if is_chosen || !entry.stage.has_groups() {
            return None;
        }
        let Some(span) = self.function.derivative else { return self.quad_group(entry) };
        let size = match entry.size_mode() {
            Some(Operands::Literals(size)) => size,
            // Whatever the host makes of the other sides, a single row has no quads.
            Some(Operands::Ids(size)) if self.as_scalar(size[1]) == Some(1) => {
                return Some(DerivativeGroupLinearKHR);
            }
            _ => return Some(DerivativeGroupQuadsKHR),
        };
        match size[..] {
            [x, 1, 1] if x % 4 == 0 => Some(DerivativeGroupLinearKHR),
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(DerivativeGroupQuadsKHR),
            _ => {
                self.span = span;
                self.fail(
                    "derivatives need `numthreads` to be (a multiple of 4, 1, 1), or even in x and y",
                );
                None
            }
        }
    }

    /// From shader model 6.6 on, a group that is even in x and y has squares as its quads.
    fn quad_group(&mut self, entry: &EntryPoint) -> Option<ExecutionMode> {
        let span = self.function.quad_operation?;
        let [x, y, _] = self.module.workgroup_size(entry)?;
        if self.options.shader_model < ShaderModel(6, 6) || x % 2 != 0 || y % 2 != 0 {
            return None;
        }
        self.span = span;
        if !self.options.abilities().has_square_quads {
            self.fail("wgpu does not support quad operations in a group of two dimensions");
        }
        Some(ExecutionMode::DerivativeGroupQuadsKHR)
    }
}
