//! Reads entry points, with their inputs and outputs.
//!
//! Invariant: a variable's type is that of one vertex, and a block is listed member by member.

use super::binary::Instruction;
use super::declarations::{Declarations, Subject, Variable};
use super::types::Types;
use super::usage::Usage;
use super::{Result, unsupported};
use crate::Stage;
use crate::hash::{HashMap, HashSet};
use crate::interface::{DataType, EntryPoint, ScalarType, StageVariable};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

const STAGES: [(ExecutionModel, Stage); 16] = [
    (ExecutionModel::Vertex, Stage::Vertex),
    (ExecutionModel::TessellationControl, Stage::Hull),
    (ExecutionModel::TessellationEvaluation, Stage::Domain),
    (ExecutionModel::Geometry, Stage::Geometry),
    (ExecutionModel::TaskEXT, Stage::Amplification),
    (ExecutionModel::TaskNV, Stage::Amplification),
    (ExecutionModel::MeshEXT, Stage::Mesh),
    (ExecutionModel::MeshNV, Stage::Mesh),
    (ExecutionModel::Fragment, Stage::Pixel),
    (ExecutionModel::GLCompute, Stage::Compute),
    (ExecutionModel::RayGenerationKHR, Stage::RayGeneration),
    (ExecutionModel::IntersectionKHR, Stage::Intersection),
    (ExecutionModel::AnyHitKHR, Stage::AnyHit),
    (ExecutionModel::ClosestHitKHR, Stage::ClosestHit),
    (ExecutionModel::MissKHR, Stage::Miss),
    (ExecutionModel::CallableKHR, Stage::Callable),
];

/// More inputs and outputs than this, over all entry points, are no shader's.
const STAGE_VARIABLES: usize = 1 << 16;

pub(super) fn entry_points(
    module: &Declarations,
    usage: &Usage,
    types: &mut Types,
) -> Result<Vec<EntryPoint>> {
    let (sizes, common_size) = (local_sizes(module)?, workgroup_size_constant(module)?);
    let modes = module.all(Op::ExecutionMode).filter(|mode| {
        crate::ops::Mode::from_listed(mode.word(1), &[])
            .is_some_and(|it| it.allows_early_depth_test())
    });
    let tested_early: HashSet<_> = modes.map(|mode| mode.word(0)).collect();
    let (mut entry_points, mut variables) = (Vec::new(), 0);
    for declaration in module.all(Op::EntryPoint) {
        let stage = stage(declaration)?;

        let size = common_size.or(sizes.get(&declaration.word(1)).copied());
        let mut entry = EntryPoint {
            wave_size: None,
            name: declaration.text().to_owned(),
            stage,
            workgroup_size: size.filter(|_| stage.has_groups()),
            patch_size: None,
            early_depth_test: tested_early.contains(&declaration.word(1)),
            inputs: Vec::new(),
            outputs: Vec::new(),
            declared_at: None,
            doc: String::new(),
        };
        for variable in declaration.ids().filter_map(|id| module.variable(id)) {
            let list = match variable.class {
                StorageClass::Input => &mut entry.inputs,
                StorageClass::Output => &mut entry.outputs,
                _ => continue,
            };
            let used = usage.is_used(variable.id);
            variables += add_variable(module, types, &variable, stage, used, list)?;
            if variables > STAGE_VARIABLES {
                return Err(unsupported(format_args!(
                    "it has over {STAGE_VARIABLES} inputs and outputs"
                )));
            }
        }
        entry.inputs.sort_by_key(|variable| variable.location);
        entry.outputs.sort_by_key(|variable| variable.location);
        entry_points.push(entry);
    }
    Ok(entry_points)
}

fn stage(declaration: &Instruction) -> Result<Stage> {
    let row = STAGES.iter().find(|row| row.0 as u32 == declaration.word(0));
    row.map(|row| row.1)
        .ok_or_else(|| unsupported(format_args!("{:?} is not a Vulkan shader", declaration.text())))
}

fn local_sizes(module: &Declarations) -> Result<HashMap<u32, [u32; 3]>> {
    let mut sizes = HashMap::default();
    for mode in module.all(Op::ExecutionMode).chain(module.all(Op::ExecutionModeId)) {
        let &[function, kind, x, y, z] = mode.words else { continue };
        if kind == ExecutionMode::LocalSize as u32 {
            sizes.insert(function, [x, y, z]);
        } else if kind == ExecutionMode::LocalSizeId as u32 {
            sizes.insert(function, [module.count(x)?, module.count(y)?, module.count(z)?]);
        }
    }
    Ok(sizes)
}

/// The constant marked `WorkgroupSize`, which overrides the execution modes.
fn workgroup_size_constant(module: &Declarations) -> Result<Option<[u32; 3]>> {
    for constant in module.all(Op::ConstantComposite).chain(module.all(Op::SpecConstantComposite)) {
        let built_in = module.number((constant.result.unwrap_or(0), None), Decoration::BuiltIn);
        if let (true, &[x, y, z]) =
            (built_in == Some(BuiltIn::WorkgroupSize as u32), constant.words)
        {
            return Ok(Some([module.count(x)?, module.count(y)?, module.count(z)?]));
        }
    }
    Ok(None)
}

/// Adds the parts of `variable` that have a location, and returns how many parts it has.
fn add_variable(
    module: &Declarations,
    types: &mut Types,
    variable: &Variable,
    stage: Stage,
    used: bool,
    list: &mut Vec<StageVariable>,
) -> Result<usize> {
    let whole = (variable.id, None);
    let mut ty = variable.pointee;
    if is_per_vertex(module, variable, stage) && module.get(ty).op == Op::TypeArray {
        ty = module.get(ty).word(0);
    }
    let parts: Vec<(Subject, u32)> = if module.get(ty).op == Op::TypeStruct {
        (0..)
            .zip(module.get(ty).words)
            .map(|(index, &member)| ((ty, Some(index)), member))
            .collect()
    } else {
        vec![(whole, ty)]
    };
    let mut next = module.number(whole, Decoration::Location);
    for &(subject, ty) in &parts {
        let Some(location) = module.number(subject, Decoration::Location).or(next) else {
            continue;
        };
        let ty = types.convert(ty, subject)?.ty;
        next = Some(location.saturating_add(location_count(&ty)));
        let (name, semantic) = name_and_semantic(module, subject, location);
        let doc = String::new();
        list.push(StageVariable {
            name,
            parent: None,
            parent_declared_at: None,
            declared_at: None,
            semantic,
            location,
            blend_index: module.number(subject, Decoration::Index).unwrap_or(0),
            ty,
            used,
            doc,
        });
    }
    Ok(parts.len())
}

/// Whether the variable is an array with an element for each vertex or primitive.
fn is_per_vertex(module: &Declarations, variable: &Variable, stage: Stage) -> bool {
    let has = |decoration| module.has((variable.id, None), decoration);
    match (stage, variable.class) {
        (Stage::Hull, _) | (Stage::Domain, StorageClass::Input) => !has(Decoration::Patch),
        (Stage::Geometry, StorageClass::Input) | (Stage::Mesh, StorageClass::Output) => true,
        _ => has(Decoration::PerVertexKHR),
    }
}

fn location_count(ty: &DataType) -> u32 {
    match ty {
        DataType::Vector(ScalarType::F64 | ScalarType::I64 | ScalarType::U64, 3 | 4) => 2,
        DataType::Matrix(matrix) if matrix.order == crate::MatrixOrder::RowMajor => {
            matrix.rows.into()
        }
        DataType::Matrix(matrix) => matrix.columns.into(),
        DataType::Array(array) => {
            location_count(&array.element).saturating_mul(array.length.unwrap_or(1))
        }
        DataType::Struct(block) => {
            block.members.iter().map(|it| location_count(&it.ty)).fold(0, u32::saturating_add)
        }
        _ => 1,
    }
}

/// DXC names a variable `in.var.SEMANTIC`, and glslang `parameter.field`.
fn name_and_semantic(module: &Declarations, subject: Subject, location: u32) -> (String, String) {
    let full = module.name(subject).unwrap_or_default();
    let from_name = full.strip_prefix("in.var.").or(full.strip_prefix("out.var."));
    let mut semantic =
        module.text(subject, Decoration::UserSemantic).or(from_name).unwrap_or("").to_uppercase();
    if semantic.ends_with(|last: char| !last.is_ascii_digit()) {
        semantic.push('0');
    }
    match full.rsplit('.').next().unwrap_or_default().trim_start_matches('@') {
        "" => (format!("location{location}"), semantic),
        name => (name.to_owned(), semantic),
    }
}
