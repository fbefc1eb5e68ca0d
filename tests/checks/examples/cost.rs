//! Measures what `--safe` and `--checked` cost on lavapipe.
//!
//! Takes compute tests in the format of LLVM's offload test suite that use only `x` of their thread
//! ids. Each is repeated along `y`, and what counts is the least CPU time of the driver's worker
//! thread, which Linux tells.

use compiler_core::{Checks, Options};
use std::collections::BTreeMap;
use tests::{Job, Result, Shader};

const ROUNDS: usize = 25;
/// The CPU time that the unguarded shader is scaled up to, in milliseconds.
const LENGTH: f64 = 15.0;

fn main() -> Result<()> {
    println!("{:24} {:>9} {:>7} {:>7}", "kernel", "plain", "safe", "checked");
    for path in std::env::args().skip(1) {
        let [plain, safe, checked] = measure(&std::fs::read_to_string(&path)?)?;
        let name = std::path::Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        println!("{name:24} {:>6.1} ms {:>6.2}x {:>6.2}x", plain, safe / plain, checked / plain);
    }
    Ok(())
}

fn measure(test: &str) -> Result<[f64; 3]> {
    let section = |name| test.split("--- ").find_map(|it| it.strip_prefix(name)).ok_or(name);
    let mut source = section("source.hlsl")?.to_owned();
    if !source.contains("groupshared") {
        source = source.replace(", 1, 1)]", ", 32, 1)]");
    }
    let mut variants = Vec::new();
    for (safe, checks) in [(false, Checks::Off), (true, Checks::Off), (true, Checks::On)] {
        let mut options = Options::default();
        (options.safe, options.checks) = (safe, checks);
        variants.push(tests::compile(&source, &options)?);
    }
    let mut job = job(section("pipeline.yaml")?)?;
    while milliseconds(&job, &variants[0])?.min(milliseconds(&job, &variants[0])?) < LENGTH {
        job.groups[1] *= 2;
    }
    let mut best = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        for (shaders, best) in variants.iter().zip(&mut best) {
            *best = best.min(milliseconds(&job, shaders)?);
        }
    }
    Ok(best)
}

/// The buffers and the dispatch that a pipeline describes.
fn job(pipeline: &str) -> Result<Job> {
    let field = |text: &str, name: &str, end: char| -> Option<String> {
        Some(text.split_once(name)?.1.split(end).next()?.trim().to_owned())
    };
    let mut job = Job::default();
    job.groups[0] = field(pipeline, "DispatchGroupCount: [", ',').map_or(Ok(1), |it| it.parse())?;
    for buffer in pipeline.split("- Name: ").filter(|it| !it.starts_with("Expected")) {
        let Some(format) = field(buffer, "Format: ", '\n') else { continue };
        let mut bytes = vec![0; field(buffer, "FillSize: ", '\n').map_or(Ok(0), |it| it.parse())?];
        let data = field(buffer, "Data: [", ']').unwrap_or_default();
        let lines = data.lines().filter_map(|line| line.split('#').next());
        for number in
            lines.flat_map(|line| line.split(',')).map(str::trim).filter(|it| !it.is_empty())
        {
            bytes.extend(match number.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16)?.to_le_bytes(),
                None if format == "Float32" => number.parse::<f32>()?.to_le_bytes(),
                None => (number.parse::<i64>()? as u32).to_le_bytes(),
            });
        }
        job.set(buffer.lines().next().unwrap_or_default(), &bytes);
    }
    Ok(job)
}

/// The CPU time so far of each thread but this one, in milliseconds.
fn thread_times() -> Result<BTreeMap<u32, f64>> {
    let mut times = BTreeMap::new();
    for thread in std::fs::read_dir("/proc/self/task")? {
        let thread = thread?;
        let statistics = std::fs::read_to_string(thread.path().join("schedstat"))?;
        let nanoseconds: f64 = statistics.split(' ').next().unwrap_or_default().parse()?;
        times.insert(thread.file_name().to_string_lossy().parse()?, nanoseconds / 1e6);
    }
    times.remove(&std::process::id());
    Ok(times)
}

/// The CPU time of the busiest thread in one run, in which nothing may be reported.
fn milliseconds(job: &Job, shaders: &[Shader]) -> Result<f64> {
    let before = thread_times()?;
    let results = job.run(shaders)?;
    if results.get("$Reports").is_some_and(|bytes| bytes[..8] != [0; 8]) {
        return Err("the shader reports a fault".into());
    }
    let spent =
        thread_times()?.into_iter().map(|(id, time)| time - before.get(&id).unwrap_or(&0.0));
    Ok(spent.fold(0.0, f64::max))
}
