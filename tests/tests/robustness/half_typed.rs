//! The test shaders as an editor sees them: cut short, or with one token missing.
//!
//! By default a fixed sample of the variants runs. `HALF_TYPED_STEP=1` runs them all.

use compiler_core::Options;
use std::collections::HashSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One variant in so many is tried.
const DEFAULT_STEP: usize = 101;

/// Words, numbers, strings and single marks, outside line comments.
fn tokens(source: &str) -> Vec<Range<usize>> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let is_comment = rest.starts_with("//");
        let length = match first {
            _ if is_comment => rest.find('\n'),
            '"' => rest[1..].find('"').map(|inside| inside + 2),
            _ if in_word(first) => rest.find(|c| !in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let end = at + length.unwrap_or(rest.len());
        if !is_comment && !first.is_whitespace() {
            tokens.push(at..end);
        }
        at = end;
    }
    tokens
}

fn options(source: &str) -> Options {
    let flags = source.lines().filter_map(|line| line.strip_prefix("//! flags:"));
    let flags: Vec<String> = flags.flat_map(str::split_whitespace).map(Into::into).collect();
    let mut options = Options::default();
    hlslc::apply_flags(&mut options, &flags).unwrap();
    options
}

/// `valid` holds the modules that need not be validated again.
fn judge(
    file: &tests::Memory,
    options: &Options,
    valid: &mut HashSet<Vec<u32>>,
) -> Result<(), String> {
    match catch_unwind(AssertUnwindSafe(|| file.compile(options))).map_err(|_| "a panic")? {
        Ok(compiled) => {
            let validate = |module: compiler_core::Module| match module.wgsl {
                Some(wgsl) => tests::naga::validate(&wgsl.text),
                None if valid.insert(module.words.clone()) => {
                    tests::validate(&module.words, options)
                }
                None => Ok(()),
            };
            compiled.modules.into_iter().try_for_each(validate).map_err(|error| error.0)
        }
        Err(failure) => {
            // A file without an entry point has no line to blame.
            let is_sound = |message: &compiler_core::Message| {
                !message.text.contains("internal")
                    && (message.location.is_some() || message.text.contains("entry point"))
            };
            let sound = !failure.messages.is_empty() && failure.messages.iter().all(is_sound);
            if sound { Ok(()) } else { Err(failure.to_string()) }
        }
    }
}

fn try_variants(variant: fn(&str, Range<usize>) -> String) {
    let step = std::env::var("HALF_TYPED_STEP").map_or(DEFAULT_STEP, |step| step.parse().unwrap());
    let (mut faults, mut tried) = (Vec::new(), 0);
    for path in tests::shader_files().unwrap() {
        for (index, case) in
            tests::cases(&path, &std::fs::read_to_string(&path).unwrap()).iter().enumerate()
        {
            let (options, mut valid) = (options(&case.source), HashSet::new());
            for token in tokens(&case.source).into_iter().skip(index * 7 % step).step_by(step) {
                let text = variant(&case.source, token.clone());
                tried += 1;
                if let Err(fault) = judge(
                    &tests::Memory { path: &path, bytes: text.as_bytes() },
                    &options,
                    &mut valid,
                ) {
                    let line = case.source[..token.end].lines().count();
                    let fault = fault.lines().take(5).collect::<Vec<_>>().join("\n");
                    faults.push(format!(
                        "{}:{line} at `{}`: {fault}",
                        path.display(),
                        &case.source[token]
                    ));
                }
            }
        }
    }
    println!("{tried} variants");
    assert!(tried > 0 && faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn prefixes() {
    try_variants(|source, token| source[..token.end].into());
}

#[test]
fn deleted_tokens() {
    try_variants(|source, token| [&source[..token.start], &source[token.end..]].join(" "));
}
