//! The source files of one build, and a record of all that a compilation asked about them.
//!
//! Invariant: a build reads each file once, so what is hashed is what was compiled. A file that was
//! looked for in vain is recorded too, because creating it would change the result.

use crate::jobs::lock;
use compiler_core::{Batch, DiskFiles, Files, stored_enums, stored_structs};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

/// The same for equal bytes within one build of this crate, which is all that the cache needs.
pub fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Read,
    /// What other than its absence keeps a file from being read.
    Obstacle,
    List,
    Canonical,
}

/// A question to the file system, and the hash of its answer if it had one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Observation {
    pub question: Question,
    pub path: PathBuf,
    pub answer: Option<u64>,
}

stored_enums!(Question { Read, Obstacle, List, Canonical });
stored_structs!(Observation { question, path, answer });

/// Bytes with their hash.
type Hashed = Arc<(Vec<u8>, u64)>;
type Contents = Arc<OnceLock<io::Result<Hashed>>>;

/// Work that stays right whatever becomes of the files.
pub struct Shared {
    pub batch: Batch,
    /// What each path held last. Comparing is much quicker than hashing.
    hashed: Mutex<BTreeMap<OsString, Hashed>>,
}

impl Shared {
    pub fn new(batch: Batch) -> Arc<Self> {
        Arc::new(Self { batch, hashed: Mutex::default() })
    }

    fn hashed(&self, path: &Path, bytes: Vec<u8>) -> Hashed {
        let known = lock(&self.hashed).get(path.as_os_str()).cloned();
        known.filter(|it| it.0 == bytes).unwrap_or_else(|| {
            let hash = hash(&bytes);
            let new = Arc::new((bytes, hash));
            lock(&self.hashed).insert(path.into(), new.clone());
            new
        })
    }
}

/// The file system as it was when first asked, with relative paths starting at `root`.
pub struct Sources {
    pub root: PathBuf,
    pub shared: Arc<Shared>,
    lists: Mutex<BTreeMap<OsString, (Vec<OsString>, u64)>>,
    contents: Mutex<BTreeMap<OsString, Contents>>,
    canonical: Mutex<BTreeMap<OsString, PathBuf>>,
}

impl Sources {
    pub fn new(root: &Path) -> Self {
        Self::sharing(root, Shared::new(Batch::new()))
    }

    pub fn sharing(root: &Path, shared: Arc<Shared>) -> Self {
        let (lists, contents, canonical) = Default::default();
        Self { root: root.into(), shared, lists, contents, canonical }
    }

    fn with_contents<T>(&self, path: &Path, take: impl FnOnce(&io::Result<Hashed>) -> T) -> T {
        let contents = lock(&self.contents).entry(path.into()).or_default().clone();
        take(
            contents.get_or_init(|| {
                Ok(self.shared.hashed(path, DiskFiles.read(&self.root.join(path))?))
            }),
        )
    }

    fn list(&self, folder: &Path) -> (Vec<OsString>, u64) {
        let list = || {
            let mut names = DiskFiles.list(&self.root.join(folder));
            names.sort();
            let hash = hash(names.join("/".as_ref()).as_encoded_bytes());
            (names, hash)
        };
        lock(&self.lists).entry(folder.into()).or_insert_with(list).clone()
    }

    /// A path that is the same for every way to one file.
    pub fn canonical(&self, path: &Path) -> PathBuf {
        let mut known = lock(&self.canonical);
        known
            .entry(path.into())
            .or_insert_with(|| DiskFiles.canonical(&self.root.join(path)))
            .clone()
    }

    fn answer(&self, question: Question, path: &Path) -> Option<u64> {
        match question {
            Question::Read => self.with_contents(path, |contents| Some(contents.as_ref().ok()?.1)),
            Question::Obstacle => self.with_contents(path, |contents| {
                let kind = contents.as_ref().err()?.kind();
                (kind != io::ErrorKind::NotFound).then_some(kind as u64)
            }),
            Question::List => Some(self.list(path).1),
            Question::Canonical => Some(hash(self.canonical(path).as_os_str().as_encoded_bytes())),
        }
    }

    /// All that it has been asked.
    pub fn observations(&self) -> Vec<Observation> {
        fn keys<T>(map: &Mutex<BTreeMap<OsString, T>>) -> Vec<PathBuf> {
            lock(map).keys().map(PathBuf::from).collect()
        }
        let mut failed = keys(&self.contents);
        failed.retain(|it| self.answer(Question::Read, it).is_none());
        let asked = [
            (Question::Read, keys(&self.contents)),
            (Question::Obstacle, failed),
            (Question::List, keys(&self.lists)),
            (Question::Canonical, keys(&self.canonical)),
        ];
        let observe = |question, path: PathBuf| Observation {
            question,
            answer: self.answer(question, &path),
            path,
        };
        asked
            .into_iter()
            .flat_map(|(question, paths)| paths.into_iter().map(move |it| observe(question, it)))
            .collect()
    }

    /// The same question with the answer that it has now.
    pub fn ask_again(&self, old: &Observation) -> Observation {
        Observation { answer: self.answer(old.question, &old.path), ..old.clone() }
    }

    /// Whether every question still has the answer that it had.
    pub fn agree_with(&self, observations: &[Observation]) -> bool {
        observations.iter().all(|it| self.answer(it.question, &it.path) == it.answer)
    }
}

/// The sources as one compilation sees them.
pub struct Recorder<'a> {
    sources: &'a Sources,
    observations: Mutex<Vec<Observation>>,
}

impl<'a> Recorder<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, observations: Mutex::default() }
    }

    pub fn finish(self) -> Vec<Observation> {
        let mut observations = std::mem::take(&mut *lock(&self.observations));
        observations.sort();
        observations.dedup();
        observations
    }

    fn record(&self, question: Question, path: &Path, answer: Option<u64>) {
        lock(&self.observations).push(Observation { question, path: path.into(), answer });
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let answer = self.sources.answer(Question::Read, path);
        self.record(Question::Read, path, answer);
        if answer.is_none() {
            self.record(Question::Obstacle, path, self.sources.answer(Question::Obstacle, path));
        }
        self.sources.with_contents(path, |contents| match contents {
            Ok(hashed) => Ok(hashed.0.clone()),
            Err(cause) => Err(match cause.raw_os_error() {
                Some(code) => io::Error::from_raw_os_error(code),
                None => io::Error::new(cause.kind(), cause.to_string()),
            }),
        })
    }

    fn list(&self, folder: &Path) -> Vec<OsString> {
        let (names, hash) = self.sources.list(folder);
        self.record(Question::List, folder, Some(hash));
        names
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.record(Question::Canonical, path, self.sources.answer(Question::Canonical, path));
        self.sources.canonical(path)
    }
}
