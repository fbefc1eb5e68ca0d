//! Runs random programs on lavapipe, and compares what they compute with an evaluator.
//!
//! `SEEDS=0..20000 cargo test -p tests --test generated -- --nocapture` runs other seeds than the
//! fixed ones; `GALLIVM_PERF=nopt` halves the driver's time. A failure is reduced, and printed with its seed as a shader.

mod arithmetic;
mod evaluate;
mod generate;
mod print;
mod program;
mod random;
mod reduce;
mod types;

use compiler_core::{Options, Target};
use program::{BUFFERS, Program, THREADS};
use std::ops::Range;
use types::Number;

const FIXED_SEEDS: Range<u64> = 0..64;
/// The programs in one shader. More would save little, since the driver's time grows faster.
const BATCH: usize = 4;
/// Reducing is slow, and further failures mostly have the same cause.
const REPORTED_FAILURES: usize = 3;

/// One way to compile.
struct Mode {
    name: &'static str,
    set: fn(&mut Options),
}

const MODES: [Mode; 4] = [
    Mode { name: "-O0", set: |options| options.optimize = false },
    Mode { name: "optimized", set: |_| {} },
    Mode { name: "--safe", set: |options| options.safe = true },
    Mode { name: "--wgpu", set: |options| options.target = Target::Wgpu },
];

/// The words of each buffer by name, for all threads of some programs.
type Words = Vec<(&'static str, Vec<u32>)>;

fn words(numbers: &[Number]) -> impl Iterator<Item = u32> {
    numbers.iter().map(|&number| number as u32)
}

/// What the buffers hold before and after, if the programs are well defined.
fn states(programs: &[Program]) -> Option<(Words, Words)> {
    let mut before: Words = BUFFERS.iter().map(|buffer| (buffer.0, Vec::new())).collect();
    before.push(("hashes", Vec::new()));
    let mut after = before.clone();
    for (program, thread) in programs.iter().flat_map(|p| (0..THREADS).map(move |t| (p, t))) {
        let outcome = evaluate::run(program, thread)?;
        for (buffer, numbers) in outcome.buffers.iter().enumerate() {
            before[buffer].1.extend(words(&program.buffers[thread][buffer]));
            after[buffer].1.extend(words(numbers));
        }
        before[BUFFERS.len()].1.push(0);
        after[BUFFERS.len()].1.push(outcome.hash as u32);
    }
    Some((before, after))
}

/// The first line of an error names its kind, and stays the same while a program is reduced.
/// `passed` holds the modules of these programs that need not run again.
fn check(programs: &[Program], mode: &Mode, passed: &mut Vec<Vec<u32>>) -> tests::Result<()> {
    let (before, after) = states(programs).ok_or("the program is not well defined")?;
    let mut options = Options::default();
    options.verify_ir = true;
    options.bindings.preserve_unused = true;
    options.warnings.silence_all = true;
    options.enable_16bit_types = programs.iter().any(|p| generate::has_all_widths(p.seed));
    (mode.set)(&mut options);
    if options.target == Target::Wgpu && options.enable_16bit_types {
        return Ok(());
    }
    let shaders = tests::compile(&print::shader(programs), &options)?;
    if passed.contains(&shaders[0].words) {
        return Ok(());
    }
    let mut job = tests::Job::default();
    for (name, words) in &before {
        job.set(name, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }
    let results = job.run(&shaders)?;
    for (name, expected) in after {
        let found = results[name].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let found: Vec<u32> = found.take(expected.len()).collect();
        if found != expected {
            let lines = format!("`{name}` is {found:x?}\ninstead of {expected:x?}");
            return Err(format!("wrong values\n{lines}").into());
        }
    }
    passed.push(shaders[0].words.clone());
    Ok(())
}

/// The error without the numbers that change as a program shrinks.
fn kind_of(error: &tests::Error) -> String {
    error.0.lines().take(1).flat_map(str::chars).filter(|c| !c.is_ascii_digit()).collect()
}

fn report(batch: &[Program], mode: &Mode, error: &tests::Error) -> String {
    let alone =
        |program: &Program| check(std::slice::from_ref(program), mode, &mut Vec::new()).err();
    let Some((program, error)) = batch.iter().find_map(|p| Some((p, alone(p)?))) else {
        let (seed, shader) = (batch[0].seed, print::shader(batch));
        return format!("the batch from seed {seed}, {}: {error:?}\n{shader}", mode.name);
    };
    println!("seed {} fails {}; reducing it: {}", program.seed, mode.name, kind_of(&error));
    let fails_alike =
        |smaller: &Program| alone(smaller).is_some_and(|e| kind_of(&e) == kind_of(&error));
    let reduced = [reduce::reduce(program.clone(), &fails_alike)];
    let error = alone(&reduced[0]).unwrap_or(error);
    let mut text = format!("seed {}, {}: {error:?}\n", program.seed, mode.name);
    for (name, words) in states(&reduced).map_or(Vec::new(), |(before, _)| before) {
        let words: Vec<String> = words.iter().map(|word| format!("{word:#x}")).collect();
        text += &format!("//! set {name}: {}\n", words.join(" "));
    }
    text + &print::shader(&reduced)
}

fn seeds() -> Vec<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return FIXED_SEEDS.collect() };
    let ends = range.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    ends.filter(|ends| !ends.is_empty()).expect("SEEDS is a range such as 0..1000").collect()
}

#[test]
fn generated_programs_compute_what_the_evaluator_does() {
    let (seeds, mut failures) = (seeds(), 0);
    for seeds in seeds.chunks(BATCH) {
        let batch: Vec<Program> = seeds.iter().map(|&seed| generate::program(seed)).collect();
        let mut passed = Vec::new();
        let failure = |mode| Some((mode, check(&batch, mode, &mut passed).err()?));
        if let Some((mode, error)) = MODES.iter().find_map(failure) {
            println!("{}", report(&batch, mode, &error));
            failures += 1;
            assert!(failures < REPORTED_FAILURES, "stopped after seed {}", seeds[seeds.len() - 1]);
        }
    }
    assert_eq!(failures, 0, "of {} programs", seeds.len());
}
