//! A program as `build.rs` describes it.
//!
//! Invariant: nothing is checked here, so that all mistakes are reported together by the build.

use crate::{Options, Stage};
use compiler_core::settings::{Argument, Table};
use include_hlsl_driver::error::{Error, Result};
use include_hlsl_driver::permutation::{Axis, Kind};
use include_hlsl_driver::plan::{Part, define};
use std::path::Path;
use std::sync::Arc;

/// Stages from one or more files that form one pipeline layout and one Rust module.
///
/// Each stage's inputs are linked to the outputs of the stage before it. Flags, choices and values
/// compile the program once for each of their combinations, which the module's `Key` selects.
///
/// ```no_run
/// use shader_build::{Build, Program};
///
/// let lit = Program::new("lit")
///     .file("shaders/mesh.hlsl")
///     .file("shaders/lit.hlsl")
///     .flag("SHADOWS")
///     .choice("QUALITY", ["LOW", "HIGH"]);
/// Build::new().dir("shaders").program(lit).compile();
/// ```
#[derive(Clone)]
#[must_use = "pass the program to `Build::program`"]
pub struct Program {
    pub(crate) name: String,
    pub(crate) files: Vec<Part>,
    pub(crate) axes: Vec<Axis>,
    pub(crate) changes: Vec<OptionsChange>,
}

type OptionsChange = Arc<dyn Fn(&mut Options) -> Result<()> + Send + Sync>;

/// Applies options that are spelt as in the macro.
pub(crate) fn set(options: &mut Options, text: &str) -> Result<()> {
    for entry in Argument::parse(&format!("[{text}]")).list() {
        let unknown = || Err(entry.key.invalid(format!("there is no option `{}`", entry.key.word)));
        let outcome = options.set(&entry).unwrap_or_else(unknown);
        outcome.map_err(|invalid| {
            Error::new(format_args!("in `option({text:?})`: {}", invalid.text))
        })?;
    }
    Ok(())
}

impl Program {
    /// A program whose module is `name`. `post/bloom` nests it.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), files: Vec::new(), axes: Vec::new(), changes: Vec::new() }
    }

    /// Adds every entry point of a file, which then gets no module of its own.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.files.push(Part::whole(path.as_ref()));
        self
    }

    /// Adds one function of a file as an entry point. The file then gets no module of its own.
    pub fn entry(mut self, path: impl AsRef<Path>, function: &str, stage: Stage) -> Self {
        let (path, entry) = (path.as_ref(), (function.into(), Some(stage)));
        match self.files.iter_mut().find(|part| part.path == path && !part.entries.is_empty()) {
            Some(part) => part.entries.push(entry),
            None => self.files.push(Part { entries: vec![entry], ..Part::whole(path) }),
        }
        self
    }

    /// Compiles the program without the macro `name` and with it as 1. The key gets a `bool`.
    pub fn flag(mut self, name: &str) -> Self {
        self.axes.push(Axis::flag(name));
        self
    }

    /// Compiles the program once for each of some named cases. The key gets an enum.
    ///
    /// After `choice("QUALITY", ["LOW", "HIGH"])` a shader asks `#if QUALITY == QUALITY_HIGH`.
    pub fn choice(self, name: &str, cases: impl IntoIterator<Item: ToString>) -> Self {
        self.axis(name, Kind::Choice, cases)
    }

    /// Compiles the program with the macro `name` as each of some texts. The key gets an enum.
    ///
    /// `values("TAPS", [5, 9])` gives `Taps::V5` and `Taps::V9`.
    pub fn values(self, name: &str, texts: impl IntoIterator<Item: ToString>) -> Self {
        self.axis(name, Kind::Values, texts)
    }

    /// Defines a macro for this program, in place of the build's macro of that name.
    pub fn define(self, name: &str, value: impl ToString) -> Self {
        let (name, value) = (name.to_owned(), value.to_string());
        self.options(move |options| define(&mut options.compiler, &name, value.clone()))
    }

    /// Sets options for this program, as [`Build::option`](crate::Build::option) does for all.
    pub fn option(mut self, text: &str) -> Self {
        let text = text.to_owned();
        self.changes.push(Arc::new(move |options| set(options, &text)));
        self
    }

    /// Changes this program's copy of the build's options.
    pub fn options(mut self, change: impl Fn(&mut Options) + Send + Sync + 'static) -> Self {
        self.changes.push(Arc::new(move |options| {
            change(options);
            Ok(())
        }));
        self
    }

    fn axis(mut self, name: &str, kind: Kind, values: impl IntoIterator<Item: ToString>) -> Self {
        let values = values.into_iter().map(|value| value.to_string()).collect();
        self.axes.push(Axis { name: name.into(), kind, values });
        self
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Program");
        fields.field("name", &self.name).field("files", &self.files).field("axes", &self.axes);
        fields.finish_non_exhaustive()
    }
}
