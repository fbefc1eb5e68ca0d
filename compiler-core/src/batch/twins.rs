//! Recent results, for jobs that differ only in defines which were never read.
//!
//! Invariant: a result is kept only if it does not show the list of defines, as a message or debug information can.

use super::witness::Answers;
use crate::hash::HashSet;
use crate::preprocess::DEFINES;
use crate::stored::Stored;
use crate::symbol::NameFilter;
use crate::{Compiled, DebugInfo, Options};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

const MOST_TWINS: usize = 64;
/// Of one result's code.
const MOST_BYTES: usize = 1 << 20;

type Define = (String, String);

pub(super) struct Job {
    /// Its path and all its options but the defines. Paths are equal however they are spelt, and their
    /// stored bytes are if they differ only in what is not Unicode, so it takes both.
    key: (OsString, Vec<u8>, Options),
    defines: Vec<Define>,
}

pub(super) struct Twin {
    job: Job,
    asked: NameFilter,
    pub answers: Answers,
    pub compiled: Compiled,
}

/// The oldest is first.
#[derive(Default)]
pub(super) struct Twins(VecDeque<Arc<Twin>>);

/// Whether the define changes nothing, and gives no message, unless its name is looked up.
fn is_quiet((name, value): &Define) -> bool {
    let is_word = |text: &str| text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    // The compiler's own macros start with an underscore.
    name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name != "defined"
        && is_word(name)
        && value.split(['.', '-']).all(is_word)
}

impl Job {
    pub(super) fn new(path: &Path, options: &Options) -> Self {
        let mut options = options.clone();
        let defines = std::mem::take(&mut options.defines);
        let key = (path.into(), options.to_bytes(), options);
        Self { key, defines }
    }

    /// Whether two of its defines may have one name, which gives a warning.
    fn may_redefine(&self) -> bool {
        let ends_name = |it: char| !it.is_ascii_alphanumeric() && it != '_';
        let mut names = HashSet::default();
        !self.defines.iter().all(|it| {
            let name = it.0.split(ends_name).next().unwrap_or_default();
            !name.is_empty() && names.insert(name)
        })
    }

    pub(super) fn done(
        self,
        compiled: &Compiled,
        asked: NameFilter,
        answers: Answers,
    ) -> Option<Twin> {
        let mut labels =
            compiled.warnings.iter().flat_map(|it| it.labels.iter().chain(&it.expansions));
        let mut refusals =
            compiled.modules.iter().filter_map(|it| it.wgsl.as_ref()?.browser_error.as_ref());
        let shows_defines = refusals.any(|it| it.contains(DEFINES))
            || self.key.2.debug != DebugInfo::default()
            || labels.any(|it| it.start.file == Path::new(DEFINES));
        let sizes = compiled
            .modules
            .iter()
            .map(|it| 4 * it.words.len() + it.wgsl.as_ref().map_or(0, |it| it.text.len()));
        (!shows_defines && sizes.sum::<usize>() <= MOST_BYTES).then(|| Twin {
            job: self,
            asked,
            answers,
            compiled: compiled.clone(),
        })
    }
}

impl Twin {
    /// Those of `job` that could have changed this result.
    fn relevant<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = &'a Define> {
        job.defines.iter().filter(|it| self.asked.may_hold(&it.0) || !is_quiet(it))
    }
}

impl Twins {
    /// One with the result of `job`, if the files are still the same.
    pub(super) fn of(&self, job: &Job) -> Option<Arc<Twin>> {
        let fits =
            |it: &&Arc<Twin>| it.job.key == job.key && it.relevant(&it.job).eq(it.relevant(job));
        self.0.iter().rfind(fits).filter(|_| !job.may_redefine()).cloned()
    }

    /// It takes the place of one for the same job, whose files have changed.
    pub(super) fn add(&mut self, twin: Twin) {
        self.0.retain(|it| it.job.key != twin.job.key || it.job.defines != twin.job.defines);
        if self.0.len() == MOST_TWINS {
            self.0.pop_front();
        }
        self.0.push_back(twin.into());
    }
}
