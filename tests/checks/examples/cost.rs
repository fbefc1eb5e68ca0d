//! Measures on lavapipe what guards and checks cost, or how our modules compare with a peer's.
//!
//! Takes compute tests in the format of LLVM's offload test suite that use only `x` of their thread
//! ids, and before them `--peer PROGRAM` for a compiler with DXC's flags. Each test is repeated along
//! `y`, and what counts is the least CPU time of the driver's worker thread, which Linux tells. The
//! column `again` is the first module once more, and so shows the noise.

use std::collections::BTreeMap;
use tests::{Job, Result, Shader};

const ROUNDS: usize = 25;
/// The CPU time that the first variant is scaled up to, in milliseconds.
const LENGTH: f64 = 15.0;

/// The name of a column, and how its modules are made from a source.
type Variant<'a> = (&'a str, &'a dyn Fn(&str) -> Result<Vec<Shader>>);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let plain = |source: &str| ours(source, "--conventions=dxc");
    match &arguments[..] {
        [flag, peer, paths @ ..] if flag == "--peer" => {
            let theirs = |source: &str| by_peer(peer, source);
            report(paths, &[("peer", &theirs), ("again", &theirs), ("ours", &plain)])
        }
        paths => {
            let direct3d = |source: &str| ours(source, "");
            let robust = |source: &str| ours(source, "--robust-device");
            let safe = |source: &str| ours(source, "--safe");
            let checked = |source: &str| ours(source, "--checked");
            let variants: [Variant; 6] = [
                ("dxc", &plain),
                ("again", &plain),
                ("direct3d", &direct3d),
                ("robust", &robust),
                ("safe", &safe),
                ("checked", &checked),
            ];
            report(paths, &variants)
        }
    }
}

fn report(paths: &[String], variants: &[Variant]) -> Result<()> {
    let titles: String = variants.iter().map(|variant| format!(" {:>9}", variant.0)).collect();
    println!("{:24}{titles}", "kernel");
    for path in paths {
        let times = measure(&std::fs::read_to_string(path)?, variants)?;
        let name = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let ratios: String =
            times[1..].iter().map(|it| format!(" {:8.3}x", it / times[0])).collect();
        println!("{name:24} {:6.1} ms{ratios}", times[0]);
    }
    Ok(())
}

fn ours(source: &str, flag: &str) -> Result<Vec<Shader>> {
    tests::compile(source, &tests::options(flag)?)
}

fn by_peer(peer: &str, source: &str) -> Result<Vec<Shader>> {
    let input = std::env::temp_dir().join(format!("cost-{}.hlsl", std::process::id()));
    let output = input.with_extension("spv");
    std::fs::write(&input, source)?;
    let flags = ["-spirv", "-T", "cs_6_5", "-Fo"];
    let status = std::process::Command::new(peer).args(flags).args([&output, &input]).status();
    std::fs::remove_file(&input)?;
    if !status?.success() {
        return Err(format!("`{peer}` failed").into());
    }
    let words = compiler_core::spirv_words(&std::fs::read(&output)?)?;
    std::fs::remove_file(&output)?;
    Ok(vec![Shader { interface: compiler_core::reflect(&words)?, words, wgsl: None }])
}

/// The least time of each variant, in milliseconds.
fn measure(test: &str, variants: &[Variant]) -> Result<Vec<f64>> {
    let (mut source, mut job) = tests::offload::as_job(test)?;
    if !source.contains("groupshared") {
        source = source.replace(", 1, 1)]", ", 32, 1)]");
    }
    let variants = variants.iter().map(|variant| variant.1(&source)).collect::<Result<Vec<_>>>()?;
    while milliseconds(&job, &variants[0])?.min(milliseconds(&job, &variants[0])?) < LENGTH {
        job.groups[1] *= 2;
    }
    let mut best = vec![f64::INFINITY; variants.len()];
    for _ in 0..ROUNDS {
        for (shaders, best) in variants.iter().zip(&mut best) {
            *best = best.min(milliseconds(&job, shaders)?);
        }
    }
    Ok(best)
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
