//! The thread that compiles.
//!
//! Invariant: the work has the stack that the depth limits assume, whatever the caller's is. Where
//! there is address space only for a part of it, the limits shrink by as much.

use crate::{Failure, Message, limits};
use std::cell::Cell;
use std::io;

/// What the stack's size is divided by, until it can be had.
const DIVISORS: [u32; 3] = [1, 8, 32];

thread_local! {
    static DIVISOR: Cell<u32> = const { Cell::new(1) };
}

/// As much of a limit on depth as this thread's stack has room for.
pub(crate) fn depth_limit(limit: u32) -> u32 {
    limit / DIVISOR.get()
}

/// Runs `work` on a thread that has the stack which the limits on depth assume.
pub fn with_large_stack<T: Send>(work: &(dyn Fn() -> T + Sync)) -> Result<T, Failure> {
    let mut cause = io::Error::from(io::ErrorKind::Unsupported);
    for divisor in DIVISORS {
        match with_stack(divisor, work) {
            Ok(result) => return Ok(result),
            Err(error) => cause = error,
        }
    }
    // Some targets have no threads.
    if cause.kind() == io::ErrorKind::Unsupported {
        return Ok(work());
    }
    let message = Message::error(format_args!("cannot start the thread that compiles: {cause}"));
    Err(Failure { messages: vec![message], files: Vec::new(), has_entry_point: false })
}

fn with_stack<T: Send>(divisor: u32, work: &(dyn Fn() -> T + Sync)) -> io::Result<T> {
    let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES / divisor as usize);
    std::thread::scope(|scope| {
        let thread = builder.spawn_scoped(scope, || {
            DIVISOR.set(divisor);
            reserve_heap();
            work()
        })?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// glibc grows a new thread's heap with a system call for each page, unless it has once been large. It
/// maps the first large block apart, and takes the next from the heap. Neither is touched.
fn reserve_heap() {
    for _ in 0..2 {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(16 << 20).ok();
        std::hint::black_box(block);
    }
}
