//! The shaders of the workspace, each with the options that its build gives it.
//!
//! Invariant: it is all found by reading files. Where a build has named a shader, nothing is guessed for that.

mod cargo;
mod flags;
mod includes;

use crate::documents::{Documents, canonical};
use compiler_core::stored::Stored;
use compiler_core::{Options, Reader};
use include_hlsl_driver::permutation;
use include_hlsl_driver::plan::{Part, Variants};
use include_hlsl_driver::record::Program;
use include_hlsl_driver::sources::hash;
use include_hlsl_driver::unit::{Unit, has_extension};
pub(crate) use includes::Includes;
use includes::is_source;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// A folder with more entries is no project, but someone's home.
const MOST_ENTRIES: usize = 200_000;

/// One file of a program.
pub(crate) struct Shader {
    /// The same after another scan, unless its options have changed.
    pub id: u64,
    /// It is canonical.
    pub path: PathBuf,
    /// Where relative paths start.
    pub root: PathBuf,
    pub program: Program,
    part: usize,
    /// Where its options are set.
    pub reader: Reader,
    /// Whether no build names it, so that it may be only a header.
    pub is_guessed: bool,
}

/// One compilation.
#[derive(Clone)]
pub(crate) struct Context {
    pub shader: Arc<Shader>,
    pub permutation: usize,
}

#[derive(Default)]
pub(crate) struct Project {
    /// Those of the workspace, which are canonical.
    pub folders: Vec<PathBuf>,
    pub shaders: Vec<Arc<Shader>>,
    pub includes: Includes,
    /// Folders of a `build.rs`, each with where its paths start and its options.
    built: Vec<(PathBuf, PathBuf, Options)>,
    /// What is wrong with the files that give options.
    pub problems: BTreeSet<String>,
}

impl Shader {
    fn all_of(program: &Program, root: &Path, reader: Reader, is_guessed: bool) -> Vec<Arc<Self>> {
        let parts = program
            .variants
            .parts
            .iter()
            .enumerate()
            .filter(|it| !it.1.is_spirv && it.1.text.is_none());
        let shader = |(part, file): (usize, &Part)| {
            let path = canonical(&root.join(&file.path));
            let id = hash(
                &[path.to_bytes(), program.variants.to_bytes(), part.to_le_bytes().into()].concat(),
            );
            Self { id, path, root: root.into(), program: program.clone(), part, reader, is_guessed }
        };
        parts.map(shader).map(Arc::new).collect()
    }

    fn of_file(
        path: &Path,
        root: &Path,
        options: Options,
        reader: Reader,
        is_guessed: bool,
    ) -> Vec<Arc<Self>> {
        let part = Part { is_spirv: false, ..Part::whole(path) };
        let program = Program {
            variants: Variants { parts: vec![part], axes: Vec::new(), options },
            renames: Vec::new(),
        };
        Self::all_of(&program, root, reader, is_guessed)
    }

    pub(crate) fn permutations(&self) -> usize {
        permutation::count(&self.program.variants.axes).unwrap_or(1)
    }
}

impl Context {
    pub(crate) fn first(shader: &Arc<Shader>) -> Self {
        Self { shader: shader.clone(), permutation: 0 }
    }

    pub(crate) fn key(&self) -> (u64, usize) {
        (self.shader.id, self.permutation)
    }

    pub(crate) fn unit(&self) -> Unit {
        self.shader
            .program
            .variants
            .units(self.permutation)
            .collect::<Vec<_>>()
            .swap_remove(self.shader.part)
    }

    /// Those that differ in one axis, each with its setting of that.
    pub(crate) fn neighbours(&self) -> Vec<(String, Self)> {
        let along = |(axis, step): (&permutation::Axis, usize)| {
            let own = self.permutation / step % axis.values.len();
            let others = axis.values.iter().enumerate().filter(|it| it.0 != own);
            let moved = |at: usize| Self {
                permutation: self.permutation - own * step + at * step,
                ..self.clone()
            };
            others
                .map(|(at, value)| (format!("{} = {value}", axis.name), moved(at)))
                .collect::<Vec<_>>()
        };
        permutation::with_steps(&self.shader.program.variants.axes).flat_map(along).collect()
    }
}

/// Without hidden folders, and what tools have made.
fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let is_made =
            || entry.file_name() == "node_modules" || entry.path().join("CACHEDIR.TAG").exists();
        !(entry.file_name().as_encoded_bytes().starts_with(b".")
            || entry.file_type().is_dir() && is_made())
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    walk.filter_entry(is_wanted)
        .take(MOST_ENTRIES)
        .flatten()
        .filter(|it| it.file_type().is_file())
        .map(DirEntry::into_path)
}

impl Project {
    /// The folders to search and how deep: those of the workspace, and one for each open file outside them.
    fn searched(&self, documents: &Documents) -> BTreeSet<(PathBuf, usize)> {
        let around = |file: &PathBuf| {
            let is_top = |folder: &&Path| {
                ["Cargo.toml", flags::FILE].iter().any(|name| folder.join(name).is_file())
            };
            file.ancestors()
                .find(is_top)
                .map(|it| (it.into(), usize::MAX))
                .or(file.parent().map(|it| (it.into(), 1)))
        };
        let outside = documents.0.keys().filter(|file| !self.has(file));
        self.folders
            .iter()
            .map(|it| (it.clone(), usize::MAX))
            .chain(outside.filter_map(around))
            .collect()
    }

    pub(crate) fn has(&self, file: &Path) -> bool {
        self.folders.iter().any(|folder| file.starts_with(folder))
    }

    pub(crate) fn scan(&mut self, documents: &Documents) {
        let searched = self.searched(documents);
        let files: BTreeSet<_> = searched
            .iter()
            .flat_map(|(folder, depth)| files_in(folder, *depth))
            .chain(documents.0.keys().cloned())
            .collect();
        (self.shaders, self.built, self.problems) = Default::default();
        self.includes.scan(
            files.iter().filter(|it| is_source(it) || documents.0.contains_key(*it)),
            documents,
        );
        self.add_crates(&files);
        let flags = self.add_flag_files(&files);
        let named: BTreeSet<_> = self.shaders.iter().map(|it| it.path.clone()).collect();
        let is_stray =
            |file: &Path| has_extension(file, "hlsli") && !self.includes.is_included(file);
        let stands_alone =
            |it: &Path| has_extension(it, "hlsl") || documents.0.contains_key(it) || is_stray(it);
        for file in files.iter().filter(|it| !named.contains(*it) && stands_alone(it)) {
            let built = self
                .built
                .iter()
                .find(|it| file.starts_with(&it.0))
                .map(|it| (it.1.as_path(), it.2.clone(), Reader::Build));
            let (root, options, reader) = built.unwrap_or_else(|| flags.of(file));
            self.shaders.extend(Shader::of_file(file, root, options, reader, true));
        }
        let mut ids = BTreeSet::new();
        self.shaders.retain(|it| ids.insert(it.id));
    }

    /// Whether a build names the file, or it has an entry point, or nothing includes it.
    pub(crate) fn is_shader(&self, shader: &Shader) -> bool {
        !shader.is_guessed
            || self.includes.has_entry_point(&shader.path)
            || has_extension(&shader.path, "hlsl") && !self.includes.is_included(&shader.path)
    }

    /// The shaders that may read a file, which may be their own. The likeliest to matter comes first.
    pub(crate) fn readers(&self, file: &Path) -> Vec<Arc<Shader>> {
        let includers = self.includes.includers(file);
        let mut readers: Vec<_> = self
            .shaders
            .iter()
            .filter(|it| includers.as_ref().is_none_or(|all| all.contains(&it.path)))
            .cloned()
            .collect();
        let shared_folders =
            |path: &Path| path.iter().zip(file).take_while(|(a, b)| a == b).count();
        readers.sort_by_cached_key(|it| {
            let is_shader = self.is_shader(it);
            (
                !(is_shader && it.path == file),
                it.is_guessed,
                !is_shader,
                it.path == file,
                usize::MAX - shared_folders(&it.path),
            )
        });
        readers
    }
}
