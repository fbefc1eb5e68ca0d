//! What a command line asks for.
//!
//! Invariant: the order of different flags does not matter; of one flag, the last wins.

use crate::arguments;
use crate::output::STANDARD_OUTPUT;
use compiler_core::{DebugInfo, EntryPoints, Options, Stage};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Action {
    #[default]
    Compile,
    Preprocess,
    ListDependencies,
    Help,
    Version,
}

/// What `-T` asks for.
#[derive(Clone, Copy)]
pub(crate) enum Profile {
    Stage(Stage),
    Library,
}

#[derive(Default)]
pub(crate) struct Command {
    pub action: Action,
    pub options: include_hlsl_bindgen::Options,
    pub inputs: Vec<PathBuf>,
    pub profile: Option<Profile>,
    pub entry_point: Option<String>,
    pub all_debug_info: bool,
    pub wgsl: Option<compiler_core::Target>,
    pub reports_time: bool,
    pub lists_includes: bool,
    pub object_file: Option<PathBuf>,
    pub listing_file: Option<PathBuf>,
    pub header_file: Option<PathBuf>,
    pub header_variable: Option<String>,
    pub reflection_file: Option<PathBuf>,
    pub rust_file: Option<PathBuf>,
    pub log_file: Option<PathBuf>,
    pub preprocessed_file: Option<PathBuf>,
    pub writes_dependencies: bool,
    pub dependency_file: Option<PathBuf>,
    pub dependency_target: Option<PathBuf>,
    pub batch_file: Option<String>,
    pub threads: Option<usize>,
}

impl Command {
    pub(crate) fn for_compiler(&self) -> compiler_core::Options {
        let mut options = self.options.for_compiler();
        options.describes_macros = self.rust_file.is_some();
        options
    }

    pub(crate) fn parse(options: Options, arguments: &[String]) -> Result<Self, String> {
        let mut command = Self::default();
        command.options.compiler = options;
        arguments::apply(&mut command, arguments)?;
        command.combine_flags()?;
        Ok(command)
    }

    fn combine_flags(&mut self) -> Result<(), String> {
        let options = &mut self.options.compiler;
        match (self.profile, self.entry_point.clone()) {
            (Some(Profile::Library), _) => options.entry_points = EntryPoints::Library,
            (Some(Profile::Stage(stage)), name) => {
                let name = name.unwrap_or_else(|| "main".into());
                options.entry_points = EntryPoints::Named(vec![(name, Some(stage))]);
            }
            (None, Some(name)) => options.entry_points = EntryPoints::Named(vec![(name, None)]),
            (None, None) => {}
        }
        if self.all_debug_info && options.debug == DebugInfo::default() {
            let debug = &mut options.debug;
            (debug.file, debug.source, debug.lines, debug.tool) = (true, true, true, true);
        }
        options.target = self.wgsl.unwrap_or(options.target);
        if !options.bindings.registers.is_empty() && !options.bindings.shifts.is_empty() {
            return Err("`-fvk-bind-register` cannot be used with a `-fvk-*-shift`".into());
        }
        Ok(())
    }

    pub(crate) fn input(&self) -> Result<&Path, String> {
        match &self.inputs[..] {
            [input] => Ok(input),
            [] => Err("no input file was given; see `hlslc --help`".into()),
            [first, second, ..] => Err(format!(
                "expected one input file, found `{}` and `{}`",
                first.display(),
                second.display()
            )),
        }
    }

    pub(crate) fn header_variable(&self) -> String {
        let default = || format!("g_{}", self.entry_point.as_deref().unwrap_or("main"));
        let plain = || default().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.header_variable.clone().unwrap_or_else(plain)
    }

    pub(crate) fn preprocessed_file(&self) -> Result<PathBuf, String> {
        let given = self.preprocessed_file.as_ref().or(self.object_file.as_ref());
        Ok(given.cloned().unwrap_or(self.input()?.with_extension("i")))
    }

    pub(crate) fn dependency_file(&self) -> Result<Option<PathBuf>, String> {
        Ok(match &self.dependency_file {
            Some(path) => Some(path.clone()),
            None if self.writes_dependencies => Some(self.target()?.with_extension("d")),
            None => (self.action == Action::ListDependencies).then(|| STANDARD_OUTPUT.into()),
        })
    }

    /// All that it may write to.
    pub(crate) fn outputs(&self) -> Result<Vec<PathBuf>, String> {
        let named = [
            &self.object_file,
            &self.listing_file,
            &self.header_file,
            &self.reflection_file,
            &self.rust_file,
            &self.log_file,
        ];
        let preprocessed =
            (self.action == Action::Preprocess).then(|| self.preprocessed_file()).transpose()?;
        self.input()?;
        Ok(named
            .into_iter()
            .cloned()
            .chain([preprocessed, self.dependency_file()?])
            .flatten()
            .collect())
    }

    /// The file that a dependency rule is for.
    pub(crate) fn target(&self) -> Result<PathBuf, String> {
        let named = [
            &self.dependency_target,
            &self.object_file,
            &self.header_file,
            &self.rust_file,
            &self.listing_file,
            &self.reflection_file,
        ];
        named.into_iter().find_map(Clone::clone).map_or_else(|| Ok(self.input()?.into()), Ok)
    }
}
