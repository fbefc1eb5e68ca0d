//! Which file may include which, from the names in their text.
//!
//! Invariant: folders, letter case and conditions do not count, so it may say too much.

use crate::documents::Documents;
use crate::words::is_in_name;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const EXTENSIONS: [&str; 13] =
    ["hlsl", "hlsli", "h", "hpp", "hh", "inc", "inl", "fx", "fxh", "comp", "vert", "frag", "ush"];

struct Source {
    modified: Option<SystemTime>,
    /// Without their folders. The empty name is one that a macro makes.
    included: BTreeSet<String>,
    has_entry_point: bool,
}

#[derive(Default)]
pub(crate) struct Includes {
    sources: BTreeMap<PathBuf, Source>,
    /// The names that any of them includes, or did since the last scan.
    included: BTreeSet<String>,
}

pub(super) fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Source {
    fn new(text: &str, modified: Option<SystemTime>) -> Self {
        let name = |line: &str| {
            let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
            let path = rest.split(['"', '<', '>']).nth(1).unwrap_or_default();
            Some(path.rsplit(['/', '\\']).next()?.to_lowercase())
        };
        let has = |start: &str| {
            text.match_indices(start).any(|(at, _)| !text[..at].ends_with(is_in_name))
        };
        Self {
            modified,
            included: text.lines().filter_map(name).collect(),
            has_entry_point: ["main(", "numthreads", "shader(\""].into_iter().any(has),
        }
    }
}

impl Includes {
    pub(super) fn scan<'p>(
        &mut self,
        files: impl Iterator<Item = &'p PathBuf>,
        documents: &Documents,
    ) {
        let mut old = std::mem::take(&mut self.sources);
        for file in files {
            let modified = file
                .metadata()
                .and_then(|it| it.modified())
                .ok()
                .filter(|_| !documents.0.contains_key(file));
            let known = old.remove(file).filter(|it| modified.is_some() && it.modified == modified);
            self.sources.insert(
                file.clone(),
                known.unwrap_or_else(|| Source::new(&documents.text(file), modified)),
            );
        }
        self.included = self.sources.values().flat_map(|it| it.included.iter().cloned()).collect();
    }

    pub(crate) fn update(&mut self, file: &Path, text: &str) {
        let source = Source::new(text, None);
        self.included.extend(source.included.iter().cloned());
        self.sources.insert(file.into(), source);
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.keys()
    }

    pub(crate) fn is_included(&self, file: &Path) -> bool {
        self.included.contains(&name_of(file))
    }

    pub(super) fn has_entry_point(&self, file: &Path) -> bool {
        self.sources.get(file).is_some_and(|it| it.has_entry_point)
    }

    /// The file, and all that may include it through any others. Nothing is known of a file outside the project.
    pub(crate) fn includers(&self, file: &Path) -> Option<BTreeSet<&PathBuf>> {
        let mut all = BTreeSet::from([self.sources.get_key_value(file)?.0]);
        let mut names = BTreeSet::from([name_of(file)]);
        names.extend((!self.has_entry_point(file)).then(String::new));
        while !names.is_empty() {
            let found = self
                .sources
                .iter()
                .filter(|(path, source)| !source.included.is_disjoint(&names) && all.insert(path));
            names = found.map(|it| name_of(it.0)).collect();
        }
        Some(all)
    }
}
