//! Runs a case on its inputs and compares its outputs.
//!
//! Invariant: expected values decide how long a buffer is, never what it starts with.

use super::directives::Script;
use super::values::Values;
use crate::gpu::formats::Format;
use crate::gpu::{base_name, input_names};
use crate::scalar::Scalar;
use crate::{Address, Job, Result, Results, Shader, fail};
use compiler_core::Stage;
use compiler_core::interface::{Binding, BindingKind as Kind, DataType, Interface};

pub(super) fn check(script: &Script, shaders: &[Shader]) -> Result<Results> {
    check_with(script, shaders, &|job| job.run(shaders))
}

pub(super) fn check_with(
    script: &Script,
    shaders: &[Shader],
    run: &dyn Fn(&Job) -> Result<Results>,
) -> Result<Results> {
    let mut job = script.job.clone();
    let parse = |name: &str, text| {
        let scalar = shaders.iter().find_map(|it| scalar_of(name, &script.job, &it.interface));
        Values::parse(text, scalar).map_err(|cause| format!("in `{name}`: {}", cause.0))
    };
    for (name, text) in &script.inputs {
        let values = parse(name, text)?;
        job.addresses.extend(values.addresses().map(|(offset, buffer)| Address {
            holder: name.clone(),
            offset,
            buffer: buffer.into(),
        }));
        job.set(name, &values.bytes());
    }
    let mut expected = Vec::new();
    for (name, text) in &script.outputs {
        let values = parse(name, text)?;
        let data = job.data.entry(name.clone()).or_default();
        data.resize(data.len().max(values.bytes().len()), 0);
        expected.push((name, values));
    }
    let results = run(&job)?;
    for (name, values) in expected {
        let Some(bytes) = results.get(name) else { fail!("`{name}` cannot be read back") };
        values.compare(name, bytes)?;
    }
    Ok(results)
}

/// The one scalar type of what `name` refers to.
fn scalar_of(name: &str, job: &Job, interface: &Interface) -> Option<Scalar> {
    if name == "SV_Depth" {
        return Some(Scalar::Float(32));
    }
    for entry in &interface.entry_points {
        let target = entry.outputs.iter().find(|it| name == format!("SV_Target{}", it.location));
        let input = entry.inputs.iter().find(|it| input_names(it).contains(&name));
        match (entry.stage, input, target) {
            (Stage::Vertex, Some(input), _) => return only_scalar(&input.ty),
            (Stage::Pixel, _, Some(it)) => {
                return Some(Format::widest(only_scalar(&it.ty)?).ok()?.scalar);
            }
            _ => {}
        }
    }
    if let Some(constant) = interface.spec_constants.iter().find(|it| it.name == name) {
        return Some(constant.scalar.into());
    }
    if let Some(block) = interface.push_constants.as_ref().filter(|it| it.name == name) {
        return only_scalar(&DataType::Struct(block.ty.clone()));
    }
    let named = |it: &&Binding| it.name == name || it.name == base_name(name).0;
    let candidates = interface.bindings.iter().filter(named);
    let candidates =
        candidates.filter(|it| (it.kind == Kind::Counter) == name.ends_with(".counter"));
    common(candidates.map(|binding| content_scalar(&binding.kind, name, job)))
}

fn content_scalar(kind: &Kind, name: &str, job: &Job) -> Option<Scalar> {
    match kind {
        Kind::UniformBuffer(ty) => only_scalar(&DataType::Struct(ty.clone())),
        Kind::StorageBuffer(buffer) if !buffer.raw => only_scalar(&buffer.content),
        Kind::SampledImage(image)
        | Kind::StorageImage(image)
        | Kind::CombinedImageSampler(image)
        | Kind::UniformTexelBuffer(image)
        | Kind::StorageTexelBuffer(image) => {
            Some(Format::of(image, job.textures.get(name)).ok()?.scalar)
        }
        Kind::AccelerationStructure => Some(Scalar::Float(32)),
        _ => None,
    }
}

fn only_scalar(ty: &DataType) -> Option<Scalar> {
    match ty {
        DataType::Scalar(scalar) | DataType::Vector(scalar, _) => Some((*scalar).into()),
        DataType::Matrix(matrix) => Some(matrix.scalar.into()),
        DataType::Array(array) => only_scalar(&array.element),
        DataType::Enum(ty) => Some(ty.scalar.into()),
        DataType::Struct(ty) => common(ty.members.iter().map(|member| only_scalar(&member.ty))),
        _ => None,
    }
}

fn common(scalars: impl Iterator<Item = Option<Scalar>>) -> Option<Scalar> {
    scalars.reduce(|a, b| a.filter(|_| a == b))?
}
