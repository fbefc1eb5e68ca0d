//! The lines that a build script prints for cargo.
//!
//! Invariant: no path or message can end a line, so none can give cargo an instruction.

use compiler_core::{Message, Reader};
use include_hlsl_driver::error::{Error, Result};
use include_hlsl_driver::sources::{Observation, Question};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Cargo sets this variable for build scripts alone; programs and tests get `OUT_DIR` too.
pub(crate) fn is_build_script() -> bool {
    std::env::var_os("NUM_JOBS").is_some()
}

pub(crate) fn manifest_folder() -> PathBuf {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    manifest.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
}

/// A variable that cargo sets for every build script.
pub(crate) fn variable(name: &str) -> Result<String> {
    std::env::var(name).map_err(|cause| {
        Error::new(format_args!("`{name}`, which cargo gives to `build.rs`: {cause}"))
    })
}

/// Writes a file to `OUT_DIR`, and tells cargo `instruction` with the file's path after it.
pub(crate) fn publish(instruction: &str, name: &str, bytes: &[u8]) -> Result<()> {
    let path = Path::new(&variable("OUT_DIR")?).join(name);
    if path.to_string_lossy().contains(char::is_control) {
        return Err(Error::new(format_args!("cargo cannot pass on the path {path:?}")));
    }
    crate::output::write(&path, bytes)?;
    println!("cargo:{instruction}={}", path.display());
    Ok(())
}

pub(crate) fn or_exit<T>(outcome: Result<T>) -> T {
    outcome.unwrap_or_else(|error| {
        eprintln!("{error}");
        std::process::exit(1)
    })
}

/// Whether the crate that is being built has debug assertions.
pub(crate) fn has_debug_assertions() -> bool {
    // An older cargo does not tell, but builds this library under the same profile.
    std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some()
        || cfg!(debug_assertions) && cargo_minor_version().is_some_and(|minor| minor < 93)
}

fn cargo_minor_version() -> Option<u32> {
    let printed = std::process::Command::new(std::env::var_os("CARGO")?).arg("-V").output().ok()?;
    String::from_utf8_lossy(&printed.stdout).split('.').nth(1)?.parse().ok()
}

/// One `cargo:warning` for each line of a message.
pub(crate) fn warning_lines(message: &Message) -> String {
    let text = message.render_without_severity(Reader::Build);
    let lines = text.lines();
    lines.map(|line| format!("cargo:warning={}\n", line.replace(char::is_control, " "))).collect()
}

/// The files and folders whose changes make cargo run the script again.
pub(crate) struct Watched {
    manifest: PathBuf,
    /// Where the paths of sources start, as seen from the manifest.
    root: PathBuf,
    out_dir: PathBuf,
    paths: BTreeSet<PathBuf>,
}

impl Watched {
    pub(crate) fn new(manifest: &Path, root: &Path, out_dir: &Path) -> Self {
        let out_dir = out_dir.canonicalize().unwrap_or_else(|_| out_dir.into());
        Self { manifest: manifest.into(), root: root.into(), out_dir, paths: BTreeSet::new() }
    }

    /// Watches a file, or all that is in a folder.
    pub(crate) fn add(&mut self, path: &Path) {
        let is_printable = |text: &str| !text.contains(char::is_control) && text.trim() == text;
        let path = self.root.join(path);
        let printable = path.ancestors().find(|it| it.to_str().is_some_and(is_printable));
        self.paths.extend(printable.map(Path::to_owned));
    }

    pub(crate) fn add_observed(&mut self, observations: BTreeSet<&Observation>) {
        let (root, mut folders) = (self.manifest.join(&self.root), BTreeSet::new());
        for Observation { question, path, answer } in observations {
            match (question, answer) {
                (Question::Read, Some(_)) => self.add(path),
                (Question::Canonical, _) => {}
                _ => folders.extend(path.ancestors().find(|it| root.join(it).is_dir())),
            }
        }
        // Cargo always reruns for a missing file, so the folder where it would appear stands in for
        // it, unless that holds the build's own output, which always changes too.
        for folder in folders {
            if root.join(folder).canonicalize().is_ok_and(|it| !self.out_dir.starts_with(it)) {
                self.add(folder);
            }
        }
    }

    pub(crate) fn lines(&self) -> String {
        let mut lines = String::new();
        for path in &self.paths {
            let mut folders =
                path.ancestors().take_while(|it| it.file_name().is_some()).filter_map(Path::parent);
            if !folders.any(|folder| self.paths.contains(folder)) {
                let shown = if path.as_os_str().is_empty() { Path::new(".") } else { path };
                lines += &format!("cargo:rerun-if-changed={}\n", shown.display());
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_stay_warnings() {
        let lines =
            warning_lines(&Message::warning("a\ncargo:rustc-link-lib=b\rcargo:c").note("d"));
        assert!(lines.starts_with("cargo:warning=a cargo:rustc-link-lib=b cargo:c\n"), "{lines}");
        assert!(lines.lines().all(|line| line.starts_with("cargo:warning=")), "{lines}");
    }

    #[test]
    fn a_path_that_would_end_its_line_is_watched_through_its_folder() {
        let mut watched = Watched::new(Path::new("crate"), Path::new(""), Path::new("out"));
        for path in ["a/b\ncargo:rustc-cfg=c/d.hlsl", "a/e.hlsl", "f/g.hlsl ", "h", "h/../i", "h/j"]
        {
            watched.add(Path::new(path));
        }
        let lines =
            ["a", "f", "h", "h/../i"].map(|path| format!("cargo:rerun-if-changed={path}\n"));
        assert_eq!(watched.lines(), lines.concat());
    }
}
