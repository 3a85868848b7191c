//! Times contenders in turn, so that a busy moment on the machine slows them all alike.

use std::time::Instant;

/// The median and the quartiles of some times.
#[derive(Clone, Copy)]
pub struct Timing {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Timing {
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quartile = |number: usize| samples[(samples.len() - 1) * number / 4];
        Self { low: quartile(1), median: quartile(2), high: quartile(3) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { median: self.median * factor, low: self.low * factor, high: self.high * factor }
    }
}

/// Seconds taken by `run(contender)` for each contender. Each round starts with a different one.
pub fn interleave(contenders: usize, rounds: usize, mut run: impl FnMut(usize)) -> Vec<Timing> {
    let mut samples = vec![Vec::with_capacity(rounds); contenders];
    for round in 0..rounds {
        for contender in (0..contenders).map(|turn| (round + turn) % contenders) {
            let start = Instant::now();
            run(contender);
            samples[contender].push(start.elapsed().as_secs_f64());
        }
    }
    samples.into_iter().map(Timing::of).collect()
}
