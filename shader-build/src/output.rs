//! Writes files.
//!
//! Invariant: a file appears whole or not at all, and one that would not change is not touched.

use include_hlsl_driver::error::{Error, Result};
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace(path, bytes).map_err(|cause| Error::io("write", path, cause))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Unlike the library's own files, these get the permissions that any new file has.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    Ok(draft.persist(path).map(drop)?)
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create", path, cause))
}

/// Deletes what earlier builds left in one of our own folders. What cannot be deleted does no harm.
pub(crate) fn sweep(folder: &Path, keep: &BTreeSet<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let is_ours = name.get(..16).is_some_and(|hash| u64::from_str_radix(hash, 16).is_ok());
        if is_ours && !keep.contains(&*name) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a reader can see is also what a killed build can leave.
    #[test]
    fn a_file_is_whole_at_every_moment() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shaders.rs");
        let versions = [vec![1; 1 << 20], vec![2; 1 << 19]];
        write(&path, &versions[0]).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| (1..40).try_for_each(|at| write(&path, &versions[at % 2])));
            while !writer.is_finished() {
                assert!(versions.contains(&fs::read(&path).unwrap()));
            }
            writer.join().unwrap().unwrap();
        });
    }

    #[test]
    fn a_failed_write_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shaders.rs");
        fs::create_dir(&path).unwrap();
        assert!(write(&path, b"new").unwrap_err().to_string().contains("cannot write"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
