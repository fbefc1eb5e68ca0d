//! Where source files come from.
//!
//! Invariant: [`Files`] is the compiler's only I/O.

use crate::limits;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Where source files come from.
pub trait Files: Sync {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names in `folder`, among which an `#include` in the wrong letter case is looked up.
    fn list(&self, folder: &Path) -> Vec<OsString> {
        let _ = folder;
        Vec::new()
    }

    /// A path that is the same for every way to one file, which `#pragma once` goes by.
    fn canonical(&self, path: &Path) -> PathBuf {
        without_dots(path)
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // One byte past the limit shows that a file is too long, and a device may never end.
        let most = limits::SOURCE_BYTES as u64 + 1;
        let file = std::fs::File::open(path).map_err(|error| match error.kind() {
            // How Windows refuses to open a folder.
            io::ErrorKind::PermissionDenied if path.is_dir() => io::ErrorKind::IsADirectory.into(),
            _ => error,
        })?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 8);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let Ok(entries) = std::fs::read_dir(folder) else { return Vec::new() };
        entries.flatten().map(|entry| entry.file_name()).collect()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        std::fs::canonicalize(path).unwrap_or_else(|_| without_dots(path))
    }
}

/// `path` with `.` and `folder/..` taken out, whatever the file system holds.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}
