//! Runs checked shaders on lavapipe and compares what they report.
//!
//! The files in `shaders/` have the directives of `tests/README.md`. A `//> TEXT` comment also
//! expects that report from its line, and there may be no other.

mod sites;
mod video;

use compiler_core::{Checks, Options};
use include_hlsl::checks::{Detail, HEADER_BYTES, Reports};
use std::path::Path;
use tests::{Job, Result};

fn check_file(name: &str) -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders").join(name);
    let failures: Vec<String> = tests::cases(&path, &std::fs::read_to_string(&path)?)
        .iter()
        .filter_map(|case| Some(format!("{}: {:?}", case.name, check_case(case).err()?)))
        .collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

fn check_case(case: &tests::Case) -> Result<()> {
    let mut expected = Vec::new();
    for (line, text) in (1..).zip(case.source.lines()) {
        expected
            .extend(text.split("//>").skip(1).map(|report| format!("{line}: {}", report.trim())));
    }
    expected.sort();
    case.run_and(&|shaders, results| {
        let reports = sites::read(shaders, results);
        let lines = reports.reports.iter().map(|report| {
            let text = report.to_string();
            let message = text.lines().next().and_then(|line| line.split_once(": "));
            format!("{}: {}", report.site.locations[0].line, message.unwrap_or_default().1)
        });
        let mut found: Vec<String> = lines.collect();
        found.sort();
        if found == expected && reports.dropped + reports.unknown == 0 {
            return Ok(());
        }
        Err(format!("expected\n{}\nbut got\n{}", expected.join("\n"), found.join("\n")).into())
    })
}

#[test]
fn each_kind_of_access_in_compute_vertex_and_pixel_shaders() -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/accesses.hlsl");
    let text = std::fs::read_to_string(&path)?;
    let stages =
        [("COMPUTE", "thread 0,0,0"), ("VERTEX", "vertex 0 of instance 0"), ("PIXEL", "pixel 0,0")];
    for (stage, thread) in stages {
        let text = text.replace("THREAD", thread).replace("STAGE", stage);
        for case in tests::cases(&path, &text) {
            check_case(&case).map_err(|cause| format!("{stage} {}: {cause:?}", case.name))?;
        }
    }
    Ok(())
}

#[test]
fn one_kind_in_each_other_stage() -> Result<()> {
    check_file("stages.hlsl")
}

#[test]
fn several_threads() -> Result<()> {
    check_file("threads.hlsl")
}

/// Runs `source` with a report buffer of so many words. Gives the reports and the buffer.
fn run(source: &str, words: usize) -> Result<(Reports, Vec<u8>)> {
    let mut options = Options::default();
    options.checks = Checks::On;
    let shaders = tests::compile(source, &options)?;
    let mut stale = vec![0x09; 4 * words];
    stale[..HEADER_BYTES].fill(0);
    let results = Job::default().set("$Reports", &stale).set("data", &[0; 32]).run(&shaders)?;
    Ok((sites::read(&shaders, &results), results["$Reports"].clone()))
}

#[test]
fn a_report_has_its_column_its_calls_and_its_byte_offset() -> Result<()> {
    let source = "\
struct S { float4 pad; column_major float2x2 m; };
RWStructuredBuffer<S> data : register(u0);
void inner(uint i) { data[i].m[0][1] = 1; }
void outer(uint i) { inner(i + 3); }
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { outer(i); }";
    let (reports, _) = run(source, 64)?;
    let expected = "\
test.hlsl:3:22: write to data[3], but the buffer holds 1 element (set 0, binding 300; thread 0,0,0)
    called from test.hlsl:4:22
    called from test.hlsl:5:59
";
    assert_eq!(reports.to_string(), expected);
    let Detail::Fault { offset, .. } = reports.reports[0].detail else { panic!("not a fault") };
    assert_eq!(offset, Some(3 * 32 + 16 + 8));
    Ok(())
}

#[test]
fn a_full_buffer_counts_what_it_drops() -> Result<()> {
    let source = "RWStructuredBuffer<uint> data;
        [numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { data[8 + i] = 1; }";
    // A record of this fault has 8 words, and the buffer's header 2.
    for (words, kept) in [(2, 0), (9, 0), (10, 1), (41, 4), (514, 64)] {
        let (reports, bytes) = run(source, words)?;
        let merged: u32 = reports.reports.iter().map(|report| report.count).sum();
        assert_eq!(
            (merged, reports.dropped, reports.unknown),
            (kept, 64 - kept, 0),
            "{words} words"
        );
        assert_eq!(bytes.len(), 4 * words);
    }
    Ok(())
}

#[test]
fn idle_checks_have_the_bindings_and_the_code_of_none() -> Result<()> {
    let source = "cbuffer C { uint i; } RWBuffer<uint> b[2] : register(u0, space1);
        [numthreads(1, 1, 1)] void main() { assert(i < 2); b[i][i] = 1; }";
    let [off, idle, on] = [Checks::Off, Checks::Idle, Checks::On].map(|checks| {
        let mut options = Options::default();
        options.checks = checks;
        tests::compile(source, &options).map(|mut shaders| shaders.remove(0))
    });
    let slots = |shader: &tests::Shader| -> Vec<(u32, u32)> {
        shader.interface.bindings.iter().map(|binding| (binding.set, binding.binding)).collect()
    };
    let (off, idle, on) = (off?, idle?, on?);
    assert_eq!(idle.words, off.words);
    assert_eq!(slots(&idle), [(0, 0), (0, 998), (0, 999), (1, 300), (1, 998)]);
    assert_eq!(slots(&on), slots(&idle));
    // The generator shares a set between shaders only if one file has all of it.
    let file = |it: &compiler_core::interface::Binding| it.declared_at.clone().unwrap().file;
    assert!(on.interface.bindings.iter().all(|it| file(it) == file(&off.interface.bindings[0])));
    Ok(())
}

#[test]
fn any_bytes_decode() {
    let bytes: Vec<u8> =
        (0..4096u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    for start in 0..64 {
        assert!(include_hlsl::checks::read(&bytes[start..], &[]).reports.is_empty());
    }
}
