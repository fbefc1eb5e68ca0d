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
    /// Whether there is a file at the destination.
    replaces: bool,
}

impl Staged {
    fn new(destination: PathBuf, replaces: bool, index: usize, bytes: &[u8]) -> io::Result<Self> {
        let temporary =
            destination.with_file_name(format!(".hlslc-{}-{index}", std::process::id()));
        let staged = Self { temporary: Some(temporary.clone()), destination, replaces };
        fs::write(temporary, bytes).map(|()| staged)
    }

    fn commit(mut self) -> io::Result<()> {
        if let Some(temporary) = &self.temporary
            && !(self.replaces && exchange(temporary, &self.destination))
        {
            fs::rename(temporary, &self.destination)?;
            self.temporary = None;
        }
        Ok(())
    }
}

/// Swaps two files at once. Renaming one over the other makes ext4 start writing to the disk,
/// which takes a tenth of the time of an average shader.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn exchange(one: &Path, other: &Path) -> bool {
    let in_c = |path: &Path| std::ffi::CString::new(path.as_os_str().as_encoded_bytes());
    let (Ok(one), Ok(other)) = (in_c(one), in_c(other)) else { return false };
    let (here, flags) = (libc::AT_FDCWD, libc::RENAME_EXCHANGE);
    // SAFETY: both paths end in a NUL and outlive the call.
    unsafe {
        libc::syscall(libc::SYS_renameat2, here, one.as_ptr(), here, other.as_ptr(), flags) == 0
    }
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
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
    let Ok(existing) = fs::metadata(path) else {
        return Staged::new(path.to_owned(), false, index, bytes).map(Some);
    };
    if existing.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    } else if !existing.is_file() {
        return Ok(None);
    }
    let is_same = |source: &PathBuf| {
        fs::metadata(source).is_ok_and(|source| source.len() == existing.len())
            && fs::canonicalize(source).ok() == fs::canonicalize(path).ok()
    };
    if sources.iter().any(is_same) {
        return Err(io::Error::other("it is a source file"));
    }
    let real = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
    Staged::new(real, true, index, bytes).map(Some)
}

fn print(bytes: &[u8]) -> io::Result<()> {
    let mut stream = io::stdout().lock();
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
