//! Turns folders, files and programs into the units to compile.
//!
//! Invariant: the order depends only on names, and no two programs get one Rust module.

use crate::{Options, Program};
use compiler_core::{Libraries, Message};
use include_hlsl_driver::error::{Error, Messages, Result};
use include_hlsl_driver::plan::Planned;
use include_hlsl_driver::record::{self, Record};
use include_hlsl_driver::sources::Sources;
use include_hlsl_driver::unit::has_extension;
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

fn planned(module: Vec<String>, program: &Program, common: &Options) -> Result<Planned> {
    let mut options = common.clone();
    program.changes.iter().try_for_each(|change| change(&mut options))?;
    Planned::new(module, program.files.clone(), program.axes.clone(), options)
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
        let mut files = self.files.clone();
        for dir in &self.dirs {
            files.extend(errors.keep(self.shaders_in(dir, sources, warnings)).unwrap_or_default());
        }
        let roots = self.roots(sources);
        for path in files {
            if taken.insert(sources.canonical(&path)) {
                let (module, program) =
                    (roots.module(&path, sources), Program::new("").file(&path));
                plan.extend(errors.keep(planned(module, &program, &self.options)));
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
        if program.files.iter().any(|it| it.is_spirv && !it.entries.is_empty()) {
            let help = "a `.spv` file is taken whole, with `file`";
            return Err(Error::new(format_args!(
                "the program `{name}` picks an entry point, but {help}"
            )));
        }
        planned(module, program, &self.options)
    }

    /// The files under `dir`, by paths that start with it.
    pub(crate) fn files_in(&self, dir: &Path, sources: &Sources) -> Result<Vec<PathBuf>> {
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
        Ok(found)
    }

    fn shaders_in(
        &self,
        dir: &Path,
        sources: &Sources,
        warnings: &mut Messages,
    ) -> Result<Vec<PathBuf>> {
        let mut found = self.files_in(dir, sources)?;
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

    pub(crate) fn record(&self, plan: &[Planned], sources: &Sources) -> Record {
        let program = |it: &Planned| record::Program {
            variants: it.variants.clone(),
            renames: it.options.renames.clone(),
        };
        Record {
            root: sources.root.clone(),
            programs: plan.iter().map(program).collect(),
            folders: self.dirs.clone(),
            options: self.options.for_compiler(),
        }
    }

    pub(crate) fn roots(&self, sources: &Sources) -> Roots {
        let folders = self.dirs.iter().chain(&self.options.compiler.include_dirs);
        let folders = folders.map(|folder| (folder.clone(), sources.canonical(folder))).collect();
        Roots { folders, libraries: self.options.compiler.libraries.clone() }
    }

    /// Whether the build names this file itself, and has not only found it in a folder.
    fn names(&self, file: &Path) -> bool {
        let parts = self.programs.iter().flat_map(|program| &program.files);
        self.files.iter().chain(parts.map(|part| &part.path)).any(|named| named == file)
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

/// Where module paths start.
pub(crate) struct Roots {
    /// As given, and canonical.
    folders: Vec<(PathBuf, PathBuf)>,
    libraries: Libraries,
}

impl Roots {
    /// The module of a file: its path below a root, or else its stem.
    pub(crate) fn module(&self, file: &Path, sources: &Sources) -> Vec<String> {
        let canonical = sources.canonical(file);
        let is_plain = |rest: &&Path| rest.is_relative() && rest.iter().all(|part| part != "..");
        let really = self.folders.iter().find_map(|root| canonical.strip_prefix(&root.1).ok());
        let by_link = || {
            self.folders.iter().find_map(|root| file.strip_prefix(&root.0).ok().filter(is_plain))
        };
        let below = really.or_else(by_link).filter(|rest| rest.file_name().is_some());
        let stem = || module_of(Path::new(file.file_name().unwrap_or("unnamed".as_ref())));
        below
            .map(module_of)
            .or_else(|| self.in_library(file, &canonical, sources))
            .unwrap_or_else(stem)
    }

    /// Its path in a library, after the library's name, and its version if there are several.
    fn in_library(&self, file: &Path, canonical: &Path, sources: &Sources) -> Option<Vec<String>> {
        let library = &self.libraries.all[self.libraries.owner(file)?.0];
        let below = canonical.strip_prefix(sources.canonical(&library.folder)).ok()?;
        let name = match self.libraries.all.iter().filter(|it| it.name == library.name).count() {
            1 => library.name.clone(),
            _ => format!("{}_{}", library.name, library.version),
        };
        Some([vec![name], module_of(below)].concat())
    }
}

/// Takes out the `.hlsl` files of a folder that are no shaders by themselves, but headers of others.
///
/// Such a file has no entry point. If it has a real error, the shader that includes it reports that.
pub(crate) fn remove_headers(plan: &mut Vec<Planned>, inputs: &Inputs, sources: &Sources) {
    let may_be_header = |it: &Planned| {
        let outcome = &it.outcomes[0];
        outcome.shaders.is_empty() && !outcome.is_broken_shader && !inputs.names(&it.units[0].path)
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
