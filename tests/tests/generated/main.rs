//! Runs random programs on lavapipe and on the CPU, and compares what they compute with an evaluator.
//!
//! `SEEDS=0..20000 cargo test -p tests --test generated -- --nocapture` runs other seeds than the
//! fixed ones, and `MODE=wgpu` one way to compile; `GALLIVM_PERF=nopt` halves the driver's time. A failure is reduced, and printed
//! with its seed as a test for `tests/shaders`.

mod arithmetic;
mod evaluate;
mod generate;
mod narrow;
mod print;
mod program;
mod random;
mod reduce;
mod types;

use compiler_core::{Conventions, Options, Stage, Target};
use program::{BUFFERS, Memory, Program, TABLE, THREADS, Traits};
use std::ops::Range;
use std::path::Path;

const FIXED_SEEDS: Range<u64> = 0..100;
/// Room for each thread's copy of the largest variable.
const STORED_BYTES: usize = THREADS * 1024;
/// Reducing is slow, and further failures mostly have the same cause.
const REPORTED_FAILURES: usize = 3;

/// One way to compile.
struct Mode {
    name: &'static str,
    set: fn(&mut Options),
}

const ON_CPU: &str = "cpu";

const MODES: [Mode; 6] = [
    Mode { name: "-O0", set: |options| options.optimize = false },
    Mode { name: "optimized", set: |_| {} },
    Mode { name: "--conventions=dxc", set: |options| options.conventions = Conventions::Dxc },
    Mode { name: "--safe", set: |options| options.safe = true },
    Mode { name: "--wgpu", set: |options| options.target = Target::Wgpu },
    Mode { name: ON_CPU, set: |_| {} },
];

/// The words of one buffer, for all threads.
struct Buffer {
    name: &'static str,
    before: Vec<u32>,
    after: Vec<u32>,
}

/// A program as text, with what it must do.
struct Trial {
    source: String,
    traits: Traits,
    /// The buffers in which variables lie.
    stored: Vec<String>,
    buffers: Vec<Buffer>,
    /// The modules that gave the right values, and need not run again.
    passed: Vec<Vec<u32>>,
}

impl Trial {
    /// `None` if the program is not well defined.
    fn new(program: &Program) -> Option<Self> {
        let names = BUFFERS.iter().map(|buffer| buffer.0).chain(["hashes"]);
        let mut buffers: Vec<_> =
            names.map(|name| Buffer { name, before: Vec::new(), after: Vec::new() }).collect();
        for thread in 0..THREADS {
            let outcome = evaluate::run(program, thread)?;
            let before = program.buffers[thread].iter().cloned().chain([vec![0]]);
            let after = outcome.buffers.into_iter().chain([vec![outcome.hash]]);
            for (buffer, (before, after)) in buffers.iter_mut().zip(before.zip(after)) {
                buffer.before.extend(before.iter().map(|&number| number as u32));
                buffer.after.extend(after.iter().map(|&number| number as u32));
            }
        }
        let hashes = &mut buffers[BUFFERS.len()].after;
        *hashes = evaluate::exchanged(program, hashes);
        if program.traits.quad_width.is_none() {
            buffers.drain(TABLE..BUFFERS.len());
        }
        let stored =
            program.stored.iter().enumerate().filter(|it| matches!(it.1.1, Memory::Buffer));
        Some(Self {
            stored: stored.map(|(id, _)| format!("stored{id}")).collect(),
            source: print::shader(program),
            traits: program.traits,
            buffers,
            passed: Vec::new(),
        })
    }

    fn file(&self) -> tests::Memory<'_> {
        tests::Memory { path: Path::new("test.hlsl"), bytes: self.source.as_bytes() }
    }

    fn compile(&self, options: &Options) -> tests::Result<tests::Shader> {
        Ok(self.file().compile(options)?.modules.remove(0).into())
    }

    /// The first line of an error names its kind, and stays the same while a program is reduced.
    fn check(&mut self, mode: &Mode) -> tests::Result<()> {
        let mut options = Options::default();
        options.bindings.preserve_unused = true;
        options.warnings.silence_all = true;
        options.enable_16bit_types = self.traits.has_all_widths;
        (mode.set)(&mut options);
        if options.conventions == Conventions::Dxc && self.traits.strays {
            return Ok(());
        }
        let shader = self.compile(&options)?;
        if mode.name == ON_CPU {
            return self.run_on_cpu(shader, &options);
        } else if shader.wgsl.is_some() {
            self.run(&shader)?;
            return self
                .run(&tests::naga::through_hlsl(&shader)?)
                .map_err(|error| format!("through HLSL: {}", error.0).into());
        }
        if !self.passed.contains(&shader.words) {
            tests::validate(&shader.words, &options)?;
            self.run(&tests::Shader {
                words: narrow::honour_relaxed_precision(&shader.words),
                ..shader.clone()
            })?;
            self.passed.push(shader.words);
        }
        Ok(())
    }

    fn run(&self, shader: &tests::Shader) -> tests::Result<()> {
        self.compare(&self.job().run(std::slice::from_ref(shader))?)
    }

    /// A program is well defined, so any report is a false one.
    fn run_on_cpu(&self, shader: tests::Shader, options: &Options) -> tests::Result<()> {
        let file = self.file();
        let kernels = compiler_core::cpu::kernels(file.path, options, &file, Stage::Compute)?;
        let (results, faults) = self.job().run_on_cpu(&[shader], &kernels)?;
        self.compare(&results)?;
        faults.first().map_or(Ok(()), |fault| Err(format!("a report\n{fault}").into()))
    }

    fn job(&self) -> tests::Job {
        let mut job = tests::Job::default();
        for name in &self.stored {
            job.set(name, &[0; STORED_BYTES]);
        }
        for Buffer { name, before, .. } in &self.buffers {
            job.set(name, &before.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        }
        job
    }

    fn compare(&self, results: &tests::Results) -> tests::Result<()> {
        for Buffer { name, after, .. } in &self.buffers {
            let found = results[*name].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            let found: Vec<u32> = found.take(after.len()).collect();
            if found != *after {
                return Err(format!("wrong values\n`{name}` is {}", spelled(&found)).into());
            }
        }
        Ok(())
    }

    /// The source with the directives that make it a test.
    fn as_test(&self) -> String {
        let flags = if self.traits.has_all_widths { " -enable-16bit-types" } else { "" };
        let mut text = format!("//! flags: -fspv-preserve-bindings{flags}\n");
        for Buffer { name, before, after } in &self.buffers {
            text += &format!("//! set {name}: {}\n", spelled(before));
            text += &format!("//! expect {name}: {}\n", spelled(after));
        }
        text + &self.source
    }
}

fn spelled(words: &[u32]) -> String {
    words.iter().map(|word| format!("{word:#x}")).collect::<Vec<_>>().join(" ")
}

/// The error without the numbers that change as a program shrinks.
fn kind_of(error: &tests::Error) -> String {
    error.0.lines().take(1).flat_map(str::chars).filter(|c| !c.is_ascii_digit()).collect()
}

fn reduced_failure(program: Program, mode: &Mode, error: &tests::Error) -> Option<String> {
    let fails_alike = |smaller: &Program| {
        let other = Trial::new(smaller).and_then(|mut trial| trial.check(mode).err());
        other.is_some_and(|other| kind_of(&other) == kind_of(error))
    };
    let mut trial = Trial::new(&reduce::reduce(program, &fails_alike))?;
    Some(format!("{:?}\n{}", trial.check(mode).err()?, trial.as_test()))
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SEEDS") else { return FIXED_SEEDS };
    let ends = range.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    ends.filter(|ends| !ends.is_empty()).expect("SEEDS is a range such as 0..1000")
}

#[test]
fn generated_programs_compute_what_the_evaluator_does() {
    let (mut failed, only) = (Vec::new(), std::env::var("MODE").unwrap_or_default());
    for seed in seeds() {
        let well_defined = |program| Some((Trial::new(&program)?, program));
        let (mut trial, program) = generate::programs(seed).find_map(well_defined).unwrap();
        let mut modes = MODES.iter().filter(|mode| mode.name.contains(&only));
        if let Some((mode, error)) = modes.find_map(|m| Some((m, trial.check(m).err()?))) {
            println!("seed {seed} fails, {}: {}", mode.name, kind_of(&error));
            let reduced = reduced_failure(program, mode, &error);
            println!("{}", reduced.unwrap_or_else(|| format!("{error:?}\n{}", trial.as_test())));
            failed.push(seed);
        }
        if failed.len() == REPORTED_FAILURES {
            break;
        }
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}
