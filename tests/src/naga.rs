//! Translates WGSL as wgpu does on each of its back ends.
//!
//! Invariant: a panic in naga is an error like any other.

use crate::{Job, Result, Shader};
use compiler_core::interface::{Count, ScalarType};
use compiler_core::{Language, LayoutRules, Options, OverrideKeys, Slot, Target, Traits};
use naga::back::{self, PipelineConstants};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

/// naga recurses through expressions and blocks, and is not optimized here.
const STACK_BYTES: usize = 256 << 20;

/// Runs `write` on the module with these values for its overrides.
fn translate<T: Send>(
    wgsl: &str,
    constants: &PipelineConstants,
    write: impl FnOnce(&Module, &ModuleInfo) -> Result<T> + Send,
) -> Result<T> {
    let work = || {
        let module =
            naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        let info = info.map_err(|error| error.emit_to_string(wgsl))?;
        let (module, info) =
            back::pipeline_constants::process_overrides(&module, &info, None, constants)?;
        write(&module, &info)
    };
    let runner = std::thread::Builder::new().stack_size(STACK_BYTES);
    let outcome = std::thread::scope(|scope| runner.spawn_scoped(scope, work).map(|it| it.join()))?;
    outcome.unwrap_or_else(|_| Err("naga panicked".into()))
}

/// Whether naga takes it.
pub fn validate(wgsl: &str) -> Result<()> {
    translate(wgsl, &Default::default(), |_, _| Ok(()))
}

fn spirv(module: &Module, info: &ModuleInfo) -> Result<Vec<u32>> {
    let checks = naga::proc::BoundsCheckPolicy::Restrict;
    let bounds_check_policies =
        naga::proc::BoundsCheckPolicies { index: checks, ..Default::default() };
    let flags = back::spv::WriterFlags::FORCE_POINT_SIZE;
    let options = back::spv::Options {
        lang_version: (1, 5),
        flags,
        bounds_check_policies,
        ..Default::default()
    };
    Ok(back::spv::write_vec(module, info, &options, None)?)
}

fn hlsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let (shader_model, immediates_target) =
        (back::hlsl::ShaderModel::V6_6, Some(Default::default()));
    let options = back::hlsl::Options { shader_model, immediates_target, ..Default::default() };
    let mut text = String::new();
    back::hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(text)
}

fn metal(module: &Module, info: &ModuleInfo) -> Result<()> {
    let options = back::msl::Options { lang_version: (4, 0), ..Default::default() };
    Ok(back::msl::write_string(module, info, &options, &Default::default()).map(drop)?)
}

fn glsl(module: &Module, info: &ModuleInfo) -> Result<()> {
    let options =
        back::glsl::Options { version: back::glsl::Version::Desktop(460), ..Default::default() };
    for entry in module
        .entry_points
        .iter()
        .filter(|it| !matches!(it.stage, ShaderStage::Mesh | ShaderStage::Task))
    {
        let pipeline = back::glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        back::glsl::Writer::new(
            String::new(),
            module,
            info,
            &options,
            &pipeline,
            Default::default(),
        )?
        .write()?;
    }
    Ok(())
}

/// Has the writers for Vulkan, Direct3D, Metal and GL take it, where the back end has all these features.
pub fn write_all(wgsl: &str, features: &[String]) -> Result<()> {
    let needs =
        |any: &[&str]| features.iter().any(|feature| any.iter().any(|word| feature.contains(word)));
    translate(wgsl, &Default::default(), |module, info| {
        let named =
            |name: &str, result: Result<()>| result.map_err(|error| format!("{name}: {}", error.0));
        if !needs(&["EXTERNAL"]) {
            named("SPIR-V", spirv(module, info).map(drop))?;
        }
        if !needs(&[
            "EARLY_DEPTH",
            "DRAW_INDEX",
            "EXTERNAL",
            "VOLATILE",
            "BUFFER_BINDING_ARRAY",
            "F64",
            "POINTS",
        ]) {
            named("HLSL", hlsl(module, info).map(drop))?;
        }
        if !needs(&["F64", "ATOMIC_ALL_OPS", "DRAW_INDEX", "EXTERNAL", "BUFFER_BINDING_ARRAY"]) {
            named("Metal", metal(module, info))?;
        }
        if !needs(&[
            "F16",
            "F64",
            "I16",
            "INT64",
            "ARRAY",
            "RAY",
            "EXTERNAL",
            "PER_VERTEX",
            "SUBGROUP",
        ]) {
            // GL binds a texture together with one sampler, and cannot load depths.
            let is_beyond_gl = |error: &crate::Error| {
                ["multiple samplers", "from depth textures"].iter().any(|it| error.0.contains(it))
            };
            named(
                "GLSL",
                glsl(module, info)
                    .or_else(|error| if is_beyond_gl(&error) { Ok(()) } else { Err(error) }),
            )?;
        }
        Ok(())
    })
}

/// A compute shader as Direct3D would get it: naga's HLSL of its WGSL, compiled.
pub fn through_hlsl(shader: &Shader) -> Result<Shader> {
    let text = translate(shader.wgsl.as_deref().unwrap_or_default(), &Default::default(), hlsl)?;
    let mut options = Options::dxc();
    (options.target, options.language) = (Target::Vulkan1_3, Language::Hlsl2018);
    (options.enable_16bit_types, options.layout) = (true, LayoutRules::DirectX);
    let (compiled, mut shader) = (crate::compile(&text, &options)?.remove(0), shader.clone());
    shader.interface.wgsl[0].name = compiled.interface.entry_points[0].name.clone();
    Ok(Shader { words: compiled.words, ..shader })
}

/// The SPIR-V for a job, with the names and bindings that it has there.
pub(crate) fn for_vulkan(shader: &Shader, job: &Job) -> Result<Shader> {
    let mut shader = shader.clone();
    let Some(wgsl) = &shader.wgsl else { return Ok(shader) };
    if shader.words.is_empty() {
        shader.words = translate(wgsl, &constants(&shader, job), spirv)?;
    }
    let interface = &mut shader.interface;
    interface
        .entry_points
        .iter_mut()
        .zip(&interface.wgsl)
        .for_each(|(entry, wgsl)| entry.name = wgsl.name.clone());
    for binding in std::mem::take(&mut interface.bindings) {
        let (Count::Array(length), true) = (binding.count, binding.traits.has(Traits::SPLIT))
        else {
            interface.bindings.push(binding);
            continue;
        };
        for index in 0..length {
            let mut element = binding.clone();
            let slot = Slot { set: binding.set, binding: binding.binding }
                .of_element(index)
                .ok_or("no room to split")?;
            (element.name, element.binding, element.count) =
                (format!("{}[{index}]", binding.name), slot.binding, Count::One);
            interface.bindings.push(element);
        }
    }
    Ok(shader)
}

fn constants(shader: &Shader, job: &Job) -> PipelineConstants {
    let mut values = PipelineConstants::default();
    for constant in &shader.interface.spec_constants {
        let Some(bytes) = job.data.get(&constant.name) else { continue };
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let value = match constant.scalar {
            ScalarType::I16 => (bits as i16).into(),
            ScalarType::I32 => (bits as i32).into(),
            ScalarType::F16 => f32::from(include_hlsl::F16::from_bits(bits as u16)).into(),
            ScalarType::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from(bits as u32),
        };
        match OverrideKeys::new(constant.id, constant.scalar) {
            OverrideKeys::One(key) => values.extend([(key, value)]),
            OverrideKeys::Words([low, high]) => {
                values.extend([(low, f64::from(bits as u32)), (high, (bits >> 32) as f64)])
            }
        }
    }
    values
}
