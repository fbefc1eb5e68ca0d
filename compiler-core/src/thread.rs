//! The thread that compiles.
//!
//! Invariant: the work has the stack that the depth limits assume, whatever the caller's is.

use crate::limits;
use std::cell::Cell;

/// The size of the stack that [`declare_large_stack`] promises.
#[doc(hidden)]
pub const LARGE_STACK_BYTES: usize = limits::STACK_BYTES;

thread_local! {
    static HAS_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
}

/// Says that this thread has such a stack, which spares each compilation a thread of its own.
#[doc(hidden)]
pub fn declare_large_stack() {
    HAS_LARGE_STACK.set(true);
}

pub(crate) fn with_large_stack<T: Send>(work: &(dyn Fn() -> T + Sync)) -> T {
    if HAS_LARGE_STACK.get() {
        return work();
    }
    let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
    std::thread::scope(|scope| match builder.spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // Some targets have no threads.
        Err(_) => work(),
    })
}
