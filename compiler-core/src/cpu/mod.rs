//! Runs shaders on the host, from the IR as it is lowered, and reports what they leave to chance.
//!
//! The threads of a group take each instruction together. Races are found from what barriers order,
//! so they do not depend on that schedule.
//!
//! Invariant: results and reports are the same on every host and run.

mod arithmetic;
mod composites;
mod control;
mod coverage;
mod cubes;
mod faults;
mod group;
mod images;
mod instruction;
mod kernel;
mod lanes;
mod memory;
mod pointers;
mod races;
mod reads;
mod registers;
mod sampling;
mod schedule;
mod storage;
mod trace;
mod waves;

pub use coverage::Coverage;
pub use faults::{Fault, Faults};
pub use kernel::{Kernel, kernels};
pub use sampling::{Edge, Filter, Sampler, Shape};
pub use trace::Print;

/// The bytes that a binding, the push constants or an address refers to.
#[derive(Debug)]
pub struct Buffer<'a> {
    /// As in HLSL. `lights[2]` is an element of an array or of a heap, and `lights.counter` a counter.
    pub name: &'a str,
    /// As a device would hold them.
    pub bytes: Bytes<'a>,
    /// If it is a texture or a texel buffer. Each texel has one to four of the shader's numbers.
    pub shape: Option<Shape>,
}

/// The contents of a [`Buffer`].
#[derive(Debug)]
pub enum Bytes<'a> {
    /// A write to them is a fault.
    Fixed(&'a [u8]),
    /// They are watched for races.
    Writable(&'a mut [u8]),
}

impl std::ops::Deref for Bytes<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Fixed(bytes) => bytes,
            Self::Writable(bytes) => bytes,
        }
    }
}

/// What a dispatch gives besides the contents of its buffers.
#[derive(Debug, Default)]
pub struct Outcome {
    /// None, if all went well.
    pub faults: Faults,
    /// The calls of `printf`.
    pub prints: Vec<Print>,
    /// If it is traced, where a NaN or an infinity first arose.
    pub first_non_finite: Option<Fault>,
    /// If it is traced.
    pub coverage: Coverage,
}

/// The address of the buffer at this place in a dispatch's list.
pub const fn address_of(buffer: usize) -> u64 {
    (buffer as u64 + 1) << pointers::ADDRESS_BITS
}

/// How to run a kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dispatch {
    /// The groups along each axis.
    pub groups: [u32; 3],
    /// The lanes of a wave: a power of two from 4 to 128.
    pub wave_size: u32,
    /// Chooses the order of groups, and of the waves in one. With 0 both rise.
    pub seed: u64,
    /// How often the loops of one group may repeat, in all.
    pub step_limit: u64,
    /// The bits of specialization constants, by name.
    #[doc(hidden)]
    pub constants: Vec<(String, u64)>,
    /// By name.
    #[doc(hidden)]
    pub samplers: Vec<(String, Sampler)>,
    /// Whether to count the lines that run, and to watch for NaN.
    #[doc(hidden)]
    pub is_traced: bool,
}

impl Dispatch {
    /// So many groups, with waves of 32 lanes.
    pub fn new(groups: [u32; 3]) -> Self {
        Self {
            groups,
            wave_size: 32,
            seed: 0,
            step_limit: 1 << 20,
            constants: Vec::new(),
            samplers: Vec::new(),
            is_traced: false,
        }
    }
}

impl From<[u32; 3]> for Dispatch {
    fn from(groups: [u32; 3]) -> Self {
        Self::new(groups)
    }
}
