//! Finds the files and folders that a macro's arguments name.
//!
//! Invariant: a path is relative to the calling file, or else to the manifest's folder. rust-analyzer
//! may not say which file calls; then every Rust file that has the path in quotes may be the one.

use compiler_core::Message;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// How deep below the manifest the calling file is looked for.
const MAX_DEPTH: usize = 16;

/// The folders that a relative path is tried in, in order.
pub struct Bases(Vec<PathBuf>);

impl Bases {
    /// For a call in `caller` that names the shader `literal`.
    pub fn new(caller: Option<&Path>, manifest: &Path, literal: &str) -> Self {
        let mut bases = match caller.filter(|file| file.is_file()).and_then(Path::parent) {
            Some(folder) => vec![folder.to_owned()],
            None => callers(manifest, &format!("\"{literal}\"")),
        };
        // Messages and debug information then have no trace of where the checkout is.
        let working = std::env::current_dir().unwrap_or_default();
        bases.push(manifest.strip_prefix(working).unwrap_or(manifest).to_owned());
        bases.dedup();
        Self(bases)
    }

    /// A file beside the caller, or beside the manifest.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.0[0].join(name)
    }

    /// The first place where `path` exists, or a message that lists them all.
    pub fn find(&self, path: &str) -> Result<PathBuf, Box<Message>> {
        let mut places: Vec<_> = self.0.iter().map(|base| base.join(path)).collect();
        places.dedup();
        // A broken link counts, so that the reader can say what is wrong with it.
        places.iter().find(|place| place.symlink_metadata().is_ok()).cloned().ok_or_else(|| {
            let tried = places.iter().map(|place| format!("there is no `{}`", place.display()));
            Box::new(
                tried.fold(Message::error(format_args!("cannot find `{path}`")), Message::note),
            )
        })
    }
}

/// The folders below `root` in which a Rust file contains `quoted`.
fn callers(root: &Path, quoted: &str) -> Vec<PathBuf> {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name();
        name != "target" && !name.as_encoded_bytes().starts_with(b".")
    };
    let calls = |path: &Path| {
        path.extension().is_some_and(|extension| extension == "rs")
            && path.is_file()
            && fs::read_to_string(path).is_ok_and(|text| text.contains(quoted))
    };
    let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH).into_iter();
    let files = walk.filter_entry(is_source).flatten().filter(|entry| calls(entry.path()));
    let folders: BTreeSet<_> =
        files.filter_map(|file| Some(file.path().parent()?.into())).collect();
    folders.into_iter().collect()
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
            assert!(find("none.hlsl").unwrap_err().text.starts_with("cannot find `none.hlsl`"));
        }
    }

    #[test]
    fn a_missing_manifest_folder_is_an_error() {
        let gone = project().path().to_owned();
        assert!(Bases::new(None, &gone, "blur.hlsl").find("blur.hlsl").is_err());
    }
}
