//! Tests that are HLSL files with directives in their comments.
//!
//! Invariant: a case passes only if it expects something and every expectation holds.

mod directives;
mod execute;
mod messages;
mod on_cpu;
mod translated;
mod values;

use crate::compile::validated;
use crate::{Error, Memory, Result, Results, Shader, disassemble, fail};
use compiler_core::Options;
use directives::{Pattern, Script};
use std::path::{Path, PathBuf};

type Inspect<'a> = &'a dyn Fn(&[Shader], &Results) -> Result<()>;

/// A test file, or one `//! case` of it.
pub struct Case {
    /// The name after `case`, or nothing for a whole file.
    pub name: String,
    /// The file's path.
    pub path: PathBuf,
    /// The file's text, with the lines of other cases left empty.
    pub source: String,
}

/// Every `.hlsl` file under `tests/shaders`, in order.
pub fn shader_files() -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "hlsl") {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

/// The cases of a file.
pub fn cases(path: &Path, text: &str) -> Vec<Case> {
    let case = |name: &str, source| Case { name: name.into(), path: path.into(), source };
    let (mut shared, mut cases) = (String::new(), Vec::new());
    let mut blanks = 0;
    for line in text.split_inclusive('\n') {
        if let Some(name) = line.strip_prefix("//! case ") {
            cases.push(case(name.trim(), shared.clone() + &"\n".repeat(blanks)));
        }
        blanks += usize::from(!cases.is_empty());
        cases.last_mut().map_or(&mut shared, |case| &mut case.source).push_str(line);
    }
    if cases.is_empty() { vec![case("", shared)] } else { cases }
}

/// Runs every case of a source with directives, as if it were the file `test.hlsl`.
pub fn check(source: &str) -> Result<()> {
    cases(Path::new("test.hlsl"), source).iter().try_for_each(Case::run)
}

impl Case {
    /// The options that the case's `flags` select.
    pub fn options(&self) -> Result<Options> {
        with_flags(&Script::parse(&self.source)?.flags)
    }

    /// Compiles the case in each variant, optimized and not, and checks what it expects.
    pub fn run(&self) -> Result<()> {
        self.run_variants(None)
    }

    /// Does what [`Case::run`] does, but always executes the shaders, and shows `inspect` each result.
    pub fn run_and(&self, inspect: Inspect) -> Result<()> {
        self.run_variants(Some(inspect))
    }

    fn run_variants(&self, inspect: Option<Inspect>) -> Result<()> {
        let script = Script::parse(&self.source)?;
        for variant in [&Vec::new()].into_iter().chain(&script.variants) {
            let mut options = with_flags(&[&script.flags[..], variant].concat())?;
            let context = |level: &'static str| {
                move |cause: Error| Error(format!("[{level}{}] {}", variant.join(" "), cause.0))
            };
            self.run_with(&script, &options, &script.patterns, inspect)
                .map_err(context("optimized "))?;
            if std::mem::take(&mut options.optimize) {
                self.run_with(&script, &options, &[], inspect).map_err(context("-O0 "))?;
            }
        }
        Ok(())
    }

    fn run_with(
        &self,
        script: &Script,
        options: &Options,
        patterns: &[Pattern],
        inspect: Option<Inspect>,
    ) -> Result<()> {
        let file = Memory { path: &self.path, bytes: self.source.as_bytes() };
        let compiled = match file.compile(options) {
            Ok(compiled) => compiled,
            Err(failure) if failure.messages.is_empty() => fail!("it failed without a message"),
            Err(failure) => return messages::check(script, &self.path, &failure.messages),
        };
        messages::check(script, &self.path, &compiled.warnings)?;
        let shaders = validated(compiled.modules, options)?;
        if shaders.is_empty() {
            fail!("there is no module");
        }
        check_assembly(patterns, &shaders)?;
        if script.outputs.is_empty() && inspect.is_none() {
            return Ok(());
        }
        let results = execute::check(script, &shaders)?;
        inspect.map_or(Ok(()), |inspect| inspect(&shaders, &results))
    }
}

fn with_flags(flags: &[String]) -> Result<Options> {
    let mut options = Options::default();
    hlslc::apply_flags(&mut options, flags)?;
    Ok(options)
}

fn check_assembly(patterns: &[Pattern], shaders: &[Shader]) -> Result<()> {
    if patterns.is_empty() {
        return Ok(());
    }
    let text = shaders
        .iter()
        .map(|it| it.wgsl.clone().map_or_else(|| disassemble(&it.words), Ok))
        .collect::<Result<String>>()?;
    for pattern in patterns {
        let found = text.lines().filter(|line| pattern.matches(line)).count();
        if pattern.count.map_or(found == 0, |count| found != count) {
            let wanted = pattern.count.map_or("some".into(), |count| count.to_string());
            fail!("{found} lines have `{}`, and {wanted} should:\n{text}", pattern.text);
        }
    }
    Ok(())
}
