//! Whether a pellet goes by the listener in a frame, and where.

use glam::DVec3;

use crate::geometry::segment::nearest_on_segment;

/// Whether a pellet that moves between two places stops nearing the listener, at whatever distance.
#[inline]
pub(crate) fn passes(before: DVec3, after: DVec3, listener: DVec3) -> bool {
    let step = after - before;
    (listener - before).dot(step) > 0.0 && (listener - after).dot(step) <= 0.0
}

/// Where it is nearest, if it passes within so many metres.
#[inline]
pub(crate) fn find(before: DVec3, after: DVec3, listener: DVec3, within: f64) -> Option<DVec3> {
    if !passes(before, after, listener) {
        return None;
    }
    let nearest = nearest_on_segment(listener, before, after);
    (nearest.distance(listener) <= within).then_some(nearest)
}
