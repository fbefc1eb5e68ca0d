//! Runs one compiler on one shader.
//!
//! Invariant: a compiler that fails ends the benchmark, so no figure is that of an early exit.

use crate::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use wait4::Wait4;

const RUNS: usize = 7;

pub(crate) struct Job {
    pub title: String,
    pub arguments: Vec<OsString>,
    output: PathBuf,
}

#[derive(Clone, Copy)]
pub(crate) struct Measurement {
    pub milliseconds: f64,
    pub mebibytes: f64,
    pub instructions: usize,
}

impl Job {
    pub(crate) fn new(title: String, file: &Path, stage: &str, scratch: &Path) -> Self {
        let output = scratch.join("out.spv");
        let flags = format!("-spirv -fspv-target-env=vulkan1.2 -T {stage}_6_2 -E main -Fo");
        let mut arguments: Vec<OsString> = flags.split(' ').map(Into::into).collect();
        arguments.extend([output.clone().into(), file.into()]);
        Self { title, arguments, output }
    }

    /// One that runs them all in `hlslc`.
    pub(crate) fn batch(jobs: &[Self], scratch: &Path) -> Result<Self> {
        let line = |job: &Self| {
            let words = job.arguments.iter().map(|it| format!("\"{}\" ", it.display()));
            words.collect::<String>() + "\n"
        };
        let (list, last) = (scratch.join("jobs.txt"), jobs.last().ok_or("a batch needs a job")?);
        std::fs::write(&list, jobs.iter().map(line).collect::<String>())?;
        let arguments = vec!["--threads".into(), "1".into(), "--batch".into(), list.into()];
        Ok(Self { title: "batch".into(), arguments, output: last.output.clone() })
    }

    /// The fastest run of each compiler.
    pub(crate) fn measure(&self, compilers: &[&Path]) -> Result<Vec<Measurement>> {
        let mut best: Vec<_> =
            compilers.iter().map(|compiler| self.run(compiler)).collect::<Result<_>>()?;
        for _ in 1..RUNS {
            for (compiler, best) in compilers.iter().zip(&mut best) {
                let next = self.run(compiler)?;
                if next.milliseconds < best.milliseconds {
                    *best = next;
                }
            }
        }
        Ok(best)
    }

    pub(crate) fn run(&self, compiler: &Path) -> Result<Measurement> {
        let mut command = Command::new(compiler);
        let done = command.args(&self.arguments).stderr(Stdio::null()).spawn()?.wait4()?;
        if !done.status.success() {
            return Err(format!("this failed: {command:?}").into());
        }
        Ok(Measurement {
            milliseconds: (done.rusage.utime + done.rusage.stime).as_secs_f64() * 1e3,
            mebibytes: done.rusage.maxrss as f64 / f64::from(1 << 20),
            instructions: instructions(&std::fs::read(&self.output)?),
        })
    }

    /// What `-ftime-report` says of the fastest run, in milliseconds.
    pub(crate) fn phases(&self, hlslc: &Path) -> Result<Vec<(String, f64)>> {
        let mut reports = Vec::new();
        for _ in 0..RUNS {
            let done = Command::new(hlslc).args(&self.arguments).arg("-ftime-report").output()?;
            let row = |line: &str| {
                let (time, phase) = line.split_once(" ms ")?;
                Some((phase.trim().to_owned(), time.trim().parse().ok()?))
            };
            reports.push(String::from_utf8(done.stderr)?.lines().filter_map(row).collect());
        }
        let total = |report: &Vec<(String, f64)>| report.iter().map(|row| row.1).sum::<f64>();
        Ok(reports.into_iter().min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default())
    }
}

/// The instructions in a module's functions, labels aside.
fn instructions(module: &[u8]) -> usize {
    const HEADER_BYTES: usize = 20;
    const FUNCTION: u16 = 54;
    const FUNCTION_END: u16 = 56;
    const LABEL: u16 = 248;
    let (mut at, mut count, mut in_functions) = (HEADER_BYTES, 0, false);
    while let Some(&[a, b, c, d]) = module.get(at..at + 4) {
        let opcode = u16::from_le_bytes([a, b]);
        in_functions |= opcode == FUNCTION;
        count += usize::from(in_functions && !matches!(opcode, FUNCTION | FUNCTION_END | LABEL));
        at += 4 * usize::from(u16::from_le_bytes([c, d]).max(1));
    }
    count
}
