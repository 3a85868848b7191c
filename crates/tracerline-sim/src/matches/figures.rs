//! What a match comes to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Timing;

/// What a match comes to. `docs/command-line.md` defines each figure.
///
/// All leave out the cheats, but for `cheats`, `bytes_per_shot`, `server_tick_us` and `digest`.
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
    /// Of the pellets with a direct hit on their shooter's screen, the share with the same first target and zone on the server.
    pub kept: Option<f64>,
    /// The same, for those that the screen showed on a head.
    pub heads_kept: Option<f64>,
    /// Of the pellets with a direct hit on the server, the share that hit nobody on their shooter's screen.
    pub unseen: Option<f64>,
    /// The counts behind those three shares.
    pub hit_counts: HitCounts,
    /// The server's time at a hit's report, less the hit's own time.
    pub hit_delay_ms: HitDelay,
    /// What the bots claimed. All are 0 with claims off.
    pub claims: ClaimFigures,
    /// What the cheats gained, if there were any.
    pub cheats: Option<CheatFigures>,
    /// By weapon, the mean damage that a bot with it did to others.
    pub damage_per_bot: BTreeMap<String, f64>,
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

/// The bots' claims, as the server counted them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClaimFigures {
    /// Hits that were claimed.
    pub made: u64,
    /// Of those, the ones that were not granted.
    pub refused: u64,
    /// Bots that the server would flag.
    pub suspected: u64,
}

/// What cheats gained, and whether the server noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheatFigures {
    /// How many bots cheated.
    pub bots: u64,
    /// Their damage over that of as many honest bots with the same weapons.
    pub damage_ratio: Option<f64>,
    /// The share of their direct hits that were on a head.
    pub head_share: Option<f64>,
    /// The same share for the honest bots.
    pub honest_head_share: Option<f64>,
    /// Hits that they claimed.
    pub made: u64,
    /// Of those, the ones that were not granted.
    pub refused: u64,
    /// Cheats that the server would flag.
    pub suspected: u64,
    /// Those that it would have flagged by the time that it had accepted 100 of their shots.
    pub suspected_within_100_shots: u64,
}

/// Counts of pellets, by their first direct hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HitCounts {
    /// Those that hit on their shooter's screen.
    pub seen: u64,
    /// Of those, the ones that the server gave the same target and zone.
    pub kept: u64,
    /// Those that hit a head on their shooter's screen.
    pub heads_seen: u64,
    /// Of those, the ones that the server gave the same head.
    pub heads_kept: u64,
    /// Those that hit on the server.
    pub found: u64,
    /// Of those, the ones that hit nobody on their shooter's screen.
    pub unseen: u64,
}

/// How long after their own times the server reported hits, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HitDelay {
    /// The median; `None` if there was no hit.
    pub p50: Option<f64>,
    /// The 99th percentile.
    pub p99: Option<f64>,
    /// How many there were, direct and splash.
    pub hits: u64,
    /// The same for instant weapons alone.
    pub instant: Percentiles,
}

/// The delays of some of the hits, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Percentiles {
    /// The median; `None` if there was no hit.
    pub p50: Option<f64>,
    /// The 99th percentile.
    pub p99: Option<f64>,
    /// How many there were.
    pub hits: u64,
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
