//! Finds the libraries that the crate's dependencies export.
//!
//! Invariant: no two of its own dependencies have one name in `#include`.

use crate::cargo;
use compiler_core::Message;
use compiler_core::stored::Stored;
use include_hlsl_driver::error::{Error, Result};
use include_hlsl_driver::libraries::{Graph, VARIABLES};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The key of the metadata by which a library tells where its description is.
pub(crate) const KEY: &str = "HLSL_LIBRARY";
/// Only this version can read what follows it in a description.
pub(crate) const STAMP: &str = concat!("shader-build ", env!("CARGO_PKG_VERSION"), "\n");

/// The [`Library`](crate::Library) of each of the crate's dependencies that exports one.
///
/// A [`Build`](crate::Build) finds them by itself. For `include_hlsl!` alone, `build.rs` needs this line:
///
/// ```no_run
/// shader_build::Libraries::new().import();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "call `import`, or pass it to `Build::libraries`"]
pub struct Libraries {
    /// Each value of `links`, as cargo spells it in a variable, and a name.
    renamed: Vec<(String, String)>,
}

impl Libraries {
    /// All of them, each under the name of its package.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the dependency that has this value of `links` the name that `Cargo.toml` gives it.
    pub fn rename(mut self, links: &str, name: &str) -> Self {
        self.renamed.push((links.to_uppercase().replace('-', "_"), name.into()));
        self
    }

    /// Tells the crate's macros of them. On failure it prints the error and ends the process with status 1.
    pub fn import(&self) {
        cargo::or_exit(self.graph().and_then(|graph| tell_macros(&graph)));
    }

    pub(crate) fn graph(&self) -> Result<Graph> {
        let (mut graph, described) = (Graph::default(), descriptions());
        if let Some((links, _)) =
            self.renamed.iter().find(|(links, _)| !described.contains_key(links))
        {
            let links = links.to_lowercase();
            return Err(Error::new(format_args!(
                "no dependency that exports a library has `links = \"{links}\"`"
            )));
        }
        for (links, path) in &described {
            let name = self.renamed.iter().rfind(|it| it.0 == *links).map(|it| it.1.as_str());
            graph.add(read(links, path)?, name);
            if let [earlier @ .., (name, _)] = &graph.direct[..]
                && earlier.iter().any(|other| other.0 == *name)
            {
                let call =
                    format!("Libraries::new().rename(\"{}\", \"NAME\")", links.to_lowercase());
                let error = Message::error(format_args!(
                    "two dependencies export a library named `{name}`"
                ));
                return Err(Error::of(vec![error.help(format!(
                    "give one the name that it has in `Cargo.toml`, with `{call}`"
                ))]));
            }
        }
        Ok(graph)
    }
}

/// The file that describes each library, by its value of `links`.
fn descriptions() -> BTreeMap<String, PathBuf> {
    let described = |(variable, path): (std::ffi::OsString, _)| {
        let links =
            variable.to_str()?.strip_prefix("DEP_")?.strip_suffix(KEY)?.strip_suffix('_')?;
        Some((links.to_owned(), PathBuf::from(path)))
    };
    std::env::vars_os().filter_map(described).collect()
}

fn read(links: &str, path: &Path) -> Result<Graph> {
    let bytes = std::fs::read(path).map_err(|cause| Error::io("read", path, cause))?;
    bytes.strip_prefix(STAMP.as_bytes()).and_then(Graph::from_bytes).ok_or_else(|| {
        let error = Message::error(format_args!(
            "the library `{}` is exported by another version of shader-build",
            links.to_lowercase()
        ));
        Error::of(vec![error.help("make it and this crate depend on the same one")])
    })
}

pub(crate) fn tell_macros(graph: &Graph) -> Result<()> {
    if graph.packages.is_empty() {
        return Ok(());
    }
    // A crate that exports a library and has a `Build` too must not lose the former.
    let variable = VARIABLES[usize::from(graph.own.is_none())];
    cargo::publish(&format!("rustc-env={variable}"), &variable.to_lowercase(), &graph.to_bytes())
}
