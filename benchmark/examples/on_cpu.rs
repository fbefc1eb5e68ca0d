//! Times kernels on the CPU under the sanitizer, beside their twins under Oclgrind if that is installed.
//!
//! Invariant: a time is that of a whole process by the clock, and both must compute the same in a run that prints it.

use compiler_core::cpu::{Buffer, Bytes, Dispatch, kernels};
use compiler_core::{DiskFiles, Options, Stage};
use std::fmt::Write;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels");
const RUNS: usize = 5;
/// Each with the size of a group, and the groups.
const KERNELS: [(&str, [u32; 3], [u32; 3]); 3] = [
    ("hash", [64, 1, 1], [256, 1, 1]),
    ("scan", [256, 1, 1], [256, 1, 1]),
    ("blur", [16, 16, 1], [16, 16, 1]),
];
/// How many times the groups that memory is measured with.
const LARGER: u32 = 16;

struct Measurement {
    seconds: f64,
    bytes: f64,
    /// The last number of each line that it has printed.
    results: Vec<u32>,
}

/// Runs a kernel on the numbers from 0 on, with so many times its groups.
fn run(name: &str, times: u32, prints: bool) -> Result<()> {
    let (_, size, groups) = KERNELS.iter().find(|it| it.0 == name).ok_or("no such kernel")?;
    let threads = size.iter().chain(groups).product::<u32>() * times;
    let source: Vec<u8> = (0..threads).flat_map(u32::to_le_bytes).collect();
    let mut result = vec![0; source.len()];
    let kernel = kernels(
        &Path::new(FOLDER).join(format!("{name}.hlsl")),
        &Options::default(),
        &DiskFiles,
        Stage::Compute,
    )?
    .remove(0);
    let buffers = [("source", Bytes::Fixed(&source)), ("result", Bytes::Writable(&mut result))];
    let mut dispatch = Dispatch::new(*groups);
    dispatch.groups[usize::from(size[1] > 1)] *= times;
    kernel
        .dispatch(&dispatch, &mut buffers.map(|(name, bytes)| Buffer { name, bytes, shape: None }))
        .faults
        .into_result()?;
    let mut text = String::new();
    for word in result.as_chunks().0.iter().filter(|_| prints) {
        writeln!(text, "{}", u32::from_le_bytes(*word))?;
    }
    Ok(std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes())?)
}

fn measure(command: &mut Command) -> Result<Measurement> {
    let (start, mut text) = (Instant::now(), String::new());
    let mut child = command.current_dir(FOLDER).stdout(Stdio::piped()).spawn()?;
    child.stdout.take().ok_or("no pipe")?.read_to_string(&mut text)?;
    let (done, seconds) = (child.wait4()?, start.elapsed().as_secs_f64());
    if !done.status.success() {
        return Err(format!("this failed: {command:?}").into());
    }
    let results = text.lines().filter_map(|line| line.rsplit(' ').next()?.parse().ok()).collect();
    Ok(Measurement { seconds, bytes: done.rusage.maxrss as f64, results })
}

fn oclgrind(name: &str, size: [u32; 3], groups: [u32; 3], dump: &str) -> Result<Measurement> {
    let [x, y, z] = [0, 1, 2].map(|axis| size[axis] * groups[axis]);
    let (bytes, last) = (4 * x * y * z, x * y * z - 1);
    let file = tempfile::NamedTempFile::new()?;
    let [a, b, c] = size;
    std::fs::write(
        &file,
        format!(
            "{name}.cl run {x} {y} {z} {a} {b} {c}\n<size={bytes} range=0:1:{last}>\n<size={bytes} fill=0 {dump}>\n"
        ),
    )?;
    measure(Command::new("oclgrind-kernel").arg("--data-races").arg(file.path()))
}

fn main() -> Result<()> {
    if let [name, times, dump] = &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        return run(name, times.parse()?, dump == "dump");
    }
    let own = |name: &str, times: u32, dump: &str| {
        measure(Command::new(std::env::current_exe()?).args([name, &times.to_string(), dump]))
    };
    let has_peer = Command::new("oclgrind-kernel").arg("--version").output().is_ok();
    println!("kernel      time   memory/buffers   Oclgrind   gain");
    for (name, size, groups) in KERNELS {
        let runs = (0..RUNS).map(|_| own(name, 1, "")).collect::<Result<Vec<_>>>()?;
        let ours =
            runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).ok_or("no runs")?;
        let memory = (own(name, 2 * LARGER, "")?.bytes - own(name, LARGER, "")?.bytes)
            / f64::from(8 * LARGER)
            / f64::from(size.iter().chain(&groups).product::<u32>());
        print!("{name:6} {:7.1} ms {memory:14.1}", ours.seconds * 1e3);
        if has_peer {
            let theirs = oclgrind(name, size, groups, "")?;
            if oclgrind(name, size, groups, "dump")?.results != own(name, 1, "dump")?.results {
                return Err(format!("the results of `{name}` differ").into());
            }
            print!(" {:9.2} s {:5.0}x", theirs.seconds, theirs.seconds / ours.seconds);
        }
        println!();
    }
    Ok(())
}
