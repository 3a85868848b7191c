//! Tracerline's test kit. Everything here runs the real server and client code.
//!
//! | type | what it is |
//! |---|---|
//! | [`Scenario`] | a small scripted match with expectations |
//! | [`Match`] | a match between bots, with its figures |
//! | [`Pipe`] | one direction of a bad connection, in virtual time |

mod bots;
mod course;
mod error;
mod files;
mod matches;
mod network;
mod recording;
mod scenario;
#[cfg(feature = "udp")]
#[doc(hidden)]
pub mod udp;

pub use bots::{Animation, Smoothing};
pub use error::SimError;
pub use files::BUILT_IN_WEAPONS;
pub use matches::{CheatFigures, ClaimFigures, Figures, HitCounts, HitDelay, Match, Percentiles, PoolFigures, Timing};
pub use network::{LinkQuality, Pipe};
pub use scenario::{LogEvent, Scenario, Verdict, check_level_memory};

// Shared with this project's command and benchmark; not part of the public API.
#[doc(hidden)]
pub use bots::{Figure, Grounds, Pose, Walker};
#[doc(hidden)]
pub use files::{BATTLE_WEAPONS, absent_materials, find_weapon, read_weapons};

/// Whether a call went through. A full queue is no fault: the library counts it, and the sender repeats itself.
fn unless_full(result: Result<(), tracerline::Error>) -> Result<bool, tracerline::Error> {
    match result {
        Err(tracerline::Error::Full { .. }) => Ok(false),
        other => other.map(|()| true),
    }
}
