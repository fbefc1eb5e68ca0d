//! Runs a [`Job`] on the compiler's own machine.
//!
//! Invariant: a job has the same buffers and the same waves here as on lavapipe.

use crate::gpu::{DEFAULT_BUFFER_SIZE, element_name};
use crate::{Job, Result, Results, Shader};
use compiler_core::cpu::{Buffer, Dispatch, Fault, Kernel, address_of};
use compiler_core::interface::Count;

/// The buffers afterwards, and what the sanitizer has found.
pub(crate) fn run(
    job: &Job,
    shaders: &[Shader],
    kernels: &[Kernel],
) -> Result<(Results, Vec<Fault>)> {
    let mut data = buffers(job, shaders);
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
    let mut buffers: Vec<_> = data.iter_mut().map(|(name, bytes)| Buffer { name, bytes }).collect();
    let faults = kernels.iter().filter_map(|it| it.dispatch(&dispatch, &mut buffers).err());
    let faults = faults.flat_map(|it| it.0).collect();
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
