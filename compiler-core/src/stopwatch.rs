//! Times the phases of a compilation.
//!
//! Invariant: nothing in a module depends on it.

use std::time::{Duration, Instant};

pub(crate) struct Stopwatch {
    /// None where the platform has no clock.
    lap_start: Option<Instant>,
    pub phases: Vec<(&'static str, Duration)>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { lap_start: (!cfg!(target_os = "unknown")).then(Instant::now), phases: Vec::new() }
    }
}

impl Stopwatch {
    /// Adds the time since the last lap to `phase`.
    pub(crate) fn lap(&mut self, phase: &'static str) {
        let Some(start) = &mut self.lap_start else { return };
        let time = start.elapsed();
        *start += time;
        match self.phases.iter_mut().find(|row| row.0 == phase) {
            Some(row) => row.1 += time,
            None => self.phases.push((phase, time)),
        }
    }
}
