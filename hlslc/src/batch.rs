//! Runs the jobs of a file in one process, so that they share the work on their headers.
//!
//! Invariant: a job writes what it would write alone. None starts unless every line is understood.

use crate::command::Command;
use crate::{arguments, output};
use compiler_core::Options;
use include_hlsl_driver::jobs::{self, lock};
use include_hlsl_driver::sources::{Recorder, Sources};
use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;

const MOST_FILE_MEBIBYTES: u64 = 64;
const CLEAR_LINE: &str = "\r\x1b[K";

/// The commands of a list, each with the number of its line. Lines that name no input are part of every command.
fn commands(path: &str, text: &str, outer: &[String]) -> Result<Vec<(usize, Command)>, String> {
    let parse = |number: usize, list: &[String]| {
        Command::parse(Options::dxc(), list)
            .map_err(|problem| format!("{path}:{number}: {problem}"))
    };
    let (mut common, mut own) = (outer.to_vec(), Vec::new());
    for (number, line) in (1..).zip(text.lines()).filter(|it| !it.1.trim_start().starts_with('#')) {
        let words =
            arguments::split_line(line).map_err(|problem| format!("{path}:{number}: {problem}"))?;
        let words = arguments::read(words.into_iter().map(Into::into).collect());
        let words = words.map_err(|problem| format!("{path}:{number}: {problem}"))?;
        let alone = parse(number, &words)?;
        if alone.batch_file.is_some() || alone.threads.is_some() {
            return Err(format!(
                "{path}:{number}: `--batch` and `--threads` belong on the command line"
            ));
        } else if alone.inputs.is_empty() {
            common.extend(words);
        } else {
            own.push((number, words));
        }
    }
    let whole = |(number, words): (usize, Vec<String>)| {
        Ok((number, parse(number, &[&common[..], &words].concat())?))
    };
    own.into_iter().map(whole).collect()
}

/// Otherwise one job's result would be lost, and chance would choose which.
fn forbid_shared_outputs(path: &str, commands: &[(usize, Command)]) -> Result<(), String> {
    let mut writers = BTreeMap::new();
    for (number, command) in commands {
        let outputs = command.outputs().map_err(|problem| format!("{path}:{number}: {problem}"))?;
        for file in outputs.into_iter().filter(|it| !output::is_stream(it)) {
            let whole = std::path::absolute(&file).unwrap_or_else(|_| file.clone());
            if let Some(first) = writers.insert(whole, number).filter(|first| *first != number) {
                return Err(format!(
                    "{path}:{number}: line {first} also writes `{}`",
                    file.display()
                ));
            }
        }
    }
    Ok(())
}

struct Progress {
    done: usize,
    failed: usize,
    total: usize,
    is_shown: bool,
}

impl Progress {
    fn add(&mut self, log: &str, has_failed: bool) {
        self.done += 1;
        self.failed += usize::from(has_failed);
        let text = match (self.is_shown, self.done < self.total) {
            (true, true) => format!("{CLEAR_LINE}{log}[{}/{}] compiled", self.done, self.total),
            (true, false) => format!("{CLEAR_LINE}{log}"),
            (false, _) => log.into(),
        };
        _ = std::io::stderr().write_all(text.as_bytes());
    }
}

/// `arguments` are those of the command line, which has given `outer`.
pub(crate) fn run(path: &str, outer: &Command, arguments: &[String]) -> Result<(), String> {
    if let Some(input) = outer.inputs.first() {
        return Err(format!("with `--batch`, `{}` belongs on a line of `{path}`", input.display()));
    }
    let commands = commands(path, &arguments::read_text(path, MOST_FILE_MEBIBYTES)?, arguments)?;
    forbid_shared_outputs(path, &commands)?;
    let is_shown = std::io::stderr().is_terminal();
    let progress = Mutex::new(Progress { done: 0, failed: 0, total: commands.len(), is_shown });
    let sources = Sources::new(Path::new(""));
    let threads = outer.threads.unwrap_or_else(jobs::cores);
    jobs::map(&commands, threads, jobs::share_freely, &|(number, command)| {
        let (mut log, has_failed) = crate::job(command, &|input, options| {
            sources.shared.batch.compile(input, options, &Recorder::new(&sources))
        });
        if has_failed {
            log += &format!("note: the job of {path}:{number} has failed\n\n");
        }
        lock(&progress).add(&log, has_failed);
    });
    // The process is about to end.
    std::mem::forget(sources);
    match *lock(&progress) {
        Progress { failed: 0, .. } => Ok(()),
        Progress { failed, total, .. } => Err(format!("{failed} of {total} jobs have failed")),
    }
}
