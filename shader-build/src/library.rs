//! Exports a folder of headers to the crates that depend on this one.
//!
//! Invariant: its types are generated from the headers alone, so no user of them can change them.

use crate::build::Compiled;
use crate::libraries::{KEY, STAMP, tell_macros};
use crate::plan::Inputs;
use crate::{Build, Libraries, cargo};
use compiler_core::Message;
use compiler_core::stored::Stored;
use include_hlsl_bindgen::Export;
use include_hlsl_driver::error::{Error, Messages, Result};
use include_hlsl_driver::libraries::{DEPENDENCIES, Graph, Package, segment};
use include_hlsl_driver::plan::Planned;
use include_hlsl_driver::sources::Sources;
use include_hlsl_driver::unit::has_extension;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 3] = ["hlsli", "hlsl", "h"];

/// A folder of HLSL that other crates include as `<crate/file.hlsli>`.
///
/// The package needs a value of `links` in `Cargo.toml`, which is how cargo passes the folder on.
///
/// ```no_run
/// shader_build::Library::new("shaders").export();
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `export`"]
pub struct Library {
    folder: PathBuf,
    module: Option<String>,
    /// That of its types.
    build: Build,
    /// Whether something was set that only its types depend on.
    is_configured: bool,
}

impl Library {
    /// The library in this folder of the package.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        let mut build = Build::new();
        build.name("library").dir(&folder);
        Self { folder: folder.as_ref().into(), module: None, build, is_configured: false }
    }

    /// Makes each of its structs and enums one Rust type for all users.
    ///
    /// They are written to `library.rs` in `OUT_DIR`, which the crate must include in the public module
    /// at this path. Each header is then compiled alone.
    pub fn types_in(mut self, module: &str) -> Self {
        self.module = Some(module.trim_start_matches("crate::").into());
        self
    }

    /// Sets options for its types, as the macro spells them: `option("derive = serde::Serialize")`.
    pub fn option(mut self, text: &str) -> Self {
        self.build.option(text);
        Self { is_configured: true, ..self }
    }

    /// Generates no types of a file or folder, such as a header that does not compile alone.
    pub fn exclude(mut self, path: impl AsRef<Path>) -> Self {
        self.build.exclude(path);
        Self { is_configured: true, ..self }
    }

    /// Gives the libraries of the crate's dependencies other names than their own.
    pub fn libraries(mut self, libraries: Libraries) -> Self {
        self.build.libraries(libraries);
        self
    }

    /// Exports it. On failure it prints every error and ends the process with status 1.
    pub fn export(&self) {
        cargo::or_exit(self.try_export());
    }

    /// Exports it.
    ///
    /// # Errors
    ///
    /// If the folder or `links` is missing, or types are wanted of a header that has errors.
    pub fn try_export(&self) -> Result<()> {
        let mut graph = self.build.libraries.graph()?;
        graph.own = Some(graph.packages.len() as u32);
        graph.packages.push(self.package(&graph)?);
        if self.module.is_some() {
            let exports = generate(&self.build.run(graph.clone(), &headers)?)?;
            graph.packages.last_mut().into_iter().for_each(|own| own.exports.clone_from(&exports));
        } else if self.is_configured {
            return Err(Error::new(
                "`option` and `exclude` concern a library's types, which need `types_in`",
            ));
        }
        tell_macros(&graph)?;
        cargo::publish(KEY, "library.description", &[STAMP.as_bytes(), &graph.to_bytes()].concat())
    }

    fn package(&self, graph: &Graph) -> Result<Package> {
        let (name, version) =
            (cargo::variable("CARGO_PKG_NAME")?, cargo::variable("CARGO_PKG_VERSION")?);
        if std::env::var_os("CARGO_MANIFEST_LINKS").is_none() {
            let error =
                Message::error("cargo passes a library on only from a package that has `links`");
            return Err(Error::of(vec![
                error.help(format!("add `links = \"{name}\"` to `[package]` in `Cargo.toml`")),
            ]));
        }
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_#".contains(c))
        };
        if let Some(module) = self.module.as_ref().filter(|module| !module.split("::").all(is_name))
        {
            return Err(Error::new(format_args!("{module:?} is no path of a module")));
        }
        let folder = cargo::manifest_folder().join(&self.folder);
        let folder = folder
            .read_dir()
            .and_then(|_| folder.canonicalize())
            .map_err(|cause| Error::io("read the folder", &self.folder, cause))?;
        Ok(Package {
            name,
            version,
            folder,
            module: self.module.clone(),
            exports: Vec::new(),
            direct: graph.direct.clone(),
        })
    }
}

fn headers(
    inputs: &Inputs,
    sources: &Sources,
    errors: &mut Messages,
    _: &mut Messages,
) -> Vec<Planned> {
    inputs.mistakes.iter().for_each(|mistake| _ = errors.keep::<()>(Err(mistake.clone())));
    let files = errors.keep(inputs.files_in(&inputs.dirs[0], sources)).unwrap_or_default();
    let (roots, is_header) = (inputs.roots(sources), |path: &&PathBuf| {
        EXTENSIONS.iter().any(|it| has_extension(path, it))
    });
    let header = |path: &PathBuf| {
        errors.keep(Planned::header(roots.module(path, sources), path, inputs.options.clone()))
    };
    files.iter().filter(is_header).filter_map(header).collect()
}

/// Writes the types, and the module through which users reach those of its own dependencies.
fn generate(compiled: &Compiled) -> Result<Vec<Export>> {
    let recipes = vec![None; compiled.plan.len()];
    let mut generated = compiled.generate(&recipes)?;
    generated.source += &format!(
        "\n#[doc(hidden)]\npub mod {DEPENDENCIES} {{\n{}}}\n",
        dependencies(&compiled.graph)
    );
    let mut exports = std::mem::take(&mut generated.exports);
    exports.iter_mut().for_each(|export| export.file = compiled.sources.canonical(&export.file));
    generated.write(&compiled.place).map(|()| exports)
}

fn dependencies(graph: &Graph) -> String {
    let re_export = |(name, at): &(String, u32)| {
        let (name, module) = (segment(name), graph.packages[*at as usize].module.as_ref()?);
        Some(format!("    pub use ::{name}::{module} as {name};\n"))
    };
    graph.direct.iter().filter_map(re_export).collect()
}
