//! Runs shaders in tests, without a device and under a sanitizer.
//!
//! The option `cpu` gives a shader's module a module `cpu`, with its kernels and functions.

pub use include_hlsl_driver::cpu::{Dispatch, Edge, Fault, Faults, Sampler, Shape};

/// A texture or a texel buffer, whose numbers are a plain slice.
///
/// A texel has one to four numbers, as the slice's length says. They are kept as they are written, in no format.
#[derive(Clone, Copy, Debug)]
pub struct Texture<Numbers> {
    /// Its size, layers and levels.
    pub shape: Shape,
    /// Row by row, then by depth or layer, then by level.
    pub numbers: Numbers,
}

impl<Numbers> Texture<Numbers> {
    /// One layer and one level of this width, height and depth.
    pub const fn new(size: [u32; 3], numbers: Numbers) -> Self {
        Self { shape: Shape { size, layers: 1, mips: 1 }, numbers }
    }
}

/// What only generated code uses.
#[doc(hidden)]
pub mod __private {
    use super::{Dispatch, Sampler, Shape};
    use crate::SpecEntry;
    pub use alloc::vec::Vec;
    use bytemuck::Pod;
    pub use include_hlsl_driver::cpu::Program;

    #[derive(Default)]
    pub struct Buffers<'a>(pub include_hlsl_driver::cpu::Buffers<'a>);

    impl<'a> Buffers<'a> {
        pub fn read<T: Pod>(&mut self, name: &str, elements: &[T], shape: Option<Shape>) {
            self.0.read(name.into(), bytemuck::cast_slice(elements), shape);
        }

        pub fn write<T: Pod>(&mut self, name: &str, elements: &'a mut [T], shape: Option<Shape>) {
            self.0.write(name.into(), bytemuck::cast_slice_mut(elements), shape);
        }
    }

    #[must_use]
    pub fn element(name: &str, index: usize) -> alloc::string::String {
        match name.strip_suffix(".counter") {
            Some(buffer) => alloc::format!("{buffer}[{index}].counter"),
            None => alloc::format!("{name}[{index}]"),
        }
    }

    pub fn add_sampler(dispatch: &mut Dispatch, name: &str, sampler: Sampler) {
        dispatch.samplers.push((name.into(), sampler));
    }

    pub fn specialize(
        dispatch: &mut Dispatch,
        names: &[&str],
        entries: &[SpecEntry],
        bytes: &[u8],
    ) {
        for (name, entry) in names.iter().zip(entries) {
            let mut bits = [0; 8];
            let size = entry.size as usize;
            bits[..size].copy_from_slice(&bytes[entry.offset as usize..][..size]);
            dispatch.constants.push(((*name).into(), u64::from_le_bytes(bits)));
        }
    }
}
