//! The sections and the `RUN` lines of a `.test` file.
//!
//! Invariant: the lines are only read, and never given to a shell.

use crate::Result;
use compiler_core::Files;
use regex_lite::{Captures, Regex};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(super) struct Case<'a> {
    pub text: &'a str,
    sections: BTreeMap<PathBuf, String>,
}

pub(super) struct Run {
    pub pipeline: String,
    /// Each source, with its flags.
    pub modules: Vec<(String, Vec<String>)>,
    /// Those of the lines that check the printed buffers.
    pub prefixes: Vec<String>,
}

impl Files for Case<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        let section = self.sections.get(path.strip_prefix(".").unwrap_or(path));
        section.map(|it| it.clone().into()).ok_or(std::io::ErrorKind::NotFound.into())
    }
}

/// Takes `option` and the word after it out of `words`.
fn take(words: &mut Vec<String>, option: &str) -> Option<String> {
    let at = words.windows(2).position(|it| it[0] == option)?;
    words.drain(at..at + 2).next_back()
}

fn words_of(text: &str) -> Vec<String> {
    text.split_whitespace().map(|it| it.replace("%t/", "").replace("%t", ".")).collect()
}

/// With what the judge of the suites adds.
fn completed(mut flags: Vec<String>) -> Vec<String> {
    for (start, default) in [("-E", "-Emain"), ("-fspv-target-env", "-fspv-target-env=vulkan1.3")] {
        if !flags.iter().any(|it| it.starts_with(start)) {
            flags.push(default.into());
        }
    }
    flags
}

impl<'a> Case<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (mut sections, mut name) = (BTreeMap::<_, String>::new(), "");
        for line in text.split_inclusive('\n') {
            match line.strip_prefix("#--- ").or(line.strip_prefix("//--- ")) {
                Some(next) => name = next.trim(),
                None => *sections.entry(name.into()).or_default() += line,
            }
        }
        Self { text, sections }
    }

    pub(super) fn section(&self, name: &str) -> Result<&str> {
        Ok(self.sections.get(Path::new(name)).ok_or(format!("there is no section {name}"))?)
    }

    pub(super) fn runs(&self, flags: &[&str]) -> Result<Vec<Run>> {
        let conditional = Regex::new(r"%if (!?)(\S+) %\{(.*?)%\}(?: %else %\{(.*?)%\})?")?;
        let branch = |it: &Captures| {
            let holds = ["Vulkan", "DXC"].contains(&&it[2]) == it[1].is_empty();
            it.get(if holds { 3 } else { 4 }).map_or("", |it| it.as_str()).to_owned()
        };
        let (mut compiled, mut runs) = (Vec::new(), Vec::new());
        for (_, line) in self.text.lines().filter_map(|line| line.split_once("RUN:")) {
            let line = conditional.replace_all(line, branch);
            let (command, pipe) = line.split_once('|').unwrap_or((&line, ""));
            let mut words = words_of(command);
            match words.first().map(String::as_str) {
                Some("%dxc_target" | "%dxc_target_lib") => {
                    let (output, source) =
                        (take(&mut words, "-Fo"), words.pop().unwrap_or_default());
                    let flags = flags
                        .get(compiled.len())
                        .copied()
                        .map_or_else(|| words.split_off(1), words_of);
                    compiled.push((output, (source, completed(flags))));
                }
                Some("%offloader") => {
                    words.retain(|it| !it.starts_with('-'));
                    let module = |name: &String| {
                        compiled
                            .iter()
                            .rfind(|it| it.0.as_ref() == Some(name))
                            .map(|it| it.1.clone())
                    };
                    let pipeline = words.get(1).ok_or("no pipeline is named")?.clone();
                    runs.push(Run {
                        pipeline,
                        modules: words.iter().filter_map(module).collect(),
                        prefixes: prefixes(pipe),
                    });
                }
                _ => {}
            }
        }
        if runs.is_empty() { Err("no line runs anything".into()) } else { Ok(runs) }
    }
}

fn prefixes(pipe: &str) -> Vec<String> {
    let named = pipe.split_once("check-prefix").and_then(|it| it.1.split(['=', ' ']).nth(1));
    named.unwrap_or("CHECK").split(',').filter(|_| !pipe.is_empty()).map(String::from).collect()
}
