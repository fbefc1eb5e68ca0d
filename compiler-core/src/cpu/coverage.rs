//! Counts how often each line runs.
//!
//! Invariant: a function that a kernel reaches has the lines of its instructions. Any other has those
//! of its statements, until a kernel that reaches it is added.

use super::Kernel;
use crate::Location;
use crate::interface::Callable;
use crate::ir::Op;
use crate::sema::Checked;
use crate::sema::tree::{FunctionId, Stmt, StmtKind};
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Function {
    is_reached: bool,
    calls: u64,
    /// The threads that have run each.
    lines: BTreeMap<u32, u64>,
}

/// How often the lines of HLSL files have run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Their functions, by line and name.
    files: BTreeMap<PathBuf, BTreeMap<(u32, String), Function>>,
}

impl Coverage {
    /// Every function of the source, as not reached.
    pub(super) fn of_source(cx: Checked) -> Self {
        let mut coverage = Self::default();
        for (id, function) in cx.program.functions.iter().enumerate() {
            let (Some(body), Some(place)) =
                (&function.body, cx.sources.location(function.result.span))
            else {
                continue;
            };
            let mut lines = BTreeMap::new();
            Stmt::any(body, &mut |statement| {
                let is_code =
                    !matches!(statement.kind, StmtKind::Block(_) | StmtKind::Local(_, None));
                let at =
                    cx.sources.locate(statement.span).filter(|it| is_code && it.0 == place.file);
                lines.extend(at.map(|it| (it.1, 0)));
                false
            });
            coverage.add_function(
                &place,
                &cx.function_name(FunctionId::new(id)),
                Function { lines, ..Function::default() },
            );
        }
        coverage
    }

    fn add_function(&mut self, place: &Location, name: &str, new: Function) {
        // Only the language's own headers are named so.
        if name == Callable::KERNEL || place.file.to_string_lossy().starts_with('<') {
            return;
        }
        let name = name.rsplit("::").next().unwrap_or(name);
        self.files
            .entry(place.file.clone())
            .or_default()
            .entry((place.line, name.into()))
            .or_default()
            .add(new);
    }

    /// Adds the counts of other runs.
    pub fn add(&mut self, other: Self) {
        for (file, functions) in other.files {
            let known = self.files.entry(file).or_default();
            functions.into_iter().for_each(|(key, new)| known.entry(key).or_default().add(new));
        }
    }

    /// As a tracefile of lcov, which `genhtml` and editors show. Several can be joined end to end.
    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for (file, functions) in &self.files {
            let mut lines = BTreeMap::<u32, u64>::new();
            writeln!(text, "SF:{}", file.display().to_string().replace(['\n', '\r'], " ")).ok();
            for ((line, name), function) in functions {
                // Overloads need names of their own, and a comma would end one.
                let name = format!("{}:{line}", name.replace(',', ";"));
                writeln!(text, "FN:{line},{name}\nFNDA:{},{name}", function.calls).ok();
                function
                    .lines
                    .iter()
                    .for_each(|(&line, count)| *lines.entry(line).or_default() += count);
            }
            for (line, count) in &lines {
                writeln!(text, "DA:{line},{count}").ok();
            }
            let hit = lines.values().filter(|&&count| count > 0).count();
            writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len()).ok();
        }
        text
    }
}

impl Function {
    fn add(&mut self, other: Self) {
        if other.is_reached && !self.is_reached {
            *self = other;
        } else if other.is_reached == self.is_reached {
            self.calls += other.calls;
            other
                .lines
                .into_iter()
                .for_each(|(line, count)| *self.lines.entry(line).or_default() += count);
        }
    }
}

impl Kernel {
    /// `hits` are by site.
    pub(super) fn coverage(&self, hits: &[u64]) -> Coverage {
        let mut coverage = self.source_lines.clone();
        let functions = self.module.functions.iter().zip(&self.first_sites).zip(&self.places);
        for ((function, &first), place) in functions {
            let Some(place) = place else { continue };
            let (mut lines, mut calls) = (BTreeMap::new(), None);
            for id in function.body.blocks.iter().flat_map(|block| &block.insts) {
                let site = (first + id.0) as usize;
                let at = self.sites[site].location.as_ref().filter(|it| it.file == place.file);
                if let Some(at) = at.filter(|_| function.body.inst(*id).op != Op::Unreachable) {
                    let count = lines.entry(at.line).or_default();
                    *count = hits[site].max(*count);
                }
                calls = calls.or(Some(hits[site]));
            }
            coverage.add_function(
                place,
                &function.name,
                Function { is_reached: true, calls: calls.unwrap_or(0), lines },
            );
        }
        coverage
    }
}
