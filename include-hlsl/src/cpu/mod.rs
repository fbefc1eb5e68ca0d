//! Runs shaders in tests, without a device and under a sanitizer.
//!
//! The option `cpu` gives a shader's module a module `cpu`, with its kernels and functions.

extern crate std;

#[doc(hidden)]
#[path = "run.rs"]
pub mod __private;
mod trace;

use crate::Address;
use bytemuck::Pod;
use include_hlsl_driver::cpu::{Bytes, address_of};
pub use include_hlsl_driver::cpu::{
    Coverage, Dispatch, Edge, Fault, Faults, Filter, Sampler, Shape,
};
pub use trace::{Trace, trace};

/// A texture or a texel buffer, whose numbers are a plain slice.
///
/// A texel has one to four numbers, as the slice's length says. They are kept as they are written, in no format.
#[derive(Clone, Copy, Debug)]
pub struct Texture<Numbers> {
    /// Its size, layers, levels and samples.
    pub shape: Shape,
    /// Row by row, then by depth or layer, then by level.
    pub numbers: Numbers,
}

impl<Numbers> Texture<Numbers> {
    /// One layer and one level of this width, height and depth.
    pub const fn new(size: [u32; 3], numbers: Numbers) -> Self {
        Self { shape: Shape::new(size), numbers }
    }
}

/// An element of a heap, or a buffer behind an address. Writing to one that is lent without `mut` is a fault.
#[derive(Debug)]
pub struct Resource<'a> {
    bytes: Bytes<'a>,
    shape: Option<Shape>,
}

impl<'a> Resource<'a> {
    /// A buffer that shaders read.
    pub fn buffer<T: Pod>(elements: &'a [T]) -> Self {
        Self { bytes: Bytes::Fixed(bytemuck::cast_slice(elements)), shape: None }
    }

    /// A buffer that they may write too.
    pub fn buffer_mut<T: Pod>(elements: &'a mut [T]) -> Self {
        Self { bytes: Bytes::Writable(bytemuck::cast_slice_mut(elements)), shape: None }
    }

    /// A texture that shaders read.
    #[must_use]
    pub fn texture<T: Pod>(texture: Texture<&'a [T]>) -> Self {
        Self { shape: Some(texture.shape), ..Self::buffer(texture.numbers) }
    }

    /// A texture that they may write too.
    #[must_use]
    pub fn texture_mut<T: Pod>(texture: Texture<&'a mut [T]>) -> Self {
        Self { shape: Some(texture.shape), ..Self::buffer_mut(texture.numbers) }
    }
}

/// The address of the buffer at this place in a shader's `addressed`.
#[must_use]
pub const fn address<T>(index: usize) -> Address<T> {
    Address::new(address_of(index))
}
