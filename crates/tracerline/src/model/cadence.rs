//! When a weapon may fire next: its rate and its bursts. The shooter and the server's check both use it.

use crate::base::name::hash_name;
use crate::model::weapon::abilities::Burst;
use crate::model::weapon::definition::Weapon;

/// A rest is longer than an interval by at least this, in seconds, so that a burst at full rate is never taken for one.
const SHORTEST_REST: f64 = 1e-5;

/// The keys of a weapon that say how fast it fires.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub interval: f64,
    /// Its pause is at least the interval.
    pub burst: Option<Burst>,
    /// The hash of its `rate_group`.
    pub group: Option<u32>,
}

impl Pace {
    pub fn of(weapon: &Weapon) -> Self {
        Self { interval: weapon.interval(), burst: weapon.burst, group: weapon.rate_group.as_deref().map(hash_name) }
    }

    /// The longest that a held trigger waits between two shots.
    pub fn longest_wait(&self) -> f64 {
        self.burst.map_or(self.interval, |burst| burst.pause)
    }

    /// The seconds that a held trigger takes for each shot, in the long run.
    pub fn mean_wait(&self) -> f64 {
        self.interval + self.burst.map_or(0.0, |burst| (burst.pause - self.interval) / f64::from(burst.count))
    }

    pub fn shares_group(&self, other: &Self) -> bool {
        self.group.is_some() && self.group == other.group
    }
}

/// The wait of one weapon, or of all those in a rate group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cadence {
    /// The earliest time of the next shot.
    pub ready_at: f64,
    /// The shots so far of a burst that is not complete. A group has one count, or switching would skip the pause.
    in_burst: u32,
    /// By this time such a burst has had its pause, and is over.
    rested_at: f64,
}

impl Cadence {
    pub const READY: Self = Self { ready_at: f64::NEG_INFINITY, in_burst: 0, rested_at: f64::NEG_INFINITY };

    /// Whether a shot at `time` would go on with an earlier burst.
    pub fn is_in_burst(&self, time: f64, tolerance: f64) -> bool {
        self.in_burst > 0 && time < self.rested_at - tolerance
    }

    /// Starts the wait after a shot at `time`.
    pub fn shoot(&mut self, pace: &Pace, time: f64, tolerance: f64) {
        self.ready_at = time + pace.interval;
        let Some(burst) = pace.burst else { return };
        self.in_burst = if self.is_in_burst(time, tolerance) { self.in_burst + 1 } else { 1 };
        self.rested_at = time + burst.pause.max(pace.interval + SHORTEST_REST);
        if self.in_burst >= burst.count {
            self.in_burst = 0;
            self.ready_at = time + burst.pause;
        }
    }

    /// Adds to the wait, which runs from `time` at the earliest. The added seconds count towards no burst's pause.
    pub fn delay(&mut self, time: f64, seconds: f64) {
        self.ready_at = self.ready_at.max(time) + seconds;
        self.rested_at += seconds;
    }

    /// Ends every wait by `time`.
    pub fn limit(&mut self, time: f64) {
        self.ready_at = self.ready_at.min(time);
        self.rested_at = self.rested_at.min(time);
    }
}
