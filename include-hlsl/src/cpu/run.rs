//! What only generated code uses.
//!
//! Invariant: the buffers behind addresses come first, as their places are their addresses.

use super::{Dispatch, Faults, Resource, Sampler, trace};
use crate::SpecEntry;
use alloc::format;
use alloc::string::String;
pub use alloc::vec::Vec;
use bytemuck::Pod;
use include_hlsl_driver::cpu::{Buffer, Bytes, Target};
pub use include_hlsl_driver::cpu::{Caller, Program};

/// That of a vector of four doubles. The struct that holds a value may end in so much padding.
const LARGEST_ALIGNMENT: usize = 32;

/// What a dispatch or a call is given, by the names in HLSL.
pub struct Run<'a> {
    dispatch: Dispatch,
    lent: Vec<(String, Resource<'a>)>,
    held: Held,
}

/// The arguments and the result of a call, each with the name of its buffer.
#[derive(Default)]
pub struct Held(Vec<(String, Vec<u8>)>);

#[must_use]
pub fn element(name: &str, index: usize) -> String {
    match name.strip_suffix(".counter") {
        Some(buffer) => format!("{buffer}[{index}].counter"),
        None => format!("{name}[{index}]"),
    }
}

impl<'a> Run<'a> {
    pub fn new(dispatch: impl Into<Dispatch>) -> Self {
        Self { dispatch: dispatch.into(), lent: Vec::new(), held: Held::default() }
    }

    pub fn lend(&mut self, name: &str, resource: Resource<'a>) {
        self.lent.push((name.into(), resource));
    }

    pub fn lend_addressed(&mut self, buffers: Vec<Resource<'a>>) {
        let named = buffers
            .into_iter()
            .enumerate()
            .map(|(at, it)| (format!("the addressed buffer {at}"), it));
        self.lent.splice(..0, named);
    }

    pub fn add_sampler(&mut self, name: &str, sampler: Sampler) {
        self.dispatch.samplers.push((name.into(), sampler));
    }

    pub fn specialize(&mut self, names: &[&str], entries: &[SpecEntry], bytes: &[u8]) {
        for (name, entry) in names.iter().zip(entries) {
            let (mut bits, size) = ([0; 8], entry.size as usize);
            bits[..size].copy_from_slice(&bytes[entry.offset as usize..][..size]);
            self.dispatch.constants.push(((*name).into(), u64::from_le_bytes(bits)));
        }
    }

    pub fn hold<T: Pod>(&mut self, at: usize, lanes: &[T]) {
        let padded = |value| [bytemuck::bytes_of(value), &[0; LARGEST_ALIGNMENT]].concat();
        self.held.0.extend(
            lanes.iter().enumerate().map(|(lane, it)| (format!("__{at}[{lane}]"), padded(it))),
        );
    }

    /// # Errors
    ///
    /// With all that the sanitizer has found.
    pub fn dispatch(
        mut self,
        program: &Program,
        permutation: usize,
        entry: &str,
    ) -> Result<(), Faults> {
        self.run(program, permutation, Target::Kernel(entry))
    }

    /// # Panics
    ///
    /// With all that the sanitizer has found.
    #[track_caller]
    pub fn call(mut self, program: &Program, permutation: usize, caller: Caller) -> Held {
        match self.run(program, permutation, Target::Function(caller)) {
            Ok(()) => self.held,
            Err(faults) => panic!("{faults}"),
        }
    }

    fn run(&mut self, program: &Program, permutation: usize, target: Target) -> Result<(), Faults> {
        let (names, resources): (Vec<_>, Vec<_>) = self.lent.drain(..).unzip();
        let lent = names.iter().zip(resources).map(|(name, it)| Buffer {
            name,
            bytes: it.bytes,
            shape: it.shape,
        });
        let held = self.held.0.iter_mut().map(|(name, bytes)| Buffer {
            name,
            bytes: Bytes::Writable(bytes),
            shape: None,
        });
        self.dispatch.is_traced = trace::is_on();
        trace::take_in(program.run(
            permutation,
            target,
            &self.dispatch,
            &mut lent.chain(held).collect::<Vec<_>>(),
        ))
    }
}

impl Held {
    #[must_use]
    pub fn get<T: Pod>(&self, at: usize, lane: usize) -> T {
        let name = format!("__{at}[{lane}]");
        let held = self.0.iter().find(|it| it.0 == name);
        held.map_or(T::zeroed(), |it| bytemuck::pod_read_unaligned(&it.1[..size_of::<T>()]))
    }
}
