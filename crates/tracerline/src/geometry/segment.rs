//! A line segment against a point, a sphere and a box. These tests decide hits, so they are plain 64-bit arithmetic.

use glam::DVec3;

/// A segment whose squared length is under this counts as a point.
pub(crate) const NO_LENGTH: f64 = 1e-24;

/// The fraction of `span` at which a segment is nearest to a point that lies at `offset` from its start.
#[inline]
pub fn nearest_fraction(offset: DVec3, span: DVec3) -> f64 {
    let squared = span.length_squared();
    if squared < NO_LENGTH { 0.0 } else { (offset.dot(span) / squared).clamp(0.0, 1.0) }
}

/// The point of a segment that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_segment(point: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let span = to - from;
    from + span * nearest_fraction(point - from, span)
}

/// The fractions of `span` between which a segment is inside a sphere round the origin.
#[inline]
pub(crate) fn pass_sphere(from: DVec3, span: DVec3, radius: f64) -> Option<(f64, f64)> {
    let squared = span.length_squared();
    if squared < NO_LENGTH {
        return (from.length_squared() <= radius * radius).then_some((0.0, 1.0));
    }
    // Measured from the closest approach, which keeps its precision on a long ray.
    let closest = -from.dot(span) / squared;
    let half_chord_squared = radius * radius - (from + span * closest).length_squared();
    if half_chord_squared < 0.0 {
        return None;
    }
    let half_chord = (half_chord_squared / squared).sqrt();
    let enter = closest - half_chord;
    let leave = closest + half_chord;
    (leave >= 0.0 && enter <= 1.0).then(|| (enter.max(0.0), leave.min(1.0)))
}

/// The fraction of `span` after which a segment enters a box round the origin, by the slab test.
pub(crate) fn enter_box(from: DVec3, span: DVec3, half: DVec3) -> Option<f64> {
    let mut enter: f64 = 0.0;
    let mut leave: f64 = 1.0;
    for axis in 0..3 {
        if span[axis] == 0.0 {
            if from[axis].abs() > half[axis] {
                return None;
            }
            continue;
        }
        let face = half[axis].copysign(span[axis]);
        enter = enter.max((-face - from[axis]) / span[axis]);
        leave = leave.min((face - from[axis]) / span[axis]);
    }
    (enter <= leave).then_some(enter)
}
