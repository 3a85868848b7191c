//! Tracerline's test kit. Everything here runs the real server and client code.
//!
//! | type | what it is |
//! |---|---|
//! | [`Scenario`] | a small scripted match with expectations |
//! | [`Match`] | a match between bots, with its figures |
//! | [`Pipe`] | one direction of a bad connection, in virtual time |
//! | [`Walker`] | a bot's body, for workloads of your own |
//!
//! The feature `udp` adds the same match over real sockets.

mod bots;
mod error;
mod files;
mod matches;
mod network;
mod recording;
mod scenario;
#[cfg(feature = "udp")]
pub mod udp;

pub use bots::{Figure, Grounds, Pose, Smoothing, Walker};
pub use error::SimError;
pub use files::{BATTLE_WEAPONS, BUILT_IN_WEAPONS, absent_materials, read_weapons};
pub use matches::{Digest, Figures, Match, PoolFigures, Timing};
pub use network::{LinkQuality, Pipe};
pub use scenario::{LogEvent, Scenario, Verdict};

/// Whether a call went through. A full queue is no fault: the library counts it, and the sender repeats itself.
fn unless_full(result: Result<(), tracerline::Error>) -> Result<bool, tracerline::Error> {
    match result {
        Err(tracerline::Error::Full { .. }) => Ok(false),
        other => other.map(|()| true),
    }
}
