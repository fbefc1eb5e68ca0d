//! Runs the groups of a dispatch, on all cores if nothing can tell.
//!
//! Each core takes a share of the groups, and keeps its writes to itself. Groups that share nothing
//! run several at a time. If one reports or prints, or two shares meet in memory, all that is dropped and one core runs every group.
//!
//! Invariant: the outcome is that of the groups running one after another.

use super::group::{Grid, Machine};
use super::storage::{Changes, page_count};
use super::{Buffer, Bytes, Dispatch, Faults, Kernel, Outcome};
use crate::hash::mix;
use crate::thread::with_large_stack;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Fewer threads are done before another core has started.
const LEAST_THREADS_IN_A_SHARE: usize = 1024;

/// With so many, deciding what to do takes little of the time, and the values still fit a cache.
const THREADS_TOGETHER: usize = 512;

/// The numbers below `count`, in an order that the seed chooses.
pub(super) fn shuffled(count: usize, seed: u64) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..count).collect();
    if seed != 0 {
        numbers.sort_by_key(|&number| mix(mix(seed, number as u64), seed));
    }
    numbers
}

struct Schedule<'a, 'b> {
    kernel: &'a Kernel,
    dispatch: &'a Dispatch,
    buffers: &'a [Buffer<'b>],
    grid: Grid,
    order: Vec<usize>,
}

/// What the cores know of each other.
#[derive(Default)]
struct Attempt {
    has_failed: AtomicBool,
    pages: AtomicUsize,
}

impl Kernel {
    /// Runs every group, and changes the buffers as a device would.
    pub fn dispatch(&self, dispatch: &Dispatch, buffers: &mut [Buffer]) -> Outcome {
        let (outcome, shares) = self
            .run(dispatch, buffers)
            .unwrap_or_else(|faults| (Outcome { faults, ..Outcome::default() }, Vec::new()));
        for share in shares {
            for (buffer, changes) in buffers.iter_mut().zip(share) {
                if let Bytes::Writable(bytes) = &mut buffer.bytes {
                    changes.apply(bytes, self.slot_shift);
                }
            }
        }
        outcome
    }

    fn run(
        &self,
        dispatch: &Dispatch,
        buffers: &[Buffer],
    ) -> Result<(Outcome, Vec<Vec<Changes>>), Faults> {
        if let Some(lack) = &self.lack {
            return Err(Faults(vec![lack.clone()]));
        }
        let grid = Grid::new(self, dispatch).map_err(Faults::refusal)?;
        let order = shuffled(grid.groups, dispatch.seed);
        let schedule = Schedule { kernel: self, dispatch, buffers, grid, order };
        if let Some(shares) = schedule.on_all_cores() {
            return Ok((Outcome::default(), shares));
        }
        let (outcome, changes) = with_large_stack(&|| schedule.on_one_core())
            .map_err(|cause| Faults::refusal(cause.to_string()))?;
        Ok((outcome, vec![changes]))
    }
}

impl Schedule<'_, '_> {
    fn machine(&self, together: usize) -> Machine<'_, '_> {
        Machine::new(self.kernel, self.dispatch, &self.grid, together, self.buffers)
    }

    fn on_one_core(&self) -> (Outcome, Vec<Changes>) {
        let mut machine = self.machine(1);
        for &group in &self.order {
            machine.run_groups(&[group]);
            if machine.is_stopped() {
                break;
            }
        }
        machine.finish()
    }

    fn on_all_cores(&self) -> Option<Vec<Vec<Changes>>> {
        let most =
            self.order.len().min(self.order.len() * self.grid.threads / LEAST_THREADS_IN_A_SHARE);
        if most < 2 || self.dispatch.is_traced {
            return None;
        }
        let cores = most.min(std::thread::available_parallelism().ok()?.get());
        let attempt = &Attempt::default();
        let shares: Vec<_> = std::thread::scope(|scope| {
            let start = |groups| {
                let run = move || with_large_stack(&|| self.share(groups, cores, attempt)).ok()?;
                std::thread::Builder::new().spawn_scoped(scope, run).ok()
            };
            let threads: Vec<_> =
                self.order.chunks(self.order.len().div_ceil(cores)).map(start).collect();
            threads.into_iter().map(|thread| thread?.join().ok()?).collect::<Option<_>>()
        })?;
        let meet = |a: &[Changes], b: &[Changes]| a.iter().zip(b).any(|(a, b)| a.meet(b));
        let meets_earlier = |at: usize| shares[..at].iter().any(|other| meet(other, &shares[at]));
        (!(0..shares.len()).any(meets_earlier)).then_some(shares)
    }

    /// The groups that can take each instruction together.
    fn together(&self) -> usize {
        let splits_wave = self.kernel.knows_wave
            && !self.grid.threads.is_multiple_of(self.dispatch.wave_size as usize);
        if self.kernel.knows_group || splits_wave {
            1
        } else {
            (THREADS_TOGETHER / self.grid.threads).max(1)
        }
    }

    fn share(&self, groups: &[usize], cores: usize, attempt: &Attempt) -> Option<Vec<Changes>> {
        // Shares that use the same pages would each hold a copy.
        let pages = self.buffers.iter().map(|it| page_count(&it.bytes, self.kernel.slot_shift));
        let budget = pages.sum::<usize>() * 5 / 4 + 4 * cores * self.buffers.len();
        let (mut machine, mut counted) = (self.machine(self.together()), 0);
        for groups in groups.chunks(self.together()) {
            machine.run_groups(groups);
            let used: usize = machine.storage.iter().map(|it| it.pages_in_use).sum();
            let new = used - std::mem::replace(&mut counted, used);
            if machine.depends_on_order() || attempt.pages.fetch_add(new, Relaxed) + new > budget {
                attempt.has_failed.store(true, Relaxed);
            }
            if attempt.has_failed.load(Relaxed) {
                return None;
            }
        }
        Some(machine.finish().1)
    }
}
