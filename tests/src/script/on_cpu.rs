//! Runs a case on the compiler's own machine.
//!
//! Invariant: the sanitizer's reports are exactly the case's `fault` marks.

use super::{Case, Script, execute, with_flags};
use crate::{Error, Job, Memory, Result, Shader, fail};
use compiler_core::cpu::{self, Fault};
use compiler_core::{Checks, Options, Stage};

impl Case {
    /// Checks the values and faults of each variant. Gives whether the case is one that the CPU runs.
    pub fn run_on_cpu(&self) -> Result<bool> {
        let script = Script::parse(&self.source)?;
        let mut has_run = false;
        for variant in [&Vec::new()].into_iter().chain(&script.variants) {
            let options = with_flags(&[&script.flags[..], variant].concat())?;
            let in_variant = |cause: Error| Error(format!("[{}] {}", variant.join(" "), cause.0));
            has_run |= self.run_kernels(&script, &options).map_err(in_variant)?;
        }
        if !has_run && !script.faults.is_empty() {
            fail!("it expects faults, but the CPU does not run it");
        }
        Ok(has_run)
    }

    fn run_kernels(&self, script: &Script, options: &Options) -> Result<bool> {
        // The records of a checked shader are a device's way to report.
        if script.outputs.is_empty() && script.faults.is_empty() || options.checks == Checks::On {
            return Ok(false);
        }
        let file = Memory { path: &self.path, bytes: self.source.as_bytes() };
        let shaders: Vec<_> =
            file.compile(options)?.modules.into_iter().map(Shader::from).collect();
        if shaders
            .iter()
            .flat_map(|it| &it.interface.entry_points)
            .any(|it| it.stage != Stage::Compute)
        {
            return Ok(false);
        }
        let kernels = cpu::kernels(&self.path, options, &file, Stage::Compute)?;
        if kernels.iter().any(|kernel| kernel.lack.is_some())
            || !crate::cpu::has_plain_texels(&script.job, &shaders)
        {
            return Ok(false);
        }
        let run = |job: &Job| {
            let (results, faults) = job.run_on_cpu(&shaders, &kernels)?;
            compare(&script.faults, faults).map(|()| results)
        };
        execute::check_with(script, &shaders, &run).map(|_| true)
    }
}

fn compare(expected: &[(u32, String)], mut found: Vec<Fault>) -> Result<()> {
    let mut wrong = Vec::new();
    for (line, text) in expected {
        let answers = |it: &Fault| {
            it.location.as_ref().is_some_and(|at| at.line == *line) && it.to_string().contains(text)
        };
        match found.iter().position(answers) {
            Some(at) => _ = found.remove(at),
            None => wrong.push(format!("missing on line {line}: the fault `{text}`")),
        }
    }
    wrong.extend(found.iter().map(|fault| format!("unexpected: {fault}")));
    if wrong.is_empty() { Ok(()) } else { fail!("{}", wrong.join("\n")) }
}
