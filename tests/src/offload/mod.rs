//! Reads `.test` files as LLVM's offload test suite has them, and runs them on the CPU.
//!
//! Invariant: a case is passed over only for rays or for another stage.

mod buffers;
mod case;
mod file_check;
mod pipeline;
mod results;

use crate::{Job, Result};
use case::{Case, Run};
use compiler_core::cpu::{self, Fault};
use compiler_core::{Options, Stage};
use pipeline::Pipeline;
use std::path::Path;

/// Checks a case's values, and gives what the sanitizer has found, unless it is no case for the CPU.
/// `flags` may have a string for each compilation, in place of its own.
pub fn run_on_cpu(text: &str, flags: &[&str]) -> Result<Option<Vec<Fault>>> {
    let case = Case::new(text);
    let outcomes =
        case.runs(flags)?.iter().map(|run| judge(&case, run)).collect::<Result<Vec<_>>>()?;
    Ok(outcomes.into_iter().flatten().reduce(|all, more| [all, more].concat()))
}

fn judge(case: &Case, run: &Run) -> Result<Option<Vec<Fault>>> {
    let Some(mut pipeline) = Pipeline::parse(case.section(&run.pipeline)?)? else {
        return Ok(None);
    };
    let (source, flags) = run.modules.first().ok_or("nothing is compiled")?;
    let mut options = Options::dxc();
    hlslc::apply_flags(&mut options, flags)?;
    let compiled = compiler_core::compile(Path::new(source), &options, case)?;
    let kernels = cpu::kernels(Path::new(source), &options, case, Stage::Compute)?;
    let faults = pipeline.run(&kernels[0], &compiled.modules[0].interface)?;
    let checked = results::check(&pipeline)?
        + file_check::check(case.text, &run.prefixes, &pipeline.buffers)?;
    if checked == 0 { Err("it expects nothing".into()) } else { Ok(Some(faults)) }
}

/// The source of a compute case whose buffers have their names in HLSL, and those with its dispatch.
pub fn as_job(text: &str) -> Result<(String, Job)> {
    let case = Case::new(text);
    let pipeline =
        Pipeline::parse(case.section("pipeline.yaml")?)?.ok_or("it is no compute case")?;
    let mut job = Job { groups: pipeline.groups(), ..Job::default() };
    for buffer in pipeline.buffers.iter().filter(|it| !it.name.starts_with("Expected")) {
        job.set(&buffer.name, &buffer.arrays.concat());
    }
    Ok((case.section("source.hlsl")?.into(), job))
}
