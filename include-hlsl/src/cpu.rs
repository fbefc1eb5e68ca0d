//! Runs compute shaders in tests, without a device and under a sanitizer.
//!
//! The option `cpu` gives a shader's module a module `cpu`, with a function for each kernel.

pub use include_hlsl_driver::cpu::{Dispatch, Fault, Faults};

/// What only generated code uses.
#[doc(hidden)]
pub mod __private {
    use super::Dispatch;
    use crate::SpecEntry;
    pub use alloc::vec::Vec;
    use bytemuck::Pod;
    pub use include_hlsl_driver::cpu::Program;

    #[derive(Default)]
    pub struct Buffers<'a>(pub include_hlsl_driver::cpu::Buffers<'a>);

    impl<'a> Buffers<'a> {
        pub fn read<T: Pod>(&mut self, name: &str, elements: &[T]) {
            self.0.read(name.into(), bytemuck::cast_slice(elements));
        }

        pub fn write<T: Pod>(&mut self, name: &str, elements: &'a mut [T]) {
            self.0.write(name.into(), bytemuck::cast_slice_mut(elements));
        }
    }

    #[must_use]
    pub fn element(name: &str, index: usize) -> alloc::string::String {
        match name.strip_suffix(".counter") {
            Some(buffer) => alloc::format!("{buffer}[{index}].counter"),
            None => alloc::format!("{name}[{index}]"),
        }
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
