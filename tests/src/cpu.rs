//! Runs a [`Job`] on the compiler's own machine.
//!
//! Invariant: a job has the same buffers and the same waves here as on lavapipe.

use crate::gpu::formats::Format;
use crate::gpu::{DEFAULT_BUFFER_SIZE, base_name, element_name};
use crate::{Job, Result, Results, Shader};
use ash::vk::{CompareOp, DescriptorType, SamplerAddressMode};
use compiler_core::cpu::{
    Buffer, Bytes, Dispatch, Edge, Fault, Kernel, Sampler, Shape, address_of,
};
use compiler_core::interface::{Binding, BindingKind as Kind, Count, Dimension, Image};
use std::collections::BTreeMap;

/// The buffers afterwards, and what the sanitizer has found.
pub(crate) fn run(
    job: &Job,
    shaders: &[Shader],
    kernels: &[Kernel],
) -> Result<(Results, Vec<Fault>)> {
    let (mut data, mut shapes) = (buffers(job, shaders), BTreeMap::new());
    for address in &job.addresses {
        let place = data.keys().position(|name| *name == address.buffer).ok_or("no buffer")?;
        let holder = data.get_mut(&address.holder).ok_or("no holder")?;
        holder[address.offset..][..8].copy_from_slice(&address_of(place).to_le_bytes());
    }
    let mut dispatch = Dispatch::new(job.groups);
    dispatch.wave_size = 8;
    for constant in shaders.iter().flat_map(|it| &it.interface.spec_constants) {
        let bits =
            |bytes: &Vec<u8>| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        dispatch
            .constants
            .extend(data.get(&constant.name).map(|it| (constant.name.clone(), bits(it))));
    }
    for binding in shaders.iter().flat_map(|it| &it.interface.bindings) {
        for (name, bytes) in
            data.iter_mut().filter(|it| base_name(it.0).0 == binding.name || *it.0 == binding.name)
        {
            dispatch.samplers.push((name.clone(), sampler(job, name)));
            if let Some(image) = image(binding) {
                shapes.insert(name.clone(), shape(job, name, image, bytes)?);
            }
        }
    }
    let mut buffers: Vec<_> = data
        .iter_mut()
        .map(|(name, bytes)| Buffer {
            name,
            bytes: Bytes::Writable(bytes),
            shape: shapes.get(name).copied(),
        })
        .collect();
    let faults =
        kernels.iter().flat_map(|it| it.dispatch(&dispatch, &mut buffers).faults.0).collect();
    Ok((data, faults))
}

/// The job's data, and zeros for all else that the shaders can reach.
fn buffers(job: &Job, shaders: &[Shader]) -> Results {
    let mut names: Vec<_> =
        job.names().chain(job.addresses.iter().map(|it| &it.buffer)).cloned().collect();
    for interface in shaders.iter().map(|it| &it.interface) {
        names.extend(interface.push_constants.iter().map(|it| it.name.clone()));
        for binding in &interface.bindings {
            let count = if let Count::Array(length) = binding.count { length } else { 1 };
            names.extend((0..count).map(|index| element_name(binding, index)));
        }
    }
    let bytes =
        |name: &String| job.data.get(name).cloned().unwrap_or_else(|| vec![0; DEFAULT_BUFFER_SIZE]);
    names.iter().map(|name| (name.clone(), bytes(name))).collect()
}

fn image(binding: &Binding) -> Option<&Image> {
    match &binding.kind {
        Kind::SampledImage(it) | Kind::StorageImage(it) | Kind::CombinedImageSampler(it) => {
            Some(it)
        }
        Kind::UniformTexelBuffer(it) | Kind::StorageTexelBuffer(it) => Some(it),
        _ => None,
    }
}

/// Whether each texture of the job holds the shader's own numbers, as those of the CPU do.
pub(crate) fn has_plain_texels(job: &Job, shaders: &[Shader]) -> bool {
    let texel_buffers =
        [DescriptorType::UNIFORM_TEXEL_BUFFER, DescriptorType::STORAGE_TEXEL_BUFFER];
    // In a heap, one has no declaration to take its format from.
    if job.kinds.values().any(|kind| texel_buffers.contains(kind)) {
        return false;
    }
    shaders.iter().flat_map(|it| &it.interface.bindings).all(|binding| {
        let given =
            job.textures.iter().filter(|it| base_name(it.0).0 == binding.name).map(|it| Some(it.1));
        let is_plain =
            |image, texture| Format::of(image, texture).is_ok_and(|it| it.scalar.size() >= 4);
        image(binding)
            .is_none_or(|image| given.chain([None]).all(|texture| is_plain(image, texture)))
    })
}

/// Gives `bytes` the texture's length too.
fn shape(job: &Job, name: &str, image: &Image, bytes: &mut Vec<u8>) -> Result<Shape> {
    let texture = job.textures.get(name).cloned().unwrap_or_default();
    let texel = Format::of(image, Some(&texture))?.size();
    let layers = texture.layers * if image.dimension == Dimension::Cube { 6 } else { 1 };
    let samples = if image.multisampled { texture.samples.unwrap_or(4) } else { 1 };
    let mut shape = Shape { size: texture.size, layers, mips: texture.mips, samples };
    if image.dimension == Dimension::Buffer {
        shape.size = [(bytes.len() / texel).max(1) as u32, 1, 1];
    }
    // A device can only fill such a texture with one texel.
    if image.multisampled {
        bytes.resize(texel, 0);
        *bytes = bytes.repeat((shape.size.iter().product::<u32>() * layers * samples) as usize);
    }
    let texels = |mip: u32| shape.size.iter().map(|side| (side >> mip).max(1)).product::<u32>();
    bytes.resize(texel * ((0..shape.mips).map(texels).sum::<u32>() * layers * samples) as usize, 0);
    Ok(shape)
}

fn sampler(job: &Job, name: &str) -> Sampler {
    let state = job.samplers.get(name).copied().unwrap_or_default();
    let edge = match state.address {
        SamplerAddressMode::REPEAT => Edge::Repeat,
        SamplerAddressMode::MIRRORED_REPEAT => Edge::Mirror,
        SamplerAddressMode::CLAMP_TO_BORDER => Edge::Border,
        _ => Edge::Clamp,
    };
    let compare: fn(f32, f32) -> bool = match state.compare {
        Some(CompareOp::LESS) => |a, b| a < b,
        Some(CompareOp::EQUAL) => |a, b| a == b,
        Some(CompareOp::GREATER) => |a, b| a > b,
        Some(CompareOp::GREATER_OR_EQUAL) => |a, b| a >= b,
        _ => |a, b| a <= b,
    };
    Sampler { edge, compare, ..if state.linear { Sampler::LINEAR } else { Sampler::NEAREST } }
}
