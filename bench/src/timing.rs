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

/// For each contender, the seconds of each tick that `replay(contender)` gives. Each is the median of some replays, so
/// that a spike is the work's own and not the machine's.
pub fn median_ticks<const N: usize>(
    mut replay: impl FnMut(usize) -> anyhow::Result<Vec<f64>>,
) -> anyhow::Result<[Vec<f64>; N]> {
    const REPLAYS: usize = 3;
    let mut replays: [Vec<Vec<f64>>; N] = std::array::from_fn(|_| Vec::new());
    for round in 0..REPLAYS {
        for contender in turns(N, round) {
            replays[contender].push(replay(contender)?);
        }
    }
    let median = |replays: &[Vec<f64>], tick: usize| Spread::of(replays.iter().map(|seconds| seconds[tick])).median;
    Ok(replays.map(|replays| (0..replays[0].len()).map(|tick| median(&replays, tick)).collect()))
}

/// The seconds of a server's or a client's work.
pub fn seconds_of(work: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<f64> {
    let mut meter = Meter::running();
    meter.server(work).map(|()| meter.server.seconds)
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
