//! Times contenders in turn, so that a busy moment on the machine slows them all alike.

use std::hint::black_box;

use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use crate::heap;

/// The median and the quartiles of some samples.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Spread {
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut samples = Vec::from_iter(samples);
        samples.sort_by(f64::total_cmp);
        let quartile = |number: usize| samples[(samples.len() - 1) * number / 4];
        Self { low: quartile(1), median: quartile(2), high: quartile(3) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { median: self.median * factor, low: self.low * factor, high: self.high * factor }
    }
}

/// The order of the contenders in a round. Each round starts with a different one.
pub fn turns(contenders: usize, round: usize) -> impl Iterator<Item = usize> {
    (0..contenders).map(move |turn| (round + turn) % contenders)
}

/// Seconds taken by `run(contender)` for each contender.
pub fn interleave(contenders: usize, rounds: usize, mut run: impl FnMut(usize)) -> Vec<Spread> {
    let mut samples = vec![Vec::with_capacity(rounds); contenders];
    for round in 0..rounds {
        for contender in turns(contenders, round) {
            let start = thread_seconds();
            run(contender);
            samples[contender].push(thread_seconds() - start);
        }
    }
    samples.into_iter().map(Spread::of).collect()
}

/// This thread's processor time, which stands still while other programs run.
fn thread_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// What some work took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub seconds: f64,
    pub allocations: u64,
}

/// Adds up the cost of the parts of a tick that count.
#[derive(Debug, Default)]
pub struct Meter {
    running: bool,
    pub server: Cost,
    pub clients: Cost,
}

impl Meter {
    /// For warming up and checking: it measures nothing.
    pub fn stopped() -> Self {
        Self::default()
    }

    pub fn running() -> Self {
        Self { running: true, ..Self::default() }
    }

    pub fn server<T>(&mut self, work: impl FnOnce() -> T) -> T {
        if self.running { self.server.add(|| measured_server(work)) } else { black_box(work()) }
    }

    pub fn clients<T>(&mut self, work: impl FnOnce() -> T) -> T {
        if self.running { self.clients.add(|| measured_clients(work)) } else { black_box(work()) }
    }
}

impl Cost {
    fn add<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (allocations, start) = (heap::allocations(), thread_seconds());
        let result = work();
        self.seconds += thread_seconds() - start;
        self.allocations += heap::allocations() - allocations;
        result
    }
}

// Profilers find the measured work under these two names.

#[inline(never)]
fn measured_server<T>(work: impl FnOnce() -> T) -> T {
    black_box(work())
}

#[inline(never)]
fn measured_clients<T>(work: impl FnOnce() -> T) -> T {
    black_box(work())
}
