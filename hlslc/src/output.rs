//! Writes the results.
//!
//! Invariant: a file is replaced whole or not at all, none is replaced until all are staged, and
//! no source file is ever replaced.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

pub(crate) const STANDARD_OUTPUT: &str = "-";
pub(crate) const STANDARD_ERROR: &str = "/dev/stderr";
/// The most symbolic links that Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Default)]
pub(crate) struct Outputs(Vec<(PathBuf, Vec<u8>)>);

/// How an output gets to its place.
enum Staged {
    /// A temporary file that is to take the place of another.
    Replacement {
        draft: TempPath,
        destination: PathBuf,
    },
    StandardOutput,
    StandardError,
    /// A device, a pipe, or a file that the caller has opened for us and may be appending to.
    Stream,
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
        for (path, bytes) in &self.0 {
            staged.push(stage(path, bytes, sources).map_err(|error| failed(path, error))?);
        }
        for ((path, bytes), staged) in self.0.iter().zip(staged) {
            let written = match staged {
                Staged::Replacement { draft, destination } => {
                    draft.persist(destination).map_err(io::Error::from)
                }
                Staged::StandardOutput => send(io::stdout(), bytes),
                Staged::StandardError => send(io::stderr(), bytes),
                Staged::Stream => {
                    fs::File::options().append(true).open(path).and_then(|file| send(file, bytes))
                }
            };
            written.map_err(|error| failed(path, error))?;
        }
        Ok(())
    }
}

fn stage(path: &Path, bytes: &[u8], sources: &[PathBuf]) -> io::Result<Staged> {
    let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let names: Vec<_> =
        std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).collect();
    if let Some(stream) = names.iter().find_map(|name| open_stream(name)) {
        return Ok(stream);
    }
    let existing = fs::metadata(path).ok();
    let is_same = |source: &PathBuf| {
        // Lengths are quicker to compare than paths.
        fs::metadata(source).ok().map(|it| it.len()) == existing.as_ref().map(fs::Metadata::len)
            && fs::canonicalize(source).ok() == fs::canonicalize(path).ok()
    };
    match &existing {
        Some(it) if it.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(it) if !it.is_file() => return Ok(Staged::Stream),
        Some(_) if sources.iter().any(is_same) => {
            return Err(io::Error::other("it is a source file"));
        }
        _ => {}
    }
    let destination = names.last().map_or(path, PathBuf::as_path).to_owned();
    let folder = destination.parent().unwrap_or(path);
    // Unlike the library's own files, these get the permissions that any new file has.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    Ok(Staged::Replacement { draft: draft.into_temp_path(), destination })
}

/// Whether what is written there replaces nothing.
pub(crate) fn is_stream(path: &Path) -> bool {
    open_stream(path).is_some() || fs::metadata(path).is_ok_and(|it| !it.is_file())
}

/// What `path` stands for, if it names something that this process has open.
fn open_stream(path: &Path) -> Option<Staged> {
    match path.to_str()? {
        STANDARD_OUTPUT | "/dev/stdout" => Some(Staged::StandardOutput),
        STANDARD_ERROR => Some(Staged::StandardError),
        _ => (path.starts_with("/dev/fd") || path.starts_with("/proc")).then_some(Staged::Stream),
    }
}

fn send(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
