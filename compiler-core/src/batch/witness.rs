//! All that a compilation was told about files.
//!
//! Invariant: the answers are kept whole, so no hash decides whether they still hold.

use super::lock;
use crate::Files;
use crate::hash::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

/// By path, so that compilations keep one copy of a header between them.
pub(super) type Texts = Mutex<HashMap<OsString, Weak<Vec<u8>>>>;

enum Answer {
    Read(Result<Arc<Vec<u8>>, io::ErrorKind>),
    List(Vec<OsString>),
    Canonical(PathBuf),
}

#[derive(Default)]
pub(super) struct Answers(Vec<(PathBuf, Answer)>);

impl Answers {
    /// Asks in the same order, so `files` sees nothing that compiling would not have asked.
    pub(super) fn hold_in(&self, files: &dyn Files) -> bool {
        self.0.iter().all(|(path, answer)| match answer {
            Answer::Read(Ok(bytes)) => files.read(path).is_ok_and(|it| it == **bytes),
            Answer::Read(Err(kind)) => files.read(path).is_err_and(|it| it.kind() == *kind),
            Answer::List(names) => files.list(path) == *names,
            Answer::Canonical(canonical) => files.canonical(path) == *canonical,
        })
    }
}

pub(super) struct Witness<'a> {
    files: &'a dyn Files,
    texts: &'a Texts,
    answers: Mutex<Answers>,
}

impl<'a> Witness<'a> {
    pub(super) fn new(files: &'a dyn Files, texts: &'a Texts) -> Self {
        Self { files, texts, answers: Mutex::default() }
    }

    pub(super) fn finish(self) -> Answers {
        std::mem::take(&mut *lock(&self.answers))
    }

    fn note(&self, path: &Path, answer: Answer) {
        lock(&self.answers).0.push((path.into(), answer));
    }

    fn kept(&self, path: &Path, bytes: &[u8]) -> Arc<Vec<u8>> {
        let known = lock(self.texts).get(path.as_os_str()).and_then(Weak::upgrade);
        known.filter(|it| **it == bytes).unwrap_or_else(|| {
            let copy = Arc::new(bytes.to_vec());
            lock(self.texts).insert(path.into(), Arc::downgrade(&copy));
            copy
        })
    }
}

impl Files for Witness<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let read = self.files.read(path);
        let answer = read.as_ref().map(|it| self.kept(path, it)).map_err(io::Error::kind);
        self.note(path, Answer::Read(answer));
        read
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let names = self.files.list(folder);
        self.note(folder, Answer::List(names.clone()));
        names
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let canonical = self.files.canonical(path);
        self.note(path, Answer::Canonical(canonical.clone()));
        canonical
    }
}
