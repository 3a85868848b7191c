//! Straight stretches of flight.

use glam::DVec3;

use crate::geometry::level::Bounds;
use crate::geometry::segment::enter_box;

/// A chord stays this near to where the curve is at the same moment, in metres.
pub(crate) const CHORD_ERROR: f64 = 0.0099;

/// A change to the level matters to a flight that comes this near to it, in metres.
pub(crate) const CHANGE_MARGIN: f64 = 2.0 * CHORD_ERROR;

/// A straight stretch that stands in for the curve between two ages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chord {
    /// The ages at `from` and at `to`.
    pub start: f64,
    pub end: f64,
    pub from: DVec3,
    pub to: DVec3,
}

impl Chord {
    /// Whether it comes near enough to the box for a change there to matter.
    pub fn crosses(&self, bounds: &Bounds) -> bool {
        let (min, max) = (DVec3::from(bounds.min), DVec3::from(bounds.max));
        let half = (max - min) * 0.5 + CHANGE_MARGIN;
        enter_box(self.from - (min + max) * 0.5, self.to - self.from, half).is_some()
    }
}
