//! The ways in which games draw other players.

/// How a client moves other players between snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Smoothing {
    /// Between the two snapshots on either side of its view time.
    #[default]
    Interpolated,
    /// Eased towards the newest snapshot, so it trails a runner. The view time is that snapshot's, eased the same way.
    Exponential,
    /// The newest snapshot as it is, as Godot's synchronizer draws. The view time comes from a `ViewClock`.
    Newest,
    /// The newest snapshot carried forward by its velocity, with each correction eased away, as Unreal's character
    /// movement draws. The view time is that snapshot's, carried forward and eased the same way.
    Extrapolated,
}

/// Who moves a player's limbs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// The server does, and screens draw the limbs that it sends.
    #[default]
    Shared,
    /// The server does, but each screen animates legs and trunk at a phase of its own.
    Local,
    /// Only the screens do, as with `Local`. The server records place, facing and crouch.
    Still,
}

/// How all the screens of a match draw.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drawing {
    pub smoothing: Smoothing,
    pub animation: Animation,
    /// How long before its reported view time a screen draws, in seconds.
    pub view_error: f64,
}

/// Screens draw a frame for each of the server's ticks.
pub(super) const FRAME: f64 = 1.0 / super::TICK_RATE;
/// The time constant of easing, in seconds.
const EASING: f64 = 0.1;
/// The fraction of a correction that an extrapolating screen makes in one frame.
pub(super) const CORRECTED: f64 = FRAME / EASING;

/// The fraction of the way to the newest snapshot that exponential smoothing goes in one frame.
pub(super) fn eased() -> f64 {
    1.0 - libm::exp(-FRAME / EASING)
}
