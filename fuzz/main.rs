//! The fuzz targets, of which `FUZZ_TARGET` picks one. `fuzz/run` builds and starts them.
//!
//! Invariant: a finding is a panic, a hang, too much memory, or a module that `spirv-val` refuses.

#![no_main]

mod mutate;

use compiler_core::{EntryPoints, Files, Options};
use mutate::{Random, mutate};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

const MAIN_FILE: &str = "main.hlsl";
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
/// Nested `[unroll]`s make far larger modules, on which `spirv-val` works for minutes.
const MOST_VALIDATED_WORDS: usize = 1 << 19;

/// The length of an input picks one, so that every mode meets every shader.
const MODES: [&str; 8] = ["", "", "", "-O0", "--safe", "--checked", "--wgpu", "-fspv-debug=vulkan"];

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").unwrap_or_default().as_str() {
        "preprocessor" => preprocessor,
        "parser" => parser,
        "compiler" => compiler,
        "reader" => reader,
        other => panic!("there is no fuzz target `{other}`"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = Random(seed.into());
    if bytes.starts_with(&SPIRV_MAGIC) || random.below(5) == 0 {
        return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    }
    let text = mutate(&bytes[..size], &bytes[..size], &mut random);
    copy_start(&text, &mut bytes[..most])
});

libfuzzer_sys::fuzz_crossover!(|text: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
    copy_start(&mutate(text, donor, &mut Random(seed.into())), out)
});

/// Copies as much as fits, and tells how much that is.
fn copy_start(text: &[u8], out: &mut [u8]) -> usize {
    let size = text.len().min(out.len());
    out[..size].copy_from_slice(&text[..size]);
    size
}

/// The main file, and after a form feed the text of every header. It never touches the disk.
struct Input<'a>(&'a [u8]);

impl Files for Input<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        let part =
            self.0.split(|&byte| byte == 0x0C).nth(usize::from(path != Path::new(MAIN_FILE)));
        Ok(part.ok_or(std::io::ErrorKind::NotFound)?.to_vec())
    }
}

/// What the input's `//! flags:` lines and `mode` ask for, if they make sense.
fn options(bytes: &[u8], mode: &str) -> Options {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.lines().filter_map(|line| line.strip_prefix("//! flags:")).chain([mode]);
    let flags: Vec<String> = lines.flat_map(str::split_whitespace).map(Into::into).collect();
    let mut options = Options::default();
    _ = hlslc::apply_flags(&mut options, &flags);
    options.verify_ir = true;
    options
}

fn preprocessor(bytes: &[u8]) {
    _ = compiler_core::preprocess(Path::new(MAIN_FILE), &Options::default(), &Input(bytes));
}

/// Asking for an entry point that cannot exist stops the compiler after parsing and checking.
fn parser(bytes: &[u8]) {
    let mut options = options(bytes, "");
    options.entry_points = EntryPoints::Named(vec![("no such name".into(), None)]);
    assert!(compiler_core::compile(Path::new(MAIN_FILE), &options, &Input(bytes)).is_err());
}

fn compiler(bytes: &[u8]) {
    static VALIDATED: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let options = options(bytes, MODES[bytes.len() % MODES.len()]);
    let compiled = match compiler_core::compile(Path::new(MAIN_FILE), &options, &Input(bytes)) {
        Ok(compiled) => compiled,
        Err(failure) => {
            let is_internal =
                |message: &compiler_core::Message| message.text.starts_with("internal");
            return assert!(!failure.messages.iter().any(is_internal), "{failure}");
        }
    };
    // Inline SPIR-V is as valid as its author makes it.
    let is_inline =
        ["ext_", "Spirv"].iter().any(|word| String::from_utf8_lossy(bytes).contains(word));
    let mut validated = VALIDATED.lock().unwrap();
    for module in
        compiled.modules.iter().filter(|it| !is_inline && it.words.len() <= MOST_VALIDATED_WORDS)
    {
        let hash = validated.hasher().hash_one(&module.words);
        match &module.wgsl {
            Some(wgsl) => tests::naga::validate(&wgsl.text).unwrap(),
            None if validated.insert(hash) => tests::validate(&module.words, &options).unwrap(),
            None => {}
        }
    }
}

fn reader(bytes: &[u8]) {
    if let Ok(words) = compiler_core::spirv_words(bytes) {
        _ = compiler_core::reflect(&words);
        _ = compiler_core::disassemble(&words);
    }
}
