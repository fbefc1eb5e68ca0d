//! Entry points and their execution modes.
//!
//! Invariant: a mode is written once, and an entry point lists each variable that its code uses.

use super::words::push_text;
use super::{Id, Writer};
use crate::Capability;
use crate::Stage;
use crate::diagnostic::Diagnostic;
use crate::ir::{Annotation, EntryPoint, Operands, TypeId, Value};
use crate::ops::ScalarType;
use crate::sema::tree::FunctionId;
use spirv::{BuiltIn, ExecutionMode, ExecutionModel, Op, StorageClass};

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

impl Writer<'_> {
    pub(super) fn entry_point(&mut self, index: usize, source: FunctionId) {
        let entry = &self.module.entry_points[index];
        let function = &self.module.functions[entry.function.index()];
        let (model, capability) = model_of(entry.stage);
        let model = self.forerunner_model(model);
        (self.stage, self.span) = (entry.stage, function.span);
        self.require(capability);
        self.globals.start_entry_point();
        for &global in &entry.interface {
            if self.module.globals[global.index()].keep {
                self.variable(global);
            }
        }
        let id = self.write_function(entry.function, &entry.name, source);
        for callee in self.module.roots_of(index).skip(1) {
            self.write_function(callee, &self.module.functions[callee.index()].name, source);
        }
        self.span = function.span;
        self.write_modes(id, entry);

        let mut operands = Vec::new();
        push_text(&mut operands, &entry.name);
        let mut listed = crate::hash::HashSet::default();
        // The views of a native heap share its variable.
        for variable in self.globals.used().filter(|it| listed.insert(it.id)) {
            let is_stage_io =
                matches!(variable.storage, StorageClass::Input | StorageClass::Output);
            if is_stage_io || self.version >= (1, 4) {
                operands.push(variable.id);
            }
        }
        self.out.entry_points.add_joined(Op::EntryPoint as u32, &[model as u32, id], &operands);
    }

    pub(super) fn export(&mut self, lowered: crate::ir::FunctionId, source: FunctionId) {
        let function = &self.module.functions[lowered.index()];
        (self.stage, self.span) = (Stage::Compute, function.span);
        if !self.options.abilities().is_universal {
            let error = Diagnostic::error(
                self.span,
                "there is no entry point, and Vulkan cannot link exported functions",
            );
            self.report(error.help("mark a function with its stage, as in `[shader(\"pixel\")]`"));
        }
        self.require(Capability::Linkage);
        self.globals.start_entry_point();
        let id = self.write_function(lowered, &function.name, source);
        let mut operands = Vec::new();
        push_text(&mut operands, &function.name);
        operands.push(spirv::LinkageType::Export as u32);
        self.decorate(id, spirv::Decoration::LinkageAttributes, &operands);
    }

    fn write_modes(&mut self, function: Id, entry: &EntryPoint) {
        let mode = |mode: ExecutionMode, operands| Annotation { number: mode as u32, operands };
        let mut modes = Vec::new();
        match (entry.group_size, self.module.fixed_workgroup_size(entry)) {
            (_, Some(size)) => {
                modes.push(mode(ExecutionMode::LocalSize, Operands::Literals(size.into())));
            }
            (Some(size), _) if self.options.abilities().has_size_ids => {
                modes.push(mode(ExecutionMode::LocalSizeId, Operands::Ids(size.into())));
            }
            (Some(size), _) => self.specializable_size(function, &size),
            (None, _) => {}
        }
        modes.extend(entry.modes.iter().map(|mode| mode.to_spirv()));
        modes.extend_from_slice(&entry.inline_modes);
        modes.extend(self.interlock_mode(entry).map(|it| mode(it, Operands::Literals(Vec::new()))));
        for (index, mode) in modes.iter().enumerate() {
            if !modes[..index].contains(mode) {
                self.write_mode(function, mode);
            }
        }
    }

    fn write_mode(&mut self, function: Id, mode: &Annotation) {
        self.require_for_mode(mode.number);
        let has_ids = matches!(mode.operands, Operands::Ids(_));
        if has_ids && self.version < (1, 2) {
            self.fail("an execution mode that takes ids needs the target `vulkan1.1` or later");
        }
        let op = if has_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        let operands = self.operand_words(&mode.operands);
        self.out.modes.add_joined(op as u32, &[function, mode.number], &operands);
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
}
