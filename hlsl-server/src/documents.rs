//! The files as the user sees them: open buffers, and the disk behind those.
//!
//! Invariant: a buffer is known by its canonical path, so every way to include it finds it.

use crate::text::{Encoding, Lines, normalized};
use crate::uri;
use compiler_core::{DiskFiles, Files};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Document {
    /// As the client spells it.
    pub uri: String,
    pub version: Option<i64>,
    pub text: Arc<String>,
}

/// A copy is cheap, and does not change with later edits.
#[derive(Clone, Default)]
pub(crate) struct Documents(pub BTreeMap<PathBuf, Document>);

pub(crate) fn canonical(path: &Path) -> PathBuf {
    // A file that was never saved may still be in a folder that is a link.
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| DiskFiles.canonical(path))
}

impl Document {
    pub(crate) fn change(&mut self, change: &Value, encoding: Encoding) {
        let Some(new) = change["text"].as_str() else { return };
        let bytes =
            Lines::new(&self.text, encoding).bytes(&change["range"]).unwrap_or(0..self.text.len());
        let new = if bytes.start == 0 { new.trim_start_matches('\u{feff}') } else { new };
        Arc::make_mut(&mut self.text).replace_range(bytes, &normalized(new));
    }
}

impl Documents {
    pub(crate) fn uri(&self, path: &Path) -> String {
        self.0.get(path).map_or_else(|| uri::of_path(path), |it| it.uri.clone())
    }

    /// Empty if there is no such file.
    pub(crate) fn text(&self, path: &Path) -> Arc<String> {
        let stored = || Some(compiler_core::editor::decoded(read_file(path).ok()?)?.into());
        self.0.get(path).map(|it| it.text.clone()).or_else(stored).unwrap_or_default()
    }

    /// With another text for one file.
    pub(crate) fn with(mut self, path: &Path, text: String) -> Self {
        self.0.insert(
            path.into(),
            Document { uri: self.uri(path), version: None, text: text.into() },
        );
        self
    }
}

/// A pipe or a device could block, or be the server's own input.
pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let kind = std::fs::metadata(path)?.file_type();
    if kind.is_file() || kind.is_dir() {
        DiskFiles.read(path)
    } else {
        Err(io::Error::other("it is no plain file"))
    }
}

/// The documents, with relative paths starting at a folder.
pub(crate) struct Rooted<'a>(pub &'a Documents, pub &'a Path);

impl Files for Rooted<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.0.0.get(&self.canonical(path)) {
            Some(open) => Ok(open.text.as_bytes().into()),
            None => read_file(&self.1.join(path)),
        }
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        DiskFiles.list(&self.1.join(folder))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        canonical(&self.1.join(path))
    }
}
