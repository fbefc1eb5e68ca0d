//! Runs jobs on as many threads as cargo grants.
//!
//! Invariant: every thread but the caller's holds a token of cargo's jobserver while it works.

use include_hlsl_driver::jobs::{cores, lock};
use jobserver::Client;
use std::sync::{Mutex, OnceLock, mpsc};
use std::thread;

#[allow(unsafe_code)]
fn jobserver() -> Option<Client> {
    static CLIENT: OnceLock<Option<Client>> = OnceLock::new();
    // Only a build script inherits the descriptors; a test run by cargo may see just their numbers.
    if !crate::cargo::is_build_script() {
        return None;
    }
    // SAFETY: cargo keeps the descriptors that it names open for the script, and they are taken once.
    CLIENT.get_or_init(|| unsafe { Client::from_env() }).clone()
}

/// Cargo's `-j`, or else the number of cores.
pub(crate) fn default_threads() -> usize {
    let cargo = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    cargo.unwrap_or_else(cores)
}

/// Calls `work` on this thread, and on up to `helpers` others as tokens come free.
pub(crate) fn share(helpers: usize, work: &(dyn Fn() + Sync)) {
    if helpers == 0 {
        return work();
    }
    let (sender, tokens) = mpsc::channel();
    let tokens = Mutex::new(tokens);
    let server =
        jobserver().map(|client| client.into_helper_thread(move |token| _ = sender.send(token)));
    let is_limited = server.is_some();
    let help = || {
        let token = is_limited.then(|| lock(&tokens).recv());
        if matches!(token, None | Some(Ok(Ok(_)))) {
            work();
        }
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            server.iter().flatten().for_each(|server| server.request_token());
            // A thread that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        work();
        // This wakes the threads that still wait for a token.
        drop(server);
    });
}
