//! What a match comes to.

use serde::Serialize;

use super::Timing;

/// What a match comes to. `docs/command-line.md` defines each figure.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// By the bots.
    pub shots_fired: u64,
    /// By the server.
    pub shots_accepted: u64,
    /// By the server.
    pub shots_rejected: u64,
    /// Accepted shots whose time was moved up.
    pub shots_clamped: u64,
    /// Of the accepted shots.
    pub pellets: u64,
    /// Direct and splash.
    pub hits: u64,
    /// Of the pellets that hit on their shooter's screen or on the server, the share with the same first target on both.
    pub agreement: Option<f64>,
    /// Of all pairs of accepted shot and viewer, the share that got a muzzle effect.
    pub shown: Option<f64>,
    /// Effects that were shown more than once.
    pub duplicate_effects: u64,
    /// Impacts that were shown, on all screens together.
    pub impacts: u64,
    /// Of those, the ones that the server did not find.
    pub false_impacts: u64,
    /// Every byte from the server's link, over the pairs of accepted shot and viewer.
    pub bytes_per_shot: Option<f64>,
    /// The server's time inside the library, for each tick while bots fire.
    pub server_tick_us: Timing,
    /// A client's, for each frame.
    pub client_frame_us: Timing,
    /// The worst viewer's.
    pub pool: PoolFigures,
    /// A hash of all the server's events.
    pub digest: String,
}

/// How a pool of tracers was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PoolFigures {
    /// All slots.
    pub capacity: usize,
    /// The most tracers in one frame.
    pub peak: usize,
    /// Tracers that lost their slot, or never got one.
    pub evicted: u64,
    /// Slots still in use after the last flight.
    pub live_at_end: usize,
}

impl PoolFigures {
    pub(super) fn worst(self, counts: tracerline::PoolCounts) -> Self {
        Self {
            capacity: counts.capacity,
            peak: self.peak.max(counts.peak),
            evicted: self.evicted.max(counts.evicted),
            live_at_end: self.live_at_end.max(counts.capacity - counts.free),
        }
    }
}
