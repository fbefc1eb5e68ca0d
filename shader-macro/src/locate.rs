//! Finds the files and folders that a macro's arguments name.
//!
//! Invariant: a path is relative to the calling file, or else to the manifest's folder. rust-analyzer
//! may not say which file calls; then every Rust file that has the path in quotes may be the one.

use std::fs;
use std::path::{Path, PathBuf};

/// How deep below the manifest the calling file is looked for.
const MAX_DEPTH: u32 = 16;

/// The folders that a relative path is tried in, in order.
pub(crate) struct Bases(Vec<PathBuf>);

impl Bases {
    /// For a call in `caller` that names the shader `literal`.
    pub(crate) fn new(caller: Option<&Path>, manifest: &Path, literal: &str) -> Self {
        let mut bases = Vec::new();
        match caller.filter(|file| file.is_file()).and_then(Path::parent) {
            Some(folder) => bases.push(folder.to_owned()),
            None => find_callers(manifest, &format!("\"{literal}\""), MAX_DEPTH, &mut bases),
        }
        // Messages and debug information then have no trace of where the checkout is.
        let working = std::env::current_dir().unwrap_or_default();
        bases.push(manifest.strip_prefix(working).unwrap_or(manifest).to_owned());
        bases.dedup();
        Self(bases)
    }

    /// The first place where `path` exists, or a message that lists them all.
    pub(crate) fn find(&self, path: &str) -> Result<PathBuf, String> {
        let mut places: Vec<_> = self.0.iter().map(|base| base.join(path)).collect();
        places.dedup();
        // A broken link counts, so that the reader can say what is wrong with it.
        places.iter().find(|place| place.symlink_metadata().is_ok()).cloned().ok_or_else(|| {
            let tried =
                places.iter().map(|place| format!("\n  = note: there is no `{}`", place.display()));
            format!("cannot find `{path}`{}", tried.collect::<String>())
        })
    }
}

/// Adds each folder below `folder` in which a Rust file contains `quoted`.
fn find_callers(folder: &Path, quoted: &str, depth: u32, found: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    let calls = |path: PathBuf| {
        path.extension().is_some_and(|extension| extension == "rs")
            && path.is_file()
            && fs::read_to_string(path).is_ok_and(|text| text.contains(quoted))
    };
    if entries.iter().map(fs::DirEntry::path).any(calls) {
        found.push(folder.to_owned());
    }
    for entry in entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        let name = entry.file_name();
        if depth > 0 && name != "target" && !name.as_encoded_bytes().starts_with(b".") {
            find_callers(&entry.path(), quoted, depth - 1, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A crate with `blur.hlsl` beside its manifest and in two folders, of which one calls for it.
    fn project() -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("blur.hlsl", ""),
            ("top.hlsl", ""),
            ("src/a/blur.hlsl", ""),
            ("src/a/mod.rs", "include_hlsl!(\"other_blur.hlsl\");"),
            ("src/post/blur.hlsl", ""),
            ("src/post/mod.rs", "include_hlsl!(\"blur.hlsl\"); include_hlsl!(\"top.hlsl\");"),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    #[test]
    fn without_a_calling_file_the_answer_is_the_same() {
        let project = project();
        let root = project.path();
        let caller = root.join("src/post/mod.rs");
        for caller in [Some(caller.as_path()), None, Some(Path::new(""))] {
            let find = |path| Bases::new(caller, root, path).find(path);
            assert_eq!(find("blur.hlsl"), Ok(root.join("src/post/blur.hlsl")));
            assert_eq!(find("top.hlsl"), Ok(root.join("top.hlsl")));
            assert!(find("none.hlsl").unwrap_err().starts_with("cannot find `none.hlsl`"));
        }
    }

    #[test]
    fn a_missing_manifest_folder_is_an_error() {
        let gone = project().path().to_owned();
        assert!(Bases::new(None, &gone, "blur.hlsl").find("blur.hlsl").is_err());
    }
}
