//! Times whole compiler processes, as a build pays for them. `benchmark/run` starts it.
//!
//! Invariant: the compilers take turns on each shader and the fastest run counts, so that a busy
//! machine disturbs all alike.

mod batch;
mod measure;
mod scaling;

use measure::{Job, Measurement};
use std::error::Error;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [scratch, ours, peers @ ..] = &arguments[..] else {
        return Err("usage: benchmark SCRATCH-FOLDER HLSLC [PEER]...".into());
    };
    std::fs::create_dir_all(scratch)?;
    let jobs = jobs(scratch)?;
    compare(&jobs, ours, peers)?;
    phases(&jobs, ours)?;
    batch::report(scratch, ours, &Vec::from_iter(peers.iter().map(PathBuf::as_path)))?;
    scaling::report(scratch, ours)
}

/// Each `NAME.STAGE.hlsl`, alone and among an engine's headers.
fn jobs(scratch: &Path) -> Result<Vec<Job>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.extend(
            entry?
                .file_name()
                .to_str()
                .and_then(|name| name.strip_suffix(".hlsl"))
                .map(String::from),
        );
    }
    names.sort();
    let mut jobs = Vec::new();
    for name in names {
        let (title, stage) = name.split_once('.').ok_or("a shader's name lacks its stage")?;
        let file = folder.join(format!("{name}.hlsl"));
        jobs.push(Job::new(title.into(), &file, stage, scratch));
        if std::fs::read_to_string(&file)?.contains("engine.hlsli") {
            let mut job = Job::new(format!("{title} in an engine"), &file, stage, scratch);
            job.arguments.push("-DENGINE".into());
            jobs.push(job);
        }
    }
    Ok(jobs)
}

fn compare(jobs: &[Job], ours: &Path, peers: &[PathBuf]) -> Result<()> {
    let compilers: Vec<&Path> =
        [ours].into_iter().chain(peers.iter().map(PathBuf::as_path)).collect();
    let mut totals = vec![0.0; compilers.len()];
    print!("{:24}", "CPU time, memory, size");
    for compiler in &compilers {
        print!("{:>34}", compiler.file_name().unwrap_or_default().display());
    }
    for job in jobs {
        print!("\n{:24}", job.title);
        for (measured, total) in job.measure(&compilers)?.iter().zip(&mut totals) {
            let Measurement { milliseconds, mebibytes, instructions } = measured;
            print!("{milliseconds:10.1} ms{mebibytes:6.1} MiB{instructions:7} ops");
            *total += milliseconds;
        }
    }
    print!("\n{:24}", "total");
    for total in &totals {
        print!("{total:10.1} ms{:9.1}x{:11}", total / totals[0], "");
    }
    println!();
    Ok(())
}

fn phases(jobs: &[Job], ours: &Path) -> Result<()> {
    let mut totals: Vec<(String, f64)> = Vec::new();
    for job in jobs {
        for (phase, milliseconds) in job.phases(ours)? {
            match totals.iter_mut().find(|total| total.0 == phase) {
                Some(total) => total.1 += milliseconds,
                None => totals.push((phase, milliseconds)),
            }
        }
    }
    let sum: f64 = totals.iter().map(|total| total.1).sum();
    println!("\nPhases, over all shaders");
    for (phase, milliseconds) in totals {
        println!("{phase:24}{milliseconds:10.1} ms{:9.0}%", 100.0 * milliseconds / sum);
    }
    Ok(())
}
