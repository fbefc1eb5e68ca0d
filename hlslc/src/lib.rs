//! `hlslc` compiles HLSL to SPIR-V or WGSL and takes DXC's flags. Run `hlslc --help` for them.
//!
//! This library is the program's inside and promises nothing; use `compiler-core` from Rust.
//!
//! Invariant: the exit status is 0 with every output written whole, or 1 with an error.

#![forbid(unsafe_code)]

mod arguments;
mod batch;
mod command;
mod flags;
mod formats;
mod named;
mod output;
mod values;

use command::{Action, Command};
use compiler_core::{Compiled, DiskFiles, Failure, Message, Module, Options, Reader};
use output::Outputs;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Changes what the flags in `arguments` name, and nothing else.
#[doc(hidden)]
pub fn apply_flags(options: &mut Options, arguments: &[String]) -> Result<(), String> {
    *options = Command::parse(options.clone(), arguments)?.for_compiler();
    Ok(())
}

/// What a file of arguments makes of `options`, and the inputs that it names.
#[doc(hidden)]
pub fn read_flags(
    options: Options,
    name: &str,
    text: &str,
) -> Result<(Options, Vec<PathBuf>), String> {
    let command = Command::parse(options, &arguments::split(name, text)?)?;
    Ok((command.for_compiler(), command.inputs))
}

/// Runs the program, and gives its exit status.
#[doc(hidden)]
pub fn run(arguments: Vec<OsString>) -> u8 {
    let parsed = arguments::read(arguments)
        .and_then(|list| Ok((Command::parse(Options::dxc(), &list)?, list)));
    let plain = |result: Result<(), String>| {
        result.map_or_else(|problem| (format!("error: {problem}\n"), true), |()| Default::default())
    };
    let (log, has_failed) = match parsed {
        Ok((ref command @ Command { batch_file: Some(ref path), .. }, list))
            if !matches!(command.action, Action::Help | Action::Version) =>
        {
            plain(batch::run(path, command, &list))
        }
        Ok((command, _)) => {
            job(&command, &|input, options| compiler_core::compile_once(input, options, &DiskFiles))
        }
        Err(problem) => plain(Err(problem)),
    };
    // With standard error closed there is nobody to tell.
    _ = std::io::stderr().write_all(log.as_bytes());
    has_failed.into()
}

type Compile<'a> = &'a dyn Fn(&Path, &Options) -> Result<Compiled, Failure>;

/// Gives the text for standard error, and whether the command has failed.
fn job(command: &Command, compile: Compile) -> (String, bool) {
    let (mut log, mut read) = (String::new(), Vec::new());
    let mut result = execute(command, compile, &mut log, &mut read);
    if let Err(Error::Plain(problem)) = &result {
        log += &format!("error: {problem}\n");
    }
    // Without one input, what follows `-Fe` may be the source, after a variable that was not set.
    if let Some(path) = &command.log_file
        && command.input().is_ok()
        && path != Path::new(output::STANDARD_ERROR)
    {
        let mut outputs = Outputs::default();
        outputs.add(path, log.clone());
        match outputs.write(&[&command.inputs[..], &read].concat()) {
            Ok(()) if result.is_ok() => log.clear(),
            Ok(()) => {}
            Err(problem) => {
                log += &format!("error: {problem}\n");
                result = Err(Error::Logged);
            }
        }
    }
    (log, result.is_err())
}

enum Error {
    Plain(String),
    /// The log has the compiler's messages.
    Logged,
}

impl From<String> for Error {
    fn from(problem: String) -> Self {
        Self::Plain(problem)
    }
}

/// `read` gets the source files, after an error too.
fn execute(
    command: &Command,
    compile: Compile,
    log: &mut String,
    read: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    let mut outputs = Outputs::default();
    match command.action {
        Action::Help => outputs.print(flags::help()),
        Action::Version => outputs.print(format!("hlslc {}\n", env!("CARGO_PKG_VERSION"))),
        Action::Preprocess | Action::ListDependencies => {
            let result =
                compiler_core::preprocess(command.input()?, &command.for_compiler(), &DiskFiles);
            let done = result.map_err(|failure| failed(failure, log, read))?;
            record(&done.warnings, log);
            *read = done.files;
            if command.action == Action::Preprocess {
                outputs.add(&command.preprocessed_file()?, done.text);
            }
        }
        Action::Compile => {
            let result = compile(command.input()?, &command.for_compiler());
            let mut compiled = result.map_err(|failure| failed(failure, log, read))?;
            record(&compiled.warnings, log);
            *read = std::mem::take(&mut compiled.files);
            for (phase, time) in compiled.phases.iter().filter(|_| command.reports_time) {
                log.push_str(&format!("{:9.3} ms {phase}\n", time.as_secs_f64() * 1e3));
            }
            note_wave_sizes(command, &compiled, log);
            add_products(command, &compiled, &mut outputs, log)?;
        }
    }
    add_dependencies(command, read, &mut outputs)?;
    if command.lists_includes {
        outputs.print(formats::include_list(read));
    }
    Ok(outputs.write(read)?)
}

fn failed(failure: Failure, log: &mut String, read: &mut Vec<PathBuf>) -> Error {
    *read = failure.files;
    logged(&failure.messages, log)
}

fn logged(errors: &[Message], log: &mut String) -> Error {
    record(errors, log);
    Error::Logged
}

fn record(messages: &[Message], log: &mut String) {
    for message in messages {
        log.extend([&message.render(Reader::CommandLine), "\n\n"]);
    }
}

/// A module cannot hold its wave size, so the host must learn it some other way.
fn note_wave_sizes(command: &Command, compiled: &Compiled, log: &mut String) {
    let is_told = command.reflection_file.is_some() || command.rust_file.is_some();
    let entries = compiled.modules.iter().flat_map(|module| &module.interface.entry_points);
    for entry in entries.filter(|entry| entry.wave_size.is_some()) {
        if !is_told && !command.options.compiler.warnings.silence_all {
            let name = &entry.name;
            *log += &format!(
                "note: the pipeline of `{name}` must ask for its `WaveSize`, which `--reflect` writes\n"
            );
        }
    }
}

fn add_products(
    command: &Command,
    compiled: &Compiled,
    outputs: &mut Outputs,
    log: &mut String,
) -> Result<(), Error> {
    if let Some(path) = &command.object_file {
        outputs.add(path, formats::bytes(only_module(compiled)?));
    }
    if let Some(path) = &command.header_file {
        outputs.add(path, formats::c_header(&command.header_variable(), only_module(compiled)?));
    }
    if let Some(path) = &command.reflection_file {
        outputs.add(path, compiler_core::reflection_json(&compiled.modules));
    }
    if let Some(path) = &command.rust_file {
        let source = formats::rust(command.input()?, &command.options, &compiled.modules);
        outputs.add(path, source.map_err(|errors| logged(&errors, log))?);
    }
    if command.options.compiler.keep_ir {
        outputs.print(
            compiled.modules.iter().filter_map(|module| module.ir.as_deref()).collect::<String>(),
        );
    }
    if command.listing_file.is_some() || outputs.is_empty() {
        let listing = |module: &Module| match &module.wgsl {
            Some(wgsl) => Ok(wgsl.text.clone()),
            None => compiler_core::disassemble(&module.words),
        };
        let listings: Result<String, _> = compiled.modules.iter().map(listing).collect();
        let path = command.listing_file.as_deref().unwrap_or(Path::new(output::STANDARD_OUTPUT));
        outputs.add(path, listings.map_err(|error| error.to_string())?);
    }
    Ok(())
}

fn only_module(compiled: &Compiled) -> Result<&Module, String> {
    match &compiled.modules[..] {
        [module] => Ok(module),
        modules => {
            Err(format!("the file has {} entry points; choose one with `-E`", modules.len()))
        }
    }
}

fn add_dependencies(
    command: &Command,
    read: &[PathBuf],
    outputs: &mut Outputs,
) -> Result<(), String> {
    if let Some(path) = command.dependency_file()?.filter(|_| !read.is_empty()) {
        outputs.add(&path, formats::depfile(&command.target()?, read)?);
    }
    Ok(())
}
