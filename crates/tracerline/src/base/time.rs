//! Spans of time that several layers must agree on, in seconds.

/// Times this close are one moment: more than the rounding of any time, and than the flight of an instant shot.
pub const SIMULTANEOUS: f64 = 2e-6;

/// A longer gap between two frames is a stall: neither a held trigger nor the pool makes up for it. It is just over
/// half a second, so that a game which runs at two frames a second has none.
pub(crate) const LONGEST_FRAME: f64 = 0.51;
