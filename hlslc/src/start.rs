//! Starts the program with glibc in the least time. Rust's own start-up and a thread with a large
//! stack would together take a sixth of the time of an average shader.
//!
//! Invariant: the program runs once, as it would from Rust's `main`, and exits with its status.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;

/// The status with which Rust ends a program that has panicked.
const PANICKED: u8 = 101;
/// The lowest bytes of the stack, where an overflow faults. They are whole pages of any size.
const GUARD_BYTES: usize = 1 << 16;

#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    // SAFETY: no handler is installed. A closed pipe is then an error that writing returns.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    if let Some(stack) = map_stack() {
        switch_to(stack);
    }
    run()
}

fn map_stack() -> Option<*mut c_void> {
    let size = compiler_core::LARGE_STACK_BYTES;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK | libc::MAP_NORESERVE;
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: the mapping is new, so nothing else lies in it.
    unsafe {
        let stack = libc::mmap(std::ptr::null_mut(), size, access, flags, -1, 0);
        (stack != libc::MAP_FAILED && libc::mprotect(stack, GUARD_BYTES, libc::PROT_NONE) == 0)
            .then_some(stack)
    }
}

/// Runs the program on `stack`. Returns only if it cannot.
fn switch_to(stack: *mut c_void) {
    extern "C" fn run_there() {
        compiler_core::declare_large_stack();
        run()
    }
    let mut context = MaybeUninit::<libc::ucontext_t>::zeroed();
    let context = context.as_mut_ptr();
    // SAFETY: the context is made to start at `run_there`, so `getcontext` returns only once. That
    // function neither returns nor unwinds, and its stack is never unmapped.
    unsafe {
        if libc::getcontext(context) == 0 {
            (*context).uc_stack.ss_sp = stack;
            (*context).uc_stack.ss_size = compiler_core::LARGE_STACK_BYTES;
            libc::makecontext(context, run_there, 0);
            libc::setcontext(context);
        }
    }
}

fn run() -> ! {
    let status = std::panic::catch_unwind(|| hlslc::run(std::env::args_os().skip(1).collect()));
    std::process::exit(status.unwrap_or(PANICKED).into())
}
