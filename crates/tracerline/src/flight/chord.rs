//! Straight stretches of flight.

use glam::DVec3;

use crate::Bounds;

/// A chord stays this near to where the curve is at the same moment.
pub(super) const CHORD_ERROR: f64 = 0.0099;

/// A straight stretch that stands in for the curve between two ages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chord {
    pub start: f64,
    pub end: f64,
    pub from: DVec3,
    pub to: DVec3,
}

impl Chord {
    /// Whether it comes near enough to the box for a change there to matter.
    pub fn crosses(&self, bounds: &Bounds) -> bool {
        let (min, max) = (DVec3::from(bounds.min), DVec3::from(bounds.max));
        let half = (max - min) * 0.5 + 2.0 * CHORD_ERROR;
        crate::world::enter_box(self.from - (min + max) * 0.5, self.to - self.from, half).is_some()
    }
}

pub(crate) fn nearest_on_segment(point: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let span = to - from;
    if span.length_squared() < 1e-24 {
        return from;
    }
    from + span * ((point - from).dot(span) / span.length_squared()).clamp(0.0, 1.0)
}
