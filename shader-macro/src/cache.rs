//! What calls have expanded to, kept with rustc's incremental state.
//!
//! Invariant: an entry is trusted only if its checksum holds, this build of the macro wrote it for the same
//! request, and every source that it observed is unchanged. So a write needs no lock, and may be cut off.

use crate::produce::Output;
use compiler_core::stored::Stored;
use include_hlsl_driver::sources::{Observation, Sources, hash};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Once};
use std::time::Duration;

/// After it, an entry is taken for that of a call which is gone.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

pub(crate) struct Cache {
    folder: PathBuf,
    /// The files through which the macro reaches the crate. Cargo rebuilds them whenever it rebuilds the macro.
    libraries: Vec<PathBuf>,
    /// Their sizes and times.
    stamp: String,
}

struct Entry {
    stamp: String,
    request: u64,
    observations: Vec<Observation>,
    output: Output,
}

compiler_core::stored_structs!(Entry { stamp, request, observations, output });

/// That of this process, if it is rustc and compiles incrementally.
pub(crate) static CACHE: LazyLock<Option<Cache>> = LazyLock::new(|| {
    Cache::of(&std::env::args_os().filter_map(|it| it.into_string().ok()).collect::<Vec<_>>())
});

impl Cache {
    fn of(arguments: &[String]) -> Option<Self> {
        let values = |flag| arguments.windows(2).filter(move |it| it[0] == flag).map(|it| &it[1]);
        let folder = values("-C").rev().find_map(|it| it.strip_prefix("incremental="))?;
        let all: Vec<_> =
            values("--extern").filter_map(|it| Some(Path::new(it.split_once('=')?.1))).collect();
        let is_ours = |path: &&Path| {
            path.file_name().is_some_and(|it| it.to_string_lossy().starts_with("libinclude_hlsl-"))
        };
        // Another crate may re-export the macro.
        let ours: Vec<_> = all.iter().copied().filter(is_ours).collect();
        let libraries = if ours.is_empty() { all } else { ours };
        let stamp =
            |path: &&Path| fs::metadata(path).and_then(|it| Ok((it.len(), it.modified()?))).ok();
        let stamps =
            libraries.iter().map(stamp).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
        let libraries = libraries.into_iter().map(PathBuf::from).collect();
        Some(Self {
            folder: Path::new(folder).join("include-hlsl"),
            libraries,
            stamp: format!("{stamps:?}"),
        })
    }

    /// `call` tells a call from the others, and stays the same when it is edited around.
    fn file(&self, call: &[u8]) -> PathBuf {
        // A crate can use two versions of the macro.
        let name =
            [env!("CARGO_PKG_VERSION").as_bytes(), &self.libraries.to_bytes(), call].concat();
        self.folder.join(format!("{:016x}", hash(&name)))
    }

    /// `request` is all that the output depends on, besides the sources.
    pub(crate) fn read(&self, call: &[u8], request: &[u8], sources: &Sources) -> Option<Output> {
        let bytes = fs::read(self.file(call)).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        let entry = (hash(body).to_le_bytes() == *checksum).then(|| Entry::from_bytes(body))??;
        let is_current = entry.stamp == self.stamp && entry.request == hash(request);
        (is_current && sources.agree_with(&entry.observations)).then_some(entry.output)
    }

    /// Without the entry the next build is slower, but right.
    pub(crate) fn write(&self, call: &[u8], request: &[u8], sources: &Sources, output: &Output) {
        static SWEEP: Once = Once::new();
        SWEEP.call_once(|| self.sweep());
        let (stamp, observations) = (self.stamp.clone(), sources.observations());
        let mut bytes =
            Entry { stamp, request: hash(request), observations, output: output.clone() }
                .to_bytes();
        bytes.extend(hash(&bytes).to_le_bytes());
        _ = fs::create_dir_all(&self.folder).and_then(|()| fs::write(self.file(call), bytes));
    }

    fn sweep(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age =
                entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
            if age > Some(LIFETIME) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use compiler_core::Files;
    use include_hlsl_driver::sources::Recorder;

    #[test]
    fn an_entry_is_dropped_by_any_change_and_by_a_cut() {
        let folder = tempfile::tempdir().unwrap();
        let (root, library) = (folder.path(), folder.path().join("libinclude_hlsl-0.rmeta"));
        let (incremental, ours) =
            (format!("incremental={}", root.display()), format!("renamed={}", library.display()));
        let cache = || {
            Cache::of(
                &["-C", &incremental, "--extern", "other=gone", "--extern", &ours]
                    .map(String::from),
            )
            .unwrap()
        };
        let known =
            |request: &[u8]| cache().read(b"call", request, &Sources::new(root)).map(|it| it.items);
        let entry = || cache().file(b"call");
        let changes: [&dyn Fn() -> std::io::Result<()>; 6] = [
            &|| fs::write(root.join("a.hlsl"), "2"),
            &|| fs::create_dir(root.join("folder")),
            &|| fs::write(root.join("sought.hlsl"), ""),
            &|| fs::write(&library, "another macro"),
            &|| fs::write(entry(), &fs::read(entry())?[..40]),
            &|| {
                fs::write(
                    entry(),
                    fs::read(entry())?
                        .iter()
                        .map(|&it| if it == b'~' { b'!' } else { it })
                        .collect::<Vec<_>>(),
                )
            },
        ];
        fs::write(&library, "").and(fs::write(root.join("a.hlsl"), "1")).unwrap();
        for change in changes {
            let sources = Sources::new(root);
            for name in ["a.hlsl", "folder", "sought.hlsl"] {
                _ = Recorder::new(&sources).read(name.as_ref());
            }
            cache().write(
                b"call",
                b"request",
                &sources,
                &Output { items: "~".into(), files: Vec::new(), warnings: Vec::new() },
            );
            assert_eq!([known(b"request"), known(b"other")], [Some("~".into()), None]);
            change().unwrap();
            assert_eq!(known(b"request"), None);
        }
    }
}
