//! A pool's size and look, and its counts.

use crate::base::error::Error;
use crate::base::limits;
use crate::model::claim::ClaimSettings;

/// The size and the look of a [`TracerPool`](crate::TracerPool).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PoolSettings {
    /// Tracers that are drawn at once. Default 4,096.
    pub capacity: usize,
    /// Pellets that are followed at once: those in flight, drawn or not, and those just ended. Default 16,384.
    pub max_pellets: usize,
    /// A late tracer has reached its true place this long after it is first drawn; 0 jumps. Default 0.1.
    pub catch_up: f64,
    /// A tracer's tail is where its head was this long ago. Default 0.025.
    pub streak: f64,
    /// A pellet that passes this near to the listener is a near miss, in metres. Default 3.
    pub near_miss: f64,
    /// The resolver's, for a pool that is used without the link. A [`Client`](crate::Client) is told by its server.
    pub claims: Option<ClaimSettings>,
}

impl Default for PoolSettings {
    fn default() -> Self {
        Self { capacity: 4096, max_pellets: 16_384, catch_up: 0.1, streak: 0.025, near_miss: 3.0, claims: None }
    }
}

impl PoolSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        limits::capacity("the pool's capacity", self.capacity)?;
        limits::capacity("max_pellets", self.max_pellets)?;
        limits::within("catch_up", self.catch_up, 0.0, 60.0)?;
        limits::within("streak", self.streak, 0.0, 60.0)?;
        limits::within("near_miss", self.near_miss, 0.0, limits::MAX_COORDINATE)?;
        self.claims.iter().try_for_each(ClaimSettings::check)
    }
}

/// How full a pool is, and has been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolCounts {
    /// All slots.
    pub capacity: usize,
    /// Slots that show nothing.
    pub free: usize,
    /// The most tracers in one frame.
    pub peak: usize,
    /// Tracers that lost their slot to a newer one, or never got one.
    pub evicted: u64,
    /// Shots that were not shown, or gave way to this player's own, because `max_pellets` were in flight.
    pub shots_dropped: u64,
    /// Endings that came before their shots and were dropped for lack of room.
    pub endings_dropped: u64,
    /// Rays that the level has been asked for.
    pub rays_cast: u64,
}
