//! Runs jobs on several threads.
//!
//! Invariant: results are in the order of the jobs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// A panic of the compiler leaves the maps and lists behind our locks whole.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Calls a function on this thread, and on up to so many others.
pub type Share = fn(usize, &(dyn Fn() + Sync));

pub fn map<J: Sync, R: Send>(
    jobs: &[J],
    threads: usize,
    share: Share,
    run: &(dyn Fn(&J) -> R + Sync),
) -> Vec<R> {
    let results: Vec<_> = jobs.iter().map(|_| Mutex::new(None)).collect();
    let next = AtomicUsize::new(0);
    share(threads.min(jobs.len()).saturating_sub(1), &|| loop {
        let at = next.fetch_add(1, Ordering::Relaxed);
        let Some(job) = jobs.get(at) else { break };
        *lock(&results[at]) = Some(run(job));
    });
    results.iter().filter_map(|result| lock(result).take()).collect()
}

/// The [`Share`] that asks nobody.
pub fn share_freely(helpers: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        (0..helpers).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}
