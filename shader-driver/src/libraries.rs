//! The libraries that a crate can include, as their build scripts have described them.
//!
//! Invariant: a library is listed once however many ways lead to it, after those that it depends on.

use crate::plan::Planned;
use crate::sources::Sources;
use compiler_core::{Libraries, Library};
use include_hlsl_bindgen::{Bindings, Export, snake_name};
use std::collections::VecDeque;
use std::path::{Component, Path, PathBuf};

/// The variables by which a build script tells the macros where its crate's [`Graph`] is: with the
/// crate's own library, and without.
pub const VARIABLES: [&str; 2] = ["INCLUDE_HLSL_OWN_LIBRARY", "INCLUDE_HLSL_LIBRARIES"];
/// The module of a library's types that has the modules of its own dependencies.
pub const DEPENDENCIES: &str = "__libraries";

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub packages: Vec<Package>,
    /// The crate's own dependencies, each by its name in Rust and its place in `packages`.
    pub direct: Vec<(String, u32)>,
    /// The crate's own library.
    pub own: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// It is canonical, as the files of `exports` are.
    pub folder: PathBuf,
    /// The path in its crate of the module with its types, if it has one.
    pub module: Option<String>,
    pub exports: Vec<Export>,
    pub direct: Vec<(String, u32)>,
}

compiler_core::stored_structs! {
    Graph { packages, direct, own }
    Package { name, version, folder, module, exports, direct }
}

impl Package {
    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

/// `name` as a segment of a path.
pub fn segment(name: &str) -> String {
    let escaped = snake_name(name);
    if escaped.starts_with("r#") { escaped } else { name.into() }
}

impl Graph {
    /// Makes the own library of `other` a dependency, under its own name unless one is given.
    pub fn add(&mut self, other: Self, name: Option<&str>) {
        let mut places: Vec<u32> = Vec::new();
        for mut package in other.packages {
            package.direct.iter_mut().for_each(|(_, at)| *at = places[*at as usize]);
            let known = self
                .packages
                .iter()
                .position(|it| it.folder == package.folder && it.name == package.name);
            places.push(known.unwrap_or(self.packages.len()) as u32);
            self.packages.extend(known.is_none().then_some(package));
        }
        if let Some(at) = other.own.map(|own| places[own as usize]) {
            let own_name = || self.packages[at as usize].crate_name();
            self.direct.push((name.map_or_else(own_name, |name| name.replace('-', "_")), at));
        }
    }

    /// The names in `#include` of a crate with these dependencies, and perhaps a library. After those
    /// come all others of which there is one version.
    fn names(&self, direct: &[(String, u32)], own: Option<u32>) -> Vec<(String, u32)> {
        let named = |at: u32| (self.packages[at as usize].crate_name(), at);
        let is_unique = |&at: &u32| {
            self.packages.iter().filter(|it| it.name == self.packages[at as usize].name).count()
                == 1
        };
        let others = (0..self.packages.len() as u32).filter(is_unique);
        direct.iter().cloned().chain(own.into_iter().chain(others).map(named)).collect()
    }

    /// With paths that start at `base`.
    pub fn for_compiler(&self, base: &Path) -> Libraries {
        let base = base.canonicalize().unwrap_or_else(|_| base.into());
        let library = |(at, package): (u32, &Package)| Library {
            name: package.name.clone(),
            version: package.version.clone(),
            folder: seen_from(&base, &package.folder),
            names: self.names(&package.direct, Some(at)),
        };
        let all = (0..).zip(&self.packages).map(library).collect();
        Libraries { all, names: self.names(&self.direct, self.own), advice: None }
    }

    /// For each package, the Rust path of the module with its types, if a chain of such modules leads there.
    fn modules(&self) -> Vec<Option<String>> {
        let mut paths = vec![None; self.packages.len()];
        let direct = self.direct.iter().map(|(name, at)| (format!("::{}", segment(name)), *at));
        let start = |(name, at): (String, u32)| {
            Some((format!("{name}::{}", self.packages[at as usize].module.as_ref()?), at))
        };
        let mut pending: VecDeque<_> = self
            .own
            .map(|at| ("crate".into(), at))
            .into_iter()
            .chain(direct)
            .filter_map(start)
            .collect();
        while let Some((path, at)) = pending.pop_front() {
            let package = &self.packages[at as usize];
            if paths[at as usize].is_none() && package.module.is_some() {
                pending.extend(
                    package.direct.iter().map(|(name, at)| {
                        (format!("{path}::{DEPENDENCIES}::{}", segment(name)), *at)
                    }),
                );
                paths[at as usize] = Some(path);
            }
        }
        paths
    }

    /// Makes `bindings` use the libraries' own types for what the programs have included of them.
    pub fn import(&self, bindings: &mut Bindings, plan: &[Planned], sources: &Sources) {
        for (package, module) in self.packages.iter().zip(self.modules()) {
            let Some(module) = module else { continue };
            let mut exports = package.exports.clone();
            exports.iter_mut().for_each(|it| it.path = format!("{module}::{}", it.path));
            import(bindings, &exports, plan, sources);
        }
    }
}

/// Imports `exports`, whose files are canonical, under each spelling that the programs have for those.
pub fn import(bindings: &mut Bindings, exports: &[Export], plan: &[Planned], sources: &Sources) {
    let files: std::collections::BTreeSet<_> = plan.iter().flat_map(Planned::files_read).collect();
    for file in files {
        let canonical = sources.canonical(file);
        for export in exports.iter().filter(|export| export.file == canonical) {
            let mut export = export.clone();
            export.file = file.into();
            bindings.import(export);
        }
    }
}

/// A folder of the same checkout is relative, so that no output tells where that is. Cargo's own stay absolute.
fn seen_from(base: &Path, folder: &Path) -> PathBuf {
    let common = base.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let shares_a_folder =
        base.components().take(common).any(|it| matches!(it, Component::Normal(_)));
    let is_cargos = std::env::var_os("CARGO_HOME").is_some_and(|home| folder.starts_with(home));
    if is_cargos || !shares_a_folder {
        return folder.into();
    }
    base.components()
        .skip(common)
        .map(|_| Component::ParentDir)
        .chain(folder.components().skip(common))
        .collect()
}
