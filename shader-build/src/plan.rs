//! Turns folders, files and programs into the units to compile.
//!
//! Invariant: the order depends only on names, and no two programs get one Rust module.

use crate::error::{Error, Messages, Result};
use crate::permutation::{self, Axis};
use crate::program::{Part, define};
use crate::sources::Sources;
use crate::unit::{Outcome, Unit, has_extension};
use crate::{Options, Program};
use compiler_core::link::Linking;
use compiler_core::{EntryPoints, Message};
use include_hlsl_bindgen::snake_name;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What `build.rs` asks for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub dirs: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    pub excluded: Vec<PathBuf>,
    pub programs: Vec<Program>,
    pub options: Options,
    /// Options that were not understood.
    pub mistakes: Vec<Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Folder,
    File,
    Program,
}

/// A program, or a file that is one by itself.
pub(crate) struct Planned {
    /// The names of its module and those around it, before they are made Rust names.
    pub module: Vec<String>,
    pub origin: Origin,
    pub options: Options,
    pub axes: Vec<Axis>,
    /// Ordered by permutation, then by file.
    pub units: Vec<Unit>,
    /// One for each unit, once they are compiled.
    pub outcomes: Vec<Outcome>,
    pub peers: compiler_core::Peers,
}

impl Planned {
    fn new(
        module: Vec<String>,
        origin: Origin,
        program: &Program,
        common: &Options,
    ) -> Result<Self> {
        let mut options = common.clone();
        program.changes.iter().try_for_each(|change| change(&mut options))?;
        let (axes, mut units) = (program.axes.clone(), Vec::new());
        for number in 0..permutation::count(&axes)? {
            for Part { path, entries } in &program.files {
                let mut options = options.for_compiler();
                for (name, value) in permutation::defines(&axes, number) {
                    define(&mut options, &name, value);
                }
                if !entries.is_empty() {
                    options.entry_points = EntryPoints::Named(entries.clone());
                }
                if program.files.len() > 1 {
                    options.stage_io.linking = Linking::Apart;
                }
                let note = permutation::note(&axes, number);
                units.push(Unit { path: path.clone(), options, permutation: number as u32, note });
            }
        }
        Ok(Self {
            module,
            origin,
            options,
            axes,
            units,
            outcomes: Vec::new(),
            peers: Default::default(),
        })
    }

    pub(crate) fn rust_path(&self) -> String {
        rust_path(&self.module)
    }

    /// Its files, each in backticks.
    pub(crate) fn files(&self) -> String {
        let units = self.units.iter().take_while(|unit| unit.permutation == 0);
        let paths = units.map(|unit| format!("`{}`", unit.path.display()).replace('\\', "/"));
        paths.collect::<Vec<_>>().join(" and ")
    }

    pub(crate) fn compiled(&self) -> Vec<(&Unit, &Outcome)> {
        self.units.iter().zip(&self.outcomes).collect()
    }
}

/// The path of a Rust module, such as `post::blur`.
pub(crate) fn rust_path(module: &[String]) -> String {
    module.iter().map(|name| snake_name(name)).collect::<Vec<_>>().join("::")
}

/// The folders and the stem of a relative path.
fn module_of(relative: &Path) -> Vec<String> {
    relative.with_extension("").iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

impl Inputs {
    pub(crate) fn plan(
        &self,
        sources: &Sources,
        errors: &mut Messages,
        warnings: &mut Messages,
    ) -> Vec<Planned> {
        self.mistakes.iter().for_each(|mistake| _ = errors.keep::<()>(Err(mistake.clone())));
        let mut plan = Vec::new();
        for program in &self.programs {
            plan.extend(errors.keep(self.plan_program(program)));
        }
        let in_programs = self.programs.iter().flat_map(|it| &it.files).map(|part| &part.path);
        let mut taken: BTreeSet<_> = in_programs.map(|path| sources.canonical(path)).collect();
        let mut files: Vec<_> =
            self.files.iter().map(|path| (path.clone(), Origin::File)).collect();
        for dir in &self.dirs {
            let found = errors.keep(self.search(dir, sources, warnings)).unwrap_or_default();
            files.extend(found.into_iter().map(|path| (path, Origin::Folder)));
        }
        let roots = self.roots(sources);
        for (path, origin) in files {
            if taken.insert(sources.canonical(&path)) {
                let (module, program) =
                    (roots.module(&path, sources), Program::new("").file(&path));
                plan.extend(errors.keep(Planned::new(module, origin, &program, &self.options)));
            }
        }
        if self.dirs.is_empty() && self.files.is_empty() && self.programs.is_empty() {
            errors.error("there is nothing to compile: call `dir`, `file` or `program`");
        }
        plan
    }

    fn plan_program(&self, program: &Program) -> Result<Planned> {
        let name = &program.name;
        let module: Vec<_> =
            name.split(['/', ':']).filter(|it| !it.is_empty()).map(String::from).collect();
        if module.is_empty() {
            return Err(Error::new("a program has no name"));
        }
        if program.files.is_empty() {
            return Err(Error::new(format_args!("the program `{name}` has no file")));
        }
        if program.files.iter().any(|it| has_extension(&it.path, "spv") && !it.entries.is_empty()) {
            let help = "a `.spv` file is taken whole, with `file`";
            return Err(Error::new(format_args!(
                "the program `{name}` picks an entry point, but {help}"
            )));
        }
        Planned::new(module, Origin::Program, program, &self.options)
    }

    /// The shaders under `dir`, by paths that start with it.
    fn search(
        &self,
        dir: &Path,
        sources: &Sources,
        warnings: &mut Messages,
    ) -> Result<Vec<PathBuf>> {
        let start = sources.root.join(dir);
        start.read_dir().map_err(|cause| Error::io("read the folder", dir, cause))?;
        let spelt = |path: &Path| dir.join(path.strip_prefix(&start).unwrap_or(path));
        let excluded: Vec<_> = self.excluded.iter().map(|path| sources.canonical(path)).collect();
        let is_wanted = |entry: &DirEntry| {
            let is_target =
                entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
            !(is_hidden(entry.path())
                || is_target
                || excluded.contains(&sources.canonical(&spelt(entry.path()))))
        };
        let walk = WalkDir::new(&start).min_depth(1).follow_links(true).sort_by_file_name();
        let mut found = Vec::new();
        for entry in walk.into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => found.push(spelt(entry.path())),
                Err(cause) if is_stray_link(&cause) => {}
                Err(cause) => return Err(Error::io("search", dir, cause)),
            }
        }
        if !cfg!(feature = "reflect") && found.iter().any(|path| has_extension(path, "spv")) {
            let advice = "are left out without the feature `reflect` of shader-build";
            warnings.warning(format_args!("the `.spv` files in `{}` {advice}", dir.display()));
        }
        found.retain(|path| is_shader(path));
        if found.is_empty() {
            warnings.warning(format_args!("there is no `.hlsl` file in `{}`", dir.display()));
        }
        Ok(found)
    }

    pub(crate) fn roots(&self, sources: &Sources) -> Roots {
        let folders = self.dirs.iter().chain(&self.options.compiler.include_dirs);
        Roots(folders.map(|folder| (folder.clone(), sources.canonical(folder))).collect())
    }
}

/// Whether a walk has met a link to nothing that would be no shader, such as an editor's lock.
fn is_stray_link(cause: &walkdir::Error) -> bool {
    let is_missing = cause.io_error().is_some_and(|it| it.kind() == std::io::ErrorKind::NotFound);
    is_missing && cause.path().is_some_and(|path| is_hidden(path) || !is_shader(path))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_shader(path: &Path) -> bool {
    has_extension(path, "hlsl") || cfg!(feature = "reflect") && has_extension(path, "spv")
}

/// The folders from which module paths start, as given and canonical.
pub(crate) struct Roots(Vec<(PathBuf, PathBuf)>);

impl Roots {
    /// The module of a file: its path below a root, or else its stem.
    pub(crate) fn module(&self, file: &Path, sources: &Sources) -> Vec<String> {
        let canonical = sources.canonical(file);
        let is_plain = |rest: &&Path| rest.is_relative() && rest.iter().all(|part| part != "..");
        let really = self.0.iter().find_map(|root| canonical.strip_prefix(&root.1).ok());
        let by_link =
            || self.0.iter().find_map(|root| file.strip_prefix(&root.0).ok().filter(is_plain));
        let below = really.or_else(by_link).filter(|rest| rest.file_name().is_some());
        module_of(below.unwrap_or(Path::new(file.file_name().unwrap_or("unnamed".as_ref()))))
    }
}

/// Takes out the `.hlsl` files of a folder that are no shaders by themselves, but headers of others.
///
/// Such a file has no entry point. If it has a real error, the shader that includes it reports that.
pub(crate) fn remove_headers(plan: &mut Vec<Planned>, sources: &Sources) {
    let may_be_header = |it: &Planned| {
        let outcome = &it.outcomes[0];
        it.origin == Origin::Folder && outcome.shaders.is_empty() && !outcome.is_broken_shader
    };
    if !plan.iter().any(may_be_header) {
        return;
    }
    let own = |it: &Planned| sources.canonical(&it.units[0].path);
    let included_by = |programs: &mut dyn Iterator<Item = &Planned>| -> BTreeSet<PathBuf> {
        let units = programs.flat_map(Planned::compiled);
        let files = units.flat_map(|(unit, outcome)| outcome.files().filter(|it| *it != unit.path));
        files.map(|path| sources.canonical(path)).collect()
    };
    // Files that only include each other are not hidden.
    let by_any = included_by(&mut plan.iter());
    let headers =
        included_by(&mut plan.iter().filter(|it| !may_be_header(it) || !by_any.contains(&own(it))));
    plan.retain(|it| !may_be_header(it) || !headers.contains(&own(it)));
}

pub(crate) fn check_module_names(plan: &[Planned], errors: &mut Messages) {
    let mut owners = BTreeMap::new();
    for program in plan {
        let path = program.rust_path();
        if let Some(first) = owners.insert(path.clone(), program) {
            let text = format!(
                "{} and {} would both be the module `{path}`",
                first.files(),
                program.files()
            );
            errors.add(
                Message::error(text)
                    .help("rename or `exclude` one, or make it a `Program` of another name"),
            );
        }
    }
}
