//! The time spent inside the library.

use std::time::{Duration, Instant};

use serde::Serialize;

#[derive(Debug, Default)]
pub(crate) struct Stopwatch(Duration);

impl Stopwatch {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0 += start.elapsed();
        result
    }

    pub fn take(&mut self) -> Duration {
        std::mem::take(&mut self.0)
    }
}

/// How long something took, in microseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

/// Counts of durations by tenths of a microsecond, so that a long match needs no more memory than a short one.
#[derive(Debug, Default)]
pub(crate) struct Timings(std::collections::BTreeMap<u64, u64>);

impl Timings {
    pub fn add(&mut self, duration: Duration) {
        *self.0.entry((duration.as_nanos() / 100) as u64).or_default() += 1;
    }

    pub fn summary(&self) -> Timing {
        let total: u64 = self.0.values().sum();
        let percentile = |percent: u64| {
            let mut so_far = 0;
            let reached = self.0.iter().find(|(_, count)| {
                so_far += *count;
                100 * so_far >= percent * total
            });
            reached.map_or(0.0, |(&tenths, _)| tenths as f64 / 10.0)
        };
        Timing { p50: percentile(50), p99: percentile(99), max: percentile(100) }
    }
}
