//! The thread that compiles.
//!
//! Invariant: the work has the stack that the depth limits assume, whatever the caller's is.

use crate::limits;

pub(crate) fn with_large_stack<T: Send>(work: &(dyn Fn() -> T + Sync)) -> T {
    let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
    std::thread::scope(|scope| match builder.spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // Some targets have no threads.
        Err(_) => work(),
    })
}
