//! What to run, and on which data.
//!
//! Invariant: resources go by their HLSL names; `NAME[2]` is an element of a descriptor array and
//! `NAME.counter` a counter. A name that the shaders lack is an error.

use crate::{Result, Shader};
use ash::vk;
use compiler_core::cpu::{Fault, Kernel};
use std::collections::BTreeMap;

/// The bytes of every buffer, texture and target after a run, by name.
pub type Results = BTreeMap<String, Vec<u8>>;

/// The inputs of one run of some shaders.
#[derive(Clone, Debug)]
pub struct Job {
    /// The bytes of buffers, textures, constants and vertex inputs.
    pub data: BTreeMap<String, Vec<u8>>,
    /// The buffer addresses to write into `data`.
    pub addresses: Vec<Address>,
    /// The shapes of textures, and the formats of texel buffers.
    pub textures: BTreeMap<String, Texture>,
    /// The states of samplers.
    pub samplers: BTreeMap<String, Sampler>,
    /// What acceleration structures hold.
    pub scenes: BTreeMap<String, Scene>,
    /// Which kind of descriptor an element of a descriptor heap is.
    pub kinds: BTreeMap<String, vk::DescriptorType>,
    /// The number of groups, or of rays.
    pub groups: [u32; 3],
    /// The draw call.
    pub draw: Draw,
    /// The size and sample count of the render targets.
    pub target: Texture,
}

impl Default for Job {
    fn default() -> Self {
        Self {
            data: BTreeMap::new(),
            addresses: Vec::new(),
            textures: BTreeMap::new(),
            samplers: BTreeMap::new(),
            scenes: BTreeMap::new(),
            kinds: BTreeMap::new(),
            groups: [1; 3],
            draw: Draw::default(),
            target: Texture::default(),
        }
    }
}

impl Job {
    /// Gives a resource its contents.
    pub fn set(&mut self, name: &str, bytes: &[u8]) -> &mut Self {
        self.data.insert(name.into(), bytes.into());
        self
    }

    /// Runs the compute entry points in order, then the graphics ones, then the ray-tracing ones.
    pub fn run(&self, shaders: &[Shader]) -> Result<Results> {
        crate::gpu::run(self, shaders)
    }

    /// Runs `kernels`, which are those of the shaders, on the CPU. Gives what the sanitizer finds too.
    pub fn run_on_cpu(
        &self,
        shaders: &[Shader],
        kernels: &[Kernel],
    ) -> Result<(Results, Vec<Fault>)> {
        crate::cpu::run(self, shaders, kernels)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        let shapes = self.textures.keys().chain(self.samplers.keys()).chain(self.scenes.keys());
        self.data.keys().chain(self.kinds.keys()).chain(shapes)
    }
}

/// A 64-bit address inside some data. Its buffer needs no binding.
#[derive(Clone, Debug)]
pub struct Address {
    /// The name of the data that holds it.
    pub holder: String,
    /// Where in that data.
    pub offset: usize,
    /// The buffer that it points to.
    pub buffer: String,
}

/// The shape of a texture.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Width, height and depth.
    pub size: [u32; 3],
    /// The number of layers, or of whole cubes.
    pub layers: u32,
    /// The number of mip levels.
    pub mips: u32,
    /// The samples of a texel; 4 by default for a multisampled texture.
    pub samples: Option<u32>,
    /// A format as in `vk::image_format`, or `d32`.
    pub format: Option<String>,
}

impl Default for Texture {
    fn default() -> Self {
        Self { size: [1; 3], layers: 1, mips: 1, samples: None, format: None }
    }
}

/// The state of a sampler.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// Whether it blends texels and mip levels.
    pub linear: bool,
    /// What lies outside the texture.
    pub address: vk::SamplerAddressMode,
    /// The comparison; less-or-equal by default for a comparison sampler.
    pub compare: Option<vk::CompareOp>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { linear: false, address: vk::SamplerAddressMode::CLAMP_TO_EDGE, compare: None }
    }
}

/// The one geometry of an acceleration structure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    /// Whether its data is boxes instead of triangles.
    pub boxes: bool,
    /// Whether hits are candidates that a shader must accept.
    pub transparent: bool,
}

/// A draw call without indices.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// The number of vertices.
    pub vertices: u32,
    /// The number of instances.
    pub instances: u32,
    /// The index of the first vertex.
    pub first_vertex: u32,
    /// The index of the first instance.
    pub first_instance: u32,
    /// The primitives, unless there is a hull shader.
    pub topology: vk::PrimitiveTopology,
    /// The vertices of a patch, if there is a hull shader.
    pub patch_size: u32,
}

impl Default for Draw {
    fn default() -> Self {
        Self {
            vertices: 3,
            instances: 1,
            first_vertex: 0,
            first_instance: 0,
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            patch_size: 3,
        }
    }
}
