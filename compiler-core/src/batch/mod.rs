//! Compilations that share the work on their headers.
//!
//! Invariant: each gives what it would give alone. All that is kept is compared with the sources before it is
//! used, so files may change at any time.

mod twins;
mod witness;

use crate::analysis::Workbench;
use crate::compile::{Sharing, compile_all};
use crate::symbol::NameFilter;
use crate::{Compiled, Failure, Files, Options, with_large_stack};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a thread needs to keep the common header of an engine.
const LEAST_SHARE: usize = 20 << 20;

/// Compiles many shaders much faster than [`compile`](crate::compile) does, with the same results.
///
/// A header is preprocessed once for each state of the macros that it reads. The declarations with which
/// several shaders start are parsed and checked once. A shader is not compiled again if only defines have
/// changed that it never reads.
///
/// Threads may use one batch together, and files may change between compilations.
///
/// ```
/// # use compiler_core::{Batch, DiskFiles, Options};
/// let batch = Batch::new();
/// for path in ["lit.hlsl", "sky.hlsl"] {
///     if let Err(failure) = batch.compile(path.as_ref(), &Options::default(), &DiskFiles) {
///         eprintln!("{failure}");
///     }
/// }
/// ```
pub struct Batch {
    most_bytes: usize,
    /// How many workbenches there are, which is how many threads have compiled at one time.
    made: AtomicUsize,
    /// Those that no thread is using.
    idle: Mutex<Vec<Workbench>>,
    twins: Mutex<twins::Twins>,
    texts: witness::Texts,
}

/// A panic of the compiler happens under none of our locks.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One compilation of a batch.
pub(crate) struct Turn<'a> {
    batch: &'a Batch,
    /// The names that it has looked up as macros.
    asked: Mutex<NameFilter>,
}

impl Turn<'_> {
    pub(crate) fn take_workbench(&self) -> Workbench {
        lock(&self.batch.idle).pop().unwrap_or_else(|| {
            self.batch.made.fetch_add(1, Relaxed);
            Workbench::default()
        })
    }

    pub(crate) fn give_back(&self, mut workbench: Workbench, asked: &NameFilter) {
        lock(&self.asked).extend(asked);
        workbench.trim((self.batch.most_bytes / self.batch.made.load(Relaxed)).max(LEAST_SHARE));
        lock(&self.batch.idle).push(workbench);
    }
}

impl Batch {
    /// One that keeps up to about 100 MB.
    pub fn new() -> Self {
        Self::keeping(100 << 20)
    }

    /// One that keeps about so many bytes, though each thread may keep 20 MB.
    pub fn keeping(most_bytes: usize) -> Self {
        let (made, idle, twins, texts) = Default::default();
        Self { most_bytes, made, idle, twins, texts }
    }

    /// As [`compile`](crate::compile).
    pub fn compile(
        &self,
        path: &Path,
        options: &Options,
        files: &dyn Files,
    ) -> Result<Compiled, Failure> {
        let job = twins::Job::new(path, options);
        let twin = lock(&self.twins).of(&job);
        if let Some(twin) = twin.filter(|it| it.answers.hold_in(files)) {
            return Ok(Compiled { phases: Vec::new(), ..twin.compiled.clone() });
        }
        let turn = Turn { batch: self, asked: Mutex::default() };
        let witness = witness::Witness::new(files, &self.texts);
        let compiled = compile_all(path, options, &witness, Sharing::With(&turn))?;
        let asked = std::mem::take(&mut *lock(&turn.asked));
        let twin = job.done(&compiled, asked, witness.finish());
        twin.into_iter().for_each(|twin| lock(&self.twins).add(twin));
        Ok(compiled)
    }

    /// Frees what it keeps.
    pub fn clear(&self) {
        *lock(&self.twins) = Default::default();
        let idle = Mutex::new(std::mem::take(&mut *lock(&self.idle)));
        let count = lock(&idle).len();
        self.made.fetch_sub(count, Relaxed);
        // Trees are freed by recursion, which the caller's stack may be too small for.
        if count > 0 && with_large_stack(&|| lock(&idle).clear()).is_err() {
            std::mem::forget(idle);
        }
    }
}

impl Default for Batch {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.clear();
    }
}

impl std::fmt::Debug for Batch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Batch").finish_non_exhaustive()
    }
}
