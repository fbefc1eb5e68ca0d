//! Writes the results.
//!
//! Invariant: a file is replaced whole or not at all, none is replaced until all are staged, and
//! no source file is ever replaced.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) const STANDARD_OUTPUT: &str = "-";

#[derive(Default)]
pub(crate) struct Outputs(Vec<(PathBuf, Vec<u8>)>);

/// A temporary file that is to take the place of another. Dropping it removes it.
struct Staged {
    temporary: Option<PathBuf>,
    destination: PathBuf,
}

impl Staged {
    fn new(destination: PathBuf, index: usize, bytes: &[u8]) -> io::Result<Self> {
        let temporary =
            destination.with_file_name(format!(".hlslc-{}-{index}", std::process::id()));
        let staged = Self { temporary: Some(temporary.clone()), destination };
        fs::write(temporary, bytes).map(|()| staged)
    }

    fn commit(mut self) -> io::Result<()> {
        if let Some(temporary) = &self.temporary {
            fs::rename(temporary, &self.destination)?;
        }
        self.temporary = None;
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            _ = fs::remove_file(temporary);
        }
    }
}

impl Outputs {
    pub(crate) fn add(&mut self, path: &Path, contents: impl Into<Vec<u8>>) {
        self.0.push((path.to_owned(), contents.into()));
    }

    pub(crate) fn print(&mut self, text: String) {
        self.add(Path::new(STANDARD_OUTPUT), text);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn write(&self, sources: &[PathBuf]) -> Result<(), String> {
        let failed = |path: &Path, error| format!("cannot write `{}`: {error}", path.display());
        let mut staged = Vec::new();
        for (index, (path, bytes)) in self.0.iter().enumerate() {
            staged.push(stage(path, index, bytes, sources).map_err(|error| failed(path, error))?);
        }
        for ((path, bytes), staged) in self.0.iter().zip(staged) {
            let written = match staged {
                Some(staged) => staged.commit(),
                None if path == Path::new(STANDARD_OUTPUT) => print(bytes),
                None => fs::write(path, bytes),
            };
            written.map_err(|error| failed(path, error))?;
        }
        Ok(())
    }
}

/// Nothing for what cannot be replaced by renaming: standard output, a device or a pipe.
fn stage(
    path: &Path,
    index: usize,
    bytes: &[u8],
    sources: &[PathBuf],
) -> io::Result<Option<Staged>> {
    if path == Path::new(STANDARD_OUTPUT) {
        return Ok(None);
    }
    let destination = match fs::metadata(path) {
        Err(_) => path.to_owned(),
        Ok(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => return Ok(None),
        Ok(existing) => {
            let real = fs::canonicalize(path)?;
            let is_same = |source: &PathBuf| {
                fs::metadata(source).is_ok_and(|source| source.len() == existing.len())
                    && fs::canonicalize(source).is_ok_and(|source| source == real)
            };
            if sources.iter().any(is_same) {
                return Err(io::Error::other("it is a source file"));
            }
            real
        }
    };
    Staged::new(destination, index, bytes).map(Some)
}

fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stream = io::stdout().lock();
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
